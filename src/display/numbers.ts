// Numbers as Python's format codes write them.
import { ValueError } from '../plan/errors.ts'
import { floatRepr, repr } from '../plan/scalars.ts'

const signOf = (value: number): string => (value < 0 || Object.is(value, -0) ? '-' : '')

/** JavaScript rounds an exact half up, and Python to even. `longer` shows whether this is one. */
function halfToEven(rounded: string, longer: string, extra: number): string {
  const isEvenHalf = new RegExp(`[02468]\\.?50{${extra - 1}}$`).test(longer)
  return isEvenHalf ? longer.slice(0, -extra).replace(/\.$/, '') : rounded
}

const EXTRA_DIGITS = 40

/** `%.{digits}f` */
export function fixed(value: number, digits: number): string {
  if (!Number.isFinite(value)) return floatRepr(value)
  const size = Math.abs(value)
  if (size >= 1e21) return `${BigInt(value)}${digits > 0 ? '.' : ''}${'0'.repeat(digits)}`
  const mayBeHalf = Number.isInteger(size * 2 ** (digits + 1))
  const rounded = size.toFixed(digits)
  return signOf(value) + (mayBeHalf ? halfToEven(rounded, size.toFixed(digits + 1), 1) : rounded)
}

/** `%.{digits}e` */
export function scientific(value: number, digits: number): string {
  if (!Number.isFinite(value)) return floatRepr(value)
  const size = Math.abs(value)
  const [[rounded, exponent], [longer]] = [digits, digits + EXTRA_DIGITS].map((n) => size.toExponential(n).split('e'))
  return `${signOf(value)}${halfToEven(rounded, longer, EXTRA_DIGITS)}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`
}

/** `%.{digits}g` */
export function general(value: number, digits = 6): string {
  if (!Number.isFinite(value)) return floatRepr(value)
  const significant = Math.max(digits, 1)
  const short = scientific(value, significant - 1)
  const exponent = Number(short.split('e')[1])
  const text = exponent < -4 || exponent >= significant ? short : fixed(value, significant - 1 - exponent)
  return text.replace(/(\.\d*?)0*(e|$)/, (_, kept, end) => (kept === '.' ? '' : kept) + end)
}

const CODES: Readonly<Record<string, (value: number, digits: number) => string>> = {
  f: fixed,
  e: scientific,
  g: general,
  d: (value) => fixed(Math.trunc(value), 0),
  '%': (value, digits) => `${fixed(value * 100, digits)}%`,
}

const SPEC =
  /^(?<align>[<>-])?(?<sign>[+ ])?(?<zero>0)?(?<width>\d{1,3})?(?<group>[,_])?(?:\.(?<digits>[1-5]?\d))?(?<code>[fFeEgGd%])?$/

/** A format such as `,.2f`: what follows the colon in Python's `{:,.2f}`. */
export function numberSpec(spec: string): (value: number) => string {
  const parts = SPEC.exec(spec)?.groups
  if (!parts) throw new ValueError(`Invalid format specifier ${repr(spec)} for object of type 'float'`)
  const { align, sign = '', zero, width = 0, group, digits, code = digits ? 'g' : '' } = parts
  return (value) => {
    let text = code ? CODES[code.toLowerCase()](value, Number(digits ?? 6)) : floatRepr(value)
    if (/[FEG]/.test(code)) text = text.toUpperCase()
    if (group) text = text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, group))
    if (!text.startsWith('-')) text = sign + text
    if (zero) return text.replace(/(?=\d)/, '0'.repeat(Math.max(Number(width) - text.length, 0)))
    return align && align !== '>' ? text.padEnd(Number(width)) : text.padStart(Number(width))
  }
}

/** A callback as it is, or one made from text such as `%.2f` or `${:,.2f}`. */
export function numberFormat(format: string | ((value: number) => string)): (value: number) => string {
  if (typeof format === 'function') return (value) => String(format(value))
  if (typeof format !== 'string') throw new ValueError('float_format must be a string or callable')
  const braces = /\{0?(?::([^{}]*))?\}/.exec(format)
  const found = braces ?? /(?<!%)%([-+ \d.]*[fFeEgGd])/.exec(format)
  if (!found) throw new ValueError(`Invalid new-style format string ${repr(format)}`)
  const around = [format.slice(0, found.index), format.slice(found.index + found[0].length)]
  const [before, after] = around.map((text) => (braces ? text : text.replaceAll('%%', '%')))
  const write = numberSpec(found[1] ?? '')
  return (value) => before + write(value) + after
}
