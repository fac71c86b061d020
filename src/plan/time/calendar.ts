// The Gregorian calendar on counts of days, months and ticks since 1970.
import { UNIT_DIGITS } from '../dtypes.ts'
import type { TimeUnit } from '../value.ts'
import { both, div, either, equal, type Int, minus, mod, operation, plus, sum, times, unequal } from './terms.ts'

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ')
export const DAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ')
/** As frequencies spell them: JAN, MON. */
export const MONTH_CODES = MONTH_NAMES.map((name) => name.slice(0, 3).toUpperCase())
export const DAY_CODES = DAY_NAMES.map((name) => name.slice(0, 3).toUpperCase())

/** Nanoseconds in each fixed length of time. */
export const NANOS = {
  W: 604_800_000_000_000n,
  D: 86_400_000_000_000n,
  h: 3_600_000_000_000n,
  min: 60_000_000_000n,
  s: 1_000_000_000n,
  ms: 1_000_000n,
  us: 1000n,
  ns: 1n,
} as const

export type Span = keyof typeof NANOS

/** A count of some unit: a length of time, or what a clock reads. */
export interface Ticks {
  readonly ticks: Int
  readonly unit: TimeUnit
}

/** Ticks in a span that is no shorter than one. */
export const per = (span: Span, unit: TimeUnit): bigint => NANOS[span] / NANOS[unit]

/** How many whole spans some ticks make, rounded down. */
export function countOf(span: Span, { ticks, unit }: Ticks): Int {
  return NANOS[span] >= NANOS[unit] ? div(ticks, per(span, unit)) : times(ticks, NANOS[unit] / NANOS[span])
}

/** How many of a span are left over from whole larger ones, as the minutes of an hour are. */
export function partOf(span: Span, larger: Span, { ticks, unit }: Ticks): Int {
  return NANOS[larger] <= NANOS[unit] ? times(ticks, 0) : countOf(span, { ticks: mod(ticks, per(larger, unit)), unit })
}

/** The coarsest unit, from `least` on, that holds some nanoseconds exactly. */
export function unitFor(nanos: bigint, least: TimeUnit = 'us'): TimeUnit {
  const units = Object.keys(UNIT_DIGITS) as TimeUnit[]
  return units.slice(units.indexOf(least)).find((unit) => nanos % NANOS[unit] === 0n) as TimeUnit
}

const DAY_MILLIS = 86_400_000
const dateOf = (days: bigint) => new Date(Number(days) * DAY_MILLIS)
// Date32 and toStartOfMonth stop at 1900 or 1970. These functions of DateTime64 hold for the years 1 to 9999.
const MIDNIGHT = "reinterpret(toInt64($0 * 86400), 'DateTime64(0, ''UTC'')')"

export const yearOf = operation(`toInt64(toYear(${MIDNIGHT}))`, (days) => dateOf(days).getUTCFullYear())
export const monthOf = operation(`toInt64(toMonth(${MIDNIGHT}))`, (days) => dateOf(days).getUTCMonth() + 1)
export const dayOf = operation(`toInt64(toDayOfMonth(${MIDNIGHT}))`, (days) => dateOf(days).getUTCDate())

/** The first day of a month that is counted from January 1970. */
export const monthStart = operation(
  "intDiv(reinterpretAsInt64(addMonths(toDateTime64(0, 0, 'UTC'), toInt32($0))), 86400)",
  (months) => Date.UTC(1970, Number(months)) / DAY_MILLIS,
)

export const monthNumber = (year: Int, month: Int): Int => plus(times(year, 12), minus(month, 1970 * 12 + 1))
/** The month of a day, counted from January 1970. */
export const monthsOf = (days: Int): Int => monthNumber(yearOf(days), monthOf(days))
export const monthEnd = operation(
  "intDiv(reinterpretAsInt64(addMonths(toDateTime64('1970-01-31', 0, 'UTC'), toInt32($0))), 86400)",
  (months) => Date.UTC(1970, Number(months) + 1, 0) / DAY_MILLIS,
)
export const monthLength = (months: Int): Int => dayOf(monthEnd(months))
export const daysOfDate = (year: Int, month: Int, day: Int): Int =>
  plus(monthStart(monthNumber(year, month)), minus(day, 1))

/** Monday is 0. */
export const weekdayOf = (days: Int): Int => mod(plus(days, 3), 7)
export const dayOfYear = (days: Int): Int => plus(minus(days, monthStart(monthNumber(yearOf(days), 1n))), 1)

export function isLeapYear(year: Int): Int {
  return both(equal(mod(year, 4), 0), either(unequal(mod(year, 100), 0), equal(mod(year, 400), 0)))
}

/** An ISO week belongs to the year of its Thursday. */
export function isoCalendar(days: Int): { year: Int; week: Int; day: Int } {
  const thursday = times(div(plus(days, 3), 7), 7)
  return { year: yearOf(thursday), week: div(plus(dayOfYear(thursday), 6), 7), day: plus(weekdayOf(days), 1) }
}

export function secondsOfClock(days: Int, hour: Int, minute: Int, second: Int): Int {
  return sum(times(days, 86_400), times(hour, 3600), times(minute, 60), second)
}
