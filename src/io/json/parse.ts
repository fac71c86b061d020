// JSON.parse would round long integers, reorder keys such as "2" and "1", and refuse the NaN that Python writes.
import { ValueError } from '../../plan/errors.ts'
import { asFloat, narrowInteger } from '../../plan/scalars.ts'
import type { Float, Scalar } from '../../plan/value.ts'

export type Json = null | boolean | number | bigint | string | Float | Json[] | JsonObject
export type JsonObject = Map<string, Json>

export const MAX_DEPTH = 1000

const SPACE = /[ \t\r\n]*/y
const NUMBER = /-?\d+(\.\d+)?([eE][-+]?\d+)?/y
const WORDS: readonly (readonly [string, Json])[] = [
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', null],
  ['Infinity', Number.POSITIVE_INFINITY],
  ['-Infinity', Number.NEGATIVE_INFINITY],
]

class Parser {
  #at = 0

  constructor(
    private readonly text: string,
    private readonly where: () => string,
  ) {}

  whole(): Json {
    const value = this.#value(0)
    if (this.#peek() !== undefined)
      throw this.#error('Trailing data', '. For one object on each line, pass { lines: true }.')
    return value
  }

  #error(what: string, advice = ''): ValueError {
    return new ValueError(`${what} at character ${this.#at} of ${this.where()}${advice}`)
  }

  #peek(): string | undefined {
    if (this.text.charCodeAt(this.#at) <= 32) {
      SPACE.lastIndex = this.#at
      SPACE.test(this.text)
      this.#at = SPACE.lastIndex
    }
    return this.text[this.#at]
  }

  #takes(mark: string): boolean {
    const isNext = this.#peek() === mark
    if (isNext) this.#at++
    return isNext
  }

  #items(closer: string, depth: number, readItem: () => void): void {
    if (depth >= MAX_DEPTH) throw this.#error(`Nesting passes the limit of ${MAX_DEPTH} levels`)
    if (this.#takes(closer)) return
    do readItem()
    while (this.#takes(','))
    if (!this.#takes(closer)) throw this.#error(`Expected ',' or '${closer}'`)
  }

  #string(): string {
    if (!this.#takes('"')) throw this.#error(`Expected '"'`)
    const { text } = this
    const start = this.#at
    let isEscaped = false
    for (let code = text.charCodeAt(start); code !== 34; code = text.charCodeAt(this.#at)) {
      if (Number.isNaN(code)) throw this.#error(`Unmatched '"'`)
      isEscaped ||= code === 92
      this.#at += code === 92 ? 2 : 1
    }
    this.#at++
    try {
      return isEscaped ? JSON.parse(text.slice(start - 1, this.#at)) : text.slice(start, this.#at - 1)
    } catch {
      throw this.#error('Unrecognized escape sequence')
    }
  }

  #value(depth: number): Json {
    if (this.#peek() === '"') return this.#string()
    if (this.#takes('[')) {
      const items: Json[] = []
      this.#items(']', depth, () => items.push(this.#value(depth + 1)))
      return items
    }
    if (this.#takes('{')) {
      const entries: JsonObject = new Map()
      this.#items('}', depth, () => {
        const key = this.#string()
        if (!this.#takes(':')) throw this.#error("Expected ':'")
        entries.set(key, this.#value(depth + 1))
      })
      return entries
    }
    NUMBER.lastIndex = this.#at
    const number = NUMBER.exec(this.text)
    if (number) {
      this.#at = NUMBER.lastIndex
      if (number[1] || number[2]) return asFloat(Number(number[0]))
      return number[0].length < 16 ? Number(number[0]) + 0 : narrowInteger(BigInt(number[0]))
    }
    const word = WORDS.find(([spelling]) => this.text.startsWith(spelling, this.#at))
    if (!word) throw this.#error('Expected object or value')
    this.#at += word[0].length
    return word[1]
  }
}

/** `where` names the text in errors. */
export const parseJson = (text: string, where: () => string): Json => new Parser(text, where).whole()

export function toCell(value: Json): Scalar {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(toCell)
  return value instanceof Map ? Object.fromEntries([...value].map(([key, item]) => [key, toCell(item)])) : value
}
