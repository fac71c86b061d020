// Danfo lists groups and keys as they first come.
import { INT64 } from '../plan/dtypes.ts'
import { aggregate, fragment, joined, settle, sql } from '../plan/expr.ts'
import { asKey } from '../plan/functions/logic.ts'
import type { Expr, Group, Rows } from '../plan/nodes.ts'
import { perGroup } from '../plan/relation.ts'
import { tuning } from '../plan/tuning.ts'
import { effectiveKeys, ordinal, over, rowNumber } from '../plan/window.ts'

const WIDE = { ...INT64, storage: 'UInt256' }
const MOST_KEYS = 4

/** The first place among the rows that agree on `keys`. */
export const firstAmong = ({ relation }: Rows, keys: readonly Expr[], place: Expr): Expr =>
  over({ relation, partition: keys.map(asKey) }, aggregate('min', [place], INT64, false))

/** An order of a few rising integers, such as a merge leaves, as one wide number. */
function packed({ order }: Rows): Expr | undefined {
  const keys = effectiveKeys(order)
  const fits = keys.every(({ expr, descending }) => !descending && expr.dtype === INT64 && !settle(expr).nullable)
  if (!tuning.optimise || !fits || keys.length < 2 || keys.length > MOST_KEYS) return undefined
  // With the sign bit turned over, negative numbers come first.
  const parts = keys
    .toReversed()
    .map(({ expr }, i) => fragment`bitShiftLeft(toUInt256(bitXor(toUInt64(${expr}), 9223372036854775808)), ${64 * i})`)
  return sql(WIDE, false)`assumeNotNull(${joined(parts, ' + ')})`
}

/** A number that rises with each group's first row. Where it can, it ranks the groups and spares sorting the rows. */
export function firstOfEach(groups: Group, rows: Rows): Expr {
  const wide = packed(rows)
  if (!wide) return perGroup(groups, aggregate('min', [ordinal(rows)], INT64, false))
  return rowNumber({ relation: groups, order: [{ expr: perGroup(groups, aggregate('min', [wide], WIDE, false)) }] })
}
