// What rolling, expanding and ewm objects share: selecting columns, shaping results, and `agg`.

import { FLOAT64, holdsNumbers, isNumeric } from '../../plan/dtypes.ts'
import { AttributeError, DataError } from '../../plan/errors.ts'
import { sql, withNaN } from '../../plan/expr.ts'
import type { Field, Frame, Label } from '../../plan/frame.ts'
import { labelsOf, mapColumns, seriesOver } from '../../plan/frame.ts'
import { cast } from '../../plan/functions/cast.ts'
import { isPresent, onlyWhere } from '../../plan/functions/logic.ts'
import type { Expr } from '../../plan/nodes.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { besideByLabel } from '../combine/concat.ts'
import { reindexedLike } from '../core/align.ts'
import { isDict, isListLike, unsupported } from '../core/args.ts'
import { frameOf, isDataFrame, wrapFrame, wrapSeries } from '../core/handle.ts'
import {
  columnOf,
  columnPositions,
  findColumns,
  headerLevels,
  keepColumns,
  labelledEntries,
  pickColumns,
  toLabels,
} from '../core/labels.ts'
import { alignColumns } from '../core/pairs.ts'
import { slicePositions } from '../core/rows.ts'
import { Surface } from '../core/surface.ts'
import { GET_ITEM, HAS_ITEM, ITEM_TRAPS } from '../core/traps.ts'
import type { Cell, DataFrame, Index, Key } from '../core/types.ts'
import type { AggFunc, AggSpec } from '../groupby/agg.ts'
import { labelledFunctions } from '../groupby/agg.ts'
import { interleaved } from '../groupby/aggregate.ts'
import type { Host } from './host.ts'

export interface WindowState {
  readonly host: Host
  /** A column that measures the window, and passes into the result as it is. */
  readonly on?: Field
  /** Keeps every so many rows of the result. */
  readonly step?: number
}

/** The values that a window statistic works on. */
export function windowValues(values: Expr): Expr {
  const { dtype } = values
  if (!holdsNumbers(dtype) && dtype.kind !== 'mixed')
    throw new DataError(`Cannot aggregate non-numeric type: ${dtype.name}`)
  const floats = cast(values, FLOAT64)
  // pandas reads infinity as missing in a window.
  return dtype.kind === 'float'
    ? sql(FLOAT64, true)`if(isFinite(${withNaN(floats)}), ${withNaN(floats)}, NULL)`
    : floats
}

/** A groupby's windows come group by group, under the keys. */
export function windowResult({ host, on, step }: WindowState, frame: Frame, isSeries = host.isSeries): Cell {
  const { groups } = host
  let result = step ? slicePositions(frame, null, null, step) : frame
  if (groups) {
    const labels = on && (isSeries || !host.frame.columns.includes(on)) ? [on] : result.index
    const ordered = groups.inGroupOrder(result)
    result = { ...ordered, index: [...groups.keys, ...labels].map(({ label, expr }) => ({ label, expr })) }
  }
  return isSeries ? wrapSeries(result) : wrapFrame(result)
}

/** Applies a statistic to each column. */
export function eachColumn(state: WindowState, build: (values: Expr) => Expr, numericOnly = false): Cell {
  const { host, on } = state
  const frame = numericOnly
    ? keepColumns(host.frame, (column) => column === on || isNumeric(column.expr.dtype))
    : host.frame
  const compute = (expr: Expr) => (host.isSeries ? orNoNumbers(() => build(expr)) : build(expr))
  return windowResult(
    state,
    mapColumns(frame, (expr, _, i) => (frame.columns[i] === on ? expr : compute(expr))),
  )
}

function orNoNumbers(build: () => Expr): Expr {
  try {
    return build()
  } catch (error) {
    throw error instanceof DataError ? new DataError('No numeric types to aggregate') : error
  }
}

/** Applies a statistic of two columns to each column and its partner in `other`. */
export function eachPair(state: WindowState, other: unknown, build: (x: Expr, y: Expr) => Expr): Cell {
  const { frame, isSeries: single } = state.host
  const both = (x: Expr, y: Expr): Expr => {
    const [a, b] = [windowValues(x), windowValues(y)]
    return build(onlyWhere(isPresent(b), a), onlyWhere(isPresent(a), b))
  }
  if (other === undefined && !single) {
    const rows = frame.columns.map(({ expr: y }) => mapColumns(frame, (x) => both(x, y)))
    return state.host.groups
      ? unsupported('pairwise results in a groupby')
      : wrapFrame(interleaved(rows, headerLevels(frame)[0].vector, frame.header.names[0]))
  }
  const partner = other === undefined ? frame : reindexedLike(frame, frameOf(other))
  if (isDataFrame(other) && !single) {
    const [left, right] = alignColumns(frame, partner)
    return windowResult(
      state,
      mapColumns(left, (x, _, i) => both(x, right.columns[i].expr)),
    )
  }
  if (isDataFrame(other))
    return windowResult(
      state,
      mapColumns(partner, (y) => both(frame.columns[0].expr, y)),
      false,
    )
  const [{ label, expr: y }] = partner.columns
  const result = mapColumns(frame, (x) => both(x, y))
  return windowResult(
    state,
    single && !sameScalar(label, frame.columns[0].label) ? seriesOver(result, result.columns[0].expr) : result,
  )
}

export interface WindowCommon<Result> {
  /** 1 for the windows of a Series, 2 for those of a DataFrame. */
  readonly ndim: number
  /** The windows of one column, whatever its name, or of several. */
  get(key: Key | Index): Cell
  /** Applies statistics by name: one, a list, or a dict by column. */
  agg(func: AggFunc): Result
  agg(func: AggSpec): DataFrame
  /** The same as `agg`. */
  aggregate(func: AggSpec): Cell
  /** Calls a function with this object, to keep a chain going. */
  pipe<T>(func: (windows: this) => T): T
}

export function windowSurface<State extends WindowState>(name: string): Surface<State> {
  const surface = new Surface<State>(name, ITEM_TRAPS)
  const select = (handle: unknown, key: unknown): Cell => {
    const state = surface.stateOf(handle)
    const source = state.host.groups?.source ?? state.host.frame
    const positionOf = (column: Field) => source.columns.indexOf(column)
    const picked = isListLike(key) ? columnPositions(source, toLabels(key)) : [positionOf(columnOf(source, key))]
    // Outside a groupby, the column that measures the window comes along.
    const measure = state.on && isListLike(key) && !state.host.groups ? positionOf(state.on) : -1
    const frame = pickColumns(source, measure < 0 || picked.includes(measure) ? picked : [...picked, measure])
    return surface.create({ ...state, host: { ...state.host, frame, isSeries: !isListLike(key) } })
  }
  const agg = (handle: Cell, spec: unknown): Cell => {
    if (typeof spec === 'function') return handle.apply(spec)
    if (typeof spec === 'string') {
      if (!(spec in surface.prototype))
        throw new AttributeError(`'${spec}' is not a valid function for '${name}' object`)
      return handle[spec]()
    }
    const { frame, isSeries } = surface.stateOf(handle).host
    if (Array.isArray(spec) && isSeries)
      return besideByLabel(labelledFunctions(spec, false).map(([label, func]) => [label, agg(handle, func)]))
    const byColumn = isDict(spec)
      ? labelledEntries(spec, labelsOf(frame.columns))
      : frame.columns.map(({ label }): [Label, unknown] => [label, spec])
    const hasLists = byColumn.some(([, funcs]) => Array.isArray(funcs))
    return besideByLabel(
      byColumn.map(([label, funcs]) => [
        label,
        agg(isSeries ? handle : select(handle, label), hasLists ? [funcs].flat() : funcs),
      ]),
    )
  }
  surface.install(
    class {
      get ndim(): number {
        return surface.stateOf(this).host.isSeries ? 1 : 2
      }
      get(key: unknown): unknown {
        return select(this, key)
      }
      agg(func: unknown): unknown {
        return agg(this, func)
      }
      aggregate(func: unknown): unknown {
        return agg(this, func)
      }
      pipe(func: (self: unknown) => unknown): unknown {
        return func(this)
      }
      [GET_ITEM](key: unknown): unknown {
        return select(this, key)
      }
      [HAS_ITEM](key: string): boolean {
        return findColumns(surface.stateOf(this).host.frame, key).length > 0
      }
    },
  )
  return surface
}
