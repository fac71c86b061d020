// Lists and dicts as JSON text, which is how a database takes them.
import { containerOf } from '../../io/engine-types.ts'
import { STR } from '../../plan/dtypes.ts'
import { retyped } from '../../plan/expr.ts'
import { isTrue } from '../../plan/functions/logic.ts'
import { hasTag } from '../../plan/functions/mixed.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { floatRepr, isTuple } from '../../plan/scalars.ts'
import { Float, type Scalar, TypedScalar } from '../../plan/value.ts'
import { exists } from '../../runtime/look.ts'
import { textInJavaScript } from '../files/write-csv.ts'

/** Unlike `to_json`, it keeps every digit. */
function jsonOf(value: Scalar): string {
  if (value instanceof Float) return Number.isFinite(value.value) ? floatRepr(value.value) : 'null'
  if (typeof value === 'bigint') return String(value)
  if (value instanceof TypedScalar) return JSON.stringify(String(value))
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  if (isTuple(value)) return `[${value.map(jsonOf)}]`
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${jsonOf(item)}`)}}`
}

/** The column as JSON, if it holds lists or dicts that the database has no type for. */
export function asJson(rows: Rows, expr: Expr, hasContainers: boolean): Expr | undefined {
  const { dtype } = expr
  if (hasContainers && (containerOf(expr) || (dtype.kind === 'list' && dtype.item.kind !== 'mixed'))) return undefined
  if (dtype.kind === 'list' && ['int', 'str'].includes(dtype.item.kind)) return retyped(expr, STR)
  const isNested =
    dtype.kind === 'list' || (dtype.kind === 'mixed' && exists(rows.relation, isTrue(hasTag(expr, 'lo'))))
  return isNested ? textInJavaScript(rows, expr, jsonOf, 'it writes Python objects') : undefined
}
