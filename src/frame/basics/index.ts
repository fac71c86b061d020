import './attributes.ts'
import './columns.ts'
import './convert.ts'
import './operators.ts'
import './primitives.ts'

export { DataFrame, Index, Series } from './construct.ts'
