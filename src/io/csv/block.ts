// Parsing a stretch of a text table into a row group. Any thread can do it.

import { addGroup, type PlainFile, type RowGroup } from '../parquet/plain.ts'
import { physicalOf, type Wanted } from './forms.ts'
import { PageWriter } from './pages.ts'
import { Bounds, mayBeOrdinary, splitOrdinary } from './split.ts'
import { TimeReader } from './times.ts'
import { type Dialect, type TextFile, Tokenizer } from './tokenizer.ts'
import { SEEN, ValueReader } from './values.ts'

export interface Job {
  readonly file: TextFile
  readonly dialect: Dialect
  readonly width: number
  readonly columns: readonly Wanted[]
  /** What becomes of a record with too many fields, when the rules need not be asked. */
  readonly whenLong: 'cut' | 'skip' | undefined
  /** The kinds of field known to be in each column. All threads read it. */
  readonly seen: Uint8Array
  /** Without it, the values are only surveyed. */
  readonly output: PlainFile | undefined
}

/** What only the main thread knows. */
export interface Rules {
  /** The number of the first record. */
  readonly row: number
  readonly maxRecords: number
  readonly maxRows: number
  readonly skips: ((row: number) => boolean) | undefined
  /** The fields to use for a record that has too many, if any. */
  mend(row: number, fields: () => string[], count: number): readonly string[] | undefined
}

export interface Block {
  /** Where its first record starts in the file, and where the one after its last does. */
  readonly start: number
  readonly next: number
  /** Counts the blank and skipped ones too. */
  readonly records: number
  readonly rows: number
  readonly seen: Uint8Array
  readonly forms: readonly number[]
  readonly isIrregular: boolean
  readonly group?: RowGroup
}

// Read beyond a stretch, for the record that its end falls in.
const OVERHANG_BYTES = 2 ** 16
const MAX_GUESSES = 64
const RECORDS_TO_CONFIRM = 3
const RECORDS_BEFORE_RETRY = 3
const FIRST_CAPACITY = 64
const MAX_GROWTH = 32
const MIN_FIELDS_AT_ONCE = 2 ** 22

const GUESSING: Rules = {
  row: 0,
  maxRecords: Number.POSITIVE_INFINITY,
  maxRows: Number.POSITIVE_INFINITY,
  skips: undefined,
  mend() {
    throw new RangeError('A record is too long')
  },
}

function readersFor(columns: readonly Wanted[]): ValueReader[] {
  const made = new Map<string, ValueReader>()
  return columns.map(({ spelling, timeFormat }) => {
    if (timeFormat) return new TimeReader(spelling, timeFormat)
    const key = JSON.stringify(spelling)
    if (!made.has(key)) made.set(key, new ValueReader(spelling))
    return made.get(key) as ValueReader
  })
}

export class BlockParser {
  readonly #tokenizer: Tokenizer
  readonly #bounds: Bounds
  readonly #writer: PageWriter
  readonly #readers: ValueReader[]

  constructor(private readonly job: Job) {
    const { file, dialect, columns, width } = job
    this.#tokenizer = new Tokenizer(file, dialect)
    this.#bounds = new Bounds(
      width,
      columns.map(({ position }) => position),
    )
    this.#writer = new PageWriter(this.#tokenizer)
    this.#readers = readersFor(columns)
  }

  /** Parses the records that start from `from` up to `to`. A very long one, or very many short ones, may end the block early. */
  parse(from: number, to: number, rules: Rules): Block {
    this.#tokenizer.loadRecords(from, to - from + OVERHANG_BYTES, rules.row)
    return this.#block(0, to, rules)
  }

  /** Like `parse`, when a record need not start at `from`. The line that this takes for one may be inside quotes. */
  guess(from: number, to: number): Block | undefined {
    try {
      this.#tokenizer.load(from - 1, to - from + OVERHANG_BYTES)
      const start = this.#likelyStart()
      return start < this.#tokenizer.length ? this.#block(start, to, GUESSING) : undefined
    } catch {
      // If the fault is real, it is met again when the row's number is known.
      return undefined
    }
  }

  #likelyStart(): number {
    const { job } = this
    const tokenizer = this.#tokenizer
    const fits = () => tokenizer.at >= tokenizer.length || tokenizer.skipBlank() || tokenizer.skipRecord() === job.width
    tokenizer.skipLine(0)
    const first = tokenizer.at
    for (let start = first, guesses = 0; guesses < MAX_GUESSES && start < tokenizer.length; guesses++) {
      tokenizer.rewind(start)
      if (Array.from({ length: RECORDS_TO_CONFIRM }).every(fits)) return start
      // With no quote near, the records are merely uneven.
      if (!tokenizer.bytes.subarray(first, first + OVERHANG_BYTES).includes(job.dialect.quote ?? '"')) break
      tokenizer.skipLine(start)
      start = tokenizer.at
    }
    return first
  }

  #block(start: number, to: number, rules: Rules): Block {
    const { columns, output, seen, file } = this.job
    const tokenizer = this.#tokenizer
    const { offset, length } = tokenizer
    tokenizer.rewind(start)
    const { records, rows } = this.#split(Math.min(to - offset, length) | 0, rules)
    const end = Math.min(tokenizer.at, length)
    tokenizer.checkText(start, end)
    this.#writer.begin(rows * columns.length)
    const pages = columns.map((wanted, i) =>
      this.#writer.write(this.#bounds.column(wanted.position, rows), wanted, this.#readers[i], seen[i]),
    )
    return {
      start: offset + start,
      // A file that has shrunk ends here.
      next: tokenizer.endsFile && end === length ? file.size : offset + end,
      records,
      rows,
      seen: Uint8Array.from(pages, (page) => page.seen),
      forms: pages.map(({ form }) => form),
      isIrregular: tokenizer.isIrregular,
      group:
        output && rows > 0
          ? addGroup(
              output,
              rows,
              pages.map(({ pieces }) => pieces),
            )
          : undefined,
    }
  }

  #split(stop: number, rules: Rules): { records: number; rows: number } {
    const [tokenizer, bounds] = [this.#tokenizer, this.#bounds]
    const { maxRecords, skips } = rules
    // A whole record has a byte for each field. Short ones must not take more memory than that.
    const fitting = Math.ceil(Math.max(tokenizer.length, MIN_FIELDS_AT_ONCE) / this.job.width)
    const maxRows = Math.min(rules.maxRows, fitting)
    const isQuick = !skips && mayBeOrdinary(tokenizer, this.job.width)
    const first = tokenizer.at
    let records = 0
    let rows = 0
    // After a record that is not ordinary, the next is seldom so.
    let retryAt = 0
    while (tokenizer.at < stop && records < maxRecords && rows < maxRows) {
      const start = tokenizer.at
      if (rows === bounds.capacity) {
        const likely = rows * ((stop - first) / (start - first))
        bounds.reserve(rows > 0 ? Math.min(MAX_GROWTH * rows, 1.2 * likely, fitting) : FIRST_CAPACITY, rows)
      }
      if (isQuick && records >= retryAt) {
        const to = Math.min(bounds.capacity, maxRows, rows + maxRecords - records) | 0
        const count = splitOrdinary(tokenizer, bounds, rows, to, stop) - rows
        rows += count
        records += count
        retryAt = count > 0 ? 0 : records + RECORDS_BEFORE_RETRY
        if (count > 0) continue
      }
      const row = rules.row + records
      const count = this.#splitRecord(rows, row, skips)
      if (tokenizer.isCut(row)) {
        tokenizer.at = start
        break
      }
      records++
      if (count === this.job.width || (count > 0 && this.#evenOut(count, start, rows, row, rules))) rows++
    }
    return { records, rows }
  }

  /** Puts the fields of record `row` in a slot of the bounds, and counts them. One that is blank or skipped has none. */
  #splitRecord(slot: number, row: number, skips: Rules['skips']): number {
    const tokenizer = this.#tokenizer
    const { width, dialect } = this.job
    if (tokenizer.skipBlank()) return 0
    if (skips?.(row)) {
      tokenizer.skipRecord()
      tokenizer.isIrregular = true
      return 0
    }
    if (dialect.split) return this.#putRecord(tokenizer.readRecord(), slot)
    for (let position = 0; position < width; position++) {
      const hasMore = tokenizer.readField()
      this.#bounds.set(position, slot, tokenizer.start, tokenizer.end)
      if (!hasMore) return position + 1
    }
    return width + tokenizer.skipRecord()
  }

  /** Deals with a record of too few or too many fields, and tells whether it is kept. */
  #evenOut(count: number, start: number, slot: number, row: number, rules: Rules): boolean {
    const tokenizer = this.#tokenizer
    const { width, whenLong } = this.job
    tokenizer.isIrregular = true
    if (count < width) {
      for (let position = count; position < width; position++) this.#bounds.set(position, slot, 0, 0)
      return true
    }
    if (whenLong) return whenLong === 'cut'
    const fields = () => {
      tokenizer.at = start
      return tokenizer.readRecord()
    }
    const mended = rules.mend(row, fields, count)
    if (mended) this.#putRecord(mended, slot)
    return mended !== undefined
  }

  #putRecord(fields: readonly string[], slot: number): number {
    for (let position = 0; position < Math.min(fields.length, this.job.width); position++) {
      this.#tokenizer.setField(fields[position] ?? '')
      this.#bounds.set(position, slot, this.#tokenizer.start, this.#tokenizer.end)
    }
    return fields.length
  }
}

/** Tells whether a block's values are stored as these forms store them. A column of gaps has no values. */
export const holds = ({ seen, forms }: Block, needed: readonly number[]): boolean =>
  needed.every((form, column) => physicalOf(form) === physicalOf(forms[column]) || (seen[column] & ~SEEN.missing) === 0)
