// Times and lengths of time as text.
import { UNIT_DIGITS } from '../dtypes.ts'
import { NotImplementedError } from '../errors.ts'
import type { TimeUnit } from '../value.ts'
import {
  countOf,
  DAY_NAMES,
  dayOf,
  dayOfYear,
  isoCalendar,
  MONTH_NAMES,
  monthOf,
  partOf,
  type Ticks,
  weekdayOf,
  yearOf,
} from './calendar.ts'
import { abs, below, concat, digits, div, equal, type Int, minus, mod, pick, plus, type Text, when } from './terms.ts'

/** An offset from UTC as +01:00, or with another separator. */
export function offsetText(seconds: Int, separator: string): Text {
  const size = abs(seconds)
  const rest = when(equal(mod(size, 60), 0), '', concat(separator, digits(mod(size, 60), 2)))
  return concat(
    when(below(seconds, 0), '-', '+'),
    digits(div(size, 3600), 2),
    separator,
    digits(mod(div(size, 60), 60), 2),
    rest,
  )
}

/** The part below the second, with its point: to the digits of `shown`, or else none, six or nine as each value needs. */
export function fractionText(value: Ticks, shown?: TimeUnit): Text {
  const to = (unit: TimeUnit) => (unit === 's' ? '' : concat('.', digits(partOf(unit, 's', value), UNIT_DIGITS[unit])))
  if (shown) return to(shown)
  return when(equal(partOf('ns', 's', value), 0), '', when(equal(partOf('ns', 'us', value), 0), to('us'), to('ns')))
}

/** A clock's reading as Python shows it. */
export function clockText(wall: Ticks, separator = ' ', shown?: TimeUnit): Text {
  return concat(dateText(countOf('D', wall)), separator, timeText(wall, shown))
}

export const dateText = (days: Int): Text =>
  concat(digits(yearOf(days), 4), '-', digits(monthOf(days), 2), '-', digits(dayOf(days), 2))
export const timeText = (wall: Ticks, shown?: TimeUnit): Text =>
  concat(strftime(wall, '%H:%M:%S'), fractionText(wall, shown))

export function lengthText(length: Ticks, shown?: TimeUnit): Text {
  return concat(
    digits(countOf('D', length)),
    when(below(length.ticks, 0), ' days +', ' days '),
    timeText(length, shown),
  )
}

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  x: '%m/%d/%y',
  F: '%Y-%m-%d',
  T: '%H:%M:%S',
  X: '%H:%M:%S',
  R: '%H:%M',
  r: '%I:%M:%S %p',
  h: '%b',
  n: '\n',
  t: '\t',
}

const short = (names: readonly string[]) => names.map((name) => name.slice(0, 3))

/** Formats a clock's reading by C's directives. `extra` gives those that the reading alone cannot, such as %z. */
export function strftime(wall: Ticks, format: string, extra: Readonly<Record<string, () => Text>> = {}): Text {
  const days = countOf('D', wall)
  const hour = partOf('h', 'D', wall)
  const hourOfTwelve = () => plus(mod(plus(hour, 11), 12), 1)
  const week = (weekday: Int) => div(minus(plus(dayOfYear(days), 6), weekday), 7)
  const fromSunday = () => mod(plus(days, 4), 7)
  const numbers: Record<string, () => [value: Int, width: number, fill?: string]> = {
    Y: () => [yearOf(days), 0],
    y: () => [mod(yearOf(days), 100), 2],
    C: () => [div(yearOf(days), 100), 2],
    m: () => [monthOf(days), 2],
    d: () => [dayOf(days), 2],
    e: () => [dayOf(days), 2, ' '],
    j: () => [dayOfYear(days), 3],
    H: () => [hour, 2],
    k: () => [hour, 2, ' '],
    I: () => [hourOfTwelve(), 2],
    l: () => [hourOfTwelve(), 2, ' '],
    M: () => [partOf('min', 'h', wall), 2],
    S: () => [partOf('s', 'min', wall), 2],
    f: () => [partOf('us', 's', wall), 6],
    s: () => [countOf('s', wall), 0],
    w: () => [fromSunday(), 1],
    u: () => [isoCalendar(days).day, 1],
    U: () => [week(fromSunday()), 2],
    W: () => [week(weekdayOf(days)), 2],
    V: () => [isoCalendar(days).week, 2],
    G: () => [isoCalendar(days).year, 0],
    g: () => [mod(isoCalendar(days).year, 100), 2],
  }
  const words: Record<string, () => Text> = {
    A: () => pick(DAY_NAMES, weekdayOf(days)),
    a: () => pick(short(DAY_NAMES), weekdayOf(days)),
    B: () => pick(MONTH_NAMES, minus(monthOf(days), 1)),
    b: () => pick(short(MONTH_NAMES), minus(monthOf(days), 1)),
    p: () => when(below(hour, 12), 'AM', 'PM'),
    P: () => when(below(hour, 12), 'am', 'pm'),
    z: () => '',
    Z: () => '',
    '%': () => '%',
    ...extra,
  }
  const expand = (piece: string): Text => {
    const [, flag, letter] = /^%([-_0^#:]?)([\s\S])$/.exec(piece) ?? []
    if (!letter) return piece
    if (flag === ':' && words[':z'] && letter === 'z') return words[':z']()
    if (/[\^#:]/.test(flag)) throw new NotImplementedError(`strftime does not support '${piece}'`)
    if (words[letter]) return words[letter]()
    if (SHORTHANDS[letter]) return strftime(wall, SHORTHANDS[letter])
    if (!numbers[letter]) return piece
    const [value, width, fill] = numbers[letter]()
    return digits(value, flag === '-' ? 0 : width, { _: ' ', 0: '0' }[flag] ?? fill)
  }
  return concat(...format.split(/(%[-_0^#:]?[\s\S])/).map(expand))
}
