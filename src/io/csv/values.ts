// pandas' rules for what one field spells.
import { EXACT_DIGITS, lowHalf, nearestFloat } from './numbers.ts'

export const DEFAULT_MISSING: readonly string[] =
  '|#N/A|#N/A N/A|#NA|-1.#IND|-1.#QNAN|-NaN|-nan|1.#IND|1.#QNAN|<NA>|N/A|NA|NULL|NaN|None|n/a|nan|null'.split('|')

/** How one column spells its values. */
export interface Spelling {
  readonly missing: readonly string[]
  readonly trues: readonly string[]
  readonly falses: readonly string[]
  readonly decimal: string
  readonly thousands?: string
}

/** The kinds of field, as bits. An `int` fits 32 signed bits, a `long` 64, and a `huge` one neither. `padded` has spaces around it. */
export const SEEN = { missing: 1, int: 2, long: 4, huge: 8, float: 16, padded: 32, bool: 64, text: 128 } as const

/** A missing number is missing however it is written: -999 stands for -999.0 too. */
export const missingNumbers = ({ missing, decimal }: Spelling): number[] =>
  missing
    .map((word) => (word.trim() ? Number(word.replace(decimal, '.')) : Number.NaN))
    .filter((number) => !Number.isNaN(number))

/** The words for missing. Among text, a whole number has just two spellings. */
export const missingWords = (spelling: Spelling): string[] => [
  ...spelling.missing,
  ...missingNumbers(spelling).flatMap((number) => (Number.isSafeInteger(number) ? [`${number}`, `${number}.0`] : [])),
]

const ZERO = 48
const PLUS = 43
const MINUS = 45
const LETTER_E = 101
const LOWER_CASE = 32
const NO_MARK = -1
const MAX_LONG_DIGITS = 19

function hashOf(bytes: Uint8Array, start: number, end: number, fold: number): number {
  let hash = 0
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + (bytes[at] | fold)) & 0x3fffffff
  return hash
}

/** A set of words that is asked about bytes. */
class Words {
  /** For each first byte, a bit for each length that a word has. Most fields are told apart by that alone. */
  private readonly lengths = new Int32Array(256)
  private readonly hasEmpty: boolean
  private readonly fold: number
  readonly #byHash = new Map<number, Buffer[]>()

  /** With `anyCase`, the words must be in lower case. */
  constructor(words: readonly string[], anyCase = false) {
    this.hasEmpty = words.includes('')
    this.fold = anyCase ? LOWER_CASE : 0
    for (const word of words.map((text) => Buffer.from(text))) {
      const hash = hashOf(word, 0, word.length, this.fold)
      this.lengths[word[0] | this.fold] |= 1 << word.length
      this.#byHash.set(hash, [...(this.#byHash.get(hash) ?? []), word])
    }
  }

  has(bytes: Uint8Array, start: number, end: number): boolean {
    if (start === end) return this.hasEmpty
    return (this.lengths[bytes[start] | this.fold] & (1 << (end - start))) !== 0 && this.#find(bytes, start, end)
  }

  #find(bytes: Uint8Array, start: number, end: number): boolean {
    for (const word of this.#byHash.get(hashOf(bytes, start, end, this.fold)) ?? []) {
      let i = 0
      // Only a letter has another case.
      while (i < word.length && (bytes[start + i] | (bytes[start + i] > 64 ? this.fold : 0)) === word[i]) i++
      if (i === word.length && i === end - start) return true
    }
    return false
  }
}

const TRUE = new Words(['true'], true)
const FALSE = new Words(['false'], true)
const INFINITY = new Words(
  ['', '+', '-'].flatMap((sign) => [`${sign}inf`, `${sign}infinity`]),
  true,
)

const isSpace = (byte: number): boolean => byte === 32 || byte === 9 || byte === 10 || byte === 13
const markOf = (text = ''): number => (Buffer.byteLength(text) === 1 ? text.charCodeAt(0) : NO_MARK)

/** Reads fields by one spelling, and holds the last value. */
export class ValueReader {
  kind = 0
  /** A number as the nearest float, or a boolean as 1 or 0. */
  value = 0.5
  /** The low 32 bits of an `int` or a `long`. */
  low = 0
  /** Digits alone spell their number. */
  readonly readsDigits: boolean = true
  readonly missing: Words
  readonly decimal: number
  private readonly thousands: number
  private readonly gaps: Float64Array
  readonly #trues: Words
  readonly #falses: Words
  /** Reads the fields once marks of several bytes are replaced. */
  readonly #narrow: ValueReader | undefined

  constructor(private readonly spelling: Spelling) {
    const { decimal, thousands } = spelling
    this.missing = new Words(missingWords(spelling))
    this.decimal = markOf(decimal)
    this.thousands = markOf(thousands)
    this.gaps = Float64Array.from(missingNumbers(spelling))
    this.#trues = new Words(spelling.trues)
    this.#falses = new Words(spelling.falses)
    const isWide = this.decimal === NO_MARK || (thousands !== undefined && this.thousands === NO_MARK)
    this.#narrow = isWide ? new ValueReader({ ...spelling, decimal: '\x01', thousands: '\x02' }) : undefined
  }

  isGap(number: number): boolean {
    const { gaps } = this
    for (let i = 0; i < gaps.length; i++) if (gaps[i] === number) return true
    return false
  }

  /** Reads as much of a number as there is, and gives where it stops. With none, `kind` is text. */
  private scan(bytes: Buffer, start: number, end: number): number {
    const { decimal, thousands } = this
    const isNegative = bytes[start] === MINUS
    let at = isNegative || bytes[start] === PLUS ? start + 1 : start
    let head = 0
    let tail = 0
    let digits = 0
    let point = -1
    for (; at < end; at++) {
      const byte = bytes[at]
      if (byte >= ZERO && byte <= ZERO + 9) {
        if (digits++ < EXACT_DIGITS) head = head * 10 + (byte - ZERO)
        else tail = tail * 10 + (byte - ZERO)
      } else if (point >= 0) break
      else if (byte === decimal) point = digits
      else if (byte !== thousands || digits === 0) break
    }
    let isWhole = point < 0
    let exponent = isWhole ? 0 : point - digits
    if ((bytes[at] | LOWER_CASE) === LETTER_E) {
      const stop = this.scanExponent(bytes, at, end)
      isWhole &&= stop === at
      exponent += this.low
      at = stop
    }
    const tailDigits = Math.max(digits - EXACT_DIGITS, 0)
    let size = nearestFloat(head, tail, tailDigits, exponent)
    if (Number.isNaN(size)) size = Math.abs(Number(this.plainText(bytes, start, at)))
    this.value = isNegative ? -size : size
    if (digits === 0) this.kind = SEEN.text
    else if (!isWhole) this.kind = SEEN.float
    else if (size < 2 ** 31) {
      this.kind = SEEN.int
      this.low = this.value | 0
    } else if (digits <= MAX_LONG_DIGITS && size < 2 ** 63) {
      this.kind = SEEN.long
      this.low = (isNegative ? -lowHalf(head, tail, tailDigits) : lowHalf(head, tail, tailDigits)) | 0
    } else this.readHuge(BigInt(size > 2 ** 63 ? 2 ** 64 : this.plainText(bytes, start, at)))
    if (digits > 0 && this.isGap(this.value)) this.kind = SEEN.missing
    return at
  }

  /** Reads a whole field, and gives its kind. */
  read(bytes: Buffer, start: number, end: number): number {
    if (this.missing.has(bytes, start, end)) return SEEN.missing
    const kind = this.#readNumber(bytes, start, end)
    if (kind !== SEEN.text) return kind
    if (INFINITY.has(bytes, start, end)) {
      this.value = bytes[start] === MINUS ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY
      return SEEN.float
    }
    this.low = Number(TRUE.has(bytes, start, end) || this.#trues.has(bytes, start, end))
    return this.low || FALSE.has(bytes, start, end) || this.#falses.has(bytes, start, end) ? SEEN.bool : SEEN.text
  }

  #readNumber(bytes: Buffer, start: number, end: number): number {
    if (this.#narrow) return this.#readNarrowed(this.#narrow, bytes.toString('utf8', start, end))
    let [from, to] = [start, end]
    while (from < to && isSpace(bytes[from])) from++
    while (from < to && isSpace(bytes[to - 1])) to--
    if (from === to || this.scan(bytes, from, to) !== to || this.kind === SEEN.text) return SEEN.text
    return to - from < end - start && this.kind !== SEEN.missing ? this.kind | SEEN.padded : this.kind
  }

  #readNarrowed(narrow: ValueReader, text: string): number {
    const { decimal, thousands = '\x02' } = this.spelling
    if (text.includes('\x01') || text.includes('\x02')) return SEEN.text
    const bytes = Buffer.from(text.replaceAll(decimal, '\x01').replaceAll(thousands, '\x02'))
    const kind = narrow.#readNumber(bytes, 0, bytes.length)
    this.value = narrow.value
    this.low = narrow.low
    return kind
  }

  /** Leaves the exponent in `low`. An `e` with no digits is not part of the number. */
  private scanExponent(bytes: Buffer, start: number, end: number): number {
    const first = bytes[start + 1] === MINUS || bytes[start + 1] === PLUS ? start + 2 : start + 1
    let [at, size] = [first, 0]
    for (; at < end && bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++)
      size = Math.min(size * 10 + bytes[at] - ZERO, 1e9)
    this.low = bytes[start + 1] === MINUS ? 0 - size : size
    return at > first ? at : start
  }

  private readHuge(number: bigint): void {
    this.kind = BigInt.asIntN(64, number) === number ? SEEN.long : SEEN.huge
    this.low = Number(BigInt.asIntN(32, number))
  }

  private plainText(bytes: Buffer, start: number, end: number): string {
    const { decimal, thousands } = this.spelling
    const text = bytes.toString('latin1', start, end)
    return (thousands && thousands !== decimal ? text.replaceAll(thousands, '') : text).replace(decimal, '.')
  }
}

/** The kinds of field among some texts. */
export function seenIn(texts: Iterable<string | null>, spelling: Spelling): number {
  const reader = new ValueReader(spelling)
  let seen = 0
  for (const text of texts) {
    const bytes = Buffer.from(text ?? '')
    seen |= text === null ? SEEN.missing : reader.read(bytes, 0, bytes.length)
  }
  return seen
}
