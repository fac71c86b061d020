// pandas' arithmetic: NumPy's result types, Python's floor division, and overflow that wraps.

import {
  BOOL,
  FLOAT64,
  holdsNumbers,
  INT64,
  intOf,
  isMasked,
  isObject,
  MIXED,
  objectOf,
  promote,
  STR,
  withMask,
} from '../dtypes.ts'
import { NotImplementedError, OverflowError } from '../errors.ts'
import {
  bare,
  constantOf,
  deferred,
  joined,
  keyword,
  literal,
  math,
  normalised,
  retyped,
  settle,
  sql,
  withNaN,
} from '../expr.ts'
import { fits } from '../infer.ts'
import type { Expr } from '../nodes.ts'
import { repeated } from '../text/edits.ts'
import { timeArithmetic } from '../time/functions.ts'
import type { DType } from '../value.ts'
import { allowGaps, cast, converted } from './cast.ts'
import { isWeak, operandName } from './compare.ts'
import { withForm } from './forms.ts'
import { failWhen } from './guard.ts'
import { allOf, anyOf, choose, holds, isMissing, isPresent, not, onlyWhere, type Probe } from './logic.ts'
import { boxed, hasTag, numberIn, payload, typeNameIn } from './mixed.ts'

export const OPERATORS = { add: '+', sub: '-', mul: '*', div: '/', floordiv: '//', mod: '%', pow: '**' } as const
export type Operator = keyof typeof OPERATORS

const float = sql(FLOAT64)

/** `probe` settles the one dtype that depends on data: integers divided by zero become floats. */
export function arithmetic(operator: Operator, unsettledLeft: Expr, unsettledRight: Expr, probe: Probe): Expr {
  const [left, right] = [settle(unsettledLeft), settle(unsettledRight)]
  const [a, b] = [left.dtype, right.dtype]
  if (holdsNumbers(a) && holdsNumbers(b)) {
    const result = numeric(operator, left, right, probe)
    return isObject(a) || isObject(b)
      ? retyped(result, objectOf(result.dtype))
      : withForm(operator, left, right, result)
  }
  if (a.kind === 'category' || b.kind === 'category')
    throw new TypeError(
      isWeak(right) || isWeak(left)
        ? `unsupported operand type(s) for ${OPERATORS[operator]}: '${operandName(left)}' and '${operandName(right)}'`
        : `Object with dtype category cannot perform the numpy op ${NUMPY_NAMES[operator]}`,
    )
  if (a.kind === 'mixed' || b.kind === 'mixed') return mixed(operator, boxed(left), boxed(right))
  const result = textual(operator, left, right) ?? timeArithmetic(OPERATORS[operator], left, right)
  if (result) return allowGaps(result, () => probe(isMissing(result)))
  const symbol = operator === 'pow' ? '** or pow()' : OPERATORS[operator]
  throw new TypeError(`unsupported operand type(s) for ${symbol}: '${operandName(left)}' and '${operandName(right)}'`)
}

const NUMPY_NAMES = {
  add: 'add',
  sub: 'subtract',
  mul: 'multiply',
  div: 'divide',
  floordiv: 'floor_divide',
  mod: 'remainder',
  pow: 'power',
}

/** A Python number takes the column's width. */
function resultType(left: Expr, right: Expr): DType {
  const [column, scalar] = isWeak(left) ? [right, left] : [left, right]
  const { dtype } = column
  if (!isWeak(scalar) || dtype.kind === 'bool') return promote(left.dtype, right.dtype)
  const value = constantOf(scalar) ?? null
  if (dtype.kind === 'int' && scalar.dtype.kind === 'float') return withMask(FLOAT64, isMasked(dtype))
  if (dtype.kind === 'int' && scalar.dtype.kind === 'int' && !fits(value, dtype)) {
    throw new OverflowError(`Python integer ${value} out of bounds for ${withMask(dtype, false).name}`)
  }
  return withMask(dtype, isMasked(dtype))
}

function numeric(operator: Operator, left: Expr, right: Expr, probe: Probe): Expr {
  const asFloats = (dtype: DType) => floating(operator, left, right, dtype)
  const masked = isMasked(left.dtype) || isMasked(right.dtype)
  const wide = withMask(FLOAT64, masked)
  if (
    operator === 'div' &&
    [left, right].some((side) => isWeak(side)) &&
    ![left, right].some((side) => side.dtype.storage === 'Float32')
  )
    return asFloats(wide)
  const dtype = resultType(left, right)
  if (dtype.kind === 'float') return asFloats(dtype)
  if (dtype.kind === 'bool') return boolean(operator, left, right, dtype, probe)
  if (operator === 'div') return asFloats(wide)
  const [x, y] = [left, right].map((side) =>
    side.kind === 'literal' && side.value === null ? literal(null, dtype) : converted(side, dtype),
  )
  const whole = () =>
    integer(
      operator,
      x,
      isWeak(right) && right.dtype.kind === 'int' ? literal(constantOf(right) ?? null, dtype) : y,
      dtype,
    )
  // Nullable integers on the left give 0 when divided by zero.
  if ((operator !== 'floordiv' && operator !== 'mod') || isMasked(left.dtype)) return whole()
  const divisor = constantOf(right)
  if (divisor !== undefined) return Number(divisor) === 0 ? asFloats(wide) : whole()
  const withZeros = () => choose(holds(y, '=', 0), asFloats(wide), converted(whole(), wide))
  return deferred(() => (probe(holds(y, '=', 0)) ? withZeros() : whole()), Math.max(left.weight, right.weight))
}

function boolean(operator: Operator, left: Expr, right: Expr, dtype: DType, probe: Probe): Expr {
  if (isObject(left.dtype) || isObject(right.dtype))
    return numeric(operator, converted(left, INT64), converted(right, INT64), probe)
  if (operator === 'add' || operator === 'mul')
    return sql(dtype)`${keyword(operator === 'add' ? 'bitOr' : 'bitAnd')}(${left}, ${right})`
  if (operator === 'mod')
    return integer(operator, converted(left, intOf(8)), converted(right, intOf(8)), intOf(8, true, isMasked(dtype)))
  if (operator !== 'sub')
    throw new NotImplementedError(
      `operator '${operator === 'div' ? 'truediv' : operator}' not implemented for bool dtypes`,
    )
  throw new TypeError(
    'numpy boolean subtract, the `-` operator, is not supported, use the bitwise_xor, the `^` operator, or the logical_xor function instead.',
  )
}

function integer(operator: Operator, x: Expr, y: Expr, dtype: DType): Expr {
  // The engine widens every result, and makes a difference signed.
  const wrapped = (wide: Expr) => sql(dtype)`${keyword(`to${dtype.storage}`)}(${wide})`
  if (operator === 'pow') return wrapped(integerPower(x, y, dtype))
  if (operator !== 'floordiv' && operator !== 'mod') {
    const result = sql(dtype)`${x} ${keyword(OPERATORS[operator])} ${x.kind === 'literal' ? y : bare(y)}`
    return dtype.storage === 'Int64' ? result : wrapped(result)
  }
  // The engine truncates where Python floors, and throws on 0 and on the smallest integer over -1.
  const constant = constantOf(y)
  const isSafe = typeof constant === 'number' && constant > 0
  const divisor = isSafe ? y : sql(dtype)`if(ifNull(${y} = 0 OR ${y} = -1, true), ${literal(1, dtype)}, ${y})`
  const remainder = sql(dtype)`${x} % ${divisor}`
  const roundsDown = isSafe
    ? holds(remainder, '<', 0)
    : sql(BOOL)`${remainder} != 0 AND (${remainder} < 0) != (${divisor} < 0)`
  const result = wrapped(
    operator === 'mod'
      ? sql(dtype)`${remainder} + ${divisor} * ${roundsDown}`
      : sql(dtype)`intDiv(${x}, ${divisor}) - ${roundsDown}`,
  )
  return isSafe
    ? result
    : wrapped(sql(dtype)`${result} * if(${y} = 0 OR ${y} = -1, toInt8(${y}), toInt8(1 + 0 * ${y}))`)
}

/** The engine's `pow` works in floats, which are not exact past 2^53. */
function integerPower(x: Expr, y: Expr, dtype: DType): Expr {
  const exponent = constantOf(y)
  if (typeof exponent === 'number' && exponent >= 1 && exponent <= 8)
    return sql(dtype)`${joined(Array(exponent).fill(x), ' * ')}`
  const bits = sql(dtype)`reverse(range(if(${y} > 0, toUInt8(least(log2(assumeNotNull(${y})) + 1, 64)), 0)))`
  const folded = sql(
    dtype,
    false,
  )`arrayFold((power, bit) -> power * power * if(bitTest(toUInt64(assumeNotNull(${y})), bit), toInt64(assumeNotNull(${x})), 1), ${bits}, toInt64(1))`
  const known = anyOf([allOf([isPresent(x), isPresent(y)]), holds(x, '=', 1), holds(y, '=', 0)])
  const power = x.nullable || y.nullable ? sql(dtype, true)`if(${known}, ${folded}, NULL)` : folded
  return failWhen(holds(y, '<', 0), 'ValueError', 'Integers to negative integer powers are not allowed.', power)
}

function floating(operator: Operator, left: Expr, right: Expr, dtype: DType): Expr {
  const [x, y] = [left, right].map((side) => {
    if (side.kind === 'literal' && side.dtype.kind !== 'bool') return cast(cast(side, dtype), FLOAT64)
    return withNaN(side).dtype.storage === 'Float64' ? withNaN(side) : converted(withNaN(side), FLOAT64)
  })
  let raw: Expr
  if (operator === 'pow') {
    // 1 ** NaN and NaN ** 0 are 1, so NULL goes in as NaN. The engine's pow is not exact for squares.
    const [base, exponent] = [x, y].map((side) => (side.nullable ? sql(FLOAT64, false)`ifNull(${side}, nan)` : side))
    raw = Number(constantOf(y)) === 2 ? float`${x} * ${x}` : float`pow(${base}, ${exponent})`
  } else if (operator === 'floordiv' || operator === 'mod') raw = floatDivision(x, y)[operator]
  else raw = float`${x} ${keyword(OPERATORS[operator])} ${y}`
  return normalised(converted(raw, dtype))
}

/** The rounding error of `a * b`, by Dekker's splitting. */
function productError(a: Expr, b: Expr): Expr {
  const high = (value: Expr) => float`${value} * 134217729 - (${value} * 134217729 - ${value})`
  const [aHigh, bHigh] = [high(a), high(b)]
  const [aLow, bLow] = [float`${a} - ${aHigh}`, float`${b} - ${bHigh}`]
  return float`ifNotFinite(${aHigh} * ${bHigh} - ${a} * ${b} + ${aHigh} * ${bLow} + ${aLow} * ${bHigh} + ${aLow} * ${bLow}, 0)`
}

/** Python's exact `divmod`, in which 1 // 0.1 is 9: the rounded quotient can be one too high. */
function floatDivision(x: Expr, y: Expr): Record<'floordiv' | 'mod', Expr> {
  const guess = float`floor(${x} / ${y})`
  const error = Number.isInteger(Number(constantOf(y))) ? literal(0, FLOAT64) : productError(guess, y)
  const rest = float`if(isInfinite(${y}) AND isFinite(${x}), ${x}, ${x} - ${guess} * ${y} - ${error})`
  const tooHigh = sql(BOOL)`${rest} * sign(${y}) < 0`
  return {
    floordiv: float`multiIf(${y} = 0, ${x} / ${y}, isInfinite(${x}), nan, ${guess} - ${tooHigh})`,
    mod: float`multiIf(${tooHigh}, ${rest} + ${y}, ${rest} = 0, 0. * sign(${y}), ${rest})`,
  }
}

function textual(operator: Operator, left: Expr, right: Expr): Expr | undefined {
  const [text, other] = left.dtype.kind === 'str' ? [left, right] : [right, left]
  if (text.dtype.kind !== 'str') return undefined
  const columns = [left, right].filter((side) => !isWeak(side) && side.dtype.kind === 'str').map((side) => side.dtype)
  const dtype = columns.find((column) => !isObject(column)) ?? columns[0] ?? STR
  if (operator === 'add' && constantOf(other) === null) return literal(null, dtype)
  if (operator === 'add' && other.dtype.kind === 'str') return sql(dtype)`concat(${left}, ${right})`
  if (operator === 'mul' && other.dtype.kind === 'int')
    return onlyWhere(isPresent(other), retyped(repeated(text, other), dtype))
  if (operator === 'mul') throw new TypeError('Can only string multiply by an integer.')
  if (isWeak(text) || isObject(text.dtype)) return undefined
  const name = `${text === left ? '' : 'r'}${operator === 'div' ? 'truediv' : operator}`
  const described = isWeak(other) ? `object of type <class '${operandName(other)}'>` : `dtype '${other.dtype.name}'`
  throw new TypeError(`operation '${name}' not supported for dtype '${text.dtype.name}' with ${described}`)
}

function mixed(operator: Operator, left: Expr, right: Expr): Expr {
  const both = (tags: string) => allOf([hasTag(left, tags), hasTag(right, tags)])
  const number = floating(operator, numberIn(left), numberIn(right), FLOAT64)
  const isWhole = allOf([
    both('ib'),
    literal(operator !== 'div'),
    sql(BOOL)`abs(${number}) < 9e18 AND ${number} = floor(${number})`,
  ])
  let result = choose(isWhole, boxed(sql(INT64, true)`accurateCastOrNull(${number}, 'Int64')`), boxed(number))
  if (operator === 'add') result = choose(both('s'), sql(MIXED)`concat(${left}, ${payload(right)})`, result)
  const allowed = anyOf([both('ifb'), allOf([literal(operator === 'add'), both('s')])])
  const message = [
    `unsupported operand type(s) for ${OPERATORS[operator]}: '`,
    typeNameIn(left),
    "' and '",
    typeNameIn(right),
    "'",
  ]
  return failWhen(allOf([isPresent(left), isPresent(right), not(allowed)]), 'TypeError', message, result)
}

function signed(name: 'negate' | 'abs', expr: Expr, description: string): Expr {
  const { dtype } = expr
  if (dtype.kind === 'bool') return name === 'abs' ? expr : retyped(not(expr), dtype)
  if (dtype.kind === 'float') return math(dtype)`${keyword(name)}(${expr})`
  if (dtype.kind === 'int' || dtype.kind === 'timedelta')
    return sql(dtype)`${keyword(`to${dtype.storage}`)}(${keyword(name)}(${expr}))`
  if (dtype.kind === 'mixed') {
    const negative = mixed('mul', expr, boxed(literal(-1)))
    return name === 'abs' ? choose(holds(numberIn(expr), '>=', 0), expr, negative) : negative
  }
  throw new TypeError(`bad operand type for ${description}: '${operandName(expr)}'`)
}

export const negate = (expr: Expr): Expr => signed('negate', expr, 'unary -')
export const absolute = (expr: Expr): Expr => signed('abs', expr, 'abs()')

/** NumPy's rounding: scale, round halves to even, scale back. Other dtypes pass through. */
export function rounded(expr: Expr, decimals: number): Expr {
  const { dtype } = expr
  if (dtype.kind !== 'float' && (dtype.kind !== 'int' || decimals >= 0)) return expr
  const scale = literal(Number(`1e${Math.abs(decimals)}`), FLOAT64)
  if (dtype.kind === 'int') {
    const whole = float`roundBankers(${expr} / ${scale}) * ${scale}`
    // Past the largest uint64, NumPy wraps to 0.
    return converted(dtype.storage === 'UInt64' ? float`if(${whole} >= ${2 ** 64}, 0, ${whole})` : whole, dtype)
  }
  const narrow = keyword(`to${dtype.storage}`)
  if (decimals === 0) return math(dtype)`roundBankers(${expr})`
  const [up, down] = (decimals > 0 ? ['*', '/'] : ['/', '*']).map(keyword)
  return math(dtype)`${narrow}(roundBankers(${narrow}(${expr} ${up} ${scale})) ${down} ${scale})`
}
