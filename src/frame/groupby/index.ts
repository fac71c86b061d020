import './aggregate.ts'
import './apply.ts'
import './describe.ts'
import './rows.ts'

export { NamedAgg } from './agg.ts'
export type { DataFrameGroupBy, SeriesGroupBy } from './handle.ts'
