// A DataFrame's arithmetic and statistics. As in Danfo, they work along each row unless `axis` is 0.

import { frameOf } from '../frame/core/handle.ts'
import type { Cell } from '../frame/core/types.ts'
import { FLOAT64 } from '../plan/dtypes.ts'
import { literal } from '../plan/expr.ts'
import { exprsOf } from '../plan/frame.ts'
import type { AggregateName } from '../plan/functions/aggregates.ts'
import { anyOf, FALSE, not, onlyWhere } from '../plan/functions/logic.ts'
import type { Expr } from '../plan/nodes.ts'
import { shifted } from '../plan/window.ts'
import { onDanfo } from './bridge.ts'
import { finish, type Inplace, listTable, numbersOf, tableIn, tableOf, wrap } from './handles.ts'
import { asFloat, asNumber, holdsWords, isWord } from './javascript.ts'
import type { NDframe } from './ndframe.ts'
import { CALCULATE, COMPARE, Numeric, type Operand, REDUCE, RUN } from './numeric.ts'
import type { Series } from './series.ts'
import { described, modesOf, spread, statistics } from './statistics.ts'
import {
  arraysOf,
  beside,
  fail,
  handleOf,
  mapped,
  namesOf,
  seriesOf,
  type Table,
  tableOfArrays,
  UNNAMED,
} from './table.ts'
import {
  type Arithmetic,
  arithmetic,
  type Comparison,
  calculated,
  comparison,
  constant,
  cumulative,
  type Running,
} from './values.ts'

export interface Along {
  axis?: 0 | 1
}

export function axisOf({ axis = 1 }: Along = {}): 0 | 1 {
  return axis === 0 || axis === 1 ? axis : fail('ParamError: Axis must be 0 or 1')
}

export const perColumn = (table: Table, values: readonly unknown[]): Table =>
  tableOfArrays([UNNAMED], [values], true, namesOf(table))

/** The other side of an operation, for each column. */
function operandsFor(table: Table, other: unknown, axis: number): Expr[] {
  const width = table.columns.length
  if (typeof other === 'number') return table.columns.map(() => constant(other))
  const mismatch = (given: number, wanted: number) => `ParamError: cannot line up ${given} values with ${wanted}`
  const source =
    tableIn(other) ??
    listTable(other, 'ParamError: Invalid type for other parameter. other must be one of Series, DataFrame or number.')
  const exprs =
    source.isSeries && axis === 1 ? arraysOf(source)[0].map(constant) : exprsOf(beside(table, source, mismatch))
  if (exprs.length !== 1 && exprs.length !== width) fail(mismatch(exprs.length, width))
  return table.columns.map((_, i) => exprs[i % exprs.length])
}

/** The value some places earlier along an axis, for each column. */
function earlier(table: Table, places: number, axis: number): Expr[] {
  return table.columns.map(({ expr }, i) =>
    axis === 1
      ? shifted(table.rows, asFloat(table, expr), places)
      : (table.columns[i - places]?.expr ?? literal(null, FLOAT64)),
  )
}

function reduced(table: Table, name: AggregateName, axis: number): Table {
  if (axis === 0) return perColumn(table, statistics(table, [name]).flat())
  const along = (method: AggregateName) => frameOf(handleOf(table)[method]({ axis })).columns[0].expr
  const expr = name === 'std' || name === 'var' ? spread(along('count'), along(name)) : along(name)
  return seriesOf(table, { label: UNNAMED, expr, mayBeWhole: true })
}

/** A sum takes any column, and a word makes it NaN. */
function summed(table: Table, axis: number): Table {
  const numbers = mapped(table, ({ expr }) => asNumber(table, expr))
  if (axis === 0) {
    const sums = statistics(numbers, ['sum']).flat()
    return perColumn(
      table,
      table.columns.map((column, i) => (holdsWords(table, column) ? Number.NaN : sums[i])),
    )
  }
  const sums = reduced(numbers, 'sum', axis)
  const hasWord = anyOf(table.columns.map((column) => isWord(table, column)))
  return hasWord === FALSE ? sums : mapped(sums, ({ expr }) => onlyWhere(not(hasWord), asFloat(table, expr)))
}

export class NumericFrame extends Numeric<Operand, Series, Along> {
  protected [CALCULATE](name: Arithmetic, other: unknown, options?: Along & Inplace): this {
    const table = numbersOf(tableOf(this), name === 'divNoNan' ? 'div' : name)
    const operands = operandsFor(table, other, axisOf(options))
    return finish(this, calculated(table, name, operands), options)
  }

  protected [COMPARE](name: Comparison, other: unknown, options?: Along): this {
    const table = numbersOf(tableOf(this), name)
    const operands = operandsFor(table, other, axisOf(options))
    return wrap(mapped(table, ({ expr }, i) => comparison(table, name, expr, operands[i])))
  }

  protected [REDUCE](name: AggregateName, options?: Along): Series {
    const table = tableOf(this)
    const axis = axisOf(options)
    return wrap(name === 'sum' ? summed(table, axis) : reduced(numbersOf(table, name), name, axis))
  }

  protected [RUN](name: Running, options?: Along & Inplace): this {
    return finish(this, cumulative(tableOf(this), name, axisOf(options)), options)
  }

  #change(
    name: string,
    other: unknown,
    options: (Along & Inplace) | undefined,
    build: (table: Table, now: Expr, before: Expr) => Expr,
  ): this {
    const table = numbersOf(tableOf(this), name)
    if (other === 0) return this
    const axis = axisOf(options)
    const before = typeof other === 'number' ? earlier(table, other, axis) : operandsFor(table, other, axis)
    return finish(
      this,
      mapped(table, ({ expr }, i) => build(table, expr, before[i])),
      options,
    )
  }

  /** Divides, and gives 0 for a division by 0. */
  divNoNan(other: Operand, options?: Along & Inplace): this {
    return this[CALCULATE]('divNoNan', other, options)
  }

  /** The change from some rows earlier, from some columns earlier with `axis: 0`, or from another frame. */
  diff(other: NDframe | number, options?: Along & Inplace): this {
    return this.#change('diff', other, options, (table, now, before) => arithmetic(table, 'sub', now, before))
  }

  /** Like `diff`, as a fraction of the earlier value. */
  pctChange(other: NDframe | number, options?: Along & Inplace): this {
    return this.#change('pctChange', other, options, (table, now, before) =>
      arithmetic(table, 'sub', arithmetic(table, 'div', now, before), constant(1)),
    )
  }

  /** The number of values that are not missing. */
  count(options?: Along): Series {
    return wrap(reduced(tableOf(this), 'count', axisOf(options)))
  }

  /** The number of distinct values. Missing counts as one. */
  nUnique(axis: 0 | 1 = 1): Series {
    const table = tableOf(this)
    const counts = handleOf(table).nunique({ axis: axisOf({ axis }), dropna: false })
    return wrap(
      axis === 0
        ? perColumn(table, counts.tolist())
        : seriesOf(table, { label: UNNAMED, expr: frameOf(counts).columns[0].expr }),
    )
  }

  /** The commonest value. `keep` picks among several. Along rows, Danfo.js must be installed. */
  mode(options?: Along & { keep?: number }): Series {
    if (axisOf(options) === 1) return onDanfo('DataFrame.mode', [this], (frame: Cell) => frame.mode(options))
    const table = numbersOf(tableOf(this), 'mode')
    const modes = table.columns.map((column) => modesOf(seriesOf(table, column)))
    return wrap(
      perColumn(
        table,
        modes.map((found) => found[found.length === 1 ? 0 : (options?.keep ?? 0)]),
      ),
    )
  }

  /** Count, mean, standard deviation, least, median, greatest and variance of each column of numbers. */
  describe(): this {
    return wrap(described(tableOf(this)))
  }
}
