// The fields of a column as a page of values. Each form has a short loop of its own, which is what makes them quick.
import { plainPage } from '../parquet/plain.ts'
import { FORM, formOf, type Wanted } from './forms.ts'
import { digitsBefore, highHalf, MAX_RUN, nearestFloat, POWERS } from './numbers.ts'
import type { Tokenizer } from './tokenizer.ts'
import { SEEN, type ValueReader } from './values.ts'

const ZERO = 48
const MINUS = 45
// With a run of decimals after them, these are still exact as a float.
const MAX_WHOLE_DIGITS = 7

// A loop that is entered often is compiled sooner, and better, than one that runs for long.
const ROWS_AT_ONCE = 256

const INTS = SEEN.missing | SEEN.padded | SEEN.int
/** The kinds of field that each form can hold. */
const HELD: Readonly<Record<number, number>> = {
  [FORM.bool]: SEEN.missing | SEEN.bool,
  [FORM.int]: INTS,
  [FORM.long]: INTS | SEEN.long,
  [FORM.float]: INTS | SEEN.long | SEEN.huge | SEEN.float,
}

export interface Page {
  readonly form: number
  /** The kinds of its own fields. A whole number among floats may count as one. */
  readonly seen: number
  readonly pieces: Uint8Array[]
}

/** Each loop takes the start and end of every field, and gives the kinds that it met. It stops at one that it cannot hold. */
export class PageWriter {
  private output = new DataView(new ArrayBuffer(0))
  private used = 0
  /** A bit for each row. */
  private present = new Uint8Array(0)

  constructor(private readonly source: Tokenizer) {}

  /** Starts on the pages of so many fields, in the place of the last ones. */
  begin(fields: number): void {
    const most = this.source.bytes.length + 8 * fields
    if (this.output.byteLength < most) this.output = new DataView(Buffer.allocUnsafeSlow(Math.ceil(1.5 * most)).buffer)
    this.used = 0
  }

  /** The page in the first form that holds these fields as well as the kinds that are `known` to be in the column. */
  write(edges: Int32Array, wanted: Wanted, reader: ValueReader, known: number): Page {
    const rows = edges.length / 2
    const start = this.used
    for (let seen = 0; ; ) {
      const form = formOf(known | seen, wanted)
      this.used = start
      this.present = new Uint8Array(Math.ceil(rows / 8)).fill(255)
      const fits = () => formOf(known | seen, wanted) === form
      for (let from = 0; from < edges.length && fits(); from += 2 * ROWS_AT_ONCE)
        seen |= this.add(edges, from, Math.min(from + 2 * ROWS_AT_ONCE, edges.length), reader, form)
      if (!fits()) continue
      const values = new Uint8Array(this.output.buffer, start, this.used - start)
      return { form, seen, pieces: plainPage(rows, seen & SEEN.missing ? this.present : undefined, values) }
    }
  }

  private add(edges: Int32Array, from: number, to: number, reader: ValueReader, form: number): number {
    if (form === FORM.float) return this.floats(edges, from, to, reader)
    if (form > FORM.undecided) return this.wholes(edges, from, to, reader, form)
    const seen = this.texts(edges, from, to, reader)
    return form === FORM.text ? seen : this.kinds(edges, from, to, reader)
  }

  private leaveGap(edge: number): void {
    this.present[edge >> 4] ^= 1 << ((edge >> 1) & 7)
  }

  private kinds(edges: Int32Array, from: number, to: number, reader: ValueReader): number {
    let seen = 0
    for (let i = from; i < to; i += 2) seen |= reader.read(this.source.bytes, edges[i], edges[i + 1])
    return seen
  }

  private texts(edges: Int32Array, from: number, to: number, { missing }: ValueReader): number {
    const { bytes, view } = this.source
    const { output } = this
    let { used } = this
    let seen = 0
    for (let i = from; i < to; i += 2) {
      const start = edges[i]
      const length = edges[i + 1] - start
      if (missing.has(bytes, start, start + length)) {
        this.leaveGap(i)
        seen |= SEEN.missing
        continue
      }
      output.setInt32(used, length, true)
      used += 4
      for (let j = 0; j < length; j += 4) output.setInt32(used + j, view.getInt32(start + j, true), true)
      used += length
      seen |= SEEN.text
    }
    this.used = used
    return seen
  }

  private wholes(edges: Int32Array, from: number, to: number, reader: ValueReader, form: number): number {
    const { bytes, view } = this.source
    const { output } = this
    const isLong = form === FORM.long
    const readsDigits = form !== FORM.bool && reader.readsDigits
    let { used } = this
    let seen = 0
    for (let i = from; i < to; i += 2) {
      const end = edges[i + 1]
      const signs = bytes[edges[i]] === MINUS ? 1 : 0
      const digits = end - edges[i] - signs
      const size = readsDigits && digits > 0 ? digitsBefore(view, end, digits) : -1
      let low = signs ? 0 - size : size
      let high = low >> 31
      if (size >= 0 && !reader.isGap(low)) seen |= SEEN.int
      else {
        const kind = reader.read(bytes, edges[i], end)
        seen |= kind
        if (kind & ~HELD[form]) break
        if (kind === SEEN.missing) {
          this.leaveGap(i)
          continue
        }
        low = reader.low
        high = highHalf(reader.value, low)
      }
      output.setInt32(used, low, true)
      if (isLong) output.setInt32(used + 4, high, true)
      used += isLong ? 8 : 4
    }
    this.used = used
    return seen
  }

  private floats(edges: Int32Array, from: number, to: number, reader: ValueReader): number {
    const { bytes, view } = this.source
    const { output } = this
    let { used } = this
    let seen = 0
    for (let i = from; i < to; i += 2) {
      const isShort = readShortDecimal(bytes, view, edges[i], edges[i + 1], reader.decimal)
      if (isShort && !reader.isGap(SHORT[0])) {
        seen |= SEEN.float
        output.setFloat64(used, SHORT[0], true)
      } else {
        const kind = reader.read(bytes, edges[i], edges[i + 1])
        seen |= kind
        if (kind & ~HELD[FORM.float]) break
        if (kind === SEEN.missing) {
          this.leaveGap(i)
          continue
        }
        output.setFloat64(used, reader.value, true)
      }
      used += 8
    }
    this.used = used
    return seen
  }
}

// A float that a function returned would be put on the heap.
const SHORT = new Float64Array(1)

/** Reads into `SHORT` a number with a few digits before its point, if it has one, and no exponent. */
function readShortDecimal(bytes: Buffer, view: DataView, start: number, end: number, point: number): boolean {
  const signs = bytes[start] === MINUS ? 1 : 0
  const first = start + signs
  let at = first
  let whole = 0
  for (; at < end && (bytes[at] - ZERO) >>> 0 < 10; at++) whole = (Math.imul(whole, 10) + bytes[at] - ZERO) | 0
  if (at === first || at - first > MAX_WHOLE_DIGITS || (at < end && bytes[at++] !== point)) return false
  const places = Math.min(end - at, MAX_RUN)
  const decimals = digitsBefore(view, at + places, places)
  if (decimals < 0) return false
  SHORT[0] = whole * POWERS[places] + decimals
  if (at + places === end) SHORT[0] /= POWERS[places]
  else if (!addTail(view, at + places, end)) return false
  SHORT[0] *= 1 - 2 * signs
  return true
}

/** Adds the decimals after the first run. */
function addTail(view: DataView, start: number, end: number): boolean {
  const digits = end - start
  const lastDigits = Math.min(digits, MAX_RUN)
  const middle = digitsBefore(view, end - lastDigits, digits - lastDigits)
  const last = digitsBefore(view, end, lastDigits)
  SHORT[0] = nearestFloat(SHORT[0], middle * POWERS[lastDigits] + last, digits, -MAX_RUN - digits)
  return middle >= 0 && last >= 0 && !Number.isNaN(SHORT[0])
}
