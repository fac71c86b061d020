// ClickHouse takes any value for any column: it wraps or cuts a number, and makes 0 or '' of a NULL. These checks refuse instead.
import { quoteText } from '../../compiler/quote.ts'
import type { TableName } from '../../drivers/protocol.ts'
import { BOOL, holdsNumbers, STR } from '../../plan/dtypes.ts'
import { settle, sql } from '../../plan/expr.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { allOf, isMissing, isPresent } from '../../plan/functions/logic.ts'
import type { Expr, Server } from '../../plan/nodes.ts'
import { repr } from '../../plan/scalars.ts'
import type { Task } from '../../plan/task.ts'
import { execute } from '../../runtime/execute.ts'
import { isNullable, parseType, unwrapped } from '../engine-types.ts'
import { databaseOf } from './server-tables.ts'

export interface TargetColumn {
  readonly name: string
  readonly type: string
  readonly default_kind: string
}

export function* columnsOf(server: Server, name: TableName): Task<TargetColumn[]> {
  const where = `database = ${databaseOf(name)} AND table = ${quoteText(name.table)}`
  const sql = `SELECT name, type, default_kind FROM system.columns WHERE ${where}`
  const { output } = yield* execute({ sql, inputs: [], server }, 'JSON')
  return JSON.parse(output.toString()).data
}

const MAX_SCALE = 76
const TIMES_WITH_LIMITS: Readonly<Record<string, readonly [first: number, last: number] | undefined>> = {
  Date: [0, 2 ** 16 * 86_400 - 1],
  DateTime: [0, 2 ** 32 - 1],
}

function isOutside(value: Expr, type: string): Expr | undefined {
  const limits = TIMES_WITH_LIMITS[type]
  if (limits && value.dtype.kind === 'datetime')
    return sql(BOOL)`toBool(toInt64(${value}) NOT BETWEEN ${limits[0]} AND ${limits[1]})`
  if (!/^U?Int\d+$/.test(type) || !holdsNumbers(value.dtype)) return undefined
  return allOf([isPresent(value), sql(BOOL, false)`toBool(isNull(accurateCastOrNull(${value}, ${type})))`])
}

/** The server's own conversion cuts a float's binary value, which makes 19.98 of 19.99. */
function asDigits(value: Expr, scale: number): Expr {
  if (value.dtype.kind !== 'float') return value
  return sql(STR)`toString(round(toDecimal256(toString(${value}), ${Math.min(scale + 1, MAX_SCALE)}), ${scale}))`
}

/** The value for a column of a table, or an error if the column cannot hold it. A column's own default may fill a gap. */
export function fitted(unsettled: Expr, { name, type, default_kind }: TargetColumn): Expr {
  const [value, parsed] = [settle(unsettled), parseType(type)]
  const plain = unwrapped(parsed).name
  const refusing = (wrong: Expr, what: string, expr: Expr) =>
    failWhen(wrong, 'DatabaseError', `The column ${repr(name)} has ${what}, which its type ${type} cannot hold`, expr)
  const outside = isOutside(value, plain)
  const exact = plain === 'Decimal' ? asDigits(value, Number(unwrapped(parsed).args[1].name)) : value
  const inRange = outside ? refusing(outside, 'a value with a fraction or out of range', exact) : exact
  if (!value.nullable || isNullable(parsed) || default_kind || /^(Variant|Dynamic)$/.test(plain)) return inRange
  if (plain.startsWith('Float') && value.dtype.kind === 'float') return sql(value.dtype, false)`ifNull(${value}, nan)`
  return refusing(isMissing(value), 'a missing value', inRange)
}
