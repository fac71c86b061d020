// `transform`, `filter` and `apply` on groups.

import { BOOL, commonDType, FLOAT64, INT64, isObject } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literal, lookup, matched, operand } from '../../plan/expr.ts'
import type { Field, Filled, Frame, Header } from '../../plan/frame.ts'
import {
  exprsOf,
  filterFrame,
  frameOfVectors,
  mapColumns,
  seriesOver,
  sortFrame,
  withColumns,
} from '../../plan/frame.ts'
import { isTrue, not, TRUE } from '../../plan/functions/logic.ts'
import { replaced } from '../../plan/functions/replace.ts'
import { inferVector, scalarsOf, vectorOf } from '../../plan/infer.ts'
import type { Expr, Fallback } from '../../plan/nodes.ts'
import { values } from '../../plan/relation.ts'
import { isMissingValue, keyOf, repr, typeName } from '../../plan/scalars.ts'
import type { DType, Vector } from '../../plan/value.ts'
import { position } from '../../plan/window.ts'
import { count, fetch } from '../../runtime/look.ts'
import { concatRows } from '../combine/concat.ts'
import { probeOf } from '../core/align.ts'
import { type Args, isListLike, named, refuse, required } from '../core/args.ts'
import { callOnEach, javaScriptStep } from '../core/callbacks.ts'
import { frameOf, isHandle, isSeries, kindOf, wrapFrame, wrapSeries } from '../core/handle.ts'
import { positional, toVector } from '../core/inputs.ts'
import { commonName, findColumns, labelsFrom } from '../core/labels.ts'
import { sameColumnLabels } from '../core/pairs.ts'
import type { Cell, Series } from '../core/types.ts'
import { resultColumns } from '../running/apply.ts'
import { aggregateColumn, aggregator, isGroupedName, keywordsOf, narrowedBack, numericColumns } from './aggregate.ts'
import { type GroupByState, groupByOf, installOnGroupBy, overGroups, perGroupResult, perRowResult } from './handle.ts'
import { columnOverGroups, inferredLike, type Part, partsOf } from './parts.ts'
import { userKey, withKeys } from './rows.ts'

/** A group as its callback gets it. A Series is named by its key; a DataFrame has the key as `name`. */
function handleOf(state: GroupByState, { key, frame }: Part): Cell {
  if (state.isSeries) return wrapSeries(seriesOver(frame, frame.columns[0].expr, key.length > 1 ? key : key[0]))
  const handle = wrapFrame(frame)
  if (findColumns(frame, 'name').length === 0)
    Object.defineProperty(handle, 'name', { value: userKey({ ...state, tupleKeys: false }, key) })
  return handle
}

/** Values of several groups, one after another. */
function joinedVector(vectors: readonly Vector[], fallback: DType): Vector {
  if (vectors.length === 0) return vectorOf([], fallback)
  return vectorOf(vectors.flatMap(scalarsOf), commonDType([...new Set(vectors.map(({ dtype }) => dtype))]))
}

function transformColumn(state: GroupByState, column: Field, func: (values: Series) => unknown): Expr {
  const { groups } = state
  const { key } = groups.source.rows.relation
  const { parts, fallback } = partsOf(groups, withColumns(groups.source, [column]), javaScriptStep(), key)
  const filled = parts.filter((part) => count(part.frame.rows.relation) > 0)
  const results = callOnEach(filled, (part) => {
    const length = count(part.frame.rows.relation)
    const result = func(handleOf({ ...state, isSeries: true }, part))
    const vector = isListLike(result) ? toVector(result) : inferVector(Array(length).fill(result))
    if (vector.length !== length)
      throw new ValueError(`Length of values (${vector.length}) does not match length of index (${length})`)
    return vector
  })
  const keys = key.map(({ dtype }, i) =>
    joinedVector(
      filled.map((part) => part.extra[i]),
      dtype,
    ),
  )
  const table = values([joinedVector(results, FLOAT64), ...keys], keys[0]?.length ?? 1, fallback)
  const [result, ...found] = table.columns
  return groups.onlyGrouped(
    matched(lookup({ table: table.relation, on: key.map((expr, i) => [expr, found[i]]) }, result), result.nullable),
  )
}

const ROW_BY_ROW = [
  'cumsum',
  'cumprod',
  'cummin',
  'cummax',
  'cumcount',
  'ngroup',
  'shift',
  'diff',
  'pct_change',
  'ffill',
  'bfill',
  'rank',
]

function transform(handle: Cell, func: unknown, keywords: object): Cell {
  const state = groupByOf(handle)
  const { groups } = state
  if (typeof func === 'function') {
    refuse(keywords)
    return perRowResult(
      state,
      mapColumns(state.frame, (_, __, i) =>
        transformColumn(state, state.frame.columns[i], func as (values: Series) => unknown),
      ),
    )
  }
  if (ROW_BY_ROW.includes(func as string)) return handle[func as string](keywords)
  if (!isGroupedName(func)) throw new ValueError(`${repr(func)} is not a valid function name for transform(name)`)
  const { numeric_only, ...options } = keywordsOf(func, [keywords])
  const broadcast = (expr: Expr) =>
    narrowedBack(func, expr, groups.broadcast(aggregator(groups, func, expr, options)), groups.source.rows.relation)
  if (func === 'size' && !state.isSeries) return wrapSeries(seriesOver(state.frame, broadcast(TRUE)))
  return perRowResult(state, mapColumns(numericColumns(state.frame, numeric_only), broadcast))
}

/** Among several levels, one of objects that are all text becomes `str`. */
function textIfAll(level: Filled): Filled {
  const vector = isObject(level.vector.dtype) ? vectorOf(scalarsOf(level.vector)) : undefined
  return vector?.dtype.kind === 'str' ? { ...level, vector } : level
}

/** Frames that a callback gave, under each other in memory, with each group's key in front when `keys` is given. */
function stackedResults(results: readonly Frame[], keys: readonly Filled[], fallback: Fallback | undefined): Frame {
  const [first] = results
  const isUniform = results.every(
    (frame) => frame.index.length === first.index.length && sameColumnLabels(frame, first),
  )
  if (!isUniform)
    return concatRows(
      results.map((frame, i) => ({
        ...frame,
        index: [
          ...keys.map(({ label, vector }) => ({ label, expr: literal(vector.get(i), vector.dtype) })),
          ...frame.index,
        ],
      })),
    )
  const batches = results.map((frame) => fetch(frame.rows, exprsOf([...frame.index, ...frame.columns])))
  const fields = [...first.index, ...first.columns].map(({ label, expr }, i) => ({
    label: i < first.index.length ? commonName(results.map(({ index }) => index[i].label)) : label,
    vector: joinedVector(
      batches.map((batch) => batch.vectors[i]),
      expr.dtype,
    ),
  }))
  const outer = keys.map(({ label, vector }) => ({
    label,
    vector: vectorOf(
      batches.flatMap(({ length }, i) => Array(length).fill(vector.get(i))),
      vector.dtype,
    ),
  }))
  const frame = frameOfVectors(
    fields.slice(first.index.length),
    [...outer, ...fields.slice(0, first.index.length).map((level) => (outer.length > 0 ? textIfAll(level) : level))],
    undefined,
    fallback,
  )
  return { ...frame, header: first.header }
}

function apply(state: GroupByState, func: (group: Cell) => unknown): Cell {
  const { groups, frame } = state
  const at = position(frame.rows)
  const { parts, keys, fallback } = partsOf(groups, frame, javaScriptStep(), state.groupKeys ? [] : [at])
  const results = callOnEach(parts, (part) => func(handleOf(state, part)))
  const name = state.isSeries ? frame.columns[0].label : null
  const perGroup = (columns: Filled[]) => frameOfVectors(columns, keys, parts.length, fallback)
  if (results.length === 0 && !state.isSeries)
    return perGroupResult(
      state,
      overGroups(state, mapColumns(frame, (expr) => aggregateColumn(groups, 'first', expr)).columns),
    )
  if (!results.some(isHandle)) {
    const vector = inferredLike(
      results.map((result) => (isListLike(result) ? [...result] : result)),
      frame.columns[0]?.expr.dtype ?? FLOAT64,
    )
    return perGroupResult(state, perGroup([{ label: name, vector }]), true)
  }
  const kept = results.flatMap((result, i) => (isHandle(result) ? [i] : []))
  const frames = kept.map((i) => frameOf(results[i]))
  const areSeries = kept.every((i) => isSeries(results[i]))
  const labelsIn = (own: Frame) => keyOf(labelsFrom(fetch(own.rows, exprsOf(own.index)).vectors))
  if (areSeries && !state.isSeries && kept.length === parts.length && new Set(frames.map(labelsIn)).size === 1) {
    const { columns, header } = resultColumns(results, false)
    const shared = commonName(frames.map((own) => own.columns[0].label))
    return perGroupResult(
      state,
      {
        ...perGroup(columns),
        header: { ...(header as Header), names: header?.names.map((own) => own ?? shared) ?? [] },
      },
      false,
    )
  }
  const keptKeys = keys.map(({ label, vector }) => ({
    label,
    vector: vectorOf(
      kept.map((i) => vector.get(i)),
      vector.dtype,
    ),
  }))
  const outer = state.groupKeys && state.asIndex ? keptKeys : []
  const seriesName = state.isSeries ? name : commonName(frames.map((own) => own.columns[0]?.label ?? null))
  const named = areSeries ? frames.map((own) => seriesOver(own, own.columns[0].expr, seriesName)) : frames
  let stacked = stackedResults(named, outer, fallback)
  // Results that kept their rows' labels go back to the rows' order.
  if (
    !state.groupKeys &&
    kept.length === parts.length &&
    frames.every((own, i) => labelsIn(own) === labelsIn(parts[i].frame))
  ) {
    const positions = frameOfVectors([
      {
        label: null,
        vector: joinedVector(
          parts.map((part) => part.extra[0]),
          INT64,
        ),
      },
    ])
    stacked = sortFrame(stacked, [{ expr: positional(stacked.rows, positions)[0] }])
  }
  return areSeries ? wrapSeries(stacked) : wrapFrame(stacked)
}

class GroupCallbacks<Result> {
  /** A value for each row from its group: an aggregate by name, in SQL, or a function of each column's values. */
  transform(
    ...args: Args<
      { func?: string | ((values: Series) => unknown); q?: number } & Record<string, unknown>,
      ['func', 'q']
    >
  ): Result {
    const { func, ...keywords } = named(args, args[0] === 'quantile' ? ['func', 'q'] : ['func'])
    return transform(this, required(func, 'func'), keywords)
  }

  /** The rows of the groups for which a function gives true. */
  filter(...args: Args<{ func?: (group: Result) => unknown; dropna?: boolean }, ['func', 'dropna']>): Result {
    const { func, dropna = true, ...rest } = named(args, ['func', 'dropna'])
    refuse(rest)
    const state = groupByOf(this)
    const frame = withKeys(state)
    const { parts, keys, fallback } = partsOf(state.groups, frame, javaScriptStep())
    const verdicts = callOnEach(parts, (part) => {
      const verdict = required(func, 'func')(handleOf(state, part))
      if (typeof verdict === 'boolean' || isMissingValue(verdict)) return verdict === true
      throw new TypeError(
        state.isSeries
          ? 'the filter must return a boolean result'
          : `filter function returned a ${isHandle(verdict) ? kindOf(verdict) : typeName(verdict)}, but expected a scalar bool`,
      )
    })
    const keeps = isTrue(columnOverGroups(state.groups.partition, keys, vectorOf(verdicts, BOOL), fallback))
    return perRowResult(
      state,
      dropna
        ? filterFrame(frame, keeps)
        : mapColumns(frame, (expr) => replaced(expr, not(keeps), operand(null), probeOf(frame))),
    )
  }

  /** Calls a function on each group, at once, and puts its values, Series or DataFrames together. */
  apply(...args: Args<{ func?: string | ((group: Result) => unknown); include_groups?: false }, ['func']>): Cell {
    const { func, include_groups, ...rest } = named(args, ['func'])
    refuse(rest)
    if (include_groups) throw new ValueError('include_groups=True is no longer allowed.')
    return typeof func === 'string' ? (this as Cell).agg(func) : apply(groupByOf(this), required(func, 'func'))
  }
}

declare module './handle.ts' {
  interface GroupByApi<Result> extends GroupCallbacks<Result> {}
}

installOnGroupBy(GroupCallbacks)
