export { Categorical, CategoricalDtype, CategoricalIndex } from './accessor.ts'
export { cut, qcut } from './bins.ts'
export { Interval, IntervalIndex } from './intervals.ts'
