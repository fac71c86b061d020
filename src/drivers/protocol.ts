// What the main thread and the drivers say to each other. Rows travel as files of tab-separated text: see `spool.ts`.
import type { MessagePort } from 'node:worker_threads'
import type { Condition } from '../plan/nodes.ts'
import type { Progress } from '../plan/task.ts'

/** One request, as a driver sees it. */
export interface Job {
  readonly url: string
  /** Fires when the user cancels, or the server is given up on. */
  readonly signal: AbortSignal
  /** Tells that data moved, and so that the server is not stuck. */
  moved(): void
  /** Present when someone is listening. */
  readonly report?: (progress: Progress) => void
  /** Present when the caller takes rows while more are coming. Gives it a file of whole rows. */
  readonly handOver?: (piece: string) => void
}

export interface Request {
  readonly driver: string
  readonly method: string
  readonly url: string
  readonly args: readonly unknown[]
  /** Seconds that the server may give no sign of life, and that it may work without sending anything. */
  readonly deadAfter: number
  readonly slowAfter: number
  readonly wantsProgress: boolean
  readonly wantsPieces: boolean
  /** Carries the replies. Any message the other way cancels. */
  readonly port: MessagePort
  /** Counts the replies, for a caller that blocks. */
  readonly sent: Int32Array
}

/** `name` is that of one of our error classes. */
export type Outcome = { value: unknown } | { error: { name: string; message: string } }
export type Reply = Outcome | { piece: string } | { progress: Progress }

export type ItemKind = 'int' | 'float' | 'bool' | 'str'

/** What a column holds. An `instant` is a `datetime` in UTC. */
export type Kind =
  ItemKind | `${ItemKind}[]` | 'uint' | 'datetime' | 'instant' | 'date' | 'time' | 'timedelta' | 'mixed'

export interface Column {
  readonly name: string
  readonly kind: Kind
  readonly nullable: boolean
  /** The driver's own note of the type. */
  readonly type: string
}

export type Param = Date | string | number | bigint | boolean | null | readonly Param[]
export type Params = readonly Param[] | Readonly<Record<string, Param>>

export interface TableName {
  readonly table: string
  readonly schema?: string
}

/** What to read. */
export type Selection = TableName | { readonly query: string; readonly params?: Params }

export interface Description {
  readonly columns: readonly Column[]
  /** The rows could not be described without reading them, so all of them are in the file. */
  readonly isSpooled?: boolean
}

/** Some columns of a selection, by position. */
export interface Part {
  readonly selection: Selection
  readonly columns: readonly Column[]
  readonly wanted: readonly number[]
  readonly where?: Condition<number>
}

/** What a driver of tables offers. */
export interface Reader {
  describe(job: Job, selection: Selection, path: string): Promise<Description>
  /** The number of rows, then the number of values in each wanted column. */
  count(job: Job, part: Part): Promise<number[]>
  /** Writes the rows to the file. It may keep rows that fail the condition. */
  pull(job: Job, part: Part, path: string): Promise<void>
}

export type IfExists = 'fail' | 'replace' | 'append' | 'delete_rows'

export interface NewColumn {
  readonly name: string
  readonly kind: Kind | 'json'
  readonly bits?: number
  /** The user's SQL type. */
  readonly type?: string
}

export interface Writing {
  readonly name: TableName
  readonly columns: readonly NewColumn[]
  readonly ifExists: IfExists
  /** The most rows in one statement. */
  readonly chunkRows: number
}
