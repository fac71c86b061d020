// MultiIndex and RangeIndex.

import { INT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { sql } from '../../plan/expr.ts'
import type { Level } from '../../plan/frame.ts'
import { exprsOf, labelsOf } from '../../plan/frame.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Rows } from '../../plan/nodes.ts'
import { inKeyOrder, numbers } from '../../plan/relation.ts'
import { position } from '../../plan/window.ts'
import { type Args, named, refuse, wholeNumber } from '../core/args.ts'
import { frameOf, isIndex, wrapIndex } from '../core/handle.ts'
import { positional, toColumn, toLevels } from '../core/inputs.ts'
import { callable } from '../core/surface.ts'
import type { DataFrame, Index, Key } from '../core/types.ts'
import { product } from '../groupby/groups.ts'
import { renamedLevels } from './rename.ts'

function namedLevels(rows: Rows, levels: readonly Level[], names: readonly Key[] | undefined): Index {
  const labels = names ? renamedLevels(labelsOf(levels), names) : labelsOf(levels)
  return wrapIndex(
    rows,
    levels.map(({ expr }, i) => ({ label: labels[i], expr })),
  )
}

function namesOption(options: { names?: readonly Key[] } = {}): readonly Key[] | undefined {
  const { names, ...rest } = options
  refuse(rest)
  return names
}

/** Makes an Index with several levels. */
export const MultiIndex = {
  /** From one array for each row. */
  from_tuples(tuples: Iterable<readonly Key[]>, options?: { names?: readonly Key[] }): Index {
    const { rows, columns } = toLevels(tuples)
    return namedLevels(rows, columns, namesOption(options))
  },

  /** From one list for each level. */
  from_arrays(arrays: readonly Iterable<Key>[], options?: { names?: readonly Key[] }): Index {
    const parts = arrays.map(toColumn)
    const mismatch = () => new ValueError('all arrays must be same length')
    const levels = parts.map((part) => ({
      label: part.columns[0].label,
      expr: positional(parts[0].rows, part, mismatch)[0],
    }))
    return namedLevels(parts[0].rows, levels, namesOption(options))
  },

  /** From every combination of one list for each level. */
  from_product(iterables: readonly Iterable<Key>[], options?: { names?: readonly Key[] }): Index {
    const parts = iterables.map(toColumn)
    const { rows, exprs } = product(parts.map((part) => ({ rows: part.rows, exprs: exprsOf(part.columns) })))
    return namedLevels(
      rows,
      exprs.map((expr, i) => ({ label: parts[i].columns[0].label, expr })),
      namesOption(options),
    )
  },

  /** From the columns of a DataFrame. */
  from_frame(df: DataFrame, options?: { names?: readonly Key[] }): Index {
    return namedLevels(frameOf(df).rows, frameOf(df).columns, namesOption(options))
  },

  [Symbol.hasInstance]: (value: unknown): boolean => isIndex(value) && frameOf(value).columns.length > 1,
}

/** Evenly spaced whole numbers, as Python's `range`. */
export const RangeIndex = callable(
  'RangeIndex',
  {},
  (...args: Args<{ start?: number; stop?: number; step?: number; name?: Key }, ['start', 'stop', 'step']>): Index => {
    const { start = 0, stop, step = 1, name, ...rest } = named(args, ['start', 'stop', 'step'])
    refuse(rest)
    if (step === 0) throw new ValueError('Step must not be zero')
    const [first, last] = (stop === undefined ? [0, start] : [start, stop]).map(wholeNumber)
    const rows = inKeyOrder(numbers(Math.max(Math.ceil((last - first) / wholeNumber(step)), 0)))
    const expr = step === 1 ? position(rows, first) : sql(INT64)`${position(rows)} * ${step} + ${first}`
    return wrapIndex(rows, [{ label: toScalar(name), expr, range: true }])
  },
)
