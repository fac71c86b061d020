// `agg` and `transform` on whole frames.

import { AttributeError, ValueError } from '../../plan/errors.ts'
import { literal } from '../../plan/expr.ts'
import type { Field } from '../../plan/frame.ts'
import { type Frame, type Label, labelsOf, withColumns } from '../../plan/frame.ts'
import { AGGREGATES, isAggregateName } from '../../plan/functions/aggregates.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isPlainObject } from '../../plan/scalars.ts'
import { besideByLabel } from '../combine/concat.ts'
import { indexesEqual } from '../core/align.ts'
import { type Args, axisNumber, isDict, named, refuse, required, unsupported } from '../core/args.ts'
import {
  frameOf,
  install,
  isDataFrame,
  isHandle,
  kindOf,
  like,
  NDFRAME,
  wrapFrame,
  wrapSeries,
} from '../core/handle.ts'
import { columnOf, labelledEntries } from '../core/labels.ts'
import type { Axis, Cell, Dict, Key } from '../core/types.ts'
import type { AggFunc, AggSpec } from '../groupby/agg.ts'
import { labelledFunctions, namedAggregates, refuseAbsentColumns } from '../groupby/agg.ts'
import { labelLevel, overAllRows, tableOfAggregates } from './tables.ts'

function call(handle: Cell, func: unknown, keywords: object = {}): Cell {
  if (typeof func === 'function')
    return isDataFrame(handle) ? handle.apply(func as (values: Cell) => unknown, { ...keywords }) : func(handle)
  if (typeof func !== 'string' || !(func in Object.getPrototypeOf(handle)))
    throw new AttributeError(`'${func}' is not a valid function for '${kindOf(handle)}' object`)
  return typeof handle[func] === 'function' ? handle[func](keywords) : handle[func]
}

/** One cell of the result: in SQL for a row of the aggregate table, otherwise computed now. */
function cellOf(frame: Frame, column: Field, func: AggFunc): Expr {
  if (isAggregateName(func) && func !== 'first' && func !== 'last')
    return AGGREGATES[func](column.expr, overAllRows(frame))
  return literal(toScalar(call(wrapSeries(withColumns(frame, [column])), func)))
}

/** `plan` gives each column's functions, by the row label of their result. */
function table(frame: Frame, plan: readonly (readonly [Field, readonly (readonly [Label, AggFunc])[]])[]): Frame {
  const isShared = plan.every(([, funcs]) => funcs === plan[0][1])
  const labels = isShared
    ? plan[0][1].map(([label]) => label)
    : [...new Set(plan.flatMap(([, funcs]) => funcs.map(([label]) => label)))]
  const columns = plan.map(([column, funcs]) => {
    const cells = labels
      .map((label, i) => (isShared ? funcs[i] : funcs.find(([own]) => own === label)))
      .map((entry) => entry && cellOf(frame, column, entry[1]))
    return { label: column.label, cells }
  })
  return { ...tableOfAggregates(frame, labelLevel(labels), columns), header: frame.header }
}

function aggregateFrame(frame: Frame, spec: Dict<unknown>): Cell {
  const outputs = namedAggregates(frame, spec)
  if (outputs) {
    const sources = [...new Set(outputs.map(([, { column }]) => toScalar(column)))]
    refuseAbsentColumns(frame, sources)
    const cellsOf = (source: Label) =>
      outputs.map(([, { column, aggfunc }]) =>
        column === source ? cellOf(frame, columnOf(frame, source), aggfunc) : undefined,
      )
    return wrapFrame(
      tableOfAggregates(
        frame,
        labelLevel(outputs.map(([label]) => label)),
        sources.map((label) => ({ label, cells: cellsOf(label) })),
      ),
    )
  }
  const entries = labelledEntries(spec, labelsOf(frame.columns))
  refuseAbsentColumns(
    frame,
    entries.map(([label]) => label),
  )
  if (entries.some(([, funcs]) => Array.isArray(funcs)))
    return wrapFrame(
      table(
        frame,
        entries.map(([label, funcs]) => [columnOf(frame, label), labelledFunctions([funcs].flat(), false)]),
      ),
    )
  const cells = entries.map(([label, func]) => cellOf(frame, columnOf(frame, label), func as AggFunc))
  return wrapSeries(tableOfAggregates(frame, labelLevel(entries.map(([label]) => label)), [{ label: null, cells }]))
}

type Call = Args<{ func?: AggSpec; axis?: Axis } & Record<string, unknown>, ['func', 'axis']>

const readCall = (args: Call) => named(args, ['func', 'axis'], !(isPlainObject(args[0]) && 'func' in args[0]))

function agg(handle: Cell, args: Call): Cell {
  const { func, axis, ...keywords } = readCall(args)
  const across = axisNumber(axis, kindOf(handle)) === 1
  const spec = required(func, 'func')
  if (!isDict(spec) && !Array.isArray(spec)) return call(handle, spec, across ? { ...keywords, axis } : keywords)
  refuse(keywords)
  const frame = frameOf(handle)
  if (across && isDict(spec)) return unsupported('a dict with axis=1')
  if (isDataFrame(handle) && isDict(spec)) return aggregateFrame(frame, spec)
  const funcs = isDict(spec) ? (labelledEntries(spec, []) as [Label, AggFunc][]) : labelledFunctions(spec, false)
  if (across) return besideByLabel(funcs.map(([label, one]) => [label, call(handle, one, { axis })]))
  return like(
    handle,
    table(
      frame,
      frame.columns.map((column) => [column, funcs]),
    ),
  )
}

function transform(handle: Cell, spec: unknown, keywords: object): Cell {
  const columnOrSelf = (label: Label) => (isDataFrame(handle) ? handle.get(label as Key) : handle)
  if (isDict(spec))
    return besideByLabel(
      labelledEntries(spec, labelsOf(frameOf(handle).columns)).map(([label, func]) => [
        label,
        transform(columnOrSelf(label), func, keywords),
      ]),
    )
  if (Array.isArray(spec) && isDataFrame(handle))
    return besideByLabel(
      labelsOf(frameOf(handle).columns).map((label) => [label, transform(columnOrSelf(label), spec, keywords)]),
    )
  if (Array.isArray(spec))
    return besideByLabel(
      labelledFunctions(spec, false).map(([label, func]) => [label, transform(handle, func, keywords)]),
    )
  const result = call(handle, spec, keywords)
  if (!isHandle(result) || !indexesEqual(frameOf(result), frameOf(handle)))
    throw new ValueError('Function did not transform')
  return result
}

class Aggregating {
  /** Aggregates by a name, a function, a list of them, or a dict. */
  agg(...args: Call): Cell {
    return agg(this, args)
  }

  /** The same as `agg`. */
  aggregate(...args: Call): Cell {
    return agg(this, args)
  }

  /** Like `agg`, for functions that keep the rows. A function gets whole columns. */
  transform(...args: Call): Cell {
    const { func, axis, ...keywords } = readCall(args)
    return transform(
      this,
      required(func, 'func'),
      axisNumber(axis, kindOf(this)) === 1 ? { ...keywords, axis } : keywords,
    )
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Aggregating {}
}

install(NDFRAME, Aggregating)
