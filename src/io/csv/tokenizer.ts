// Splitting a stretch of a file into records and fields, by pandas' rules.
import { isUtf8 } from 'node:buffer'
import { closeSync, openSync, readSync } from 'node:fs'
import { ParserError } from '../../plan/errors.ts'
import { repr } from '../../plan/scalars.ts'
import { undecodable } from '../errors.ts'

/** Stands for any run of spaces and tabs. */
export const WHITESPACE = '\\s+'

/** The most that one record, and so one field, may hold. */
const MAX_RECORD_BYTES = 2 ** 28

/** Each mark is one ASCII character. */
export interface Dialect {
  readonly sep?: string
  /** Splits whole lines, where no one character separates the fields. */
  readonly split?: (line: string) => string[]
  readonly quote?: string
  readonly doublequote?: boolean
  readonly escape?: string
  readonly comment?: string
  readonly lineterminator?: string
  readonly skipinitialspace?: boolean
  readonly keepsBlankLines?: boolean
}

/** What another thread can be told of a file that someone has acquired. */
export interface TextFile {
  readonly path: string
  readonly link: string
  readonly size: number
}

// Bytes are read many at a time, and so a little past the end.
const MARGIN = 64

const LF = 10
const SPACE = 32
const TAB = 9

// What a byte means. Those from SEP on end a field, and those from COMMENT on a record too.
export const PLAIN = 0
const QUOTE = 1
const ESCAPE = 2
const SEP = 3
const COMMENT = 4
const NEWLINE = 5
const RETURN = 6

function meaningsIn({ sep, quote, escape: escapeMark, comment, lineterminator }: Dialect): Uint8Array {
  const table = new Uint8Array(256)
  const mark = (characters: string | undefined, meaning: number) => {
    for (const byte of Buffer.from(characters ?? '')) table[byte] = meaning
  }
  mark(comment, COMMENT)
  mark(escapeMark, ESCAPE)
  mark(quote, QUOTE)
  mark(sep === WHITESPACE ? ' \t' : sep, SEP)
  mark(lineterminator ?? '\n', NEWLINE)
  mark(lineterminator ? '' : '\r', RETURN)
  return table
}

export class Tokenizer {
  readonly meanings: Uint8Array
  /** The stretch and a line's end after it, and then the fields that could not be left where they are. */
  bytes: Buffer = Buffer.alloc(0)
  view: DataView = new DataView(this.bytes.buffer)
  /** Where the stretch starts in the file. */
  offset = Number.NaN
  length = 0
  endsFile = false
  at = 0
  /** The field that was read last. */
  start = 0
  end = 0
  /** The stretch has something that the engine's parser would read otherwise. */
  isIrregular = false
  #isInQuotes = false
  #free = 0
  private readonly byRuns: boolean
  readonly skipsSpaces: boolean

  constructor(
    readonly file: TextFile,
    readonly dialect: Dialect,
  ) {
    this.meanings = meaningsIn(dialect)
    this.byRuns = dialect.sep === WHITESPACE
    this.skipsSpaces = this.byRuns || Boolean(dialect.skipinitialspace)
  }

  load(offset: number, wanted: number): void {
    const length = Math.max(Math.min(wanted, this.file.size - offset), 0)
    this.#reserve(2 * length, 0)
    const descriptor = openSync(this.file.link, 'r')
    try {
      this.length = readSync(descriptor, this.bytes, 0, length, offset) | 0
    } finally {
      closeSync(descriptor)
    }
    this.bytes[this.length] = (this.dialect.lineterminator ?? '\n').charCodeAt(0)
    this.offset = offset
    this.endsFile = this.length < length || offset + length >= this.file.size
    this.rewind(0)
  }

  /** Loads at least the whole of the record at `offset`, which is number `row`. */
  loadRecords(offset: number, wanted: number, row: number): void {
    for (let length = wanted; ; length = Math.min(8 * length, MAX_RECORD_BYTES + 2)) {
      this.load(offset, length)
      if (!this.skipBlank()) this.skipRecord()
      if (!this.isCut(row)) break
      if (length > MAX_RECORD_BYTES) {
        const limit = `${MAX_RECORD_BYTES / 2 ** 20} MB`
        throw new ParserError(
          `Row ${row} of ${repr(this.file.path)} is over the limit of ${limit}. Is a quote left open?`,
        )
      }
    }
    this.rewind(0)
  }

  /** Goes back, and forgets every field that was read. */
  rewind(at: number): void {
    this.at = at
    this.#free = this.length + 1
    this.#isInQuotes = false
    this.isIrregular = false
  }

  /** Tells whether the record that was read last, number `row`, may go on beyond the stretch. */
  isCut(row: number): boolean {
    if (this.at <= this.length) return false
    if (this.endsFile && this.#isInQuotes)
      throw new ParserError(`Error tokenizing data. C error: EOF inside string starting at row ${row}`)
    return !this.endsFile
  }

  checkText(start: number, end: number): void {
    if (!isUtf8(this.bytes.subarray(start, Math.min(end, this.length)))) throw undecodable(this.file.path, 'utf-8')
  }

  /** Passes a line that has no record, and tells whether there was one. */
  skipBlank(): boolean {
    const { bytes, meanings } = this
    let { at } = this
    while ((bytes[at] === SPACE || bytes[at] === TAB) && (this.byRuns || meanings[bytes[at]] === PLAIN)) at++
    const meaning = meanings[bytes[at]]
    if (meaning < COMMENT) return false
    if (meaning !== COMMENT && this.dialect.keepsBlankLines) return false
    const isEmpty = at === this.at
    this.skipLine(at)
    if (!(isEmpty && this.endsFile && this.at >= this.length)) this.isIrregular = true
    return true
  }

  /** Moves past the first end of a line from `from` on, whatever quotes there are. */
  skipLine(from: number): void {
    const { bytes, meanings } = this
    let at = from
    while (meanings[bytes[at]] < NEWLINE) at++
    const isPair = meanings[bytes[at]] === RETURN && bytes[at + 1] === LF
    if (at > from || (meanings[bytes[at]] === RETURN && !isPair)) this.isIrregular = true
    this.at = at + (isPair ? 2 : 1)
  }

  /** Reads a field, and tells whether its record has another. */
  readField(): boolean {
    const { bytes, meanings } = this
    let { at } = this
    if (this.skipsSpaces) at = this.pastSpaces(at)
    this.start = at
    while (meanings[bytes[at]] === PLAIN) at++
    this.end = at
    if (meanings[bytes[at]] < SEP) at = this.readMarked(at)
    if (meanings[bytes[at]] === SEP) {
      at = this.byRuns ? this.pastSpaces(at) : at + 1
      this.at = at
      // Space at the end of a line opens no field.
      if (!this.byRuns || meanings[bytes[at]] < COMMENT) return true
    }
    this.skipLine(at)
    return false
  }

  /** Passes the rest of a record, and counts its fields. */
  skipRecord(): number {
    const free = this.#free
    let count = 1
    while (this.readField()) count++
    this.#free = free
    return count
  }

  /** Reads a record as text, leaving out the fields beyond `most`. */
  readRecord(most = Number.POSITIVE_INFINITY): string[] {
    const free = this.#free
    const fields: string[] = []
    for (let hasMore = true; hasMore; ) {
      hasMore = this.readField()
      if (fields.length < most) fields.push(this.bytes.toString('utf8', this.start, this.end))
    }
    this.#free = free
    return this.dialect.split?.(fields[0]) ?? fields
  }

  /** Makes `text` the field that was read last. */
  setField(text: string): void {
    // Any later field of the stretch may have to move too.
    this.#reserve(this.#free + 3 * text.length + this.length - this.at, this.#free)
    this.start = this.#free
    this.#free += this.bytes.write(text, this.start)
    this.end = this.#free
  }

  #reserve(needed: number, kept: number): void {
    if (needed + MARGIN <= this.bytes.length) return
    const larger = Buffer.allocUnsafeSlow(needed + kept + MARGIN)
    this.bytes.copy(larger, 0, 0, kept)
    this.bytes = larger
    this.view = new DataView(larger.buffer)
  }

  private pastSpaces(from: number): number {
    const { bytes } = this
    let at = from
    while (bytes[at] === SPACE || (bytes[at] === TAB && this.byRuns)) at++
    return at
  }

  /** Reads on from a quote or an escape, and gives where the field ends. */
  private readMarked(from: number): number {
    const { bytes, meanings, length } = this
    const isQuoted = from === this.start && meanings[bytes[from]] === QUOTE
    if (!isQuoted) return this.#unescape(this.start, false)
    let at = from + 1
    while (at < length && meanings[bytes[at]] !== QUOTE && meanings[bytes[at]] !== ESCAPE) at++
    const next = meanings[bytes[at + 1]]
    if (at === length || bytes[at] !== bytes[from] || next < SEP || next === COMMENT)
      return this.#unescape(from + 1, true)
    this.start = from + 1
    this.end = at
    return at + 1
  }

  #unescape(from: number, isQuoted: boolean): number {
    const { bytes, meanings, length } = this
    let [at, end, inQuotes] = [from, this.#free, isQuoted]
    for (; at < length; at++) {
      const meaning = meanings[bytes[at]]
      if (meaning === ESCAPE) {
        this.isIrregular = true
        if (at + 1 < length) bytes[end++] = bytes[++at]
      } else if (meaning === QUOTE && inQuotes) {
        const next = meanings[bytes[at + 1]]
        inQuotes = next === QUOTE && Boolean(this.dialect.doublequote)
        if (!inQuotes && (next < SEP || next === COMMENT)) this.isIrregular = true
        // Straight after a quote, these marks stand for themselves.
        if (this.dialect.doublequote && (next < SEP || next === COMMENT)) bytes[end++] = bytes[++at]
      } else if (meaning >= SEP && !inQuotes) break
      else bytes[end++] = bytes[at]
    }
    this.#isInQuotes = inQuotes
    this.start = this.#free
    this.end = end
    this.#free = end
    return at
  }
}
