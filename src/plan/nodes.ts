// The plan: immutable relations and the expressions over them. Nodes are told apart by identity, never by name.
import type { AsyncOptions, Task } from './task.ts'
import type { DType, Stored, Vector } from './value.ts'

/** Trusted SQL text with a hole between each two parts. Users' text gets in only as a literal argument. */
export interface Template {
  readonly parts: readonly string[]
  readonly args: readonly Expr[]
}

interface ExprBase {
  readonly dtype: DType
  /** False when no row can be NULL. */
  readonly nullable: boolean
  /** Nodes written out in one SELECT, counting a shared node each time. */
  readonly size: number
  /** Roughly how many SELECTs it takes. Always above the weight of what must be computed before it. */
  readonly weight: number
  /** Can raise an error, so it must not run on rows that a filter or slice removed. */
  readonly throws?: boolean
}

export interface Literal extends ExprBase {
  readonly kind: 'literal'
  readonly value: Stored | null | readonly (Stored | null)[]
  /** Written with no cast, so the engine picks its type. */
  readonly bare?: boolean
  /** A user's scalar, which adapts to the other operand as a Python number does. */
  readonly weak?: boolean
}

export interface Call extends ExprBase, Template {
  readonly kind: 'call'
  /** The form before NULL or text was made of it: a float that may be NaN, or the array of a list. */
  readonly unwrapped?: Expr
}

/** An aggregate not yet bound to groups, a window, or a row of columns. */
export interface Aggregate extends ExprBase {
  readonly kind: 'aggregate'
  /** The engine's function, with its parameters if any. */
  readonly name: string
  readonly args: readonly Expr[]
}

/** A window function over the rows of `owner`. It keeps its value in any relation filtered or sliced from there. */
export interface Window extends ExprBase, Template {
  readonly kind: 'window'
  readonly owner: Relation
  /** The same with no ORDER BY, for rows that already arrive in the order of `key`. */
  readonly unsorted?: Template & { readonly key: Expr }
}

/** Where a column's values come from in its owner. */
export type Origin =
  | { readonly from: 'rowId' }
  // Like a row id, but it may count only the rows that pass the filters above, so it serves only as an order.
  | { readonly from: 'arrival' }
  | { readonly from: 'field'; readonly field: SourceField }
  | { readonly from: 'position'; readonly position: number }
  | { readonly from: 'group' | 'left' | 'right'; readonly expr: Expr }
  | { readonly from: 'branches'; readonly exprs: readonly Expr[] }

/** A column that `owner` produces. Any number can be added later: the compiler writes only those that are read. */
export interface Column extends ExprBase {
  readonly kind: 'column'
  readonly owner: Relation
  readonly origin: Origin
}

/** Pairs of expressions that must be equal. Missing matches missing, as in pandas. */
export type KeyPairs = readonly (readonly [left: Expr, right: Expr])[]

/** Finds at most one row of `table` for each row. The left side of each pair is over the rows that ask. */
export interface Link {
  readonly table: Relation
  readonly on: KeyPairs
  /** Picks the closest row for which the comparison holds. Neither side may be NULL. */
  readonly nearest?: readonly [left: Expr, comparison: '<' | '<=' | '>' | '>=', right: Expr]
}

/** `value` in the linked row, or NULL when there is none. */
export interface Lookup extends ExprBase {
  readonly kind: 'lookup'
  readonly link: Link
  readonly value: Expr
}

/** An expression whose dtype depends on data. Reading its `dtype` or `nullable` settles it, with a probe. */
export interface Deferred extends ExprBase {
  readonly kind: 'deferred'
  readonly settled: Expr | undefined
  settle(): Expr
}

export type Expr = Literal | Call | Aggregate | Window | Column | Lookup | Deferred

export interface SortKey {
  readonly expr: Expr
  readonly descending?: boolean
  readonly missingFirst?: boolean
}

/** A relation in a total order. */
export interface Rows {
  readonly relation: Relation
  readonly order: readonly SortKey[]
}

/** What one SELECT returns. With no order, rows come as the engine likes. */
export interface Query extends Rows {
  readonly outputs: readonly Expr[]
}

export type Settings = Readonly<Record<string, string | number | boolean>>

export interface SourceField {
  readonly name: string
  /** The ClickHouse type to read it as. */
  readonly type: string
  /** Bounds on a whole-number field, when the source states them. */
  readonly range?: readonly [least: bigint, greatest: bigint]
}

/** A test on one field. Times are ISO text in UTC, with no clock at midnight. */
export interface Test<Field = string> {
  readonly field: Field
  readonly is: '=' | '!=' | '<' | '<=' | '>' | '>=' | 'IN' | 'missing' | 'present'
  readonly values: readonly Stored[]
}

/** A filter that another system can apply. It holds for every row that the plan keeps, and perhaps for others. */
export type Condition<Field = string> =
  Test<Field> | { readonly all: readonly Condition<Field>[] } | { readonly any: readonly Condition<Field>[] }

/** All that one statement needs of a source. */
export interface Use {
  readonly fields: readonly SourceField[]
  readonly where?: Condition
  readonly readsOrder: boolean
}

/** A ClickHouse server, on which statements can run. */
export interface Server {
  /** Its address, with no password. */
  readonly label: string
  answer(statement: Compiled, format?: string): Task<Buffer>
  /** The answer as one Arrow stream, in pieces of any size. */
  stream(statement: Compiled, options: AsyncOptions): AsyncIterable<Uint8Array>
  /** The answer as something that the embedded engine can read. */
  download(statement: Compiled): Source
}

/** A file, a table function, or a table elsewhere. */
export interface Source {
  /** The user's call, such as `read_parquet('a.parquet')`. */
  readonly description: string
  /** The FROM clause that gives these fields. */
  table(fields: readonly SourceField[]): Template
  /** The column that numbers rows from 0. Without one, rows are counted as they are read under `inOrder`. */
  readonly rowNumber?: string
  readonly rowCount?: number
  readonly settings?: Settings
  /** It can test a PREWHERE before decoding its other fields. */
  readonly skipsRows?: boolean
  /** Settings under which rows arrive in their order, in one stream. */
  readonly inOrder?: Settings
  /** Further settings for a query that sorts all of its rows. */
  readonly forSorting?: Settings
  /** A cheaper source that has at least the rows from one number up to another, and the number of its first row. */
  excerpt?(from: number, to: number): { source: Source; start: number } | undefined
  /** Readies the source for a query. The function it returns is called afterwards, and throws if the source changed. */
  acquire?(): () => void
  /** Fetches what `table` reads, before `acquire`. */
  prepare?(): Task<void>
  /** For a source that is read through copies of its parts: the copy whose `table` a statement reads. */
  serve?(use: Use): Source
  /** What `prepare` fetches, in words or as a statement. */
  readonly fetches?: string | Compiled
  /** The only place where `table` can be read. */
  readonly server?: Server
}

/** A step that left SQL. */
export interface Fallback {
  readonly step: string
  readonly runsIn: 'JavaScript' | 'Danfo.js'
  readonly reason: string
  /** What it was given. */
  readonly input?: Query
}

interface RelationBase {
  /** Expressions that tell each row from every other. */
  readonly key: readonly Expr[]
  readonly weight: number
}

export interface Scan extends RelationBase {
  readonly kind: 'scan'
  readonly source: Source
}

/** Vectors in memory, sent to the engine when a query needs them. */
export interface Values extends RelationBase {
  readonly kind: 'values'
  readonly id: number
  readonly vectors: readonly Vector[]
  readonly length: number
  readonly fallback?: Fallback
}

/** A query's result, kept in the engine so that later queries start from it. */
export interface Kept extends RelationBase {
  readonly kind: 'kept'
  readonly id: number
  readonly query: Query
  readonly reason: string
}

/** The user's own SELECT over named queries. */
export interface RawSql extends RelationBase {
  readonly kind: 'sql'
  readonly text: string
  readonly tables: readonly { readonly name: string; readonly query: Query; readonly columns: readonly string[] }[]
}

/** Filters, slices and explodes pass on every expression over their input. */
export interface Filter extends RelationBase {
  readonly kind: 'filter'
  readonly input: Relation
  readonly condition: Expr
}

export interface Slice extends RelationBase, Omit<Rows, 'relation'> {
  readonly kind: 'slice'
  readonly input: Relation
  readonly offset: number
  readonly limit?: number
}

/** One row for each item of arrays of equal length. Its row id counts items from 0. */
export interface Explode extends RelationBase {
  readonly kind: 'explode'
  readonly input: Relation
  readonly arrays: readonly Expr[]
}

export interface Group extends RelationBase {
  readonly kind: 'group'
  readonly input: Relation
  readonly by: readonly Expr[]
}

export interface Join extends RelationBase {
  readonly kind: 'join'
  readonly left: Relation
  readonly right: Relation
  readonly how: 'inner' | 'left' | 'right' | 'outer' | 'cross'
  readonly on: KeyPairs
}

export interface Union extends RelationBase {
  readonly kind: 'union'
  readonly inputs: readonly Relation[]
}

export type Relation = Scan | Values | Kept | RawSql | Filter | Slice | Explode | Group | Join | Union

/** What a statement reads. */
export type Input = Scan | Values | Kept

/** A query as SQL. */
export interface Compiled {
  readonly sql: string
  readonly inputs: readonly Input[]
  /** The fields of each scan that is read to its end. */
  readonly passes?: ReadonlyMap<Scan, readonly SourceField[]>
  /** It ends by sorting all of its rows. */
  readonly sorts?: boolean
  /** Where it must run, when that is not the embedded engine. */
  readonly server?: Server
  /** Local statements whose results go to the server with it, by the names under which it reads them. */
  readonly uploads?: ReadonlyMap<string, Compiled>
}
