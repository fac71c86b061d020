// The values of some rows, column by column, as the pages of a row group.
import { type Physical, plainPage } from '../parquet/plain.ts'
import { SEEN, type Spelling } from './values.ts'

/** A field that the frame uses. */
export interface Wanted {
  readonly position: number
  readonly spelling: Spelling
  /** It is held as text even if it spells numbers. */
  readonly keepsText: boolean
  /** It is held as times if every field follows this format. */
  readonly timeFormat?: string
}

/** How a column's values are held. `undecided` is text that may yet prove to be all numbers or all booleans. */
export const FORM = { unused: 0, text: 1, undecided: 2, bool: 3, int: 4, long: 5, float: 6 } as const

export function formOf(seen: number, { keepsText, timeFormat }: Wanted): number {
  const numbers = seen & (SEEN.int | SEEN.long | SEEN.huge | SEEN.float)
  if (seen & SEEN.text || (seen & SEEN.bool && numbers)) return FORM.text
  if (keepsText && !(timeFormat && numbers)) return FORM.undecided
  if (seen & SEEN.bool) return FORM.bool
  if (seen & SEEN.float) return FORM.float
  if (seen & SEEN.huge) return FORM.undecided
  return seen & SEEN.long ? FORM.long : FORM.int
}

export function physicalOf(form: number): Physical {
  if (form <= FORM.undecided) return 'text'
  return form === FORM.float ? 'float64' : form === FORM.long ? 'int64' : 'int32'
}

/** Each cell has a kind and eight bytes: a float, the halves of a whole number, or where its text starts and ends. */
export class Cells {
  capacity = 0
  kinds = new Uint8Array(0)
  floats = new Float64Array(0)
  halves = new Int32Array(0)
  #text = new DataView(new ArrayBuffer(0))
  #textBytes = 0

  constructor(private readonly columns: number) {}

  /** Makes room for this many rows, and keeps the first `used`. */
  reserve(rows: number, used: number): void {
    if (rows <= this.capacity) return
    const { kinds, halves, capacity } = this
    this.capacity = (rows + 8) & ~7
    this.kinds = new Uint8Array(this.columns * this.capacity)
    this.floats = new Float64Array(this.columns * this.capacity)
    this.halves = new Int32Array(this.floats.buffer)
    for (let column = 0; column < this.columns && used > 0; column++) {
      const [from, to] = [column * capacity, column * this.capacity]
      this.kinds.set(kinds.subarray(from, from + used), to)
      this.halves.set(halves.subarray(2 * from, 2 * (from + used)), 2 * to)
    }
  }

  seen(column: number, rows: number): number {
    const first = column * this.capacity
    // Four kinds at a time.
    const words = new Int32Array(this.kinds.buffer, first, rows >> 2)
    let seen = 0
    for (let i = 0; i < words.length; i++) seen |= words[i]
    for (let row = rows & ~3; row < rows; row++) seen |= this.kinds[first + row]
    return (seen | (seen >> 8) | (seen >> 16) | (seen >> 24)) & 255
  }

  /** The pieces of each column's page. This uses the cells up, and the pieces last until the next call. */
  pages(rows: number, forms: readonly number[], seen: Uint8Array, source: Buffer): Uint8Array[][] {
    const from = new DataView(source.buffer, source.byteOffset, source.length)
    const most = source.length + 4 * rows * forms.filter((form) => form <= FORM.undecided).length + 8
    if (this.#text.byteLength < most) this.#text = new DataView(Buffer.allocUnsafeSlow(2 * most).buffer)
    this.#textBytes = 0
    return forms.map((form, column) => {
      const first = column * this.capacity
      const present = seen[column] & SEEN.missing ? new Uint8Array(Math.ceil(rows / 8)) : undefined
      const count = present ? this.#closeGaps(first, rows, present) : rows
      const type = physicalOf(form)
      if (type === 'text') return plainPage(rows, present, this.#gatherText(first, count, from))
      if (type === 'int32') this.#dropHighHalves(first, count)
      return plainPage(rows, present, new Uint8Array(this.floats.buffer, 8 * first, (type === 'int32' ? 4 : 8) * count))
    })
  }

  #closeGaps(first: number, rows: number, present: Uint8Array): number {
    const { kinds, halves } = this
    let next = first
    for (let row = 0; row < rows; row++) {
      const isPresent = ~kinds[first + row] & SEEN.missing
      present[row >> 3] |= isPresent << (row & 7)
      halves[2 * next] = halves[2 * (first + row)]
      halves[2 * next + 1] = halves[2 * (first + row) + 1]
      next += isPresent
    }
    return next - first
  }

  #dropHighHalves(first: number, count: number): void {
    const { halves } = this
    for (let i = 0; i < count; i++) halves[2 * first + i] = halves[2 * (first + i)]
  }

  /** Each text after its length. */
  #gatherText(first: number, count: number, from: DataView): Uint8Array {
    const { halves } = this
    const to = this.#text
    const start = this.#textBytes
    let end = start
    for (let cell = first; cell < first + count; cell++) {
      const at = halves[2 * cell]
      const length = halves[2 * cell + 1] - at
      to.setInt32(end, length, true)
      for (let i = 0; i < length; i += 4) to.setInt32(end + 4 + i, from.getInt32(at + i, true), true)
      end += 4 + length
    }
    this.#textBytes = end
    return new Uint8Array(to.buffer, start, end - start)
  }
}
