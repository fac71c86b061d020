// What a Danfo frame points at: one of our plans, and the little more that Danfo's results depend on.

import { exprOf, frameOf, wrapFrame, wrapSeries } from '../frame/core/handle.ts'
import { positional } from '../frame/core/inputs.ts'
import type { Cell } from '../frame/core/types.ts'
import { BOOL, FLOAT64 } from '../plan/dtypes.ts'
import { sql } from '../plan/expr.ts'
import { bounded, exprsOf, type Field, type Frame, frameOfVectors, PLAIN_HEADER, seriesOver } from '../plan/frame.ts'
import { anyOf, isMissing } from '../plan/functions/logic.ts'
import { inferVector, toUser, vectorOf } from '../plan/infer.ts'
import type { Expr, Fallback } from '../plan/nodes.ts'
import { isMissingValue, labelText } from '../plan/scalars.ts'
import { Timestamp } from '../plan/time/timestamp.ts'
import { TypedScalar, type Vector } from '../plan/value.ts'
import { count, exists, fetch } from '../runtime/look.ts'
import { Config } from './config.ts'

export interface Column extends Field {
  readonly label: string
  /** Danfo hands back a missing value as it came: `null` from a file, `NaN` from arithmetic. */
  readonly gapIsNull?: boolean
  /** Text from a file. Danfo types each cell by itself, so one that reads as a number is handed back as one. */
  readonly typesCells?: boolean
  /** A computed float, which Danfo calls `int32` when every value is whole. */
  readonly mayBeWhole?: boolean
}

export interface Table extends Frame {
  readonly columns: readonly Column[]
  readonly isSeries: boolean
  readonly config: Config
}

/** The name of a Series that has none. */
export const UNNAMED = '0'

export function fail(message: string): never {
  throw new Error(message)
}

export const lengthOf = (table: Frame): number => count(table.rows.relation)
export const namesOf = (table: Table): string[] => table.columns.map(({ label }) => label)
export const isText = ({ expr }: Field): boolean => ['str', 'mixed', 'list'].includes(expr.dtype.kind)

export function columnNamed(table: Table, name: unknown, message?: string): Column {
  return (
    table.columns.find(({ label }) => label === name) ??
    fail(message ?? `ParamError: Column not found!. Column name must be one of ${namesOf(table)}`)
  )
}

export function withColumns(table: Table, columns: readonly Column[]): Table {
  if (new Set(columns.map(({ label }) => label)).size < columns.length)
    fail('ColumnIndexError: Column index must contain unique values')
  return { ...table, columns }
}

export const seriesOf = (table: Table, column: Column): Table => ({ ...table, columns: [column], isSeries: true })

/** Gives each column new values. */
export function mapped(table: Table, build: (column: Column, at: number) => Expr, traits: Partial<Column> = {}): Table {
  return { ...table, columns: table.columns.map((column, at) => ({ ...column, expr: build(column, at), ...traits })) }
}

/** A plan as a table. Columns keep the traits that `model` has under their names. */
export function tableOver(frame: Frame, model?: Table, isSeries = model?.isSeries ?? false): Table {
  const known = new Map(model?.columns.map((column) => [column.label, column]))
  const columns = frame.columns.map(({ label, expr }) => {
    const name = label === null ? UNNAMED : labelText(label)
    return { ...known.get(name), label: name, expr }
  })
  const config = model?.config ?? new Config()
  return { rows: frame.rows, index: frame.index, header: PLAIN_HEADER, columns, isSeries, config }
}

/** Cuts a plan that has grown too deep. */
export function shallow(table: Table): Table {
  const cut = bounded(table)
  return cut === table ? table : tableOver(cut, table)
}

/** The table as one of our own frames. */
export const handleOf = (table: Table): Cell => (table.isSeries ? wrapSeries(table) : wrapFrame(table))

/** Runs a pandas step on the table. */
export const viaPandas = (table: Table, step: (handle: Cell) => unknown): Table =>
  tableOver(frameOf(step(handleOf(table))), table)

/** Runs a pandas step that keeps the rows, on expressions as Series. */
export const computed = (table: Frame, exprs: readonly Expr[], step: (...series: Cell[]) => unknown): Expr =>
  exprOf(step(...exprs.map((expr) => wrapSeries(seriesOver(table, expr)))))

export function vectorFrom(values: readonly unknown[]): Vector {
  return values.every(isMissingValue)
    ? vectorOf(
        values.map(() => null),
        FLOAT64,
      )
    : inferVector(values)
}

export const gapIsNullIn = (values: readonly unknown[]): boolean => values.includes(null) || values.includes(undefined)

export function tableOfArrays(
  names: readonly string[],
  arrays: readonly (readonly unknown[])[],
  isSeries: boolean,
  index?: readonly unknown[],
  fallback?: Fallback,
): Table {
  const frame = frameOfVectors(
    arrays.map((values, i) => ({ label: names[i], vector: vectorFrom(values) })),
    !index || index.every((label, row) => label === row) ? [] : [{ label: null, vector: inferVector(index) }],
    (arrays[0] ?? index ?? []).length,
    fallback,
  )
  const table = tableOver(frame, undefined, isSeries)
  return withColumns(
    table,
    table.columns.map((column, i) => ({ ...column, gapIsNull: gapIsNullIn(arrays[i]) })),
  )
}

/** The columns of `source` beside the rows of `table`. Danfo lines frames up by position, never by label. */
export function beside(table: Table, source: Table, mismatch: (given: number, wanted: number) => string): Column[] {
  const exprs = positional(table.rows, source, (given, wanted) => new Error(mismatch(given, wanted)))
  return source.columns.map((column, i) => ({ ...column, expr: exprs[i] }))
}

type Traits = Pick<Column, 'gapIsNull' | 'typesCells'>

const NUMBER = /^\s*-?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i

export function cellOf(vector: Vector, row: number, { gapIsNull, typesCells }: Traits = {}): Cell {
  const value = vector.get(row)
  if (typesCells && typeof value === 'string' && NUMBER.test(value) && Math.abs(Number(value)) < 2 ** 53)
    return Number(value)
  if (value === null) return gapIsNull ? null : Number.NaN
  if (typeof value !== 'object') return typeof value === 'bigint' ? Number(value) : value
  if (value instanceof Timestamp) return new Date(Number(BigInt(value.value) / 1_000_000n))
  return value instanceof TypedScalar ? String(value) : toUser(value)
}

export function arrayOf(vector: Vector, traits?: Traits): Cell[] {
  const values = new Array(vector.length)
  for (let row = 0; row < values.length; row++) values[row] = cellOf(vector, row, traits)
  return values
}

/** Groups cost a pass over their input, so their labels and values come together, whichever is asked for. */
function vectorsOf({ rows, index, columns }: Table, wanted: readonly Field[]): readonly Vector[] {
  const others = rows.relation.kind === 'group' ? [...index, ...columns] : []
  return fetch(rows, exprsOf([...wanted, ...others])).vectors.slice(0, wanted.length)
}

/** The values of each column, from one query. */
export const arraysOf = (table: Table): Cell[][] =>
  vectorsOf(table, table.columns).map((vector, i) => arrayOf(vector, table.columns[i]))

export const rowsFrom = (columns: readonly Cell[][], length = columns[0]?.length ?? 0): Cell[][] =>
  Array.from({ length }, (_, row) => columns.map((column) => column[row]))

export const labelsOf = (table: Table): Cell[] => arrayOf(vectorsOf(table, table.index)[0])

const DTYPES: Readonly<Record<string, string>> = {
  int: 'int32',
  float: 'float32',
  bool: 'boolean',
  datetime: 'datetime',
}

export function dtypeOf(table: Table, { expr, mayBeWhole }: Column): string {
  const name = DTYPES[expr.dtype.kind] ?? 'string'
  if (name !== 'float32' || !mayBeWhole) return name
  return exists(table.rows.relation, anyOf([isMissing(expr), sql(BOOL)`${expr} != floor(${expr})`])) ? name : 'int32'
}
