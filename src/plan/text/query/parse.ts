// Reads the expressions of `query` and `eval`. Runs of operators are flat lists, so only nesting makes the tree deep.
import { NotImplementedError, ValueError } from '../../errors.ts'
import type { Scalar } from '../../value.ts'
import { invalidSyntax, type Token, tokenize } from './tokens.ts'

export type Trailer =
  | { readonly type: 'attribute'; readonly name: string }
  | { readonly type: 'call'; readonly args: readonly Term[]; readonly keywords: readonly (readonly [string, Term])[] }
  | { readonly type: 'item'; readonly key: Term }
  | { readonly type: 'slice'; readonly bounds: readonly Term[] }

export type Steps = readonly (readonly [operator: string, operand: Term])[]

export type Term =
  | { readonly type: 'value'; readonly value: Scalar }
  | { readonly type: 'name' | 'local'; readonly name: string }
  | { readonly type: 'list'; readonly items: readonly Term[] }
  | { readonly type: 'unary'; readonly operator: string; readonly operand: Term }
  | { readonly type: 'operators' | 'comparisons'; readonly first: Term; readonly steps: Steps }
  | { readonly type: 'path'; readonly first: Term; readonly trailers: readonly Trailer[] }

export interface Statement {
  readonly target?: string
  readonly term: Term
}

const MAX_NESTING = 100
const NONE: Term = { type: 'value', value: null }
/** Python that the language leaves out, by the name that pandas refuses it under. */
const LEFT_OUT: Readonly<Record<string, string>> = {
  is: 'Is',
  if: 'IfExp',
  lambda: 'Lambda',
  '{': 'Dict',
  for: 'GeneratorExp',
  '<<': 'LShift',
  '>>': 'RShift',
}

class Parser {
  private at = 0
  private depth = 0

  constructor(
    private readonly tokens: readonly Token[],
    /** `&` and `|` bind as loosely as `and` and `or`. */
    private readonly looseBitwise: boolean,
  ) {}

  statements(): Statement[] {
    const statements: Statement[] = []
    while (this.next.kind !== 'end') {
      if (this.take('\n')) continue
      statements.push(this.statement())
      if ((this.next as Token).kind !== 'end') this.expect('\n')
    }
    return statements
  }

  private get next(): Token {
    return this.tokens[this.at]
  }

  private isAt(symbol: string, ahead = 0): boolean {
    const token = this.tokens[this.at + ahead]
    return token?.kind === 'symbol' && token.text === symbol
  }

  private take(...symbols: string[]): string | undefined {
    const found = symbols.find((symbol) => this.isAt(symbol))
    if (found) this.at++
    return found
  }

  private unexpected(): Error {
    const name = this.next.kind === 'symbol' && LEFT_OUT[this.next.text]
    return name ? new NotImplementedError(`'${name}' nodes are not implemented`) : invalidSyntax()
  }

  private expect(symbol: string): void {
    if (!this.take(symbol)) throw this.unexpected()
  }

  private nested<T>(read: () => T): T {
    if (++this.depth > MAX_NESTING) throw new ValueError(`An expression can nest at most ${MAX_NESTING} levels deep`)
    const result = read()
    this.depth--
    return result
  }

  private statement(): Statement {
    const first = this.expression()
    if (!this.take('=')) return { term: first }
    if (first.type !== 'name') throw new SyntaxError('left hand side of an assignment must be a single name')
    const term = this.expression()
    if (this.isAt('=')) throw new SyntaxError('can only assign a single expression')
    return { target: first.name, term }
  }

  private run(operators: readonly string[], operand: () => Term): Term {
    const first = operand()
    const steps: [string, Term][] = []
    for (let operator = this.take(...operators); operator; operator = this.take(...operators))
      steps.push([operator, operand()])
    return steps.length > 0 ? { type: 'operators', first, steps } : first
  }

  private expression(): Term {
    const both = () => this.run(this.looseBitwise ? ['and', '&'] : ['and'], () => this.negation())
    return this.run(this.looseBitwise ? ['or', '|'] : ['or'], both)
  }

  private negation(): Term {
    return this.take('not')
      ? { type: 'unary', operator: '~', operand: this.nested(() => this.negation()) }
      : this.comparison()
  }

  private comparisonOperator(): string | undefined {
    if (!this.isAt('not') || !this.isAt('in', 1)) return this.take('==', '!=', '<', '<=', '>', '>=', 'in')
    this.at += 2
    return 'not in'
  }

  private comparison(): Term {
    const first = this.bitwise()
    const steps: [string, Term][] = []
    for (let operator = this.comparisonOperator(); operator; operator = this.comparisonOperator())
      steps.push([operator, this.bitwise()])
    return steps.length > 0 ? { type: 'comparisons', first, steps } : first
  }

  private bitwise(): Term {
    const product = () => this.run(['*', '/', '//', '%'], () => this.signed())
    const masked = () => this.run(this.looseBitwise ? [] : ['&'], () => this.run(['+', '-'], product))
    return this.run(this.looseBitwise ? [] : ['|'], () => this.run(['^'], masked))
  }

  private signed(): Term {
    const operator = this.take('-', '+', '~')
    if (operator) return { type: 'unary', operator, operand: this.nested(() => this.signed()) }
    const first = this.path()
    return this.take('**') ? { type: 'operators', first, steps: [['**', this.nested(() => this.signed())]] } : first
  }

  private path(): Term {
    const first = this.atom()
    const trailers: Trailer[] = []
    for (let opening = this.take('.', '(', '['); opening; opening = this.take('.', '(', '[')) {
      if (opening === '.') trailers.push({ type: 'attribute', name: this.name() })
      else trailers.push(this.nested(() => (opening === '(' ? this.call() : this.subscript())))
    }
    return trailers.length > 0 ? { type: 'path', first, trailers } : first
  }

  private name(): string {
    if (this.next.kind !== 'name' && this.next.kind !== 'quoted') throw this.unexpected()
    return this.tokens[this.at++].text
  }

  /** Reads items up to a closing bracket, and tells whether there was a comma. */
  private separated(close: string, item: () => void): boolean {
    let hasComma = false
    while (!this.take(close)) {
      item()
      if (this.take(',')) hasComma = true
      else if (!this.isAt(close)) throw this.unexpected()
    }
    return hasComma
  }

  private call(): Trailer {
    const args: Term[] = []
    const keywords: [string, Term][] = []
    this.separated(')', () => {
      if (this.isAt('=', 1)) {
        const name = this.name()
        this.at++
        keywords.push([name, this.expression()])
      } else if (keywords.length > 0) throw new SyntaxError('positional argument follows keyword argument')
      else args.push(this.expression())
    })
    return { type: 'call', args, keywords }
  }

  private subscript(): Trailer {
    const bound = () => (this.isAt(':') || this.isAt(']') ? NONE : this.expression())
    const bounds = [this.isAt(':') ? NONE : this.expression()]
    while (bounds.length < 3 && this.take(':')) bounds.push(bound())
    this.expect(']')
    return bounds.length === 1 ? { type: 'item', key: bounds[0] } : { type: 'slice', bounds }
  }

  private atom(): Term {
    const opening = this.take('(', '[')
    if (opening) {
      const items: Term[] = []
      const hasComma = this.nested(() =>
        this.separated(opening === '(' ? ')' : ']', () => items.push(this.expression())),
      )
      return opening === '(' && items.length === 1 && !hasComma ? items[0] : { type: 'list', items }
    }
    const token = this.next
    if (token.kind === 'symbol' || token.kind === 'end') throw this.unexpected()
    this.at++
    if (token.kind !== 'value') return { type: token.kind === 'local' ? 'local' : 'name', name: token.text }
    let { value } = token
    for (
      let next = this.next;
      typeof value === 'string' && next.kind === 'value' && typeof next.value === 'string';
      next = this.tokens[++this.at]
    )
      value += next.value
    return { type: 'value', value }
  }
}

export function parseStatements(source: string, looseBitwise = true): Statement[] {
  const statements = new Parser(tokenize(source), looseBitwise).statements()
  if (statements.length === 0) throw new ValueError('expr cannot be an empty string')
  if (statements.length > 1 && statements.some(({ target }) => target === undefined))
    throw new ValueError('Multi-line expressions are only valid if all expressions contain an assignment')
  return statements
}
