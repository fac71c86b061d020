// NumPy's element-wise functions: for each, its SQL, and the same on one JavaScript number.
import {
  BOOL,
  commonDType,
  FLOAT64,
  floatOf,
  holdsNumbers,
  isMasked,
  isObject,
  promote,
  withMask,
  withMissing,
} from '../dtypes.ts'
import { constantOf, keyword, literal, math, normalised, retyped, sql, withNaN } from '../expr.ts'
import { cast, converted, decoded } from '../functions/cast.ts'
import { isWeak } from '../functions/compare.ts'
import { allOf, isMissing, isPresent, isTrue, onlyWhere } from '../functions/logic.ts'
import { fits } from '../infer.ts'
import type { Expr } from '../nodes.ts'
import type { DType } from '../value.ts'

export interface Row {
  readonly inputs: number
  sql(...inputs: Expr[]): Expr
  plain(...inputs: number[]): number | boolean
}

const float = sql(FLOAT64)

/** The dtype that holds all the operands. A plain value takes that of a column when it fits. */
export function sharedDType(operands: readonly Expr[]): DType {
  const given = operands.filter((expr) => constantOf(expr) !== null).map(decoded)
  const merge = (dtypes: DType[]) =>
    dtypes.length > 0 && dtypes.every(holdsNumbers) && !dtypes.some(isObject)
      ? dtypes.reduce(promote)
      : commonDType(dtypes)
  const columns = given.filter((expr) => !isWeak(expr)).map(({ dtype }) => dtype)
  const adapts = (expr: Expr) =>
    isWeak(expr) &&
    columns.length > 0 &&
    fits(constantOf(expr) ?? null, merge(columns)) &&
    (expr.dtype.kind !== 'float' || merge(columns).kind !== 'int')
  const dtype = given.length === 0 ? FLOAT64 : merge(given.filter((expr) => !adapts(expr)).map((expr) => expr.dtype))
  return given.length < operands.length ? withMissing(dtype) : dtype
}

function floatType(inputs: readonly Expr[]): DType {
  const dtype = sharedDType(inputs)
  const isNarrow = 'bits' in dtype && dtype.bits <= (dtype.kind === 'float' ? 32 : 16)
  return floatOf(isNarrow ? 32 : 64, isMasked(dtype))
}

const wide = (input: Expr): Expr => converted(withNaN(input), FLOAT64)

/** A function whose result is a float. */
function real(plain: Row['plain'], build: string | ((...inputs: Expr[]) => Expr), inputs = 1): Row {
  const call = typeof build === 'string' ? (...args: Expr[]) => float`${keyword(build)}(${args})` : build
  return { inputs, plain, sql: (...args) => normalised(converted(call(...args.map(wide)), floatType(args))) }
}

/** A function that leaves integers as they are. */
function rounding(plain: Row['plain'], name: string): Row {
  return { inputs: 1, plain, sql: (x) => (x.dtype.kind === 'float' ? math(x.dtype)`${keyword(name)}(${x})` : x) }
}

/** A test, which is missing only where a nullable dtype is. */
function test(plain: Row['plain'], build: (x: Expr) => Expr): Row {
  return {
    inputs: 1,
    plain,
    sql: (x) => (isMasked(x.dtype) ? retyped(onlyWhere(isPresent(x), build(x)), withMask(BOOL)) : isTrue(build(x))),
  }
}

/** The larger or smaller of two. The engine's own passes over a missing value. */
function extreme(name: 'greatest' | 'least', skipsMissing: boolean): Row {
  const pick = name === 'greatest' ? Math.max : Math.min
  return {
    inputs: 2,
    plain: (a, b) => (skipsMissing && Number.isNaN(a) ? b : skipsMissing && Number.isNaN(b) ? a : pick(a, b)),
    sql(a, b) {
      const dtype = sharedDType([a, b])
      const [x, y] = [cast(a, dtype), cast(b, dtype)]
      const best = sql(dtype)`${keyword(name)}(${x}, ${y})`
      return skipsMissing ? best : onlyWhere(allOf([isPresent(x), isPresent(y)]), best)
    },
  }
}

export function roundHalfEven(value: number): number {
  const nearest = Math.round(value)
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest
}

const scaled = (factor: number): Row =>
  real(
    (x) => x * factor,
    (x) => float`${x} * ${literal(factor, FLOAT64)}`,
  )
const infinity = (sign: number): Row =>
  test(
    (x) => x === sign * Number.POSITIVE_INFINITY,
    (x) => sql(BOOL)`isInfinite(${wide(x)}) AND sign(${x}) = ${sign}`,
  )

export const MATHS = {
  log: real(Math.log, 'log'),
  log2: real(Math.log2, 'log2'),
  log10: real(Math.log10, 'log10'),
  log1p: real(Math.log1p, 'log1p'),
  exp: real(Math.exp, 'exp'),
  exp2: real((x) => 2 ** x, 'exp2'),
  // Near 0, taking 1 from exp would lose the digits.
  expm1: real(Math.expm1, (x) => float`if(abs(${x}) < 1, 2 * exp(${x} / 2) * sinh(${x} / 2), exp(${x}) - 1)`),
  sqrt: real(Math.sqrt, 'sqrt'),
  cbrt: real(Math.cbrt, 'cbrt'),
  fabs: real(Math.abs, 'abs'),
  rint: real(roundHalfEven, 'roundBankers'),
  sin: real(Math.sin, 'sin'),
  cos: real(Math.cos, 'cos'),
  tan: real(Math.tan, 'tan'),
  arcsin: real(Math.asin, 'asin'),
  arccos: real(Math.acos, 'acos'),
  arctan: real(Math.atan, 'atan'),
  sinh: real(Math.sinh, 'sinh'),
  cosh: real(Math.cosh, 'cosh'),
  // The engine's own tanh loses the digits of small numbers.
  tanh: real(Math.tanh, (x) => float`if(abs(${x}) > 20, toFloat64(sign(${x})), sinh(${x}) / cosh(${x}))`),
  arcsinh: real(Math.asinh, 'asinh'),
  arccosh: real(Math.acosh, 'acosh'),
  arctanh: real(Math.atanh, 'atanh'),
  arctan2: real(Math.atan2, 'atan2', 2),
  hypot: real(Math.hypot, 'hypot', 2),
  radians: scaled(Math.PI / 180),
  deg2rad: scaled(Math.PI / 180),
  degrees: scaled(180 / Math.PI),
  rad2deg: scaled(180 / Math.PI),
  floor: rounding(Math.floor, 'floor'),
  ceil: rounding(Math.ceil, 'ceil'),
  trunc: rounding(Math.trunc, 'trunc'),
  sign: {
    inputs: 1,
    plain: (x) => Math.sign(x) + 0,
    sql: (x) => sql(x.dtype)`${keyword(`to${x.dtype.storage}`)}(sign(${x}))`,
  } as Row,
  isnan: test(Number.isNaN, isMissing),
  isfinite: test(Number.isFinite, (x) => sql(BOOL)`isFinite(${wide(x)})`),
  isinf: test(
    (x) => Math.abs(x) === Number.POSITIVE_INFINITY,
    (x) => sql(BOOL)`isInfinite(${wide(x)})`,
  ),
  isposinf: infinity(1),
  isneginf: infinity(-1),
  maximum: extreme('greatest', false),
  minimum: extreme('least', false),
  fmax: extreme('greatest', true),
  fmin: extreme('least', true),
} satisfies Record<string, Row>

export function closeness(relative: number, absolute: number, equalNaN: boolean): Row {
  return {
    inputs: 2,
    plain: (a, b) =>
      a === b ||
      (Number.isFinite(b) && Math.abs(a - b) <= absolute + relative * Math.abs(b)) ||
      (equalNaN && Number.isNaN(a) && Number.isNaN(b)),
    sql(a, b) {
      const [x, y] = [wide(a), wide(b)]
      const isNear = isTrue(
        sql(BOOL)`${x} = ${y} OR (isFinite(${y}) AND abs(${x} - ${y}) <= ${absolute} + ${relative} * abs(${y}))`,
      )
      return equalNaN ? sql(BOOL, false)`${isNear} OR ${allOf([isMissing(a), isMissing(b)])}` : isNear
    },
  }
}
