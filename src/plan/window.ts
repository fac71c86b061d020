// Window expressions, and the positions of rows.
import { INT64 } from './dtypes.ts'
import { fragment, type Hole, joined, keyword, mapAggregates, maxWeight, settle, sql } from './expr.ts'
import type { Expr, Relation, Rows, SortKey, Template, Window } from './nodes.ts'
import type { DType } from './value.ts'

/** Which rows a window function sees. */
export interface WindowSpec {
  readonly relation: Relation
  readonly partition?: readonly Expr[]
  readonly order?: readonly SortKey[]
  /** Offsets from the current row, negative before it; `null` is unbounded. The default is the whole partition. */
  readonly frame?: readonly [start: number | bigint | null, end: number | bigint | null]
  /** Measures the frame in values of the one order key rather than in rows. */
  readonly byValue?: boolean
}

/** The keys that can change an order. A constant cannot, and the engine would read it as a column number. */
export function effectiveKeys(order: readonly SortKey[]): SortKey[] {
  const seen = new Set<Expr>()
  return order.filter(({ expr }) => settle(expr).kind !== 'literal' && !seen.has(expr) && seen.add(expr))
}

/** What follows a key's expression in ORDER BY. */
export function direction({ expr, descending, missingFirst }: SortKey): string {
  return `${descending ? ' DESC' : ''}${missingFirst && expr.nullable ? ' NULLS FIRST' : ''}`
}

function bound(offset: number | bigint | null, unbounded: string): Hole {
  if (offset === null) return keyword(`UNBOUNDED ${unbounded}`)
  if (Number(offset) === 0) return keyword('CURRENT ROW')
  return offset < 0 ? fragment`${-offset} PRECEDING` : fragment`${offset} FOLLOWING`
}

/** One window function: windowed(spec, fragment`row_number()`, INT64, false). */
export function windowed(spec: WindowSpec, fn: Template, dtype: DType, nullable: boolean): Window {
  const { relation, partition = [], frame = [null, null], byValue } = spec
  const order = effectiveKeys(spec.order ?? []).map((key) => fragment`${key.expr}${keyword(direction(key))}`)
  const clauses: Hole[] = []
  if (partition.length > 0) clauses.push(fragment`PARTITION BY ${partition}`)
  if (order.length > 0) clauses.push(fragment`ORDER BY ${order}`)
  const [key] = spec.order ?? []
  const followsOneKey =
    partition.length === 0 && spec.order?.length === 1 && order.length === 1 && !key.descending && !byValue
  // Ranking functions have no frame.
  if (!/^(row_number|rank|dense_rank)\(/.test(fn.parts[0]) && (spec.frame || order.length > 0)) {
    const unit = keyword(byValue ? 'RANGE' : 'ROWS')
    clauses.push(fragment`${unit} BETWEEN ${bound(frame[0], 'PRECEDING')} AND ${bound(frame[1], 'FOLLOWING')}`)
  }
  const { parts, args } = fragment`${fn} OVER (${joined(clauses, ' ')})`
  // Ranks compare the order's values.
  const unsorted =
    followsOneKey && !/^(dense_)?rank/.test(fn.parts[0])
      ? { ...fragment`${fn} OVER (${clauses.slice(1)})`, key: key.expr }
      : undefined
  return {
    kind: 'window',
    owner: relation,
    unsorted,
    parts,
    args,
    dtype,
    nullable,
    size: 1,
    weight: maxWeight(args) + 1,
  }
}

/** The engine rewrites `sum(x + 1)` as `sum(x) + count(x)`, and forgets the window. */
const opaque = (addend: Expr): Hole =>
  addend.kind === 'call' && !/^\w+\(/.test(addend.parts[0]) ? fragment`identity(${addend})` : addend

/** Turns an expression of aggregates into one that is computed over a window. */
export function over(spec: WindowSpec, aggregates: Expr): Expr {
  return mapAggregates(aggregates, ({ name, args, dtype, nullable }) =>
    windowed(spec, fragment`${keyword(name)}(${name === 'sum' ? args.map(opaque) : args})`, dtype, nullable),
  )
}

/** Each row's number from 0 within its partition. */
export function rowNumber(spec: WindowSpec): Expr {
  return sql(INT64)`toInt64(${windowed(spec, fragment`row_number()`, INT64, false)}) - 1`
}

/** The value `offset` rows earlier, or later when negative. It is nullable whatever its dtype: see `allowGaps`. */
export function shifted(spec: WindowSpec, expr: Expr, offset: number): Expr {
  const fn = keyword(offset < 0 ? 'leadInFrame' : 'lagInFrame')
  const frame = offset < 0 ? ([0, -offset] as const) : ([-offset, 0] as const)
  return windowed({ ...spec, frame }, fragment`${fn}(toNullable(${expr}), ${Math.abs(offset)})`, expr.dtype, true)
}

/** The one ascending whole number that orders the rows, if there is one. */
function onlyKey({ order }: Rows): Expr | undefined {
  if (order.length !== 1 || order[0].descending) return undefined
  const expr = settle(order[0].expr)
  return expr.dtype === INT64 && !expr.nullable ? expr : undefined
}

/** Tells whether rows are in the order of their source. */
export function inSourceOrder(rows: Rows): boolean {
  const [key] = rows.order
  if (rows.order.length !== 1 || key.descending || key.expr.kind !== 'column') return false
  return key.expr.origin.from === 'rowId' && key.expr.owner.kind !== 'explode'
}

const positions = new WeakMap<Rows, Expr>()
const numberings = new WeakMap<Expr, Numbering>()

/** Consecutive numbers along some rows. */
export interface Numbering {
  readonly rows: Rows
  readonly start: number
}

/** Each row's position, counted from `start`. */
export function position(rows: Rows, start = 0): Expr {
  const fromZero = positions.get(rows) ?? sourcePosition(rows) ?? rowNumber(rows)
  positions.set(rows, fromZero)
  const expr = start === 0 ? fromZero : sql(INT64)`${fromZero} + ${start}`
  numberings.set(expr, { rows, start })
  return expr
}

/** A source and its slices need no window. */
function sourcePosition(rows: Rows): Expr | undefined {
  if (!inSourceOrder(rows)) return undefined
  let { relation } = rows
  let offset = 0
  while (relation.kind === 'slice' && inSourceOrder({ relation, order: relation.order })) {
    offset += relation.offset
    relation = relation.input
  }
  const { expr } = rows.order[0]
  if (expr.kind !== 'column' || expr.owner !== relation) return undefined
  return sql(INT64)`${offset === 0 ? expr : fragment`${expr} - ${offset}`}`
}

/** Recognises the result of `position`. */
export function numberingOf(expr: Expr): Numbering | undefined {
  return numberings.get(expr)
}

export const sameRows = (a: Rows, b: Rows): boolean => a.relation === b.relation && a.order === b.order

/** A whole number that rises with the rows. Cheaper than `position`, and may have gaps. */
export function ordinal(rows: Rows): Expr {
  return onlyKey(rows) ?? position(rows)
}
