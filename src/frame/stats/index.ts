import './agg.ts'
import './describe.ts'
import './ordering.ts'
import './pairs.ts'
import './reductions.ts'

export { factorize, unique } from './distinct.ts'
