// The commonest aggregates of small columns that are already in memory. A callback over many groups cannot pay for a query each.

import type { AggregateName } from '../plan/functions/aggregates.ts'
import type { Expr, Rows } from '../plan/nodes.ts'
import type { Scalar } from '../plan/value.ts'
import { SMALL } from './held.ts'
import { held } from './look.ts'

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)
const mean = (values: readonly number[]): number => sum(values) / values.length

function variance(values: readonly number[]): number {
  const centre = mean(values)
  return values.length > 1 ? sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) : Number.NaN
}

function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort()
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

const FORMS: Partial<Record<AggregateName, (values: readonly number[]) => number>> = {
  sum,
  mean,
  median,
  var: variance,
  std: (values) => Math.sqrt(variance(values)),
  min: (values) => values.reduce((least, value) => Math.min(least, value), values[0] ?? Number.NaN),
  max: (values) => values.reduce((most, value) => Math.max(most, value), values[0] ?? Number.NaN),
}

// Sums of this many values this large stay exact.
const MAX_EXACT = Number.MAX_SAFE_INTEGER / SMALL

/** The aggregate with its default keywords, or `undefined` when the engine must compute it. */
export function aggregateInMemory(rows: Rows, expr: Expr, name: AggregateName): Scalar | undefined {
  const vector = held(rows, [expr])?.vectors[0]
  if (!vector || vector.length > SMALL) return undefined
  const values: Scalar[] = []
  for (let row = 0; row < vector.length; row++) {
    const value = vector.get(row)
    if (value !== null) values.push(value)
  }
  const { kind, storage } = vector.dtype
  if (name === 'count') return values.length
  if (name === 'nunique' && ['str', 'int', 'float', 'bool'].includes(kind)) return new Set(values).size
  if (kind === 'bool' && (name === 'any' || name === 'all'))
    return name === 'any' ? values.includes(true) : !values.includes(false)
  const isExact = (value: Scalar) => typeof value === 'number' && Math.abs(value) < MAX_EXACT
  const isPlain =
    storage === 'Float64' ||
    (kind === 'int' && values.every(isExact)) ||
    (kind === 'bool' && (name === 'sum' || name === 'mean'))
  const result = isPlain ? FORMS[name]?.(values.map(Number)) : undefined
  return Number.isNaN(result) ? null : result
}
