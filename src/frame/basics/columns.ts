// Getting, setting and deleting columns.

import { commonDType, isObject, withMissing } from '../../plan/dtypes.ts'
import { IndexError, ValueError } from '../../plan/errors.ts'
import { literal } from '../../plan/expr.ts'
import { type Frame, type Label, labelsOf, withColumns } from '../../plan/frame.ts'
import { dtypeOfScalar, fits, toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isSubsetOf } from '../../plan/relation.ts'
import { isTuple, labelText } from '../../plan/scalars.ts'
import { countIfKnown, exists } from '../../runtime/look.ts'
import { reindexedLike } from '../core/align.ts'
import { type Args, alsoByName, isDict, isListLike, named, refuse, required, wholeNumber } from '../core/args.ts'
import { frameOf, install, isDataFrame, isHandle, like, repoint, wrapFrame, wrapSeries } from '../core/handle.ts'
import { resolved, toColumn } from '../core/inputs.ts'
import {
  columnPositions,
  findColumns,
  keepColumns,
  labelledEntries,
  missingKey,
  paddedLabel,
  pickColumns,
  spelledLabel,
  toLabels,
} from '../core/labels.ts'
import type { AnyRow, Assigning, Checked, NameIn, Picked, RowOf, WhileAssigning } from '../core/row-types.ts'
import { Slice } from '../core/rows.ts'
import { DELETE_ITEM, GET_ITEM, HAS_ITEM, SET_ITEM } from '../core/traps.ts'
import type { Cell, ColumnOf, DataFrame, Dict, Index, Key, Series, Value } from '../core/types.ts'
import { columnValue, Series as makeSeries } from './construct.ts'

/** `df[label]`: a Series, or a DataFrame when the label is repeated or is the start of several longer ones. */
export function selectLabel(frame: Frame, label: Label): Series | DataFrame {
  const found = findColumns(frame, label)
  if (found.length === 0) throw missingKey(label)
  const { names, dtypes } = frame.header
  const used = names.length > 1 && isTuple(label) ? label.length : 1
  if (found.length === 1) {
    const { label: whole, expr } = frame.columns[found[0]]
    const isWhole = used === names.length || (whole as Label[]).slice(used).every((part) => part === '')
    if (isWhole) return wrapSeries(withColumns(frame, [{ label: used === names.length ? whole : label, expr }]))
  }
  const picked = pickColumns(frame, found)
  if (used === names.length) return wrapFrame(picked)
  const shorten = (whole: Label[]) => (names.length - used === 1 ? whole[used] : whole.slice(used))
  const columns = picked.columns.map(({ label: whole, expr }) => ({ label: shorten(whole as Label[]), expr }))
  return wrapFrame({
    ...picked,
    columns,
    header: { names: names.slice(used), dtypes: (dtypes ?? picked.header.dtypes)?.slice(used) },
  })
}

/** Tells a list of labels from one label, which is an array too on an axis with several levels. */
export function isLabelList(key: unknown, levels: number): key is Iterable<unknown> {
  return isListLike(key) && !(levels > 1 && Array.isArray(key) && key.length > 0 && !key.some(Array.isArray))
}

/** Replaces the columns with this label, or adds one at the end. */
export function withColumn(frame: Frame, label: Label, expr: Expr): Frame {
  const found = findColumns(frame, label)
  if (found.length > 0)
    return withColumns(
      frame,
      frame.columns.map((column, i) => (found.includes(i) ? { label: column.label, expr } : column)),
    )
  return withNewColumn(frame, frame.columns.length, label, expr)
}

/** The labels keep their dtype only where there were some, and the new one fits. */
function withNewColumn(frame: Frame, at: number, key: Label, expr: Expr): Frame {
  const { header, columns } = frame
  const label = paddedLabel(key, header.names.length)
  const [dtype] = header.dtypes ?? []
  const outgrows = dtype && header.names.length === 1 && (columns.length === 0 ? isObject(dtype) : !fits(label, dtype))
  return {
    ...frame,
    columns: columns.toSpliced(at, 0, { label, expr }),
    header: outgrows
      ? {
          ...header,
          dtypes: [columns.length > 0 && label !== null ? commonDType([dtype, dtypeOfScalar(label)]) : undefined],
        }
      : header,
  }
}

/** A frame with no rows takes the rows of the first column that it is given. */
function grownFor(frame: Frame, value: unknown): Frame {
  const pair = isHandle(value) ? [frame.rows.relation, frameOf(value).rows.relation] : undefined
  const own = pair && (isSubsetOf(pair[0], pair[1]) || isSubsetOf(pair[1], pair[0]))
  if (!isListLike(value) || own || countIfKnown(frame.rows.relation) !== 0) return frame
  const source = isDataFrame(value) ? frameOf(value) : toColumn(value)
  if (!exists(source.rows.relation)) return frame
  const columns = frame.columns.map(({ label, expr }) => ({ label, expr: literal(null, withMissing(expr.dtype)) }))
  return { ...source, columns, header: frame.header }
}

/** What `df[label] = value` puts in the column, and the frame to put it in. */
function assigned(original: Frame, label: Label, given: unknown): [Frame, Expr] {
  const value = isDict(given) ? makeSeries(given) : given
  const frame = grownFor(original, value)
  if (!isDataFrame(value)) return [frame, columnValue(frame, value)]
  const { columns } = reindexedLike(frame, frameOf(value))
  if (columns.length !== 1)
    throw new ValueError(`Cannot set a DataFrame with multiple columns to the single column ${labelText(label)}`)
  return [frame, columns[0].expr]
}

export function assignColumn(original: Frame, label: Label, value: unknown): Frame {
  const [frame, expr] = assigned(original, label, value)
  return withColumn(frame, label, expr)
}

function withoutLabel(frame: Frame, label: Label): Frame {
  const found = findColumns(frame, label)
  if (found.length === 0) throw missingKey(label)
  return keepColumns(frame, (_, position) => !found.includes(position))
}

function labelFor(frame: Frame, key: string): Label {
  if (findColumns(frame, key).length > 0) return key
  return spelledLabel(
    key,
    labelsOf(frame.columns).map((label) => (isTuple(label) ? label[0] : label)),
  )
}

/** Keys that JavaScript made of something else, which no label matches. */
export function refuseSlip(key: string, isLabel: (part: string) => boolean): void {
  if (key === 'true' || key === 'false') {
    throw new TypeError(
      `A plain ${key} cannot select rows. For a mask, use s.eq(x) in place of === and mask.not() in place of !.`,
    )
  }
  const parts = key.split(',')
  if (parts.length > 1 && parts.some(isLabel)) {
    throw new TypeError(
      `JavaScript turns a list in brackets into the text '${key}'. Use .get([${parts.map((part) => `'${part}'`).join(', ')}]).`,
    )
  }
}

/** JavaScript joins a list in brackets with commas. */
const spellsList = (frame: Frame, key: string, value: unknown): boolean =>
  key.includes(',') && isDataFrame(value) && frameOf(value).columns.length > 1 && findColumns(frame, key).length === 0

const isMaskLike = (key: unknown): boolean =>
  isHandle(key) && frameOf(key).columns.every(({ expr }) => expr.dtype.kind === 'bool')

export type Assigned<Row = AnyRow> = Value | Series | Iterable<Value> | ((frame: DataFrame<Row>) => unknown)

interface InsertOptions {
  loc?: number
  column?: Key
  value?: Value
  allow_duplicates?: boolean
}

class ColumnMethods {
  /** A column by label, whatever its name, or a DataFrame of several. With `default`, a missing label gives that. */
  get<const K extends readonly Key[] | Index>(key: Checked<RowOf<this>, K>): DataFrame<Picked<RowOf<this>, K>>
  get<K extends NameIn<RowOf<this>>>(key: K): K extends keyof RowOf<this> ? ColumnOf<RowOf<this>[K]> : Series
  get<const K extends Key>(
    key: Checked<RowOf<this>, K>,
  ): K extends keyof RowOf<this> ? ColumnOf<RowOf<this>[K]> : Series
  get(key: Key | Index, fallback: unknown): Cell
  get(...args: Args<{ key?: Key | Index; default?: unknown }, ['key', 'default']>): Cell {
    const { key, default: fallback, ...rest } = named(args, ['key', 'default'])
    refuse(rest)
    const frame = frameOf(this)
    const levels = frame.header.names.length
    const labels = toLabels(required(key, 'key'), levels)
    if (fallback !== undefined && labels.some((label) => findColumns(frame, label).length === 0)) return fallback
    return isLabelList(key, levels)
      ? wrapFrame(pickColumns(frame, columnPositions(frame, labels)))
      : selectLabel(frame, labels[0])
  }

  /** Adds or replaces columns. A function gets the frame with the columns before it already assigned. */
  assign(columns: ReadonlyMap<Cell, Assigned>): DataFrame
  assign<New extends string>(
    columns: Record<New, unknown> & (string extends New ? Record<string, Assigned> : never),
  ): DataFrame
  assign<New extends string | number, Given extends Dict<unknown>>(
    columns: Given & Record<New, Assigned<WhileAssigning<RowOf<this>, New>>>,
  ): DataFrame<Assigning<RowOf<this>, Given>>
  assign(...args: [columns: Dict<Assigned>]): Cell {
    const { columns = {}, ...rest } = named(args as Args<{ columns?: Dict<Assigned> }, ['columns']>, ['columns'], true)
    refuse(rest)
    let frame = frameOf(this)
    for (const [label, value] of labelledEntries(columns, labelsOf(frame.columns))) {
      frame = assignColumn(frame, label, typeof value === 'function' ? resolved(value, like(this, frame)) : value)
    }
    return wrapFrame(frame)
  }

  /** Puts a new column at a position, in place. */
  insert(...args: Args<InsertOptions, ['loc', 'column', 'value']>): void {
    const { loc, column, value, allow_duplicates = false, ...rest } = named(args, ['loc', 'column', 'value'])
    refuse(rest)
    const label = toScalar(required(column, 'column'))
    const [frame, expr] = assigned(frameOf(this), label, required(value, 'value'))
    if (!allow_duplicates && findColumns(frame, label).length > 0)
      throw new ValueError(`cannot insert ${labelText(label)}, already exists`)
    const at = wholeNumber(loc)
    if (at < 0 || at > frame.columns.length)
      throw new IndexError(`index ${at} is out of bounds for axis 0 with size ${frame.columns.length}`)
    repoint(this, withNewColumn(frame, at, label, expr))
  }

  /** Removes a column in place and gives it. */
  pop(item: Key): Series {
    const frame = frameOf(this)
    const column = selectLabel(frame, toScalar(item))
    repoint(this, withoutLabel(frame, toScalar(item)))
    return column as Series
  }
}

abstract class Brackets {
  [GET_ITEM](this: Cell, key: unknown): unknown {
    const frame = frameOf(this)
    if (key instanceof Slice) return key.isPositional ? this.iloc(key) : this.loc(key)
    if (typeof key !== 'string')
      return !isMaskLike(key) ? this.get(key) : isDataFrame(key) ? this.where(key) : this.loc(key)
    const label = labelFor(frame, key)
    if (findColumns(frame, label).length === 0)
      refuseSlip(key, (part) => findColumns(frame, labelFor(frame, part)).length > 0)
    return selectLabel(frame, label)
  }

  [SET_ITEM](this: Cell, key: unknown, value: unknown): void {
    const frame = frameOf(this)
    if (isDataFrame(key)) repoint(this, frameOf(this.mask(key, value)))
    else if (isMaskLike(key)) this.loc.set(key, value)
    else if (typeof key !== 'string' || spellsList(frame, key, value))
      throw new TypeError('To set several columns, use df.loc.set(pd.slice(), columns, value)')
    else {
      const label = labelFor(frame, key)
      if (findColumns(frame, label).length === 0) refuseSlip(key, (part) => findColumns(frame, part).length > 0)
      repoint(this, assignColumn(frame, label, resolved(value, this)))
    }
  }

  [DELETE_ITEM](key: string): void {
    repoint(this, withoutLabel(frameOf(this), labelFor(frameOf(this), key)))
  }

  [HAS_ITEM](key: string): boolean {
    return findColumns(frameOf(this), labelFor(frameOf(this), key)).length > 0
  }
}

declare module '../core/types.ts' {
  interface DataFrameApi extends ColumnMethods {}
}

alsoByName(ColumnMethods, { pop: ['item'] })
install(['DataFrame'], ColumnMethods)
install(['DataFrame'], Brackets)
