// Putting new values into a column, whose dtype changes only if a value that does not fit is really used.

import {
  BOOL,
  commonDType,
  FLOAT64,
  holdsNumbers,
  isMasked,
  isNumeric,
  isObject,
  sameDType,
  withMissing,
} from '../dtypes.ts'
import { constantOf, deferred, literal, matched, maxWeight, settle, sql } from '../expr.ts'
import { asLabelOf, fits } from '../infer.ts'
import type { Expr } from '../nodes.ts'
import { labelText } from '../scalars.ts'
import type { DType } from '../value.ts'
import { cast, converted } from './cast.ts'
import { isWeak } from './compare.ts'
import { allOf, anyOf, choose, FALSE, isMissing, isPresent, not, orElse, type Probe } from './logic.ts'
import { isIn } from './tables.ts'

/** `value` in the column's own dtype, and the rows where that would lose something. */
function narrowed(value: Expr, dtype: DType): { value: Expr; loses: Expr } | undefined {
  const constant = constantOf(value)
  if (constant !== undefined) {
    const read = asLabelOf(constant, dtype)
    return fits(read, dtype) ? { value: literal(read, dtype), loses: FALSE } : undefined
  }
  const from = value.dtype
  if (sameDType(from, dtype)) return { value, loses: FALSE }
  if (dtype.kind === 'category')
    return { value: cast(value, dtype), loses: not(isIn(value, [...dtype.categories, null])) }
  const isNumber = (type: DType) => holdsNumbers(type) && type.kind !== 'bool' && !isObject(type)
  if (!isNumber(from) || !isNumber(dtype)) {
    if (from.kind === 'bool' && dtype.kind === 'bool' && !dtype.na)
      return { value: matched(converted(value, dtype), false), loses: isMissing(value) }
    const keepsType = sameDType(commonDType([dtype, from]), dtype) || (from.kind === 'str' && dtype.kind === 'str')
    if (keepsType) return { value: cast(value, dtype), loses: FALSE }
    return dtype.na ? { value: literal(null, dtype), loses: isPresent(value) } : undefined
  }
  if (dtype.storage === 'Float64') return { value: converted(value, dtype), loses: FALSE }
  const exact = sql(dtype, true)`accurateCastOrNull(${value}, ${dtype.storage})`
  if (!dtype.na) return { value: matched(exact, false), loses: isMissing(exact) }
  return { value: exact, loses: allOf([isPresent(value), isMissing(exact)]) }
}

function widened(dtype: DType, value: Expr): DType {
  if (constantOf(value) === null) return withMissing(dtype)
  if (isWeak(value) && dtype.kind === 'int' && value.dtype.kind === 'float') return FLOAT64
  return commonDType([dtype, value.dtype])
}

function refusal(dtype: DType, value: Expr): TypeError {
  const constant = constantOf(value)
  const shown = constant === undefined ? 'values' : constant === null ? 'nan' : labelText(constant)
  if (dtype.kind === 'category')
    return new TypeError(`Cannot setitem on a Categorical with a new category (${shown}), set the categories first`)
  if (constant === undefined && dtype.kind === 'int' && isMasked(dtype) && value.dtype.kind === 'float')
    return new TypeError(`cannot safely cast non-equivalent object to ${dtype.name.toLowerCase()}`)
  const advice =
    dtype.kind === 'str'
      ? `. Value should be a string or missing value, got '${isWeak(value) ? value.dtype.kind : 'Series'}' instead.`
      : ''
  return new TypeError(`Invalid value '${shown}' for dtype '${dtype.name}'${advice}`)
}

/**
 * `column`, with `value` where `condition` holds. A value that does not fit widens the dtype, as in `where`;
 * when `strict`, as in `loc`, only a missing value may do so, and any other is a TypeError. `judged` picks the rows whose values count for that.
 */
export function replaced(
  column: Expr,
  condition: Expr,
  unsettled: Expr,
  probe: Probe,
  strict = false,
  judged = condition,
): Expr {
  return put(column, judged, unsettled, probe, strict, (old, value) => choose(condition, value, old))
}

/** `column`, with `value` where it is missing. */
export function filled(column: Expr, value: Expr, probe: Probe): Expr {
  return column.nullable ? put(column, isMissing(column), value, probe, false, orElse) : column
}

function put(
  column: Expr,
  condition: Expr,
  unsettled: Expr,
  probe: Probe,
  strict: boolean,
  merge: (old: Expr, value: Expr) => Expr,
): Expr {
  const { dtype } = column
  const value = settle(unsettled)
  const narrow = narrowed(value, dtype)
  const wider = (): Expr => {
    const wide = widened(dtype, value)
    return merge(cast(column, wide), cast(value, wide))
  }
  // For plain numbers pandas judges the whole of `value`, even where it is not used. They cannot hold `pd.NA`.
  const judgesWhole = !strict && isNumeric(dtype) && !isMasked(dtype) && constantOf(value) === undefined
  const misfits =
    narrow && judgesWhole ? anyOf([narrow.loses, isMasked(value.dtype) ? isMissing(value) : FALSE]) : FALSE
  if (narrow?.loses === FALSE && misfits === FALSE) return merge(column, narrow.value)
  const neverWidens = dtype.kind === 'category' || (isMasked(dtype) && dtype.kind !== 'str')
  const decide = (): Expr => {
    if (narrow && misfits !== FALSE) return probe(misfits) && probe(condition) ? wider() : merge(column, narrow.value)
    if (!probe(narrow ? allOf([condition, narrow.loses]) : condition))
      return narrow ? merge(column, narrow.value) : column
    const onlyGaps = () =>
      dtype.kind === 'int' &&
      !dtype.na &&
      !probe(allOf([condition, isPresent(value), narrow?.loses ?? literal(true, BOOL)]))
    if (neverWidens || (strict && !isObject(dtype) && !onlyGaps())) throw refusal(dtype, value)
    return wider()
  }
  // An error must come at the call.
  return strict || neverWidens ? decide() : deferred(decide, maxWeight([column, condition, value]))
}
