// Where the fields of many records are. Ordinary records are found four bytes at a time, and the tokenizer reads any other.
import { PLAIN, type Tokenizer } from './tokenizer.ts'

const LF = 10
const CR = 13
const EACH_BYTE = 0x01010101
const STEP = 32

/** The start and end of each field, column by column. One more column takes those that are not used. */
export class Bounds {
  capacity = 0
  edges = new Int32Array(0)
  /** For each position in a record, where its column starts in `edges`. */
  readonly firsts: Int32Array

  constructor(
    width: number,
    private readonly positions: readonly number[],
  ) {
    this.firsts = new Int32Array(width)
  }

  /** Makes room for this many rows, and keeps the first `used`. */
  reserve(rows: number, used: number): void {
    const { edges, firsts, positions } = this
    const old = firsts.slice()
    this.capacity = Math.ceil(rows) | 0
    this.edges = new Int32Array(2 * this.capacity * (positions.length + 1))
    firsts.fill(0)
    for (const [column, position] of positions.entries()) {
      firsts[position] = 2 * this.capacity * (column + 1)
      this.edges.set(edges.subarray(old[position], old[position] + 2 * used), firsts[position])
    }
  }

  set(position: number, row: number, start: number, end: number): void {
    this.edges[this.firsts[position] + 2 * row] = start
    this.edges[this.firsts[position] + 2 * row + 1] = end
  }

  column(position: number, rows: number): Int32Array {
    return this.edges.subarray(this.firsts[position], this.firsts[position] + 2 * rows)
  }
}

/** Tells whether `splitOrdinary` can follow the dialect through the stretch that is loaded. */
export function mayBeOrdinary({ dialect, bytes, length, skipsSpaces }: Tokenizer, width: number): boolean {
  const { sep, lineterminator, comment, escape: escapeMark } = dialect
  const isAbsent = (mark: string | undefined) => !mark || !bytes.subarray(0, length).includes(mark.charCodeAt(0))
  // With one field, a blank line would pass for a record.
  return width > 1 && sep !== undefined && !skipsSpaces && !lineterminator && isAbsent(comment) && isAbsent(escapeMark)
}

/** A bit for each of the next bytes that may be a separator, a quote or a control character. */
function marksAt(view: DataView, at: number, seps: number, quotes: number): number {
  let marks = 0
  for (let i = 0; i < STEP; i += 4) {
    const word = view.getInt32(at + i, true)
    // Subtracting sets the top bit of each byte that was too small.
    const small = ((word ^ seps) - EACH_BYTE) | ((word ^ quotes) - EACH_BYTE) | (word - (CR + 1) * EACH_BYTE)
    marks |= (Math.imul(small & ~word & 0x80808080, 0x00204081) >>> 28) << i
  }
  return marks
}

/**
 * Splits the records that have every field, and no quotes but those around one, from row `from` up to row `to` or the byte `stop`.
 * It leaves the tokenizer at the first that it did not take, and gives that one's row.
 */
export function splitOrdinary(tokenizer: Tokenizer, bounds: Bounds, from: number, to: number, stop: number): number {
  const { bytes, view, meanings, length, dialect } = tokenizer
  const { edges, firsts } = bounds
  const sep = (dialect.sep as string).charCodeAt(0)
  const seps = Math.imul(sep, EACH_BYTE)
  const quote = dialect.quote?.charCodeAt(0) ?? -1
  const quotes = quote < 0 ? seps : Math.imul(quote, EACH_BYTE)
  const last = firsts.length - 1
  let row = from
  let start = tokenizer.at
  let position = 0
  let quotesSeen = 0
  for (let step = start; step < length; step += STEP) {
    for (let marks = marksAt(view, step, seps, quotes); marks !== 0; marks &= (marks - 1) | 0) {
      const at = step + 31 - Math.clz32(marks & (0 - marks))
      const byte = bytes[at]
      if (byte === quote) {
        if (quotesSeen++ !== 1 && at !== start) return row
        continue
      }
      if (quotesSeen === 1 || (byte !== sep && (at < start || meanings[byte] === PLAIN))) continue
      if (quotesSeen > 0 && bytes[at - 1] !== quote) return row
      const cell = firsts[position] + 2 * row
      edges[cell] = start + (quotesSeen >> 1)
      edges[cell + 1] = at - (quotesSeen >> 1)
      quotesSeen = 0
      start = byte === CR ? at + 2 : at + 1
      if (position < last) {
        if (byte !== sep) return row
        position++
        continue
      }
      if (byte === sep || bytes[start - 1] !== LF || start > length) return row
      tokenizer.at = start
      position = 0
      if (++row === to || start >= stop) return row
    }
  }
  return row
}
