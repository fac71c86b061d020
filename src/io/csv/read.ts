// A delimited or fixed-width text file as a frame.

import type { StableFile } from '../../engine/files.ts'
import { deferred } from '../../plan/expr.ts'
import { type Frame, frameOver } from '../../plan/frame.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { inKeyOrder } from '../../plan/relation.ts'
import { tuning } from '../../plan/tuning.ts'
import { position } from '../../plan/window.ts'
import { undecodable } from '../errors.ts'
import { type Layout, type LayoutOptions, layoutOf, type Placed } from './layout.ts'
import { hasWholeNumbers, isRule, readFoot, refuseTotals, refuseUnits } from './margins.ts'
import { type BadLines, type Body, expectToParse, type TextField, tooLong } from './parse.ts'
import { type HeadRow, readHead } from './records.ts'
import {
  findDecimalCommas,
  findSeparator,
  findTitle,
  refuseGroupingPoints,
  refuseSplitDecimals,
  rowsWith,
  statedSeparator,
  titleError,
} from './sniff.ts'
import { TextTable } from './table.ts'
import type { Dialect } from './tokenizer.ts'
import type { Spelling } from './values.ts'

/** A column on its way from text to its dtype. `typed` needs a pass over the file, so ask for it late. */
export interface TextColumn extends Placed {
  readonly rows: Rows
  readonly isIndex: boolean
  /** The file is saved as in countries that write the day before the month. */
  readonly isContinental: boolean
  /** Each field as it is. */
  raw(): Expr
  /** Each field, or NULL where it spells a missing value. */
  text(): Expr
  typed(masked: boolean): Expr
  /** Where fields have types of their own, as cells do: each in its type, or NULL. */
  readonly objects?: Expr
}

/** What the user's keywords will ask of a `TextColumn`: one of its methods, or with `both`, `text` and `typed`. */
export type Need = 'raw' | 'text' | 'typed' | 'both'

export interface TextOptions extends LayoutOptions {
  readonly description: string
  readonly dialect: Dialect
  /** Separators to consider beside the dialect's. */
  readonly otherSeparators?: string
  /** The user has not said where the header is, so a title may stand above it. */
  readonly findsHeader: boolean
  /** Nor what stands under the header, or at the foot. */
  readonly findsUnits: boolean
  readonly findsFooter: boolean
  /** A count of rows to skip, or a test of each row's number. */
  readonly skiprows: number | ((row: number) => boolean)
  readonly skipfooter: number
  readonly nrows?: number
  readonly badLines: BadLines
  readonly masked: boolean
  readonly findsDecimal: boolean
  /** The separator before any was found in the file. */
  readonly givenSep?: string
  spelling(column: Placed): Spelling
  /** Gives the column's values, where the user has asked for more than its inferred dtype. */
  convert(column: TextColumn): Expr | undefined
  need(column: Placed, isIndex: boolean): Need
  /** For a column that needs `both`: a format that reads it as `convert` would, if it reads every field. */
  timeFormat(column: Placed, sample: readonly string[]): string | undefined
  /** Tells whether the user has said what a column is. */
  isStated(column: Placed): boolean
}

export const SAMPLE_ROWS = 500
/** A list that skips only rows before this one says nothing about the foot of a longer file. */
export const TOP_ROWS = 100

interface Plan {
  readonly body: Body
  readonly layout: Layout
  readonly spellings: ReadonlyMap<number, Spelling>
  /** The first fields at a position that are not missing. */
  sample(position: number): string[]
}

function readStart(file: StableFile, options: TextOptions) {
  const { skiprows, otherSeparators, header, names, nrows = SAMPLE_ROWS } = options
  const stated = otherSeparators && skiprows === 0 ? statedSeparator(file) : undefined
  const skips = typeof skiprows === 'number' ? (row: number) => row < (stated ? 1 : skiprows) : skiprows
  const sep =
    stated ??
    (otherSeparators && names?.length !== 1
      ? findSeparator(file, options.dialect, skips, otherSeparators)
      : options.dialect.sep)
  const dialect = { ...options.dialect, sep }
  const above = Math.max(-1, ...header) + 1
  const head = readHead(file, dialect, skips, above + 2, above + Math.min(Math.max(nrows, 1), SAMPLE_ROWS))
  // UTF-16 with no byte-order mark passes for UTF-8.
  if (head[0]?.fields.some((field) => field.includes('\0')) && header.length > 0) throw undecodable(file.path, 'utf-8')
  const title = options.findsHeader ? findTitle(nrows < SAMPLE_ROWS ? rowsWith(file, dialect, skips) : head) : undefined
  return { dialect, skips, head, title }
}

/** The first rows, with any rule under the header taken for part of it. */
function withoutRule(head: HeadRow[]): HeadRow[] {
  const [header, rule, ...data] = head
  return rule && isRule(rule.fields, header.fields) ? [{ ...header, row: rule.row, next: rule.next }, ...data] : head
}

/** Where the data ends. It refuses rows at either end that would spoil the columns. */
function endOfData(
  file: StableFile,
  dialect: Dialect,
  data: readonly HeadRow[],
  layout: Layout,
  options: TextOptions,
): number {
  const placed = [...layout.index, ...layout.columns]
  if (data.length === 0 || layout.width < 2) return file.size
  const missing = new Set(placed.flatMap((column) => options.spelling(column).missing))
  const present = (fields: readonly string[]) => fields.map((field) => (missing.has(field) ? '' : field))
  const sampleBefore = (end: number) => data.flatMap(({ fields, offset }) => (offset < end ? [present(fields)] : []))
  const isOpen = !placed.every(options.isStated)
  const foot = options.findsFooter && !dialect.lineterminator ? readFoot(file, dialect) : undefined
  const { end = file.size, filledEnd = end, last } = foot ?? {}
  if (isOpen && options.findsUnits) refuseUnits(file.path, sampleBefore(last?.offset ?? end), data[0].row)
  const final = data[data.length - 1]
  const isSkipped = last && last.offset > final.offset && final.row < TOP_ROWS && typeof options.skiprows === 'function'
  // In an index, "Total" is a label like any other.
  if (isOpen && last && !isSkipped && layout.index.length === 0)
    refuseTotals(file.path, sampleBefore(last.offset), last.fields, last.lines)
  return filledEnd < end && hasWholeNumbers(sampleBefore(filledEnd)) ? filledEnd : end
}

function plan(file: StableFile, options: TextOptions): Plan {
  const { dialect, skips, head: start, title } = readStart(file, options)
  if (title) {
    const header = readHead(file, dialect, skips, title.rows + 1, title.rows + 1).at(-1) as HeadRow
    if (!title.certain) throw titleError(file.path, header)
    return plan(file, { ...options, dialect, otherSeparators: undefined, findsHeader: false, skiprows: header.row })
  }
  const { skipfooter, usecols, skiprows } = options
  const head = options.findsUnits ? withoutRule(start) : start
  if (options.otherSeparators && dialect.sep === ',' && options.findsUnits && options.indexCol === undefined)
    refuseSplitDecimals(file.path, head)
  const layout = layoutOf(
    head.map(({ fields }) => fields),
    options,
  )
  const { headRows, width } = layout
  // As in pandas, no columns have no rows.
  const nrows = layout.columns.length + layout.index.length > 0 ? options.nrows : 0
  const badLines = usecols ? 'cut' : options.badLines
  // A footer may be among the first rows, and must not be taken for data.
  const rows = head.slice(headRows, Math.max(Math.min(head.length - skipfooter, headRows + (nrows ?? SAMPLE_ROWS)), 0))
  const end = endOfData(file, dialect, rows, layout, options)
  const data = rows.filter(({ offset }) => offset < end)
  const long = data.find(({ fields }) => fields.length > width)
  if (long && badLines === 'error') throw tooLong(width, long.row, long.fields.length)
  const placed = [...layout.index, ...layout.columns]
  const spellings = new Map(placed.map((column) => [column.position, options.spelling(column)]))
  const whole = data.filter(({ fields }) => fields.length <= width || badLines === 'cut')
  const sample = (at: number) =>
    whole.map(({ fields }) => fields[at] ?? '').filter((field) => !spellings.get(at)?.missing.includes(field))
  if (options.findsDecimal) {
    const open = placed.filter((column) => !options.isStated(column))
    const values = open.map(({ position: at }) => sample(at))
    // Between commas, "1,2" is more likely a list.
    const readsCommas = dialect.sep !== ','
    if (!readsCommas) refuseGroupingPoints(file.path, values)
    const likelyContinental = dialect.sep === ';' || dialect.sep !== options.givenSep
    for (const [i, thousands] of readsCommas ? findDecimalCommas(file.path, values, likelyContinental) : []) {
      const at = open[i].position
      spellings.set(at, { ...(spellings.get(at) as Spelling), decimal: ',', thousands })
    }
  }
  const above = head[headRows - 1]
  const first = above ? { offset: above.next, row: above.row + 1 } : (head[headRows] ?? { offset: file.size, row: 0 })
  const rowBytes = data.length > 0 ? (data[data.length - 1].next - first.offset) / data.length : width
  const later = typeof skiprows === 'function' ? skips : undefined
  return {
    body: { file, dialect, first, end, skips: later, width, nrows, skipfooter, badLines, rowBytes },
    layout,
    spellings,
    sample,
  }
}

const NO_VALUES: Spelling = { missing: [''], trues: [], falses: [], decimal: '.' }

function tableOf({ layout, spellings, sample, body }: Plan, options: TextOptions): TextTable {
  const fields = [...layout.index, ...layout.columns].map((placed, i): TextField => {
    const spelling = spellings.get(placed.position) as Spelling
    const need = options.need(placed, i < layout.index.length)
    return {
      position: placed.position,
      spelling: need === 'raw' ? { ...spelling, missing: [] } : spelling,
      keepsText: need !== 'typed',
      timeFormat: need === 'both' && tuning.optimise ? options.timeFormat(placed, sample(placed.position)) : undefined,
      isText: need === 'raw' || need === 'text',
    }
  })
  const unnamed = layout.unnamed.map(
    (position): TextField => ({ position, spelling: NO_VALUES, keepsText: false, isText: false, mustBeEmpty: true }),
  )
  return new TextTable(options.description, body, [...fields, ...unnamed])
}

function frameOf({ layout, spellings, body }: Plan, options: TextOptions, table: TextTable, start = 0): Frame {
  const rows = inKeyOrder(table.relation)
  const isContinental = body.dialect.sep === ';' || [...spellings.values()].some(({ decimal }) => decimal === ',')
  const fields = [...layout.index, ...layout.columns].map((placed, i) => {
    const text = () => deferred(() => table.text(i))
    const typed = (masked: boolean) => table.typed(i, masked)
    const isIndex = i < layout.index.length
    const converted = options.convert({ ...placed, rows, isIndex, isContinental, raw: text, text, typed })
    return { label: placed.label, expr: converted ?? deferred(() => typed(options.masked)) }
  })
  const index = fields.splice(0, layout.index.length)
  const numbered = [{ label: null, expr: position(rows, start), range: true }]
  return { ...frameOver(rows, fields, index.length > 0 ? index : numbered), header: layout.header }
}

/** Asks about each row once, since a test may be random, and a row may be read several times. */
function withFirmSkips(options: TextOptions): TextOptions {
  const { skiprows } = options
  if (typeof skiprows === 'number') return options
  const [UNASKED, KEPT, SKIPPED] = [0, 1, 2]
  let answers = new Uint8Array(SAMPLE_ROWS)
  const firm = (row: number) => {
    if (row >= answers.length) answers = Buffer.concat([answers], 2 * row)
    if (answers[row] === UNASKED) answers[row] = skiprows(row) ? SKIPPED : KEPT
    return answers[row] === SKIPPED
  }
  return { ...options, skiprows: firm }
}

export function readText(file: StableFile, options: TextOptions): Frame {
  if (options.nrows === undefined) expectToParse(file)
  const planned = plan(file, withFirmSkips(options))
  const table = tableOf(planned, options)
  // The user's callbacks run now, while what they close over is as it was.
  if (typeof options.skiprows === 'function' || typeof options.badLines === 'function') table.read()
  return frameOf(planned, options, table)
}

/** The file in frames of `size` rows, each typed by itself. */
export function readTextChunks(file: StableFile, options: TextOptions, size: number): IterableIterator<Frame> {
  const planned = plan(file, withFirmSkips(options))
  function* chunks(): Generator<Frame> {
    const { nrows = Number.POSITIVE_INFINITY } = planned.body
    let { first } = planned.body
    for (let start = 0; start === 0 || start < nrows; start += size) {
      const chunk = { ...planned, body: { ...planned.body, first, nrows: Math.min(size, nrows - start) } }
      const table = tableOf(chunk, options)
      const { rowCount, next } = table.read()
      if (rowCount > 0 || start === 0) yield frameOf(chunk, options, table, start)
      if (rowCount < size) return
      first = next
    }
  }
  return chunks()
}
