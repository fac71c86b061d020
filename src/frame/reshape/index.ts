import './stack.ts'
import './transpose.ts'

export { from_dummies, get_dummies } from './dummies.ts'
export { melt } from './long.ts'
export { crosstab, pivot, pivot_table } from './pivot.ts'
export { wide_to_long } from './stubs.ts'
