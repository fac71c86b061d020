// Column labels and level names, which live in memory and never reach SQL.

import { commonDType, INT64, isObject, MIXED } from '../../plan/dtypes.ts'
import { IndexError, KeyError, ValueError } from '../../plan/errors.ts'
import { type Field, type Filled, type Frame, type Header, type Label, type Level, labelsOf } from '../../plan/frame.ts'
import { asLabelOf, fits, scalarsOf, toScalar, vectorOf } from '../../plan/infer.ts'
import {
  compareScalars,
  isInteger,
  isPlainObject,
  isTuple,
  keyOf,
  labelRepr,
  labelText,
  repr,
  sameScalar,
} from '../../plan/scalars.ts'
import { codeOf } from '../../plan/storage.ts'
import { partialRange } from '../../plan/time/partial.ts'
import { type DType, type Scalar, TypedScalar, type Vector } from '../../plan/value.ts'
import { entriesOf, isListLike } from './args.ts'
import type { Dict } from './types.ts'

export const missingKey = (label: Label): KeyError => new KeyError(labelRepr(label))

/** pandas' KeyError shows its message as Python's `repr`. */
export const keyError = (message: string): KeyError => new KeyError(repr(message))

export const labelList = (labels: readonly Label[]): string => `[${labels.map(labelRepr).join(', ')}]`

/** One label or a list of them, as a list. On an axis with several levels a flat array is one tuple. */
export function toLabels(keys: unknown, levels = 1): Label[] {
  if (!isListLike(keys)) return [toScalar(keys)]
  const labels = Array.from(keys, toScalar)
  return levels > 1 && Array.isArray(keys) && labels.length > 0 && !labels.some(isTuple) ? [labels] : labels
}

/** Tells whether a key picks a label. On several levels, a shorter key picks every label that starts with it. */
export function picks(key: Label, label: Label, levels: number): boolean {
  if (levels === 1 || !isTuple(label)) return sameScalar(key, label)
  const parts = isTuple(key) ? key : [key]
  return parts.length <= label.length && parts.every((part, i) => sameScalar(part, label[i]))
}

const positionTables = new WeakMap<readonly Field[], Map<string, number[]>>()
// Below this width a scan is cheaper than a table.
const WIDE = 64
const scanned = new WeakSet<readonly Field[]>()

/** The positions of the columns that a label picks. */
export function findColumns(frame: Frame, key: Label): number[] {
  const span = timeSpanOf(frame, key)
  const exact = findExactly(frame, key)
  if (!span || exact.length > 0) return exact
  const isWithin = (label: Label) => compareScalars(span[0], label) <= 0 && compareScalars(label, span[1]) < 0
  return frame.columns.flatMap(({ label }, i) => (label instanceof TypedScalar && isWithin(label) ? [i] : []))
}

/** The times that text such as '2024-03' stands for, among columns that are labelled by times or periods. */
export function timeSpanOf({ columns }: Frame, key: Label): [Scalar, Scalar, string] | undefined {
  const label = columns.at(-1)?.label
  const isTime =
    typeof key === 'string' && /^\d/.test(key) && label instanceof TypedScalar && asLabelOf(key, label.dtype) !== key
  return isTime ? partialRange(key, label.dtype) : undefined
}

function findExactly({ columns, header }: Frame, key: Label): number[] {
  const levels = header.names.length
  if (levels > 1 || columns.length < WIDE || !scanned.has(columns)) {
    if (columns.length >= WIDE) scanned.add(columns)
    const found: number[] = []
    for (let i = 0; i < columns.length; i++) if (picks(key, columns[i].label, levels)) found.push(i)
    return found
  }
  const table = positionTables.get(columns) ?? positionsByKey(labelsOf(columns))
  positionTables.set(columns, table)
  return table.get(keyOf(key)) ?? []
}

export function positionsByKey(labels: readonly Label[]): Map<string, number[]> {
  const table = new Map<string, number[]>()
  labels.forEach((label, i) => {
    const key = keyOf(label)
    if (!table.get(key)?.push(i)) table.set(key, [i])
  })
  return table
}

/** Tells `f({ keyword: x })` from a dict by column: it has the keyword, and the frame has no column of that name. */
export function givesKeyword(first: unknown, keyword: string, frame?: Frame): boolean {
  return isPlainObject(first) && keyword in first && !(frame && findColumns(frame, keyword).length > 0)
}

/** The columns that a `subset` keyword names, or all. `refusal` words pandas' error for absent ones. */
export function subsetColumns(frame: Frame, subset: unknown, refusal: (absent: Label[]) => string): readonly Field[] {
  if (subset === undefined || subset === null) return frame.columns
  const labels = toLabels(subset, frame.header.names.length)
  const absent = labels.filter((label) => findColumns(frame, label).length === 0)
  if (absent.length > 0) throw new KeyError(refusal(absent))
  return columnPositions(frame, labels).map((position) => frame.columns[position])
}

/** The one column with this label. */
export function columnOf(frame: Frame, key: unknown): Field {
  const label = toScalar(key)
  const found = findColumns(frame, label)
  if (found.length === 0) throw missingKey(label)
  if (found.length > 1) throw new ValueError(`The column label '${labelText(label)}' is not unique.`)
  return frame.columns[found[0]]
}

/** The column with this label, or else the index level with this name. */
export function columnOrLevel(frame: Frame, key: unknown): Field {
  const label = toScalar(key)
  const level = frame.index.find((candidate) => candidate.label !== null && sameScalar(candidate.label, label))
  if (!level) return columnOf(frame, label)
  if (findColumns(frame, label).length === 0) return level
  throw new ValueError(`'${labelText(label)}' is both an index level and a column label, which is ambiguous.`)
}

/** A level's number, from its name or number. */
export function levelNumber(names: readonly Label[], level: unknown): number {
  const key = toScalar(level)
  const named = names.findIndex((name) => name !== null && sameScalar(name, key))
  if (named >= 0) return named
  if (!isInteger(key)) {
    throw keyError(
      names.length > 1
        ? `Level ${labelText(key)} not found`
        : `Requested level (${labelText(key)}) does not match index name (${labelText(names[0])})`,
    )
  }
  if (key < names.length && key >= -names.length) return (Number(key) + names.length) % names.length
  const has = `Too many levels: Index has only ${names.length} level${names.length > 1 ? 's' : ''}`
  throw new IndexError(key < 0 ? `${has}, ${key} is not a valid level number` : `${has}, not ${Number(key) + 1}`)
}

export function levelNumbers(names: readonly Label[], levels: unknown): number[] {
  return (Array.isArray(levels) ? levels : [levels]).map((level) => levelNumber(names, level))
}

/** What a property key, which is always text, may stand for in a dtype. */
export function fromPropertyKey(key: string, dtype: DType): Scalar {
  const { kind } = dtype.kind === 'category' ? dtype.values : dtype
  if (kind === 'bool' && (key === 'true' || key === 'false')) return key === 'true'
  if (kind === 'int' && /^-?\d+$/.test(key)) return toScalar(BigInt(key))
  return (kind === 'float' || kind === 'int') && String(Number(key)) === key ? toScalar(Number(key)) : key
}

/** The label among `labels` that a property key spells, or else the key itself. */
export function spelledLabel(key: string, labels: readonly Label[]): Label {
  if (labels.includes(key)) return key
  const spells = (label: Label) =>
    label !== null && typeof label !== 'string' && !isTuple(label) && String(label.valueOf()) === key
  return labels.find(spells) ?? key
}

/** The entries of a dict whose keys are labels. */
export function labelledEntries<T>(dict: Dict<T>, labels: readonly Label[]): [Label, T][] {
  const flat = labels.flatMap((label) => (isTuple(label) ? label : [label]))
  return entriesOf(dict).map(([key, value]) => [
    dict instanceof Map ? toScalar(key) : spelledLabel(key as string, flat),
    value,
  ])
}

/** The column labels as the levels of an index. */
export function headerLevels({
  columns,
  header,
}: Pick<Frame, 'header'> & { columns: readonly { label: Label }[] }): Filled[] {
  const { names, dtypes, range, freq } = header
  return names.map((label, level) => {
    const hint = dtypes?.[level] ?? (range ? INT64 : undefined)
    // Among times, the '' that pads a short label is NaT.
    const part = (value: Scalar) => (value === '' && hint && 'unit' in hint ? null : value)
    const values = columns.map((column) => (names.length > 1 ? part((column.label as Scalar[])[level]) : column.label))
    const usable = hint && values.every((value) => fits(value, hint))
    const inferred = vectorOf(values, usable ? hint : undefined)
    const vector = inferred.dtype.kind === 'list' ? vectorOf(values, MIXED) : inferred
    return { label, vector, range: range && vector.dtype === INT64, freq }
  })
}

/** The labels that levels make: values, or tuples when there are several. */
export function labelsFrom(vectors: readonly Vector[]): Label[] {
  const levels = vectors.map(scalarsOf)
  return levels.length === 1 ? levels[0] : levels[0].map((_, row) => levels.map((level) => level[row]))
}

/** The header that index levels make when they become column labels. */
export function headerFrom(levels: readonly Level[]): Header {
  const [{ range, freq }] = levels
  return { names: labelsOf(levels), dtypes: levels.map((level) => level.expr.dtype), range, freq }
}

export const commonName = (names: readonly Label[]): Label =>
  names.every((name) => sameScalar(name, names[0])) ? names[0] : null

/** The header for labels taken from several frames: the names that all give, and dtypes that hold those of all. */
export function commonHeader(frames: readonly Frame[]): Header {
  const levels = frames.map(headerLevels)
  // The labels that an empty frame gets by default have no say.
  const hasSay = ({ vector, range }: Filled) => vector.length > 0 || !(range || isObject(vector.dtype))
  const dtypeAt = (i: number) => {
    const given = levels.flatMap((own) => own[i] ?? [])
    return commonDType((given.some(hasSay) ? given.filter(hasSay) : given).map(({ vector }) => vector.dtype))
  }
  return {
    names: levels[0].map((_, i) => commonName(levels.map((own) => own[i]?.label ?? null))),
    dtypes: levels[0].map((_, i) => dtypeAt(i)),
    range: frames.every(({ header }) => header.range),
  }
}

/** Like `commonHeader`, for columns put side by side, where labels of several types are inferred afresh. */
export function appendedHeader(frames: readonly Frame[]): Header {
  const header = commonHeader(frames)
  return { ...header, dtypes: header.dtypes?.map((dtype) => (dtype && isObject(dtype) ? undefined : dtype)) }
}

/** Keeps the dtype of the labels where pandas does: when columns are picked or dropped, even all of them. */
export function pickColumns(frame: Frame, positions: readonly number[]): Frame {
  const columns = positions.map((position) => frame.columns[position])
  const needsHint =
    columns.length === 0 || frame.header.dtypes || frame.columns.some(({ label }) => typeof label !== 'string')
  const dtypes = needsHint ? headerLevels(frame).map(({ vector }) => vector.dtype) : frame.header.dtypes
  const header =
    dtypes === frame.header.dtypes && !frame.header.freq ? frame.header : { ...frame.header, dtypes, freq: undefined }
  return { ...frame, columns, header }
}

export function keepColumns(frame: Frame, keep: (column: Field, position: number) => boolean): Frame {
  return pickColumns(
    frame,
    frame.columns.flatMap((column, position) => (keep(column, position) ? [position] : [])),
  )
}

/** A label as a whole key of the column axis: pandas pads a short one with ''. */
export function paddedLabel(label: Label, levels: number): Label {
  if (levels === 1) return label
  const parts = isTuple(label) ? label : [label]
  return [...parts, ...Array(Math.max(levels - parts.length, 0)).fill('')]
}

/** pandas' error when a list names labels that an axis lacks. */
export function notInAxis(
  wanted: readonly Label[],
  absent: readonly Label[],
  axis: 'index' | 'columns',
  name: Label = null,
): KeyError {
  if (absent.length < wanted.length) return keyError(`${labelList(absent)} not in index`)
  return keyError(`None of [${namedIndexText(wanted, name)}] are in the [${axis}]`)
}

/** A short list of labels as pandas shows an Index in an error. */
export const indexText = (labels: readonly Label[]): string => namedIndexText(labels, null)

function namedIndexText(labels: readonly Label[], name: Label): string {
  const { dtype } = vectorOf(labels)
  return `Index(${labelList(labels)}, dtype='${isObject(dtype) ? 'object' : dtype.name}'${name === null ? '' : `, name=${labelRepr(name)}`})`
}

/** The positions of the columns that a list of labels picks, in its order. */
export function columnPositions(frame: Frame, labels: readonly Label[]): number[] {
  const found = labels.map((label) => findColumns(frame, label))
  const absent = labels.filter((_, i) => found[i].length === 0)
  if (absent.length > 0)
    throw notInAxis(labels, absent, 'columns', frame.header.names.length === 1 ? frame.header.names[0] : null)
  return found.flat()
}

/** What a label sorts by: its place among the categories, if it has any. */
export function sortValue(label: Label, dtype: DType | undefined): Label {
  return dtype?.kind === 'category' && label !== null ? (codeOf(dtype, label) ?? label) : label
}
