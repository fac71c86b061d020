// Iceberg tables: from a metadata file, through a snapshot's manifests, to its data files.
import { FileNotFoundError, NotImplementedError, ValueError } from '../../plan/errors.ts'
import type { Frame } from '../../plan/frame.ts'
import { repr } from '../../plan/scalars.ts'
import { decompressed } from '../bytes.ts'
import { decoding } from '../errors.ts'
import { Address } from '../remote/address.ts'
import type { TypedOptions } from '../typed-file.ts'
import { type Folder, folderAt, recordsOf, textOf } from './folder.ts'
import { innerFields, type LakeColumn, type LakeType, snapshotFrame } from './snapshot.ts'

interface Schema {
  'schema-id'?: number
  fields: { id: number; name: string; type: LakeType; 'initial-default'?: unknown }[]
}

interface Metadata {
  location: string
  'table-uuid'?: string
  'format-version': number
  'current-schema-id'?: number
  'current-snapshot-id'?: string
  schema?: Schema
  schemas?: Schema[]
  snapshots?: { 'snapshot-id': string; 'schema-id'?: number; 'manifest-list'?: string; manifests?: string[] }[]
  'partition-specs'?: { fields: { 'source-id': number; transform: string }[] }[]
  properties?: Record<string, string>
}

interface Entry {
  status: number
  'data_file.content': number
  'data_file.file_path': string
  'data_file.file_format': string
  'data_file.file_size_in_bytes': number
}

const ENTRY =
  'status Int32, `data_file.content` Int32, `data_file.file_path` String, `data_file.file_format` String, `data_file.file_size_in_bytes` Int64'
const REMOVED = 2
const NO_SNAPSHOT = '-1'
const CONTENT = { data: 0, positionDeletes: 1 }
const METADATA_FILE = /^(.*)\/metadata\/([^/]+\.metadata\.json(\.gz)?)$/s

/** Only a catalog knows for sure. Without one, the table's hint counts, and else the highest number. */
function currentName(folder: Folder): string {
  const names = folder.list('metadata')
  const numbered = names.flatMap((name) => {
    const number = /^v?(\d+)\b.*\.metadata\.json(\.gz)?$/.exec(name)?.[1]
    return number ? [{ name, number: Number(number) }] : []
  })
  const hint = names.includes('version-hint.text') ? Number(textOf(folder.open(['metadata/version-hint.text'])[0])) : 0
  let number = hint || numbered.reduce((most, each) => Math.max(most, each.number), 0)
  // A writer commits the file first, and may fail before it moves the hint.
  while (names.some((name) => name.startsWith(`v${number + 1}.`) && /\.metadata\.json(\.gz)?$/.test(name))) number++
  const found = numbered.filter((each) => each.number === number).map(({ name }) => name)
  if (found.length === 0)
    throw new FileNotFoundError(`${repr(folder.name)} is not an Iceberg table: it has no metadata/*.metadata.json`)
  if (found.length > 1)
    throw new ValueError(
      `${repr(folder.name)} has several newest metadata files: ${repr(found)}. Pass the one that its catalog names.`,
    )
  // A table that was dropped and made again in the same folder starts again from the first number.
  const twice = numbered.sort((a, b) => a.number - b.number).find((each, i) => each.number === numbered[i + 1]?.number)
  const rivals = hint ? [] : numbered.filter((each) => each.number === twice?.number)
  if (new Set(rivals.map(({ name }) => readMetadata(folder, name)['table-uuid'])).size > 1)
    throw new ValueError(`${repr(folder.name)} holds several tables. Pass the metadata file that its catalog names.`)
  return found[0]
}

function readMetadata(folder: Folder, name: string): Metadata {
  const file = decompressed(folder.open([`metadata/${name}`])[0], /\.gz\b/.test(name) ? 'gzip' : null)
  // A number could not hold these.
  const parse = () => JSON.parse(textOf(file).replace(/((?<!\\)"[\w-]*snapshot-id"\s*:\s*)(-?\d+)/g, '$1"$2"'))
  return decoding(file.path, 'table metadata', parse)
}

function columnsOf(metadata: Metadata, schemaId: number | undefined): LakeColumn[] {
  const schema = metadata.schemas?.find((each) => each['schema-id'] === schemaId) ?? metadata.schema
  const mapping: { 'field-id': number; names: string[] }[] = JSON.parse(
    metadata.properties?.['schema.name-mapping.default'] ?? '[]',
  )
  const keys = metadata['partition-specs']?.flatMap(({ fields }) =>
    fields.filter(({ transform }) => transform === 'identity'),
  )
  function reusesNames(id: number, type: LakeType): boolean {
    const ids = new Map(innerFields(type).map(([path, field]) => [path, field.id]))
    const earlier = (metadata.schemas ?? []).filter((other) => Number(other['schema-id']) < Number(schemaId))
    return earlier
      .flatMap(({ fields }) => (ids.size > 0 ? innerFields(fields.find((field) => field.id === id)?.type) : []))
      .some(([path, field]) => ids.has(path) && ids.get(path) !== field.id)
  }
  return (schema?.fields ?? []).map(({ id, name, type, 'initial-default': initial }) => ({
    id,
    name,
    type,
    stored: mapping.find((field) => field['field-id'] === id)?.names ?? [name],
    reusesNames: reusesNames(id, type),
    isInstant: String(type).startsWith('timestamptz'),
    mustBeStored:
      (initial ?? null) !== null || keys?.some((key) => key['source-id'] === id)
        ? 'takes its values in some files from a default or a partition'
        : undefined,
  }))
}

export function readIceberg(address: Address, snapshotId: string | undefined, options: TypedOptions): Frame {
  const [, root = address.text, given] = METADATA_FILE.exec(address.text) ?? []
  const folder = folderAt(new Address(root, address.options))
  const metadata = readMetadata(folder, given ?? currentName(folder))
  if (!(metadata['format-version'] <= 3))
    throw new NotImplementedError(
      `${repr(folder.name)} has Iceberg's format version ${metadata['format-version']}, and 3 is the newest supported`,
    )
  const wanted = snapshotId ?? metadata['current-snapshot-id'] ?? NO_SNAPSHOT
  const snapshot = metadata.snapshots?.find((each) => each['snapshot-id'] === wanted)
  if (!snapshot && (snapshotId || wanted !== NO_SNAPSHOT)) throw new ValueError(`Snapshot not found: ${wanted}`)
  // Paths are whole addresses, so those of a table that was copied still name the old place.
  const home = `${metadata.location.replace(/\/$/, '')}/`
  const here = (path: string) => (path.startsWith(home) ? path.slice(home.length) : path)
  const avro = <Row>(paths: readonly string[], columns: string) =>
    recordsOf<Row>(folder.open(paths.map(here)), 'Avro', columns, { input_format_avro_allow_missing_fields: 1 })
  const list = snapshot?.['manifest-list']
  const manifests = list
    ? avro<{ manifest_path: string }>([list], 'manifest_path String').map((row) => row.manifest_path)
    : (snapshot?.manifests ?? [])
  const entries = avro<Entry>(manifests, ENTRY).filter(({ status }) => status !== REMOVED)
  for (const { 'data_file.content': content, 'data_file.file_format': format } of entries) {
    const what =
      content > CONTENT.positionDeletes ? 'equality deletes' : format.toUpperCase() !== 'PARQUET' && `${format} files`
    if (what)
      throw new NotImplementedError(
        `${repr(folder.name)} has ${what}, which are not supported. Compact it into Parquet files.`,
      )
  }
  const [data, deletes] = Object.values(CONTENT).map((kind) =>
    entries.filter((entry) => entry['data_file.content'] === kind),
  )
  const pathOf = (entry: Entry) => entry['data_file.file_path']
  const deleted = new Map(data.map((entry) => [pathOf(entry), [] as number[]]))
  const deleteFiles = folder.open(deletes.map(pathOf).map(here))
  for (const { file_path, pos } of recordsOf<{ file_path: string; pos: number }>(
    deleteFiles,
    'Parquet',
    'file_path String, pos Int64',
  ))
    deleted.get(file_path)?.push(pos)
  const files = folder.open(
    data.map(pathOf).map(here),
    data.map((entry) => entry['data_file.file_size_in_bytes']),
  )
  return snapshotFrame(
    `read_iceberg(${repr(folder.name)})`,
    columnsOf(metadata, (snapshotId ? snapshot?.['schema-id'] : undefined) ?? metadata['current-schema-id']),
    files.map((file, i) => ({ file, deletedRows: deleted.get(pathOf(data[i])) })),
    options,
  )
}
