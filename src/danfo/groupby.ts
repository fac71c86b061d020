import { wrapFrame } from '../frame/core/handle.ts'
import type { Cell } from '../frame/core/types.ts'
import { FLOAT64, STR } from '../plan/dtypes.ts'
import { sql } from '../plan/expr.ts'
import { exprsOf, filterFrame, reversed, sortFrame, withDefaultIndex } from '../plan/frame.ts'
import { type AggregateName, rowCount } from '../plan/functions/aggregates.ts'
import { allOf, asKey, holds, isMissing } from '../plan/functions/logic.ts'
import type { Expr, Rows, SortKey } from '../plan/nodes.ts'
import { group, perGroup } from '../plan/relation.ts'
import { isMissingValue } from '../plan/scalars.ts'
import { ordinal, rowNumber } from '../plan/window.ts'
import { leaveSql } from '../runtime/fallbacks.ts'
import { count } from '../runtime/look.ts'
import { countedOnBar } from '../runtime/progress.ts'
import { onDanfo } from './bridge.ts'
import { constructed } from './construct.ts'
import { rowLabels, tableOf, wrap } from './handles.ts'
import { asFloat, asNumber, asText, holdsWords, indexRank } from './javascript.ts'
import type { NDframe } from './ndframe.ts'
import { firstAmong, firstOfEach } from './order.ts'
import { statistic } from './statistics.ts'
import {
  arrayOf,
  arraysOf,
  type Column,
  columnNamed,
  computed,
  fail,
  namesOf,
  rowsFrom,
  type Table,
  tableOfArrays,
  withColumns,
} from './table.ts'
import { fallBack } from './untranslated.ts'
import { comparison, constant } from './values.ts'

const REDUCING = ['mean', 'sum', 'count', 'std', 'var', 'median', 'min', 'max']
const RUNNING = ['cumsum', 'cumprod', 'cummax', 'cummin']

/**
 * Danfo's groups are the keys of an object, gathered by their text up to the first '-'.
 * So whole numbers come first and rise, and the others follow as they first come.
 */
function groupOrder(rows: Rows, keys: readonly Expr[], place: Expr, first: Expr): SortKey[] {
  const [key] = keys
  const isWords = key.dtype.kind === 'str'
  const isNumber = key.dtype.kind === 'int' || key.dtype.kind === 'float'
  const lead = isWords
    ? sql(STR)`extract(${key}, '^[^-]*')`
    : isNumber
      ? sql(FLOAT64)`toFloat64(if(${key} < 0, -1, toFloat64(${key})))`
      : key
  const gathered = isWords || keys.length > 1 ? [firstAmong(rows, [lead], place)] : []
  return [indexRank(lead), ...gathered, first].map((expr) => ({ expr }))
}

/** The rows of a DataFrame in groups. */
export class Groupby<DataFrame extends NDframe = NDframe> {
  readonly #table: Table
  readonly #keys: readonly Column[]
  readonly #chosen: readonly Column[] | undefined

  static {
    const labels = (columns: readonly Column[]) => columns.map(({ label }) => label)
    fallBack(Groupby.prototype, 'Groupby', (groups: Groupby) => ({
      frame: wrap(groups.#table),
      reach(frame) {
        const all = frame.groupby(labels(groups.#keys))
        return groups.#chosen ? all.col(labels(groups.#chosen)) : all
      },
    }))
  }

  constructor(table: Table, keys: readonly Column[], chosen?: readonly Column[]) {
    this.#table = table
    this.#keys = keys
    this.#chosen = chosen
  }

  #named(names: readonly string[]): Column[] {
    return names.map((name) => columnNamed(this.#table, name, `Column ${name} does not exist in groups`))
  }

  /** One row for each group: its keys, then aggregates. */
  #reduced(keys: readonly Column[], results: readonly Column[]): Table {
    const { rows } = this.#table
    const groups = group(rows.relation, exprsOf(keys).map(asKey))
    const first = firstOfEach(groups, rows)
    const order = groupOrder({ relation: groups, order: [] }, groups.key, first, first)
    return withColumns(withDefaultIndex({ ...this.#table, rows: { relation: groups, order } }) as Table, [
      ...keys.map((key, i) => ({ ...key, expr: groups.key[i] })),
      ...results.map((result) => ({ ...result, expr: perGroup(groups, result.expr) })),
    ])
  }

  /** Rows of the table, group after group. */
  #inGroups(columns: readonly Column[], condition?: Expr): Table {
    const { rows } = this.#table
    const [keys, place] = [exprsOf(this.#keys), ordinal(rows)]
    const sorted = sortFrame(this.#table, groupOrder(rows, keys, place, firstAmong(rows, keys, place)))
    return withColumns(withDefaultIndex(condition ? filterFrame(sorted, condition) : sorted) as Table, columns)
  }

  #running(values: Expr, name: string): Expr {
    const { length } = this.#keys
    const exprs = [...exprsOf(this.#keys), name === 'cumprod' ? asFloat(this.#table, values) : values]
    const frame: Cell = wrapFrame({ ...this.#table, columns: exprs.map((expr, i) => ({ label: `${i}`, expr })) })
    const groups = frame.groupby(
      this.#keys.map((_, i) => `${i}`),
      { dropna: false },
    )
    return computed(this.#table, [], () => groups.get(`${length}`)[name]())
  }

  #operate(plan: readonly (readonly [Column, string])[]): DataFrame {
    const table = this.#table
    const runs = plan.every(([, name]) => RUNNING.includes(name))
    const results = plan.map(([column, name]): Column => {
      const label = `${column.label}_${name}`
      if (name === 'count') return { label, expr: rowCount() }
      if (holdsWords(table, column)) fail(`Can't perform math operation on column ${column.label}`)
      const keepsType = (name === 'min' || name === 'max') && column.expr.dtype.kind === 'datetime'
      const values = keepsType ? column.expr : asNumber(table, column.expr)
      return {
        label,
        mayBeWhole: true,
        expr: runs ? this.#running(values, name) : statistic(name as AggregateName, table.rows, values, true),
      }
    })
    return wrap(
      runs && plan.length > 0 ? this.#inGroups([...this.#keys, ...results]) : this.#reduced(this.#keys, results),
    )
  }

  #all(name: string): DataFrame {
    const columns = this.#chosen ?? this.#table.columns.filter((column) => !this.#keys.includes(column))
    return this.#operate(columns.map((column) => [column, name]))
  }

  /** The keys as `apply` names them. */
  #keyColumns(): Column[] {
    return this.#keys.map((key) => (this.#chosen ? key : { ...key, label: `${key.label}_Group` }))
  }

  #withKeys(): Column[] {
    return this.#chosen
      ? [...new Set([...this.#keys, ...this.#chosen])]
      : [...this.#keyColumns(), ...this.#table.columns]
  }

  #firstIn(rows: Rows): DataFrame {
    const number = rowNumber({ ...rows, partition: exprsOf(this.#keys).map(asKey) })
    return wrap(this.#inGroups(this.#withKeys(), holds(number, '=', 0)))
  }

  /** Each group's keys and the values of its columns, in memory. */
  #parts(step: string) {
    const columns = this.#chosen ?? this.#table.columns
    const all = [...this.#keys, ...columns]
    const { batch, fallback } = leaveSql(
      { step, runsIn: 'JavaScript', reason: 'it hands each group to JavaScript' },
      this.#inGroups([]).rows,
      exprsOf(all),
    )
    const arrays = batch.vectors.map((vector, i) => arrayOf(vector, all[i]))
    const keys = arrays.splice(0, this.#keys.length)
    const differs = (key: Cell[], row: number) => !Object.is(key[row].valueOf(), key[row - 1].valueOf())
    const plain = keys.map((key) => key.map((value) => (value === 0 ? 0 : (value ?? Number.NaN))))
    const starts = [...plain[0].keys()].filter((row) => row === 0 || plain.some((key) => differs(key, row)))
    const parts = starts.map((start, i) => ({
      keys: keys.map((key) => key[start]),
      data: Object.fromEntries(columns.map(({ label }, at) => [label, arrays[at].slice(start, starts[i + 1])])),
    }))
    return { parts, fallback }
  }

  /** Limits what follows to some columns. */
  col(names: readonly string[]): Groupby<DataFrame> {
    const chosen = names ? this.#named(names) : this.#table.columns.filter((column) => !this.#keys.includes(column))
    return new Groupby(this.#table, this.#keys, chosen)
  }

  /** One or several operations for each column, as in `{ price: ['mean', 'max'] }`. */
  agg(operations: Readonly<Record<string, string | readonly string[]>>): DataFrame {
    const plan = this.#named(Object.keys(operations)).flatMap((column) =>
      [operations[column.label]].flat().map((name) => [column, name] as const),
    )
    for (const [{ label }, name] of plan)
      if (![...REDUCING, ...RUNNING, 'mode'].includes(name))
        fail(`group operation: ${name} for column ${label} is not valid`)
    if ([REDUCING, RUNNING].some((kind) => plan.every(([, name]) => kind.includes(name)))) return this.#operate(plan)
    const keys = this.#keys.map(({ label }) => label)
    return onDanfo('Groupby.agg', [wrap(this.#table)], (frame) => frame.groupby(keys).agg(operations))
  }

  /** Each group's number of rows. */
  count(): DataFrame {
    return this.#all('count')
  }

  /** Each group's sum. */
  sum(): DataFrame {
    return this.#all('sum')
  }

  /** Each group's mean. */
  mean(): DataFrame {
    return this.#all('mean')
  }

  /** Each group's median. */
  median(): DataFrame {
    return this.#all('median')
  }

  /** Each group's least value. */
  min(): DataFrame {
    return this.#all('min')
  }

  /** Each group's greatest value. */
  max(): DataFrame {
    return this.#all('max')
  }

  /** Each group's sample standard deviation. */
  std(): DataFrame {
    return this.#all('std')
  }

  /** Each group's sample variance. */
  var(): DataFrame {
    return this.#all('var')
  }

  /** The running sum in each group. */
  cumSum(): DataFrame {
    return this.#all('cumsum')
  }

  /** The running product in each group. */
  cumProd(): DataFrame {
    return this.#all('cumprod')
  }

  /** The running least value in each group. */
  cumMin(): DataFrame {
    return this.#all('cummin')
  }

  /** The running greatest value in each group. */
  cumMax(): DataFrame {
    return this.#all('cummax')
  }

  /** The first row of each group. */
  first(): DataFrame {
    return this.#firstIn(this.#table.rows)
  }

  /** The last row of each group. */
  last(): DataFrame {
    return this.#firstIn(reversed(this.#table.rows))
  }

  /** The number of rows in each group. */
  size(): DataFrame {
    return wrap(this.#reduced(this.#keyColumns(), [{ label: 'applyOps', expr: rowCount() }]))
  }

  /** The rows of one group. */
  getGroup(keys: readonly unknown[]): DataFrame {
    const table = this.#table
    const tests = this.#keys.map(({ expr }, i) =>
      isMissingValue(keys[i])
        ? isMissing(expr)
        : comparison(table, 'eq', typeof keys[i] === 'string' ? asText(table, expr) : expr, constant(keys[i])),
    )
    const columns = [...new Set([...this.#keys, ...(this.#chosen ?? table.columns)])]
    return wrap(withColumns(withDefaultIndex(filterFrame(table, allOf(tests))) as Table, columns))
  }

  /** The number of groups. */
  get ngroups(): number {
    return count(group(this.#table.rows.relation, exprsOf(this.#keys).map(asKey)))
  }

  /** Each group's columns as arrays, under its keys joined by '-'. */
  get groups(): Record<string, Record<string, Cell[]>> {
    return Object.fromEntries(this.#parts('Groupby.groups').parts.map(({ keys, data }) => [keys.join('-'), data]))
  }

  /** The same as `groups`. */
  get colDict(): Record<string, Record<string, Cell[]>> {
    return this.groups
  }

  /** Calls a function on each group, and stacks the frames that it gives. A Series makes one row. */
  apply(callable: (group: DataFrame) => NDframe): DataFrame {
    const { parts, fallback } = this.#parts('Groupby.apply')
    const keyNames = this.#keyColumns().map(({ label }) => label)
    const results = countedOnBar('Groupby.apply', parts.length, (i) =>
      tableOf(callable(wrap(constructed(parts[i].data, false)))),
    )
    const records = parts.flatMap(({ keys }, at) => {
      const result = results[at]
      const arrays = arraysOf(result)
      const own = result.isSeries
        ? arrays[0].length > 1
          ? rowLabels(result).map(String)
          : ['applyOps']
        : namesOf(result)
      const names = [...keyNames, ...own]
      return (result.isSeries ? arrays : rowsFrom(arrays)).map(
        (row) => new Map([...keys, ...row].map((cell, i) => [names[i], cell])),
      )
    })
    const names = new Set<string>()
    for (const record of records) for (const name of record.keys()) names.add(name)
    const arrays = [...names].map((name) => records.map((record) => (record.has(name) ? record.get(name) : Number.NaN)))
    return wrap(tableOfArrays([...names], arrays, false, undefined, fallback))
  }
}
