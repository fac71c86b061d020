// Testing and changing values one by one.

import { BOOL, commonDType, isMasked, MASKED_BOOL } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { aggregate, constantOf, literal, operand, retyped, settle } from '../../plan/expr.ts'
import { exprsOf, type Frame, labelsOf, mapColumns, seriesOver, withColumns } from '../../plan/frame.ts'
import { cast } from '../../plan/functions/cast.ts'
import { compare, connective } from '../../plan/functions/compare.ts'
import { choose, FALSE, isTrue, not, orElse, TRUE } from '../../plan/functions/logic.ts'
import { replaced } from '../../plan/functions/replace.ts'
import { isIn } from '../../plan/functions/tables.ts'
import { asLabelOf } from '../../plan/infer.ts'
import type { Expr, Relation } from '../../plan/nodes.ts'
import { typeName } from '../../plan/scalars.ts'
import type { Scalar } from '../../plan/value.ts'
import { reduce } from '../../runtime/look.ts'
import { isAmong, probeOf, reindexedLike } from '../core/align.ts'
import { type Args, alsoByName, axisNumber, isDict, isListLike, named, oneOf, refuse, required } from '../core/args.ts'
import { EVERY_KIND, frameOf, install, isDataFrame, isHandle, isSeries, kindOf, like, NDFRAME } from '../core/handle.ts'
import {
  convertTo,
  type DTypeLike,
  positional,
  resolved,
  toColumn,
  toLevels,
  toScalars,
  valuesFor,
} from '../core/inputs.ts'
import { commonName, findColumns, givesKeyword, keyError, labelledEntries, levelNumber } from '../core/labels.ts'
import { ABSENT, byColumnLabel, seriesEntries } from '../core/pairs.ts'
import type { Axis, Cell, Dict, Inplace, Key, Mapped, Mask, Series, Tested, Value } from '../core/types.ts'
import { DataFrame } from './construct.ts'

type Computed = Value | ((self: Cell) => unknown)

interface WhereOptions extends Inplace {
  cond?: Computed
  other?: Computed
  /** For a Series as `other`: the axis whose labels it has. */
  axis?: Axis
}

interface BetweenOptions {
  left?: Value
  right?: Value
  inclusive?: 'both' | 'neither' | 'left' | 'right'
}

interface ClipOptions extends Inplace {
  lower?: Value
  upper?: Value
  axis?: Axis
}

/** A value for each cell of a frame, by label from a frame or Series and by position from lists. A column that `value` lacks gives `undefined`. */
function perCell(handle: unknown, value: unknown, axis: Axis | undefined, mismatch: () => Error): (Expr | undefined)[] {
  const frame = frameOf(handle)
  if (isDataFrame(value)) {
    const other = reindexedLike(frame, frameOf(value))
    return frame.columns.map(({ label }) => other.columns[findColumns(other, label)[0]]?.expr)
  }
  if (isDataFrame(handle) && Array.isArray(value) && value.some(Array.isArray)) {
    const table = frameOf(DataFrame(value))
    if (table.columns.length !== frame.columns.length) throw mismatch()
    return positional(frame.rows, table, mismatch)
  }
  if (isDataFrame(handle) && isListLike(value) && axisNumber(axis, 'DataFrame') === 1) {
    const values = isSeries(value) ? labelsOf(frame.columns).map(byColumnLabel(frame, value)) : toScalars(value)
    if (values.length !== frame.columns.length) throw mismatch()
    return values.map((item) => (item === undefined ? undefined : operand(item as Scalar)))
  }
  const expr = valuesFor(frame, value, mismatch)
  return frame.columns.map(() => expr)
}

function substitute<Result>(handle: unknown, args: Args<WhereOptions, ['cond', 'other']>, when: boolean): Result {
  const { cond, other = null, axis, ...rest } = named(args, ['cond', 'other'])
  refuse(rest)
  const frame = frameOf(handle)
  const given = resolved(required(cond, 'cond'), handle)
  const wrongShape = () => new ValueError('Array conditional must be same shape as self')
  if (typeof given === 'boolean') throw wrongShape()
  const conditions = perCell(handle, given, 0, wrongShape)
  const replacement = resolved(other, handle)
  if (isDataFrame(handle) && isSeries(replacement) && axis === undefined)
    throw new ValueError('Must specify axis=0 or 1')
  const others = perCell(
    handle,
    replacement,
    axis,
    () => new ValueError('other must be the same shape as self when an ndarray'),
  )
  return like(
    handle,
    mapColumns(frame, (expr, _, i) => {
      const test = conditions[i] ?? literal(null, MASKED_BOOL)
      if (test.dtype.kind !== 'bool')
        throw new TypeError(`Boolean array expected for the condition, not ${test.dtype.name}`)
      // A label that the condition lacks is replaced, by `mask` as well as by `where`.
      return replaced(expr, orElse(when ? test : not(test), TRUE), others[i] ?? ABSENT, probeOf(frame))
    }),
  )
}

const isRowOf = (exprs: readonly Expr[], { rows, columns }: Frame): Expr =>
  isAmong(exprs, rows.relation, exprsOf(columns))

function membership(expr: Expr, values: unknown): Expr {
  if (!isListLike(values))
    throw new TypeError(
      `only list-like objects are allowed to be passed to isin(), you passed a \`${typeName(values)}\``,
    )
  const listed = () =>
    toScalars(values).map((value) => (expr.dtype.kind === 'timedelta' ? asLabelOf(value, expr.dtype) : value))
  const found = isHandle(values) ? isRowOf([expr], toColumn(values)) : isIn(expr, listed())
  return retyped(found, isMasked(expr.dtype) && expr.dtype.kind !== 'str' ? MASKED_BOOL : BOOL)
}

class Values {
  /** Changes the dtype, of every column or of those that a dict names. */
  astype(
    ...args: Args<
      { dtype?: DTypeLike | Dict<DTypeLike> | Series; errors?: 'raise' | 'ignore'; copy?: boolean },
      ['dtype']
    >
  ): Mapped<this> {
    const isKeywords = givesKeyword(args[0], 'dtype', frameOf(this))
    const { dtype, errors = 'raise', copy: _, ...rest } = named(args, ['dtype'], !isKeywords)
    refuse(rest)
    oneOf(
      errors,
      ['raise', 'ignore'],
      `Expected value of kwarg 'errors' to be one of ['raise', 'ignore']. Supplied value is '${errors}'`,
    )
    const frame = frameOf(this)
    const spec = required(dtype, 'dtype')
    const isByColumn = isDict(spec) || isSeries(spec)
    const entries = isByColumn
      ? isSeries(spec)
        ? seriesEntries(frameOf(spec))
        : labelledEntries(spec, labelsOf(frame.columns))
      : []
    const absent = entries.find(([label]) => findColumns(frame, label).length === 0)
    if (absent)
      throw keyError(
        `Only a column name can be used for the key in a dtype mappings argument. '${absent[0]}' not found in columns.`,
      )
    const specFor = isByColumn ? byColumnLabel(frame, spec) : () => spec
    const convert = errors === 'ignore' ? convertOrKeep : convertTo
    return like(
      this,
      mapColumns(frame, (expr, label) =>
        specFor(label) === undefined ? expr : convert(frame.rows.relation, expr, specFor(label) as DTypeLike),
      ),
    )
  }

  /** True where a value is among `values`. A DataFrame also takes lists by column, or a frame to match cell by cell. */
  isin(...args: Args<{ values?: Iterable<Value> | Dict<Iterable<Value>>; level?: Key }, ['values']>): Tested<this> {
    const isKeywords = !isDataFrame(this) || givesKeyword(args[0], 'values', frameOf(this))
    const { values, level, ...rest } = named(args, ['values'], !isKeywords)
    refuse(kindOf(this) === 'Index' ? rest : { ...rest, level })
    const frame = frameOf(this)
    if (!isDataFrame(this)) {
      const exprs = exprsOf(
        level === undefined ? frame.columns : [frame.columns[levelNumber(labelsOf(frame.columns), level)]],
      )
      const expr = exprs.length > 1 ? isRowOf(exprs, toLevels(values as Iterable<Value>)) : membership(exprs[0], values)
      return like(this, withColumns(frame, [{ label: exprs.length > 1 ? null : frame.columns[0].label, expr }]))
    }
    if (isSeries(values) || isDataFrame(values)) {
      const others = perCell(this, values, 0, () => new ValueError('cannot compute isin with a duplicate axis.'))
      return like(
        this,
        mapColumns(frame, (expr, _, i) => (others[i] ? isTrue(compare('eq', expr, others[i])) : FALSE)),
      )
    }
    const listFor = isDict(values) ? byColumnLabel(frame, values) : () => values
    return like(
      this,
      mapColumns(frame, (expr, label) => membership(expr, listFor(label) ?? [])),
    )
  }

  /** Keeps values where the condition is true, and puts `other` elsewhere. */
  where(...args: Args<WhereOptions, ['cond', 'other']>): this {
    return substitute(this, args, false)
  }
}

function convertOrKeep(relation: Relation, expr: Expr, spec: DTypeLike): Expr {
  try {
    const converted = settle(convertTo(relation, expr, spec))
    if (converted.throws) reduce(relation, [aggregate('max', [converted], converted.dtype, true)])
    return converted
  } catch (error) {
    if (error instanceof ValueError || error instanceof TypeError) return expr
    throw error
  }
}

class Bounds {
  /** Puts `other` where the condition is true. */
  mask(...args: Args<WhereOptions, ['cond', 'other']>): this {
    return substitute(this, args, true)
  }

  /** Moves values that lie outside the bounds onto them. A missing bound is no bound. */
  clip(...args: Args<ClipOptions, ['lower', 'upper']>): this {
    const { lower = null, upper = null, axis, ...rest } = named(args, ['lower', 'upper'])
    refuse(rest)
    const frame = frameOf(this)
    const swapped = typeof lower === 'number' && typeof upper === 'number' && lower > upper
    if (isDataFrame(this) && axis === undefined && [lower, upper].some(isSeries))
      throw new ValueError('Must specify axis=0 or 1')
    const boundsOf = (bound: unknown) =>
      perCell(this, bound, axis ?? 1, () => new ValueError('Unable to coerce the bounds to the shape of the frame'))
    const [lows, highs] = (swapped ? [upper, lower] : [lower, upper]).map(boundsOf)
    const limit = (expr: Expr, side: 'lt' | 'gt', bound: Expr | undefined): Expr =>
      !bound || constantOf(bound) === null
        ? expr
        : replaced(expr, isTrue(compare(side, expr, bound)), bound, probeOf(frame))
    return like(
      this,
      mapColumns(frame, (expr, _, i) => limit(limit(expr, 'lt', lows[i]), 'gt', highs[i])),
    )
  }
}

class SeriesValues {
  /** Tells which values lie between two bounds. */
  between(...args: Args<BetweenOptions, ['left', 'right', 'inclusive']>): Mask {
    const { left, right, inclusive = 'both', ...rest } = named(args, ['left', 'right', 'inclusive'])
    refuse(rest)
    oneOf(
      inclusive,
      ['both', 'left', 'right', 'neither'],
      "Inclusive has to be either string of 'both','left', 'right', or 'neither'.",
    )
    const frame = frameOf(this)
    const [low, high] = [valuesFor(frame, required(left, 'left')), valuesFor(frame, required(right, 'right'))]
    const above = inclusive === 'both' || inclusive === 'left' ? 'ge' : 'gt'
    const below = inclusive === 'both' || inclusive === 'right' ? 'le' : 'lt'
    const name = commonName(
      [this, left, right].filter((part) => isSeries(part)).map((series) => frameOf(series).columns[0].label),
    )
    const { expr } = frame.columns[0]
    return like(this, seriesOver(frame, connective('and', compare(above, expr, low), compare(below, expr, high)), name))
  }

  /** Replaces values by the first pair of condition and replacement that applies. */
  case_when(caselist: readonly (readonly [condition: Computed, replacement: Computed])[]): Series {
    if (!Array.isArray(caselist) || caselist.length === 0)
      throw new ValueError('provide at least one boolean condition, with a corresponding replacement.')
    const frame = frameOf(this)
    const cases = caselist.map((pair) => pair.map((part: unknown) => valuesFor(frame, resolved(part, this))))
    const dtype = commonDType([frame.columns[0].expr.dtype, ...cases.map(([, value]) => value.dtype)])
    return like(
      this,
      mapColumns(frame, (expr) =>
        cases.reduceRight((rest, [test, value]) => choose(isTrue(test), cast(value, dtype), rest), cast(expr, dtype)),
      ),
    )
  }
}

declare module '../core/types.ts' {
  interface CommonApi extends Values {}
  interface NDFrameApi extends Bounds {}
  interface SeriesApi extends SeriesValues {}
}

alsoByName(SeriesValues, { case_when: ['caselist'] })
install(EVERY_KIND, Values, { inplace: ['where'] })
install(NDFRAME, Bounds, { inplace: ['mask', 'clip'] })
install(['Series'], SeriesValues)
