// Wrong passwords, dead and slow servers, and cancelling.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { inspect } from 'node:util'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { queriesOf } from '../harness/queries.ts'
import { freePorts, PASSWORD } from './servers.mjs'
import { services } from './support.ts'

const READERS = {
  postgresql: (url) => pd.read_sql('SELECT 1 AS a', url),
  mysql: (url) => pd.read_sql('SELECT 1 AS a', url),
  clickhouse: (url) => pd.connect(url).sql('SELECT 1 AS a'),
  mongodb: (url) => pd.read_mongo('people', url),
  redis: (url) => pd.read_redis('*', url),
}

const changed = (url, parts) => Object.assign(new URL(url), parts).href

function thrown(work) {
  try {
    work()
  } catch (error) {
    return error
  }
}

let silent
let silentPort
beforeAll(async () => {
  const code =
    "const s = net.createServer((c) => c.on('error', () => {})).listen(0, '127.0.0.1', () => console.log(String(s.address().port)))"
  silent = spawn(process.execPath, ['-e', code])
  silentPort = String((await once(silent.stdout, 'data'))[0]).trim()
})
afterAll(() => silent.kill())
afterEach(() => pd.set_network_timeout(15))

describe.each(Object.entries(READERS))('%s', (name, read) => {
  const { url } = services[name]

  test('a wrong password is a clear error that does not show it', () => {
    const error = thrown(() => read(changed(url, { password: 'hunter2hunter2' })))
    expect(error.message).toMatch(/password|denied|auth/i)
    expect(inspect(error, { showHidden: true, depth: 9 })).not.toContain('hunter2')
  })

  test('a closed port is a ConnectionError that names the address', async () => {
    const [port] = await freePorts(1)
    const error = thrown(() => read(changed(url, { port })))
    expect(error).toBeInstanceOf(pd.ConnectionError)
    expect(error.message).toContain(`127.0.0.1:${port}`)
  })

  test('a server that accepts and says nothing is given up on', () => {
    pd.set_network_timeout(0.5)
    const error = thrown(() => read(changed(url, { port: silentPort })))
    expect(error).toBeInstanceOf(pd.TimeoutError)
    expect(error.message).toContain('did not answer for 0.5 seconds')
  })
})

const SLEEPS = {
  postgresql: (seconds) => `SELECT 1 AS a FROM pg_sleep(${seconds})`,
  mysql: (seconds) => `SELECT 1 + sleep(${seconds}) AS a`,
  clickhouse: (seconds) =>
    `SELECT 1 + sum(sleepEachRow(0.1)) AS a FROM numbers(${seconds * 10}) SETTINGS max_block_size = 1`,
}
const RUNNING = {
  postgresql: "SELECT count(*) AS n FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
  mysql: "SELECT count(*) AS n FROM information_schema.processlist WHERE state = 'User sleep'",
  clickhouse: "SELECT count() AS n FROM system.processes WHERE query LIKE '%sleep' || 'EachRow(0.1)%'",
}

describe.each(Object.entries(SLEEPS))('%s', (name, sleeping) => {
  const { url } = services[name]
  const ended = () => expect.poll(() => pd.read_sql(RUNNING[name], url).n.tolist(), { timeout: 10_000 }).toEqual([0])

  test('a server that is alive may work for longer than the network timeout', () => {
    pd.set_network_timeout(2)
    expect(pd.read_sql(sleeping(3), url, { dtype_backend: 'numpy_nullable' }).a.tolist()).toEqual([1])
  })

  test('a slow query ends at its timeout, on the server too', async () => {
    expect(() => pd.read_sql(sleeping(50), url, { timeout: 1 }).a.tolist()).toThrow('sent nothing for 1 seconds')
    await ended()
  })

  test('cancelling ends the query on the server', async () => {
    const look = pd.read_sql(sleeping(50), url).collect({ signal: AbortSignal.timeout(700) })
    await expect(look).rejects.toThrow(/abort/i)
    await ended()
  })

  test('nothing shows the password', () => {
    const df = READERS[name](url)
    const error = thrown(() => pd.read_sql('SELECT nonsense FROM nowhere', url))
    const shown = [df.explain(), df.sql(), queriesOf(() => df.a.sum()), error, pd.connect(services.clickhouse.url), df]
    expect(inspect(shown, { showHidden: true, depth: 9 })).not.toContain(PASSWORD.slice(0, 4))
  })
})

test.each([
  'postgresql://me:se/cret@127.0.0.1/db',
  'postgresql://me:12?cret@127.0.0.1/db',
  'mysql://me:cret%@127.0.0.1/db',
  'me:cret@127.0.0.1',
  'oracle://me:cret@127.0.0.1/db',
])('a malformed URL is refused without being shown: %s', (url) => {
  const error = thrown(() => pd.read_sql('t', url))
  expect(error).toBeInstanceOf(pd.ValueError)
  expect(inspect(error)).not.toContain('cret')
})
