// From wide tables and lists to long ones.

import { BOOL, INT64, MIXED, objectOf, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literal, literalArray, sql } from '../../plan/expr.ts'
import {
  exprsOf,
  type Frame,
  labelsOf,
  mapColumns,
  PLAIN_HEADER,
  sortFrame,
  withDefaultIndex,
} from '../../plan/frame.ts'
import { listItems } from '../../plan/functions/lists.ts'
import { anyOf, holds, isMissing } from '../../plan/functions/logic.ts'
import { hasTag, payload } from '../../plan/functions/mixed.ts'
import { scalarsOf, toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { exists } from '../../runtime/look.ts'
import { inferred } from '../basics/inference.ts'
import { probeOf } from '../core/align.ts'
import { type Args, alsoByName, isListLike, named, refuse, required, wholeNumber } from '../core/args.ts'
import { frameOf, install, isDataFrame, like, NDFRAME, wrapFrame } from '../core/handle.ts'
import { positional, toColumn } from '../core/inputs.ts'
import {
  columnOf,
  columnPositions,
  findColumns,
  headerLevels,
  keyError,
  labelList,
  pickColumns,
  positionsByKey,
  toLabels,
} from '../core/labels.ts'
import { arrayOfCells, lengthened } from '../core/rows.ts'
import { exported } from '../core/surface.ts'
import type { DataFrame, Key, Keys, Mapped } from '../core/types.ts'

interface MeltOptions {
  id_vars?: Keys
  value_vars?: Keys
  var_name?: Keys
  value_name?: Key
  ignore_index?: boolean
}

function melted(
  frame: Frame,
  { id_vars, value_vars, var_name, value_name = 'value', ignore_index = true, ...rest }: MeltOptions,
): DataFrame {
  refuse(rest)
  if (findColumns(frame, toScalar(value_name)).length > 0)
    throw new ValueError(`value_name (${value_name}) cannot match an element in the DataFrame columns.`)
  const [ids, wanted] = [id_vars, value_vars].map((keys) => (keys === undefined || keys === null ? [] : toLabels(keys)))
  const absent = [...ids, ...wanted].filter((label) => findColumns(frame, label).length === 0)
  if (absent.length > 0)
    throw keyError(`The following id_vars or value_vars are not present in the DataFrame: ${labelList(absent)}`)
  const kept = columnPositions(frame, ids)
  const candidates =
    value_vars === undefined || value_vars === null ? frame.columns.map((_, i) => i) : columnPositions(frame, wanted)
  const wide = pickColumns(
    frame,
    candidates.filter((position) => !kept.includes(position)),
  )
  const levels = headerLevels(wide)
  const own = levels.map(({ label }) => label)
  const areDistinct = positionsByKey(own).size === own.length
  const defaults = own.length === 1 ? [own[0] ?? 'variable'] : areDistinct ? own : own.map((_, i) => `variable_${i}`)
  const names = var_name === undefined ? defaults : toLabels(var_name)
  const { frame: long, items } = lengthened(frame, [
    ...levels.map(({ vector }) => literalArray(scalarsOf(vector), vector.dtype)),
    arrayOfCells(exprsOf(wide.columns)),
  ])
  const columns = [
    ...kept.map((position) => frame.columns[position]),
    ...names.map((label, i) => ({ label, expr: items[i] })),
    { label: toScalar(value_name), expr: items[levels.length] },
  ]
  const result = { ...sortFrame(long, long.rows.order.slice(-1)), columns, header: PLAIN_HEADER }
  return wrapFrame(ignore_index ? withDefaultIndex(result) : result)
}

/** Puts columns under each other, with a column that names where each value came from. */
export const melt = exported(
  'melt',
  (
    ...args: Args<MeltOptions & { frame?: DataFrame }, ['frame', 'id_vars', 'value_vars', 'var_name', 'value_name']>
  ): DataFrame => {
    const { frame, ...options } = named(args, ['frame', 'id_vars', 'value_vars', 'var_name', 'value_name'])
    return melted(frameOf(frame), options)
  },
)

/** A cell's items as an array. An empty list is one gap, and any other value is its only item. */
function itemsOf(expr: Expr): Expr {
  const { dtype } = expr
  if (dtype.kind === 'mixed') {
    const listed = sql(MIXED, false)`JSONExtract(ifNull(${payload(expr)}, ''), 'Array(Nullable(String))')`
    return sql(
      MIXED,
      false,
    )`if(ifNull(${hasTag(expr, 'l')}, false), arrayResize(${listed}, greatest(length(${listed}), 1)), [toNullable(${expr})])`
  }
  if (dtype.kind !== 'list') return sql(dtype, false)`[${expr}]`
  const items = listItems(expr)
  const nullable = sql(items.dtype, false)`CAST(${items}, ${`Array(Nullable(${items.dtype.storage}))`})`
  const itemType = items.dtype.kind === 'str' ? STR : objectOf(items.dtype)
  return sql(itemType, false)`if(${isMissing(expr)} OR empty(${items}), [NULL], ${nullable})`
}

class Exploding {
  /** Gives each item of a list a row of its own. A DataFrame takes the column, or several with lists of equal length. */
  explode(...args: Args<{ column?: Keys; ignore_index?: boolean }, ['column', 'ignore_index']>): Mapped<this> {
    const { column, ignore_index, ...rest } = named(
      args,
      isDataFrame(this) ? ['column', 'ignore_index'] : ['ignore_index'],
    )
    refuse(isDataFrame(this) ? rest : { ...rest, column })
    const frame = frameOf(this)
    const repeated = [...positionsByKey(labelsOf(frame.columns)).values()].filter((positions) => positions.length > 1)
    if (repeated.length > 0) {
      const labels = repeated
        .flatMap((positions) => positions.slice(1))
        .sort((a, b) => a - b)
        .map((i) => frame.columns[i].label)
      throw new ValueError(`DataFrame columns must be unique. Duplicate columns: ${labelList(labels)}`)
    }
    const fields = isDataFrame(this)
      ? toLabels(required(column, 'column'), frame.header.names.length).map((label) => columnOf(frame, label))
      : frame.columns
    if (fields.length === 0) throw new ValueError('column must be nonempty')
    const arrays = fields.map(({ expr }) => itemsOf(expr))
    if (
      exists(
        frame.rows.relation,
        anyOf(arrays.slice(1).map((array) => sql(BOOL)`length(${array}) != length(${arrays[0]})`)),
      )
    ) {
      throw new ValueError('columns must have matching element counts')
    }
    const { frame: long, items } = lengthened(frame, arrays)
    const result = mapColumns(long, (expr, _, i) => items[fields.indexOf(frame.columns[i])] ?? expr)
    return like(this, ignore_index ? withDefaultIndex(result) : result)
  }
}

class Melting {
  /** Puts columns under each other, with a column that names where each value came from. */
  melt(...args: Args<MeltOptions, ['id_vars', 'value_vars', 'var_name', 'value_name']>): DataFrame {
    return melted(frameOf(this), named(args, ['id_vars', 'value_vars', 'var_name', 'value_name']))
  }
}

class Repeating {
  /** Repeats each row a number of times, which may differ by row. */
  repeat(repeats: number | Iterable<number>): this {
    const frame = frameOf(this)
    const times = isListLike(repeats) ? positional(frame.rows, toColumn(repeats))[0] : literal(wholeNumber(repeats))
    if (times.dtype.kind !== 'int' || times.nullable)
      throw new TypeError(
        `Cannot cast array data from dtype('${times.dtype.name}') to dtype('int64') according to the rule 'safe'`,
      )
    if (exists(frame.rows.relation, holds(times, '<', 0)))
      throw new ValueError('repeats may not contain negative values.')
    // pandas makes a new Series of the values, and so takes objects that are all text for `str`.
    const typed = mapColumns(frame, (expr) =>
      expr.dtype.kind === 'str' ? inferred(expr, probeOf(frame), false) : expr,
    )
    return like(this, lengthened(typed, [sql(INT64)`range(${times})`]).frame)
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Exploding {}
  interface DataFrameApi extends Melting {}
  interface SeriesApi extends Repeating {}
  interface IndexApi extends Repeating {}
}

alsoByName(Repeating, { repeat: ['repeats'] })
install(NDFRAME, Exploding)
install(['DataFrame'], Melting)
install(['Series', 'Index'], Repeating)
