import { existsSync } from 'node:fs'
import Database from 'libsql'
import { FileNotFoundError } from '../plan/errors.ts'
import { asFloat } from '../plan/scalars.ts'
import type { Column, Description, Job, Kind, NewColumn } from './protocol.ts'
import { batchesOf, boxed, type Cell, saveRows } from './spool.ts'
import {
  type Dialect,
  doubleQuoted,
  hexOf,
  insertInto,
  isSelect,
  numbered,
  qualified,
  type Session,
  singleQuoted,
  sqlDriver,
} from './sql.ts'

type Value = string | number | bigint | Uint8Array | null

const BUSY_MS = 15_000
const DAY = '[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]'
const CLOCK = '[0-2][0-9]:[0-5][0-9]:[0-5][0-9]'
// Adding to it carries 30 February or hour 24 over to another day.
const exists = (name: string) =>
  `date(substr(${name}, 1, 19), '+0 days') IS substr(${name}, 1, 10) AND ${name} NOT GLOB '0000*'`
const hasNoZone = (name: string, from: number) => `substr(${name}, ${from}) NOT GLOB '*[^0-9.]*'`

/** Any column can hold anything, so a declared type counts only when every value passes its test. */
const DECLARED: readonly (readonly [declared: RegExp, kind: Kind, test: (name: string) => string])[] = [
  [/^BOOL/i, 'bool', (name) => `typeof(${name}) = 'integer' AND ${name} IN (0, 1)`],
  [
    /^(DATETIME|TIMESTAMP)/i,
    'datetime',
    (name) =>
      `(${name} GLOB '${DAY}' OR ${name} GLOB '${DAY}[ T]${CLOCK}*' AND ${hasNoZone(name, 20)}) AND ${exists(name)}`,
  ],
  [/^DATE$/i, 'date', (name) => `${name} GLOB '${DAY}' AND ${exists(name)}`],
  [/^TIME$/i, 'time', (name) => `${name} GLOB '${CLOCK}*' AND ${hasNoZone(name, 9)}`],
  [/REAL|FLOA|DOUB|NUM|DEC/i, 'float', (name) => `typeof(${name}) IN ('integer', 'real')`],
  [/INT/i, 'int', (name) => `typeof(${name}) = 'integer'`],
]

/** The kind of values whose storage classes are these. */
function kindOf(classes: readonly string[]): Kind {
  const only = (...allowed: string[]) => classes.every((found) => found === 'null' || allowed.includes(found))
  return only('text', 'blob') ? 'str' : only('integer') ? 'int' : only('integer', 'real') ? 'float' : 'mixed'
}

function cellOf(value: Value, kind: Kind): Cell {
  const plain = typeof value === 'object' && value !== null ? hexOf(value) : value
  return kind === 'mixed' ? boxed(typeof plain === 'number' ? asFloat(plain) : plain) : plain
}

const TYPES: Readonly<Record<string, string>> = {
  int: 'BIGINT',
  float: 'FLOAT',
  bool: 'BOOLEAN',
  datetime: 'DATETIME',
  date: 'DATE',
  time: 'TIME',
}

function storedOf(text: string | null, { kind }: NewColumn): Value {
  if (text === null || !['int', 'bool', 'float'].includes(kind)) return text
  return kind === 'float' ? Number(text.replace('inf', 'Infinity')) : BigInt(text)
}

async function open(job: Job, mayCreate: boolean): Promise<Session> {
  const file = job.url.slice('sqlite:///'.length)
  if (!mayCreate && !existsSync(file)) throw new FileNotFoundError(`[Errno 2] No such file or directory: '${file}'`)
  const database = new Database(file)
  database.exec(`PRAGMA busy_timeout = ${BUSY_MS}`)
  const prepared = (sql: string) => database.prepare(sql).safeIntegers(true)
  function rows(sql: string): Value[][] {
    const statement = prepared(sql)
    if (statement.columns().length > 0) return statement.raw().all() as Value[][]
    statement.run()
    return []
  }

  function described(query: string, isTable: boolean): Description {
    const fields = prepared(query).columns()
    const declared = fields.map(({ type }) =>
      isTable ? DECLARED.find(([pattern]) => pattern.test(type ?? '')) : undefined,
    )
    const survey = declared.map((rule, i) => {
      const fits = rule ? `coalesce(min(c${i} IS NULL OR ${rule[2](`c${i}`)}), 1)` : '0'
      return `${fits} || ',' || coalesce(group_concat(DISTINCT typeof(c${i})), '')`
    })
    const [found] = rows(numbered(query, fields.length, survey.join(', ')))
    const columns = fields.map(({ name }, i): Column => {
      const [fits, ...classes] = String(found[i]).split(',').filter(Boolean)
      const kind = (fits === '1' && declared[i]?.[1]) || kindOf(classes)
      return {
        name,
        kind,
        nullable: classes.includes('null') || !['int', 'bool'].includes(kind),
        type: classes.includes('blob') ? 'bytes' : '',
      }
    })
    return { columns }
  }

  const spool = (values: Iterable<Value[]>, columns: readonly Column[], path: string) =>
    saveRows(job, values, (row) => row.map((value, i) => cellOf(value, columns[i]?.kind)), path)

  return {
    rows: async (sql) => rows(sql),
    readOnly: async () => database.exec('PRAGMA query_only = 1'),
    has: async ({ table, schema = 'main' }) =>
      rows(`SELECT 1 FROM pragma_table_info(${singleQuoted(table)}, ${singleQuoted(schema)})`).length > 0,
    describeTable: async (table) => described(`SELECT * FROM ${qualified(dialect, table)}`, true),
    async describeQuery(query, path) {
      if (isSelect(query)) return described(query, false)
      const values = rows(query)
      const classOf = (value: Value) =>
        value === null ? 'null' : ({ bigint: 'integer', number: 'real' }[typeof value as string] ?? 'text')
      const columns = prepared(query)
        .columns()
        .map(({ name }, i) => ({ name, kind: kindOf(values.map((row) => classOf(row[i]))), nullable: true, type: '' }))
      await spool(values, columns, path)
      return { columns, isSpooled: true }
    },
    async spool(sql, columns, path) {
      const values = prepared(sql).raw().iterate() as Iterable<Value[]>
      await spool(values, columns, path).catch((error) => {
        // A statement holds its lock until it ends, and this one then ends with an error.
        ;(database as unknown as { interrupt(): void }).interrupt()
        try {
          for (const _ of values);
        } catch {}
        throw error
      })
    },
    async load(table, { columns, chunkRows }, path) {
      const insert = prepared(`INSERT INTO ${insertInto(dialect, table, columns)} VALUES (${columns.map(() => '?')})`)
      for await (const batch of batchesOf(job, path, chunkRows))
        for (const row of batch) insert.run(row.map((text, i) => storedOf(text, columns[i])))
    },
    close() {
      // Statements that are not yet collected keep the connection, and its lock, past close().
      if (database.inTransaction) database.exec('ROLLBACK')
      database.close()
    },
  }
}

const dialect: Dialect = {
  open,
  opaque: /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[\s\S]*?\*\//g,
  text: (value) =>
    value.includes('\0') ? `CAST(X'${Buffer.from(value).toString('hex')}' AS TEXT)` : singleQuoted(value),
  name: doubleQuoted,
  typeOf: ({ kind }) => TYPES[kind] ?? 'TEXT',
  selected: (_, name) => name,
  compared({ kind, type }, name, { is }) {
    if (is === 'missing' || kind === 'int' || kind === 'float' || kind === 'bool') return name
    // The plus stops a column that is declared as a number from turning the other side into one.
    return kind === 'str' && type === '' ? `${is === '=' || is === 'IN' ? '' : '+'}${name} COLLATE BINARY` : undefined
  },
}

// There is no server to be dead.
export default { ...sqlDriver(dialect), ping: undefined }
