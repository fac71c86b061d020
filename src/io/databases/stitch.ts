// Parquet files of one schema as one file, with no page decoded. They must have no page indexes or Bloom filters.
import { appendFileSync, closeSync, openSync, readSync, statSync } from 'node:fs'
import { CHUNK, editFooter, FILE, METADATA, ROW_GROUP, TAIL_BYTES } from '../parquet/footer.ts'
import { i64, itemsAt, Kind, list, numberAt, type Struct, structAt, ThriftReader } from '../parquet/thrift.ts'

// A group's offset and ordinal, which are optional.
const PLACE_OF_GROUP = [5, 7]

function shift(parent: Struct, id: number, bytes: number): void {
  if (numberAt(parent, id) > 0) parent.set(id, i64(numberAt(parent, id) + bytes))
}

export class Stitcher {
  readonly #groups: Struct[] = []
  #size = 0
  // Reused, since fresh memory costs more than the copying.
  #buffer = Buffer.alloc(0)
  #lastFooter?: Buffer

  constructor(private readonly path: string) {}

  #read(piece: string): Buffer {
    const { size } = statSync(piece)
    if (this.#buffer.length < size) this.#buffer = Buffer.allocUnsafe(2 * size)
    const descriptor = openSync(piece, 'r')
    try {
      for (let done = 0; done < size; ) done += readSync(descriptor, this.#buffer, done, size - done, done)
    } finally {
      closeSync(descriptor)
    }
    return this.#buffer.subarray(0, size)
  }

  add(piece: string): void {
    const bytes = this.#read(piece)
    const end = bytes.length - TAIL_BYTES - bytes.readUInt32LE(bytes.length - TAIL_BYTES)
    this.#lastFooter = Buffer.from(bytes.subarray(end))
    for (const group of itemsAt(new ThriftReader(this.#lastFooter).struct(), FILE.rowGroups)) {
      for (const id of PLACE_OF_GROUP) group.delete(id)
      for (const chunk of itemsAt(group, ROW_GROUP.chunks)) {
        shift(chunk, CHUNK.offset, this.#size)
        for (const id of [METADATA.dataPage, METADATA.dictionaryPage])
          shift(structAt(chunk, CHUNK.metadata), id, this.#size)
      }
      this.#groups.push(group)
    }
    appendFileSync(this.path, bytes.subarray(0, end))
    this.#size += end
  }

  /** Ends the file, after at least one piece, and gives its number of rows. */
  finish(): number {
    const rows = this.#groups.reduce((sum, group) => sum + numberAt(group, ROW_GROUP.rows), 0)
    appendFileSync(this.path, this.#lastFooter as Buffer)
    editFooter(this.path, (footer) => {
      footer.set(FILE.rowGroups, list(Kind.struct, this.#groups)).set(FILE.rows, i64(rows))
      return undefined
    })
    return rows
  }
}
