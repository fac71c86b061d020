// Numbering, picking and listing the rows of groups.

import { FLOAT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literal, sql } from '../../plan/expr.ts'
import type { Frame, Label } from '../../plan/frame.ts'
import { filterFrame, reversed, seriesOver, sortFrame, withColumns } from '../../plan/frame.ts'
import { rowCount } from '../../plan/functions/aggregates.ts'
import { allOf, anyOf, holds } from '../../plan/functions/logic.ts'
import { isIn } from '../../plan/functions/tables.ts'
import { asLabelOf, toScalar, toUser } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isTuple } from '../../plan/scalars.ts'
import { position, rowNumber } from '../../plan/window.ts'
import { exists } from '../../runtime/look.ts'
import { userValues } from '../basics/convert.ts'
import { type Args, alsoByName, named, refuse, takesAnyArguments, wholeNumber } from '../core/args.ts'
import { frameOf, wrapIndex, wrapSeries } from '../core/handle.ts'
import { missingKey } from '../core/labels.ts'
import type { Cell, Index, Key, Series } from '../core/types.ts'
import { randomKey } from '../indexing/picking.ts'
import { Groups } from './groups.ts'
import { type GroupByState, groupByOf, installOnGroupBy, perRowResult } from './handle.ts'
import { partsOf } from './parts.ts'

/** The selection, or every column when none was made. */
export const withKeys = (state: GroupByState): Frame =>
  state.isSelected || state.isSeries ? state.frame : state.groups.source

/** Each row's number in its group, from the start or from the end. */
function numberInGroup({ groups }: GroupByState, fromEnd = false): Expr {
  return rowNumber(fromEnd ? { ...groups.window, ...reversed(groups.window) } : groups.window)
}

function rowsWhere(state: GroupByState, condition: Expr): Cell {
  const { relation, order } = state.groups.window
  return perRowResult(
    state,
    filterFrame({ ...withKeys(state), rows: { relation, order } }, allOf([condition, state.groups.isGrouped])),
  )
}

function edge(handle: unknown, args: Args<{ n?: number }, ['n']>, isTail: boolean): Cell {
  const { n = 5, ...rest } = named(args, ['n'])
  refuse(rest)
  const state = groupByOf(handle)
  return rowsWhere(
    state,
    wholeNumber(n) >= 0 ? holds(numberInGroup(state, isTail), '<', n) : holds(numberInGroup(state, !isTail), '>=', -n),
  )
}

export const userKey = (state: GroupByState, key: readonly Label[]): Cell =>
  state.tupleKeys || key.length > 1 ? toUser(key) : toUser(key[0], state.groups.keys[0].expr.dtype)

class GroupRows<Result> {
  /** Each row's number within its group, from 0. */
  cumcount(...args: Args<{ ascending?: boolean }, ['ascending']>): Series {
    const { ascending = true, ...rest } = named(args, ['ascending'])
    refuse(rest)
    const state = groupByOf(this)
    return wrapSeries(seriesOver(state.frame, state.groups.onlyGrouped(numberInGroup(state, !ascending))))
  }

  /** The number of each row's group, from 0. */
  ngroup(...args: Args<{ ascending?: boolean }, ['ascending']>): Series {
    const { ascending = true, ...rest } = named(args, ['ascending'])
    refuse(rest)
    const { groups: all, frame } = groupByOf(this)
    // Categories that no row has get no number.
    const groups =
      all.options.observed === false ? new Groups(all.source, all.keys, { ...all.options, observed: true }) : all
    return wrapSeries(
      seriesOver(frame, groups.spread(position(ascending ? groups.result.rows : reversed(groups.result.rows)))),
    )
  }

  /** The first `n` rows of each group, in their original order. */
  head(...args: Args<{ n?: number }, ['n']>): Result {
    return edge(this, args, false)
  }

  /** The last `n` rows of each group, in their original order. */
  tail(...args: Args<{ n?: number }, ['n']>): Result {
    return edge(this, args, true)
  }

  /** The rows at some positions of each group. Negative ones count from the end. */
  nth(n: number | readonly number[]): Result {
    const state = groupByOf(this)
    const positions = [n].flat().map(wholeNumber)
    const [fromStart, fromEnd] = [
      positions.filter((at) => at >= 0),
      positions.filter((at) => at < 0).map((at) => -1 - at),
    ]
    return rowsWhere(state, anyOf([isIn(numberInGroup(state), fromStart), isIn(numberInGroup(state, true), fromEnd)]))
  }

  /** Random rows of each group. */
  sample(...args: Args<{ n?: number; frac?: number; random_state?: number }, ['n', 'frac']>): Result {
    const { n, frac, random_state, ...rest } = named(args, ['n', 'frac'])
    refuse(rest)
    if (n !== undefined && frac !== undefined) throw new ValueError('Please enter a value for `frac` OR `n`, not both')
    const state = groupByOf(this)
    const { groups } = state
    const shuffled = [{ expr: randomKey(groups.source.rows, random_state) }, ...groups.source.rows.order]
    const size = groups.broadcast(rowCount)
    const wanted =
      frac === undefined
        ? literal(wholeNumber(n ?? 1))
        : sql(FLOAT64)`roundBankers(${size} * ${literal(frac, FLOAT64)})`
    if (exists(groups.source.rows.relation, holds(wanted, '>', size)))
      throw new ValueError("Cannot take a larger sample than population when 'replace=False'")
    const picked = filterFrame(
      sortFrame(withKeys(state), shuffled),
      holds(rowNumber({ ...groups.window, order: shuffled }), '<', wanted),
    )
    return perRowResult(state, groups.inGroupOrder(picked))
  }

  /** The rows of one group. */
  get_group(name: Key): Result {
    const state = groupByOf(this)
    const { keys } = state.groups
    const label = toScalar(name)
    const parts = state.tupleKeys && isTuple(label) ? label : [label]
    if (parts.length !== keys.length)
      throw new ValueError('must supply a same-length tuple to get_group with multiple grouping keys')
    const rows = rowsWhere(state, allOf(keys.map(({ expr }, i) => isIn(expr, [asLabelOf(parts[i], expr.dtype)]))))
    if (!exists(frameOf(rows).rows.relation)) throw missingKey(label)
    return rows
  }

  /** The row labels of each group, by key. */
  get groups(): Map<Cell, Index> {
    const state = groupByOf(this)
    const { parts } = partsOf(state.groups, withColumns(state.frame, []))
    return new Map(parts.map(({ key, frame }) => [userKey(state, key), wrapIndex(frame.rows, frame.index)]))
  }

  /** The row positions of each group, by key. */
  get indices(): Map<Cell, number[]> {
    const state = groupByOf(this)
    const { parts } = partsOf(state.groups, withColumns(state.frame, []), undefined, [position(state.frame.rows)])
    return new Map(parts.map(({ key, extra }) => [userKey(state, key), userValues(extra[0])]))
  }

  /** Calls a function with this groupby, to keep a chain going. */
  pipe<T, Extra extends unknown[]>(func: (self: this, ...extra: Extra) => T, ...extra: Extra): T {
    takesAnyArguments()
    return func(this, ...extra)
  }

  /** Each group's key, and its rows. */
  *[Symbol.iterator](): IterableIterator<[key: Cell, rows: Result]> {
    const state = groupByOf(this)
    for (const { key, frame } of partsOf(state.groups, withKeys(state)).parts)
      yield [userKey(state, key), perRowResult(state, frame)]
  }
}

declare module './handle.ts' {
  interface GroupByApi<Result> extends GroupRows<Result> {}
}

alsoByName(GroupRows, { nth: ['n'], get_group: ['name'] })
installOnGroupBy(GroupRows)
