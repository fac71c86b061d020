// read_json, and the dtypes that pandas gives to what it has parsed.
import { asText, type EncodingErrors } from '../../io/bytes.ts'
import { frameOfJson, type Orient, parseDocument, parseLines, seriesOfJson } from '../../io/json/document.ts'
import type { Json } from '../../io/json/parse.ts'
import { readRecords } from '../../io/json/records.ts'
import { openAll } from '../../io/open.ts'
import { BOOL, datetimeOf, FLOAT64, holdsNumbers, INT64, isObject, STR, withMask } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { deferred, literal, normalised, retyped, settle, sql } from '../../plan/expr.ts'
import { type Frame, frameOfVectors, type Label, mapColumns } from '../../plan/frame.ts'
import { cast, converted } from '../../plan/functions/cast.ts'
import { allOf, isMissing, isPresent, isTrue, not, orElse } from '../../plan/functions/logic.ts'
import { hasTag, numberIn, payload } from '../../plan/functions/mixed.ts'
import { trimmed } from '../../plan/functions/text.ts'
import { scalarsOf, vectorOf } from '../../plan/infer.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { nanosPer } from '../../plan/storage.ts'
import type { TimeUnit } from '../../plan/value.ts'
import { position } from '../../plan/window.ts'
import { exists, fetch } from '../../runtime/look.ts'
import { type Args, isDict, named, oneOf, refuse, unsupported } from '../core/args.ts'
import { wrapFrame, wrapSeries } from '../core/handle.ts'
import { convertTo, type DTypeLike } from '../core/inputs.ts'
import { labelledEntries, toLabels } from '../core/labels.ts'
import type { Dict, Key, Series } from '../core/types.ts'
import { toDatetimes } from '../time/datetimes.ts'
import {
  type BackendOption,
  type ChunkedReader,
  type Compression,
  chunksOf,
  type FileInput,
  isMaskedBackend,
  type OneOrMany,
  reader,
  type StorageOption,
  stacked,
} from './arguments.ts'
import { allTimes, isDayFirst } from './dates.ts'
import { frameOfTable } from './table-schema.ts'
import { checkCount } from './text-options.ts'

export interface ReadJsonOptions extends BackendOption {
  orient?: Orient | null
  typ?: 'frame' | 'series'
  /** False keeps values as they were parsed. */
  dtype?: boolean | DTypeLike | Dict<DTypeLike> | null
  convert_axes?: boolean | null
  /** More columns to read as dates, or false for none. */
  convert_dates?: boolean | readonly Key[]
  /** Reads as dates the columns with names such as `date`, `timestamp` and `created_at`. */
  keep_default_dates?: boolean
  /** Floats are always read precisely. */
  precise_float?: boolean
  date_unit?: TimeUnit | null
  encoding?: string | null
  encoding_errors?: EncodingErrors
  lines?: boolean
  chunksize?: number | null
  nrows?: number | null
  compression?: Compression
}

const DATE_NAME = /(_at|_time)$|^(modified|date|datetime)$|^timestamp/i
const UNITS: readonly TimeUnit[] = ['s', 'ms', 'us', 'ns']
// A number is taken for a time only from 1971 on.
const YEAR_NANOS = 31_536_000n * 10n ** 9n

const anyRow = ({ relation }: Rows, test: Expr): boolean => exists(relation, isTrue(test))

/** Text and other objects become numbers when every one is a number, and floats become integers when every one is whole. */
function asNumbers(rows: Rows, expr: Expr): Expr {
  const { dtype } = expr
  let floats = expr
  if (dtype.kind === 'str' || dtype.kind === 'mixed') {
    const text = trimmed(dtype.kind === 'str' ? expr : payload(expr))
    const parsed = sql(FLOAT64, true)`toFloat64OrNull(${text})`
    const numbers = dtype.kind === 'str' ? parsed : orElse(numberIn(expr), parsed)
    if (anyRow(rows, allOf([isPresent(expr), isMissing(numbers)]))) return expr
    if (!anyRow(rows, sql(BOOL)`isNull(toInt64OrNull(${text}))`))
      return sql(INT64, false)`toInt64OrZero(ifNull(${text}, ''))`
    floats = normalised(numbers)
    // pandas makes integers only of text that spells them.
    if (dtype.kind === 'str' || anyRow(rows, hasTag(expr, 's'))) return floats
  } else if (holdsNumbers(dtype) && isObject(dtype)) floats = converted(expr, FLOAT64)
  if (floats.dtype.kind !== 'float') return expr
  const isWhole = isTrue(sql(BOOL)`${floats} = floor(${floats}) AND abs(${floats}) < 9.2e18`)
  return anyRow(rows, not(isWhole)) ? floats : sql(INT64, false)`toInt64(ifNull(${floats}, 0))`
}

function asTimes(rows: Rows, expr: Expr, unit: TimeUnit | undefined, isAxis: boolean): Expr | undefined {
  const numbers = expr.dtype.kind === 'str' ? asNumbers(rows, expr) : expr
  if (numbers.dtype.kind === 'str') {
    // Words such as 'May' and 'T1' would otherwise pass for dates.
    if (anyRow(rows, sql(BOOL)`NOT match(${expr}, ${isAxis ? '^\\d{4}-\\d\\d-\\d\\d' : '\\d{4}|\\d[/-]\\d|^(NaT)?$'})`))
      return undefined
    const dayfirst = !isAxis && isDayFirst(rows, expr, false)
    if (dayfirst === undefined) return undefined
    return allTimes(rows, expr, { dayfirst }) ?? allTimes(rows, expr, { format: 'ISO8601' })
  }
  if (!anyRow(rows, isPresent(expr))) return literal(null, datetimeOf('s'))
  if (numbers.dtype.kind !== 'int' && numbers.dtype.kind !== 'float') return undefined
  if (anyRow(rows, sql(BOOL)`${numbers} <= ${YEAR_NANOS / nanosPer(unit ?? 's')}`)) return undefined
  const fitting = unit ?? UNITS.find((each) => !anyRow(rows, sql(BOOL)`${numbers} > ${2n ** 63n / nanosPer(each)}`))
  return fitting && toDatetimes(rows, numbers, { unit: fitting })
}

function inDTypes(frame: Frame, options: ReadJsonOptions, evident?: ReadonlySet<unknown>): Frame {
  const { dtype = true, convert_axes, convert_dates = true, keep_default_dates = true, date_unit, typ } = options
  const { rows } = frame
  const masked = isMaskedBackend(options.dtype_backend)
  const dateLabels = typeof convert_dates === 'boolean' ? [] : toLabels(convert_dates)
  const isDate = (label: Label) =>
    convert_dates !== false &&
    (typ === 'series' ||
      dateLabels.some((other) => sameScalar(other, label)) ||
      (keep_default_dates && typeof label === 'string' && DATE_NAME.test(label)))
  const convertAxis = (over: Rows, labels: Expr) =>
    exists(over.relation) ? (asTimes(over, labels, date_unit ?? undefined, true) ?? asNumbers(over, labels)) : labels
  const stated = isDict(dtype)
    ? labelledEntries(
        dtype as Dict<DTypeLike>,
        frame.columns.map(({ label }) => label),
      )
    : []
  const typed = mapColumns(frame, (given, label) =>
    deferred(() => {
      const expr = settle(given)
      const spec = isDict(dtype) ? stated.find(([key]) => sameScalar(key, label))?.[1] : dtype
      if (spec && spec !== true) return convertTo(rows.relation, expr, spec as DTypeLike)
      if (!exists(rows.relation)) return expr
      const times = isDate(label) && dtype !== false ? asTimes(rows, expr, date_unit ?? undefined, false) : undefined
      if (times || dtype === false) return times ?? expr
      if (!masked) return evident?.has(label) ? expr : asNumbers(rows, expr)
      const isWhole =
        expr.dtype.kind === 'float' && !anyRow(rows, sql(BOOL)`${expr} != floor(${expr}) OR abs(${expr}) > 9e18`)
      return isWhole ? cast(expr, withMask(INT64)) : retyped(expr, withMask(expr.dtype))
    }),
  )
  if (convert_axes === false) return typed
  const index = typed.index.map((level) =>
    level.range ? level : { ...level, expr: deferred(() => convertAxis(rows, level.expr)) },
  )
  const names = typed.columns.map(({ label }) => label)
  if (typ === 'series' || names.length === 0 || !names.every((name) => typeof name === 'string' && /^-?\d/.test(name)))
    return { ...typed, index }
  const axis = frameOfVectors([{ label: null, vector: vectorOf(names, STR) }])
  const labels = scalarsOf(fetch(axis.rows, [convertAxis(axis.rows, axis.columns[0].expr)]).vectors[0])
  return { ...typed, index, columns: typed.columns.map(({ expr }, i) => ({ label: labels[i], expr })) }
}

function* inGroups(values: Iterable<Json>, size: number, total: number): Generator<Json[]> {
  let group: Json[] = []
  let left = total
  for (const value of total > 0 ? values : []) {
    group.push(value)
    if (--left === 0) break
    if (group.length < size) continue
    yield group
    group = []
  }
  if (group.length > 0) yield group
}

function readJson(input: OneOrMany, ...args: Args<ReadJsonOptions>): unknown {
  const {
    orient: given,
    typ = 'frame',
    dtype,
    convert_axes,
    convert_dates,
    keep_default_dates,
    date_unit,
    dtype_backend,
    precise_float: _,
    encoding,
    encoding_errors = 'strict',
    lines = false,
    chunksize,
    nrows,
    compression = 'infer',
    ...rest
  } = named(args)
  refuse(rest)
  oneOf(typ, ['frame', 'series'], `typ=${typ} must be 'frame' or 'series'.`)
  const orient = oneOf(
    given ?? 'columns',
    ['columns', 'index', 'records', 'split', 'values', 'table'],
    `Invalid value '${given}' for option 'orient'`,
  )
  if (date_unit) oneOf(date_unit, UNITS, "date_unit must be one of ('s', 'ms', 'us', 'ns')")
  checkCount('chunksize', chunksize ?? undefined, 1)
  checkCount('nrows', nrows ?? undefined, 0)
  const isPartial = typeof nrows === 'number' || typeof chunksize === 'number'
  if (isPartial && !lines) throw new ValueError(`${chunksize ? 'chunksize' : 'nrows'} can only be passed if lines=True`)
  if (orient === 'table' && (dtype || convert_axes))
    throw new ValueError(`cannot pass both ${dtype ? 'dtype' : 'convert_axes'} and orient='table'`)
  const typing = {
    typ,
    dtype: dtype ?? true,
    convert_axes,
    convert_dates,
    keep_default_dates,
    date_unit,
    dtype_backend,
  }
  const files = openAll(input).map(({ file }) => asText(file, compression, encoding, encoding_errors))
  const build = (path: string, document: Json): Frame => {
    if (orient === 'table') return frameOfTable(path, document)
    return inDTypes(typ === 'series' ? seriesOfJson(document, orient) : frameOfJson(path, document, orient), typing)
  }
  const groupsOf = (file: (typeof files)[0]) =>
    inGroups(parseLines(file), chunksize ?? Number.POSITIVE_INFINITY, nrows ?? Number.POSITIVE_INFINITY)
  if ((chunksize || typ === 'series') && files.length > 1)
    unsupported(`${chunksize ? 'chunksize' : "typ='series'"} with several files`)
  if (chunksize) {
    let start = 0
    return chunksOf(groupsOf(files[0]), (group) => {
      const frame = build(files[0].path, group)
      const index = [{ label: null, expr: position(frame.rows, start), range: true }]
      start += group.length
      return (typ === 'series' ? wrapSeries : wrapFrame)({ ...frame, index })
    })
  }
  const frames = files.map((file) => {
    const isFlat = typ === 'frame' && !isPartial && dtype !== false && (orient === 'columns' || orient === 'records')
    const records = isFlat ? readRecords(file, lines) : undefined
    return records
      ? inDTypes(records.frame, typing, records.evident)
      : build(file.path, lines ? ([...groupsOf(file)][0] ?? []) : parseDocument(file))
  })
  return typ === 'series' ? wrapSeries(frames[0]) : stacked(frames)
}

/** Reads JSON in any of pandas' layouts. Records, in an array or one on each line, stay in the file until you look. */
export const read_json = reader<
  ((input: FileInput, options: ReadJsonOptions & StorageOption & { typ: 'series' }) => Series) &
    ChunkedReader<ReadJsonOptions>
>('read_json', 'path_or_buf', readJson)
