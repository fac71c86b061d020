// A column of values as text. The values of a column share their number of decimals, and so are written together.

import { FLOAT64, isMasked, isObject, withMask } from '../plan/dtypes.ts'
import { scalarsOf, toUser } from '../plan/infer.ts'
import { Interval } from '../plan/interval.ts'
import { floatRepr, isInteger, isTuple, repr } from '../plan/scalars.ts'
import { type DType, Float, type Scalar, TypedScalar, type Vector } from '../plan/value.ts'
import { widest } from './layout.ts'
import { fixed, numberFormat, scientific } from './numbers.ts'
import { DISPLAY } from './options.ts'

export interface CellStyle {
  readonly naRep?: string
  readonly floatFormat?: (value: number) => string
  /** A user's function for each value. */
  readonly formatter?: (value: unknown) => string
  readonly decimal?: string
  /** Leaves no place for a sign. */
  readonly tight?: boolean
  readonly leftAligned?: boolean
}

export const isFloat = (value: Scalar): boolean =>
  value instanceof Float || (typeof value === 'number' && !isInteger(value))
const signed = (text: string): string => (text.startsWith('-') ? text : ` ${text}`)
const ESCAPES: Readonly<Record<string, string>> = { '\t': '\\t', '\r': '\\r', '\n': '\\n' }
const oneLine = (text: string): string => text.replace(/[\t\r\n]/g, (character) => ESCAPES[character])

/** A float at the display precision, without the zeros that end it. */
const shortFloat = (value: number): string => fixed(value, DISPLAY.precision.value).replace(/(\.\d+?)0+$/, '$1')

export interface Plain {
  /** Arrays are tuples, as in labels. */
  readonly tuples?: boolean
  readonly quoted?: boolean
  readonly missing?: string
}

/** The first items of a collection, with dots for the rest. */
export function someItems<T>(items: readonly T[], show: (item: T) => string): string {
  const limit = DISPLAY.maxSeqItems.value || items.length
  return [...items.slice(0, limit).map(show), ...(items.length > limit ? ['...'] : [])].join(', ')
}

/** A value inside a list or tuple. */
export const itemText = (item: Scalar, style: Plain): string =>
  isFloat(item) ? shortFloat(Number(item)) : plain(item, style)

/** One value on one line. */
export function plain(value: Scalar, style: Plain = {}): string {
  if (value === null) return style.missing ?? 'None'
  if (typeof value === 'string') return style.quoted ? `'${oneLine(value)}'` : oneLine(value)
  if (value instanceof TypedScalar) return value.toString()
  if (isTuple(value)) {
    const items = someItems(value, (item) => itemText(item, style))
    return style.tuples ? `(${items}${value.length === 1 ? ',' : ''})` : `[${items}]`
  }
  if (typeof value !== 'object' || value instanceof Float) return repr(value)
  const entry = (pair: [string, Scalar]) => pair.map((part) => plain(part, { quoted: true })).join(': ')
  return `{${someItems(Object.entries(value), entry)}}`
}

/** Python's `str` of a dtype's missing value. */
export const gapText = ({ na = 'NaN' }: DType): string => (na === 'NaN' ? 'nan' : na)

function chosenFloatFormat({ floatFormat }: CellStyle): CellStyle['floatFormat'] {
  const fromOption = DISPLAY.floatFormat.value
  return floatFormat ?? (fromOption === null ? undefined : numberFormat(fromOption))
}

function floatCells(values: readonly Scalar[], style: CellStyle): string[] {
  const { naRep = 'NaN', decimal = '.' } = style
  const numbers = values.map((value) => (value === null ? null : Number(value)))
  const custom = style.formatter ?? chosenFloatFormat(style)
  if (custom) return numbers.map((value) => (value === null ? naRep : custom(value)))
  const digits = DISPLAY.precision.value
  const chop = DISPLAY.chopThreshold.value ?? -1
  const gap = style.leftAligned ? ` ${naRep}` : naRep
  const write = (notation: typeof fixed) =>
    numbers.map((value) => {
      if (value === null) return gap
      const text = notation(Math.abs(value) > chop ? value : 0, digits)
      return style.tight ? text : signed(text)
    })
  let cells = write(fixed)
  const isDecimal = (row: number) => digits > 0 && Number.isFinite(numbers[row])
  const spare = cells.reduce(
    (least, cell, row) => (isDecimal(row) ? Math.min(least, cell.length - cell.replace(/0+$/, '').length) : least),
    digits - 1,
  )
  if (spare > 0) cells = cells.map((cell, row) => (isDecimal(row) ? cell.slice(0, -spare) : cell))
  const sizes = numbers.map((value) => Math.abs(value ?? 0))
  const hasTiny = sizes.some((size) => size > 0 && size < Number(`1e-${digits}`))
  if (hasTiny || (widest(cells) > digits + 6 && sizes.some((size) => size > 1e6))) cells = write(scientific)
  return decimal === '.' ? cells : cells.map((cell, row) => (numbers[row] === null ? cell : cell.replace('.', decimal)))
}

const CLOCK = / \+?(\d\d:\d\d:\d\d)(?:\.(\d+))?/

/** Tells whether times can be shown as days alone. */
export const allWholeDays = (values: readonly Scalar[]): boolean =>
  values.every((value) => value === null || / \+?00:00:00$/.test(String(value)))

/** Times and lengths of time, all with as many digits as the finest needs. */
export function timeCells(values: readonly Scalar[], dtype: DType, gap: string): string[] {
  const texts = values.map((value) => (value === null ? null : String(value)))
  const daysOnly = allWholeDays(texts)
  const needed = widest(texts.map((text) => (CLOCK.exec(text ?? '')?.[2] ?? '').replace(/0+$/, '')))
  const digits = needed === 0 ? 0 : Math.max(Math.ceil(needed / 3) * 3, dtype.kind === 'timedelta' ? 6 : 3)
  const clock = (whole: string, _: string, fraction = '') =>
    daysOnly ? '' : whole.split('.')[0] + (digits > 0 ? `.${fraction.padEnd(digits, '0').slice(0, digits)}` : '')
  return texts.map((text) => text?.replace(CLOCK, clock) ?? gap)
}

function objectCells(values: readonly Scalar[], dtype: DType, style: CellStyle, tuples: boolean): string[] {
  const gap = dtype.na && dtype.na !== 'NaN' ? dtype.na : (style.naRep ?? 'NaN')
  const missing = tuples || (dtype.kind === 'list' && dtype.item.kind === 'float') ? 'nan' : 'None'
  const float = chosenFloatFormat(style) ?? ((value: number) => signed(shortFloat(value)))
  return values.map((value) => {
    if (style.formatter) return value === null ? gap : style.formatter(toUser(value, dtype))
    if (isFloat(value)) return float(Number(value))
    return (
      (style.tight ? '' : ' ') +
      (value === null ? gap : plain(value, { tuples: tuples && dtype.kind !== 'list', missing }))
    )
  })
}

/** The dtype whose rules show the values. */
export function shownAs(dtype: DType): DType {
  if (dtype.kind !== 'category') return dtype
  return isMasked(dtype.values) && 'bits' in dtype.values ? withMask(dtype.values, false) : dtype.values
}

/** The values as pandas shows them: beside a gap, a categorical's intervals of integers have floats for ends. */
export function shownValues(vector: Vector): Scalar[] {
  const values = scalarsOf(vector)
  if (vector.dtype.kind !== 'category' || !values.includes(null)) return values
  return values.map((value) =>
    value instanceof Interval && isInteger(value.left)
      ? new Interval(Number(value.left), Number(value.right), value.closed, FLOAT64)
      : value,
  )
}

/** The text of each value, not yet padded. With `tuples`, the values are labels. */
export function cellsOf(vector: Vector, style: CellStyle = {}, tuples = false): string[] {
  const values = shownValues(vector)
  const dtype = shownAs(vector.dtype)
  if (isObject(dtype) || dtype.na === '<NA>') return objectCells(values, dtype, style, tuples)
  if (dtype.kind === 'float') return floatCells(values, style)
  const isTime = dtype.kind === 'datetime' || dtype.kind === 'timedelta'
  if (isTime && !style.formatter)
    return timeCells(values, dtype, (style.naRep ?? 'NaN') === 'NaN' ? 'NaT' : `${style.naRep}`)
  if (dtype.kind === 'int' && !values.includes(null) && !style.formatter)
    return values.map((value) => (style.tight ? String(value) : signed(String(value))))
  return objectCells(values, dtype, style, tuples)
}

/** Python's `str` of a value, over as many lines as it has. */
export function pythonText(value: Scalar, dtype: DType): string {
  if (value === null) return gapText(dtype)
  if (isFloat(value)) return floatRepr(Number(value))
  return typeof value === 'string' || value instanceof TypedScalar ? value.toString() : repr(value)
}
