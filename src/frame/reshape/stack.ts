// Moving levels between the rows and the columns.

import { INT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { aggregate, literalArray, lookup, matched, operand } from '../../plan/expr.ts'
import type { Level } from '../../plan/frame.ts'
import {
  exprsOf,
  type Frame,
  frameOfVectors,
  type Label,
  labelsOf,
  PLAIN_HEADER,
  sliceFrame,
  sortFrame,
  withRows,
} from '../../plan/frame.ts'
import { rowCount, spreadByPosition } from '../../plan/functions/aggregates.ts'
import { allowGaps } from '../../plan/functions/cast.ts'
import { isMissing, TRUE } from '../../plan/functions/logic.ts'
import { sortKeys } from '../../plan/functions/mixed.ts'
import { replaced } from '../../plan/functions/replace.ts'
import { scalarsOf, toScalar } from '../../plan/infer.ts'
import type { Group } from '../../plan/nodes.ts'
import { maxCount, values } from '../../plan/relation.ts'
import { keyOf } from '../../plan/scalars.ts'
import { selfDescribing } from '../../plan/storage.ts'
import { tuning } from '../../plan/tuning.ts'
import type { Scalar } from '../../plan/value.ts'
import { ordinal } from '../../plan/window.ts'
import { count, fetch } from '../../runtime/look.ts'
import { hasUniqueIndex } from '../core/align.ts'
import { type Args, named, refuse, unsupported } from '../core/args.ts'
import { frameOf, install, isDataFrame, NDFRAME, wrapFrame, wrapSeries } from '../core/handle.ts'
import { headerLevels, labelsFrom, levelNumbers } from '../core/labels.ts'
import { arrayOfCells, lengthened } from '../core/rows.ts'
import type { Cell, Keys, Value } from '../core/types.ts'
import { Groups } from '../groupby/groups.ts'
import { MAX_COLUMNS, refuseTooWide } from './transpose.ts'

/** Sorting puts a missing label first here, as pandas' codes do. */
function groupsBy(frame: Frame, levels: readonly Level[], sort: boolean): Groups {
  return new Groups(
    frame,
    levels.map(({ label, expr }) => ({ label, expr })),
    { dropna: false, sort },
  )
}

const missingFirst = ({ result }: Groups, sort: boolean): Frame =>
  sort
    ? withRows(result, {
        relation: result.rows.relation,
        order: result.index.flatMap(({ expr }) => sortKeys(expr, false, true)),
      })
    : result

export interface UnstackOptions {
  readonly fill?: Scalar
  readonly sort?: boolean
  /** Set when the labels are known not to repeat. */
  readonly isUnique?: boolean
}

const MAX_FETCHED_GROUPS = 100_000

/** Unstacking reads its input several times, so a few aggregates of many rows are computed once, into memory. */
function computedOnce(frame: Frame): Frame {
  let { relation } = frame.rows
  while (relation.kind === 'filter') relation = relation.input
  if (!tuning.optimise || relation.kind !== 'group' || maxCount(relation.input) < tuning.minRowsToCopy) return frame
  const fields = [...frame.index, ...frame.columns]
  const { vectors, length } = fetch(sliceFrame(frame, 0, MAX_FETCHED_GROUPS + 1).rows, exprsOf(fields))
  if (length > MAX_FETCHED_GROUPS) return frame
  const filled = fields.map(({ expr: _, ...field }, i) => ({ ...field, vector: vectors[i] }))
  const levels = frame.index.length
  return { ...frameOfVectors(filled.slice(levels), filled.slice(0, levels)), header: frame.header }
}

/** Makes columns of some index levels. The labels of the result come from the data, so they are fetched. */
export function unstacked(
  long: Frame,
  isSeries: boolean,
  moved: readonly number[],
  { fill, sort = true, isUnique }: UnstackOptions = {},
): Frame {
  const frame = computedOnce(long)
  if (!isUnique && !hasUniqueIndex(long)) throw new ValueError('Index contains duplicate entries, cannot reshape')
  const across = groupsBy(
    frame,
    moved.map((i) => frame.index[i]),
    sort,
  )
  const heads = sliceFrame(missingFirst(across, sort && moved.length === 1), 0, MAX_COLUMNS + 1)
  const ordered =
    moved.length > 1
      ? sortFrame(across.result, [{ expr: across.aggregate(() => aggregate('min', [ordinal(frame.rows)], INT64)) }])
      : heads
  const { vectors, length } = fetch(ordered.rows, [across.aggregate(rowCount), ...exprsOf(ordered.index)])
  refuseTooWide(length * frame.columns.length)
  const [sizes, ...headVectors] = vectors
  const table = values(headVectors, length)
  const link = { table: table.relation, on: across.partition.map((key, i) => [key, table.columns[i]] as const) }
  const slot = lookup(link, table.relation.key[0])
  const down = groupsBy(
    frame,
    frame.index.filter((_, i) => !moved.includes(i)),
    sort,
  )
  const result = missingFirst(down, sort)
  const relation = result.rows.relation as Group
  // One gap anywhere turns all of a column's integers into floats.
  const hasGaps = () => scalarsOf(sizes).some((size) => size !== count(relation))
  const filledSlots = fill === undefined || fill === null ? undefined : spreadByPosition(relation, TRUE, slot)
  const labels = labelsFrom(headVectors)
  const columns = frame.columns.flatMap((column) => {
    const cellAt = spreadByPosition(relation, column.expr, slot)
    const prefix = isSeries ? [] : frame.header.names.length > 1 ? (column.label as Label[]) : [column.label]
    return labels.map((head, i) => {
      const parts = [...prefix, ...(moved.length > 1 ? (head as Label[]) : [head])]
      const expr = filledSlots
        ? replaced(
            matched(cellAt(i), column.expr.nullable),
            isMissing(filledSlots(i)),
            operand(fill as Scalar),
            hasGaps,
          )
        : allowGaps(cellAt(i), hasGaps)
      return { label: parts.length > 1 ? parts : parts[0], expr }
    })
  })
  const own = isSeries ? [] : headerLevels(frame)
  const header = {
    names: [...own, ...heads.index].map(({ label }) => label),
    dtypes: [...own.map(({ vector }) => vector.dtype), ...headVectors.map(({ dtype }) => dtype)],
  }
  return { ...result, columns, header }
}

/** Makes index levels of some column levels. With all of them, the result is a Series. */
export function stacked(frame: Frame, moved: readonly number[]): { frame: Frame; isSeries: boolean } {
  const levels = headerLevels(frame)
  const staying = levels.flatMap((_, i) => (moved.includes(i) ? [] : [i]))
  const partsAt = (position: number, which: readonly number[]) =>
    which.map((i) => selfDescribing(levels[i].vector.get(position), levels[i].vector.dtype))
  const distinct = (which: readonly number[]) => [
    ...new Map(
      frame.columns.map((_, position) => [keyOf(partsAt(position, which)), partsAt(position, which)]),
    ).values(),
  ]
  const cells = new Map(
    frame.columns.map(({ expr }, position) => [keyOf([partsAt(position, moved), partsAt(position, staying)]), expr]),
  )
  if (cells.size < frame.columns.length && staying.length > 0)
    throw new ValueError('Columns with duplicate values are not supported in stack')
  const downs = staying.length > 0 ? distinct(moved) : frame.columns.map((_, position) => partsAt(position, moved))
  const columns = staying.length > 0 ? distinct(staying) : [[]]
  const arrays = columns.map((rest) =>
    arrayOfCells(staying.length > 0 ? downs.map((down) => cells.get(keyOf([down, rest]))) : exprsOf(frame.columns)),
  )
  const long = lengthened(frame, [
    ...moved.map((level, i) =>
      literalArray(
        downs.map((down) => down[i]),
        levels[level].vector.dtype,
      ),
    ),
    ...arrays,
  ])
  const index = [...long.frame.index, ...moved.map((level, i) => ({ label: levels[level].label, expr: long.items[i] }))]
  const fields = columns.map((rest, i) => ({
    label: rest.length > 1 ? rest : (rest[0] ?? null),
    expr: long.items[moved.length + i],
  }))
  const header =
    staying.length > 0
      ? { names: staying.map((i) => levels[i].label), dtypes: staying.map((i) => levels[i].vector.dtype) }
      : PLAIN_HEADER
  return { frame: { rows: long.frame.rows, index, columns: fields, header }, isSeries: staying.length === 0 }
}

class Unstacking {
  /** Makes columns of index levels, the last by default. */
  unstack(...args: Args<{ level?: Keys; fill_value?: Value; sort?: boolean }, ['level', 'fill_value']>): Cell {
    const { level = -1, fill_value, sort, ...rest } = named(args, ['level', 'fill_value'])
    refuse(rest)
    const frame = frameOf(this)
    if (frame.index.length === 1 && !isDataFrame(this)) {
      throw new ValueError(
        `index must be a MultiIndex to unstack, <class 'pandas.${frame.index[0].range ? 'RangeIndex' : 'Index'}'> was passed`,
      )
    }
    const moved = levelNumbers(labelsOf(frame.index), level)
    if (moved.length < frame.index.length)
      return wrapFrame(unstacked(frame, !isDataFrame(this), moved, { fill: toScalar(fill_value), sort }))
    // With no level left for the rows, the columns go under each other.
    const long = stacked(
      frame,
      frame.header.names.map((_, i) => i),
    ).frame
    const index = [...long.index.slice(frame.index.length), ...long.index.slice(0, frame.index.length)]
    return wrapSeries({ ...sortFrame(long, long.rows.order.slice(-1)), index })
  }
}

class Stacking {
  /** Makes index levels of column levels, the last by default. */
  stack(...args: Args<{ level?: Keys; future_stack?: true }, ['level']>): Cell {
    const { level = -1, future_stack = true, ...rest } = named(args, ['level'])
    refuse(rest)
    if (!future_stack) unsupported('future_stack=False')
    const { frame, isSeries } = stacked(frameOf(this), levelNumbers(frameOf(this).header.names, level))
    return isSeries ? wrapSeries(frame) : wrapFrame(frame)
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Unstacking {}
  interface DataFrameApi extends Stacking {}
}

install(NDFRAME, Unstacking)
install(['DataFrame'], Stacking)
