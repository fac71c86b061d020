// Reading through `loc` and `iloc`.

import { IndexError } from '../../plan/errors.ts'
import { exprsOf, type Frame, type Label, sliceFrame, withColumns } from '../../plan/frame.ts'
import { toScalar, toUser } from '../../plan/infer.ts'
import { intervalShape } from '../../plan/interval.ts'
import type { Rows } from '../../plan/nodes.ts'
import { isTuple, keyOf } from '../../plan/scalars.ts'
import { selfDescribing } from '../../plan/storage.ts'
import type { Vector } from '../../plan/value.ts'
import { type Batch, exists, fetch, held } from '../../runtime/look.ts'
import { selectLabel } from '../basics/columns.ts'
import { isListLike } from '../core/args.ts'
import { frameOf, isSeries, wrapFrame, wrapSeries } from '../core/handle.ts'
import { findColumns, labelsFrom, missingKey, pickColumns, positionsByKey } from '../core/labels.ts'
import { heldForPointRead, rowReader, Slice, slicePositions } from '../core/rows.ts'
import type { Cell } from '../core/types.ts'
import { columnsByLabel, columnsByPosition, isOneColumnLabel, onePosition } from './columns.ts'
import { isOneLabel, pickByLabel, pickByPosition } from './rows.ts'

/** The picked columns, and whether they are a Series. */
interface Picked {
  readonly frame: Frame
  readonly isSeries: boolean
}

const wrap = ({ frame, isSeries }: Picked): Cell => (isSeries ? wrapSeries(frame) : wrapFrame(frame))

/** What one row needs: a cell has no use for its label. */
const neededBy = ({ frame, isSeries }: Picked) => exprsOf(isSeries ? frame.columns : [...frame.columns, ...frame.index])

function rowOrCell({ frame, isSeries }: Picked, { vectors }: Batch, row: number): Cell {
  if (isSeries) return toUser(vectors[0].get(row), vectors[0].dtype)
  const parts = vectors.slice(frame.columns.length).map((vector) => selfDescribing(vector.get(row), vector.dtype))
  return wrapSeries(
    rowReader(
      frame,
      (position) => vectors[position],
      () => (parts.length === 1 ? parts[0] : parts),
    )(row).frame(),
  )
}

const MAX_LABEL_TABLE = 1_000_000
const labelTables = new WeakMap<Rows, { index: Frame['index']; table: Map<string, number[]> }>()

/** The positions of a whole label, when the index is in memory and the label need not be read as a time or a point in an interval. */
export function heldPositions(frame: Frame, label: Label): number[] | undefined {
  const index = held(frame.rows, exprsOf(frame.index))?.vectors
  const parts = frame.index.length > 1 && isTuple(label) ? label : [label]
  const isExact = ({ dtype }: Vector, i: number) =>
    (typeof parts[i] !== 'string' || dtype.kind === 'str') && !intervalShape(dtype)
  if (index?.length !== parts.length || !index.every(isExact) || index[0].length > MAX_LABEL_TABLE) return undefined
  let known = labelTables.get(frame.rows)
  if (known?.index !== frame.index) {
    known = { index: frame.index, table: positionsByKey(labelsFrom(index)) }
    labelTables.set(frame.rows, known)
  }
  return known.table.get(keyOf(label)) ?? []
}

function columnsFor(frame: Frame, key: unknown): Picked {
  if (!isOneColumnLabel(frame, key)) return { frame: pickColumns(frame, columnsByLabel(frame, key)), isSeries: false }
  const found = frame.header.names.length === 1 ? findColumns(frame, toScalar(key)) : []
  if (found.length === 1) return { frame: withColumns(frame, [frame.columns[found[0]]]), isSeries: true }
  const selected = selectLabel(frame, toScalar(key))
  return { frame: frameOf(selected), isSeries: isSeries(selected) }
}

export function getByLabel(whole: Frame, isSeries: boolean, rowKey: unknown, columnKey?: unknown): Cell {
  // Two labels stand for a row's first levels, unless the second is a column's.
  const isPair = whole.index.length > 1 && columnKey !== undefined && ![rowKey, columnKey].some(isMany)
  const isRow =
    isPair &&
    findColumns(whole, toScalar(columnKey)).length === 0 &&
    exists(pickByLabel(whole, [rowKey, columnKey]).frame.rows.relation)
  if (isRow) return getByLabel(whole, isSeries, [rowKey, columnKey])
  const picked = columnKey === undefined ? { frame: whole, isSeries } : columnsFor(whole, columnKey)
  const needed = neededBy(picked)
  if (isOneLabel(whole, rowKey)) {
    const batch = heldForPointRead(whole, [...needed, ...exprsOf(whole.index)])
    const found = batch && heldPositions(whole, toScalar(rowKey))
    if (found?.length === 0) throw missingKey(toScalar(rowKey))
    if (batch && found?.length === 1)
      return rowOrCell(picked, { ...batch, vectors: batch.vectors.slice(0, needed.length) }, found[0])
  }
  const { frame, label } = pickByLabel(picked.frame, rowKey)
  if (label !== undefined) {
    const batch = fetch(sliceFrame(frame, 0, 2).rows, needed)
    if (batch.length === 0) throw missingKey(label)
    if (batch.length === 1) return rowOrCell(picked, batch, 0)
  } else if (isOneLabel(whole, rowKey) && !exists(frame.rows.relation)) throw missingKey(toScalar(rowKey))
  return wrap({ frame: isSeries ? withoutFixedLevels(frame, whole, rowKey) : frame, isSeries: picked.isSeries })
}

/** A Series loses the levels that a tuple of labels and whole slices names. */
function withoutFixedLevels(frame: Frame, whole: Frame, key: unknown): Frame {
  if (whole.index.length === 1 || !Array.isArray(key) || !key.some((part) => part instanceof Slice)) return frame
  if (key.some((part) => (part instanceof Slice ? !part.isAll : isListLike(part)))) return frame
  return { ...frame, index: frame.index.filter((_, i) => i >= key.length || key[i] instanceof Slice) }
}

export const isMany = (key: unknown): key is Slice | Iterable<unknown> => key instanceof Slice || isListLike(key)

export function getByPosition(whole: Frame, isSeries: boolean, rowKey: unknown, columnKey?: unknown): Cell {
  let picked = { frame: whole, isSeries }
  if (isMany(columnKey)) picked = { frame: pickColumns(whole, columnsByPosition(whole, columnKey)), isSeries: false }
  else if (columnKey !== undefined)
    picked = {
      frame: withColumns(whole, [whole.columns[onePosition(columnKey, whole.columns.length)]]),
      isSeries: true,
    }
  if (isMany(rowKey)) return wrap({ ...picked, frame: pickByPosition(picked.frame, rowKey).frame })
  const inMemory = heldForPointRead(whole, neededBy(picked))
  if (inMemory) return rowOrCell(picked, inMemory, onePosition(rowKey, inMemory.length))
  onePosition(rowKey, Number.POSITIVE_INFINITY)
  const one = { ...picked, frame: rowAt(picked.frame, Number(rowKey)) }
  const batch = fetch(one.frame.rows, neededBy(one))
  if (batch.length === 0) throw new IndexError('single positional indexer is out-of-bounds')
  return rowOrCell(one, batch, 0)
}

export const rowAt = (frame: Frame, position: number): Frame =>
  slicePositions(frame, position, position === -1 ? null : position + 1)
