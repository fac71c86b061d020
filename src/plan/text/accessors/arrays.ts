// `.arr`: columns of lists. Positions count from 1, as in ClickHouse.
import { BOOL, FLOAT64, INT64, MIXED, STR } from '../../dtypes.ts'
import { keyword, lambda, literal, normalised, sql } from '../../expr.ts'
import { cast } from '../../functions/cast.ts'
import { identical } from '../../functions/compare.ts'
import { listItems, packList } from '../../functions/lists.ts'
import { isMissing, onlyWhere } from '../../functions/logic.ts'
import { boxed, numberIn } from '../../functions/mixed.ts'
import type { Expr } from '../../nodes.ts'
import { joinedBy } from '../containers.ts'
import { arrayLength } from '../sequences.ts'
import { type Beside, exprOfArgument, givenInteger, givenText, holding } from './rows.ts'

type Item = Beside | string | number | bigint | boolean | null

export const itemsOf = (column: Expr): Expr => listItems(holding('lists', column))
const present = (items: Expr): Expr =>
  sql(items.dtype, false)`arrayMap(item -> assumeNotNull(item), arrayFilter(item -> isNotNull(item), ${items}))`

function mapped(items: Expr, build: (item: Expr) => Expr): Expr {
  return sql(build(literal(null, items.dtype)).dtype, false)`arrayMap(${lambda(items.dtype, build)}, ${items})`
}

/** The items as int64 or float64. Lists that hold both integers and floats are mixed. */
export function numbersOf(column: Expr): Expr {
  const items = itemsOf(column)
  if (items.dtype.kind === 'mixed') return mapped(items, numberIn)
  const to = holding('numbers', items).dtype.kind === 'float' ? FLOAT64 : INT64
  return sql(to, false)`CAST(${items}, ${`Array(Nullable(${to.storage}))`})`
}

/** The items in a form that sorts as their values do. */
const orderable = (column: Expr): Expr => (itemsOf(column).dtype.kind === 'mixed' ? numbersOf(column) : itemsOf(column))

const applied = (name: string, items: Expr): Expr => sql(items.dtype, false)`${keyword(name)}(${items})`
const reshaped =
  (name: string) =>
  (column: Expr): Expr =>
    packList(applied(name, itemsOf(column)))
const element = (column: Expr, position: number): Expr =>
  sql(itemsOf(column).dtype, true)`arrayElementOrNull(${itemsOf(column)}, ${position})`
const noNaN = (value: Expr): Expr => (value.dtype.kind === 'float' ? normalised(value) : value)
const ifAny = (items: Expr, value: Expr): Expr => onlyWhere(sql(BOOL, false)`notEmpty(${items})`, noNaN(value))

const extreme =
  (name: string) =>
  (column: Expr): Expr =>
    ifAny(present(orderable(column)), applied(name, present(orderable(column))))

function sorted(name: string) {
  return (column: Expr): Expr => {
    const items = itemsOf(column)
    const key =
      items.dtype.kind === 'mixed'
        ? lambda(MIXED, (item) => sql(STR)`tuple(${numberIn(item)}, ${item})`)
        : keyword('item -> item')
    return packList(sql(items.dtype, false)`${keyword(name)}(${key}, ${items})`)
  }
}

/** For each item, whether it equals the argument. */
const equalities = (column: Expr, item: Item): Expr =>
  mapped(itemsOf(column), (own) => identical(own, exprOfArgument(item)))

/** Two arrays with one item type. */
function joinedArrays(first: Expr, second: Expr): Expr {
  const [a, b] =
    first.dtype.storage === second.dtype.storage && first.dtype.kind === second.dtype.kind
      ? [first, second]
      : [first, second].map((items) => mapped(items, (item) => boxed(item)))
  return sql(a.dtype, false)`arrayConcat(${a}, ${b})`
}

function single(column: Expr, item: Item): Expr {
  const value = item === null ? literal(null, itemsOf(column).dtype) : exprOfArgument(item)
  const held = ['bool', 'int', 'float', 'str'].includes(value.dtype.kind) ? value : cast(value, MIXED)
  return sql(held.dtype, false)`[${held}]`
}

/** The rows that are properties. */
export const ARRAY_PROPERTIES = {
  /** The number of items. */
  length: (column: Expr) => arrayLength(itemsOf(column)),
  /** The same as `length`. */
  size: (column: Expr) => arrayLength(itemsOf(column)),
  /** Tells whether each list has no items. */
  empty: (column: Expr) => sql(BOOL, false)`empty(${itemsOf(column)})`,
  /** Tells whether each list has items. */
  not_empty: (column: Expr) => sql(BOOL, false)`notEmpty(${itemsOf(column)})`,
}

export const ARRAY_ROWS = {
  /** The first item. */
  array_first: (column: Expr) => element(column, 1),
  /** The last item. */
  array_last: (column: Expr) => element(column, -1),
  /** The item at a position from 1 or, when negative, from the end. */
  array_element: (column: Expr, position: number) => element(column, givenInteger(position)),
  /** The items from a position, all of them or `length`. */
  array_slice: (column: Expr, position: number, length: number | null = null) =>
    packList(
      sql(
        itemsOf(column).dtype,
        false,
      )`arraySlice(${itemsOf(column)}, ${[position, ...(length === null ? [] : [length])].map((bound) => givenInteger(bound))})`,
    ),
  /** The sum of the items that are not missing. */
  array_sum: (column: Expr) => noNaN(applied('arraySum', present(numbersOf(column)))),
  /** Their mean. */
  array_avg: (column: Expr) =>
    ifAny(present(numbersOf(column)), sql(FLOAT64, false)`arrayAvg(${present(numbersOf(column))})`),
  /** Their product, as a float. */
  array_product: (column: Expr) =>
    noNaN(sql(FLOAT64, false)`arrayProduct(arrayPushBack(${present(numbersOf(column))}, 1))`),
  /** The smallest. */
  array_min: extreme('arrayMin'),
  /** The largest. */
  array_max: extreme('arrayMax'),
  /** Running sums of the items that are not missing. */
  array_cum_sum: (column: Expr) => packList(applied('arrayCumSum', present(numbersOf(column)))),
  /** Each item that is not missing, less the one before it. The first is 0. */
  array_difference: (column: Expr) => packList(applied('arrayDifference', present(numbersOf(column)))),
  /** In rising order. */
  array_sort: sorted('arraySort'),
  /** In falling order. */
  array_reverse_sort: sorted('arrayReverseSort'),
  /** Backwards. */
  array_reverse: reshaped('arrayReverse'),
  /** The first of each value, without the missing ones. */
  array_distinct: reshaped('arrayDistinct'),
  /** Without items that repeat the one before. */
  array_compact: reshaped('arrayCompact'),
  /** Without the last item. */
  array_pop_back: reshaped('arrayPopBack'),
  /** Without the first item. */
  array_pop_front: reshaped('arrayPopFront'),
  /** With an item added at the end. */
  array_push_back: (column: Expr, item: Item) => packList(joinedArrays(itemsOf(column), single(column, item))),
  /** With an item added at the start. */
  array_push_front: (column: Expr, item: Item) => packList(joinedArrays(single(column, item), itemsOf(column))),
  /** With the items of another list, or of each list in a Series, added at the end. */
  array_concat: (column: Expr, other: Beside | readonly Item[]) =>
    packList(joinedArrays(itemsOf(column), itemsOf(exprOfArgument(other))), isMissing(exprOfArgument(other))),
  /** Tells whether each list holds an item. */
  has: (column: Expr, item: Item) => sql(BOOL, false)`has(${equalities(column, item)}, true)`,
  /** The first position of an item, or 0. */
  index_of: (column: Expr, item: Item) => sql(INT64, false)`toInt64(indexOf(${equalities(column, item)}, true))`,
  /** How often each list holds an item. */
  count_equal: (column: Expr, item: Item) => sql(INT64, false)`toInt64(countEqual(${equalities(column, item)}, true))`,
  /** The number of distinct items that are not missing. */
  array_uniq: (column: Expr) => arrayLength(applied('arrayDistinct', itemsOf(column))),
  /** Joins lists of text. */
  array_string_concat: (column: Expr, separator: string = '') =>
    joinedBy(holding('lists', column), givenText(separator)),
}
