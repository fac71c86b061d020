// Columns of a table in memory, and simple arithmetic on short ones. A callback over many groups cannot pay for a query each.

import { formOf } from '../plan/functions/forms.ts'
import { rangeVector, vectorOf } from '../plan/infer.ts'
import type { Expr, Values } from '../plan/nodes.ts'
import type { Scalar, Vector } from '../plan/value.ts'

/** Above this many rows, the engine is faster. */
export const SMALL = 20_000
const MAX_DEPTH = 50

const computed = new WeakMap<Expr, Vector>()

function readerOf(relation: Values, expr: Expr, depth: number): ((row: number) => unknown) | undefined {
  if (expr.kind === 'literal') return () => expr.value
  const vector = vectorIn(relation, expr, depth + 1)
  return vector && ((row) => vector.get(row))
}

/** The values of an expression over a table in memory, or `undefined` when it takes the engine. */
export function vectorIn(relation: Values, expr: Expr, depth = 0): Vector | undefined {
  if (expr.kind === 'column')
    return expr.origin.from === 'position' ? relation.vectors[expr.origin.position] : rangeVector(0, relation.length)
  const form = relation.length <= SMALL && depth < MAX_DEPTH ? formOf(expr) : undefined
  if (!form || computed.has(expr)) return computed.get(expr)
  const left = readerOf(relation, form.left, depth)
  const right = left && readerOf(relation, form.right, depth)
  if (!left || !right) return undefined
  const results: Scalar[] = []
  for (let row = 0; row < relation.length; row++) {
    const [a, b] = [left(row) ?? Number.NaN, right(row) ?? Number.NaN]
    if (typeof a !== 'number' || typeof b !== 'number') return undefined
    const result = form.compute(a, b)
    if (expr.dtype.kind === 'int' && !Number.isSafeInteger(result)) return undefined
    // Integers have no -0.
    results.push(Number.isNaN(result) ? null : expr.dtype.kind === 'int' ? Number(result) + 0 : result)
  }
  const vector = vectorOf(results, expr.dtype)
  if (form.left.kind !== 'literal' || form.right.kind !== 'literal') computed.set(expr, vector)
  return vector
}
