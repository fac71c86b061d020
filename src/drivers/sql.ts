// What the drivers of SQL databases share: narrowing a read, and replacing a table with nothing lost.
import { DatabaseError, ValueError } from '../plan/errors.ts'
import type { Condition, Test } from '../plan/nodes.ts'
import { bound, literalOf, type Spelling } from './params.ts'
import type { Column, Description, Job, NewColumn, Part, Reader, TableName, Writing } from './protocol.ts'

/** One connection. */
export interface Session {
  rows(sql: string): Promise<unknown[][]>
  /** Starts a transaction in which nothing can be changed. */
  readOnly(): Promise<unknown>
  has(table: TableName): Promise<boolean>
  describeTable(table: TableName): Promise<Description>
  /** `path` takes the rows of a query that cannot be a subquery. */
  describeQuery(query: string, path: string): Promise<Description>
  spool(sql: string, columns: readonly Column[], path: string): Promise<void>
  load(table: string, writing: Writing, path: string): Promise<void>
  /** Throws if the old rows could not be put back after a failure. */
  checkUndoable?(table: TableName, ifExists: Writing['ifExists']): Promise<void>
  close(): unknown
}

export interface Dialect extends Spelling {
  open(job: Job, mayCreate: boolean): Promise<Session>
  name(name: string): string
  typeOf(column: NewColumn): string
  /** A column in the form that the spool holds. */
  selected(column: Column, name: string): string
  /** A column in a form that compares as its values do in a frame, or more loosely under `=`. Nothing when it has none. */
  compared(column: Column, name: string, test: Test<number>): string | undefined
  /** Where a transaction cannot undo CREATE and DROP: puts a finished table in the place of another in one step. */
  swap?(draft: string, table: string, aside: string | undefined): string
}

export const isSelect = (query: string): boolean =>
  /^[\s(]*(select|with|values|table)\b/i.test(query.replace(/--.*|\/\*[\s\S]*?\*\//g, ' '))

export const qualified = (dialect: Pick<Dialect, 'name'>, { table, schema }: TableName): string =>
  [...(schema === undefined ? [] : [schema]), table].map(dialect.name).join('.')

export const alreadyExists = ({ table }: TableName): Error => new ValueError(`Table '${table}' already exists.`)
export const cannotReplaceView = ({ table }: TableName): Error =>
  new DatabaseError(`Cannot replace '${table}', because it is a view`)
export const notFound = ({ table }: TableName): Error => new ValueError(`Table ${table} not found`)
export const draftName = (name: TableName): TableName => ({
  ...name,
  table: `clickframe_${crypto.randomUUID().replaceAll('-', '')}`,
})

/** A query as a table whose columns are c0, c1 and so on, whatever it calls them. */
export function numbered(query: string, count: number, outputs: string): string {
  const names = Array.from({ length: count }, (_, i) => `c${i}`)
  return `WITH clickframe_rows (${names.join(', ')}) AS (\n${query}\n) SELECT ${outputs} FROM clickframe_rows`
}

function whereText(
  dialect: Dialect,
  condition: Condition<number>,
  columns: readonly Column[],
  names: readonly string[],
): string | undefined {
  if ('all' in condition || 'any' in condition) {
    const texts = ('all' in condition ? condition.all : condition.any).map((part) =>
      whereText(dialect, part, columns, names),
    )
    const known = texts.filter((text) => text !== undefined)
    if (known.length === 0 || ('any' in condition && known.length < texts.length)) return undefined
    return `(${known.join('all' in condition ? ' AND ' : ' OR ')})`
  }
  const [column, name] = [columns[condition.field], names[condition.field]]
  if (condition.is === 'present') return `${name} IS NOT NULL`
  const compared = dialect.compared(column, name, condition)
  if (compared === undefined) return undefined
  if (condition.is === 'missing') return `${compared} IS NULL`
  return `${compared} ${condition.is} ${literalOf(condition.is === 'IN' ? condition.values : condition.values[0], dialect)}`
}

function selectOf(
  dialect: Dialect,
  { selection, columns, wanted, where }: Part,
  output: Dialect['selected'],
  first: string[] = [],
): string {
  const names = columns.map(({ name }, i) => ('table' in selection ? dialect.name(name) : `c${i}`))
  const outputs = [...first, ...wanted.map((i) => output(columns[i], names[i]))].join(', ') || '1'
  const select =
    'table' in selection
      ? `SELECT ${outputs} FROM ${qualified(dialect, selection)}`
      : numbered(bound(selection.query, selection.params, dialect), columns.length, outputs)
  const filter = where && whereText(dialect, where, columns, names)
  return filter ? `${select} WHERE ${filter}` : select
}

async function write(dialect: Dialect, session: Session, writing: Writing, path: string): Promise<void> {
  const { name, columns, ifExists } = writing
  const table = qualified(dialect, name)
  const exists = await session.has(name)
  if (exists && ifExists === 'fail') throw alreadyExists(name)
  if (exists) await session.checkUndoable?.(name, ifExists)
  const creates = !exists || ifExists === 'replace'
  const definitions = columns.map((column) => `${dialect.name(column.name)} ${column.type ?? dialect.typeOf(column)}`)
  const create = (target: string) => session.rows(`CREATE TABLE ${target} (${definitions.join(', ')})`)
  if (creates && dialect.swap) {
    const [draft, aside] = [draftName(name), draftName(name)].map((each) => qualified(dialect, each))
    await create(draft)
    try {
      await session.load(draft, writing, path)
      await session.rows(dialect.swap(draft, table, exists ? aside : undefined))
    } finally {
      await session.rows(`DROP TABLE IF EXISTS ${draft}, ${aside}`)
    }
    return
  }
  // Closing the connection undoes all of this unless it reaches the end.
  await session.rows('BEGIN')
  if (exists && ifExists !== 'append') await session.rows(`${creates ? 'DROP TABLE' : 'DELETE FROM'} ${table}`)
  if (creates) await create(table)
  await session.load(table, writing, path)
  await session.rows('COMMIT')
}

export interface SqlDriver extends Reader {
  has(job: Job, table: TableName): Promise<boolean>
  write(job: Job, writing: Writing, path: string): Promise<void>
  ping(job: Job): Promise<unknown>
}

export function sqlDriver(dialect: Dialect): SqlDriver {
  async function connected<T>(job: Job, writes: boolean, work: (session: Session) => Promise<T>): Promise<T> {
    const session = await dialect.open(job, writes)
    try {
      if (!writes) await session.readOnly()
      return await work(session)
    } finally {
      await session.close()
    }
  }
  return {
    describe: (job, selection, path) =>
      connected(job, false, async (session) => {
        if ('query' in selection) return session.describeQuery(bound(selection.query, selection.params, dialect), path)
        if (!(await session.has(selection))) throw notFound(selection)
        return session.describeTable(selection)
      }),
    count: (job, part) =>
      connected(job, false, async (session) => {
        const [counts] = await session.rows(selectOf(dialect, part, (_, name) => `count(${name})`, ['count(*)']))
        return counts.map(Number)
      }),
    pull: (job, part, path) =>
      connected(job, false, (session) =>
        session.spool(
          selectOf(dialect, part, dialect.selected),
          part.wanted.map((i) => part.columns[i]),
          path,
        ),
      ),
    has: (job, table) => connected(job, false, (session) => session.has(table)),
    write: (job, writing, path) => connected(job, true, (session) => write(dialect, session, writing, path)),
    ping: (job) => connected(job, false, async () => {}),
  }
}

export const insertInto = (dialect: Dialect, table: string, columns: readonly NewColumn[]): string =>
  `${table} (${columns.map(({ name }) => dialect.name(name)).join(', ')})`

export const isEquality = ({ is }: Test<number>): boolean => is === '=' || is === 'IN' || is === 'missing'
export const doubleQuoted = (name: string): string => `"${name.replaceAll('"', '""')}"`
export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "''")}'`
export const hexOf = (bytes: Uint8Array): string => `\\x${Buffer.from(bytes).toString('hex')}`
export const integerType = (bits: number): string => (bits > 32 ? 'BIGINT' : bits > 16 ? 'INTEGER' : 'SMALLINT')
