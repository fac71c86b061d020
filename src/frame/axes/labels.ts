// The methods of an Index.

import { AttributeError, IndexError, InvalidIndexError } from '../../plan/errors.ts'
import { matched } from '../../plan/expr.ts'
import type { Label } from '../../plan/frame.ts'
import {
  exprsOf,
  type Frame,
  filterFrame,
  frameOver,
  type Level,
  labelsOf,
  seriesOver,
  sliceFrame,
  withColumns,
} from '../../plan/frame.ts'
import { anyOf, FALSE, not } from '../../plan/functions/logic.ts'
import { boxedTuple, sortKeys } from '../../plan/functions/mixed.ts'
import { isIn } from '../../plan/functions/tables.ts'
import { asLabelOf, scalarsOf, toScalar, toUser } from '../../plan/infer.ts'
import { filter, join, joinColumn, knownCount } from '../../plan/relation.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { position } from '../../plan/window.ts'
import { count, fetch } from '../../runtime/look.ts'
import { withIndex } from '../basics/attributes.ts'
import { refuseSlip } from '../basics/columns.ts'
import { concatRows } from '../combine/concat.ts'
import { hasUniqueIndex, indexesEqual, keyPairs, lacks, orderIn, sharedKey } from '../core/align.ts'
import { type Args, alsoByName, isListLike, named, refuse, required, unsupported, wholeNumber } from '../core/args.ts'
import {
  frameOf,
  install,
  isHandle,
  isIndex,
  isSeries,
  like,
  repoint,
  stateOf,
  wrapFrame,
  wrapIndex,
  wrapSeries,
} from '../core/handle.ts'
import { toLevels } from '../core/inputs.ts'
import { fromPropertyKey, levelNumber, levelNumbers, missingKey, toLabels } from '../core/labels.ts'
import { Slice, slicePositions } from '../core/rows.ts'
import { GET_ITEM, HAS_ITEM } from '../core/traps.ts'
import type { Cell, DataFrame, Index, Key, Keys, Series } from '../core/types.ts'
import { Groups } from '../groupby/groups.ts'
import { getByPosition } from '../indexing/get.ts'
import { hasLabel } from '../indexing/indexers.ts'
import type { FillOptions } from '../indexing/reindex.ts'
import { checkedPositions, pickByLabel, pickByPosition } from '../indexing/rows.ts'
import { distinctRows } from '../stats/distinct.ts'
import { renamedLevels } from './rename.ts'

/** An Index as a frame that has it as its index. */
export const indexed = (index: unknown): Frame => frameOver(frameOf(index).rows, [], frameOf(index).columns)
export const indexOf = ({ rows, index }: Frame): Index => wrapIndex(rows, index)

function withNames(index: unknown, names: readonly Label[]): Level[] {
  return frameOf(index).columns.map((level, i) => ({ ...level, label: names[i] }))
}

function setNames(index: object, names: readonly Label[]): void {
  repoint(index, withColumns(frameOf(index), withNames(index, names)))
  stateOf(index).onRename?.(names)
}

const asSeries = (index: unknown): Frame => {
  const frame = frameOf(index)
  return frame.columns.length === 1 ? frame : seriesOver(frame, boxedTuple(exprsOf(frame.columns)))
}

function picked(index: unknown, key: unknown): Cell {
  const frame = indexed(index)
  if (key instanceof Slice || isListLike(key))
    return indexOf(
      pickByPosition(frame, isSeries(key) ? wrapIndex(frameOf(key).rows, frameOf(key).columns) : key).frame,
    )
  const length = count(frame.rows.relation)
  if (typeof key === 'number' && (key >= length || key < -length))
    throw new IndexError(`index ${key} is out of bounds for axis 0 with size ${length}`)
  const cells = frame.index.map((level) => getByPosition(withColumns(frameOf(index), [level]), true, key))
  return cells.length === 1 ? cells[0] : cells
}

function setOperation(
  index: unknown,
  other: Iterable<Key> | undefined,
  how: 'outer' | 'inner' | 'left',
  sort: boolean,
  keep?: 'left' | 'either',
): Index {
  const [a, b] = [frameOf(index), toLevels(required(other, 'other'))].map(distinctRows)
  const relation = join(a.rows.relation, b.rows.relation, how, keyPairs(exprsOf(a.columns), exprsOf(b.columns)))
  const keepsType = how === 'left' || knownCount(toLevels(other as Iterable<Key>).rows.relation) === 0
  const levels = a.columns.map(({ label, expr }, i) => ({
    label: isHandle(other) && !sameScalar(label, b.columns[i].label) ? null : label,
    expr: keepsType
      ? matched(joinColumn(relation, 'left', expr), expr.nullable)
      : sharedKey(relation, expr, b.columns[i].expr),
  }))
  const order = [
    ...(sort ? levels.flatMap(({ expr }) => sortKeys(expr)) : []),
    ...orderIn(relation, 'left', a.rows),
    ...orderIn(relation, 'right', b.rows),
  ]
  const unmatched = anyOf([lacks(relation, 'right'), keep === 'either' ? lacks(relation, 'left') : FALSE])
  return wrapIndex({ relation: keep ? filter(relation, unmatched) : relation, order }, levels)
}

type SetArgs = Args<{ other?: Iterable<Key>; sort?: boolean | null }, ['other', 'sort']>

function setArguments(args: SetArgs, sortsByDefault: boolean): [Iterable<Key> | undefined, boolean] {
  const { other, sort, ...rest } = named(args, ['other', 'sort'])
  refuse(rest)
  return [other, sort ?? sortsByDefault]
}

type IndexerOptions = Pick<FillOptions, 'method' | 'limit' | 'tolerance'> & { target?: Iterable<Key> }

class IndexMethods {
  /** The name of a single level, or `null`. */
  get name(): Cell {
    const { columns } = frameOf(this)
    return columns.length === 1 ? toUser(columns[0].label) : null
  }

  set name(name: Key) {
    setNames(this, renamedLevels(labelsOf(frameOf(this).columns), name))
  }

  /** The name of each level. */
  get names(): Cell[] {
    return frameOf(this).columns.map(({ label }) => toUser(label))
  }

  set names(names: readonly Key[]) {
    setNames(this, renamedLevels(labelsOf(frameOf(this).columns), names))
  }

  /** The number of levels. */
  get nlevels(): number {
    return frameOf(this).columns.length
  }

  /** The dtype's pandas name. Several levels are `object`. */
  get dtype(): string {
    return asSeries(this).columns[0].expr.dtype.name
  }

  /** The sorted distinct labels of each level. */
  get levels(): Index[] {
    const frame = frameOf(this)
    return frame.columns.map((level) => indexOf(new Groups(frame, [{ label: level.label, expr: level.expr }]).result))
  }

  /** True when a label occurs twice. */
  get has_duplicates(): boolean {
    return !hasUniqueIndex(indexed(this))
  }

  /** The same labels under other names, for all levels or for `level`. */
  set_names(...args: Args<{ names?: Keys; level?: Keys }, ['names']>): Index {
    const { names, level, ...rest } = named(args, ['names'])
    refuse(rest)
    const old = labelsOf(frameOf(this).columns)
    const chosen = level === undefined ? old.map((_, i) => i) : levelNumbers(old, level)
    const fresh = renamedLevels(
      chosen.map((i) => old[i]),
      required(names, 'names'),
    )
    return wrapIndex(
      frameOf(this).rows,
      withNames(
        this,
        old.map((name, i) => (chosen.includes(i) ? fresh[chosen.indexOf(i)] : name)),
      ),
    )
  }

  /** The same labels under another name. */
  rename(name: Keys): Index {
    return this.set_names(name)
  }

  /** The labels of one level. */
  get_level_values(level: Key): Index {
    const { rows, columns } = frameOf(this)
    return wrapIndex(rows, [columns[levelNumber(labelsOf(columns), level)]])
  }

  /** The distinct labels, of all levels or of one, in order of appearance. */
  unique(...args: Args<{ level?: Key }, ['level']>): Index {
    const { level, ...rest } = named(args, ['level'])
    refuse(rest)
    if (
      level === undefined &&
      (indexed(this).index[0].range || indexed(this).index[0].freq) &&
      hasUniqueIndex(indexed(this))
    )
      return like(this, frameOf(this))
    const { rows, columns } = distinctRows(frameOf(level === undefined ? this : this.get_level_values(level)))
    return wrapIndex(rows, columns)
  }

  /** The labels as values, under themselves or under `index`. */
  to_series(...args: Args<{ index?: Iterable<Key>; name?: Key }, ['index', 'name']>): Series {
    const { index, name, ...rest } = named(args, ['index', 'name'])
    refuse(rest)
    const [{ label, expr }] = asSeries(this).columns
    const series = seriesOver(indexed(this), expr, name === undefined ? label : toScalar(name))
    return wrapSeries(index ? withIndex(series, index) : series)
  }

  /** The levels as columns. */
  to_frame(...args: Args<{ index?: boolean; name?: Keys }, ['index', 'name']>): DataFrame {
    const { index = true, name, ...rest } = named(args, ['index', 'name'])
    refuse(rest)
    const frame = frameOf(this)
    const labels = name === undefined ? labelsOf(frame.columns) : toLabels(name)
    const columns = frame.columns.map(({ expr }, i) => ({ label: labels[i] ?? i, expr }))
    return wrapFrame(withColumns(index ? indexed(this) : frame, columns))
  }

  /** Several levels as one level of tuples. */
  to_flat_index(): Index {
    return like(this, asSeries(this))
  }

  /** The labels at some positions, or in a `pd.slice`. */
  take(indices: Iterable<number> | Slice): Index {
    return picked(this, indices)
  }

  /** The position of a label that occurs once. */
  get_loc(key: Key): number {
    const { frame } = pickByLabel(seriesOver(indexed(this), position(frameOf(this).rows)), key)
    const found = scalarsOf(fetch(sliceFrame(frame, 0, 2).rows, exprsOf(frame.columns)).vectors[0])
    if (found.length === 0) throw missingKey(toScalar(key))
    return found.length === 1 ? Number(found[0]) : unsupported('a label that occurs more than once')
  }

  /** The position of each of some labels, or -1. */
  get_indexer(...args: Args<IndexerOptions, ['target', 'method']>): Index {
    const { target, method, limit, tolerance, ...rest } = named(args, ['target', 'method'])
    refuse(rest)
    const frame = indexed(this)
    if (!hasUniqueIndex(frame)) throw new InvalidIndexError('Reindexing only valid with uniquely valued Index objects')
    const positions = wrapSeries(seriesOver(frame, position(frame.rows)))
    const found = positions.reindex(required(target, 'target'), { method, limit, tolerance, fill_value: -1 })
    return wrapIndex(frameOf(found).rows, frameOf(found).columns)
  }

  /** True when another Index has the same labels in the same order. */
  equals(other: unknown): boolean {
    return isIndex(other) && indexesEqual(indexed(this), indexed(other))
  }

  /** These labels followed by others. */
  append(other: Index | readonly Index[]): Index {
    return indexOf(concatRows([this, ...(Array.isArray(other) ? other : [other])].map(indexed)))
  }

  /** The labels with one more at a position. */
  insert(loc: number, item: Key): Index {
    const frame = indexed(this)
    const added = toLevels([frame.index.length > 1 ? item : asLabelOf(toScalar(item), frame.index[0].expr.dtype)])
    const middle = frameOver(
      added.rows,
      [],
      added.columns.map(({ expr }, i) => ({ label: frame.index[i].label, expr })),
    )
    return indexOf(concatRows([slicePositions(frame, 0, wholeNumber(loc)), middle, slicePositions(frame, loc, null)]))
  }

  /** The labels without those at some positions. */
  delete(loc: number | Iterable<number>): Index {
    const frame = indexed(this)
    const positions = checkedPositions(isListLike(loc) ? loc : [loc], count(frame.rows.relation))
    return indexOf(filterFrame(frame, not(isIn(position(frame.rows), positions))))
  }

  /** The labels without some. */
  drop(...args: Args<{ labels?: Keys; level?: Key; errors?: 'raise' | 'ignore' }, ['labels']>): Index {
    const { labels, level, errors, ...rest } = named(args, ['labels'])
    refuse(rest)
    return wrapFrame(indexed(this)).drop(required(labels, 'labels'), { level, errors }).index
  }

  /** The labels of either, sorted. */
  union(...args: SetArgs): Index {
    const [other, sort] = setArguments(args, true)
    if (isIndex(other) && this.equals(other) && named(args, ['other', 'sort']).sort !== true)
      return like(this, frameOf(this))
    return setOperation(this, other, 'outer', sort)
  }

  /** The labels of both. */
  intersection(...args: SetArgs): Index {
    const [other, sort] = setArguments(args, false)
    return setOperation(this, other, 'inner', sort)
  }

  /** The labels that `other` lacks, sorted. */
  difference(...args: SetArgs): Index {
    const [other, sort] = setArguments(args, true)
    return setOperation(this, other, 'left', sort, 'left')
  }

  /** The labels that just one of the two has, sorted. */
  symmetric_difference(...args: SetArgs): Index {
    const [other, sort] = setArguments(args, true)
    return setOperation(this, other, 'outer', sort, 'either')
  }
}

abstract class IndexBrackets {
  [GET_ITEM](key: unknown): unknown {
    if (typeof key !== 'string') return picked(this, key)
    if (/^-?\d+$/.test(key)) return picked(this, Number(key))
    refuseSlip(key, () => false)
    throw new AttributeError(`'Index' object has no attribute '${key}'`)
  }

  [HAS_ITEM](key: string): boolean {
    return hasLabel(indexed(this), fromPropertyKey(key, frameOf(this).columns[0].expr.dtype))
  }
}

declare module '../core/types.ts' {
  interface IndexApi extends IndexMethods {}
}

alsoByName(IndexMethods, {
  rename: ['name'],
  get_level_values: ['level'],
  take: ['indices'],
  get_loc: ['key'],
  equals: ['other'],
  append: ['other'],
  insert: ['loc', 'item'],
  delete: ['loc'],
})
install(['Index'], IndexMethods)
install(['Index'], IndexBrackets)
