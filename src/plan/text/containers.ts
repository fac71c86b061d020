// `.str` on columns of lists, and on mixed ones, whose cells may be text, lists or dicts.
import { BOOL, INT64, MIXED, STR } from '../dtypes.ts'
import { literal, sql } from '../expr.ts'
import { listItems, packList } from '../functions/lists.ts'
import { choose, isMissing, onlyWhere } from '../functions/logic.ts'
import { boxed, hasTag, payload } from '../functions/mixed.ts'
import type { Expr } from '../nodes.ts'
import {
  arrayLength,
  characterAt,
  characters,
  itemAt,
  type Span,
  sliceArray,
  sliceText,
  solid,
  textLength,
  withGapsOf,
} from './sequences.ts'

/** The cells that are text. The others are missing. */
export function textIn(cells: Expr): Expr {
  if (cells.dtype.kind === 'str') return cells
  return cells.dtype.kind === 'mixed' ? onlyWhere(hasTag(cells, 's'), payload(cells)) : literal(null, STR)
}

const mixedItems = (cells: Expr): Expr =>
  sql(MIXED, false)`JSONExtract(${solid(payload(cells))}, 'Array(Nullable(String))')`

/** For a mixed column: one answer for its text and another for its lists. */
function byType(cells: Expr, ofText: Expr, ofList: Expr, tags = 'l'): Expr {
  return choose(hasTag(cells, tags), ofList, ofText)
}

export function lengthOf(cells: Expr): Expr {
  if (cells.dtype.kind === 'list') return withGapsOf(cells, arrayLength(listItems(cells)))
  const ofText = textLength(textIn(cells))
  return cells.dtype.kind === 'str'
    ? ofText
    : byType(cells, ofText, sql(INT64)`toInt64(JSONLength(${payload(cells)}))`, 'lo')
}

/** A character, an item, or a dict's value. The result is nullable whatever its dtype. */
export function elementOf(cells: Expr, key: number | string): Expr {
  const { kind } = cells.dtype
  if (typeof key === 'string' && kind !== 'mixed')
    throw new TypeError("'>' not supported between instances of 'int' and 'str'")
  const entries = sql(MIXED, false)`JSONExtract(${solid(payload(cells))}, 'Array(Tuple(String, Nullable(String)))')`
  const ofDict = onlyWhere(
    hasTag(cells, 'o'),
    sql(MIXED, true)`tupleElement(arrayFirst(entry -> entry.1 = ${String(key)}, ${entries}), 2)`,
  )
  if (typeof key === 'string') return ofDict
  if (kind === 'str') return characterAt(cells, key)
  if (kind === 'list') return withGapsOf(cells, itemAt(listItems(cells), key))
  return choose(
    hasTag(cells, 's'),
    boxed(characterAt(payload(cells), key)),
    byType(cells, ofDict, itemAt(mixedItems(cells), key)),
  )
}

export function sliceOf(cells: Expr, span: Span): Expr {
  if (cells.dtype.kind === 'list') return packList(sliceArray(listItems(cells), span), isMissing(cells))
  const ofText = sliceText(textIn(cells), span)
  if (cells.dtype.kind === 'str') return ofText
  return byType(
    cells,
    boxed(ofText),
    sql(MIXED, false)`concat('l', toJSONString(${sliceArray(mixedItems(cells), span)}))`,
  )
}

/** Missing where an item is not text. */
function joinedItems(items: Expr, separator: string): Expr {
  const { kind } = items.dtype
  const texts =
    kind === 'mixed'
      ? sql(STR, false)`arrayMap(item -> if(startsWith(item, 's'), substring(item, 2), NULL), ${items})`
      : items
  if (kind !== 'mixed' && kind !== 'str') return onlyWhere(sql(BOOL, false)`empty(${items})`, literal(''))
  return onlyWhere(
    sql(BOOL, false)`arrayAll(item -> isNotNull(item), ${texts})`,
    sql(STR, false)`arrayStringConcat(${texts}, ${separator})`,
  )
}

export function joinedBy(cells: Expr, separator: string): Expr {
  if (cells.dtype.kind === 'list') return withGapsOf(cells, joinedItems(listItems(cells), separator))
  const value = textIn(cells)
  const ofText = withGapsOf(value, sql(STR, false)`arrayStringConcat(${characters(value)}, ${separator})`)
  return cells.dtype.kind === 'str' ? ofText : byType(cells, ofText, joinedItems(mixedItems(cells), separator))
}
