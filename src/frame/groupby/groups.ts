// Rows in groups: the plan behind groupby, resample, value_counts and pivot tables.

import { INT64 } from '../../plan/dtypes.ts'
import { aggregate, derive, lookup, matched, sql } from '../../plan/expr.ts'
import { type Frame, filterFrame, frameOver, type Level, sortFrame } from '../../plan/frame.ts'
import type { AggregateOptions } from '../../plan/functions/aggregates.ts'
import { allowGaps, converted } from '../../plan/functions/cast.ts'
import { allOf, asKey, choose, holds, isMissing, isPresent, not, onlyWhere, TRUE } from '../../plan/functions/logic.ts'
import { sortKeys } from '../../plan/functions/mixed.ts'
import type { Expr, Group, Link, Rows, SortKey } from '../../plan/nodes.ts'
import { filter, group, inKeyOrder, join, joinColumn, numbers, perGroup, slice } from '../../plan/relation.ts'
import type { WindowSpec } from '../../plan/window.ts'
import { ordinal } from '../../plan/window.ts'
import { exists } from '../../runtime/look.ts'
import { orderIn } from '../core/align.ts'
import type { GroupKey } from './keys.ts'

export interface GroupOptions {
  readonly sort?: boolean
  readonly dropna?: boolean
  /** When false, categories that no row has become empty groups. */
  readonly observed?: boolean
}

/** Builds an expression of aggregates. */
export type Aggregator = (options: AggregateOptions) => Expr

/** Every combination of several lists of labels. */
export function product(parts: readonly { rows: Rows; exprs: readonly Expr[] }[]): {
  rows: Rows
  exprs: readonly Expr[]
} {
  return parts.reduce((left, right) => {
    const relation = join(left.rows.relation, right.rows.relation, 'cross', [])
    const exprs = [
      ...left.exprs.map((expr) => joinColumn(relation, 'left', expr)),
      ...right.exprs.map((expr) => joinColumn(relation, 'right', expr)),
    ]
    return {
      rows: { relation, order: [...orderIn(relation, 'left', left.rows), ...orderIn(relation, 'right', right.rows)] },
      exprs,
    }
  })
}

export const listsCategories = ({ expr, onlyObserved }: GroupKey): boolean =>
  !onlyObserved && expr.dtype.kind === 'category'

export class Groups {
  /** True for the rows that belong to a group. */
  readonly isGrouped: Expr
  /** The key values to partition the source's rows by. */
  readonly partition: readonly Expr[]
  /** The groups that have rows. */
  readonly #observed: Group
  readonly #fromSource: Link
  /** From every group to the observed ones, when some may be empty. */
  readonly #fromAll?: Link
  /** One row for each group, in order, labelled by its keys. */
  readonly result: Frame

  constructor(
    readonly source: Frame,
    readonly keys: readonly GroupKey[],
    readonly options: GroupOptions = {},
  ) {
    const { sort = true, dropna = true, observed = true } = options
    this.isGrouped = allOf(dropna ? keys.map(({ expr }) => isPresent(expr)) : [])
    this.partition = keys.map(({ expr }) => asKey(expr))
    const input = this.isGrouped === TRUE ? source.rows.relation : filter(source.rows.relation, this.isGrouped)
    // Nullable keys hash more slowly.
    const groups = group(
      input,
      this.partition.map((key) => (dropna && key.nullable ? matched(key, false) : key)),
    )
    this.#observed = groups
    this.#fromSource = { table: groups, on: this.partition.map((key, i) => [key, groups.key[i]]) }
    const hasEmpty = keys.length === 1 && keys[0].all ? true : !observed && keys.some(listsCategories)
    const all = hasEmpty ? this.#everyGroup() : undefined
    this.#fromAll = all && { table: groups, on: all.exprs.map((expr, i) => [expr, groups.key[i]]) }
    const labels = all?.exprs ?? groups.key
    const order = sort ? labels.flatMap((expr) => sortKeys(expr)) : this.#byAppearance(labels)
    const index = keys.map(
      ({ label, freq }, i): Level => ({
        label,
        expr: labels[i],
        freq: keys.length === 1 ? freq : undefined,
        gapIsLabel: !dropna,
      }),
    )
    this.result = frameOver({ relation: all?.rows.relation ?? groups, order }, [], index)
  }

  /** Groups in the order of their first rows. Empty ones, and all when every key is a category, go by when each label first appears. */
  #byAppearance(labels: readonly Expr[]): SortKey[] {
    const firstRow = aggregate('min', [ordinal(this.source.rows)], INT64)
    const first = perGroup(this.#observed, firstRow)
    if (!this.#fromAll) return [{ expr: first }]
    const byLabel = this.#factors().flatMap((factor) => {
      const table = this.#valuesOf(factor)
      const seen = lookup({ table, on: factor.map((i, at) => [labels[i], table.key[at]]) }, perGroup(table, firstRow))
      return [{ expr: seen }, ...factor.flatMap((i) => sortKeys(labels[i]))]
    })
    return this.keys.every(listsCategories) ? byLabel : [{ expr: lookup(this.#fromAll, first) }, ...byLabel]
  }

  /** The positions of keys that vary together: all the plain ones, then each that has a full list of labels. */
  #factors(): number[][] {
    const positions = this.keys.map((_, i) => i)
    const isListed = (i: number) => this.keys[i].all !== undefined || listsCategories(this.keys[i])
    const plain = positions.filter((i) => !isListed(i))
    return [...(plain.length > 0 ? [plain] : []), ...positions.filter(isListed).map((i) => [i])]
  }

  #everyGroup(): ReturnType<typeof product> {
    const factors = this.#factors()
    const { rows, exprs } = product(factors.map((factor) => this.#labelsOf(factor)))
    return { rows, exprs: this.keys.map((_, i) => exprs[factors.flat().indexOf(i)]) }
  }

  /** The distinct values of some keys, even those of rows that another key drops. */
  #valuesOf(factor: readonly number[]): Group {
    const { relation } = this.source.rows
    const keys = factor.map((i) => this.partition[i])
    if (this.options.dropna === false || !keys.some((key) => key.nullable)) return group(relation, keys)
    return group(
      filter(relation, allOf(keys.map(isPresent))),
      keys.map((key) => matched(key, false)),
    )
  }

  #labelsOf(factor: readonly number[]): ReturnType<typeof product> {
    const { expr, all } = this.keys[factor[0]]
    if (all) return { rows: all.rows, exprs: [all.expr] }
    const { dtype } = expr
    if (dtype.kind !== 'category' || this.keys[factor[0]].onlyObserved) {
      const distinct = this.#valuesOf(factor)
      return { rows: inKeyOrder(distinct), exprs: distinct.key }
    }
    const size = dtype.categories.length
    const withGap = this.options.dropna === false && exists(this.source.rows.relation, isMissing(expr))
    const codes = numbers(size + Number(withGap))
    const code = converted(codes.key[0], dtype)
    return { rows: inKeyOrder(codes), exprs: [withGap ? onlyWhere(holds(codes.key[0], '<', size), code) : code] }
  }

  #options(neverEmpty: boolean): AggregateOptions {
    const sortBy = this.keys.find((key) => key.sortBy)?.sortBy
    const inRows = () => ordinal(this.source.rows)
    const inOrder = sortBy
      ? () => sql(INT64, false)`toInt128(assumeNotNull(${sortBy})) * ${2n ** 62n} + ${inRows()}`
      : inRows
    return { ordinal: inOrder, grouped: true, neverEmpty }
  }

  /** An aggregate of each group, over the rows of `result`. */
  aggregate(build: Aggregator): Expr {
    const link = this.#fromAll
    let expr = perGroup(this.#observed, build(this.#options(true)))
    if (link) {
      const nothing = group(slice({ relation: this.source.rows.relation, order: [] }, 0, 0), [])
      const ofNothing = perGroup(nothing, build(this.#options(false)))
      const isObserved = isPresent(lookup(link, TRUE))
      expr = matched(
        choose(isObserved, lookup(link, expr), lookup({ table: nothing, on: [] }, ofNothing)),
        expr.nullable || ofNothing.nullable,
      )
    }
    return allowGaps(expr, () => exists(this.result.rows.relation, isMissing(expr)))
  }

  /** An aggregate of each row's group, over the rows of `source`. A join to the groups is faster than a window. */
  broadcast(build: Aggregator): Expr {
    const expr = lookup(this.#fromSource, perGroup(this.#observed, build(this.#options(true))))
    if (this.isGrouped === TRUE && expr.value.nullable === false) return matched(expr, false)
    return allowGaps(expr, () => exists(this.source.rows.relation, isMissing(expr)))
  }

  /** An expression over `result`, for each row of `source`. */
  spread(expr: Expr): Expr {
    const on = this.partition.map((key, i) => [key, this.result.index[i].expr] as const)
    return this.onlyGrouped(matched(lookup({ table: this.result.rows.relation, on }, expr), expr.nullable))
  }

  /** A value for each row of `source`, made missing for the rows that are in no group. */
  onlyGrouped(expr: Expr): Expr {
    if (this.isGrouped === TRUE) return expr
    return allowGaps(
      derive(expr, (value) => onlyWhere(this.isGrouped, value)),
      () => exists(this.source.rows.relation, not(this.isGrouped)),
    )
  }

  /** The rows of a frame over `source` that are in a group, group by group. */
  inGroupOrder(frame: Frame): Frame {
    const firstSeen = () => [{ expr: this.broadcast(({ ordinal }) => aggregate('min', [ordinal()], INT64)) }]
    const keys = this.options.sort === false ? firstSeen() : this.partition.flatMap((key) => sortKeys(key))
    return sortFrame(this.isGrouped === TRUE ? frame : filterFrame(frame, this.isGrouped), keys)
  }

  /** The window of each row's group, in row order, or in time order when the groups are bins of time. */
  get window(): WindowSpec & Rows {
    const { relation, order } = this.source.rows
    const sortBy = this.keys.length === 1 ? this.keys[0].sortBy : undefined
    return { relation, order: sortBy ? [{ expr: sortBy }, ...order] : order, partition: this.partition }
  }
}
