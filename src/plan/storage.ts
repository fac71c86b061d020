// How each dtype's values are held in the engine.
import { dtypeById, UNIT_DIGITS } from './dtypes.ts'
import { asFloat, floatRepr, isInteger, isTuple, keyOf, narrowInteger } from './scalars.ts'
import { Timedelta } from './time/timedelta.ts'
import { Timestamp } from './time/timestamp.ts'
import { type DType, type DTypeOf, Float, type Scalar, type Stored, type TimeUnit, TypedScalar } from './value.ts'

const codeTables = new WeakMap<readonly Scalar[], Map<string, number>>()

/** The code of a category, or `undefined` when the value is not one. */
export function codeOf(dtype: DTypeOf<'category'>, value: Scalar): number | undefined {
  let codes = codeTables.get(dtype.categories)
  if (!codes) {
    codes = new Map(dtype.categories.map((category, code) => [keyOf(category), code]))
    codeTables.set(dtype.categories, codes)
  }
  return codes.get(keyOf(value))
}

/** Nanoseconds in one tick of a unit. */
export const nanosPer = (unit: TimeUnit): bigint => 10n ** BigInt(9 - UNIT_DIGITS[unit])

/** The stored form of a value that the dtype can hold (see `fits`). */
export function toStored(value: Scalar, dtype: DType): Stored | null {
  if (value === null) return null
  switch (dtype.kind) {
    case 'int':
      return typeof value === 'bigint' ? value : Number(value)
    case 'float':
      return Number(value)
    case 'datetime':
    case 'timedelta': {
      const { rank } = value as Timestamp | Timedelta
      const step = nanosPer(dtype.unit)
      return rank / step - (rank % step < 0n ? 1n : 0n)
    }
    case 'category':
      return codeOf(dtype, value) ?? null
    case 'list':
      return `[${(value as Scalar[]).map((item) => itemJson(toStored(item, dtype.item)))}]`
    case 'mixed':
      return box(value)
    case 'typed':
      return (value as TypedScalar).stored
    default:
      return value as Stored
  }
}

function itemJson(item: Stored | null): string {
  if (typeof item === 'bigint') return String(item)
  return JSON.stringify(typeof item === 'number' && !Number.isFinite(item) ? floatRepr(item) : item)
}

export function fromStored(stored: Stored, dtype: DType): Scalar {
  switch (dtype.kind) {
    case 'bool':
      return Boolean(stored)
    case 'int':
      return typeof stored === 'number' ? stored : narrowInteger(BigInt(stored))
    case 'float':
      return typeof stored === 'string' ? parseFloatRepr(stored) : stored
    case 'datetime':
      return new Timestamp(BigInt(stored), dtype.unit, dtype.tz)
    case 'timedelta':
      return new Timedelta(BigInt(stored), dtype.unit)
    case 'category':
      return dtype.categories[Number(stored)]
    case 'list':
      return parseItems(String(stored), dtype.item).map((item) =>
        item === null ? null : selfDescribing(fromStored(item, dtype.item), dtype.item),
      )
    case 'mixed':
      return unbox(String(stored))
    case 'typed':
      return dtype.revive(stored)
    default:
      return stored
  }
}

function parseItems(json: string, item: DType): (Stored | null)[] {
  // JSON.parse would round integers past 2^53.
  return JSON.parse(item.kind === 'int' ? json.replace(/"?(-?\d{16,})"?/g, '"$1"') : json)
}

const parseFloatRepr = (text: string): number => Number(text.replace('inf', 'Infinity'))

/** A value that keeps its type when it leaves its column, to become a label or an `object` cell. */
export function selfDescribing(value: Scalar, dtype: DType): Scalar {
  if (dtype.kind === 'category') return selfDescribing(value, dtype.values)
  return dtype.kind === 'float' && typeof value === 'number' ? asFloat(value) : value
}

/**
 * A mixed value is one letter and a payload: `s` text, `i` integer, `f` float and `b` boolean, each as Python's `str`;
 * `l` a JSON array of mixed values; `o` a JSON array of keys and mixed values; `x` a dtype id, `|`, and a stored value.
 */
function box(value: Scalar): string | null {
  if (value === null) return null
  if (typeof value === 'string') return `s${value}`
  if (typeof value === 'boolean') return value ? 'bTrue' : 'bFalse'
  if (isInteger(value)) return `i${value}`
  if (typeof value === 'number' || value instanceof Float) return `f${floatRepr(Number(value))}`
  if (value instanceof TypedScalar) return `x${value.dtype.id}|${value.stored}`
  if (isTuple(value)) return `l${JSON.stringify(value.map(box))}`
  return `o${JSON.stringify(Object.entries(value).map(([key, item]) => [key, box(item)]))}`
}

function unbox(boxed: string | null): Scalar {
  if (boxed === null) return null
  const payload = boxed.slice(1)
  switch (boxed[0]) {
    case 's':
      return payload
    case 'b':
      return payload === 'True'
    case 'i':
      return narrowInteger(BigInt(payload))
    case 'f':
      return asFloat(parseFloatRepr(payload))
    case 'l':
      return JSON.parse(payload).map(unbox)
    case 'o':
      return Object.fromEntries(JSON.parse(payload).map(([key, item]: [string, string]) => [key, unbox(item)]))
    default: {
      const bar = payload.indexOf('|')
      return fromStored(payload.slice(bar + 1), dtypeById(payload.slice(0, bar)) as DType)
    }
  }
}
