// `np`: the part of NumPy that pandas code leans on.

import { BOOL } from '../../../plan/dtypes.ts'
import { ValueError, ZeroDivisionError } from '../../../plan/errors.ts'
import { joined, sql } from '../../../plan/expr.ts'
import { cast, truthy } from '../../../plan/functions/cast.ts'
import { isTrue } from '../../../plan/functions/logic.ts'
import type { Expr } from '../../../plan/nodes.ts'
import { asFloat, isInteger, isMissingValue } from '../../../plan/scalars.ts'
import { sharedDType } from '../../../plan/text/maths.ts'
import { type Args, isListLike, named, refuse, required, wholeNumber } from '../../core/args.ts'
import { type ValueArray, valueArray } from '../../core/arrays.ts'
import { isHandle } from '../../core/handle.ts'
import { exported } from '../../core/surface.ts'
import type { Cell, Value } from '../../core/types.ts'
import { takingExpressions } from '../col.ts'
import { ELEMENTWISE } from './elementwise.ts'
import { type Like, positionwise } from './operands.ts'
import { REDUCTIONS } from './reductions.ts'

/** The choice of the first condition that holds, and the last choice where none does. */
const firstThatHolds = takingExpressions((conditions: readonly unknown[], choices: readonly unknown[]): Cell => {
  const all = [...conditions, ...choices]
  if (!all.some(isListLike))
    return choices.at(conditions.findIndex((condition) => Boolean(condition) || Number.isNaN(condition)))
  return positionwise(all, (exprs) => {
    const given = exprs.slice(conditions.length)
    const dtype = sharedDType(given)
    const values = given.map((expr) => cast(expr, dtype))
    const holds = (test: Expr) => (test.dtype.kind === 'float' ? cast(test, BOOL) : isTrue(truthy(test)))
    const branches = conditions.map((_, i) => joined([holds(exprs[i]), values[i]], ', '))
    return sql(
      dtype,
      values.some((value) => value.nullable),
    )`multiIf(${branches}, ${values[conditions.length]})`
  })
})

function where<Condition extends Value>(condition: Condition, x: Value, y: Value): Like<Condition, Cell> {
  return firstThatHolds([condition], [required(x, 'x'), required(y, 'y')])
}

function select<Condition extends Value>(
  conditions: readonly Condition[],
  choices: readonly Value[],
  ...args: Args<{ default?: Value }, ['default']>
): Like<Condition, Cell> {
  const { default: otherwise = 0, ...rest } = named(args, ['default'])
  refuse(rest)
  if (conditions.length !== choices.length)
    throw new ValueError('list of cases must be same length as list of conditions')
  if (conditions.length === 0) throw new ValueError('select with an empty condition list is not possible')
  return firstThatHolds(conditions, [...choices, otherwise])
}

const MAX_LENGTH = 100_000_000

/** A typed array when the numbers are floats, so that whole ones among them stay floats. */
function sequence(length: number, isFloat: boolean, at: (i: number) => number): ValueArray<number> {
  if (!(length <= MAX_LENGTH)) throw new ValueError('Maximum allowed size exceeded')
  const shape = { length: Math.max(length, 0) }
  return valueArray(
    (isFloat ? Float64Array.from(shape, (_, i) => at(i)) : Array.from(shape, (_, i) => at(i))) as number[],
  )
}

function arange(
  ...args: Args<{ start?: number; stop?: number; step?: number }, ['start', 'stop', 'step']>
): ValueArray<number> {
  const { start, stop, step = 1, ...rest } = named(args, ['start', 'stop', 'step'])
  refuse(rest)
  const bounds = stop === undefined ? [0, required(start, 'stop'), step] : [start ?? 0, stop, step]
  const [from, to, by] = bounds.map(Number)
  if (by === 0) throw new ZeroDivisionError('division by zero')
  // NumPy steps by the distance between its first two values, which rounding may have changed.
  return sequence(Math.ceil((to - from) / by), !bounds.every(isInteger), (i) => from + i * (from + by - from))
}

function linspace(
  ...args: Args<
    { start?: number; stop?: number; num?: number; endpoint?: boolean },
    ['start', 'stop', 'num', 'endpoint']
  >
): ValueArray<number> {
  const { start, stop, num = 50, endpoint = true, ...rest } = named(args, ['start', 'stop', 'num', 'endpoint'])
  refuse(rest)
  if (wholeNumber(num) < 0) throw new ValueError(`Number of samples, ${num}, must be non-negative.`)
  const [from, to] = [Number(required(start, 'start')), Number(required(stop, 'stop'))]
  const steps = Math.max(num - Number(endpoint), 1)
  return sequence(num, true, (i) => (i === steps ? to : from + i * ((to - from) / steps)))
}

function float64(value: Value): Cell {
  if (isHandle(value)) return (value as Cell).astype('float64')
  const convert = (item: unknown) => (isMissingValue(item) ? Number.NaN : Number(item))
  return isListLike(value) ? valueArray(Float64Array.from(value, convert) as Cell) : asFloat(convert(value))
}

/** NumPy's element-wise functions, reductions and constants. On a Series or DataFrame they give one, lazily. */
export const np = Object.freeze({
  nan: Number.NaN,
  inf: Number.POSITIVE_INFINITY,
  pi: Math.PI,
  e: Math.E,
  /** Families of dtypes, for `select_dtypes` and `describe`. */
  number: 'number',
  integer: 'integer',
  floating: 'floating',
  ...ELEMENTWISE,
  ...REDUCTIONS,
  /** `x` where a condition holds, and `y` elsewhere. Operands line up by position. */
  where: exported('np.where', where),
  /** For each row, the choice of the first condition that holds. */
  select: exported('np.select', select),
  /** Numbers from `start` up to `stop`, a step apart. */
  arange: exported('np.arange', arange),
  /** `num` evenly spaced numbers from `start` to `stop`. */
  linspace: exported('np.linspace', linspace),
  /** Marks a number as a float, which JavaScript cannot do for a whole one. */
  float64: exported('np.float64', float64),
})
