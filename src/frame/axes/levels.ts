// Moving labels between the index and the columns, and rearranging levels.

import { AssertionError, ValueError } from '../../plan/errors.ts'
import { derive } from '../../plan/expr.ts'
import {
  defaultIndex,
  exprsOf,
  type Field,
  type Frame,
  frameOfVectors,
  type Label,
  type Level,
  labelsOf,
  withColumns,
} from '../../plan/frame.ts'
import { toScalar } from '../../plan/infer.ts'
import { isTuple, labelText, sameScalar } from '../../plan/scalars.ts'
import { fetch } from '../../runtime/look.ts'
import { withHeader, withIndex } from '../basics/attributes.ts'
import { inferred } from '../basics/inference.ts'
import { hasUniqueIndex, probeOf } from '../core/align.ts'
import { type Args, axisNumber, isListLike, named, refuse, required } from '../core/args.ts'
import {
  EVERY_KIND,
  frameOf,
  install,
  isDataFrame,
  isIndex,
  kindOf,
  like,
  NDFRAME,
  wrapFrame,
  wrapIndex,
} from '../core/handle.ts'
import { positional, toLevels } from '../core/inputs.ts'
import {
  columnOf,
  findColumns,
  headerFrom,
  headerLevels,
  keepColumns,
  keyError,
  labelList,
  labelsFrom,
  levelNumbers,
  toLabels,
} from '../core/labels.ts'
import type { Checked, Indexed, NameIn, RowOf, Unindexed } from '../core/row-types.ts'
import type {
  Axis,
  DataFrame,
  Index,
  Inplace,
  Key,
  Keys,
  Relabelled,
  Relevelled,
  Series,
  Unlevelled,
} from '../core/types.ts'

/** Applies a change of index levels to either axis. Column labels are few, so they are changed at once. */
export function changeAxis(
  frame: Frame,
  axis: 0 | 1,
  change: (levels: readonly Level[], over: Frame) => readonly Level[],
): Frame {
  if (axis === 0) return { ...frame, index: change(frame.index, frame) }
  const labels = frameOfVectors([], headerLevels(frame))
  const levels = change(labels.index, labels)
  const changed = labelsFrom(fetch(labels.rows, exprsOf(levels)).vectors)
  return {
    ...frame,
    columns: frame.columns.map(({ expr }, i) => ({ label: changed[i], expr })),
    header: headerFrom(levels),
  }
}

export function withoutLevels(levels: readonly Level[], level: unknown): Level[] {
  const dropped = levelNumbers(labelsOf(levels), level)
  if (dropped.length >= levels.length) {
    throw new ValueError(
      `Cannot remove ${dropped.length} levels from an index with ${levels.length} levels: at least one level must be left.`,
    )
  }
  return levels.filter((_, i) => !dropped.includes(i))
}

/** The column names that levels get when they leave the index. */
export function levelColumnNames(frame: Frame): Label[] {
  const unnamed = (i: number) =>
    frame.index.length === 1 && findColumns(frame, 'index').length === 0 ? 'index' : `level_${i}`
  return frame.index.map(({ label }, i) => label ?? unnamed(i))
}

interface ResetOptions extends Inplace {
  level?: Keys
  /** Discards the labels rather than making columns of them. */
  drop?: boolean
  /** For a Series: the label of the column that its values become. */
  name?: Key
  /** For a DataFrame: the labels of the new columns. */
  names?: Keys
  allow_duplicates?: boolean
  col_level?: number
  col_fill?: Key
}

export function resetIndex(frame: Frame, options: ResetOptions = {}): Frame {
  const { level, drop, names, allow_duplicates, col_level = 0, col_fill = '' } = options
  const moved =
    level === undefined || level === null
      ? frame.index.map((_, i) => i)
      : levelNumbers(labelsOf(frame.index), level).toSorted((a, b) => a - b)
  const staying = frame.index.filter((_, i) => !moved.includes(i))
  const result = { ...frame, index: staying.length > 0 ? staying : defaultIndex(frame.rows) }
  if (drop) return result
  const labels = names === undefined ? levelColumnNames(frame) : toLabels(names)
  const padded = (label: Label) =>
    frame.header.names.length === 1 || isTuple(label)
      ? label
      : frame.header.names.map((_, i) => (i === col_level ? label : toScalar(col_fill)))
  const columns: Field[] = [...frame.columns]
  for (const i of moved.toReversed()) {
    if (!allow_duplicates && columns.some(({ label }) => sameScalar(label, padded(labels[i]))))
      throw new ValueError(`cannot insert ${labelText(labels[i])}, already exists`)
    columns.unshift({
      label: padded(labels[i]),
      expr: derive(frame.index[i].expr, (expr) => inferred(expr, probeOf(frame), false)),
    })
  }
  return withColumns(result, columns)
}

/** A Series as a DataFrame. Without a name its column is 0. */
export function seriesAsFrame(frame: Frame, name: Label = frame.columns[0].label): Frame {
  const header = isTuple(name) ? { names: name.map(() => null) } : { names: [null], range: name === null }
  return { ...frame, columns: [{ label: name ?? 0, expr: frame.columns[0].expr }], header }
}

interface SetIndexOptions extends Inplace {
  /** Column labels, or Series, Indexes and lists of values. */
  keys?: Keys | Series | readonly (Key | Series | Index)[]
  drop?: boolean
  append?: boolean
  verify_integrity?: boolean
}

export function setIndex(frame: Frame, keys: readonly unknown[], drop = true, append = false): Frame {
  const isValues = (key: unknown): key is Iterable<unknown> =>
    isListLike(key) && !(Array.isArray(key) && frame.header.names.length > 1)
  const labels = keys.filter((key) => !isValues(key)).map(toScalar)
  const absent = labels.filter((label) => findColumns(frame, label).length === 0)
  if (absent.length > 0) throw keyError(`None of ${labelList(absent)} are in the columns`)
  const mismatch = (given: number, wanted: number) =>
    new ValueError(`Length mismatch: Expected ${wanted} rows, received array of length ${given}`)
  const levels = keys.flatMap((key): Level[] => {
    if (!isValues(key)) return [{ label: toScalar(key), expr: columnOf(frame, key).expr }]
    const source = toLevels(key)
    return positional(frame.rows, source, mismatch).map((expr, i) => ({ ...source.columns[i], expr }))
  })
  const used = new Set(drop ? labels.flatMap((label) => findColumns(frame, label)) : [])
  return {
    ...keepColumns(frame, (_, position) => !used.has(position)),
    index: append ? [...frame.index, ...levels] : levels,
  }
}

class IndexSetting {
  /** Makes columns, or lists of values, the row labels. */
  set_index<K extends NameIn<RowOf<this>>>(keys: K): DataFrame<Indexed<RowOf<this>, K, true>>
  set_index<const K extends SetIndexOptions['keys'], const Drop extends boolean = true>(
    keys: Checked<RowOf<this>, K>,
    options?: SetIndexOptions & { drop?: Drop; append?: false },
  ): DataFrame<Indexed<RowOf<this>, K, Drop>>
  set_index<const K extends SetIndexOptions['keys']>(keys: Checked<RowOf<this>, K>, options: SetIndexOptions): DataFrame
  set_index(options: SetIndexOptions & { keys: unknown }): DataFrame
  set_index(...args: Args<SetIndexOptions, ['keys']>): DataFrame {
    const { keys, drop = true, append = false, verify_integrity, ...rest } = named(args, ['keys'])
    refuse(rest)
    const frame = frameOf(this)
    const isOne =
      !Array.isArray(keys) || (frame.header.names.length > 1 && findColumns(frame, toScalar(keys)).length === 1)
    const result = setIndex(frame, isOne ? [required(keys, 'keys')] : (keys as unknown[]), drop, append)
    if (verify_integrity && !hasUniqueIndex(result)) throw new ValueError('Index has duplicate keys')
    return wrapFrame(result)
  }
}

function onAxis<Result>(
  handle: unknown,
  axis: Axis | undefined,
  change: (levels: readonly Level[]) => readonly Level[],
): Result {
  const frame = frameOf(handle)
  if (isIndex(handle)) return wrapIndex(frame.rows, change(frame.columns)) as Result
  return like(handle, changeAxis(frame, axisNumber(axis, kindOf(handle)), change))
}

class IndexResetting {
  /** Gives the rows the default labels, and makes columns of the old ones unless `drop` is set. */
  reset_index(options: ResetOptions & { drop: true; level: Keys }): Relevelled<this>
  reset_index(options: ResetOptions & { drop: true }): Unlevelled<this>
  reset_index(): DataFrame<Unindexed<RowOf<this>>>
  reset_index(...args: Args<ResetOptions, ['level']>): DataFrame
  reset_index(...args: Args<ResetOptions, ['level']>): unknown {
    const { level, drop, name, names, allow_duplicates, col_level, col_fill, ...rest } = named(args, ['level'])
    refuse(isDataFrame(this) ? { ...rest, name } : { ...rest, names, col_level, col_fill })
    const options = { level, drop, names, allow_duplicates, col_level, col_fill }
    if (drop || isDataFrame(this)) return like(this, resetIndex(frameOf(this), options))
    return wrapFrame(resetIndex(seriesAsFrame(frameOf(this), name === undefined ? undefined : toScalar(name)), options))
  }

  /** Replaces the labels of an axis. */
  set_axis(...args: Args<{ labels?: Iterable<Key>; axis?: Axis }, ['labels']>): Relabelled<this> {
    const { labels, axis, ...rest } = named(args, ['labels'])
    refuse(rest)
    return like(
      this,
      (axisNumber(axis, kindOf(this)) === 0 ? withIndex : withHeader)(frameOf(this), required(labels, 'labels')),
    )
  }
}

class Levels {
  /** Removes levels from an axis. */
  droplevel(...args: Args<{ level?: Keys; axis?: Axis }, ['level', 'axis']>): Relabelled<this> {
    const { level = 0, axis, ...rest } = named(args, ['level', 'axis'])
    refuse(rest)
    return onAxis(this, axis, (levels) => withoutLevels(levels, level))
  }

  /** Exchanges two levels, the last two by default. */
  swaplevel(...args: Args<{ i?: Key; j?: Key; axis?: Axis }, ['i', 'j', 'axis']>): Relabelled<this> {
    const { i = -2, j = -1, axis, ...rest } = named(args, ['i', 'j', 'axis'])
    refuse(rest)
    return onAxis(this, axis, (levels) => {
      if (levels.length === 1) throw new TypeError('Can only swap levels on a hierarchical axis.')
      const [a, b] = levelNumbers(labelsOf(levels), [i, j])
      return levels.with(a, levels[b]).with(b, levels[a])
    })
  }

  /** Puts the levels in another order. */
  reorder_levels(...args: Args<{ order?: readonly Key[]; axis?: Axis }, ['order', 'axis']>): this {
    const { order, axis, ...rest } = named(args, ['order', 'axis'])
    refuse(rest)
    return onAxis(this, axis, (levels) => {
      const numbers = levelNumbers(labelsOf(levels), required(order, 'order'))
      if (numbers.length !== levels.length)
        throw new AssertionError(
          `Length of order must be same as number of levels (${levels.length}), got ${numbers.length}`,
        )
      return numbers.map((number) => levels[number])
    })
  }
}

class SeriesToFrame {
  /** The Series as the one column of a DataFrame. */
  to_frame(...args: Args<{ name?: Key }, ['name']>): DataFrame {
    const { name, ...rest } = named(args, ['name'])
    refuse(rest)
    return wrapFrame(seriesAsFrame(frameOf(this), name === undefined ? undefined : toScalar(name)))
  }
}

declare module '../core/types.ts' {
  interface CommonApi extends Levels {}
  interface NDFrameApi extends IndexResetting {}
  interface DataFrameApi extends IndexSetting {}
  interface SeriesApi extends SeriesToFrame {}
}

install(EVERY_KIND, Levels)
install(NDFRAME, IndexResetting, { inplace: ['reset_index'] })
install(['DataFrame'], IndexSetting, { inplace: ['set_index'] })
install(['Series'], SeriesToFrame)
