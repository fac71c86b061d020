// One value for each group.

import { FLOAT64, isNumeric } from '../../plan/dtypes.ts'
import { deferred, literalArray } from '../../plan/expr.ts'
import type { Label } from '../../plan/frame.ts'
import { exprsOf, type Frame, mapColumns, seriesOver } from '../../plan/frame.ts'
import { AGGREGATES, type AggregateOptions, countWhere, labelOfExtreme } from '../../plan/functions/aggregates.ts'
import { converted } from '../../plan/functions/cast.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { holds, isMissing, isPresent, TRUE } from '../../plan/functions/logic.ts'
import { boxedTuple } from '../../plan/functions/mixed.ts'
import { scalarsOf, vectorOf } from '../../plan/infer.ts'
import type { Expr, Relation } from '../../plan/nodes.ts'
import type { Vector } from '../../plan/value.ts'
import { count, exists } from '../../runtime/look.ts'
import { type Args, isListLike, named, refuse } from '../core/args.ts'
import { toScalars } from '../core/inputs.ts'
import { keepColumns } from '../core/labels.ts'
import { arrayOfCells, lengthened } from '../core/rows.ts'
import type { Series } from '../core/types.ts'
import type { Aggregator, Groups } from './groups.ts'
import { type GroupByState, groupByOf, installOnGroupBy, overGroups, perGroupResult } from './handle.ts'

export type Keywords = Omit<AggregateOptions, 'ordinal' | 'grouped' | 'neverEmpty'> & { numeric_only?: boolean }

const TOTAL = ['numeric_only', 'min_count', 'skipna'] as const
const CENTRE = ['numeric_only', 'skipna'] as const
const SPREAD = ['ddof', 'numeric_only', 'skipna'] as const

/** The keywords of each grouped aggregate, in pandas' order. */
const KEYWORDS = {
  sum: TOTAL,
  prod: TOTAL,
  min: TOTAL,
  max: TOTAL,
  first: TOTAL,
  last: TOTAL,
  mean: CENTRE,
  median: CENTRE,
  skew: CENTRE,
  kurt: CENTRE,
  idxmin: CENTRE,
  idxmax: CENTRE,
  std: SPREAD,
  var: SPREAD,
  sem: SPREAD,
  any: ['skipna'],
  all: ['skipna'],
  nunique: ['dropna'],
  count: [],
  size: [],
  quantile: ['q', 'interpolation', 'numeric_only'],
} as const satisfies Record<string, readonly (keyof Keywords)[]>

export type GroupedName = keyof typeof KEYWORDS
export const isGroupedName = (name: unknown): name is GroupedName =>
  typeof name === 'string' && Object.hasOwn(KEYWORDS, name)

/** Reads the arguments of a grouped aggregate. */
export function keywordsOf(name: GroupedName, args: unknown[]): Keywords {
  const allowed: readonly (keyof Keywords)[] = KEYWORDS[name]
  const given = named(args as Args<Keywords>, allowed)
  refuse(Object.fromEntries(Object.entries(given).filter(([key]) => !allowed.includes(key as keyof Keywords))))
  return given
}

/** The row labels as one expression. */
export const labelExpr = ({ index }: Frame): Expr => (index.length === 1 ? index[0].expr : boxedTuple(exprsOf(index)))

/** A grouped aggregate of one column, for `Groups.aggregate` or `Groups.broadcast`. */
export function aggregator(groups: Groups, name: GroupedName, values: Expr, keywords: Keywords = {}): Aggregator {
  return (base) => {
    const options = { ...base, ...keywords }
    if (name === 'quantile' && values.dtype.name === 'float32')
      return AGGREGATES.quantile(converted(values, FLOAT64), options)
    if (name !== 'idxmin' && name !== 'idxmax') return AGGREGATES[name](values, options)
    const label = labelOfExtreme(name === 'idxmin' ? 'min' : 'max', values, labelExpr(groups.source), options)
    if (keywords.skipna === false)
      return failWhen(
        holds(countWhere(isMissing(values)), '>', 0),
        'ValueError',
        `${name} with skipna=False encountered an NA value.`,
        label,
      )
    return values.nullable
      ? failWhen(
          holds(countWhere(isPresent(values)), '=', 0),
          'ValueError',
          `${name} with skipna=True encountered all NA values in a group.`,
          label,
        )
      : label
  }
}

/** pandas gives a group's sum the column's own narrow dtype, if every sum fits it. */
export function narrowedBack(name: GroupedName, values: Expr, result: Expr, relation: Relation): Expr {
  const { dtype } = values
  if (!['sum', 'prod'].includes(name) || dtype.kind !== 'int' || dtype.bits === 64) return result
  return deferred(() => {
    const narrow = converted(result, dtype)
    return result.dtype.kind !== 'int' || exists(relation, holds(narrow, '!=', result)) ? result : narrow
  }, result.weight)
}

export function aggregateColumn(groups: Groups, name: GroupedName, values: Expr, keywords?: Keywords): Expr {
  return narrowedBack(
    name,
    values,
    groups.aggregate(aggregator(groups, name, values, keywords)),
    groups.result.rows.relation,
  )
}

/** Applies `numeric_only`. */
export function numericColumns(frame: Frame, numericOnly: boolean | undefined): Frame {
  return numericOnly ? keepColumns(frame, ({ expr }) => isNumeric(expr.dtype)) : frame
}

export function aggregateAll(state: GroupByState, name: GroupedName, { numeric_only, ...keywords }: Keywords): Frame {
  if (state.isSeries && numeric_only && !isNumeric(state.frame.columns[0].expr.dtype)) {
    throw new TypeError(`Cannot use numeric_only=True with SeriesGroupBy.${name} and non-numeric dtypes.`)
  }
  const frame = numericColumns(state.frame, numeric_only)
  return overGroups(
    { ...state, frame },
    mapColumns(frame, (expr) => aggregateColumn(state.groups, name, expr, keywords)).columns,
  )
}

function grouped<Result>(handle: unknown, name: GroupedName, args: unknown[]): Result {
  const state = groupByOf(handle)
  return perGroupResult(state, aggregateAll(state, name, keywordsOf(name, args)))
}

/** Frames on the same rows as one frame with a further index level, which tells them apart. */
export function interleaved(frames: readonly Frame[], labels: Vector, name: Label = null): Frame {
  const [first] = frames
  const arrays = first.columns.map((_, i) => arrayOfCells(frames.map((frame) => frame.columns[i].expr)))
  const { frame, items } = lengthened(first, [literalArray(scalarsOf(labels), labels.dtype), ...arrays])
  return { ...mapColumns(frame, (_, __, i) => items[i + 1]), index: [...frame.index, { label: name, expr: items[0] }] }
}

type Call<Name extends GroupedName> = Args<
  Pick<Keywords, (typeof KEYWORDS)[Name][number]>,
  Extract<(typeof KEYWORDS)[Name], readonly (typeof KEYWORDS)[Name][number][]>
>

class GroupAggregates<Result> {
  /** The sum of each group. */
  sum(...args: Call<'sum'>): Result {
    return grouped(this, 'sum', args)
  }

  /** The product of each group. */
  prod(...args: Call<'prod'>): Result {
    return grouped(this, 'prod', args)
  }

  /** The least value of each group. */
  min(...args: Call<'min'>): Result {
    return grouped(this, 'min', args)
  }

  /** The greatest value of each group. */
  max(...args: Call<'max'>): Result {
    return grouped(this, 'max', args)
  }

  /** Each group's first value that is not missing. */
  first(...args: Call<'first'>): Result {
    return grouped(this, 'first', args)
  }

  /** Each group's last value that is not missing. */
  last(...args: Call<'last'>): Result {
    return grouped(this, 'last', args)
  }

  /** The mean of each group. */
  mean(...args: Call<'mean'>): Result {
    return grouped(this, 'mean', args)
  }

  /** The median of each group. */
  median(...args: Call<'median'>): Result {
    return grouped(this, 'median', args)
  }

  /** The sample skewness of each group. */
  skew(...args: Call<'skew'>): Result {
    return grouped(this, 'skew', args)
  }

  /** The sample excess kurtosis of each group. */
  kurt(...args: Call<'kurt'>): Result {
    return grouped(this, 'kurt', args)
  }

  /** The row label of each group's first least value. */
  idxmin(...args: Call<'idxmin'>): Result {
    return grouped(this, 'idxmin', args)
  }

  /** The row label of each group's first greatest value. */
  idxmax(...args: Call<'idxmax'>): Result {
    return grouped(this, 'idxmax', args)
  }

  /** The standard deviation of each group. */
  std(...args: Call<'std'>): Result {
    return grouped(this, 'std', args)
  }

  /** The variance of each group. */
  var(...args: Call<'var'>): Result {
    return grouped(this, 'var', args)
  }

  /** The standard error of each group's mean. */
  sem(...args: Call<'sem'>): Result {
    return grouped(this, 'sem', args)
  }

  /** Whether any value of each group is true. */
  any(...args: Call<'any'>): Result {
    return grouped(this, 'any', args)
  }

  /** Whether every value of each group is true. */
  all(...args: Call<'all'>): Result {
    return grouped(this, 'all', args)
  }

  /** The number of distinct values in each group. */
  nunique(...args: Call<'nunique'>): Result {
    return grouped(this, 'nunique', args)
  }

  /** The number of values in each group that are not missing. */
  count(...args: Call<'count'>): Result {
    return grouped(this, 'count', args)
  }

  /** The number of rows in each group. */
  size(): Series {
    const state = groupByOf(this)
    const [column] = state.isSeries ? state.frame.columns : [{ label: null, expr: TRUE }]
    const expr = aggregateColumn(state.groups, 'size', column.expr)
    return perGroupResult(state, seriesOver(state.groups.result, expr, column.label), true, 'size')
  }

  /** One or several quantiles of each group. */
  quantile(...args: Args<Omit<Keywords, 'q'> & { q?: number | readonly number[] }, ['q', 'interpolation']>): Result {
    const { q = 0.5, ...keywords } = keywordsOf('quantile', args) as Keywords & { q?: unknown }
    const state = groupByOf(this)
    const fractions = isListLike(q) ? toScalars(q).map(Number) : []
    const at = (fraction: number) => aggregateAll(state, 'quantile', { ...keywords, q: fraction, among: fractions })
    if (!isListLike(q)) return perGroupResult(state, at(q))
    return perGroupResult(state, interleaved(fractions.map(at), vectorOf(fractions, FLOAT64)))
  }

  /** The number of groups. */
  get ngroups(): number {
    return count(groupByOf(this).groups.result.rows.relation)
  }

  /** The number of groups, as Python's `len`. */
  get length(): number {
    return this.ngroups
  }
}

declare module './handle.ts' {
  interface GroupByApi<Result> extends GroupAggregates<Result> {}
}

installOnGroupBy(GroupAggregates)
