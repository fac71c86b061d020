// Finding the parts of expressions that a SELECT cannot simply write inline.
import { isLarge, settle } from '../plan/expr.ts'
import type { Expr, Link, Relation } from '../plan/nodes.ts'

/** Columns, windows, lookups and large subexpressions. A root is opened even when it is large, unless `asArguments`. */
export function leavesOf(roots: readonly Expr[], asArguments = false): Expr[] {
  const seen = new Set<Expr>()
  const leaves = new Set<Expr>()
  const visit = (expr: Expr, isArgument: boolean): void => {
    if (expr.kind === 'literal') return
    if ((expr.kind !== 'call' && expr.kind !== 'aggregate') || (isArgument && isLarge(expr))) leaves.add(expr)
    else if (!seen.has(expr)) {
      seen.add(expr)
      for (const arg of expr.args) visit(arg, true)
    }
  }
  for (const root of roots) visit(settle(root), asArguments)
  return [...leaves]
}

/** One side of everything that a link compares. */
export function linkKeys({ on, nearest }: Link, side: 'asking' | 'asked'): Expr[] {
  const keys = on.map((pair) => pair[side === 'asking' ? 0 : 1])
  return nearest ? [...keys, nearest[side === 'asking' ? 0 : 2]] : keys
}

/** The leaves that must be at hand before `leaf` is computed. */
export function inputsOf(leaf: Expr): Expr[] {
  if (leaf.kind === 'lookup') return leavesOf(linkKeys(leaf.link, 'asking'))
  return leaf.kind === 'window' || leaf.kind === 'call' ? leavesOf(leaf.args, true) : []
}

/** The leaves that filters and slices under `relation` compute anyway. */
function computedBelow(relation: Relation): Set<Expr> {
  const used: Expr[] = []
  for (let step = relation; step.kind === 'filter' || step.kind === 'slice'; step = step.input) {
    used.push(...(step.kind === 'filter' ? [step.condition] : step.order.map((key) => key.expr)))
  }
  return new Set(leavesOf(used))
}

/** The leaves to compute last on top of `relation`, all of one kind. None of the others depends on them. */
export function topLayer(relation: Relation, leaves: readonly Expr[]): Expr[] {
  let local = leaves.filter((leaf) => (leaf.kind === 'window' ? leaf.owner === relation : leaf.kind !== 'column'))
  if (local.length === 0) return local
  const below = computedBelow(relation)
  local = local.filter((leaf) => !below.has(leaf))
  const top = local.reduce((most, leaf) => (leaf.weight > most.weight ? leaf : most), local[0])
  return local.filter((leaf) => leaf.weight === top.weight && leaf.kind === top.kind)
}
