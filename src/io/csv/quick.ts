// The commonest fields, read in one loop with no calls. Any other is left to the tokenizer and the value reader.
import { type Cells, FORM } from './cells.ts'
import { EXACT_DIGITS, nearestFloat } from './numbers.ts'
import { COMMENT, PLAIN, QUOTE, SEP, type Tokenizer } from './tokenizer.ts'
import { SEEN, type ValueReader } from './values.ts'

const ZERO = 48
const MINUS = 45
const SPACE = 32
const INT_DIGITS = 9

/** The fields of a record, in order. */
export interface Slots {
  /** Where each one's column starts in the cells, and how it is held. */
  readonly firstCells: Int32Array
  readonly forms: Uint8Array
  readonly readers: readonly ValueReader[]
}

/**
 * Reads fields from `position` on into row `row` of the cells, each with the separator after it. It gives the position of the
 * first that it cannot read, with the tokenizer at its start; or the width, with the tokenizer at the mark that ends the last.
 */
export function readQuickly(tokenizer: Tokenizer, cells: Cells, slots: Slots, row: number, position: number): number {
  const { bytes, meanings, length, skipsSpaces, byRuns } = tokenizer
  const { kinds, halves, floats } = cells
  const { firstCells, forms, readers } = slots
  const last = forms.length - 1
  let next = tokenizer.at | 0
  let field = position | 0
  for (; field <= last; field++) {
    const form = forms[field]
    const cell = firstCells[field] + row
    let at = next
    if (skipsSpaces) while (bytes[at] === SPACE || (byRuns && bytes[at] === 9)) at++
    if (byRuns && meanings[bytes[at]] > SEP) break
    const isQuoted = meanings[bytes[at]] === QUOTE
    if (isQuoted) at++
    const start = at
    if (form <= FORM.text) {
      if (isQuoted) while (at < length && (meanings[bytes[at]] === PLAIN || meanings[bytes[at]] >= SEP)) at++
      else while (meanings[bytes[at]] === PLAIN) at++
      if (form === FORM.text) {
        kinds[cell] = readers[field].missing.has(bytes, start, at) ? SEEN.missing : SEEN.text
        halves[2 * cell] = start
        halves[2 * cell + 1] = at
      }
    } else if (form === FORM.int) {
      const isNegative = bytes[at] === MINUS
      const first = isNegative ? ++at : at
      let value = 0
      for (let digit = bytes[at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO)
        value = (Math.imul(value, 10) + digit) | 0
      if (at === first || at - first > INT_DIGITS) break
      kinds[cell] = SEEN.int
      halves[2 * cell] = isNegative ? 0 - value : value
    } else if (form === FORM.float) {
      const isNegative = bytes[at] === MINUS
      const first = isNegative ? ++at : at
      let head = 0
      let tail = 0
      let digit = bytes[at] - ZERO
      for (; digit >>> 0 < 10; digit = bytes[++at] - ZERO) head = head * 10 + digit
      const whole = at - first
      if (whole === 0 || whole > EXACT_DIGITS) break
      let fraction = 0
      if (bytes[at] === readers[field].decimal) {
        const point = ++at
        const exactEnd = point + EXACT_DIGITS - whole
        for (digit = bytes[at] - ZERO; digit >>> 0 < 10 && at < exactEnd; digit = bytes[++at] - ZERO)
          head = head * 10 + digit
        for (; digit >>> 0 < 10; digit = bytes[++at] - ZERO) tail = tail * 10 + digit
        fraction = at - point
      }
      const size = nearestFloat(head, tail, whole + fraction, 0 - fraction)
      if (Number.isNaN(size)) break
      kinds[cell] = SEEN.float
      floats[cell] = isNegative ? -size : size
    } else break
    if (isQuoted && meanings[bytes[at++]] !== QUOTE) break
    const meaning = meanings[bytes[at]]
    if (field < last ? meaning !== SEP : meaning < SEP || (isQuoted && meaning === COMMENT)) break
    next = field < last ? at + 1 : at
  }
  tokenizer.at = next
  return field
}
