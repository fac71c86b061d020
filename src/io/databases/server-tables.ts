// A server's tables and queries as frames, in an order that is the same on every look.
import { quoteName, quoteText } from '../../compiler/quote.ts'
import { bound, literalOf, type Spelling } from '../../drivers/params.ts'
import type { Param, Params, TableName } from '../../drivers/protocol.ts'
import { datetimeOf, INT64, STR, withMask } from '../../plan/dtypes.ts'
import { KeyError, ValueError } from '../../plan/errors.ts'
import { call, type Hole, joined, keyword, retyped, sql } from '../../plan/expr.ts'
import { type Field, type Frame, frameOver, mapColumns } from '../../plan/frame.ts'
import { allowGaps } from '../../plan/functions/cast.ts'
import { isMissing } from '../../plan/functions/logic.ts'
import type { Expr, Rows, Scan, Server, Source, SourceField } from '../../plan/nodes.ts'
import { scan, sourceColumn, unnumberedScan } from '../../plan/relation.ts'
import { repr } from '../../plan/scalars.ts'
import type { Task } from '../../plan/task.ts'
import type { DType } from '../../plan/value.ts'
import { position, rowNumber } from '../../plan/window.ts'
import { execute } from '../../runtime/execute.ts'
import { exists } from '../../runtime/look.ts'
import { runNow } from '../../runtime/task.ts'
import { fromEngine, isNested, isNullable, parseType, unwrapped } from '../engine-types.ts'
import { readParquet } from '../parquet/read.ts'
import { type ClickHouseServer, describe } from './server.ts'

const SPELLING: Spelling = {
  opaque: /'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|`(?:[^`\\]|\\[\s\S])*`|(?:--|# ).*|\/\*[\s\S]*?\*\//g,
  text: quoteText,
  instant: (time) => `toDateTime64(${quoteText(time)}, 3, 'UTC')`,
  array: (items) => `[${items}]`,
}

/** SQL with its quoted text and all that is in brackets blanked out. */
function topLevel(text: string): string {
  let depth = 0
  return text
    .replace(SPELLING.opaque, (quoted) => ' '.repeat(quoted.length))
    .replace(/[\s\S]/g, (character) => {
      depth += '(['.includes(character) ? 1 : ')]'.includes(character) ? -1 : 0
      return depth > 0 ? ' ' : character
    })
}

export interface TableInfo {
  readonly database: string
  readonly name: string
  readonly engine: string
  readonly engine_full: string
  readonly sorting_key: string
  readonly partition_key: string
}

export const fullName = ({ database, name }: Pick<TableInfo, 'database' | 'name'>): string =>
  `${quoteName(database)}.${quoteName(name)}`

export const databaseOf = ({ schema }: TableName): string => (schema ? quoteText(schema) : 'currentDatabase()')

export function* findTable(server: Server, name: TableName): Task<TableInfo | undefined> {
  const where = `database = ${databaseOf(name)} AND name = ${quoteText(name.table)}`
  const sql = `SELECT database, name, engine, engine_full, sorting_key, partition_key FROM system.tables WHERE ${where}`
  const { output } = yield* execute({ sql, inputs: [], server }, 'JSON')
  return JSON.parse(output.toString()).data[0]
}

/** The table that holds the rows: for a Distributed one, this server's shard, if it has one. */
function* storageOf(server: Server, info: TableInfo): Task<TableInfo | undefined> {
  if (info.engine !== 'Distributed') return info
  const [, schema, table] = Array.from(info.engine_full.matchAll(/'((?:[^'\\]|\\.)*)'/g), ([, text]) =>
    text.replace(/\\(.)/g, '$1'),
  )
  return yield* findTable(server, { table, schema })
}

function keyTexts(sortingKey: string): string[] {
  const ends = [...Array.from(topLevel(sortingKey).matchAll(/,/g), ({ index }) => index), sortingKey.length]
  return ends
    .map((end, i) =>
      sortingKey
        .slice(i === 0 ? 0 : ends[i - 1] + 1, end)
        .trim()
        .replace(/ (DESC|ASC)$/, ''),
    )
    .filter(Boolean)
}

/** A value in the engine's own type, which sorts as the table does. It is never shown. */
function opaque(type: string): DType {
  return { ...STR, storage: type.replace(/^LowCardinality\((.*)\)$/s, '$1').replace(/^Nullable\((.*)\)$/s, '$1') }
}

function rawColumn(relation: Scan, field: SourceField): Expr {
  return sourceColumn(relation, field, opaque(field.type), isNullable(parseType(field.type)))
}

/** One part of a sorting key, with its columns as holes so that no alias can shadow them. */
function keyExpr(text: string, type: string, columns: ReadonlyMap<string, Expr>): Expr {
  const tokens = text.match(/`(?:[^`\\]|\\.)*`|'(?:[^'\\]|\\.)*'|[\w.]+\(?|[\s\S]/g) ?? []
  const holes = tokens.map((token): Hole => columns.get(token.replace(/^`|`$|\\(.)/g, '$1')) ?? keyword(token))
  const parsed = parseType(type)
  const expr = call(joined(holes, ''), opaque(type), isNullable(parsed))
  // An outer join could not make a container missing.
  return isNested(unwrapped(parsed)) ? sql(STR)`toString(${expr})` : expr
}

/** Rows with equal keys stay in the order in which they were inserted, which merging parts does not change. */
function storedOrder(relation: Scan, { partition_key }: TableInfo, isDistributed: boolean): Expr[] {
  const virtual = (name: string, type: string) => rawColumn(relation, { name, type })
  const firstBlock = sql(INT64)`CAST(toInt64(extract(${virtual('_part', 'String')}, '_([0-9]+)')), 'Int64')`
  const shard = isDistributed ? [virtual('_shard_num', 'UInt32')] : []
  const partition = partition_key || isDistributed ? [virtual('_partition_id', 'String')] : []
  return [...shard, ...partition, firstBlock, virtual('_part_offset', 'UInt64')]
}

function typed(raw: Expr, type: string, isTable = false): Expr {
  const parsed = parseType(type)
  // As pandas does with a table's dates. The server can still use its index through this.
  if (isTable && /^Date(32)?$/.test(unwrapped(parsed).name)) return sql(datetimeOf('s'))`toDateTime64(${raw}, 0, 'UTC')`
  if (/^(Variant|Dynamic)\b/.test(type)) return sql(STR, true)`if(isNull(${raw}), NULL, toString(${raw}))`
  const expr = fromEngine(raw, parsed)
  const zone = unwrapped(parsed)
    .args.at(-1)
    ?.name.match(/^'(?!UTC')(.+)'$/)?.[1]
  return expr.dtype.kind === 'datetime' && zone ? retyped(expr, datetimeOf(expr.dtype.unit, zone)) : expr
}

interface Reading {
  readonly server: Server
  readonly from: string
  readonly description: string
  readonly indexLabels: readonly string[]
  /** Gives the dtypes whose missing value is `pd.NA`. */
  readonly masked: boolean
  readonly isTable?: boolean
  /** What is read in place of the server. */
  readonly copy?: Source
  /** Keys that tell every row apart, or nothing when the rows have none. */
  order(relation: Scan, columns: ReadonlyMap<string, Expr>): Expr[] | undefined
}

function frameOn(
  { server, from, description, indexLabels, masked, isTable, copy, order }: Reading,
  fields: readonly SourceField[],
): Frame {
  const unknown = indexLabels.filter((label) => !fields.some(({ name }) => name === label))
  if (unknown.length > 0) throw new KeyError(repr(`None of ${repr(unknown)} are in the columns`))
  let [rows, columns] = [undefined as unknown as Rows, [] as Field[]]
  function numbered(relation: Scan): Expr {
    const raw = new Map(fields.map((field) => [field.name, rawColumn(relation, field)]))
    columns = fields.map(({ name, type }) => ({ label: name, expr: typed(raw.get(name) as Expr, type, isTable) }))
    const first = indexLabels.map((label) => (columns.find((column) => column.label === label) as Field).expr)
    const inOrder = (keys: readonly Expr[]): Rows => ({
      relation,
      order: [...first, ...keys].map((expr) => ({ expr })),
    })
    const keys = copy ? relation.key : order(relation, raw)
    // Only numbering them tells equal rows apart.
    rows = keys ? inOrder(keys) : { relation, order: [{ expr: position(inOrder(columns.map(({ expr }) => expr))) }] }
    return keys ? position(rows) : rows.order[0].expr
  }
  const about = { description: `${description} at ${server.label}` }
  if (copy) numbered(scan({ ...copy, ...about, inOrder: { parallelize_output_from_storages: 0 } }))
  else unnumberedScan({ ...about, server, table: () => keyword(from) }, numbered)
  return mapColumns(frameOver(rows, columns), (expr) =>
    masked ? retyped(expr, withMask(expr.dtype)) : allowGaps(expr, () => exists(rows.relation, isMissing(expr))),
  )
}

const describeSelect = (server: Server, select: string): SourceField[] =>
  runNow(describe({ sql: select, inputs: [], server })).map(({ name, type }) => ({
    name,
    type: type.replace(/^SimpleAggregateFunction\(\w+(?:\([^)]*\))?, (.*)\)$/s, '$1'),
  }))

/** `indexLabels` are columns that order the rows ahead of the table's sorting key. */
export function serverTable(server: Server, name: TableName, indexLabels: readonly string[], masked = false): Frame {
  const dotted = name.schema === undefined && /^([^.]+)\.(.+)$/s.exec(name.table)
  const info =
    runNow(findTable(server, name)) ??
    (dotted ? runNow(findTable(server, { schema: dotted[1], table: dotted[2] })) : undefined)
  if (!info) throw new ValueError(`Table ${name.table} not found`)
  const storage = runNow(storageOf(server, info))
  const from = fullName(info)
  const texts = keyTexts(storage?.sorting_key ?? '')
  const fields = describeSelect(server, `SELECT * FROM ${from}`)
  const types =
    texts.length > 0
      ? describeSelect(server, `SELECT ${texts.map((text, i) => `identity(${text}) AS sorting_key_${i}`)} FROM ${from}`)
      : []
  const order: Reading['order'] = (relation, columns) =>
    storage?.engine.endsWith('MergeTree')
      ? [
          ...texts.map((text, i) => keyExpr(text, types[i].type, columns)),
          ...storedOrder(relation, storage, storage !== info),
        ]
      : undefined
  return frameOn(
    { server, from, description: `table ${repr(name.table)}`, isTable: true, indexLabels, masked, order },
    fields,
  )
}

const MAX_SAMPLE_ROWS = 1_000_000
const TYPED_PLACEHOLDER = /\{\s*([A-Za-z_]\w*)\s*:\s*([A-Za-z][^{}]*?)\s*\}/

/** Fills ClickHouse's own placeholders, such as `{day:Date}`. */
function withTypedParams(query: string, params: Params | undefined): string {
  return query.replace(new RegExp(`${SPELLING.opaque.source}|${TYPED_PLACEHOLDER.source}`, 'g'), (text, name, type) => {
    if (name === undefined) return text
    if (!params || !Object.hasOwn(params, name)) throw new ValueError(`params has no value for ${text}`)
    const value = (params as Record<string, Param>)[name]
    if (type === 'Identifier') return quoteName(String(value))
    return `accurateCast(${literalOf(value, SPELLING, false)}, ${quoteText(type)})`
  })
}

/** The answer to a statement that cannot be a subquery, read at once. */
function inspection(server: Server, text: string, masked: boolean): Frame {
  if (!/^\s*(show|desc|describe|explain|exists)\b/i.test(topLevel(text)))
    throw new ValueError('The statement must be a SELECT, SHOW, DESCRIBE, EXISTS or EXPLAIN')
  return readParquet(runNow(execute({ sql: text, inputs: [], server }, 'Parquet')).output, { masked })
}

export function serverQuery(
  server: ClickHouseServer,
  query: string,
  params: Params | undefined,
  indexLabels: readonly string[],
  masked = false,
): Frame {
  const text = bound(withTypedParams(query, params), params, SPELLING)
  if (!/^[\s(]*(select|with|from)\b/i.test(text.replace(SPELLING.opaque, ' '))) return inspection(server, text, masked)
  const from = `(\n${text}\n)`
  const hasOrder = /\border\s+by\b/i.test(topLevel(text))
  const order = (relation: Scan) => (hasOrder ? [rowNumber({ relation })] : undefined)
  // Each run may pick other rows.
  const limit = hasOrder ? undefined : /\blimit\s+(\d+)\s*(?:$|offset\b|settings\b)/i.exec(topLevel(text))?.[1]
  const isSample = Number(limit) <= MAX_SAMPLE_ROWS && !/\bunion\b/i.test(topLevel(text))
  const copy = isSample ? server.copyOf({ sql: `SELECT * FROM ${from}`, inputs: [], server }) : undefined
  return frameOn(
    { server, from, description: 'your SELECT', indexLabels, masked, copy, order },
    describeSelect(server, `SELECT * FROM ${from}`),
  )
}
