// Users' arrays, Series and dtype names as parts of a plan.

import {
  categoryOf,
  dtypeById,
  FLOAT64,
  floatOf,
  INT64,
  intOf,
  isObject,
  MIXED,
  objectOf,
  parseDType,
  STR,
} from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { deferred, literal, operand, retyped, sql } from '../../plan/expr.ts'
import {
  exprsOf,
  type Filled,
  type Frame,
  frameOfVectors,
  type Header,
  type Label,
  mapColumns,
  PLAIN_HEADER,
} from '../../plan/frame.ts'
import { cast, decoded } from '../../plan/functions/cast.ts'
import { asKey, choose, holds, isPresent, onlyWhere } from '../../plan/functions/logic.ts'
import { boxed, sortKeys, typedIdIn, typedPayload } from '../../plan/functions/mixed.ts'
import { asLabelOf, fits, inferDType, inferVector, scalarsOf, toScalar, vectorOf } from '../../plan/infer.ts'
import type { Expr, Relation, Rows } from '../../plan/nodes.ts'
import { filter, group } from '../../plan/relation.ts'
import { compareScalars, isInteger, isMissingValue, isTuple, keyOf, repr } from '../../plan/scalars.ts'
import { fromTicks, timeColumnText } from '../../plan/time/functions.ts'
import { periodKind } from '../../plan/time/period.ts'
import { Timedelta } from '../../plan/time/timedelta.ts'
import type { DType, Scalar, Vector } from '../../plan/value.ts'
import { sameRows } from '../../plan/window.ts'
import { count, exists, fetch } from '../../runtime/look.ts'
import { byPosition, reindexedLike } from './align.ts'
import { isListLike } from './args.ts'
import { frameOf, isDataFrame, isHandle, isSeries } from './handle.ts'
import { headerFrom, labelsFrom } from './labels.ts'

/** Categories and their order. Without categories, they come from the data. */
export class CategoricalDtype {
  readonly name = 'category'

  constructor(
    readonly values: Vector | undefined,
    readonly ordered: boolean,
  ) {
    const categories = values ? scalarsOf(values) : []
    if (categories.includes(null)) throw new ValueError('Categorical categories cannot be null')
    if (new Set(categories.map(keyOf)).size < categories.length)
      throw new ValueError('Categorical categories must be unique')
  }

  toString(): string {
    return this.name
  }
}

/** A dtype as users name it. */
export type DTypeLike = string | CategoricalDtype

/** Like `parseDType`, with every spelling of a period's frequency. */
export function dtypeNamed(name: string): DType {
  const freq = /^[pP]eriod\[(.+)\]$/.exec(name)?.[1]
  return freq ? periodKind(freq).dtype : parseDType(name)
}

const TYPED_ARRAYS: Readonly<Record<string, DType>> = {
  Float64Array: FLOAT64,
  Float32Array: floatOf(32),
  BigInt64Array: intOf(64),
  BigUint64Array: intOf(64, false),
  ...Object.fromEntries(
    [8, 16, 32].flatMap((bits) => [
      [`Int${bits}Array`, intOf(bits)],
      [`Uint${bits}Array`, intOf(bits, false)],
    ]),
  ),
}

/** Copies a list of values. A Series or Index is fetched. */
export function toVector(values: Iterable<unknown>): Vector {
  if (isDataFrame(values)) throw new ValueError('Data must be 1-dimensional')
  if (isHandle(values)) {
    const { rows, columns } = frameOf(values)
    const { vectors } = fetch(rows, exprsOf(columns))
    return vectors.length === 1 ? vectors[0] : vectorOf(labelsFrom(vectors), MIXED)
  }
  if (ArrayBuffer.isView(values)) return vectorOf(Array.from(values, toScalar), TYPED_ARRAYS[values.constructor.name])
  return inferVector(Array.isArray(values) ? values : [...values])
}

/** The values of a list, Series or Index. Unlike a vector, it keeps each one's own type. */
export function toScalars(values: Iterable<unknown>): Scalar[] {
  return isHandle(values) ? scalarsOf(toVector(values)) : Array.from(values, toScalar)
}

// The engine is quicker at converting many values, but a few are not worth its work in every later query.
const MAX_CONVERTED = 1000

/** ISO text or a count of ticks as the time that `dtype` holds. Other values pass through. */
function asTimeOf(value: Scalar, dtype: DType): Scalar {
  if (dtype.kind === 'timedelta' && Number.isSafeInteger(value))
    return new Timedelta(BigInt(value as number), dtype.unit)
  return typeof value === 'string' && /^\d{4}-\d\d(-|$)/.test(value) ? asLabelOf(value, dtype) : value
}

/** Whole numbers stay integers beside a gap, which a later cast could not tell. */
function asCategories(list: readonly unknown[]): Vector {
  const vector = inferVector(list)
  const isText = vector.dtype.kind === 'str' && list.length <= MAX_CONVERTED
  const hasIntegers =
    vector.dtype.kind === 'float' &&
    list.some(isInteger) &&
    list.every((value) => isInteger(value) || isMissingValue(value))
  if (!isText && !hasIntegers) return vector
  const values = list.map(toScalar)
  const categories = [...new Set(values)].filter((value) => value !== null).sort(compareScalars)
  return vectorOf(values, categoryOf(categories, inferDType(categories)))
}

/** Like `toVector`, in the dtype asked for when every value fits it. Otherwise `convertTo` must follow. */
export function toVectorAs(values: Iterable<unknown>, spec: DTypeLike | undefined): Vector {
  if (typeof spec !== 'string') return toVector(values)
  if (spec === 'category') return Array.isArray(values) ? asCategories(values) : toVector(values)
  const list = isHandle(values) ? values : [...values]
  const dtype = dtypeNamed(spec)
  const scalars = toScalars(list)
  if (dtype !== MIXED) {
    const read = scalars.length > MAX_CONVERTED ? scalars : scalars.map((value) => asTimeOf(value, dtype))
    return read.every((value) => fits(value, dtype)) ? vectorOf(read, dtype) : toVector(list)
  }
  const present = scalars.filter((value) => value !== null)
  const inferred = vectorOf(present).dtype
  const held = present.every((value) => fits(value, objectOf(inferred))) ? inferred : MIXED
  return vectorOf(scalars, objectOf(held, Array.isArray(list) && list.some(Number.isNaN) ? 'NaN' : 'None'))
}

/** A list as a frame whose columns are index levels. Arrays in it are tuples, and make several levels. */
export function toLevels(labels: Iterable<unknown>): Frame {
  if (isHandle(labels) && !isDataFrame(labels)) return frameOf(labels)
  const list = ArrayBuffer.isView(labels) ? labels : [...labels]
  const [first] = list
  if (
    !Array.isArray(first) ||
    !Array.isArray(list) ||
    !list.every((item) => isTuple(item) && item.length === first.length)
  ) {
    return frameOfVectors([{ label: null, vector: toVector(list) }])
  }
  return frameOfVectors(
    first.map(
      (_, level): Filled => ({ label: null, vector: inferVector(list.map((item) => (item as unknown[])[level])) }),
    ),
  )
}

/** A list or Index as column labels. */
export function toHeader(labels: Iterable<unknown>): { labels: Label[]; header: Header } {
  const { rows, columns } = toLevels(labels)
  const isPlain = !isHandle(labels) && columns.length === 1
  return {
    labels: labelsFrom(fetch(rows, exprsOf(columns)).vectors),
    header: isPlain ? PLAIN_HEADER : headerFrom(columns),
  }
}

/** The distinct values that are not missing, in ascending order. */
export function distinctSorted(relation: Relation, expr: Expr): Vector {
  const groups = group(expr.nullable ? filter(relation, isPresent(expr)) : relation, [asKey(expr)])
  return fetch({ relation: groups, order: sortKeys(groups.key[0]) }, groups.key).vectors[0]
}

/** Mixed values with each time replaced by its text. The SQL for that depends on the dtypes that occur. */
function withTimesAsText(relation: Relation, mixed: Expr): Expr {
  const id = typedIdIn(mixed)
  return scalarsOf(distinctSorted(relation, id)).reduce<Expr>((rest, name) => {
    const dtype = dtypeById(name as string) as DType
    if (dtype.storage === 'String') return rest
    const isOne = holds(id, '=', literal(name))
    const ticks = onlyWhere(isOne, sql(INT64)`toInt64OrZero(${typedPayload(mixed)})`)
    const time = dtype.kind === 'datetime' ? fromTicks(ticks, dtype) : retyped(ticks, dtype)
    return choose(isOne, boxed(cast(time, STR), mixed.dtype), rest)
  }, mixed)
}

/** `astype` for one column. */
export function convertTo(relation: Relation, expr: Expr, spec: DTypeLike): Expr {
  if (spec instanceof CategoricalDtype || spec === 'category') {
    const { values, ordered } = spec === 'category' ? { values: undefined, ordered: undefined } : spec
    if (values) return cast(expr, categoryOf(scalarsOf(values), values.dtype, ordered))
    return deferred(() => {
      const { dtype } = expr
      if (dtype.kind === 'category') return retyped(expr, { ...dtype, ordered: ordered ?? dtype.ordered })
      const categories = distinctSorted(relation, expr)
      return cast(expr, categoryOf(scalarsOf(categories), categories.dtype, ordered))
    }, expr.weight)
  }
  if (typeof spec !== 'string') throw new TypeError(`Cannot interpret ${repr(spec)} as a data type`)
  const dtype = dtypeNamed(spec)
  // How much of the clock a time shows depends on the whole column.
  if (dtype.kind === 'str' && 'unit' in expr.dtype)
    return deferred(() => timeColumnText(expr, dtype, (condition) => exists(relation, condition)), expr.weight)
  if (dtype.kind === 'str' && expr.dtype.kind === 'mixed')
    return deferred(() => cast(withTimesAsText(relation, expr), dtype), expr.weight)
  if (dtype !== MIXED) return cast(expr, dtype)
  const values = decoded(expr)
  return isObject(values.dtype) ? values : retyped(values, objectOf(values.dtype, values.dtype.na))
}

export function convertFrame(frame: Frame, spec: DTypeLike | undefined): Frame {
  return spec === undefined ? frame : mapColumns(frame, (expr) => convertTo(frame.rows.relation, expr, spec))
}

const wrongLength = (given: number, wanted: number) =>
  new ValueError(`Length of values (${given}) does not match length of index (${wanted})`)

/** The columns of `source` beside `rows`, by position. */
export function positional(
  rows: Rows,
  source: Frame,
  mismatch: (given: number, wanted: number) => Error = wrongLength,
): Expr[] {
  if (!sameRows(rows, source.rows)) {
    const [given, wanted] = [count(source.rows.relation), count(rows.relation)]
    if (given !== wanted) throw mismatch(given, wanted)
  }
  return byPosition(rows, source.rows, exprsOf(source.columns))
}

/** A list, Index or Series as a frame of one column, with nothing fetched. */
export function toColumn(values: Iterable<unknown>): Frame {
  if (isHandle(values) && !isDataFrame(values) && frameOf(values).columns.length === 1) return frameOf(values)
  return frameOfVectors([{ label: null, vector: toVector(values) }])
}

/** A value for each row of a frame: a Series by label, a list or Index by position, and anything else as a constant. */
export function valuesFor(frame: Frame, value: unknown, mismatch?: (given: number, wanted: number) => Error): Expr {
  if (isSeries(value)) return reindexedLike(frame, frameOf(value)).columns[0].expr
  return isListLike(value) ? positional(frame.rows, toColumn(value), mismatch)[0] : operand(toScalar(value))
}

/** pandas calls a function given in place of a value with the frame itself. */
export function resolved(value: unknown, handle: unknown): unknown {
  if (typeof value !== 'function') return value
  // A method of ours in this place is a column that was hidden by its name.
  return Object.getPrototypeOf(value) === Function.prototype || value.constructor !== Function
    ? value(handle)
    : toScalar(value)
}
