// Errors that depend on the data, raised from inside a query.
import { STR } from '../dtypes.ts'
import * as errors from '../errors.ts'
import { type Hole, literal, settle, sql } from '../expr.ts'
import type { Expr } from '../nodes.ts'

export type ErrorName = 'TypeError' | keyof typeof errors

const MARK = '!clickframe'
// Shared subexpressions make a longer search exponential.
const MAX_CONSTANT_SIZE = 64

/** The engine sees a constant through joins and groups too. */
function isConstant(given: Expr): boolean {
  const expr = settle(given)
  if (expr.kind === 'column') return 'expr' in expr.origin && isConstant(expr.origin.expr)
  return (
    expr.kind === 'literal' || (expr.kind === 'call' && expr.size < MAX_CONSTANT_SIZE && expr.args.every(isConstant))
  )
}

/** `value`, unless `wrong` holds for some row: then the look throws. The message is text, or the parts of one. */
export function failWhen(wrong: Expr, error: ErrorName, message: string | readonly Hole[], value: Expr): Expr {
  if (wrong.kind === 'literal' && !wrong.value) return value
  const mark = `${MARK}:${error}:`
  // throwIf takes only a constant message, but a failed parse quotes its input.
  const check =
    typeof message === 'string'
      ? sql(STR)`throwIf(ifNull(${wrong}, false), concat(${mark}, hex(${message})))`
      : sql(STR)`toUInt8(if(${wrong}, concat(${mark}, hex(ifNull(concat(${message}), ''))), '0'))`
  const unreached = value.nullable
    ? literal(null, value.dtype)
    : sql(STR)`defaultValueOfTypeName(${value.dtype.storage})`
  // The engine drops a condition whose outcomes are the same constant.
  const other = isConstant(value) ? sql(STR)`materialize(${unreached})` : unreached
  return { ...sql(value.dtype, value.nullable)`if(${check} = 0, ${value}, ${other})`, throws: true }
}

/** The error that `failWhen` put in an engine message, if any. */
export function raisedError(engineMessage: string): Error | undefined {
  const found = new RegExp(`(?:Exception: |Cannot parse string ')${MARK}:(\\w+):([0-9A-F]*)`).exec(engineMessage)
  if (!found) return undefined
  const classes: Record<string, new (message: string) => Error> = { ...errors, TypeError }
  return new (classes[found[1]] ?? errors.ValueError)(Buffer.from(found[2], 'hex').toString())
}
