import './apply.ts'
import './background.ts'

export type { AsyncOptions, Progress } from '../../runtime/task.ts'
export { from_danfo } from './danfo.ts'
export { sql } from './sql.ts'
