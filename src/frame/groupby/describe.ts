// Summaries of groups that take several rows or columns each.

import { FLOAT64, INT64, isMasked, isNumeric, objectOf, STR, withMask } from '../../plan/dtypes.ts'
import { DataError } from '../../plan/errors.ts'
import { aggregate, fragment, literal, math, retyped } from '../../plan/expr.ts'
import type { Label } from '../../plan/frame.ts'
import {
  exprsOf,
  type Frame,
  filterFrame,
  mapColumns,
  PLAIN_HEADER,
  seriesOver,
  sortFrame,
  withRows,
} from '../../plan/frame.ts'
import { count as countPresent, countWhere, labelOfExtreme, rowCount } from '../../plan/functions/aggregates.ts'
import { cast } from '../../plan/functions/cast.ts'
import { allOf, anyOf, holds, isMissing, isPresent, isTrue, onlyWhere, orElse } from '../../plan/functions/logic.ts'
import { boxed, sortKeys } from '../../plan/functions/mixed.ts'
import type { Expr } from '../../plan/nodes.ts'
import { over, shifted, windowed } from '../../plan/window.ts'
import { type Args, named, refuse, required, wholeNumber } from '../core/args.ts'
import { wrapFrame, wrapSeries } from '../core/handle.ts'
import { valuesFor } from '../core/inputs.ts'
import { headerLevels, indexText, subsetColumns } from '../core/labels.ts'
import type { Cell, DataFrame, Series } from '../core/types.ts'
import { extremeKeys } from '../indexing/picking.ts'
import type { DescribeOptions } from '../stats/describe.ts'
import {
  checkedPercentiles,
  describedColumns,
  isMeasure,
  measureStatistics,
  statisticsIn,
  summaryType,
} from '../stats/describe.ts'
import type { CountOptions } from '../stats/distinct.ts'
import { type Method, matrixCells, pairStatistic } from '../stats/pairs.ts'
import { listOfValues } from './agg.ts'
import { aggregateColumn, interleaved, numericColumns } from './aggregate.ts'
import { Groups, listsCategories } from './groups.ts'
import {
  FRAME_GROUPBY,
  type GroupByState,
  groupByOf,
  installOnGroupBy,
  overGroups,
  perGroupResult,
  SERIES_GROUPBY,
} from './handle.ts'

/** Several columns for each source column, under its label unless the groupby is a Series'. */
function severalEach(state: GroupByState, frame: Frame, build: (values: Expr) => [Label, Expr][]): DataFrame {
  const columns = frame.columns.flatMap((column) =>
    build(column.expr).map(([name, expr]) => ({ label: state.isSeries ? name : [column.label, name], expr })),
  )
  return perGroupResult(
    state,
    { ...overGroups(state, columns), header: state.isSeries ? PLAIN_HEADER : { names: [frame.header.names[0], null] } },
    false,
  )
}

function summary({ groups }: GroupByState, values: Expr, fractions: readonly number[]): [Label, Expr][] {
  const dtype = summaryType(values.dtype)
  if (isMeasure(values.dtype))
    return measureStatistics(values.dtype, fractions).map(([label, build]) => [
      label,
      cast(
        groups.aggregate((options) => build(values, options)),
        dtype,
      ),
    ])
  const repeats = new Groups(groups.source, [...groups.keys, { label: null, expr: values }], {
    dropna: false,
  }).broadcast(rowCount)
  const commonest = (expr: Expr) =>
    groups.aggregate((options) =>
      onlyWhere(
        holds(countPresent(values), '>', 0),
        labelOfExtreme('max', onlyWhere(isPresent(values), repeats), boxed(expr), options),
      ),
    )
  const counts = (['count', 'nunique'] as const).map((name) => boxed(aggregateColumn(groups, name, values)))
  return [
    ['count', counts[0]],
    ['unique', counts[1]],
    ['top', commonest(values)],
    ['freq', commonest(repeats)],
  ]
}

function countsInGroups(
  state: GroupByState,
  { subset, normalize, sort = true, ascending, dropna = true }: CountOptions,
): Frame {
  const { groups } = state
  const values = subset === undefined ? state.frame.columns : subsetColumns(groups.source, subset, indexText)
  const isCounted = (exprs: readonly Expr[]) => allOf(dropna ? exprs.map(isPresent) : [])
  const onlyObserved = groups.options.observed !== false
  const keys = [...groups.keys.map(({ label, expr }) => ({ label, expr, onlyObserved })), ...values]
  const observed = !keys.some(listsCategories)
  // A group whose values are all missing still gets a row for each category, so gaps go only after counting.
  const source = filterFrame(groups.source, allOf([groups.isGrouped, isCounted(observed ? exprsOf(values) : [])]))
  const pairs = new Groups(source, keys, { dropna: false, sort: false, observed })
  const counts = pairs.aggregate(rowCount)
  const counted = observed
    ? pairs.result
    : filterFrame(pairs.result, isCounted(exprsOf(pairs.result.index.slice(groups.keys.length))))
  const { rows, index } = counted
  const partition = exprsOf(index.slice(0, groups.keys.length))
  const share = () =>
    orElse(
      math(FLOAT64)`${counts} / ${over({ relation: rows.relation, partition }, aggregate('sum', [counts], INT64))}`,
      literal(0, FLOAT64),
    )
  const order = [
    ...(groups.options.sort === false ? [] : partition.flatMap((expr) => sortKeys(expr))),
    ...(sort ? [{ expr: counts, descending: !ascending }] : []),
  ]
  const result = normalize ? share() : counts
  const dtype = withMask(result.dtype, state.isSeries && isMasked(values[0].expr.dtype))
  return sortFrame(seriesOver(counted, retyped(result, dtype), normalize ? 'proportion' : 'count'), order)
}

function pairMatrices(handle: unknown, name: 'corr' | 'cov', options: Parameters<typeof pairStatistic>[4]): DataFrame {
  const state = groupByOf(handle)
  const { groups } = state
  const frame = numericColumns(state.frame, options.numeric_only)
  const cell = matrixCells(name, groups.window, exprsOf(frame.columns), options)
  const rows = frame.columns.map((_, j) =>
    overGroups(state, mapColumns(frame, (_, __, i) => groups.aggregate(() => cell(i, j))).columns),
  )
  return wrapFrame(interleaved(rows, headerLevels(frame)[0].vector, frame.header.names[0]))
}

class GroupSummaries {
  /** `describe` for each group, one row each. */
  describe(...args: Args<DescribeOptions, ['percentiles']>): DataFrame {
    const { percentiles, include, exclude, ...rest } = named(args, ['percentiles'])
    refuse(rest)
    const state = groupByOf(this)
    const frame = describedColumns(state.frame, { include, exclude })
    const fractions = checkedPercentiles(percentiles)
    const summaries = new Map(frame.columns.map(({ expr }) => [expr, new Map(summary(state, expr, fractions))]))
    const names = statisticsIn([...summaries.values()])
    return severalEach(state, frame, (values) =>
      names.map((name) => [name, summaries.get(values)?.get(name) ?? literal(null, summaryType(values.dtype))]),
    )
  }

  /** The first, greatest, least and last value of each group. */
  ohlc(): DataFrame {
    const state = groupByOf(this)
    const parts = [
      ['open', 'first'],
      ['high', 'max'],
      ['low', 'min'],
      ['close', 'last'],
    ] as const
    return severalEach(state, state.frame, (values) => {
      if (!isNumeric(values.dtype)) throw new DataError('No numeric types to aggregate')
      return parts.map(([label, name]) => [label, aggregateColumn(state.groups, name, values)])
    })
  }

  /** How often each value, or each row, occurs within each group. */
  value_counts(...args: Args<CountOptions>): Cell {
    const { subset, normalize, sort, ascending, dropna, ...rest } = named(args)
    refuse(rest)
    const state = groupByOf(this)
    return perGroupResult(state, countsInGroups(state, { subset, normalize, sort, ascending, dropna }), true)
  }
}

type Pairing = { method?: Method; min_periods?: number; numeric_only?: boolean; ddof?: number }

class FrameGroupSummaries {
  /** The correlation of each two columns within each group. */
  corr(...args: Args<Omit<Pairing, 'ddof'>, ['method']>): DataFrame {
    const { method, min_periods, numeric_only, ...rest } = named(args, ['method'])
    refuse(rest)
    return pairMatrices(this, 'corr', { method, min_periods, numeric_only })
  }

  /** The covariance of each two columns within each group. */
  cov(...args: Args<Omit<Pairing, 'method'>>): DataFrame {
    const { min_periods, ddof, numeric_only, ...rest } = named(args)
    refuse(rest)
    return pairMatrices(this, 'cov', { min_periods, ddof, numeric_only })
  }
}

function oneEach(handle: unknown, build: (values: Expr, groups: Groups) => Expr): Series {
  const state = groupByOf(handle)
  return perGroupResult(
    state,
    overGroups(state, mapColumns(state.frame, (values) => build(values, state.groups)).columns),
  )
}

function withOther(handle: unknown, name: 'corr' | 'cov', other: Series | undefined, options: Pairing): Series {
  return oneEach(handle, (values, groups) =>
    groups.aggregate(() =>
      pairStatistic(name, groups.window, values, valuesFor(groups.source, required(other, 'other')), options),
    ),
  )
}

type Extremes = Args<{ n?: number; keep?: 'first' | 'last' | 'all' }, ['n', 'keep']>

function extremes(handle: unknown, largest: boolean, args: Extremes): Series {
  const { n = 5, keep = 'first', ...rest } = named(args, ['n', 'keep'])
  refuse(rest)
  const { frame, groups, groupKeys } = groupByOf(handle)
  const order = extremeKeys(frame, frame.columns, largest, keep, true)
  const rank = windowed(
    { ...groups.window, order: keep === 'all' ? order.slice(0, 1) : order },
    fragment`rank()`,
    INT64,
    false,
  )
  const kept = groups.inGroupOrder(
    filterFrame(withRows(frame, { relation: frame.rows.relation, order }), holds(rank, '<=', wholeNumber(n))),
  )
  return wrapSeries({
    ...kept,
    index: [...(groupKeys ? groups.keys : []), ...kept.index].map(({ label, expr }) => ({ label, expr })),
  })
}

function monotonic(handle: unknown, wrong: '<' | '>'): Series {
  return oneEach(handle, (values, groups) => {
    const breaks = anyOf([isMissing(values), isTrue(holds(values, wrong, shifted(groups.window, values, 1)))])
    return groups.aggregate(() => holds(countWhere(breaks), '=', 0))
  })
}

class SeriesGroupSummaries {
  /** The distinct values of each group, as a list. */
  unique(): Series {
    return oneEach(this, (values, groups) => listOfValues(groups, values, true))
  }

  /** The `n` greatest values of each group. */
  nlargest(...args: Extremes): Series {
    return extremes(this, true, args)
  }

  /** The `n` least values of each group. */
  nsmallest(...args: Extremes): Series {
    return extremes(this, false, args)
  }

  /** The correlation with another Series within each group. */
  corr(...args: Args<Pick<Pairing, 'method' | 'min_periods'> & { other?: Series }, ['other', 'method']>): Series {
    const { other, method, min_periods, ...rest } = named(args, ['other', 'method'])
    refuse(rest)
    return withOther(this, 'corr', other, { method, min_periods })
  }

  /** The covariance with another Series within each group. */
  cov(...args: Args<Pick<Pairing, 'ddof' | 'min_periods'> & { other?: Series }, ['other']>): Series {
    const { other, ddof, min_periods, ...rest } = named(args, ['other'])
    refuse(rest)
    return withOther(this, 'cov', other, { ddof, min_periods })
  }

  /** Whether each group's values never fall. */
  get is_monotonic_increasing(): Series {
    return monotonic(this, '<')
  }

  /** Whether each group's values never rise. */
  get is_monotonic_decreasing(): Series {
    return monotonic(this, '>')
  }

  /** The dtype's name, for each group. */
  get dtype(): Series {
    return oneEach(this, ({ dtype }) => literal(dtype.name, objectOf(STR)))
  }
}

declare module './handle.ts' {
  interface GroupByApi<Result> extends GroupSummaries {}
  interface DataFrameGroupByApi extends FrameGroupSummaries {}
  interface SeriesGroupBy extends SeriesGroupSummaries {}
}

installOnGroupBy(GroupSummaries)
FRAME_GROUPBY.install(FrameGroupSummaries)
SERIES_GROUPBY.install(SeriesGroupSummaries)
