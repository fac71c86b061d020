// merge, concat, append and getDummies.

import { concat, merge } from '../api.ts'
import { frameOf, wrapFrame } from '../frame/core/handle.ts'
import type { Cell } from '../frame/core/types.ts'
import { INT64 } from '../plan/dtypes.ts'
import { sql } from '../plan/expr.ts'
import { exprsOf, type Frame, withDefaultIndex } from '../plan/frame.ts'
import { isMissing, isTrue } from '../plan/functions/logic.ts'
import type { Expr } from '../plan/nodes.ts'
import { isMissingValue } from '../plan/scalars.ts'
import { ordinal } from '../plan/window.ts'
import { withLabels, withUniqueLabels } from './handles.ts'
import { asText, indexRank, whereRanksTie } from './javascript.ts'
import { firstAmong } from './order.ts'
import {
  arraysOf,
  type Column,
  columnNamed,
  computed,
  fail,
  isText,
  mapped,
  namesOf,
  seriesOf,
  type Table,
  tableOver,
  UNNAMED,
  viaPandas,
  withColumns,
} from './table.ts'

/** Gives repeated names a number. */
export function distinctNames(columns: readonly Column[], separator: string): Column[] {
  const seen = new Map<string, number>()
  return columns.map((column) => {
    const before = seen.get(column.label) ?? 0
    seen.set(column.label, before + 1)
    return before ? { ...column, label: `${column.label}${separator}${before}` } : column
  })
}

/** One side of a merge under labels that cannot clash: its keys, its other columns, and what orders its rows. */
function sideOf(table: Table, on: readonly string[], name: string) {
  const keys = on.map((key) => columnNamed(table, key, `ParamError: column "${key}" is not in the ${name} frame`))
  const others = table.columns.filter((column) => !keys.includes(column))
  const place = ordinal(table.rows)
  const first = firstAmong(table.rows, exprsOf(keys), place)
  const [{ expr: key }] = keys
  const rank = indexRank(key)
  const order = [...(keys.length === 1 ? [rank, whereRanksTie(table, key, rank, first)] : [first]), place]
  const columns = [
    ...keys.map(({ expr }, i) => ({ label: `key ${i}`, expr })),
    ...others.map(({ expr }, i) => ({ label: `${name} ${i}`, expr })),
    ...order.map((expr, i) => ({ label: `${name} order ${i}`, expr })),
  ]
  const handle: Cell = wrapFrame({ ...table, columns })
  return {
    handle,
    keys,
    values: (find: (label: string) => Expr, hasGaps: boolean) =>
      others.map((column, i) => ({
        ...column,
        gapIsNull: column.gapIsNull && !(hasGaps && !column.expr.nullable),
        expr: find(`${name} ${i}`),
      })),
    order: (find: (label: string) => Expr) => order.map((_, i) => find(`${name} order ${i}`)),
  }
}

/** Danfo matches keys by their text, so 1 finds '1'. */
function comparable(table: Table, other: Table, on: readonly string[]): Table {
  return mapped(table, (column) => {
    const twin = on.includes(column.label) && other.columns.find(({ label }) => label === column.label)
    return twin && isText(twin) && !isText(column) ? asText(table, column.expr) : column.expr
  })
}

/** Danfo lists the rows key by key, in the order of an object's keys. */
export function merged(left: Table, right: Table, on: readonly string[], how: string): Table {
  if (!['inner', 'left', 'right', 'outer'].includes(how))
    fail('ParamError: how must be one of inner, left, right, outer')
  if (!Array.isArray(on) || on.length === 0) fail('ParamError: on must be an array of column names')
  const [a, b] = [sideOf(comparable(left, right, on), on, 'left'), sideOf(comparable(right, left, on), on, 'right')]
  const frame = frameOf(merge(a.handle, b.handle, { on: on.map((_, i) => `key ${i}`), how: how as 'inner' }))
  const exprs = new Map(frame.columns.map(({ label, expr }) => [label, expr]))
  const find = (label: string) => exprs.get(label) as Expr
  const [ours, theirs] = [a.order(find), b.order(find)]
  const keys =
    how === 'right'
      ? [...theirs.slice(0, -1), ...ours.slice(-1), ...theirs.slice(-1)]
      : [...ours, ...theirs.slice(how === 'outer' ? 0 : -1)]
  const columns = [
    ...a.keys.map((column, i) => ({ ...column, expr: find(`key ${i}`) })),
    ...distinctNames(
      [...a.values(find, how === 'right' || how === 'outer'), ...b.values(find, how === 'left' || how === 'outer')],
      '_',
    ),
  ]
  const rows = { relation: frame.rows.relation, order: keys.map((expr) => ({ expr })) }
  return withColumns(withDefaultIndex({ ...left, rows }) as Table, columns)
}

const asFrame = (table: Frame): Cell => wrapFrame(table)

function stacked(tables: readonly Table[]): Table {
  const frame = frameOf(concat(tables.map(asFrame)))
  // Where only a missing column makes gaps, they are NaN.
  const columns = tables
    .flatMap((table) => table.columns)
    .map((column) => ({ ...column, gapIsNull: column.gapIsNull && column.expr.nullable }))
    .reverse()
  return tableOver(frame, { ...tables[0], columns })
}

export function concatenated(tables: readonly Table[], axis: number | undefined): Table {
  if (axis !== 1) {
    const table = withDefaultIndex(stacked(tables)) as Table
    return table.columns.length === 1
      ? seriesOf(table, { ...table.columns[0], label: UNNAMED })
      : { ...table, isSeries: false }
  }
  const frame = frameOf(
    concat(
      tables.map((table) => asFrame(withDefaultIndex(table))),
      { axis: 1 },
    ),
  )
  const columns = tables
    .flatMap((table) => table.columns)
    .map((column, i) => ({ ...column, expr: frame.columns[i].expr }))
  return withColumns(tableOver(frame, tables[0], false), distinctNames(columns, ''))
}

export function appended(table: Table, added: Table, labels: unknown): Table {
  if (added.columns.length !== table.columns.length)
    fail('ValueError: length of newValues must be the same as the number of columns.')
  const names = namesOf(table)
  const rows = withLabels(
    withColumns(
      added,
      added.columns.map((column, i) => ({ ...column, label: names[i] })),
    ),
    [labels].flat(),
  )
  return withUniqueLabels(stacked([table, rows]))
}

export interface DummyOptions {
  columns?: string | string[]
  prefix?: string | string[]
  prefixSeparator?: string | string[]
}

export const distinctValues = (table: Table): Table =>
  withDefaultIndex(viaPandas(table, (values) => values.drop_duplicates())) as Table

export function dummies(table: Table, { columns, prefix, prefixSeparator = '_' }: DummyOptions = {}): Table {
  const named = (name: string) =>
    columnNamed(table, name, `ParamError: specified column "${name}" not found in columns`)
  const encoded = table.isSeries ? table.columns : columns ? [columns].flat().map(named) : table.columns.filter(isText)
  for (const [name, given] of Object.entries({ prefix, prefixSeparator }))
    if (!table.isSeries && Array.isArray(given) && given.length !== encoded.length)
      fail(`ParamError: ${name} and data array must be of the same length`)
  const nth = (given: string | string[] | undefined, i: number) => (Array.isArray(given) ? given[i] : given)
  const flags = encoded.flatMap((column, i) =>
    arraysOf(distinctValues(seriesOf(table, { ...column, typesCells: false })))[0].map((value, at) => {
      const isIt = isMissingValue(value)
        ? isMissing(column.expr)
        : computed(table, [column.expr], (values) => values.eq(value))
      const start = nth(prefix, i) || (table.isSeries ? at : column.label)
      return { label: `${start}${nth(prefixSeparator, i)}${value}`, expr: sql(INT64, false)`toInt64(${isTrue(isIt)})` }
    }),
  )
  const kept = table.columns.filter((column) => !encoded.includes(column))
  return withColumns({ ...(withDefaultIndex(table) as Table), isSeries: false }, [...kept, ...flags])
}
