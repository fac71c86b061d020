// Parsing a stretch of a text table into a row group. Any thread can do it.

import { addGroup, type PlainFile, type RowGroup } from '../parquet/plain.ts'
import { Cells, FORM, formOf, type Wanted } from './cells.ts'
import { readQuickly, type Slots } from './quick.ts'
import { TimeReader } from './times.ts'
import { type Dialect, PLAIN, type TextFile, Tokenizer } from './tokenizer.ts'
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
const FIRST_CAPACITY = 64
const MAX_GROWTH = 32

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
  private readonly tokenizer: Tokenizer
  private readonly cells: Cells
  private readonly readers: ValueReader[]
  /** The column of each field, or -1. */
  private readonly columnAt: Int32Array
  private readonly forms: Uint8Array
  private readonly slots: Slots

  constructor(private readonly job: Job) {
    const { file, dialect, columns, width } = job
    this.tokenizer = new Tokenizer(file, dialect)
    this.cells = new Cells(columns.length)
    this.readers = readersFor(columns)
    this.columnAt = new Int32Array(width).fill(-1)
    for (const [column, { position }] of columns.entries()) this.columnAt[position] = column
    this.forms = new Uint8Array(columns.length)
    const readers = Array.from(this.columnAt, (column) => this.readers[column])
    this.slots = { firstCells: new Int32Array(width), forms: new Uint8Array(width), readers }
  }

  /** Parses the records that start from `from` up to `to`. A very long one may end the block early. */
  parse(from: number, to: number, rules: Rules): Block {
    this.tokenizer.loadRecords(from, to - from + OVERHANG_BYTES, rules.row)
    return this.#block(0, to, rules)
  }

  /** The kinds of field in such a block. */
  survey(from: number, to: number, rules: Rules): Block {
    this.tokenizer.loadRecords(from, to - from + OVERHANG_BYTES, rules.row)
    return this.#attempt(0, to, rules, this.#formsFor(this.job.seen))
  }

  /** Like `parse`, when a record need not start at `from`. The line that this takes for one may be inside quotes. */
  guess(from: number, to: number): Block | undefined {
    this.tokenizer.load(from - 1, to - from + OVERHANG_BYTES)
    try {
      const start = this.#likelyStart()
      return start < this.tokenizer.length ? this.#block(start, to, GUESSING) : undefined
    } catch {
      // If the fault is real, it is met again when the row's number is known.
      return undefined
    }
  }

  #likelyStart(): number {
    const { tokenizer, job } = this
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

  #formsFor(seen: ArrayLike<number>): number[] {
    return this.job.columns.map((wanted, column) => formOf(seen[column] | this.job.seen[column], wanted))
  }

  #block(start: number, to: number, rules: Rules): Block {
    let block = this.#attempt(start, to, rules, this.#formsFor(this.job.seen))
    const { output } = this.job
    if (!output || block.rows === 0) return block
    const needed = this.#formsFor(block.seen)
    if (!holds(block, needed)) block = this.#attempt(start, to, rules, needed)
    const pages = this.cells.pages(block.rows, block.forms, block.seen, this.tokenizer.bytes)
    return { ...block, group: addGroup(output, block.rows, pages) }
  }

  #attempt(start: number, to: number, rules: Rules, forms: readonly number[]): Block {
    const { tokenizer, cells } = this
    const { offset } = tokenizer
    this.forms.set(forms)
    this.#fillSlots()
    tokenizer.rewind(start)
    const { records, rows } = this.#readRecords(Math.min(to - offset, tokenizer.length), rules)
    const end = Math.min(tokenizer.at, tokenizer.length)
    tokenizer.checkText(start, end)
    const seen = Uint8Array.from(forms, (_, column) => cells.seen(column, rows))
    // A file that has shrunk ends here.
    const next = tokenizer.endsFile && end === tokenizer.length ? this.job.file.size : offset + end
    return { start: offset + start, next, records, rows, seen, forms, isIrregular: tokenizer.isIrregular }
  }

  #fillSlots(): void {
    const { slots, tokenizer, readers } = this
    for (const [column, { position }] of this.job.columns.entries()) {
      const form = this.forms[column]
      const isPlain = form === FORM.text || readers[column].isPlain((byte) => tokenizer.meanings[byte] === PLAIN)
      slots.forms[position] = isPlain ? form : FORM.undecided
      slots.firstCells[position] = column * this.cells.capacity
    }
  }

  #readRecords(stop: number, rules: Rules): { records: number; rows: number } {
    const { tokenizer, cells } = this
    const { width, dialect } = this.job
    const { maxRecords, maxRows, skips } = rules
    const first = tokenizer.at
    let records = 0
    let rows = 0
    for (; tokenizer.at < stop && records < maxRecords && rows < maxRows; records++) {
      const start = tokenizer.at
      const row = rules.row + records
      if (rows === cells.capacity) {
        const likely = rows * ((stop - first) / (start - first))
        cells.reserve(rows > 0 ? Math.min(MAX_GROWTH * rows, 1.2 * likely) : FIRST_CAPACITY, rows)
        this.#fillSlots()
      }
      let count = 0
      if (tokenizer.skipBlank()) count = 0
      else if (skips?.(row)) this.#skipRecord()
      else count = dialect.split ? this.#putRecord(tokenizer.readRecord(), rows) : this.readRecord(rows)
      if (tokenizer.isCut(row)) {
        tokenizer.at = start
        break
      }
      if (count === width || (count > 0 && this.#evenOut(count, start, rows, row, rules))) rows++
    }
    return { records, rows }
  }

  #skipRecord(): void {
    this.tokenizer.skipRecord()
    this.tokenizer.isIrregular = true
  }

  /** Deals with a record of too few or too many fields, and tells whether it is kept. */
  #evenOut(count: number, start: number, slot: number, row: number, rules: Rules): boolean {
    const { tokenizer } = this
    const { width, whenLong } = this.job
    tokenizer.isIrregular = true
    if (count < width) {
      tokenizer.end = tokenizer.start
      for (let position = count; position < width; position++) this.putField(this.columnAt[position], slot)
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
      this.tokenizer.setField(fields[position] ?? '')
      this.putField(this.columnAt[position], slot)
    }
    return fields.length
  }

  /** Reads a record into row `slot` of the cells, and counts its fields. */
  private readRecord(slot: number): number {
    const { tokenizer, columnAt, cells, slots } = this
    const width = columnAt.length
    for (let position = 0; position < width; position++) {
      position = readQuickly(tokenizer, cells, slots, slot, position)
      if (position === width) return tokenizer.endField(tokenizer.at) ? width + tokenizer.skipRecord() : width
      if (position > 0 && tokenizer.endsAfterSpace()) return position
      const hasMore = tokenizer.readField()
      this.putField(columnAt[position], slot)
      if (!hasMore) return position + 1
    }
    return width + tokenizer.skipRecord()
  }

  private putField(column: number, slot: number): void {
    if (column < 0) return
    const { bytes, start, end } = this.tokenizer
    const { kinds, halves, capacity } = this.cells
    const reader = this.readers[column]
    const form = this.forms[column]
    const cell = column * capacity + slot
    if (form === FORM.text) kinds[cell] = reader.missing.has(bytes, start, end) ? SEEN.missing : SEEN.text
    else this.putValue(column, slot, reader.read(bytes, start, end), reader)
    if (form > FORM.undecided) return
    halves[2 * cell] = start
    halves[2 * cell + 1] = end
  }

  /** A value that the column's form cannot hold leaves only its kind, and the block is then parsed again. */
  private putValue(column: number, slot: number, kind: number, reader: ValueReader): void {
    const { kinds, halves, floats, capacity } = this.cells
    const form = this.forms[column]
    const cell = column * capacity + slot
    kinds[cell] = kind
    if (form === FORM.float) floats[cell] = reader.value
    else halves[2 * cell] = reader.low
    if (form === FORM.long) halves[2 * cell + 1] = reader.high
  }
}

/** Tells whether a block's values are stored as these forms store them. A column of gaps has no values. */
export const holds = ({ seen, forms }: Block, needed: readonly number[]): boolean =>
  needed.every(
    (form, column) =>
      form === forms[column] || Math.max(form, forms[column]) <= FORM.undecided || (seen[column] & ~SEEN.missing) === 0,
  )
