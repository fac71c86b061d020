// NumPy's element-wise functions. On frames they are lazy; on numbers and arrays they need no engine.
import { holdsNumbers } from '../../../plan/dtypes.ts'
import { ValueError } from '../../../plan/errors.ts'
import { derive } from '../../../plan/expr.ts'
import { mapColumns } from '../../../plan/frame.ts'
import type { Expr } from '../../../plan/nodes.ts'
import { isMissingValue } from '../../../plan/scalars.ts'
import { closeness, MATHS, type Row, roundHalfEven } from '../../../plan/text/maths.ts'
import { Float } from '../../../plan/value.ts'
import { binary } from '../../basics/operators.ts'
import {
  type Args,
  isListLike,
  named,
  refuse,
  required,
  takesAnyArguments,
  tooMany,
  wholeNumber,
} from '../../core/args.ts'
import { valueArray } from '../../core/arrays.ts'
import { frameOf, isHandle, like } from '../../core/handle.ts'
import { exported } from '../../core/surface.ts'
import type { Cell, Value } from '../../core/types.ts'
import { takingExpressions } from '../col.ts'
import { type Like, type LikeEither, throughSeries } from './operands.ts'

type Unary<Item = number> = <X extends Value>(x: X) => Like<X, Item>
type Binary<Item = number> = <A extends Value, B extends Value>(a: A, b: B) => LikeEither<A, B, Item>

const notNumbers = (name: string) =>
  new TypeError(
    `ufunc '${name}' not supported for the input types, and the inputs could not be safely coerced to any supported types according to the casting rule ''safe''`,
  )

function numberOf(value: unknown, name: string): number {
  if (isMissingValue(value)) return Number.NaN
  if (['number', 'bigint', 'boolean'].includes(typeof value) || value instanceof Float) return Number(value)
  throw notNumbers(name)
}

function onPlain(name: string, plain: Row['plain'], inputs: readonly unknown[]): unknown {
  if (!inputs.some(isListLike)) return plain(...inputs.map((value) => numberOf(value, name)))
  const lists = inputs.map((value) => (isListLike(value) ? [...value] : undefined))
  const lengths = lists.flatMap((list) => (list ? [list.length] : []))
  if (lengths.some((length) => length !== lengths[0]))
    throw new ValueError(
      `operands could not be broadcast together with shapes ${lengths.map((length) => `(${length},) `).join('')}`,
    )
  return valueArray(
    Array.from({ length: lengths[0] }, (_, i) =>
      onPlain(
        name,
        plain,
        inputs.map((value, at) => (lists[at] ? lists[at][i] : value)),
      ),
    ),
  )
}

function applyRow(name: string, row: Row, [a, b]: readonly unknown[]): Cell {
  const build = (...exprs: Expr[]) => {
    const takesTimes = /max|min/.test(name) && exprs.some(({ dtype }) => 'unit' in dtype)
    if (!takesTimes && !exprs.every(({ dtype }) => holdsNumbers(dtype))) throw notNumbers(name)
    return row.sql(...exprs)
  }
  if (row.inputs === 1)
    return isHandle(a)
      ? like(
          a,
          mapColumns(frameOf(a), (expr) => derive(expr, build)),
        )
      : onPlain(name, row.plain, [a])
  if (isHandle(a)) return binary(a, { other: b as Value }, (x, y) => build(x, y))
  return isHandle(b) ? binary(b, { other: a as Value }, (y, x) => build(x, y)) : onPlain(name, row.plain, [a, b])
}

/** The functions that work value by value, and so give the same on a whole column. */
export const elementwiseFunctions = new WeakSet<object>()

function ufunc<Signature>(name: string, inputs: number, run: (args: Cell[]) => unknown): Signature {
  const lifted = takingExpressions((...args: unknown[]) => run(args))
  const result = exported(`np.${name}`, (...args: unknown[]) => {
    takesAnyArguments()
    if (args.length > inputs) throw tooMany(inputs, args.length)
    required(args[inputs - 1], inputs === 1 ? 'x' : 'x2')
    return lifted(...args)
  })
  elementwiseFunctions.add(result)
  return result as Signature
}

type Tests = 'isnan' | 'isfinite' | 'isinf' | 'isposinf' | 'isneginf'
type Pairs = 'arctan2' | 'hypot' | 'maximum' | 'minimum' | 'fmax' | 'fmin'
type FromTable = {
  [Name in keyof typeof MATHS]: Name extends Tests ? Unary<boolean> : Name extends Pairs ? Binary : Unary
}

const fromTable = Object.fromEntries(
  Object.entries(MATHS).map(([name, row]) => [name, ufunc(name, row.inputs, (args) => applyRow(name, row, args))]),
) as FromTable

/** A function that frames already have as a method. */
function fromMethod<Item = number>(name: string, method: (handle: Cell) => unknown, plain: Row['plain']): Unary<Item> {
  return ufunc(name, 1, ([x]) => (isHandle(x) ? method(x) : onPlain(name, plain, [x])))
}

function fromOperator<Item = number>(
  name: string,
  method: string,
  reflected: string,
  plain: Row['plain'],
): Binary<Item> {
  return ufunc(name, 2, ([a, b]) =>
    isHandle(a) ? a[method](b) : isHandle(b) ? b[reflected](a) : onPlain(name, plain, [a, b]),
  )
}

const truth = (value: unknown): Cell =>
  isHandle(value)
    ? (value as Cell).astype('bool')
    : isListLike(value)
      ? Array.from(value, (item) => item !== 0 && item !== false)
      : value !== 0 && value !== false

function logical(method: string, plain: (a: number, b: number) => boolean): Binary<boolean> {
  const name = `logical_${method}`
  const operator: Cell = fromOperator(name, method, method, plain)
  return ufunc(name, 2, ([a, b]) => operator(truth(a), truth(b)))
}

const modulo = (a: number, b: number): number => (a % b !== 0 && a % b < 0 !== b < 0 ? (a % b) + b : a % b)

function round<X extends Value>(x: X, ...args: Args<{ decimals?: number }, ['decimals']>): Like<X> {
  const { decimals = 0, ...rest } = named(args, ['decimals'])
  refuse(rest)
  if (isHandle(x)) return (x as Cell).round(decimals)
  const scale = 10 ** Math.abs(wholeNumber(decimals))
  return onPlain(
    'round',
    (value) => (decimals < 0 ? roundHalfEven(value / scale) * scale : roundHalfEven(value * scale) / scale),
    [x],
  ) as Cell
}

function clip<X extends Value>(
  x: X,
  ...args: Args<{ a_min?: Value; a_max?: Value; min?: Value; max?: Value }, ['a_min', 'a_max']>
): Like<X> {
  const { a_min, a_max, min = a_min ?? null, max = a_max ?? null, ...rest } = named(args, ['a_min', 'a_max'])
  refuse(rest)
  if (isHandle(x)) return (x as Cell).clip(min, max)
  const bounds = [min ?? Number.NEGATIVE_INFINITY, max ?? Number.POSITIVE_INFINITY]
  return onPlain('clip', (value, low, high) => Math.min(Math.max(value, low), high), [x, ...bounds]) as Cell
}

function isclose<A extends Value, B extends Value>(
  a: A,
  b: B,
  ...args: Args<{ rtol?: number; atol?: number; equal_nan?: boolean }, ['rtol', 'atol', 'equal_nan']>
): LikeEither<A, B, boolean> {
  const { rtol = 1e-5, atol = 1e-8, equal_nan = false, ...rest } = named(args, ['rtol', 'atol', 'equal_nan'])
  refuse(rest)
  return applyRow('isclose', closeness(Number(rtol), Number(atol), equal_nan), [a, b])
}

function nanToNum<X extends Value>(x: X, ...args: Args<{ nan?: number; posinf?: number; neginf?: number }>): Like<X> {
  const { nan = 0, posinf = Number.MAX_VALUE, neginf = -Number.MAX_VALUE, ...rest } = named(args)
  refuse(rest)
  return throughSeries(x, (values) =>
    values.mask(fromTable.isposinf(values), posinf).mask(fromTable.isneginf(values), neginf).fillna(nan),
  )
}

export const ELEMENTWISE = {
  ...fromTable,
  abs: fromMethod('abs', (x) => x.abs(), Math.abs),
  absolute: fromMethod('absolute', (x) => x.abs(), Math.abs),
  negative: fromMethod(
    'negative',
    (x) => x.neg(),
    (x) => -x,
  ),
  square: fromMethod(
    'square',
    (x) => x.mul(x),
    (x) => x * x,
  ),
  logical_not: fromMethod<boolean>(
    'logical_not',
    (x) => truth(x).not(),
    (x) => x === 0,
  ),
  add: fromOperator('add', 'add', 'radd', (a, b) => a + b),
  subtract: fromOperator('subtract', 'sub', 'rsub', (a, b) => a - b),
  multiply: fromOperator('multiply', 'mul', 'rmul', (a, b) => a * b),
  divide: fromOperator('divide', 'div', 'rdiv', (a, b) => a / b),
  floor_divide: fromOperator('floor_divide', 'floordiv', 'rfloordiv', (a, b) =>
    b === 0 ? a / b : Math.round((a - modulo(a, b)) / b),
  ),
  mod: fromOperator('mod', 'mod', 'rmod', modulo),
  power: fromOperator('power', 'pow', 'rpow', (a, b) => (a === 1 ? 1 : a ** b)),
  logical_and: logical('and', (a, b) => a + b === 2),
  logical_or: logical('or', (a, b) => a + b > 0),
  logical_xor: logical('xor', (a, b) => a !== b),
  /** Rounds halves to even. */
  round: exported('np.round', round),
  /** Holds values between two bounds, either of which may be `null`. */
  clip: exported('np.clip', clip),
  /** Tells whether values are equal within a tolerance. */
  isclose: exported('np.isclose', isclose),
  /** Puts finite numbers in the place of NaN and the infinities. */
  nan_to_num: exported('np.nan_to_num', nanToNum),
}
