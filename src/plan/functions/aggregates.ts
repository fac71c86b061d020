// Each aggregate, once. Reductions, groupby, transform, windows and axis=1 all bind these rows.

import {
  BOOL,
  FLOAT64,
  holdsNumbers,
  INT64,
  intOf,
  isMasked,
  isObject,
  MASKED_BOOL,
  objectOf,
  STR,
  timedeltaOf,
  withMask,
} from '../dtypes.ts'
import { ValueError } from '../errors.ts'
import { aggregate, keyword, literal, mapAggregates, normalised, retyped, settle, sql, withNaN } from '../expr.ts'
import type { Aggregate, Expr, Group } from '../nodes.ts'
import { perGroup, ROW_COUNT } from '../relation.ts'
import { fromTicks } from '../time/functions.ts'
import type { DType } from '../value.ts'
import { cast, converted, truthy } from './cast.ts'
import { allOf, asKey, choose, holds, isMissing, isPresent, isTrue, nanOnly, not, onlyWhere, orElse } from './logic.ts'
import { ticks } from './tables.ts'

export interface AggregateOptions {
  /** Rises with the rows. Asked for only by aggregates that depend on order. */
  readonly ordinal: () => Expr
  /** Set for groups, whose errors and a few dtypes differ. */
  readonly grouped?: boolean
  /** Set when there is always a row to aggregate. */
  readonly neverEmpty?: boolean
  readonly skipna?: boolean
  readonly min_count?: number
  readonly ddof?: number
  readonly dropna?: boolean
  readonly q?: number
  /** Every quantile that is being taken of these values, so that they share one aggregate. */
  readonly among?: readonly number[]
  readonly interpolation?: string
}

/** Builds an expression of unbound aggregates. It may be nullable though its dtype cannot be missing: see `allowGaps`. */
type Row = (values: Expr, options: AggregateOptions) => Expr

const float = sql(FLOAT64)

export const rowCount = (): Expr => sql(INT64)`toInt64(${ROW_COUNT})`
export const countWhere = (condition: Expr): Expr =>
  sql(INT64, false)`toInt64(${aggregate('countIf', [condition], INT64, false)})`
export const count = (values: Expr): Expr => (values.nullable ? countWhere(isPresent(values)) : rowCount())

function refuse(name: string, dtype: DType, { grouped }: AggregateOptions): never {
  if (dtype.kind === 'category' && /m(in|ax)$/.test(name)) {
    if (grouped) throw new TypeError(`Cannot perform ${name} with non-ordered Categorical`)
    throw new TypeError(
      `Categorical is not ordered for operation ${name}\nyou can use .as_ordered() to change the Categorical to an ordered one\n`,
    )
  }
  if (dtype.kind === 'str' && !isObject(dtype)) {
    throw new TypeError(
      grouped
        ? `dtype '${dtype.name}' does not support operation '${name}'`
        : `Cannot perform reduction '${name}' with string dtype`,
    )
  }
  if (grouped && isObject(dtype)) throw new TypeError(`agg function failed [how->${name},dtype->object]`)
  if (grouped && dtype.kind === 'category') {
    const isTotal = ['sum', 'prod', 'skew', 'kurt'].includes(name)
    throw new TypeError(
      isTotal
        ? `category type does not support ${name} operations`
        : `category dtype does not support aggregation '${name}'`,
    )
  }
  if (grouped) throw new TypeError(`${dtype.kind}64 type does not support operation '${name}'`)
  const array = { category: 'Categorical', datetime: 'DatetimeArray', timedelta: 'TimedeltaArray' }[
    dtype.kind as string
  ]
  throw new TypeError(`'${array ?? 'Series'}' with dtype ${dtype.name} does not support operation '${name}'`)
}

/** The values as numbers, or pandas' error for a dtype that has none. */
function numbers(name: string, values: Expr, options: AggregateOptions): Expr {
  if (values.dtype.kind === 'mixed') return cast(values, objectOf(FLOAT64))
  return holdsNumbers(values.dtype) ? values : refuse(name, values.dtype, options)
}

/** Applies `skipna` and `min_count`. */
function withGapRules(row: Row): Row {
  return (values, options) => {
    const { skipna = true, min_count = 0 } = options
    const complete = skipna || !values.nullable ? [] : [holds(countWhere(isMissing(values)), '=', 0)]
    const enough = min_count > 0 ? [holds(count(values), '>=', min_count)] : []
    return onlyWhere(allOf([...complete, ...enough]), row(values, options))
  }
}

/** A float statistic. On the times that `onTimes` names, it is computed on ticks and gives a time or a length of time. */
function statistic(
  name: string,
  build: (floats: Expr, options: AggregateOptions, source: DType) => Expr,
  onTimes?: 'same' | 'length',
): Row {
  return withGapRules((values, options) => {
    const { dtype } = values
    if (onTimes && (dtype.kind === 'datetime' || dtype.kind === 'timedelta')) {
      const result = sql(
        INT64,
        true,
      )`accurateCastOrNull(trunc(${build(converted(ticks(values), FLOAT64), options, dtype)}), 'Int64')`
      return fromTicks(result, onTimes === 'same' ? dtype : timedeltaOf(dtype.unit))
    }
    const result = build(converted(numbers(name, values, options), FLOAT64), options, dtype)
    const type = dtype.storage === 'Float32' ? dtype : withMask(FLOAT64, isMasked(dtype))
    return normalised(converted(result, isObject(dtype) && options.grouped ? objectOf(type) : type))
  })
}

/** A sum that skips missing values without a Nullable state, which is a third slower. */
function total(values: Expr, dtype: DType): Expr {
  return aggregate(
    'sum',
    [
      orElse(
        values,
        literal(values.dtype.kind === 'bool' ? false : 0, values.dtype.kind === 'timedelta' ? INT64 : values.dtype),
      ),
    ],
    dtype,
    false,
  )
}

function sumType(dtype: DType): DType {
  const wide = dtype.kind === 'float' ? dtype : intOf(64, dtype.kind !== 'int' || dtype.signed, isMasked(dtype))
  return isObject(dtype) ? objectOf(wide) : wide
}

/** The values of a group as an array in row order, without the missing ones. */
export function inOrder(values: Expr, { ordinal }: AggregateOptions): Expr {
  const pairs = aggregate(
    'groupArrayIf',
    [sql(values.dtype, false)`(${ordinal()}, assumeNotNull(${values}))`, isPresent(values)],
    values.dtype,
    false,
  )
  return sql(values.dtype, false)`arrayMap(pair -> pair.2, arraySort(pair -> pair.1, ${pairs}))`
}

const sum: Row = (values, options) => {
  const { dtype } = values
  if (dtype.kind === 'str') return sql(dtype, false)`arrayStringConcat(${inOrder(values, options)})`
  if (dtype.kind === 'timedelta') return total(values, dtype)
  const addends = numbers('sum', values, options)
  const type = sumType(addends.dtype)
  const narrow = (wide: Expr) =>
    addends.dtype.kind === 'bool' || type.storage === 'Float32'
      ? sql(type)`${keyword(`to${type.storage}`)}(${wide})`
      : wide
  return type.kind === 'float' ? normalised(narrow(total(addends, type))) : narrow(total(addends, type))
}

const prod: Row = (values, options) => {
  const factors = numbers('prod', values, options)
  const type = sumType(factors.dtype)
  const narrow = keyword(`to${type.storage}`)
  const all = aggregate('groupArray', [factors], type, false)
  if (type.kind === 'float') return normalised(sql(type)`${narrow}(if(empty(${all}), 1, arrayProduct(${all})))`)
  return sql(type)`${narrow}(arrayFold((product, factor) -> product * toInt64(factor), ${all}, toInt64(1)))`
}

/** An aggregate that picks one of the values, and NULL when there is none. */
function picked(name: string, args: Expr[], { neverEmpty }: AggregateOptions): Expr {
  const [values] = args
  const needsNull = !neverEmpty && !values.nullable
  return aggregate(needsNull ? `${name}OrNull` : name, args, values.dtype, needsNull || values.nullable)
}

function extreme(name: 'min' | 'max'): Row {
  return (values, options) => {
    const { dtype } = values
    if (dtype.kind === 'category' && !dtype.ordered) refuse(name, dtype, options)
    if (dtype.kind !== 'mixed') return picked(name, [values], options)
    return aggregate(name === 'min' ? 'argMin' : 'argMax', [values, numbers(name, values, options)], dtype, true)
  }
}

/** `expr` in the row where `key` is least or greatest, even if it is missing there. */
export function atExtreme(name: 'argMin' | 'argMax', expr: Expr, key: Expr, condition: Expr): Expr {
  const found = aggregate(`${name}If`, [sql(expr.dtype, false)`tuple(${expr})`, key, condition], expr.dtype, false)
  return sql(expr.dtype, expr.nullable)`tupleElement(${found}, 1)`
}

function edge(name: 'argMin' | 'argMax'): Row {
  return (values, options) => {
    if (options.skipna === false) return atExtreme(name, values, options.ordinal(), literal(true))
    return withGapRules(() => picked(name, [values, options.ordinal()], options))(values, options)
  }
}

/** `label` at the first least or greatest value. Unspecified when every value is missing. */
export function labelOfExtreme(name: 'min' | 'max', values: Expr, label: Expr, options: AggregateOptions): Expr {
  if (options.grouped && values.dtype.kind === 'category' && !values.dtype.ordered)
    refuse(`idx${name}`, values.dtype, options)
  const ranked = values.dtype.kind === 'mixed' ? numbers(name, values, options) : values
  const tieBreak = name === 'min' ? options.ordinal() : sql(INT64)`-${options.ordinal()}`
  return atExtreme(
    name === 'min' ? 'argMin' : 'argMax',
    label,
    sql(STR, false)`(assumeNotNull(${ranked}), ${tieBreak})`,
    isPresent(values),
  )
}

/** Aggregates floats that are present. Skipping NaN by a condition spares the Nullable state. */
function ofPresent(name: string, floats: Expr, parameters = ''): Expr {
  const raw = nanOnly(floats)
  return raw
    ? aggregate(`${name}If${parameters}`, [raw, isPresent(floats)], FLOAT64, false)
    : aggregate(name + parameters, [floats], FLOAT64)
}

function variance(floats: Expr, { ddof = 1 }: AggregateOptions): Expr {
  const n = count(floats)
  return float`if(${n} > ${ddof}, ${ofPresent('varPopStable', floats)} * ${n} / (${n} - ${ddof}), nan)`
}

// Two of these can still be subtracted.
const HUGE = 8e307
const FROM_HUGE = 1e302

/** The engine's interpolation makes NaN of a value beside an infinity, so infinities go in as huge numbers. */
function quantile(floats: Expr, options: AggregateOptions, dtype: DType): Expr {
  if (dtype.kind !== 'float' || (options.interpolation ?? 'linear') !== 'linear') return finiteQuantile(floats, options)
  const raw = withNaN(floats)
  const clamped = float`if(isInfinite(${raw}), sign(${raw}) * ${HUGE}, ${raw})`
  const result = finiteQuantile(raw !== settle(floats) ? normalised(clamped) : clamped, options)
  const infinities = countWhere(isTrue(sql(BOOL)`isInfinite(${raw})`))
  const isTouched = sql(BOOL)`${infinities} > 0 AND (abs(${result}) > ${FROM_HUGE} OR ${infinities} = ${count(floats)})`
  return float`if(${isTouched}, ${result} * inf, ${result})`
}

function finiteQuantile(floats: Expr, { q = 0.5, among, interpolation = 'linear' }: AggregateOptions): Expr {
  if (!(q >= 0 && q <= 1)) throw new ValueError('percentiles should all be in the interval [0, 1]')
  if (interpolation === 'linear' && among?.includes(q) && among.every((other) => other >= 0 && other <= 1)) {
    const all = ofPresent('quantilesExactInclusive', floats, `(${among.map(Number)})`)
    return sql(FLOAT64, false)`${all}[${among.indexOf(q) + 1}]`
  }
  if (interpolation === 'linear') return ofPresent('quantileExactInclusive', floats, `(${Number(q)})`)
  const sorted = float`arraySort(${ofPresent('groupArray', floats)})`
  const at = (rounding: string) =>
    float`${sorted}[toInt64(${keyword(rounding)}((${count(floats)} - 1) * ${literal(q, FLOAT64)})) + 1]`
  const choices: Record<string, () => Expr> = {
    lower: () => at('floor'),
    higher: () => at('ceil'),
    nearest: () => at('roundBankers'),
    midpoint: () => float`(${at('floor')} + ${at('ceil')}) / 2`,
  }
  if (!Object.hasOwn(choices, interpolation)) throw new ValueError(`'${interpolation}' is not a valid interpolation`)
  return float`if(${count(floats)} > 0, ${choices[interpolation]()}, nan)`
}

/** The engine's skew and kurtosis use raw moments, which lose every digit when the mean is far from 0. */
function centred(name: 'skewPop' | 'kurtPop', floats: Expr): Expr {
  const all = aggregate('groupArray', [floats], FLOAT64, false)
  return sql(
    FLOAT64,
    false,
  )`arrayReduce(${name}, arrayMap((value, mean) -> value - mean, ${all}, arrayWithConstant(length(${all}), arrayAvg(${all}))))`
}

function shape(floats: Expr, least: number, formula: (n: Expr) => Expr): Expr {
  const n = count(floats)
  return float`if(${n} < ${least} OR ${ofPresent('min', floats)} = ${ofPresent('max', floats)}, nan, ${formula(n)})`
}

function truth(name: 'any' | 'all'): Row {
  return (values, options) => {
    const { dtype } = values
    if (dtype.kind === 'datetime' || dtype.kind === 'category') refuse(name, dtype, options)
    const skips = options.skipna !== false
    // Unless skipped, NaN is true, and NA leaves the answer open.
    const truths = skips || isMasked(dtype) ? truthy(values) : cast(values, BOOL)
    const decisive = holds(countWhere(orElse(name === 'any' ? truths : not(truths), literal(false))), '>', 0)
    const answer = retyped(name === 'any' ? decisive : not(decisive), isMasked(dtype) ? MASKED_BOOL : BOOL)
    return skips || !isMasked(dtype)
      ? answer
      : choose(decisive, answer, onlyWhere(holds(countWhere(isMissing(values)), '=', 0), answer))
  }
}

const counted = (expr: Expr, values: Expr): Expr => retyped(expr, withMask(INT64, isMasked(values.dtype)))

export const AGGREGATES = {
  size: (values, { grouped }) => (grouped ? counted(rowCount(), values) : rowCount()),
  count: (values, { grouped }) =>
    grouped && values.dtype.kind !== 'str' ? counted(count(values), values) : count(values),
  nunique: (values, { dropna = true }) => {
    const distinct = sql(INT64, false)`toInt64(${aggregate('uniqExact', [asKey(values)], INT64)})`
    return dropna || !values.nullable ? distinct : sql(INT64)`${distinct} + (${countWhere(isMissing(values))} > 0)`
  },
  sum: withGapRules(sum),
  prod: withGapRules(prod),
  min: withGapRules(extreme('min')),
  max: withGapRules(extreme('max')),
  first: edge('argMin'),
  last: edge('argMax'),
  any: truth('any'),
  all: truth('all'),
  mean: statistic('mean', (floats) => ofPresent('avg', floats), 'same'),
  median: statistic('median', (floats, options, dtype) => quantile(floats, { ...options, q: 0.5 }, dtype), 'same'),
  quantile: (values, options) => {
    const result = statistic('quantile', quantile, 'same')(values, options)
    const picksOne = ['lower', 'higher', 'nearest'].includes(options.interpolation ?? '')
    return picksOne && values.dtype.kind === 'int'
      ? sql(values.dtype, true)`accurateCastOrNull(${result}, ${values.dtype.storage})`
      : result
  },
  var: statistic('var', variance),
  std: statistic('std', (floats, options) => float`sqrt(${variance(floats, options)})`, 'length'),
  sem: statistic('sem', (floats, options) => float`sqrt(${variance(floats, options)} / ${count(floats)})`),
  skew: statistic('skew', (floats) =>
    shape(floats, 3, (n) => float`${centred('skewPop', floats)} * sqrt(${n} * (${n} - 1)) / (${n} - 2)`),
  ),
  kurt: statistic('kurt', (floats) =>
    shape(
      floats,
      4,
      (n) => float`((${n} + 1) * (${centred('kurtPop', floats)} - 3) + 6) * (${n} - 1) / (${n} - 2) / (${n} - 3)`,
    ),
  ),
} satisfies Record<string, Row>

export type AggregateName = keyof typeof AGGREGATES

export const isAggregateName = (name: unknown): name is AggregateName =>
  typeof name === 'string' && Object.hasOwn(AGGREGATES, name)

/** Binds a row of the table across columns of one dtype, for `axis=1`. `build` also gets each column's position. */
export function acrossColumns(columns: readonly Expr[], build: (values: Expr, position: Expr) => Expr): Expr {
  // The same nullability gives every column's expression the same shape.
  const nullable = columns.some((column) => column.nullable)
  const built = columns.map((column, i) => build(sql(column.dtype, nullable)`${settle(column)}`, literal(i)))
  const leaves = built.map((expr) => {
    const found: Aggregate[] = []
    mapAggregates(expr, (leaf) => found[found.push(leaf) - 1])
    return found
  })
  return mapAggregates(built[0], (leaf) => {
    const at = leaves[0].indexOf(leaf)
    if (leaf.args.length === 0) return literal(columns.length)
    const arrays = leaf.args.map((_, i) => sql(STR)`[${leaves.map((own) => own[at].args[i])}]`)
    return sql(leaf.dtype, leaf.nullable)`arrayReduce(${leaf.name}, ${arrays})`
  })
}

/** Gives a function from a position to each group's value there, which is NULL where no row has that position. One pass serves all. */
export function spreadByPosition(groups: Group, values: Expr, position: Expr): (position: number) => Expr {
  const slots = perGroup(
    groups,
    aggregate(
      'groupArrayInsertAt',
      [sql(STR, false)`tuple(toNullable(${values}))`, sql(INT64, false)`toUInt32(assumeNotNull(${position}))`],
      STR,
      false,
    ),
  )
  return (at) => sql(values.dtype, true)`tupleElement(${slots}[${at + 1}], 1)`
}

/** The covariance of two float columns, over the rows that have both. */
export function covariance(x: Expr, y: Expr, ddof = 1): Expr {
  const n = countWhere(allOf([isPresent(x), isPresent(y)]))
  return normalised(
    float`if(${n} > ${ddof}, ${aggregate('covarPopStable', [x, y], FLOAT64)} * ${n} / (${n} - ${ddof}), nan)`,
  )
}

/** Pearson's correlation of two float columns, over the rows that have both. */
export function correlation(x: Expr, y: Expr): Expr {
  const raw = aggregate('corrStable', [x, y], FLOAT64)
  return float`if(isFinite(${raw}), greatest(least(${raw}, 1), -1), ${literal(null, FLOAT64)})`
}
