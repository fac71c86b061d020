// From long tables to wide ones.

import { commonDType, isObject, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literal, operand } from '../../plan/expr.ts'
import type { Field } from '../../plan/frame.ts'
import {
  exprsOf,
  type Frame,
  filterFrame,
  type Label,
  mapColumns,
  PLAIN_HEADER,
  seriesOver,
  withColumns,
} from '../../plan/frame.ts'
import { rowCount } from '../../plan/functions/aggregates.ts'
import { cast, decoded } from '../../plan/functions/cast.ts'
import { allOf, anyOf, isPresent } from '../../plan/functions/logic.ts'
import { filled } from '../../plan/functions/replace.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { keyOf } from '../../plan/scalars.ts'
import type { DType, Scalar } from '../../plan/value.ts'
import { indexOf } from '../axes/labels.ts'
import { changeAxis, setIndex } from '../axes/levels.ts'
import { MultiIndex } from '../axes/makers.ts'
import { columnValue } from '../basics/construct.ts'
import { concat, concatRows } from '../combine/concat.ts'
import { aligned, probeOf, reindexedLike } from '../core/align.ts'
import { type Args, isListLike, named, oneOf, refuse, required, unsupported } from '../core/args.ts'
import { frameOf, install, isHandle, isSeries, wrapFrame } from '../core/handle.ts'
import { toColumn } from '../core/inputs.ts'
import { columnOf, keepColumns, toLabels } from '../core/labels.ts'
import { ABSENT, alignColumns } from '../core/pairs.ts'
import { Slice } from '../core/rows.ts'
import { exported } from '../core/surface.ts'
import type { DataFrame, Key, Keys, Series, Value } from '../core/types.ts'
import type { AggSpec } from '../groupby/agg.ts'
import { aggregateSpec, labelledFunctions } from '../groupby/agg.ts'
import { Groups } from '../groupby/groups.ts'
import type { GroupKey } from '../groupby/keys.ts'
import { groupKeys, type KeySpec } from '../groupby/keys.ts'
import { unstacked } from './stack.ts'
import { transposed } from './transpose.ts'

const listOfKeys = (keys: unknown): unknown[] =>
  keys === undefined || keys === null ? [] : Array.isArray(keys) ? keys : [keys]
const levelRange = (start: number, count: number): number[] => Array.from({ length: count }, (_, i) => start + i)

interface PivotOptions {
  columns?: Keys
  index?: Keys
  values?: Keys
}

function pivoted(frame: Frame, { columns, index, values }: PivotOptions): DataFrame {
  const heads = listOfKeys(required(columns, 'columns'))
  for (const key of [...listOfKeys(index), ...heads]) columnOf(frame, key)
  const keyed = setIndex(frame, [...listOfKeys(index), ...heads], true, index === undefined)
  const isOne = values !== undefined && !isListLike(values)
  const picked = values === undefined ? keyed.columns : toLabels(values).map((label) => columnOf(frame, label))
  const dtype = commonDType(picked.map(({ expr }) => expr.dtype))
  // pandas makes one array of the values, and then knows text and times among objects for what they are.
  const isKnown = (own: DType) => isObject(dtype) && (own === STR || (!isObject(own) && 'unit' in own))
  const inArray = (expr: Expr) => (isKnown(decoded(expr).dtype) ? decoded(expr) : cast(expr, dtype))
  const long = mapColumns(withColumns(keyed, picked), (expr) => (values === undefined ? expr : inArray(expr)))
  return wrapFrame(unstacked(long, isOne, levelRange(long.index.length - heads.length, heads.length)))
}

type Groupers = Keys | Series | KeySpec | readonly (Key | Series | KeySpec)[]

interface TableOptions {
  values?: Keys
  index?: Groupers
  columns?: Groupers
  aggfunc?: AggSpec
  fill_value?: Value
  /** Adds a row and a column of totals. */
  margins?: boolean
  dropna?: boolean
  margins_name?: string
  observed?: boolean
  sort?: boolean
}

interface Layout extends Required<Pick<TableOptions, 'dropna' | 'observed' | 'sort'>> {
  readonly down: readonly GroupKey[]
  readonly across: readonly GroupKey[]
  readonly aggfunc: unknown
  readonly fill: Scalar
}

/** The values aggregated by some keys. With none, by one constant key. */
function aggregated(frame: Frame, keys: readonly GroupKey[], { aggfunc, dropna, observed, sort }: Layout): Frame {
  const groups = new Groups(frame, keys.length > 0 ? keys : [{ label: null, expr: literal(0) }], {
    dropna,
    observed,
    sort,
  })
  if (aggfunc === 'size') return { ...seriesOver(groups.result, groups.aggregate(rowCount), 0), header: frame.header }
  return aggregateSpec({ groups, frame, isSeries: false, asIndex: true, groupKeys: true, isSelected: true }, aggfunc)
    .frame
}

const sortedColumns = (frame: Frame): Frame => frameOf(wrapFrame(frame).sort_index({ axis: 1 }))

function body(frame: Frame, layout: Layout): Frame {
  const { down, across, dropna, sort, fill } = layout
  let table = aggregated(frame, [...down, ...across], layout)
  if (dropna) table = filterFrame(table, anyOf(exprsOf(table.columns).map(isPresent)))
  else if (table.index.length > 1) {
    const levels = table.index.map((_, i) => indexOf(table).get_level_values(i).unique())
    const all = MultiIndex.from_product(sort ? levels.map((level) => level.sort_values()) : levels)
    table = frameOf(wrapFrame(table).reindex(all, { fill_value: fill as Value }))
  }
  // The product is in order already, with missing labels last, where unstacking would put them first.
  if (down.length > 0 && across.length > 0)
    table = unstacked(table, false, levelRange(down.length, across.length), {
      fill,
      isUnique: true,
      sort: sort && dropna,
    })
  if (sort) table = sortedColumns(table)
  return fill === null ? table : mapColumns(table, (expr) => filled(expr, operand(fill), probeOf(table)))
}

/** Totals leave out every row that has a gap, unless `dropna` is false. */
function withMargins(table: Frame, whole: Frame, layout: Layout, name: string): Frame {
  const { down, across, dropna } = layout
  const frame = dropna
    ? filterFrame(whole, allOf([...down, ...across, ...whole.columns].map(({ expr }) => isPresent(expr))))
    : whole
  const total = (keys: readonly GroupKey[]): GroupKey[] =>
    keys.map(({ label }, i) => ({ label, expr: literal(i === 0 ? name : '') }))
  const unsorted = { ...layout, observed: true }
  const block = (rows: readonly GroupKey[], heads: readonly GroupKey[]): Frame => {
    const long = aggregated(frame, [...rows, ...heads], unsorted)
    return heads.length > 0 ? unstacked(long, false, levelRange(rows.length, heads.length), { isUnique: true }) : long
  }
  const widened = (part: Frame, rows: readonly GroupKey[]): Frame => {
    if (across.length === 0) return part
    const totals = reindexedLike(part, block(rows, total(across)))
    const groupOf = ({ label }: Field) => keyOf((label as Label[]).slice(0, -across.length))
    const all = [...part.columns, ...totals.columns]
    const columns = [...new Set(all.map(groupOf))].flatMap((value) => all.filter((column) => groupOf(column) === value))
    return { ...part, columns, header: { names: part.header.names } }
  }
  const [top, bottom] = alignColumns(widened(table, down), widened(block(total(down), across), total(down)), 'left')
  // A column with no total keeps a dtype that can hold the gap.
  const totals = mapColumns(bottom, (expr, _, i) => {
    const { dtype } = top.columns[i].expr
    return expr === ABSENT && dtype.na ? literal(null, dtype) : expr
  })
  return { ...concatRows([top, totals]), header: top.header }
}

function oneTable(frame: Frame, layout: Layout, isOneValue: boolean, margins: string | undefined): Frame {
  const { down, across, dropna, aggfunc } = layout
  let table = body(frame, layout)
  if (margins !== undefined)
    table = down.length > 0 ? withMargins(table, frame, layout, margins) : unsupported('margins without an index')
  if ((isOneValue || aggfunc === 'size') && table.header.names.length > 1)
    table = changeAxis(table, 1, (levels) => levels.slice(1))
  if (down.length === 0 && across.length > 0) table = transposed(table)
  return dropna && table.columns.some(({ expr }) => expr.nullable)
    ? frameOf(wrapFrame(table).dropna({ axis: 1, how: 'all' }))
    : table
}

function pivotTable(data: Frame, options: TableOptions): DataFrame {
  const {
    values,
    index,
    columns,
    aggfunc = 'mean',
    fill_value,
    margins,
    dropna = true,
    margins_name = 'All',
    observed = true,
    sort = true,
    ...rest
  } = options
  refuse(rest)
  if (Array.isArray(aggfunc)) {
    const funcs = labelledFunctions(aggfunc, false)
    return concat(
      funcs.map(([, func]) => pivotTable(data, { ...options, aggfunc: func })),
      { axis: 1, keys: funcs.map(([label]) => label as Key) },
    )
  }
  const [down, across] = [index, columns].map((keys) =>
    listOfKeys(keys).flatMap((key) => groupKeys(data, true, isListLike(key) ? [key] : key, undefined)),
  )
  if (down.length + across.length === 0) throw new ValueError('No group keys passed!')
  const unused = keepColumns(data, (_, position) => ![...down, ...across].some((key) => key.column === position))
  const frame =
    values === undefined
      ? unused
      : withColumns(
          data,
          toLabels(values).map((label) => columnOf(data, label)),
        )
  const layout = { down, across, aggfunc, dropna, observed, sort, fill: toScalar(fill_value) }
  return wrapFrame(
    oneTable(frame, layout, values !== undefined && !isListLike(values), margins ? margins_name : undefined),
  )
}

interface CrosstabOptions extends Pick<TableOptions, 'aggfunc' | 'margins' | 'margins_name' | 'dropna'> {
  index?: Iterable<unknown>
  columns?: Iterable<unknown>
  values?: Iterable<Value>
  rownames?: readonly Key[]
  colnames?: readonly Key[]
  /** Divides by the grand total, or by each row's or column's. */
  normalize?: boolean | 'all' | 'index' | 'columns' | 0 | 1
}

function normalisedTable(table: DataFrame, how: unknown, margins: string | undefined): DataFrame {
  const mode =
    how === true
      ? 'all'
      : how === 0
        ? 'index'
        : how === 1
          ? 'columns'
          : oneOf(how, ['all', 'index', 'columns'], 'Not a valid normalize argument')
  const but = new Slice(null, -1)
  const all = new Slice()
  let shares: DataFrame
  if (mode === 'all') shares = table.div(margins === undefined ? table.sum({ axis: null }) : table.iat(-1, -1))
  else if (mode === 'index') {
    const part: DataFrame = margins === undefined ? table : table.iloc(all, but)
    shares = part.div(part.sum({ axis: 1 }), { axis: 0 })
  } else {
    const part: DataFrame = margins === undefined ? table : table.iloc(but)
    shares = part.div(part.sum())
  }
  return shares.fillna(0)
}

/** Counts, or aggregates `values`, by each pair of labels in two sets of lists. */
export const crosstab = exported(
  'crosstab',
  (...args: Args<CrosstabOptions, ['index', 'columns', 'values']>): DataFrame => {
    const {
      index,
      columns,
      values,
      rownames,
      colnames,
      aggfunc,
      margins,
      margins_name = 'All',
      dropna,
      normalize = false,
      ...rest
    } = named(args, ['index', 'columns', 'values'])
    refuse(rest)
    if (values === undefined && aggfunc !== undefined) throw new ValueError('aggfunc cannot be used without values.')
    if (values !== undefined && aggfunc === undefined) throw new ValueError('values cannot be used without an aggfunc.')
    const [down, across] = [required(index, 'index'), required(columns, 'columns')].map((given): unknown[] =>
      Array.isArray(given) && given.every(isListLike) ? given : [given],
    )
    const lists = [...down, ...across]
    const labelled = lists.filter(isSeries).map((series) => withColumns(frameOf(series), []))
    const base =
      labelled.length > 0
        ? labelled.reduce((a, b) => aligned(a, b, 'inner')[0])
        : toColumn(lists[0] as Iterable<unknown>)
    const fields = [...lists, values ?? 0].map((list, label) => ({ label, expr: columnValue(base, list) }))
    const counting = values === undefined ? { aggfunc: 'count', fill_value: 0 } : { aggfunc }
    const options = {
      ...counting,
      values: lists.length,
      index: levelRange(0, down.length),
      columns: levelRange(down.length, across.length),
      margins,
      margins_name,
      dropna,
      observed: dropna !== false,
    }
    const names = (given: readonly Key[] | undefined, parts: unknown[], prefix: string) =>
      given ?? parts.map((list, i) => (isHandle(list) ? (list as Series).name : null) ?? `${prefix}_${i}`)
    const table = pivotTable({ ...withColumns(base, fields), header: PLAIN_HEADER }, options).rename_axis({
      index: names(rownames, down, 'row'),
      columns: names(colnames, across, 'col'),
    })
    return normalize === false ? table : normalisedTable(table, normalize, margins ? margins_name : undefined)
  },
)

function pivotOptions({ columns, index, values, ...rest }: PivotOptions): PivotOptions {
  refuse(rest)
  return { columns, index, values }
}

/** Makes a column of each value of `columns`, with no aggregation. */
export const pivot = exported(
  'pivot',
  (data: DataFrame, options: PivotOptions): DataFrame => pivoted(frameOf(data), pivotOptions(options)),
)

/** Aggregates `values` by the keys `index` and `columns`, as a wide table. */
export const pivot_table = exported(
  'pivot_table',
  (
    ...args: Args<TableOptions & { data?: DataFrame }, ['data', 'values', 'index', 'columns', 'aggfunc', 'fill_value']>
  ): DataFrame => {
    const { data, ...options } = named(args, ['data', 'values', 'index', 'columns', 'aggfunc', 'fill_value'])
    return pivotTable(frameOf(data), options)
  },
)

class Pivoting {
  /** Makes a column of each value of `columns`, with no aggregation. */
  pivot(...args: Args<PivotOptions>): DataFrame {
    return pivoted(frameOf(this), pivotOptions(named(args)))
  }

  /** Aggregates `values` by the keys `index` and `columns`, as a wide table. */
  pivot_table(...args: Args<TableOptions, ['values', 'index', 'columns', 'aggfunc', 'fill_value']>): DataFrame {
    return pivotTable(frameOf(this), named(args, ['values', 'index', 'columns', 'aggfunc', 'fill_value']))
  }
}

declare module '../core/types.ts' {
  interface DataFrameApi extends Pivoting {}
}

install(['DataFrame'], Pivoting)
