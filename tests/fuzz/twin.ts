// Writes the TypeScript twin of a line of pandas code. It knows only the Python that steps.ts uses.

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\w+|[=!<>]=|\/\/|\*\*|\S/g
const CONSTANTS = { True: 'true', False: 'false', None: 'null' }
const INDEXERS = /\.(loc|iloc|at|iat)$/
/** From the loosest binding to the tightest. */
const OPERATORS = [
  { '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' },
  { '|': 'or' },
  { '^': 'xor' },
  { '&': 'and' },
  { '+': 'add', '-': 'sub' },
  { '*': 'mul', '/': 'div', '//': 'floordiv', '%': 'mod' },
  { '**': 'pow' },
]
const isLiteral = (text) => /^(-?[\d.e+]+|"(?:\\.|[^"\\])*"|'[^']*')$/.test(text)

class Translator {
  at = 0
  tokens

  constructor(code) {
    this.tokens = code.match(TOKEN)
  }

  peek = (ahead = 0) => this.tokens[this.at + ahead]
  next = () => this.tokens[this.at++]
  take = (token) => this.peek() === token && ++this.at > 0

  list(end, item = () => this.expression()) {
    const items = []
    while (!this.take(end)) {
      if (this.peek() === undefined) throw new Error(`Expected ${end} in ${this.tokens.join(' ')}`)
      items.push(item())
      this.take(',')
    }
    return items
  }

  statements() {
    const lines = []
    do lines.push(this.statement())
    while (this.take(';'))
    if (this.peek() !== undefined) throw new Error(`Unexpected ${this.peek()} in ${this.tokens.join(' ')}`)
    return lines.join('; ')
  }

  statement() {
    if (this.take('del')) return `delete ${this.next()}${this.next()}${this.list(']')}]`
    const target = this.expression()
    if (!this.take('=')) return target
    return /^\w+$/.test(target) ? `const ${target} = ${this.expression()}` : `${target} = ${this.expression()}`
  }

  expression(level = 0) {
    if (this.take('lambda')) return `(${this.list(':', this.next).join(', ')}) => ${this.expression()}`
    if (level === OPERATORS.length) return this.unary()
    let left = this.expression(level + 1)
    while (Object.hasOwn(OPERATORS[level], this.peek())) {
      const method = OPERATORS[level][this.next()]
      const right = this.expression(level + 1)
      left = isLiteral(left) ? `${right}.r${method}(${left})` : `${left}.${method}(${right})`
    }
    return left
  }

  unary() {
    if (this.take('await')) return `(await ${this.unary()})`
    if (this.take('~')) return `${this.unary()}.not()`
    if (this.take('-')) return /^\d/.test(this.peek()) ? `-${this.next()}` : `${this.unary()}.neg()`
    let text = this.atom()
    for (;;) {
      if (this.take('.')) text += `.${this.next()}`
      else if (this.take('(')) text = this.call(text)
      else if (this.take('[')) text = this.subscript(text)
      else return text
    }
  }

  atom() {
    const token = this.next()
    if (token === '[') return `[${this.list(']').join(', ')}]`
    if (token === '{') return this.dict()
    if (token !== '(') return CONSTANTS[token] ?? token
    const items = this.list(')')
    return items.length === 1 ? items[0] : `[${items.join(', ')}]`
  }

  dict() {
    const entries = this.list('}', () => [this.expression(), this.take(':') && this.expression()])
    // A plain object would put whole numbers first, in their own order.
    const isPlainKey = ([key]) => /^['"]/.test(key) || (entries.length === 1 && /^\d+$/.test(key))
    if (!entries.every(isPlainKey)) return `new Map([${entries.map((entry) => `[${entry.join(', ')}]`).join(', ')}])`
    return `{ ${entries.map((entry) => entry.join(': ')).join(', ')} }`
  }

  call(callee) {
    const [positional, keywords] = [[], []]
    this.list(')', () => {
      if (this.peek(1) !== '=') return positional.push(this.expression())
      const name = this.next()
      this.next()
      return keywords.push(`${name}: ${this.expression()}`)
    })
    if (callee === 'list') return positional[0]
    if (callee === 'len') return `${positional[0]}.length`
    if (keywords.length > 0) positional.push(`{ ${keywords.join(', ')} }`)
    return `${callee}(${positional.join(', ')})`
  }

  selector() {
    const parts = []
    do parts.push([':', ',', ']'].includes(this.peek()) ? 'null' : this.expression())
    while (this.take(':'))
    return parts.length === 1 ? parts[0] : `pd.slice(${parts.join(', ')})`
  }

  subscript(target) {
    const keys = this.list(']', () => this.selector()).join(', ')
    if (INDEXERS.test(target))
      return this.take('=') ? `${target}.set(${keys}, ${this.expression()})` : `${target}(${keys})`
    const isLabels = isLiteral(keys) || keys.startsWith('[')
    return isLabels && this.peek() !== '=' ? `${target}.get(${keys})` : `${target}[${keys}]`
  }
}

export const twin = (code) => new Translator(code).statements()

/** Leaves out what only our half has. */
export const plainPython = (code) => code.replace(/await |\.async\b/g, '').replaceAll('.collect()', '.copy()')
