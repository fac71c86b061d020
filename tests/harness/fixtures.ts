// Data that both halves of a mirror test start from, written once.
import pd from '../../src/index.ts'
import { tmp } from './oracle.ts'

/** A JavaScript value as Python source. */
export function python(value) {
  if (value === null) return 'None'
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'bigint') return String(value)
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : `float('${value}')`
  if (value instanceof Date) return `pd.Timestamp('${value.toISOString().slice(0, -1)}').as_unit('us')`
  if (Array.isArray(value)) return `[${value.map(python).join(', ')}]`
  return `{${Object.entries(value)
    .map(([key, item]) => `${python(key)}: ${python(item)}`)
    .join(', ')}}`
}

/** A fixture is a pandas expression and a function that makes our twin. */
export const fixture = (py, make) => ({ py, make })

export function series(values, options = {}) {
  const keywords = Object.entries(options).map(([key, value]) => `, ${key}=${python(value)}`)
  return fixture(`pd.Series(${python(values)}${keywords.join('')})`, () => pd.Series(values, options))
}

/** Columns by name. `index` is a list of labels, `set_index` names columns to move there, `dtypes` gives a dtype by column. */
export function frame(columns, { index = undefined, set_index = undefined, dtypes = {} } = {}) {
  const parts = Object.entries(columns).map(([name, values]) => [
    name,
    series(values, dtypes[name] ? { dtype: dtypes[name] } : {}),
  ])
  const py = [
    `pd.DataFrame({${parts.map(([name, part]) => `${python(name)}: ${part.py}`).join(', ')}})`,
    index ? `.set_axis(${python(index)})` : '',
    set_index ? `.set_index(${python(set_index)})` : '',
  ]
  return fixture(py.join(''), () => {
    const typed = Object.keys(dtypes).length > 0
    const df = pd.DataFrame(typed ? Object.fromEntries(parts.map(([name, part]) => [name, part.make()])) : columns)
    if (index) df.index = index
    return set_index ? df.set_index(set_index) : df
  })
}

let files = 0

/** The same frame, written by pandas as Parquet with tiny row groups and read back by both sides. */
export function fromParquet(source, rowGroupSize = 2) {
  const path = `${tmp}/fixture-${++files}.parquet`
  const write = `${source.py}.to_parquet(${python(path)}, row_group_size=${rowGroupSize})`
  return fixture(
    `(__import__('os').path.exists(${python(path)}) or ${write}, pd.read_parquet(${python(path)}))[1]`,
    () => pd.read_parquet(path),
  )
}

const COLUMNS = {
  k: ['b', 'a', 'b', 'c', 'a', 'b', 'c'],
  i: [3, -7, 3, 0, 12, 5, -1],
  f: [1.5, -2.25, 0.1, 1.5, 1000, 3.75, 0],
  b: [true, false, true, true, false, false, true],
  s: ['pear', 'Äpfel', '', "it's", 'pear', 'a b', 'Zoo'],
}
const GAPS = {
  k: ['b', null, 'b', 'c', 'a', null, 'c'],
  i: COLUMNS.i,
  f: [null, -2.25, 0.1, null, 1000, 3.75, null],
  b: COLUMNS.b,
  s: [null, 'Äpfel', '', "it's", null, 'a b', 'Zoo'],
}
const DTYPES = { k: 'str', i: 'int64', f: 'float64', b: 'bool', s: 'str' }
const firstRows = (count) =>
  Object.fromEntries(Object.entries(COLUMNS).map(([name, values]) => [name, values.slice(0, count)]))

/** Frames with the same columns (k and s text, i integers, f floats, b booleans), each awkward in its own way. */
export const FRAMES = {
  plain: frame(COLUMNS),
  gaps: frame(GAPS),
  empty: frame(firstRows(0), { dtypes: DTYPES }),
  'one row': frame(firstRows(1)),
  'all missing': frame({ ...firstRows(3), f: [null, null, null], s: [null, null, null] }, { dtypes: DTYPES }),
  'unsorted labels': frame(GAPS, { index: ['q', 'z', 'a', 'm', 'b', 'y', 'c'] }),
  'duplicate labels': frame(COLUMNS, { index: [2, 0, 2, 1, 0, 5, 2] }),
  parquet: fromParquet(frame(GAPS)),
}

const day = (text) => new Date(`${text}Z`)

/** A Series of each dtype. */
export const SERIES = {
  int64: series([3, -7, 3, 0, 12], { name: 'x' }),
  int8: series([100, -7, 100, 0, 12], { dtype: 'int8' }),
  uint32: series([3, 7, 3, 0, 4000000000], { dtype: 'uint32' }),
  float64: series([1.5, null, -2.25, 1.5, 0], { name: 'x' }),
  float32: series([1.5, null, -2.25, 1.5, 0], { dtype: 'float32' }),
  bool: series([true, false, true, true, false]),
  str: series(['b', null, 'a', 'b', 'Ü']),
  Int64: series([3, null, 3, 0, -12], { dtype: 'Int64' }),
  Float64: series([1.5, null, -2.25, 1.5, 0], { dtype: 'Float64' }),
  boolean: series([true, null, false, true, false], { dtype: 'boolean' }),
  category: series(['b', null, 'a', 'b', 'c'], { dtype: 'category' }),
  datetime: series([
    day('2024-03-01T10:30:00'),
    null,
    day('1969-12-31T00:00:00'),
    day('2024-03-01T10:30:00'),
    day('2000-02-29T23:59:59'),
  ]),
}

/** Some entries of `FRAMES` or `SERIES`. */
export const pick = (table, ...names) => Object.fromEntries(names.map((name) => [name, table[name]]))
export const omit = (table, ...names) =>
  Object.fromEntries(Object.entries(table).filter(([name]) => !names.includes(name)))
