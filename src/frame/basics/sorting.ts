// Ordering rows, and taking the first or last of them.

import { ValueError } from '../../plan/errors.ts'
import type { Level } from '../../plan/frame.ts'
import {
  type Field,
  type Frame,
  labelsOf,
  seriesOver,
  sliceFrame,
  sortFrame,
  withDefaultIndex,
} from '../../plan/frame.ts'
import { sortKeys } from '../../plan/functions/mixed.ts'
import type { Expr, SortKey } from '../../plan/nodes.ts'
import { compareScalars, repr, typeName } from '../../plan/scalars.ts'
import type { Scalar } from '../../plan/value.ts'
import { type Args, axisNumber, named, oneOf, refuse, required, unsupported, wholeNumber } from '../core/args.ts'
import { frameOf, install, isDataFrame, isIndex, kindOf, like, NDFRAME, wrapIndex, wrapSeries } from '../core/handle.ts'
import { positional, toColumn, toScalars } from '../core/inputs.ts'
import { columnOrLevel, levelNumbers, pickColumns, sortValue, toLabels } from '../core/labels.ts'
import type { Checked, Fields, NameIn, RowOf } from '../core/row-types.ts'
import { slicePositions } from '../core/rows.ts'
import type { Axis, Cell, Inplace, Key, Keys } from '../core/types.ts'
import { columnIndex } from './attributes.ts'

const SORT_KINDS = ['quicksort', 'mergesort', 'heapsort', 'stable'] as const

/** Every sort is stable, which satisfies each kind. */
export type SortKind = (typeof SORT_KINDS)[number]

export function checkSortKind(kind: unknown = 'stable'): void {
  oneOf(kind, SORT_KINDS, `sort kind must be one of 'quick', 'heap', or 'stable' (got ${repr(kind)})`)
}

interface SortOptions extends Inplace {
  axis?: Axis
  ascending?: boolean | readonly boolean[]
  kind?: SortKind
  na_position?: 'first' | 'last'
  ignore_index?: boolean
  /** Gets each whole column or level, and gives the values to sort by. */
  key?: (values: Cell) => Iterable<unknown>
}

function directions(ascending: SortOptions['ascending'] = true, count: number): boolean[] {
  const flags: unknown[] = Array.isArray(ascending) ? ascending : Array(count).fill(ascending)
  if (flags.length !== count) throw new ValueError(`Length of ascending (${flags.length}) != length of by (${count})`)
  return flags.map((flag) => {
    if (![true, false, 0, 1].includes(flag as boolean))
      throw new ValueError(`For argument "ascending" expected type bool, received type ${typeName(flag)}.`)
    return Boolean(flag)
  })
}

function sorted(frame: Frame, fields: readonly Field[], options: SortOptions, wrap: (field: Field) => unknown): Frame {
  const { ascending, kind, na_position = 'last', ignore_index, key } = options
  checkSortKind(kind)
  oneOf(na_position, ['first', 'last'], `invalid na_position: ${na_position}`)
  const rising = directions(ascending, fields.length)
  const keyed = (field: Field): Expr => {
    if (!key) return field.expr
    return positional(
      frame.rows,
      toColumn(key(wrap(field))),
      () => new ValueError('User-provided `key` function must not change the shape of the array.'),
    )[0]
  }
  const keys = fields.flatMap((field, i): SortKey[] => sortKeys(keyed(field), !rising[i], na_position === 'first'))
  return ignore_index ? withDefaultIndex(sortFrame(frame, keys)) : sortFrame(frame, keys)
}

/** Orders the columns by lists that have one value for each of them. */
function sortColumns(frame: Frame, keys: readonly Scalar[][], { ascending, na_position }: SortOptions): Frame {
  const rising = directions(ascending, keys.length)
  const compareAt = (values: Scalar[], i: number, a: number, b: number) => {
    const hasGap = values[a] === null || values[b] === null
    return compareScalars(values[a], values[b]) * ((hasGap ? na_position !== 'first' : rising[i]) ? 1 : -1)
  }
  const positions = frame.columns.map((_, position) => position)
  return pickColumns(
    frame,
    positions.sort((a, b) => keys.reduce((order, values, i) => order || compareAt(values, i, a, b), 0)),
  )
}

class Sorting {
  /** Orders rows by columns or levels; a Series or Index by its values. Ties keep their order. */
  sort_values(by: NameIn<Fields<RowOf<this>>>, options?: SortOptions): this
  sort_values(options?: SortOptions & { by?: Keys }): this
  sort_values<const By extends Keys>(by: Checked<Fields<RowOf<this>>, By>, options?: SortOptions): this
  sort_values(...args: Args<SortOptions & { by?: Keys }, ['by']>): this {
    const { by, axis, ascending, kind, na_position, ignore_index, key, ...rest } = named(args, ['by'])
    refuse(isDataFrame(this) ? rest : { ...rest, by })
    const frame = frameOf(this)
    const options = { ascending, kind, na_position, ignore_index, key }
    if (!isDataFrame(this)) {
      axisNumber(axis, kindOf(this))
      return like(
        this,
        sorted(frame, frame.columns, options, (field) => (isIndex(this) ? wrapIndex(frame.rows, [field]) : this)),
      )
    }
    const labels = toLabels(
      required(by, 'by'),
      axisNumber(axis, 'DataFrame') === 0 ? frame.header.names.length : frame.index.length,
    )
    if (axisNumber(axis, 'DataFrame') === 1) {
      if (key || ignore_index) unsupported('key or ignore_index with axis=1')
      return like(
        this,
        sortColumns(
          frame,
          labels.map((label) => toScalars(this.loc(label as Key))),
          options,
        ),
      )
    }
    const fields = labels.map((label) => columnOrLevel(frame, label))
    return like(
      this,
      sorted(frame, fields, options, ({ expr, label }) => wrapSeries(seriesOver(frame, expr, label))),
    )
  }

  /** Orders rows, or columns, by their labels. */
  sort_index(...args: Args<SortOptions & { level?: Keys; sort_remaining?: boolean }>): this {
    const {
      axis,
      level,
      sort_remaining = true,
      ascending = true,
      kind,
      na_position,
      ignore_index,
      key,
      ...rest
    } = named(args)
    refuse(rest)
    const frame = frameOf(this)
    const across = axisNumber(axis, kindOf(this)) === 1
    const axisFrame = across ? frameOf(columnIndex(frame)) : { ...frame, columns: frame.index }
    const levels: readonly Level[] = axisFrame.columns
    const chosen =
      level === undefined || level === null ? levels.map((_, i) => i) : levelNumbers(labelsOf(levels), level)
    const others = sort_remaining && !Array.isArray(ascending) ? levels.filter((_, i) => !chosen.includes(i)) : []
    const fields = [...chosen.map((i) => levels[i]), ...others]
    const asIndex = (field: Field) => wrapIndex(axisFrame.rows, [field])
    const options = { ascending, kind, na_position, ignore_index, key }
    if (across)
      return like(
        this,
        sortColumns(
          frame,
          fields.map((field) =>
            key
              ? toScalars(key(asIndex(field)))
              : toScalars(asIndex(field)).map((label) => sortValue(label, field.expr.dtype)),
          ),
          options,
        ),
      )
    // An index with a frequency is in order already.
    const staysPut = levels[0].freq && levels[0].freq.n > 0 && ascending === true && !key && !ignore_index
    return like(this, staysPut ? frame : sorted(frame, fields, options, asIndex))
  }

  /** The first `n` rows, or all but the last `-n`. */
  head(...args: Args<{ n?: number }, ['n']>): this {
    const { n = 5, ...rest } = named(args, ['n'])
    refuse(rest)
    return like(this, slicePositions(frameOf(this), 0, wholeNumber(n)))
  }

  /** The last `n` rows, or all but the first `-n`. */
  tail(...args: Args<{ n?: number }, ['n']>): this {
    const { n = 5, ...rest } = named(args, ['n'])
    refuse(rest)
    return like(this, n === 0 ? sliceFrame(frameOf(this), 0, 0) : slicePositions(frameOf(this), -wholeNumber(n), null))
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Sorting {}
  interface IndexApi {
    /** The labels in order. */
    sort_values(options?: Pick<SortOptions, 'ascending' | 'na_position' | 'key'>): this
  }
}

install(NDFRAME, Sorting, { inplace: ['sort_values', 'sort_index'] })
install(['Index'], Sorting, { only: ['sort_values'] })
