// Positions in sorted order.

import { literal, operand } from '../../plan/expr.ts'
import { exprsOf, filterFrame, seriesOver, sortFrame } from '../../plan/frame.ts'
import { countWhere } from '../../plan/functions/aggregates.ts'
import { compare } from '../../plan/functions/compare.ts'
import { isPresent, isTrue, orElse } from '../../plan/functions/logic.ts'
import { sortKeys } from '../../plan/functions/mixed.ts'
import { asLabelOf, toScalar } from '../../plan/infer.ts'
import { position } from '../../plan/window.ts'
import { reduce } from '../../runtime/look.ts'
import { checkSortKind, type SortKind } from '../basics/sorting.ts'
import { byPosition } from '../core/align.ts'
import { type Args, isListLike, named, oneOf, refuse, required } from '../core/args.ts'
import { exprOf, frameOf, install, isHandle, isIndex, like, wrapIndex } from '../core/handle.ts'
import { toColumn, toScalars } from '../core/inputs.ts'
import type { Cell, Mapped, Value } from '../core/types.ts'
import { nearestRows } from '../indexing/reindex.ts'

class Ordering {
  /** The positions that would sort the values. */
  argsort(...args: Args<{ kind?: SortKind }>): Mapped<this> {
    const { kind, ...rest } = named(args)
    refuse(rest)
    checkSortKind(kind)
    const frame = frameOf(this)
    const sorted = sortFrame(
      frame,
      exprsOf(frame.columns).flatMap((expr) => sortKeys(expr)),
    )
    const [expr] = byPosition(frame.rows, sorted.rows, [position(frame.rows)])
    return like(this, seriesOver(frame, expr, isIndex(this) ? null : frame.columns[0].label))
  }

  /** Where a value, or each of a list, would go among sorted values. */
  searchsorted(...args: Args<{ value?: Value | Iterable<Value>; side?: 'left' | 'right' }, ['value', 'side']>): Cell {
    const { value, side = 'left', ...rest } = named(args, ['value', 'side'])
    refuse(rest)
    oneOf(side, ['left', 'right'], `search side must be 'left' or 'right' (got '${side}')`)
    const { rows } = frameOf(this)
    const own = exprOf(this)
    if (!isListLike(value)) {
      return Number(
        reduce(rows.relation, [
          countWhere(isTrue(compare(side === 'left' ? 'lt' : 'le', own, operand(toScalar(required(value, 'value')))))),
        ])[0],
      )
    }
    const wanted = isHandle(value)
      ? toColumn(value)
      : toColumn(toScalars(value).map((item) => asLabelOf(item, own.dtype)))
    const present = filterFrame(frameOf(this), isPresent(own)).rows
    const before = nearestRows(wanted.columns[0].expr, present, own, {
      direction: 'backward',
      exact: side === 'right',
    })(position(rows, 1))
    return wrapIndex(wanted.rows, [{ label: null, expr: orElse(before, literal(0)) }])
  }
}

class Division {
  /** The floor quotient and the remainder. */
  divmod(other: Value): [Cell, Cell] {
    return [(this as Cell).floordiv(other), (this as Cell).mod(other)]
  }

  /** The floor quotient and the remainder of `other` by this Series. */
  rdivmod(other: Value): [Cell, Cell] {
    return [(this as Cell).rfloordiv(other), (this as Cell).rmod(other)]
  }
}

declare module '../core/types.ts' {
  interface SeriesApi extends Ordering, Division {}
  interface IndexApi extends Ordering {}
}

install(['Series', 'Index'], Ordering)
install(['Series'], Division)
