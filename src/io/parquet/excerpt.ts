// Some row groups of a Parquet file as a file of their own. The engine cannot skip to a row, so it would decode all before them.

import { closeSync, openSync, writeSync } from 'node:fs'
import { ScratchFile, type StableFile } from '../../engine/files.ts'
import { CHUNK, FILE, METADATA, ROW_GROUP, TAIL_BYTES } from './footer.ts'
import { endingOf, MAGIC } from './plain.ts'
import { i64, itemsAt, Kind, list, numberAt, type Struct, structAt, ThriftReader } from './thrift.ts'

const MAX_COPIED_BYTES = 2 ** 28

export interface Excerpt {
  readonly file: StableFile
  /** The number, in the whole file, of its first row. */
  readonly start: number
  readonly rowCount: number
  /** Writes the file, the first time. */
  fill(): void
}

function bytesOf(chunk: Struct): [start: number, length: number] {
  const metadata = structAt(chunk, CHUNK.metadata)
  const data = numberAt(metadata, METADATA.dataPage)
  // Some writers give 0 for no dictionary.
  return [
    Math.min(numberAt(metadata, METADATA.dictionaryPage) || data, data),
    numberAt(metadata, METADATA.compressedSize),
  ]
}

/** The pages stay at their offsets, with holes between them, so the footer need only drop the other groups. */
function write(from: StableFile, to: string, footer: Struct, groups: Struct[], rowCount: number): void {
  const chunks = groups.flatMap((group) => itemsAt(group, ROW_GROUP.chunks))
  const descriptor = openSync(to, 'w')
  const put = (bytes: Buffer, position: number) => {
    for (let done = 0; done < bytes.length; )
      done += writeSync(descriptor, bytes, done, bytes.length - done, position + done)
  }
  try {
    put(MAGIC, 0)
    for (const chunk of chunks) {
      const [start, length] = bytesOf(chunk)
      put(from.read(start, length), start)
      for (const id of CHUNK.indexes) chunk.delete(id)
      for (const id of METADATA.bloomFilter) structAt(chunk, CHUNK.metadata).delete(id)
    }
    const kept = new Map(footer).set(FILE.rowGroups, list(Kind.struct, groups)).set(FILE.rows, i64(rowCount))
    put(endingOf(kept), from.size)
  } finally {
    closeSync(descriptor)
  }
}

const lastExcerpts = new WeakMap<StableFile, Excerpt>()

/** The groups that hold these rows, when copying them costs far less than decoding the rows before them. */
export function excerptOf(file: StableFile, from: number, to: number): Excerpt | undefined {
  const last = lastExcerpts.get(file)
  if (last && last.start <= from && to <= last.start + last.rowCount) return last
  const length = file.read(file.size - TAIL_BYTES, TAIL_BYTES).readUInt32LE()
  const footer = new ThriftReader(file.read(file.size - TAIL_BYTES - length, length)).struct()
  let [next, start, rowCount] = [0, 0, 0]
  const groups = itemsAt(footer, FILE.rowGroups).filter((group) => {
    const rows = numberAt(group, ROW_GROUP.rows)
    next += rows
    if (next <= from) start = next
    else if (next - rows < to) rowCount += rows
    return next > from && next - rows < to
  })
  const bytes = groups
    .flatMap((group) => itemsAt(group, ROW_GROUP.chunks))
    .reduce((sum, chunk) => sum + bytesOf(chunk)[1], 0)
  if (rowCount === 0 || start < 2 * rowCount || bytes > MAX_COPIED_BYTES) return undefined
  const copy = new ScratchFile(file.path)
  let isFilled = false
  const fill = () => {
    if (!isFilled) write(file, copy.link, footer, groups, rowCount)
    isFilled = true
  }
  lastExcerpts.set(file, { file: copy, start, rowCount, fill })
  return lastExcerpts.get(file)
}
