// Putting a frame under other labels.

import { commonDType, FLOAT64, INT64, STR, timedeltaOf } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { derive, literal, lookup, matched, operand, retyped, sql } from '../../plan/expr.ts'
import { exprsOf, type Frame, frameOfVectors, labelsOf, mapColumns, reversed, seriesOver } from '../../plan/frame.ts'
import { countWhere } from '../../plan/functions/aggregates.ts'
import { negate } from '../../plan/functions/arithmetic.ts'
import { allowGaps, cast } from '../../plan/functions/cast.ts'
import {
  anyOf,
  choose,
  FALSE,
  holds,
  isMissing,
  isTrue,
  not,
  onlyWhere,
  orElse,
  TRUE,
} from '../../plan/functions/logic.ts'
import { boxed, sortKeys } from '../../plan/functions/mixed.ts'
import { filled, replaced } from '../../plan/functions/replace.ts'
import { ticks } from '../../plan/functions/tables.ts'
import { asLabelOf, fits, rangeVector, readAs, toScalar, vectorOf } from '../../plan/infer.ts'
import type { Expr, KeyPairs, Link, Rows } from '../../plan/nodes.ts'
import { filter, group, union, unionColumn } from '../../plan/relation.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { toStored } from '../../plan/storage.ts'
import { ticksIn } from '../../plan/time/functions.ts'
import type { Scalar } from '../../plan/value.ts'
import { ordinal, over, position, rowNumber } from '../../plan/window.ts'
import { frameWithIndex } from '../basics/construct.ts'
import {
  aligned,
  anyRow,
  equalAsNumbers,
  hasUniqueIndex,
  keyPairs,
  probeOf,
  reindexedLike,
  surelyIncreasing,
} from '../core/align.ts'
import {
  type Args,
  alsoByName,
  axisNumber,
  isListLike,
  named,
  oneOf,
  refuse,
  required,
  unsupported,
} from '../core/args.ts'
import { frameOf, install, isDataFrame, isHandle, isSeries, kindOf, like, NDFRAME, wrapSeries } from '../core/handle.ts'
import { toHeader, toScalars } from '../core/inputs.ts'
import { findColumns, headerLevels, levelNumber, positionsByKey } from '../core/labels.ts'
import { ABSENT, alignColumns, onLevel } from '../core/pairs.ts'
import { Slice } from '../core/rows.ts'
import type { Axis, Cell, DataFrame, Key, Keys, Relabelled, Series, Value } from '../core/types.ts'
import { getByLabel } from './get.ts'
import { isMonotonic } from './rows.ts'

type Method = 'ffill' | 'pad' | 'bfill' | 'backfill' | 'nearest' | null

export interface FillOptions {
  /** Takes a label's value from the nearest one before, after, or either side. */
  method?: Method
  fill_value?: Value
  /** How many labels in a row may be filled from one. */
  limit?: number
  tolerance?: Value
  level?: Key
}

interface ReindexOptions extends FillOptions {
  labels?: Iterable<Key>
  index?: Iterable<Key>
  columns?: Iterable<Key>
  axis?: Axis
}

export interface Nearness {
  readonly direction: 'backward' | 'forward' | 'nearest'
  readonly exact?: boolean
  readonly tolerance?: unknown
  /** Keys that must be equal too. */
  readonly by?: KeyPairs
}

/** Finds, for each value of `asking`, the closest row of `table`. `pick` gives an expression's value there, or NULL. */
export function nearestRows(
  asking: Expr,
  table: Rows,
  asked: Expr,
  { direction, exact = true, tolerance, by = [] }: Nearness,
): (expr: Expr) => Expr {
  const dtype = commonDType([asking.dtype, asked.dtype])
  const comparable = (expr: Expr) =>
    matched('unit' in dtype ? ticks(cast(expr, dtype)) : dtype.kind === 'typed' ? expr : cast(expr, dtype), false)
  const [x, y] = [comparable(asking), comparable(asked)]
  // The engine takes no missing value in an equality here.
  const on: KeyPairs =
    by.length === 0
      ? anyRow(x, y)
      : by.flatMap(([a, b]) =>
          a.nullable || b.nullable
            ? [
                [orElse(boxed(a), literal('')), orElse(boxed(b), literal(''))].map((key) =>
                  retyped(key, STR, false),
                ) as [Expr, Expr],
              ]
            : [[a, b] as const],
        )
  const side = (isBackward: boolean) => {
    // Among equal keys the engine picks any row, and pandas the last when looking back and the first when looking ahead.
    const ties = { ...(isBackward ? reversed(table) : table), partition: [...on.map(([, key]) => key), y] }
    const link: Link = {
      table: filter(table.relation, holds(rowNumber(ties), '=', 0)),
      on,
      nearest: [x, isBackward ? (exact ? '>=' : '>') : exact ? '<=' : '<', y],
    }
    return { link, distance: sql(x.dtype)`abs(${x} - ${lookup(link, y)})` }
  }
  const sides = direction === 'nearest' ? [side(true), side(false)] : [side(direction === 'backward')]
  const prefersFirst =
    sides.length === 1
      ? TRUE
      : anyOf([isMissing(sides[1].distance), isTrue(holds(sides[0].distance, '<=', sides[1].distance))])
  const either = (build: (one: (typeof sides)[number]) => Expr) =>
    choose(prefersFirst, build(sides[0]), build(sides.at(-1) as (typeof sides)[number]))
  const span = 'unit' in dtype ? timedeltaOf(dtype.unit) : FLOAT64
  const limit =
    tolerance === undefined || tolerance === null ? undefined : toStored(readAs(toScalar(tolerance), span), span)
  const isNear =
    limit === undefined
      ? TRUE
      : isTrue(
          holds(
            either(({ distance }) => distance),
            '<=',
            literal(limit, 'unit' in dtype ? INT64 : FLOAT64),
          ),
        )
  return (expr) =>
    derive(expr, (value) =>
      onlyWhere(
        isNear,
        either(({ link }) => lookup(link, value)),
      ),
    )
}

/** The engine finds the nearest only of numbers, so other labels go by their place among those of both frames. */
function asPlaces(frames: readonly Frame[]): Expr[] {
  const given = frames.map(({ index }) => index[0].expr)
  const dtype = commonDType(given.map((expr) => expr.dtype))
  if (dtype.kind !== 'str' && dtype.kind !== 'mixed') return given
  const labels = given.map((expr) => cast(expr, dtype))
  const both = union(
    frames.map(({ rows }) => rows.relation),
    frames.map(({ rows }) => ordinal(rows)),
  )
  const table = group(both, [unionColumn(both, labels)])
  const place = rowNumber({ relation: table, order: sortKeys(table.key[0]) })
  return labels.map((label) => matched(lookup({ table, on: [[label, table.key[0]]] }, place), false))
}

function nearestLabels(frame: Frame, target: Frame, { method, limit, tolerance }: FillOptions): (expr: Expr) => Expr {
  const labels = frame.index[0].expr
  const rises = surelyIncreasing(frame) || isMonotonic(frame, [labels])
  if (!rises && !isMonotonic(frame, [labels], true))
    throw new ValueError('index must be monotonic increasing or decreasing')
  const [own, wanted] = asPlaces([frame, target])
  if (own !== labels && (method === 'nearest' || tolerance !== undefined))
    throw new TypeError(
      `operation 'sub' not supported for dtype '${labels.dtype.name}' with dtype '${target.index[0].expr.dtype.name}'`,
    )
  const looksBack = (method === 'ffill' || method === 'pad') === rises
  // Equally near labels go to the larger, so a nearest search runs on negated labels.
  const negated = (expr: Expr) => negate('unit' in expr.dtype ? ticksIn(expr, 'ns') : expr)
  const nanos = (value: unknown) =>
    'unit' in own.dtype && value !== undefined
      ? toStored(readAs(toScalar(value), timedeltaOf('ns')), timedeltaOf('ns'))
      : value
  const pick =
    method === 'nearest'
      ? nearestRows(negated(wanted), frame.rows, negated(own), { direction: 'nearest', tolerance: nanos(tolerance) })
      : nearestRows(wanted, frame.rows, own, { direction: looksBack ? 'backward' : 'forward', tolerance })
  if (limit === undefined) return pick
  if (method === 'nearest') unsupported("limit with method='nearest'")
  const source = pick(own)
  const isFilled = isTrue(holds(source, '!=', wanted))
  const run = over(
    {
      ...(method === 'ffill' || method === 'pad' ? target.rows : reversed(target.rows)),
      partition: [source],
      frame: [null, 0],
    },
    countWhere(isFilled),
  )
  return (expr) => derive(pick(expr), (value) => onlyWhere(anyOf([not(isFilled), holds(run, '<=', limit)]), value))
}

function targetOf(frame: Frame, labels: Iterable<unknown>): Frame {
  if (isHandle(labels)) return frameWithIndex(labels)
  const [{ expr }] = frame.index
  const list = toScalars(labels).map((label) => (frame.index.length === 1 ? asLabelOf(label, expr.dtype) : label))
  const keepsType =
    frame.index.length === 1 &&
    (list.length === 0 || (expr.dtype.kind === 'category' && list.every((label) => fits(label, expr.dtype))))
  const target = keepsType
    ? frameOfVectors([], [{ label: null, vector: vectorOf(list, expr.dtype) }])
    : frameWithIndex(list)
  return target.index.length === frame.index.length
    ? { ...target, index: target.index.map((level, i) => ({ ...level, label: frame.index[i].label })) }
    : target
}

/** Values picked for the rows of `target`, with `fill` or gaps where none was found. */
export function withGaps(frame: Frame, target: Frame, pick: (expr: Expr) => Expr, fill: Scalar): Frame {
  const isAbsent = isMissing(pick(TRUE))
  const probe = probeOf(target)
  const build = (expr: Expr) =>
    fill === null
      ? allowGaps(pick(expr), () => probe(isAbsent))
      : replaced(matched(pick(expr), expr.nullable), isAbsent, operand(fill), probe)
  return { ...mapColumns(frame, build), rows: target.rows, index: target.index }
}

function reindexRows(frame: Frame, labels: Iterable<unknown>, options: FillOptions): Frame {
  const { method, fill_value, level } = options
  const target = targetOf(frame, labels)
  if (level !== undefined && frame.index.length > 1)
    return frameOf(
      getByLabel(
        frame,
        false,
        [...Array(levelNumber(labelsOf(frame.index), level)).fill(new Slice()), toScalars(labels), new Slice()].slice(
          0,
          frame.index.length,
        ),
      ),
    )
  if (!hasUniqueIndex(frame) || equalAsNumbers(target, frame)) return reindexedLike(target, frame)
  const keys = level === undefined ? target.index : [target.index[levelNumber(labelsOf(target.index), level)]]
  if (keys.length !== frame.index.length)
    return withGaps(frame, target, (expr) => onlyWhere(FALSE, expr), toScalar(fill_value))
  const link = { table: frame.rows.relation, on: keyPairs(exprsOf(keys), exprsOf(frame.index)) }
  return withGaps(
    frame,
    target,
    method ? nearestLabels(frame, target, options) : (expr) => derive(expr, (value) => lookup(link, value)),
    toScalar(fill_value),
  )
}

function reindexColumns(frame: Frame, wanted: Iterable<unknown>, fill: Scalar): Frame {
  const { labels, header } = toHeader(wanted)
  const own = labelsOf(frame.columns)
  const areSame = sameScalar(own, labels)
  if (!areSame && positionsByKey(own).size < own.length)
    throw new ValueError('cannot reindex on an axis with duplicate labels')
  const columns = areSame
    ? frame.columns
    : labels.map((label) => ({ label, expr: frame.columns[findColumns(frame, label)[0]]?.expr ?? literal(fill) }))
  return {
    ...frame,
    columns,
    header:
      isHandle(wanted) || header.names.length !== frame.header.names.length ? header : { names: frame.header.names },
  }
}

interface AlignOptions {
  other?: DataFrame | Series
  join?: 'outer' | 'inner' | 'left' | 'right'
  axis?: Axis | null
  level?: Key
  fill_value?: Value
}

/** Two frames on the same rows, each with `fill` in the rows that it lacked. */
function alignedWithFill(
  pair: [Frame, Frame],
  join: AlignOptions['join'],
  level: unknown,
  fill: Scalar,
): [Frame, Frame] {
  const [a, b] = pair.map((frame) => seriesOver(frame, position(frame.rows)))
  const [left, right] = aligned(...onLevel(a, b, level), join).map((target, side) => {
    const own = pair[side]
    const link = { table: own.rows.relation, on: keyPairs(exprsOf(target.columns), [position(own.rows)]) }
    return withGaps(own, target, (expr) => derive(expr, (value) => lookup(link, value)), fill)
  })
  return [left, right]
}

class Reindexing {
  /** The frame under other row or column labels. New labels get gaps, `fill_value`, or a neighbour's values. */
  reindex(...args: Args<ReindexOptions, ['labels']>): Relabelled<this> {
    const { labels, index, columns, axis, method, fill_value, limit, tolerance, level, ...rest } = named(args, [
      'labels',
    ])
    refuse(isDataFrame(this) ? rest : { ...rest, columns })
    oneOf(
      method ?? null,
      ['ffill', 'pad', 'bfill', 'backfill', 'nearest', null],
      `Invalid fill method. Expecting pad (ffill), backfill (bfill) or nearest. Got ${method}`,
    )
    if (!method && (limit ?? tolerance) !== undefined)
      throw new ValueError(
        `${limit === undefined ? 'tolerance' : 'limit'} argument only valid if doing pad, backfill or nearest reindexing`,
      )
    const [forRows, forColumns] =
      labels === undefined
        ? [index, columns]
        : axisNumber(axis, kindOf(this)) === 0
          ? [labels, columns]
          : [index, labels]
    if (forColumns && (method || level !== undefined)) unsupported('method or level for columns')
    const frame = forColumns ? reindexColumns(frameOf(this), forColumns, toScalar(fill_value)) : frameOf(this)
    return like(this, forRows ? reindexRows(frame, forRows, { method, fill_value, limit, tolerance, level }) : frame)
  }

  /** The frame under the labels of another. */
  reindex_like(other: DataFrame | Series): Relabelled<this> {
    return this.reindex({
      index: other.index,
      columns: isDataFrame(this) && isDataFrame(other) ? other.columns : undefined,
    })
  }

  /** This frame and another under the same labels. */
  align(...args: Args<AlignOptions, ['other', 'join', 'axis']>): [Relabelled<this>, Cell] {
    const { other, join = 'outer', axis, level, fill_value, ...rest } = named(args, ['other', 'join', 'axis'])
    refuse(rest)
    oneOf(join, ['outer', 'inner', 'left', 'right'], `do not recognize join method ${join}`)
    const given = required(other, 'other')
    if (isDataFrame(this) && isSeries(given) && (axis ?? null) === null)
      throw new ValueError('Must specify axis=0 or 1')
    const aligns = (number: number) => (axis ?? null) === null || axisNumber(axis, 'DataFrame') === number
    if (isDataFrame(this) && isSeries(given) && aligns(1)) {
      const labels = wrapSeries(
        frameOfVectors(
          [{ label: null, vector: rangeVector(0, frameOf(this).columns.length) }],
          headerLevels(frameOf(this)),
        ),
      )
      const [{ index }, series] = labels.align(given, { join, fill_value })
      return [this.reindex({ columns: index, fill_value }), series]
    }
    let pair: [Frame, Frame] = [frameOf(this), frameOf(given)]
    const fill = toScalar(fill_value)
    // Two DataFrames fill only the labels that they gain. With a Series, every gap is filled.
    const areTables = isDataFrame(this) && isDataFrame(given)
    if (aligns(0))
      pair =
        areTables && fill !== null
          ? alignedWithFill(pair, join, level, fill)
          : aligned(...onLevel(...pair, level), join)
    if (aligns(1) && areTables) pair = alignColumns(...pair, join)
    const fillIn = (frame: Frame, expr: Expr) =>
      !areTables ? filled(expr, operand(fill), probeOf(frame)) : expr === ABSENT ? literal(fill) : expr
    const [left, right] = pair.map((frame) =>
      fill === null ? frame : mapColumns(frame, (expr) => fillIn(frame, expr)),
    )
    return [like(this, left), like(given, right)]
  }

  /** The last row without gaps at or before a label, or before each of several. */
  asof(...args: Args<{ where?: Key | Iterable<Key>; subset?: Keys }, ['where', 'subset']>): Cell {
    const { where, subset, ...rest } = named(args, ['where', 'subset'])
    refuse(rest)
    if (!isMonotonic(frameOf(this), exprsOf(frameOf(this).index))) throw new ValueError('asof requires a sorted index')
    const frame = frameOf((this as Cell).dropna({ subset }))
    const target = targetOf(
      { ...frame, index: [{ ...frame.index[0], label: null }] },
      isListLike(where) ? where : [required(where, 'where')],
    )
    const result: Cell = like(
      this,
      withGaps(
        frame,
        target,
        nearestRows(target.index[0].expr, frame.rows, frame.index[0].expr, { direction: 'backward' }),
        null,
      ),
    )
    return isListLike(where) ? result : result.iloc(0)
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Reindexing {}
}

alsoByName(Reindexing, { reindex_like: ['other'] })
install(NDFRAME, Reindexing)
