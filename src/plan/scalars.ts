import { Float, type Scalar, TypedScalar } from './value.ts'

class NAType {
  toString(): string {
    return '<NA>'
  }

  toJSON(): null {
    return null
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return '<NA>'
  }
}

/** The missing value of the nullable dtypes. */
export const NA = new NAType()

/** Tells whether a user's value means missing. */
export function isMissingValue(value: unknown): boolean {
  return value === null || value === undefined || value === NA || Number.isNaN(value)
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false
  const prototype = Object.getPrototypeOf(value)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}

/** `Array.isArray` that narrows read-only arrays. */
export const isTuple = (value: unknown): value is readonly Scalar[] => Array.isArray(value)

/** An integer as users see it: a number when that is exact. */
export function narrowInteger(value: bigint): number | bigint {
  const number = Number(value)
  return Number.isSafeInteger(number) ? number : value
}

export const isInteger = (value: unknown): value is number | bigint =>
  typeof value === 'bigint' || Number.isSafeInteger(value)

/** Marks a number as a float where it could pass for an integer. */
export const asFloat = (value: number): number | Float => (Number.isSafeInteger(value) ? new Float(value) : value)

/** Text that is the same for equal values, for use in sets and maps. */
export function keyOf(value: Scalar): string {
  if (typeof value === 'string') return `s${value}`
  if (value instanceof Float) return keyOf(value.value)
  if (value instanceof TypedScalar) return `x${value.family}|${value.rank}`
  if (isTuple(value)) return JSON.stringify(value.map(keyOf))
  if (value !== null && typeof value === 'object') return `o${keyOf(Object.entries(value))}`
  return `v${value}`
}

export function sameScalar(a: Scalar, b: Scalar): boolean {
  return a === b || (typeof a !== 'string' && typeof b !== 'string' && keyOf(a) === keyOf(b))
}

/** Python's order of values. Missing goes last, and numbers go before text, as when pandas sorts labels. */
export function compareScalars(a: Scalar, b: Scalar): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null)
  if (isTuple(a) && isTuple(b)) {
    const orders = a.slice(0, b.length).map((item, i) => compareScalars(item, b[i]))
    return orders.find((order) => order !== 0) ?? a.length - b.length
  }
  const [x, y] = [a, b].map((value) => (value instanceof TypedScalar ? value.rank : value.valueOf()))
  // Code points, not the UTF-16 units that `<` compares.
  if (typeof x === 'string' && typeof y === 'string') return Buffer.compare(Buffer.from(x), Buffer.from(y))
  if (typeof x === 'string' || typeof y === 'string') return typeof x === 'string' ? 1 : -1
  return x < y ? -1 : Number(x > y)
}

/** Python's `repr` of a float. */
export function floatRepr(value: number): string {
  if (Number.isNaN(value)) return 'nan'
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf'
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0'
  const size = Math.abs(value)
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2')
  return Number.isInteger(value) ? `${value}.0` : String(value)
}

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', ' ': ' ' }

function textRepr(text: string): string {
  const escaped = text.replace(/[\\\p{C}\p{Z}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0
    const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8]
    return ESCAPES[character] ?? `\\${letter}${code.toString(16).padStart(width, '0')}`
  })
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`
}

/** Python's `repr`. Arrays show as lists; `labelRepr` shows them as tuples. */
export function repr(value: unknown): string {
  if (typeof value === 'string') return textRepr(value)
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (value === null || value === undefined) return 'None'
  if (value instanceof Float || (typeof value === 'number' && !isInteger(value))) return floatRepr(Number(value))
  if (value instanceof TypedScalar) return value.repr()
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`
  if (!isPlainObject(value)) return String(value)
  const entries = Object.entries(value).map(([key, item]) => `${repr(key)}: ${repr(item)}`)
  return `{${entries.join(', ')}}`
}

export function labelRepr(label: Scalar): string {
  if (!isTuple(label)) return repr(label)
  return `(${label.map(labelRepr).join(', ')}${label.length === 1 ? ',' : ''})`
}

/** Python's `str` of a label. */
export function labelText(label: Scalar): string {
  return typeof label === 'string' || label instanceof TypedScalar ? label.toString() : labelRepr(label)
}

/** The name of a value's Python type, for error messages. */
export function typeName(value: unknown): string {
  if (value === null || value === undefined) return 'NoneType'
  if (isInteger(value)) return 'int'
  if (typeof value === 'number' || value instanceof Float) return 'float'
  if (typeof value !== 'object') return { string: 'str', boolean: 'bool' }[typeof value as string] ?? typeof value
  if (Array.isArray(value)) return 'list'
  return isPlainObject(value) || value instanceof Map ? 'dict' : value.constructor.name
}

/** Python's `round` to a whole number. */
export const roundHalfEven = (value: number): number =>
  Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value)
