// Columns by position, and values without their labels.

import { IndexError } from '../../plan/errors.ts'
import { exprsOf, PLAIN_HEADER } from '../../plan/frame.ts'
import { fetch } from '../../runtime/look.ts'
import { assignColumn } from '../basics/columns.ts'
import { userValues } from '../basics/convert.ts'
import { type Args, named, refuse, required, wholeNumber } from '../core/args.ts'
import { exprOf, frameOf, install, repoint, wrapIndex } from '../core/handle.ts'
import { type ValueArray, valueArray } from '../core/inputs.ts'
import type { Cell, Index, Value } from '../core/types.ts'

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

class Unlabelled {
  /** The values with their dtype and no labels. It is an Index, so it stays lazy and is assigned by position. */
  get array(): Index {
    return wrapIndex(frameOf(this).rows, [{ label: null, expr: exprOf(this) }])
  }
}

declare module '../core/types.ts' {
  interface DataFrameApi extends ByPosition {}
  interface SeriesApi extends Unlabelled {}
}

install(['DataFrame'], ByPosition)
install(['Series'], Unlabelled)
