// From frames to plain JavaScript values.

import { ValueError } from '../../plan/errors.ts'
import { exprsOf, type Frame, labelsOf } from '../../plan/frame.ts'
import { toUser } from '../../plan/infer.ts'
import { labelText } from '../../plan/scalars.ts'
import type { Vector } from '../../plan/value.ts'
import { fetch } from '../../runtime/look.ts'
import { hasUniqueIndex } from '../core/align.ts'
import { type Args, named, refuse } from '../core/args.ts'
import { type ValueArray, valueArray } from '../core/arrays.ts'
import { frameOf, install, wrapRow, wrapSeries } from '../core/handle.ts'
import { convertFrame, type DTypeLike, toVector } from '../core/inputs.ts'
import { labelsFrom } from '../core/labels.ts'
import type { ValueOf } from '../core/row-types.ts'
import { rowReader } from '../core/rows.ts'
import type { Cell, Index, Series, Value } from '../core/types.ts'
import { columnIndex } from './attributes.ts'

export const cellAt = (vector: Vector, row: number): Cell => toUser(vector.get(row), vector.dtype)

export function userValues(vector: Vector): Cell[] {
  const values = new Array(vector.length)
  for (let row = 0; row < values.length; row++) values[row] = cellAt(vector, row)
  return values
}

/** Everything in a frame, from one query. */
export function fetchFrame({ rows, index, columns }: Frame): { index: Vector[]; columns: Vector[]; length: number } {
  const { vectors, length } = fetch(rows, exprsOf([...index, ...columns]))
  return { index: vectors.slice(0, index.length), columns: vectors.slice(index.length), length }
}

const fetchColumns = ({ rows, columns }: Frame) => fetch(rows, exprsOf(columns))
const userLabels = (index: readonly Vector[]): Cell[] =>
  index.length === 1 ? userValues(index[0]) : labelsFrom(index).map((label) => toUser(label))

type Into = MapConstructor | ObjectConstructor

function dict(into: Into, keys: readonly Cell[], valueAt: (position: number) => unknown): Cell {
  if (into === Map) return new Map(keys.map((key, i) => [key, valueAt(i)]))
  if (into !== Object) throw new TypeError(`unsupported type: ${into.name}`)
  // Assigning to this key would set the prototype.
  if (keys.includes('__proto__')) return Object.fromEntries(keys.map((key, i) => [key, valueAt(i)]))
  const result: Record<string, unknown> = {}
  for (let i = 0; i < keys.length; i++) result[keys[i]] = valueAt(i)
  return result
}

interface ToNumpyOptions {
  dtype?: DTypeLike
  copy?: boolean
  na_value?: Value
}

function numpyColumns(frame: Frame, args: Args<ToNumpyOptions, ['dtype']>): { columns: Cell[][]; length: number } {
  const { dtype, copy: _, na_value, ...rest } = named(args, ['dtype'])
  refuse(rest)
  const { vectors, length } = fetchColumns(convertFrame(frame, dtype))
  const fill = (vector: Vector) => userValues(vector).map((value, row) => (vector.get(row) === null ? na_value : value))
  return { columns: vectors.map(na_value === undefined ? userValues : fill), length }
}

class ListOutputs {
  /** The values as an array. */
  tolist(): ValueOf<this>[]
  tolist(): Cell[] {
    return userValues(toVector(this))
  }

  /** The same as `tolist`. */
  to_list(): Cell[] {
    return userValues(toVector(this))
  }

  /** The values as an array. */
  get values(): ValueArray<Cell> {
    return valueArray(userValues(toVector(this)))
  }

  /** The values as an array, optionally cast, with `na_value` in place of missing ones. */
  to_numpy(...args: Args<ToNumpyOptions, ['dtype']>): ValueArray<Cell> {
    const { columns, length } = numpyColumns(frameOf(this), args)
    return valueArray(
      columns.length === 1 ? columns[0] : Array.from({ length }, (_, row) => columns.map((column) => column[row])),
    )
  }

  /** The only value. */
  item(): Cell {
    const vector = toVector(this)
    if (vector.length !== 1) throw new ValueError('can only convert an array of size 1 to a Python scalar')
    return cellAt(vector, 0)
  }

  toJSON(): unknown {
    return userValues(toVector(this)).map(jsonValue)
  }

  *[Symbol.iterator](): IterableIterator<Cell> {
    const vector = toVector(this)
    for (let row = 0; row < vector.length; row++) yield cellAt(vector, row)
  }
}

/** JSON.stringify throws on a bigint, and a number would round it. */
function jsonValue(value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : Array.isArray(value) ? value.map(jsonValue) : value
}

class SeriesOutputs {
  /** Values by label. `into: Map` keeps the order and types of the labels. */
  to_dict(...args: Args<{ into?: Into }>): Cell {
    const { into = Object, ...rest } = named(args)
    refuse(rest)
    const { index, columns } = fetchFrame(frameOf(this))
    return dict(into, userLabels(index), (row) => cellAt(columns[0], row))
  }

  /** Each label with its value. */
  items(): IterableIterator<[label: Cell, value: Cell]> {
    const { index, columns } = fetchFrame(frameOf(this))
    return userLabels(index)
      .map((label, row): [Cell, Cell] => [label, cellAt(columns[0], row)])
      .values()
  }

  /** The row labels. */
  keys(this: Series): Index {
    return this.index
  }
}

interface ToDictOptions {
  orient?: 'dict' | 'list' | 'series' | 'split' | 'tight' | 'records' | 'index'
  into?: Into
  index?: boolean
}

function records(frame: Frame, into: Into, convert?: (value: unknown) => unknown): Cell[] {
  const { vectors, length } = fetchColumns(frame)
  const keys = frame.columns.map(({ label }) => toUser(label))
  const columns = vectors.map((vector) => (convert ? userValues(vector).map(convert) : userValues(vector)))
  return Array.from({ length }, (_, row) => dict(into, keys, (i) => columns[i][row]))
}

function* rowsOf(frame: Frame): Generator<[Cell, Series]> {
  const { index, columns } = fetchFrame(frame)
  const labels = labelsFrom(index)
  const rowAt = rowReader(
    frame,
    (position) => columns[position],
    (row) => labels[row],
  )
  for (let row = 0; row < labels.length; row++) yield [toUser(labels[row], index[0].dtype), wrapRow(rowAt(row))]
}

function* tuplesOf(frame: Frame, withIndex: boolean, hasNames: boolean): Generator<Cell> {
  const { index, columns, length } = fetchFrame(withIndex ? frame : { ...frame, index: [] })
  const labels = withIndex ? userLabels(index) : []
  const names = [...(withIndex ? ['Index'] : []), ...labelsOf(frame.columns).map(labelText)]
  // A tuple is an array that also has its columns as properties, which win over an array's own.
  class Row extends Array {
    static override get [Symbol.species]() {
      return Array
    }
  }
  names.forEach((name, i) => {
    if (Object.hasOwn(Row.prototype, name) || /^\d+$/.test(name)) return
    Object.defineProperty(Row.prototype, name, {
      get(this: unknown[]) {
        return this[i]
      },
    })
  })
  for (let row = 0; row < length; row++) {
    const tuple = hasNames ? new Row() : []
    if (withIndex) tuple[0] = labels[row]
    for (let i = 0; i < columns.length; i++) tuple[i + Number(withIndex)] = cellAt(columns[i], row)
    yield tuple
  }
}

class FrameOutputs {
  /** The frame as plain objects and arrays. `into: Map` keeps the order and types of the labels. */
  to_dict(...args: Args<ToDictOptions, ['orient']>): Cell {
    const { orient = 'dict', into = Object, index: withIndex = true, ...rest } = named(args, ['orient'])
    refuse(rest)
    const frame = frameOf(this)
    if (!withIndex && orient !== 'split' && orient !== 'tight')
      throw new ValueError("'index=False' is only valid when 'orient' is 'split' or 'tight'")
    if (orient === 'records') return records(frame, into)
    const keys = frame.columns.map(({ label }) => toUser(label))
    if (orient === 'series') return dict(into, keys, (i) => wrapSeries({ ...frame, columns: [frame.columns[i]] }))
    const { index, columns, length } = fetchFrame(orient === 'list' ? { ...frame, index: [] } : frame)
    if (orient === 'list') return dict(into, keys, (i) => userValues(columns[i]))
    const labels = userLabels(index)
    if (orient === 'dict') return dict(into, keys, (i) => dict(into, labels, (row) => cellAt(columns[i], row)))
    if (orient === 'index') {
      if (!hasUniqueIndex(frame)) throw new ValueError("DataFrame index must be unique for orient='index'.")
      return dict(into, labels, (row) => dict(Object, keys, (i) => cellAt(columns[i], row)))
    }
    if (orient !== 'split' && orient !== 'tight') throw new ValueError(`orient '${orient}' not understood`)
    const data = Array.from({ length }, (_, row) => columns.map((vector) => cellAt(vector, row)))
    const names = {
      ...(withIndex && { index_names: toUser(labelsOf(frame.index)) }),
      column_names: toUser(frame.header.names),
    }
    const parts = { ...(withIndex && { index: labels }), columns: keys, data, ...(orient === 'tight' && names) }
    return dict(into, Object.keys(parts), (i) => Object.values(parts)[i])
  }

  /** The rows as arrays. */
  get values(): ValueArray<Cell[]> {
    return this.to_numpy()
  }

  /** The rows as arrays, optionally cast, with `na_value` in place of missing values. */
  to_numpy(...args: Args<ToNumpyOptions, ['dtype']>): ValueArray<Cell[]> {
    const { columns, length } = numpyColumns(frameOf(this), args)
    return valueArray(
      Array.from({ length }, (_, row) => columns.map((column) => column[row])),
      columns.length,
    )
  }

  /** Each row's label, and the row as a Series. */
  iterrows(): IterableIterator<[label: Cell, row: Series]> {
    return rowsOf(frameOf(this))
  }

  /** Each row as an array that also has `Index` and the column names as properties, unless `name` is null. */
  itertuples(...args: Args<{ index?: boolean; name?: string | null }, ['index', 'name']>): IterableIterator<Cell> {
    const { index = true, name, ...rest } = named(args, ['index', 'name'])
    refuse(rest)
    return tuplesOf(frameOf(this), index, name !== null)
  }

  /** Each column's label, and the column. */
  items(): IterableIterator<[label: Cell, column: Series]> {
    const frame = frameOf(this)
    return frame.columns
      .map((column): [Cell, Series] => [toUser(column.label), wrapSeries({ ...frame, columns: [column] })])
      .values()
  }

  /** The column labels. */
  keys(): Index {
    return columnIndex(frameOf(this))
  }

  toJSON(): unknown {
    return records(frameOf(this), Object, jsonValue)
  }

  /** The column labels. */
  [Symbol.iterator](): IterableIterator<Cell> {
    return frameOf(this)
      .columns.map(({ label }) => toUser(label))
      .values()
  }
}

declare module '../core/types.ts' {
  interface DataFrameApi extends FrameOutputs {}
  interface SeriesApi extends ListOutputs, SeriesOutputs {}
  interface IndexApi extends ListOutputs {}
}

install(['DataFrame'], FrameOutputs)
install(['Series', 'Index'], ListOutputs)
install(['Series'], SeriesOutputs)
