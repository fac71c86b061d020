// Picking and replacing columns, and their values without labels.

import { IndexError } from '../../plan/errors.ts'
import { exprsOf, PLAIN_HEADER } from '../../plan/frame.ts'
import { fetch } from '../../runtime/look.ts'
import { type Assigned, assignColumn } from '../basics/columns.ts'
import { userValues } from '../basics/convert.ts'
import { concat } from '../combine/concat.ts'
import {
  type Args,
  entriesOf,
  isDict,
  named,
  refuse,
  required,
  takesAnyArguments,
  unsupported,
  wholeNumber,
} from '../core/args.ts'
import { type ValueArray, valueArray } from '../core/arrays.ts'
import { exprOf, frameOf, install, isSeries, repoint, wrapIndex } from '../core/handle.ts'
import type { Cell, DataFrame, Dict, Index, Key, Value } from '../core/types.ts'
import type { ColumnExpression } from '../text/col.ts'

class ByPosition {
  /** The rows as arrays, each starting with its labels unless `index` is false. */
  to_records(...args: Args<{ index?: boolean }, ['index']>): ValueArray<Cell[]> {
    const { index = true, ...rest } = named(args, ['index'])
    refuse(rest)
    const frame = frameOf(this)
    const fields = index ? [...frame.index, ...frame.columns] : frame.columns
    const columns = fetch(frame.rows, exprsOf(fields)).vectors.map(userValues)
    return valueArray((columns[0] ?? []).map((_, row) => columns.map((cells) => cells[row])))
  }

  /** Replaces the column at a position, in place, whatever the dtype of the new values. */
  isetitem(...args: Args<{ loc?: number; value?: Value }, ['loc', 'value']>): null {
    const { loc, value, ...rest } = named(args, ['loc', 'value'])
    refuse(rest)
    const frame = frameOf(this)
    const size = frame.columns.length
    const at = wholeNumber(required(loc, 'loc'))
    if (at >= size || at < -size) throw new IndexError(`index ${at} is out of bounds for axis 0 with size ${size}`)
    // Numbering the columns keeps a repeated label from naming more than one.
    const numbered = frame.columns.map(({ expr }, label) => ({ label, expr }))
    const changed = assignColumn(
      { ...frame, columns: numbered, header: PLAIN_HEADER },
      (at + size) % size,
      required(value, 'value'),
    )
    const columns = changed.columns.map(({ expr }, i) => ({ label: frame.columns[i].label, expr }))
    repoint(this, { ...changed, columns, header: frame.header })
    return null
  }
}

type Selected = Key | ColumnExpression

class Selecting {
  /** Just some columns, by label or as `pd.col` expressions, and then those computed as `assign` would. */
  select(this: DataFrame, ...args: Selected[] | [...Selected[], computed: Dict<Assigned>]): DataFrame {
    takesAnyArguments()
    const computed = isDict(args.at(-1)) ? (args.at(-1) as Dict<Assigned>) : undefined
    const items = (computed ? args.slice(0, -1) : args) as Selected[]
    if (frameOf(this).header.names.length > 1) unsupported('columns with several levels')
    // A computed column can use those before it, even ones that take the place of a column already picked.
    let known = this
    const parts = [this.get([])]
    const compute = (label: Key, value: Assigned) => {
      known = known.assign(new Map([[label, value]]))
      parts.push(known.get([label]))
    }
    for (const item of items.flat() as Selected[]) {
      if (typeof item !== 'function') {
        parts.push(known.get([item]))
        continue
      }
      const values = item(known)
      if (!isSeries(values) || values.name === null)
        throw new TypeError('An expression without a keyword must give a named Series')
      compute(values.name, values)
    }
    for (const [label, value] of entriesOf(computed ?? {})) compute(label as Key, value)
    return parts.length > 1 ? concat(parts.slice(1), { axis: 1 }) : parts[0]
  }
}

class Unlabelled {
  /** The values with their dtype and no labels. It is an Index, so it stays lazy and is assigned by position. */
  get array(): Index {
    return wrapIndex(frameOf(this).rows, [{ label: null, expr: exprOf(this) }])
  }
}

declare module '../core/types.ts' {
  interface DataFrameApi extends ByPosition, Selecting {}
  interface SeriesApi extends Unlabelled {}
}

install(['DataFrame'], ByPosition)
install(['DataFrame'], Selecting)
install(['Series'], Unlabelled)
