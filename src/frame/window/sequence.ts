// Running totals, shifts, fills and ranks, for frames and groupbys.

import {
  FLOAT64,
  floatOf,
  holdsNumbers,
  INT64,
  isMasked,
  isNumeric,
  isObject,
  UINT64,
  withMask,
  withMissing,
} from '../../plan/dtypes.ts'
import { NotImplementedError, ValueError } from '../../plan/errors.ts'
import { deferred, literal, matched, operand, retyped, sql } from '../../plan/expr.ts'
import type { Frame } from '../../plan/frame.ts'
import { exprsOf, filterFrame, mapColumns, reversed, sliceFrame, withRows } from '../../plan/frame.ts'
import { AGGREGATES } from '../../plan/functions/aggregates.ts'
import { arithmetic } from '../../plan/functions/arithmetic.ts'
import { allowGaps, cast, converted } from '../../plan/functions/cast.ts'
import type { Probe } from '../../plan/functions/logic.ts'
import { anyOf, holds, isMissing, isPresent, orElse, TRUE } from '../../plan/functions/logic.ts'
import { replaced } from '../../plan/functions/replace.ts'
import {
  carried,
  type FillLimits,
  interpolated,
  type RankOptions,
  ranked,
  running,
} from '../../plan/functions/sequence.ts'
import { ticks } from '../../plan/functions/tables.ts'
import { toScalar, toUser, vectorOf } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isInteger, repr, typeName } from '../../plan/scalars.ts'
import { moved } from '../../plan/time/arithmetic.ts'
import { toOffset } from '../../plan/time/frequency.ts'
import { fromTicks } from '../../plan/time/lower.ts'
import type { Scalar } from '../../plan/value.ts'
import type { WindowSpec } from '../../plan/window.ts'
import { rowNumber, shifted } from '../../plan/window.ts'
import { exists, fetch } from '../../runtime/look.ts'
import { concat } from '../combine/concat.ts'
import { probeOf, reindexedLike } from '../core/align.ts'
import { type Args, axisNumber, named, oneOf, refuse, unsupported, wholeNumber } from '../core/args.ts'
import { frameOf, install, isDataFrame, isHandle, kindOf, like, NDFRAME, wrapFrame } from '../core/handle.ts'
import { labelsFrom, missingKey } from '../core/labels.ts'
import type { Axis, Cell, DataFrame, Inplace, Value } from '../core/types.ts'
import { narrowedBack } from '../groupby/aggregate.ts'
import { type Along, along, hostOf, inPartitions, installAlong } from './host.ts'

type Cumulative = Args<{ axis?: Axis; skipna?: boolean; numeric_only?: boolean }, ['axis', 'skipna']>
type Fill = Args<FillLimits & Inplace & { axis?: Axis }, ['limit']>

type ShiftsOptions = Omit<ShiftOptions, 'periods'> & { periods?: readonly number[]; suffix?: string }

interface ShiftOptions {
  periods?: number
  /** Moves the time labels rather than the values. */
  freq?: Value
  axis?: Axis
  fill_value?: Value
}

function runningProduct(spec: WindowSpec, values: Expr, skipna: boolean): Expr {
  const { dtype } = AGGREGATES.prod(values, { ordinal: () => values })
  const build = inPartitions(
    spec,
    [converted(values, dtype)],
    'the engine has no running product',
    ([factors], partitions) => {
      const results: Scalar[] = []
      for (const [start, stop] of partitions) {
        let [product, whole, isLost] = [1, 1n, false]
        for (let row = start; row < stop; row++) {
          const factor = factors.get(row) as number | bigint | null
          isLost ||= factor === null && !skipna
          if (factor !== null && dtype.kind === 'int')
            whole = BigInt[dtype.signed ? 'asIntN' : 'asUintN'](64, whole * BigInt(factor))
          else if (factor !== null) product *= Number(factor)
          results.push(factor === null || isLost ? null : toScalar(dtype.kind === 'int' ? whole : product))
        }
      }
      return vectorOf(results, dtype)
    },
  )
  return deferred(build, values.weight + 1)
}

function cumulative(handle: unknown, name: 'sum' | 'min' | 'max' | 'prod', args: Cumulative): Cell {
  const { axis, skipna = true, numeric_only, ...rest } = named(args, ['axis', 'skipna'])
  refuse(rest)
  const { groups } = hostOf(handle)
  const build = (values: Expr, spec: WindowSpec): Expr => {
    const { dtype } = values
    if (groups && dtype.kind === 'str')
      throw new TypeError(`dtype '${dtype.name}' does not support operation 'cum${name}'`)
    const result = name === 'prod' ? runningProduct(spec, values, skipna) : running(name, spec, values, skipna)
    return groups ? narrowedBack(name, values, result, spec.relation) : result
  }
  return along(handle, axis, build, numeric_only)
}

/** The value `periods` rows earlier. Integers and booleans get gaps unless there are no rows. */
function lagged(spec: WindowSpec, values: Expr, periods: number, fill?: Scalar): Expr {
  if (periods === 0) return values
  const raw = shifted(spec, values, periods)
  const probe: Probe = (condition) => exists(spec.relation, condition)
  if (fill === undefined || fill === null) return allowGaps(raw, () => exists(spec.relation))
  const isOutside = isMissing(shifted(spec, TRUE, periods))
  return replaced(matched(raw, values.nullable), isOutside, operand(fill), probe)
}

function sideBySide(periods: readonly number[], suffix: string | undefined, shift: (step: number) => Cell): DataFrame {
  if (periods.length === 0) throw new ValueError('If `periods` is an iterable, it cannot be empty.')
  const parts = periods.map((step) => {
    const part = shift(step)
    return (part.ndim === 1 ? part.to_frame() : part).add_suffix(`${suffix ?? ''}_${step}`)
  })
  return concat(parts, { axis: 1 })
}

function shiftLabels(frame: Frame, periods: number, freq: unknown): Frame {
  const [level] = frame.index
  if (!('unit' in level.expr.dtype) && level.expr.dtype.kind !== 'typed')
    throw new NotImplementedError(
      `This method is only implemented for DatetimeIndex, PeriodIndex and TimedeltaIndex; Got type ${level.range ? 'RangeIndex' : 'Index'}`,
    )
  const offset = freq === 'infer' ? level.freq : toOffset(freq)
  if (!offset) throw new ValueError('Freq was not set in the index hence cannot be inferred')
  const keepsFreq = offset.isSameAs(level.freq) || level.freq?.fixedNanos !== undefined
  return {
    ...frame,
    index: [{ label: level.label, expr: moved(level.expr, offset, periods), freq: keepsFreq ? level.freq : undefined }],
  }
}

/** Each column with the one `periods` places to its left, if there is one. */
function besideEarlier(
  handle: unknown,
  periods: number,
  build: (values: Expr, earlier: Expr | undefined) => Expr,
): Cell {
  const frame = frameOf(handle)
  return wrapFrame(mapColumns(frame, (expr, _, i) => build(expr, frame.columns[i - periods]?.expr)))
}

const isAcross = (handle: unknown, axis: Axis | undefined) => isHandle(handle) && axisNumber(axis, kindOf(handle)) === 1

function difference(values: Expr, earlier: Expr, probe: Probe): Expr {
  if (values.dtype.kind === 'bool') return retyped(holds(values, '!=', earlier), earlier.dtype)
  const result = arithmetic('sub', values, earlier, probe)
  const isNarrow =
    values.dtype.kind === 'int' && values.dtype.bits < 32 && values.dtype.signed && result.dtype === FLOAT64
  return isNarrow ? converted(result, floatOf(32)) : result
}

function checkedLimits({ limit, limit_area }: FillLimits): FillLimits {
  if (limit !== undefined && limit !== null && !(wholeNumber(limit) > 0))
    throw new ValueError('Limit must be greater than 0')
  oneOf(
    limit_area ?? 'inside',
    ['inside', 'outside'],
    `Invalid limit_area: expecting one of ['inside', 'outside'], got ${limit_area}.`,
  )
  return { limit, limit_area }
}

function fill(handle: unknown, side: 'before' | 'after', args: Fill): Cell {
  const { axis, limit, limit_area, ...rest } = named(args, ['limit'])
  refuse(rest)
  const limits = checkedLimits({ limit, limit_area })
  return along(handle, axis, (values, spec) => carried(spec, values, side, limits))
}

class Sequences {
  /** The running sum. */
  cumsum(...args: Cumulative): Along<this> {
    return cumulative(this, 'sum', args)
  }

  /** The running product. It runs in JavaScript. */
  cumprod(...args: Cumulative): Along<this> {
    return cumulative(this, 'prod', args)
  }

  /** The least value so far. */
  cummin(...args: Cumulative): Along<this> {
    return cumulative(this, 'min', args)
  }

  /** The greatest value so far. */
  cummax(...args: Cumulative): Along<this> {
    return cumulative(this, 'max', args)
  }

  /** Moves values down by `periods` rows, or up when it is negative. */
  shift(...args: Args<ShiftOptions, ['periods', 'freq']>): Along<this>
  /** A column for each of several shifts, named by the column, `suffix` and the shift. */
  shift(...args: Args<ShiftsOptions, ['periods', 'freq']>): DataFrame
  shift(...args: Cell[]): Cell {
    const {
      periods = 1,
      freq,
      axis,
      fill_value,
      suffix,
      ...rest
    } = named(args as Args<Omit<ShiftsOptions, 'periods'> & { periods?: number | number[] }>, ['periods', 'freq'])
    refuse(rest)
    if (Array.isArray(periods)) {
      if (isAcross(this, axis)) throw new ValueError('If `periods` contains multiple shifts, `axis` cannot be 1.')
      return sideBySide(periods, suffix, (step) => this.shift(step, { freq, fill_value }))
    }
    if (suffix) throw new ValueError('Cannot specify `suffix` if `periods` is an int.')
    if (!isInteger(periods))
      throw new TypeError(`Periods must be integer, but ${periods} is <class '${typeName(periods)}'>.`)
    if (freq !== undefined && freq !== null)
      return isHandle(this) ? like(this, shiftLabels(frameOf(this), periods, freq)) : unsupported('freq')
    const filler = fill_value === undefined ? undefined : toScalar(fill_value)
    if (isAcross(this, axis)) {
      const edge = frameOf(this).columns.at(periods > 0 ? 0 : -1)?.expr.dtype ?? FLOAT64
      return besideEarlier(
        this,
        periods,
        (_, earlier) => earlier ?? (filler === undefined ? literal(null, withMissing(edge)) : literal(filler)),
      )
    }
    return along(
      this,
      axis,
      (values, spec) => lagged(spec, values, periods, filler),
      false,
      periods === 0 ? null : filler,
    )
  }

  /** Each value less the one `periods` rows earlier. */
  diff(...args: Args<Pick<ShiftOptions, 'periods' | 'axis'>, ['periods', 'axis']>): Along<this> {
    const { periods = 1, axis, ...rest } = named(args, ['periods', 'axis'])
    refuse(rest)
    if (!isInteger(periods)) throw new ValueError('periods must be an integer')
    const probe = probeOf(hostOf(this).frame)
    if (isAcross(this, axis))
      return besideEarlier(this, periods, (values, earlier) =>
        difference(values, earlier ?? literal(null, withMissing(values.dtype)), probe),
      )
    return along(this, axis, (values, spec) => {
      const earlier = periods === 0 ? values : shifted(spec, values, periods)
      // Floats would round away the small steps between large integers, such as nanoseconds. In groups pandas does so too.
      if (isHandle(this) && values.dtype.kind === 'int' && values.dtype.bits === 64 && !values.dtype.na)
        return sql(FLOAT64)`toFloat64(toInt128(${values}) - ${earlier})`
      return difference(values, cast(earlier, withMissing(values.dtype)), probe)
    })
  }

  /** The change from the value `periods` rows earlier, or that many steps of `freq`, as a fraction of it. */
  pct_change(
    ...args: Args<Pick<ShiftOptions, 'periods' | 'axis' | 'freq'> & { fill_method?: null }, ['periods']>
  ): Along<this> {
    const { periods = 1, axis, freq, fill_method = null, ...rest } = named(args, ['periods'])
    refuse(rest)
    if (fill_method !== null) throw new ValueError(`fill_method must be None; got fill_method=${repr(fill_method)}.`)
    const { frame } = hostOf(this)
    const probe = probeOf(frame)
    const change = (values: Expr, earlier: Expr) =>
      arithmetic('sub', arithmetic('div', values, earlier, probe), operand(1), probe)
    if (freq !== undefined && freq !== null) {
      if (!isHandle(this) || isAcross(this, axis)) unsupported('freq in a groupby or with axis=1')
      const earlier = reindexedLike(frame, shiftLabels(frame, wholeNumber(periods), freq))
      return like(
        this,
        mapColumns(frame, (values, _, i) => change(values, earlier.columns[i].expr)),
      )
    }
    return along(this, axis, (values, spec) => change(values, lagged(spec, values, wholeNumber(periods))))
  }

  /** Fills each gap with the last value before it. */
  ffill(...args: Fill): Along<this> {
    return fill(this, 'before', args)
  }

  /** Fills each gap with the first value after it. */
  bfill(...args: Fill): Along<this> {
    return fill(this, 'after', args)
  }

  /** Each value's place in sorted order, from 1. `method` says what ties get. */
  rank(...args: Args<RankOptions & { axis?: Axis; numeric_only?: boolean }>): Along<this> {
    const { axis, method = 'average', ascending, na_option = 'keep', pct, numeric_only, ...rest } = named(args)
    refuse(rest)
    oneOf(na_option, ['keep', 'top', 'bottom'], "na_option must be one of 'keep', 'top', or 'bottom'")
    if (!['average', 'min', 'max', 'first', 'dense'].includes(method)) throw missingKey(method)
    const build = (values: Expr, spec: WindowSpec) => {
      const rank = ranked(spec, values.dtype.kind === 'mixed' ? cast(values, FLOAT64) : values, {
        method,
        ascending,
        na_option,
        pct,
      })
      const isWhole = method !== 'average' && !pct && isHandle(this)
      // pandas ranks a DataFrame as one plain array.
      return isMasked(values.dtype) && !isDataFrame(this) ? converted(rank, withMask(isWhole ? UINT64 : FLOAT64)) : rank
    }
    return along(this, axis, build, numeric_only)
  }
}

interface InterpolateOptions extends FillLimits, Inplace {
  /** 'linear' counts rows; the others measure by the index. */
  method?: 'linear' | 'index' | 'values' | 'time' | 'nearest' | 'zero' | 'slinear'
  axis?: Axis
  limit_direction?: 'forward' | 'backward' | 'both'
}

class Interpolation {
  /** Fills gaps from the known values on both sides. */
  interpolate(...args: Args<InterpolateOptions, ['method']>): this {
    const { method = 'linear', axis, limit, limit_direction = 'forward', limit_area, ...rest } = named(args, ['method'])
    refuse(rest)
    if (!['linear', 'index', 'values', 'time', 'nearest', 'zero', 'slinear'].includes(method))
      unsupported(`method='${method}'`)
    oneOf(
      limit_direction,
      ['forward', 'backward', 'both'],
      `Invalid limit_direction: expecting one of ['forward', 'backward', 'both'], got '${limit_direction}'.`,
    )
    const limits = checkedLimits({ limit, limit_area })
    const { index } = frameOf(this)
    const labels = method === 'linear' ? undefined : index[0].expr
    if (labels && (index.length > 1 || isAcross(this, axis)))
      throw new ValueError('Only `method=linear` interpolation is supported on MultiIndexes.')
    if (method === 'time' && labels?.dtype.kind !== 'datetime' && labels?.dtype.kind !== 'timedelta')
      throw new ValueError('time-weighted interpolation only works on Series or DataFrames with a DatetimeIndex')
    if (labels && !holdsNumbers(labels.dtype) && !('unit' in labels.dtype))
      throw new ValueError(
        `Index column must be numeric or datetime type when using ${method} method other than linear. Try setting a numeric or datetime index column before interpolating.`,
      )
    return along(this, axis, (values, spec) => {
      const { dtype } = values
      const isTime = dtype.kind === 'datetime' || dtype.kind === 'timedelta'
      if (!isNumeric(dtype) && !isTime)
        throw new TypeError(
          isObject(dtype)
            ? `${kindOf(this)} cannot interpolate with object dtype.`
            : `Cannot interpolate with ${dtype.name} dtype`,
        )
      if (!dtype.na) return values
      const x = labels ? ('unit' in labels.dtype ? ticks(labels) : labels) : rowNumber(spec)
      const shape = method === 'nearest' || method === 'zero' || method === 'slinear' ? method : 'line'
      const byX = labels ? { ...spec, order: [{ expr: x }, ...(spec.order ?? [])] } : spec
      const result = interpolated(
        spec,
        converted(isTime ? ticks(values) : values, FLOAT64),
        x,
        shape,
        limit_direction,
        limits,
        byX,
      )
      return isTime
        ? orElse(values, fromTicks(converted(result, INT64), dtype))
        : converted(result, dtype.kind === 'float' ? dtype : withMask(FLOAT64))
    })
  }

  /** The label of the first row that has a value, or `null`. */
  first_valid_index(): Cell {
    return validLabel(frameOf(this))
  }

  /** The label of the last row that has a value, or `null`. */
  last_valid_index(): Cell {
    return validLabel(withRows(frameOf(this), reversed(frameOf(this).rows)))
  }
}

function validLabel(frame: Frame): Cell {
  const first = sliceFrame(filterFrame(frame, anyOf(exprsOf(frame.columns).map(isPresent))), 0, 1)
  return toUser(labelsFrom(fetch(first.rows, exprsOf(first.index)).vectors)[0] ?? null)
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Sequences, Interpolation {}
}

declare module '../groupby/handle.ts' {
  interface GroupByApi<Result> extends Sequences {}
}

installAlong(Sequences, { inplace: ['ffill', 'bfill'] })
install(NDFRAME, Interpolation, { inplace: ['interpolate'] })
