// json_normalize.
import { MAX_DEPTH } from '../../io/json/parse.ts'
import { ValueError } from '../../plan/errors.ts'
import { isMissingValue, isPlainObject, repr, typeName } from '../../plan/scalars.ts'
import { DataFrame as makeFrame, Series as makeSeries } from '../basics/construct.ts'
import { type Args, isListLike, named, oneOf, refuse, required } from '../core/args.ts'
import { isSeries } from '../core/handle.ts'
import { keyError } from '../core/labels.ts'
import { exported } from '../core/surface.ts'
import type { DataFrame } from '../core/types.ts'

type Item = Record<string, unknown>
type Path = string | readonly string[]

export interface NormalizeOptions {
  data?: object
  /** The keys that lead to the list of records in each object. */
  record_path?: Path | null
  /** Fields of the outer objects to repeat beside each record. */
  meta?: string | readonly Path[] | null
  meta_prefix?: string | null
  record_prefix?: string | null
  /** 'ignore' gives a missing value for a `meta` field that is absent. */
  errors?: 'raise' | 'ignore'
  sep?: string
  max_level?: number | null
}

/** An object's leaves by their joined keys. As in pandas, those at the top come first. */
function flattened(item: Item, sep: string, maxLevel: number): Map<string, unknown> {
  const flat = new Map<string, unknown>()
  const opens = (value: unknown, level: number): value is Item => isPlainObject(value) && level < maxLevel
  const add = (key: string, value: unknown, level: number): void => {
    if (level > MAX_DEPTH) throw new ValueError(`Nesting passes the limit of ${MAX_DEPTH} levels`)
    if (!opens(value, level)) flat.set(key, value)
    else for (const [inner, part] of Object.entries(value)) add(`${key}${sep}${inner}`, part, level + 1)
  }
  const entries = Object.entries(item)
  for (const [key, value] of entries) if (!opens(value, 0)) flat.set(key, value)
  for (const [key, value] of entries) if (opens(value, 0)) add(key, value, 0)
  return flat
}

const ABSENT = Symbol('absent')
const asKeys = (path: Path): readonly string[] => (typeof path === 'string' ? [path] : path)
const field = (item: unknown, keys: readonly string[]): unknown =>
  keys.reduce((part, key) => (isPlainObject(part) && Object.hasOwn(part, key) ? part[key] : ABSENT), item)

/** Each record at the end of `path`, with the objects that it was found in. */
function* recordsAt(
  item: unknown,
  path: readonly string[],
  parents: readonly unknown[],
): Generator<[unknown, readonly unknown[]]> {
  const found = field(item, [path[0]])
  if (found === ABSENT)
    throw keyError(
      `Key ${repr(path[0])} not found. If specifying a record_path, all elements of data should have the path.`,
    )
  const chain = [...parents, item]
  if (path.length > 1) {
    for (const inner of Array.isArray(found) ? found : [found]) yield* recordsAt(inner, path.slice(1), chain)
  } else if (Array.isArray(found)) {
    for (const record of found) yield [record, chain]
  } else if (!isMissingValue(found))
    throw new TypeError(`Path must contain list or null, but got ${typeName(found)} at ${repr(path[0])}`)
}

/** Flattens nested objects into a table, with a column for each path of keys. */
export const json_normalize = exported(
  'json_normalize',
  (...args: Args<NormalizeOptions, ['data', 'record_path', 'meta']>): DataFrame => {
    const {
      data,
      record_path,
      meta,
      meta_prefix,
      record_prefix,
      errors = 'raise',
      sep = '.',
      max_level,
      ...rest
    } = named(args, ['data', 'record_path', 'meta'], true)
    refuse(rest)
    oneOf(errors, ['raise', 'ignore'], "errors must be 'raise' or 'ignore'")
    const items = isListLike(required(data, 'data')) ? [...(data as Iterable<unknown>)] : [data]
    const wrong = items.find((item) => !isPlainObject(item) && !isMissingValue(item))
    if (wrong !== undefined)
      throw new TypeError(`All items in data must be of type dict or NA-like, found ${typeName(wrong)}`)
    const flat = (item: unknown) =>
      flattened(isPlainObject(item) ? item : {}, sep, max_level ?? Number.POSITIVE_INFINITY)
    const prefixed = (record: Map<unknown, unknown>) =>
      record_prefix ? new Map([...record].map(([key, value]) => [`${record_prefix}${key}`, value])) : record
    if (!record_path)
      return makeFrame(
        items.map((item) => prefixed(flat(item))),
        { index: isSeries(data) ? data.index : undefined },
      )
    const path = asKeys(record_path)
    const found = items.flatMap((item) => [...recordsAt(item, path, [])])
    const frame = makeFrame(
      found.map(([record]) =>
        prefixed(isPlainObject(record) ? flat(record) : new Map((Array.isArray(record) ? record : [record]).entries())),
      ),
    )
    for (const keys of (typeof meta === 'string' ? [meta] : (meta ?? [])).map(asKeys)) {
      const name = `${meta_prefix ?? ''}${keys.join(sep)}`
      if ([...frame.columns].includes(name))
        throw new ValueError(`Conflicting metadata name ${name}, need distinguishing prefix `)
      const level = Math.min(keys.length, path.length) - 1
      const values = found.map(([, chain]) => field(chain[level], keys.slice(level)))
      if (errors === 'raise' && values.includes(ABSENT))
        throw keyError(
          `Key ${repr(keys.at(-1))} not found. To replace missing values of ${repr(keys.at(-1))} with np.nan, pass in errors='ignore'`,
        )
      const cells = values.map((value) => (value === ABSENT ? Number.NaN : value))
      const isText =
        cells.some((cell) => typeof cell === 'string') &&
        cells.every((cell) => typeof cell === 'string' || isMissingValue(cell))
      frame[name] = makeSeries(cells, { dtype: isText ? 'str' : 'object' })
    }
    return frame
  },
)
