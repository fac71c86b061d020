// From columns named by a stub and a suffix, such as `gdp_2020`, to rows.

import { FLOAT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { literalArray } from '../../plan/expr.ts'
import { PLAIN_HEADER, sortFrame } from '../../plan/frame.ts'
import { scalarsOf, toScalar, vectorOf } from '../../plan/infer.ts'
import { compareScalars } from '../../plan/scalars.ts'
import { parsePattern } from '../../plan/text/regex/parse.ts'
import { anchored } from '../../plan/text/regex/syntax.ts'
import { toRegExp } from '../../plan/text/regex/write.ts'
import type { Vector } from '../../plan/value.ts'
import { setIndex } from '../axes/levels.ts'
import { hasUniqueIndex } from '../core/align.ts'
import { type Args, named, refuse, required } from '../core/args.ts'
import { frameOf, wrapFrame } from '../core/handle.ts'
import { findColumns, toLabels } from '../core/labels.ts'
import { ABSENT } from '../core/pairs.ts'
import { arrayOfCells, lengthened } from '../core/rows.ts'
import { exported } from '../core/surface.ts'
import type { DataFrame, Key, Keys } from '../core/types.ts'

interface StubOptions {
  df?: DataFrame
  stubnames?: string | readonly string[]
  /** The columns that identify a row. */
  i?: Keys
  /** The name of the level that holds the suffixes. */
  j?: Key
  sep?: string
  /** A regular expression for the suffixes. */
  suffix?: string | RegExp
}

/** The suffixes as numbers when all of them are, or else as text. */
function suffixLabels(texts: readonly string[]): Vector {
  if (!texts.every((text) => /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text))) return vectorOf(texts)
  return vectorOf(texts.map(Number), texts.some((text) => text.includes('.')) ? FLOAT64 : undefined)
}

/** Makes one column of each stub, and a row for each suffix that its columns have. */
export const wide_to_long = exported(
  'wide_to_long',
  (...args: Args<StubOptions, ['df', 'stubnames', 'i', 'j', 'sep', 'suffix']>): DataFrame => {
    const {
      df,
      stubnames,
      i,
      j,
      sep = '',
      suffix = '\\d+',
      ...rest
    } = named(args, ['df', 'stubnames', 'i', 'j', 'sep', 'suffix'])
    refuse(rest)
    const stubs = [required(stubnames, 'stubnames')].flat()
    if (stubs.some((stub) => findColumns(frameOf(df), stub).length > 0))
      throw new ValueError("stubname can't be identical to a column name")
    const wide = setIndex(frameOf(df), toLabels(required(i, 'i')), true, false)
    if (!hasUniqueIndex(wide)) throw new ValueError('the id variables need to uniquely identify each row')

    const isSuffix = toRegExp(anchored(parsePattern(suffix), 'whole'))
    const bySuffix = stubs.map(
      (stub) =>
        new Map(
          wide.columns.flatMap((column) => {
            if (typeof column.label !== 'string' || !column.label.startsWith(stub + sep)) return []
            const ending = column.label.slice(stub.length + sep.length)
            return ending.search(isSuffix) === 0 ? [[ending, column] as const] : []
          }),
        ),
    )
    const endings = [...new Set(bySuffix.flatMap((columns) => [...columns.keys()]))]
    const labels = suffixLabels(endings)
    const { frame: long, items } = lengthened(wide, [
      literalArray(scalarsOf(labels), labels.dtype),
      ...bySuffix.map((columns) => arrayOfCells(endings.map((ending) => columns.get(ending)?.expr ?? ABSENT))),
    ])
    const melted = new Set(bySuffix.flatMap((columns) => [...columns.values()]))
    const others = long.columns.filter((_, position) => !melted.has(wide.columns[position]))
    const columns = [
      ...others.sort((a, b) => compareScalars(a.label, b.label)),
      ...stubs.map((label, position) => ({ label, expr: items[position + 1] })),
    ]
    // pandas goes suffix by suffix under one id column, and row by row under several.
    const ordered = wide.index.length === 1 ? sortFrame(long, long.rows.order.slice(-1)) : long
    const index = [...long.index, { label: toScalar(required(j, 'j')), expr: items[0] }]
    return wrapFrame({ ...ordered, columns, index, header: PLAIN_HEADER })
  },
)
