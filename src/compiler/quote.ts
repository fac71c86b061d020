// The one place where users' text and values become SQL.
import type { Literal, Settings } from '../plan/nodes.ts'
import type { DType, Stored } from '../plan/value.ts'

const ESCAPES: Readonly<Record<string, string>> = { '\0': '\\0', '\n': '\\n', '\r': '\\r', '\t': '\\t' }

function quoted(text: string, mark: string): string {
  const escaped = text.replace(/[\\'`\0\n\r\t]/g, (character) => {
    return ESCAPES[character] ?? (character === mark || character === '\\' ? `\\${character}` : character)
  })
  return `${mark}${escaped}${mark}`
}

export const quoteText = (text: string): string => quoted(text, "'")
export const quoteName = (name: string): string => quoted(name, '`')

/** A name after a table's alias and a dot, where no keyword can be mistaken for it. */
export const quoteField = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : quoteName(name))

export function quoteValue(value: Stored | null): string {
  if (value === null) return 'NULL'
  return typeof value === 'string' ? quoteText(value) : String(value).replace('Infinity', 'inf').replace('NaN', 'nan')
}

export function storageType(dtype: DType, nullable: boolean): string {
  return nullable ? `Nullable(${dtype.storage})` : dtype.storage
}

/** A structure argument for table functions, before it is quoted as text. */
export function structure(fields: readonly { name: string; type: string }[]): string {
  return fields.map(({ name, type }) => `${quoteName(name)} ${type}`).join(', ')
}

export function settingsClause(settings: Settings): string {
  const pairs = Object.entries(settings).map(([name, value]) => `${name} = ${quoteValue(value)}`)
  return pairs.length > 0 ? `SETTINGS ${pairs.join(', ')}` : ''
}

/** A number that the engine reads as a Float64. */
function floatText(value: Stored | null): string {
  const text = Object.is(value, -0) ? '-0' : quoteValue(value)
  return /^-?\d+$/.test(text) ? `${text}.` : text
}

export function quoteLiteral({ value, dtype, bare }: Literal): string {
  const write = dtype.kind === 'float' ? floatText : quoteValue
  if (Array.isArray(value)) {
    const items = `[${value.map(write).join(', ')}]`
    if (bare) return items
    const typed = (type: string) =>
      `CAST(${items}, ${quoteText(`Array(${value.includes(null) ? `Nullable(${type})` : type})`)})`
    if (dtype.kind !== 'datetime') return typed(dtype.storage)
    return `arrayMap(ticks -> reinterpret(ticks, ${quoteText(dtype.storage)}), ${typed('Int64')})`
  }
  if (value === null) return `CAST(NULL, ${quoteText(storageType(dtype, true))})`
  const text = write(value as Stored)
  if (bare || ['String', 'Bool', 'Float64'].includes(dtype.storage)) return text
  if (dtype.kind === 'datetime') return `reinterpret(toInt64(${text}), ${quoteText(dtype.storage)})`
  return `to${dtype.storage}(${text})`
}
