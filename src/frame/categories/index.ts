export { Categorical, CategoricalDtype, CategoricalIndex } from './accessor.ts'
export { cut, Interval, qcut } from './bins.ts'
