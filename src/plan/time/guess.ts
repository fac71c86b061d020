// Telling the format of a date from one example.
import { ValueError } from '../errors.ts'
import { DAY_NAMES, MONTH_NAMES } from './calendar.ts'

export interface DateOrder {
  readonly dayfirst?: boolean
  readonly yearfirst?: boolean
}

export interface Guess {
  readonly format: string
  /** pandas would hold a whole column to this format. Otherwise it reads each value by itself. */
  readonly binds: boolean
  /** Set when nothing but the values tells the day from the month. */
  readonly leadsWith?: 'day' | 'month'
}

// No date is longer, and the bound keeps the cost of the expressions below small.
export const MAX_LENGTH = 100

const CLOCK = /(?<![\d:])(?<![\d:][+-])(\d\d?)(?:(:\d\d?)(?:(:\d\d?)([.,]\d+)?)?(\s*[ap]m\b)?|(\s*[ap]m\b))/i
const COMPACT_CLOCK = /(?<=^\s*\d{4}(?:[-/]\d\d?[-/]\d\d?[T ]|\d{4}[T ]?))(\d\d)(\d\d)?(\d\d)?(\.\d+)?(?!\d)/
const ZONE = /^(\s*)(?:(UTC|GMT)(?![+-])|Z\b|[+-]\d\d(?::?\d\d)?)/

export const unknownFormat = (text: string): ValueError =>
  new ValueError(`Unknown datetime string format, unable to parse: ${text}`)

/** Replaces the time of day and zone by their directives. */
function withClock(text: string): string {
  const spelt = CLOCK.exec(text)
  const found = spelt ?? COMPACT_CLOCK.exec(text)
  if (!found) return text
  const [whole, hour, minute, second, fraction, half = found[6]] = found
  if (Number(hour) > 23) throw new ValueError(`hour must be in 0..23: ${text}`)
  if (Number(minute?.replace(':', '')) > 59) throw new ValueError(`minute must be in 0..59: ${text}`)
  if (Number(second?.replace(':', '')) > 59) throw new ValueError(`second must be in 0..59: ${text}`)
  const colon = spelt ? ':' : ''
  const clock = [
    half && Number(hour) >= 1 && Number(hour) <= 12 ? '%I' : '%H',
    minute && `${colon}%M`,
    second && `${colon}%S`,
    fraction && `${fraction[0]}%f`,
    half && `${half.slice(0, -2)}%p`,
  ]
  const rest = text.slice(found.index + whole.length).replace(ZONE, (_, space, name) => `${space}${name ? '%Z' : '%z'}`)
  return `${text.slice(0, found.index)}${clock.join('')}${rest}`
}

function directiveOfWord(word: string): string | undefined {
  const names = (list: readonly string[], length?: number) =>
    list.some((name) => name.slice(0, length).toLowerCase() === word.toLowerCase())
  if (names(MONTH_NAMES)) return '%B'
  if (names(MONTH_NAMES, 3)) return '%b'
  if (names(DAY_NAMES)) return '%A'
  if (names(DAY_NAMES, 3)) return '%a'
  if (/^sept$/i.test(word)) return '%bt'
  return /^(T|st|nd|rd|th|of|at|on)$/i.test(word) ? word : undefined
}

/** What each number of a date stands for, as letters in their order. */
function rolesOf(
  numbers: readonly string[],
  hasMonth: boolean,
  { dayfirst, yearfirst }: DateOrder,
): string | undefined {
  const [a, b, c] = numbers.map(Number)
  const isYear = numbers.map((number) => number.length > 2 || Number(number) > 31)
  if (hasMonth) {
    if (numbers.length === 1) return isYear[0] ? 'Y' : 'd'
    return numbers.length === 2 ? (isYear[0] || (yearfirst && !isYear[1]) ? 'Yd' : 'dY') : undefined
  }
  if (numbers.length === 1) return numbers[0].length === 4 ? 'Y' : undefined
  if (numbers.length === 2) return isYear[0] ? 'Ym' : isYear[1] ? 'mY' : undefined
  if (numbers.length !== 3) return undefined
  if (isYear[0] || (yearfirst && !isYear[2] && b <= 12)) return dayfirst && c <= 12 ? 'Ydm' : 'Ymd'
  return a > 12 || (dayfirst && b <= 12) ? 'dmY' : 'mdY'
}

/** The format that a text seems to have. Text that is no date is a ValueError. */
export function guessFormat(text: string, order: DateOrder = {}): Guess {
  if (text.length > MAX_LENGTH || /[^\w\s,./:+'-]|_/.test(text)) throw unknownFormat(text)
  const quarter = /^(?:(\d\d|\d{4})(-?)Q[1-4]|[1-4]Q(-?)(\d\d|\d{4}))$/i.exec(text)
  if (quarter) {
    const year = (quarter[1] ?? quarter[4]).length === 4 ? '%Y' : '%y'
    return { format: quarter[1] ? `${year}${quarter[2]}Q%q` : `%qQ${quarter[3]}${year}`, binds: false }
  }
  const numbers: string[] = []
  const outline = withClock(text).replace(/%.|\d+|[a-z]+/gi, (token) => {
    if (token[0] === '%') return token
    if (!/\d/.test(token)) return directiveOfWord(token) ?? '?'
    const year = token.length === 8 ? 4 : token.length === 6 ? 2 : 0
    const parts = year ? [token.slice(0, year), token.slice(year, year + 2), token.slice(year + 2)] : [token]
    numbers.push(...parts)
    return '#'.repeat(parts.length)
  })
  const isOnlyClock = numbers.length === 0 && /^\s*%[HI]/.test(outline)
  const roles = isOnlyClock ? '' : rolesOf(numbers, /%b/i.test(outline), order)
  if (roles === undefined || outline.includes('?') || /(%.).*\1/.test(outline)) throw unknownFormat(text)
  const numberFor = (role: string) => (roles.includes(role) ? Number(numbers[roles.indexOf(role)]) : 1)
  if (numberFor('m') < 1 || numberFor('m') > 12) throw new ValueError(`month must be in 1..12: ${text}`)
  if (numberFor('d') < 1 || numberFor('d') > 31) throw new ValueError(`day is out of range for month: ${text}`)
  const directives = [...roles].map((role, i) => (role === 'Y' && numbers[i].length === 2 ? '%o' : `%${role}`))
  const format = outline.replace(/#/g, () => directives.shift() as string)
  const isWhole = (format.includes('%Y') && format.includes('%d')) || /^%Y(-%m)?$/.test(format)
  const leadsWith = roles === 'dmY' ? 'day' : roles === 'mdY' ? 'month' : undefined
  return { format, binds: isWhole && !/\dpm|\spm/i.test(text), leadsWith }
}
