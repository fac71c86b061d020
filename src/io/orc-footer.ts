// What the engine overlooks in an ORC file: missing lists and maps, and which times are instants. Field numbers are those of orc_proto.proto.
import { appendFileSync, statSync, truncateSync } from 'node:fs'
import { inflateRawSync } from 'node:zlib'
import { readAt, type StableFile } from '../engine/files.ts'
import { DECOMPRESS } from './parquet/dictionary.ts'

import { varint } from './parquet/thrift.ts'

type Bytes = Pick<StableFile, 'read' | 'size'>

const POSTSCRIPT = { footerLength: 1, compression: 2, blockSize: 3 }
const FOOTER = { types: 4, statistics: 7 }
const TYPE = { kind: 1, subtypes: 2 }
const HAS_NULL = 10
const INSTANT_KIND = 18
const COLLECTION_KINDS = [10, 11]
const WIRE = { varint: 0, fixed64: 1, bytes: 2 }
const CHUNK_HEAD_BYTES = 3

const CODECS: Readonly<Record<number, (bytes: Uint8Array, blockSize: number) => Uint8Array>> = {
  1: (bytes) => inflateRawSync(bytes),
  2: (bytes) => DECOMPRESS.SNAPPY(bytes, new Cursor(bytes).varint()),
  4: DECOMPRESS.LZ4_RAW,
  5: DECOMPRESS.ZSTD,
}

class Cursor {
  at = 0

  constructor(private readonly bytes: Uint8Array) {}

  varint(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++] ?? 0
      value += (byte & 127) * scale
      if (byte < 128) return value
    }
  }

  take(length: number): Uint8Array {
    this.at += length
    return this.bytes.subarray(this.at - length, this.at)
  }
}

/** Every value of one field of a protobuf message. */
function valuesAt<T extends number | Uint8Array>(message: Uint8Array, field: number): T[] {
  const cursor = new Cursor(message)
  const values: T[] = []
  for (let tag = cursor.varint(); tag !== 0; tag = cursor.varint()) {
    const wire = tag & 7
    const value =
      wire === WIRE.varint
        ? cursor.varint()
        : cursor.take(wire === WIRE.bytes ? cursor.varint() : wire === WIRE.fixed64 ? 8 : 4)
    if (tag >> 3 === field) values.push(value as T)
  }
  return values
}

const numberAt = (message: Uint8Array, field: number): number => valuesAt<number>(message, field)[0] ?? 0

function tailOf(file: Bytes) {
  const [length] = file.read(file.size - 1, 1)
  const postscript = file.read(file.size - 1 - length, length)
  const [size, codec, blockSize] = Object.values(POSTSCRIPT).map((field) => numberAt(postscript, field))
  return { postscript, start: file.size - 1 - length - size, size, codec, blockSize }
}

function footerOf(file: Bytes): Uint8Array {
  const { start, size, codec, blockSize } = tailOf(file)
  const packed = file.read(start, size)
  if (codec === 0) return packed
  if (!CODECS[codec]) throw new Error('times and nested columns cannot be read under its compression')
  const chunks: Uint8Array[] = []
  for (const cursor = new Cursor(packed); cursor.at < size; ) {
    const head = Buffer.from(cursor.take(CHUNK_HEAD_BYTES)).readUIntLE(0, CHUNK_HEAD_BYTES)
    const chunk = cursor.take(head >> 1)
    chunks.push(head & 1 ? chunk : CODECS[codec](chunk, blockSize))
  }
  return Buffer.concat(chunks)
}

function subtypesOf(type: Uint8Array): number[] {
  return valuesAt(type, TYPE.subtypes).flatMap((value) => {
    if (typeof value === 'number') return [value]
    const ids: number[] = []
    for (const cursor = new Cursor(value); cursor.at < value.length; ) ids.push(cursor.varint())
    return ids
  })
}

export function hasMissingCollection(file: StableFile, position: number): boolean {
  const footer = footerOf(file)
  const types = valuesAt<Uint8Array>(footer, FOOTER.types)
  const statistics = valuesAt<Uint8Array>(footer, FOOTER.statistics)
  const hasGaps = (id: number): boolean =>
    (COLLECTION_KINDS.includes(numberAt(types[id], TYPE.kind)) &&
      id < statistics.length &&
      numberAt(statistics[id], HAS_NULL) === 1) ||
    subtypesOf(types[id]).some(hasGaps)
  return hasGaps(subtypesOf(types[0])[position])
}

function columnTypes(footer: Uint8Array): Uint8Array[] {
  const types = valuesAt<Uint8Array>(footer, FOOTER.types)
  return subtypesOf(types[0]).map((id) => types[id])
}

/** For each column, whether it holds instants rather than the readings of a clock. */
export const instantsIn = (file: StableFile): boolean[] =>
  columnTypes(footerOf(file)).map((type) => numberAt(type, TYPE.kind) === INSTANT_KIND)

/** Relabels some columns of times in a file that the engine wrote. In UTC, both kinds are stored alike. */
export function markInstants(path: string, positions: readonly number[]): void {
  const file = { size: statSync(path).size, read: (position: number, length: number) => readAt(path, position, length) }
  const { postscript, start, size, codec, blockSize } = tailOf(file)
  const footer = footerOf(file)
  const types = columnTypes(footer)
  // The kind is a type's first field, as the footer's length is the postscript's.
  for (const position of positions) types[position][1] = INSTANT_KIND
  const chunks = codec === 0 ? [footer] : []
  for (let at = 0; codec !== 0 && at < footer.length; at += blockSize) {
    const [head, chunk] = [Buffer.alloc(CHUNK_HEAD_BYTES), footer.subarray(at, at + blockSize)]
    head.writeUIntLE(2 * chunk.length + 1, 0, CHUNK_HEAD_BYTES)
    chunks.push(head, chunk)
  }
  const stored = Buffer.concat(chunks)
  const end = Buffer.from([postscript[0], ...varint(stored.length), ...postscript.subarray(1 + varint(size).length)])
  truncateSync(path, start)
  appendFileSync(path, Buffer.concat([stored, end, Buffer.of(end.length)]))
}
