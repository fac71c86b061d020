// pd.Timestamp, pd.Timedelta and pd.Period.
import { finerUnit } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { daysOfDate, monthLength, monthNumber, NANOS, secondsOfClock, unitFor } from '../../plan/time/calendar.ts'
import type { Frequency } from '../../plan/time/frequency.ts'
import { edgeOf, Period as PeriodValue, periodKind } from '../../plan/time/period.ts'
import { TimeScalar } from '../../plan/time/scalar.ts'
import { nanosOfUnit, Timedelta as TimedeltaValue } from '../../plan/time/timedelta.ts'
import { Timestamp as TimestampValue } from '../../plan/time/timestamp.ts'
import { type ClockChanges, localized, wallOf } from '../../plan/time/zones.ts'
import type { TimeUnit } from '../../plan/value.ts'
import { type Args, named, refuse, required, wholeNumber } from '../core/args.ts'
import { callable } from '../core/surface.ts'
import {
  isNaT,
  type LengthLike,
  nanosOfAmount,
  optionalZone,
  stamp,
  type TimeLike,
  toTimedelta,
  toTimestamp,
} from './inputs.ts'

const PARTS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond', 'nanosecond'] as const
export type TimeParts = Partial<Record<(typeof PARTS)[number], number>>

const RANGES = {
  month: [1, 12],
  hour: [0, 23],
  minute: [0, 59],
  second: [0, 59],
  microsecond: [0, 999_999],
  nanosecond: [0, 999],
} as const

/** The time at which a zone's clock shows these fields. */
export function fromParts(
  parts: TimeParts,
  tz?: string,
  least: TimeUnit = 'us',
  changes?: ClockChanges,
): TimestampValue {
  const [year, month, day, hour, minute, second, micros, nanos] = PARTS.map((name, i) =>
    BigInt(wholeNumber(i < 3 ? required(parts[name], name) : (parts[name] ?? 0))),
  )
  if (year < 1n || year > 9999n) throw new ValueError(`year ${year} is out of range`)
  for (const [name, [low, high]] of Object.entries(RANGES)) {
    const value = parts[name as keyof TimeParts] ?? low
    if (value < low || value > high) throw new ValueError(`${name} must be in ${low}..${high}`)
  }
  if (day < 1n || day > (monthLength(monthNumber(year, month)) as bigint))
    throw new ValueError('day is out of range for month')
  const total =
    (secondsOfClock(daysOfDate(year, month, day), hour, minute, second) as bigint) * NANOS.s + micros * NANOS.us + nanos
  const unit = finerUnit(least, unitFor(total, 's'))
  return stamp(localized({ ticks: total / NANOS[unit], unit }, tz, changes))
}

interface TimestampOptions extends TimeParts {
  ts_input?: TimeLike | null
  tz?: string | null
  /** What a number counts. */
  unit?: string
}

type TimestampArgs =
  | Args<TimestampOptions, ['ts_input']>
  | Args<TimestampOptions, ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond']>

function makeTimestamp(this: unknown, ...args: TimestampArgs): TimestampValue {
  const { ts_input, tz, unit, year, month, day, hour, minute, second, microsecond, nanosecond, ...rest } = named(
    args,
    typeof args[1] === 'number' ? PARTS : ['ts_input'],
  )
  refuse(rest)
  const parts = { year, month, day, hour, minute, second, microsecond, nanosecond }
  if (ts_input === undefined) return fromParts(parts, optionalZone(tz))
  if (Object.values(parts).some((part) => part !== undefined))
    throw new ValueError(
      "Cannot pass a date attribute keyword argument when passing a date string; 'tz' is keyword-only",
    )
  if (ts_input instanceof TimestampValue && ts_input.tz && tz)
    throw new ValueError(
      'Cannot pass a datetime or Timestamp with tzinfo with the tz parameter. Use tz_convert instead.',
    )
  return isNaT(ts_input) ? missing(this, 'Timestamp') : toTimestamp(ts_input, optionalZone(tz), unit)
}

/** NaT is `null`, which `new` cannot give. */
function missing(self: unknown, name: string): never {
  if (self instanceof TimeScalar)
    throw new ValueError(`new ${name}() cannot give NaT, which is null. Call ${name}() without new.`)
  return null as never
}

function now(...args: Args<{ tz?: string | null }, ['tz']>): TimestampValue {
  const { tz, ...rest } = named(args, ['tz'])
  refuse(rest)
  return TimestampValue.now(optionalZone(tz))
}

const LIMIT = 2n ** 63n - 1n

export type Timestamp = TimestampValue
/** Makes a point in time from text, a `Date`, a number since 1970, or fields. */
export const Timestamp = Object.assign(callable('Timestamp', TimestampValue.prototype, makeTimestamp), {
  /** The present moment, on this machine's clock unless a zone is given. */
  now,
  /** The same as `now`. */
  today: now,
  /** The earliest time that nanoseconds can count. */
  min: new TimestampValue(-LIMIT, 'ns'),
  /** The latest time that nanoseconds can count. */
  max: new TimestampValue(LIMIT, 'ns'),
})

const AMOUNTS = ['weeks', 'days', 'hours', 'minutes', 'seconds', 'milliseconds', 'microseconds', 'nanoseconds'] as const
type TimedeltaOptions = Partial<Record<(typeof AMOUNTS)[number], number>> & { value?: LengthLike | null; unit?: string }

function makeTimedelta(this: unknown, ...args: Args<TimedeltaOptions, ['value', 'unit']>): TimedeltaValue {
  const { value, unit, ...amounts } = named(args, ['value', 'unit'])
  if (value !== undefined) {
    refuse(amounts)
    return isNaT(value) ? missing(this, 'Timedelta') : toTimedelta(value, unit)
  }
  const given = Object.entries(amounts).filter(([, amount]) => amount !== undefined)
  if (given.length === 0 || given.some(([name]) => !(AMOUNTS as readonly string[]).includes(name)))
    throw new ValueError(
      'cannot construct a Timedelta from the passed arguments, allowed keywords are [weeks, days, hours, minutes, seconds, milliseconds, microseconds, nanoseconds]',
    )
  const nanos = given.map(([name, amount]) => nanosOfAmount(amount, name === 'weeks' ? NANOS.W : nanosOfUnit(name)))
  return TimedeltaValue.fromNanos(nanos.reduce((total, part) => total + part))
}

export type Timedelta = TimedeltaValue
/** Makes a length of time from text such as '1h 30min', a number of some unit, or amounts such as `{ days: 2 }`. */
export const Timedelta = Object.assign(callable('Timedelta', TimedeltaValue.prototype, makeTimedelta), {
  /** The least length that nanoseconds can count. */
  min: new TimedeltaValue(-LIMIT, 'ns'),
  /** The greatest length that nanoseconds can count. */
  max: new TimedeltaValue(LIMIT, 'ns'),
})

/** A period from any value that names one. Without a frequency, text gives one as long as it is precise. */
export function toPeriod(value: unknown, freq?: unknown): PeriodValue {
  const kind = freq ? periodKind(freq) : undefined
  if (typeof value === 'string' || typeof value === 'number') return PeriodValue.parse(String(value), kind)
  if (value instanceof PeriodValue && !kind) return value
  if (!kind) throw new ValueError('Must supply freq for datetime value')
  return new PeriodValue(
    kind.ordinalOf(value instanceof PeriodValue ? edgeOf(value, 'end') : wallOf(toTimestamp(value))) as bigint,
    kind,
  )
}

type PeriodOptions = Omit<TimeParts, 'microsecond' | 'nanosecond'> & {
  value?: TimeLike | null
  freq?: Frequency
  ordinal?: number | bigint
  quarter?: number
}

function makePeriod(this: unknown, ...args: Args<PeriodOptions, ['value', 'freq']>): PeriodValue {
  const {
    value,
    freq,
    ordinal,
    year,
    quarter,
    month = 1,
    day = 1,
    hour,
    minute,
    second,
    ...rest
  } = named(args, ['value', 'freq'])
  refuse(rest)
  if (value !== undefined) return isNaT(value) ? missing(this, 'Period') : toPeriod(value, freq)
  if (!freq) throw new ValueError('If value is None, freq cannot be None')
  if (ordinal !== undefined) return new PeriodValue(BigInt(ordinal), periodKind(freq))
  return toPeriod(
    quarter === undefined ? fromParts({ year, month, day, hour, minute, second }) : `${year}Q${quarter}`,
    freq,
  )
}

export type Period = PeriodValue
/** Makes a span of time, such as the month '2024-03'. */
export const Period = Object.assign(callable('Period', PeriodValue.prototype, makePeriod), {
  /** The period that holds the present moment. */
  now: (freq: Frequency): PeriodValue => toPeriod(TimestampValue.now(), freq),
})

/** The missing time. */
export const NaT = null
