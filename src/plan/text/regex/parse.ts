// Reads Python's regular expressions, and the source of a RegExp.
import { NotImplementedError, ValueError } from '../../errors.ts'
import type { Node, Pattern, SetItem } from './syntax.ts'

/** The flags of Python's `re`, for the `flags` keyword. Join them with `|`. */
export const re = Object.freeze({
  IGNORECASE: 2,
  I: 2,
  MULTILINE: 8,
  M: 8,
  DOTALL: 16,
  S: 16,
  UNICODE: 32,
  U: 32,
  VERBOSE: 64,
  X: 64,
  ASCII: 256,
  A: 256,
})

const FLAG_LETTERS: Readonly<Record<string, number>> = { i: re.I, m: re.M, s: re.S, u: re.U, x: re.X, a: re.A }
const CONTROLS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 }
const MAX_NESTING = 100
const MAX_CODE = 0x10ffff
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`
const NAMED_GROUP = new RegExp(`\\?P?<(${NAME})>`, 'uy')
const NAMED_REFERENCE = {
  python: new RegExp(`\\(\\?P=(${NAME})\\)`, 'uy'),
  script: new RegExp(`\\\\k<(${NAME})>`, 'uy'),
}
const NAME_CHARACTER = /[a-zA-Z0-9]/

const flagsIn = (letters = ''): number => [...letters].reduce((flags, letter) => flags | (FLAG_LETTERS[letter] ?? 0), 0)

class Parser {
  readonly groups: (string | null)[] = []
  private at = 0
  private depth = 0

  constructor(
    private readonly source: string,
    private flags: number,
    /** The source is a RegExp's. */
    private readonly isScript: boolean,
  ) {}

  parse(): Node {
    for (let inline = this.take(/\(\?([aimsux]+)\)/y); inline; inline = this.take(/\(\?([aimsux]+)\)/y))
      this.flags |= flagsIn(inline[1])
    const root = this.choice()
    if (this.at < this.source.length) this.fail('unexpected )')
    return root
  }

  private fail(reason: string, part = this.source): never {
    throw new ValueError(`Invalid regular expression: ${reason}: ${part}`)
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at
    const found = token.exec(this.source)
    if (found) this.at = token.lastIndex
    return found
  }

  private has(flag: number): boolean {
    return (this.flags & flag) !== 0
  }

  private skipComments(): void {
    while (this.take(/\(\?#[^)]*\)/y) || (this.has(re.X) && this.take(/[ \t-\r]+|#[^\n]*/y)));
  }

  private choice(): Node {
    const parts = [this.sequence()]
    while (this.take(/\|/y)) parts.push(this.sequence())
    return parts.length === 1 ? parts[0] : { type: 'choice', parts }
  }

  private sequence(): Node {
    const parts: Node[] = []
    for (this.skipComments(); !/^[|)]?$/.test(this.source.charAt(this.at)); this.skipComments())
      parts.push(this.repeated())
    return { type: 'sequence', parts }
  }

  private quantifier(): RegExpExecArray | null {
    this.skipComments()
    return this.take(
      this.isScript ? /([*+?]|\{(\d+)(,?)(\d*)\})(\??)/y : /([*+?]|\{(?=[\d,])(\d*)(?:(,)(\d*))?\})([?+]?)/y,
    )
  }

  private repeated(): Node {
    const stray = this.quantifier()
    if (stray) this.fail('no argument for repetition operator', stray[0])
    const body = this.atom()
    const found = this.quantifier()
    if (!found) return body
    const [text, sign, low, comma, high, mode] = found
    if (body.type === 'place' || body.type === 'boundary') this.fail('no argument for repetition operator', text)
    const another = this.quantifier()
    if (another) this.fail('bad repetition operator', text + another[0])
    const min = low === undefined ? Number(sign === '+') : Number(low)
    const max = sign === '?' ? 1 : low !== undefined && !comma ? min : high ? Number(high) : Number.POSITIVE_INFINITY
    if (min > max || min >= 2 ** 31 || (high && max >= 2 ** 31)) this.fail('invalid repetition size', text)
    const repeat: Node = { type: 'repeat', min, max, lazy: mode === '?', body }
    return mode === '+' ? { type: 'atomic', body: repeat } : repeat
  }

  private set(items: readonly SetItem[], negated = false): Node {
    return { type: 'set', items, negated, fold: this.has(re.I) }
  }

  private atom(): Node {
    const named = this.take(NAMED_REFERENCE[this.isScript ? 'script' : 'python'])
    if (named) return this.reference(this.groups.indexOf(named[1]) + 1, named[0])
    const numbered = this.take(/\\(?![0-7]{3})([1-9]\d?)/y)
    if (numbered) return this.reference(Number(numbered[1]), numbered[0])
    const lines = this.has(re.M)
    switch (this.take(this.isScript ? /[([.^$]|\\[bB]/y : /[([.^$]|\\[bBAZz]/y)?.[0]) {
      case '(':
        return this.group()
      case '[':
        return this.brackets()
      case '.':
        return this.has(re.S)
          ? this.set([[0, MAX_CODE]])
          : this.set(
              this.isScript
                ? [
                    [10, 10],
                    [13, 13],
                    [0x2028, 0x2029],
                  ]
                : [[10, 10]],
              true,
            )
      case '^':
        return { type: 'place', place: lines ? 'lineStart' : 'start' }
      case '$':
        return { type: 'place', place: lines ? 'lineEnd' : this.isScript ? 'end' : 'lastLineEnd' }
      case '\\A':
        return { type: 'place', place: 'start' }
      case '\\Z':
      case '\\z':
        return { type: 'place', place: 'end' }
      case '\\b':
      case '\\B':
        return { type: 'boundary', negated: this.source[this.at - 1] === 'B', ascii: this.isScript || this.has(re.A) }
      default: {
        const item = this.character()
        return typeof item === 'number' ? { type: 'char', code: item, fold: this.has(re.I) } : this.set([item])
      }
    }
  }

  private reference(number: number, text: string): Node {
    if (number < 1 || number > this.groups.length) this.fail('invalid escape sequence', text)
    return { type: 'reference', number }
  }

  private group(): Node {
    if (++this.depth > MAX_NESTING) throw new ValueError(`A regular expression can nest at most ${MAX_NESTING} groups`)
    if (this.take(/\?\(/y))
      throw new NotImplementedError('Conditional groups in a regular expression are not supported')
    const outerFlags = this.flags
    const special = this.take(/\?(<?[=!]|>)/y)?.[1]
    const scoped = !special && this.take(/\?([aimsux]*)(?:-([imsx]+))?:/y)
    let number = 0
    if (scoped) this.flags = (this.flags | flagsIn(scoped[1])) & ~flagsIn(scoped[2])
    else if (!special) {
      const name = this.take(NAMED_GROUP)?.[1] ?? null
      if (name === null && this.source[this.at] === '?')
        this.fail('invalid perl operator', this.source.slice(this.at - 1, this.at + 2))
      if (name !== null && this.groups.includes(name)) this.fail('duplicate group name', name)
      number = this.groups.push(name)
    }
    const body = this.choice()
    if (!this.take(/\)/y)) this.fail('missing )')
    this.flags = outerFlags
    this.depth--
    if (special) return special === '>' ? { type: 'atomic', body } : { type: 'look', opening: `(?${special}`, body }
    return scoped ? { type: 'sequence', parts: [body] } : { type: 'capture', number, body }
  }

  private brackets(): Node {
    const opened = this.at - 1
    const negated = this.take(/\^/y) !== null
    const items: SetItem[] = []
    // In Python a bracket in first place is a character.
    while ((items.length === 0 && !this.isScript) || !this.take(/\]/y)) {
      if (this.at >= this.source.length) this.fail('missing ]', this.source.slice(opened))
      const start = this.at
      const from = this.character()
      const to = (typeof from === 'number' || !this.isScript) && this.take(/-(?=[^\]])/y) ? this.character() : undefined
      if (to === undefined) items.push(typeof from === 'number' ? [from, from] : from)
      else if (typeof from === 'number' && typeof to === 'number' && from <= to) items.push([from, to])
      else if (this.isScript && typeof from === 'number' && typeof to !== 'number')
        items.push([from, from], [45, 45], to)
      else this.fail('invalid character class range', this.source.slice(start, this.at))
    }
    return items.length === 0 ? this.set([[0, MAX_CODE]], !negated) : this.set(items, negated)
  }

  /** One character, as its code point, or an escape that stands for many. */
  private character(): number | Exclude<SetItem, readonly unknown[]> {
    const letter = this.take(/\\([dDsSwW])/y)?.[1]
    if (letter) return { letter, ascii: this.isScript ? !/s/i.test(letter) : this.has(re.A) }
    const property = this.take(/\\[pP](?:\{[\w=]+\}|[A-Z])/y)?.[0]
    if (property) return { property: this.property(property) }
    const pair = this.take(/\\u(d[89ab][\da-f]{2})\\u(d[c-f][\da-f]{2})/iy)
    if (pair) return JSON.parse(`"${pair[0].toLowerCase()}"`).codePointAt(0)
    const hex = this.take(/\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[ux]\{[\da-fA-F]+\})/y)?.[0]
    const code = hex && Number.parseInt(hex.slice(2).replace('{', ''), 16)
    if (typeof code === 'number') return code <= MAX_CODE ? code : this.fail('invalid escape sequence', hex)
    const octal = this.take(/\\([0-7]{1,3})/y)?.[1]
    if (octal) return Number.parseInt(octal, 8)
    const control = this.isScript && this.take(/\\c([a-zA-Z])/y)?.[1]
    if (control) return control.charCodeAt(0) % 32
    const [text, escaped, plain] = this.take(/\\(.)|([^\\])/suy) ?? this.fail('trailing \\', '')
    if (escaped in CONTROLS && !(this.isScript && escaped === 'a')) return CONTROLS[escaped]
    if (escaped && NAME_CHARACTER.test(escaped) && !this.isScript) this.fail('invalid escape sequence', text)
    return (escaped ?? plain).codePointAt(0) as number
  }

  /** A property as JavaScript spells it. RE2 names a script with no `Script=`. */
  private property(text: string): string {
    const name = text.slice(2).replace(/[{}]/g, '')
    for (const spelling of [name, `Script=${name}`]) {
      try {
        return new RegExp(`${text.slice(0, 2)}{${spelling}}`, 'u').source
      } catch {}
    }
    return this.fail('invalid character class range', text)
  }
}

/** Text is read as Python reads it. A RegExp keeps JavaScript's meaning, in which `\w`, `\d` and `\b` know only ASCII. */
export function parsePattern(pattern: string | RegExp, flags = 0): Pattern {
  if (!Number.isInteger(flags) || flags & ~flagsIn('aimsux'))
    throw new ValueError(`Unknown regular expression flags: ${flags}`)
  const isScript = pattern instanceof RegExp
  if (!isScript && typeof pattern !== 'string') throw new TypeError('first argument must be string or compiled pattern')
  if (isScript && /[vy]/.test(pattern.flags))
    throw new NotImplementedError('The v and y flags of a RegExp are not supported')
  const parser = isScript
    ? new Parser(pattern.source, flags | flagsIn(pattern.flags), true)
    : new Parser(pattern, flags, false)
  return { root: parser.parse(), groups: parser.groups }
}
