// Joins of ordered data.

import { sameDType } from '../../plan/dtypes.ts'
import { MergeError, ValueError } from '../../plan/errors.ts'
import type { Field } from '../../plan/frame.ts'
import { exprsOf, type Frame, frameOver, mapColumns, withColumns } from '../../plan/frame.ts'
import { isMissing } from '../../plan/functions/logic.ts'
import { nearestPresent } from '../../plan/functions/sequence.ts'
import type { Expr, Join } from '../../plan/nodes.ts'
import { joinColumn } from '../../plan/relation.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { position } from '../../plan/window.ts'
import { exists } from '../../runtime/look.ts'
import { keyPair, linked } from '../core/align.ts'
import { type Args, named, oneOf, refuse, required } from '../core/args.ts'
import { wrapFrame } from '../core/handle.ts'
import { appendedHeader, keepColumns } from '../core/labels.ts'
import { exported } from '../core/surface.ts'
import type { DataFrame, Keys, Series, Value } from '../core/types.ts'
import { nearestRows, withGaps } from '../indexing/reindex.ts'
import { isMonotonic } from '../indexing/rows.ts'
import { isMeasure } from '../stats/describe.ts'
import { keysOn, type MergeOptions, mergeFrames, mergeKeys, mergeOperand, suffixed } from './merge.ts'

interface Operands extends Pick<MergeOptions, 'on' | 'left_on' | 'right_on' | 'suffixes'> {
  left?: DataFrame | Series
  right?: DataFrame | Series
}

interface AsofOptions extends Operands, Pick<MergeOptions, 'left_index' | 'right_index'> {
  /** Columns that must match exactly. */
  by?: Keys
  left_by?: Keys
  right_by?: Keys
  tolerance?: Value
  allow_exact_matches?: boolean
  direction?: 'backward' | 'forward' | 'nearest'
}

function checkSorted(frame: Frame, key: Expr, side: string): void {
  if (exists(frame.rows.relation, isMissing(key)))
    throw new ValueError(`Merge keys contain null values on ${side} side`)
  if (!isMonotonic(frame, [key])) throw new ValueError(`${side} keys must be sorted`)
}

/** A left join that matches each row to the nearest key rather than an equal one. */
export const merge_asof = exported('merge_asof', (...args: Args<AsofOptions, ['left', 'right', 'on']>): DataFrame => {
  const {
    left,
    right,
    on,
    left_on,
    right_on,
    left_index,
    right_index,
    by,
    left_by = by,
    right_by = by,
    suffixes,
    tolerance,
    allow_exact_matches,
    direction = 'backward',
    ...rest
  } = named(args, ['left', 'right', 'on'])
  refuse(rest)
  if (!['backward', 'forward', 'nearest'].includes(direction)) throw new MergeError(`direction invalid: ${direction}`)
  const [a, b] = [mergeOperand(required(left, 'left')), mergeOperand(required(right, 'right'))]
  const [leftKeys, rightKeys] = mergeKeys(a, b, { on, left_on, right_on, left_index, right_index })
  if (leftKeys.length !== 1) throw new MergeError('can only asof on a key for left')
  const [leftBy, rightBy] = [
    left_by === undefined ? [] : keysOn(a, left_by),
    right_by === undefined ? [] : keysOn(b, right_by),
  ]
  if (leftBy.length !== rightBy.length) throw new MergeError('left_by and right_by must be the same length')
  const [ours, theirs] = [
    [...leftBy, ...leftKeys],
    [...rightBy, ...rightKeys],
  ]
  const shown = ({ dtype }: Expr) => `dtype('${dtype.kind === 'datetime' ? `<M8[${dtype.unit}]` : dtype.name}')`
  const clash = ours.findIndex((key, i) => !sameDType(key.expr.dtype, theirs[i].expr.dtype))
  if (clash >= 0)
    throw new MergeError(
      `incompatible merge keys [${clash}] ${shown(ours[clash].expr)} and ${shown(theirs[clash].expr)}, must be the same type`,
    )
  const [x, y] = [leftKeys[0].expr, rightKeys[0].expr]
  if (!isMeasure(x.dtype))
    throw new MergeError(`Incompatible merge dtype, ${shown(x)} and ${shown(y)}, both sides must have numeric dtype`)
  checkSorted(a, x, 'left')
  checkSorted(b, y, 'right')
  const pick = nearestRows(x, b.rows, y, {
    direction,
    exact: allow_exact_matches,
    tolerance,
    by: leftBy.map((key, i) => keyPair(key.expr, rightBy[i].expr)),
  })
  const others = keepColumns(
    b,
    (_, position) => !theirs.some((key, i) => key.column === position && sameScalar(key.name, ours[i].name)),
  )
  const columns = suffixed(a.columns, withGaps(others, a, pick, null).columns, suffixes)
  const result = left_index || right_index ? withColumns(a, columns) : frameOver(a.rows, columns)
  return wrapFrame({ ...result, header: appendedHeader([a, b]) })
})

/** An outer join in the order of its keys, which can carry each side's last row into the other's gaps. */
export const merge_ordered = exported(
  'merge_ordered',
  (
    ...args: Args<Operands & Pick<MergeOptions, 'how'> & { fill_method?: 'ffill' | null }, ['left', 'right', 'on']>
  ): DataFrame => {
    const {
      left,
      right,
      on,
      left_on,
      right_on,
      fill_method = null,
      suffixes,
      how = 'outer',
      ...rest
    } = named(args, ['left', 'right', 'on'])
    refuse(rest)
    oneOf(fill_method, ['ffill', null], "fill_method must be 'ffill' or None")
    const [a, b] = [mergeOperand(required(left, 'left')), mergeOperand(required(right, 'right'))]
    const frame = mergeFrames(a, b, { on, left_on, right_on, suffixes, how, sort: true })
    if (!fill_method) return wrapFrame(frame)
    const relation = frame.rows.relation as Join
    const [leftKeys, rightKeys] = mergeKeys(a, b, { on, left_on, right_on })
    const isShared = (i: number) => sameScalar(leftKeys[i].name, rightKeys[i].name)
    const carry = (side: 'left' | 'right', source: Frame, fields: readonly Field[]) => {
      const last = nearestPresent(frame.rows, joinColumn(relation, side, position(source.rows)), 'before')
      return linked(frame.rows, { table: source.rows.relation, on: [[last, position(source.rows)]] }, exprsOf(fields))
    }
    const rightFields = b.columns.filter(
      (_, position) => !rightKeys.some((key, i) => key.column === position && isShared(i)),
    )
    const exprs = [...carry('left', a, a.columns), ...carry('right', b, rightFields)]
    return wrapFrame(
      mapColumns(frame, (expr, _, position) =>
        leftKeys.some((key, i) => key.column === position && isShared(i)) ? expr : exprs[position],
      ),
    )
  },
)
