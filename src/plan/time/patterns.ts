// Reading times by a format: a regular expression that JavaScript and the engine both run, and the time that its groups spell.
import { UNIT_DIGITS } from '../dtypes.ts'
import { ValueError } from '../errors.ts'
import type { TimeUnit } from '../value.ts'
import {
  DAY_NAMES,
  daysOfDate,
  MONTH_NAMES,
  monthLength,
  monthNumber,
  per,
  secondsOfClock,
  weekdayOf,
} from './calendar.ts'
import {
  atMost,
  below,
  both,
  concat,
  equal,
  fractionOf,
  type Int,
  minus,
  mod,
  numberOf,
  plus,
  sum,
  type Text,
  times,
  when,
  wordNumber,
} from './terms.ts'

export interface Pattern {
  /** Matches from the start of the text, whatever its case. */
  readonly source: string
  /** The directive that each group stands for. */
  readonly fields: readonly string[]
}

const lower = (names: readonly string[], length?: number) => names.map((name) => name.slice(0, length).toLowerCase())
const [MONTHS, SHORT_MONTHS] = [lower(MONTH_NAMES), lower(MONTH_NAMES, 3)]
const [DAYS, SHORT_DAYS] = [lower(DAY_NAMES), lower(DAY_NAMES, 3)]

const GROUPS: Readonly<Record<string, string>> = {
  Y: '\\d{4}',
  G: '\\d{4}',
  y: '\\d\\d',
  m: '1[0-2]|0[1-9]|[1-9]',
  d: '3[01]|[12]\\d|0[1-9]|[1-9]| [1-9]',
  j: '36[0-6]|3[0-5]\\d|[12]\\d\\d|0[1-9]\\d|00[1-9]|[1-9]\\d|0[1-9]|[1-9]',
  H: '2[0-3]|[01]\\d|\\d',
  I: '1[0-2]|0[1-9]|[1-9]',
  M: '[0-5]\\d|\\d',
  S: '6[01]|[0-5]\\d|\\d',
  f: '\\d+',
  p: 'am|pm',
  B: MONTHS.join('|'),
  b: SHORT_MONTHS.join('|'),
  A: DAYS.join('|'),
  a: SHORT_DAYS.join('|'),
  U: '5[0-3]|[0-4]\\d|\\d',
  W: '5[0-3]|[0-4]\\d|\\d',
  V: '5[0-3]|0[1-9]|[1-4]\\d|[1-9]',
  w: '[0-6]',
  u: '[1-7]',
  Z: 'UTC|GMT',
}

// Guessed formats also have %q, a quarter, and %o, a two-digit year that lies within 50 years of today.
const GUESSED_GROUPS: Readonly<Record<string, string>> = { ...GROUPS, q: '[1-4]', o: '\\d\\d' }
const ZONE = '(Z|[+-])([01]\\d|2[0-3])?:?([0-5]\\d)?'
const ZONE_FIELDS = ['z', 'zH', 'zM']
const SHORTHANDS: Readonly<Record<string, string>> = { c: '%a %b %d %H:%M:%S %Y', x: '%m/%d/%y', X: '%H:%M:%S' }

export function patternOf(format: string, isGuessed = false): Pattern {
  const groups = isGuessed ? GUESSED_GROUPS : GROUPS
  const fields: string[] = []
  const expanded = format.replace(/%[\s\S]/g, (directive) => SHORTHANDS[directive[1]] ?? directive)
  const source = expanded.replace(/%[\s\S]?|\s+|[\\^$.*+?()[\]{}|]/g, (piece) => {
    if (piece[0] !== '%') return piece.trim() ? `\\${piece}` : '\\s+'
    const letter = piece[1]
    if (letter === '%') return '%'
    if (!letter) throw new ValueError(`stray % in format '${format}'`)
    if (!groups[letter] && letter !== 'z') throw new ValueError(`'${letter}' is a bad directive in format '${format}'`)
    if (fields.includes(letter)) throw new ValueError(`'%${letter}' occurs twice in format '${format}'`)
    fields.push(...(letter === 'z' ? ZONE_FIELDS : [letter]))
    return letter === 'z' ? ZONE : `(${groups[letter]})`
  })
  return { source, fields }
}

const group = (letter: string) => `(${GROUPS[letter]})`
/** A field after its separator, or else with both of its digits. */
const next = (separator: string, letter: string) =>
  `(?:${separator}${group(letter)}|(${GROUPS[letter].replace(/\|(\[1-9\]|\\d| \[1-9\])(?=\||$)/g, '')}))`
const CLOCK = `(?:[T ]${group('H')}(?:${next(':', 'M')}(?:${next(':', 'S')}(?:[.,]${group('f')})?)?)?\\s*(?:${ZONE})?)?\\s*`
const CLOCK_FIELDS = ['H', 'M', 'M', 'S', 'S', 'f', ...ZONE_FIELDS]

/** Any ISO 8601 date, with as much of the time as it has. */
export const ISO: Pattern = {
  source: `\\s*${group('Y')}(?:${next('[-/. ]', 'm')}(?:${next('[-/. ]', 'd')}${CLOCK})?)?`,
  fields: ['Y', 'm', 'm', 'd', 'd', ...CLOCK_FIELDS],
}

export const MONTH_FIRST: Pattern = {
  source: `\\s*${group('m')}[-/.]${group('d')}[-/.]${group('Y')}${CLOCK}`,
  fields: ['m', 'd', 'Y', ...CLOCK_FIELDS],
}

export interface Reading {
  /** What the clock reads, in ticks. */
  readonly wall: Int
  /** Seconds ahead of UTC. */
  readonly offset: Int
  readonly hasZone: Int
  /** False for a day that its month lacks. */
  readonly isReal: Int
}

/** The time that the groups of a match spell. A group that took no part is empty. */
export function readingOf({ fields }: Pattern, groups: readonly Text[], unit: TimeUnit): Reading {
  const has = (field: string) => fields.includes(field)
  const text = (field: string): Text =>
    concat(...groups.filter((_, i) => fields[i] === field).map((found) => found ?? ''))
  const number = (field: string) => numberOf(text(field))
  const orFirst = (value: Int) => plus(value, equal(value, 0))

  const yearFrom = (earliest: number, field: string) => plus(mod(minus(number(field), earliest), 100), earliest)
  let year = has('Y') ? number('Y') : has('y') ? yearFrom(1969, 'y') : 1900n
  if (has('o')) year = yearFrom(new Date().getFullYear() - 50, 'o')
  let month = orFirst(sum(number('m'), wordNumber(MONTHS, text('B')), wordNumber(SHORT_MONTHS, text('b'))))
  if (has('q')) month = minus(times(number('q'), 3), 2)
  const day = orFirst(number('d'))
  let days = daysOfDate(year, month, day)

  const weekday = has('w')
    ? plus(number('w'), 6)
    : minus(sum(number('u'), wordNumber(DAYS, text('A')), wordNumber(SHORT_DAYS, text('a'))), 1)
  const hasWeekday = ['w', 'u', 'A', 'a'].some(has)
  if (has('j')) days = daysOfDate(year, 1n, number('j'))
  else if (has('G') || has('V')) {
    if (!has('G') || !has('V') || !hasWeekday)
      throw new ValueError("The ISO directives '%G' and '%V' go together, and with a weekday")
    const fourth = daysOfDate(number('G'), 1n, 4n)
    days = sum(minus(fourth, weekdayOf(fourth)), times(minus(number('V'), 1), 7), mod(weekday, 7))
  } else if (hasWeekday && (has('U') || has('W'))) {
    const [field, startsOn] = has('U') ? ['U', 6] : ['W', 0]
    const newYear = daysOfDate(year, 1n, 1n)
    const lead = mod(minus(startsOn, weekdayOf(newYear)), 7)
    const weeks = when(both(equal(number(field), 0), equal(lead, 0)), 0, minus(number(field), 1))
    days = sum(newYear, lead, times(weeks, 7), mod(minus(weekday, startsOn), 7))
  }

  const hour = has('I') ? plus(mod(number('I'), 12), times(wordNumber(['pm'], text('p')), 12)) : number('H')
  const seconds = secondsOfClock(days, hour, number('M'), number('S'))
  const ahead = secondsOfClock(0n, number('zH'), number('zM'), 0n)
  return {
    wall: plus(times(seconds, per('s', unit)), fractionOf(text('f'), UNIT_DIGITS[unit])),
    offset: when(equal(wordNumber(['-'], text('z')), 1), minus(0, ahead), ahead),
    hasZone: has('Z') ? 1n : below(0, wordNumber(['z', '+', '-'], text('z'))),
    isReal: both(atMost(day, monthLength(monthNumber(year, month))), below(0, year)),
  }
}
