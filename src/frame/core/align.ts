// Lining frames up: by their rows when they share them, otherwise by label or by position.

import {
  BOOL,
  commonDType,
  holdsNumbers,
  INT64,
  intOf,
  isMasked,
  isNumeric,
  promote,
  sameDType,
  withMissing,
} from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { derive, literal, lookup, matched, sameExpr, sameExprs, settle, sql } from '../../plan/expr.ts'
import { exprsOf, type Frame, type Label, type Level, labelsOf, mapColumns } from '../../plan/frame.ts'
import { rowCount } from '../../plan/functions/aggregates.ts'
import { allowGaps, cast, converted, decoded } from '../../plan/functions/cast.ts'
import { identical } from '../../plan/functions/compare.ts'
import {
  allOf,
  asKey,
  holds,
  isMissing,
  isPresent,
  isTrue,
  not,
  onlyWhere,
  orElse,
  type Probe,
  TRUE,
} from '../../plan/functions/logic.ts'
import { boxed, sortKeys } from '../../plan/functions/mixed.ts'
import type { Expr, Join, KeyPairs, Link, Relation, Rows } from '../../plan/nodes.ts'
import { group, isOptional, isSubsetOf, join, joinColumn, perGroup } from '../../plan/relation.ts'
import { sameScalar } from '../../plan/scalars.ts'
import type { DType } from '../../plan/value.ts'
import { inSourceOrder, numberingOf, position, sameRows } from '../../plan/window.ts'
import { count, countIfKnown, exists } from '../../runtime/look.ts'

export const probeOf =
  ({ rows }: { rows: Rows }): Probe =>
  (condition) =>
    exists(rows.relation, condition)

/** Like `cast`, for an expression that may be NULL whatever its dtype. */
export function castKeepingNulls(expr: Expr, to: DType): Expr {
  const values = to.kind === 'category' ? expr : decoded(expr)
  return holdsNumbers(values.dtype) && holdsNumbers(to) && to.kind !== 'bool' ? converted(values, to) : cast(values, to)
}

const mixesSigns = (a: DType, b: DType): boolean =>
  a.kind === 'int' && b.kind === 'int' && promote(a, b).kind === 'float'

/** Two keys in one dtype, ready to be joined on. */
export function keyPair(left: Expr, right: Expr, boolsCount = true): readonly [Expr, Expr] {
  if (sameDType(left.dtype, right.dtype)) return [asKey(left), asKey(right)]
  const [x, y] = [decoded(left), decoded(right)]
  const [a, b] = [x.dtype, y.dtype]
  if (
    a.kind === b.kind &&
    (a.storage === b.storage || a.kind === 'datetime') &&
    a.kind !== 'timedelta' &&
    a.kind !== 'typed'
  )
    return [asKey(x), asKey(y)]
  // The only dtype that holds both uint64 and signed integers is a float, in which large ones would collide.
  if (mixesSigns(a, b)) return [sql(INT64)`toInt128(${x})`, sql(INT64)`toInt128(${y})`]
  // In a look-up, booleans never equal numbers. In a join they do.
  const dtype =
    holdsNumbers(a) && holdsNumbers(b) && (boolsCount || (a.kind === 'bool') === (b.kind === 'bool'))
      ? promote(a, b)
      : commonDType([a, b])
  return [asKey(castKeepingNulls(x, dtype)), asKey(castKeepingNulls(y, dtype))]
}

export function keyPairs(left: readonly Expr[], right: readonly Expr[]): KeyPairs {
  return left.map((expr, i) => keyPair(expr, right[i], false))
}

/** True where `exprs` equal `others` in some row of `relation`. No value is fetched. */
export function isAmong(exprs: readonly Expr[], relation: Relation, others: readonly Expr[]): Expr {
  const pairs = keyPairs(exprs, others)
  const distinct = group(
    relation,
    pairs.map(([, theirs]) => theirs),
  )
  return isPresent(lookup({ table: distinct, on: pairs.map(([ours], i) => [ours, distinct.key[i]]) }, TRUE))
}

/** Tells from the plan alone that no two rows agree on all of `exprs`. */
function surelyUnique(relation: Relation, exprs: readonly Expr[]): boolean {
  const numbersRows = (expr: Expr) => isSubsetOf(relation, numberingOf(expr)?.rows.relation as Relation)
  return exprs.some(numbersRows) || relation.key.every((key) => exprs.some((expr) => sameExpr(expr, key)))
}

export function isUnique(relation: Relation, exprs: readonly Expr[]): boolean {
  if (surelyUnique(relation, exprs)) return true
  const groups = group(relation, exprs.map(asKey))
  return !exists(groups, holds(perGroup(groups, rowCount()), '>', 1))
}

export const hasUniqueIndex = (frame: Frame): boolean => isUnique(frame.rows.relation, exprsOf(frame.index))

/** Tells from the plan alone that the labels are unique and rise with the rows. */
export function surelyIncreasing({ rows, index }: Frame): boolean {
  const numbered = index.length === 1 && numberingOf(index[0].expr)?.rows
  if (numbered)
    return (
      isSubsetOf(rows.relation, numbered.relation) &&
      (numbered.order === rows.order || (inSourceOrder(numbered) && inSourceOrder(rows)))
    )
  const leads = index.every(
    (level, i) =>
      i < rows.order.length &&
      sameExpr(settle(rows.order[i].expr), settle(level.expr)) &&
      !rows.order[i].descending &&
      !rows.order[i].missingFirst,
  )
  return leads && surelyUnique(rows.relation, exprsOf(index))
}

const sameLabels = (a: Frame, b: Frame): boolean => a.index === b.index || sameExprs(exprsOf(a.index), exprsOf(b.index))

/** The same rows under the same labels, so that expressions of one are valid in the other. */
export const sharesRows = (a: Frame, b: Frame): boolean => sameRows(a.rows, b.rows) && sameLabels(a, b)

/** The values of `exprs` over `source`, put beside the `target` rows at the same positions. The lengths must be equal. */
export function byPosition(target: Rows, source: Rows, exprs: readonly Expr[]): Expr[] {
  if (sameRows(target, source)) return [...exprs]
  const link = { table: source.relation, on: [[position(target), position(source)] as const] }
  return exprs.map((expr) => derive(expr, (value) => matched(lookup(link, value), value.nullable)))
}

/** Two default indexes that the plan alone shows to be equal. */
function countAlike(a: Frame, b: Frame): boolean {
  const [x, y] = [a, b].map(({ index, rows }) => {
    const numbering = index.length === 1 ? numberingOf(index[0].expr) : undefined
    const length = countIfKnown(rows.relation)
    return numbering && sameRows(numbering.rows, rows) && length !== undefined
      ? `${numbering.start} ${length}`
      : undefined
  })
  return x !== undefined && x === y
}

/** The same labels in the same order. */
export function indexesEqual(a: Frame, b: Frame): boolean {
  if (sharesRows(a, b) || countAlike(a, b)) return true
  if (a.index.length !== b.index.length || count(a.rows.relation) !== count(b.rows.relation)) return false
  const theirs = byPosition(a.rows, b.rows, exprsOf(b.index))
  return !exists(
    a.rows.relation,
    not(allOf(a.index.map((level, i) => identical(decoded(level.expr), decoded(theirs[i]))))),
  )
}

/** Booleans are not found among numbers, yet labels of both kinds may be equal as a whole. */
export function equalAsNumbers(a: Frame, b: Frame): boolean {
  const isBoolean = (level: Level | undefined) => level?.expr.dtype.kind === 'bool'
  return a.index.some((level, i) => isBoolean(level) !== isBoolean(b.index[i])) && indexesEqual(a, b)
}

/** Expressions over a link's table, as pandas reindexes them: with gaps, and so perhaps a new dtype, where no row is found. */
export function linked(rows: Rows, link: Link, exprs: readonly Expr[]): Expr[] {
  const hasGaps = () => exists(rows.relation, isMissing(lookup(link, TRUE)))
  return exprs.map((expr) =>
    allowGaps(
      derive(expr, (value) => lookup(link, value)),
      hasGaps,
    ),
  )
}

/** The levels of `target` that the levels of `other` stand for: all of them in order, or some of them by name. */
function matchingLevels(target: Frame, other: Frame): readonly Level[] | undefined {
  const byName = other.index.map(({ label }) =>
    target.index.find((level) => label !== null && sameScalar(level.label, label)),
  )
  if (target.index.length > 1 && byName.every((level) => level !== undefined)) return byName
  return target.index.length === other.index.length ? target.index : undefined
}

/** The conditions that pick `subset` from `whole`, when plain filters are all that lies between. */
function filtersBetween(subset: Relation, whole: Relation): Expr[] | undefined {
  const conditions: Expr[] = []
  for (let step = subset; step !== whole; step = step.input) {
    if (step.kind !== 'filter' || step.condition.weight > 0 || step.condition.throws) return undefined
    conditions.push(isTrue(step.condition))
  }
  return conditions
}

/** The columns of `other` on the rows of `target`, matched by label. */
export function reindexedLike(target: Frame, other: Frame): Frame {
  const onTarget = (exprs: readonly Expr[]): Frame => ({
    ...mapColumns(other, (_, __, i) => exprs[i]),
    rows: target.rows,
    index: target.index,
  })
  const exprs = exprsOf(other.columns)
  if (sharesRows(target, other)) return onTarget(exprs)
  if (!hasUniqueIndex(other) && exists(target.rows.relation)) {
    if (!indexesEqual(target, other))
      throw new ValueError(
        other.index.length > 1
          ? 'cannot handle a non-unique multi-index!'
          : 'cannot reindex on an axis with duplicate labels',
      )
    return onTarget(byPosition(target.rows, other.rows, exprs))
  }
  if (sameLabels(target, other)) {
    if (isSubsetOf(target.rows.relation, other.rows.relation)) return onTarget(exprs)
    const isPlain = (expr: Expr) => expr.kind !== 'deferred' && expr.weight === 0 && !expr.throws
    const conditions =
      exprs.every(isPlain) &&
      surelyUnique(target.rows.relation, exprsOf(target.index)) &&
      filtersBetween(other.rows.relation, target.rows.relation)
    if (conditions) {
      const found = allOf(conditions)
      return onTarget(
        exprs.map((expr) => allowGaps(onlyWhere(found, expr), () => exists(target.rows.relation, not(found)))),
      )
    }
  }
  if (equalAsNumbers(target, other)) return onTarget(byPosition(target.rows, other.rows, exprs))
  const levels = matchingLevels(target, other)
  if (!levels) return onTarget(exprs.map((expr) => derive(expr, ({ dtype }) => literal(null, withMissing(dtype)))))
  const link = { table: other.rows.relation, on: keyPairs(exprsOf(levels), exprsOf(other.index)) }
  return onTarget(linked(target.rows, link, exprs))
}

/** A function that brings expressions from one side into a join, with gaps where that side has no row. */
export function sideOf(relation: Join, side: 'left' | 'right'): (expr: Expr) => Expr {
  const hasGaps = () => isOptional(relation, side) && exists(relation, lacks(relation, side))
  return (expr) => allowGaps(joinColumn(relation, side, expr), hasGaps)
}

/** True for the rows of a join that have nothing from one side. */
export const lacks = (relation: Join, side: 'left' | 'right'): Expr => isMissing(joinColumn(relation, side, TRUE))

/** A key that both sides of a join have, from whichever side has the row. */
export function sharedKey(relation: Join, left: Expr, right: Expr): Expr {
  const dtype = commonDType([left.dtype, right.dtype])
  const [x, y] = [cast(left, dtype), cast(right, dtype)]
  if (!isOptional(relation, 'left')) return joinColumn(relation, 'left', x)
  if (!isOptional(relation, 'right')) return joinColumn(relation, 'right', y)
  return matched(orElse(joinColumn(relation, 'left', x), joinColumn(relation, 'right', y)), x.nullable || y.nullable)
}

/** The order of one side's rows, seen from the join. Rows that have nothing from that side come last. */
export function orderIn(relation: Join, side: 'left' | 'right', { order }: Rows): Rows['order'] {
  const keys = order.map((key) => ({ ...key, expr: joinColumn(relation, side, key.expr) }))
  // Such rows have NULL for every key, which may sort first, or tie with a row whose own keys are all missing.
  const needsKey =
    isOptional(relation, side) &&
    (order.some((key) => key.missingFirst) || order.findLast((key) => !key.expr.nullable) === undefined)
  return needsKey ? [{ expr: lacks(relation, side) }, ...keys] : keys
}

type How = 'outer' | 'inner' | 'left' | 'right'
/** The positions of a level in the left and right index; -1 where that side lacks it. */
type LevelPair = readonly [left: number, right: number]

const sameNames = (a: Frame, b: Frame): boolean => sameScalar(labelsOf(a.index), labelsOf(b.index))

function withNames(frame: Frame, names: readonly Label[]): Frame {
  if (sameScalar(labelsOf(frame.index), names)) return frame
  return { ...frame, index: frame.index.map((level, i) => ({ ...level, label: names[i] })) }
}

/** Two levels as numbers of one dtype, where their common dtype would not sort them or hold them exactly. */
function alikeLabels(left: Expr, right: Expr, probes: readonly Probe[]): readonly [Expr, Expr] {
  const [a, b] = [left.dtype, right.dtype]
  if (isNumeric(a) && a.kind !== 'bool' && b === BOOL) return keyPair(left, right)
  if (!mixesSigns(a, b)) return [left, right]
  for (const signed of a.storage === 'UInt64' ? [false, true] : [true, false]) {
    const dtype = intOf(64, signed, isMasked(a) || isMasked(b))
    const loses = (expr: Expr, side: number) => probes[side](holds(converted(expr, dtype), '!=', expr))
    if (![left, right].some(loses)) return [converted(left, dtype), converted(right, dtype)]
  }
  return [boxed(left), boxed(right)]
}

/** Two frames joined on the levels that both have, under all of `levels`. */
function joinedOn(a: Frame, b: Frame, levels: readonly LevelPair[], how: How, sort: boolean): [Frame, Frame] {
  const isShared = ([x, y]: LevelPair) => x >= 0 && y >= 0
  const on = levels.filter(isShared).map(([x, y]) => keyPair(a.index[x].expr, b.index[y].expr))
  const relation = join(a.rows.relation, b.rows.relation, how, on)
  const index = levels.map(([x, y]): Level => {
    const [left, right] = [a.index[x], b.index[y]]
    if (!right) return { label: left.label, expr: sideOf(relation, 'left')(left.expr) }
    if (!left) return { label: right.label, expr: sideOf(relation, 'right')(right.expr) }
    return {
      label: (how === 'right' ? right : left).label,
      expr: sharedKey(relation, ...alikeLabels(left.expr, right.expr, [a, b].map(probeOf))),
      range: left.range && right.range,
    }
  })
  const sides = [orderIn(relation, 'left', a.rows), orderIn(relation, 'right', b.rows)]
  const byLabel = sort ? index.filter((_, i) => isShared(levels[i])).flatMap(({ expr }) => sortKeys(expr)) : []
  const rows = { relation, order: [...byLabel, ...(how === 'right' ? sides.reverse() : sides).flat()] }
  const bring = (frame: Frame, side: 'left' | 'right'): Frame => ({
    ...mapColumns(frame, sideOf(relation, side)),
    rows,
    index,
  })
  return [bring(a, 'left'), bring(b, 'right')]
}

/** Each level of either index once, paired by name. */
function levelsByName(a: Frame, b: Frame, how: How): LevelPair[] {
  const find = ({ index }: Frame, name: Label) =>
    index.findIndex(({ label }) => name !== null && sameScalar(label, name))
  const left = a.index.map(({ label }, i): LevelPair => [i, find(b, label)])
  const right = b.index.map(({ label }, i): LevelPair => [find(a, label), i])
  if (left.every(([, y]) => y < 0)) throw new ValueError('cannot join with no overlapping index names')
  return how === 'right' ? [...right, ...left.filter(([, y]) => y < 0)] : [...left, ...right.filter(([x]) => x < 0)]
}

/**
 * Two frames on the same rows, under the union or intersection of their labels. A union is sorted unless the labels are
 * equal. Several levels are paired by name, and one level keeps the name of the leading side.
 */
export function aligned(a: Frame, b: Frame, how: How = 'outer', sort = how === 'outer'): [Frame, Frame] {
  const onLeft = (exprs: readonly Expr[]): [Frame, Frame] => [
    a,
    withNames({ ...mapColumns(b, (_, __, i) => exprs[i]), rows: a.rows, index: a.index }, labelsOf(b.index)),
  ]
  if (sharesRows(a, b)) return onLeft(exprsOf(b.columns))
  if (a.index.length === 1 && b.index.length > 1) return aligned(b, a, how, sort).reverse() as [Frame, Frame]
  if (a.index.length > 1 && b.index.length === 1) {
    if (!matchingLevels(a, b)) throw new ValueError('cannot join with no overlapping index names')
    return [a, reindexedLike(a, b)]
  }
  const byName = a.index.length > 1 && !sameNames(a, b)
  // Sorting the union of rising labels changes nothing when they are equal, so there is no need to ask.
  const joinIsSame = sort && !byName && !a.index[0].freq && surelyIncreasing(a) && surelyIncreasing(b)
  if (countAlike(a, b) || (!joinIsSame && indexesEqual(a, b)))
    return onLeft(byPosition(a.rows, b.rows, exprsOf(b.columns)))
  return joinedOn(a, b, byName ? levelsByName(a, b, how) : a.index.map((_, i) => [i, i]), how, sort)
}

/** Like `aligned`, for labels taken as sets: levels are paired by place, and keep only the names that both sides give. */
export function united(a: Frame, b: Frame, how: How = 'outer', sort = how === 'outer'): [Frame, Frame] {
  if (a.index.length !== b.index.length) return aligned(a, b, how, sort)
  const names = a.index.map(({ label }, i) => (sameScalar(label, b.index[i].label) ? label : null))
  return aligned(withNames(a, names), withNames(b, names), how, sort)
}

/** An equality that always holds. A search for the nearest row needs one, and the engine would drop a constant. */
export function anyRow(asking: Expr, asked: Expr): KeyPairs {
  const zero = (expr: Expr) => sql(INT64, false)`toInt64(bitAnd(cityHash64(${expr}), 0))`
  return [[zero(asking), zero(asked)]]
}
