// A text table as the engine's own parser reads it, for when there is no room to keep its values.
import { fragment } from '../../plan/expr.ts'
import type { Source, SourceField } from '../../plan/nodes.ts'
import { IN_ORDER } from '../feather.ts'
import { type Body, fieldName } from './parse.ts'

const MAX_HEAD_BYTES = 2 ** 20

/** The file itself, unless its keywords or its head rule that out. Its records must also prove to be regular. */
export function directSource(description: string, body: Body): Source | undefined {
  const { file, dialect, width, first, nrows, skipfooter } = body
  const { sep = '', split, quote, doublequote, lineterminator, skipinitialspace } = dialect
  const isPlain =
    !split && /^[,;|\t]$/.test(sep) && quote === '"' && doublequote && !lineterminator && !skipinitialspace
  // With one column, the engine would take a blank line for a row.
  const takesAll = width > 1 && nrows === undefined && skipfooter === 0 && body.end === file.size
  if (!isPlain || !takesAll || first.offset > MAX_HEAD_BYTES || first.offset === file.size) return undefined
  // Rows above the data must be plain lines. A quote in a comment would open a field for the engine.
  const head = file.read(0, first.offset).toString('latin1')
  const hasOddQuotes =
    head.includes('"') && [dialect.comment, dialect.escape].some((mark) => mark && head.includes(mark))
  const lines = head.split('\n')
  if (lines.pop() !== '' || lines.length !== first.row || hasOddQuotes) return undefined
  return {
    description,
    table(fields: readonly SourceField[]) {
      const types = new Map(fields.map(({ name, type }) => [name, type]))
      const all = Array.from({ length: width }, (_, i) => `${fieldName(i)} ${types.get(fieldName(i)) ?? 'String'}`)
      return fragment`file(${file.link}, CSV, ${all.join(', ')})`
    },
    settings: {
      format_csv_delimiter: sep,
      input_format_csv_skip_first_lines: first.row,
      input_format_csv_skip_trailing_empty_lines: 1,
      input_format_csv_allow_whitespace_or_tab_as_delimiter: Number(sep === '\t'),
      input_format_csv_trim_whitespaces: 0,
      input_format_csv_detect_header: 0,
      input_format_csv_empty_as_default: 0,
      input_format_null_as_default: 0,
    },
    inOrder: IN_ORDER,
    acquire: () => file.acquire(),
  }
}
