// readCSV, readJSON and readExcel.

import { existsSync } from 'node:fs'
import { read_csv, read_excel, read_json } from '../api.ts'
import { frameOf } from '../frame/core/handle.ts'
import type { Cell } from '../frame/core/types.ts'
import { BOOL, STR } from '../plan/dtypes.ts'
import { deferred, settle, sql } from '../plan/expr.ts'
import { sliceFrame } from '../plan/frame.ts'
import { cast } from '../plan/functions/cast.ts'
import { isTrue } from '../plan/functions/logic.ts'
import { exists } from '../runtime/look.ts'
import { realFunction } from './bridge.ts'
import { distinctNames } from './combine.ts'
import { configured, type FrameOptions } from './construct.ts'
import { asDates } from './dt.ts'
import type { DataFrame } from './frame.ts'
import { once, wrap } from './handles.ts'
import { arraysOf, fail, mapped, type Table, tableOver, withColumns } from './table.ts'

interface Input {
  frameConfig?: FrameOptions
  /** For a URL. */
  method?: string
  headers?: Record<string, string>
}

export interface CsvInput extends Input {
  delimiter?: string
  header?: boolean
  /** False keeps every value as text. */
  dynamicTyping?: boolean | object
  /** Reads only so many rows. */
  preview?: number
  skipFirstNLines?: number
  skipEmptyLines?: boolean | 'greedy'
  quoteChar?: string
  encoding?: string
  transformHeader?: (name: string, position: number) => string
  /** Any other option of Papa Parse. Danfo.js must be installed. */
  [option: string]: unknown
}

async function sourceOf(path: string, { method, headers }: Input): Promise<Cell> {
  if (!/^https?:\/\//.test(path))
    return existsSync(path) ? path : fail(`ENOENT: no such file or directory, open '${path}'`)
  const response = await fetch(path, { method, headers })
  return response.ok
    ? Buffer.from(await response.arrayBuffer())
    : fail(`HTTP ${response.status}: ${response.statusText}`)
}

const tableRead = (handle: unknown): Table =>
  mapped(tableOver(frameOf(handle)), ({ expr }) => expr, { gapIsNull: true })

const INSTANT = String.raw`^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?([-+]\d\d:\d\d|Z)$`
const SAMPLE_ROWS = 200

/** Where Danfo's parser types a cell otherwise than pandas': 'True' is text, and a full ISO time is a date. */
function retyped(table: Table, asWritten: () => Table): Table {
  const starts = {
    str: once(() => arraysOf(sliceFrame(table, 0, SAMPLE_ROWS) as Table)),
    bool: once(() => arraysOf(asWritten())),
  }
  return mapped(table, ({ expr }, i) =>
    deferred(() => {
      const { kind } = expr.dtype
      if (kind !== 'bool' && kind !== 'str') return settle(expr)
      const first: string = starts[kind](table)[i].find((cell) => cell !== null) ?? ''
      if (kind === 'bool' && /^(True|False)$/.test(first)) return cast(expr, STR)
      const areInstants =
        new RegExp(INSTANT).test(first) &&
        !exists(table.rows.relation, isTrue(sql(BOOL)`NOT match(${expr}, ${INSTANT})`))
      return areInstants ? asDates(table, expr) : settle(expr)
    }, expr.weight),
  )
}

/** Reads a CSV file or URL. The rows stay in the engine. */
export async function readCSV(path: string, options: CsvInput = {}): Promise<DataFrame> {
  const {
    frameConfig,
    delimiter,
    header = true,
    dynamicTyping = true,
    preview,
    skipFirstNLines,
    skipEmptyLines: _,
    quoteChar,
    encoding,
    transformHeader,
    method,
    headers,
    ...others
  } = options
  if (
    Object.values(others).some((value) => value !== undefined) ||
    typeof dynamicTyping !== 'boolean' ||
    (delimiter && delimiter.length > 1)
  )
    return realFunction('readCSV')(path, options)
  const source = await sourceOf(path, { method, headers })
  const layout = {
    // Left open, these two let the reader find the separator and pass over a title.
    sep: delimiter || undefined,
    header: header ? undefined : null,
    index_col: false,
    skiprows: skipFirstNLines,
    quotechar: quoteChar,
    encoding,
    keep_default_na: false,
    na_values: [''],
  } as const
  const read = (more: object) => tableRead(read_csv(source, { ...layout, nrows: preview || null, ...more }))
  const texts = frameConfig?.dtypes?.flatMap((dtype, i) => (dtype === 'string' ? [[i, 'str'] as const] : [])) ?? []
  const table = dynamicTyping
    ? retyped(read({ dtype: new Map(texts) }), () => read({ dtype: 'str', nrows: SAMPLE_ROWS }))
    : read({ dtype: 'str', na_filter: false })
  const columns = table.columns.map((column, i) => {
    // pandas names a blank heading, and numbers a repeated one after a dot.
    const repeated = /^(.*)\.(\d+)$/.exec(column.label)
    const isRepeat = repeated && table.columns.slice(0, i).some(({ label }) => label === repeated[1])
    const name = column.label === `Unnamed: ${i}` ? '' : isRepeat ? `${repeated[1]}_${repeated[2]}` : column.label
    return { ...column, typesCells: dynamicTyping, label: header && transformHeader ? transformHeader(name, i) : name }
  })
  return wrap(configured(withColumns(table, distinctNames(columns, '_')), frameConfig))
}

/** Reads a JSON file or URL that holds an object for each row, or an array for each column. */
export async function readJSON(path: string, options: Input = {}): Promise<DataFrame> {
  const frame = read_json(await sourceOf(path, options), { dtype: false, convert_dates: false, convert_axes: false })
  return wrap(configured(tableRead(frame), options.frameConfig))
}

/** Reads one sheet of a workbook. With `parsingOptions`, Danfo.js must be installed. */
export async function readExcel(
  path: string,
  options: Input & { sheet?: number; parsingOptions?: object } = {},
): Promise<DataFrame> {
  if (Object.keys(options.parsingOptions ?? {}).length > 0) return realFunction('readExcel')(path, options)
  const frame = read_excel(await sourceOf(path, options), {
    sheet_name: options.sheet ?? 0,
    keep_default_na: false,
    na_values: [''],
  })
  return wrap(configured(tableRead(frame), options.frameConfig))
}
