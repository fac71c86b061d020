// Python's indexing and slicing, on arrays and on text. Positions in text count code points.
import { BOOL, INT64, STR } from '../dtypes.ts'
import { ValueError } from '../errors.ts'
import { fragment, literal, sql } from '../expr.ts'
import { isPresent, onlyWhere, orElse } from '../functions/logic.ts'
import type { Expr } from '../nodes.ts'

const text = sql(STR)
const whole = sql(INT64)

export interface Span {
  readonly start?: number | null
  readonly stop?: number | null
  readonly step?: number | null
}

/** Text with nothing missing, as functions that give arrays need it. */
export const solid = (value: Expr): Expr => orElse(value, literal('', value.dtype))
/** `result`, missing wherever `source` is. */
export const withGapsOf = (source: Expr, result: Expr): Expr => onlyWhere(isPresent(source), result)

export const characters = (value: Expr): Expr => sql(STR, false)`ngrams(${solid(value)}, 1)`
export const textLength = (value: Expr): Expr => whole`toInt64(lengthUTF8(${value}))`
export const arrayLength = (array: Expr): Expr => sql(INT64, false)`toInt64(length(${array}))`
export const isAscii = (value: Expr): Expr => sql(BOOL)`length(${value}) = lengthUTF8(${value})`

/** A position that may count from the end, held between 0 and `length`, or one lower for a walk backwards. */
export function clamped(at: number, length: Expr, lower = 0): Expr {
  if (at === 0 && lower === 0) return literal(0)
  return at < 0 ? whole`greatest(${length} + ${at}, ${-lower})` : whole`least(${length} - ${lower}, ${at})`
}

export function sliceArray(array: Expr, { start, stop, step }: Span): Expr {
  if (step === 0) throw new ValueError('slice step cannot be zero')
  const length = arrayLength(array)
  const lower = Number((step ?? 1) < 0)
  const ends = lower ? [whole`${length} - 1`, literal(-1)] : [literal(0), length]
  const [from, to] = [start, stop].map((at, i) => (typeof at === 'number' ? clamped(at, length, lower) : ends[i]))
  const build = sql(array.dtype, false)
  if ((step ?? 1) === 1) return build`arraySlice(${array}, ${from} + 1, greatest(${to} - ${from}, 0))`
  const picked = fragment`(place - 1 - ${from}) % ${Math.abs(step ?? 1)} = 0`
  const within = lower
    ? fragment`place - 1 <= ${from} AND place - 1 > ${to}`
    : fragment`place > ${from} AND place <= ${to}`
  const kept = build`arrayFilter((item, place) -> ${within} AND ${picked}, ${array}, arrayEnumerate(${array}))`
  return lower ? build`arrayReverse(${kept})` : kept
}

export function sliceText(value: Expr, span: Span): Expr {
  const { start, stop, step } = span
  if (step === -1 && (start ?? stop ?? null) === null) return text`reverseUTF8(${value})`
  if ((step ?? 1) !== 1) return withGapsOf(value, text`arrayStringConcat(${sliceArray(characters(value), span)})`)
  const first = start ?? 0
  if (typeof stop !== 'number')
    return first < 0 ? text`rightUTF8(${value}, ${-first})` : text`substringUTF8(${value}, ${first + 1})`
  if (first >= 0 && stop >= 0) return text`substringUTF8(${value}, ${first + 1}, ${Math.max(stop - first, 0)})`
  const known = solid(value)
  const [from, to] = [first, stop].map((at) => clamped(at, textLength(known)))
  return withGapsOf(value, text`substringUTF8(${known}, ${from} + 1, greatest(${to} - ${from}, 0))`)
}

/** The item at a position, or NULL past either end. */
export const itemAt = (array: Expr, at: number): Expr =>
  sql(array.dtype, true)`arrayElementOrNull(${array}, ${at < 0 ? at : at + 1})`

export function characterAt(value: Expr, at: number): Expr {
  const exists = sql(BOOL)`lengthUTF8(${value}) > ${at < 0 ? -at - 1 : at}`
  return onlyWhere(exists, text`substringUTF8(${value}, ${at < 0 ? at : at + 1}, 1)`)
}
