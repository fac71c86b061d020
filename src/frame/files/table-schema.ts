// JSON's orient 'table', which states each column's type as in the Table Schema standard.
import { frameOfJson } from '../../io/json/document.ts'
import { type Json, toCell } from '../../io/json/parse.ts'
import { categoryOf, datetimeOf, isMasked, parseDType, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literal, retyped } from '../../plan/expr.ts'
import { type Field, type Frame, frameOver, type Label } from '../../plan/frame.ts'
import { cast } from '../../plan/functions/cast.ts'
import { vectorOf } from '../../plan/infer.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { labelText, sameScalar } from '../../plan/scalars.ts'
import type { Scalar } from '../../plan/value.ts'
import { unsupported } from '../core/args.ts'
import { toDatetimes, toTimedeltas } from '../time/datetimes.ts'

type Described = {
  name: Label
  type: string
  tz?: string
  extDtype?: string
  constraints?: { enum: readonly Scalar[] }
  ordered?: boolean
}

const TYPES: Readonly<Record<string, string>> = {
  int: 'integer',
  float: 'number',
  bool: 'boolean',
  datetime: 'datetime',
  timedelta: 'duration',
}
const DTYPES: Readonly<Record<string, string>> = { integer: 'int64', number: 'float64', boolean: 'bool' }

function describe({ label: name, expr: { dtype } }: Field): Described {
  if (dtype.kind === 'category')
    return { name, type: 'any', constraints: { enum: dtype.categories }, ordered: dtype.ordered }
  const type = (dtype.name !== 'object' && TYPES[dtype.kind]) || 'string'
  if (dtype.kind === 'datetime' && dtype.tz) return { name, type, tz: dtype.tz }
  return dtype === STR || isMasked(dtype) ? { name, type, extDtype: dtype.name } : { name, type }
}

export function schemaOf(frame: Frame, isSeries: boolean, hasIndex: boolean): { schema: Scalar; fields: Field[] } {
  if (frame.header.names.length > 1) unsupported("orient='table' with several levels of columns")
  const unnamed = (level: number) => (frame.index.length > 1 ? `level_${level}` : 'index')
  const levels = hasIndex ? frame.index.map(({ label, expr }, i) => ({ label: label ?? unnamed(i), expr })) : []
  const columns = frame.columns.map(({ label, expr }) => ({ label: isSeries ? (label ?? 'values') : label, expr }))
  if (levels.some(({ label }) => columns.some((column) => sameScalar(column.label, label))))
    throw new ValueError('Overlapping names between the index and columns')
  const fields = [...levels, ...columns]
  const key = hasIndex && { primaryKey: levels.map(({ label }) => label) }
  return { schema: { fields: fields.map(describe), ...key, pandas_version: '1.4.0' } as Scalar, fields }
}

function typed(rows: Rows, expr: Expr, { type, tz, extDtype, constraints, ordered }: Described): Expr {
  if (constraints?.enum) return cast(expr, categoryOf(constraints.enum, vectorOf(constraints.enum).dtype, ordered))
  if (type === 'duration') return toTimedeltas(rows, expr)
  if (type === 'datetime') {
    const times = toDatetimes(rows, cast(expr, STR), { format: 'ISO8601', utc: tz !== undefined })
    return retyped(cast(times, datetimeOf('ns', tz && 'UTC')), datetimeOf('ns', tz))
  }
  const name = extDtype ?? DTYPES[type]
  return name ? cast(expr, parseDType(name)) : expr
}

export function frameOfTable(path: string, document: Json): Frame {
  const [schema, data] = ['schema', 'data'].map((key) => (document instanceof Map ? document.get(key) : undefined))
  if (!(schema instanceof Map) || !Array.isArray(data))
    throw new ValueError("JSON with orient='table' needs 'schema' and 'data'")
  const { fields, primaryKey = [] } = toCell(schema) as unknown as { fields: Described[]; primaryKey?: Label[] }
  const { rows, columns } = frameOfJson(path, data, 'records')
  const all = fields.map((field) => {
    const found = columns.find(({ label }) => label === labelText(field.name))
    return { label: field.name, expr: typed(rows, found?.expr ?? literal(null, STR), field) }
  })
  const isUnnamed = (label: Label) => (primaryKey.length > 1 ? String(label).startsWith('level_') : label === 'index')
  const index = primaryKey
    .flatMap((key) => all.filter(({ label }) => label === key))
    .map(({ label, expr }) => ({ label: isUnnamed(label) ? null : label, expr }))
  return frameOver(
    rows,
    all.filter(({ label }) => !primaryKey.includes(label)),
    index.length > 0 ? index : undefined,
  )
}
