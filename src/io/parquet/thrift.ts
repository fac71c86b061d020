// Thrift's compact protocol as a tree that keeps every field, so that a footer can be edited and written back.

export const Kind = { true: 1, false: 2, byte: 3, i16: 4, i32: 5, i64: 6, double: 7, binary: 8, list: 9, struct: 12 }

export interface List {
  readonly kind: number
  items: Value[]
}
/** Fields by id. A boolean field has its value in its kind. */
export type Struct = Map<number, readonly [kind: number, value: Value]>
export type Value = bigint | Uint8Array | List | Struct | null

export class ThriftReader {
  position = 0

  constructor(private readonly bytes: Uint8Array) {}

  struct(): Struct {
    const fields: Struct = new Map()
    for (let id = 0, head = this.#take(1)[0]; head !== 0; head = this.#take(1)[0]) {
      id = head >> 4 ? id + (head >> 4) : Number(this.#value(Kind.i16))
      const kind = head & 15
      fields.set(id, [kind, kind <= Kind.false ? null : this.#value(kind)])
    }
    return fields
  }

  #take(length: number): Uint8Array {
    this.position += length
    if (this.position > this.bytes.length) throw new RangeError('its metadata ends too early')
    return this.bytes.subarray(this.position - length, this.position)
  }

  #varint(): bigint {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
      const [byte] = this.#take(1)
      value |= BigInt(byte & 127) << shift
      if (byte < 128) return value
    }
  }

  #value(kind: number): Value {
    if (kind <= Kind.byte) return this.#take(1)
    if (kind === Kind.double) return this.#take(8)
    if (kind === Kind.binary) return this.#take(Number(this.#varint()))
    if (kind === Kind.struct) return this.struct()
    if (kind === Kind.list) {
      const [head] = this.#take(1)
      const length = head >> 4 === 15 ? Number(this.#varint()) : head >> 4
      return { kind: head & 15, items: Array.from({ length }, () => this.#value(head & 15)) }
    }
    const zigzag = this.#varint()
    return (zigzag >> 1n) ^ -(zigzag & 1n)
  }
}

export function varint(value: bigint | number): number[] {
  const rest = BigInt(value) >> 7n
  const low = Number(BigInt(value) & 127n)
  return rest > 0n ? [low | 128, ...varint(rest)] : [low]
}

export function encodeStruct(root: Struct): Buffer {
  const out: number[] = []
  const write = (kind: number, value: Value): void => {
    if (typeof value === 'bigint') out.push(...varint((value << 1n) ^ (value >> 63n)))
    else if (value instanceof Uint8Array) {
      if (kind === Kind.binary) out.push(...varint(value.length))
      for (const byte of value) out.push(byte)
    } else if (value instanceof Map) {
      let last = 0
      for (const [id, [fieldKind, field]] of [...value].sort(([a], [b]) => a - b)) {
        out.push(...(id - last <= 15 ? [((id - last) << 4) | fieldKind] : [fieldKind, ...varint(id * 2)]))
        write(fieldKind, field)
        last = id
      }
      out.push(0)
    } else if (value) {
      const { length } = value.items
      out.push(...(length < 15 ? [(length << 4) | value.kind] : [0xf0 | value.kind, ...varint(length)]))
      for (const item of value.items) write(value.kind, item)
    }
  }
  write(Kind.struct, root)
  return Buffer.from(out)
}

type Field = readonly [kind: number, value: Value]

export const i32 = (value: number): Field => [Kind.i32, BigInt(value)]
export const i64 = (value: number): Field => [Kind.i64, BigInt(value)]
export const flag = (value: boolean): Field => [value ? Kind.true : Kind.false, null]
export const text = (value: string): Field => [Kind.binary, Buffer.from(value)]
export const list = (kind: number, items: Value[]): Field => [Kind.list, { kind, items }]
export const fields = (byId: Record<number, Field>): Struct =>
  new Map(Object.entries(byId).map(([id, field]) => [Number(id), field]))
export const struct = (byId: Record<number, Field> = {}): Field => [Kind.struct, fields(byId)]

export const numberAt = (parent: Struct, id: number): number => Number(parent.get(id)?.[1] ?? 0)
export const structAt = (parent: Struct, id: number): Struct => parent.get(id)?.[1] as Struct
export const itemsAt = <T = Struct>(parent: Struct, id: number): T[] =>
  ((parent.get(id)?.[1] as List | undefined)?.items ?? []) as T[]
