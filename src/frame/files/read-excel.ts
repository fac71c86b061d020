// read_excel.
import { layoutOf, type Placed } from '../../io/csv/layout.ts'
import { refuseTotals, refuseUnits } from '../../io/csv/margins.ts'
import { SAMPLE_ROWS } from '../../io/csv/plan.ts'
import { COMMA_NUMBER, findDecimalCommas, findTitle, titleError } from '../../io/csv/sniff.ts'
import { typedColumn } from '../../io/csv/typing.ts'
import { type Spelling, seenIn } from '../../io/csv/values.ts'
import { readWorkbook, type Workbook } from '../../io/excel.ts'
import { openInput } from '../../io/open.ts'
import { FLOAT64, INT64, isObject, MIXED, objectOf, STR, withMask } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { deferred, retyped } from '../../plan/expr.ts'
import { type Frame, frameOfVectors, frameOver, type Label } from '../../plan/frame.ts'
import { cast } from '../../plan/functions/cast.ts'
import { isPresent, onlyWhere } from '../../plan/functions/logic.ts'
import { vectorOf } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isTuple, labelText } from '../../plan/scalars.ts'
import { Float, type Scalar, TypedScalar } from '../../plan/value.ts'
import { exists } from '../../runtime/look.ts'
import { type Args, named, refuse } from '../core/args.ts'
import { wrapFrame } from '../core/handle.ts'
import { callable } from '../core/surface.ts'
import type { DataFrame } from '../core/types.ts'
import { type FileInput, located, type Opened, type Reader, reader, type StorageOption } from './arguments.ts'
import { type TableOptions, tableOptions } from './text-options.ts'

type Sheet = string | number

export interface ReadExcelOptions extends Omit<TableOptions, 'usecols'> {
  /** A name or number. A list of them, or null for all, gives an object of frames. */
  sheet_name?: Sheet | readonly Sheet[] | null
  /** Also letters, such as 'A:C,F'. */
  usecols?: TableOptions['usecols'] | string
  /** One library reads every kind of workbook. */
  engine?: 'openpyxl' | 'xlrd' | 'odf' | 'pyxlsb' | 'calamine' | null
}

function letterPositions(ranges: string): number[] {
  const positionOf = (letters: string): number => {
    if (!/^[A-Z]{1,3}$/.test(letters)) throw new ValueError(`Invalid column name: ${letters}`)
    return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1
  }
  return ranges.split(',').flatMap((range) => {
    const [first, last = first] = range
      .toUpperCase()
      .split(':')
      .map((letters) => positionOf(letters.trim()))
    return Array.from({ length: last - first + 1 }, (_, i) => first + i)
  })
}

const cellText = (value: Scalar): string => (value === null ? '' : labelText(value))

/** A merged cell has its value in its first place only. Each level is filled as far as the level above stays the same. */
function fillMerged(levels: readonly Scalar[][], start: number): void {
  const isFresh: boolean[] = []
  for (const cells of levels) {
    for (let i = start + 1; i < cells.length; i++) {
      if (cells[i] === null && !isFresh[i]) cells[i] = cells[i - 1]
      else isFresh[i] = true
    }
  }
}

/** Cells of text such as 1.234,5 as the plain numbers that they spell, unless some cell spells none. */
function withDecimalPoints(cells: Scalar[], thousands: string | undefined, { missing }: Spelling): Scalar[] {
  const isText = (cell: Scalar): cell is string => typeof cell === 'string' && !missing.includes(cell)
  const bare = (text: string) => (thousands ? text.replaceAll(thousands, '') : text).trim()
  const isNumber = (text: string) => COMMA_NUMBER.test(text.trim()) && !/[.\s]/.test(bare(text))
  if (!cells.filter(isText).every(isNumber)) return cells
  return cells.map((cell) => (isText(cell) ? bare(cell).replace(',', '.') : cell))
}

/** A column's values in the forms that the keywords need. */
function columnForms(cells: readonly Scalar[], { missing }: Spelling) {
  const words = new Set(missing)
  const present = cells.map((cell) => (words.has(cellText(cell)) ? null : (cell ?? '')))
  const texts = present.map((cell) => (cell === null ? null : cellText(cell)))
  const own = vectorOf(present)
  const dtype = own.dtype.na === 'None' ? objectOf(own.dtype) : own.dtype
  const isEmpty = cells.length > 0 && present.every((cell) => cell === null)
  return [
    vectorOf(present, isEmpty ? FLOAT64 : dtype),
    vectorOf(texts, STR),
    vectorOf(
      cells.map((cell) => cell ?? ''),
      MIXED,
    ),
  ]
}

const isNumeric = (cell: Scalar): boolean => cell === null || typeof cell === 'boolean' || typeof cell === 'number'

const numbersOf = (values: Expr, cells: readonly Scalar[]): Expr =>
  cells.length === 0
    ? values
    : cast(values, cells.every((cell) => cell !== null && Number.isInteger(Number(cell))) ? INT64 : FLOAT64)

function frameOfSheet(all: Scalar[][], path: string, options: TableOptions): Frame {
  const { shared, checked, rest } = tableOptions(options)
  refuse(rest)
  const { skiprows, skipfooter, nrows, header, indexCol } = shared
  const kept = [...all.keys()].filter((row) => !(typeof skiprows === 'number' ? row < skiprows : skiprows(row)))
  let rows = kept.map((row) => all[row])
  if (rows.length === 0) return { ...frameOfVectors([]), header: { names: [null], range: true } }
  const head = () =>
    rows.slice(0, Math.max(0, ...header) + 60).map((cells, row) => ({ fields: cells.map(cellText), row }))
  const title = shared.findsHeader ? findTitle(head()) : undefined
  if (title && !title.certain) throw titleError(path, head()[title.rows])
  rows = rows.slice(title?.rows ?? 0)
  if (header.length > 1)
    fillMerged(
      header.map((row) => rows[row] ?? []),
      indexCol ? indexCol.length : 0,
    )
  const layout = layoutOf(
    head().map(({ fields }) => fields),
    shared,
  )
  const data = rows.slice(layout.headRows, Math.min(rows.length - skipfooter, layout.headRows + (nrows ?? rows.length)))
  const placed = [...layout.index, ...layout.columns]
  if (data.length > 0 && !placed.every(shared.isStated)) {
    const missing = new Set(placed.flatMap((column) => shared.spelling(column).missing))
    const present = (row: Scalar[]) => row.map(cellText).map((text) => (missing.has(text) ? '' : text))
    const sample = data.slice(0, Math.min(data.length - 1, SAMPLE_ROWS)).map(present)
    if (shared.findsUnits) refuseUnits(path, sample, kept[(title?.rows ?? 0) + layout.headRows])
    if (shared.findsFooter && layout.index.length === 0) refuseTotals(path, sample, present(data[data.length - 1]), 1)
  }
  const cells = placed.map(({ position }) => data.map((row) => row[position] ?? null))
  if (layout.index.length > 1) fillMerged(cells.slice(0, layout.index.length), 0)
  if (shared.findsDecimal) {
    const texts = placed.map((column, i) => {
      const { missing } = shared.spelling(column)
      const sample = shared.isStated(column) ? [] : cells[i].slice(0, SAMPLE_ROWS)
      return sample.filter((cell): cell is string => typeof cell === 'string' && !missing.includes(cell))
    })
    for (const [i, thousands] of findDecimalCommas(path, texts, false))
      if (texts[i].length > 0) cells[i] = withDecimalPoints(cells[i], thousands, shared.spelling(placed[i]))
  }
  const forms = placed.flatMap((column, i) => columnForms(cells[i], shared.spelling(column)))
  const table = frameOfVectors(
    forms.map((vector) => ({ label: null, vector })),
    [],
    data.length,
  )
  const { relation } = table.rows
  // A name keeps the type of its cell.
  const labelOf = ({ label, position }: Placed): Label => {
    const own = (part: Label, level: number) =>
      cellText(rows[header[level]]?.[position] ?? null) === part ? rows[header[level]][position] : part
    return isTuple(label) ? label.map(own) : shared.names ? label : own(label, 0)
  }
  const fields = placed.map((column, i) => {
    const [values, text, raw] = table.columns.slice(3 * i, 3 * i + 3).map(({ expr }) => expr)
    const typed = (masked: boolean) => {
      // As in pandas, booleans count as numbers beside numbers or gaps.
      if (!masked && isObject(values.dtype) && cells[i].every(isNumeric)) return numbersOf(values, cells[i])
      const isPlain = (cell: Scalar) => !(cell instanceof TypedScalar || cell instanceof Float)
      if (masked ? !cells[i].every(isPlain) : !cells[i].some((cell) => typeof cell === 'string')) return values
      // As in pandas, cells of text that all spell numbers are numbers.
      const given = shared.spelling(column)
      const spelling = {
        ...given,
        ...(values.dtype.kind !== 'str' && { decimal: '.', thousands: undefined }),
      }
      const words = Array.from(data, (_, row) => forms[3 * i + 1].get(row) as string | null)
      const seen = seenIn(words, spelling)
      const parsed = typedColumn(text, spelling, seen, masked, (test) => exists(relation, test))
      return parsed.dtype.kind === 'str' ? retyped(values, masked ? withMask(values.dtype) : values.dtype) : parsed
    }
    const label = labelOf(column)
    const isIndex = i < layout.index.length
    const converted = shared.convert({
      ...column,
      label,
      rows: table.rows,
      isIndex,
      isContinental: false,
      raw: () => raw,
      text: () => text,
      objects: onlyWhere(isPresent(text), raw),
      typed,
    })
    return { label, expr: converted ?? deferred(() => typed(shared.masked)) }
  })
  const index = fields.slice(0, layout.index.length)
  return checked({
    ...frameOver(table.rows, fields.slice(index.length), index.length > 0 ? index : undefined),
    header: layout.header,
  })
}

function readSheets(
  book: Workbook,
  path: string,
  args: Args<ReadExcelOptions, ['sheet_name']>,
): DataFrame | Record<string, DataFrame> {
  const { sheet_name = 0, usecols, engine: _, ...rest } = named(args, ['sheet_name'])
  const read = (sheet: Sheet): DataFrame => {
    const name = typeof sheet === 'number' ? book.names[sheet] : sheet
    if (name === undefined)
      throw new ValueError(`Worksheet index ${sheet} is invalid, ${book.names.length} worksheets found`)
    if (!book.names.includes(name)) throw new ValueError(`Worksheet named '${sheet}' not found`)
    return wrapFrame(
      frameOfSheet(book.rows(name), path, {
        ...rest,
        usecols: typeof usecols === 'string' ? letterPositions(usecols) : usecols,
      }),
    )
  }
  if (sheet_name !== null && typeof sheet_name !== 'object') return read(sheet_name)
  return Object.fromEntries((sheet_name ?? book.names).map((sheet) => [sheet, read(sheet)]))
}

/** A workbook that is parsed once, to read several sheets from. */
export interface ExcelFile {
  readonly sheet_names: string[]
  parse(...args: Args<ReadExcelOptions & { sheet_name?: Sheet }, ['sheet_name']>): DataFrame
}

const books = new WeakMap<object, [Workbook, path: string]>()
const prototype = {
  parse(...args: Args<ReadExcelOptions, ['sheet_name']>) {
    return readSheets(...(books.get(this) as [Workbook, string]), args)
  },
}

/** Opens a workbook, to list its sheets and read several of them. */
export const ExcelFile = callable(
  'ExcelFile',
  prototype,
  (input: FileInput, ...args: Args<StorageOption>): ExcelFile => {
    const { storage_options, ...rest } = named(args)
    refuse(rest)
    const file = openInput(located(input, storage_options))
    const book = readWorkbook(file)
    const handle = Object.assign(Object.create(prototype), { sheet_names: [...book.names] })
    books.set(handle, [book, file.path])
    return handle
  },
)

type ExcelInput = FileInput | ExcelFile
type SheetsReader = (
  input: ExcelInput,
  options: ReadExcelOptions & StorageOption & { sheet_name: null | readonly Sheet[] },
) => Record<string, DataFrame>
type SheetReader = (input: ExcelInput, sheet_name: Sheet, options?: ReadExcelOptions & StorageOption) => DataFrame

/** Reads a sheet of an xlsx, xlsm, xlsb, xls or ods workbook into memory. Formulas give their saved results. */
export const read_excel = reader<SheetsReader & Reader<ReadExcelOptions, ExcelInput> & SheetReader>(
  'read_excel',
  'io',
  (input: Opened, ...args: Args<ReadExcelOptions, ['sheet_name']>) => {
    const opened = books.get(input as object)
    if (opened) return readSheets(...opened, args)
    const file = openInput(input)
    return readSheets(readWorkbook(file), file.path, args)
  },
)
