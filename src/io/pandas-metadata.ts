// The JSON in which pandas records a frame's index, labels and dtypes in Parquet and Arrow files.
import { isObject } from '../plan/dtypes.ts'
import { type Header, type Label, PLAIN_HEADER } from '../plan/frame.ts'
import { vectorOf } from '../plan/infer.ts'
import { asFloat, isTuple, labelRepr, labelText } from '../plan/scalars.ts'
import { Timestamp } from '../plan/time/timestamp.ts'
import type { DType } from '../plan/value.ts'

export interface PandasColumn {
  readonly name: string | number | null
  readonly field_name?: string | null
  readonly pandas_type: string
  readonly numpy_type: string
  readonly metadata: { timezone?: string; ordered?: boolean; num_categories?: number } | null
}

export interface PandasRange {
  readonly kind: 'range'
  readonly name: string | number | null
  readonly start: number
  readonly stop: number
  readonly step: number
}

export interface PandasMetadata {
  readonly index_columns: readonly (string | PandasRange)[]
  readonly column_indexes?: readonly PandasColumn[]
  readonly columns: readonly PandasColumn[]
}

export const parsePandas = (json: string | undefined): PandasMetadata | undefined =>
  json ? JSON.parse(json) : undefined

function typedLabel(text: string, { numpy_type: type }: PandasColumn): Label {
  if (/^u?int/.test(type) && /^-?\d+$/.test(text)) return Number(text)
  if (type.startsWith('float') && !Number.isNaN(Number(text))) return asFloat(Number(text))
  if (type === 'bool') return text === 'True'
  return type.startsWith('datetime64') && /^\d{4}-/.test(text) ? Timestamp.parse(text) : text
}

const ESCAPED: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' }

/** The parts of a tuple of texts, from Python's `repr`. */
function tupleParts(text: string): string[] {
  const items = text.slice(1, -1).match(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,\s]+/g) ?? []
  return items.map((item) =>
    /^['"]/.test(item) ? item.slice(1, -1).replace(/\\(.)/g, (_, letter) => ESCAPED[letter] ?? letter) : item,
  )
}

/** Files hold every label as text. This gives them their types and levels back. */
export function labelReader(pandas: PandasMetadata | undefined): { read: (text: string) => Label; header: Header } {
  const levels = pandas?.column_indexes ?? []
  if (levels.length === 0) return { read: (text) => text, header: PLAIN_HEADER }
  const read = (text: string): Label => {
    if (levels.length === 1) return typedLabel(text, levels[0])
    const parts = text.startsWith('(') ? tupleParts(text) : [text]
    return levels.map((level, i) => typedLabel(parts[i] ?? '', level))
  }
  return { read, header: { names: levels.map((level) => level.name) } }
}

export const fieldName = (label: Label): string => (isTuple(label) ? labelRepr(label.map(labelText)) : labelText(label))

export function describeColumn(name: Label, field_name: string | null, dtype: DType): PandasColumn {
  const described = (pandas_type: string, numpy_type = dtype.name, metadata: PandasColumn['metadata'] = null) => ({
    name: name === null || typeof name === 'number' ? name : fieldName(name),
    field_name,
    pandas_type,
    numpy_type,
    metadata,
  })
  if (dtype.kind === 'category')
    return described('categorical', 'int32', { num_categories: dtype.categories.length, ordered: dtype.ordered })
  if (dtype.kind === 'datetime') {
    const plain = `datetime64[${dtype.unit}]`
    return dtype.tz ? described('datetimetz', plain, { timezone: arrowZone(dtype.tz) }) : described('datetime', plain)
  }
  if (dtype.kind === 'str') return described('unicode')
  return described(['int', 'float', 'bool'].includes(dtype.kind) ? dtype.storage.toLowerCase() : 'object')
}

export const arrowZone = (zone: string): string => zone.replace(/^UTC(?=[+-])/, '')

export function describeLabels(labels: readonly Label[], { names }: Header): PandasColumn[] {
  return names.map((name, level) => {
    const { dtype } = vectorOf(labels.map((label) => (names.length > 1 ? (label as Label[])[level] : label)))
    const described = describeColumn(name, name === null ? null : fieldName(name), dtype)
    return isObject(dtype) ? { ...described, pandas_type: 'unicode' } : described
  })
}
