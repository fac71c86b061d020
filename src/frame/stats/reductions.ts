// One value for each column, each row, or the whole frame.
import {
  BOOL,
  commonDType,
  FLOAT64,
  holdsNumbers,
  INT64,
  isNumeric,
  MIXED,
  objectOf,
  promote,
  withMissing,
} from '../../plan/dtypes.ts'
import { literal, retyped } from '../../plan/expr.ts'
import {
  exprsOf,
  type Frame,
  frameOver,
  labelsOf,
  mapColumns,
  seriesOver,
  sliceFrame,
  sortFrame,
} from '../../plan/frame.ts'
import {
  AGGREGATES,
  type AggregateName,
  type AggregateOptions,
  acrossColumns,
  countWhere,
  labelOfExtreme,
  rowCount,
} from '../../plan/functions/aggregates.ts'
import { allowGaps, cast, truthy } from '../../plan/functions/cast.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { holds, isMissing, isPresent } from '../../plan/functions/logic.ts'
import { boxedTuple, sortKeys } from '../../plan/functions/mixed.ts'
import { valueAt } from '../../plan/functions/tables.ts'
import { toUser } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import type { DType } from '../../plan/value.ts'
import { position } from '../../plan/window.ts'
import { exists, fetch, reduce } from '../../runtime/look.ts'
import { aggregateInMemory } from '../../runtime/small.ts'
import { type Args, axisNumber, named, refuse } from '../core/args.ts'
import { EVERY_KIND, frameOf, install, isDataFrame, kindOf, NDFRAME, wrapSeries } from '../core/handle.ts'
import { headerLevels, keepColumns, labelsFrom } from '../core/labels.ts'
import { stackRows } from '../core/rows.ts'
import type { Axis, Cell, Reduced } from '../core/types.ts'
import { type Keywords, labelExpr, numericColumns } from '../groupby/aggregate.ts'
import { overAllRows, tableOfAggregates } from './tables.ts'

type Options = Keywords & { axis?: Axis | null; bool_only?: boolean }

/** The dtype in which a row's values are aggregated. */
function rowType(frame: Frame): DType {
  const dtypes = frame.columns.map(({ expr }) => expr.dtype)
  return dtypes.length > 0 && dtypes.every(holdsNumbers) ? dtypes.reduce(promote) : commonDType(dtypes)
}

/** An aggregate of each row. `build` also gets the position of the column. */
export function alongRows(frame: Frame, build: (values: Expr, options: AggregateOptions) => Expr): Frame {
  const dtype = frame.columns.length > 0 ? rowType(frame) : FLOAT64
  const target = frame.columns.some(({ expr }) => expr.nullable) ? withMissing(dtype) : dtype
  const exprs =
    frame.columns.length > 0 ? frame.columns.map(({ expr }) => cast(expr, target)) : [literal(null, FLOAT64)]
  const expr = acrossColumns(exprs, (values, position) => build(values, { ordinal: () => position, neverEmpty: true }))
  return seriesOver(
    frame,
    allowGaps(expr, () => exists(frame.rows.relation, isMissing(expr))),
  )
}

/** All cells of a frame as one column. */
function flattened(frame: Frame): Frame {
  const { rows, column } = stackRows(frame.columns.map(() => frame.rows))
  return frameOver(rows, [{ label: null, expr: column(exprsOf(frame.columns)) }])
}

export function reduceSeries(frame: Frame, name: AggregateName, keywords: Keywords = {}): Cell {
  const expr = AGGREGATES[name](frame.columns[0].expr, { ...overAllRows(frame), ...keywords })
  const inMemory = Object.values(keywords).every((value) => value === undefined)
    ? aggregateInMemory(frame.rows, frame.columns[0].expr, name)
    : undefined
  return toUser(inMemory === undefined ? reduce(frame.rows.relation, [expr])[0] : inMemory, expr.dtype)
}

/** An aggregate of each column, as a Series. */
export function reduceColumns(
  frame: Frame,
  build: (values: Expr, options: AggregateOptions) => Expr,
  dtype?: DType,
): Frame {
  const cells = frame.columns.map(({ expr }) => build(expr, overAllRows(frame)))
  return tableOfAggregates(frame, headerLevels(frame), [{ label: null, cells, dtype }])
}

function reduced(handle: unknown, name: AggregateName, args: unknown[], allowed: readonly (keyof Options)[]): Cell {
  const given = named(args as Args<Options>, ['axis', ...allowed])
  const { axis, numeric_only, bool_only, ...keywords } = given
  refuse(
    Object.fromEntries(
      Object.entries(given).filter(([key]) => key !== 'axis' && !allowed.includes(key as keyof Options)),
    ),
  )
  const across = axisNumber(axis, kindOf(handle)) === 1
  if (!isDataFrame(handle)) {
    const { columns } = frameOf(handle)
    if (numeric_only && !isNumeric(columns[0].expr.dtype))
      throw new TypeError(`Series.${name} does not allow numeric_only=True with non-numeric dtypes.`)
    if (columns.length > 1 && (name === 'min' || name === 'max')) {
      const sorted = sortFrame(
        frameOf(handle),
        columns.flatMap(({ expr }) => sortKeys(expr, name === 'max')),
      )
      return toUser(labelsFrom(fetch(sliceFrame(sorted, 0, 1).rows, exprsOf(columns)).vectors)[0] ?? null)
    }
    const values = columns.length > 1 ? seriesOver(frameOf(handle), boxedTuple(exprsOf(columns))) : frameOf(handle)
    return reduceSeries(values, name, keywords)
  }
  const frame = bool_only
    ? keepColumns(frameOf(handle), ({ expr }) => expr.dtype.kind === 'bool')
    : numericColumns(frameOf(handle), numeric_only)
  if (axis === null) return reduceSeries(flattened(frame), name, keywords)
  const build = (values: Expr, options: AggregateOptions) => AGGREGATES[name](values, { ...options, ...keywords })
  if (!across)
    return wrapSeries(reduceColumns(frame, build, frame.columns.length === 0 ? EMPTY_RESULTS[name] : undefined))
  // These need no common dtype, which mixed columns would make costly.
  if (name === 'count') return wrapSeries(alongRows(mapColumns(frame, isPresent), AGGREGATES.sum))
  if (name === 'any' || name === 'all')
    return wrapSeries(
      alongRows(
        mapColumns(frame, (expr) => retyped(truthy(expr), expr.nullable ? objectOf(BOOL) : BOOL)),
        build,
      ),
    )
  return wrapSeries(alongRows(frame, build))
}

const EMPTY_RESULTS: Partial<Record<AggregateName, DType>> = { count: INT64, any: BOOL, all: BOOL }

function checked(name: string, values: Expr, skipna: boolean, result: Expr): Expr {
  const noValue = holds(countWhere(isPresent(values)), '=', 0)
  const guarded = skipna
    ? result
    : failWhen(
        holds(countWhere(isMissing(values)), '>', 0),
        'ValueError',
        'Encountered an NA value with skipna=False',
        result,
      )
  return failWhen(
    holds(rowCount(), '=', 0),
    'ValueError',
    `attempt to get arg${name} of an empty sequence`,
    failWhen(noValue, 'ValueError', 'Encountered all NA values', guarded),
  )
}

type Extreme = Args<Pick<Options, 'axis' | 'skipna' | 'numeric_only'>, ['axis', 'skipna']>

function placeOfExtreme(handle: unknown, name: 'min' | 'max', args: Extreme, byPosition = false): Cell {
  const { axis, skipna = true, numeric_only, ...rest } = named(args, ['axis', 'skipna'])
  refuse(rest)
  const frame = numericColumns(frameOf(handle), numeric_only)
  const pick = (label: Expr) => (values: Expr, options: AggregateOptions) =>
    checked(name, values, skipna, labelOfExtreme(name, values, label, options))
  if (axisNumber(axis, kindOf(handle)) === 1) {
    const positions = alongRows(frame, (values, options) => pick(options.ordinal())(values, options))
    const labels = labelsOf(frame.columns)
    return wrapSeries(
      mapColumns(positions, (at) =>
        valueAt(at, labels, frame.header.names.length > 1 ? MIXED : headerLevels(frame)[0].vector.dtype),
      ),
    )
  }
  const label = byPosition ? position(frame.rows) : labelExpr(frame)
  if (isDataFrame(handle)) return wrapSeries(reduceColumns(frame, pick(label)))
  return toUser(reduce(frame.rows.relation, [pick(label)(frame.columns[0].expr, overAllRows(frame))])[0], label.dtype)
}

const BASIC = ['skipna', 'numeric_only'] as const
const TOTAL = ['skipna', 'numeric_only', 'min_count'] as const
const SPREAD = ['skipna', 'ddof', 'numeric_only'] as const
const TRUTH = ['bool_only', 'skipna'] as const
const COUNT = ['numeric_only'] as const
const DISTINCT = ['dropna'] as const

type Call<Allowed extends readonly (keyof Options)[]> = Args<Pick<Options, 'axis' | Allowed[number]>, ['axis']>

class CommonReductions {
  /** The least value. */
  min(...args: Call<typeof BASIC>): Reduced<this> {
    return reduced(this, 'min', args, BASIC)
  }

  /** The greatest value. */
  max(...args: Call<typeof BASIC>): Reduced<this> {
    return reduced(this, 'max', args, BASIC)
  }

  /** Whether any value is true. */
  any(...args: Call<typeof TRUTH>): Reduced<this> {
    return reduced(this, 'any', args, TRUTH)
  }

  /** Whether every value is true. */
  all(...args: Call<typeof TRUTH>): Reduced<this> {
    return reduced(this, 'all', args, TRUTH)
  }

  /** The number of distinct values. */
  nunique(...args: Call<typeof DISTINCT>): Reduced<this> {
    return reduced(this, 'nunique', args, DISTINCT)
  }
}

class Reductions {
  /** The sum. Text is joined. */
  sum(...args: Call<typeof TOTAL>): Reduced<this> {
    return reduced(this, 'sum', args, TOTAL)
  }

  /** The product. */
  prod(...args: Call<typeof TOTAL>): Reduced<this> {
    return reduced(this, 'prod', args, TOTAL)
  }

  /** The same as `prod`. */
  product(...args: Call<typeof TOTAL>): Reduced<this> {
    return reduced(this, 'prod', args, TOTAL)
  }

  /** The mean. */
  mean(...args: Call<typeof BASIC>): Reduced<this> {
    return reduced(this, 'mean', args, BASIC)
  }

  /** The median. */
  median(...args: Call<typeof BASIC>): Reduced<this> {
    return reduced(this, 'median', args, BASIC)
  }

  /** The standard deviation, of a sample unless `ddof` says otherwise. */
  std(...args: Call<typeof SPREAD>): Reduced<this> {
    return reduced(this, 'std', args, SPREAD)
  }

  /** The variance, of a sample unless `ddof` says otherwise. */
  var(...args: Call<typeof SPREAD>): Reduced<this> {
    return reduced(this, 'var', args, SPREAD)
  }

  /** The standard error of the mean. */
  sem(...args: Call<typeof SPREAD>): Reduced<this> {
    return reduced(this, 'sem', args, SPREAD)
  }

  /** The sample skewness. */
  skew(...args: Call<typeof BASIC>): Reduced<this> {
    return reduced(this, 'skew', args, BASIC)
  }

  /** The sample excess kurtosis. */
  kurt(...args: Call<typeof BASIC>): Reduced<this> {
    return reduced(this, 'kurt', args, BASIC)
  }

  /** The same as `kurt`. */
  kurtosis(...args: Call<typeof BASIC>): Reduced<this> {
    return reduced(this, 'kurt', args, BASIC)
  }

  /** The number of values that are not missing. */
  count(...args: Call<typeof COUNT>): Reduced<this> {
    return reduced(this, 'count', args, COUNT)
  }

  /** The label of the first least value. */
  idxmin(...args: Extreme): Reduced<this> {
    return placeOfExtreme(this, 'min', args)
  }

  /** The label of the first greatest value. */
  idxmax(...args: Extreme): Reduced<this> {
    return placeOfExtreme(this, 'max', args)
  }
}

class Positions {
  /** The position of the first least value. */
  argmin(...args: Extreme): number {
    return placeOfExtreme(this, 'min', args, true)
  }

  /** The position of the first greatest value. */
  argmax(...args: Extreme): number {
    return placeOfExtreme(this, 'max', args, true)
  }
}

declare module '../core/types.ts' {
  interface CommonApi extends CommonReductions {}
  interface NDFrameApi extends Reductions {}
  interface SeriesApi extends Positions {}
  interface IndexApi extends Positions {}
}

install(EVERY_KIND, CommonReductions)
install(NDFRAME, Reductions)
install(['Series', 'Index'], Positions)
