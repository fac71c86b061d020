// Conditions and missing values, with SQL's meaning. pandas' operators are built on these.

import { BOOL } from '../dtypes.ts'
import { bare, call, joined, literal, retyped, sameExpr, settle, sql, withNaN } from '../expr.ts'
import type { Expr } from '../nodes.ts'

export const TRUE = literal(true)
export const FALSE = literal(false)

/** Asks the engine whether a condition holds for any row. */
export type Probe = (condition: Expr) => boolean

const constant = (value: boolean): Expr => (value ? TRUE : FALSE)
const isConstant = (expr: Expr, value: boolean): boolean => expr.kind === 'literal' && expr.value === value

function connect(conditions: readonly Expr[], word: string, neutral: boolean): Expr {
  if (conditions.some((condition) => isConstant(condition, !neutral))) return constant(!neutral)
  const kept = conditions.filter((condition) => !isConstant(condition, neutral))
  if (kept.length <= 1) return kept[0] ?? constant(neutral)
  return call(
    joined(kept, ` ${word} `),
    BOOL,
    kept.some((condition) => condition.nullable),
  )
}

export const allOf = (conditions: readonly Expr[]): Expr => connect(conditions, 'AND', true)
export const anyOf = (conditions: readonly Expr[]): Expr => connect(conditions, 'OR', false)

export function not(condition: Expr): Expr {
  if (condition.kind === 'literal' && condition.value !== null) return constant(!condition.value)
  return sql(BOOL)`NOT ${condition}`
}

/** The float under `normalised`, when NaN is the only way for it to be missing. */
export function nanOnly(expr: Expr): Expr | undefined {
  const raw = withNaN(expr)
  return raw !== settle(expr) && !raw.nullable ? raw : undefined
}

export function isMissing(expr: Expr): Expr {
  if (!expr.nullable) return FALSE
  if (expr.kind === 'literal') return constant(expr.value === null)
  const raw = nanOnly(expr)
  return raw ? sql(BOOL)`isNaN(${raw})` : sql(BOOL, false)`isNull(${expr})`
}

export const isPresent = (expr: Expr): Expr => not(isMissing(expr))

/** `expr`, or `other` where it is missing. Both have one storage type. */
export function orElse(expr: Expr, other: Expr): Expr {
  if (!expr.nullable) return expr
  const raw = nanOnly(expr)
  const build = sql(expr.dtype, other.nullable)
  return raw ? build`if(isNaN(${raw}), ${other}, ${raw})` : build`ifNull(${expr}, ${other})`
}

/** A plain boolean that is false where the condition is missing. */
export const isTrue = (condition: Expr): Expr => retyped(orElse(condition, FALSE), BOOL, false)

/** Picks between values of one storage type. A missing condition picks `otherwise`. */
export function choose(condition: Expr, then: Expr, otherwise: Expr): Expr {
  if (condition.kind === 'literal') return condition.value ? then : retyped(otherwise, then.dtype)
  // The engine takes this for a constant in one step and not in the next, and then fails.
  if (then.kind === 'literal' && sameExpr(then, otherwise)) return then
  return sql(then.dtype, then.nullable || otherwise.nullable)`if(${condition}, ${then}, ${otherwise})`
}

/** NULL where the condition fails. The result is nullable whatever its dtype: see `allowGaps`. */
export const onlyWhere = (condition: Expr, expr: Expr): Expr => choose(condition, expr, literal(null, expr.dtype))

/** SQL's comparison of two stored values: NULL when either is. */
export function holds(left: Expr, comparison: '=' | '!=' | '<' | '<=' | '>' | '>=', right: Expr | number): Expr {
  const other = typeof right === 'number' ? literal(right) : right
  return call(joined([bare(left), bare(other)], ` ${comparison} `), BOOL, left.nullable || other.nullable)
}

/** The form in which to group or join on values. The engine hashes bits, and so tells -0 from 0. */
export function asKey(expr: Expr): Expr {
  if (expr.dtype.kind !== 'float') return expr
  return expr.dtype.bits === 32 ? sql(expr.dtype)`toFloat32(${expr} + 0)` : sql(expr.dtype)`${expr} + 0`
}
