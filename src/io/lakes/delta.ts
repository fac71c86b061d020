// Delta tables: the log is replayed from its last checkpoint, to the files of one version.
import { FileNotFoundError, NotImplementedError, ValueError } from '../../plan/errors.ts'
import type { Frame } from '../../plan/frame.ts'
import { repr } from '../../plan/scalars.ts'
import { decoding } from '../errors.ts'
import type { Address } from '../remote/address.ts'
import type { TypedOptions } from '../typed-file.ts'
import { type DeletionVector, deletedRows } from './deletion-vectors.ts'
import { type Folder, folderAt, recordsOf, textOf } from './folder.ts'
import { innerFields, type LakeType, snapshotFrame } from './snapshot.ts'

interface FileAction {
  path: string | null
  size: number
  modificationTime: number
  partitionValues: Record<string, string | null>
  deletionVector?: DeletionVector | null
}

/** A line of the log, or a row of a checkpoint, where the actions that it is not have NULL fields. */
interface Action {
  add?: FileAction
  remove?: FileAction
  metaData?: { schemaString: string | null; partitionColumns: string[]; configuration?: Record<string, string> }
  protocol?: { minReaderVersion: number | null; readerFeatures?: string[] }
}

const TEXT = 'Nullable(String)'
const VECTOR = `storageType ${TEXT}, pathOrInlineDv ${TEXT}, offset Nullable(Int32), sizeInBytes Int32, cardinality Int64`
const CHECKPOINT = [
  `add Tuple(path ${TEXT}, size Int64, modificationTime Int64, partitionValues Map(String, ${TEXT}), deletionVector Tuple(${VECTOR}))`,
  `metaData Tuple(schemaString ${TEXT}, partitionColumns Array(String), configuration Map(String, String))`,
  'protocol Tuple(minReaderVersion Nullable(Int32), readerFeatures Array(String))',
  `sidecar Tuple(path ${TEXT})`,
].join()

const FEATURES =
  /^(columnMapping|deletionVectors|timestampNtz|typeWidening|vacuumProtocolCheck|v2Checkpoint|variantType)(-preview)?$/
const PHYSICAL_NAME = 'delta.columnMapping.physicalName'
const LOG = '_delta_log'
const DAY_MS = 86_400_000

/** The newest checkpoint up to a version that has all of its parts. */
function checkpointIn(names: readonly string[], version: number): { at: number; names: string[] } {
  const found = new Map<string, string[]>()
  for (const name of names) {
    const [, at, kind, total = '1'] =
      /^(\d{20})\.checkpoint(\.\d{10}\.(\d{10})|\.[\da-f-]{36})?\.(parquet|json)$/.exec(name) ?? []
    const key = `${at} ${Number(total)} ${kind?.includes('-') ? kind : ''}`
    if (Number(at) <= version) found.set(key, [...(found.get(key) ?? []), name])
  }
  const [key, parts = []] = [...found].findLast(([each, { length }]) => length === Number(each.split(' ')[1])) ?? []
  return { at: key ? Number.parseInt(key, 10) : -1, names: parts }
}

function actionsIn(folder: Folder, names: readonly string[]): Action[] {
  const files = folder.open(names.map((name) => `${LOG}/${name}`))
  const actions: (Action & { sidecar?: { path: string | null } })[] = names[0]?.endsWith('.parquet')
    ? recordsOf(files, 'Parquet', CHECKPOINT)
    : files.flatMap((file) =>
        decoding(file.path, 'Delta log', () =>
          textOf(file)
            .split('\n')
            .flatMap((line) => (line.trim() ? [JSON.parse(line)] : [])),
        ),
      )
  const sidecars = actions.flatMap(({ sidecar }) =>
    sidecar?.path ? [`_sidecars/${sidecar.path.split('/').at(-1)}`] : [],
  )
  return sidecars.length > 0 ? actions.concat(actionsIn(folder, sidecars)) : actions
}

function actionsUpTo(folder: Folder, asked: number | undefined): Action[] {
  const names = folder.list(LOG).sort()
  const commits = names.filter((name) => /^\d{20}\.json$/.test(name))
  if (commits.length === 0)
    throw new FileNotFoundError(`${repr(folder.name)} is not a Delta table: it has no ${LOG}/*.json`)
  const newest = Number.parseInt(commits[commits.length - 1], 10)
  const version = asked ?? newest
  const checkpoint = checkpointIn(names, version)
  const later = commits.filter(
    (name) => Number.parseInt(name, 10) > checkpoint.at && Number.parseInt(name, 10) <= version,
  )
  if (later.length !== version - checkpoint.at)
    throw new ValueError(
      `The log of ${repr(folder.name)} does not hold all of version ${version}. Its newest is ${newest}.`,
    )
  // A checkpoint has no order of its own.
  const age = ({ add }: Action) => add?.modificationTime ?? 0
  return actionsIn(folder, checkpoint.names)
    .sort((a, b) => age(a) - age(b))
    .concat(actionsIn(folder, later))
}

const vectorOf = ({ deletionVector }: FileAction) => (deletionVector?.storageType ? deletionVector : undefined)

/** A file is removed and added again, in either order, when its deletion vector changes. */
function liveFiles(actions: readonly Action[]): FileAction[] {
  const files = new Map<string, FileAction | undefined>()
  const vectorId = (action: FileAction | undefined) =>
    action && `${vectorOf(action)?.pathOrInlineDv} ${vectorOf(action)?.offset ?? 0}`
  for (const { add, remove } of actions) {
    if (add?.path) files.set(decodeURIComponent(add.path), add)
    const removed = remove?.path && decodeURIComponent(remove.path)
    if (removed && vectorId(files.get(removed)) === vectorId(remove)) files.set(removed, undefined)
  }
  return [...files.values()].filter((file) => file !== undefined)
}

/** Delta's names ignore case. */
const valueUnder = (values: FileAction['partitionValues'], name: string) =>
  Object.entries(values).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1]

/** A partition's value as the engine reads it. */
function partitionText(text: string | null | undefined, type: LakeType): string | null {
  if (!text) return null
  if (type === 'date') return String(Date.parse(text) / DAY_MS)
  return String(type).startsWith('timestamp') ? text.replace('T', ' ').replace(/Z$/, '') : text
}

export function readDelta(address: Address, version: number | undefined, options: TypedOptions): Frame {
  const folder = folderAt(address)
  const actions = actionsUpTo(folder, version)
  const { protocol } = actions.findLast((action) => action.protocol?.minReaderVersion) ?? {}
  const { metaData } = actions.findLast((action) => action.metaData?.schemaString) ?? {}
  if (!protocol || !metaData) throw new ValueError(`The log of ${repr(folder.name)} does not describe the table`)
  const unknown =
    Number(protocol.minReaderVersion) > 3
      ? 'a newer protocol'
      : protocol.readerFeatures?.find((name) => !FEATURES.test(name))
  if (unknown) throw new NotImplementedError(`${repr(folder.name)} needs ${unknown}, which is not supported`)
  const mapping = metaData.configuration?.['delta.columnMapping.mode'] ?? 'none'
  const { fields } = JSON.parse(metaData.schemaString as string) as {
    fields: { name: string; type: LakeType; metadata: Record<string, never> }[]
  }
  const columns = fields.map(({ name, type, metadata }) => ({
    name,
    type,
    id: mapping === 'id' ? metadata['delta.columnMapping.id'] : undefined,
    stored: [mapping === 'none' ? name : metadata[PHYSICAL_NAME]],
    ignoresCase: true,
    reusesNames:
      mapping !== 'none' && innerFields(type).some(([, field]) => field.metadata?.[PHYSICAL_NAME] !== field.name),
    isInstant: type === 'timestamp',
  }))
  const keys = columns.filter(({ name }) =>
    metaData.partitionColumns.some((key) => key.toLowerCase() === name.toLowerCase()),
  )
  const live = liveFiles(actions)
  const deleted = deletedRows(folder, live.map(vectorOf))
  const files = folder.open(
    live.map(({ path }) => decodeURIComponent(path as string)),
    live.map(({ size }) => size),
  )
  const data = files.map((file, i) => ({
    file,
    partition: new Map(
      keys.map(({ name, stored, type }) => [name, partitionText(valueUnder(live[i].partitionValues, stored[0]), type)]),
    ),
    deletedRows: deleted[i],
  }))
  return snapshotFrame(`read_delta(${repr(folder.name)})`, columns, data, options)
}
