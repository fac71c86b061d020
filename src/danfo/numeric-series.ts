import type { AggregateName } from '../plan/functions/aggregates.ts'
import { allOf, anyOf } from '../plan/functions/logic.ts'
import type { Expr } from '../plan/nodes.ts'
import { finish, type Inplace, listTable, numbersOf, refuseText, tableIn, tableOf, wrap } from './handles.ts'
import { asBoolean } from './javascript.ts'
import type { NDframe } from './ndframe.ts'
import { CALCULATE, COMPARE, Numeric, type Operand, REDUCE, RUN } from './numeric.ts'
import { described, modesOf, statistics } from './statistics.ts'
import { beside, fail, handleOf, isText, mapped, type Table, UNNAMED } from './table.ts'
import {
  type Arithmetic,
  type Comparison,
  calculated,
  comparison,
  constant,
  cumulative,
  type Running,
} from './values.ts'

type Compared = NDframe | number | string | boolean | Date | readonly unknown[]

export const UNSUPPORTED = 'ParamError: value for other not supported. It must be either a scalar, Array or Series'

function operandFor(table: Table, other: unknown, mismatch: (given: number, wanted: number) => string): Expr {
  if (Array.isArray(other) || tableIn(other)) return beside(table, listTable(other, UNSUPPORTED), mismatch)[0].expr
  return other === undefined || (typeof other === 'object' && !(other instanceof Date))
    ? fail(UNSUPPORTED)
    : constant(other)
}

export const unnamed = (table: Table): Table => mapped(table, ({ expr }) => expr, { label: UNNAMED })

export class NumericSeries extends Numeric<Compared, number, Record<never, never>> {
  protected [CALCULATE](name: Arithmetic, other: unknown, options?: Inplace): this {
    const table = tableOf(this)
    const right = operandFor(table, other, (given, wanted) =>
      Array.isArray(other)
        ? 'ParamError: Length of array must be equal to length of Series'
        : `ParamError: Row length mismatch. Length of other (${given}), must be the same as Ndframe (${wanted})`,
    )
    refuseText({ ...table, columns: [...table.columns, { label: '', expr: right }] }, name)
    return finish(this, calculated(table, name, [right]), options)
  }

  #test(other: unknown, build: (table: Table, left: Expr, right: Expr) => Expr): this {
    const table = tableOf(this)
    const right = operandFor(table, other, () => 'LengthError: length of other must be equal to length of Series')
    return wrap(mapped(table, ({ expr }) => build(table, expr, right), { label: UNNAMED }))
  }

  protected [COMPARE](name: Comparison, other: unknown): this {
    return this.#test(other, (table, left, right) => comparison(table, name, left, right))
  }

  protected [REDUCE](name: AggregateName): number {
    return statistics(numbersOf(tableOf(this), name), [name])[0][0]
  }

  protected [RUN](name: Running, options?: Inplace): this {
    const table = cumulative(tableOf(this), name)
    return finish(this, options?.inplace ? table : unnamed(table), options)
  }

  /** The greater of each value and another. */
  maximum(other: Operand): this {
    return this[CALCULATE]('maximum', other)
  }

  /** The lesser of each value and another. */
  minimum(other: Operand): this {
    return this[CALCULATE]('minimum', other)
  }

  /** Tells where both are true. */
  and(other: NDframe | boolean | readonly unknown[]): this {
    return this.#test(other, (_, left, right) => allOf([asBoolean(left), asBoolean(right)]))
  }

  /** Tells where either is true. */
  or(other: NDframe | boolean | readonly unknown[]): this {
    return this.#test(other, (_, left, right) => anyOf([asBoolean(left), asBoolean(right)]))
  }

  /** The number of values that are not missing. */
  count(): number {
    return handleOf(tableOf(this)).count()
  }

  /** The commonest values. */
  mode(): number[] {
    return modesOf(numbersOf(tableOf(this), 'mode'))
  }

  /** The position of the greatest value. */
  argMax(): number {
    return handleOf(tableOf(this)).argmax()
  }

  /** The position of the least value. */
  argMin(): number {
    return handleOf(tableOf(this)).argmin()
  }

  /** Count, mean, standard deviation, least, median, greatest and variance. */
  describe(): this {
    const table = tableOf(this)
    if (isText(table.columns[0]))
      fail('DType Error: Cannot generate descriptive statistics for Series with string dtype')
    return wrap(unnamed(described(table)))
  }
}
