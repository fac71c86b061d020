// Picking, in SQL, the rows that change what a picture looks like.
import { INT64 } from '../../plan/dtypes.ts'
import { aggregate, sql } from '../../plan/expr.ts'
import { type Frame, filterFrame } from '../../plan/frame.ts'
import { allOf, isPresent, onlyWhere } from '../../plan/functions/logic.ts'
import type { Expr, Relation } from '../../plan/nodes.ts'
import { filter, group, perGroup } from '../../plan/relation.ts'
import type { Vector } from '../../plan/value.ts'
import { ordinal, position } from '../../plan/window.ts'
import { count, fetch, reduce } from '../../runtime/look.ts'
import { exprOf } from '../core/handle.ts'
import { asSeries, floatsIn } from './columns.ts'

const SLICES = 1000
export const MAX_LINE_ROWS = 4 * SLICES
const MAX_POINTS = 10_000
const [CELLS_ACROSS, CELLS_DOWN] = [200, 125]

export interface Picked {
  readonly vectors: readonly Vector[]
  /** For each line, the positions of its own rows among those fetched. Without it, every line has all. */
  readonly own?: readonly (readonly number[])[]
}

/** The least and the greatest of each column, from one query. They are NaN for an empty one. */
export function extents(relation: Relation, exprs: readonly Expr[]): [number, number][] {
  const ends = reduce(
    relation,
    exprs.flatMap((expr) => ['minOrNull', 'maxOrNull'].map((name) => aggregate(name, [expr], expr.dtype, true))),
  )
  return exprs.map((_, i) => [Number(ends[2 * i] ?? Number.NaN), Number(ends[2 * i + 1] ?? Number.NaN)])
}

/** Which of some equal steps between two ends a value falls in. */
export function stepOf(value: Expr, [low, high]: readonly number[], steps: number): Expr {
  return high > low
    ? sql(INT64)`toInt64(floor((toFloat64(${value}) - ${low}) * ${(steps - 1) / (high - low)}))`
    : sql(INT64)`toInt64(${value} != ${value})`
}

function rowIdOf({ rows }: Frame): Expr {
  const [key, ...more] = rows.relation.key
  return key?.dtype === INT64 && !key.nullable && more.length === 0 ? key : position(rows)
}

/** Aggregates for each cell, or for each where one more of them holds. */
export function perCell(
  relation: Relation,
  cells: readonly Expr[],
  aggregates: readonly Expr[],
  having?: Expr,
): (number | null)[][] {
  const groups = group(relation, cells)
  return fetch(
    { relation: having ? filter(groups, perGroup(groups, having)) : groups, order: [] },
    aggregates.map((expr) => perGroup(groups, expr)),
  ).vectors.map(floatsIn)
}

function rowsWith(frame: Frame, id: Expr, ids: Iterable<number | null>, exprs: readonly Expr[]): readonly Vector[] {
  return fetch(filterFrame(frame, exprOf(asSeries(frame, id).isin([...ids]))).rows, exprs).vectors
}

/** Each row's slice, and a number that orders the rows in it. `sortedBy` is the x axis when the rows follow it, which spares their sort. */
function slicesOf({ rows }: Frame, sortedBy: Expr | undefined): { slice: Expr; place: Expr } {
  const place = sortedBy ?? ordinal(rows)
  const [[low, high]] = extents(rows.relation, [place])
  const length = count(rows.relation)
  // A filter may leave its rows in a few clumps, which would fill only a few slices.
  if (sortedBy || high - low < 2 * length) return { slice: stepOf(place, [low, high], SLICES), place }
  return { slice: stepOf(position(rows), [0, length - 1], SLICES), place }
}

/** The rows of lines. A long one keeps the first, last, lowest and highest row of each thin slice, which draw the same pixels. */
export function lineRows(frame: Frame, exprs: readonly Expr[], lines: readonly Expr[], sortedBy?: Expr): Picked {
  const { relation } = frame.rows
  if (count(relation) <= MAX_LINE_ROWS) return fetch(frame.rows, exprs)
  const id = rowIdOf(frame)
  const { slice, place } = slicesOf(frame, sortedBy)
  const corners = lines.flatMap((line) =>
    [onlyWhere(isPresent(line), place), line].flatMap((key) =>
      ['argMinOrNull', 'argMaxOrNull'].map((name) => aggregate(name, [id, key], INT64, true)),
    ),
  )
  const [some, ...found] = perCell(relation, [slice], [aggregate('min', [id], INT64, false), ...corners])
  // A slice with no value keeps one row, to break the line.
  const kept = lines.map(
    (_, i) => new Set(found.slice(4 * i, 4 * i + 4).flatMap((ids) => ids.map((each, at) => each ?? some[at]))),
  )
  const [ids, ...vectors] = rowsWith(frame, id, new Set(kept.flatMap((ids) => [...ids])), [id, ...exprs])
  const fetched = floatsIn(ids)
  return { vectors, own: kept.map((wanted) => [...fetched.keys()].filter((row) => wanted.has(fetched[row]))) }
}

/** The rows of a scatter plot. Of very many, one stays in each cell of a grid finer than a dot. */
export function pointRows(frame: Frame, exprs: readonly Expr[], x: Expr, y: Expr, part?: Expr): readonly Vector[] {
  const present = filterFrame(frame, allOf([isPresent(x), isPresent(y)]))
  if (count(frame.rows.relation) <= MAX_POINTS) return fetch(present.rows, exprs).vectors
  const { relation } = present.rows
  if (count(relation) <= MAX_POINTS) return fetch(present.rows, exprs).vectors
  const id = rowIdOf(frame)
  const [across, down] = extents(relation, [x, y])
  const cell = sql(INT64)`${stepOf(x, across, CELLS_ACROSS)} * ${CELLS_DOWN} + ${stepOf(y, down, CELLS_DOWN)}`
  // A pick by hash favours no colour, wherever its rows lie.
  const pick = part
    ? aggregate('argMin', [id, sql(INT64)`intHash64(${id})`], INT64, false)
    : aggregate('min', [id], INT64, false)
  return rowsWith(frame, id, perCell(relation, [cell], [pick])[0], exprs)
}
