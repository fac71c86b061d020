// Fetching only what a print shows.
import type { IndexView, Spacing } from '../../display/axis.ts'
import { nameText } from '../../display/labels.ts'
import { widthOf } from '../../display/layout.ts'
import { DISPLAY } from '../../display/options.ts'
import type { ColumnView, FrameView, RowsView } from '../../display/view.ts'
import { INT64, isNumeric } from '../../plan/dtypes.ts'
import { sql } from '../../plan/expr.ts'
import { exprsOf, type Field, type Frame, type Level, reversed, sliceFrame, withColumns } from '../../plan/frame.ts'
import { rowCount as countRows } from '../../plan/functions/aggregates.ts'
import { holds } from '../../plan/functions/logic.ts'
import { rangeVector, scalarsOf, vectorOf } from '../../plan/infer.ts'
import type { Expr, Relation, Rows } from '../../plan/nodes.ts'
import { knownCount, maxCount, slice } from '../../plan/relation.ts'
import { isTuple } from '../../plan/scalars.ts'
import type { Vector } from '../../plan/value.ts'
import { inSourceOrder, numberingOf, over, position, sameRows } from '../../plan/window.ts'
import { type Batch, count, countIfKnown, exists, fetch, held } from '../../runtime/look.ts'
import { headerLevels } from '../core/labels.ts'

/** More than `most` rows are shown as the first `head` and the last `tail`. */
export interface RowLimit {
  readonly most: number
  readonly head: number
  readonly tail: number
}

export function rowLimit(maxRows: number | null, minRows: number | null): RowLimit {
  const most = maxRows || Number.POSITIVE_INFINITY
  const side = Math.floor(Math.min(minRows || most, most) / 2)
  return { most, head: side || 1, tail: side }
}

function firstNumber(rows: Rows, expr: Expr): number | undefined {
  const numbering = numberingOf(expr)
  return numbering && sameRows(numbering.rows, rows) ? numbering.start : undefined
}

function firstRows(frame: Frame, length: number): Batch {
  const { rows, index, columns } = sliceFrame(frame, 0, length)
  return fetch(rows, exprsOf([...index, ...columns]))
}

function lastRows(
  { rows, index, columns }: Frame,
  length: number,
  total: (fetched: readonly Vector[]) => number,
): Vector[] {
  const exprs = exprsOf([...index, ...columns])
  const asked = exprs.filter((expr) => firstNumber(rows, expr) === undefined)
  // Counting from the start would sort, or number, all the rows before these.
  const known = inSourceOrder(rows) ? knownCount(rows.relation) : undefined
  const relation = known !== undefined ? slice(rows, known - length, length) : slice(reversed(rows), 0, length)
  const { vectors } = fetch({ relation, order: rows.order }, asked)
  return exprs.map((expr) => {
    const start = firstNumber(rows, expr)
    return start === undefined ? vectors[asked.indexOf(expr)] : rangeVector(start + total(vectors) - length, length)
  })
}

const isGrouped = (relation: Relation): boolean =>
  relation.kind === 'group' || (relation.kind === 'filter' && isGrouped(relation.input))

/** The last rows and the number of all rows. Groups are costly to make and few, so one query gives both. */
function lastRowsCounted(frame: Frame, length: number): { last: Vector[]; rowCount: number } {
  const { relation } = frame.rows
  if (countIfKnown(relation) !== undefined || !isGrouped(relation)) {
    const rowCount = count(relation)
    return { last: lastRows(frame, length, () => rowCount), rowCount }
  }
  const counted = withColumns(frame, [...frame.columns, { label: null, expr: over({ relation }, countRows()) }])
  const total = (vectors: readonly Vector[]) => Number(vectors[vectors.length - 1].get(0))
  const last = lastRows(counted, length, total)
  return { last, rowCount: total(last) }
}

interface Ends extends Omit<RowsView, 'index'> {
  readonly vectors: readonly Vector[]
}

function fetchEnds(frame: Frame, { most, head, tail }: RowLimit): Ends {
  const { rows } = frame
  const exprs = exprsOf([...frame.index, ...frame.columns])
  const known = countIfKnown(rows.relation)
  const whole = (known ?? maxCount(rows.relation)) <= most ? fetch(rows, exprs) : held(rows, exprs)
  const first = whole ?? firstRows(frame, known === undefined ? most + 1 : head)
  if (first.length <= most && (whole || known === undefined)) return { vectors: first.vectors, rowCount: first.length }
  const { last, rowCount } =
    whole || tail === 0
      ? {
          last: first.vectors.map((vector) => vector.slice(first.length - tail, first.length)),
          rowCount: whole?.length ?? count(rows.relation),
        }
      : lastRowsCounted(frame, tail)
  const vectors = first.vectors.map((vector, i) =>
    vectorOf([...scalarsOf(vector.slice(0, head)), ...scalarsOf(last[i])], vector.dtype),
  )
  return { vectors, rowCount, rowGap: head }
}

// A second print of a handle runs nothing, however long its cells are.
const lastEnds = new WeakMap<Frame, { key: string; columns: readonly Field[]; ends: Ends }>()

/** The rows to show, with the values of some of the frame's columns. */
export function rowsView(frame: Frame, limit: RowLimit, columns = frame.columns): RowsView & { vectors: Vector[] } {
  const key = Object.values(limit).join()
  const last = lastEnds.get(frame)
  const isSame =
    last?.key === key &&
    last.columns.length === columns.length &&
    last.columns.every((column, i) => column === columns[i])
  const ends = isSame ? last.ends : fetchEnds(withColumns(frame, columns), limit)
  lastEnds.set(frame, { key, columns, ends })
  const index = frame.index.map(({ expr: _, ...level }, i) => ({ ...level, vector: ends.vectors[i] }))
  return { ...ends, index, vectors: ends.vectors.slice(index.length) }
}

/** How many columns from each end are enough to fill a line, going by their labels alone. */
function columnsPerSide(columns: readonly Field[], lineWidth: number): number {
  const least = ({ label }: Field) =>
    1 +
    Math.max(
      typeof label === 'string' || isTuple(label)
        ? widthOf(nameText(isTuple(label) ? label[label.length - 1] : label).trim())
        : 0,
      1,
    )
  let side = 0
  for (let used = 0; used <= lineWidth && side < columns.length; side++)
    used += least(columns[side]) + least(columns[columns.length - 1 - side])
  // The middle is found with the row labels counted as a column, so it can be off by one.
  return side + 2
}

export interface ViewOptions {
  readonly rows: RowLimit
  readonly maxColumns: number | null
  /** Columns that cannot fit in this width are not fetched. */
  readonly fitWidth?: number
  readonly extras?: (position: number) => Pick<ColumnView, 'formatter' | 'minWidth'>
}

export function frameView(frame: Frame, { rows, maxColumns, fitWidth, extras }: ViewOptions): FrameView {
  const columnCount = frame.columns.length
  const isCut = maxColumns !== null && maxColumns > 0 && columnCount > maxColumns
  const side = Math.floor((maxColumns ?? 0) / 2)
  const all = [...frame.columns.keys()]
  const positions = isCut ? all.filter((i) => i < (side || 1) || i >= columnCount - side) : all
  const shown = positions.map((i) => frame.columns[i])
  const reach = fitWidth === undefined ? shown.length : columnsPerSide(shown, fitWidth)
  const fetched = shown.filter((_, i) => i < reach || i >= shown.length - reach)
  const listed = (DISPLAY.maxSeqItems.value ?? Number.POSITIVE_INFINITY) + 1
  const view = rowsView(frame, columnCount > 0 ? rows : { most: listed, head: listed, tail: 0 }, fetched)
  const vectors = new Map(fetched.map((column, i) => [column, view.vectors[i]]))
  const isEmpty = view.rowCount === 0 || columnCount === 0
  return {
    ...view,
    rowGap: columnCount > 0 ? view.rowGap : view.rowCount > rows.most ? rows.head : undefined,
    header: headerLevels(withColumns(frame, shown)),
    wholeHeader: isEmpty ? headerLevels(frame) : undefined,
    // pandas takes the indent from the column at this position in the whole frame.
    columns: shown.map((column, i) => ({
      vector: vectors.get(column),
      indented: vectors.has(column) && isNumeric(frame.columns[i].expr.dtype),
      ...extras?.(positions[i]),
    })),
    columnCount,
    columnGap: isCut ? side || 1 : undefined,
  }
}

/** The start and step of labels that come from a default index and are still evenly spaced. */
function spacingOf(rows: Rows, [level, ...others]: readonly Level[], view: RowsView): Spacing | undefined {
  if (!level.range || others.length > 0 || level.expr.dtype !== INT64) return undefined
  const counted = firstNumber(rows, level.expr)
  if (counted !== undefined) return { start: counted, step: 1 }
  const labels = scalarsOf(view.index[0].vector).map(Number)
  const [start = 0, second = start + 1] = labels
  const step = second - start
  const rowAt = (i: number) => (i < (view.rowGap ?? labels.length) ? i : view.rowCount - labels.length + i)
  if (step === 0 || labels.some((label, i) => label !== start + step * rowAt(i))) return undefined
  const expected = sql(INT64)`${start} + ${step} * ${position(rows)}`
  return view.rowGap !== undefined && exists(rows.relation, holds(level.expr, '!=', expected))
    ? undefined
    : { start, step }
}

/** The labels to show of a frame's row index. */
export function indexView(frame: Frame, limit: RowLimit): IndexView {
  const view = rowsView(frame, limit, [])
  return { ...view, spacing: spacingOf(frame.rows, frame.index, view) }
}
