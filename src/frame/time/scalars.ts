import { narrowInteger } from '../../plan/scalars.ts'
import { countOf, dayOf, isoCalendar, monthOf, NANOS, partOf, weekdayOf, yearOf } from '../../plan/time/calendar.ts'
import { CalendarDate, TimeOfDay } from '../../plan/time/dates.ts'
import type { Offset } from '../../plan/time/offsets.ts'
import { Period } from '../../plan/time/period.ts'
import { strftime } from '../../plan/time/text.ts'
import { Timedelta } from '../../plan/time/timedelta.ts'
import { Timestamp } from '../../plan/time/timestamp.ts'
import { offsetAt, wallOf } from '../../plan/time/zones.ts'
import { type Args, named, refuse } from '../core/args.ts'
import type { Cell } from '../core/types.ts'
import { componentsOf } from './accessor.ts'
import { fromParts, type TimeParts } from './constructors.ts'
import type { CalendarFields, LengthFields, TimeFields, WeekdayField } from './fields.ts'
import { installOnValues } from './holders.ts'
import { optionalZone } from './inputs.ts'
import type { FormatMethod, PeriodMethods, RoundMethod, TimeMethods, UnitMethods } from './methods.ts'

const daysOf = (time: unknown) => countOf('D', wallOf(time as Timestamp))

abstract class TimestampMembers {
  /** Nanoseconds since 1970 in UTC. */
  get value(): number | bigint {
    return narrowInteger((this as unknown as Timestamp).rank)
  }

  /** The ISO week of the year. */
  get week(): number {
    return Number(isoCalendar(daysOf(this)).week)
  }

  /** The same as `week`. */
  get weekofyear(): number {
    return this.week
  }

  /** The day of the week. Monday is 0. */
  weekday(): number {
    return Number(weekdayOf(daysOf(this)))
  }

  /** The day of the week. Monday is 1. */
  isoweekday(): number {
    return this.weekday() + 1
  }

  /** The ISO year, week and day, by position and by name. */
  isocalendar(): number[] & { year: number; week: number; weekday: number } {
    const [year, week, weekday] = Object.values(isoCalendar(daysOf(this))).map(Number)
    return Object.assign([year, week, weekday], { year, week, weekday })
  }

  /** The day, with no time. */
  date(): CalendarDate {
    return new CalendarDate(daysOf(this) as bigint)
  }

  /** The time of day. */
  time(this: Timestamp): TimeOfDay {
    return new TimeOfDay(partOf('us', 'D', wallOf(this)) as bigint)
  }

  /** Seconds since 1970 in UTC. */
  timestamp(this: Timestamp): number {
    return Number(countOf('us', this)) / 1e6
  }

  /** How far the zone's clocks are ahead of UTC, or `null` with no zone. */
  utcoffset(this: Timestamp): Timedelta | null {
    return this.tz ? Timedelta.fromNanos((offsetAt(countOf('s', this), this.tz) as bigint) * NANOS.s) : null
  }

  /** ISO 8601 text. */
  isoformat(this: Timestamp, ...args: Args<{ sep?: string }, ['sep']>): string {
    const { sep = 'T', ...rest } = named(args, ['sep'])
    refuse(rest)
    return this.toJSON().replace('T', () => sep)
  }

  /** A JavaScript `Date`, to the millisecond. A time with no zone counts as UTC. */
  to_pydatetime(this: Timestamp): Date {
    return new Date(Number(countOf('ms', this)))
  }

  /** The same time with some fields changed. */
  replace(this: Timestamp, ...args: Args<TimeParts & { tzinfo?: string | null }>): Timestamp {
    const {
      year = this.year,
      month = this.month,
      day = this.day,
      hour = this.hour,
      minute = this.minute,
      second = this.second,
      microsecond = this.microsecond,
      nanosecond = this.nanosecond,
      tzinfo = this.tz,
      ...rest
    } = named(args)
    refuse(rest)
    return fromParts(
      { year, month, day, hour, minute, second, microsecond, nanosecond },
      optionalZone(tzinfo),
      this.unit,
      { ambiguous: 1n },
    )
  }
}

abstract class TimedeltaMembers {
  /** The length in nanoseconds. */
  get value(): number | bigint {
    return narrowInteger((this as unknown as Timedelta).rank)
  }

  /** The length cut into days, hours, minutes and so on, by position and by name. */
  get components(): number[] & Record<string, Cell> {
    const parts = Object.entries(componentsOf(this as unknown as Timedelta)).map(
      ([name, part]) => [name, Number(part)] as const,
    )
    return Object.assign(
      parts.map(([, part]) => part),
      Object.fromEntries(parts),
    )
  }

  /** The length without its sign. */
  abs(this: Timedelta): Timedelta {
    return this.ticks < 0n ? this.neg() : this
  }

  /** An ISO 8601 duration. */
  isoformat(this: Timedelta): string {
    return this.toJSON()
  }
}

abstract class PeriodMembers {
  /** The offset from one period to the next. */
  get freq(): Offset {
    return (this as unknown as Period).kind.offset
  }

  /** The frequency as text. */
  get freqstr(): string {
    return (this as unknown as Period).kind.code
  }
}

const wallOfValue = (value: unknown) => (value as CalendarDate | TimeOfDay).wall

abstract class PlainText {
  /** ISO 8601 text. */
  isoformat(): string {
    return this.toString()
  }

  /** Text in a format of C's directives. */
  strftime(format: string): string {
    return strftime(wallOfValue(this), format) as string
  }
}

abstract class DateMembers {
  /** The year. */
  get year(): number {
    return Number(yearOf(daysOf(wallOfValue(this))))
  }

  /** The month, from 1. */
  get month(): number {
    return Number(monthOf(daysOf(wallOfValue(this))))
  }

  /** The day of the month. */
  get day(): number {
    return Number(dayOf(daysOf(wallOfValue(this))))
  }

  /** The day of the week. Monday is 0. */
  weekday(): number {
    return Number(weekdayOf(daysOf(wallOfValue(this))))
  }
}

abstract class ClockMembers {
  /** The hour, from 0 to 23. */
  get hour(): number {
    return Number(partOf('h', 'D', wallOfValue(this)))
  }

  /** The minute of the hour. */
  get minute(): number {
    return Number(partOf('min', 'h', wallOfValue(this)))
  }

  /** The second of the minute. */
  get second(): number {
    return Number(partOf('s', 'min', wallOfValue(this)))
  }
}

declare module '../../plan/time/timestamp.ts' {
  interface Timestamp
    extends CalendarFields,
      TimeFields,
      UnitMethods,
      RoundMethod,
      FormatMethod,
      TimeMethods,
      TimestampMembers {}
}

declare module '../../plan/time/timedelta.ts' {
  interface Timedelta extends LengthFields, UnitMethods, RoundMethod, TimedeltaMembers {}
}

declare module '../../plan/time/period.ts' {
  interface Period extends CalendarFields, WeekdayField, FormatMethod, PeriodMethods, PeriodMembers {}
}

declare module '../../plan/time/dates.ts' {
  interface CalendarDate extends PlainText, DateMembers {}
  interface TimeOfDay extends PlainText, ClockMembers {}
}

installOnValues(Timestamp, TimestampMembers)
installOnValues(Timedelta, TimedeltaMembers)
installOnValues(Period, PeriodMembers)
for (const topic of [PlainText, DateMembers]) installOnValues(CalendarDate, topic)
for (const topic of [PlainText, ClockMembers]) installOnValues(TimeOfDay, topic)
