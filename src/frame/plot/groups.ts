// The groups of a groupby, for a chart of all of them.
import { ValueError } from '../../plan/errors.ts'
import { exprsOf, type Frame } from '../../plan/frame.ts'
import { fetch } from '../../runtime/look.ts'
import { frameOf } from '../core/handle.ts'
import type { Cell } from '../core/types.ts'
import { groupByOf, wrapGroupBy } from '../groupby/handle.ts'
import { MAX_PANELS, textsIn } from './columns.ts'

export interface Subject {
  /** The rows to draw: all of them, or those of each group under its name. */
  readonly parts: readonly { readonly frame: Frame; readonly name?: string }[]
  readonly isSeries: boolean
}

export function groupsToPlot(handle: unknown): Subject {
  const state = groupByOf(handle)
  const groups: Cell = wrapGroupBy({
    ...state,
    asIndex: true,
    isSelected: true,
    tupleKeys: state.groups.keys.length > 1,
  })
  const sizes = groups.size()
  const { index } = sizes.loc(sizes.gt(0)).head(MAX_PANELS + 1)
  const keys: Cell[] = index.tolist()
  if (keys.length > MAX_PANELS) throw new ValueError(`A plot shows at most ${MAX_PANELS} groups`)
  const { rows, columns } = frameOf(index)
  const names = textsIn(fetch(rows, exprsOf(columns)).vectors)
  const parts = keys.map((key, i) => ({ name: names[i], frame: frameOf(groups.get_group(key)) }))
  return { parts, isSeries: state.isSeries }
}
