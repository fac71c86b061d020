// JSON as pandas writes it. The engine formats the values.
import { appendFileSync } from 'node:fs'
import { FLOAT64, INT64, STR } from '../../plan/dtypes.ts'
import { literal, sql } from '../../plan/expr.ts'
import { orElse } from '../../plan/functions/logic.ts'
import { floatText } from '../../plan/functions/text.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { converting } from '../bytes.ts'
import { type Fill, selectInto } from '../output.ts'
import { compileColumns } from '../typed-output.ts'

const text = sql(STR)

export const jsonString = (value: string): string => JSON.stringify(value).replaceAll('/', '\\/')

/** A float rounded to `digits` decimal places, or to that many significant ones when it is very large or small. */
export function floatJson(given: Expr, digits: number): Expr {
  const value = sql(FLOAT64)`toFloat64(${given})`
  const size = sql(FLOAT64)`abs(${value})`
  const scale = 10 ** digits
  const scaled = sql(FLOAT64)`(${size} - floor(${size})) * ${scale}`
  const below = sql(INT64)`toInt64(if(isFinite(${size}), ${scaled}, 0))`
  const rounded = sql(
    INT64,
  )`${below} + (${scaled} - ${below} > 0.5 OR (${scaled} - ${below} = 0.5 AND (${below} = 0 OR ${below} % 2 = 1)))`
  const whole = text`toString(toInt64(least(${size}, 2e16)) + intDiv(${rounded}, ${scale}))`
  // The leading 1 keeps the zeros after the point.
  const fraction = text`substring(trimRight(toString(${scale} + ${rounded} % ${scale}), '0'), 2)`
  const fixed = text`concat(if(${value} < 0, '-', ''), ${whole}, '.', if(${fraction} = '', '0', ${fraction}))`
  const shortest = floatText(value)
  const mantissa = text`toString(round(toFloat64OrZero(extract(${shortest}, '^[^e]*')), ${Math.max(digits - 1, 0)}))`
  const scientific = text`concat(${mantissa}, extract(${shortest}, 'e.*'))`
  return sql(
    STR,
    true,
  )`multiIf(NOT isFinite(${value}), NULL, ${size} > 1e16 OR (${size} != 0 AND ${size} < 1e-15), ${scientific}, ${fixed})`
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

export const asciiOnly = (fill: Fill): Fill =>
  converting(fill, (json) =>
    json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  )

export function indented(fill: Fill, indent: number): Fill {
  let [depth, inText, isEscaped, isOpened] = [0, false, false, false]
  const pad = () => ' '.repeat(depth * indent)
  const lay = (character: string): string => {
    if (inText) {
      inText = isEscaped || character !== '"'
      isEscaped = !isEscaped && character === '\\'
      return character
    }
    const lead = isOpened && !']}'.includes(character) ? pad() : ''
    inText = character === '"'
    isOpened = '[{'.includes(character)
    depth += Number(isOpened) - Number(']}'.includes(character))
    if (isOpened) return `${lead}${character}\n`
    return ']}'.includes(character) ? `\n${pad()}${character}` : character === ',' ? `,\n${pad()}` : lead + character
  }
  return converting(fill, (json) => Array.from(json, lay).join(''))
}
