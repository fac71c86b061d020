// What a row selector of `loc` or `iloc` picks.

import { BOOL, INT64, STR } from '../../plan/dtypes.ts'
import { IndexError, IndexingError, UnsortedIndexError, ValueError } from '../../plan/errors.ts'
import { operand, sql } from '../../plan/expr.ts'
import { exprsOf, type Frame, filterFrame, frameOfVectors, type Label, sortFrame } from '../../plan/frame.ts'
import { atExtreme, countWhere } from '../../plan/functions/aggregates.ts'
import { decoded } from '../../plan/functions/cast.ts'
import { compare } from '../../plan/functions/compare.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { allOf, anyOf, FALSE, holds, isMissing, isTrue, not, TRUE } from '../../plan/functions/logic.ts'
import { isIn, positionIn } from '../../plan/functions/tables.ts'
import { asLabelOf, scalarsOf, toScalar, vectorOf } from '../../plan/infer.ts'
import { Interval, intervalShape, reaches } from '../../plan/interval.ts'
import type { Expr } from '../../plan/nodes.ts'
import { compareScalars, isInteger, isTuple, labelRepr, labelText, typeName } from '../../plan/scalars.ts'
import { partialRange } from '../../plan/time/partial.ts'
import type { Scalar, TypedScalar } from '../../plan/value.ts'
import { position, shifted } from '../../plan/window.ts'
import { count, exists, fetch, reduce } from '../../runtime/look.ts'
import {
  hasUniqueIndex,
  indexesEqual,
  isAmong,
  keyPairs,
  reindexedLike,
  sharesRows,
  surelyIncreasing,
} from '../core/align.ts'
import { isListLike } from '../core/args.ts'
import { frameOf, isDataFrame, isHandle, isSeries } from '../core/handle.ts'
import { distinctSorted, positional, toColumn, toLevels, toScalars } from '../core/inputs.ts'
import { keyError, labelsFrom, notInAxis } from '../core/labels.ts'
import { Slice, slicePositions, takeMatching } from '../core/rows.ts'

/** Picked rows. */
export interface Pick {
  readonly frame: Frame
  /** Over the original rows: true for those that were picked. Absent when only `key` can tell. */
  readonly condition?: Expr
  /** The original rows' key, over the picked rows. */
  readonly key: readonly Expr[]
  /** Set when one whole label was asked for, so that a single row loses its dimension. */
  readonly label?: Label
}

const where = (frame: Frame, condition: Expr): Pick => ({
  frame: condition === TRUE ? frame : filterFrame(frame, condition),
  condition,
  key: frame.rows.relation.key,
})

/** The span of a date that is written more coarsely than the index needs, such as '2024-03'. */
function spanOf(level: Expr, key: Scalar): [Scalar, Scalar, string] | undefined {
  return typeof key === 'string' && ['datetime', 'typed'].includes(level.dtype.kind)
    ? partialRange(key, level.dtype)
    : undefined
}

const is = (level: Expr, comparison: 'lt' | 'le' | 'gt' | 'ge', bound: Scalar): Expr =>
  isTrue(compare(comparison, level, operand(bound)))

const isPointIn = (level: Expr, key: Scalar): boolean =>
  intervalShape(level.dtype) !== undefined && key !== null && !(key instanceof Interval)

/** Where a level of intervals holds a number or time. */
const holdsPoint = (level: Expr, key: Scalar): Expr | undefined =>
  isPointIn(level, key) ? isTrue(allOf(reaches(decoded(level), key))) : undefined

/** Where a level has a label, and whether the label named a span of times. */
export function matchLabel(frame: Frame, level: Expr, key: Scalar): { condition: Expr; isSpan: boolean } {
  const span = spanOf(level, key)
  if (!span) return { condition: holdsPoint(level, key) ?? isIn(level, [asLabelOf(key, level.dtype)]), isSpan: false }
  const condition = allOf([is(level, 'ge', span[0]), is(level, 'lt', span[1])])
  return { condition, isSpan: isCoarserThan(frame, level, span) }
}

/** pandas takes a date for one label when no label of the index is finer. */
function isCoarserThan(frame: Frame, level: Expr, [start, stop, resolution]: [Scalar, Scalar, string]): boolean {
  const { dtype } = level
  if (dtype.kind !== 'datetime') return Number((stop as TypedScalar).stored) - Number((start as TypedScalar).stored) > 1
  const digits = { day: 8, hour: 10, minute: 12, second: 14 }[resolution]
  if (!digits) return ['year', 'quarter', 'month'].includes(resolution)
  const clock = sql(STR)`replaceRegexpAll(toString(${level}, ${dtype.tz ?? 'UTC'}), '[^0-9]', '')`
  return exists(frame.rows.relation, sql(BOOL)`match(substring(${clock}, ${digits + 1}), '[1-9]')`)
}

export function isMonotonic({ rows }: Frame, exprs: readonly Expr[], descending = false): boolean {
  const previous = exprs.map((expr) => shifted(rows, expr, 1))
  const outOfOrder = lexicographic(exprs, previous, descending ? '>' : '<')
  return !exists(rows.relation, anyOf([isTrue(outOfOrder), ...exprs.map(isMissing)]))
}

function lexicographic(left: readonly Expr[], right: readonly Expr[], sign: '<' | '>'): Expr {
  return anyOf(
    left.map((expr, i) =>
      allOf([...left.slice(0, i).map((earlier, j) => holds(earlier, '=', right[j])), holds(expr, sign, right[i])]),
    ),
  )
}

/** Where labels lie before or after a bound, which is a tuple on several levels. */
function beyond(levels: readonly Expr[], bound: Scalar, side: 'lt' | 'gt'): Expr {
  const [level, ...deeper] = levels
  const [part, ...rest] = levels.length > 1 && isTuple(bound) ? bound : [bound]
  if (isPointIn(level, part)) return not(isTrue(reaches(decoded(level), part)[side === 'lt' ? 1 : 0]))
  const span = spanOf(level, part)
  const outside = span ? is(level, side === 'lt' ? 'lt' : 'ge', span[side === 'lt' ? 0 : 1]) : is(level, side, part)
  if (rest.length === 0) return outside
  return anyOf([
    outside,
    allOf([isIn(level, [asLabelOf(part, level.dtype)]), beyond(deeper, deeper.length > 1 ? rest : rest[0], side)]),
  ])
}

function positionOfBound(frame: Frame, bound: Scalar, side: 'left' | 'right'): number {
  const { condition } = matchLabel(frame, frame.index[0].expr, bound)
  const at = position(frame.rows)
  const aggregates = [
    countWhere(condition),
    atExtreme('argMin', at, at, condition),
    atExtreme('argMax', at, at, condition),
  ]
  const [found, first, last] = reduce(frame.rows.relation, aggregates) as number[]
  if (found === 0 && frame.index[0].expr.dtype.kind === 'datetime') {
    throw keyError(
      'Value based partial slicing on non-monotonic DatetimeIndexes with non-existing keys is not allowed.',
    )
  }
  if (found === 0) {
    const advice = 'Either sort the index or specify an existing label.'
    throw keyError(
      `Cannot get ${side} slice bound for non-monotonic index with a missing label ${labelRepr(bound)}. ${advice}`,
    )
  }
  if (last - first + 1 !== found)
    throw keyError(`Cannot get ${side} slice bound for non-unique label: ${labelRepr(bound)}`)
  return side === 'left' ? first : last
}

/** A slice of labels includes both ends. */
function sliceLabels(frame: Frame, { start, stop, step }: Slice): Pick {
  const bounds = [toScalar(start), toScalar(stop)]
  const [first, last] = (step ?? 1) < 0 ? bounds.toReversed() : bounds
  const depth = Math.max(...bounds.map((bound) => (frame.index.length > 1 && isTuple(bound) ? bound.length : 1)))
  const levels = exprsOf(frame.index)
  const { kind } = levels[0].dtype
  const number = bounds.find(isInteger)
  if (levels.length === 1 && number !== undefined && (kind === 'str' || kind === 'datetime')) {
    const index = kind === 'str' ? 'Index' : 'DatetimeIndex'
    throw new TypeError(`cannot do slice indexing on ${index} with these indexers [${number}] of type int`)
  }
  const within = (before: 'lt' | 'gt', after: 'lt' | 'gt') =>
    allOf([
      first === null ? TRUE : not(beyond(levels, first, before)),
      last === null ? TRUE : not(beyond(levels, last, after)),
    ])
  const ordered = levels.slice(0, depth)
  let condition: Expr
  if ((first === null && last === null) || surelyIncreasing(frame) || isMonotonic(frame, ordered))
    condition = within('lt', 'gt')
  else if (levels.length > 1)
    throw new UnsortedIndexError(
      `'Key length (${depth}) was greater than MultiIndex lexsort depth (${sortedDepth(frame)})'`,
    )
  else if (isMonotonic(frame, ordered, true)) condition = within('gt', 'lt')
  else {
    const at = position(frame.rows)
    const from = first === null ? TRUE : holds(at, '>=', positionOfBound(frame, first, 'left'))
    condition = allOf([from, last === null ? TRUE : holds(at, '<=', positionOfBound(frame, last, 'right'))])
  }
  const pick = where(frame, condition)
  const part = { ...pick.frame, index: frame.index }
  return (step ?? 1) === 1
    ? { ...pick, frame: part }
    : { key: pick.key, frame: slicePositions(part, null, null, step as number) }
}

function sortedDepth(frame: Frame): number {
  const levels = exprsOf(frame.index)
  return levels.findIndex((_, i) => !isMonotonic(frame, levels.slice(0, i + 1)))
}

export function isMaskLike(key: unknown): key is Iterable<unknown> {
  if (isHandle(key)) return frameOf(key).columns.length === 1 && frameOf(key).columns[0].expr.dtype.kind === 'bool'
  return Array.isArray(key) && key.length > 0 && key.every((item) => typeof item === 'boolean')
}

const UNALIGNABLE =
  'Unalignable boolean Series provided as indexer (index of the boolean Series and of the indexed object do not match).'

/** The part of a mask that a frame asks for: other labels may repeat, but none that it asks for may be absent. */
function onLabelsOf(frame: Frame, mask: Frame): Frame {
  if (frame.index.length !== mask.index.length && exists(frame.rows.relation)) throw new IndexingError(UNALIGNABLE)
  if (frame.index.length !== mask.index.length || hasUniqueIndex(mask) || indexesEqual(frame, mask)) return mask
  const hasLabelIn = (asking: Frame, asked: Frame) =>
    isAmong(exprsOf(asking.index), asked.rows.relation, exprsOf(asked.index))
  if (exists(frame.rows.relation, not(hasLabelIn(frame, mask)))) throw new IndexingError(UNALIGNABLE)
  return filterFrame(mask, hasLabelIn(mask, frame))
}

/** A mask as a condition over the rows of a frame: a Series by label, a list by position. */
export function maskFor(frame: Frame, mask: Iterable<unknown>): Expr {
  const source = toColumn(mask)
  const given = source.columns[0].expr
  const checked =
    given.dtype.name === 'object'
      ? failWhen(isMissing(given), 'ValueError', 'Cannot mask with non-boolean array containing NA / NaN values', given)
      : given
  const plain = { ...source, columns: [{ label: null, expr: isTrue(checked) }] }
  if (!isSeries(mask)) {
    return positional(
      frame.rows,
      plain,
      (got, wanted) => new IndexError(`Boolean index has wrong length: ${got} instead of ${wanted}`),
    )[0]
  }
  if (sharesRows(frame, plain)) return plain.columns[0].expr
  // A mask with several levels, but fewer than the frame, goes by the frame's first levels.
  const asking = plain.index.length > 1 ? { ...frame, index: frame.index.slice(0, plain.index.length) } : frame
  const { expr } = reindexedLike(asking, onLabelsOf(asking, plain)).columns[0]
  if (!expr.nullable) return expr
  if (exists(frame.rows.relation)) throw new IndexingError(UNALIGNABLE)
  return FALSE
}

/** A list of labels in which each point stands for the intervals that hold it. */
function intervalsFor(frame: Frame, labels: Iterable<unknown>): Scalar[] {
  const [{ expr }] = frame.index
  return toScalars(labels).flatMap((label) => {
    const condition = holdsPoint(expr, label)
    const found = condition ? scalarsOf(distinctSorted(filterFrame(frame, condition).rows.relation, expr)) : []
    return found.length > 0 ? found : [label]
  })
}

function takeLabels(frame: Frame, given: Iterable<unknown>): Pick {
  const labels =
    frame.index.length === 1 && !isHandle(given) && intervalShape(frame.index[0].expr.dtype)
      ? intervalsFor(frame, given)
      : given
  const isPlain = !isHandle(labels) && frame.index.length === 1
  const wanted = isPlain
    ? frameOfVectors([
        {
          label: null,
          vector: vectorOf(toScalars(labels).map((label) => asLabelOf(label, frame.index[0].expr.dtype))),
        },
      ])
    : toLevels(labels)
  const asked = exprsOf(wanted.columns)
  const levels = exprsOf(frame.index).slice(0, asked.length)
  if (count(wanted.rows.relation) === 0) return where(frame, FALSE)
  const on = keyPairs(levels, asked)
  const isAbsent = not(isAmong(asked.slice(0, levels.length), frame.rows.relation, levels))
  const absent = labelsFrom(fetch(filterFrame(wanted, isAbsent).rows, asked).vectors)
  if (absent.length > 0)
    throw notInAxis(
      labelsFrom(fetch(wanted.rows, asked).vectors),
      absent,
      'index',
      isPlain ? frame.index[0].label : null,
    )
  const taken = takeMatching(frame, wanted.rows, on)
  const rename = isHandle(labels) && !isSeries(labels) && frame.index.length === 1
  const index = taken.frame.index.map((level) => ({
    ...level,
    label: rename ? wanted.columns[0].label : level.label,
    range: false,
  }))
  return { frame: { ...taken.frame, index }, key: frame.rows.relation.key.map(taken.bring) }
}

/** A tuple that has a slice, list or mask for some level. It keeps every level. */
function perLevel(frame: Frame, parts: readonly unknown[]): Pick {
  const order: Frame['rows']['order'][number][] = []
  const conditions = parts.map((part, i) => {
    const level = frame.index[i].expr
    if (isMaskLike(part)) return maskFor(frame, part)
    if (isListLike(part)) {
      const labels = toScalars(part).map((label) => asLabelOf(label, level.dtype))
      order.push({ expr: positionIn(level, labels) })
      return isIn(level, labels)
    }
    if (!(part instanceof Slice)) return matchLabel(frame, level, toScalar(part)).condition
    if (!part.isAll) order.push(...frame.rows.order)
    const [first, last] = [toScalar(part.start), toScalar(part.stop)]
    return allOf([
      first === null ? TRUE : not(beyond([level], first, 'lt')),
      last === null ? TRUE : not(beyond([level], last, 'gt')),
    ])
  })
  const pick = where(frame, allOf(conditions))
  const lists = parts
    .filter((part) => isListLike(part) && !isMaskLike(part))
    .map((part) => toScalars(part as Iterable<unknown>))
  const needsOrder = lists.some((list) => list.some((label, i) => i > 0 && compareScalars(list[i - 1], label) > 0))
  return needsOrder ? { ...pick, frame: sortFrame(pick.frame, order) } : pick
}

function oneLabel(frame: Frame, label: Label): Pick {
  const parts = frame.index.length > 1 && isTuple(label) ? label : [label]
  if (parts.length > frame.index.length) throw new IndexingError('Too many indexers')
  const matches = parts.map((part, i) => matchLabel(frame, frame.index[i].expr, part))
  const pick = where(frame, allOf(matches.map((match) => match.condition)))
  const remaining = pick.frame.index.filter((_, i) => i >= parts.length || matches[i].isSpan)
  if (remaining.length === 0) return { ...pick, label }
  return { ...pick, frame: { ...pick.frame, index: frame.index.length === 1 ? frame.index : remaining } }
}

export const isOneLabel = (frame: Frame, key: unknown): boolean =>
  !(key instanceof Slice) &&
  (!isListLike(key) ||
    (frame.index.length > 1 &&
      Array.isArray(key) &&
      key.length > 0 &&
      !key.some((part) => isListLike(part) || part instanceof Slice) &&
      !isMaskLike(key)))

/** The rows that `loc` picks. A label that is absent gives no rows: getting and setting treat that differently. */
export function pickByLabel(frame: Frame, key: unknown): Pick {
  if (key instanceof Slice) return sliceLabels(frame, key)
  if (isDataFrame(key)) throw new ValueError('Cannot index with multidimensional key')
  if (isOneLabel(frame, key)) return oneLabel(frame, toScalar(key))
  if (isMaskLike(key)) return where(frame, maskFor(frame, key))
  const isTupleOfSelectors =
    frame.index.length > 1 &&
    Array.isArray(key) &&
    !key.every((part) => Array.isArray(part) && part.length === key[0].length && !part.some(isListLike))
  return isTupleOfSelectors ? perLevel(frame, key) : takeLabels(frame, key as Iterable<unknown>)
}

export function sliceBound(bound: unknown): number | null {
  if (bound === null || isInteger(bound)) return bound === null ? null : Number(bound)
  throw new TypeError(
    `cannot do positional indexing on Index with these indexers [${labelText(toScalar(bound))}] of type ${typeName(bound)}`,
  )
}

/** Positions from 0, for a list in which negative ones count from the end. */
export function checkedPositions(
  list: Iterable<unknown>,
  length: number,
  outside = 'positional indexers are out-of-bounds',
): number[] {
  return toScalars(list).map((value) => {
    if (!isInteger(value)) throw new IndexError(`.iloc requires numeric indexers, got ${labelRepr([value])}`)
    if (value >= length || value < -length) throw new IndexError(outside)
    return (Number(value) + length) % length
  })
}

/** The rows that `iloc` picks with a slice, mask or list. */
export function pickByPosition(frame: Frame, key: Slice | Iterable<unknown>): Pick {
  const { relation } = frame.rows
  if (key instanceof Slice) {
    return key.isAll
      ? where(frame, TRUE)
      : { frame: slicePositions(frame, sliceBound(key.start), sliceBound(key.stop), key.step ?? 1), key: relation.key }
  }
  if (isMaskLike(key)) return where(frame, maskFor(frame, key))
  const wanted = frameOfVectors([{ label: null, vector: vectorOf(checkedPositions(key, count(relation)), INT64) }])
  const taken = takeMatching(frame, wanted.rows, [[position(frame.rows), wanted.columns[0].expr]])
  return { frame: taken.frame, key: relation.key.map(taken.bring) }
}
