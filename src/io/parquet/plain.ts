// Parquet at its plainest, which several threads can write at once: no compression, and one page for each chunk.
import { closeSync, openSync, writevSync } from 'node:fs'
import { encodeStruct, fields, i32, i64, Kind, list, type Struct, struct, text, varint } from './thrift.ts'

const TYPES = { int32: 1, int64: 2, float64: 5, text: 6 }
export type Physical = keyof typeof TYPES

// From parquet.thrift, as are the ids of the fields.
const [DATA_PAGE, PLAIN, RLE, OPTIONAL, UNCOMPRESSED] = [0, 0, 3, 1, 0]
export const MAGIC = Buffer.from('PAR1')

/** The last bytes of a file: its footer, that one's length, and the magic word. */
export function endingOf(footer: Struct): Buffer {
  const encoded = encodeStruct(footer)
  const length = Buffer.alloc(4)
  length.writeUInt32LE(encoded.length)
  return Buffer.concat([encoded, length, MAGIC])
}

/** The pieces of a page. `present` has a bit for each row, unless all are, and `values` leaves out those that are not. */
export function plainPage(rows: number, present: Uint8Array | undefined, values: Uint8Array): Uint8Array[] {
  const run = present ? varint(2 * present.length + 1) : [...varint(2 * rows), 1]
  const levels = Buffer.from([0, 0, 0, 0, ...run])
  levels.writeUInt32LE(run.length + (present?.length ?? 0))
  const size = i32(levels.length + (present?.length ?? 0) + values.length)
  const contents = struct({ 1: i32(rows), 2: i32(PLAIN), 3: i32(RLE), 4: i32(RLE) })
  const header = encodeStruct(fields({ 1: i32(DATA_PAGE), 2: size, 3: size, 5: contents }))
  return present ? [header, levels, present, values] : [header, levels, values]
}

export interface RowGroup {
  readonly rows: number
  readonly offset: number
  /** The bytes of each column. */
  readonly sizes: readonly number[]
}

/** A file being written, as it can be sent to another thread. */
export interface PlainFile {
  readonly path: string
  /** Where the next row group goes. It is negative once the file is ended. */
  readonly end: BigInt64Array
}

const bytesIn = (pieces: readonly Uint8Array[]): number => pieces.reduce((sum, { length }) => sum + length, 0)

function writeAt(path: string, flags: string, pieces: readonly Uint8Array[], offset: number): void {
  const descriptor = openSync(path, flags)
  try {
    let [done, rest] = [0, pieces]
    // A write that runs out of room stops short, and only the next one fails.
    while (bytesIn(rest) > 0) {
      const written = writevSync(descriptor, rest, offset + done)
      done += written
      rest = written === bytesIn(rest) ? [] : [Buffer.concat(rest).subarray(written)]
    }
  } finally {
    closeSync(descriptor)
  }
}

export function startFile(path: string): PlainFile {
  writeAt(path, 'w', [MAGIC], 0)
  return { path, end: new BigInt64Array(new SharedArrayBuffer(8)).fill(BigInt(MAGIC.length)) }
}

/** Writes a page for each column. Only the groups that `endFile` lists are part of the table. */
export function addGroup({ path, end }: PlainFile, rows: number, pages: readonly Uint8Array[][]): RowGroup {
  const pieces = pages.flat()
  const offset = Number(Atomics.add(end, 0, BigInt(bytesIn(pieces))))
  if (offset > 0) writeAt(path, 'r+', pieces, offset)
  return { rows, offset, sizes: pages.map(bytesIn) }
}

export function endFile(
  { path, end }: PlainFile,
  columns: readonly { name: string; type: Physical }[],
  groups: readonly RowGroup[],
): void {
  const encodings = list(Kind.i32, [BigInt(PLAIN), BigInt(RLE)])
  const described = groups.map(({ rows, offset, sizes }) => {
    let next = offset
    const chunks = columns.map(({ name, type }, i) => {
      const [start, size] = [i64(next), i64(sizes[i])]
      next += sizes[i]
      const kind = {
        1: i32(TYPES[type]),
        2: encodings,
        3: list(Kind.binary, [Buffer.from(name)]),
        4: i32(UNCOMPRESSED),
      }
      return fields({ 2: start, 3: struct({ ...kind, 5: i64(rows), 6: size, 7: size, 9: start }) })
    })
    return fields({ 1: list(Kind.struct, chunks), 2: i64(next - offset), 3: i64(rows) })
  })
  const schema = [
    fields({ 4: text('schema'), 5: i32(columns.length) }),
    ...columns.map(({ name, type }) => fields({ 1: i32(TYPES[type]), 3: i32(OPTIONAL), 4: text(name) })),
  ]
  const total = i64(groups.reduce((sum, { rows }) => sum + rows, 0))
  const footer = fields({ 1: i32(1), 2: list(Kind.struct, schema), 3: total, 4: list(Kind.struct, described) })
  writeAt(path, 'r+', [endingOf(footer)], Number(Atomics.exchange(end, 0, -(2n ** 62n))))
}
