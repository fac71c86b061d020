// The words of the language of `query` and `eval`, which is a part of Python.
import { asFloat, narrowInteger } from '../../scalars.ts'
import type { Scalar } from '../../value.ts'

export type Token =
  | { readonly kind: 'value'; readonly text: ''; readonly value: Scalar }
  | { readonly kind: 'name' | 'quoted' | 'local' | 'symbol' | 'end'; readonly text: string }

export const invalidSyntax = (): SyntaxError => new SyntaxError('invalid syntax (<unknown>, line 1)')

const NAME = String.raw`[\p{ID_Start}_]\p{ID_Continue}*`
const DIGITS = String.raw`\d[\d_]*`
const FORMS = {
  space: String.raw`[ \t\r\f]+|\\\n|#[^\n]*`,
  text: `[rR]?(?:'''|"""|'|")`,
  based: String.raw`0[xX][\da-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+`,
  number: String.raw`(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:[eE][+-]?\d+)?`,
  name: NAME,
  local: `@${NAME}`,
  quoted: '`(?:[^`]|``)*`',
  symbol: String.raw`\*\*|//|<<|>>|[<>=!]=|[-+*/%&|^~<>=()[\]{}.,:\n]`,
}
const TOKEN = new RegExp(
  Object.entries(FORMS)
    .map(([name, form]) => `(?<${name}>${form})`)
    .join('|'),
  'uy',
)
const KEYWORDS = new Set(['and', 'or', 'not', 'in', 'is', 'if', 'else', 'for', 'lambda'])
const CONSTANTS: Readonly<Record<string, Scalar>> = { True: true, False: false, None: null }
const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
}

function unescaped(body: string): string {
  return body.replace(
    /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|\\([0-7]{1,3})|\\(.)/gs,
    (whole, hex, octal, letter) => {
      if (hex || octal) return String.fromCodePoint(hex ? Number.parseInt(hex.slice(1), 16) : Number.parseInt(octal, 8))
      return ESCAPES[letter] ?? whole
    },
  )
}

/** Where the closing quote of a text is. */
function closing(source: string, start: number, quote: string): number {
  for (let at = start; at < source.length; at += source[at] === '\\' ? 2 : 1)
    if (source.startsWith(quote, at)) return at
  throw new SyntaxError('unterminated string literal')
}

function numberOf(text: string, isBased: boolean): Scalar {
  const digits = text.replaceAll('_', '')
  if (/^0[xob]$/i.test(digits)) throw invalidSyntax()
  return isBased || /^\d+$/.test(digits) ? narrowInteger(BigInt(digits)) : asFloat(Number(digits))
}

/** A new line outside brackets is a symbol, which ends a statement. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = []
  const value = (scalar: Scalar) => tokens.push({ kind: 'value', text: '', value: scalar })
  let open = 0
  for (let at = 0; at < source.length; ) {
    TOKEN.lastIndex = at
    const found = TOKEN.exec(source)?.groups
    if (!found) throw invalidSyntax()
    at = TOKEN.lastIndex
    const { text, based, number, name, local, quoted, symbol } = found
    if (text) {
      const quote = text.replace(/r/i, '')
      const end = closing(source, at, quote)
      value(quote === text ? unescaped(source.slice(at, end)) : source.slice(at, end))
      at = end + quote.length
    } else if (based || number) value(numberOf(based ?? number, based !== undefined))
    else if (name && Object.hasOwn(CONSTANTS, name)) value(CONSTANTS[name])
    else if (name) tokens.push({ kind: KEYWORDS.has(name) ? 'symbol' : 'name', text: name })
    else if (local) tokens.push({ kind: 'local', text: local.slice(1) })
    else if (quoted) tokens.push({ kind: 'quoted', text: quoted.slice(1, -1).replaceAll('``', '`') })
    else if (symbol && (symbol !== '\n' || open === 0)) {
      open += Number('(['.includes(symbol)) - Number(')]'.includes(symbol))
      tokens.push({ kind: 'symbol', text: symbol })
    }
  }
  return [...tokens, { kind: 'end', text: '' }]
}
