// The keywords that say how a table of text or cells becomes a frame.
import type { LayoutOptions, Placed } from '../../io/csv/layout.ts'
import type { Need, TextColumn } from '../../io/csv/options.ts'
import { TOP_ROWS } from '../../io/csv/plan.ts'
import { DEFAULT_MISSING, type Spelling } from '../../io/csv/values.ts'
import {
  BOOL,
  holdsNumbers,
  isMasked,
  isObject,
  MIXED,
  objectOf,
  parseDType,
  STR,
  withMask,
} from '../../plan/dtypes.ts'
import { IndexError, ValueError } from '../../plan/errors.ts'
import { deferred, derive, retyped, sql } from '../../plan/expr.ts'
import type { Frame } from '../../plan/frame.ts'
import { cast } from '../../plan/functions/cast.ts'
import { holds, isMissing, isTrue } from '../../plan/functions/logic.ts'
import { inferVector, toScalar, toUser } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isInteger, keyOf, labelText, repr, typeName } from '../../plan/scalars.ts'
import { exists } from '../../runtime/look.ts'
import { entriesOf, isDict, isListLike } from '../core/args.ts'
import { computeInJavaScript } from '../core/callbacks.ts'
import { CategoricalDtype, convertTo, type DTypeLike } from '../core/inputs.ts'
import type { Cell, Dict, Key, Value } from '../core/types.ts'
import { type BackendOption, isMaskedBackend } from './arguments.ts'
import { fixedFormat, parsedDates } from './dates.ts'

type Words = Value | Iterable<Value>

export interface TableOptions extends BackendOption {
  /** The row that holds the names, several rows for several levels, or null for none. */
  header?: number | readonly number[] | 'infer' | null
  names?: Iterable<Key> | null
  index_col?: Key | readonly Key[] | false
  usecols?: Iterable<string | number> | ((name: Cell) => boolean) | null
  dtype?: DTypeLike | Dict<DTypeLike> | null
  converters?: Dict<(field: Cell) => unknown> | null
  true_values?: Iterable<string> | null
  false_values?: Iterable<string> | null
  /** A count, the numbers of rows, or a test of each number. */
  skiprows?: number | Iterable<number> | ((row: number) => boolean) | null
  skipfooter?: number
  nrows?: number | null
  na_values?: Words | Dict<Words>
  keep_default_na?: boolean
  na_filter?: boolean
  /** Columns to read as dates, or true for the index. */
  parse_dates?: boolean | readonly Key[] | null
  date_format?: string | Dict<string> | null
  dayfirst?: boolean
  thousands?: string | null
  decimal?: string
}

/** Gives what a dict says for a column, by its label or else its position. */
function lookupIn<T>(dict: Dict<T> | null | undefined): (column: Placed) => T | undefined {
  if (!dict) return () => undefined
  const spelt = dict instanceof Map ? keyOf : labelText
  const entries = new Map(entriesOf(dict).map(([key, value]) => [spelt(toScalar(key)), value]))
  return ({ label, position }) => entries.get(spelt(label)) ?? entries.get(spelt(position))
}

/** The same, for a keyword that may also give one value for all columns. */
const forEachColumn = <T>(option: T | Dict<T> | null | undefined): ((column: Placed) => T | undefined) =>
  isDict(option) ? lookupIn(option as Dict<T>) : () => (option ?? undefined) as T | undefined

const listOf = (values: unknown): unknown[] =>
  isListLike(values) ? [...values] : values === undefined || values === null ? [] : [values]

export function checkCount(name: string, value: unknown, least: number): void {
  if (value !== undefined && !(isInteger(value) && value >= least))
    throw new ValueError(`'${name}' must be an integer >=${least}`)
}

function headerRows(header: TableOptions['header'], hasNames: boolean): number[] {
  if (header === null || (header === 'infer' && hasNames)) return []
  if (typeof header === 'boolean')
    throw new TypeError(
      'Passing a bool to header is invalid. Use header=None for no header or header=int or list-like of ints to specify the row(s) making up the column names',
    )
  const rows = header === 'infer' ? [0] : listOf(header)
  if (!rows.every(isInteger)) throw new ValueError('header must be integer or list of integers')
  if (rows.some((row) => row < 0))
    throw new ValueError('Passing negative integer to header is invalid. For no header, use header=None instead')
  return rows.map(Number)
}

function skipper(skiprows: TableOptions['skiprows']): number | ((row: number) => boolean) {
  if (!isListLike(skiprows)) return skiprows ?? 0
  const rows = new Set(skiprows)
  return (row) => rows.has(row)
}

/** In such a column, an empty field is missing whatever the keywords say. */
const isNullableNumber = (spec: DTypeLike | undefined): boolean =>
  typeof spec === 'string' && /^(U?Int|Float)\d+$/.test(spec)

/** What `stated` asks of a column. */
function needOf(spec: DTypeLike): Need {
  if (spec instanceof CategoricalDtype) return spec.values?.dtype.kind === 'str' ? 'text' : 'typed'
  return typeof spec === 'string' && spec !== 'category' && !holdsNumbers(parseDType(spec)) ? 'text' : 'typed'
}

/** A column in the dtype that the user named, with the errors of pandas' parser. */
function stated(column: TextColumn, spec: DTypeLike): Expr {
  const { rows, position } = column
  const { relation } = rows
  if (spec instanceof CategoricalDtype || spec === 'category') {
    const isText = needOf(spec) === 'text'
    return deferred(() => {
      // Whole numbers stay whole beside a gap.
      const values = isText ? column.text() : column.typed(true)
      return convertTo(relation, retyped(values, withMask(values.dtype, false)), spec)
    })
  }
  if (typeof spec !== 'string') throw new TypeError(`Cannot interpret ${repr(spec)} as a data type`)
  const dtype = parseDType(spec)
  if (dtype === MIXED && column.objects) return column.objects
  if (!holdsNumbers(dtype))
    return derive(column.text(), (text) => (dtype === MIXED ? retyped(text, objectOf(STR)) : cast(text, dtype)))
  return deferred(() => {
    const values = column.typed(isMasked(dtype))
    const any = (condition: Expr) => exists(relation, isTrue(condition))
    const unsafe = () => {
      const found = values.dtype.kind === 'str' ? 'object' : values.dtype.name
      return new ValueError(
        `cannot safely convert passed user dtype of ${dtype.name} for ${found} dtyped data in column ${position}`,
      )
    }
    if (!dtype.na && values.dtype.kind === 'float' && any(sql(BOOL)`${values} != floor(${values})`)) throw unsafe()
    if (!dtype.na && any(isMissing(values)))
      throw new ValueError(`${dtype === BOOL ? 'Bool' : 'Integer'} column has NA values in column ${position}`)
    const result = cast(values, dtype)
    const changes = holdsNumbers(values.dtype)
      ? dtype.kind !== 'float' && dtype.storage !== values.dtype.storage && any(holds(result, '!=', values))
      : dtype.kind === 'bool' && !isObject(values.dtype)
    if (changes) throw unsafe()
    return result
  })
}

function throughConverter({ rows, raw }: TextColumn, converter: (field: Cell) => unknown): Expr {
  if (typeof converter !== 'function') throw new TypeError(`'${typeName(converter)}' object is not callable`)
  return computeInJavaScript(rows, [raw()], ({ vectors: [fields], length }) => [
    inferVector(Array.from({ length }, (_, row) => converter(toUser(fields.get(row))))),
  ])[0]
}

/** Reads the shared keywords, and gives the others back as `rest`. */
export function tableOptions<Options extends TableOptions>(options: Options) {
  const {
    header,
    names,
    index_col,
    usecols,
    dtype,
    converters,
    true_values,
    false_values,
    skiprows,
    skipfooter,
    nrows,
    na_values,
    keep_default_na = true,
    na_filter = true,
    parse_dates = false,
    date_format,
    dayfirst,
    thousands,
    decimal,
    dtype_backend,
    ...rest
  } = options
  checkCount('nrows', nrows ?? undefined, 0)
  checkCount('skipfooter', skipfooter, 0)
  if (skipfooter && typeof nrows === 'number') throw new ValueError("'skipfooter' not supported with 'nrows'")
  if (index_col === true) throw new ValueError("The value of index_col couldn't be 'True'")
  if (decimal !== undefined && decimal.length !== 1) throw new ValueError('Only length-1 decimal markers supported')
  if (thousands && thousands.length !== 1) throw new ValueError('Only length-1 thousands markers supported')
  if (typeof parse_dates !== 'boolean' && parse_dates !== null && !Array.isArray(parse_dates))
    throw new TypeError("Only booleans and lists are accepted for the 'parse_dates' parameter")
  const layout: LayoutOptions = {
    header: headerRows(header === undefined ? 'infer' : header, Boolean(names)),
    names: names ? Array.from(names, toScalar) : undefined,
    usecols:
      typeof usecols === 'function'
        ? (label) => usecols(toUser(label))
        : usecols
          ? listOf(usecols).map(toScalar)
          : undefined,
    indexCol:
      index_col === false
        ? false
        : index_col === undefined || index_col === null
          ? undefined
          : listOf(index_col).map(toScalar),
  }
  const dateKeys = Array.isArray(parse_dates) ? parse_dates.map(toScalar) : []
  const isDateKey = lookupIn(new Map(dateKeys.map((key) => [key as Key, true])))
  // Unlike the other keywords, this one counts only the columns that are used.
  const holdsDates = (column: Placed, isIndex: boolean) =>
    (parse_dates === true && isIndex) || isDateKey({ ...column, position: column.rank ?? column.position })
  const formatFor = forEachColumn<string>(date_format)
  const dtypeFor = forEachColumn<DTypeLike>(dtype)
  const missingFor = forEachColumn<Words>(na_values)
  const converterFor = lookupIn(converters)
  // An iterable may give its items only once.
  const [trues, falses] = [[...(true_values ?? [])], [...(false_values ?? [])]]
  const spelling = (column: Placed): Spelling => {
    const own = listOf(missingFor(column)).map(String)
    const missing = na_filter ? [...(keep_default_na ? DEFAULT_MISSING : []), ...own] : []
    return {
      missing: missing.includes('') || !isNullableNumber(dtypeFor(column)) ? missing : [...missing, ''],
      trues,
      falses,
      decimal: decimal ?? '.',
      thousands: thousands || undefined,
    }
  }
  const convert = (column: TextColumn): Expr | undefined => {
    const converter = converterFor(column)
    const values = converter && throughConverter(column, converter)
    const asDates = (from: TextColumn) => parsedDates(from, formatFor(column), dayfirst, parse_dates === true)
    if (holdsDates(column, column.isIndex)) {
      if (!values) return asDates(column)
      return derive(values, (made) =>
        made.dtype === STR ? asDates({ ...column, text: () => made, typed: () => made }) : made,
      )
    }
    if (values) return values
    const spec = dtypeFor(column)
    return spec === undefined ? undefined : stated(column, spec)
  }
  const checked = (frame: Frame): Frame => {
    const labels = new Set([...frame.index, ...frame.columns].map(({ label }) => label))
    const absent = dateKeys.filter((key) => typeof key === 'string' && !labels.has(key))
    if (absent.length > 0)
      throw new ValueError(`Missing column provided to 'parse_dates': '${absent.toSorted().join(', ')}'`)
    const count = frame.columns.length + frame.index.filter(({ range }) => !range).length
    if (dateKeys.some((key) => isInteger(key) && key >= count && !labels.has(key)))
      throw new IndexError('list index out of range')
    return frame
  }
  const skipsOnlyAtTop = Array.isArray(skiprows)
    ? skiprows.every((row) => row < TOP_ROWS)
    : typeof (skiprows ?? 0) === 'number'
  const isUnplaced = header === undefined && !names
  const shared = {
    ...layout,
    findsHeader: isUnplaced && (skiprows ?? undefined) === undefined,
    findsUnits: isUnplaced,
    findsFooter: isUnplaced && skipfooter === undefined && typeof nrows !== 'number' && skipsOnlyAtTop,
    skiprows: skipper(skiprows),
    skipfooter: skipfooter ?? 0,
    nrows: nrows ?? undefined,
    masked: isMaskedBackend(dtype_backend),
    findsDecimal: decimal === undefined && !thousands,
    spelling,
    convert,
    need(column: Placed, isIndex: boolean): Need {
      if (converterFor(column)) return 'raw'
      const spec = dtypeFor(column)
      return holdsDates(column, isIndex) ? 'both' : spec === undefined ? 'typed' : needOf(spec)
    },
    timeFormat: (column: Placed, sample: readonly string[]) => fixedFormat(sample, formatFor(column), dayfirst),
    isStated: (column: Placed) => {
      const spec = dtypeFor(column)
      return converterFor(column) !== undefined || (spec !== undefined && !/float/i.test(String(spec)))
    },
  }
  return { shared, checked, rest }
}
