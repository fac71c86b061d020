// pd.offsets and pd.DateOffset.
import { ValueError } from '../../plan/errors.ts'
import { isInteger, typeName } from '../../plan/scalars.ts'
import { countOf, DAY_NAMES } from '../../plan/time/calendar.ts'
import { type Frequency, toOffset } from '../../plan/time/frequency.ts'
import { isMarked } from '../../plan/time/grids.ts'
import {
  BUSINESS_DAY,
  customBusinessDay,
  DAY,
  FIELD_NAMES,
  type Fields,
  lastWeekOfMonth,
  monthBased,
  Offset,
  type Rule,
  relative,
  semiMonth,
  TICKS,
  week,
  weekOfMonth,
} from '../../plan/time/offsets.ts'
import type { Timestamp } from '../../plan/time/timestamp.ts'
import { normalized, wallOf } from '../../plan/time/zones.ts'
import { type Args, named, refuse } from '../core/args.ts'
import { callable, exported } from '../core/surface.ts'
import { installOnValues } from './holders.ts'
import { stamp, type TimeLike, toTimestamp } from './inputs.ts'

interface Steps {
  /** How many steps. */
  n?: number
  /** Also sets the time to midnight. */
  normalize?: boolean
}

/** A class of offsets. `ruleFor` takes its keywords and refuses the rest. */
function offsetClass<Options extends object>(name: string, ruleFor: (options: Options) => Rule) {
  const make = (...args: Args<Steps & Options, ['n', 'normalize']>): Offset => {
    const { n = 1, normalize = false, ...options } = named(args as Args<Steps, ['n', 'normalize']>, ['n', 'normalize'])
    if (!isInteger(n)) throw new TypeError(`\`n\` argument must be an integer, got <class '${typeName(n)}'>`)
    const rule = ruleFor(options as Options)
    if (n === 0 && name === 'LastWeekOfMonth') throw new ValueError('N cannot be 0')
    if (normalize && rule.nanos) throw new ValueError('Tick offset with `normalize=True` are not allowed.')
    return new Offset(rule, Number(n), normalize)
  }
  const isInstance = (value: unknown) => value instanceof Offset && (name === 'DateOffset' || value.rule.name === name)
  return Object.defineProperty(callable(name, {}, make), Symbol.hasInstance, { value: isInstance })
}

const plain = (rule: Rule) =>
  offsetClass(rule.name, (rest: object) => {
    refuse(rest)
    return rule
  })

function inRange(value: number, name: string, low: number, high: number): number {
  if (!isInteger(value) || value < low || value > high) throw new ValueError(`${name} must go from ${low} to ${high}`)
  return value
}

/** A class with one keyword of its own. */
function anchoredBy<Keyword extends string>(
  keyword: Keyword,
  initial: number,
  noun: string,
  [low, high]: readonly number[],
  ruleFor: (value: number) => Rule,
) {
  return offsetClass(ruleFor(initial).name, ({ [keyword]: value, ...rest }: Partial<Record<Keyword, number>>) => {
    refuse(rest)
    return ruleFor(inRange(value ?? initial, noun, low, high))
  })
}

const cycle = (code: string, initial: number) =>
  anchoredBy('startingMonth', initial, 'Month', [1, 12], (month) => monthBased(code, month))
const yearly = (code: string, initial: number) =>
  anchoredBy('month', initial, 'Month', [1, 12], (month) => monthBased(code, month))

export interface WorkingWeek {
  /** The working days, as 'Mon Tue Wed' or '1110000'. */
  weekmask?: string
  holidays?: Iterable<TimeLike>
}

export function workingWeek({ weekmask = '1111100', holidays = [], ...rest }: WorkingWeek): Rule {
  refuse(rest)
  const names = DAY_NAMES.map((name) => name.slice(0, 3))
  const isValid = new RegExp(`^([01]{7}|(\\s*(${names.join('|')}))+\\s*)$`).test(weekmask)
  const weekdays = names.flatMap((name, day) => (weekmask[day] === '1' || weekmask.includes(name) ? [day] : []))
  if (!isValid || weekdays.length === 0) throw new ValueError(`Invalid business day weekmask string "${weekmask}"`)
  return customBusinessDay(
    weekdays,
    Array.from(holidays, (day) => countOf('D', wallOf(toTimestamp(day))) as bigint),
  )
}

export type DateOffset = Offset
/** Moves times by calendar fields: `{ months: 1 }` adds a month, and `{ day: 1 }` sets the day. */
export const DateOffset = offsetClass('DateOffset', (fields: Fields) => {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined)
  for (const [name, value] of given) {
    if (!FIELD_NAMES.includes(name))
      throw new ValueError(`Invalid argument/s or bad combination of arguments: ['${name}']`)
    if (/^(years|months)$/.test(name) && !isInteger(value))
      throw new ValueError('Non-integer years and months are ambiguous and not currently supported.')
    if (!Number.isFinite(value)) throw new TypeError(`'${name}' must be a number, not ${typeName(value)}`)
  }
  if (fields.month !== undefined) inRange(fields.month, 'Month', 1, 12)
  return relative(Object.fromEntries(given))
})

const BusinessDay = plain(BUSINESS_DAY)
const CustomBusinessDay = offsetClass('CustomBusinessDay', workingWeek)
const [BusinessMonthBegin, BusinessMonthEnd] = [plain(monthBased('BMS', 1)), plain(monthBased('BME', 1))]

/** The classes of offsets. Each takes a number of steps first. */
export const offsets = {
  DateOffset,
  Nano: plain(TICKS.ns),
  Micro: plain(TICKS.us),
  Milli: plain(TICKS.ms),
  Second: plain(TICKS.s),
  Minute: plain(TICKS.min),
  Hour: plain(TICKS.h),
  Day: plain(DAY),
  BusinessDay,
  BDay: BusinessDay,
  CustomBusinessDay,
  CDay: CustomBusinessDay,
  Week: offsetClass('Week', ({ weekday = null, ...rest }: { weekday?: number | null }) => {
    refuse(rest)
    return week(weekday === null ? null : inRange(weekday, 'Day', 0, 6))
  }),
  WeekOfMonth: offsetClass(
    'WeekOfMonth',
    ({ week: number = 0, weekday = 0, ...rest }: { week?: number; weekday?: number }) => {
      refuse(rest)
      return weekOfMonth(inRange(number, 'Week', 0, 3), inRange(weekday, 'Day', 0, 6))
    },
  ),
  LastWeekOfMonth: anchoredBy('weekday', 0, 'Day', [0, 6], lastWeekOfMonth),
  SemiMonthBegin: anchoredBy('day_of_month', 15, 'day_of_month', [2, 27], (day) => semiMonth('S', day)),
  SemiMonthEnd: anchoredBy('day_of_month', 15, 'day_of_month', [1, 27], (day) => semiMonth('E', day)),
  MonthBegin: plain(monthBased('MS', 1)),
  MonthEnd: plain(monthBased('ME', 1)),
  BusinessMonthBegin,
  BMonthBegin: BusinessMonthBegin,
  BusinessMonthEnd,
  BMonthEnd: BusinessMonthEnd,
  QuarterBegin: cycle('QS', 3),
  QuarterEnd: cycle('QE', 3),
  BQuarterBegin: cycle('BQS', 3),
  BQuarterEnd: cycle('BQE', 3),
  HalfYearBegin: cycle('HYS', 1),
  HalfYearEnd: cycle('HYE', 6),
  BHalfYearBegin: cycle('BHYS', 1),
  BHalfYearEnd: cycle('BHYE', 6),
  YearBegin: yearly('YS', 1),
  YearEnd: yearly('YE', 12),
  BYearBegin: yearly('BYS', 1),
  BYearEnd: yearly('BYE', 12),
}

/** The longer paths by which pandas code reaches offsets. */
export const tseries = {
  offsets,
  frequencies: { to_offset: exported('to_offset', (freq: Frequency) => toOffset(freq)) },
}

abstract class OffsetMembers {
  /** The frequency string of one step. */
  get name(): string {
    return (this as unknown as Offset).withSteps(1).freqstr
  }

  /** Tells whether a time is one that the offset lands on. */
  is_on_offset(this: Offset, time: TimeLike): boolean {
    const value = toTimestamp(time)
    if (this.normalize && normalized(value).ticks !== value.ticks) return false
    return !this.rule.grid || isMarked(this.rule.grid, countOf('D', wallOf(value))) === 1n
  }

  /** The time itself if the offset lands on it, and otherwise the next that it does. */
  rollforward(this: Offset, time: TimeLike): Timestamp {
    return this.is_on_offset(time) ? toTimestamp(time) : stamp(this.move(toTimestamp(time), 1n))
  }

  /** The time itself if the offset lands on it, and otherwise the last before it. */
  rollback(this: Offset, time: TimeLike): Timestamp {
    return this.is_on_offset(time) ? toTimestamp(time) : stamp(this.move(toTimestamp(time), -1n))
  }
}

declare module '../../plan/time/offsets.ts' {
  interface Offset extends OffsetMembers {}
}

installOnValues(Offset, OffsetMembers)
