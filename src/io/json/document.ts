// JSON in any of pandas' layouts, parsed in JavaScript.
import { constants } from 'node:buffer'
import type { StableFile } from '../../engine/files.ts'
import { MIXED, objectOf } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { type Frame, frameOfVectors, type Label } from '../../plan/frame.ts'
import { vectorOf } from '../../plan/infer.ts'
import { repr } from '../../plan/scalars.ts'
import { undecodable } from '../errors.ts'
import { checkWidth } from '../input.ts'
import { type Json, type JsonObject, parseJson, toCell } from './parse.ts'

export type Orient = 'columns' | 'index' | 'records' | 'split' | 'values' | 'table'

function* textOf(file: StableFile): Generator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  const decode = (chunk?: Buffer) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined })
    } catch {
      throw undecodable(file.path, 'utf-8')
    }
  }
  for (const chunk of file.chunks()) yield decode(chunk)
  yield decode()
}

export function parseDocument(file: StableFile): Json {
  if (file.size > constants.MAX_STRING_LENGTH)
    throw new ValueError(`${repr(file.path)} is over the limit of 512 MB for JSON that is not flat records or lines`)
  return parseJson([...textOf(file)].join(''), () => repr(file.path))
}

/** The value on each line that is not blank. */
export function* parseLines(file: StableFile): Generator<Json> {
  let [rest, number] = ['', 0]
  const where = () => `line ${number} of ${repr(file.path)}`
  for (const text of textOf(file)) {
    const lines = text.split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop() as string
    for (const line of lines) {
      number++
      if (number === 1 && line.trim() === '[')
        throw new ValueError(`${repr(file.path)} holds one array, not a value on each line. Leave out { lines: true }.`)
      if (line.trim()) yield parseJson(line, where)
    }
  }
  number++
  if (rest.trim()) yield parseJson(rest, where)
}

type Entries = ReadonlyMap<string | number, Json>

const isContainer = (value: Json): value is Json[] | JsonObject => Array.isArray(value) || value instanceof Map
const entriesOf = (value: Json): Entries =>
  value instanceof Map ? value : new Map((Array.isArray(value) ? value : [value]).entries())

function keysOf(parts: readonly Entries[]): (string | number)[] {
  const keys = new Set<string | number>()
  for (const part of parts) for (const key of part.keys()) keys.add(key)
  return [...keys]
}

function filled(label: Label, values: readonly (Json | undefined)[]) {
  const cells = values.map((value) => toCell(value ?? null))
  const vector = vectorOf(cells)
  // A key that is absent leaves NaN, and a null leaves None.
  const isAbsent = vector.dtype.na === 'None' && !values.includes(null)
  return { label, vector: isAbsent ? vectorOf(cells, objectOf(vector.dtype)) : vector }
}

function axis(labels: readonly Json[] | undefined) {
  if (!labels) return []
  const cells = labels.map(toCell)
  return [{ label: null, vector: cells.some(Array.isArray) ? vectorOf(cells, MIXED) : vectorOf(cells) }]
}

function fromRows(path: string, rows: readonly Json[], index?: readonly Json[], labels?: readonly Label[]): Frame {
  const parts = rows.map(entriesOf)
  const keys = rows.length === 0 && labels ? [...labels.keys()] : keysOf(parts)
  checkWidth(keys.length, path)
  if (labels && labels.length !== keys.length)
    throw new ValueError(`${labels.length} columns passed, passed data had ${keys.length} columns`)
  if (index && index.length !== rows.length)
    throw new ValueError(`Length of values (${rows.length}) does not match length of index (${index.length})`)
  const columns = keys.map((key, i) =>
    filled(
      labels ? labels[i] : key,
      parts.map((part) => part.get(key)),
    ),
  )
  return frameOfVectors(columns, axis(index), rows.length)
}

function fromColumns(path: string, columns: JsonObject): Frame {
  checkWidth(columns.size, path)
  const containers = [...columns.values()].filter(isContainer)
  if (containers.length === 0 && columns.size > 0)
    throw new ValueError('If using all scalar values, you must pass an index')
  const lists = containers.filter(Array.isArray)
  if (lists.length > 0 && lists.length < containers.length)
    throw new ValueError('Mixing dicts with non-Series may lead to ambiguous ordering.')
  if (lists.some((list) => list.length !== lists[0].length))
    throw new ValueError('All arrays must be of the same length')
  const keys = keysOf(containers.map(entriesOf))
  const fields = [...columns].map(([label, column]) => {
    const entries = isContainer(column) ? entriesOf(column) : undefined
    return filled(
      label,
      keys.map((key) => (entries ? entries.get(key) : column)),
    )
  })
  return frameOfVectors(fields, axis(lists.length > 0 ? undefined : keys), keys.length)
}

function splitParts(document: Json, allowed: readonly string[]): Record<string, Json[] | undefined> {
  if (!(document instanceof Map)) throw new ValueError("JSON with orient='split' must be an object")
  const unexpected = [...document.keys()].filter((key) => !allowed.includes(key))
  if (unexpected.length > 0) throw new ValueError(`JSON data had unexpected key(s): ${unexpected.join(', ')}`)
  return Object.fromEntries(document) as Record<string, Json[]>
}

export function frameOfJson(path: string, document: Json, orient: Orient): Frame {
  if (orient === 'split') {
    const { data = [], index, columns } = splitParts(document, ['columns', 'index', 'data'])
    return fromRows(path, data, index, columns?.map(toCell))
  }
  if (entriesOf(document).size === 0) return { ...frameOfVectors([]), header: { names: [null], range: true } }
  if (Array.isArray(document)) return fromRows(path, document)
  if (!(document instanceof Map)) throw new ValueError('DataFrame constructor not properly called!')
  return orient === 'index' ? fromRows(path, [...document.values()], [...document.keys()]) : fromColumns(path, document)
}

export function seriesOfJson(document: Json, orient: Orient): Frame {
  if (orient === 'split') {
    const { data = [], index, name } = splitParts(document, ['name', 'index', 'data'])
    return frameOfVectors([filled(toCell(name ?? null), data)], axis(index))
  }
  const index = document instanceof Map ? [...document.keys()] : undefined
  return frameOfVectors([filled(null, [...entriesOf(document).values()])], axis(index))
}
