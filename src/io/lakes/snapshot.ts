// One version of an Iceberg or Delta table as a frame: its Parquet files, under the table's own schema.
import type { StableFile } from '../../engine/files.ts'
import { KeyError, NotImplementedError } from '../../plan/errors.ts'
import { deferred } from '../../plan/expr.ts'
import { type Frame, filterFrame, withColumns, withDefaultIndex } from '../../plan/frame.ts'
import { not } from '../../plan/functions/logic.ts'
import { isIn } from '../../plan/functions/tables.ts'
import { repr } from '../../plan/scalars.ts'
import { innerType, timestampType, tupleType } from '../arrow-schema.ts'
import { checkWidth } from '../input.ts'
import { mergedColumns } from '../parquet/read.ts'
import { type Footer, readFooter } from '../parquet/schema.ts'
import { scanOfParts } from '../parquet/table.ts'
import { type StoredColumn, type TypedOptions, typedFrame } from '../typed-file.ts'

export interface LakeField {
  readonly name: string
  readonly type: LakeType
  readonly id?: number
  readonly metadata?: Readonly<Record<string, unknown>>
}

/** A type as either format writes it in JSON. */
export type LakeType =
  | string
  | { type: 'struct'; fields: readonly LakeField[] }
  | { type: 'list' | 'array'; element?: LakeType; elementType?: LakeType }
  | { type: 'map'; key?: LakeType; value?: LakeType; keyType?: LakeType; valueType?: LakeType }

export interface LakeColumn {
  readonly name: string
  readonly type: LakeType
  /** Its number, which a rename keeps. */
  readonly id?: number
  /** Its names in files that have no such numbers. */
  readonly stored: readonly string[]
  readonly ignoresCase?: boolean
  /** One of its inner fields has a name that another once had. */
  readonly reusesNames?: boolean
  readonly isInstant: boolean
  /** Why a file may not lack it, if its rows would then not be missing. */
  readonly mustBeStored?: string
}

export interface DataFile {
  readonly file: StableFile
  /** Values that are not stored, by column. */
  readonly partition?: ReadonlyMap<string, string | null>
  readonly deletedRows?: readonly number[]
}

const PLAIN: Readonly<Record<string, string>> = {
  boolean: 'Bool',
  byte: 'Int8',
  short: 'Int16',
  int: 'Int32',
  integer: 'Int32',
  long: 'Int64',
  float: 'Float32',
  double: 'Float64',
  date: 'Days',
  time: 'Time',
  uuid: 'UUID',
  void: 'Nothing',
  unknown: 'Nothing',
}

const UNKNOWN = '?'

function engineType(type: LakeType | undefined): string {
  if (typeof type === 'object') {
    if (type.type === 'struct') return tupleType(type.fields.map((field) => [field.name, engineType(field.type)]))
    if (type.type !== 'map') return `Array(${innerType(engineType(type.element ?? type.elementType))})`
    return `Map(${engineType(type.key ?? type.keyType)}, ${innerType(engineType(type.value ?? type.valueType))})`
  }
  const [, name = '', details] = /^(\w+)(.*)$/.exec(type ?? '') ?? []
  if (name.startsWith('timestamp')) return timestampType(name.endsWith('_ns') ? 'ns' : 'us')
  if (name === 'decimal') return `Decimal${details.replace(/, */, ', ')}`
  return /^(string|binary|fixed|(var)?char)$/.test(name) ? 'String' : (PLAIN[name] ?? UNKNOWN)
}

const NAMES = /`(?:[^`\\]|\\.)*`/g
const fieldNames = (type: string): string => String(type.match(NAMES) ?? '')

/** The column as a file has it: by number where the file has numbers, and else by name. */
function storedIn({ columns }: Footer, { id, stored, ignoresCase }: LakeColumn): Footer['columns'][number] | undefined {
  if (id !== undefined && columns.some((column) => column.id !== undefined))
    return columns.find((column) => column.id === id)
  const exact = columns.find(({ name }) => stored.includes(name))
  return exact || !ignoresCase ? exact : columns.find(({ name }) => name.toLowerCase() === stored[0].toLowerCase())
}

/** The fields of the structs in a type, however deep, each under its path. */
export function innerFields(type: LakeType | undefined, path = ''): [path: string, field: LakeField][] {
  if (typeof type !== 'object') return []
  if (type.type === 'struct')
    return type.fields.flatMap((field) => {
      const own = `${path}.${JSON.stringify(field.name)}`
      return [[own, field], ...innerFields(field.type, own)]
    })
  const parts =
    type.type === 'map' ? [type.key ?? type.keyType, type.value ?? type.valueType] : [type.element ?? type.elementType]
  return parts.flatMap((part, i) => innerFields(part, `${path}.${i}`))
}

export function snapshotFrame(
  description: string,
  schema: readonly LakeColumn[],
  data: readonly DataFile[],
  options: TypedOptions,
): Frame {
  checkWidth(schema.length, description)
  const wanted = options.columns?.map((name) => {
    const column = schema.find((each) => each.name === name)
    if (!column) throw new KeyError(repr(`${description} has no column ${repr(name)}`))
    return column
  })
  const columns = (wanted ?? schema).map((column, i) => ({
    ...column,
    // Files are asked for this name when they lack the column, so it must be none of theirs.
    field: `clickframe_column_${i}`,
    engine: engineType(column.type),
  }))
  const problems = new Map<string, string>()
  for (const { name, engine } of columns)
    if (engine.replace(NAMES, '').includes(UNKNOWN)) problems.set(name, 'has a type that is not supported')
  const parts = data.map(({ file, partition }) => {
    const footer = readFooter(file)
    const names = new Map<string, string>()
    const constants = new Map<string, string | null>()
    const present = columns.flatMap((column): StoredColumn[] => {
      const { name, field, engine: type, mustBeStored } = column
      if (partition?.has(name)) {
        constants.set(field, partition.get(name) ?? null)
        return [{ name, type, hasNulls: partition.get(name) === null }]
      }
      const own = storedIn(footer, column)
      if (!own && mustBeStored) problems.set(name, mustBeStored)
      if (!own) return []
      if (column.reusesNames || fieldNames(own.type) !== fieldNames(type))
        problems.set(name, 'has inner fields that its files name otherwise')
      names.set(field, own.name)
      return [{ name, type, hasNulls: own.hasNulls, range: own.range, gaps: own.gaps }]
    })
    return { file, rowCount: footer.rowCount, names, constants, columns: present }
  })
  const files = data.map(({ file }) => file)
  const merged = new Map(mergedColumns(parts, files).map((column) => [column.name, column]))
  const stored = columns.map(({ name, field, engine, isInstant }): StoredColumn => {
    const type = problems.has(name) ? 'Nothing' : engine
    const absent = {
      hasNulls: parts.length > 0,
      gaps: () => ({ rows: new Map([['', [...Array(rowCount).keys()]]]), isInList: false }),
    }
    return { ...absent, ...merged.get(name), name, field, type, zone: isInstant ? 'UTC' : undefined }
  })
  const rowCount = parts.reduce((sum, part) => sum + part.rowCount, 0)
  const relation = scanOfParts(description, parts)
  const whole = typedFrame({ relation, columns: stored }, { masked: options.masked })
  const refusal = (name: string) => () => {
    throw new NotImplementedError(
      `Column ${repr(name)} of ${description} ${problems.get(name)}. Leave it out with { columns }.`,
    )
  }
  const frame = withColumns(
    whole,
    whole.columns.map((field, i) =>
      problems.has(columns[i].name) ? { ...field, expr: deferred(refusal(columns[i].name)) } : field,
    ),
  )
  let start = 0
  const deleted = data.flatMap(({ deletedRows = [] }, i) => {
    start += parts[i].rowCount
    return deletedRows.map((row) => start - parts[i].rowCount + row)
  })
  return deleted.length > 0 ? withDefaultIndex(filterFrame(frame, not(isIn(relation.key[0], deleted)))) : frame
}
