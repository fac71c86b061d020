// Whole numbers and text that are either known now or a formula over columns. Calendar rules are written once with
// these: given constants they compute the answer, and given columns they describe SQL, which `lower.ts` builds.
import { OutOfBoundsDatetime, OverflowError, ValueError } from '../errors.ts'
import type { Expr } from '../nodes.ts'

const FAILURES = { ValueError, OverflowError, OutOfBoundsDatetime }
type Failure = keyof typeof FAILURES

export type Formula =
  | { readonly kind: 'input'; readonly expr: Expr }
  | { readonly kind: 'missing' }
  // `sql` is our own text, in which $0, $1, ... stand for the arguments.
  | { readonly kind: 'call'; readonly sql: string; readonly args: readonly Term[] }
  | {
      readonly kind: 'guard'
      readonly wrong: Formula
      readonly error: Failure
      readonly message: readonly Text[]
      readonly value: Term
    }

/** A condition is an `Int` that is 0 or 1. */
export type Int = bigint | Formula
export type Text = string | Formula
export type Term = Int | Text
type Operand = Int | number

export const MISSING: Formula = { kind: 'missing' }
export const input = (expr: Expr): Formula => ({ kind: 'input', expr })
export const formula = (sql: string, ...args: Term[]): Formula => ({ kind: 'call', sql, args })

const int = (value: Operand): Int => (typeof value === 'number' ? BigInt(value) : value)
const isKnown = (term: Term): term is bigint | string => typeof term !== 'object'

/** An operation on whole numbers, as SQL and as JavaScript. */
export function operation(sql: string, fold: (...values: bigint[]) => bigint | boolean | number) {
  return (...operands: Operand[]): Int => {
    const args = operands.map(int)
    if (args.includes(MISSING)) return MISSING
    return args.every(isKnown) ? BigInt(fold(...(args as bigint[]))) : formula(sql, ...args)
  }
}

/** Leaves out an operation whose second operand changes nothing. */
const unless = (neutral: bigint, apply: (a: Operand, b: Operand) => Int) => (a: Operand, b: Operand) =>
  int(b) === neutral ? int(a) : apply(a, b)

const remainder = (a: bigint, b: bigint): bigint => ((a % b) + b) % b

export const plus = unless(
  0n,
  operation('$0 + $1', (a, b) => a + b),
)
export const minus = unless(
  0n,
  operation('$0 - $1', (a, b) => a - b),
)
export const times = unless(
  1n,
  operation('$0 * $1', (a, b) => a * b),
)
/** Rounds down. The divisor is positive, as it is for `mod`. */
export const div = unless(
  1n,
  operation('intDiv($0 - toInt64(positiveModulo($0, $1)), $1)', (a, b) => (a - remainder(a, b)) / b),
)
export const mod = operation('toInt64(positiveModulo($0, $1))', remainder)
export const abs = operation('toInt64(abs($0))', (a) => (a < 0n ? -a : a))
export const least = operation('least($0, $1)', (a, b) => (a - b < 0n ? a : b))
export const equal = operation('$0 = $1', (a, b) => a === b)
export const unequal = operation('$0 != $1', (a, b) => a !== b)
export const below = operation('$0 < $1', (a, b) => a < b)
export const atMost = operation('$0 <= $1', (a, b) => a <= b)
export const negated = operation('NOT $0', (a) => !a)

export const sum = (...operands: Operand[]): Int => operands.reduce<Int>(plus, 0n)

function connective(word: string, decisive: bigint) {
  return (...conditions: Int[]): Int => {
    if (conditions.includes(decisive)) return decisive
    const open = conditions.filter((condition) => !isKnown(condition))
    if (open.length <= 1) return open[0] ?? 1n - decisive
    return formula(open.map((_, i) => `$${i}`).join(` ${word} `), ...open)
  }
}

export const both = connective('AND', 0n)
export const either = connective('OR', 1n)
export const within = (value: Int, low: Operand, high: Operand): Int => both(atMost(low, value), atMost(value, high))

export function when(condition: Int, then: Operand, otherwise: Operand): Int
export function when(condition: Int, then: Text, otherwise: Text): Text
export function when(condition: Int, then: Term | number, otherwise: Term | number): Term {
  const [a, b] = [then, otherwise].map((term) => (typeof term === 'number' ? BigInt(term) : term))
  if (isKnown(condition)) return condition ? a : b
  return a === b ? a : formula('if($0, $1, $2)', condition, a, b)
}

/** The item at a position from 0. */
export function pick<Item extends bigint | string>(items: readonly Item[], position: Int): Item | Formula {
  if (isKnown(position)) return items[Number(position)]
  return formula(`[${items.map((_, i) => `$${i + 1}`)}][$0 + 1]`, position, ...items)
}

/** How many of some constants are at most `value`. */
export function countUpTo(constants: readonly bigint[], value: Int): Int {
  if (constants.length === 0) return 0n
  const count = (limit: bigint) => constants.filter((constant) => constant <= limit).length
  return operation(`toInt64(arrayCount(constant -> constant <= $0, [${constants}]))`, count)(value)
}

/** `value`, or an error where `wrong` holds. */
export function guarded(wrong: Int, error: Failure, message: () => readonly Text[], value: Int): Int {
  if (wrong === MISSING) return value
  if (!isKnown(wrong)) return { kind: 'guard', wrong, error, message: message(), value }
  if (wrong) throw new FAILURES[error](message().join(''))
  return value
}

export function concat(...parts: Text[]): Text {
  if (parts.every(isKnown)) return parts.join('')
  const kept = parts.filter((part) => part !== '')
  return kept.length === 1 ? kept[0] : formula(`concat(${kept.map((_, i) => `$${i}`)})`, ...kept)
}

/** A number in decimal, padded on the left to `width` characters, which it must not pass. */
export function digits(value: Int, width = 0, fill = '0'): Text {
  if (isKnown(value)) return String(value).padStart(width, fill)
  return width > 0 ? formula(`leftPad(toString($0), ${width}, $1)`, value, fill) : formula('toString($0)', value)
}

/** The number that some digits spell, and 0 for no digits. */
export function numberOf(text: Text): Int {
  return isKnown(text) ? BigInt(text.trim()) : formula('toInt64OrZero(trimLeft($0))', text)
}

/** The digits after a decimal point, as a count of `places` decimal places. */
export function fractionOf(text: Text, places: number): Int {
  if (places === 0) return 0n
  return numberOf(
    isKnown(text) ? text.padEnd(places, '0').slice(0, places) : formula(`rightPad($0, ${places}, '0')`, text),
  )
}

/** The position from 1 of text among lower-case words, whatever its case, or 0. */
export function wordNumber(words: readonly string[], text: Text): Int {
  if (isKnown(text)) return BigInt(words.indexOf(text.toLowerCase()) + 1)
  return formula(`toInt64(indexOf([${words.map((_, i) => `$${i + 1}`)}], lower($0)))`, text, ...words)
}
