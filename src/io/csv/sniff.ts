// Telling from a file's first rows how it was saved, where pandas' defaults would make rubbish of it.
import type { StableFile } from '../../engine/files.ts'
import { ParserError } from '../../plan/errors.ts'
import { repr } from '../../plan/scalars.ts'
import { type HeadRow, readHead } from './records.ts'
import type { Dialect } from './tokenizer.ts'
import { DEFAULT_MISSING } from './values.ts'

const SNIFFED_ROWS = 60
const MAX_TITLE_ROWS = 20

const isEmpty = (field: string): boolean => field.trim() === ''
const isNumberLike = (field: string): boolean => /^\s*[-+]?[.,]?\d[\d.,:/ eE+-]*$/.test(field)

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
  const isLikely =
    isLone(first) && width > 2 && rows[at].fields.length === width && !header.every(isNumberLike) && below.length > 0
  return certain || isLikely ? { rows: at, certain } : undefined
}

export function titleError(path: string, header: Row): ParserError {
  const advice = `If the names are on line ${header.row + 1}, pass { skiprows: ${header.row} }; otherwise pass { header: 0 }.`
  return new ParserError(`${repr(path)} seems to have a title above its header. ${advice}`)
}

function rowsWith(file: StableFile, dialect: Dialect, skips: (row: number) => boolean): HeadRow[] {
  try {
    return readHead(file, dialect, skips, 2, SNIFFED_ROWS)
  } catch (error) {
    if (error instanceof ParserError) return []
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
  const [usual, ...rivals] = [dialect.sep as string, ...others].map((sep) => {
    const all = rowsWith(file, { ...dialect, sep }, skips)
    const rows = all.slice(findTitle(all)?.rows ?? 0)
    const width = rows[0]?.fields.length ?? 0
    // A separator may end each row, and some rows may be short.
    const fitting = rows.filter(
      ({ fields }) => fields.length === width || (fields.length === width + 1 && fields[width] === ''),
    )
    const hasOnlyDecimalCommas = rows.every(({ fields }) => fields.every((field) => !/(^|\D),|,(\D|$)/.test(field)))
    return { sep, width, share: width > 1 ? fitting.length / rows.length : 0, hasOnlyDecimalCommas }
  })
  const [best] = rivals.filter(({ share }) => share >= 0.5).sort((a, b) => b.share - a.share || b.width - a.width)
  // Text holds commas by chance, but hardly ever tabs.
  if (!best || (usual.sep === '\t' && usual.width > 1)) return usual.sep
  const isCloser = best.share > usual.share && (usual.width === 1 || best.width >= usual.width)
  const winsTie = best.share === usual.share && (best.width > usual.width || best.hasOnlyDecimalCommas)
  return isCloser || winsTie ? best.sep : usual.sep
}

/** Excel's way of naming the separator, on a first line of its own. */
export function statedSeparator(file: StableFile): string | undefined {
  return /^\ufeff?sep=([\t -~])\r?\n/.exec(file.read(0, 16).toString())?.[1]
}

export const COMMA_NUMBER = /^[-+]?(\d*|\d{1,3}([. \u00a0\u202f]\d{3})+)(,\d+)?([eE][-+]?\d+)?$/
const isGrouped = (field: string, mark: string) => new RegExp(`^[-+]?[1-9]\\d{0,2}(\\${mark}\\d{3})+$`).test(field)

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
  if (commas.length === 0 || hasDecimalPoints) return new Map()
  if (commas.every((value) => isGrouped(value, ','))) {
    if (!likelyContinental) return new Map()
    throw refusal(path, commas[0], "{ decimal: ',' } or { thousands: ',' }")
  }
  if (points.length > 0 && !points.some((value) => /\..*[.,]/.test(value)))
    throw refusal(path, points[0], "{ decimal: ',', thousands: '.' } or { decimal: ',' }")
  // With no comma of its own, 612 345 678 may as well be a telephone number.
  const spaceIn = (values: readonly string[]) =>
    values.some((value) => value.includes(','))
      ? (/\d(\s)\d/.exec(values.join())?.[1] ?? /\d(\s)\d/.exec(commas.join())?.[1])
      : undefined
  return new Map(numeric.map(([position, values]) => [position, points.length > 0 ? '.' : spaceIn(values)]))
}
