import { keyOf, repr } from './scalars.ts'
import type { DType, DTypeOf, Scalar, TimeUnit } from './value.ts'

const known = new Map<string, DType>()

/** Gives the one object for a dtype, so that `===` compares them. Categories need `sameDType`. */
export function intern<T extends DType>(dtype: T): T {
  if (!known.has(dtype.id)) known.set(dtype.id, dtype)
  return known.get(dtype.id) as T
}

export function dtypeById(id: string): DType | undefined {
  return known.get(id)
}

const named = (name: string) => ({ name, id: name })
const capital = (name: string) => name.replace(/^(ui|i|f)/, (start) => start.toUpperCase())

export function intOf(bits: number, signed = true, masked = false): DTypeOf<'int'> {
  const name = `${signed ? '' : 'u'}int${bits}`
  const storage = capital(name)
  return intern({
    kind: 'int',
    ...named(masked ? storage : name),
    storage,
    bits,
    signed,
    na: masked ? '<NA>' : undefined,
  })
}

export function floatOf(bits: number, masked = false): DTypeOf<'float'> {
  const storage = `Float${bits}`
  return intern({
    kind: 'float',
    ...named(masked ? storage : `float${bits}`),
    storage,
    bits,
    na: masked ? '<NA>' : 'NaN',
  })
}

export const BOOL = intern<DType>({ kind: 'bool', ...named('bool'), storage: 'Bool' })
export const MASKED_BOOL = intern<DType>({ kind: 'bool', ...named('boolean'), storage: 'Bool', na: '<NA>' })
export const INT64 = intOf(64)
export const UINT64 = intOf(64, false)
export const FLOAT64 = floatOf(64)
export const STR = intern<DType>({ kind: 'str', ...named('str'), storage: 'String', na: 'NaN' })
export const MASKED_STR = intern<DType>({ kind: 'str', ...named('string'), storage: 'String', na: '<NA>' })
/** pandas' `object`, holding values of any type. */
export const MIXED = intern<DType>({ kind: 'mixed', name: 'object', id: 'mixed', storage: 'String', na: 'NaN' })

/** Decimal digits below the second. */
export const UNIT_DIGITS: Readonly<Record<TimeUnit, number>> = { s: 0, ms: 3, us: 6, ns: 9 }

export function finerUnit(a: TimeUnit, b: TimeUnit): TimeUnit {
  return UNIT_DIGITS[a] >= UNIT_DIGITS[b] ? a : b
}

/** The engine holds instants in UTC, and naive times as if they were UTC. Only the dtype knows the zone. */
export function datetimeOf(unit: TimeUnit, tz?: string): DTypeOf<'datetime'> {
  const name = `datetime64[${unit}${tz ? `, ${tz}` : ''}]`
  return intern({
    kind: 'datetime',
    ...named(name),
    storage: `DateTime64(${UNIT_DIGITS[unit]}, 'UTC')`,
    unit,
    tz,
    na: 'NaT',
  })
}

export function timedeltaOf(unit: TimeUnit): DTypeOf<'timedelta'> {
  return intern({ kind: 'timedelta', ...named(`timedelta64[${unit}]`), storage: 'Int64', unit, na: 'NaT' })
}

export function categoryOf(categories: readonly Scalar[], values: DType, ordered = false): DTypeOf<'category'> {
  return { kind: 'category', ...named('category'), storage: 'Int32', na: 'NaN', categories, values, ordered }
}

/** Items that JSON cannot hold are kept as mixed values. */
export function listOf(items: DType): DTypeOf<'list'> {
  const item = ['bool', 'int', 'float', 'str'].includes(items.kind) ? items : MIXED
  return intern({ kind: 'list', name: 'object', id: `list<${item.id}>`, storage: 'String', na: 'NaN', item })
}

/** pandas' `object`, holding values of one known dtype. `na` is the Python value that stands in its gaps. */
export function objectOf(dtype: DType, na: DType['na'] = 'NaN'): DType {
  if (dtype.kind === 'category') return objectOf(dtype.values, na)
  if (isObject(dtype) && dtype.na === na) return dtype
  const held = /^object<(.*), [^,]*>$/.exec(dtype.id)?.[1] ?? dtype.id
  return intern({ ...dtype, name: 'object', id: `object<${held}, ${na}>`, na })
}

export const isObject = (dtype: DType): boolean => dtype.name === 'object'
/** pandas' nullable dtypes, whose missing value is `pd.NA`. */
export const isMasked = (dtype: DType): boolean => dtype.na === '<NA>' && !isObject(dtype)
/** Numbers and booleans, as `numeric_only` counts them. */
export const isNumeric = (dtype: DType): boolean => holdsNumbers(dtype) && !isObject(dtype)
/** Like `isNumeric`, with `object` columns of numbers. */
export const holdsNumbers = ({ kind }: DType): boolean => kind === 'int' || kind === 'float' || kind === 'bool'

/** The nullable twin of a number, boolean or text dtype, or its plain twin when `masked` is false. */
export function withMask(dtype: DType, masked = true): DType {
  if (dtype.kind === 'int') return intOf(dtype.bits, dtype.signed, masked)
  if (dtype.kind === 'float') return floatOf(dtype.bits, masked)
  if (dtype.kind === 'bool') return masked ? MASKED_BOOL : BOOL
  if (dtype.kind === 'str') return masked ? MASKED_STR : STR
  return dtype
}

/** What a column becomes when it gains a missing value. */
export function withMissing(dtype: DType): DType {
  if (dtype.na) return dtype
  return dtype.kind === 'int' ? FLOAT64 : objectOf(dtype)
}

export function sameDType(a: DType, b: DType): boolean {
  if (a === b || a.kind !== 'category' || b.kind !== 'category') return a === b
  return a.ordered === b.ordered && keyOf(a.categories) === keyOf(b.categories)
}

/** NumPy's result type for two dtypes that hold numbers. */
export function promote(a: DType, b: DType): DType {
  return withMask(promotePlain(a, b), isMasked(a) || isMasked(b))
}

function promotePlain(a: DType, b: DType): DType {
  if (a.kind === 'int' && b.kind === 'int') {
    if (a.signed === b.signed) return intOf(Math.max(a.bits, b.bits), a.signed)
    const bits = Math.max(a.signed ? a.bits : a.bits * 2, b.signed ? b.bits : b.bits * 2)
    return bits > 64 ? FLOAT64 : intOf(bits)
  }
  if (a.kind === 'bool' || b.kind === 'bool') return a.kind === 'bool' ? b : a
  const fitsSingle = (dtype: DType) => 'bits' in dtype && dtype.bits <= (dtype.kind === 'float' ? 32 : 16)
  return floatOf(fitsSingle(a) && fitsSingle(b) ? 32 : 64)
}

/** The dtype that holds values of all the given ones, as `concat` picks it. */
export function commonDType(dtypes: readonly DType[]): DType {
  return dtypes.length === 0 ? MIXED : dtypes.reduce(commonOfTwo)
}

function commonOfTwo(a: DType, b: DType): DType {
  if (sameDType(a, b)) return a
  if (a.kind === 'category' && b.kind === 'category' && !a.ordered && !b.ordered) {
    const keys = new Set(a.categories.map(keyOf))
    if (keys.size === b.categories.length && b.categories.every((value) => keys.has(keyOf(value)))) return a
  }
  if (a.kind === 'category') return commonOfTwo(a.values, b)
  if (b.kind === 'category') return commonOfTwo(a, b.values)
  if (isObject(a) || isObject(b)) {
    const na = (isObject(a) ? a : b).na
    return objectOf(a, na) === objectOf(b, na) ? objectOf(a, na) : MIXED
  }
  if (isNumeric(a) && isNumeric(b) && (a.kind === 'bool') === (b.kind === 'bool')) return promote(a, b)
  if (a.kind === 'str' && b.kind === 'str') return MASKED_STR
  if (a.kind === 'datetime' && b.kind === 'datetime' && a.tz === b.tz)
    return datetimeOf(finerUnit(a.unit, b.unit), a.tz)
  if (a.kind === 'timedelta' && b.kind === 'timedelta') return timedeltaOf(finerUnit(a.unit, b.unit))
  const na = a.na && b.na ? 'NaN' : (a.na ?? b.na ?? 'NaN')
  return objectOf(MIXED, na)
}

const ALIASES: Readonly<Record<string, string>> = {
  int: 'int64',
  float: 'float64',
  double: 'float64',
  object: 'mixed',
  O: 'mixed',
  'string[python]': 'string',
  'string[pyarrow]': 'string',
}

/** Reads a pandas dtype name. `category` is not one here, because its categories come from data. */
export function parseDType(text: string): DType {
  const name = Object.hasOwn(ALIASES, text) ? ALIASES[text] : text
  const int = /^(int|uint|Int|UInt)(8|16|32|64)$/.exec(name)
  if (int) return intOf(Number(int[2]), int[1].length === 3, /^[IU]/.test(name))
  const float = /^[fF]loat(32|64)$/.exec(name)
  if (float) return floatOf(Number(float[1]), name[0] === 'F')
  const time = /^(datetime|timedelta)64\[(s|ms|us|ns)(?:, ?(.+))?\]$/.exec(name)
  if (time) return time[1] === 'datetime' ? datetimeOf(time[2] as TimeUnit, time[3]) : timedeltaOf(time[2] as TimeUnit)
  const dtype = known.get(name)
  if (!dtype) throw new TypeError(`data type ${repr(text)} not understood`)
  return dtype
}
