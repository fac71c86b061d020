// One pass over the data of a text table, which checks it, finds the kinds of its fields and keeps their values.
import type { StableFile } from '../../engine/files.ts'
import { ParserError } from '../../plan/errors.ts'
import { repr } from '../../plan/scalars.ts'
import { tuning } from '../../plan/tuning.ts'
import type { Task } from '../../runtime/task.ts'
import { aboutCopy } from '../errors.ts'
import { endFile, type RowGroup, startFile } from '../parquet/plain.ts'
import { pause } from '../steps.ts'
import { type Block, BlockParser, holds, type Job, type Rules } from './block.ts'
import { Crew, threadsFor } from './crew.ts'
import { formOf, physicalOf, type Wanted } from './forms.ts'
import { countRows, type Place } from './records.ts'
import { stretchesOf } from './stretches.ts'
import type { Dialect } from './tokenizer.ts'
import { SEEN } from './values.ts'

export type BadLines = 'error' | 'warn' | 'skip' | 'cut' | ((fields: string[]) => readonly unknown[] | null | undefined)

/** Which records of a file are data. */
export interface Body {
  readonly file: StableFile
  readonly dialect: Dialect
  readonly first: Place
  /** The offset after the last record. */
  readonly end: number
  /** It must give the same answer each time. */
  readonly skips?: (row: number) => boolean
  readonly width: number
  readonly nrows?: number
  readonly skipfooter: number
  readonly badLines: BadLines
  /** A guess at the length of a record. */
  readonly rowBytes: number
}

export interface TextField extends Wanted {
  /** Nothing will ask what its text spells. */
  readonly isText: boolean
  /** No column has it, so a value in it would be lost. */
  readonly mustBeEmpty?: boolean
}

export interface Parsed {
  readonly rowCount: number
  readonly seen: Uint8Array
  readonly forms: readonly number[]
  readonly isIrregular: boolean
  /** The record after the last that was read. */
  readonly next: Place
}

export const fieldName = (position: number): string => `f${position}`

export const tooLong = (width: number, row: number, saw: number): ParserError =>
  new ParserError(`Error tokenizing data. C error: Expected ${width} fields in line ${row + 1}, saw ${saw}\n`)

/** A stretch may be parsed more than once, and the user is asked or warned about each line only the first time. */
function mender({ badLines, width }: Body): Rules['mend'] {
  const mended = new Map<number, string[]>()
  let lastRow = -1
  return (row, fields, count) => {
    if (badLines === 'error') throw tooLong(width, row, count)
    if (row <= lastRow) return mended.get(row)
    lastRow = row
    if (badLines === 'warn')
      process.emitWarning(`Skipping line ${row + 1}: expected ${width} fields, saw ${count}`, 'ParserWarning')
    const given = typeof badLines === 'function' && badLines(fields())
    if (given)
      mended.set(
        row,
        Array.from({ length: width }, (_, i) => String(given[i] ?? '')),
      )
    return mended.get(row)
  }
}

const MAX_STRETCH_BYTES = 2 ** 26
// However few rows are wanted, the way to them may be long.
const MIN_STEP_BYTES = 2 ** 16
// A column's page should not be much shorter than what describes it.
const COLUMNS_PER_STRETCH = 512
// Guesses that fail this often, as when rows are skipped throughout, only waste the disk.
const MAX_FAILED_SHARE = 0.5
const GUESSES_BEFORE_JUDGING = 8

const stretchBytes = (width: number): number =>
  Math.min(tuning.textStretchBytes * Math.ceil(width / COLUMNS_PER_STRETCH), MAX_STRETCH_BYTES)

/** Starts the threads that a file will need, so that they are ready by the time that it is parsed. */
export const expectToParse = (file: StableFile): void => void threadsFor(file.size / stretchBytes(1))

class Pass {
  readonly #parser: BlockParser
  readonly #mend: Rules['mend']
  #place: Place
  #rows = 0

  constructor(
    private readonly body: Body,
    private readonly job: Job,
    private readonly endRow: number,
  ) {
    this.#parser = new BlockParser(job)
    this.#mend = mender(body)
    this.#place = body.first
  }

  *run(): Task<{ blocks: Block[]; forms: number[]; next: Place }> {
    const { first, end, nrows = Number.POSITIVE_INFINITY, rowBytes, width } = this.body
    const step = Math.min(stretchBytes(width), Math.max(Math.ceil(1.1 * rowBytes * (nrows + 1)), MIN_STEP_BYTES))
    const likelyEnd = Math.min(end, first.offset + rowBytes * nrows)
    const count = Math.ceil((likelyEnd - first.offset) / step)
    const bounds = Array.from({ length: count + 1 }, (_, i) => first.offset + i * step)
    let made: Block[][] = []
    for (;;) {
      made = yield* this.#sweep(bounds, step, made)
      const forms = this.job.columns.map((wanted, i) => formOf(this.job.seen[i], wanted))
      const isStale = (blocks: Block[]) => this.job.output && !blocks.every((block) => holds(block, forms))
      if (!made.some(isStale)) return { blocks: made.flat(), forms, next: this.#place }
      // A later field showed that a column needs another form. Only the stretches that used the old one are parsed again.
      made = made.map((blocks) => (isStale(blocks) ? [] : blocks))
    }
  }

  /** Gives the blocks of each stretch, in place of those that `done` lacks. More stretches follow `bounds` if rows are wanting. */
  *#sweep(bounds: readonly number[], step: number, done: readonly Block[][]): Task<Block[][]> {
    const wanted = [...bounds.keys()].slice(1, -1).filter((stretch) => !done[stretch]?.length)
    const crew = new Crew(this.job, stretchesOf(bounds, wanted), this.#parser)
    const made: Block[][] = []
    let failures = 0
    this.#place = this.body.first
    this.#rows = 0
    try {
      for (let stretch = 0; !this.#isFinished; stretch++) {
        const blocks = [...(done[stretch] ?? [])]
        const isShared = blocks.length === 0 && stretch > 0 && stretch < bounds.length - 1
        const guess = isShared ? yield* crew.guessAt(stretch) : undefined
        if (guess && this.#isRight(guess)) blocks.push(guess)
        else if (guess && ++failures > Math.max(stretch, GUESSES_BEFORE_JUDGING) * MAX_FAILED_SHARE) crew.dismiss()
        for (const block of blocks) this.#advance(block)
        for (const to = bounds[0] + (stretch + 1) * step; this.#place.offset < to && !this.#isFinished; ) {
          blocks.push(this.#parser.parse(this.#place.offset, to, this.#rules()))
          this.#advance(blocks[blocks.length - 1])
        }
        made.push(blocks)
        yield* pause()
      }
    } finally {
      crew.dismiss()
    }
    return made
  }

  get #isFinished(): boolean {
    const { maxRecords, maxRows } = this.#rules()
    return this.#place.offset >= this.job.file.size || maxRecords <= 0 || maxRows <= 0
  }

  #rules(): Rules {
    const { skips, nrows = Number.POSITIVE_INFINITY } = this.body
    const { row } = this.#place
    return { row, maxRecords: this.endRow - row, maxRows: nrows - this.#rows, skips, mend: this.#mend }
  }

  /** Tells whether a block that was parsed with no rules is what they would have given. */
  #isRight({ start, records, rows }: Block): boolean {
    const { row, maxRecords, maxRows, skips } = this.#rules()
    if (start !== this.#place.offset || records > maxRecords || rows >= maxRows) return false
    for (let i = 0; skips && i < records; i++) if (skips(row + i)) return false
    return true
  }

  #advance(block: Block): void {
    for (const [column, kinds] of block.seen.entries()) this.job.seen[column] |= kinds
    this.#place = { offset: block.next, row: this.#place.row + block.records }
    this.#rows += block.rows
  }
}

const rowCounts = new WeakMap<Dialect, number>()

/** Each chunk of one reading has the same dialect, and they share the count. */
function* rowsIn(file: StableFile, dialect: Dialect): Task<number> {
  if (!rowCounts.has(dialect)) rowCounts.set(dialect, yield* countRows(file, dialect))
  return rowCounts.get(dialect) as number
}

/** With `copy`, the values are written there as Parquet, with columns named by `fieldName`. */
export function* parse(body: Body, fields: readonly TextField[], copy: StableFile | undefined): Task<Parsed> {
  const { file, dialect, width, badLines, skipfooter } = body
  const endRow = skipfooter > 0 ? (yield* rowsIn(file, dialect)) - skipfooter : Number.POSITIVE_INFINITY
  const seen = new Uint8Array(new SharedArrayBuffer(fields.length))
  seen.set(fields.map(({ isText }) => (isText ? SEEN.text : 0)))
  const release = file.acquire()
  try {
    const output = copy && startFile(copy.link)
    const whenLong = badLines === 'cut' || badLines === 'skip' ? badLines : undefined
    const { path, link } = file
    const job = { file: { path, link, size: body.end }, dialect, width, columns: fields, whenLong, seen, output }
    const { blocks, forms, next } = yield* new Pass(body, job, endRow).run()
    if (fields.some(({ mustBeEmpty }, i) => mustBeEmpty && seen[i] & ~SEEN.missing))
      throw new ParserError(
        `A row of ${repr(path)} has a value after its last named column. Pass { index_col: false } to leave such values out, or name the column with { header: 0, names }.`,
      )
    const columns = fields.map(({ position }, i) => ({ name: fieldName(position), type: physicalOf(forms[i]) }))
    const groups = blocks.flatMap(({ group }): RowGroup[] => (group ? [group] : []))
    if (output) endFile(output, columns, groups)
    const rowCount = blocks.reduce((sum, { rows }) => sum + rows, 0)
    return { rowCount, seen, forms, next, isIrregular: blocks.some(({ isIrregular }) => isIrregular) }
  } catch (error) {
    throw aboutCopy(error, file.path)
  } finally {
    release()
  }
}
