// Summaries of distributions: quantiles, modes and `describe`.

import { FLOAT64, INT64, isMasked, isNumeric, isObject, MIXED, withMask } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { aggregate, lookup } from '../../plan/expr.ts'
import type { Field } from '../../plan/frame.ts'
import {
  type Frame,
  filterFrame,
  frameOver,
  PLAIN_HEADER,
  seriesOver,
  sliceFrame,
  withColumns,
} from '../../plan/frame.ts'
import { AGGREGATES, type AggregateOptions, count as countPresent, rowCount } from '../../plan/functions/aggregates.ts'
import { holds, onlyWhere } from '../../plan/functions/logic.ts'
import { boxed } from '../../plan/functions/mixed.ts'
import { toUser, vectorOf } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { asFloat } from '../../plan/scalars.ts'
import type { DType } from '../../plan/value.ts'
import { over } from '../../plan/window.ts'
import { reduce } from '../../runtime/look.ts'
import { concatColumns } from '../combine/concat.ts'
import { type Args, axisNumber, isListLike, named, refuse } from '../core/args.ts'
import { exprOf, frameOf, install, isDataFrame, kindOf, like, NDFRAME, wrapFrame, wrapSeries } from '../core/handle.ts'
import { keepColumns } from '../core/labels.ts'
import type { Axis, Cell, Mapped } from '../core/types.ts'
import { numericColumns } from '../groupby/aggregate.ts'
import { Groups } from '../groupby/groups.ts'
import { columnsOfDTypes } from '../indexing/picking.ts'
import { transposed } from '../reshape/transpose.ts'
import { countValues } from './distinct.ts'
import { alongRows, reduceColumns } from './reductions.ts'
import { labelLevel, overAllRows, tableOfAggregates } from './tables.ts'

type Statistic = readonly [label: string, build: (values: Expr, options: AggregateOptions) => Expr]

function percentLabels(fractions: readonly number[]): string[] {
  const label = (fraction: number, digits: number) => `${Number((fraction * 100).toFixed(digits))}%`
  const points = [...new Set([0, ...fractions, 1])]
  let digits = 1
  while (new Set(points.map((fraction) => label(fraction, digits))).size < points.length) digits++
  return fractions.map((fraction) => label(fraction, digits))
}

export function checkedPercentiles(given: Iterable<number> | undefined): number[] {
  const fractions = given ? [...given].sort((a, b) => a - b) : [0.25, 0.5, 0.75]
  if (!fractions.every((fraction) => fraction >= 0 && fraction <= 1))
    throw new ValueError('percentiles should all be in the interval [0, 1]')
  if (new Set(fractions).size < fractions.length) throw new ValueError('percentiles cannot contain duplicates')
  return fractions
}

export const isMeasure = (dtype: DType): boolean =>
  (isNumeric(dtype) && dtype.kind !== 'bool') || ('unit' in dtype && !isObject(dtype))

/** What `describe` tells of numbers and times. */
export function measureStatistics(dtype: DType, fractions: readonly number[]): Statistic[] {
  const labels = percentLabels(fractions)
  const quantiles = fractions.map(
    (q, i): Statistic => [
      labels[i],
      (values, options) => AGGREGATES.quantile(values, { ...options, q, among: fractions }),
    ],
  )
  const spread: Statistic[] = dtype.kind === 'datetime' ? [] : [['std', AGGREGATES.std]]
  return [
    ['count', countPresent],
    ['mean', AGGREGATES.mean],
    ...spread,
    ['min', AGGREGATES.min],
    ...quantiles,
    ['max', AGGREGATES.max],
  ]
}

/** `describe` gives numbers as floats, and everything else as objects. */
export const summaryType = (dtype: DType): DType =>
  isNumeric(dtype) && dtype.kind !== 'bool' ? withMask(FLOAT64, isMasked(dtype)) : MIXED

/** The aggregates that summarise a column, by label. */
function summaryOf(frame: Frame, values: Expr, fractions: readonly number[]): Map<string, Expr> {
  const options = overAllRows(frame)
  if (isMeasure(values.dtype))
    return new Map(measureStatistics(values.dtype, fractions).map(([label, build]) => [label, build(values, options)]))
  const counts = sliceFrame(countValues(frame, [{ label: null, expr: values }], {}), 0, 1)
  const commonest = (expr: Expr) =>
    onlyWhere(holds(countPresent(values), '>', 0), lookup({ table: counts.rows.relation, on: [] }, boxed(expr)))
  const [top, freq] = [counts.index[0].expr, counts.columns[0].expr].map(commonest)
  return new Map([
    ['count', countPresent(values)],
    ['unique', AGGREGATES.nunique(values, options)],
    ['top', top],
    ['freq', freq],
  ])
}

type DTypeNames = string | readonly string[] | null

export interface DescribeOptions {
  percentiles?: Iterable<number>
  /** The dtypes to describe, or 'all'. The default is numbers and times, if there are any. */
  include?: DTypeNames
  exclude?: DTypeNames
}

export function describedColumns(frame: Frame, { include, exclude }: DescribeOptions): Frame {
  if (frame.columns.length === 0) throw new ValueError('Cannot describe a DataFrame without columns')
  if (include === 'all') {
    if (exclude) throw new ValueError("exclude must be None when include is 'all'")
    return frame
  }
  if (include || exclude) return columnsOfDTypes(frame, include, exclude)
  const measures = keepColumns(frame, ({ expr }) => isMeasure(expr.dtype))
  return measures.columns.length > 0 ? measures : frame
}

/** The statistics of several columns, those of the shortest summary first. */
export function statisticsIn<Name>(summaries: readonly ReadonlyMap<Name, Expr>[]): Name[] {
  return [...new Set(summaries.toSorted((a, b) => a.size - b.size).flatMap((summary) => [...summary.keys()]))]
}

function describe(frame: Frame, fractions: readonly number[]): Frame {
  const summaries = frame.columns.map(({ expr }) => summaryOf(frame, expr, fractions))
  const labels = statisticsIn(summaries)
  const columns = frame.columns.map(({ label, expr }, i) => ({
    label,
    cells: labels.map((name) => summaries[i].get(name)),
    dtype: summaryType(expr.dtype),
  }))
  return { ...tableOfAggregates(frame, labelLevel(labels), columns), header: frame.header }
}

interface QuantileOptions {
  q?: number | Iterable<number>
  axis?: Axis
  numeric_only?: boolean
  interpolation?: 'linear' | 'lower' | 'higher' | 'midpoint' | 'nearest'
}

/** The commonest values of a column, in order. */
function modes(frame: Frame, { label, expr }: Field, dropna: boolean): Frame {
  const groups = new Groups(frame, [{ label, expr }], { dropna })
  const counts = groups.aggregate(rowCount)
  const most = over({ relation: groups.result.rows.relation }, aggregate('max', [counts], INT64))
  return frameOver(filterFrame(groups.result, holds(counts, '=', most)).rows, groups.result.index)
}

class Describing {
  /** Count, mean, spread and quantiles of numbers and times; count and commonest value of anything else. */
  describe(...args: Args<DescribeOptions, ['percentiles']>): Mapped<this> {
    const { percentiles, include, exclude, ...rest } = named(args, ['percentiles'])
    refuse(rest)
    const frame = isDataFrame(this) ? describedColumns(frameOf(this), { include, exclude }) : frameOf(this)
    return like(this, describe(frame, checkedPercentiles(percentiles)))
  }

  /** One quantile, or a list of them, which adds a dimension to the result. */
  quantile(...args: Args<QuantileOptions, ['q', 'axis']>): Cell {
    const {
      q = 0.5,
      axis,
      numeric_only,
      interpolation,
      ...rest
    } = named(args, isDataFrame(this) ? ['q', 'axis'] : ['q', 'interpolation'])
    refuse(rest)
    const frame = numericColumns(frameOf(this), numeric_only)
    const fractions = isListLike(q) ? [...q].map(Number) : []
    const at = (fraction: number) => (values: Expr, options: AggregateOptions) =>
      AGGREGATES.quantile(values, { ...options, q: fraction, among: fractions, interpolation })
    const across = axisNumber(axis, kindOf(this)) === 1
    if (!isListLike(q)) {
      if (!isDataFrame(this))
        return toUser(
          reduce(frame.rows.relation, [at(q)(exprOf(this), overAllRows(frame))])[0],
          AGGREGATES.quantile(exprOf(this), overAllRows(frame)).dtype,
        )
      const result = across ? alongRows(frame, at(q)) : reduceColumns(frame, at(q))
      return wrapSeries(seriesOver(result, result.columns[0].expr, asFloat(q)))
    }
    const index = [{ label: null, vector: vectorOf(fractions, FLOAT64) }]
    if (across)
      return wrapFrame(
        transposed({
          ...withColumns(
            frame,
            fractions.map((fraction) => ({
              label: asFloat(fraction),
              expr: alongRows(frame, at(fraction)).columns[0].expr,
            })),
          ),
          header: PLAIN_HEADER,
        }),
      )
    const columns = frame.columns.map(({ label, expr }) => ({
      label,
      cells: fractions.map((fraction) => at(fraction)(expr, overAllRows(frame))),
    }))
    return like(this, { ...tableOfAggregates(frame, index, columns), header: frame.header })
  }

  /** The commonest values, of the Series or of each column, in order. */
  mode(...args: Args<{ dropna?: boolean; numeric_only?: boolean }>): Mapped<this> {
    const { dropna = true, numeric_only, ...rest } = named(args)
    refuse(rest)
    const frame = numericColumns(frameOf(this), numeric_only)
    if (frame.columns.length === 0) return like(this, sliceFrame(frame, 0, 0))
    return like(this, {
      ...concatColumns(
        frame.columns.map((column) => modes(frame, column, dropna)),
        { sort: true },
      ),
      header: frame.header,
    })
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Describing {}
}

install(NDFRAME, Describing)
