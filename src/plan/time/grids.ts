// Numbered days, such as month ends or business days. Anchored offsets, date ranges and resampling all count along one.
import { daysOfDate, monthEnd, monthStart, monthsOf, weekdayOf } from './calendar.ts'
import { atMost, below, countUpTo, div, equal, type Int, minus, mod, pick, plus, sum, times, when } from './terms.ts'

export interface Grid {
  /** The number of the last marked day that is not after `days`. */
  numberOf(days: Int): Int
  /** The marked day with this number. */
  dayAt(number: Int): Int
}

export const EVERY_DAY: Grid = { numberOf: (days) => days, dayAt: (number) => number }

/** One day of each week. Monday is 0. */
export function weekly(weekday: number): Grid {
  const first = weekday - 3
  return { numberOf: (days) => div(minus(days, first), 7), dayAt: (number) => plus(times(number, 7), first) }
}

/** Picks a day in a month that is counted from January 1970. */
export type DayInMonth = (months: Int) => Int

const onOrAfter = (days: Int, weekday: number): Int => plus(days, mod(minus(weekday, weekdayOf(days)), 7))

export const firstBusinessDay: DayInMonth = (months) =>
  plus(monthStart(months), pick([0n, 0n, 0n, 0n, 0n, 2n, 1n], weekdayOf(monthStart(months))))
export const lastBusinessDay: DayInMonth = (months) =>
  minus(monthEnd(months), pick([0n, 0n, 0n, 0n, 0n, 1n, 2n], weekdayOf(monthEnd(months))))
export const nthWeekday =
  (week: number, weekday: number): DayInMonth =>
  (months) =>
    plus(onOrAfter(monthStart(months), weekday), week * 7)
export const lastWeekday =
  (weekday: number): DayInMonth =>
  (months) =>
    onOrAfter(minus(monthEnd(months), 6), weekday)

/** One day in every `step` months, of which `month`, counted from 1, is one. */
export function monthly(dayIn: DayInMonth, step = 1, month = 1): Grid {
  const phase = (month - 1) % step
  const dayAt = (number: Int) => dayIn(plus(times(number, step), phase))
  const numberOf = (days: Int) => {
    // A day is at or after the first of its own month, and at or after the last only when tomorrow starts the next.
    if (dayIn === monthStart) return div(minus(monthsOf(days), phase), step)
    if (dayIn === monthEnd) return div(minus(monthsOf(plus(days, 1)), phase + 1), step)
    const near = div(minus(monthsOf(days), phase), step)
    return minus(near, below(days, dayAt(near)))
  }
  return { numberOf, dayAt }
}

/** The given day of each month, and also its first or last. */
export function semiMonthly(day: number, other: 'first' | 'last'): Grid {
  const middle: DayInMonth = (months) => daysOfDate(1970n, plus(months, 1), BigInt(day))
  const [early, late] = other === 'first' ? [monthStart, middle] : [middle, monthEnd]
  return {
    numberOf(days) {
      const months = monthsOf(days)
      return sum(times(months, 2), atMost(early(months), days), atMost(late(months), days), -1)
    },
    dayAt: (number) => when(equal(mod(number, 2), 0), early(div(number, 2)), late(div(number, 2))),
  }
}

/** The given weekdays, in ascending order, without the holidays. */
export function workingDays(weekdays: readonly number[], holidays: readonly bigint[] = []): Grid {
  const passed = Array.from({ length: 7 }, (_, day) => BigInt(weekdays.filter((weekday) => weekday <= day).length - 1))
  const perWeek = weekdays.length
  const weekdayNumber = (days: Int) => plus(times(div(plus(days, 3), 7), perWeek), pick(passed, weekdayOf(days)))
  const closed = [...new Set(holidays)]
    .filter((day) => weekdays.includes(Number(weekdayOf(day))))
    .sort((a, b) => Number(a - b))
  // The number that the working day after each holiday gets.
  const resumes = closed.map((day, earlier) => (weekdayNumber(day) as bigint) - BigInt(earlier))
  return {
    numberOf: (days) => minus(weekdayNumber(days), countUpTo(closed, days)),
    dayAt(number) {
      const withHolidays = plus(number, countUpTo(resumes, number))
      return sum(times(div(withHolidays, perWeek), 7), pick(weekdays.map(BigInt), mod(withHolidays, perWeek)), -3)
    },
  }
}

export const isMarked = (grid: Grid, days: Int): Int => equal(grid.dayAt(grid.numberOf(days)), days)

/** Moves by marked days. From an unmarked day, reaching the nearest in that direction is a step; zero steps go forward. */
export function stepped(grid: Grid, days: Int, steps: Int): Int {
  const start = when(below(0, steps), grid.numberOf(days), plus(grid.numberOf(minus(days, 1)), 1))
  return grid.dayAt(plus(start, steps))
}
