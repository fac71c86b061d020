// A frame as a table of a database. The old table stays until the new one is whole.

import { compile, compileAnywhere } from '../../compiler/compile.ts'
import { columnName } from '../../compiler/names.ts'
import { quoteName } from '../../compiler/quote.ts'
import type { IfExists, Kind, NewColumn, TableName } from '../../drivers/protocol.ts'
import { alreadyExists, cannotReplaceView, draftName } from '../../drivers/sql.ts'
import { datetimeOf, INT64, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { sql } from '../../plan/expr.ts'
import type { Frame } from '../../plan/frame.ts'
import { cast } from '../../plan/functions/cast.ts'
import type { Compiled, Expr, Rows } from '../../plan/nodes.ts'
import { errand, type Task } from '../../plan/task.ts'
import { isDates, isTimesOfDay } from '../../plan/time/dates.ts'
import { emit } from '../../runtime/events.ts'
import { performOn } from '../../runtime/execute.ts'
import { runLater, runNow } from '../../runtime/task.ts'
import { clockText, inEngineType } from '../engine-values.ts'
import { insertInto, selectInto, withScratch } from '../output.ts'
import { type OutputColumn, typedOutput } from '../typed-output.ts'
import type { Address } from './address.ts'
import { ask } from './ask.ts'
import { columnsOf, fitted, type TargetColumn } from './fitting.ts'
import { keepReadersOf } from './live.ts'
import { type ClickHouseServer, describe, serverAt } from './server.ts'
import { findTable } from './server-tables.ts'

export interface WriteOptions {
  readonly name: TableName
  readonly ifExists: IfExists
  readonly chunkRows: number
  /** SQL types by column. */
  readonly types: (column: string) => string | undefined
  /** For each column, whether its text is JSON. */
  readonly isJson: readonly boolean[]
}

type Written = Omit<NewColumn, 'name'> & { expr: Expr }

/** A column as text that any of the databases reads. Only PostgreSQL has zones; the others get the local time, as in pandas. */
function asText({ expr }: OutputColumn, hasZones: boolean): Written {
  const held = expr.dtype
  const as = (kind: Kind, value = expr, bits = 'bits' in held ? held.bits : 64): Written => ({
    kind,
    bits,
    expr: value,
  })
  if (isDates(held)) return as('date', sql(STR)`fromModifiedJulianDay(${expr} + 40587)`)
  if (isTimesOfDay(held)) return as('time', clockText(expr))
  switch (held.kind) {
    case 'bool':
      return as('bool', sql(INT64)`toUInt8(${expr})`)
    case 'int':
      if (!held.signed && held.bits === 64) throw new ValueError('Unsigned 64 bit integer datatype is not supported')
      return as('int', expr, held.signed ? held.bits : held.bits * 2)
    case 'float':
      return as('float')
    case 'timedelta':
      return as('int')
    case 'datetime': {
      const zone = held.tz && !hasZones ? held.tz : 'UTC'
      const micros = cast(expr, datetimeOf('us', held.tz))
      return as(held.tz && hasZones ? 'instant' : 'datetime', sql(STR)`toString(${micros}, ${zone})`)
    }
    default:
      return as('str', held.kind === 'typed' ? cast(expr, STR) : expr)
  }
}

function toDatabase(
  address: Address<'postgresql' | 'mysql' | 'sqlite'>,
  rows: Rows,
  outputs: readonly OutputColumn[],
  options: WriteOptions,
): number {
  const { name, ifExists, chunkRows, types, isJson } = options
  const written = outputs.map((output) => asText(output, address.driver === 'postgresql'))
  const columns = written.map(({ kind, bits }, i) => ({
    name: outputs[i].name,
    kind: isJson[i] ? ('json' as const) : kind,
    bits,
    type: types(outputs[i].name),
  }))
  const compiled = compile(
    { ...rows, outputs: written.map(({ expr }) => expr) },
    { names: written.map((_, i) => columnName(i)) },
  )
  const task = withScratch(function* (path) {
    const count = yield* selectInto(path, 'TSV', compiled)
    if (ifExists !== 'fail') yield* keepReadersOf(address, name.table)
    yield* ask(address, 'write', { name, columns, ifExists, chunkRows }, path)
    return count
  })
  return performOn(compiled, task, 'to_sql')
}

/** Clearing up must also happen after the user has cancelled. */
const uncancelled = <T>(task: Task<T>): Task<T> =>
  errand({ now: () => runNow(task), later: () => runLater(task, {}), always: true })

const statement = (sql: string): Compiled => ({ sql, inputs: [] })

function* insert(server: ClickHouseServer, target: string, compiled: Compiled): Task<number> {
  if (!compiled.server)
    return yield* withScratch(function* (path) {
      const rows = yield* insertInto(path, 'Native', compiled)
      if (rows > 0) yield* server.change(statement(`INSERT INTO ${target} FORMAT Native`), path)
      return rows
    })
  const started = performance.now()
  const sql = `INSERT INTO ${target} SETTINGS max_insert_threads = 1\n${compiled.sql}`
  const rows = yield* server.change({ ...compiled, sql })
  emit('query', { sql, ms: performance.now() - started, rows })
  return rows
}

/** The statement that gives the rows, checked against the columns that will take them. */
type RowsFor = (targets: readonly TargetColumn[]) => Compiled

function* toServerTask(server: ClickHouseServer, rowsFor: RowsFor, options: WriteOptions): Task<number> {
  const { name, ifExists, types } = options
  const spelled = ({ schema, table }: TableName) => [...(schema ? [schema] : []), table].map(quoteName).join('.')
  const aside = draftName(name)
  const [table, draft] = [name, aside].map(spelled)
  const run = (sql: string) => server.change(statement(sql))
  const old = yield* findTable(server, name)
  if (old && ifExists === 'fail') throw alreadyExists(name)
  if (old?.engine.endsWith('View') && ifExists === 'replace') throw cannotReplaceView(name)
  const fields = yield* describe(rowsFor([]))
  const list = `(${fields.map((field) => quoteName(field.name))})`
  function* fill(target: TableName): Task<number> {
    return yield* insert(server, `${spelled(target)} ${list}`, rowsFor(yield* columnsOf(server, target)))
  }
  if (old && ifExists === 'append') return yield* fill(name)
  if (old && ifExists === 'delete_rows' && !/^(?!Replicated|Shared)\w*MergeTree$|^Memory$|Log$/.test(old.engine))
    throw new ValueError(`if_exists='delete_rows' cannot be done safely on a ${old.engine} table`)
  const definitions = fields.map((field) => `${quoteName(field.name)} ${types(field.name) ?? field.type}`)
  yield* run(
    `CREATE TABLE ${draft} ${old && ifExists === 'delete_rows' ? `AS ${table}` : `(${definitions}) ENGINE = MergeTree ORDER BY ()`}`,
  )
  try {
    const rows = yield* fill(aside)
    yield* run(old ? `EXCHANGE TABLES ${draft} AND ${table}` : `RENAME TABLE ${draft} TO ${table}`)
    return rows
  } finally {
    yield* uncancelled(run(`DROP TABLE IF EXISTS ${draft}`))
  }
}

function toServer(
  address: Address<'clickhouse'>,
  rows: Rows,
  outputs: readonly OutputColumn[],
  options: WriteOptions,
): number {
  const names = outputs.map(({ name }) => name)
  const rowsFor: RowsFor = (targets) => {
    const values = outputs.map(({ name, expr }) => {
      const target = targets.find((column) => column.name === name)
      return inEngineType(target ? fitted(expr, target) : expr)
    })
    const query = { ...rows, outputs: values }
    const near = compileAnywhere(query, { names })
    return (near.server as ClickHouseServer | undefined)?.isAt(address) ? near : compile(query, { names })
  }
  return performOn(rowsFor([]), toServerTask(serverAt(address), rowsFor, options), 'to_sql')
}

/** Writes the columns of a frame, and gives the number of rows. */
export function writeTable(
  address: Address<'postgresql' | 'mysql' | 'sqlite' | 'clickhouse'>,
  frame: Frame,
  options: WriteOptions,
): number {
  const { columns } = typedOutput(frame, false)
  if (columns.length === 0) throw new ValueError('Cannot write a frame with no columns to a database')
  if ([options.name.table, ...columns.map(({ name }) => name)].includes(''))
    throw new ValueError('Empty table or column name specified')
  return address.driver === 'clickhouse'
    ? toServer(address as Address<'clickhouse'>, frame.rows, columns, options)
    : toDatabase(address as Address<'sqlite'>, frame.rows, columns, options)
}
