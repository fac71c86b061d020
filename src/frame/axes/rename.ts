// Changing labels and the names of axes.

import { isMasked, MASKED_STR, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { sql } from '../../plan/expr.ts'
import { type Frame, type Label, type Level, labelsOf, seriesOver } from '../../plan/frame.ts'
import { cast, decoded } from '../../plan/functions/cast.ts'
import { isIn } from '../../plan/functions/tables.ts'
import { toScalar, toUser } from '../../plan/infer.ts'
import { isPlainObject, isTuple, keyOf, labelText, sameScalar, typeName } from '../../plan/scalars.ts'
import type { DType, Scalar } from '../../plan/value.ts'
import { exists } from '../../runtime/look.ts'
import { mapWithCallback, substituted, valuePairs } from '../basics/mapping.ts'
import { type Args, axisNumber, isDict, isListLike, named, oneOf, refuse, required } from '../core/args.ts'
import { exprOf, frameOf, install, isDataFrame, isSeries, kindOf, like, NDFRAME } from '../core/handle.ts'
import { keyError, labelList, labelledEntries, levelNumber, toLabels } from '../core/labels.ts'
import { seriesEntries } from '../core/pairs.ts'
import type { IsOpen, Renamed, RowOf } from '../core/row-types.ts'
import type { Axis, Cell, DataFrame, Dict, Inplace, Key, Keys, Relabelled, Relevelled, Series } from '../core/types.ts'

type Mapper = Dict<Key> | Series | ((label: Cell) => Key)

interface RenameOptions extends Inplace {
  mapper?: Mapper
  index?: Mapper | Key
  columns?: Mapper
  axis?: Axis
  level?: Key
  errors?: 'ignore' | 'raise'
}

/** Offers a typed frame's columns as keys, and refuses others. */
type OnlyColumns<Row, Mapping> = IsOpen<Row> | IsOpen<Mapping> extends false
  ? { [Name in keyof Row]?: string } & Record<Exclude<keyof Mapping, keyof Row>, never>
  : unknown

interface RenameAxisOptions extends Inplace {
  mapper?: Keys
  index?: Keys | Mapper
  columns?: Keys | Mapper
  axis?: Axis
}

const isMapper = (value: unknown): value is Mapper => typeof value === 'function' || isDict(value) || isSeries(value)

function pairsOf(mapper: Dict<Key> | Series, labels: readonly Label[]): [Label, Scalar][] {
  return isSeries(mapper)
    ? seriesEntries(frameOf(mapper))
    : labelledEntries(mapper, labels).map(([from, to]) => [from, toScalar(to)])
}

/** A function from an old label to the new one, for labels in memory. */
export function relabeller(mapper: Mapper, labels: readonly Label[]): (label: Label) => Label {
  if (typeof mapper === 'function') return (label) => toScalar(mapper(toUser(label)))
  const table = new Map(pairsOf(mapper, labels).map(([from, to]) => [keyOf(from), to]))
  return (label) => (table.has(keyOf(label)) ? (table.get(keyOf(label)) as Label) : label)
}

function refuseAbsent(keys: readonly Label[], has: (label: Label) => boolean): void {
  const absent = keys.filter((key) => !has(key))
  if (absent.length > 0) throw keyError(`${labelList(absent)} not found in axis`)
}

function renameColumns(frame: Frame, mapper: Mapper, { level, errors }: RenameOptions): Frame {
  const labels = labelsOf(frame.columns)
  const { names } = frame.header
  const rename = relabeller(mapper, labels)
  if (errors === 'raise' && typeof mapper !== 'function') {
    refuseAbsent(
      pairsOf(mapper, labels).map(([from]) => from),
      (key) => labels.flat().some((label) => sameScalar(label as Label, key)),
    )
  }
  const only = level === undefined ? undefined : levelNumber(names, level)
  const renameParts = (parts: Label[]) =>
    parts.map((part, i) => (only === undefined || i === only ? rename(part) : part))
  const columns = frame.columns.map(({ label, expr }) => ({
    label: names.length > 1 ? renameParts(label as Label[]) : rename(label),
    expr,
  }))
  return {
    ...frame,
    columns,
    header: { names, dtypes: frame.header.dtypes?.map((dtype) => (dtype && isMasked(dtype) ? dtype : undefined)) },
  }
}

function renameRows(frame: Frame, mapper: Mapper, { level, errors }: RenameOptions): Frame {
  const only = level === undefined ? undefined : levelNumber(labelsOf(frame.index), level)
  const renamed = ({ label, expr }: Level): Level => {
    if (typeof mapper === 'function') return { label, expr: mapWithCallback(frame.rows, decoded(expr), mapper) }
    const pairs = valuePairs(mapper, expr.dtype)
    if (errors === 'raise')
      refuseAbsent(
        pairs.map(([from]) => from),
        (key) => frame.index.some((any) => exists(frame.rows.relation, isIn(any.expr, [key]))),
      )
    return { label, expr: substituted(frame, decoded(expr), pairs, true) }
  }
  return {
    ...frame,
    index: frame.index.map((current, i) => (only === undefined || i === only ? renamed(current) : current)),
  }
}

export function renamedLevels(names: readonly Label[], given: unknown): Label[] {
  if (isMapper(given)) return names.map(relabeller(given, names))
  if (names.length > 1 && !isListLike(given)) throw new TypeError('Must pass list-like as `names`.')
  const labels = toLabels(given)
  if (labels.length === names.length) return labels
  throw new ValueError(
    names.length > 1
      ? 'Length of names must match number of levels in MultiIndex.'
      : `Length of new names must be 1, got ${labels.length}`,
  )
}

const textLike = (dtype: DType | undefined): DType => (dtype === MASKED_STR ? dtype : STR)

function affixed<Result>(handle: unknown, axis: Axis | undefined, prefix: string, suffix: string): Result {
  const frame = frameOf(handle)
  if (axisNumber(axis ?? (isDataFrame(handle) ? 1 : 0), kindOf(handle)) === 1) {
    if (frame.columns.length === 0) return like(handle, frame)
    const affix = (label: Label): Label =>
      isTuple(label) ? label.map(affix) : prefix + labelText(label ?? 'nan') + suffix
    return like(handle, {
      ...frame,
      columns: frame.columns.map(({ label, expr }) => ({ label: affix(label), expr })),
      header: { names: frame.header.names, dtypes: frame.header.dtypes?.map(textLike) },
    })
  }
  const index = frame.index.map(({ label, expr }) => ({
    label,
    expr: sql(textLike(expr.dtype), false)`concat(${prefix}, ifNull(${cast(expr, STR)}, 'nan'), ${suffix})`,
  }))
  return like(handle, { ...frame, index })
}

class Renaming {
  /** Changes labels through a dict or a function. Given a single value, a Series takes it as its name. */
  rename<const M extends Readonly<Record<string, string>>>(
    options: RenameOptions & Record<'columns', M & OnlyColumns<RowOf<this>, M>>,
  ): DataFrame<Renamed<RowOf<this>, M>>
  rename(
    options: RenameOptions & {
      columns?:
        | ((label: Cell) => unknown)
        | Series
        | ReadonlyMap<Cell, Key>
        | Readonly<Record<string, Exclude<Key, string>>>
    },
  ): Relabelled<this>
  rename(mapper: Mapper | Key, options: RenameOptions): Relabelled<this>
  rename(
    mapper: Key | ((label: Cell) => unknown) | Series | ReadonlyMap<Cell, Key> | (Dict<Key> & { columns?: never }),
  ): this
  rename(...given: unknown[]): Cell {
    const args = given as Args<RenameOptions, ['mapper']> | [name: Key, options?: Inplace]
    const isKeywords = (value: unknown) =>
      isPlainObject(value) && Object.keys(value).some((key) => ['index', 'columns', 'mapper'].includes(key))
    const dictFirst = args.length > 1 ? true : isDataFrame(this) ? false : !isKeywords(args[0])
    const {
      mapper,
      index,
      columns,
      axis,
      level,
      errors = 'ignore',
      ...rest
    } = named(args as Args<RenameOptions, ['mapper']>, ['mapper'], dictFirst)
    refuse(isDataFrame(this) ? rest : { ...rest, columns })
    oneOf(errors, ['ignore', 'raise'], `errors must be 'ignore' or 'raise'`)
    let frame = frameOf(this)
    if (!isDataFrame(this) && !isMapper(mapper ?? index))
      return like(this, seriesOver(frame, exprOf(this), toScalar(mapper ?? index)))
    if (mapper !== undefined && (index ?? columns) !== undefined)
      throw new TypeError("Cannot specify both 'mapper' and any of 'index' or 'columns'")
    if (axis !== undefined && (index ?? columns) !== undefined)
      throw new TypeError("Cannot specify both 'axis' and any of 'index' or 'columns'")
    const [forRows, forColumns] =
      mapper === undefined ? [index, columns] : axisNumber(axis, kindOf(this)) === 0 ? [mapper] : [undefined, mapper]
    if (forRows === undefined && forColumns === undefined) throw new TypeError('must pass an index to rename')
    for (const given of [forRows, forColumns])
      if (given !== undefined && !isMapper(given)) throw new TypeError(`'${typeName(given)}' object is not callable`)
    if (forRows) frame = renameRows(frame, forRows as Mapper, { level, errors })
    return like(this, forColumns ? renameColumns(frame, forColumns, { level, errors }) : frame)
  }

  /** Names the levels of the index or of the columns. */
  rename_axis(...args: Args<RenameAxisOptions, ['mapper']>): Relevelled<this> {
    const { mapper, index, columns, axis, ...rest } = named(args, ['mapper'])
    refuse(rest)
    const frame = frameOf(this)
    const [forRows, forColumns] =
      mapper === undefined ? [index, columns] : axisNumber(axis, kindOf(this)) === 0 ? [mapper] : [undefined, mapper]
    const names = forRows === undefined ? labelsOf(frame.index) : renamedLevels(labelsOf(frame.index), forRows)
    const header =
      forColumns === undefined
        ? frame.header
        : { ...frame.header, names: renamedLevels(frame.header.names, forColumns) }
    return like(this, { ...frame, index: frame.index.map((level, i) => ({ ...level, label: names[i] })), header })
  }

  /** Puts text before each column label, or each row label of a Series. */
  add_prefix(...args: Args<{ prefix?: string; axis?: Axis }, ['prefix', 'axis']>): Relabelled<this> {
    const { prefix, axis, ...rest } = named(args, ['prefix', 'axis'])
    refuse(rest)
    return affixed(this, axis, String(required(prefix, 'prefix')), '')
  }

  /** Puts text after each column label, or each row label of a Series. */
  add_suffix(...args: Args<{ suffix?: string; axis?: Axis }, ['suffix', 'axis']>): Relabelled<this> {
    const { suffix, axis, ...rest } = named(args, ['suffix', 'axis'])
    refuse(rest)
    return affixed(this, axis, '', String(required(suffix, 'suffix')))
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Renaming {}
}

install(NDFRAME, Renaming, { inplace: ['rename', 'rename_axis'] })
