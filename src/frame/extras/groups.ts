// Rows of each group by position.

import { INT64, listOf } from '../../plan/dtypes.ts'
import { IndexError } from '../../plan/errors.ts'
import { literalArray, sql } from '../../plan/expr.ts'
import { sortFrame } from '../../plan/frame.ts'
import { rowCount } from '../../plan/functions/aggregates.ts'
import { allOf, holds } from '../../plan/functions/logic.ts'
import { rowNumber } from '../../plan/window.ts'
import { exists } from '../../runtime/look.ts'
import { type Args, named, refuse, required, wholeNumber } from '../core/args.ts'
import { lengthened } from '../core/rows.ts'
import { groupByOf, installOnGroupBy, perRowResult } from '../groupby/handle.ts'

class GroupPositions<Result> {
  /** 1 for the groupby of a Series, 2 for that of a DataFrame. */
  get ndim(): number {
    return groupByOf(this).isSeries ? 1 : 2
  }

  /** The rows at some positions of each group, in that order, under the group's keys. Every group must have them. */
  take(...args: Args<{ indices?: Iterable<number> }, ['indices']>): Result {
    const { indices, ...rest } = named(args, ['indices'])
    refuse(rest)
    const state = groupByOf(this)
    const { groups, frame } = state
    const positions = [...required(indices, 'indices')].map(wholeNumber)
    const [size, number] = [groups.broadcast(rowCount), rowNumber(groups.window)]
    const needed = positions.reduce((most, at) => Math.max(most, at < 0 ? -at : at + 1), 0)
    if (exists(frame.rows.relation, allOf([groups.isGrouped, holds(size, '<', needed)])))
      throw new IndexError('indices are out-of-bounds')
    const list = literalArray(positions, INT64)
    const places = sql(
      listOf(INT64),
      false,
    )`arrayFilter((place, at) -> at = ${number} OR at = ${number} - ${size}, range(toInt64(${positions.length})), ${list})`
    const keys = state.groupKeys && state.asIndex ? groups.keys.map(({ label, expr }) => ({ label, expr })) : []
    const grouped = groups.inGroupOrder({ ...frame, index: [...keys, ...frame.index] })
    const {
      frame: repeated,
      items: [place],
    } = lengthened(grouped, [places])
    return perRowResult(state, groups.inGroupOrder(sortFrame(repeated, [{ expr: place }])))
  }
}

declare module '../groupby/handle.ts' {
  interface GroupByApi<Result> extends GroupPositions<Result> {}
}

installOnGroupBy(GroupPositions)
