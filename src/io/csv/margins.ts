// Rows under the header and at the foot of a table that are not data: rules, units, totals and what exporters add.
import type { StableFile } from '../../engine/files.ts'
import { ParserError } from '../../plan/errors.ts'
import { repr } from '../../plan/scalars.ts'
import { isNumberLike } from './sniff.ts'
import { type Dialect, Tokenizer } from './tokenizer.ts'

type Fields = readonly string[]

/** The first rows of the data, with '' for each missing value. */
export type Sample = readonly Fields[]

const MIN_ROWS_UNDER_UNITS = 3
const TOTAL =
  /^(grand )?(totals?|totale|totaal|total général|sum|summe|gesamt(summe|ergebnis)?|итого|合計|合计|总计):?$/i
// A database's count of rows, the end of a Markdown block, or DOS's end of file.
const TRAILER = /^(\(\d+ rows?( affected)?\)|\d+ rows? selected\.|```|\p{Cc}+)$/u
const TAIL_BYTES = 2 ** 16

/** Dashes under the names, as database shells print them. */
export function isRule(fields: Fields, names: Fields): boolean {
  const dashes = fields.length === 1 ? fields[0].split('+') : fields
  const isUnderlined = (name: string, at: number) => (name ? /^ *:?[-=]+:? *$/.test(dashes[at] ?? '') : !dashes[at])
  return names.length > 1 && names.every(isUnderlined) && dashes.some((field) => /---|===/.test(field))
}

function holdsNumbers(sample: Sample, at: number): boolean {
  return sample.some((fields) => fields[at]) && sample.every((fields) => !fields[at] || isNumberLike(fields[at]))
}

/** Words over every column of numbers would turn them all to text. `row` is the number of the sample's first. */
export function refuseUnits(path: string, [first, ...below]: Sample, row: number): void {
  if (below.length < MIN_ROWS_UNDER_UNITS || first.some(isNumberLike)) return
  const filled = [...first.keys()].filter((at) => first[at].trim())
  const units = filled.filter((at) => holdsNumbers(below, at)).map((at) => first[at])
  // One word, as in "Ann,unknown,unknown", more likely stands for a missing value.
  if (new Set(units).size < (units.length === filled.length && first.length > filled.length ? 1 : 2)) return
  throw new ParserError(
    `Row ${row + 1} of ${repr(path)} seems to hold units or more names, such as ${repr(units[0])}. ` +
      `Add ${row} to a list of rows to skip, as in { skiprows: [${row}] }, or pass { header } to say which rows hold names.`,
  )
}

/** A row of totals that is shaped like any other is data, as in a pivot table. `rows` counts it and all after it. */
export function refuseTotals(path: string, sample: Sample, last: Fields, rows: number): void {
  const at = last.findIndex((field) => field.trim())
  if (sample.length < 2 || !TOTAL.test(last[at]?.trim()) || sample.some((fields) => fields[at] === last[at])) return
  const leavesGap = sample[0].some((_, i) => !last[i] && sample.every((fields) => fields[i]))
  if (!last.some(isNumberLike) || !(leavesGap || holdsNumbers(sample, at))) return
  throw new ParserError(
    `The last row of ${repr(path)} seems to hold totals. Pass { skipfooter: ${rows} } to leave it out, or { skipfooter: 0 } to keep it.`,
  )
}

interface Line {
  readonly start: number
  readonly next: number
  readonly text: string
}

/** The last line before `end` that has more than separators, unless it is very long or the first of the file. */
function lastLine(file: StableFile, { sep = ' ' }: Dialect, end: number): Line | undefined {
  const textBefore = (stop: number) =>
    file.read(Math.max(stop - TAIL_BYTES, 0), Math.min(stop, TAIL_BYTES)).toString('latin1')
  const filler = `\r\n ${sep.length === 1 ? sep : '\t'}`
  let stop = end
  for (let kept = 0; kept === 0 && stop > 0; ) {
    const text = textBefore(stop)
    for (kept = text.length; kept > 0 && filler.includes(text[kept - 1]); ) kept--
    stop -= text.length - kept
  }
  const before = textBefore(stop)
  const cut = before.lastIndexOf('\n') + 1
  if (cut === 0) return undefined
  const ending = file.read(stop, Math.min(end - stop, TAIL_BYTES)).indexOf('\n')
  return { start: stop - before.length + cut, next: ending < 0 ? end : stop + ending + 1, text: before.slice(cut) }
}

export interface Foot {
  /** Where the data ends, without any trailer. */
  readonly end: number
  /** Where it ends without the rows of bare separators that a spreadsheet saves under it. */
  readonly filledEnd: number
  /** The last record that has values, where it starts, and the count of lines from there on. */
  readonly last?: { readonly fields: Fields; readonly offset: number; readonly lines: number }
}

export function readFoot(file: StableFile, dialect: Dialect): Foot {
  const final = lastLine(file, dialect, file.size)
  const end = final && TRAILER.test(final.text) ? final.start : file.size
  const line = end === file.size ? final : lastLine(file, dialect, end)
  if (!line) return { end, filledEnd: end }
  const under = file.read(line.next, Math.min(end - line.next, TAIL_BYTES)).toString('latin1')
  const emptyRows = under.split('\n').filter((text) => dialect.sep && text.includes(dialect.sep))
  const isFromSheet = emptyRows.length > 1 || emptyRows[0]?.endsWith('\r')
  const tokenizer = new Tokenizer(file, dialect)
  const release = file.acquire()
  try {
    tokenizer.load(line.start, line.next - line.start)
  } finally {
    release()
  }
  let lines = file.read(file.size - 1, 1)[0] === 10 ? 0 : 1
  for (const chunk of file.chunks(line.start)) for (const byte of chunk) if (byte === 10) lines++
  return {
    end,
    filledEnd: isFromSheet ? line.next : end,
    last: { fields: tokenizer.readRecord(), offset: line.start, lines },
  }
}

/** A frame with rows of gaps writes 1 as 1.0, so under a column of whole numbers such rows were never part of one. */
export const hasWholeNumbers = (sample: Sample): boolean =>
  (sample[0] ?? []).some((_, at) => sample.every((fields) => /^-?\d+$/.test(fields[at])))
