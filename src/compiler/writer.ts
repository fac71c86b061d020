// From a query to one SQL text. It works from the outputs down, so what nothing reads is never written.

import { settle } from '../plan/expr.ts'
import type {
  Column,
  Compiled,
  Explode,
  Expr,
  Filter,
  Group,
  Join,
  KeyPairs,
  Link,
  Lookup,
  Query,
  RawSql,
  Relation,
  Scan,
  Settings,
  Slice,
  SortKey,
  Union,
  Window,
} from '../plan/nodes.ts'
import { isOptional, slice } from '../plan/relation.ts'
import { tuning } from '../plan/tuning.ts'
import { direction, effectiveKeys } from '../plan/window.ts'
import { inputsOf, leavesOf, linkKeys, topLayer } from './leaves.ts'
import { quoteName } from './quote.ts'
import { Reads, type Site } from './reads.ts'
import { Scope, type Table } from './scope.ts'
import { bracketed, type Select, subquery } from './select.ts'
import { excerptFor, narrowKeyBase, thresholdKey } from './sources.ts'

export interface CompileOptions {
  /** Names for the outputs, in place of generated ones. */
  readonly names?: readonly string[]
  readonly settings?: Settings
}

const JOINS = { inner: 'INNER', left: 'LEFT', right: 'RIGHT', outer: 'FULL', cross: 'CROSS' }
const UNLIMITED = '18446744073709551615'

/** Writes one statement. */
export class Writer {
  readonly #scope = new Scope()
  readonly #reads: Reads
  #sorts = false

  constructor(private readonly site: Site) {
    this.#reads = new Reads(site, this.#scope)
  }

  finished(sql: string): Compiled {
    return { ...this.#reads.finished(sql), sorts: this.#sorts }
  }

  statement({ relation, order, outputs }: Query, { names, settings }: CompileOptions): string {
    const leaves = leavesOf([...outputs, ...order.map((key) => key.expr)])
    const select = this.#ordered(this.#evaluate(relation, outputs, leaves), order, leaves)
    // The outermost statement is the last to come here.
    this.#sorts = select.orderBy.length > 0 && !select.limit
    if (this.#sorts) this.#sortsAll(select)
    const list = outputs.map((expr) => [select.render(expr), this.#scope.alias()] as const)
    // A read-only user of a server may set nothing.
    select.settings = this.site.server ? {} : { ...select.settings, ...settings, ...tuning.settings }
    if (!names) return select.write(list)
    // Users' names go in a SELECT of their own, where they can shadow nothing.
    const table = this.#scope.tableAlias()
    const renamed = list.map(([, alias], i) => [`${table}.${alias}`, quoteName(names[i])] as const)
    const outer = this.#scope.select(`${subquery(select.write(list))} AS ${table}`)
    outer.settings = select.settings
    return outer.write(renamed)
  }

  /** A SELECT over the rows of `relation` that can render `exprs`. */
  #evaluate(relation: Relation, exprs: readonly Expr[], leaves = leavesOf(exprs)): Select {
    return this.#safeFor(exprs, this.#resolve(relation, leaves), leaves)
  }

  /** An output list is computed before LIMIT applies, so an expression that can fail goes above it. */
  #safeFor(exprs: readonly Expr[], select: Select, leaves: readonly Expr[]): Select {
    return select.limit && exprs.some((expr) => settle(expr).throws) ? this.#scope.nest(select, leaves) : select
  }

  /** A SELECT over the rows of `relation` that binds `leaves`. */
  #resolve(relation: Relation, leaves: readonly Expr[]): Select {
    const brought = this.site.bring?.(relation, leaves)
    if (brought) return this.#reads.brought(brought, leaves)
    const layer = topLayer(relation, leaves)
    if (layer.length === 0) return this.#open(relation, leaves)
    const inLayer = new Set(layer)
    const needed = [...new Set([...leaves.filter((leaf) => !inLayer.has(leaf)), ...layer.flatMap(inputsOf)])]
    const below = this.#resolve(relation, needed)
    if (layer[0].kind === 'call') return this.#computeOnce(this.#safeFor(layer, below, needed), leaves)
    if (layer[0].kind === 'lookup') return this.#lookUp(below, needed, layer as Lookup[])
    const select = this.#reopen(below, needed)
    return this.#above(this.#windows(select, layer as Window[]), leaves)
  }

  /** A LIMIT stops the engine from moving a filter down through shared expressions, which takes it exponential time. */
  #computeOnce(select: Select, leaves: readonly Expr[]): Select {
    select.limit ??= `LIMIT ${UNLIMITED}`
    return this.#scope.nest(select, leaves)
  }

  /** The engine computes a window again for each mention, even through an alias, so expressions over it go a SELECT higher. */
  #above(select: Select, leaves: readonly Expr[]): Select {
    const { arrival, settings } = select
    const outer = this.#scope.nest(select, leaves)
    const rowId = arrival && leaves.find((leaf) => select.render(leaf) === arrival.rowId)
    if (rowId) outer.arrival = { rowId: outer.render(rowId), settings }
    return outer
  }

  /** Rows that arrive in the order of every window need no sort, and then still arrive in that order. */
  #windows(select: Select, windows: readonly Window[]): Select {
    const arrival = tuning.optimise ? select.arrival : undefined
    const inOrder =
      arrival && windows.every(({ unsorted }) => unsorted && select.render(unsorted.key) === arrival.rowId)
    for (const window of windows) select.bound.set(window, select.fill((inOrder && window.unsorted) || window))
    select.hasWindow = true
    if (!inOrder) this.#sortsAll(select)
    if (inOrder)
      select.settings = {
        ...select.settings,
        ...arrival.settings,
        query_plan_enable_multithreading_after_window_functions: 0,
      }
    else select.arrival = undefined
    return select
  }

  #sortsAll(select: Select): void {
    if (tuning.optimise && !select.groupBy)
      select.settings = { ...select.settings, ...select.pass?.scan.source.forSorting }
  }

  #open(relation: Relation, leaves: readonly Expr[]): Select {
    if (relation.kind === 'filter') return this.#filter(relation, leaves)
    if (relation.kind === 'slice') return this.#slice(relation, leaves)
    if (relation.kind === 'explode') return this.#explode(relation, leaves)
    const columns = leaves.filter((leaf): leaf is Column => leaf.kind === 'column' && leaf.owner === relation)
    switch (relation.kind) {
      case 'scan':
        return this.#reads.scan(relation, columns)
      case 'values':
      case 'kept':
        return this.#reads.memory(relation, columns)
      case 'sql':
        return this.#raw(relation, columns)
      case 'group':
        return this.#group(relation, columns)
      case 'join':
        return this.#join(relation, columns)
      case 'union':
        return this.#union(relation, columns)
    }
  }

  #reopen(select: Select, keep: readonly Expr[]): Select {
    return select.isClosed || !tuning.optimise ? this.#scope.nest(select, keep) : select
  }

  /** One side of a join: keys, then values. The engine fills unmatched rows with NULL only in Nullable columns. */
  #side(relation: Relation, keys: readonly Expr[], values: readonly Expr[], optional: boolean): Table {
    const select = this.#evaluate(relation, [...keys, ...values])
    const keyTexts = keys.map((key) => keyText(select, key))
    // Otherwise the engine merges the constant into the join, where it belongs to neither side.
    if (keys.some((key) => leavesOf([key]).length === 0)) select.limit ??= `LIMIT ${UNLIMITED}`
    const valueTexts = values.map((expr) => (optional ? `toNullable(${select.render(expr)})` : select.render(expr)))
    return this.#scope.finish(select, [...keyTexts, ...valueTexts])
  }

  #ordered(below: Select, order: readonly SortKey[], leaves: readonly Expr[]): Select {
    const keysIn = (select: Select) =>
      effectiveKeys(order).map((key) => ({ text: select.render(key.expr), direction: direction(key) }))
    const keys = keysIn(below)
    if (keys.length === 0) return below
    if (
      tuning.optimise &&
      below.arrival &&
      keys.length === 1 &&
      keys[0].text + keys[0].direction === below.arrival.rowId
    ) {
      below.settings = { ...below.settings, ...below.arrival.settings }
      return below
    }
    if (JSON.stringify(keys) === JSON.stringify(below.orderBy)) return below
    const select = below.limit ? this.#scope.nest(below, leaves) : below
    select.orderBy = keysIn(select)
    select.arrival = undefined
    return select
  }

  #filter({ input, condition }: Filter, leaves: readonly Expr[]): Select {
    const needed = [...new Set([...leaves, ...leavesOf([condition])])]
    const below = this.#resolve(input, needed)
    if (!below.isClosed && !settle(condition).throws) below.reading?.filters.push(condition)
    // The engine merges filters and moves them down, so one that can fail needs a LIMIT under it to stop that.
    if (settle(condition).throws && input.kind !== 'scan' && input.kind !== 'values')
      below.limit ??= `LIMIT ${UNLIMITED}`
    const select = this.#reopen(below, needed)
    select.where.push(select.render(condition))
    return select
  }

  #slice(relation: Slice, leaves: readonly Expr[]): Select {
    const { input, order, limit } = relation
    const needed = [...new Set([...leaves, ...leavesOf(order.map((key) => key.expr))])]
    const excerpt = tuning.optimise && !this.site.server ? excerptFor(relation, needed) : undefined
    const offset = relation.offset - (excerpt?.start ?? 0)
    const below = excerpt ? this.#reads.scan(input as Scan, needed as Column[], excerpt) : this.#resolve(input, needed)
    const key = tuning.optimise && below.pass && !below.isClosed ? thresholdKey(relation, needed) : undefined
    if (key) below.prewhere = this.#reachesTop(relation, key, below)
    const select = this.#ordered(below.limit ? this.#scope.nest(below, needed) : below, order, needed)
    if (select.pass && select.orderBy.length === 0 && !select.isClosed && limit !== undefined)
      select.pass.isWhole = false
    // With no WHERE in between, the engine moves an OFFSET under the function that counts the rows.
    if (offset > 0 && select.arrival && select.where.length === 0) select.where.push(`${select.arrival.rowId} >= 0`)
    select.limit = `LIMIT ${limit ?? UNLIMITED}${offset > 0 ? ` OFFSET ${offset}` : ''}`
    return select
  }

  /** True for the rows whose key is as good as that of the slice's last row, and for all when that one has none. */
  #reachesTop({ input, order, offset, limit = 0 }: Slice, key: Expr, select: Select): string {
    const { expr, descending } = order[0]
    const last = this.statement(
      { relation: slice({ relation: input, order: [order[0]] }, offset + limit - 1, 1), order: [], outputs: [expr] },
      {},
    )
    const threshold = this.#scope.sharedAlias()
    return `isNull((${subquery(last)} AS ${threshold})) OR ifNull(${bracketed(select.render(key))} ${descending ? '>=' : '<='} ${threshold}, false)`
  }

  #explode(relation: Explode, leaves: readonly Expr[]): Select {
    const isOwn = (leaf: Expr): leaf is Column => leaf.kind === 'column' && leaf.owner === relation
    const own = leaves.filter(isOwn)
    const passed = leaves.filter((leaf) => !isOwn(leaf))
    const arrayOf = ({ origin }: Column) => relation.arrays[origin.from === 'position' ? origin.position : 0]
    const arrays = own.length > 0 ? own.map(arrayOf) : [relation.arrays[0]]
    const below = this.#evaluate(relation.input, arrays, [...new Set([...passed, ...leavesOf(arrays)])])
    const select = this.#scope.nest(below, [...passed, ...arrays])
    const items = arrays.map((array, i) => {
      const alias = this.#scope.alias()
      if (own[i]) select.bound.set(own[i], alias)
      const text = select.render(array)
      return `${own[i]?.origin.from === 'position' ? text : `range(toInt64(length(${text})))`} AS ${alias}`
    })
    select.from += `\nARRAY JOIN ${items.join(', ')}`
    return select
  }

  rawBody({ text, tables }: RawSql): string {
    const named = tables.map(
      ({ name, query, columns }) => `${quoteName(name)} AS ${subquery(this.statement(query, { names: columns }))}`,
    )
    const placeholder = this.#reads.late(() => text)
    return `${named.length > 0 ? `WITH ${named.join(',\n')}\n` : ''}SELECT * FROM ${subquery(placeholder)}`
  }

  #raw(relation: RawSql, columns: readonly Column[]): Select {
    const table = this.#scope.tableAlias()
    const select = this.#scope.select(`${subquery(this.rawBody(relation))} AS ${table}`)
    return this.#reads.bindFields(select, table, columns, 'toInt64(rowNumberInAllBlocks())')
  }

  #group({ input, by }: Group, columns: readonly Column[]): Select {
    const exprs = columns.map(({ origin }) => ('expr' in origin ? origin.expr : by[0]))
    const needed = leavesOf([...by, ...exprs])
    const select = this.#reopen(this.#resolve(input, needed), needed)
    const base = tuning.optimise && by.length === 1 ? narrowKeyBase(by[0]) : undefined
    const narrow = base === undefined ? undefined : `toUInt16(${select.render(by[0])} - ${bracketed(String(base))})`
    const texts = exprs.map((expr) =>
      expr.kind === 'aggregate'
        ? `${expr.name}(${expr.args.map((arg) => select.render(arg)).join(', ')})`
        : narrow
          ? `to${expr.dtype.storage}(${narrow} + ${bracketed(String(base))})`
          : keyText(select, expr),
    )
    select.groupBy = narrow ? [narrow] : [...new Set(by.map((key) => keyText(select, key)))]
    select.arrival = undefined
    select.bound.clear()
    columns.forEach((column, i) => {
      select.bound.set(column, texts[i])
    })
    return select
  }

  #join(relation: Join, columns: readonly Column[]): Select {
    const bound = new Map<Expr, string>()
    const [left, right] = (['left', 'right'] as const).map((side, i) => {
      const own = columns.filter(({ origin }) => origin.from === side)
      const values = own.flatMap(({ origin }) => ('expr' in origin ? [origin.expr] : []))
      const table = this.#side(
        relation[side],
        relation.on.map((pair) => pair[i]),
        values,
        isOptional(relation, side),
      )
      own.forEach((column, j) => {
        bound.set(column, table.aliases[relation.on.length + j])
      })
      return table
    })
    const conditions = equalities(relation.on, left.aliases, right.aliases)
    const on = relation.how === 'cross' ? '' : ` ON ${conditions.join(' AND ') || 'true'}`
    return this.#scope.select(`${left.text}\n${JOINS[relation.how]} JOIN ${right.text}${on}`, bound)
  }

  #lookUp(below: Select, needed: readonly Expr[], lookups: readonly Lookup[]): Select {
    // Written in the ON clause, a constant would belong to neither side.
    const constants = lookups
      .flatMap(({ link }) => (link.nearest ? linkKeys(link, 'asking') : []))
      .filter((key) => leavesOf([key]).length === 0)
    for (const key of constants) below.bound.set(settle(key), keyText(below, key))
    // The engine mistypes a filter that repeats a computed key, when it moves that filter across another key.
    const computed = lookups
      .flatMap(({ link }) => (link.on.length > 1 ? linkKeys(link, 'asking') : []))
      .filter((key) => settle(key).kind === 'call' && !settle(key).throws && leavesOf([key]).length > 0)
    const select = this.#scope.nest(below, [...needed, ...constants, ...computed])
    const byLink = new Map<Link, Lookup[]>()
    for (const lookup of lookups) byLink.set(lookup.link, [...(byLink.get(lookup.link) ?? []), lookup])
    for (const [link, own] of byLink) {
      const asked = linkKeys(link, 'asked')
      const table = this.#side(
        link.table,
        asked,
        own.map((lookup) => lookup.value),
        true,
      )
      const asking = linkKeys(link, 'asking').map((key) => bracketed(select.render(key)))
      const conditions = equalities(link.on, asking, table.aliases)
      if (link.nearest) conditions.push(`${asking[link.on.length]} ${link.nearest[1]} ${table.aliases[link.on.length]}`)
      select.from += `\n${link.nearest ? 'ASOF LEFT' : 'LEFT'} JOIN ${table.text} ON ${conditions.join(' AND ') || 'true'}`
      own.forEach((lookup, i) => {
        select.bound.set(lookup, table.aliases[asked.length + i])
      })
    }
    return select
  }

  #union({ inputs }: Union, columns: readonly Column[]): Select {
    const aliases = columns.map(() => this.#scope.alias())
    const branches = inputs.map((input, branch) => {
      const exprs = columns.flatMap(({ origin }) => (origin.from === 'branches' ? [origin.exprs[branch]] : []))
      const select = this.#evaluate(input, exprs)
      return subquery(select.write(exprs.map((expr, i) => [select.render(expr), aliases[i]])))
    })
    const from = `${subquery(branches.join(' UNION ALL '))} AS ${this.#scope.tableAlias()}`
    return this.#scope.select(from, new Map(columns.map((column, i) => [column, aliases[i]])))
  }
}

/**
 * The engine would read a constant group key as a column number, and fold a constant join key away. Without `identity`
 * it can drop the GROUP BY and keep every row.
 */
const keyText = (select: Select, key: Expr): string =>
  leavesOf([key]).length > 0 ? select.render(key) : `identity(materialize(${select.render(key)}))`

/** Missing keys match each other, which costs more and matters only when both sides can be missing. */
function equalities(on: KeyPairs, left: readonly string[], right: readonly string[]): string[] {
  return on.map(([a, b], i) => `${left[i]} ${a.nullable && b.nullable ? 'IS NOT DISTINCT FROM' : '='} ${right[i]}`)
}
