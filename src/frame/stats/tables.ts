// Small tables of aggregates, kept lazy.

import { commonDType, FLOAT64, withMissing } from '../../plan/dtypes.ts'
import { deferred, literal, lookup, matched, settle, sql } from '../../plan/expr.ts'
import { type Filled, type Frame, frameOfVectors, type Label, withColumns } from '../../plan/frame.ts'
import type { AggregateOptions } from '../../plan/functions/aggregates.ts'
import { allowGaps, cast } from '../../plan/functions/cast.ts'
import { isMissing } from '../../plan/functions/logic.ts'
import { vectorOf } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { group, perGroup } from '../../plan/relation.ts'
import type { DType } from '../../plan/value.ts'
import { ordinal } from '../../plan/window.ts'
import { exists } from '../../runtime/look.ts'
import { castKeepingNulls } from '../core/align.ts'

/** Options for an aggregate over all rows of a frame. */
export const overAllRows = ({ rows }: Frame): AggregateOptions => ({ ordinal: () => ordinal(rows) })

/**
 * A frame whose cells are expressions of aggregates over all rows of `source`, computed in one pass.
 * Each column takes the dtype that its cells have in common; an `undefined` cell is a gap.
 */
export function tableOfAggregates(
  source: Frame,
  index: readonly Filled[],
  columns: readonly { label: Label; cells: readonly (Expr | undefined)[]; dtype?: DType }[],
): Frame {
  const all = group(source.rows.relation, [])
  const link = { table: all, on: [] }
  const table = frameOfVectors([], index)
  const bind = (cell: Expr, wanted: DType | undefined): Expr => {
    const value = perGroup(all, cell)
    // Integers that will be floats anyway need not be asked whether they are missing.
    return wanted?.kind === 'float'
      ? castKeepingNulls(value, wanted)
      : allowGaps(value, () => exists(all, isMissing(value)))
  }
  const build = (cells: readonly (Expr | undefined)[], wanted: DType | undefined): Expr => {
    const bound = cells.map((cell) => cell && settle(bind(cell, wanted)))
    const common = commonDType(bound.flatMap((cell) => (cell ? [cell.dtype] : [])))
    const dtype = wanted ?? (cells.length === 0 ? FLOAT64 : bound.includes(undefined) ? withMissing(common) : common)
    const values = bound.map((cell) =>
      cell ? matched(lookup(link, cast(cell, dtype)), cell.nullable) : literal(null, dtype),
    )
    return values.length === 0 ? literal(null, dtype) : sql(dtype)`[${values}][${table.rows.relation.key[0]} + 1]`
  }
  return withColumns(
    table,
    columns.map(({ label, cells, dtype }) => ({ label, expr: deferred(() => build(cells, dtype), all.weight + 1) })),
  )
}

export const labelLevel = (labels: readonly Label[]): Filled[] => [{ label: null, vector: vectorOf(labels) }]
