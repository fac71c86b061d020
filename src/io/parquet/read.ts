// One Parquet file, or many as one table.
import { constants, copyFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { quoteName, structure } from '../../compiler/quote.ts'
import { ScratchFile, type StableFile } from '../../engine/files.ts'
import { categoryOf, INT64, intOf, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { fragment, keyword, literal, literalArray, retyped } from '../../plan/expr.ts'
import type { Field, Frame } from '../../plan/frame.ts'
import { valueAt } from '../../plan/functions/tables.ts'
import type { Scan, Source, SourceField } from '../../plan/nodes.ts'
import { scan, sourceColumn } from '../../plan/relation.ts'
import { repr } from '../../plan/scalars.ts'
import type { NestedGaps } from '../engine-types.ts'
import { acquireAll, type FileInputs, type Found, openAll } from '../input.ts'
import { type StoredColumn, type TypedOptions, typedFrame } from '../typed-file.ts'
import { editFooter, renameColumns } from './footer.ts'
import { type Footer, readFooter, spanning } from './schema.ts'

/** The folder of rows whose key is missing. */
export const MISSING_PARTITION = '__HIVE_DEFAULT_PARTITION__'

// Filtering while decoding is a third slower unless the filter drops nearly every row.
const SETTINGS = { optimize_move_to_prewhere: 0 }
const FILE_NUMBER: SourceField = { name: '_file_number', type: 'Int64' }
const RESERVED = ['', '_row_number', '_file', '_row', FILE_NUMBER.name]

/** Tells whether the engine would refuse a name, or take it for another column or for part of one. */
export function hasAwkwardNames(columns: readonly { name: string }[]): boolean {
  const names = new Set(columns.map(({ name }) => name))
  const hasPrefix = (name: string) => [...name.matchAll(/\./g)].some(({ index }) => names.has(name.slice(0, index)))
  return names.size < columns.length || columns.some(({ name }) => RESERVED.includes(name) || hasPrefix(name))
}

/** A copy of a file with other names in its footer. */
function renamed(file: StableFile, names: readonly string[]): StableFile {
  const copy = new ScratchFile(file.path)
  const release = file.acquire()
  try {
    copyFileSync(file.link, copy.link, constants.COPYFILE_FICLONE)
  } finally {
    release()
  }
  editFooter(copy.link, (footer) => void renameColumns(footer, names))
  return copy
}

function widerType(a: string, b: string): string | undefined {
  if (a === b || b === 'Nothing') return a
  if (a === 'Nothing') return b
  const both = (pattern: RegExp) => pattern.test(a) && pattern.test(b)
  if (both(/^DateTime64/)) return a > b ? a : b
  if (both(/^(Int\d+|UInt(8|16|32))$/)) return 'Int64'
  return both(/^(U?Int|Float)/) ? 'Float64' : undefined
}

function mergedGaps(footers: readonly Footer[], name: string): NestedGaps {
  const merged: NestedGaps = { rows: new Map(), isInList: false }
  let start = 0
  for (const { columns, rowCount } of footers) {
    const gaps = columns.find((column) => column.name === name && column.type !== 'Nothing')?.gaps?.()
    merged.isInList ||= gaps?.isInList === true
    for (const [place, rows] of gaps?.rows ?? new Map([['', [...Array(rowCount).keys()]]])) {
      const all = merged.rows.get(place) ?? []
      for (const row of rows) all.push(start + row)
      merged.rows.set(place, all)
    }
    start += rowCount
  }
  return merged
}

/** Every column of any file. Where a file lacks one, its rows are missing. */
function mergedColumns(footers: readonly Footer[], files: readonly StableFile[]): StoredColumn[] {
  if (footers.length === 1) return [...footers[0].columns]
  const versions = new Map<string, StoredColumn[]>()
  const types = new Map<string, string>()
  footers.forEach(({ columns }, i) => {
    for (const column of columns) {
      const { name } = column
      const type = widerType(types.get(name) ?? column.type, column.type)
      if (!type)
        throw new ValueError(
          `Column ${repr(name)} is ${column.type} in ${repr(files[i].path)} but ${types.get(name)} in earlier files`,
        )
      types.set(name, type)
      if (!versions.get(name)?.push(column)) versions.set(name, [column])
    }
  })
  return [...versions].map(([name, all]) => {
    const nulls = all.map((column) => column.hasNulls)
    const hasNulls =
      all.length < footers.length || nulls.includes(true) || (nulls.includes(undefined) ? undefined : false)
    const list = () => {
      const lists = all.map((column) => column.categories?.list() ?? { values: [], isPartial: true })
      return {
        values: [...new Set(lists.flatMap(({ values }) => values))],
        isPartial: lists.some((each) => each.isPartial),
      }
    }
    return {
      ...all[0],
      type: types.get(name) as string,
      hasNulls,
      range: spanning(all.flatMap(({ range }) => range ?? [undefined])),
      gaps: () => mergedGaps(footers, name),
      categories: all[0].categories && { ...all[0].categories, list },
    }
  })
}

type Table = Pick<Source, 'table' | 'rowNumber' | 'inOrder' | 'skipsRows'>

const columnList = (fields: readonly SourceField[]): string => structure(fields) || '_none Nullable(Int8)'

export function oneFile(link: string): Table {
  return {
    table: (fields) => fragment`file(${link}, Parquet, ${columnList(fields)})`,
    rowNumber: '_row_number',
    skipsRows: true,
    inOrder: { input_format_parquet_preserve_order: 1, parallelize_output_from_storages: 0 },
  }
}

/** All files are read at once, and each row is numbered from where its file starts. */
function manyFiles(files: readonly StableFile[], footers: readonly Footer[]): Table {
  const names = files.map(({ link }) => basename(link))
  const pattern = join(dirname(files[0].link), `{${names.join(',')}}`)
  let total = 0
  const starts = footers.map(({ rowCount }) => {
    total += rowCount
    return total - rowCount
  })
  const byFile = (numbers: readonly number[]) =>
    fragment`transform(CAST(_file, 'String'), ${literalArray(names, STR)}, ${literalArray(numbers, INT64)}, toInt64(0))`
  const table = (fields: readonly SourceField[]) => {
    const stored = fields.filter((field) => field !== FILE_NUMBER)
    const added = fragment`${byFile(starts)} + _row_number AS _row, ${byFile(files.map((_, i) => i))} AS ${keyword(quoteName(FILE_NUMBER.name))}`
    return fragment`(SELECT *, ${added} FROM file(${pattern}, Parquet, ${columnList(stored)}))`
  }
  return { table, rowNumber: '_row' }
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** Folders named `key=value` give categorical columns. */
function partitionColumns(relation: Scan, found: readonly Found[]): Field[] {
  const keysByFile = found.map(({ folders }) => {
    const pairs = folders.flatMap((folder) => [/^([^=]+)=(.*)$/s.exec(folder) ?? []]).filter((pair) => pair.length > 0)
    return new Map(pairs.map(([, key, value]) => [decoded(key), value === MISSING_PARTITION ? null : decoded(value)]))
  })
  const fileNumber = found.length > 1 ? sourceColumn(relation, FILE_NUMBER, INT64, false) : undefined
  return [...new Set(keysByFile.flatMap((keys) => [...keys.keys()]))].map((label) => {
    const texts = keysByFile.map((keys) => keys.get(label) ?? null)
    const areNumbers = texts.every(
      (text) => text === null || (/^-?\d+$/.test(text) && Math.abs(Number(text)) < 2 ** 31),
    )
    const values = texts.map((text) => (areNumbers && text !== null ? Number(text) : text))
    const categories = new Map(
      [...new Set(values.filter((value) => value !== null))].map((value, code) => [value, code]),
    )
    const codes = values.map((value) => (value === null ? null : (categories.get(value) as number)))
    const code = valueAt(fileNumber ?? literal(0), codes, intOf(32))
    return { label, expr: retyped(code, categoryOf([...categories.keys()], areNumbers ? intOf(32) : STR)) }
  })
}

export function readParquet(inputs: FileInputs, options: TypedOptions = {}): Frame {
  const found = openAll(inputs, true)
  let files = found.map(({ file }) => file)
  const footers = files.map(readFooter)
  let columns = mergedColumns(footers, files)
  if (hasAwkwardNames(columns)) {
    const positions = new Map(columns.map(({ name }, i) => [name, i]))
    const namesIn = (footer: Footer) =>
      footer.columns.map(({ name }, i) => `c${files.length > 1 ? positions.get(name) : i}`)
    files = files.map((file, i) => renamed(file, namesIn(footers[i])))
    columns = columns.map((column, i) => ({ ...column, field: `c${i}` }))
  }
  const relation = scan({
    description: `read_parquet(${repr(typeof inputs === 'string' ? inputs : files[0].path)})`,
    ...(files.length === 1 ? oneFile(files[0].link) : manyFiles(files, footers)),
    rowCount: footers.reduce((sum, footer) => sum + footer.rowCount, 0),
    settings: SETTINGS,
    acquire: () => acquireAll(files),
  })
  const extra = partitionColumns(relation, found).filter(({ label }) => !columns.some(({ name }) => name === label))
  return typedFrame({ relation, columns, pandas: footers[0].pandas, extra }, options)
}
