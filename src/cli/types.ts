// `clickframe types FILE`: the file's row type, to paste into a program.
import { parse } from 'node:path'
import { parseArgs } from 'node:util'
import { frameOf } from '../frame/core/handle.ts'
import { isMasked } from '../plan/dtypes.ts'
import { labelText } from '../plan/scalars.ts'
import type { DType } from '../plan/value.ts'
import { openFile, withoutCompression } from './open.ts'

const NAMES: Readonly<Record<string, string | undefined>> = {
  int: 'number',
  float: 'number',
  bool: 'boolean',
  str: 'string',
  // These compile both in a file of their own and pasted beside any import.
  datetime: "import('clickframe').Timestamp",
  timedelta: "import('clickframe').Timedelta",
}

/** A plain float's gap is NaN, which is a number. */
function typeOf(dtype: DType, mayBeMissing: boolean): string {
  const name =
    dtype.kind === 'category' ? typeOf(dtype.values, false) : dtype.kind === 'list' ? 'unknown[]' : NAMES[dtype.kind]
  if (!name) return 'unknown'
  return mayBeMissing && (dtype.kind !== 'float' || isMasked(dtype)) ? `${name} | null` : name
}

export async function run(args: string[]): Promise<void> {
  const { positionals } = parseArgs({ args, allowPositionals: true })
  if (positionals.length !== 1) throw new Error('types takes one file')
  const df = openFile(positionals[0])
  const gaps = df.isna().any().tolist()
  const fields = new Map(
    frameOf(df).columns.map(({ label, expr }, i) => [labelText(label), typeOf(expr.dtype, gaps[i])]),
  )
  const words =
    parse(withoutCompression(positionals[0]))
      .name.replace(/^\P{L}+/u, '')
      .match(/[\p{L}\d]+/gu) ?? []
  const lines = Array.from(
    fields,
    ([name, type]) => `  ${/^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name)}: ${type}\n`,
  )
  console.log(
    `export interface ${words.map((word) => word[0].toUpperCase() + word.slice(1)).join('')}Row {\n${lines.join('')}}`,
  )
}
