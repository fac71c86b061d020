// Functions over values, columns and rows.

import { commonDType, FLOAT64, isMasked } from '../../plan/dtypes.ts'
import type { Filled, Frame, Header, Label } from '../../plan/frame.ts'
import { exprsOf, frameOfVectors, mapColumns, seriesOver, withColumns } from '../../plan/frame.ts'
import { inferVector, scalarsOf, vectorOf } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isPlainObject } from '../../plan/scalars.ts'
import type { Vector } from '../../plan/value.ts'
import type { Batch } from '../../runtime/look.ts'
import { count, countIfKnown, fetch } from '../../runtime/look.ts'
import { indexOf } from '../axes/labels.ts'
import { DataFrame as makeDataFrame } from '../basics/construct.ts'
import { cellAt } from '../basics/convert.ts'
import {
  type Args,
  axisNumber,
  isDict,
  isListLike,
  named,
  oneOf,
  refuse,
  required,
  takesAnyArguments,
  unsupported,
} from '../core/args.ts'
import { callEach, computeInJavaScript } from '../core/callbacks.ts'
import {
  frameOf,
  install,
  isDataFrame,
  isSeries,
  kindOf,
  NDFRAME,
  wrapFrame,
  wrapRow,
  wrapSeries,
} from '../core/handle.ts'
import { headerFrom, headerLevels, labelsFrom } from '../core/labels.ts'
import { rowReader } from '../core/rows.ts'
import { isExported } from '../core/surface.ts'
import type { Axis, Cell, Dict } from '../core/types.ts'
import { inferredLike } from '../groupby/parts.ts'
import { elementwiseFunctions } from '../text/numpy/elementwise.ts'
import { reductionMethods } from '../text/numpy/reductions.ts'

type Callback = (value: Cell, ...extra: Cell[]) => unknown
type Func = string | Callback | readonly (string | Callback)[] | Dict<unknown>

interface ApplyOptions {
  func?: Func
  axis?: Axis
  /** Gives the function arrays in place of Series. */
  raw?: boolean
  /** With 'expand', arrays that the function returns become columns. */
  result_type?: 'expand' | 'reduce' | null
  /** Further arguments for the function. */
  args?: readonly unknown[]
}

/** Results of a function, one for each row, as columns. Series and plain objects spread over several, and so do arrays when `expands`. */
export function resultColumns(results: readonly unknown[], expands: boolean): { columns: Filled[]; header?: Header } {
  const spreads =
    results.length > 0 &&
    results.every((result) => isSeries(result) || (expands && (isListLike(result) || isDict(result))))
  if (!spreads) return { columns: [{ label: null, vector: inferredLike(results, FLOAT64) }] }
  const table = frameOf(makeDataFrame(results))
  const { vectors } = fetch(table.rows, exprsOf(table.columns))
  // Each result is one Series, so its numbers share a dtype.
  const common = commonDType(vectors.map(({ dtype }) => dtype))
  const columns = table.columns.map(({ label }, i) => ({
    label,
    vector: common.kind === 'float' ? vectorOf(scalarsOf(vectors[i]), common) : vectors[i],
  }))
  return { columns, header: isSeries(results[0]) ? headerFrom(frameOf(results[0]).index) : table.header }
}

function fromResults(
  frame: Frame,
  inputs: readonly Expr[],
  run: (batch: Batch) => unknown[],
  expands: boolean,
  name: Label,
): Cell {
  let shape: ReturnType<typeof resultColumns> = { columns: [] }
  const exprs = computeInJavaScript(frame.rows, inputs, (batch) => {
    shape = resultColumns(run(batch), expands)
    return shape.columns.map(({ vector }) => vector)
  })
  if (!shape.header) return wrapSeries(seriesOver(frame, exprs[0], name))
  return wrapFrame({
    ...frame,
    columns: shape.columns.map(({ label }, i) => ({ label, expr: exprs[i] })),
    header: shape.header,
  })
}

const COLUMNS_BEFORE_ALL = 4

/** Fetches a column when a callback first reads it, and the rest together once it has read several. */
function columnsOnDemand(frame: Frame): (position: number) => Vector {
  const vectors: Vector[] = []
  let reads = 0
  return (position) => {
    if (vectors[position]) return vectors[position]
    const wanted = ++reads > COLUMNS_BEFORE_ALL ? frame.columns.flatMap((_, i) => (vectors[i] ? [] : [i])) : [position]
    const fetched = fetch(
      frame.rows,
      wanted.map((i) => frame.columns[i].expr),
    ).vectors
    for (const [i, at] of wanted.entries()) vectors[at] = fetched[i]
    return vectors[position]
  }
}

function applyToRows(frame: Frame, call: (row: unknown) => unknown, raw: boolean, expands: boolean): Cell {
  const columnAt = columnsOnDemand(frame)
  let labels: Label[] | undefined
  const rowAt = rowReader(frame, columnAt, (row) => {
    labels ??= labelsFrom(fetch(frame.rows, exprsOf(frame.index)).vectors)
    return labels[row]
  })
  const given = (row: number) =>
    raw ? frame.columns.map((_, position) => cellAt(columnAt(position), row)) : wrapRow(rowAt(row))
  return fromResults(frame, [], ({ length }) => callEach(length, (row) => call(given(row))), expands, null)
}

function applyToColumns(frame: Frame, call: (column: unknown) => unknown, raw: boolean): Cell {
  const results = callEach(frame.columns.length, (position) => {
    const series = wrapSeries(withColumns(frame, [frame.columns[position]]))
    return call(raw ? series.values : series)
  })
  if (results.length === 0 || !results.every(isListLike))
    return wrapSeries(frameOfVectors([{ label: null, vector: inferVector(results) }], headerLevels(frame)))
  const fitsRows = !results.some(isSeries) && [...results[0]].length === count(frame.rows.relation)
  const table = frameOf(makeDataFrame(new Map(results.entries()), { index: fitsRows ? indexOf(frame) : undefined }))
  return wrapFrame({ ...mapColumns(frame, (_, __, i) => table.columns[i].expr), rows: table.rows, index: table.index })
}

class Apply {
  /** Calls a function on each value of a Series, or on each column of a DataFrame, or each row with `axis: 1`. It runs at once. */
  apply(...given: Args<ApplyOptions & Record<string, unknown>, ['func', 'axis']>): Cell {
    const {
      func,
      axis,
      raw = false,
      result_type = null,
      args = [],
      ...rest
    } = named(given, ['func', 'axis'], !(isPlainObject(given[0]) && 'func' in given[0]))
    const across = axisNumber(axis, kindOf(this)) === 1
    if (typeof func !== 'function') {
      if (args.length > 0) unsupported('args for a function that is given by name')
      return (this as Cell).agg(required(func, 'func'), { ...rest, axis })
    }
    // Other keywords are for the function, if it is one that would notice them.
    if (!isExported(func) && func.length < args.length + 2) refuse(rest)
    const extra = Object.keys(rest).length > 0 ? [...args, rest] : args
    if (elementwiseFunctions.has(func)) return func(this, ...extra)
    const [method, keywords] = reductionMethods.get(func) ?? []
    if (method && isDataFrame(this)) return (this as Cell)[method]({ ...keywords, ...rest, axis })
    oneOf(
      result_type,
      [null, 'expand', 'reduce'],
      "invalid value for result_type, must be one of {None, 'reduce', 'expand'}",
    )
    const call = (value: unknown) => func(value, ...extra)
    const frame = frameOf(this)
    if (isDataFrame(this))
      return across ? applyToRows(frame, call, raw, result_type === 'expand') : applyToColumns(frame, call, raw)
    const [{ label, expr }] = frame.columns
    if (expr.dtype.kind === 'category' || isMasked(expr.dtype) || countIfKnown(frame.rows.relation) === 0)
      return (this as Cell).map(call)
    return fromResults(
      frame,
      [expr],
      ({ vectors, length }) => callEach(length, (row) => call(cellAt(vectors[0], row))),
      false,
      label,
    )
  }

  /** Calls a function with this frame, to keep a chain going. */
  pipe<Result, Extra extends unknown[]>(func: (self: this, ...extra: Extra) => Result, ...extra: Extra): Result {
    takesAnyArguments()
    return func(this, ...extra)
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Apply {}
}

install(NDFRAME, Apply)
