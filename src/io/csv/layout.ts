// Which fields of a text table are which columns, and what they are called.
import { EmptyDataError, IndexError, ParserError, ValueError } from '../../plan/errors.ts'
import type { Header, Label } from '../../plan/frame.ts'
import { keyOf, repr, sameScalar } from '../../plan/scalars.ts'

export interface LayoutOptions {
  /** The rows that hold names. */
  readonly header: readonly number[]
  readonly names?: readonly Label[]
  readonly usecols?: readonly Label[] | ((label: Label) => boolean)
  readonly indexCol?: readonly Label[] | false
}

export interface Placed {
  readonly label: Label
  readonly position: number
  /** Its place among the named fields that are used. */
  readonly rank?: number
}

export interface Layout {
  readonly columns: readonly Placed[]
  readonly index: readonly Placed[]
  readonly header: Header
  /** Rows before the data. */
  readonly headRows: number
  /** Fields in a row. */
  readonly width: number
  /** Where the fields are that only a separator at the end of each row makes. */
  readonly unnamed: readonly number[]
}

type Fields = readonly string[]

/** Repeated names get a number, passing over those that other columns have. Blank ones are named last. */
function distinctNames(fields: Fields): string[] {
  const names = fields.map((field, i) => field || `Unnamed: ${i}`)
  const given = new Set(names)
  const counts = new Map<string, number>()
  const positions = [...names.keys()]
  for (const i of [...positions.filter((at) => fields[at]), ...positions.filter((at) => !fields[at])]) {
    const name = names[i]
    let count = counts.get(name) ?? 0
    while (count > 0 && given.has(`${name}.${count}`)) count++
    counts.set(name, count + 1)
    if (count > 0) names[i] = `${name}.${count}`
    given.add(names[i])
  }
  return names
}

function tupleLabels(rows: readonly Fields[]): Label[] {
  if (rows.some((fields) => fields.length !== rows[0].length))
    throw new ParserError('Header rows must have an equal number of columns.')
  const counts = new Map<string, number>()
  return rows[0].map((_, i) => {
    const parts = rows.map((fields, level) => fields[i] || `Unnamed: ${i}_level_${level}`)
    const count = counts.get(keyOf(parts)) ?? 0
    counts.set(keyOf(parts), count + 1)
    return count === 0 ? parts : [...parts.slice(0, -1), `${parts.at(-1)}.${count}`]
  })
}

function labelsOf(rows: readonly Fields[], { header, names }: LayoutOptions): readonly Label[] {
  if (names) {
    if (new Set(names.map(keyOf)).size < names.length) throw new ValueError('Duplicate names are not allowed.')
    return names
  }
  if (rows.length === 0) throw new EmptyDataError('No columns to parse from file')
  if (header.some((row) => row >= rows.length)) {
    const passed = header.length > 1 ? `[${header}], len of ${header.length},` : header[0]
    throw new ParserError(`Passed header=${passed} but only ${rows.length} lines in file`)
  }
  if (header.length === 0) return [...rows[0].keys()]
  return header.length === 1 ? distinctNames(rows[header[0]]) : tupleLabels(header.map((row) => rows[row]))
}

function used(all: readonly Placed[], usecols: NonNullable<LayoutOptions['usecols']>): Placed[] {
  if (typeof usecols === 'function') return all.filter(({ label }) => usecols(label))
  const areNumbers = usecols.every((key) => typeof key === 'number')
  if (!areNumbers && !usecols.every((key) => typeof key === 'string'))
    throw new ValueError("'usecols' must either be list-like of all strings, all unicode, all integers or a callable.")
  const keys: readonly Label[] = all.map(({ label }, i) => (areNumbers ? i : label))
  const [present, wanted] = [new Set(keys), new Set<Label>(usecols)]
  const absent = usecols.filter((key) => !present.has(key))
  if (absent.length > 0)
    throw new ValueError(`Usecols do not match columns, columns expected but not found: ${repr(absent)}`)
  return all.filter((_, i) => wanted.has(keys[i]))
}

function indexColumn(columns: readonly Placed[], key: Label): Placed {
  const found = typeof key === 'number' ? columns.at(key) : columns.find(({ label }) => sameScalar(label, key))
  if (found) return found
  throw typeof key === 'number' ? new IndexError('list index out of range') : new ValueError(`Index ${key} invalid`)
}

export function layoutOf(rows: readonly Fields[], options: LayoutOptions): Layout {
  const { header, names, usecols, indexCol } = options
  if (header.length > 1 && (names || usecols))
    throw new ValueError(`cannot specify ${names ? 'names' : 'usecols'} when specifying a multi-index header`)
  const labels = labelsOf(rows, options)
  let headRows = header.length > 0 ? Math.max(...header) + 1 : 0
  const data = rows.slice(headRows)
  // Where most rows match the names, a longer first one is a bad line, and no sign of an index.
  const matching = data.filter((fields) => fields.length === labels.length).length
  const isStray =
    !names && indexCol === undefined && matching > data.length / 2 && data[0].slice(labels.length).some(Boolean)
  const width = Math.max(
    labels.length,
    isStray ? 0 : (data[0]?.length ?? 0),
    names && header.length > 0 ? (rows[header[0]]?.length ?? 0) : 0,
  )
  // Fields beyond the names make an index, unless they are only a separator at the end of each row.
  const hasTrailingSeparator =
    !names && !indexCol && data.every((fields) => fields.slice(labels.length).every((field) => field === ''))
  const namesAreUsed = names && Array.isArray(usecols) && usecols.length === names.length
  const leading = indexCol === false || hasTrailingSeparator || namesAreUsed ? 0 : width - labels.length
  let columns: Placed[] = labels.map((label, i) => ({ label, position: leading + i }))
  if (namesAreUsed && usecols.every((key) => typeof key === 'number')) {
    const fields = Array.from({ length: width }, (_, position) => ({ label: null, position }))
    columns = used(fields, usecols).map(({ position }, i) => ({ label: names[i], position }))
  } else if (usecols) columns = used(columns, usecols)
  columns = columns.map((column, rank) => ({ ...column, rank }))
  let index: Placed[] = Array.from({ length: leading }, (_, position) => ({ label: null, position }))
  let levelNames: Label[] = header.length > 1 ? header.map(() => null) : [null]
  if (indexCol && leading > 0) {
    if (indexCol.length !== leading || indexCol.some((key) => typeof key !== 'number'))
      throw new ValueError(
        `Could not construct index. Requested to use ${indexCol.length} number of columns, but ${leading} left to parse.`,
      )
    const all = [...index, ...columns]
    const chosen = indexCol.map((key) => indexColumn(all, key).position)
    const rest = all.filter(({ position }) => !chosen.includes(position))
    index = chosen.map((position) => ({ label: null, position }))
    columns = columns.map((column, i) => ({ ...column, position: rest[i].position }))
  } else if (indexCol) {
    const chosen = indexCol.map((key) => indexColumn(columns, key))
    if (new Set(chosen).size < chosen.length) throw new ValueError('list.remove(x): x not in list')
    columns = columns.filter((column) => !chosen.includes(column))
    index = chosen.map((column) =>
      column.label === `Unnamed: ${column.position}` ? { ...column, label: null } : column,
    )
    if (header.length > 1) {
      // The index's names have a row of their own, and the names of the header's levels stand above them.
      const hasNames = data.length > 0 && columns.every(({ position }) => !data[0][position])
      levelNames = header.map((row) => rows[row][chosen[0]?.position] || null)
      index = chosen.map((column) => ({ ...column, label: (hasNames && data[0][column.position]) || null }))
      headRows += Number(hasNames)
    }
  }
  const mayBeLost = hasTrailingSeparator && indexCol === undefined && !usecols
  const unnamed = Array.from({ length: mayBeLost ? width - labels.length : 0 }, (_, i) => labels.length + i)
  return { columns, index, header: { names: levelNames }, headRows, width, unnamed }
}
