// Changing dtype, with the errors of pandas' `astype`.

import { BOOL, FLOAT64, holdsNumbers, isMasked, STR, sameDType, withMissing } from '../dtypes.ts'
import {
  constantOf,
  deferred,
  derive,
  keyword,
  lambda,
  literal,
  matched,
  normalised,
  retyped,
  settle,
  sql,
} from '../expr.ts'
import { fits } from '../infer.ts'
import type { Expr } from '../nodes.ts'
import { labelText } from '../scalars.ts'
import { castTime } from '../time/functions.ts'
import type { DType, DTypeOf } from '../value.ts'
import { failWhen } from './guard.ts'
import { listItems } from './lists.ts'
import { allOf, choose, holds, isMissing, isPresent, not, onlyWhere, orElse } from './logic.ts'
import { boxed, hasTag, numberIn, payload } from './mixed.ts'
import { positionIn, valueAt } from './tables.ts'
import { boolText, floatText, trimmed } from './text.ts'

/** The engine's plain conversion to a number dtype, which wraps and truncates as NumPy does. */
export function converted(expr: Expr, to: DType): Expr {
  if (expr.dtype.storage === to.storage) return retyped(expr, to)
  const convert = (value: Expr) => sql(to)`${keyword(`to${to.storage}`)}(${value})`
  // The engine also converts the NaN that may lie under a NULL, and fails on it.
  const mayHideNaN = expr.dtype.kind === 'float' && to.kind === 'int' && expr.nullable
  return mayHideNaN ? onlyWhere(isPresent(expr), convert(orElse(expr, literal(0, expr.dtype)))) : convert(expr)
}

/** The values behind a categorical. Other expressions pass through. The result is as nullable as the codes. */
export function decoded(expr: Expr): Expr {
  const { dtype } = expr
  return dtype.kind === 'category' ? valueAt(expr, dtype.categories, dtype.values) : expr
}

export function cast(unsettled: Expr, to: DType): Expr {
  const expr = settle(unsettled)
  const from = expr.dtype
  if (sameDType(from, to) && (to.na || !expr.nullable)) return expr.kind === 'literal' ? retyped(expr, to) : expr
  const constant = constantOf(expr)
  if (constant !== undefined && fits(constant, to)) return literal(constant, to)
  if (to.kind === 'category') return retyped(positionIn(expr, to.categories), to)
  if (from.kind === 'category' && to.kind === 'str' && from.values.kind === 'typed')
    return valueAt(expr, from.categories.map(labelText), to)
  if (from.kind === 'category') return cast(decoded(expr), to)
  if (to.kind === 'mixed') return boxed(expr, to)
  const result = castValues(expr, to) ?? castTime(expr, to)
  if (!result) throw new TypeError(`Cannot cast ${from.name} to dtype ${to.name}`)
  return result
}

function castValues(expr: Expr, to: DType): Expr | undefined {
  const from = expr.dtype
  if (to.kind === 'list') return from.kind === 'list' && from.item === to.item ? retyped(expr, to) : undefined
  if (from.kind === 'list' && to.kind === 'str') return listText(expr, to)
  if (!holdsNumbers(from) && from.kind !== 'str' && from.kind !== 'mixed') return undefined
  switch (to.kind) {
    case 'bool':
      return toBool(expr, to)
    case 'int':
      return toInt(expr, to)
    case 'float':
      return toFloat(expr, to)
    case 'str':
      return retyped(toText(expr), to, expr.nullable)
    default:
      return undefined
  }
}

/** Python's truth of each value, NULL where it is missing. */
export function truthy(expr: Expr): Expr {
  const { kind } = expr.dtype
  if (kind === 'bool') return expr
  if (kind === 'category') return truthy(decoded(expr))
  if (kind === 'str' || kind === 'list') return sql(BOOL)`${expr} != ${kind === 'str' ? '' : '[]'}`
  if (kind === 'mixed') return sql(BOOL)`${expr} NOT IN ('s', 'i0', 'f0.0', 'f-0.0', 'bFalse', 'l[]', 'o[]')`
  return holds(expr, '!=', 0)
}

function toBool(expr: Expr, to: DType): Expr {
  const from = expr.dtype
  const truth = retyped(truthy(expr), to)
  if (isMasked(to) && from.kind !== 'bool') {
    const number = from.kind === 'mixed' ? numberIn(expr) : expr
    const wrong =
      from.kind === 'str' ? isPresent(expr) : sql(BOOL)`${isPresent(expr)} AND ifNull(${number}, 2) NOT IN (0, 1)`
    return failWhen(wrong, 'TypeError', 'Need to pass bool-like values', truth)
  }
  if (to.na) return truth
  if (isMasked(from))
    return failWhen(isMissing(expr), 'ValueError', 'cannot convert float NaN to bool', matched(truth, false))
  // NaN is true and None is false.
  return orElse(truth, literal(from.na !== 'None'))
}

function toFloat(expr: Expr, to: DType): Expr {
  const { kind } = expr.dtype
  if (kind !== 'str' && kind !== 'mixed') return converted(expr, to)
  const text = kind === 'str' ? expr : payload(expr)
  const fromText = sql(FLOAT64, true)`toFloat64OrNull(nullIf(${trimmed(text)}, ''))`
  const parsed = kind === 'str' ? fromText : orElse(numberIn(expr), fromText)
  const message = ["could not convert string to float: '", text, "'"]
  return failWhen(allOf([isPresent(expr), isMissing(parsed)]), 'ValueError', message, converted(normalised(parsed), to))
}

function toInt(expr: Expr, to: DTypeOf<'int'>): Expr {
  const from = expr.dtype
  let value: Expr
  if (from.kind === 'str' || from.kind === 'mixed') {
    const text = from.kind === 'str' ? expr : payload(expr)
    const exact = sql(to, true)`toInt128OrNull(extract(${trimmed(text)}, '^[+]?(-?[0-9]+)$'))`
    const parsed =
      from.kind === 'str'
        ? exact
        : sql(to, true)`if(${hasTag(expr, 'fb')}, accurateCastOrNull(trunc(${numberIn(expr)}), 'Int128'), ${exact})`
    const narrow = sql(to, true)`${keyword(`to${to.storage}`)}(${parsed})`
    const inRange = failWhen(
      holds(narrow, '!=', parsed),
      'OverflowError',
      'Python int too large to convert to C long',
      narrow,
    )
    const message = ["invalid literal for int() with base 10: '", text, "'"]
    value = failWhen(allOf([isPresent(expr), isMissing(parsed)]), 'ValueError', message, inRange)
  } else if (from.kind === 'float') {
    const finite = sql(BOOL, false)`ifNull(isFinite(${expr}), false)`
    value = converted(sql(from, expr.nullable)`if(isInfinite(${expr}), 0, ${expr})`, to)
    if (!to.na && !isMasked(from)) {
      const message =
        "Cannot convert non-finite values (NA or inf) to integer. Replace or remove non-finite values or cast to an integer type that supports these values (e.g. 'Int64')"
      return failWhen(not(finite), 'IntCastingNaNError', message, matched(value, false))
    }
  } else value = converted(expr, to)
  if (isMasked(to) && holdsNumbers(from) && !isMasked(from) && from.storage !== to.storage) {
    const message = `cannot safely cast non-equivalent ${from.name} to ${to.name.toLowerCase()}`
    return failWhen(holds(value, '!=', expr), 'TypeError', message, value)
  }
  if (to.na || !value.nullable) return value
  const message = isMasked(from) ? 'cannot convert NA to integer' : 'cannot convert float NaN to integer'
  return failWhen(isMissing(expr), 'ValueError', message, matched(value, false))
}

function toText(expr: Expr): Expr {
  switch (expr.dtype.kind) {
    case 'bool':
      return boolText(expr)
    case 'int':
      return sql(STR)`toString(${expr})`
    case 'float':
      return floatText(expr)
    case 'mixed':
      return failWhen(
        hasTag(expr, 'lox'),
        'NotImplementedError',
        'Lists and objects in a mixed column cannot be cast to str',
        payload(expr),
      )
    default:
      return expr
  }
}

function listText(list: Expr, to: DType): Expr {
  const items = listItems(list)
  const show = lambda(items.dtype, (item) => {
    const text = toText(item)
    const isText = item.dtype.kind === 'mixed' ? hasTag(item, 's') : literal(item.dtype.kind === 'str')
    return orElse(choose(isText, sql(STR)`concat('''', ${text}, '''')`, text), literal('None'))
  })
  return choose(
    isPresent(list),
    sql(to, false)`concat('[', arrayStringConcat(arrayMap(${show}, ${items}), ', '), ']')`,
    literal(null, to),
  )
}

/**
 * Gives the right dtype to an expression that may be NULL though its dtype cannot be missing, as after an outer join.
 * Integers become floats, and booleans objects, only when `hasGaps`, which is asked when the dtype is first needed.
 */
export function allowGaps(raw: Expr, hasGaps: () => boolean): Expr {
  return derive(raw, (expr) => {
    if (expr.dtype.na || !expr.nullable) return expr
    return deferred(() => (hasGaps() ? cast(expr, withMissing(expr.dtype)) : matched(expr, false)), expr.weight)
  })
}
