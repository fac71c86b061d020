// Our results, in the form that oracle.py gives pandas' results.
import { deepStrictEqual } from 'node:assert'
import { frameOf, isHandle, kindOf } from '../../src/frame/core/handle.ts'
import { headerLevels } from '../../src/frame/core/labels.ts'
import { exprsOf } from '../../src/plan/frame.ts'
import { formOf } from '../../src/plan/functions/forms.ts'
import { scalarsOf, vectorOf } from '../../src/plan/infer.ts'
import { isInteger, isMissingValue, isPlainObject } from '../../src/plan/scalars.ts'
import { tuning } from '../../src/plan/tuning.ts'
import { Float } from '../../src/plan/value.ts'
import { ArrowVector } from '../../src/runtime/arrow.ts'
import { fetch } from '../../src/runtime/look.ts'

const floatOf = (value) => (Number.isFinite(value) ? value : value > 0 ? 'inf' : '-inf')

/** Inside a frame a number knows whether it is a float. Outside, JavaScript has only `number`. */
function cell(value, typed) {
  if (isHandle(value)) return describeHandle(value)
  if (isMissingValue(value)) return null
  if (typeof value === 'string' || typeof value === 'boolean') return value
  if (typeof value === 'bigint' || (typed && isInteger(value))) return { int: String(value) }
  if (value instanceof Float) return { float: value.value }
  if (typeof value === 'number') return typed ? { float: floatOf(value) } : { number: floatOf(value) }
  if (value instanceof Map) return { dict: [...value].map((entry) => entry.map((item) => cell(item, typed))) }
  if (isPlainObject(value)) return { record: Object.entries(value).map(([key, item]) => [key, cell(item, typed)]) }
  if (typeof value[Symbol.iterator] === 'function') return Array.from(value, (item) => cell(item, typed))
  return { object: String(value) }
}

/** The engine must give what the plan promised, or a later step would be wrong. */
function checkStorage(vector, expr) {
  const { dtype } = vector
  if (vector.hasMissing && (!expr.nullable || !dtype.na))
    throw new Error(`A ${dtype.id} column that cannot be missing holds NULL`)
  if (scalarsOf(vector).some(Number.isNaN)) throw new Error('A float column holds NaN in place of NULL')
  if (!(vector instanceof ArrowVector)) return
  const digits = { SECOND: 0, MILLISECOND: 3, MICROSECOND: 6, NANOSECOND: 9 }
  const actual = String(vector.chunks.type)
    .replace('Uint', 'UInt')
    .replace('Utf8', 'String')
    .replace(/Timestamp<(\w+), UTC>/, (_, unit) => `DateTime64(${digits[unit]}, 'UTC')`)
  const isBoolByte = dtype.storage === 'Bool' && actual === 'UInt8'
  if (actual !== dtype.storage && !isBoolByte) throw new Error(`A ${dtype.id} column came from the engine as ${actual}`)
}

/** What was computed in JavaScript must be what the engine computes. */
function checkAgainstEngine(rows, exprs, vectors) {
  if (!exprs.some((expr, i) => formOf(expr) && !(vectors[i] instanceof ArrowVector))) return
  const { optimise } = tuning
  tuning.optimise = false
  try {
    const computed = fetch(rows, exprs).vectors
    for (const [i, expr] of exprs.entries()) checkStorage(computed[i], expr)
    deepStrictEqual(vectors.map(scalarsOf), computed.map(scalarsOf))
  } finally {
    tuning.optimise = optimise
  }
}

function column(vector) {
  const { dtype } = vector
  const described = { dtype: dtype.name, values: scalarsOf(vector).map((value) => cell(value, true)) }
  if (dtype.kind !== 'category') return described
  return { ...described, categories: column(vectorOf(dtype.categories, dtype.values)), ordered: dtype.ordered }
}

const axis = (levels) => levels.map(({ label, vector }) => ({ name: cell(label, true), ...column(vector) }))

function describeHandle(handle) {
  const frame = frameOf(handle)
  const kind = kindOf(handle)
  const fields = kind === 'Index' ? frame.columns : [...frame.index, ...frame.columns]
  const { vectors } = fetch(frame.rows, exprsOf(fields))
  checkAgainstEngine(frame.rows, exprsOf(fields), vectors)
  const filled = fields.map(({ label, expr }, i) => {
    checkStorage(vectors[i], expr)
    return { label, vector: vectors[i] }
  })
  const printed = Object.hasOwn(Object.getPrototypeOf(handle), 'toString') ? handle.toString() : undefined
  if (kind === 'Index') return { kind, index: axis(filled), printed }
  const index = axis(filled.slice(0, frame.index.length))
  const data = vectors.slice(frame.index.length).map(column)
  if (kind === 'Series') return { kind, name: cell(frame.columns[0].label, true), index, data, printed }
  return { kind, columns: axis(headerLevels(frame)), index, data, printed }
}

/** Runs our half of a test and describes its value or its error. */
export async function outcomeOf(run) {
  try {
    return { value: cell(await run(), false) }
  } catch (error) {
    return { error: error.name, message: error.message, stack: error.stack }
  }
}
