// Reading one text as a time.
import { ValueError } from '../errors.ts'
import type { TimeUnit } from '../value.ts'
import { NANOS } from './calendar.ts'
import { type DateOrder, guessFormat, MAX_LENGTH, unknownFormat } from './guess.ts'
import { ISO, type Pattern, patternOf, readingOf } from './patterns.ts'

/** The texts that stand for a missing time. */
export const NAT_TEXTS: readonly string[] = ['', 'NaT', 'nat', 'NAT', 'nan', 'NaN', 'NAN']

export type Resolution =
  'year' | 'quarter' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'millisecond' | 'microsecond' | 'nanosecond'

export interface ReadTime {
  /** What the clock reads, in ticks. */
  readonly wall: bigint
  readonly unit: TimeUnit
  /** Seconds ahead of UTC, when the text says. */
  readonly offset?: bigint
  /** The smallest part that the text names. */
  readonly resolution: Resolution
}

const RESOLUTIONS: readonly (readonly [fields: string, Resolution])[] = [
  ['S', 'second'],
  ['M', 'minute'],
  ['HI', 'hour'],
  ['dj', 'day'],
  ['mbB', 'month'],
  ['q', 'quarter'],
]

/** Reads text that a pattern matches whole. */
export function readWith(pattern: Pattern, text: string): ReadTime | undefined {
  const groups = new RegExp(`^${pattern.source}$`, 'i').exec(text)?.slice(1)
  if (!groups) return undefined
  const present = pattern.fields.filter((_, i) => groups[i])
  const places = groups[pattern.fields.indexOf('f')]?.length ?? 0
  const unit = places > 6 ? 'ns' : 'us'
  const { wall, offset, hasZone, isReal } = readingOf(pattern, groups, unit)
  if (!isReal) throw new ValueError(`day is out of range for month: ${text}`)
  const named = RESOLUTIONS.find(([fields]) => present.some((field) => fields.includes(field)))?.[1] ?? 'year'
  const resolution = places > 6 ? 'nanosecond' : places > 3 ? 'microsecond' : places > 0 ? 'millisecond' : named
  return { wall: wall as bigint, unit, offset: hasZone ? (offset as bigint) : undefined, resolution }
}

/** What this machine's clock reads, in microseconds. */
export function wallNow(): bigint {
  const now = new Date()
  return BigInt(now.getTime() - now.getTimezoneOffset() * 60_000) * 1000n
}

/** Reads a time in whatever format it seems to have. */
export function readTime(given: string, order: DateOrder = {}): ReadTime {
  const text = given.trim()
  if (text.length > MAX_LENGTH) throw unknownFormat(`${text.slice(0, MAX_LENGTH)}...`)
  const isoTime = order.dayfirst || !/^\d{4}-\d\d-\d\d/.test(text) ? undefined : readWith(ISO, text)
  if (isoTime) return isoTime
  const { format } = guessFormat(text, order)
  const time = readWith(patternOf(format, true), text)
  if (!time) throw unknownFormat(given)
  if (/%[Yyodb]/i.test(format)) return time
  // A time of day alone is today's.
  const day = NANOS.D / NANOS[time.unit]
  const today = (wallNow() * NANOS.us) / NANOS.D
  return { ...time, wall: today * day + (((time.wall % day) + day) % day) }
}
