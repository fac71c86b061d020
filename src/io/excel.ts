// Workbooks as rows of values. The library is loaded on first use.
import type { CellObject, Range, WorkBook, WorkSheet } from '@e965/xlsx'
import type { StableFile } from '../engine/files.ts'
import { load } from '../packages.ts'
import { ValueError } from '../plan/errors.ts'
import { isTuple, labelText, repr } from '../plan/scalars.ts'
import { errand, type Task } from '../plan/task.ts'
import { CalendarDate, TimeOfDay } from '../plan/time/dates.ts'
import { Timedelta } from '../plan/time/timedelta.ts'
import { Timestamp } from '../plan/time/timestamp.ts'
import { Float, type Scalar } from '../plan/value.ts'
import { checkDirectory } from './archives.ts'
import { decoding } from './errors.ts'
import { pause } from './steps.ts'
import { CELLS_AT_ONCE, packInThread } from './workbook-thread.ts'

const library = () => load('@e965/xlsx') as typeof import('@e965/xlsx')

export const MAX_SHEET = { rows: 1_048_576, columns: 16_384 }
const MAX_CELL_TEXT = 32_767
const DAY_MS = 86_400_000
// The serial numbers of the first of January 1970, in the two calendars that Excel has.
const EPOCH = { 1900: 25_569, 1904: 24_107 }
// Excel counts a 29 February 1900, which never was.
const FALSE_LEAP_DAY = 60
// The library would take any other file for text.
const SIGNATURES = ['504b0304', 'd0cf11e0']

/** Many programs give the name .xls to a page or to text. */
function misnamed(bytes: Buffer): string {
  const start = bytes.toString('utf8', 0, 256)
  if (/^\s*</.test(start)) return '. It is HTML or XML: open it in a spreadsheet and save it as xlsx'
  return /[,;\t].*[\r\n]/.test(start) ? '. If it is text, use read_csv' : ''
}

function cellValue(cell: CellObject | undefined, is1904: boolean): Scalar {
  if (cell?.v === undefined || cell.t === 'e' || cell.t === 'z' || cell.v === '') return null
  const { v: value, z: format } = cell
  if (value instanceof Date) return Timestamp.fromDate(value)
  if (typeof value !== 'number' || typeof format !== 'string' || !library().SSF.is_date(format)) return value
  const micros = (days: number) => BigInt(Math.round(days * DAY_MS)) * 1000n
  if (/\[(h+|m+|s+)\]/i.test(format)) return new Timedelta(micros(value), 'us')
  if (value >= 0 && value < 1) return new TimeOfDay(micros(value))
  return new Timestamp(
    micros(is1904 ? value - EPOCH[1904] : value - EPOCH[1900] + Number(value > 0 && value < FALSE_LEAP_DAY)),
    'us',
  )
}

export interface Workbook {
  readonly names: readonly string[]
  /** A sheet's rows, all of one length, without the empty rows and columns at its far edges. */
  rows(name: string): Scalar[][]
}

export function readWorkbook(file: StableFile): Workbook {
  const book = decoding(file.path, 'spreadsheet', () => {
    const bytes = file.read(0, file.size)
    if (!SIGNATURES.includes(bytes.toString('hex', 0, 4)))
      throw new Error(`it does not start as a workbook does${misnamed(bytes)}`)
    if (bytes[0] === 0x50) checkDirectory(file)
    return library().read(bytes, { dense: true, cellNF: true, cellText: false, cellFormula: false, cellHTML: false })
  })
  const rows = (name: string): Scalar[][] => {
    const cells = Array.from((book.Sheets[name]?.['!data'] ?? []) as (CellObject[] | undefined)[])
    const values = cells.map((row) =>
      Array.from(row ?? [], (cell) => cellValue(cell, book.Workbook?.WBProps?.date1904 === true)),
    )
    const lengths = values.map((row) => row.findLastIndex((value) => value !== null) + 1)
    const length = lengths.reduce((most, each) => Math.max(most, each), 0)
    return values
      .slice(0, lengths.findLastIndex(Boolean) + 1)
      .map((row) => Array.from({ length }, (_, i) => row[i] ?? null))
  }
  return { names: book.SheetNames.filter((name) => book.Sheets[name]?.['!type'] !== 'chart'), rows }
}

/** Text is always a cell of text, so nothing in it can run as a formula. */
function cellOf(value: Scalar): CellObject | undefined {
  if (value === null || value === '') return undefined
  if (typeof value === 'boolean') return { t: 'b', v: value }
  if (typeof value === 'number' || value instanceof Float) {
    const number = Number(value)
    return Number.isFinite(number) ? { t: 'n', v: number } : cellOf(number > 0 ? 'inf' : '-inf')
  }
  if (value instanceof Timedelta) return { t: 'n', v: Number(value.rank) / 1e6 / DAY_MS, z: '[h]:mm:ss' }
  if (value instanceof Timestamp || value instanceof CalendarDate) {
    if (value instanceof Timestamp && value.tz)
      throw new ValueError(
        'Excel does not support datetimes with timezones. Please ensure that datetimes are timezone unaware before writing to Excel.',
      )
    const serial =
      EPOCH[1900] + (value instanceof Timestamp ? Number(value.rank / 1000n) / 1000 / DAY_MS : Number(value.stored))
    const z = value instanceof Timestamp ? 'yyyy-mm-dd hh:mm:ss' : 'yyyy-mm-dd'
    if (serial > FALSE_LEAP_DAY + 1) return { t: 'n', v: serial, z }
  }
  // What a cell's number cannot hold, such as a long integer or an early date, is kept as text.
  const text = isTuple(value) ? repr(value) : labelText(value)
  if (text.length > MAX_CELL_TEXT)
    throw new ValueError(`An Excel cell holds at most ${MAX_CELL_TEXT} characters, not ${text.length}`)
  // Spreadsheets read _x0041_ as the letter A.
  return { t: 's', v: text.replace(/_(?=x[0-9a-f]{4}_)/gi, '_x005F_') }
}

/** Builds a value for each row of a table, with pauses. */
export function* mapRows<T>(height: number, width: number, build: (row: number) => T): Task<T[]> {
  const results: T[] = []
  const atOnce = Math.ceil(CELLS_AT_ONCE / (width || 1))
  while (results.length < height) if (results.push(build(results.length)) % atOnce === 0) yield* pause()
  return results
}

export class WorkbookDraft {
  readonly #book: WorkBook

  constructor() {
    this.#book = library().utils.book_new()
  }

  /** Puts a block of values on a sheet, which is made if need be. `merges` count from the block's corner. */
  *place(
    name: string,
    rows: readonly (readonly Scalar[])[],
    top: number,
    left: number,
    merges: readonly Range[],
  ): Task<void> {
    const { utils } = library()
    if (!this.#book.SheetNames.includes(name)) {
      if (!/^[^\\/?*[\]:]{1,31}$/.test(name))
        throw new ValueError(`A sheet's name has 1 to 31 characters and none of \\ / ? * [ ] :, unlike ${repr(name)}`)
      utils.book_append_sheet(this.#book, { '!data': [], '!ref': 'A1', '!merges': [] } as WorkSheet, name)
    }
    const sheet = this.#book.Sheets[name]
    const data = sheet['!data'] as (CellObject | undefined)[][]
    const used = utils.decode_range(sheet['!ref'] as string)
    const cells = yield* mapRows(rows.length, rows[0]?.length ?? 0, (i) => rows[i].map(cellOf))
    while (data.length < top + cells.length) data.push([])
    yield* mapRows(cells.length, cells[0]?.length ?? 0, (i) => {
      const row = cells[i]
      for (const [j, cell] of row.entries()) data[top + i][left + j] = cell
      used.e = { r: Math.max(used.e.r, top + i), c: Math.max(used.e.c, left + row.length - 1) }
    })
    sheet['!ref'] = utils.encode_range(used)
    const moved = ({ r, c }: Range['s']) => ({ r: r + top, c: c + left })
    sheet['!merges'] = sheet['!merges']?.concat(merges.map(({ s, e }) => ({ s: moved(s), e: moved(e) })))
  }

  bytes(): Task<Uint8Array> {
    if (this.#book.SheetNames.length === 0) throw new ValueError('A workbook needs at least one sheet')
    const options = { type: 'buffer', bookType: 'xlsx', compression: true, bookSST: true } as const
    return errand({
      now: () => library().write(this.#book, options),
      later: ({ signal }) => packInThread(this.#book, options, signal),
    })
  }
}
