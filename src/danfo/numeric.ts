// The arithmetic and statistics that a DataFrame and a Series both have.
import type { AggregateName } from '../plan/functions/aggregates.ts'
import type { Inplace } from './handles.ts'
import { NDframe } from './ndframe.ts'
import type { Arithmetic, Comparison, Running } from './values.ts'

export type Operand = NDframe | number | readonly number[]

// Symbols, because a column may have any name.
export const CALCULATE = Symbol('calculate')
export const COMPARE = Symbol('compare')
export const REDUCE = Symbol('reduce')
export const RUN = Symbol('run')

export abstract class Numeric<Compared, Reduced, Options> extends NDframe {
  protected abstract [CALCULATE](name: Arithmetic, other: unknown, options?: Options & Inplace): this
  protected abstract [COMPARE](name: Comparison, other: unknown, options?: Options): this
  protected abstract [REDUCE](name: AggregateName, options?: Options): Reduced
  protected abstract [RUN](name: Running, options?: Options & Inplace): this

  /** Adds. */
  add(other: Operand, options?: Options & Inplace): this {
    return this[CALCULATE]('add', other, options)
  }

  /** Subtracts. */
  sub(other: Operand, options?: Options & Inplace): this {
    return this[CALCULATE]('sub', other, options)
  }

  /** Multiplies. */
  mul(other: Operand, options?: Options & Inplace): this {
    return this[CALCULATE]('mul', other, options)
  }

  /** Divides. */
  div(other: Operand, options?: Options & Inplace): this {
    return this[CALCULATE]('div', other, options)
  }

  /** Raises to a power. */
  pow(other: Operand, options?: Options & Inplace): this {
    return this[CALCULATE]('pow', other, options)
  }

  /** The remainder of a division. */
  mod(other: Operand, options?: Options & Inplace): this {
    return this[CALCULATE]('mod', other, options)
  }

  /** Tells which values are less than another. */
  lt(other: Compared, options?: Options): this {
    return this[COMPARE]('lt', other, options)
  }

  /** Tells which values are greater than another. */
  gt(other: Compared, options?: Options): this {
    return this[COMPARE]('gt', other, options)
  }

  /** Tells which values are at most another. */
  le(other: Compared, options?: Options): this {
    return this[COMPARE]('le', other, options)
  }

  /** Tells which values are at least another. */
  ge(other: Compared, options?: Options): this {
    return this[COMPARE]('ge', other, options)
  }

  /** Tells which values are equal to another. */
  eq(other: Compared, options?: Options): this {
    return this[COMPARE]('eq', other, options)
  }

  /** Tells which values are not equal to another. */
  ne(other: Compared, options?: Options): this {
    return this[COMPARE]('ne', other, options)
  }

  /** The sum. */
  sum(options?: Options): Reduced {
    return this[REDUCE]('sum', options)
  }

  /** The mean. */
  mean(options?: Options): Reduced {
    return this[REDUCE]('mean', options)
  }

  /** The median. */
  median(options?: Options): Reduced {
    return this[REDUCE]('median', options)
  }

  /** The least value. */
  min(options?: Options): Reduced {
    return this[REDUCE]('min', options)
  }

  /** The greatest value. */
  max(options?: Options): Reduced {
    return this[REDUCE]('max', options)
  }

  /** The sample standard deviation. */
  std(options?: Options): Reduced {
    return this[REDUCE]('std', options)
  }

  /** The sample variance. */
  var(options?: Options): Reduced {
    return this[REDUCE]('var', options)
  }

  /** The running sum. */
  cumSum(options?: Options & Inplace): this {
    return this[RUN]('sum', options)
  }

  /** The running product. */
  cumProd(options?: Options & Inplace): this {
    return this[RUN]('prod', options)
  }

  /** The running least value. */
  cumMin(options?: Options & Inplace): this {
    return this[RUN]('min', options)
  }

  /** The running greatest value. */
  cumMax(options?: Options & Inplace): this {
    return this[RUN]('max', options)
  }
}
