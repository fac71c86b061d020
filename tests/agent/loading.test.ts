import { writeFileSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { define_database } from '../../src/agent/index.ts'
import pd from '../../src/index.ts'
import { tmp } from '../harness/oracle.ts'
import { helpdesk, ownAccounts, TICKETS } from './fixture.ts'

const opened = []
async function open(database, scope = { user: 'u1' }) {
  opened.push(await database.open(scope))
  return opened.at(-1)
}
afterAll(() => Promise.all(opened.map((sandbox) => sandbox.close())))

const ALL = Array.from({ length: 20 }, (_, i) => 2 * i)
const RISKY = [34, 36, 38]
const calls = []
const lazy = await open(helpdesk(calls))
// The judge holds every ticket of the scope from the start.
const own = pd.DataFrame(TICKETS.filter(({ account_id }) => account_id % 2 === 0)).drop({ columns: ['note'] })
const whole = await open(define_database({ tables: { accounts: { source: ownAccounts }, tickets: { source: own } } }))

test.each([
  ['SELECT * FROM tickets WHERE account_id = 4', [4]],
  ["SELECT * FROM tickets t WHERE status = 'open' AND t.account_id IN (2, 3, 8)", [2, 8]],
  ['SELECT * FROM tickets WHERE account_id IN (SELECT account_id FROM accounts WHERE risk > 0.8)', RISKY],
  [
    "SELECT name, count() FROM accounts JOIN tickets USING (account_id) WHERE risk > 0.8 AND status = 'open' GROUP BY name",
    RISKY,
  ],
  [
    'SELECT a.name, count(t.status) FROM accounts a LEFT JOIN tickets t ON t.account_id = a.account_id WHERE a.risk > 0.8 GROUP BY 1',
    RISKY,
  ],
  ['SELECT name, status FROM tickets t JOIN accounts a ON a.account_id = t.account_id WHERE risk > 0.8', RISKY],
  ['SELECT name, status FROM tickets JOIN accounts USING (account_id) WHERE risk > 0.8', RISKY],
  ['SELECT name, status FROM accounts a, tickets t WHERE a.account_id = t.account_id AND risk > 0.8', RISKY],
  [
    'WITH top AS (SELECT * FROM accounts ORDER BY risk DESC LIMIT 3) SELECT status FROM top JOIN tickets USING (account_id)',
    RISKY,
  ],
  [
    'WITH o AS (SELECT account_id, count() AS n FROM tickets GROUP BY account_id) SELECT name, n FROM accounts JOIN o USING (account_id) WHERE risk > 0.8',
    RISKY,
  ],
  ['SELECT * FROM tickets WHERE account_id = 2 UNION ALL SELECT * FROM tickets WHERE account_id = 4', [2, 4]],
  ['SELECT b.status FROM tickets a JOIN tickets b ON b.account_id = a.account_id + 2 WHERE a.account_id = 2', [2, 4]],
  ['SELECT * FROM tickets WHERE account_id IN (SELECT groupArray(account_id) FROM accounts WHERE risk > 0.8)', RISKY],
  ["SELECT * FROM tickets WHERE account_id = 2 OR (account_id IN (4, 8) AND status = 'open')", [2, 4, 8]],
  ['SELECT * FROM (SELECT account_id, 7 FROM tickets) AS t(n, account_id) WHERE account_id = 7', ALL],
  ['WITH t(n, account_id) AS (SELECT account_id, 7 FROM tickets) SELECT * FROM t WHERE account_id = 7', ALL],
  [
    'SELECT * FROM (SELECT a.account_id, t.account_id FROM accounts a JOIN tickets t ON t.account_id = a.account_id + 2 WHERE risk > 0.8) WHERE account_id = 36',
    [36, 38],
  ],
  ['SELECT count() FROM tickets', ALL],
  ['SELECT * FROM tickets WHERE account_id = 2 OR account_id > 30', ALL],
  [
    'SELECT status, name FROM tickets t LEFT JOIN (SELECT * FROM accounts WHERE risk > 0.8) a ON a.account_id = t.account_id',
    ALL,
  ],
  [
    'SELECT status, name FROM (SELECT * FROM accounts WHERE risk > 0.8) a RIGHT JOIN tickets t ON a.account_id = t.account_id',
    ALL,
  ],
  ['SELECT * FROM (SELECT account_id, count() OVER () AS n FROM tickets) WHERE account_id = 2', ALL],
  ['SELECT * FROM (SELECT account_id + 2 AS account_id FROM tickets) WHERE account_id = 4', ALL],
  ['SELECT account_id + 2 AS account_id FROM tickets WHERE account_id = 4', ALL],
  ['SELECT 1 - risk AS risk, status FROM accounts JOIN tickets USING (account_id) WHERE risk > 0.8', ALL],
  ['SELECT name FROM accounts a WHERE EXISTS (SELECT 1 FROM tickets t WHERE t.account_id = a.account_id)', ALL],
  ['SELECT (SELECT count() FROM tickets) AS n, status FROM tickets WHERE account_id = 2', ALL],
  ['WITH tickets AS (SELECT * FROM tickets WHERE account_id = 8) SELECT * FROM tickets', [8]],
])('%s', async (sql, keys) => {
  await lazy.refresh()
  calls.length = 0
  const ordered = `SELECT * FROM (${sql}) ORDER BY ALL`
  const { rows } = await whole.query(ordered)
  expect(rows).not.toEqual([])
  expect((await lazy.query(ordered)).rows).toEqual(rows)
  expect(calls.flat().sort((a, b) => a - b)).toEqual(keys)
})

test("another user's key is never fetched, unless the table allows any key", async () => {
  const asked = []
  const sql = 'SELECT status FROM tickets WHERE account_id = 1'
  expect((await (await open(helpdesk(asked))).query(sql)).rows).toEqual([])
  expect(asked).toEqual([])
  const free = await open(helpdesk(asked, { tickets: { any_key: true } }))
  expect((await free.query(sql)).rows).toEqual([{ status: 'open' }])
  await expect(free.query('SELECT count() FROM tickets')).rejects.toThrow('Join it on account_id')
})

test('a 10,000-row join makes tens of calls, and repeating it makes none, even in a new process', async () => {
  let count = 0
  const fetch = (keys) => {
    count++
    return [...keys, 'unasked'].map((k) => ({ k, n: 1, at: new Date(0) }))
  }
  const source = pd.DataFrame({ id: Array.from({ length: 10_000 }, (_, i) => `k'${i}`) })
  const api = { key: 'k', references: { k: 'big.id' }, dtypes: { k: 'str', n: 'int64', at: 'datetime64[ms]' }, fetch }
  const sandbox = await open(define_database({ tables: { big: { source }, api } }))
  const sql = 'SELECT sum(n) AS n, max(at) AS t FROM big JOIN api ON k = id'
  for (const text of [sql, `${sql} WHERE api.n > 0`])
    expect((await sandbox.query(text)).rows).toEqual([{ n: 10_000, t: '1970-01-01 00:00:00.000' }])
  process.kill(sandbox.pid, 'SIGKILL')
  await expect
    .poll(() => sandbox.query('SELECT count() AS n FROM api').then(({ rows }) => rows, String), { timeout: 20_000 })
    .toEqual([{ n: 10_000 }])
  expect(count).toBe(20)
})

test.each([
  ['throws', () => Promise.reject(new Error('token=hush'))],
  ['gives the wrong type', (keys) => keys.map((account_id) => ({ account_id, n: 'hush' }))],
  ['wraps its rows', (keys) => ({ data: keys.map((account_id) => ({ account_id, n: 1 })) })],
  ['hangs', () => new Promise(() => {})],
])('a fetch that %s is an error, and a retry gives the whole answer', async (_, bad) => {
  let count = 0
  const fetch = (keys) => (++count === 3 ? bad(keys) : keys.map((account_id) => ({ account_id, n: 1 })))
  const tickets = { fetch, batch_size: 2, dtypes: { account_id: 'int64', n: 'int64' } }
  const sandbox = await open(helpdesk([], { tickets, limits: { load_seconds: 4 } }))
  const error = await sandbox.query('SELECT sum(n) AS n FROM tickets').catch((thrown) => thrown)
  expect(error).toMatchObject({ retryable: true, message: expect.not.stringContaining('hush') })
  expect((await sandbox.query('SELECT sum(n) AS n FROM tickets')).rows).toEqual([{ n: 20 }])
})

test('only the tables and columns that a query names are read', async () => {
  const df = pd.DataFrame({ a: [1, 2], bad: ['1', 'x'] })
  const tables = {
    t: { source: df.assign({ bad: df.bad.astype('int64') }) },
    other: { source: () => expect.unreachable() },
  }
  const sandbox = await open(define_database({ tables }))
  expect((await sandbox.query('SELECT * FROM (SELECT count(*) AS n, sum(t.a) AS s FROM t)')).rows).toEqual([
    { n: 2, s: 3 },
  ])
  await expect(sandbox.query('SELECT * FROM t')).rejects.toThrow("The table 't' could not be loaded")
})

test('every dtype arrives as itself', async () => {
  const t = pd.to_datetime(pd.Series(['2024-06-01 12:00', null]))
  const df = pd.DataFrame({
    'a b': [1, null],
    ok: [true, false],
    c: pd.Categorical(['x', null]),
    z: t.dt.tz_localize('Europe/Paris'),
    d: t.dt.date,
    l: [[1, 2], null],
    p: t.dt.to_period('M'),
  })
  const sandbox = await open(
    define_database({ tables: { t: { source: df.rename_axis('k') }, none: { source: df.head(0) } } }),
  )
  expect((await sandbox.query('SELECT * FROM t')).rows).toEqual([
    { k: 0, 'a b': 1, ok: true, c: 'x', z: '2024-06-01 12:00:00.000000', d: '2024-06-01', l: [1, 2], p: '2024-06' },
    { k: 1, 'a b': null, ok: false, c: null, z: null, d: null, l: [], p: null },
  ])
  expect((await sandbox.query('SELECT * FROM none')).rows).toEqual([])
})

const users = { key: 'id', dtypes: { id: 'str' }, fetch: (keys) => keys.map((id) => ({ id })) }
const orders = pd.DataFrame({ id: ['o1', 'o2'], buyer: ['a', 'b'], seller: ['c', 'c'] })
const BUYERS = 'SELECT count() AS n FROM orders JOIN users ON users.id = orders.buyer'

test('an array after IN gives text keys', async () => {
  const sandbox = await open(define_database({ tables: { users } }))
  expect((await sandbox.query("SELECT id FROM users WHERE id IN (['a', 'b'])")).rows).toEqual([
    { id: 'a' },
    { id: 'b' },
  ])
})

test("a key named id is bounded by the columns that reference it, not by another table's id", async () => {
  const references = { buyer: 'users.id', seller: 'users.id' }
  const sandbox = await open(define_database({ tables: { orders: { source: orders, references }, users } }))
  expect((await sandbox.query(BUYERS)).rows).toEqual([{ n: 2 }])
  expect((await sandbox.query("SELECT * FROM users WHERE id = 'z'")).rows).toEqual([])
  expect((await sandbox.query('SELECT count() AS n FROM users')).rows).toEqual([{ n: 3 }])
  expect(sandbox.schema()).not.toContain('users.id = orders.id')
})

test.each([
  ["another table's id", { orders: { source: orders }, users }],
  ['a hidden table', { payroll: { source: () => null }, orders: { source: orders.drop({ columns: ['id'] }) }, users }],
])('%s that may or may not hold the keys is an error, not an empty answer', async (_, tables) => {
  await expect((await open(define_database({ tables }))).query(BUYERS)).rejects.toThrow('references or any_key')
})

test('a file that changed is read again on a retry, and a repeated query fetches its new keys', async () => {
  const path = `${tmp}/growing.parquet`
  writeFileSync(path, pd.DataFrame({ buyer: ['a'], n: [1] }).to_parquet())
  const tables = { orders: { source: () => pd.read_parquet(path) }, users }
  const sandbox = await open(define_database({ tables }))
  await sandbox.query(BUYERS)
  writeFileSync(path, pd.DataFrame({ buyer: ['a', 'b'], n: [1, 2] }).to_parquet())
  const sql = 'SELECT count(orders.n) AS n FROM orders'
  await expect(sandbox.query(sql)).rejects.toMatchObject({ retryable: true })
  const [{ n }] = (await sandbox.query(sql)).rows
  expect([n, (await sandbox.query(BUYERS)).rows]).toEqual([2, [{ n: 2 }]])
})

test('text that an API cut in the middle of a character is loaded', async () => {
  const fetch = (keys) => keys.map((id) => ({ id, bio: 'hi 😀'.slice(0, 4) }))
  const sandbox = await open(
    define_database({ tables: { users: { ...users, dtypes: { id: 'str', bio: 'str' }, fetch } } }),
  )
  expect((await sandbox.query("SELECT bio FROM users WHERE id = 'a'")).rows).toEqual([{ bio: 'hi \uFFFD' }])
})

test('fetch may yield its rows page by page', async () => {
  async function* fetch(keys) {
    for (const id of keys) yield { id }
  }
  const sandbox = await open(define_database({ tables: { users: { ...users, fetch } } }))
  expect((await sandbox.query("SELECT id FROM users WHERE id = 'a'")).rows).toEqual([{ id: 'a' }])
})
