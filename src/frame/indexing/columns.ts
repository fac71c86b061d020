// What a column selector of `loc` or `iloc` picks.
import { IndexError, IndexingError } from '../../plan/errors.ts'
import { type Frame, type Label, labelsOf } from '../../plan/frame.ts'
import { toScalar } from '../../plan/infer.ts'
import { compareScalars, isInteger } from '../../plan/scalars.ts'
import { isLabelList } from '../basics/columns.ts'
import { isListLike } from '../core/args.ts'
import { isSeries } from '../core/handle.ts'
import { toScalars } from '../core/inputs.ts'
import { columnPositions, findColumns, missingKey, picks, timeSpanOf } from '../core/labels.ts'
import { byColumnLabel } from '../core/pairs.ts'
import { Slice, sliceList } from '../core/rows.ts'
import { checkedPositions, isMaskLike, sliceBound } from './rows.ts'

const positionsOf = (frame: Frame): number[] => frame.columns.map((_, position) => position)

function masked(frame: Frame, mask: Iterable<unknown>): number[] {
  const byLabel = isSeries(mask) && byColumnLabel(frame, mask)
  const flags = byLabel ? labelsOf(frame.columns).map(byLabel) : toScalars(mask)
  if (flags.includes(undefined))
    throw new IndexingError(
      'Unalignable boolean Series provided as indexer (index of the boolean Series and of the indexed object do not match).',
    )
  if (flags.length !== frame.columns.length)
    throw new IndexError(`Boolean index has wrong length: ${flags.length} instead of ${frame.columns.length}`)
  return positionsOf(frame).filter((position) => flags[position])
}

function sliced(frame: Frame, { start, stop, step }: Slice): number[] {
  const labels = labelsOf(frame.columns)
  const isSorted = labels.every((label, i) => i === 0 || compareScalars(labels[i - 1], label) <= 0)
  const edge = (bound: Label, isLast: boolean): number => {
    const found = findColumns(frame, bound)
    if (found.length > 0) return isLast ? (found.at(-1) as number) + 1 : found[0]
    if (!isSorted) throw missingKey(bound)
    const limit = timeSpanOf(frame, bound)?.[Number(isLast)] ?? bound
    return labels.filter((label) => compareScalars(label, limit) < 0).length
  }
  const [first, last] = ((step ?? 1) < 0 ? [stop, start] : [start, stop]).map(toScalar)
  const span = positionsOf(frame).slice(
    first === null ? 0 : edge(first, false),
    last === null ? undefined : edge(last, true),
  )
  return sliceList(span, null, null, step ?? 1)
}

const hasSelectors = (frame: Frame, key: unknown): key is unknown[] =>
  frame.header.names.length > 1 &&
  Array.isArray(key) &&
  key.some((part) => part instanceof Slice || isListLike(part)) &&
  !key.every(Array.isArray)

export const isOneColumnLabel = (frame: Frame, key: unknown): boolean =>
  !(key instanceof Slice) &&
  !isMaskLike(key) &&
  !hasSelectors(frame, key) &&
  !isLabelList(key, frame.header.names.length)

/** The columns that `loc` picks with anything but one label. */
export function columnsByLabel(frame: Frame, key: unknown): number[] {
  if (key instanceof Slice) return sliced(frame, key)
  if (isMaskLike(key)) return masked(frame, key)
  if (!hasSelectors(frame, key)) return columnPositions(frame, toScalars(key as Iterable<unknown>))
  const allows = (part: unknown, label: Label): boolean => {
    if (!(part instanceof Slice))
      return (isListLike(part) ? toScalars(part) : [toScalar(part)]).some((wanted) => picks(wanted, label, 1))
    return (
      (part.start === null || compareScalars(label, toScalar(part.start)) >= 0) &&
      (part.stop === null || compareScalars(label, toScalar(part.stop)) <= 0)
    )
  }
  return positionsOf(frame).filter((position) =>
    key.every((part, level) => allows(part, (frame.columns[position].label as Label[])[level])),
  )
}

export function onePosition(key: unknown, length: number): number {
  if (!isInteger(key)) throw new TypeError('Cannot index by location index with a non-integer key')
  if (key >= length || key < -length) throw new IndexError('single positional indexer is out-of-bounds')
  return key < 0 ? Number(key) + length : Number(key)
}

export function columnsByPosition(frame: Frame, key: unknown): number[] {
  if (key instanceof Slice)
    return sliceList(positionsOf(frame), sliceBound(key.start), sliceBound(key.stop), key.step ?? 1)
  if (isMaskLike(key)) return masked(frame, key)
  return isListLike(key) ? checkedPositions(key, frame.columns.length) : [onePosition(key, frame.columns.length)]
}
