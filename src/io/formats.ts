// ORC, and the other formats whose types the engine works out by itself.
import { compile } from '../compiler/compile.ts'
import { quoteText, settingsClause, structure } from '../compiler/quote.ts'
import { connection } from '../engine/embedded.ts'
import type { StableFile } from '../engine/files.ts'
import { BOOL, STR } from '../plan/dtypes.ts'
import { NotImplementedError, ValueError } from '../plan/errors.ts'
import { fragment, sql } from '../plan/expr.ts'
import type { Frame } from '../plan/frame.ts'
import { cast } from '../plan/functions/cast.ts'
import { scalarsOf } from '../plan/infer.ts'
import type { Expr, Scan, SourceField } from '../plan/nodes.ts'
import { filter, inKeyOrder, scan, sourceColumn } from '../plan/relation.ts'
import { repr } from '../plan/scalars.ts'
import { DATE, isDates } from '../plan/time/dates.ts'
import { performOn } from '../runtime/execute.ts'
import { exists, fetch } from '../runtime/look.ts'
import type { NestedGaps } from './engine-types.ts'
import { decoding } from './errors.ts'
import { IN_ORDER, readFeather } from './feather.ts'
import { checkWidth } from './input.ts'
import { hasMissingCollection, instantsIn, markInstants } from './orc-footer.ts'
import { deliver, type FileOutput, type Fill, selectInto } from './output.ts'
import { readParquet } from './parquet/read.ts'
import { type TypedOptions, typedFrame } from './typed-file.ts'
import { typedOutput } from './typed-output.ts'

/** The engine's own spelling of a format's name. */
export function engineFormat(name: string, use: 'input' | 'output'): string {
  const sql = `SELECT name FROM system.formats WHERE is_${use} AND lower(name) = lower(${quoteText(name)})`
  const found = connection().query(sql, 'TSVRaw').toString().trim()
  if (!found) throw new ValueError(`The engine has no ${use} format ${repr(name)}`)
  return found
}

const INFERENCE = {
  input_format_max_rows_to_read_for_schema_inference: 2 ** 50,
  input_format_max_bytes_to_read_for_schema_inference: 2 ** 50,
}

/** The engine's name and type for each column, from the whole file where the format does not state them. */
function describe(file: StableFile, format: string): [name: string, type: string][] {
  const release = file.acquire()
  try {
    const sql = `DESCRIBE file(${quoteText(file.link)}, ${quoteText(format)}) ${settingsClause(INFERENCE)}`
    return decoding(file.path, format, () => JSON.parse(connection().query(sql, 'JSONCompact').toString()).data)
  } finally {
    release()
  }
}

/** ORC's footer tells that a list is missing, but not in which row. */
function refuseOrcGaps(file: StableFile, position: number, name: string): undefined {
  if (decoding(file.path, 'ORC', () => hasMissingCollection(file, position)))
    throw new NotImplementedError(
      `Column ${repr(name)} of ${repr(file.path)} has a missing list or map, which cannot be told from an empty one in ORC. Leave it out with { columns }.`,
    )
}

/** The engine reads a missing list or map as its column's default. So it is the one that is empty only when that is. */
function missingCollections(field: SourceField, scanWith: (field: SourceField) => Scan): NestedGaps | undefined {
  if (!/^(Array|Map)\(/.test(field.type)) return undefined
  const emptyRows = (type: string) => {
    const relation = scanWith({ ...field, type })
    const rows = inKeyOrder(filter(relation, sql(BOOL)`empty(${sourceColumn(relation, field, STR, false)})`))
    return scalarsOf(fetch(rows, relation.key).vectors[0]) as number[]
  }
  const empty = `defaultValueOfTypeName(${quoteText(field.type)})`
  const oneItem = field.type.startsWith('Map')
    ? `mapFromArrays(arrayResize(mapKeys(${empty}), 1), arrayResize(mapValues(${empty}), 1))`
    : `arrayResize(${empty}, 1)`
  const candidates = emptyRows(field.type)
  const truly = new Set(candidates.length > 0 ? emptyRows(`${field.type} DEFAULT ${oneItem}`) : [])
  const missing = candidates.filter((row) => !truly.has(row))
  return missing.length > 0 ? { rows: new Map([['', missing]]), isInList: false } : undefined
}

export function readFormat(caller: string, file: StableFile, format: string, options: TypedOptions = {}): Frame {
  if (format === 'Parquet') return readParquet(file, options)
  if (format === 'Arrow' || format === 'ArrowStream') return readFeather(file, options)
  const stored = describe(file, format).map(([name, described]) => {
    const type = described.replace(/^LowCardinality\((.*)\)$/s, '$1')
    const inner = /^Nullable\((.*)\)$/s.exec(type)?.[1]
    return { whole: { name, type }, name, type: inner ?? type, hasNulls: inner ? undefined : false }
  })
  checkWidth(stored.length, file.path)
  // Formats that go by position need every column.
  const fields = stored.map(({ whole }) => whole)
  const scanOf = (all: readonly SourceField[]) =>
    scan({
      description: `${caller}(${repr(file.path)})`,
      table: () => fragment`file(${file.link}, ${format}, ${structure(all)})`,
      inOrder: IN_ORDER,
      acquire: () => file.acquire(),
    })
  const relation = scanOf(fields)
  const hasOrcTimes = format === 'ORC' && stored.some(({ type }) => type.startsWith('DateTime'))
  const instants = hasOrcTimes ? decoding(file.path, format, () => instantsIn(file)) : []
  const columns = stored.map(({ whole, ...column }, position) => {
    const gaps = () =>
      format === 'ORC'
        ? refuseOrcGaps(file, position, column.name)
        : missingCollections(whole, (field) => scanOf(fields.with(position, field)))
    return { ...column, gaps, zone: instants[position] ? 'UTC' : undefined }
  })
  return typedFrame({ relation, columns }, options)
}

/** These formats have no metadata to say what a number stands for. */
function plain(expr: Expr): Expr {
  if (isDates(expr.dtype)) return sql(DATE)`CAST(${expr}, 'Nullable(Date32)')`
  return expr.dtype.kind === 'typed' ? cast(expr, STR) : expr
}

export function writeFormat(
  frame: Frame,
  target: FileOutput,
  format: string,
  index: boolean | null,
  wrap = (fill: Fill) => fill,
): Buffer | null {
  const { columns } = typedOutput(frame, index ?? !frame.index[0].range)
  if (columns.length === 0 || columns.some(({ name }) => name === ''))
    throw new ValueError(`${format} needs at least one column, and a name for each`)
  const lossy = columns.find(({ missing }) => missing && exists(frame.rows.relation, missing))
  if (lossy)
    throw new ValueError(
      `Column ${repr(lossy.name)} has a missing list or object, which would be written to ${format} as an empty one. Use to_parquet, to_feather or to_json, or drop those rows.`,
    )
  const compiled = compile(
    { ...frame.rows, outputs: columns.map(({ expr }) => plain(expr)) },
    { names: columns.map(({ name }) => name) },
  )
  const zoned = columns.flatMap(({ expr: { dtype } }, i) => (dtype.kind === 'datetime' && dtype.tz ? [i] : []))
  function* fill(file: string) {
    yield* selectInto(file, format, compiled, { engine_file_truncate_on_insert: 1 })
    if (format === 'ORC' && zoned.length > 0) markInstants(file, zoned)
  }
  return performOn(compiled, deliver(target, 'w', wrap(fill)), format)
}
