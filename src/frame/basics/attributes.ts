// The shape, labels and dtypes of a frame.

import { objectOf, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { sameExprs } from '../../plan/expr.ts'
import type { Label } from '../../plan/frame.ts'
import { exprsOf, type Frame, frameOfVectors, withColumns } from '../../plan/frame.ts'
import { toScalar, toUser, vectorOf } from '../../plan/infer.ts'
import { count, exists } from '../../runtime/look.ts'
import { type Args, named, refuse } from '../core/args.ts'
import {
  EVERY_KIND,
  exprOf,
  frameOf,
  install,
  isDataFrame,
  like,
  NDFRAME,
  repoint,
  stateOf,
  wrapIndex,
  wrapSeries,
} from '../core/handle.ts'
import { positional, toHeader, toLevels } from '../core/inputs.ts'
import { headerLevels } from '../core/labels.ts'
import type { Cell, Index, Key, Series } from '../core/types.ts'

const mismatch = (given: number, wanted: number) =>
  new ValueError(`Length mismatch: Expected axis has ${wanted} elements, new values have ${given} elements`)

/** The frame under other row labels. */
export function withIndex(frame: Frame, labels: Iterable<unknown>): Frame {
  const levels = toLevels(labels)
  const exprs = positional(frame.rows, levels, mismatch)
  return { ...frame, index: levels.columns.map((level, i) => ({ ...level, expr: exprs[i] })) }
}

/** The frame under other column labels. */
export function withHeader(frame: Frame, newLabels: Iterable<unknown>): Frame {
  const { labels, header } = toHeader(newLabels)
  if (labels.length !== frame.columns.length) throw mismatch(labels.length, frame.columns.length)
  return {
    ...withColumns(
      frame,
      frame.columns.map(({ expr }, i) => ({ label: labels[i], expr })),
    ),
    header,
  }
}

export function columnIndex(frame: Frame): Index {
  const { rows, columns } = frameOfVectors(headerLevels(frame))
  return wrapIndex(rows, columns)
}

function renaming(index: Index, onRename: (names: readonly Label[]) => void): Index {
  stateOf(index).onRename = onRename
  return index
}

class Shape {
  /** The number of rows, as Python's `len`. */
  get length(): number {
    return count(frameOf(this).rows.relation)
  }

  /** The number of rows, and for a DataFrame of columns. */
  get shape(): number[] {
    const { rows, columns } = frameOf(this)
    return isDataFrame(this) ? [count(rows.relation), columns.length] : [count(rows.relation)]
  }

  /** The number of cells. */
  get size(): number {
    const { rows, columns } = frameOf(this)
    return count(rows.relation) * (isDataFrame(this) ? columns.length : 1)
  }

  /** True when there are no cells. */
  get empty(): boolean {
    const { rows, columns } = frameOf(this)
    return columns.length === 0 || !exists(rows.relation)
  }

  /** A new handle on the same data. Changing either never affects the other, so every copy is deep. */
  copy(...args: Args<{ deep?: boolean }, ['deep']>): this {
    const { deep: _, ...rest } = named(args, ['deep'])
    refuse(rest)
    return like(this, frameOf(this))
  }
}

abstract class Dimensions {
  get ndim(): number {
    return isDataFrame(this) ? 2 : 1
  }
}

class RowLabels {
  /** The row labels. */
  get index(): Index {
    const { rows, index } = frameOf(this)
    return renaming(wrapIndex(rows, index), (names) => {
      const frame = frameOf(this)
      if (sameExprs(exprsOf(frame.index), exprsOf(index)))
        repoint(this, { ...frame, index: index.map((level, i) => ({ ...level, label: names[i] })) })
    })
  }

  set index(labels: Iterable<Key>) {
    repoint(this, withIndex(frameOf(this), labels))
  }

  /** The row labels and, for a DataFrame, the column labels. */
  get axes(): Index[] {
    return isDataFrame(this) ? [this.index, columnIndex(frameOf(this))] : [this.index]
  }
}

class FrameAttributes {
  /** The column labels. */
  get columns(): Index {
    return renaming(columnIndex(frameOf(this)), (names) => {
      const frame = frameOf(this)
      if (names.length === frame.header.names.length) repoint(this, { ...frame, header: { ...frame.header, names } })
    })
  }

  set columns(labels: Iterable<Key>) {
    repoint(this, withHeader(frameOf(this), labels))
  }

  /** The name of each column's dtype. */
  get dtypes(): Series<string> {
    const frame = frameOf(this)
    const vector = vectorOf(
      frame.columns.map(({ expr }) => expr.dtype.name),
      objectOf(STR),
    )
    return wrapSeries(frameOfVectors([{ label: null, vector }], headerLevels(frame)))
  }
}

class SeriesAttributes {
  /** The name, or `null`. */
  get name(): Cell {
    return toUser(frameOf(this).columns[0].label)
  }

  set name(name: Key) {
    repoint(this, withColumns(frameOf(this), [{ label: toScalar(name), expr: exprOf(this) }]))
  }

  /** The dtype's pandas name. */
  get dtype(): string {
    return exprOf(this).dtype.name
  }

  /** The same as `dtype`. */
  get dtypes(): string {
    return exprOf(this).dtype.name
  }
}

declare module '../core/types.ts' {
  interface CommonApi extends Shape {}
  interface NDFrameApi extends RowLabels {}
  interface DataFrameApi extends FrameAttributes {}
  interface SeriesApi extends SeriesAttributes {}
}

install(EVERY_KIND, Shape)
install(EVERY_KIND, Dimensions)
install(NDFRAME, RowLabels)
install(['DataFrame'], FrameAttributes)
install(['Series'], SeriesAttributes)
