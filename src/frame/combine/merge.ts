// Joins, as pandas orders and labels them.

import { categoryOf, commonDType, holdsNumbers, STR, sameDType } from '../../plan/dtypes.ts'
import { MergeError, ValueError } from '../../plan/errors.ts'
import { deferred, literal } from '../../plan/expr.ts'
import {
  bounded,
  defaultIndex,
  type Field,
  type Frame,
  frameOver,
  type Label,
  type Level,
  labelsOf,
} from '../../plan/frame.ts'
import { decoded } from '../../plan/functions/cast.ts'
import { choose } from '../../plan/functions/logic.ts'
import { sortKeys } from '../../plan/functions/mixed.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr, Join } from '../../plan/nodes.ts'
import { filter, isOptional, join } from '../../plan/relation.ts'
import { isTuple, keyOf, labelRepr, labelText, sameScalar, typeName } from '../../plan/scalars.ts'
import { exists } from '../../runtime/look.ts'
import { seriesAsFrame } from '../axes/levels.ts'
import { hasUniqueIndex, isUnique, keyPair, lacks, orderIn, reindexedLike, sharedKey, sideOf } from '../core/align.ts'
import { type Args, named, oneOf, refuse, required } from '../core/args.ts'
import { frameOf, install, isDataFrame, isHandle, isSeries, wrapFrame } from '../core/handle.ts'
import { positional, toColumn } from '../core/inputs.ts'
import { appendedHeader, columnOrLevel, findColumns, indexText, positionsByKey } from '../core/labels.ts'
import type { Checked, Fields, Merged, RowOf } from '../core/row-types.ts'
import { exported } from '../core/surface.ts'
import type { Cell, DataFrame, DataFrameApi, Index, Key, Keys, Series, SeriesApi } from '../core/types.ts'
import { concatColumns } from './concat.ts'

const HOWS = ['left', 'right', 'inner', 'outer', 'left_anti', 'right_anti', 'cross'] as const
type On = Keys | Series | readonly (Key | Series | Index)[]

export interface MergeOptions {
  how?: (typeof HOWS)[number]
  on?: Keys
  left_on?: On
  right_on?: On
  left_index?: boolean
  right_index?: boolean
  sort?: boolean
  suffixes?: readonly [string | null, string | null]
  /** Adds a column, `_merge` or the given name, that tells which sides had each row. */
  indicator?: boolean | string
  validate?: string
}

export interface MergeKey {
  readonly expr: Expr
  /** The name that it was asked for by. */
  readonly name: Label
  readonly column?: number
  readonly isLevel?: boolean
}

export function mergeOperand(value: unknown): Frame {
  if (isDataFrame(value)) return frameOf(value)
  if (!isSeries(value))
    throw new TypeError(`Can only merge Series or DataFrame objects, a <class '${typeName(value)}'> was passed`)
  if (frameOf(value).columns[0].label === null) throw new ValueError('Cannot merge a Series without a name')
  return seriesAsFrame(frameOf(value))
}

export function keysOn(frame: Frame, on: unknown, useIndex = false): MergeKey[] {
  if (useIndex) return frame.index.map(({ expr, label }) => ({ expr, name: label, isLevel: true }))
  const isOne = !Array.isArray(on) || (frame.header.names.length > 1 && findColumns(frame, toScalar(on)).length > 0)
  return (isOne ? [on] : (on as unknown[])).map((key) => {
    if (isHandle(key)) return { expr: positional(frame.rows, toColumn(key as Series))[0], name: null }
    const field = columnOrLevel(frame, key)
    const column = frame.columns.indexOf(field)
    return column < 0
      ? { expr: field.expr, name: field.label, isLevel: true }
      : { expr: field.expr, name: field.label, column }
  })
}

/** Both sides' keys, after pandas' checks of the keywords that name them. */
export function mergeKeys(left: Frame, right: Frame, options: MergeOptions): [MergeKey[], MergeKey[]] {
  const { how, on, left_on, right_on, left_index, right_index } = options
  const hasAny =
    [on, left_on, right_on].some((given) => given !== undefined && given !== null) || left_index || right_index
  if (how === 'cross') {
    if (hasAny) throw new MergeError('Can not pass on, right_on, left_on or set right_index=True or left_index=True')
    return [[], []]
  }
  let shared: unknown = on
  if (!hasAny) {
    shared = labelsOf(left.columns).filter((label) => findColumns(right, label).length > 0)
    if ((shared as Label[]).length === 0)
      throw new MergeError(
        'No common columns to perform merge on. Merge options: left_on=None, right_on=None, left_index=False, right_index=False',
      )
  } else if (on !== undefined && on !== null) {
    if (left_on !== undefined || right_on !== undefined)
      throw new MergeError('Can only pass argument "on" OR "left_on" and "right_on", not a combination of both.')
    if (left_index || right_index)
      throw new MergeError('Can only pass argument "on" OR "left_index" and "right_index", not a combination of both.')
  } else {
    if (left_on !== undefined && left_index)
      throw new MergeError('Can only pass argument "left_on" OR "left_index" not both.')
    if (right_on !== undefined && right_index)
      throw new MergeError('Can only pass argument "right_on" OR "right_index" not both.')
    if (right_on === undefined && !right_index) throw new MergeError('Must pass "right_on" OR "right_index".')
    if (left_on === undefined && !left_index) throw new MergeError('Must pass "left_on" OR "left_index".')
  }
  const rightKeys = keysOn(right, shared ?? right_on, right_index)
  const leftKeys = keysOn(left, shared ?? left_on, left_index)
  if (leftKeys.length === rightKeys.length || (left_index && right_index)) return [leftKeys, rightKeys]
  if (right_index) throw new ValueError('len(left_on) must equal the number of levels in the index of "right"')
  throw new ValueError(
    left_index
      ? 'len(right_on) must equal the number of levels in the index of "left"'
      : 'len(right_on) must equal len(left_on)',
  )
}

/** pandas refuses keys that can never be equal, unless a side is empty. */
function checkKeyTypes(left: Frame, right: Frame, a: MergeKey, b: MergeKey): void {
  const family = ({ dtype }: Expr) =>
    holdsNumbers(dtype) ? 'number' : dtype.kind === 'datetime' && dtype.tz ? 'aware' : dtype.kind
  const [x, y] = [family(a.expr), family(b.expr)]
  const isLoose =
    [x, y].some((kind) => ['mixed', 'category'].includes(kind)) ||
    [x, y].every((kind) => ['str', 'typed', 'list'].includes(kind))
  if (x === y || isLoose || ![left, right].every((frame) => exists(frame.rows.relation))) return
  const types = `${a.expr.dtype.name} and ${b.expr.dtype.name}`
  throw new ValueError(
    `You are trying to merge on ${types} columns for key '${labelText(a.name ?? b.name)}'. If you wish to proceed you should use pd.concat`,
  )
}

function repeatedKeys(frame: Frame, keys: readonly MergeKey[], side: string): string {
  const table = wrapFrame(
    frameOver(
      frame.rows,
      keys.map(({ name, expr }, i) => ({ label: name ?? i, expr })),
    ),
  )
  return `\nDuplicates in ${side}:\n ${table.loc(table.duplicated()).head(5).to_string({ index: false })} ...`
}

function validateKeys(left: Frame, right: Frame, keys: [MergeKey[], MergeKey[]], validate: string): void {
  const kinds: Record<string, string> = {
    '1:1': 'one_to_one',
    '1:m': 'one_to_many',
    'm:1': 'many_to_one',
    'm:m': 'many_to_many',
  }
  const valid = [...Object.keys(kinds), ...Object.values(kinds)]
  oneOf(
    validate,
    valid,
    `"${validate}" is not a valid argument. Valid arguments are:\n${valid.map((name) => `- "${name}"`).join('\n')}`,
  )
  const kind = kinds[validate] ?? validate
  const wanted = kind.split('_to_')
  const [badLeft, badRight] = [left, right].map(
    (frame, i) =>
      wanted[i] === 'one' &&
      !isUnique(
        frame.rows.relation,
        keys[i].map((key) => key.expr),
      ),
  )
  if (!badLeft && !badRight) return
  const side = badLeft && badRight ? 'either left or right' : badLeft ? 'left' : 'right'
  const examples = [
    badLeft && repeatedKeys(left, keys[0], 'left'),
    badRight && repeatedKeys(right, keys[1], 'right'),
  ].filter(Boolean)
  const stop = badLeft && badRight ? '.' : kind === 'many_to_one' ? '\n' : ''
  throw new MergeError(
    `Merge keys are not unique in ${side} dataset; not a ${kind.replaceAll('_', '-')} merge${stop}${examples.join('')}`,
  )
}

/** Adds suffixes to the labels that both sides have. */
export function suffixed(
  left: readonly Field[],
  right: readonly Field[],
  suffixes: MergeOptions['suffixes'] = ['_x', '_y'],
): Field[] {
  const rightKeys = new Set(labelsOf(right).map(keyOf))
  const shared = labelsOf(left).filter((label) => rightKeys.has(keyOf(label)))
  if (shared.length > 0 && !suffixes[0] && !suffixes[1])
    throw new ValueError(`columns overlap but no suffix specified: ${indexText(shared)}`)
  const sharedKeys = new Set(shared.map(keyOf))
  const withSuffix = (label: Label, suffix: string): Label =>
    isTuple(label) ? label.with(0, labelText(label[0]) + suffix) : labelText(label) + suffix
  const columns = [left, right].flatMap((side, i) =>
    side.map(({ label, expr }) => ({
      label: sharedKeys.has(keyOf(label)) && suffixes[i] !== null ? withSuffix(label, suffixes[i]) : label,
      expr,
    })),
  )
  const distinct = (fields: readonly Field[]) => new Set(labelsOf(fields).map(keyOf)).size
  if (distinct(columns) < distinct(left) + distinct(right)) {
    const clashes = [...positionsByKey(labelsOf(columns)).values()]
      .filter((found) => found.length > 1)
      .map(([at]) => labelRepr(columns[at].label))
    throw new MergeError(`Passing 'suffixes' which cause duplicate columns {${clashes.join(', ')}} is not allowed.`)
  }
  return columns
}

/** Two indexes with different levels are joined on the names that they share. */
function sharedLevels(keys: [MergeKey[], MergeKey[]]): [MergeKey[], MergeKey[]] {
  const [ours, theirs] = keys.map((side) => side.map(({ name }) => name))
  if ((ours.length === 1 && theirs.length === 1) || sameScalar(ours, theirs)) return keys
  const partner = (key: MergeKey) => keys[1].find((other) => key.name !== null && sameScalar(other.name, key.name))
  const shared = keys[0].filter(partner)
  if (shared.length === 0) throw new ValueError('cannot join with no overlapping index names')
  return [shared, shared.map((key) => partner(key) as MergeKey)]
}

function indicatorColumn(relation: Join, columns: readonly Field[], indicator: true | string): Field {
  const label = indicator === true ? '_merge' : indicator
  if (columns.some((column) => column.label === label))
    throw new ValueError('Cannot use name of an existing column for indicator column')
  const dtype = categoryOf(['left_only', 'right_only', 'both'], STR)
  return {
    label,
    expr: choose(
      lacks(relation, 'right'),
      literal('left_only', dtype),
      choose(lacks(relation, 'left'), literal('right_only', dtype), literal('both', dtype)),
    ),
  }
}

export function mergeFrames(left: Frame, right: Frame, options: MergeOptions): Frame {
  const { how = 'inner', left_index, right_index, sort, suffixes, indicator, validate } = options
  oneOf(how, HOWS, `'${how}' is not a valid Merge type: left, right, inner, outer, left_anti, right_anti, cross, asof`)
  if (left.header.names.length !== right.header.names.length) {
    throw new MergeError(
      `Not allowed to merge between different levels. (${left.header.names.length} levels on the left, ${right.header.names.length} on the right)`,
    )
  }
  const given = mergeKeys(left, right, options)
  const [leftKeys, rightKeys] = left_index && right_index ? sharedLevels(given) : given
  if (!(left_index && right_index))
    for (const [i, key] of leftKeys.entries()) checkKeyTypes(left, right, key, rightKeys[i])
  if (validate) validateKeys(left, right, [leftKeys, rightKeys], validate)
  const kind = how === 'left_anti' ? 'left' : how === 'right_anti' ? 'right' : how
  const relation = join(
    left.rows.relation,
    right.rows.relation,
    kind,
    leftKeys.map((key, i) => keyPair(key.expr, rightKeys[i].expr)),
  )
  const [fromLeft, fromRight] = [sideOf(relation, 'left'), sideOf(relation, 'right')]
  const merged = leftKeys.map((key, i) =>
    left_index && right_index && (kind === 'left' || kind === 'right')
      ? kind === 'left'
        ? fromLeft(key.expr)
        : fromRight(rightKeys[i].expr)
      : mergedKey(relation, key.expr, rightKeys[i].expr),
  )
  const sides = [orderIn(relation, 'left', left.rows), orderIn(relation, 'right', right.rows)]
  const order = [
    ...(sort || how === 'outer'
      ? merged.flatMap((expr, i) =>
          sortKeys(expr, false, /^(category|datetime|timedelta|period)/.test(leftKeys[i].expr.dtype.name)),
        )
      : []),
    ...(kind === 'right' ? sides.reverse() : sides).flat(),
  ]
  const rows = {
    relation: kind === how ? relation : filter(relation, lacks(relation, kind === 'left' ? 'right' : 'left')),
    order,
  }

  // A key of the same name on both sides, or one that meets an index, appears once with the values of both.
  const isShared = (i: number) =>
    left_index || right_index || (leftKeys[i].name !== null && sameScalar(leftKeys[i].name, rightKeys[i].name))
  // One that meets an index, and gets a suffix, stays as it is and appears again under its own name.
  const meetsIndex = Boolean(left_index) !== Boolean(right_index)
  const isRenamed = ({ name, column }: MergeKey, side: 0 | 1) =>
    meetsIndex &&
    column !== undefined &&
    findColumns(side === 0 ? right : left, name).length > 0 &&
    Boolean(suffixes?.[side] ?? !suffixes)
  const columnAt = (side: 0 | 1, position: number): Expr => {
    const [own, other] = side === 0 ? [leftKeys, rightKeys] : [rightKeys, leftKeys]
    const { expr } = (side === 0 ? left : right).columns[position]
    const i = own.findIndex(({ column }) => column === position)
    if (i >= 0 && isShared(i) && !isRenamed(own[i], side)) return merged[i]
    const losesCategories =
      side === 0 && i >= 0 && !sameDType(commonDType([expr.dtype, other[i].expr.dtype]), expr.dtype)
    return (side === 0 ? fromLeft : fromRight)(losesCategories ? decoded(expr) : expr)
  }
  const leftColumns = left.columns.map(({ label }, position) => ({ label, expr: columnAt(0, position) }))
  const rightColumns = right.columns.flatMap(({ label }, position) =>
    !left_index && rightKeys.some(({ column }, i) => column === position && isShared(i))
      ? []
      : [{ label, expr: columnAt(1, position) }],
  )
  const isLevelPair = (i: number) => leftKeys[i].isLevel && rightKeys[i].isLevel && isShared(i)
  const extraKeys = leftKeys.flatMap((key, i): Field[] => {
    if (isRenamed(key, 0)) return [{ label: key.name, expr: merged[i] }]
    if (isRenamed(rightKeys[i], 1)) return [{ label: rightKeys[i].name, expr: merged[i] }]
    if (left_index || right_index || isLevelPair(i)) return []
    if (key.isLevel && isShared(i)) return [{ label: key.name, expr: merged[i] }]
    return key.name === null && rightKeys[i].name === null ? [{ label: `key_${i}`, expr: merged[i] }] : []
  })
  const columns = [...extraKeys, ...suffixed(leftColumns, rightColumns, suffixes)]
  if (indicator) columns.push(indicatorColumn(relation, columns, indicator))

  const levelsOf = (frame: Frame, bring: (expr: Expr) => Expr): Level[] =>
    frame.index.map(({ label, expr, range }) => ({ label, expr: bring(expr), range }))
  let index: Level[]
  if (left_index && right_index) {
    const [wide, narrow, keys, otherKeys] =
      right.index.length > left.index.length && left.index.length === 1
        ? [right, left, rightKeys, leftKeys]
        : [left, right, leftKeys, rightKeys]
    const own = levelsOf(wide, wide === left ? fromLeft : fromRight).map((level, at) => ({
      ...level,
      expr: merged[keys.findIndex((key) => key.expr === wide.index[at].expr)] ?? level.expr,
    }))
    const others = levelsOf(narrow, wide === left ? fromRight : fromLeft).filter(
      (_, at) => !otherKeys.some((key) => key.expr === narrow.index[at].expr),
    )
    index = [...own, ...others]
    if (index.length === 1 && kind === 'right') index[0] = { ...index[0], label: right.index[0].label }
  } else if (right_index || left_index) index = right_index ? levelsOf(left, fromLeft) : levelsOf(right, fromRight)
  else index = leftKeys.flatMap((key, i) => (isLevelPair(i) ? [{ label: key.name, expr: merged[i] }] : []))
  return {
    rows,
    columns,
    index: index.length > 0 ? index : defaultIndex(kind === how ? rows : { relation, order }),
    header: appendedHeader([left, right]),
  }
}

/** The left key's dtype stays unless the right side must fill gaps in it. */
function mergedKey(relation: Join, left: Expr, right: Expr): Expr {
  const own = () => sideOf(relation, 'left')(left)
  if (left.dtype.kind === 'category' && !sameDType(left.dtype, right.dtype)) return sharedKey(relation, left, right)
  if (!isOptional(relation, 'left')) return own()
  if (sameDType(left.dtype, right.dtype)) return sharedKey(relation, left, right)
  return deferred(() => (exists(relation, lacks(relation, 'left')) ? sharedKey(relation, left, right) : own()))
}

function mergeOptions({
  how,
  on,
  left_on,
  right_on,
  left_index,
  right_index,
  sort,
  suffixes,
  indicator,
  validate,
  ...rest
}: MergeOptions): MergeOptions {
  refuse(rest)
  return { how, on, left_on, right_on, left_index, right_index, sort, suffixes, indicator, validate }
}

type Operands = { left?: DataFrame | Series; right?: DataFrame | Series }

/** Joins two frames on columns or indexes. Missing keys match each other. */
export const merge = exported(
  'merge',
  (...args: Args<MergeOptions & Operands, ['left', 'right', 'how', 'on']>): DataFrame => {
    const { left, right, ...options } = named(args, ['left', 'right', 'how', 'on'])
    return wrapFrame(
      mergeFrames(mergeOperand(required(left, 'left')), mergeOperand(required(right, 'right')), mergeOptions(options)),
    )
  },
)

interface JoinOptions extends Pick<MergeOptions, 'on' | 'how' | 'sort' | 'validate'> {
  other?: DataFrame | Series | readonly (DataFrame | Series)[]
  lsuffix?: string
  rsuffix?: string
}

type CheckedMerge<Left, Right, Options> = {
  [Name in keyof Options]: Name extends 'on'
    ? Checked<Fields<RowOf<Left>>, Checked<Fields<RowOf<Right>>, Options[Name]>>
    : Name extends 'left_on' | 'right_on'
      ? Checked<Fields<RowOf<Name extends 'left_on' ? Left : Right>>, Options[Name]>
      : Name extends keyof MergeOptions
        ? Options[Name]
        : never
}

class Merging {
  /** Joins another frame on columns or indexes. Missing keys match each other. */
  merge<Right extends DataFrameApi | SeriesApi, const Options extends MergeOptions = Record<never, never>>(
    right: Right,
    options?: CheckedMerge<this, Right, Options>,
  ): DataFrame<Merged<RowOf<this>, RowOf<Right>, Options>>
  merge(right: DataFrameApi | SeriesApi, how: MergeOptions['how'], ...rest: Args<MergeOptions, ['on']>): DataFrame
  merge(options: MergeOptions & { right: DataFrameApi | SeriesApi }): DataFrame
  merge(...args: Cell): Cell {
    const { right, ...options } = named(args as Args<MergeOptions & Pick<Operands, 'right'>>, ['right', 'how', 'on'])
    return wrapFrame(mergeFrames(frameOf(this), mergeOperand(required(right, 'right')), mergeOptions(options)))
  }

  /** Adds the columns of other frames, matching their index to ours or to the columns `on`. */
  join(...args: Args<JoinOptions, ['other', 'on', 'how']>): DataFrame {
    const {
      other,
      on,
      how = 'left',
      lsuffix = '',
      rsuffix = '',
      sort,
      validate,
      ...rest
    } = named(args, ['other', 'on', 'how'])
    refuse(rest)
    const others: unknown[] = Array.isArray(other) ? other : [required(other, 'other')]
    if (Array.isArray(other) && on !== undefined)
      throw new ValueError('Joining multiple DataFrames only supported for joining on index')
    if (others.some((one) => isSeries(one) && frameOf(one).columns[0].label === null))
      throw new ValueError('Other Series must have a name')
    const frames = [frameOf(this), ...others.map(mergeOperand)]
    if (Array.isArray(other) && how !== 'right' && frames.every(hasUniqueIndex)) {
      const all = concatColumns(frames, { join: how === 'inner' ? how : 'outer', sort: how !== 'left' && sort })
      const shared = labelsOf(all.columns).filter((label, i) => findColumns(all, label)[0] !== i)
      if (shared.length > 0) throw new ValueError(`Indexes have overlapping values: ${indexText(shared)}`)
      return wrapFrame(how === 'left' ? reindexedLike(frames[0], all) : all)
    }
    const keys = how === 'cross' ? {} : { left_on: on, left_index: on === undefined, right_index: true }
    const options: MergeOptions = { ...keys, how, sort, validate, suffixes: [lsuffix, rsuffix] }
    return wrapFrame(
      others.map(mergeOperand).reduce((left, right) => bounded(mergeFrames(left, right, options)), frameOf(this)),
    )
  }
}

declare module '../core/types.ts' {
  interface DataFrameApi extends Merging {}
}

install(['DataFrame'], Merging)
