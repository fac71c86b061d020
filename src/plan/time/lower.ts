// Between expressions and the terms in which calendar rules are written.
import { BOOL, datetimeOf, INT64, STR, timedeltaOf } from '../dtypes.ts'
import { bare, call, keyword, literal, retyped, settle, sql } from '../expr.ts'
import { failWhen } from '../functions/guard.ts'
import { allOf, isPresent, onlyWhere, orElse } from '../functions/logic.ts'
import { ticks } from '../functions/tables.ts'
import type { Expr } from '../nodes.ts'
import { fromStored } from '../storage.ts'
import type { DType, DTypeOf, TimeUnit } from '../value.ts'
import { countOf, NANOS, type Ticks } from './calendar.ts'
import { abs, below, type Formula, guarded, type Int, input, MISSING, type Term } from './terms.ts'
import { clockText } from './text.ts'
import type { Times } from './zones.ts'

export type TimeType = DTypeOf<'datetime' | 'timedelta'>

/** A count of the dtype's unit as a value of that dtype. */
export function fromTicks(count: Expr, dtype: TimeType): Expr {
  if (dtype.kind === 'timedelta') return sql(dtype)`${count}`
  const time = sql(dtype, false)`reinterpret(assumeNotNull(${count}), ${dtype.storage})`
  return count.nullable ? sql(dtype, true)`if(isNull(${count}), NULL, ${time})` : time
}

/** The whole numbers that a column stores. */
export function intsOf(unsettled: Expr): Int {
  const expr = settle(unsettled)
  if (expr.kind === 'literal') return expr.value === null ? MISSING : BigInt(expr.value as bigint)
  return input(
    expr.dtype.kind === 'datetime' || expr.dtype.storage === 'Int64' ? ticks(expr) : sql(INT64)`toInt64(${expr})`,
  )
}

/** A datetime or timedelta column as terms. */
export function timesOf(expr: Expr): Times {
  const dtype = expr.dtype as TimeType
  return { ticks: intsOf(expr), unit: dtype.unit, tz: dtype.kind === 'datetime' ? dtype.tz : undefined }
}

const MAX_TICKS = 2n ** 63n - 1n

/** The same times in another unit, rounded down. */
export function inUnit<Value extends Ticks>(value: Value, unit: TimeUnit): Value {
  const ticks = countOf(unit, value)
  if (unit !== 'ns' || value.unit === 'ns') return { ...value, ticks, unit }
  const overflows = below(MAX_TICKS / NANOS[value.unit], abs(value.ticks))
  const message = () => ['Out of bounds nanosecond timestamp: ', clockText(value, ' ', 's')]
  return { ...value, ticks: guarded(overflows, 'OutOfBoundsDatetime', message, ticks), unit }
}

/** The expression of a term. It is missing wherever a column that the term reads is. */
export function lower(term: Term, dtype: DType = INT64): Expr {
  const built = new Map<Formula, Expr>()
  const inputs: Expr[] = []
  const build = (node: Formula): Expr => {
    switch (node.kind) {
      case 'missing':
        return literal(null, INT64)
      case 'input':
        // Rules see a zero in each gap, which spares them three-valued logic and the engine its null maps.
        inputs.push(node.expr)
        return orElse(node.expr, literal(node.expr.dtype.storage === 'String' ? '' : 0))
      case 'guard': {
        const value = visit(node.value)
        const wrong = visit(node.wrong)
        const message = node.message.map(visit)
        return failWhen(allOf([...inputs.map(isPresent), wrong]), node.error, message, sql(INT64)`toInt64(${value})`)
      }
      default: {
        const pieces = node.sql.split(/\$(\d+)/)
        const args = pieces.filter((_, i) => i % 2 === 1).map((position) => visit(node.args[Number(position)]))
        return call(
          { parts: pieces.filter((_, i) => i % 2 === 0), args },
          INT64,
          args.some((arg) => arg.nullable),
        )
      }
    }
  }
  const visit = (node: Term): Expr => {
    if (typeof node === 'string') return bare(literal(node, STR))
    if (typeof node === 'bigint') return literal(node, INT64)
    if (!built.has(node)) built.set(node, build(node))
    return built.get(node) as Expr
  }
  if (term === MISSING) return literal(null, dtype)
  if (typeof term !== 'object') return literal(fromStored(term, dtype), dtype)
  if (typeof term === 'object' && term.kind === 'input' && dtype.kind === 'datetime') return fromTicks(term.expr, dtype)
  const value = typed(visit(term), dtype)
  return retyped(onlyWhere(allOf(inputs.map(isPresent)), value), dtype)
}

function typed(raw: Expr, dtype: DType): Expr {
  if (dtype.kind === 'datetime') return fromTicks(sql(INT64)`toInt64(${raw})`, dtype)
  if (dtype.kind === 'bool') return sql(BOOL)`${raw} != 0`
  return dtype.storage === 'String' ? sql(dtype)`${raw}` : sql(dtype)`${keyword(`to${dtype.storage}`)}(${raw})`
}

export const datetimes = ({ ticks, unit, tz }: Times): Expr => lower(ticks, datetimeOf(unit, tz))
export const timedeltas = ({ ticks, unit }: Ticks): Expr => lower(ticks, timedeltaOf(unit))
