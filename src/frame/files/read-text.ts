// read_csv, read_table and read_fwf.
import { asText, type EncodingErrors } from '../../io/bytes.ts'
import { fixedWidth, type Span } from '../../io/csv/fixed-width.ts'
import type { TextOptions } from '../../io/csv/options.ts'
import type { BadLines } from '../../io/csv/parse.ts'
import { readText, readTextChunks } from '../../io/csv/read.ts'
import { type Dialect, WHITESPACE } from '../../io/csv/tokenizer.ts'
import { QUOTING } from '../../io/csv/write.ts'
import { openAll } from '../../io/open.ts'
import { ParserError, ValueError } from '../../plan/errors.ts'
import { repr } from '../../plan/scalars.ts'
import { parsePattern } from '../../plan/text/regex/parse.ts'
import { toRegExp } from '../../plan/text/regex/write.ts'
import { type Args, currentCall, named, oneOf, refuse, unsupported } from '../core/args.ts'
import { wrapFrame } from '../core/handle.ts'
import type { DataFrame } from '../core/types.ts'
import { type ChunkedReader, type Compression, chunksOf, type OneOrMany, reader, stacked } from './arguments.ts'
import { checkCount, type TableOptions, tableOptions } from './text-options.ts'

interface TextFileOptions extends TableOptions {
  encoding?: string | null
  encoding_errors?: EncodingErrors
  compression?: Compression
  comment?: string | null
  skip_blank_lines?: boolean
  /** What to do with a row that has too many fields. A callback gives the fields to use, or null to skip the row. */
  on_bad_lines?: Exclude<BadLines, 'cut'>
  /** Gives frames of this many rows, one after another. */
  chunksize?: number | null
  /** These choose among pandas' parsers, and have nothing to change here. */
  engine?: 'c' | 'python' | 'pyarrow'
  low_memory?: boolean
  memory_map?: boolean
  cache_dates?: boolean
  float_precision?: 'high' | 'round_trip' | null
}

export interface ReadCsvOptions extends TextFileOptions {
  /** One character, `\s+`, or a regular expression. By default it is found among comma, semicolon, tab and bar. */
  sep?: string | RegExp | null
  delimiter?: string | RegExp | null
  quotechar?: string | null
  /** As in Python's `csv`: 3 makes quotes ordinary characters. */
  quoting?: 0 | 1 | 2 | 3
  doublequote?: boolean
  escapechar?: string | null
  lineterminator?: string | null
  skipinitialspace?: boolean
}

export interface ReadFwfOptions extends TextFileOptions {
  /** Each column's start and end. By default they are found from the first rows. */
  colspecs?: readonly Span[] | 'infer' | null
  widths?: readonly number[] | null
  infer_nrows?: number
  /** The characters that pad fields. */
  delimiter?: string | null
}

function mark(value: string | null | undefined, what: string): string | undefined {
  if (value === null || value === undefined) return undefined
  if (value.length !== 1) throw new ValueError(`Only length-1 ${what} supported`)
  if (Buffer.byteLength(value) > 1) unsupported(`${what} outside ASCII`)
  return value
}

type Opened = ReturnType<typeof asText>
type Splitting = (
  file: Opened,
  options: Omit<TextOptions, 'description'>,
) => Pick<TextOptions, 'dialect' | 'otherSeparators'>

function readTable(input: OneOrMany, options: TextFileOptions, splitting: Splitting): DataFrame | Iterable<DataFrame> {
  const { shared, checked, rest: others } = tableOptions(options)
  const {
    encoding,
    encoding_errors = 'strict',
    compression = 'infer',
    comment,
    skip_blank_lines = true,
    on_bad_lines = 'error',
    chunksize,
    engine: _engine,
    low_memory: _lowMemory,
    memory_map: _memoryMap,
    cache_dates: _cacheDates,
    float_precision: _precision,
    ...rest
  } = others
  refuse(rest)
  oneOf(encoding_errors, ['strict', 'replace', 'ignore'], `unknown error handler name ${repr(encoding_errors)}`)
  if (typeof on_bad_lines !== 'function')
    oneOf(on_bad_lines, ['error', 'warn', 'skip'], `Argument ${on_bad_lines} is invalid for on_bad_lines`)
  checkCount('chunksize', chunksize ?? undefined, 1)
  const dialect = { comment: mark(comment, 'comment characters'), keepsBlankLines: !skip_blank_lines }
  const common = { ...shared, dialect, badLines: on_bad_lines }
  const tables = openAll(input).map(({ file: given }) => {
    const file = asText(given, compression, encoding, encoding_errors)
    const split = splitting(file, common)
    const givenSep = split.dialect.sep
    return [file, { ...common, ...split, givenSep, description: `${currentCall.name}(${repr(file.path)})` }] as const
  })
  if (!chunksize) return stacked(tables.map((table) => checked(readText(...table))))
  if (tables.length > 1) unsupported('chunksize with several files')
  return chunksOf(readTextChunks(...tables[0], chunksize), (frame) => wrapFrame(checked(frame)))
}

/** Splits at a character that the tokenizer cannot take for a separator. Quotes keep it in a field, but not a line's end. */
function splitAt(sep: string, quote: string): (line: string) => string[] {
  return (line) => {
    const fields: string[] = []
    let isOpen = false
    for (const piece of line.split(sep)) {
      const flips = (isOpen || piece.startsWith(quote)) && piece.split(quote).length % 2 === 0
      fields.push(isOpen ? `${fields.pop()}${sep}${piece}` : piece)
      if (flips) isOpen = !isOpen
    }
    if (isOpen)
      throw new ParserError(`With the separator ${repr(sep)}, a quoted field must end on the line where it starts`)
    const isQuoted = (field: string) => field.startsWith(quote) && field.endsWith(quote)
    return fields.map((field) => (isQuoted(field) ? field.slice(1, -1).replaceAll(quote + quote, quote) : field))
  }
}

function separated(sep: string | RegExp, quote: string | undefined): Pick<Dialect, 'sep' | 'split'> {
  if (sep === '\\t') return { sep: '\t' }
  if (sep === '' || sep === '\n')
    throw new ValueError(`Specified ${repr(sep)} as separator or delimiter, which cannot separate fields`)
  if (typeof sep === 'string' && (sep === WHITESPACE || Buffer.byteLength(sep) === 1)) return { sep }
  if (typeof sep === 'string' && sep.length === 1 && quote) return { split: splitAt(sep, quote) }
  const pattern = typeof sep === 'string' ? toRegExp(parsePattern(sep)) : sep
  return { split: (line) => line.trim().split(pattern) }
}

function delimited(usualSep: string) {
  return (input: OneOrMany, ...args: Args<ReadCsvOptions, ['sep']>) => {
    const {
      sep: first,
      delimiter,
      quotechar = '"',
      quoting = 0,
      doublequote = true,
      escapechar,
      lineterminator,
      skipinitialspace,
      ...rest
    } = named(args, ['sep'])
    if (delimiter && first) throw new ValueError('Specified a sep and a delimiter; you can only specify one.')
    oneOf(quoting, Object.values(QUOTING), 'bad "quoting" value')
    if (quoting === QUOTING.nonnumeric) unsupported('quoting=2 (QUOTE_NONNUMERIC)')
    const sep = delimiter ?? first
    const quote = quoting === QUOTING.none ? undefined : mark(quotechar, 'quote characters')
    const fields = separated(sep ?? (sep === null ? ',' : usualSep), quote)
    const marks = {
      // As in pandas, a pattern takes no notice of quotes.
      quote: fields.split ? undefined : quote,
      doublequote,
      escape: mark(escapechar, 'escapes'),
      lineterminator: mark(lineterminator, 'line terminators'),
      skipinitialspace,
    }
    const otherSeparators = sep === undefined ? ',;\t|'.replace(usualSep, '') : sep === null ? ';\t| :' : undefined
    return readTable(input, rest, (_, { dialect }) => ({
      dialect: { ...dialect, ...marks, ...fields },
      otherSeparators,
    }))
  }
}

/** Reads a CSV file, or a list or glob of them. Dtypes come from the whole file, which is read when you first look. */
export const read_csv = reader<ChunkedReader<ReadCsvOptions>>('read_csv', 'filepath_or_buffer', delimited(','))

/** Like `read_csv`, with tabs between fields unless the file plainly has another separator. */
export const read_table = reader<ChunkedReader<ReadCsvOptions>>('read_table', 'filepath_or_buffer', delimited('\t'))

/** Reads text whose columns are at fixed places in each line. */
export const read_fwf = reader<ChunkedReader<ReadFwfOptions>>(
  'read_fwf',
  'filepath_or_buffer',
  (input: OneOrMany, ...args: Args<ReadFwfOptions>) => {
    const { colspecs = 'infer', widths, infer_nrows = 100, delimiter, ...rest } = named(args)
    if (colspecs === null && !widths) throw new ValueError('Must specify either colspecs or widths')
    if (widths && Array.isArray(colspecs)) throw new ValueError("You must specify only one of 'widths' and 'colspecs'")
    const edge = (count: number) => (widths ?? []).slice(0, count).reduce((sum, width) => sum + width, 0)
    const spans =
      widths?.map((_, i): Span => [edge(i), edge(i + 1)]) ?? (colspecs === 'infer' ? undefined : (colspecs as Span[]))
    return readTable(input, rest, (file, options) => ({
      dialect: fixedWidth(file, options, { spans, padding: delimiter ?? ' \t', inferRows: infer_nrows }),
    }))
  },
)
