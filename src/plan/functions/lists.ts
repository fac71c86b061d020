// Lists are JSON text in a column and arrays inside an expression.
import { listOf } from '../dtypes.ts'
import { settle, sql } from '../expr.ts'
import type { Expr } from '../nodes.ts'
import type { DTypeOf } from '../value.ts'
import { FALSE } from './logic.ts'

/** A list column from an array expression, whose dtype is that of its items: boolean, number, text or mixed. */
export function packList(array: Expr, missing: Expr = FALSE): Expr {
  const dtype = listOf(array.dtype)
  // JSON has no infinity, so floats go as text.
  const json =
    array.dtype.kind === 'float'
      ? sql(dtype)`toJSONString(arrayMap(item -> toString(item), ${array}))`
      : sql(dtype)`toJSONString(${array})`
  const list = missing === FALSE ? sql(dtype, false)`${json}` : sql(dtype, true)`if(${missing}, NULL, ${json})`
  return { ...list, unwrapped: array }
}

/** The array of a list column. Its content is unspecified where the list is missing. */
export function listItems(column: Expr): Expr {
  const list = settle(column)
  if (list.kind === 'call' && list.unwrapped) return list.unwrapped
  const { item } = list.dtype as DTypeOf<'list'>
  const type = `Array(Nullable(${item.storage}))`
  const extract = (as: string) => sql(item, false)`JSONExtract(ifNull(${list}, '[]'), ${as})`
  return item.kind === 'float' ? sql(item, false)`CAST(${extract('Array(Nullable(String))')}, ${type})` : extract(type)
}
