// Arithmetic, comparison and logic between frames, Series, lists and values.

import { FLOAT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literal, operand } from '../../plan/expr.ts'
import type { Level } from '../../plan/frame.ts'
import { type Frame, mapColumns, withColumns } from '../../plan/frame.ts'
import { absolute, arithmetic, negate, type Operator, rounded } from '../../plan/functions/arithmetic.ts'
import { type Comparison, type Connective, compare, connective, invert } from '../../plan/functions/compare.ts'
import { allOf, isMissing, isPresent, type Probe } from '../../plan/functions/logic.ts'
import { replaced } from '../../plan/functions/replace.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { aligned, probeOf } from '../core/align.ts'
import { type Args, axisNumber, isDict, isListLike, named, refuse, required, wholeNumber } from '../core/args.ts'
import { EVERY_KIND, frameOf, install, isDataFrame, isIndex, isSeries, kindOf, like } from '../core/handle.ts'
import { positional, toColumn, toScalars } from '../core/inputs.ts'
import { givesKeyword } from '../core/labels.ts'
import { ABSENT, alignColumns, byColumnLabel, constantsAcross, onLevel } from '../core/pairs.ts'
import type { Axis, Dict, Key, Mapped, Series, Tested, Value } from '../core/types.ts'
import { roundTimes } from '../time/rounding.ts'
import { DataFrame, Series as makeSeries } from './construct.ts'

export interface OperatorOptions {
  other?: Value
  /** For a DataFrame and a Series: the axis whose labels the Series has. */
  axis?: Axis
  /** The level that the other side's labels stand for. */
  level?: Key
  /** Stands in for a value that is missing on one side only. */
  fill_value?: Value
}

type Operands = Args<OperatorOptions, ['other']>
type Build = (left: Expr, right: Expr, probe: Probe) => Expr

/** Both operands on the same rows, with a column of the right for each column of the left. */
function paired(handle: unknown, given: unknown, { axis, level }: OperatorOptions): [Frame, Frame] {
  const frame = frameOf(handle)
  const other = isDict(given) && isDataFrame(handle) ? makeSeries(given) : given
  const isAcross = axisNumber(axis ?? (isDataFrame(handle) ? 1 : 0), kindOf(handle)) === 1
  if (isDataFrame(other)) return alignColumns(...aligned(...onLevel(frame, frameOf(other), level)))
  if (isSeries(other) && isAcross) return alignColumns(frame, constantsAcross(frame, frameOf(other), level))
  const spread = (left: Frame, right: Expr): [Frame, Frame] => [left, mapColumns(left, () => right)]
  if (isSeries(other) && !isIndex(handle)) {
    const [left, right] = aligned(...onLevel(frame, frameOf(other), level))
    return isDataFrame(handle) ? spread(left, right.columns[0].expr) : [left, right]
  }
  if (!isListLike(other)) return spread(frame, operand(toScalar(other)))
  if (isDataFrame(handle) && Array.isArray(other) && other.some(Array.isArray)) {
    const exprs = positional(frame.rows, frameOf(DataFrame(other, { columns: handle.columns })))
    return [frame, mapColumns(frame, (_, __, i) => exprs[i])]
  }
  if (!isAcross) {
    const mismatch = (given: number, wanted: number) =>
      new ValueError(`operands could not be broadcast together with shapes (${wanted},) (${given},) `)
    return spread(frame, positional(frame.rows, toColumn(other), mismatch)[0])
  }
  const values = toScalars(other)
  if (values.length !== frame.columns.length) {
    throw new ValueError(`Unable to coerce to Series, length must be ${frame.columns.length}: given ${values.length}`)
  }
  return [frame, mapColumns(frame, (_, __, i) => operand(values[i]))]
}

/** Times that all move by one length keep their frequency. */
function keptFreq({ freq, expr }: Level, other: Expr): Level['freq'] {
  return freq &&
    other.kind === 'literal' &&
    other.dtype.kind === 'timedelta' &&
    expr.dtype.kind === 'datetime' &&
    !expr.dtype.tz &&
    freq.fixedNanos !== undefined
    ? freq
    : undefined
}

/** Applies a function of two expressions to a handle and another operand, aligned as pandas aligns them. */
export function binary<Result>(
  handle: unknown,
  { other, fill_value, ...options }: OperatorOptions,
  build: Build,
): Result {
  if (isDataFrame(other) && !isDataFrame(handle))
    return binary(other, { ...options, other: handle as Value, fill_value }, (a, b, probe) => build(b, a, probe))
  const [left, right] = paired(handle, other, options)
  const probe = probeOf(left)
  const columns = left.columns.map(({ label, expr }, i) => {
    const partner = right.columns[i]
    const name = isDataFrame(handle) || sameScalar(label, partner.label) ? label : null
    if (fill_value === undefined || fill_value === null)
      return { label: name, expr: build(expr, partner.expr, probe), freq: keptFreq(left.columns[i], partner.expr) }
    const fill = operand(toScalar(fill_value))
    const beside = (own: Expr, other: Expr) =>
      own.nullable ? replaced(own, allOf([isMissing(own), isPresent(other)]), fill, probe) : own
    return { label: name, expr: build(beside(expr, partner.expr), beside(partner.expr, expr), probe) }
  })
  return like(handle, withColumns(left, columns))
}

function operands(handle: unknown, args: Operands): OperatorOptions {
  const isDictFirst = isDataFrame(handle) && !givesKeyword(args[0], 'other', frameOf(handle))
  const { other, axis, level, fill_value, ...rest } = named(args, ['other'], isDictFirst)
  refuse(rest)
  return { other: required(other, 'other'), axis, level, fill_value }
}

function calculate<Result>(handle: unknown, operator: Operator, args: Operands, isReflected = false): Result {
  const options = operands(handle, args)
  return binary(handle, options, (a, b, probe) => {
    // A column that one side lacks is missing, whatever the other holds.
    if ([a, b].some((side) => side === ABSENT) && options.fill_value === undefined) return literal(null, FLOAT64)
    return isReflected ? arithmetic(operator, b, a, probe) : arithmetic(operator, a, b, probe)
  })
}

const test = <Result>(handle: unknown, comparison: Comparison, args: Operands): Result =>
  binary(handle, operands(handle, args), (a, b) => compare(comparison, a, b))

const combine = <Result>(handle: unknown, name: Connective, other: unknown): Result =>
  binary(handle, { other: required(other, 'other') as Value }, (a, b) => connective(name, a, b))

const each = <Result>(handle: unknown, build: (expr: Expr) => Expr): Result =>
  like(handle, mapColumns(frameOf(handle), build))

class Operators {
  /** Python's `self + other`. */
  add(...args: Operands): Mapped<this> {
    return calculate(this, 'add', args)
  }

  /** Python's `other + self`. */
  radd(...args: Operands): Mapped<this> {
    return calculate(this, 'add', args, true)
  }

  /** Python's `self - other`. */
  sub(...args: Operands): Mapped<this> {
    return calculate(this, 'sub', args)
  }

  /** Python's `other - self`. */
  rsub(...args: Operands): Mapped<this> {
    return calculate(this, 'sub', args, true)
  }

  /** Python's `self * other`. */
  mul(...args: Operands): Mapped<this> {
    return calculate(this, 'mul', args)
  }

  /** Python's `other * self`. */
  rmul(...args: Operands): Mapped<this> {
    return calculate(this, 'mul', args, true)
  }

  /** Python's `self / other`. */
  div(...args: Operands): Mapped<this> {
    return calculate(this, 'div', args)
  }

  /** Python's `other / self`. */
  rdiv(...args: Operands): Mapped<this> {
    return calculate(this, 'div', args, true)
  }

  /** Python's `self / other`. */
  truediv(...args: Operands): Mapped<this> {
    return calculate(this, 'div', args)
  }

  /** Python's `other / self`. */
  rtruediv(...args: Operands): Mapped<this> {
    return calculate(this, 'div', args, true)
  }

  /** Python's `self // other`. */
  floordiv(...args: Operands): Mapped<this> {
    return calculate(this, 'floordiv', args)
  }

  /** Python's `other // self`. */
  rfloordiv(...args: Operands): Mapped<this> {
    return calculate(this, 'floordiv', args, true)
  }

  /** Python's `self % other`. */
  mod(...args: Operands): Mapped<this> {
    return calculate(this, 'mod', args)
  }

  /** Python's `other % self`. */
  rmod(...args: Operands): Mapped<this> {
    return calculate(this, 'mod', args, true)
  }

  /** Python's `self ** other`. */
  pow(...args: Operands): Mapped<this> {
    return calculate(this, 'pow', args)
  }

  /** Python's `other ** self`. */
  rpow(...args: Operands): Mapped<this> {
    return calculate(this, 'pow', args, true)
  }

  /** The same as `sub`. */
  subtract(...args: Operands): Mapped<this> {
    return calculate(this, 'sub', args)
  }

  /** The same as `mul`. */
  multiply(...args: Operands): Mapped<this> {
    return calculate(this, 'mul', args)
  }

  /** The same as `div`. */
  divide(...args: Operands): Mapped<this> {
    return calculate(this, 'div', args)
  }

  /** Python's `self == other`. A missing value gives false. */
  eq(...args: Operands): Tested<this> {
    return test(this, 'eq', args)
  }

  /** Python's `self != other`. A missing value gives true. */
  ne(...args: Operands): Tested<this> {
    return test(this, 'ne', args)
  }

  /** Python's `self < other`. A missing value gives false. */
  lt(...args: Operands): Tested<this> {
    return test(this, 'lt', args)
  }

  /** Python's `self <= other`. A missing value gives false. */
  le(...args: Operands): Tested<this> {
    return test(this, 'le', args)
  }

  /** Python's `self > other`. A missing value gives false. */
  gt(...args: Operands): Tested<this> {
    return test(this, 'gt', args)
  }

  /** Python's `self >= other`. A missing value gives false. */
  ge(...args: Operands): Tested<this> {
    return test(this, 'ge', args)
  }

  /** Python's `self & other`. */
  and(other: Value): Tested<this> {
    return combine(this, 'and', other)
  }

  /** Python's `self | other`. */
  or(other: Value): Tested<this> {
    return combine(this, 'or', other)
  }

  /** Python's `self ^ other`. */
  xor(other: Value): Tested<this> {
    return combine(this, 'xor', other)
  }

  /** Python's `~self`. */
  not(): Tested<this> {
    return each(this, invert)
  }

  /** Python's `-self`. */
  neg(): this {
    return each(this, negate)
  }

  /** The absolute values. */
  abs(): this {
    return each(this, absolute)
  }

  /** Rounds numbers, halves to even. A DataFrame takes a number of decimals for each column too. */
  round(...args: Args<{ decimals?: number | Dict<number> | Series }, ['decimals']>): this {
    if (isIndex(this) && 'unit' in frameOf(this).columns[0].expr.dtype) return roundTimes(this, 'round', args as never)
    const isKeywords = !isDataFrame(this) || givesKeyword(args[0], 'decimals', frameOf(this))
    const { decimals = 0, ...rest } = named(args, ['decimals'], !isKeywords)
    refuse(rest)
    const frame = frameOf(this)
    const placesFor = isDict(decimals) || isSeries(decimals) ? byColumnLabel(frame, decimals) : () => decimals
    return like(
      this,
      mapColumns(frame, (expr, label) => {
        const places = placesFor(label)
        return places === undefined ? expr : rounded(expr, wholeNumber(places))
      }),
    )
  }
}

declare module '../core/types.ts' {
  interface CommonApi extends Operators {}
}

install(EVERY_KIND, Operators)
