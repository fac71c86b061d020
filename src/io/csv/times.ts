// Times whose every part has a fixed width, read while the file is parsed. Any other field leaves its column to SQL.
import { SEEN, type Spelling, ValueReader } from './values.ts'

const PARTS = 'YmdHMSf'
const [YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, FRACTION] = PARTS.split('').keys()
const FRACTION_DIGITS = 6
const ZERO = 48

/** Tells whether a `TimeReader` can follow a format. One with digits alone could spell numbers. */
export const isFixedFormat = (format: string): boolean =>
  /^(%[YmdHMS]|[-/.:T ])+(\.%f)?Z?$/.test(format) &&
  /[-/]|\..*\./.test(format) &&
  ['%Y', '%m', '%d'].every((part) => format.includes(part)) &&
  !/(%.).*\1/.test(format)

/** Gives each time as a `long`, in microseconds. */
export class TimeReader extends ValueReader {
  override readonly readsDigits = false
  /** A byte that must be there, or the complement of a part's number. */
  readonly #steps: Int32Array
  readonly #parts = new Int32Array(PARTS.length)
  // Neighbours mostly share their date.
  #date = -1
  #midnight = Number.NaN

  constructor(spelling: Spelling, format: string) {
    super(spelling)
    this.#steps = Int32Array.from(format.match(/%?./g) ?? [], (step) =>
      step.length > 1 ? ~PARTS.indexOf(step[1]) : step.charCodeAt(0),
    )
  }

  override read(bytes: Buffer, start: number, end: number): number {
    if (this.missing.has(bytes, start, end)) return SEEN.missing
    if (!this.#readParts(bytes, start, end)) return SEEN.text
    const parts = this.#parts
    const seconds = this.#secondsToMidnight() + 3600 * parts[HOUR] + 60 * parts[MINUTE] + parts[SECOND]
    if (Number.isNaN(seconds) || parts[HOUR] > 23 || parts[MINUTE] > 59 || parts[SECOND] > 59) return SEEN.text
    this.value = seconds * 1e6 + parts[FRACTION]
    this.low = (Math.imul(seconds, 1e6) + parts[FRACTION]) | 0
    return SEEN.long
  }

  #readParts(bytes: Buffer, start: number, end: number): boolean {
    const steps = this.#steps
    let at = start
    for (let i = 0; i < steps.length; i++) {
      if (steps[i] >= 0) {
        if (bytes[at++] !== steps[i]) return false
        continue
      }
      const part = ~steps[i]
      const stop = at + (part === YEAR ? 4 : part === FRACTION ? FRACTION_DIGITS : 2)
      const first = at
      let value = 0
      for (; at < stop && at < end && (bytes[at] - ZERO) >>> 0 < 10; at++) value = value * 10 + bytes[at] - ZERO
      if (part === FRACTION ? at === first : at < stop) return false
      this.#parts[part] = at < stop ? value * 10 ** (stop - at) : value
    }
    return at === end
  }

  #secondsToMidnight(): number {
    const [year, month, day] = [this.#parts[YEAR], this.#parts[MONTH], this.#parts[DAY]]
    const date = 10_000 * year + 100 * month + day
    if (date !== this.#date) {
      const ms = Date.UTC(year, month - 1, day)
      // `Date` takes years below 100 for the 1900s, and rolls a day that is not there into the next month.
      const isReal = year >= 100 && month >= 1 && month <= 12 && day >= 1 && ms < Date.UTC(year, month, 1)
      this.#date = date
      this.#midnight = isReal ? ms / 1000 : Number.NaN
    }
    return this.#midnight
  }
}
