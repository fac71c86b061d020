// `agg` in all its forms.

import { AttributeError, SpecificationError, ValueError } from '../../plan/errors.ts'
import { aggregate, sql } from '../../plan/expr.ts'
import { type Field, type Frame, type Label, labelsOf, PLAIN_HEADER } from '../../plan/frame.ts'
import { packList } from '../../plan/functions/lists.ts'
import { boxed } from '../../plan/functions/mixed.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isTuple, typeName } from '../../plan/scalars.ts'
import type { Args } from '../core/args.ts'
import { isDict, named, refuse, required } from '../core/args.ts'
import { columnOf, findColumns, givesKeyword, keyError, labelList, labelledEntries } from '../core/labels.ts'
import type { Aggregated, AnyRow, CheckedAggregates, RowOf } from '../core/row-types.ts'
import { callable } from '../core/surface.ts'
import type { Cell, DataFrame, Dict, Key, Series } from '../core/types.ts'
import { reductionMethods } from '../text/numpy/reductions.ts'
import { aggregateColumn, isGroupedName, keywordsOf } from './aggregate.ts'
import type { Groups } from './groups.ts'
import type { KEYS } from './handle.ts'
import { type GroupByState, groupByOf, installOnGroupBy, overGroups, perGroupResult } from './handle.ts'
import { aggregateWithCallback } from './parts.ts'

/** An aggregate's name, or a function of a group's values. `'list'` stands for Python's `list`. */
export type AggFunc = string | ((values: Series) => unknown)

/** An output column of `agg`: which column to aggregate, and how. */
export class NamedAggregate {
  constructor(
    readonly column: Key,
    readonly aggfunc: AggFunc,
  ) {}
}

/** Names an output column of `agg`: `g.agg({ total: pd.NamedAgg('amount', 'sum') })`. */
export const NamedAgg = callable(
  'NamedAgg',
  NamedAggregate.prototype,
  (...args: Args<{ column?: Key; aggfunc?: AggFunc }, ['column', 'aggfunc']>) => {
    const { column, aggfunc, ...rest } = named(args, ['column', 'aggfunc'])
    refuse(rest)
    return new NamedAggregate(required(column, 'column'), required(aggfunc, 'aggfunc'))
  },
)

export type AggSpec =
  AggFunc | readonly (AggFunc | readonly [Key, AggFunc])[] | Dict<AggFunc | NamedAggregate | readonly (AggFunc | Key)[]>

/** The labels and functions of a list. Arrow functions are numbered when there are several, as lambdas are. */
export function labelledFunctions(funcs: readonly unknown[], numberLambdas = true): [Label, AggFunc][] {
  const isAnonymous = (func: unknown) => typeof func === 'function' && !func.name
  let lambdas = 0
  return funcs.map((func) => {
    if (Array.isArray(func)) return [toScalar(func[0]), func[1]]
    if (isAnonymous(func))
      return [funcs.length > 1 && numberLambdas ? `<lambda_${lambdas++}>` : '<lambda>', func as AggFunc]
    return [typeof func === 'function' ? func.name : toScalar(func), func as AggFunc]
  })
}

/** The output columns that a dict asks for by name, or `undefined` when its keys are columns. */
export function namedAggregates(frame: Frame, spec: Dict<unknown>): [Label, NamedAggregate][] | undefined {
  const entries = labelledEntries(spec, labelsOf(frame.columns))
  const isPair = ([label, value]: [Label, unknown]) =>
    Array.isArray(value) &&
    value.length === 2 &&
    typeof value[0] !== 'function' &&
    (findColumns(frame, label).length === 0 ||
      (findColumns(frame, toScalar(value[0])).length > 0 && !isGroupedName(value[0])))
  if (!entries.some((entry) => entry[1] instanceof NamedAggregate || isPair(entry))) return undefined
  return entries.map(([label, value]) => {
    if (value instanceof NamedAggregate) return [label, value]
    if (!Array.isArray(value) || value.length !== 2)
      throw new TypeError("Must provide 'func' or tuples of '(column, aggfunc).")
    return [label, new NamedAggregate(value[0], value[1])]
  })
}

export function refuseAbsentColumns(frame: Frame, labels: readonly Label[]): void {
  const absent = labels.filter((label) => findColumns(frame, label).length === 0)
  if (absent.length > 0) throw keyError(`Label(s) ${labelList([...new Set(absent)])} do not exist`)
}

export function aggregateWith(state: GroupByState, column: Field, func: unknown, keywords: object = {}): Expr {
  if (isGroupedName(func)) return aggregateColumn(state.groups, func, column.expr, keywordsOf(func, [keywords]))
  refuse(keywords)
  const [method, own] = (typeof func === 'function' && reductionMethods.get(func)) || []
  if (isGroupedName(method)) return aggregateColumn(state.groups, method, column.expr, own)
  if (typeof func === 'function')
    return aggregateWithCallback(state.groups, column, func as (values: Series) => unknown)
  if (func === 'unique' || func === 'list') return listOfValues(state.groups, column.expr, func === 'unique')
  if (typeof func !== 'string') throw new TypeError(`'${typeName(func)}' object is not callable`)
  throw new AttributeError(`'SeriesGroupBy' object has no attribute '${func}'`)
}

/** Each group's values, or only the distinct ones, as a list in order of appearance. */
export function listOfValues(groups: Groups, values: Expr, distinct: boolean): Expr {
  const item = ['bool', 'int', 'float', 'str'].includes(values.dtype.kind) ? values : boxed(values)
  return groups.aggregate(({ ordinal }) => {
    const pairs = aggregate('groupArray', [sql(item.dtype, false)`(${ordinal()}, ${item})`], item.dtype, false)
    const ordered = sql(item.dtype, false)`arrayMap(pair -> tuple(pair.2), arraySort(pair -> pair.1, ${pairs}))`
    // Tuples keep a missing value, which arrayDistinct would drop.
    const kept = distinct ? sql(item.dtype, false)`arrayDistinct(${ordered})` : ordered
    return packList(sql(item.dtype, false)`arrayMap(one -> one.1, ${kept})`)
  })
}

/** Columns labelled by the source column and then the function. */
function twoLevels(
  state: GroupByState,
  plan: readonly (readonly [Field, readonly unknown[]])[],
  keywords: object,
): Frame {
  const columns = plan.flatMap(([column, funcs]) =>
    labelledFunctions(funcs).map(([name, func]) => ({
      label: [...(isTuple(column.label) ? column.label : [column.label]), name],
      expr: aggregateWith(state, column, func, keywords),
    })),
  )
  return { ...overGroups(state, columns), header: { names: [...state.frame.header.names, null] } }
}

export function aggregateSpec(
  state: GroupByState,
  spec: unknown,
  keywords: object = {},
): { frame: Frame; isSeries: boolean } {
  const { frame, groups } = state
  const flat = (columns: readonly Field[]) => ({
    frame: { ...overGroups(state, columns), header: PLAIN_HEADER },
    isSeries: false,
  })
  if (!isDict(spec) && !Array.isArray(spec)) {
    return {
      frame: overGroups(
        state,
        frame.columns.map((column) => ({ label: column.label, expr: aggregateWith(state, column, spec, keywords) })),
      ),
      isSeries: state.isSeries,
    }
  }
  if (state.isSeries) {
    const funcs = isDict(spec) ? labelledEntries(spec, []) : labelledFunctions(spec)
    return flat(funcs.map(([label, func]) => ({ label, expr: aggregateWith(state, frame.columns[0], func, keywords) })))
  }
  if (Array.isArray(spec))
    return {
      frame: twoLevels(
        state,
        frame.columns.map((column) => [column, spec]),
        keywords,
      ),
      isSeries: false,
    }
  const source = state.isSelected ? frame : groups.source
  const outputs = namedAggregates(source, spec)
  if (outputs) {
    refuseAbsentColumns(
      source,
      outputs.map(([, { column }]) => toScalar(column)),
    )
    return flat(
      outputs.map(([label, { column, aggfunc }]) => ({
        label,
        expr: aggregateWith(state, columnOf(source, column), aggfunc, keywords),
      })),
    )
  }
  const entries = labelledEntries(spec, labelsOf(source.columns))
  if (entries.length === 0) throw new ValueError('No objects to concatenate')
  if (entries.some(([, func]) => isDict(func))) throw new SpecificationError('nested renamer is not supported')
  refuseAbsentColumns(
    source,
    entries.map(([label]) => label),
  )
  if (entries.some(([, func]) => Array.isArray(func))) {
    const plan = entries.map(
      ([label, funcs]) => [columnOf(source, label), Array.isArray(funcs) ? funcs : [funcs]] as const,
    )
    return { frame: twoLevels(state, plan, keywords), isSeries: false }
  }
  const columns = entries.map(([label, func]) => ({
    label,
    expr: aggregateWith(state, columnOf(source, label), func, keywords),
  }))
  return { frame: { ...overGroups(state, columns), header: { names: frame.header.names } }, isSeries: false }
}

function agg(handle: Cell, args: Args<{ func?: AggSpec; q?: number }, ['func', 'q']>): Cell {
  const isKeywords = givesKeyword(args[0], 'func', groupByOf(handle).frame)
  const { func, ...keywords } = named(args, args[0] === 'quantile' ? ['func', 'q'] : ['func'], !isKeywords)
  if (typeof func === 'string' && func in Object.getPrototypeOf(handle)) return handle[func](keywords)
  const state = groupByOf(handle)
  const { frame, isSeries } = aggregateSpec(state, required(func, 'func'), keywords)
  return perGroupResult(state, frame, isSeries)
}

type IsDict<Spec> = Spec extends readonly unknown[] | ReadonlyMap<unknown, unknown> | AggFunc ? false : true
type CheckedSpec<Self, Spec> = Spec &
  (IsDict<Spec> extends true ? NoInfer<CheckedAggregates<RowOf<Self>, Spec>> : unknown)
/** Nothing matches this. It is there for the editor to offer its keys. */
type OfferedKeys<Self> = Partial<Record<keyof RowOf<Self>, never>> & { readonly [KEYS]: never }
type KeysOf<Self> = typeof KEYS extends keyof Self ? NonNullable<Self[typeof KEYS]> : AnyRow
type AggResult<Self, Spec> = DataFrame<IsDict<Spec> extends true ? Aggregated<RowOf<Self>, Spec, KeysOf<Self>> : AnyRow>

class Agg<Result> {
  /** Aggregates by a name, a function, a list of them, a dict by column, or named outputs. */
  agg(func: AggFunc, options?: object): Result
  agg<const Spec extends AggSpec>(
    func: CheckedSpec<this, Spec> | OfferedKeys<this>,
    options?: object,
  ): AggResult<this, Spec>
  agg(...args: Cell): Cell {
    return agg(this, args)
  }

  /** The same as `agg`. */
  aggregate(func: AggFunc, options?: object): Result
  aggregate<const Spec extends AggSpec>(
    func: CheckedSpec<this, Spec> | OfferedKeys<this>,
    options?: object,
  ): AggResult<this, Spec>
  aggregate(...args: Cell): Cell {
    return agg(this, args)
  }
}

declare module './handle.ts' {
  interface GroupByApi<Result> extends Agg<Result> {}
}

installOnGroupBy(Agg)
