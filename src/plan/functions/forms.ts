// JavaScript twins of the commonest functions, for small columns that are already in memory.
import type { Expr } from '../nodes.ts'

export interface Form {
  readonly left: Expr
  readonly right: Expr
  /** Gets NaN for a missing value, and gives NaN for one. */
  compute(a: number, b: number): number | boolean
}

const forms = new WeakMap<Expr, Form>()

const isPlain = ({ dtype }: Expr): boolean => dtype.name === 'int64' || dtype.name === 'float64'

const COMPUTE: Readonly<Record<string, Form['compute'] | undefined>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
}

/** Notes how to compute `result` without the engine, if there is a way. */
export function withForm(name: string, left: Expr, right: Expr, result: Expr): Expr {
  const compute = COMPUTE[name]
  if (compute && result.kind === 'call' && isPlain(left) && isPlain(right)) forms.set(result, { left, right, compute })
  return result
}

export const formOf = (expr: Expr): Form | undefined => forms.get(expr)
