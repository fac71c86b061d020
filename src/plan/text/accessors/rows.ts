// What the tables of `.json`, `.arr`, `.url`, `.ip` and `.geo` are written with.
import { holdsNumbers, STR } from '../../dtypes.ts'
import { ValueError } from '../../errors.ts'
import { keyword, literal, operand, sql } from '../../expr.ts'
import { inferDType, toScalar } from '../../infer.ts'
import type { Expr } from '../../nodes.ts'
import { isInteger, typeName } from '../../scalars.ts'
import type { DType } from '../../value.ts'

/** An argument that may be a Series. The accessor puts it on the same rows. */
export class Beside {
  constructor(readonly expr: Expr) {}
}

/**
 * A function of a column and the user's arguments. Its result may be NULL whatever its dtype, and need not be NULL
 * where the column is: the accessor sees to both.
 */
export type Row = (column: Expr, ...args: never[]) => Expr

const NEEDS = {
  text: (dtype: DType) => dtype.kind === 'str',
  numbers: holdsNumbers,
  integers: (dtype: DType) => dtype.kind === 'int',
  lists: (dtype: DType) => dtype.kind === 'list',
}

export function holding(need: keyof typeof NEEDS, expr: Expr): Expr {
  if (!NEEDS[need](expr.dtype)) throw new TypeError(`Expected ${need}, got dtype ${expr.dtype.name}`)
  return expr
}

/** Text with nothing missing, as many of the engine's functions need it. */
export const textOf = (column: Expr): Expr => sql(STR, false)`ifNull(${holding('text', column)}, '')`

export function exprOfArgument(argument: unknown): Expr {
  if (argument instanceof Beside) return argument.expr
  const value = toScalar(argument)
  return Array.isArray(value) ? literal(value, inferDType([value])) : operand(value)
}

export function givenText(value: unknown): string {
  if (typeof value !== 'string') throw new TypeError(`Expected text, got ${typeName(value)}`)
  return value
}

export function givenInteger(value: unknown, low = Number.MIN_SAFE_INTEGER, high = Number.MAX_SAFE_INTEGER): number {
  if (!isInteger(value)) throw new TypeError(`Expected an integer, got ${typeName(value)}`)
  if (value < low || value > high) throw new ValueError(`Expected an integer from ${low} to ${high}, got ${value}`)
  return Number(value)
}

/** One of the engine's functions from text to text. */
export const onText =
  (name: string) =>
  (column: Expr): Expr =>
    sql(STR, false)`${keyword(name)}(${textOf(column)})`
