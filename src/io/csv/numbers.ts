// Decimal digits as the nearest float, without making a string of them.

/** A whole number of this many digits is exact as a float. */
export const EXACT_DIGITS = 15

/** The powers of ten that are exact. */
export const POWERS = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`))
const SPLITTER = 2 ** 27 + 1

/** What rounding took from the product of two floats (Dekker's method). */
function productError(a: number, b: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a)
  const bHigh = SPLITTER * b - (SPLITTER * b - b)
  const aLow = a - aHigh
  const bLow = b - bHigh
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow
}

/** Divides with twice a float's precision. That settles the rounding unless the result is all but halfway between two floats. */
function longQuotient(head: number, tail: number, shift: number, divisor: number): number {
  const product = head * shift
  const sum = product + tail
  const lost = productError(head, shift) + (tail - (sum - product))
  const quotient = sum / divisor
  const rest = (sum - quotient * divisor - productError(quotient, divisor) + lost) / divisor
  const result = quotient + rest * (1 + 2 ** -30)
  return result === quotient + rest * (1 - 2 ** -30) ? result : Number.NaN
}

/**
 * The float nearest to some digits times ten to the `exponent`, or NaN when that takes a full parser.
 * `head` is up to `EXACT_DIGITS` of them, and `tail` the others.
 */
export function nearestFloat(head: number, tail: number, tailDigits: number, exponent: number): number {
  if (tailDigits > EXACT_DIGITS || exponent <= -POWERS.length || exponent >= POWERS.length) return Number.NaN
  const whole = head * POWERS[tailDigits] + tail
  if (whole < 2 ** 53) return exponent < 0 ? whole / POWERS[-exponent] : whole * POWERS[exponent]
  return exponent > 0 ? Number.NaN : longQuotient(head, tail, POWERS[tailDigits], POWERS[0 - exponent])
}

/** The most digits that `digitsBefore` reads. */
export const MAX_RUN = 8

const ZEROS = 0x30303030
// For each count of digits, which of the last four bytes and of the four before them are digits.
const maskOf = (count: number) => (count > 0 ? -1 << (32 - 8 * Math.min(count, 4)) : 0)
const LAST_MASKS = Int32Array.from({ length: MAX_RUN + 1 }, (_, count) => maskOf(count))
const FIRST_MASKS = Int32Array.from({ length: MAX_RUN + 1 }, (_, count) => maskOf(count - 4))

/** Joins the digits in four bytes: into two pairs, and those into one number. */
const joined = (word: number): number => Math.imul((Math.imul(word, 2561) >>> 8) & 0x00ff00ff, 6553601) >>> 16

/** The number that the `count` bytes before `end` spell, or -1. It has no loop, whose end the processor would guess wrongly. */
export function digitsBefore(view: DataView, end: number, count: number): number {
  if (count > MAX_RUN || end < MAX_RUN) return -1
  const first = (view.getInt32(end - 8, true) ^ ZEROS) & FIRST_MASKS[count]
  const last = (view.getInt32(end - 4, true) ^ ZEROS) & LAST_MASKS[count]
  const aboveNine = ((first + 0x76767676) | first | (last + 0x76767676) | last) & 0x80808080
  return aboveNine ? -1 : joined(first) * 10_000 + joined(last)
}

/** The low 32 bits of the whole number that up to 19 digits spell. */
export const lowHalf = (head: number, tail: number, tailDigits: number): number =>
  (Math.imul(head, POWERS[tailDigits]) + tail) | 0

/** The high 32 bits of a whole number, from its low ones and the nearest float. */
export const highHalf = (nearest: number, low: number): number => Math.round((nearest - (low >>> 0)) / 2 ** 32)
