// Trimming, padding, searching and splitting text, with no pattern of the user's.
import { BOOL, INT64, STR } from '../dtypes.ts'
import { ValueError } from '../errors.ts'
import { keyword, literal, sql } from '../expr.ts'
import { anyOf, choose, FALSE } from '../functions/logic.ts'
import type { Expr } from '../nodes.ts'
import { anyCharacter, SPACE } from './regex/write.ts'
import { characters, clamped, isAscii, type Span, sliceText, solid, textLength, withGapsOf } from './sequences.ts'

const text = sql(STR)
const whole = sql(INT64)
const array = sql(STR, false)

export type Side = 'left' | 'right' | 'both'

const ASCII_SPACES = ' \t\n\v\f\r\x1c\x1d\x1e\x1f'
const TRIMS = { left: 'trimLeft', right: 'trimRight', both: 'trimBoth' }
const MAX_TRIM_BYTES = 16

/** Without `chosen`, strips white space. */
export function stripped(value: Expr, side: Side, chosen?: string): Expr {
  if (chosen === '') return value
  const set = chosen === undefined ? SPACE : anyCharacter(chosen)
  const edges = { left: `^${set}+`, right: `${set}+$`, both: `^${set}+|${set}+$` }[side]
  const exact = text`replaceRegexpAll(${value}, ${edges}, '')`
  // The engine's trim is much faster, but works on bytes.
  const byBytes = text`${keyword(TRIMS[side])}(${value}, ${chosen ?? ASCII_SPACES})`
  if (chosen === undefined) return choose(isAscii(value), byBytes, exact)
  return Buffer.byteLength(chosen) === chosen.length && chosen.length <= MAX_TRIM_BYTES ? byBytes : exact
}

export const repeated = (value: Expr, times: Expr): Expr =>
  text`repeat(${value}, toUInt32(greatest(ifNull(${times}, 0), 0)))`

export function padded(value: Expr, width: number, side: Side, fill: string): Expr {
  if (width <= 0) return value
  const room = whole`${width} - ${textLength(value)}`
  // Python's `center` leans left or right by whether the width is odd.
  const before = side === 'both' ? whole`intDiv(${room} + ${width & 1}, 2)` : side === 'left' ? room : undefined
  const after = side === 'both' ? whole`intDiv(${room} + ${1 - (width & 1)}, 2)` : side === 'right' ? room : undefined
  const [lead, trail] = [before, after].map((count) => (count ? [repeated(literal(fill), count)] : []))
  return text`concat(${[...lead, value, ...trail]})`
}

export function zeroFilled(value: Expr, width: number): Expr {
  const signed = text`concat(left(${value}, 1), ${padded(text`substring(${value}, 2)`, width - 1, 'left', '0')})`
  return choose(hasEdge('startsWith', value, ['+', '-']), signed, padded(value, width, 'left', '0'))
}

export function hasEdge(test: 'startsWith' | 'endsWith', value: Expr, parts: readonly string[]): Expr {
  if (parts.length === 0) return withGapsOf(value, FALSE)
  return anyOf(parts.map((part) => sql(BOOL)`${keyword(test)}(${value}, ${part})`))
}

export function withoutEdge(test: 'startsWith' | 'endsWith', value: Expr, part: string): Expr {
  if (part === '') return value
  const bytes = Buffer.byteLength(part)
  const rest = test === 'startsWith' ? text`substring(${value}, ${bytes + 1})` : text`left(${value}, ${-bytes})`
  return choose(hasEdge(test, value, [part]), rest, value)
}

export function sliceReplaced(value: Expr, { start, stop }: Span, replacement: string): Expr {
  const before = sliceText(value, { stop: start ?? 0 })
  if (typeof stop !== 'number') return text`concat(${before}, ${replacement})`
  const known = solid(value)
  const [from, to] = [start ?? 0, stop].map((at) => clamped(at, textLength(known)))
  return text`concat(${before}, ${replacement}, substringUTF8(${known}, greatest(${from}, ${to}) + 1))`
}

const backwards = (part: string): string => [...part].reverse().join('')

/** Python's `find`, or `rfind`: -1 where there is none. */
export function found(value: Expr, part: string, span: Span, fromEnd: boolean): Expr {
  const start = span.start ?? 0
  const length = textLength(value)
  const within = start === 0 && (span.stop ?? null) === null ? value : sliceText(value, span)
  const from = start < 0 ? clamped(start, length) : literal(start)
  const to = typeof span.stop === 'number' ? clamped(span.stop, length) : length
  const at = fromEnd
    ? whole`toInt64(positionUTF8(reverseUTF8(${within}), ${backwards(part)}))`
    : whole`toInt64(positionUTF8(${within}, ${part}))`
  const answer = fromEnd ? whole`${to} - ${at} + ${1 - [...part].length}` : whole`${from} + ${at} - 1`
  return withGapsOf(value, whole`if(${at} = 0 OR ${from} > ${to}, -1, ${answer})`)
}

/** Undoes all splits but the first `limit`. `rest` gives the text after them. */
function limited(parts: Expr, limit: number, rest: Expr): Expr {
  return array`if(length(${parts}) > ${limit + 1}, arrayPushBack(arraySlice(${parts}, 1, ${limit}), ${rest}), ${parts})`
}

/** Splits at a pattern that cannot match nothing and that captures nothing. A `limit` below 1 is none. */
export function splitAtPattern(value: Expr, source: string, limit: number): Expr {
  const known = solid(value)
  const parts = array`splitByRegexp(${source}, ${known})`
  if (limit < 1) return parts
  const bytes = (pieces: Expr) => whole`length(arrayStringConcat(arraySlice(${pieces}, 1, ${limit})))`
  return limited(
    parts,
    limit,
    text`substring(${known}, ${bytes(parts)} + ${bytes(array`extractAll(${known}, ${source})`)} + 1)`,
  )
}

/** Splits at some text, or without it at white space. */
export function splitAt(value: Expr, separator: string | undefined, limit: number): Expr {
  if (separator === '') throw new ValueError('empty separator')
  if (separator === undefined) {
    if (limit < 1) return array`extractAll(${solid(value)}, ${`[^${SPACE.slice(1)}+`})`
    return array`arrayFilter(part -> part != '', ${splitAtPattern(stripped(value, 'left'), `${SPACE}+`, limit)})`
  }
  const parts = array`splitByString(${separator}, ${solid(value)})`
  return limit < 1
    ? parts
    : limited(parts, limit, text`arrayStringConcat(arraySlice(${parts}, ${limit + 1}), ${separator})`)
}

export function splitFromEnd(value: Expr, separator: string | undefined, limit: number): Expr {
  const parts = splitAt(text`reverseUTF8(${value})`, separator && backwards(separator), limit)
  return array`arrayReverse(arrayMap(part -> reverseUTF8(part), ${parts}))`
}

/** What comes before a separator, the separator, and what comes after. */
export function partitioned(value: Expr, separator: string, fromEnd: boolean): Expr {
  const halves = (fromEnd ? splitFromEnd : splitAt)(value, separator, 1)
  const unsplit = fromEnd ? array`['', '', ${halves}[1]]` : array`[${halves}[1], '', '']`
  return array`if(length(${halves}) = 2, [${halves}[1], ${separator}, ${halves}[2]], ${unsplit})`
}

/** Python's `str.replace`. A negative `limit` is none. */
export function replacedText(value: Expr, old: string, replacement: string, limit: number): Expr {
  if (limit === 0) return value
  if (old !== '' && limit <= 1)
    return text`${keyword(limit < 0 ? 'replaceAll' : 'replaceOne')}(${value}, ${old}, ${replacement})`
  let parts = old === '' ? array`arrayConcat([''], ${characters(value)}, [''])` : splitAt(value, old, limit)
  if (old === '' && limit > 0)
    parts = limited(parts, limit, text`arrayStringConcat(arraySlice(${parts}, ${limit + 1}))`)
  return withGapsOf(value, text`arrayStringConcat(${parts}, ${replacement})`)
}
