// Values to other values, through a dict, a Series or a callback.

import {
  categoryOf,
  commonDType,
  FLOAT64,
  intOf,
  isMasked,
  isNumeric,
  withMask,
  withMissing,
} from '../../plan/dtypes.ts'
import { InvalidIndexError } from '../../plan/errors.ts'
import { deferred, derive, literal, matched, retyped } from '../../plan/expr.ts'
import { exprsOf, type Frame, mapColumns, seriesOver } from '../../plan/frame.ts'
import { allowGaps, cast } from '../../plan/functions/cast.ts'
import { choose, isMissing, isPresent, orElse } from '../../plan/functions/logic.ts'
import { boxedTuple } from '../../plan/functions/mixed.ts'
import { positionIn, valueAt } from '../../plan/functions/tables.ts'
import {
  asLabelOf,
  dtypeOfScalar,
  fits,
  inferDType,
  inferVector,
  scalarsOf,
  toScalar,
  toUser,
  vectorOf,
} from '../../plan/infer.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { isPlainObject, keyOf, labelText, typeName } from '../../plan/scalars.ts'
import type { DType, DTypeOf, Scalar, Vector } from '../../plan/value.ts'
import { exists } from '../../runtime/look.ts'
import { hasUniqueIndex, keyPairs, linked } from '../core/align.ts'
import { type Args, entriesOf, isDict, named, oneOf, refuse, required } from '../core/args.ts'
import { callEach, computeInJavaScript } from '../core/callbacks.ts'
import { EVERY_KIND, frameOf, install, isDataFrame, isIndex, isSeries, like } from '../core/handle.ts'
import { distinctSorted } from '../core/inputs.ts'
import { fromPropertyKey } from '../core/labels.ts'
import { seriesEntries } from '../core/pairs.ts'
import type { Cell, Dict, Mapped, Series } from '../core/types.ts'
import { elementwiseFunctions } from '../text/numpy/elementwise.ts'
import { cellAt } from './convert.ts'

export type Pairs = readonly (readonly [from: Scalar, to: Scalar])[]

/** A dict whose keys are values of a dtype. */
export function valuePairs(mapper: Dict<unknown> | Series, dtype: DType): Pairs {
  if (isSeries(mapper)) return seriesEntries(frameOf(mapper))
  return entriesOf(mapper).flatMap(([key, value]) => {
    const from = mapper instanceof Map ? toScalar(key) : fromPropertyKey(key as string, dtype)
    // Among mixed values, the key '1' stands for the text and for the number.
    const twin = dtype.kind === 'mixed' && !(mapper instanceof Map) ? fromPropertyKey(key as string, FLOAT64) : from
    return [...new Set([from, twin])].map((form) => [asLabelOf(form, dtype), toScalar(value)] as const)
  })
}

/** The mapped value, with gaps where the dict has no entry. */
function mapWithPairs(rows: Rows, expr: Expr, pairs: Pairs): Expr {
  if (pairs.length === 0) return literal(null, FLOAT64)
  const targets = vectorOf(pairs.map(([, to]) => to))
  const found = positionIn(
    expr,
    pairs.map(([from]) => from),
  )
  return allowGaps(valueAt(found, scalarsOf(targets), targets.dtype), () => exists(rows.relation, isMissing(found)))
}

/**
 * The mapped value, or the old one where the dict has no entry. The dtype changes only for a replacement that is used.
 * With `reinfer`, a column whose every value is replaced takes the dtype of the replacements.
 */
export function substituted({ rows }: Frame, expr: Expr, pairs: Pairs, reinfer = false): Expr {
  const build = (used: Pairs, dtype: DType): Expr => {
    const found = positionIn(
      expr,
      used.map(([from]) => from),
    )
    const value = valueAt(
      found,
      used.map(([, to]) => to),
      dtype,
    )
    return matched(
      choose(isPresent(found), value, cast(expr, dtype)),
      expr.nullable || used.some(([, to]) => to === null),
    )
  }
  if (pairs.length === 0) return expr
  if (pairs.every(([, to]) => fits(to, expr.dtype))) return build(pairs, expr.dtype)
  return deferred(() => {
    const found = positionIn(
      expr,
      pairs.map(([from]) => from),
    )
    const used = scalarsOf(distinctSorted(rows.relation, found)).map((at) => pairs[Number(at)])
    const misfits = used.map(([, to]) => to).filter((to) => !fits(to, expr.dtype))
    if (misfits.length === 0) return used.length === 0 ? expr : build(used, expr.dtype)
    if (expr.dtype.kind === 'category')
      throw new TypeError(
        `Cannot setitem on a Categorical with a new category (${labelText(misfits[0])}), set the categories first`,
      )
    if (reinfer && !exists(rows.relation, isMissing(found))) return mapWithPairs(rows, expr, used)
    const common = commonDType([expr.dtype, ...misfits.filter((to) => to !== null).map(dtypeOfScalar)])
    return build(used, misfits.includes(null) ? withMissing(common) : common)
  }, expr.weight)
}

/** The results for a nullable column, which are nullable too, and keep its width where they fit. */
function nullableVector(results: readonly unknown[], source: DType): Vector {
  const values = results.map(toScalar)
  const present = values.filter((value) => value !== null)
  const dtype = inferDType(present)
  if (present.length === 0 || (dtype.kind === source.kind && present.every((value) => fits(value, source))))
    return vectorOf(values, source)
  return isNumeric(dtype) ? vectorOf(values, withMask(dtype)) : vectorOf(values)
}

/** Calls a function on each value, now. */
export function mapWithCallback(rows: Rows, expr: Expr, callback: (value: Cell) => unknown, skipMissing = false): Expr {
  return computeInJavaScript(rows, [expr], ({ vectors: [vector], length }) => {
    if (length === 0) return [vector]
    const results = callEach(length, (row) =>
      skipMissing && vector.get(row) === null ? Number.NaN : callback(cellAt(vector, row)),
    )
    return [isMasked(vector.dtype) ? nullableVector(results, vector.dtype) : inferVector(results)]
  })[0]
}

/** A categorical stays one when its categories map to distinct values. */
function mapCategories(expr: Expr, dtype: DTypeOf<'category'>, map: (category: Scalar) => unknown): Expr {
  const mapped = inferVector(dtype.categories.map(map))
  const values = scalarsOf(mapped)
  if (!mapped.hasMissing && new Set(values.map(keyOf)).size === values.length)
    return retyped(expr, categoryOf(values, mapped.dtype, dtype.ordered))
  return valueAt(expr, values, mapped.dtype)
}

type Mapper = Dict | Series | ((value: Cell) => unknown)

function mapValues(frame: Frame, expr: Expr, mapper: Mapper, skipMissing: boolean): Expr {
  const { rows } = frame
  const { dtype } = expr
  if (dtype.kind === 'category') {
    const table =
      typeof mapper === 'function'
        ? undefined
        : new Map(valuePairs(mapper, dtype).map(([from, to]) => [keyOf(from), to]))
    const map = (category: Scalar) =>
      typeof mapper === 'function' ? mapper(toUser(category)) : table?.get(keyOf(category))
    const hasGaps = () => exists(rows.relation, isMissing(expr))
    const mapsGaps = !skipMissing && (table ? table.has(keyOf(null)) : true) && hasGaps()
    const ofGap = mapsGaps ? toScalar(map(null)) : null
    if (ofGap === null) return allowGaps(mapCategories(expr, dtype, map), hasGaps)
    const values = inferVector([...dtype.categories.map(map), ofGap])
    const code = orElse(retyped(expr, intOf(32), true), literal(dtype.categories.length, intOf(32)))
    return valueAt(code, scalarsOf(values), values.dtype)
  }
  if (typeof mapper === 'function') return mapWithCallback(rows, expr, mapper, skipMissing)
  const found = lookedUp(rows, expr, mapper, skipMissing)
  if (!isMasked(dtype)) return found
  return derive(found, (values) => (isNumeric(values.dtype) ? retyped(values, withMask(values.dtype)) : values))
}

function lookedUp(rows: Rows, expr: Expr, mapper: Dict | Series, skipMissing: boolean): Expr {
  if (!isSeries(mapper))
    return mapWithPairs(
      rows,
      expr,
      valuePairs(mapper, expr.dtype).filter(([from]) => !skipMissing || from !== null),
    )
  const table = frameOf(mapper)
  if (!hasUniqueIndex(table)) throw new InvalidIndexError('Reindexing only valid with uniquely valued Index objects')
  return linked(
    rows,
    { table: table.rows.relation, on: keyPairs([expr], exprsOf(table.index)) },
    exprsOf(table.columns),
  )[0]
}

class Mapping {
  /** Maps each value through a dict or a Series, in SQL, or through a function, which runs at once. */
  map(...args: Args<{ func?: Mapper; na_action?: 'ignore' | null }, ['func', 'na_action']>): Mapped<this> {
    const {
      func,
      na_action = null,
      ...rest
    } = named(
      args,
      ['func', 'na_action'],
      !(
        isPlainObject(args[0]) &&
        (typeof args[0].func === 'function' || isDict(args[0].func) || isSeries(args[0].func))
      ),
    )
    refuse(rest)
    oneOf(na_action, ['ignore', null], `na_action must either be 'ignore' or None, ${na_action} was passed`)
    const mapper = required(func, 'func')
    if (typeof mapper !== 'function' && (isDataFrame(this) || !(isDict(mapper) || isSeries(mapper))))
      throw new TypeError(`'${typeName(mapper)}' object is not callable`)
    if (elementwiseFunctions.has(mapper)) return (mapper as (values: unknown) => Cell)(this)
    const frame = frameOf(this)
    const values =
      isIndex(this) && frame.columns.length > 1 ? seriesOver(frame, boxedTuple(exprsOf(frame.columns))) : frame
    return like(
      this,
      mapColumns(values, (expr) => mapValues(frame, expr, mapper, na_action === 'ignore')),
    )
  }
}

declare module '../core/types.ts' {
  interface CommonApi extends Mapping {}
}

install(EVERY_KIND, Mapping)
