// A column in the dtype that pandas gives it, once the kinds of its fields are known.
import { BOOL, FLOAT64, INT64, MASKED_BOOL, MIXED, objectOf, STR, UINT64, withMask } from '../../plan/dtypes.ts'
import { literal, retyped, sql } from '../../plan/expr.ts'
import { allOf, anyOf, isPresent, isTrue, not, onlyWhere, orElse, type Probe } from '../../plan/functions/logic.ts'
import { isIn } from '../../plan/functions/tables.ts'
import { trimmed } from '../../plan/functions/text.ts'
import type { Expr } from '../../plan/nodes.ts'
import type { DType } from '../../plan/value.ts'
import { missingNumbers, missingWords, SEEN, type Spelling } from './values.ts'

const WHOLE = SEEN.int | SEEN.long
const text = sql(STR)
const test = sql(BOOL, false)

/** A field as the engine spells numbers. */
function numberText(field: Expr, { decimal, thousands }: Spelling): Expr {
  const plain = thousands ? text`replaceAll(${field}, ${thousands}, '')` : field
  return decimal === '.' ? plain : text`replaceAll(${plain}, ${decimal}, '.')`
}

/** The field, or NULL where it spells a missing value. */
export const presentText = (field: Expr, spelling: Spelling): Expr =>
  onlyWhere(not(isIn(field, missingWords(spelling))), field)

/** The dtype of numbers that the engine can parse as it reads. It lets bad ones pass, so their kinds must be known. */
export function plainNumbers(seen: number, { thousands, decimal }: Spelling): DType | undefined {
  if (thousands || seen === 0) return undefined
  if ((seen & ~WHOLE) === 0) return INT64
  return (seen & ~WHOLE) === SEEN.float && decimal === '.' ? FLOAT64 : undefined
}

/** Booleans or numbers in the dtype that can hold their gaps. With `masked`, in the nullable one. */
export function finished(values: Expr, seen: number, masked: boolean): Expr {
  const { dtype } = values
  if (masked) return retyped(values, dtype === BOOL ? MASKED_BOOL : withMask(dtype))
  if (!(seen & SEEN.missing) || dtype === FLOAT64) return values
  return dtype === BOOL ? retyped(values, objectOf(BOOL)) : sql(FLOAT64)`toFloat64(${values})`
}

/** `words` has each field as it is written, or NULL where it is a word for missing. */
export function typedColumn(words: Expr, spelling: Spelling, seen: number, masked: boolean, probe: Probe): Expr {
  const hasGaps = (seen & SEEN.missing) !== 0
  const kinds = seen & ~(SEEN.missing | SEEN.padded)
  const asText = () => retyped(words, withMask(STR, masked))
  if (seen === 0) return literal(null, MIXED)
  if (kinds & (SEEN.text | SEEN.bool) && kinds !== SEEN.bool) return asText()
  const field = orElse(words, literal(''))
  const number = seen & SEEN.padded ? trimmed(numberText(field, spelling)) : numberText(field, spelling)
  const float = sql(FLOAT64)`toFloat64OrZero(${number})`
  const gaps = missingNumbers(spelling)
  const isNoGap =
    gaps.length > 0 ? [isTrue(sql(BOOL)`isNull(toFloat64OrNull(${number})) OR ${not(isIn(float, gaps))}`)] : []
  const present = (value: Expr) => (hasGaps ? onlyWhere(allOf([isPresent(words), ...isNoGap]), value) : value)
  const finish = (value: Expr) => finished(present(value), seen, masked)
  if (kinds === SEEN.bool) return finish(anyOf([test`lower(${field}) = 'true'`, isIn(field, spelling.trues)]))
  if (kinds & SEEN.float) return finish(float)
  if (!(kinds & SEEN.huge)) return finish(sql(INT64)`toInt64OrZero(${number})`)
  const exceeds = isTrue(present(test`isNull(toUInt64OrNull(${number})) AND isNull(toInt64OrNull(${number}))`))
  if (probe(exceeds))
    return present(sql(MIXED)`concat('i', replaceRegexpOne(${number}, '^[+]?(-?)0*([0-9])', '\\\\1\\\\2'))`)
  const isUnsigned = (masked || !hasGaps) && !probe(isTrue(present(test`startsWith(${number}, '-')`)))
  return isUnsigned ? finish(sql(UINT64)`toUInt64OrZero(${number})`) : asText()
}
