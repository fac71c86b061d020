// Decimal digits as the nearest float, without making a string of them.

/** A whole number of this many digits is exact as a float. */
export const EXACT_DIGITS = 15

// The powers of ten that are exact.
const POWERS = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`))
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
 * `head` is the first `EXACT_DIGITS` of them, and `tail` the others.
 */
export function nearestFloat(head: number, tail: number, digits: number, exponent: number): number {
  if (exponent <= -POWERS.length || exponent >= POWERS.length) return Number.NaN
  if (digits <= EXACT_DIGITS) return exponent < 0 ? head / POWERS[-exponent] : head * POWERS[exponent]
  if (digits > 2 * EXACT_DIGITS || exponent > 0) return Number.NaN
  return longQuotient(head, tail, POWERS[digits - EXACT_DIGITS], POWERS[0 - exponent])
}

/** The low 32 bits of the whole number that up to 19 digits spell. */
export const lowHalf = (head: number, tail: number, digits: number): number =>
  (Math.imul(head, POWERS[Math.max(digits - EXACT_DIGITS, 0)]) + tail) | 0

/** The high 32 bits of a whole number, from its low ones and the nearest float. */
export const highHalf = (nearest: number, low: number): number => Math.round((nearest - (low >>> 0)) / 2 ** 32)
