// Finding, filling and dropping missing values.

import { INT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { joined, operand, sql } from '../../plan/expr.ts'
import { exprsOf, type Frame, filterFrame, mapColumns, withDefaultIndex } from '../../plan/frame.ts'
import { count as countPresent, countWhere, rowCount } from '../../plan/functions/aggregates.ts'
import { allOf, anyOf, holds, isMissing, isPresent, TRUE } from '../../plan/functions/logic.ts'
import { filled, replaced } from '../../plan/functions/replace.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isMissingValue, typeName } from '../../plan/scalars.ts'
import { over } from '../../plan/window.ts'
import { exists, reduce } from '../../runtime/look.ts'
import { probeOf, reindexedLike } from '../core/align.ts'
import { type Args, axisNumber, isDict, isListLike, named, oneOf, refuse, required, unsupported } from '../core/args.ts'
import { EVERY_KIND, exprOf, frameOf, install, isDataFrame, isHandle, isSeries, kindOf, like } from '../core/handle.ts'
import { findColumns, givesKeyword, keepColumns, labelList, subsetColumns, toLabels } from '../core/labels.ts'
import { byColumnLabel } from '../core/pairs.ts'
import type { RowOf, WithSubset } from '../core/row-types.ts'
import type { Axis, Cell, Dict, Inplace, Keys, Series, Tested, Value } from '../core/types.ts'
import { Series as makeSeries } from './construct.ts'

interface FillOptions extends Inplace {
  /** One value; for a DataFrame, values by column; for a Series, values by label. */
  value?: Value | Dict | Series
  axis?: Axis
  /** Fills only the first so many gaps of each column. */
  limit?: number
}

interface DropOptions extends Inplace {
  axis?: Axis
  how?: 'any' | 'all'
  /** Keeps what has at least this many values. */
  thresh?: number
  subset?: Keys
  ignore_index?: boolean
}

function fillFor(frame: Frame, value: unknown): Expr {
  const byLabel = isDict(value) ? makeSeries(value as Dict) : value
  if (isSeries(byLabel)) return reindexedLike(frame, frameOf(byLabel)).columns[0].expr
  if (isListLike(value))
    throw new TypeError(`"value" parameter must be a scalar or dict, but you passed a "${typeName(value)}"`)
  return operand(toScalar(value))
}

function fillsFor(handle: unknown, value: unknown): (Expr | undefined)[] {
  const frame = frameOf(handle)
  if (!isDataFrame(handle)) return [fillFor(frame, value)]
  if (isDataFrame(value)) {
    const other = reindexedLike(frame, frameOf(value))
    return frame.columns.map(({ label }) => other.columns[findColumns(other, label)[0]]?.expr)
  }
  const valueFor = isDict(value) || isSeries(value) ? byColumnLabel(frame, value) : () => value
  return frame.columns.map(({ label }) => (valueFor(label) === undefined ? undefined : fillFor(frame, valueFor(label))))
}

class Missing {
  /** True where a value is missing. */
  isna(): Tested<this> {
    return like(this, mapColumns(frameOf(this), isMissing))
  }

  /** The same as `isna`. */
  isnull(): Tested<this> {
    return like(this, mapColumns(frameOf(this), isMissing))
  }

  /** True where a value is present. */
  notna(): Tested<this> {
    return like(this, mapColumns(frameOf(this), isPresent))
  }

  /** The same as `notna`. */
  notnull(): Tested<this> {
    return like(this, mapColumns(frameOf(this), isPresent))
  }

  /** Puts a value in place of missing ones. */
  fillna(...args: Args<FillOptions, ['value']>): this {
    const isKeywords = givesKeyword(args[0], 'value', isDataFrame(this) ? frameOf(this) : undefined)
    const { value, axis, limit, ...rest } = named(args, ['value'], !isKeywords)
    refuse(rest)
    const frame = frameOf(this)
    if (axisNumber(axis, kindOf(this)) === 1 && (limit !== undefined || isDict(value) || isSeries(value)))
      unsupported('axis=1 with a limit or a dict')
    if (limit !== undefined && !(limit > 0)) throw new ValueError('Limit must be greater than 0')
    const fills = fillsFor(this, required(value, 'value'))
    const fill = (expr: Expr, other: Expr): Expr => {
      if (limit === undefined) return filled(expr, other, probeOf(frame))
      const gapsSoFar = over({ ...frame.rows, frame: [null, 0] }, countWhere(isMissing(expr)))
      return replaced(expr, allOf([isMissing(expr), holds(gapsSoFar, '<=', limit)]), other, probeOf(frame))
    }
    return like(
      this,
      mapColumns(frame, (expr, _, i) => (fills[i] ? fill(expr, fills[i]) : expr)),
    )
  }

  /** Drops rows, or columns, that have missing values. */
  dropna<const K extends Keys>(options?: WithSubset<DropOptions, RowOf<this>, K>): this
  dropna(options: DropOptions & { axis: 1 | 'columns' }): this
  dropna(...args: Args<DropOptions>): this {
    const { axis, how, thresh, subset, ignore_index, ...rest } = named(args)
    refuse(rest)
    if (how !== undefined && thresh !== undefined)
      throw new TypeError('You cannot set both the how and thresh arguments at the same time.')
    oneOf(how ?? 'any', ['any', 'all'], `invalid how option: ${how}`)
    const frame = frameOf(this)
    let result: Frame
    if (axisNumber(axis, kindOf(this)) === 1) {
      const judged = subset === undefined ? frame : frameOf((this as Cell).loc(toLabels(subset)))
      const [total, ...counts] = reduce(judged.rows.relation, [
        rowCount(),
        ...exprsOf(judged.columns).map(countPresent),
      ]) as number[]
      result = keepColumns(frame, (_, i) => counts[i] >= (thresh ?? (how === 'all' ? 1 : total)))
    } else {
      const present = exprsOf(subsetColumns(frame, subset, labelList)).map(isPresent)
      const enough = () => holds(sql(INT64)`${joined([0, ...present], ' + ')}`, '>=', thresh as number)
      const condition = thresh !== undefined ? enough() : how === 'all' ? anyOf(present) : allOf(present)
      result = condition === TRUE ? frame : filterFrame(frame, condition)
    }
    return like(this, ignore_index ? withDefaultIndex(result) : result)
  }
}

class Gaps {
  /** True when any value is missing. */
  get hasnans(): boolean {
    return exists(frameOf(this).rows.relation, isMissing(exprOf(this)))
  }
}

type Tests = {
  <T extends { ndim: number }>(values: T): Tested<T>
  (values: readonly unknown[]): boolean[]
  (value: unknown): boolean
}

function test(build: (expr: Expr) => Expr, isWanted: boolean): Tests {
  const one = (value: unknown): Cell => (Array.isArray(value) ? value.map(one) : isMissingValue(value) === isWanted)
  return (value: unknown): Cell => (isHandle(value) ? like(value, mapColumns(frameOf(value), build)) : one(value))
}

/** Tells whether a value, or each value of a list or frame, is missing. */
export const isna = test(isMissing, true)
/** Tells whether a value, or each value of a list or frame, is present. */
export const notna = test(isPresent, false)

declare module '../core/types.ts' {
  interface CommonApi extends Missing {}
  interface SeriesApi extends Gaps {}
  interface IndexApi extends Gaps {}
}

install(EVERY_KIND, Missing, { inplace: ['fillna', 'dropna'] })
install(['Series', 'Index'], Gaps)
