// Distinct and repeated values.

import { FLOAT64, INT64, isMasked, withMask } from '../../plan/dtypes.ts'
import { aggregate, literal, lookup, math, retyped } from '../../plan/expr.ts'
import {
  exprsOf,
  type Frame,
  filterFrame,
  frameOver,
  seriesOver,
  sortFrame,
  withDefaultIndex,
} from '../../plan/frame.ts'
import { rowCount } from '../../plan/functions/aggregates.ts'
import { decoded } from '../../plan/functions/cast.ts'
import { FALSE, holds, isMissing, not, orElse } from '../../plan/functions/logic.ts'
import type { Expr } from '../../plan/nodes.ts'
import { ordinal, over, position } from '../../plan/window.ts'
import { count } from '../../runtime/look.ts'
import { userValues } from '../basics/convert.ts'
import { binValues } from '../categories/bins.ts'
import { isUnique } from '../core/align.ts'
import { type Args, named, oneOf, refuse } from '../core/args.ts'
import { type ValueArray, valueArray } from '../core/arrays.ts'
import {
  EVERY_KIND,
  frameOf,
  install,
  isDataFrame,
  isIndex,
  isSeries,
  like,
  wrapIndex,
  wrapSeries,
} from '../core/handle.ts'
import { toColumn, toVector } from '../core/inputs.ts'
import { columnOrLevel, indexText, subsetColumns, toLabels } from '../core/labels.ts'
import type { Checked, RowOf, WithSubset } from '../core/row-types.ts'
import { exported } from '../core/surface.ts'
import type { Cell, Index, Inplace, Keys, Mask, Series, Value } from '../core/types.ts'
import { Groups } from '../groupby/groups.ts'
import type { GroupKey } from '../groupby/keys.ts'
import { isMonotonic } from '../indexing/rows.ts'

type Keep = 'first' | 'last' | false

interface DuplicateOptions {
  subset?: Keys
  keep?: Keep
}

type DistinctOptions = DuplicateOptions & Inplace & { ignore_index?: boolean }

export interface CountOptions {
  subset?: Keys
  /** Gives shares of the total in place of counts. */
  normalize?: boolean
  sort?: boolean
  ascending?: boolean
  dropna?: boolean
}

function isRepeat(frame: Frame, { subset, keep = 'first' }: DuplicateOptions): Expr {
  oneOf(keep, ['first', 'last', false], 'keep must be either "first", "last" or False')
  const keys = subsetColumns(frame, subset, indexText)
  if (keys.length === 0) return FALSE
  const groups = new Groups(frame, keys, { dropna: false })
  if (keep === false) return holds(groups.broadcast(rowCount), '>', 1)
  const at = ordinal(frame.rows)
  return holds(
    at,
    '!=',
    groups.broadcast(() => aggregate(keep === 'first' ? 'min' : 'max', [at], INT64)),
  )
}

/** The distinct values of the columns, in order of appearance. */
export function distinctRows(frame: Frame): Frame {
  const { result } = new Groups(frame, frame.columns, { dropna: false, sort: false })
  return frameOver(result.rows, result.index)
}

export function countValues(
  frame: Frame,
  keys: readonly GroupKey[],
  { normalize, sort = true, ascending, dropna = true }: CountOptions,
  ofRows = false,
): Frame {
  // A Series counts its categories in their own order; a DataFrame counts rows as they appear.
  const hasCategories = !ofRows && keys.some(({ expr }) => expr.dtype.kind === 'category')
  const groups = new Groups(frame, keys, { dropna, observed: false, sort: hasCategories })
  const { result } = groups
  const counts = groups.aggregate(rowCount)
  const masked = !ofRows && isMasked(keys[0].expr.dtype)
  const share = () =>
    math(
      withMask(FLOAT64, masked),
    )`${counts} / ${over({ relation: result.rows.relation }, aggregate('sum', [counts], INT64))}`
  const series = normalize
    ? seriesOver(result, share(), 'proportion')
    : seriesOver(result, retyped(counts, withMask(INT64, masked)), 'count')
  // Nullable numbers and booleans count their missing values last.
  const inOrder =
    masked && keys[0].expr.dtype.kind !== 'str'
      ? sortFrame(series, [{ expr: isMissing(result.index[0].expr) }])
      : series
  return sort ? sortFrame(inOrder, [{ expr: counts, descending: !ascending }]) : inOrder
}

class Distinct {
  /** True for each row that repeats an earlier one, or a later one with `keep: 'last'`, or any other with `keep: false`. */
  duplicated<const K extends Keys>(options?: WithSubset<DuplicateOptions, RowOf<this>, K>): Mask
  duplicated<const K extends Keys | undefined>(subset: Checked<RowOf<this>, K>, keep?: Keep | DuplicateOptions): Mask
  duplicated(...args: Cell): Mask {
    const { subset, keep, ...rest } = named(
      args as Args<DuplicateOptions>,
      isDataFrame(this) ? ['subset', 'keep'] : ['keep'],
    )
    refuse(isDataFrame(this) ? rest : { ...rest, subset })
    const frame = frameOf(this)
    const result = seriesOver(frame, isRepeat(frame, { subset, keep }), isSeries(this) ? frame.columns[0].label : null)
    return isIndex(this) ? like(this, result) : (wrapSeries(result) as Mask)
  }

  /** Drops the rows that `duplicated` marks. */
  drop_duplicates<const K extends Keys>(options?: WithSubset<DistinctOptions, RowOf<this>, K>): this
  drop_duplicates<const K extends Keys | undefined>(subset: Checked<RowOf<this>, K>, options?: DistinctOptions): this
  drop_duplicates(...args: Args<DistinctOptions, ['subset']>): this {
    const { subset, keep, ignore_index, ...rest } = named(args, ['subset'])
    refuse(isDataFrame(this) ? rest : { ...rest, subset })
    const frame = frameOf(this)
    const result = filterFrame(frame, not(isRepeat(frame, { subset, keep })))
    return like(this, ignore_index ? withDefaultIndex(result) : result)
  }

  /** How often each value, or each row of a DataFrame, occurs, most frequent first. */
  value_counts(
    ...args: Args<CountOptions & { bins?: number | readonly number[] }, ['subset']> | [normalize: boolean]
  ): Series {
    const { subset, normalize, sort, ascending, dropna, bins, ...rest } = named(
      args as Args<CountOptions & { bins?: number }>,
      isDataFrame(this) ? ['subset', 'normalize'] : ['normalize', 'sort'],
    )
    refuse(isDataFrame(this) ? { ...rest, bins } : { ...rest, subset })
    const frame = frameOf(this)
    const options = { normalize, sort, ascending, dropna }
    if (bins !== undefined) return wrapSeries(countBins(frame, bins, options))
    const keys = subset === undefined ? frame.columns : toLabels(subset).map((label) => columnOrLevel(frame, label))
    return wrapSeries(countValues(frame, keys, options, isDataFrame(this)))
  }
}

function countBins(frame: Frame, bins: number | readonly number[], options: CountOptions): Frame {
  const binned = binValues(frame, { bins, include_lowest: true })
  const counts = countValues(frame, [{ label: null, expr: binned }], { ...options, normalize: false, dropna: true })
  const index = counts.index.map(({ label, expr }) => ({ label, expr: decoded(expr) }))
  if (!options.normalize) return { ...counts, index }
  return seriesOver(
    { ...counts, index },
    math(FLOAT64)`${counts.columns[0].expr} / ${count(frame.rows.relation)}`,
    'proportion',
  )
}

class Uniqueness {
  /** True when no value occurs twice. */
  get is_unique(): boolean {
    const { rows, columns } = frameOf(this)
    return isUnique(rows.relation, exprsOf(columns))
  }

  /** True when no value is less than the one before it, and none is missing. */
  get is_monotonic_increasing(): boolean {
    return isMonotonic(frameOf(this), exprsOf(frameOf(this).columns))
  }

  /** True when no value is greater than the one before it, and none is missing. */
  get is_monotonic_decreasing(): boolean {
    return isMonotonic(frameOf(this), exprsOf(frameOf(this).columns), true)
  }

  /** A number for each value, and the distinct values that the numbers stand for. Missing values get -1. */
  factorize(
    ...args: Args<{ sort?: boolean; use_na_sentinel?: boolean }, ['sort', 'use_na_sentinel']>
  ): [codes: Index, uniques: Index] {
    const { sort = false, use_na_sentinel = true, ...rest } = named(args, ['sort', 'use_na_sentinel'])
    refuse(rest)
    const frame = frameOf(this)
    const groups = new Groups(frame, frame.columns, { sort, dropna: use_na_sentinel })
    const { rows, index } = groups.result
    const link = { table: rows.relation, on: groups.partition.map((key, i) => [key, index[i].expr] as const) }
    const codes = orElse(lookup(link, position(rows)), literal(-1))
    return [
      wrapIndex(frame.rows, [{ label: null, expr: codes }]),
      wrapIndex(
        rows,
        index.map(({ expr }) => ({ label: null, expr })),
      ),
    ]
  }
}

class UniqueValues {
  /** The distinct values, in order of appearance. */
  unique(): ValueArray<Cell> {
    return valueArray(userValues(toVector(wrapSeries(distinctRows(frameOf(this))))))
  }
}

/** The distinct values of a list, Series or Index, in order of appearance. */
export const unique = exported(
  'unique',
  (values: Iterable<Value>): ValueArray<Cell> => wrapSeries(toColumn(values)).unique(),
)

/** A number for each value of a list, and the distinct values that the numbers stand for. */
export const factorize = exported(
  'factorize',
  (values: Iterable<Value>, options?: { sort?: boolean; use_na_sentinel?: boolean }): [Index, Index] =>
    wrapSeries(toColumn(values)).factorize(options),
)

declare module '../core/types.ts' {
  interface CommonApi extends Distinct {}
  interface SeriesApi extends Uniqueness, UniqueValues {}
  interface IndexApi extends Uniqueness {}
}

install(EVERY_KIND, Distinct, { inplace: ['drop_duplicates'] })
install(['Series', 'Index'], Uniqueness)
install(['Series'], UniqueValues)
