// Frames under or beside each other.

import { InvalidIndexError, ValueError } from '../../plan/errors.ts'
import { literal } from '../../plan/expr.ts'
import {
  bounded,
  type Field,
  type Frame,
  type Label,
  type Level,
  labelsOf,
  seriesOver,
  sortFrame,
  withColumns,
  withDefaultIndex,
} from '../../plan/frame.ts'
import { sortKeys } from '../../plan/functions/mixed.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { knownCount } from '../../plan/relation.ts'
import { compareScalars, isPlainObject, isTuple, keyOf, typeName } from '../../plan/scalars.ts'
import { exists } from '../../runtime/look.ts'
import { seriesAsFrame } from '../axes/levels.ts'
import { hasUniqueIndex, indexesEqual, sharesRows, united } from '../core/align.ts'
import { type Args, axisNumber, isDict, named, oneOf, refuse, required } from '../core/args.ts'
import {
  exprOf,
  frameOf,
  isDataFrame,
  isHandle,
  isSeries,
  kindOf,
  wrapFrame,
  wrapIndex,
  wrapSeries,
} from '../core/handle.ts'
import { toScalars } from '../core/inputs.ts'
import { appendedHeader, commonHeader, commonName, indexText, labelList, labelledEntries } from '../core/labels.ts'
import { sameColumnLabels } from '../core/pairs.ts'
import type { StackColumn } from '../core/rows.ts'
import { stackRows } from '../core/rows.ts'
import { exported } from '../core/surface.ts'
import type { Axis, Cell, DataFrame, Dict, Key, Series } from '../core/types.ts'
import { labelExpr } from '../groupby/aggregate.ts'

type Part = DataFrame | Series | null

export interface ConcatOptions {
  objs?: Iterable<Part> | Dict<Part>
  axis?: Axis
  join?: 'outer' | 'inner'
  ignore_index?: boolean
  /** A label for each part, which becomes the outer level. */
  keys?: Iterable<Key>
  names?: readonly Key[]
  verify_integrity?: boolean
  /** Sorts the other axis. */
  sort?: boolean
}

interface Stacking {
  readonly join?: 'outer' | 'inner'
  readonly sort?: boolean
  /** pandas words its refusal differently when every part is a Series. */
  readonly allSeries?: boolean
}

/** The columns of the result, each with its expression in every part. */
function matchColumns(
  frames: readonly Frame[],
  { join, sort }: Stacking,
): { label: Label; exprs: (Expr | undefined)[] }[] {
  if (frames.every((frame) => sameColumnLabels(frame, frames[0]))) {
    const columns = frames[0].columns.map(({ label }, i) => ({
      label,
      exprs: frames.map((frame) => frame.columns[i].expr),
    }))
    return sort ? columns.sort((a, b) => compareScalars(a.label, b.label)) : columns
  }
  const tables = frames.map((frame) => new Map(frame.columns.map(({ label, expr }) => [keyOf(label), expr])))
  if (tables.some((table, i) => table.size < frames[i].columns.length))
    throw new InvalidIndexError('Reindexing only valid with uniquely valued Index objects')
  const labels = [
    ...new Map(frames.flatMap((frame) => labelsOf(frame.columns)).map((label) => [keyOf(label), label])).values(),
  ]
  const columns = (sort ? labels.sort(compareScalars) : labels).map((label) => ({
    label,
    exprs: tables.map((table) => table.get(keyOf(label))),
  }))
  return join === 'inner' ? columns.filter(({ exprs }) => !exprs.includes(undefined)) : columns
}

function stackedIndex(frames: readonly Frame[], column: StackColumn): Level[] {
  // An empty frame's default labels have no say in the dtype.
  // Nor has any empty frame a say in the number of levels.
  const isUneven = frames.some(({ index }) => index.length !== frames[0].index.length)
  const hasNoSay = ({ rows, index }: Frame) =>
    isUneven ? !exists(rows.relation) : knownCount(rows.relation) === 0 && index[0].range
  const counted = frames.map((frame) => (hasNoSay(frame) ? undefined : frame))
  const parts = counted.some(Boolean) ? counted : frames
  const given = parts.filter((frame) => frame !== undefined)
  if (given.some((frame) => frame.index.length !== given[0].index.length))
    return [{ label: null, expr: column(parts.map((frame) => frame && labelExpr(frame))) }]
  return given[0].index.map((_, i) => ({
    label: isUneven ? null : commonName(given.map((frame) => frame.index[i].label)),
    expr: column(parts.map((frame) => frame?.index[i].expr)),
    range: given.every((frame) => frame.index[i].range),
  }))
}

/** Frames under each other. */
export function concatRows(frames: readonly Frame[], options: Stacking = {}): Frame {
  const { rows, column } = stackRows(frames.map((frame) => frame.rows))
  const columns = matchColumns(frames, options).map(({ label, exprs }) => ({
    label,
    expr: column(
      exprs,
      exprs.some((expr, i) => !expr && frames[i].columns.length > 0),
    ),
  }))
  const addsLabels = columns.length > frames[0].columns.length
  const model = frames.find((frame) => frame.columns.length > 0) ?? frames[0]
  const header = frames.every((frame) => sameColumnLabels(frame, model))
    ? model.header
    : (addsLabels ? appendedHeader : commonHeader)(frames)
  const names = model.header.names.map(
    (_, i) =>
      commonName(frames.filter((frame) => frame.columns.length > 0).map((frame) => frame.header.names[i] ?? null)) ??
      null,
  )
  return { rows, index: stackedIndex(frames, column), columns, header: { ...header, names } }
}

/** Frames beside each other, matched by row label. */
export function concatColumns(frames: readonly Frame[], { join = 'outer', sort, allSeries }: Stacking = {}): Frame {
  const isTimes = frames.every(({ index }) => index.length === 1 && index[0].expr.dtype.kind === 'datetime')
  const result = frames.reduce((left, right) => {
    if (left.columns.length === 0 && knownCount(left.rows.relation) === 0 && join === 'outer') return right
    if (!sharesRows(left, right) && !(hasUniqueIndex(left) && hasUniqueIndex(right)) && !indexesEqual(left, right)) {
      if (allSeries) throw new ValueError('cannot reindex on an axis with duplicate labels')
      throw new InvalidIndexError('Reindexing only valid with uniquely valued Index objects')
    }
    const [a, b] = united(left, right, join, sort ?? (isTimes && join === 'outer'))
    return bounded(withColumns(a, [...a.columns, ...b.columns]))
  })
  const labelled = frames.filter((frame) => frame.header.names.length === result.header.names.length)
  const whole = { ...result, header: appendedHeader(labelled) }
  return sort
    ? sortFrame(
        whole,
        whole.index.flatMap(({ expr }) => sortKeys(expr)),
      )
    : whole
}

const partsOf = (label: Label): readonly Label[] => (isTuple(label) ? label : [label])

function under(frames: readonly Frame[], keys: readonly Label[] | undefined, options: Stacking): Frame {
  if (!keys) return concatRows(frames, options)
  const depths = [...new Set(frames.map((frame) => frame.index.length))].sort()
  if (depths.length > 1) {
    const advice = 'When passing keys=, all objects must have the same index nlevels.'
    throw new ValueError(
      `Cannot concat indices that do not have the same number of levels: got levels ${labelList(depths)}. ${advice}`,
    )
  }
  const outer = (i: number) => partsOf(keys[i]).map((part): Level => ({ label: null, expr: literal(part) }))
  return concatRows(
    frames.map((frame, i) => ({ ...frame, index: [...outer(i), ...frame.index] })),
    options,
  )
}

function beside(parts: readonly Exclude<Part, null>[], keys: readonly Label[] | undefined, options: Stacking): Frame {
  const allSeries = parts.every(isSeries)
  let unnamed = 0
  const frames = parts.map((part, i) => {
    const frame = frameOf(part)
    if (!isSeries(part)) return frame
    const { label } = frame.columns[0]
    return keys && allSeries
      ? seriesAsFrame(frame, keys[i])
      : {
          ...seriesAsFrame(frame, label ?? unnamed++),
          ...(label === null && { header: { names: [null], range: true } }),
        }
  })
  if (!keys || allSeries) return concatColumns(frames, { ...options, allSeries })
  const keyed = frames.map((frame, i) => ({
    ...withColumns(
      frame,
      frame.columns.map(
        ({ label, expr }): Field => ({
          label: [...partsOf(keys[i]), ...(frame.header.names.length > 1 ? partsOf(label) : [label])],
          expr,
        }),
      ),
    ),
    header: { names: [...partsOf(keys[i]).map(() => null), ...frame.header.names] },
  }))
  return concatColumns(keyed, options)
}

/** Puts frames or Series under each other, or beside each other with `axis: 1`. */
export const concat = exported('concat', ((...args: Args<ConcatOptions, ['objs']>): Cell => {
  const {
    objs,
    axis,
    join = 'outer',
    ignore_index,
    keys,
    names,
    verify_integrity,
    sort,
    ...rest
  } = named(args, ['objs'], !(isPlainObject(args[0]) && Array.isArray(args[0].objs)))
  refuse(rest)
  oneOf(join, ['outer', 'inner'], 'Only can inner (intersect) or outer (union) join the other axis')
  if (isHandle(objs))
    throw new TypeError(
      `first argument must be an iterable of pandas objects, you passed an object of type "${kindOf(objs)}"`,
    )
  const dict = isDict(objs)
    ? new Map(labelledEntries(objs as Dict<Part>, []).map((entry) => [keyOf(entry[0]), entry]))
    : undefined
  const labels = keys ? toScalars(keys) : dict && [...dict.values()].map(([key]) => key)
  const given = dict
    ? (labels as Label[]).map((label) => dict.get(keyOf(label))?.[1])
    : [...(required(objs, 'objs') as Iterable<Part>)]
  if (given.length === 0) throw new ValueError('No objects to concatenate')
  if (labels && labels.length !== given.length)
    throw new ValueError(
      `The length of the keys (${labels.length}) must match the length of the objects to concatenate (${given.length})`,
    )
  const parts = given.filter((part) => part !== null && part !== undefined)
  if (parts.length === 0) throw new ValueError('All objects passed were None')
  const stranger = parts.find((part) => !isSeries(part) && !isDataFrame(part))
  if (stranger !== undefined)
    throw new TypeError(
      `cannot concatenate object of type '<class '${typeName(stranger)}'>'; only Series and DataFrame objs are valid`,
    )
  const partKeys = labels?.filter((_, i) => given[i])
  const rename = (old: readonly Label[]) =>
    old.map((name, i) => (names && i < names.length ? toScalar(names[i]) : name))
  if (axisNumber(axis, 'DataFrame') === 1) {
    const frame = beside(parts, partKeys, { join, sort })
    if (verify_integrity && new Set(labelsOf(frame.columns).map(keyOf)).size < frame.columns.length)
      throw new ValueError('Indexes have overlapping values')
    if (!ignore_index) return wrapFrame({ ...frame, header: { ...frame.header, names: rename(frame.header.names) } })
    return wrapFrame({
      ...frame,
      columns: frame.columns.map(({ expr }, label) => ({ label, expr })),
      header: { names: [null], range: true },
    })
  }
  const allSeries = parts.every(isSeries)
  const name = commonName(parts.map((part) => frameOf(part).columns[0]?.label ?? null))
  const frames = parts.map((part) =>
    !isSeries(part)
      ? frameOf(part)
      : allSeries
        ? seriesOver(frameOf(part), exprOf(part), name)
        : seriesAsFrame(frameOf(part)),
  )
  const stacked = under(frames, partKeys, { join, sort })
  const levelNames = rename(labelsOf(stacked.index))
  const frame = ignore_index
    ? withDefaultIndex(stacked)
    : { ...stacked, index: stacked.index.map((level, i) => ({ ...level, label: levelNames[i] })) }
  if (verify_integrity && !hasUniqueIndex(frame)) {
    const repeated = wrapIndex(frame.rows, frame.index)
    throw new ValueError(
      `Indexes have overlapping values: ${indexText(toScalars(repeated[repeated.duplicated()].unique()))}`,
    )
  }
  return allSeries ? wrapSeries(frame) : wrapFrame(frame)
}) as {
  (objs: Iterable<Series> | Dict<Series>, options?: ConcatOptions & { axis?: 0 | 'index' }): Series
  (...args: Args<ConcatOptions, ['objs']>): DataFrame
})

/** Results beside each other, each under its label. */
export const besideByLabel = (entries: readonly (readonly [Label, unknown])[]): DataFrame =>
  concat(
    entries.map(([, part]) => part as DataFrame),
    { axis: 1, keys: entries.map(([label]) => label as Key) },
  )
