import './picking.ts'
import './reindex.ts'

export { slice } from './indexers.ts'
