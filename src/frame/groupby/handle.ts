// The DataFrameGroupBy and SeriesGroupBy objects.

import { type Field, type Frame, labelsOf, withDefaultIndex } from '../../plan/frame.ts'
import { toScalar } from '../../plan/infer.ts'
import { isPlainObject, labelRepr, labelText } from '../../plan/scalars.ts'
import { sameRows } from '../../plan/window.ts'
import { resetIndex, seriesAsFrame } from '../axes/levels.ts'
import { isLabelList, refuseSlip } from '../basics/columns.ts'
import { type Args, named, refuse } from '../core/args.ts'
import { frameOf, install, isDataFrame, NDFRAME, wrapFrame, wrapSeries } from '../core/handle.ts'
import {
  columnPositions,
  findColumns,
  keepColumns,
  keyError,
  pickColumns,
  spelledLabel,
  toLabels,
} from '../core/labels.ts'
import type { AnyRow, Checked, Fields, HasRow, LEVELS, NameIn, Picked, RowOf } from '../core/row-types.ts'
import { Surface } from '../core/surface.ts'
import { GET_ITEM, HAS_ITEM, ITEM_TRAPS } from '../core/traps.ts'
import type { Cell, DataFrame, Dict, Index, Key, Series } from '../core/types.ts'
import { Groups } from './groups.ts'
import { type GroupKey, groupKeys, type KeySpec } from './keys.ts'

export interface GroupByState {
  readonly groups: Groups
  /** The selected columns, on the rows of `groups.source`. */
  readonly frame: Frame
  readonly isSeries: boolean
  /** Whether columns were picked by name, rather than being all but the keys. */
  readonly isSelected?: boolean
  readonly asIndex: boolean
  readonly groupKeys: boolean
  /** Whether keys are given to users as tuples, as they are when `by` was a list. */
  readonly tupleKeys?: boolean
}

declare const RESULT: unique symbol

/** What both kinds of groupby have. `Result` is what a call gives for each column. */
export interface GroupByApi<Result> {
  readonly [RESULT]?: Result
}
export interface DataFrameGroupByApi extends GroupByApi<DataFrame> {}
export interface SeriesGroupBy extends GroupByApi<Series> {}
export declare const KEYS: unique symbol

/** `Keys` are the columns that a result gains from the keys. */
export type DataFrameGroupBy<Row = AnyRow, Keys = AnyRow> = DataFrameGroupByApi &
  GroupedColumns<Row> &
  HasRow<Row> & { readonly [KEYS]?: Keys }
type GroupedColumns<Row> = { readonly [Name in keyof Row]: SeriesGroupBy }

export const FRAME_GROUPBY = new Surface<GroupByState>('DataFrameGroupBy', ITEM_TRAPS)
export const SERIES_GROUPBY = new Surface<GroupByState>('SeriesGroupBy')

// As in pandas, a DataFrame's groupby sees columns that are assigned after it was made.
const followers = new WeakMap<GroupByState, () => GroupByState>()

export function groupByOf(handle: unknown): GroupByState {
  const state = SERIES_GROUPBY.find(handle) ?? FRAME_GROUPBY.stateOf(handle)
  return followers.get(state)?.() ?? state
}

export const wrapGroupBy = <Handle>(state: GroupByState): Handle =>
  (state.isSeries ? SERIES_GROUPBY : FRAME_GROUPBY).create(state)

export function installOnGroupBy(topic: abstract new () => object): void {
  FRAME_GROUPBY.install(topic)
  SERIES_GROUPBY.install(topic)
}

/** A groupby over all columns that the keys do not use. */
export function groupByState(groups: Groups, isSeries: boolean, asIndex = true, groupKeys = true): GroupByState {
  const frame = isSeries
    ? groups.source
    : keepColumns(groups.source, (_, position) => !groups.keys.some((key) => key.column === position))
  return { groups, frame, isSeries, asIndex, groupKeys }
}

/** Picks one column, giving a Series' groupby, or a list of them. */
export function selected(state: GroupByState, key: unknown): GroupByState {
  const { source } = state.groups
  const levels = source.header.names.length
  const labels = toLabels(key, levels)
  const absent = labels.filter((label) => findColumns(source, label).length === 0)
  const isList = isLabelList(key, levels)
  if (absent.length > 0)
    throw keyError(
      isList
        ? `Columns not found: ${absent.map(labelRepr).sort().join(', ')}`
        : `Column not found: ${labelText(absent[0])}`,
    )
  const frame = pickColumns(source, columnPositions(source, labels))
  return { ...state, frame, isSeries: !isList && frame.columns.length === 1, isSelected: true }
}

/** Gives a result with one row for each group, or with further levels under the keys, its public form. */
export function perGroupResult(state: GroupByState, frame: Frame, isSeries = state.isSeries, seriesName?: Key): Cell {
  if (state.asIndex) return isSeries ? wrapSeries(frame) : wrapFrame(frame)
  const table = isSeries ? seriesAsFrame(frame, seriesName === undefined ? undefined : toScalar(seriesName)) : frame
  const count = state.groups.keys.length
  // A key that is also an aggregated column is left out.
  const keys = table.index
    .slice(0, count)
    .filter(({ label }) => label === null || findColumns(table, label).length === 0)
  const index = [...keys, ...table.index.slice(count)]
  return wrapFrame(index.length > 0 ? resetIndex({ ...table, index }) : withDefaultIndex(table))
}

/** Gives a result with the source's rows its public form. */
export const perRowResult = (state: GroupByState, frame: Frame): Cell =>
  state.isSeries ? wrapSeries(frame) : wrapFrame(frame)

/** Columns over the groups, under the header of the selection. */
export function overGroups({ groups, frame }: GroupByState, columns: readonly Field[]): Frame {
  return { ...groups.result, columns, header: frame.header }
}

type OneKey = Key | Series | Index | KeySpec | Dict | ((label: Cell) => unknown)

export interface GroupByOptions {
  by?: OneKey | readonly OneKey[]
  level?: Key
  /** When false, the keys are columns of the result. */
  as_index?: boolean
  sort?: boolean
  /** Whether `apply` puts the keys in front of its results' labels. */
  group_keys?: boolean
  /** When false, categories that no row has become empty groups. */
  observed?: boolean
  dropna?: boolean
}

type GroupByOf<Self, Keys = AnyRow> = Self extends { ndim: 2 } ? DataFrameGroupBy<RowOf<Self>, Keys> : SeriesGroupBy
type KeyColumns<Row, By, AsIndex> = AsIndex extends false ? Picked<Row, By> : { [LEVELS]: Picked<Row, By> }

/** The keys of some groups over a later state of their frame, if that has the same rows. */
function keysKeptIn(frame: Frame, { source, keys }: Groups): GroupKey[] | undefined {
  if (!sameRows(frame.rows, source.rows)) return undefined
  return keys.map((key) => ({
    ...key,
    column: key.column === undefined ? undefined : findColumns(frame, key.label)[0],
  }))
}

class Grouping {
  /** Splits the rows by the values of columns, levels, Series or a function of the labels. */
  groupby<By extends NameIn<Fields<RowOf<this>>>>(by: By): GroupByOf<this, KeyColumns<Fields<RowOf<this>>, By, true>>
  groupby(options: GroupByOptions & ({ by: unknown } | { level: unknown })): GroupByOf<this>
  groupby(by: (label: Cell) => unknown, options?: GroupByOptions): GroupByOf<this>
  groupby<const By extends GroupByOptions['by'], const AsIndex extends boolean = true>(
    by: Checked<Fields<RowOf<this>>, By>,
    options?: GroupByOptions & { as_index?: AsIndex },
  ): GroupByOf<this, KeyColumns<Fields<RowOf<this>>, By, AsIndex>>
  groupby(...args: Args<GroupByOptions, ['by', 'level']>): Cell {
    const {
      by,
      level,
      as_index = true,
      sort,
      group_keys = true,
      observed,
      dropna,
      ...rest
    } = named(args, ['by', 'level'], isPlainObject(args[0]) && !('by' in args[0] || 'level' in args[0]))
    refuse(rest)
    const frame = frameOf(this)
    if (!as_index && !isDataFrame(this)) throw new TypeError('as_index=False only valid with DataFrame')
    const stateOver = (source: Frame, keys = groupKeys(source, isDataFrame(this), by, level)): GroupByState => ({
      ...groupByState(new Groups(source, keys, { sort, dropna, observed }), !isDataFrame(this), as_index, group_keys),
      tupleKeys: keys.length > 1 || (Array.isArray(by) && by.length === 1),
    })
    const first = stateOver(frame)
    let latest = first
    if (isDataFrame(this))
      followers.set(first, () => {
        const now = frameOf(this)
        if (now !== latest.groups.source) latest = stateOver(now, keysKeptIn(now, latest.groups))
        return latest
      })
    return wrapGroupBy(first)
  }
}

class Selection {
  /** The groupby of one column, whatever its name, or of several. */
  get(key: NameIn<RowOf<this>>): SeriesGroupBy
  get<const K extends readonly Key[] | Index>(key: Checked<RowOf<this>, K>): DataFrameGroupBy<Picked<RowOf<this>, K>>
  get<const K extends Key>(key: Checked<RowOf<this>, K>): SeriesGroupBy
  get(key: Key | Index): Cell {
    return wrapGroupBy(selected(groupByOf(this), key))
  }

  [GET_ITEM](key: unknown): unknown {
    const { source } = groupByOf(this).groups
    const label = typeof key === 'string' ? spelledLabel(key, labelsOf(source.columns)) : key
    if (typeof label === 'string' && findColumns(source, label).length === 0)
      refuseSlip(label, (part) => findColumns(source, part).length > 0)
    return wrapGroupBy(selected(groupByOf(this), label))
  }

  [HAS_ITEM](key: string): boolean {
    return findColumns(groupByOf(this).groups.source, key).length > 0
  }
}

export interface DataFrameGroupByApi extends Selection {}

declare module '../core/types.ts' {
  interface NDFrameApi extends Grouping {}
}

install(NDFRAME, Grouping)
FRAME_GROUPBY.install(Selection)
