// Lining up the columns of two frames, which needs no query.

import { FLOAT64 } from '../../plan/dtypes.ts'
import { literal, operand } from '../../plan/expr.ts'
import { exprsOf, type Field, type Frame, type Label, labelsOf, withColumns } from '../../plan/frame.ts'
import { scalarsOf } from '../../plan/infer.ts'
import { compareScalars, keyOf, sameScalar } from '../../plan/scalars.ts'
import type { Scalar } from '../../plan/value.ts'
import { fetch } from '../../runtime/look.ts'
import { reindexedLike } from './align.ts'
import { frameOf, isSeries } from './handle.ts'
import {
  commonHeader,
  headerFrom,
  labelledEntries,
  labelsFrom,
  levelNumber,
  positionsByKey,
  sortValue,
} from './labels.ts'
import type { Dict, Series } from './types.ts'

/** A column that a frame lacks. */
export const ABSENT = literal(null, FLOAT64)

export const sameColumnLabels = (a: Frame, b: Frame): boolean =>
  a.columns.length === b.columns.length && a.columns.every(({ label }, i) => sameScalar(label, b.columns[i].label))

/** Two frames with the same column labels. A union is sorted unless the labels are equal. */
export function alignColumns(a: Frame, b: Frame, how: 'outer' | 'inner' | 'left' | 'right' = 'outer'): [Frame, Frame] {
  if (sameColumnLabels(a, b)) return [a, b]
  const tables = [a, b].map((frame) => positionsByKey(labelsOf(frame.columns)))
  const candidates = labelsOf(how === 'outer' ? [...a.columns, ...b.columns] : (how === 'right' ? b : a).columns)
  let labels = [...new Map(candidates.map((label) => [keyOf(label), label])).values()]
  if (how === 'inner') labels = labels.filter((label) => tables[1].has(keyOf(label)))
  const rank = (label: Label) =>
    (a.header.names.length > 1 ? (label as Label[]) : [label]).map((part, level) =>
      sortValue(part, a.header.dtypes?.[level]),
    )
  if (how === 'outer') labels.sort((x, y) => compareScalars(rank(x), rank(y)))
  const exprsFor = (frame: Frame, side: number, label: Label) =>
    tables[side].get(keyOf(label))?.map((i) => frame.columns[i].expr) ?? [ABSENT]
  const pairs = labels.flatMap((label) =>
    exprsFor(a, 0, label).flatMap((x) => exprsFor(b, 1, label).map((y) => ({ label, exprs: [x, y] }))),
  )
  const leading = (how === 'right' ? b : a).header
  const common = how === 'left' || how === 'right' ? { ...leading, freq: undefined } : commonHeader([a, b])
  const header = leading.names.length === 1 ? { ...common, names: leading.names } : common
  const side = (frame: Frame, i: number): Frame => ({
    ...withColumns(
      frame,
      pairs.map(({ label, exprs }) => ({ label, expr: exprs[i] })),
    ),
    header,
  })
  return [side(a, 0), side(b, 1)]
}

/** The labels and values of a Series, fetched. */
export function seriesEntries({ rows, index, columns }: Frame): [Label, Scalar][] {
  const { vectors } = fetch(rows, exprsOf([...columns, ...index]))
  const values = scalarsOf(vectors[0])
  return labelsFrom(vectors.slice(1)).map((label, i) => [label, values[i]])
}

/** A Series as constant columns on the rows of a frame. With `level`, its labels stand for that level of the columns. */
export function constantsAcross(frame: Frame, series: Frame, level?: unknown): Frame {
  const { dtype } = series.columns[0].expr
  const constant = (value: Scalar) => (dtype.kind === 'mixed' ? operand(value) : literal(value, dtype))
  const entries = seriesEntries(series)
  if (level === undefined || level === null) {
    return {
      ...frame,
      columns: entries.map(([label, value]): Field => ({ label, expr: constant(value) })),
      header: headerFrom(series.index),
    }
  }
  const at = levelNumber(frame.header.names, level)
  const exprFor = (label: Label) => entries.find(([key]) => sameScalar(key, (label as Label[])[at]))?.[1]
  return withColumns(
    frame,
    frame.columns.map(({ label }) => ({
      label,
      expr: exprFor(label) === undefined ? ABSENT : constant(exprFor(label) as Scalar),
    })),
  )
}

/** Spreads the frame that has one level over the other, whose `level` it stands for. */
export function onLevel(a: Frame, b: Frame, level: unknown): [Frame, Frame] {
  if (level === undefined || level === null || a.index.length === b.index.length) return [a, b]
  if (a.index.length < b.index.length) return onLevel(b, a, level).reverse() as [Frame, Frame]
  const spread = reindexedLike({ ...a, index: [a.index[levelNumber(labelsOf(a.index), level)]] }, b)
  return [a, { ...spread, index: a.index }]
}

/** Reads a dict or Series whose keys are column labels. */
export function byColumnLabel<T>(frame: Frame, source: Dict<T> | Series): (label: Label) => T | Scalar | undefined {
  const entries: [Label, T | Scalar][] = isSeries(source)
    ? seriesEntries(frameOf(source))
    : labelledEntries(source, labelsOf(frame.columns))
  const table = new Map(entries.map(([label, value]) => [keyOf(label), value]))
  return (label) => table.get(keyOf(label))
}
