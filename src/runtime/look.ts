// Looking at a plan: from what is already in memory when possible, else by one query.

import { type Vector as Chunks, RecordBatchReader, Table, tableFromIPC } from 'apache-arrow'
import { compileAnywhere, originOf } from '../compiler/compile.ts'
import { streamAsync } from '../engine/embedded.ts'
import { settle } from '../plan/expr.ts'
import { rowCount } from '../plan/functions/aggregates.ts'
import { TRUE } from '../plan/functions/logic.ts'
import { rangeVector } from '../plan/infer.ts'
import type { Compiled, Expr, Query, Relation, Rows } from '../plan/nodes.ts'
import { filter, group, knownCount, maxCount, perGroup, slice } from '../plan/relation.ts'
import { selfDescribing } from '../plan/storage.ts'
import { tuning } from '../plan/tuning.ts'
import type { Scalar, Vector } from '../plan/value.ts'
import { inSourceOrder, numberingOf, sameRows } from '../plan/window.ts'
import { ArrowVector } from './arrow.ts'
import { withCopies } from './copies.ts'
import { emit } from './events.ts'
import { acquire, execute, explained, keyOf, performOn } from './execute.ts'
import { vectorIn } from './held.ts'
import { scattered, unordered } from './scatter.ts'
import { type AsyncOptions, inBackground, runLater, type Task } from './task.ts'

/** Columns of equal length. */
export interface Batch {
  readonly vectors: readonly Vector[]
  readonly length: number
}

interface Fetched extends Rows {
  readonly columns: ReadonlyMap<Expr, Vector>
  readonly length: number
}

const MAX_FETCHES_PER_RELATION = 8
const fetches = new WeakMap<Relation, Fetched[]>()
const counts = new WeakMap<Relation, number>()

// Small answers by their statement, so that a look built twice runs once.
const MAX_ANSWERS = 256
const MAX_ANSWER_BYTES = 65_536
const answers = new Map<string, Table>()

const MAX_ROWS_AT_ONCE = 100_000

/** Groups are usually few, and for a short result streaming only adds to the time. */
function mayBeLarge(relation: Relation): boolean {
  if (relation.kind === 'filter') return mayBeLarge(relation.input)
  return relation.kind !== 'group' && maxCount(relation) > MAX_ROWS_AT_ONCE
}

function* arrowOf(compiled: Compiled, isLarge: boolean): Task<{ table: Table; bytes: number; ms: number }> {
  const chunks: Buffer[] = []
  const { output, ms } = yield* execute(compiled, undefined, isLarge ? chunks : undefined)
  if (output.length > 0) chunks.push(output)
  // An empty stream does not even have the columns' types.
  if (chunks.length === 0)
    chunks.push((yield* execute({ ...compiled, sql: `SELECT * FROM (${compiled.sql}) LIMIT 0` })).output)
  const [first, ...rest] = chunks.map((chunk) => tableFromIPC(chunk))
  return {
    table: rest.length > 0 ? first.concat(...rest) : first,
    bytes: chunks.reduce((sum, chunk) => sum + chunk.length, 0),
    ms,
  }
}

function* queryTask(asked: Compiled): Task<Table> {
  const [query] = originOf(asked) ?? []
  const isLarge = query !== undefined && mayBeLarge(query.relation)
  const loose = unordered(asked)
  const compiled = withCopies(loose ?? asked, isLarge)
  const { table: answer, bytes, ms } = yield* arrowOf(compiled, isLarge)
  const table = loose ? scattered(answer) : answer
  // A statement that is not ours, such as the description of raw SQL, may read what can change.
  if (query && bytes + asked.sql.length <= MAX_ANSWER_BYTES) answers.set(keyOf(asked), table)
  if (answers.size > MAX_ANSWERS) answers.delete(answers.keys().next().value as string)
  emit('query', { sql: compiled.sql, ms, rows: table.numRows })
  return table
}

/** Runs compiled SQL and gives the engine's Arrow table. */
export function queryTable(compiled: Compiled): Table {
  return (tuning.optimise ? answers.get(keyOf(compiled)) : undefined) ?? performOn(compiled, queryTask(compiled))
}

/** The first number of an expression that just counts these rows, which needs no SQL. */
function countsFrom(rows: Rows, expr: Expr): number | undefined {
  const numbering = numberingOf(expr)
  return tuning.optimise && numbering && sameRows(numbering.rows, rows) ? numbering.start : undefined
}

/** The distinct expressions that must come from the engine. */
function outputsOf(rows: Rows, exprs: readonly Expr[]): Expr[] {
  return [...new Set(exprs.filter((expr) => countsFrom(rows, expr) === undefined).map(settle))]
}

/** The query that `fetch` would run. */
export const queryOf = (rows: Rows, exprs: readonly Expr[]): Query => ({ ...rows, outputs: outputsOf(rows, exprs) })

function assemble(fetched: Fetched, exprs: readonly Expr[], offset = 0): Batch {
  const vectors = exprs.map((expr) => {
    const start = countsFrom(fetched, expr)
    return start === undefined
      ? (fetched.columns.get(settle(expr)) as Vector)
      : rangeVector(start + offset, fetched.length)
  })
  return { vectors, length: fetched.length }
}

function paired({ relation, order }: Rows, outputs: readonly Expr[], { vectors, length }: Batch): Fetched {
  return { relation, order, length, columns: new Map(outputs.map((expr, i) => [expr, vectors[i]])) }
}

function fromTable(query: Query, table: Table): Fetched {
  const vectors = query.outputs.map((expr, i) => new ArrowVector(table.getChildAt(i) as Chunks, expr.dtype))
  return paired(query, query.outputs, { vectors, length: table.numRows })
}

/** The values, if they are in memory. They all come from one fetch: two could break ties of float sums differently. */
export function held(rows: Rows, exprs: readonly Expr[]): Batch | undefined {
  if (!tuning.optimise) return undefined
  const { relation } = rows
  const outputs = outputsOf(rows, exprs)
  const fetched = fetches
    .get(relation)
    ?.find((old) => sameRows(old, rows) && outputs.every((expr) => old.columns.has(expr)))
  if (fetched) return assemble(fetched, exprs)
  if (relation.kind === 'values' && inSourceOrder(rows)) {
    const vectors = outputs.map((expr) => vectorIn(relation, expr))
    if (vectors.every((vector) => vector !== undefined))
      return assemble(paired(rows, outputs, { vectors, length: relation.length }), exprs)
  }
  const whole =
    relation.kind === 'slice' &&
    relation.order === rows.order &&
    held({ relation: relation.input, order: rows.order }, outputs)
  if (!whole || relation.kind !== 'slice') return undefined
  const start = Math.min(relation.offset, whole.length)
  const stop = Math.min(start + (relation.limit ?? whole.length), whole.length)
  const part = { vectors: whole.vectors.map((vector) => vector.slice(start, stop)), length: stop - start }
  return assemble(paired(rows, outputs, part), exprs)
}

function store(fetched: Fetched): void {
  const { relation, length } = fetched
  fetches.set(relation, [fetched, ...(fetches.get(relation) ?? []).slice(0, MAX_FETCHES_PER_RELATION - 1)])
  counts.set(relation, length)
}

/** Notes values that are at hand, so that looking at them takes no query. */
export const remember = (rows: Rows, exprs: readonly Expr[], batch: Batch): void => store(paired(rows, exprs, batch))

/** The values of expressions, in row order. */
export function fetch(rows: Rows, exprs: readonly Expr[]): Batch {
  const ready = held(rows, exprs)
  if (ready) return ready
  const query = queryOf(rows, exprs)
  if (query.outputs.length === 0)
    return assemble(paired(rows, [], { vectors: [], length: count(rows.relation) }), exprs)
  const fetched = fromTable(query, queryTable(compileAnywhere(query)))
  store(fetched)
  return assemble(fetched, exprs)
}

/** Computes expressions of aggregates over all rows. */
export function reduce(relation: Relation, aggregates: readonly Expr[]): Scalar[] {
  const all = group(relation, [])
  const { vectors } = fetch(
    { relation: all, order: [] },
    aggregates.map((expr) => perGroup(all, expr)),
  )
  return vectors.map((vector) => selfDescribing(vector.get(0), vector.dtype))
}

/** The row count, if it takes no query. */
export const countIfKnown = (relation: Relation): number | undefined => counts.get(relation) ?? knownCount(relation)

export function count(relation: Relation): number {
  const total = countIfKnown(relation) ?? Number(reduce(relation, [rowCount()])[0])
  counts.set(relation, total)
  return total
}

/** Tells whether a condition holds for any row. The engine stops at the first. */
export function exists(relation: Relation, condition: Expr = TRUE): boolean {
  const test = settle(condition)
  if (test.kind === 'literal' && !test.value) return false
  const known = test.kind === 'literal' ? countIfKnown(relation) : undefined
  if (known !== undefined) return known > 0
  const first = slice({ relation: test.kind === 'literal' ? relation : filter(relation, test), order: [] }, 0, 1)
  return queryTable(compileAnywhere({ relation: first, order: [], outputs: [] })).numRows > 0
}

/** Left alone, the Parquet reader runs far ahead of a slow consumer. */
export const STREAMING = {
  input_format_parquet_memory_high_watermark: 2 ** 25,
  input_format_parquet_memory_low_watermark: 2 ** 20,
}

async function* tablesOf(compiled: Compiled, options: AsyncOptions): AsyncGenerator<Table> {
  if (!compiled.server) {
    for await (const chunk of streamAsync(compiled.sql, options)) yield tableFromIPC(chunk)
    return
  }
  const pieces = compiled.server.stream(compiled, options)[Symbol.asyncIterator]()
  // Arrow's reader would end the stream, and could take a failure for its end.
  let failure: unknown
  const next = () =>
    pieces.next().catch((error) => {
      failure = error
      return { done: true as const, value: undefined }
    })
  try {
    for await (const batch of await RecordBatchReader.from({ [Symbol.asyncIterator]: () => ({ next }) }))
      yield new Table(batch)
    while (!(await next()).done);
  } catch (error) {
    // The server's error comes as text in the place of a batch.
    while (!(await next()).done);
    failure ??= error
  } finally {
    await pieces.return?.()
  }
  if (failure) throw failure
}

/** The values of expressions in row order, a batch at a time, off the event loop. */
export async function* stream(rows: Rows, exprs: readonly Expr[], options: AsyncOptions = {}): AsyncGenerator<Batch> {
  const query = await inBackground(() => queryOf(rows, exprs), options)
  const compiled = await inBackground(() => compileAnywhere(query, { settings: STREAMING }), options)
  const release = await runLater(acquire(compiled.inputs), options)
  const started = performance.now()
  let offset = 0
  try {
    for await (const table of tablesOf(compiled, options)) {
      const fetched = fromTable(query, table)
      if (fetched.length > 0) yield assemble(fetched, exprs, offset)
      offset += fetched.length
    }
    emit('query', { sql: compiled.sql, ms: performance.now() - started, rows: offset })
  } catch (error) {
    throw explained(error, compiled)
  } finally {
    release()
  }
}
