// Methods that look along rows serve frames and groupbys alike, through a host.

import { lookup, matched, operand } from '../../plan/expr.ts'
import type { Frame } from '../../plan/frame.ts'
import { exprsOf, mapColumns } from '../../plan/frame.ts'
import { spreadByPosition } from '../../plan/functions/aggregates.ts'
import { not } from '../../plan/functions/logic.ts'
import { replaced } from '../../plan/functions/replace.ts'
import type { Expr } from '../../plan/nodes.ts'
import { explode, group } from '../../plan/relation.ts'
import { sameScalar } from '../../plan/scalars.ts'
import type { Scalar, Vector } from '../../plan/value.ts'
import type { WindowSpec } from '../../plan/window.ts'
import { computeColumns } from '../../runtime/fallbacks.ts'
import { probeOf } from '../core/align.ts'
import { axisNumber, refuse } from '../core/args.ts'
import { javaScriptStep } from '../core/callbacks.ts'
import type { InstallOptions } from '../core/handle.ts'
import {
  frameOf,
  install,
  isDataFrame,
  isHandle,
  isIndex,
  like,
  NDFRAME,
  wrapFrame,
  wrapSeries,
} from '../core/handle.ts'
import { arrayOfCells } from '../core/rows.ts'
import type { Axis, Cell, Mapped } from '../core/types.ts'
import { numericColumns } from '../groupby/aggregate.ts'
import type { Groups } from '../groupby/groups.ts'
import type { GroupByApi } from '../groupby/handle.ts'
import { groupByOf, installOnGroupBy } from '../groupby/handle.ts'

export interface Host {
  readonly frame: Frame
  readonly isSeries: boolean
  readonly groups?: Groups
  readonly spec: WindowSpec
}

export function hostOf(handle: unknown): Host {
  if (isHandle(handle)) return { frame: frameOf(handle), isSeries: !isDataFrame(handle), spec: frameOf(handle).rows }
  const { frame, isSeries, groups } = groupByOf(handle)
  return { frame, isSeries, groups, spec: groups.window }
}

/** What such a method gives: the frame's own type, or a groupby's result type. */
export type Along<Self> =
  Self extends GroupByApi<infer Result> ? (unknown extends Result ? Mapped<Self> : Result) : Mapped<Self>

type Build = (values: Expr, spec: WindowSpec) => Expr

/** Applies a function of a column to each row, by making a column of every row's cells and folding the results back. */
function acrossEachRow(frame: Frame, build: Build): Frame {
  if (frame.columns.length === 0) return frame
  const { relation } = frame.rows
  const long = explode(relation, [arrayOfCells(exprsOf(frame.columns))])
  const result = build(long.items[0], {
    relation: long.relation,
    partition: relation.key,
    order: [{ expr: long.ordinal }],
  })
  const rows = group(long.relation, relation.key)
  const link = { table: rows, on: relation.key.map((key, i) => [key, rows.key[i]] as const) }
  const cellAt = spreadByPosition(rows, result, long.ordinal)
  return mapColumns(frame, (_, __, i) => matched(lookup(link, cellAt(i)), result.nullable))
}

/** Builds each column anew from its own values and window. Rows that are in no group get `ungrouped`. */
export function along(
  handle: unknown,
  axis: Axis | undefined,
  build: Build,
  numericOnly = false,
  ungrouped: Scalar = null,
): Cell {
  const { frame: whole, isSeries, groups, spec } = hostOf(handle)
  const frame = numericColumns(whole, numericOnly)
  if (groups && axis !== undefined) refuse({ axis })
  const inGroups = (expr: Expr): Expr =>
    !groups
      ? expr
      : ungrouped === null
        ? groups.onlyGrouped(expr)
        : replaced(expr, not(groups.isGrouped), operand(ungrouped), probeOf(frame))
  const result =
    axisNumber(axis, isSeries ? 'Series' : 'DataFrame') === 1
      ? acrossEachRow(frame, build)
      : mapColumns(frame, (expr) => inGroups(build(expr, spec)))
  return isIndex(handle) ? like(handle, result) : isSeries ? wrapSeries(result) : wrapFrame(result)
}

export function installAlong(topic: abstract new () => object, options?: InstallOptions): void {
  install(NDFRAME, topic, options)
  installOnGroupBy(topic)
}

/**
 * For recurrences, which SQL cannot express. `step` gets the inputs of each partition, from `start` up to `stop`, in order.
 * It closes over nothing of the user's, so it runs only when its result is needed.
 */
export function inPartitions(
  spec: WindowSpec,
  inputs: readonly Expr[],
  reason: string,
  compute: (vectors: readonly Vector[], partitions: readonly (readonly [start: number, stop: number])[]) => Vector,
): () => Expr {
  const step = javaScriptStep(reason)
  const { relation, partition = [], order = [] } = spec
  const rows = { relation, order: partition.length > 0 ? [...partition.map((expr) => ({ expr })), ...order] : order }
  return () =>
    computeColumns(step, rows, [...inputs, ...partition], ({ vectors, length }) => {
      const keys = vectors.slice(inputs.length)
      const starts = length > 0 ? [0] : []
      for (let row = 1; row < length && keys.length > 0; row++)
        if (keys.some((key) => !sameScalar(key.get(row), key.get(row - 1)))) starts.push(row)
      return [
        compute(
          vectors.slice(0, inputs.length),
          starts.map((start, i) => [start, starts[i + 1] ?? length]),
        ),
      ]
    })[0]
}
