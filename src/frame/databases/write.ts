import type { IfExists } from '../../drivers/protocol.ts'
import { writeTable } from '../../io/databases/write.ts'
import { ValueError } from '../../plan/errors.ts'
import { withColumns } from '../../plan/frame.ts'
import { labelText, repr } from '../../plan/scalars.ts'
import { levelColumnNames, seriesAsFrame } from '../axes/levels.ts'
import { type Args, entriesOf, isDict, named, oneOf, refuse, unsupported, wholeNumber } from '../core/args.ts'
import { frameOf, install, isSeries, NDFRAME } from '../core/handle.ts'
import type { Dict } from '../core/types.ts'
import { type Connection, sqlAddress, textOf } from './connect.ts'
import { asJson } from './json.ts'
import { listOfNames, type TimeoutOption } from './options.ts'

interface ToSqlOptions extends TimeoutOption {
  name?: string
  con?: string | URL | Connection
  schema?: string | null
  if_exists?: IfExists
  index?: boolean
  index_label?: string | readonly string[] | null
  /** The most rows in one INSERT, where rows are not streamed. */
  chunksize?: number | null
  /** The SQL type of every column, or of each named one, for a new table. */
  dtype?: string | Dict<string> | null
  /** Rows always go in bulk, so both values do the same. */
  method?: 'multi' | null
}

class ToSql {
  /** Writes a table and gives the number of rows. A write that fails leaves the old table as it was. */
  to_sql(...args: Args<ToSqlOptions, ['name', 'con']>): number {
    const {
      name,
      con,
      schema,
      if_exists = 'fail',
      index = true,
      index_label,
      chunksize,
      dtype,
      method,
      timeout,
      ...rest
    } = named(args, ['name', 'con'])
    refuse(rest)
    if (method && method !== 'multi') unsupported(`method=${typeof method === 'string' ? repr(method) : 'a function'}`)
    const ifExists = oneOf(
      if_exists,
      ['fail', 'replace', 'append', 'delete_rows'],
      `'${if_exists}' is not valid for if_exists`,
    )
    const chunkRows = wholeNumber(chunksize ?? Number.MAX_SAFE_INTEGER)
    if (chunkRows < 1) throw new ValueError('chunksize argument should be non-zero')
    const frame = isSeries(this) ? seriesAsFrame(frameOf(this)) : frameOf(this)
    const labels = index_label ? listOfNames(index_label) : levelColumnNames(frame).map(labelText)
    if (index && labels.length !== frame.index.length)
      throw new ValueError(`Length of 'index_label' should match number of levels, which is ${frame.index.length}`)
    const levels = index ? frame.index.map(({ expr }, i) => ({ label: labels[i], expr })) : []
    const byName = isDict(dtype) ? new Map(entriesOf(dtype as Dict<string>)) : undefined
    const types = (column: string) => {
      const type = byName ? byName.get(column) : levels.some(({ label }) => label === column) ? undefined : dtype
      return type === undefined || type === null ? undefined : textOf(type, 'An SQL type')
    }
    const target = { table: textOf(name, 'name'), schema: schema ?? undefined }
    const address = sqlAddress(con, timeout)
    const fields = [...levels, ...frame.columns]
    const json = fields.map(({ expr }) => asJson(frame.rows, expr, address.driver === 'clickhouse'))
    const written = withColumns(
      frame,
      fields.map((field, i) => ({ ...field, expr: json[i] ?? field.expr })),
    )
    return writeTable(address, written, { name: target, ifExists, chunkRows, types, isJson: json.map(Boolean) })
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends ToSql {}
}

install(NDFRAME, ToSql)
