// Missing lists, maps and structs in Arrow data. The engine reads them as empty ones.
import { type Data, DataType, type Field, MessageReader, type RecordBatch } from 'apache-arrow'
import type { NestedGaps } from './engine-types.ts'

export const isContainer = (type: DataType): boolean => !DataType.isDictionary(type) && type.children?.length > 0

const nodesOf = ({ type }: Field): boolean[] =>
  isContainer(type) ? [true, ...type.children.flatMap(nodesOf)] : [false]

/** Tells from the headers of a stream's batches, with nothing decompressed, whether a column has a missing container. */
export function hasGaps(stream: Iterable<Uint8Array>, fields: readonly Field[], position: number): boolean {
  const first = fields.slice(0, position).flatMap(nodesOf).length
  const nodes = nodesOf(fields[position])
  const reader = new MessageReader(stream)
  for (const message of reader) {
    reader.readMessageBody(message.bodyLength)
    if (!message.isRecordBatch()) continue
    const counts = message.header().nodes
    if (nodes.some((isWanted, i) => isWanted && counts[first + i].nullCount > 0)) return true
  }
  return false
}

/** Inside a list, a struct of plain fields is known to be missing by its fields. */
function hidesGaps({ type, children, nullCount }: Data): boolean {
  const isHidden = DataType.isStruct(type) ? children.some((child) => isContainer(child.type)) : isContainer(type)
  return (isHidden && nullCount > 0) || children.some(hidesGaps)
}

export function gapsOf(batches: Iterable<RecordBatch>, position: number): NestedGaps {
  const gaps: NestedGaps = { rows: new Map(), isInList: false }
  let start = 0
  const visit = (data: Data, place: string, parents: readonly Data[]): void => {
    if (!isContainer(data.type)) return
    for (let row = 0; data.nullCount > 0 && row < data.length; row++) {
      if (data.getValid(row) || !parents.every((parent) => parent.getValid(row))) continue
      if (!gaps.rows.get(place)?.push(start + row)) gaps.rows.set(place, [start + row])
    }
    if (!DataType.isStruct(data.type)) gaps.isInList ||= data.children.some(hidesGaps)
    else for (const [i, child] of data.children.entries()) visit(child, `${place}.${i}`, [...parents, data])
  }
  for (const { data } of batches) {
    visit(data.children[position], '', [])
    start += data.length
  }
  return gaps
}
