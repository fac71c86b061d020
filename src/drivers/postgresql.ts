import { createReadStream } from 'node:fs'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import pg from 'pg'
import { from as copyFrom } from 'pg-copy-streams'
import { parseJson, toCell } from '../io/json/parse.ts'
import { ValueError } from '../plan/errors.ts'
import { copyOut, thriftySocket } from './postgresql-copy.ts'
import type { Column, Job, Kind, NewColumn } from './protocol.ts'
import { boxed, cellsOf, lineOf, lineSplitter, linesOf, saveRows, spooling } from './spool.ts'
import {
  type Dialect,
  doubleQuoted,
  insertInto,
  integerType,
  isEquality,
  isSelect,
  numbered,
  qualified,
  type Session,
  sqlDriver,
} from './sql.ts'
import { preferringTls } from './tls.ts'

const KINDS: Readonly<Record<string, Kind | undefined>> = {
  bool: 'bool',
  int2: 'int',
  int4: 'int',
  int8: 'int',
  oid: 'int',
  float4: 'float',
  float8: 'float',
  numeric: 'float',
  timestamp: 'datetime',
  timestamptz: 'instant',
  date: 'date',
  time: 'time',
  interval: 'timedelta',
  json: 'mixed',
  jsonb: 'mixed',
}

/** The names of array types start with an underscore. */
function kindOf(type: string): Kind {
  if (!type.startsWith('_')) return KINDS[type] ?? 'str'
  const item = kindOf(type.slice(1))
  return item === 'int' || item === 'float' || item === 'bool' || item === 'str' ? `${item}[]` : 'mixed'
}

const TYPES: Readonly<Record<string, string>> = {
  bool: 'BOOLEAN',
  datetime: 'TIMESTAMP',
  instant: 'TIMESTAMPTZ',
  date: 'DATE',
  time: 'TIME',
  json: 'JSON',
}

function typeOf({ kind, bits = 64 }: NewColumn): string {
  if (kind === 'int') return integerType(bits)
  if (kind === 'float') return bits > 32 ? 'DOUBLE PRECISION' : 'REAL'
  return TYPES[kind] ?? 'TEXT'
}

/** A JSON list as PostgreSQL spells an array. */
const arrayText = (json: string): string =>
  json.replace(/"(?:[^"\\]|\\.)*"|[[\]]/g, (token) =>
    token.length === 1 ? '{}'['[]'.indexOf(token)] : `"${JSON.parse(token).replace(/["\\]/g, '\\$&')}"`,
  )

async function* withArrays(file: AsyncIterable<Buffer>, isArray: readonly boolean[]): AsyncGenerator<string> {
  for await (const line of linesOf(file))
    yield lineOf(cellsOf(line).map((cell, i) => (cell !== null && isArray[i] ? arrayText(cell) : cell)))
}

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']

function connect({ url, signal }: Job): Promise<pg.Client> {
  const address = new URL(url)
  const given = address.searchParams
  // Gives sslmode the meaning that it has for psql and Python.
  given.set('uselibpqcompat', 'true')
  // A URL that names a certificate and no mode is taken at its strictest.
  const namesTls = [...given.keys()].some((name) => name.startsWith('ssl'))
  const implied = given.get('ssl') === '0' || given.get('ssl') === 'false' ? 'disable' : undefined
  const mode = given.get('sslmode') ?? implied ?? (namesTls ? 'verify-full' : process.env.PGSSLMODE || 'prefer')
  if (!SSL_MODES.includes(mode)) throw new ValueError(`sslmode must be one of ${SSL_MODES.join(', ')}`)
  const trustsSystem = given.get('sslrootcert') === 'system'
  if (trustsSystem) given.delete('sslrootcert')
  async function using(sslmode: string): Promise<pg.Client> {
    signal.throwIfAborted()
    given.set('sslmode', trustsSystem ? 'verify-full' : sslmode)
    // Every value stays text.
    const client = new pg.Client({
      connectionString: address.href,
      stream: thriftySocket,
      types: { getTypeParser: () => String },
    })
    // The request that is under way fails too.
    client.on('error', () => {})
    signal.addEventListener('abort', () => client.connection.stream.destroy())
    await client.connect().catch((error) => {
      client.connection.stream.destroy()
      throw error
    })
    return client
  }
  if (mode !== 'prefer' && mode !== 'allow') return using(mode)
  return preferringTls(
    () => using('require'),
    () => using('disable'),
  )
}

/** The server goes on with a query whose client has left. */
async function cancel(job: Job, backend: number): Promise<void> {
  const client = await connect({ ...job, signal: AbortSignal.timeout(5000) })
  await client.query('SELECT pg_terminate_backend($1)', [backend]).finally(() => client.end())
}

async function open(job: Job): Promise<Session> {
  const client = await connect(job)
  const stop = () => cancel(job, (client as unknown as { processID: number }).processID).catch(() => {})
  job.signal.addEventListener('abort', stop)
  // The extended protocol takes one statement only.
  const run = (text: string, values: unknown[] = []) =>
    client.query({ text, values, rowMode: 'array', queryMode: 'extended' } as pg.QueryArrayConfig)
  const rows = async (text: string, values?: unknown[]) => (await run(text, values)).rows

  async function columnsOf(fields: readonly pg.FieldDef[], isTable: boolean): Promise<Column[]> {
    const types = await rows('SELECT oid, typname FROM pg_type WHERE oid = ANY($1)', [
      fields.map((field) => field.dataTypeID),
    ])
    const required = isTable
      ? await rows('SELECT attname FROM pg_attribute WHERE attrelid = $1 AND attnotnull', [fields[0]?.tableID])
      : []
    return fields.map(({ name, dataTypeID }) => {
      const type: string = types.find(([oid]) => Number(oid) === dataTypeID)?.[1]
      return { name, type, kind: kindOf(type), nullable: !required.some(([other]) => other === name) }
    })
  }

  /** A type does not say how many dimensions its arrays have, and only flat ones are lists of one dtype. */
  async function described(query: string, isTable: boolean) {
    const columns = await columnsOf((await run(`SELECT * FROM (\n${query}\n) AS selected LIMIT 0`)).fields, isTable)
    const tests = columns.map(({ kind }, i) => (kind.endsWith('[]') ? `max(array_ndims(c${i}))` : '1'))
    const [depths] = tests.some((test) => test !== '1')
      ? await rows(numbered(query, columns.length, tests.join(', ')))
      : [[]]
    return {
      columns: columns.map((column, i): Column => (Number(depths[i]) > 1 ? { ...column, kind: 'mixed' } : column)),
    }
  }

  return {
    rows,
    readOnly: () => client.query("BEGIN READ ONLY; SET LOCAL DateStyle TO 'ISO'; SET LOCAL extra_float_digits TO 3"),
    has: async (table) => (await rows('SELECT to_regclass($1)', [qualified(dialect, table)]))[0][0] !== null,
    describeTable: (table) => described(`SELECT * FROM ${qualified(dialect, table)}`, true),
    async describeQuery(query, path) {
      if (isSelect(query)) return described(query, false)
      const result = await run(query)
      await saveRows(job, result.rows, (row) => row, path)
      return {
        columns: result.fields.map(({ name }) => ({ name, kind: 'str', type: 'text', nullable: true })),
        isSpooled: true,
      }
    },
    spool(sql, columns, path) {
      const cells = (line: string) =>
        cellsOf(line).map((cell, i) =>
          cell !== null && columns[i].kind === 'mixed'
            ? boxed(toCell(parseJson(cell, () => `column '${columns[i].name}'`)))
            : cell,
        )
      const split = lineSplitter()
      const withCells = (text: Buffer) =>
        Buffer.from(
          split(text)
            .map((line) => lineOf(cells(line)))
            .join(''),
        )
      const hasMixed = columns.some(({ kind }) => kind === 'mixed')
      return spooling(job, path, (write) =>
        copyOut(client, `COPY (${sql}) TO STDOUT`, hasMixed ? (text) => write(withCells(text)) : write),
      )
    },
    async load(table, { columns }, path) {
      await client.query("SET LOCAL TIME ZONE 'UTC'")
      const sql =
        "SELECT attname FROM pg_attribute JOIN pg_type ON oid = atttypid WHERE attrelid = $1::regclass AND typcategory = 'A'"
      const arrays = (await rows(sql, [table])).flat()
      const isArray = columns.map(({ name, kind }) => kind === 'json' && arrays.includes(name))
      const file = createReadStream(path)
      const input = (isArray.includes(true) ? Readable.from(withArrays(file, isArray)) : file).on('data', job.moved)
      await pipeline(input, client.query(copyFrom(`COPY ${insertInto(dialect, table, columns)} FROM STDIN`)))
    },
    close() {
      job.signal.removeEventListener('abort', stop)
      return client.end()
    },
  }
}

const dialect: Dialect = {
  open,
  typeOf,
  opaque: /\b[eE]'(?:[^'\\]|\\[\s\S]|'')*'|'[^']*'|"[^"]*"|\$([A-Za-z_]\w*|)\$[\s\S]*?\$\1\$|--.*|\/\*[\s\S]*?\*\//g,
  text(value) {
    if (value.includes('\0')) throw new ValueError('PostgreSQL text cannot hold a NUL character')
    return pg.escapeLiteral(value)
  },
  array: (items) => (items ? `ARRAY[${items}]` : "'{}'"),
  instant: (time) => `'${time}+00:00'`,
  inNothing: (not) => (not ? "<> ALL('{}')" : "= ANY('{}')"),
  name(name) {
    // The server would cut it, and two names could become one.
    if (Buffer.byteLength(name) > 63)
      throw new ValueError(`PostgreSQL names end at 63 bytes, and this one is longer: '${name}'`)
    return doubleQuoted(name)
  },
  selected({ kind, type }, name) {
    if (type.startsWith('_')) return `to_json(${name}${kind === 'str[]' ? '::text[]' : ''})`
    if (kind === 'instant') return `${name} AT TIME ZONE 'UTC'`
    return kind === 'timedelta' ? `round(extract(epoch FROM ${name})::numeric, 6)` : name
  },
  compared({ kind, type }, name, test) {
    if (test.is === 'missing') return kind === 'float' ? `nullif(${name}, 'NaN')` : kind === 'mixed' ? undefined : name
    if (kind === 'instant') return `${name} AT TIME ZONE 'UTC'`
    if (kind !== 'str') return type === 'oid' ? undefined : name
    if (!['text', 'varchar', 'uuid'].includes(type) || test.values.some((value) => String(value).includes('\0')))
      return undefined
    const text = type === 'uuid' ? `${name}::text` : name
    return isEquality(test) ? text : `${text} COLLATE "C"`
  },
}

export default sqlDriver(dialect)
