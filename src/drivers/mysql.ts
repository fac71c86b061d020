import { once } from 'node:events'
import mysql, { type FieldPacket } from 'mysql2'
import { DatabaseError, ValueError } from '../plan/errors.ts'
import { optionsOf } from './mysql-url.ts'
import { literalOf } from './params.ts'
import type { Column, Job, Kind, NewColumn } from './protocol.ts'
import { batchesOf, type Cell, saveRows } from './spool.ts'
import {
  cannotReplaceView,
  type Dialect,
  hexOf,
  insertInto,
  integerType,
  isEquality,
  isSelect,
  qualified,
  type Session,
  singleQuoted,
  sqlDriver,
} from './sql.ts'
import { preferringTls } from './tls.ts'

const { Types } = mysql
const NOT_NULL = 1
const UNSIGNED = 32

const KINDS = new Map<number | undefined, Kind>([
  ...[Types.TINY, Types.SHORT, Types.INT24, Types.LONG, Types.LONGLONG, Types.YEAR, Types.BIT].map(
    (type) => [type, 'int'] as const,
  ),
  ...[Types.FLOAT, Types.DOUBLE, Types.DECIMAL, Types.NEWDECIMAL].map((type) => [type, 'float'] as const),
  [Types.DATETIME, 'datetime'],
  [Types.TIMESTAMP, 'datetime'],
  [Types.DATE, 'date'],
  [Types.TIME, 'timedelta'],
])

function columnOf({ name, columnType, flags, characterSet }: FieldPacket): Column {
  const kind = KINDS.get(columnType) ?? 'str'
  const isWide = columnType === Types.BIT || (columnType === Types.LONGLONG && Number(flags) & UNSIGNED)
  const isBytes = kind === 'str' && characterSet === mysql.Charsets.BINARY && columnType !== Types.JSON
  // A date of all zeros is read as missing.
  const nullable = !(Number(flags) & NOT_NULL) || kind === 'datetime' || kind === 'date'
  return {
    name,
    kind: isWide ? 'uint' : kind,
    nullable,
    type: isBytes ? 'bytes' : columnType === Types.BIT ? 'bits' : columnType === Types.YEAR ? 'year' : '',
  }
}

function seconds(time: string): string {
  const [, sign, hours, minutes, whole, fraction = ''] = /(-?)(\d+):(\d+):(\d+)(\.\d+)?/.exec(time) as string[]
  return `${sign}${Number(hours) * 3600 + Number(minutes) * 60 + Number(whole)}${fraction}`
}

/** The server can be set to store a year, month or day of 0, and 30 February. */
function isRealDate(text: string): boolean {
  const day = Number(text.slice(8, 10))
  return !/-00|^0000/.test(text) && (day <= 28 || new Date(text.slice(0, 10)).getUTCDate() === day)
}

function cellOf(value: Cell | Buffer, { kind, type }: Column): Cell {
  if (value === null || typeof value === 'number') return value
  if (Buffer.isBuffer(value)) return type === 'bits' ? BigInt(`0x${value.toString('hex')}`) : hexOf(value)
  if (kind === 'datetime' || kind === 'date') return isRealDate(String(value)) ? value : null
  return kind === 'timedelta' ? seconds(String(value)) : value
}

const TYPES: Readonly<Record<string, string>> = {
  bool: 'BOOL',
  datetime: 'DATETIME(6)',
  date: 'DATE',
  time: 'TIME(6)',
  json: 'JSON',
}

function typeOf({ kind, bits = 64 }: NewColumn): string {
  if (kind === 'int') return integerType(bits)
  // FLOAT is sent back with six digits only.
  return kind === 'float' ? 'DOUBLE' : (TYPES[kind] ?? 'LONGTEXT CHARACTER SET utf8mb4')
}

async function connectWith(options: mysql.ConnectionOptions, signal: AbortSignal): Promise<mysql.Connection> {
  const exact = { dateStrings: true, supportBigNumbers: true, jsonStrings: true }
  const connection = mysql.createConnection({
    ...options,
    ...exact,
    rowsAsArray: true,
    charset: 'utf8mb4',
    connectTimeout: 0,
    flags: ['-LOCAL_FILES'],
  })
  // The request that is under way fails too.
  connection.on('error', () => {})
  signal.addEventListener('abort', () => connection.destroy())
  // The library names no host for an IP address, and Node would then check the certificate against 'localhost'.
  Object.assign((connection as unknown as { stream: object }).stream, { _host: connection.config.host })
  await once(connection, 'connect', { signal }).catch((error) => {
    connection.destroy()
    throw error
  })
  return connection
}

function connect({ url, signal }: Job): Promise<mysql.Connection> {
  const { prefersTls, ...options } = optionsOf(url)
  const plain = () => connectWith(options, signal)
  return prefersTls
    ? preferringTls(() => connectWith({ ...options, ssl: { rejectUnauthorized: false } }, signal), plain)
    : plain()
}

/** The server goes on with a query whose client has left. */
async function cancel(job: Job, thread: number): Promise<void> {
  const connection = (await connect({ ...job, signal: AbortSignal.timeout(5000) })).promise()
  await connection.query('KILL ?', [thread]).finally(() => connection.end())
}

async function open(job: Job): Promise<Session> {
  const connection = await connect(job)
  const stop = () => cancel(job, connection.threadId).catch(() => {})
  job.signal.addEventListener('abort', stop)
  const run = (sql: string) => connection.promise().query(sql)
  const rows = async (sql: string) => (await run(sql))[0] as unknown[][]
  const described = async (from: string) => ({ columns: (await run(`SELECT * FROM ${from} LIMIT 0`))[1].map(columnOf) })

  async function spool(sql: string, path: string): Promise<Column[]> {
    let columns: Column[] = []
    const query = connection.query(sql).once('fields', (fields?: FieldPacket[]) => {
      columns = fields?.map(columnOf) ?? []
    })
    const stream = query.stream({ highWaterMark: 4096 })
    // A stream is not told of a lost connection.
    connection.once('error', (error) => stream.destroy(error))
    await saveRows<Cell[]>(job, stream, (row) => columns.map((column, i) => cellOf(row[i], column)), path)
    if (columns.length === 0) throw new ValueError('The statement gives no rows')
    return columns
  }

  const failsWith = (code: string) => (error: mysql.QueryError) =>
    error.code === code ? undefined : Promise.reject(error)

  return {
    rows,
    readOnly: () => run('START TRANSACTION READ ONLY'),
    has: async (table) => Boolean(await described(qualified(dialect, table)).catch(failsWith('ER_NO_SUCH_TABLE'))),
    describeTable: (table) => described(qualified(dialect, table)),
    async describeQuery(query, path) {
      // The server drops the ORDER BY of a subquery.
      const canNest = isSelect(query) && !/\border\s+by\b/i.test(query)
      const nested = canNest && (await described(`(\n${query}\n) AS selected`).catch(failsWith('ER_DUP_FIELDNAME')))
      return nested || { columns: await spool(query, path), isSpooled: true }
    },
    spool: async (sql, _, path) => void (await spool(sql, path)),
    async load(table, { columns, chunkRows }, path) {
      // Otherwise a value that does not fit is cut.
      await run("SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')")
      for await (const batch of batchesOf(job, path, chunkRows))
        await run(
          `INSERT INTO ${insertInto(dialect, table, columns)} VALUES ${batch.map((row) => literalOf(row, dialect))}`,
        )
    },
    async checkUndoable({ table, schema }, ifExists) {
      const place = `(${schema === undefined ? 'DATABASE()' : dialect.text(schema)}, ${dialect.text(table)})`
      if (ifExists === 'replace') {
        const views = await rows(`SELECT 1 FROM information_schema.views WHERE (table_schema, table_name) = ${place}`)
        if (views.length > 0) throw cannotReplaceView({ table })
        // The key would follow the old table when that is put aside.
        const [child] = await rows(`SELECT table_name FROM information_schema.referential_constraints
          WHERE (unique_constraint_schema, referenced_table_name) = ${place} AND (constraint_schema, table_name) != ${place}`)
        if (child)
          throw new DatabaseError(`Cannot replace '${table}', because a foreign key of '${child[0]}' refers to it`)
      } else if (ifExists === 'delete_rows') {
        const [engine] =
          await rows(`SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
          WHERE (table_schema, table_name) = ${place} AND transactions = 'NO'`)
        if (engine) throw new ValueError(`if_exists='delete_rows' cannot be done safely on a ${engine[0]} table`)
      }
    },
    close() {
      job.signal.removeEventListener('abort', stop)
      // Waiting for the rollback means that a later reader cannot meet this session's locks.
      return job.signal.aborted
        ? undefined
        : connection
            .promise()
            .end()
            .catch(() => {})
    },
  }
}

const dialect: Dialect = {
  open,
  typeOf,
  opaque: /'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`|(?:--\s|#).*|\/\*(?!!)[\s\S]*?\*\//g,
  // What a backslash means depends on a setting of the server.
  text: (value) => (/[\\\0]/.test(value) ? `_utf8mb4 X'${Buffer.from(value).toString('hex')}'` : singleQuoted(value)),
  inNothing: (not) => `${not}IN (SELECT NULL FROM DUAL WHERE FALSE)`,
  name: (name) => `\`${name.replaceAll('`', '``')}\``,
  selected: (_, name) => name,
  compared({ kind, type }, name, test) {
    // Beside a YEAR, 30 would mean 2030.
    if (type === 'year') return `(${name} + 0)`
    if (type !== '' || ((kind === 'datetime' || kind === 'date') && test.is === 'missing')) return undefined
    // A collation may ignore case, and may refuse to meet letters that its own character set lacks.
    const isPlain = kind !== 'str' || (isEquality(test) && test.values.every((value) => /^[ -~]*$/.test(String(value))))
    return isPlain ? name : `CAST(CONVERT(${name} USING utf8mb4) AS BINARY)`
  },
  swap: (draft, table, aside) => `RENAME TABLE ${aside ? `${table} TO ${aside}, ` : ''}${draft} TO ${table}`,
}

export default sqlDriver(dialect)
