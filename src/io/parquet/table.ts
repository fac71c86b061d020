// Parquet files as one source, whether they are on a disk or on a server.

import { basename, dirname, join } from 'node:path'
import { quoteName, structure } from '../../compiler/quote.ts'
import { memoryBudget } from '../../engine/connection.ts'
import type { StableFile } from '../../engine/files.ts'
import { INT64, STR } from '../../plan/dtypes.ts'
import { fragment, joined, keyword, literalArray } from '../../plan/expr.ts'
import type { Scan, Source, SourceField, Template } from '../../plan/nodes.ts'
import { scan } from '../../plan/relation.ts'
import { STREAMING } from '../../runtime/look.ts'
import { acquireAll } from '../input.ts'
import { checkUnchanged, RemoteFile, stemOf } from '../remote/file.ts'
import { acquireRemote, pathOf, remoteCall, remoteSettings } from '../remote/table.ts'
import { excerptOf } from './excerpt.ts'

export interface Part {
  readonly file: StableFile
  readonly rowCount: number
  /** Its row groups take a few megabytes, so reading far ahead would only touch more memory. */
  readonly hasSmallGroups?: boolean
  /** Its `FILE_NUMBER`, when that is not its position. */
  readonly number?: number
  /** What this file calls each field that it has, when fields go by other names. */
  readonly names?: ReadonlyMap<string, string>
  /** The text of fields that have one value in all of its rows, and are not stored. */
  readonly constants?: ReadonlyMap<string, string | null>
}

/** Tells which part a row is from. */
export const FILE_NUMBER: SourceField = { name: '_file_number', type: 'Int64' }

type Table = Pick<Source, 'table' | 'rowNumber' | 'inOrder' | 'skipsRows'>
type Placed = Part & { readonly number: number; readonly start: number }

const isRemote = (file: StableFile): file is RemoteFile => file instanceof RemoteFile
const columnList = (fields: readonly SourceField[]): string => structure(fields) || '_none Nullable(Int8)'
const localCall = (path: string, columns: string): Template => fragment`file(${path}, Parquet, ${columns})`

export function oneFile(file: string | RemoteFile): Table {
  return {
    table: (fields) =>
      typeof file === 'string' ? localCall(file, columnList(fields)) : remoteCall([file], columnList(fields)),
    rowNumber: '_row_number',
    skipsRows: true,
    inOrder: { input_format_parquet_preserve_order: 1, parallelize_output_from_storages: 0 },
  }
}

/** Reads files that are alike in one call, and numbers each row from where its file starts. */
function selectFrom(parts: readonly Placed[], fields: readonly SourceField[]): Template {
  const files = parts.map(({ file }) => file)
  const remote = files.filter(isRemote)
  const keys = remote.length > 0 ? remote.map(pathOf) : files.map(({ link }) => basename(link))
  const virtual = keyword(remote.length > 0 ? '_part._path' : '_part._file')
  const ordinals = literalArray(
    keys.map((_, i) => i + 1),
    INT64,
  )
  const ordinal =
    parts.length > 1
      ? fragment`transform(CAST(${virtual}, 'String'), ${literalArray(keys, STR)}, ${ordinals}, toInt64(0))`
      : 1
  const numbers = (of: (part: Placed) => number) => fragment`${literalArray(parts.map(of), INT64)}[${ordinal}]`
  const [{ names, constants }] = parts
  const stored: SourceField[] = []
  const outputs = fields.map((field) => {
    if (field === FILE_NUMBER) return numbers(({ number }) => number)
    if (constants?.has(field.name)) {
      const texts = literalArray(
        parts.map((part) => part.constants?.get(field.name) ?? null),
        STR,
      )
      return fragment`CAST(${texts}[${ordinal}], ${field.type})`
    }
    // The engine fills a column that a file lacks with missing values.
    const name = names?.get(field.name) ?? field.name
    stored.push({ ...field, name })
    return keyword(`_part.${quoteName(name)}`)
  })
  const list = outputs.map((output, i) => fragment`${output} AS ${keyword(quoteName(fields[i].name))}`)
  const pattern = () => join(dirname(files[0].link), keys.length > 1 ? `{${keys}}` : keys[0])
  const from = remote.length > 0 ? remoteCall(remote, columnList(stored)) : localCall(pattern(), columnList(stored))
  // Should the engine spell a name otherwise, its rows must not be numbered from 0.
  const row = fragment`${numbers(({ start }) => start)} + _part._row_number + throwIf(${ordinal} = 0, 'A file has an unknown name')`
  return fragment`SELECT ${[...list, fragment`${row} AS _row`]} FROM ${from} AS _part`
}

// In one call, whose address lists them.
const MAX_OBJECTS = 500

function manyFiles(parts: readonly Part[]): Table {
  if (parts.length === 0)
    return {
      table: (fields) => fragment`null(${columnList([...fields, { name: '_row', type: 'Int64' }])})`,
      rowNumber: '_row',
    }
  const groups = new Map<string, Placed[]>()
  let start = 0
  // Rows are told apart by their file's name, so one that is listed twice is read by two calls.
  const counts = new Map<string, number>()
  const repeats = (url: string) => counts.set(url, (counts.get(url) ?? 0) + 1).get(url)
  parts.forEach((part, number) => {
    const where = isRemote(part.file)
      ? [stemOf(part.file), repeats(part.file.target.url), Math.floor(number / MAX_OBJECTS)]
      : []
    const key = JSON.stringify([where, [...(part.names ?? [])]])
    const placed = { number, ...part, start }
    if (!groups.get(key)?.push(placed)) groups.set(key, [placed])
    start += part.rowCount
  })
  const table = (fields: readonly SourceField[]) => {
    const distinct = [...new Map(fields.map((field) => [field.name, field])).values()]
    return fragment`(${joined(
      [...groups.values()].map((group) => selectFrom(group, distinct)),
      ' UNION ALL ',
    )})`
  }
  return { table, rowNumber: '_row' }
}

// Merging a few long sorted runs is twice as fast as merging many short ones.
const LONG_BLOCKS = { input_format_parquet_max_block_size: 2 ** 20, input_format_parquet_prefer_block_bytes: 2 ** 27 }
// Fewer rows are decoded in a few milliseconds.
const MIN_SKIPPED_ROWS = 100_000

/** Only the files, or the row groups of one file, that hold some rows. */
function excerpt(
  description: string,
  parts: readonly Part[],
  from: number,
  to: number,
): ReturnType<NonNullable<Source['excerpt']>> {
  let [next, start] = [0, 0]
  const needed = parts.map((part) => {
    next += part.rowCount
    if (next <= from) start = next
    return next > from && next - part.rowCount < to ? part : undefined
  })
  const [only, ...others] = needed.filter((part) => part !== undefined)
  const mayCut = only && others.length === 0 && !isRemote(only.file) && from - start >= MIN_SKIPPED_ROWS
  const cut = mayCut ? excerptOf(only.file, from - start, Math.min(to - start, only.rowCount)) : undefined
  if (!only || (!cut && others.length + 1 === parts.length)) return undefined
  const kept = parts.flatMap((part, number) =>
    needed[number] ? [{ number, ...part, ...(cut && { file: cut.file, rowCount: cut.rowCount }) }] : [],
  )
  const source = sourceOfParts(description, kept, parts.length > 1)
  const { acquire } = source
  if (!cut) return { source, start }
  source.acquire = () => {
    cut.fill()
    return acquire?.() ?? (() => {})
  }
  return { source, start: start + cut.start }
}

export const scanOfParts = (description: string, parts: readonly Part[]): Scan =>
  scan(sourceOfParts(description, parts))

export function sourceOfParts(description: string, parts: readonly Part[], isAmongMany = false): Source {
  const files = parts.map(({ file }) => file)
  const remote = files.filter(isRemote)
  const local = files.filter((file) => !isRemote(file))
  const [first] = files
  return {
    description,
    ...(parts.length === 1 && !parts[0].names && !isAmongMany
      ? oneFile(isRemote(first) ? first : first.link)
      : manyFiles(parts)),
    rowCount: parts.reduce((sum, { rowCount }) => sum + rowCount, 0),
    // Filtering while decoding is a third slower unless the filter drops nearly every row.
    get settings() {
      return {
        optimize_move_to_prewhere: 0,
        ...(parts[0]?.hasSmallGroups && STREAMING),
        ...(remote.length > 0 && remoteSettings(remote)),
      }
    },
    ...(remote.length > 0 && { prepare: () => checkUnchanged(remote) }),
    acquire: () => acquireAll([...local, { acquire: () => acquireRemote(remote) }]),
    excerpt: (from, to) => excerpt(description, parts, from, to),
    get forSorting() {
      return memoryBudget() === null ? LONG_BLOCKS : undefined
    },
  }
}
