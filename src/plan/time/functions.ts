// Casts and arithmetic where a time, a length of time or another typed value takes part.
import { finerUnit, INT64, timedeltaOf } from '../dtypes.ts'
import { sql } from '../expr.ts'
import { ticks } from '../functions/tables.ts'
import type { Expr } from '../nodes.ts'
import { nanosPer } from '../storage.ts'
import type { DType, DTypeOf, TimeUnit } from '../value.ts'

type TimeType = DTypeOf<'datetime' | 'timedelta'>

/** A count of the dtype's unit as a value of that dtype. */
export function fromTicks(count: Expr, dtype: TimeType): Expr {
  if (dtype.kind === 'timedelta') return sql(dtype)`${count}`
  const time = sql(dtype, false)`reinterpret(assumeNotNull(${count}), ${dtype.storage})`
  return count.nullable ? sql(dtype, true)`if(isNull(${count}), NULL, ${time})` : time
}

/** A time's ticks in another unit, rounded down. */
export function ticksIn(expr: Expr, unit: TimeUnit): Expr {
  const [from, to] = [nanosPer((expr.dtype as TimeType).unit), nanosPer(unit)]
  const count = ticks(expr)
  if (from >= to) return from === to ? count : sql(INT64)`${count} * ${from / to}`
  return sql(INT64)`intDiv(${count} - positiveModulo(${count}, ${to / from}), ${to / from})`
}

/** A cast to or from a time. `undefined` means that pandas has none. */
export function castTime(expr: Expr, to: DType): Expr | undefined {
  if (expr.dtype.kind === to.kind && 'unit' in to) return fromTicks(ticksIn(expr, to.unit), to)
  return undefined
}

/** `operator` is Python's, such as '+' or '//'. `undefined` means that pandas refuses these operands. */
export function timeArithmetic(operator: string, left: Expr, right: Expr): Expr | undefined {
  const [a, b] = [left.dtype, right.dtype]
  if (operator !== '-' || a.kind !== 'datetime' || b.kind !== 'datetime') return undefined
  const unit = finerUnit(a.unit, b.unit)
  return sql(timedeltaOf(unit))`${ticksIn(left, unit)} - ${ticksIn(right, unit)}`
}
