// Users' values as single times and lengths of time.
import { ValueError } from '../../plan/errors.ts'
import { toScalar } from '../../plan/infer.ts'
import { isInteger, isMissingValue, repr, typeName } from '../../plan/scalars.ts'
import { NANOS } from '../../plan/time/calendar.ts'
import { CalendarDate } from '../../plan/time/dates.ts'
import { Offset } from '../../plan/time/offsets.ts'
import { edgeOf, Period } from '../../plan/time/period.ts'
import { NAT_TEXTS } from '../../plan/time/read.ts'
import { nanosOfUnit, Timedelta } from '../../plan/time/timedelta.ts'
import { Timestamp } from '../../plan/time/timestamp.ts'
import { localized, type Times, zoneNamed } from '../../plan/time/zones.ts'
import { Float, type TimeUnit } from '../../plan/value.ts'

/** A point in time as users give it. A `Date` is read as UTC. */
export type TimeLike = string | number | bigint | Date | Timestamp | CalendarDate | Period
/** A length of time as users give it. */
export type LengthLike = string | number | bigint | Timedelta | Offset

export const isNaT = (value: unknown): boolean =>
  isMissingValue(value) || NAT_TEXTS.includes(value as string) || (value instanceof Date && toScalar(value) === null)

/** The Timestamp of terms that are all known. */
export const stamp = ({ ticks, unit, tz }: Times): Timestamp => new Timestamp(ticks as bigint, unit, tz)

export const optionalZone = (tz: unknown): string | undefined =>
  tz === undefined || tz === null ? undefined : zoneNamed(tz)

export function timeUnit(unit: unknown): TimeUnit {
  if (!['s', 'ms', 'us', 'ns'].includes(unit as string))
    throw new ValueError("Supported units are 's', 'ms', 'us', 'ns'")
  return unit as TimeUnit
}

/** Nanoseconds in an amount of some unit. */
export function nanosOfAmount(amount: number | bigint, nanos: bigint): bigint {
  if (typeof amount === 'bigint') return amount * nanos
  if (!Number.isFinite(amount)) throw new ValueError(`cannot convert ${repr(amount)} to a length of time`)
  const fraction = Number((amount % 1).toFixed(Math.floor(Math.log10(Number(nanos)))))
  return BigInt(Math.trunc(amount)) * nanos + BigInt(Math.round(fraction * Number(nanos)))
}

const isNumber = (value: unknown): value is number | bigint | Float =>
  typeof value === 'number' || typeof value === 'bigint' || value instanceof Float

export function toTimedelta(value: unknown, unit?: string): Timedelta {
  if (value instanceof Timedelta) return value
  if (value instanceof Offset && value.fixedNanos !== undefined) return Timedelta.fromNanos(value.fixedNanos, 's')
  if (typeof value === 'string') {
    if (unit !== undefined) throw new ValueError('unit must not be specified if the value is a str')
    return Timedelta.parse(value)
  }
  if (!isNumber(value))
    throw new ValueError(
      `Value must be Timedelta, string, integer, float, timedelta or convertible, not ${value instanceof Offset ? value.rule.name : typeName(value)}`,
    )
  const [amount, nanos] = [value.valueOf(), nanosOfUnit(unit ?? 'ns')]
  return Timedelta.fromNanos(nanosOfAmount(amount, nanos), isInteger(amount) && nanos > 1n ? 'us' : 'ns')
}

/** A naive time is taken to be in `tz`, and a number counts `unit`s since 1970 in UTC. */
export function toTimestamp(given: unknown, tz?: string, unit?: string): Timestamp {
  const value = given instanceof Date ? toScalar(given) : given
  if (typeof value === 'string') return Timestamp.parse(value, tz)
  if (isNumber(value)) return stamp({ ...toTimedelta(value, unit), tz })
  if (value instanceof CalendarDate) return stamp(localized(value.wall, tz))
  if (value instanceof Period) return stamp(localized(edgeOf(value, 'start'), tz))
  if (!(value instanceof Timestamp))
    throw new TypeError(`Cannot convert input [${repr(value)}] of type <class '${typeName(value)}'> to Timestamp`)
  if (!tz) return value
  return value.tz || given instanceof Date ? stamp({ ...value, tz }) : stamp(localized(value, tz))
}

/** Nanoseconds since midnight of a text such as '9:30' or '2:15pm'. */
export function nanosOfDay(time: unknown): bigint {
  const [, hour, minute, second = '0', fraction = '', half] =
    /^(\d\d?):?(\d\d)(?::?(\d\d)(?:\.(\d{1,9}))?)?\s?([ap]m)?$/i.exec(String(time)) ?? []
  if (!hour || Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59)
    throw new ValueError(`Cannot convert arg [${repr(time)}] to a time`)
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)
  return BigInt(hours * 3600 + Number(minute) * 60 + Number(second)) * NANOS.s + BigInt(fraction.padEnd(9, '0'))
}
