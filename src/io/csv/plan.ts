// How a text table is to be parsed, from the keywords and from its first and last rows.
import type { StableFile } from '../../engine/files.ts'
import { undecodable } from '../errors.ts'
import { type Layout, layoutOf } from './layout.ts'
import { hasWholeNumbers, isRule, readFoot, refuseTotals, refuseUnits } from './margins.ts'
import type { TextOptions } from './options.ts'
import { type Body, tooLong } from './parse.ts'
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
import type { Dialect } from './tokenizer.ts'
import type { Spelling } from './values.ts'

export const SAMPLE_ROWS = 500
/** A list that skips only rows before this one says nothing about the foot of a longer file. */
export const TOP_ROWS = 100

export interface Plan {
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

export function plan(file: StableFile, options: TextOptions): Plan {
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
