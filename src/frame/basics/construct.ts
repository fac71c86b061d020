// The DataFrame, Series and Index constructors.

import { isArrowTable } from 'apache-arrow'
import { fromArrow } from '../../io/feather.ts'
import { FLOAT64, MIXED, objectOf } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literal } from '../../plan/expr.ts'
import {
  exprsOf,
  type Field,
  type Filled,
  type Frame,
  frameOfVectors,
  frameOver,
  type Header,
  type Label,
  withColumns,
} from '../../plan/frame.ts'
import { toScalar, vectorOf } from '../../plan/infer.ts'
import { isPlainObject, keyOf, NA } from '../../plan/scalars.ts'
import type { Vector } from '../../plan/value.ts'
import { inSourceOrder, numberingOf, sameRows } from '../../plan/window.ts'
import { count, fetch, held } from '../../runtime/look.ts'
import { reindexedLike, united } from '../core/align.ts'
import { type Args, entriesOf, isDict, isListLike, named, refuse } from '../core/args.ts'
import {
  frameOf,
  isDataFrame,
  isHandle,
  isIndex,
  isSeries,
  SURFACES,
  wrapFrame,
  wrapIndex,
  wrapSeries,
} from '../core/handle.ts'
import {
  convertFrame,
  type DTypeLike,
  dtypeNamed,
  positional,
  toColumn,
  toHeader,
  toLevels,
  toScalars,
  toVectorAs,
  valuesFor,
} from '../core/inputs.ts'
import { findColumns, labelledEntries, labelsFrom } from '../core/labels.ts'
import { callable } from '../core/surface.ts'
import type * as api from '../core/types.ts'

type Labels = Iterable<api.Key>

export interface DataFrameOptions {
  /** Columns by name, records, rows, or another frame. */
  data?: api.Dict<unknown> | Iterable<unknown> | api.Value
  index?: Labels | null
  columns?: Labels | null
  dtype?: DTypeLike
  /** Data is always copied. */
  copy?: boolean
}

export interface SeriesOptions {
  data?: api.Dict | Iterable<api.Value> | api.Value
  index?: Labels | null
  dtype?: DTypeLike
  name?: api.Key
  /** Data is always copied. */
  copy?: boolean
}

export interface IndexOptions {
  data?: Labels
  dtype?: DTypeLike
  name?: api.Key
}

/** A frame with no columns under the given labels. */
export function frameWithIndex(labels: Iterable<unknown>): Frame {
  const { rows, columns } = toLevels(labels)
  return frameOver(rows, [], columns)
}

/** Vectors under an index, in one table when the index is in memory too. */
function filledFrame(columns: readonly Filled[], base: Frame | undefined, length?: number): Frame {
  if (!base) return frameOfVectors(columns, [], length)
  const labels = held(base.rows, exprsOf(base.index))
  if (labels && columns.every(({ vector }) => vector.length === labels.length)) {
    return frameOfVectors(
      columns,
      base.index.map(({ expr: _, ...level }, i) => ({ ...level, vector: labels.vectors[i] })),
    )
  }
  const exprs = columns.length > 0 ? positional(base.rows, frameOfVectors(columns)) : []
  return withColumns(
    base,
    columns.map(({ label }, i) => ({ label, expr: exprs[i] })),
  )
}

/** Casts only when needed, so that data already of the dtype can still be read with no query. */
function inDType(frame: Frame, dtype: DTypeLike | undefined): Frame {
  const isDone = ({ expr }: Field) =>
    dtype === 'category'
      ? expr.kind !== 'deferred' && expr.dtype.kind === 'category'
      : typeof dtype === 'string' && expr.dtype === dtypeNamed(dtype)
  return frame.columns.every(isDone) ? frame : convertFrame(frame, dtype)
}

/** An object's keys are text, but whole numbers among them were written as integers. */
export function keysOf(dict: api.Dict<unknown>): unknown[] {
  const keys = entriesOf(dict).map(([key]) => key)
  const areIntegers = isPlainObject(dict) && keys.every((key) => /^(0|-?[1-9]\d{0,14})$/.test(key as string))
  return areIntegers ? keys.map(Number) : keys
}

function seriesFrame(data: unknown, base: Frame | undefined, dtype: DTypeLike | undefined): Frame {
  if (isDataFrame(data)) throw new ValueError('Data must be 1-dimensional')
  if (isDict(data)) {
    const vector = toVectorAs(
      entriesOf(data).map(([, value]) => value),
      dtype,
    )
    const own = filledFrame([{ label: null, vector }], vector.length > 0 ? frameWithIndex(keysOf(data)) : undefined)
    return base ? reindexedLike(base, own) : own
  }
  if (isSeries(data)) return base ? reindexedLike(base, frameOf(data)) : frameOf(data)
  if (isIndex(data)) {
    const source = toColumn(data)
    const target = base ?? frameOver(source.rows, [])
    return withColumns(target, [{ label: source.columns[0].label, expr: positional(target.rows, source)[0] }])
  }
  if (isListLike(data)) return filledFrame([{ label: null, vector: toVectorAs(data, dtype) }], base)
  const length = base ? count(base.rows.relation) : Number(data !== undefined && data !== null)
  const fill = data === undefined || data === null ? Number.NaN : data
  const one = toVectorAs(length === 0 && fill !== data ? [] : [fill], dtype)
  return filledFrame([{ label: null, vector: vectorOf(Array(length).fill(one.get(0)), one.dtype) }], base)
}

/** A lone object is data, unless it has only keywords and its `data` is too large to be one entry of that. */
function namesData(
  first: unknown,
  others: readonly string[],
  isWhole: (data: unknown, all: object) => boolean,
): boolean {
  if (!isPlainObject(first) || !isWhole(first.data, first)) return false
  return Object.keys(first).every((key) => key === 'data' || others.includes(key))
}

/** Columns by name, or rows that `columns` names. */
function isTable(data: unknown, keywords: object): boolean {
  if (isDict(data)) return entriesOf(data).some(([, column]) => isListLike(column))
  return isDataFrame(data) || ('columns' in keywords && Array.isArray(data) && data.some(isListLike))
}

function makeSeries(...args: Args<SeriesOptions, ['data', 'index', 'dtype', 'name']>): api.Series {
  const {
    data,
    index,
    dtype,
    name,
    copy: _,
    ...rest
  } = named(args, ['data', 'index', 'dtype', 'name'], !namesData(args[0], ['index', 'dtype', 'name'], isListLike))
  refuse(rest)
  const frame = inDType(seriesFrame(data, index ? frameWithIndex(index) : undefined, dtype), dtype)
  return wrapSeries(name === undefined ? frame : withColumns(frame, [{ ...frame.columns[0], label: toScalar(name) }]))
}

/** The union of the labels of several Series. */
function unionOf(frames: readonly Frame[], sort: boolean): Frame {
  const bare = frames.map((frame) => withColumns(frame, []))
  return bare.reduce((a, b) => united(a, b, 'outer', sort)[0])
}

/** Series that are in memory under equal default labels need no joins. */
function inOneTable(entries: readonly [Label, unknown][]): Frame | undefined {
  const columns: Filled[] = []
  for (const [label, value] of entries) {
    if (!isSeries(value)) return undefined
    const {
      rows,
      index,
      columns: [{ expr }],
    } = frameOf(value)
    const numbering = index.length === 1 && index[0].label === null && index[0].range && numberingOf(index[0].expr)
    const isPlain = numbering && numbering.start === 0 && sameRows(numbering.rows, rows) && inSourceOrder(rows)
    const { relation } = rows
    if (!isPlain || relation.kind !== 'values' || expr.kind !== 'column' || expr.origin.from !== 'position')
      return undefined
    columns.push({ label, vector: relation.vectors[expr.origin.position] })
  }
  const tables = new Set(entries.map(([, series]) => frameOf(series).rows.relation))
  const lengths = new Set(columns.map(({ vector }) => vector.length))
  return tables.size > 1 && lengths.size === 1 ? frameOfVectors(columns) : undefined
}

function fromColumns(
  entries: readonly [Label, unknown][],
  base: Frame | undefined,
  dtype: DTypeLike | undefined,
): Frame {
  const together = !base && inOneTable(entries)
  if (together) return together
  const values = entries.map(([, value]) =>
    isDict(value) ? wrapSeries(seriesFrame(value, undefined, undefined)) : value,
  )
  const isArray = (value: unknown): value is Iterable<unknown> => isListLike(value) && !isHandle(value)
  const vectors = values.map((value) => (isArray(value) ? toVectorAs(value, dtype) : undefined))
  const lengths = new Set(vectors.flatMap((vector) => (vector ? [vector.length] : [])))
  if (lengths.size > 1 && !base) throw new ValueError('All arrays must be of the same length')
  const series = values.filter(isSeries).map(frameOf)
  const target =
    base ??
    (series.length > 0
      ? unionOf(
          series,
          entries.some(([, value]) => isSeries(value)),
        )
      : undefined)
  const lazy = values.find(isIndex)
  if (!target && !lazy && lengths.size === 0 && entries.length > 0)
    throw new ValueError('If using all scalar values, you must pass an index')
  // pandas makes floats of an empty list, unless it is told otherwise.
  const typed = (vector: Vector) =>
    vector.length === 0 && vector.dtype === MIXED && !dtype ? vectorOf([], FLOAT64) : vector
  const filled = vectors.flatMap((vector) => (vector ? [{ label: null, vector: typed(vector) }] : []))
  const frame = filledFrame(filled, target ?? (lazy && frameOver(frameOf(lazy).rows, [])))
  const arrays = [...frame.columns]
  const columns = entries.map(([label], i) => ({
    label,
    expr: vectors[i] ? (arrays.shift() as Field).expr : columnValue(frame, values[i]),
  }))
  return withColumns(frame, columns)
}

/** A value as a whole column. Python's None makes an `object` column, and NaN a float one. */
export function columnValue(frame: Frame, value: unknown): Field['expr'] {
  if (value === null || value === NA) return literal(null, objectOf(MIXED, value === null ? 'None' : '<NA>'))
  const expr = valuesFor(frame, value)
  return expr.kind === 'literal' ? { ...expr, weak: false } : expr
}

function fromRecords(records: readonly api.Dict<unknown>[], wanted: Label[] | undefined): [Label, unknown[]][] {
  const columns = new Map<unknown, { values: unknown[]; count: number }>()
  const columnFor = (key: unknown) => {
    // Filling it with NaN first would put a million numbers on the heap when the first text arrives.
    if (!columns.has(key)) columns.set(key, { values: new Array(records.length), count: 0 })
    return columns.get(key) as { values: unknown[]; count: number }
  }
  // Most records have the keys of the one before, in the same order.
  const [lastKeys, lastColumns]: [string[], ReturnType<typeof columnFor>[]] = [[], []]
  records.forEach((record, row) => {
    if (record instanceof Map) {
      for (const [key, value] of record) columnFor(key).values[row] = value
      return
    }
    let i = 0
    for (const key in record) {
      if (lastKeys[i] !== key) [lastKeys[i], lastColumns[i]] = [key, columnFor(key)]
      const column = lastColumns[i++]
      column.values[row] = (record as Record<string, unknown>)[key]
      column.count++
    }
  })
  const valuesOf = (key: unknown): unknown[] => {
    const { values, count } = columnFor(key)
    for (let row = 0; count < values.length && row < values.length; row++)
      if (!(row in values)) values[row] = Number.NaN
    return values
  }
  if (wanted) return wanted.map((label) => [label, valuesOf(columns.has(label) ? label : String(label))])
  return [...columns.keys()].map((key) => [toScalar(key), valuesOf(key)])
}

function fromRows(rows: readonly unknown[], wanted: Label[] | undefined): [Label, unknown[]][] {
  const lists = rows.every(isListLike)
    ? rows.map((row) => (Array.isArray(row) ? row : [...row]))
    : rows.map((value) => [value])
  const width = lists.reduce((most, row) => Math.max(most, row.length), 0)
  if (wanted && wanted.length !== width)
    throw new ValueError(`${wanted.length} columns passed, passed data had ${width} columns`)
  return Array.from({ length: width }, (_, i) => [wanted ? wanted[i] : i, lists.map((row) => row[i])])
}

function seriesAsRecord(series: unknown): Map<unknown, unknown> {
  const { rows, index } = frameOf(series)
  const values = toScalars(series as api.Series)
  return new Map(labelsFrom(fetch(rows, exprsOf(index)).vectors).map((label, i) => [label, values[i] ?? Number.NaN]))
}

const absentColumn = (label: Label, dtype = MIXED): Field => ({ label, expr: literal(null, dtype) })

/** The columns that `wanted` names, with empty ones for those that the data lacks. */
function arranged(frame: Frame, wanted: Label[] | undefined, absent = MIXED): Frame {
  return wanted
    ? withColumns(
        frame,
        wanted.map((label) => ({
          ...(frame.columns[findColumns(frame, label)[0]] ?? absentColumn(label, absent)),
          label,
        })),
      )
    : frame
}

const RANGE_HEADER: Header = { names: [null], range: true }

function dataFrame(
  data: unknown,
  base: Frame | undefined,
  wanted: Label[] | undefined,
  dtype: DTypeLike | undefined,
): Frame {
  if (isDataFrame(data)) return arranged(base ? reindexedLike(base, frameOf(data)) : frameOf(data), wanted, FLOAT64)
  if (isArrowTable(data)) return dataFrame(wrapFrame(fromArrow(data)), base, wanted, dtype)
  if (isHandle(data)) {
    const frame = seriesFrame(data, base, undefined)
    const [{ label, expr }] = frame.columns
    if (label !== null) return arranged(frame, wanted)
    return { ...withColumns(frame, [{ label: wanted?.[0] ?? 0, expr }]), header: RANGE_HEADER }
  }
  if (isDict(data)) {
    const keys = new Set(wanted?.map(keyOf))
    const entries = labelledEntries(data, wanted ?? []).filter(([label]) => !wanted || keys.has(keyOf(label)))
    const frame = arranged(fromColumns(entries, base, dtype), wanted)
    const width = frame.columns.every(({ label }) => Array.isArray(label))
      ? (frame.columns[0]?.label as Label[] | undefined)?.length
      : 1
    return { ...frame, header: width === undefined ? RANGE_HEADER : { names: Array(width).fill(null) } }
  }
  if (data !== undefined && data !== null && !isListLike(data)) {
    if (!base || !wanted) throw new ValueError('DataFrame constructor not properly called!')
    return fromColumns(
      wanted.map((label) => [label, data]),
      base,
      dtype,
    )
  }
  if (ArrayBuffer.isView(data)) return { ...fromColumns([[wanted?.[0] ?? 0, data]], base, dtype), header: RANGE_HEADER }
  const items = data ? [...data] : []
  if (items.length === 0) return { ...arranged(filledFrame([], base), wanted), header: RANGE_HEADER }
  if (items.every(isSeries)) {
    const names = items.map((item) => frameOf(item).columns[0].label)
    const index = base ?? (names.some((name) => name !== null) ? frameWithIndex(names) : undefined)
    return fromColumns(fromRecords(items.map(seriesAsRecord), wanted), index, dtype)
  }
  const isRecords = items.every(isDict)
  const entries = isRecords ? fromRecords(items, wanted) : fromRows(items, wanted)
  const frame = entries.length > 0 ? fromColumns(entries, base, dtype) : filledFrame([], base, items.length)
  return isRecords && entries.length > 0 ? frame : { ...frame, header: RANGE_HEADER }
}

function makeDataFrame(...args: Args<DataFrameOptions, ['data', 'index', 'columns', 'dtype']>): api.DataFrame {
  const {
    data,
    index,
    columns,
    dtype,
    copy: _,
    ...rest
  } = named(args, ['data', 'index', 'columns', 'dtype'], !namesData(args[0], ['index', 'columns', 'dtype'], isTable))
  refuse(rest)
  const axis = columns ? toHeader(columns) : undefined
  const frame = inDType(dataFrame(data, index ? frameWithIndex(index) : undefined, axis?.labels, dtype), dtype)
  return wrapFrame(axis ? { ...frame, header: axis.header } : frame)
}

function makeIndex(...args: Args<IndexOptions, ['data', 'dtype']>): api.Index {
  const { data, dtype, name, ...rest } = named(args, ['data', 'dtype'])
  refuse(rest)
  if (!isListLike(data))
    throw new TypeError(`Index(...) must be called with a collection of some kind, ${String(data)} was passed`)
  const { rows, columns } = dtype
    ? inDType(
        isHandle(data) ? frameOf(data) : frameOfVectors([{ label: null, vector: toVectorAs(data, dtype) }]),
        dtype,
      )
    : toLevels(data)
  const names = columns.length > 1 ? (name as api.Key[] | undefined) : [name]
  return wrapIndex(
    rows,
    name === undefined ? columns : columns.map((level, i) => ({ ...level, label: toScalar(names?.[i]) })),
  )
}

export const DataFrame = callable('DataFrame', SURFACES.DataFrame.prototype, makeDataFrame)

export type Series<T = api.Cell> = api.Series<T>
/** Makes a labelled column from a list, a dict or one value. The data is copied. */
export const Series = callable('Series', SURFACES.Series.prototype, makeSeries)

export type Index = api.Index
/** Makes labels for an axis. Arrays among them are tuples, and make several levels. */
export const Index = callable('Index', SURFACES.Index.prototype, makeIndex)
