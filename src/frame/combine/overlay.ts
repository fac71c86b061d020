// Two frames cell by cell: filling one from the other, and telling them apart.

import { commonDType, isObject, STR, sameDType, withMask } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { operand, retyped } from '../../plan/expr.ts'
import type { Field } from '../../plan/frame.ts'
import {
  exprsOf,
  type Frame,
  filterFrame,
  labelsOf,
  mapColumns,
  PLAIN_HEADER,
  seriesOver,
  withColumns,
} from '../../plan/frame.ts'
import { countWhere } from '../../plan/functions/aggregates.ts'
import { allowGaps, cast } from '../../plan/functions/cast.ts'
import { identical } from '../../plan/functions/compare.ts'
import { allOf, anyOf, isMissing, isPresent, not, orElse, TRUE } from '../../plan/functions/logic.ts'
import { replaced } from '../../plan/functions/replace.ts'
import { inferVector, vectorOf } from '../../plan/infer.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { count, exists, reduce } from '../../runtime/look.ts'
import { indexOf } from '../axes/labels.ts'
import { columnValue, DataFrame as makeDataFrame, Series as makeSeries } from '../basics/construct.ts'
import { cellAt } from '../basics/convert.ts'
import { aligned, byPosition, hasUniqueIndex, indexesEqual, probeOf, reindexedLike, united } from '../core/align.ts'
import { type Args, alsoByName, axisNumber, named, refuse, required } from '../core/args.ts'
import { computeInJavaScript } from '../core/callbacks.ts'
import {
  frameOf,
  install,
  isDataFrame,
  isHandle,
  kindOf,
  like,
  NDFRAME,
  repoint,
  wrapFrame,
  wrapSeries,
} from '../core/handle.ts'
import { commonHeader, findColumns, givesKeyword, headerLevels, keepColumns, positionsByKey } from '../core/labels.ts'
import { ABSENT, alignColumns, sameColumnLabels } from '../core/pairs.ts'
import type { Axis, Cell, DataFrame, Dict, Relabelled, Series, Value } from '../core/types.ts'
import { interleaved } from '../groupby/aggregate.ts'

function linedUp(handle: unknown, other: unknown): [Frame, Frame] {
  const [a, b] = [frameOf(handle), frameOf(other)]
  return isDataFrame(handle) ? alignColumns(...aligned(a, b)) : united(a, b)
}

/** True when two frames have the same labels, dtypes and values. */
export function framesEqual(a: Frame, b: Frame, comparesLabels: boolean): boolean {
  const sameTypes =
    a.columns.length === b.columns.length &&
    a.columns.every(
      ({ expr: { dtype } }, i) =>
        sameDType(dtype, b.columns[i].expr.dtype) || [dtype, b.columns[i].expr.dtype].every(isObject),
    )
  if (!sameTypes || (comparesLabels && !sameColumnLabels(a, b)) || !indexesEqual(a, b)) return false
  const theirs = byPosition(a.rows, b.rows, exprsOf(b.columns))
  return !exists(a.rows.relation, not(allOf(a.columns.map(({ expr }, i) => identical(expr, theirs[i])))))
}

interface CompareOptions {
  other?: DataFrame | Series
  /** Puts the two sides beside (1) or under (0) each other. */
  align_axis?: Axis
  keep_shape?: boolean
  keep_equal?: boolean
  result_names?: readonly [string, string]
}

class Overlay {
  /** Fills gaps from another frame, over the labels of both. */
  combine_first(other: DataFrame | Series): Relabelled<this> {
    const [own, theirs] = [frameOf(this), frameOf(other)]
    // Integers cross the join in their nullable form, since floats would round large ones.
    const exact = (frame: Frame) =>
      like(
        this,
        mapColumns(frame, (expr) => (expr.dtype.na ? expr : retyped(expr, withMask(expr.dtype)))),
      )
    const [a, b] = linedUp(exact(own), exact(theirs))
    const byPlace = !isDataFrame(this) || sameColumnLabels(own, theirs)
    const repeatsLabels = ({ columns }: Frame) => positionsByKey(labelsOf(columns)).size < columns.length
    if (!byPlace && [own, theirs].some(repeatsLabels))
      throw new ValueError('cannot reindex on an axis with duplicate labels')
    const result = mapColumns(a, (expr, label, i) => {
      const spare = b.columns[i].expr
      const sources = [own, theirs].flatMap(
        (frame) => frame.columns[byPlace ? i : findColumns(frame, label)[0]]?.expr ?? [],
      )
      const dtype = commonDType(sources.map((source) => source.dtype))
      const [first, second = first] = [expr, spare]
        .filter((side) => side !== ABSENT)
        .map((side) => cast(side, dtype.na ? dtype : withMask(dtype)))
      // In a DataFrame, text that takes nothing from a column of another type stays text.
      const staysText =
        isDataFrame(this) &&
        expr.dtype === STR &&
        isObject(dtype) &&
        !exists(a.rows.relation, allOf([isMissing(expr), isPresent(spare)]))
      if (staysText) return expr
      const value = retyped(orElse(first, second), dtype)
      return allowGaps(value, () => exists(a.rows.relation, isMissing(value)))
    })
    if (!isDataFrame(this)) {
      const lostNames = !sameScalar(labelsOf(result.index), labelsOf(own.index))
      const index = result.index.map((level, i) => ({ ...level, label: own.index[i]?.label }))
      return like(this, lostNames && indexesEqual(own, theirs) ? { ...result, index } : result)
    }
    const addsNothing = own.columns.length === 0 && count(a.rows.relation) === count(theirs.rows.relation)
    const header = addsNothing ? theirs.header : commonHeader([own, theirs])
    if (byPlace) return like(this, { ...result, header })
    const isOwn = ({ label }: Field) => findColumns(own, label).length > 0
    const placeIn = (frame: Frame, { label }: Field) => findColumns(frame, label)[0]
    const [ours, added] = [result.columns.filter(isOwn), result.columns.filter((column) => !isOwn(column))]
    return like(
      this,
      withColumns({ ...result, header }, [
        ...ours.sort((x, y) => placeIn(own, x) - placeIn(own, y)),
        ...added.sort((x, y) => placeIn(theirs, x) - placeIn(theirs, y)),
      ]),
    )
  }

  /** Overwrites values in place with those of another frame that are present, matched by label. */
  update(...args: Args<{ other?: DataFrame | Series | Dict<unknown>; overwrite?: boolean }, ['other']>): void {
    const { other, overwrite = true, ...rest } = named(args, ['other'], !givesKeyword(args[0], 'other', frameOf(this)))
    refuse(rest)
    const frame = frameOf(this)
    const source = frameOf((isDataFrame(this) ? makeDataFrame : makeSeries)(required(other, 'other') as Cell))
    if (isDataFrame(this) && !hasUniqueIndex(source))
      throw new ValueError('Update not allowed with duplicate indexes on other.')
    const lined = reindexedLike(frame, source)
    repoint(
      this,
      mapColumns(frame, (expr, label) => {
        const fresh = lined.columns[isDataFrame(this) ? findColumns(lined, label)[0] : 0]?.expr
        return fresh
          ? replaced(expr, allOf([isPresent(fresh), overwrite ? TRUE : isMissing(expr)]), fresh, probeOf(frame), true)
          : expr
      }),
    )
  }

  /** Joins two frames through a function: of two values for a Series, of two columns for a DataFrame. */
  combine(
    ...args: Args<
      { other?: DataFrame | Series; func?: (a: Cell, b: Cell) => unknown; fill_value?: Value },
      ['other', 'func', 'fill_value']
    >
  ): this {
    const { other, func, fill_value, ...rest } = named(args, ['other', 'func', 'fill_value'])
    refuse(rest)
    const join = required(func, 'func')
    const [a, b] = linedUp(this, required(other, 'other'))
    if (isDataFrame(this)) {
      const column = (frame: Frame, i: number) =>
        wrapSeries(withColumns(frame, [frame.columns[i]])).fillna(fill_value ?? null)
      return like(
        this,
        mapColumns(a, (_, __, i) => columnValue(a, join(column(a, i), column(b, i)))),
      )
    }
    const sides = [this, other].map(
      (series) => frameOf((series as Series).reindex(indexOf(a), { fill_value })).columns[0].expr,
    )
    const [expr] = computeInJavaScript(a.rows, sides, ({ vectors: [x, y], length }) => [
      inferVector(Array.from({ length }, (_, row) => join(cellAt(x, row), cellAt(y, row)))),
    ])
    return like(
      this,
      seriesOver(a, expr, sameScalar(a.columns[0].label, b.columns[0].label) ? a.columns[0].label : null),
    )
  }

  /** True when another frame has the same labels, dtypes and values. Gaps equal gaps. */
  equals(other: unknown): boolean {
    return (
      isHandle(other) && kindOf(other) === kindOf(this) && framesEqual(frameOf(this), frameOf(other), isDataFrame(this))
    )
  }

  /** The cells in which two frames with the same labels differ, side by side. */
  compare(...args: Args<CompareOptions, ['other', 'align_axis']>): Cell {
    const {
      other,
      align_axis = 1,
      keep_shape,
      keep_equal,
      result_names = ['self', 'other'],
      ...rest
    } = named(args, ['other', 'align_axis'])
    refuse(rest)
    const [a, b] = [frameOf(this), frameOf(required(other, 'other'))]
    if (!indexesEqual(a, b) || (isDataFrame(this) && !sameColumnLabels(a, b))) {
      throw new ValueError(
        isDataFrame(this)
          ? 'Can only compare identically-labeled (both index and columns) DataFrame objects'
          : 'Can only compare identically-labeled Series objects',
      )
    }
    const sides = [exprsOf(a.columns), byPosition(a.rows, b.rows, exprsOf(b.columns))]
    const differs = sides[0].map((expr, i) => not(identical(expr, sides[1][i])))
    const counts = keep_shape || !isDataFrame(this) ? undefined : reduce(a.rows.relation, differs.map(countWhere))
    const frames = sides.map((exprs) => {
      const shown = mapColumns(a, (_, __, i) =>
        keep_equal ? exprs[i] : replaced(exprs[i], not(differs[i]), operand(null), probeOf(a)),
      )
      return keepColumns(shown, (_, i) => counts?.[i] !== 0)
    })
    const { rows, index } = keep_shape ? a : filterFrame(a, anyOf(differs))
    if (axisNumber(align_axis, 'DataFrame') === 0)
      return like(
        this,
        interleaved(
          frames.map((frame) => ({ ...frame, rows, index })),
          vectorOf(result_names),
        ),
      )
    const columns = frames[0].columns.flatMap(({ label }, i) =>
      frames.map((frame, side) => ({
        label: isDataFrame(this) ? [...[label].flat(), result_names[side]] : result_names[side],
        expr: frame.columns[i].expr,
      })),
    )
    const header = isDataFrame(this)
      ? { names: [...a.header.names, null], dtypes: [...headerLevels(a).map(({ vector }) => vector.dtype), STR] }
      : PLAIN_HEADER
    return wrapFrame({ rows, index, columns, header })
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Overlay {}
}

alsoByName(Overlay, { combine_first: ['other'], equals: ['other'] })
install(NDFRAME, Overlay)
