// Time zones: from instants to what clocks read, and back.
import { KeyError } from '../errors.ts'
import { repr } from '../scalars.ts'
import { countOf, NANOS, per, type Ticks, weekdayOf } from './calendar.ts'
import {
  both,
  div,
  either,
  equal,
  formula,
  guarded,
  type Int,
  MISSING,
  minus,
  mod,
  negated,
  plus,
  type Text,
  times,
  unequal,
  when,
} from './terms.ts'
import { clockText, offsetText } from './text.ts'

/** Instants, counted from 1970 in UTC. With no zone they are what a clock reads. */
export interface Times extends Ticks {
  readonly tz?: string
}

const FIXED = /^(?:UTC|GMT)?([+-])([01]?\d|2[0-3]):?([0-5]\d)(?::([0-5]\d))?$/

function fixedOffset(tz: string): bigint | undefined {
  if (tz === 'UTC' || tz === 'GMT') return 0n
  const [, sign, hours, minutes, seconds = 0] = FIXED.exec(tz) ?? []
  return sign ? BigInt(Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))) : undefined
}

/** The name of the zone that is always some seconds ahead of UTC. */
export const fixedZone = (seconds: bigint): string => (seconds === 0n ? 'UTC' : `UTC${offsetText(seconds, ':')}`)

const formatters = new Map<string, Intl.DateTimeFormat>()

function formatterOf(tz: string): Intl.DateTimeFormat {
  try {
    if (!formatters.has(tz))
      formatters.set(tz, new Intl.DateTimeFormat('en-US', { timeZone: tz, timeZoneName: 'longOffset' }))
  } catch (cause) {
    throw new KeyError(repr(`No time zone found with key ${tz}`), { cause })
  }
  return formatters.get(tz) as Intl.DateTimeFormat
}

/** Checks a user's zone and gives its name in dtypes. */
export function zoneNamed(tz: unknown): string {
  if (typeof tz !== 'string')
    throw new TypeError(`A time zone is named by text, such as 'Europe/Paris', not by ${repr(tz)}`)
  if (tz === 'utc' || tz === 'Z') return 'UTC'
  if (FIXED.test(tz)) return fixedZone(fixedOffset(tz) as bigint)
  // Intl ignores case, but pandas and the engine do not.
  const known = formatterOf(tz).resolvedOptions().timeZone
  if ((known !== tz && known.toLowerCase() === tz.toLowerCase()) || /(^|\/)[a-z]/.test(tz))
    throw new KeyError(repr(`No time zone found with key ${tz}`))
  return tz
}

function knownOffset(seconds: bigint, tz: string): bigint {
  const text = formatterOf(tz).format(Number(seconds) * 1000)
  return fixedOffset(text.slice(text.indexOf('GMT'))) as bigint
}

/** Seconds by which a zone's clocks are ahead of UTC at an instant. */
export function offsetAt(seconds: Int, tz: string): Int {
  const fixed = fixedOffset(tz)
  if (fixed !== undefined) return fixed
  if (typeof seconds === 'bigint') return knownOffset(seconds, tz)
  const local = formula("toTimeZone(reinterpret(toInt64($0), 'DateTime64(0, ''UTC'')'), $1)", seconds, tz)
  const offset = formula('toInt64(timezoneOffset($0))', local)
  // In a zone that has crossed the date line the engine's offset can be a day out, though its weekday is right.
  const drift = [-(2n ** 31n), 2n ** 31n].map((moment) =>
    Math.abs(Number(knownOffset(moment, tz) - knownOffset(0n, tz))),
  )
  if (Math.max(...drift) < 12 * 3600) return offset
  const daysOut = minus(formula('toInt64(toDayOfWeek($0))', local), weekdayOf(div(plus(seconds, offset), 86_400)))
  return plus(offset, times(minus(mod(daysOut, 7), 1), 86_400))
}

/** What clocks read at some instants. */
export function wallOf(instants: Times): Ticks {
  const { ticks, unit, tz } = instants
  return { ticks: tz ? plus(ticks, times(offsetAt(countOf('s', instants), tz), per('s', unit))) : ticks, unit }
}

export interface ClockChanges {
  /** For a reading that occurs twice. A condition picks the first, in summer time, where it holds. */
  readonly ambiguous?: 'raise' | 'NaT' | Int
  /** For a reading that clocks skip. A number moves it by that many nanoseconds. */
  readonly nonexistent?: 'raise' | 'NaT' | 'shift_forward' | 'shift_backward' | bigint
}

/** The offsets a day before and after a reading, and whether each explains it. */
function candidates(wall: Ticks, tz: string) {
  const seconds = countOf('s', wall)
  const [before, after] = [-86_400, 86_400].map((step) => offsetAt(plus(seconds, step), tz))
  const [fitsBefore, fitsAfter] = [before, after].map((offset) => equal(offsetAt(minus(seconds, offset), tz), offset))
  return { before, after, fitsBefore, fitsAfter, occursTwice: both(fitsBefore, fitsAfter, unequal(before, after)) }
}

export const isAmbiguous = (wall: Ticks, tz: string): Int => candidates(wall, tz).occursTwice

/** The instants at which a zone's clocks read `wall`. */
export function localized(
  wall: Ticks,
  tz: string | undefined,
  { ambiguous = 'raise', nonexistent = 'raise' }: ClockChanges = {},
): Times {
  const { ticks, unit } = wall
  if (!tz) return { ticks, unit }
  const instant = (reading: Int, offset: Int) => minus(reading, times(offset, per('s', unit)))
  const fixed = fixedOffset(tz)
  if (fixed !== undefined) return { ticks: instant(ticks, fixed), unit, tz }
  const { before, after, fitsBefore, fitsAfter, occursTwice } = candidates(wall, tz)
  const takesFirst =
    typeof ambiguous === 'string' ? fitsBefore : both(fitsBefore, either(ambiguous, negated(fitsAfter)))
  let result = instant(ticks, when(takesFirst, before, after))

  const isSkipped = negated(either(fitsBefore, fitsAfter))
  const hour = minus(ticks, mod(ticks, per('h', unit)))
  if (nonexistent === 'shift_forward') result = when(isSkipped, instant(plus(hour, per('h', unit)), after), result)
  else if (nonexistent === 'shift_backward') result = when(isSkipped, instant(minus(hour, 1), before), result)
  else if (nonexistent === 'NaT') result = when(isSkipped, MISSING, result)
  else if (nonexistent === 'raise') {
    const advice = " is a nonexistent time due to daylight savings time. Try using the 'nonexistent' argument."
    result = guarded(isSkipped, 'ValueError', () => [clockText(wall), advice], result)
  } else {
    const moved = when(isSkipped, plus(ticks, nonexistent / NANOS[unit]), ticks)
    return localized({ ticks: moved, unit }, tz, { ambiguous })
  }

  if (ambiguous === 'NaT') result = when(occursTwice, MISSING, result)
  else if (ambiguous === 'raise') {
    const message = () => ['Cannot infer dst time from ', clockText(wall), ", try using the 'ambiguous' argument"]
    result = guarded(occursTwice, 'ValueError', message, result)
  }
  return { ticks: result, unit, tz }
}

/** Changes what the clock reads, in the same zone. */
export function onWall(instants: Times, change: (wall: Ticks) => Int, changes?: ClockChanges): Times {
  return localized({ ticks: change(wallOf(instants)), unit: instants.unit }, instants.tz, changes)
}

/** The midnight that starts each day. */
export function normalized(instants: Times, changes?: ClockChanges): Times {
  return onWall(instants, ({ ticks, unit }) => minus(ticks, mod(ticks, per('D', unit))), changes)
}

// Intl knows a zone's letters only in the locales that use them.
const LETTER_LOCALES = ['en-US', 'en-GB', 'en-AU', 'en-IN', 'en-NZ', 'en-ZA', 'ja-JP']

function knownLetters(seconds: bigint, tz: string): string {
  const names = LETTER_LOCALES.map(
    (locale) =>
      new Intl.DateTimeFormat(locale, { timeZone: tz, timeZoneName: 'short' })
        .formatToParts(Number(seconds) * 1000)
        .find((part) => part.type === 'timeZoneName')?.value,
  )
  return (
    names.find((name) => /^[A-Z]+$/.test(name ?? '')) ??
    (offsetText(knownOffset(seconds, tz), '') as string).replace(/00$/, '')
  )
}

/** A zone's abbreviation, such as EDT. A column gets those of today's winter and summer, and otherwise the offset. */
export function zoneLetters(seconds: Int, tz: string): Text {
  if (fixedOffset(tz) !== undefined) return tz
  if (typeof seconds === 'bigint') return knownLetters(seconds, tz)
  const offset = offsetAt(seconds, tz)
  const seasons = [0, 6].map((month) => BigInt(Date.UTC(new Date().getFullYear(), month) / 1000))
  return seasons.reduce(
    (other, season) => when(equal(offset, knownOffset(season, tz)), knownLetters(season, tz), other),
    offsetText(offset, ''),
  )
}
