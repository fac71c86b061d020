import type { Cell } from '../frame/core/types.ts'
import { literal } from '../plan/expr.ts'
import { reversed, sortFrame, withDefaultIndex } from '../plan/frame.ts'
import { rowCount } from '../plan/functions/aggregates.ts'
import { asKey, orElse } from '../plan/functions/logic.ts'
import { sortKeys } from '../plan/functions/mixed.ts'
import { group, perGroup } from '../plan/relation.ts'
import { isMissingValue, isPlainObject } from '../plan/scalars.ts'
import { appended, type DummyOptions, distinctValues, dummies } from './combine.ts'
import { constructed, type FrameOptions } from './construct.ts'
import { asDates, Dt } from './dt.ts'
import {
  BLANK,
  finish,
  type Inplace,
  type Label,
  listTable,
  makers,
  point,
  rowPositions,
  tableIn,
  tableOf,
  withLabels,
  wrap,
} from './handles.ts'
import { asText, asType, indexRank } from './javascript.ts'
import { NumericSeries, UNSUPPORTED, unnamed } from './numeric-series.ts'
import { firstOfEach } from './order.ts'
import { rowsAt, rowsLabelled } from './select.ts'
import { Str } from './str.ts'
import { dtypeOf, fail, handleOf, isText, mapped, type Table, UNNAMED, viaPandas } from './table.ts'
import { eachValue, filled, replaced, withoutGaps } from './values.ts'

type Picked = Series | readonly (Label | boolean)[]
interface Sorting extends Inplace {
  ascending?: boolean
}

function sorted(table: Table, ascending: boolean): Table {
  // Danfo sorts downwards and then turns the result round, ties included.
  const ties = ascending ? { ...table, rows: reversed(table.rows) } : table
  return sortFrame(ties, sortKeys(table.columns[0].expr, !ascending)) as Table
}

/** One column with labelled rows, with Danfo's methods. */
export class Series extends NumericSeries {
  constructor(data?: Cell, options?: FrameOptions) {
    super()
    if (data !== BLANK) point(this, constructed(data, true, options))
  }

  /** Danfo's name for the type of the values. */
  get dtype(): string {
    const table = tableOf(this)
    return dtypeOf(table, table.columns[0])
  }

  /** Methods of text. */
  get str(): Str<Series> {
    return isText(tableOf(this).columns[0]) ? new Str(this) : fail('Cannot call accessor str on non-string type')
  }

  /** The parts of dates. */
  get dt(): Dt<Series> {
    return ['string', 'datetime'].includes(this.dtype)
      ? new Dt(this)
      : fail('Cannot call accessor dt on non-string type')
  }

  /** Rows by position, by `['start:end']` or by a condition. */
  iloc(rows: Picked): Series {
    return wrap(rowsAt(tableOf(this), rows))
  }

  /** Rows by label, by `['start:end']` or by a condition. */
  loc(rows: Picked): Series {
    return wrap(rowsLabelled(tableOf(this), rows))
  }

  /** The value at a position. */
  iat(row: number): Cell {
    if (typeof row === 'string') fail('ParamError: row index must be an integer. Use .at to get a row by label.')
    return this.values[row]
  }

  /** The value under a label. */
  at(row: Label): Cell {
    return this.values[rowPositions(tableOf(this)).get(row) ?? -1]
  }

  /** Puts a value where one is missing. */
  fillNa(value: number | string | boolean, options?: Inplace): Series {
    if (value === null || value === undefined) fail('ParamError: value must be specified')
    const table = tableOf(this)
    return finish(
      this,
      mapped(table, (column) => filled(table, column, value), { gapIsNull: false, mayBeWhole: options?.inplace }),
      options,
    )
  }

  /** Without the missing values. */
  dropNa(options?: Inplace): Series {
    return finish(
      this,
      mapped(withoutGaps(tableOf(this)), ({ expr }) => expr, { mayBeWhole: true }),
      options,
    )
  }

  /** Puts one value in place of another. */
  replace(oldValue: number | string | boolean, newValue: number | string | boolean, options?: Inplace): Series {
    return finish(this, replaced(tableOf(this), oldValue, newValue), options)
  }

  /** Sorts by value, with missing values last. */
  sortValues({ ascending = true, inplace }: Sorting = {}): Series {
    const table = sorted(tableOf(this), ascending)
    return finish(this, inplace ? table : unnamed(table), { inplace })
  }

  /** The labels in the order of their values. */
  argSort({ ascending = true }: Sorting = {}): Series {
    const table = sorted(tableOf(this), ascending)
    return wrap({ ...(withDefaultIndex(table) as Table), columns: [{ label: UNNAMED, expr: table.index[0].expr }] })
  }

  /** Gives the rows new labels. */
  setIndex(index: readonly Label[], options?: Inplace): Series {
    return finish(this, withLabels(tableOf(this), index ?? fail('Param Error: Must specify index array')), options)
  }

  /** Calls a function on each value and its position, or looks each value up in an object. */
  map(
    callable: ((value: Cell, position: number) => unknown) | Readonly<Record<string, unknown>>,
    options?: Inplace,
  ): Series {
    if (typeof callable === 'function') return finish(this, eachValue(tableOf(this), 'Series.map', callable), options)
    if (!isPlainObject(callable)) fail('Param Error: callable must either be a function or an object')
    const find = (value: Cell) => (Object.hasOwn(callable, value) ? callable[value] : value)
    return finish(
      this,
      eachValue(tableOf(this), 'Series.map', find, 'it looks values up in a JavaScript object'),
      options,
    )
  }

  /** Calls a function on each value. */
  apply(callable: (value: Cell) => unknown, options?: Inplace): Series {
    if (typeof callable !== 'function') fail('Param Error: callable must be a function')
    return finish(
      this,
      eachValue(tableOf(this), 'Series.apply', (value) => callable(value)),
      options,
    )
  }

  /** The distinct values, in the order in which they first come. */
  unique(): Series {
    return wrap(unnamed(distinctValues(tableOf(this))))
  }

  /** The number of distinct values. Missing counts as one. */
  nUnique(): number {
    return handleOf(tableOf(this)).nunique({ dropna: false })
  }

  /** How often each value comes: whole numbers in rising order, then the rest as they first come. */
  valueCounts(): Series {
    const table = tableOf(this)
    const [{ expr, gapIsNull }] = table.columns
    const isNumber = expr.dtype.kind === 'int' || expr.dtype.kind === 'float'
    const labels = isNumber ? asKey(expr) : orElse(asText(table, expr), literal(gapIsNull ? 'null' : 'NaN'))
    const groups = group(table.rows.relation, [labels])
    const order = [indexRank(groups.key[0]), firstOfEach(groups, table.rows)]
    return wrap({
      ...table,
      rows: { relation: groups, order: order.map((key) => ({ expr: key })) },
      index: [{ label: null, expr: groups.key[0] }],
      columns: [{ label: UNNAMED, expr: perGroup(groups, rowCount()) }],
    })
  }

  /** Keeps the first or the last of equal values. */
  dropDuplicates({ keep = 'first', inplace }: Inplace & { keep?: 'first' | 'last' } = {}): Series {
    if (keep !== 'first' && keep !== 'last') fail("Params Error: Keep must be one of 'first' or 'last'")
    return finish(
      this,
      viaPandas(tableOf(this), (values) => values.drop_duplicates({ keep })),
      { inplace },
    )
  }

  /** Converts the values. */
  asType(dtype: string, options?: Inplace): Series {
    if (!dtype) fail('Param Error: Please specify dtype to cast to')
    const table = tableOf(this)
    return finish(
      this,
      { ...table, columns: [asType(table, table.columns[0], dtype, (expr) => asDates(table, expr))] },
      options,
    )
  }

  /** Adds values under new labels. */
  append(
    values: Series | Label | boolean | readonly unknown[],
    index: Label | readonly Label[],
    options?: Inplace,
  ): Series {
    if (isMissingValue(values) && !Number.isNaN(values)) fail('Param Error: newValue cannot be null or undefined')
    if (isMissingValue(index)) fail('Param Error: index cannot be null or undefined')
    return finish(
      this,
      appended(tableOf(this), tableIn(values) ?? listTable([values].flat(), UNSUPPORTED), index),
      options,
    )
  }

  /** A DataFrame with a column of 0 and 1 for each value. */
  getDummies(options?: DummyOptions): Cell {
    return wrap(dummies(tableOf(this), options))
  }
}

makers.Series = () => new Series(BLANK)
