// Files that state their types (Parquet, Arrow, ORC), as frames.
import {
  categoryOf,
  datetimeOf,
  INT64,
  MIXED,
  objectOf,
  STR,
  timedeltaOf,
  withMask,
  withMissing,
} from '../plan/dtypes.ts'
import { KeyError, NotImplementedError } from '../plan/errors.ts'
import { deferred, derive, literal, retyped, sql } from '../plan/expr.ts'
import { type Field, type Frame, frameOver, type Level } from '../plan/frame.ts'
import { countWhere } from '../plan/functions/aggregates.ts'
import { allowGaps, cast } from '../plan/functions/cast.ts'
import { isMissing, isPresent } from '../plan/functions/logic.ts'
import { isIn } from '../plan/functions/tables.ts'
import { scalarsOf } from '../plan/infer.ts'
import type { Expr, Relation, Rows, Scan, SourceField } from '../plan/nodes.ts'
import { filter, group, inKeyOrder, sourceColumn } from '../plan/relation.ts'
import { repr } from '../plan/scalars.ts'
import { periodKind } from '../plan/time/period.ts'
import type { Scalar, TimeUnit } from '../plan/value.ts'
import { position } from '../plan/window.ts'
import { fetch, reduce } from '../runtime/look.ts'
import {
  fromEngine,
  isNested,
  isNullable,
  type NestedGaps,
  parseType,
  readableAs,
  storedAs,
  withGaps,
} from './engine-types.ts'
import { labelReader, type PandasColumn, type PandasMetadata } from './pandas-metadata.ts'

export interface StoredColumn {
  /** Its name in the file. */
  readonly name: string
  /** The name by which the engine reads it, when that differs. */
  readonly field?: string
  /** The ClickHouse type, with no `Nullable` around the whole. */
  readonly type: string
  /** Absent when only the data can tell. */
  readonly hasNulls?: boolean
  readonly range?: SourceField['range']
  readonly zone?: string
  readonly duration?: TimeUnit
  readonly categories?: Categories
  /** For a nested column. It may read the column's pages, and gives nothing where the format does not tell. */
  readonly gaps?: () => NestedGaps | undefined
}

export interface Categories {
  readonly ordered: boolean
  /** The categories that the file lists, and whether its values may hold others. */
  list(): { values: Scalar[]; isPartial: boolean }
}

export interface TypedFile {
  readonly relation: Scan
  readonly columns: readonly StoredColumn[]
  readonly pandas?: PandasMetadata
  /** Columns that come from the names of folders. */
  readonly extra?: readonly Field[]
}

export interface TypedOptions {
  readonly columns?: readonly string[] | null
  /** Use pandas' nullable dtypes. */
  readonly masked?: boolean
}

/** The distinct values of a column, in ascending order. */
export function distinctValues(relation: Relation, expr: Expr): Scalar[] {
  const groups = group(filter(relation, isPresent(expr)), [expr])
  return scalarsOf(fetch(inKeyOrder(groups), groups.key).vectors[0])
}

function categorical(relation: Relation, expr: Expr, { ordered, list }: Categories): Expr {
  return deferred(() => {
    const { values, isPartial } = list()
    const all = isPartial ? [...new Set([...values, ...distinctValues(relation, expr)])] : values
    return cast(expr, categoryOf(all, expr.dtype, ordered))
  })
}

/** Arrow writes a fixed offset as '+01:00', and pandas shows it as 'UTC+01:00'. */
const zoneName = (zone: string): string => (zone === '+00:00' ? 'UTC' : zone.replace(/^[+-]/, 'UTC$&'))

function nested(relation: Scan, raw: Expr, { name, type }: StoredColumn, gaps: NestedGaps | undefined): Expr {
  if (!gaps) return fromEngine(raw, parseType(type))
  if (gaps.isInList)
    throw new NotImplementedError(
      `Column ${repr(name)} of ${relation.source.description} has a missing list or object inside a list, which cannot be told from an empty one. Leave it out with { columns }.`,
    )
  const row = position(inKeyOrder(relation))
  return withGaps(raw, parseType(type), gaps, (rows) => isIn(row, rows))
}

function valuesOf(relation: Scan, column: StoredColumn, pandas: PandasColumn | undefined, masked: boolean): Expr {
  const bare = parseType(column.type)
  if (bare.name === 'Nothing') return literal(null, objectOf(MIXED, 'None'))
  const nullable = column.hasNulls !== false && !isNested(bare)
  const wrap = (text: string) => (nullable ? `Nullable(${text})` : text)
  const type = parseType(wrap(column.type))
  const field = { name: column.field ?? column.name, type: readableAs(wrap(column.type)), range: column.range }
  const raw = sourceColumn(relation, field, storedAs(type) ?? STR, isNullable(type))
  const { gaps } = column
  if (gaps && isNested(type)) return deferred(() => nested(relation, raw, column, gaps()))
  const expr = fromEngine(raw, type)
  const { dtype } = expr
  const written = pandas?.numpy_type ?? ''
  const duration = column.duration ?? (/^timedelta64\[(\w+)\]$/.exec(written)?.[1] as TimeUnit | undefined)
  if (duration && dtype === INT64) return retyped(expr, timedeltaOf(duration))
  const zone = pandas?.metadata?.timezone ?? column.zone
  if (zone && dtype.kind === 'datetime') return retyped(expr, datetimeOf(dtype.unit, zoneName(zone)))
  if (column.categories) return categorical(relation, expr, column.categories)
  if (written.startsWith('period[')) return retyped(expr, periodKind(written.slice('period['.length, -1)).dtype)
  if (masked || /^(U?Int\d+|Float\d+|boolean|string)$/.test(written)) return retyped(expr, withMask(dtype))
  return expr
}

/** Integers and booleans with gaps change dtype. One query tells for all those about which the file is silent. */
function withGapsAllowed(relation: Relation, exprs: readonly Expr[], columns: readonly StoredColumn[]): Expr[] {
  const unsure = exprs.filter(
    (expr, i) => columns[i].hasNulls === undefined && expr.kind !== 'deferred' && expr.nullable && !expr.dtype.na,
  )
  let gaps: Scalar[] | undefined
  const hasGaps = (expr: Expr): boolean => {
    gaps ??= reduce(
      relation,
      unsure.map((other) => countWhere(isMissing(other))),
    )
    return gaps[unsure.indexOf(expr)] !== 0
  }
  return exprs.map((expr) => {
    if (expr.kind === 'deferred' || expr.dtype.na || !expr.nullable) return expr
    const filled = unsure.includes(expr) ? allowGaps(expr, () => hasGaps(expr)) : cast(expr, withMissing(expr.dtype))
    return derive(filled, (done) => (done.dtype.name === 'object' ? retyped(done, objectOf(expr.dtype, 'None')) : done))
  })
}

function indexOf(rows: Rows, pandas: PandasMetadata | undefined, stored: ReadonlyMap<string, Expr>): Level[] {
  return (pandas?.index_columns ?? []).flatMap((level): Level[] => {
    if (typeof level === 'string') {
      const name = pandas?.columns.find((column) => column.field_name === level)?.name ?? null
      const expr = stored.get(level)
      return expr ? [{ label: /^__index_level_\d+__$/.test(String(name)) ? null : name, expr }] : []
    }
    const { name: label, start, stop, step } = level
    // Metadata that was copied from another table, or from one file of several, does not describe these rows.
    const total = rows.relation.kind === 'scan' ? rows.relation.source.rowCount : undefined
    if (total !== undefined && Math.max(Math.ceil((stop - start) / step), 0) !== total) return []
    const expr = step === 1 ? position(rows, start) : sql(INT64)`${position(rows)} * ${step} + ${start}`
    return [{ label, expr, range: true }]
  })
}

export function typedFrame({ relation, columns, pandas, extra = [] }: TypedFile, options: TypedOptions = {}): Frame {
  const described = new Map(pandas?.columns.map((column) => [column.field_name ?? column.name, column]))
  const raw = columns.map((column) => valuesOf(relation, column, described.get(column.name), options.masked === true))
  const fields = withGapsAllowed(relation, raw, columns).map((expr, i) => ({ label: columns[i].name, expr }))
  const stored = new Map([...fields, ...extra].map(({ label, expr }) => [label as string, expr]))
  const rows = inKeyOrder(relation)
  const index = indexOf(rows, pandas, stored)
  const wanted = options.columns?.map((label) => {
    const expr = stored.get(label)
    if (!expr) throw new KeyError(repr(`${relation.source.description} has no column ${repr(label)}`))
    return { label, expr }
  })
  const { read, header } = labelReader(pandas)
  const data = (wanted ?? [...fields, ...extra])
    .filter(({ label }) => !pandas?.index_columns.includes(label as string))
    .map(({ label, expr }) => ({ label: read(label as string), expr }))
  return { ...frameOver(rows, data, index.length > 0 ? index : undefined), header }
}
