// Mixed values in SQL. `storage.ts` describes their form.

import { BOOL, FLOAT64, MIXED, STR } from '../dtypes.ts'
import { derive, retyped, sql } from '../expr.ts'
import type { Expr, SortKey } from '../nodes.ts'
import type { DType } from '../value.ts'
import { onlyWhere } from './logic.ts'
import { ticks, valueAt } from './tables.ts'
import { boolText, floatText } from './text.ts'

/** Any value as a mixed one. */
export function boxed(expr: Expr, as: DType = MIXED): Expr {
  const { dtype } = expr
  const tagged = (tag: string, payload: Expr) => sql(as, expr.nullable)`concat(${tag}, ${payload})`
  switch (dtype.kind) {
    case 'mixed':
      return retyped(expr, as)
    case 'str':
      return tagged('s', expr)
    case 'bool':
      return tagged('b', boolText(expr))
    case 'int':
      return tagged('i', sql(STR)`toString(${expr})`)
    case 'float':
      return tagged('f', floatText(sql(FLOAT64)`toFloat64(${expr})`))
    case 'category':
      return boxed(valueAt(expr, dtype.categories, dtype.values), as)
    default:
      return tagged(`x${dtype.id}|`, sql(STR)`toString(${dtype.kind === 'datetime' ? ticks(expr) : expr})`)
  }
}

/** Several values as one tuple. */
export function boxedTuple(exprs: readonly Expr[]): Expr {
  return sql(MIXED, false)`concat('l', toJSONString([${exprs.map((expr) => boxed(expr))}]))`
}

/** Tells whether a mixed value's tag is one of `tags`, such as 'if' for a number. */
export const hasTag = (mixed: Expr, tags: string): Expr => sql(BOOL)`substring(${mixed}, 1, 1) IN (${[...tags]})`

/** The part after the tag, which is Python's `str` for text, numbers and booleans. */
export const payload = (mixed: Expr): Expr => sql(STR)`substring(${mixed}, 2)`

/** A mixed number or boolean as a float, and NULL for anything else. */
export function numberIn(mixed: Expr): Expr {
  return sql(
    FLOAT64,
    true,
  )`multiIf(${hasTag(mixed, 'if')}, toFloat64OrNull(${payload(mixed)}), ${hasTag(mixed, 'b')}, toFloat64(${mixed} = 'bTrue'), NULL)`
}

/** The id of the dtype of a mixed value that is a time or the like, and NULL for other values. */
export const typedIdIn = (mixed: Expr): Expr =>
  onlyWhere(hasTag(mixed, 'x'), sql(STR)`substringIndex(${payload(mixed)}, '|', 1)`)

/** The stored form of such a value. */
export const typedPayload = (mixed: Expr): Expr => sql(STR)`substring(${mixed}, position(${mixed}, '|') + 1)`

/** The name of a mixed value's Python type. */
export function typeNameIn(mixed: Expr): Expr {
  return sql(
    STR,
  )`transform(substring(${mixed}, 1, 1), ['s', 'i', 'f', 'b', 'l', 'o'], ['str', 'int', 'float', 'bool', 'list', 'dict'], 'object')`
}

/** Text that sorts as mixed values do. A number starts with its bits, turned so that they rise with it. */
function sortable(mixed: Expr): Expr {
  const bits = sql(STR)`reinterpretAsUInt64(assumeNotNull(${numberIn(mixed)}) + 0)`
  const rising = sql(STR)`if(bitTest(${bits}, 63), bitNot(${bits}), bitOr(${bits}, ${2n ** 63n}))`
  return sql(
    STR,
    mixed.nullable,
  )`concat(if(${hasTag(mixed, 'ifb')}, concat('0', leftPad(hex(${rising}), 16, '0')), ''), ${mixed})`
}

/** The keys that order values as pandas does. Among mixed values, numbers come first. */
export function sortKeys(expr: Expr, descending = false, missingFirst = false): SortKey[] {
  const isKnown = expr.kind !== 'deferred' || expr.settled
  const isPlain = isKnown && expr.dtype.kind !== 'mixed'
  const key = isPlain ? expr : derive(expr, (values) => (values.dtype.kind === 'mixed' ? sortable(values) : values))
  return [{ expr: key, descending, missingFirst }]
}
