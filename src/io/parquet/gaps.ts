// Missing lists, maps and structs, found in the definition levels. The engine reads them as empty ones.
import type { ColumnMetaData, SchemaTree } from 'hyparquet'
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js'
import type { StableFile } from '../../engine/files.ts'
import type { NestedGaps } from '../engine-types.ts'
import { decoding } from '../errors.ts'
import { DECOMPRESS, PAGE } from './dictionary.ts'
import { numberAt, structAt, ThriftReader } from './thrift.ts'

const DATA_PAGE = { values: 1, definitionBytes: 5, repetitionBytes: 6 }

/** The chunks of a column's leaves in one row group. */
export interface GroupChunks {
  readonly rows: number
  readonly chunks: readonly ColumnMetaData[]
}

interface Leaf {
  /** For each definition level below the highest: the place that it says is missing, if that is a container's. */
  readonly places: readonly (string | typeof IN_LIST | undefined)[]
  readonly repeats: number
}

const IN_LIST = Symbol('in a list')

const isCollection = ({ element }: SchemaTree): boolean =>
  /^(LIST|MAP)/.test(element.logical_type?.type ?? element.converted_type ?? '')

function leavesOf(node: SchemaTree, place: string, above: Leaf): Leaf[] {
  const { children, element } = node
  const isRepeated = element.repetition_type === 'REPEATED'
  // Inside a list, a struct of plain fields is known to be missing by its fields.
  const isHidden = isCollection(node) || children.some((child) => child.children.length > 0)
  const own =
    isRepeated || children.length === 0 ? undefined : above.repeats === 0 ? place : isHidden ? IN_LIST : undefined
  const leaf: Leaf = {
    places: element.repetition_type === 'REQUIRED' ? above.places : [...above.places, own],
    repeats: above.repeats + Number(isRepeated),
  }
  if (children.length === 0) return [leaf]
  // The first leaf tells for all that is above it.
  const told = { ...leaf, places: leaf.places.map(() => undefined) }
  return children.flatMap((child, i) => leavesOf(child, `${place}.${i}`, i === 0 ? leaf : told))
}

/** The repetition and definition levels of each page. */
function* levelsOf(file: StableFile, chunk: ColumnMetaData, { places, repeats }: Leaf): Generator<Uint8Array[]> {
  let rest: Uint8Array = file.read(
    Number(chunk.dictionary_page_offset || chunk.data_page_offset),
    Number(chunk.total_compressed_size),
  )
  while (rest.length > 0) {
    const thrift = new ThriftReader(rest)
    const header = thrift.struct()
    const end = thrift.position + numberAt(header, PAGE.compressedSize)
    const packed = rest.subarray(thrift.position, end)
    rest = rest.subarray(end)
    const isV2 = header.has(PAGE.dataV2)
    if (!isV2 && !header.has(PAGE.data)) continue
    const details = structAt(header, isV2 ? PAGE.dataV2 : PAGE.data)
    if (!isV2 && !DECOMPRESS[chunk.codec]) throw new Error(`nested columns cannot be read from ${chunk.codec} pages`)
    const bytes = isV2 ? packed : DECOMPRESS[chunk.codec](packed, numberAt(header, PAGE.size))
    const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 }
    const read = (highest: number, lengthField: number) => {
      const levels = new Uint8Array(numberAt(details, DATA_PAGE.values))
      const length = isV2 ? numberAt(details, lengthField) : undefined
      if (highest > 0) readRleBitPackedHybrid(reader, 32 - Math.clz32(highest), levels, length)
      return levels
    }
    yield [read(repeats, DATA_PAGE.repetitionBytes), read(places.length, DATA_PAGE.definitionBytes)]
  }
}

/** Pages are read only where the footer leaves room for a gap. */
export function gapsOf(file: StableFile, column: SchemaTree, groups: readonly GroupChunks[]): NestedGaps {
  const gaps: NestedGaps = { rows: new Map(), isInList: false }
  leavesOf(column, '', { places: [], repeats: 0 }).forEach((leaf, i) => {
    let start = 0
    for (const { rows, chunks } of groups) {
      let row = start - 1
      start += rows
      const counts = chunks[i].size_statistics?.definition_level_histogram
      const mayHaveGaps = leaf.places.some((place, level) => place !== undefined && counts?.[level] !== 0n)
      if (!mayHaveGaps || chunks[i].statistics?.null_count === 0n) continue
      decoding(file.path, 'Parquet', () => {
        for (const [repetitions, definitions] of levelsOf(file, chunks[i], leaf)) {
          for (let at = 0; at < definitions.length; at++) {
            if (repetitions[at] === 0) row++
            const place = leaf.places[definitions[at]]
            if (place === IN_LIST) gaps.isInList = true
            else if (place !== undefined && !gaps.rows.get(place)?.push(row)) gaps.rows.set(place, [row])
          }
        }
      })
    }
  })
  return gaps
}
