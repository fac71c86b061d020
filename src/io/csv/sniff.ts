// Telling from a file's first rows how it was saved, where pandas' defaults would make rubbish of it.
import type { StableFile } from '../../engine/files.ts'
import { ParserError, ValueError } from '../../plan/errors.ts'
import { repr } from '../../plan/scalars.ts'
import { UnicodeDecodeError } from '../errors.ts'
import { type HeadRow, readHead } from './records.ts'
import type { Dialect } from './tokenizer.ts'
import { DEFAULT_MISSING } from './values.ts'

const SNIFFED_ROWS = 60
const MAX_TITLE_ROWS = 20
const FIRST_LINE_BYTES = 2 ** 14
const LEAST_SHARE = 0.5

const isEmpty = (field: string): boolean => field.trim() === ''
export const isNumberLike = (field: string): boolean => /^\s*[-+]?[.,]?\d[\d.,:/ eE+-]*$/.test(field)

type Row = Pick<HeadRow, 'fields' | 'row'>

function usualWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>()
  for (const { fields } of rows) counts.set(fields.length, (counts.get(fields.length) ?? 0) + 1)
  return [...counts].sort(([a, m], [b, n]) => n - m || b - a)[0]?.[0] ?? 0
}

/** Rows above what looks like the header. It is `certain` when that row has words over a column of numbers. */
export function findTitle(rows: readonly Row[]): { rows: number; certain: boolean } | undefined {
  const width = usualWidth(rows.slice(1))
  const isLone = ({ fields }: Row) => fields.slice(1).every(isEmpty)
  const isShort = (row: Row) => isLone(row) || row.fields.filter((field) => !isEmpty(field)).length < width - 1
  const at = rows.findIndex((row) => !isShort(row))
  if (width < 2 || at < 1 || at > MAX_TITLE_ROWS) return undefined
  const { fields: header } = rows[at]
  const below = rows.slice(at + 1)
  const isOverNumbers = (name: string, i: number) => {
    const values = below.map(({ fields }) => fields[i] ?? '').filter((field) => !DEFAULT_MISSING.includes(field))
    return (
      /\p{L}/u.test(name) &&
      !isNumberLike(name) &&
      !DEFAULT_MISSING.includes(name) &&
      values.length > 0 &&
      values.every(isNumberLike)
    )
  }
  // A header with blank names, as above a second row of names, is no title.
  const [first] = rows
  if (first.fields.length >= width && !isLone(first)) return undefined
  const certain = header.length >= width && header.some(isOverNumbers)
  const isNarrow = at > 1 && rows.slice(0, at).every(({ fields }) => fields.length < width)
  const isLikely =
    (isLone(first) || isNarrow) &&
    width > 2 &&
    rows[at].fields.length === width &&
    !header.every(isNumberLike) &&
    below.length > 0
  return certain || isLikely ? { rows: at, certain } : undefined
}

export function titleError(path: string, header: Pick<Row, 'row'>): ParserError {
  const advice = `If the names are on line ${header.row + 1}, pass { skiprows: ${header.row} }; otherwise pass { header: 0 }.`
  return new ParserError(`${repr(path)} seems to have a title above its header. ${advice}`)
}

/** The first rows, or none if they cannot be read in this dialect. */
export function rowsWith(file: StableFile, dialect: Dialect, skips: (row: number) => boolean): HeadRow[] {
  try {
    return readHead(file, dialect, skips, 2, SNIFFED_ROWS)
  } catch (error) {
    // Another separator may make a record too wide, or leave a quote open.
    if (error instanceof ValueError && !(error instanceof UnicodeDecodeError)) return []
    throw error
  }
}

/** The separator. The dialect's own stays unless the rows plainly follow another. */
export function findSeparator(
  file: StableFile,
  dialect: Dialect,
  skips: (row: number) => boolean,
  others: string,
): string {
  // R quotes each name, and puts spaces between them.
  if (/^("[^"\n]*" )+"[^"\n]*"\r?\n/.test(file.read(0, FIRST_LINE_BYTES).toString())) return ' '
  const [usual, ...rivals] = [dialect.sep as string, ...others].map((sep) => {
    const all = rowsWith(file, { ...dialect, sep }, skips)
    const rows = all.slice(findTitle(all)?.rows ?? 0)
    const width = rows[0]?.fields.length ?? 0
    // A separator may end each row, and some rows may be short.
    const fitting = rows.filter(
      ({ fields }) => fields.length === width || (fields.length === width + 1 && fields[width] === ''),
    )
    const hasOnlyDecimalCommas = rows.every(({ fields }) => fields.every((field) => !/(^|\D),|,(\D|$)/.test(field)))
    // R gives the labels of its rows no name.
    const hasRowNames = rows.slice(1).every(({ fields }) => fields.length === width + 1)
    const share = width > 1 ? Math.max(fitting.length / rows.length, hasRowNames ? LEAST_SHARE : 0) : 0
    return { sep, width, share, hasOnlyDecimalCommas }
  })
  const [best] = rivals
    .filter(({ share }) => share >= LEAST_SHARE)
    .sort((a, b) => b.share - a.share || b.width - a.width)
  // Text holds commas by chance, but hardly ever tabs.
  if (!best || (usual.sep === '\t' && usual.width > 1)) return usual.sep
  const isCloser = best.share > usual.share && (usual.width === 1 || best.width >= usual.width)
  const winsTie = best.share === usual.share && (best.width > usual.width || best.hasOnlyDecimalCommas)
  return isCloser || winsTie ? best.sep : usual.sep
}

/** One column of decimal commas has no separator to show what its commas are. Labels that count up are an index. */
export function refuseSplitDecimals(path: string, [header, ...rows]: readonly Row[]): void {
  const lines = rows.map(({ fields }) => fields.join())
  const isCounted = rows.every(({ fields }, i) => Number(fields[0]) === Number(rows[0].fields[0]) + i)
  if (header?.fields.length !== 1 || isCounted || !lines.every((line) => /^-?\d+(,\d+)?$/.test(line))) return
  const split = rows.find(({ fields }) => fields.length > 1)
  if (split)
    throw new ParserError(
      `${repr(split.fields.join())} in ${repr(path)} could be one number or two. Pass { sep: ';', decimal: ',' } or { sep: ',' }.`,
    )
}

/** Excel's way of naming the separator, on a first line of its own. */
export function statedSeparator(file: StableFile): string | undefined {
  return /^\ufeff?sep=([\t -~])\r?\n/.exec(file.read(0, 16).toString())?.[1]
}

export const COMMA_NUMBER = /^[-+]?(\d*|\d{1,3}([. \u00a0\u202f]\d{3})+)(,\d+)?([eE][-+]?\d+)?$/
const isGrouped = (field: string, mark: string) => new RegExp(`^[-+]?[1-9]\\d{0,2}(\\${mark}\\d{3})+$`).test(field)

const isPadded = (field: string) => field.endsWith('0') && isGrouped(field, '.')

type Columns = readonly (readonly string[])[]

const refusal = (path: string, value: string, advice: string) =>
  new ParserError(`${repr(value)} in ${repr(path)} could be a fraction or a number in thousands. Pass ${advice}.`)

/** The columns that would be numbers with a decimal comma, and what their marks and those of the others show. */
function marksIn(columns: Columns) {
  const numeric = [...columns.entries()].filter(([, values]) =>
    values.every((value) => COMMA_NUMBER.test(value.trim())),
  )
  const holding = (mark: string) => numeric.flatMap(([, values]) => values.filter((value) => value.includes(mark)))
  const hasDecimalPoints = columns.some(
    (values) =>
      values.some((value) => /^-?[\d,]*\.\d+$/.test(value) && !isGrouped(value, '.')) &&
      values.every((value) => /^-?[\d,]*\.?\d*$/.test(value)),
  )
  return { numeric, commas: holding(','), points: holding('.'), hasDecimalPoints }
}

/** Where decimal commas are left as text, 3.750 beside 39,1 must not pass for three and three quarters. */
export function refuseGroupingPoints(path: string, columns: Columns): void {
  const { numeric, commas, hasDecimalPoints } = marksIn(columns)
  if (hasDecimalPoints || commas.every((value) => isGrouped(value, ','))) return
  const parsed = numeric.flatMap(([, values]) => (values.some((value) => value.includes(',')) ? [] : values))
  const grouped = parsed.find((value) => isGrouped(value, '.'))
  if (grouped) throw refusal(path, grouped, "{ decimal: ',', thousands: '.' } or { decimal: '.' }")
}

/**
 * The columns whose numbers have decimal commas, each with the mark that groups its thousands.
 * A column such as 1,234 could be either, and takes after the others or is refused.
 * Unless the table is `likelyContinental`, such columns alone stay text, as in pandas.
 */
export function findDecimalCommas(
  path: string,
  columns: Columns,
  likelyContinental: boolean,
): Map<number, string | undefined> {
  const { numeric, commas, points, hasDecimalPoints } = marksIn(columns)
  if (hasDecimalPoints) return new Map()
  if (commas.length === 0) {
    // 12.500 has a fixed count of decimals, if it has any, and then 999 would have them too.
    const uneven = numeric.find(
      ([, values]) => values.some(isPadded) && values.some((value) => /^-?[1-9]\d{0,2}$/.test(value)),
    )
    if (uneven && likelyContinental)
      throw refusal(path, uneven[1].find(isPadded) as string, "{ decimal: ',', thousands: '.' } or { decimal: '.' }")
    return new Map()
  }
  if (commas.every((value) => isGrouped(value, ','))) {
    if (!likelyContinental) return new Map()
    throw refusal(path, commas[0], "{ decimal: ',' } or { thousands: ',' }")
  }
  if (points.length > 0 && !points.some((value) => /\..*[.,]/.test(value)))
    throw refusal(path, points[0], "{ decimal: ',', thousands: '.' } or { decimal: ',' }")
  // With no comma of its own, 612 345 678 may as well be a telephone number, unless its spaces are of the unbreakable kind.
  const spaceIn = (values: readonly string[]) =>
    values.some((value) => value.includes(','))
      ? (/\d(\s)\d/.exec(values.join())?.[1] ?? /\d(\s)\d/.exec(commas.join())?.[1])
      : /\d([\u00a0\u202f])\d/.exec(values.join())?.[1]
  return new Map(numeric.map(([position, values]) => [position, points.length > 0 ? '.' : spaceIn(values)]))
}
