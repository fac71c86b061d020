// JSON as pandas writes it. The engine formats the values.
import { isAscii } from 'node:buffer'
import { appendFileSync, truncateSync } from 'node:fs'
import { FLOAT64, STR } from '../../plan/dtypes.ts'
import { fragment, literal, sql, withNaN } from '../../plan/expr.ts'
import { orElse } from '../../plan/functions/logic.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { converting, convertOnto } from '../bytes.ts'
import { type Fill, selectInto, throughScratch, UNSQUASHED } from '../output.ts'
import { chunksOf, copyOnto, eachOf } from '../steps.ts'
import { compileColumns } from '../typed-output.ts'

export const jsonString = (value: string): string => JSON.stringify(value).replaceAll('/', '\\/')

/** A float rounded to `digits` decimal places, or to that many significant ones when it is very large or small. */
export function floatJson(given: Expr, digits: number): Expr {
  // Pieces of one expression: apart, they would be large enough to be computed for every row, however rarely needed.
  const value = sql(FLOAT64)`toFloat64(${withNaN(given)})`
  const size = fragment`abs(${value})`
  const scale = 10 ** digits
  const scaled = fragment`ifNotFinite((${size} - floor(${size})) * ${scale}, 0)`
  const rounded = fragment`(toInt64(roundBankers(${scaled})) + (${scaled} = 0.5))`
  const whole = fragment`toString(toInt64(least(${size}, 2e16)) + intDiv(${rounded}, ${scale}))`
  // The leading 1 keeps the zeros after the point.
  const fraction = fragment`substring(trimRight(toString(${scale} + ${rounded} % ${scale}), '0'), 2)`
  const fixed = fragment`concat(${whole}, '.', greatest(${fraction}, '0'))`
  // The engine writes all the digits of a number below 1e21.
  const shortest = fragment`toString(${size})`
  const spelled = fragment`if(position(${shortest}, 'e') > 0, ${shortest}, concat(left(${shortest}, 1), '.', substring(${shortest}, 2), 'e', toString(length(${shortest}) - 1)))`
  const mantissa = fragment`round(toFloat64OrZero(substringIndex(${spelled}, 'e', 1)), ${Math.max(digits - 1, 0)})`
  const scientific = fragment`concat(toString(${mantissa}), if(${size} > 1, 'e+', 'e'), substringIndex(${spelled}, 'e', -1))`
  const unsigned = fragment`if(${size} > 1e16 OR (${size} != 0 AND ${size} < 1e-15), ${scientific}, ${fixed})`
  return sql(STR, true)`if(isFinite(${value}), concat(if(${value} < 0, '-', ''), ${unsigned}), NULL)`
}

export const orNull = (json: Expr): Expr => orElse(json, literal('null'))

/** Constant text, or the pieces of text that each row adds, with `between` among the rows and `after` behind each. */
export type JsonPart =
  string | { readonly each: readonly (Expr | string)[]; readonly between?: string; readonly after?: string }

export function jsonFill(rows: Rows, parts: readonly JsonPart[]) {
  const steps = parts.map((part) => {
    if (typeof part === 'string') return part
    const pieces = part.each.map((piece) => (typeof piece === 'string' ? literal(piece) : piece))
    return { ...part, compiled: compileColumns(rows, pieces) }
  })
  const fill: Fill = function* (file) {
    for (const part of steps) {
      if (typeof part === 'string') appendFileSync(file, part)
      else {
        yield* selectInto(file, 'CustomSeparated', part.compiled, {
          ...UNSQUASHED,
          format_custom_escaping_rule: 'Raw',
          format_custom_field_delimiter: '',
          format_custom_row_between_delimiter: part.between ?? '',
          format_custom_row_after_delimiter: part.after ?? '',
        })
      }
    }
  }
  const queries = steps.flatMap((part) => (typeof part === 'string' ? [] : [part.compiled]))
  return {
    fill,
    compiled: { sql: queries.map((query) => query.sql).join(), inputs: queries.flatMap((query) => query.inputs) },
  }
}

const escaped = (json: string): string =>
  json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Most output has nothing to escape, and is then left where it was written. */
export function asciiOnly(fill: Fill): Fill {
  return function* (file) {
    yield* fill(file)
    let isPlain = true
    yield* eachOf(chunksOf(file), (chunk) => (isPlain &&= isAscii(chunk)))
    if (isPlain) return
    yield* throughScratch(
      (part) => copyOnto(file, part),
      (part) => {
        truncateSync(file)
        return convertOnto(part, file, escaped)
      },
    )
  }
}

const [QUOTE, BACKSLASH, COMMA, NEWLINE, SPACE] = Buffer.from('"\\,\n ')
/** For each byte, how it changes the depth of nesting. */
const NESTING = Int8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte)
  return Number('[{'.includes(character)) - Number(']}'.includes(character))
})

export function indented(fill: Fill, indent: number): Fill {
  const state = { depth: 0, inText: false, isEscaped: false, isOpened: false }
  let output = Buffer.alloc(0)
  return converting(fill, (json) => {
    const bytes = Buffer.from(json)
    let { depth, inText, isEscaped, isOpened } = state
    let length = 0
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at]
      const most = length + 2 * depth * indent + 2
      if (most > output.length) output = Buffer.concat([output], 2 * most)
      if (inText) {
        inText = isEscaped || byte !== QUOTE
        isEscaped = !isEscaped && byte === BACKSLASH
        output[length++] = byte
        continue
      }
      const change = NESTING[byte]
      if (change < 0) output[length++] = NEWLINE
      const before = change < 0 ? depth - 1 : isOpened ? depth : 0
      for (let i = before * indent; i > 0; i--) output[length++] = SPACE
      output[length++] = byte
      if (change > 0 || byte === COMMA) output[length++] = NEWLINE
      for (let i = byte === COMMA ? depth * indent : 0; i > 0; i--) output[length++] = SPACE
      depth += change
      inText = byte === QUOTE
      isOpened = change > 0
    }
    Object.assign(state, { depth, inText, isEscaped, isOpened })
    return output.subarray(0, length)
  })
}
