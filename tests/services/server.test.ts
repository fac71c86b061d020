// Frames whose segments run on a ClickHouse server, read by a read-only user.
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { frameOf, wrapFrame } from '../../src/frame/core/handle.ts'
import pd from '../../src/index.ts'
import { addressOf } from '../../src/io/databases/address.ts'
import { serverAt } from '../../src/io/databases/server.ts'
import { filterFrame } from '../../src/plan/frame.ts'
import { failWhen } from '../../src/plan/functions/guard.ts'
import { FALSE, isMissing } from '../../src/plan/functions/logic.ts'
import { tuning } from '../../src/plan/tuning.ts'
import { mirror } from '../harness/mirror.ts'
import { tmp } from '../harness/oracle.ts'
import { queriesOf } from '../harness/queries.ts'
import { onServer, services } from './support.ts'

const { url, reader, second } = services.clickhouse
const ch = pd.connect(reader)
const FILE = join(tmp, 'server-events.parquet')

const COLUMNS = 'day Int32, id Int64, user Int64, kind LowCardinality(String), amount Nullable(Float64)'
const rows = (where) =>
  `SELECT toInt32(intDiv(number, 100)) AS day, toInt64(number) AS id, id * 7 % 13 + toInt64(0) AS user, ['a', 'b', 'c'][id % 3 + 1] AS kind,
    if(id % 11 = 0, NULL, id % 17 / 4) AS amount FROM numbers(600) WHERE ${where}`

beforeAll(async () => {
  // Ties in the sorting key, spread over several parts.
  await onServer(url, `CREATE TABLE events (${COLUMNS}) ENGINE = MergeTree ORDER BY day`)
  await onServer(url, 'SYSTEM STOP MERGES events')
  for (let part = 0; part < 12; part++)
    await onServer(url, `INSERT INTO events ${rows(`intDiv(number, 50) = ${part}`)}`)
  for (const [shard, address] of [url, second].entries()) {
    await onServer(
      address,
      `CREATE TABLE shard (${COLUMNS}) ENGINE = MergeTree PARTITION BY kind ORDER BY (day, abs(id))`,
    )
    await onServer(address, `INSERT INTO shard ${rows(`number % 2 = ${shard}`)}`)
  }
  await onServer(url, 'CREATE TABLE spread AS shard ENGINE = Distributed(pair, test, shard)')
  await onServer(
    url,
    'CREATE TABLE long ENGINE = MergeTree ORDER BY endless AS SELECT toInt64(number) AS endless FROM numbers(5000000)',
  )
  await onServer(url, 'CREATE VIEW seen AS SELECT * FROM events')
  pd.sql(rows('true')).to_parquet(FILE)
})

const users = {
  py: "pd.DataFrame({'user': [1, 2, 99], 'name': ['Ann', 'B\\'o', 'Cy']})",
  make: () => pd.DataFrame({ user: [1, 2, 99], name: ['Ann', "B'o", 'Cy'] }),
}

describe.each(['events', 'spread', 'seen'])('%s', (table) => {
  const same = mirror({ df: { py: `pd.read_parquet(${JSON.stringify(FILE)})`, make: () => ch.table(table) }, users })
  same('df', ({ df }) => df)
  same('df[df.amount > 3].tail(4)', ({ df }) => df[df.amount.gt(3)].tail(4))
  same("df.groupby(['kind', 'user']).amount.agg(['sum', 'count', 'median', 'first'])", ({ df }) =>
    df.groupby(['kind', 'user']).amount.agg(['sum', 'count', 'median', 'first']),
  )
  same("df.nlargest(5, 'amount')", ({ df }) => df.nlargest(5, 'amount'))
  same("df.merge(users, on='user', how='outer')", ({ df, users }) => df.merge(users, { on: 'user', how: 'outer' }))
  same("users.merge(df, how='left').groupby('name').amount.sum()", ({ df, users }) =>
    users.merge(df, { how: 'left' }).groupby('name').amount.sum(),
  )
  same("df.merge(df[df.day == 1], on='user').groupby('kind_x').amount_y.mean()", ({ df }) =>
    df.merge(df[df.day.eq(1)], { on: 'user' }).groupby('kind_x').amount_y.mean(),
  )
  same("df.assign(run=df.groupby('user').amount.cumsum()).head(30)", ({ df }) =>
    df.assign({ run: df.groupby('user').amount.cumsum() }).head(30),
  )
  same(
    'df.assign(twice=df.id.map(lambda v: v * 2)).query("twice > 1190")',
    ({ df }) => df.assign({ twice: df.id.map((v) => v * 2) }).query('twice > 1190'),
    { fallbacks: 1 },
  )
  same("df.kind.astype('int64')", ({ df }) => df.head(1).kind.astype('int64'))
  same('df.describe()', ({ df }) => df.describe())
  same('df[df.user == 3].to_csv()', ({ df }) => df[df.user.eq(3)].to_csv())
  same('df[df.user < 0].to_csv()', ({ df }) => df[df.user.lt(0)].to_csv())
  same('df.sort_values("user", kind="stable")', async ({ df }) => {
    const parts = []
    for await (const part of df.sort_values('user').batches()) parts.push(part)
    return pd.concat(parts)
  })
  same('df.id.sum()', ({ df }) => df.id.async.sum())
})

test('only the result crosses the wire, in one query', () => {
  const df = ch.table('spread')
  const top = df[df.kind.eq('a')].merge(users.make(), { on: 'user' }).groupby('name').id.sum().nlargest(1)
  expect(queriesOf(() => top.tolist()).map(({ rows }) => rows)).toEqual([1])
  expect(top.explain()).toMatch(/sent to the server[\s\S]*in ClickHouse at http:\/\/127/)
  expect(queriesOf(() => df.id.sum() + df.id.sum())).toHaveLength(1)
})

test('a large local side stays here, and the server sends only its part', () => {
  const path = join(tmp, 'large-side.parquet')
  pd.sql('SELECT toInt64(number % 13) AS user FROM numbers(1300000)').to_parquet(path)
  const sizes = ch.table('events').groupby('user', { as_index: false }).size()
  const joined = pd.read_parquet(path).merge(sizes, { on: 'user' }).get('size')
  expect(queriesOf(() => expect(joined.sum()).toBe(60_000_000)).map(({ rows }) => rows)).toEqual([13, 1])
})

test('two servers meet here', () => {
  const [a, b] = [ch, pd.connect(second)].map((server) => server.table('shard').groupby('day').size())
  expect(a.add(b).tolist()).toEqual([100, 100, 100, 100, 100, 100])
})

test('labels do not move when parts merge, and a new frame sees new rows', async () => {
  await onServer(url, 'CREATE TABLE ties (k Int8, v Int8) ENGINE = MergeTree ORDER BY k')
  for (let v = 0; v < 12; v++) await onServer(url, `INSERT INTO ties VALUES (0, ${-v})`)
  const doubled = ch.table('ties').assign({ w: (df) => df.v.map((v) => v * 2) })
  await onServer(url, 'OPTIMIZE TABLE ties FINAL')
  expect(doubled.w.sub(doubled.v.mul(2)).abs().sum()).toBe(0)
  expect(ch.table('ties').length).toBe(12)
  await onServer(url, 'INSERT INTO ties VALUES (1, 1)')
  expect(ch.table('test.ties').length).toBe(13)
})

test('a query keeps its ORDER BY, its text and its parameters', () => {
  const df = ch.sql("SELECT id, 'a\n  b' AS s FROM events WHERE kind = ? AND id IN ? ORDER BY id DESC;", {
    params: ['a', [3, 4, 6]],
  })
  expect(df.to_dict('list')).toEqual({ id: [6, 3], s: ['a\n  b', 'a\n  b'] })
  expect(ch.table('events', { index_col: 'user' }).id.head(3).to_dict({ into: Map })).toEqual(new Map([[0, 26]]))
})

test("a Date parameter is the same instant whatever the column's zone", () => {
  const params = [new Date('2024-06-01T10:00:00Z')]
  expect(
    ch.sql("SELECT toBool(toDateTime('2024-06-01 12:00:00', 'Europe/Paris') = ?) AS same", { params }).same.tolist(),
  ).toEqual([true])
})

test("ClickHouse's own placeholders are filled", () => {
  const query = `SELECT id, {s: String} AS s, '{s:String}' AS quoted, {t:DateTime('UTC')} AS t FROM {from:Identifier}
    WHERE id IN {ids:Array(Int8)} ORDER BY id LIMIT {n:UInt8}`
  const params = { s: "it's :n \\", t: '2024-01-02 03:04:05', from: 'events', ids: [4, 3], n: 1 }
  expect(ch.sql(query, { params }).values.flat().map(String)).toEqual(['3', params.s, '{s:String}', params.t])
  expect(() => ch.sql(query)).toThrow('params has no value for {s: String}')
  expect(() => ch.sql('SELECT {n:Int8} AS n', { params: { n: 300 } }).n.tolist()).toThrow('Int8')
})

test('statements that describe the server are read, and those that change it are refused', () => {
  expect(ch.sql('SHOW TABLES LIKE ?;', { params: ['spre%'] }).to_dict('list')).toEqual({ name: ['spread'] })
  expect(ch.sql("SHOW TABLES LIKE 'absent'").shape).toEqual([0, 1])
  expect(ch.sql('-- its columns\nDESC events', { index_col: 'name' }).get('type').to_dict().day).toBe('Int32')
  expect(pd.read_sql('EXISTS events', reader).values).toEqual([[1]])
  expect(ch.sql('EXPLAIN SELECT 1').columns.tolist()).toEqual(['explain'])
  expect(() => pd.connect(url).sql('DROP TABLE events')).toThrow('must be a SELECT')
  expect(ch.table('events').length).toBe(600)
})

test('a check is kept when its outcomes are the same constant', () => {
  const frame = frameOf(ch.table('events'))
  const checked = failWhen(isMissing(frame.columns[4].expr), 'ValueError', 'a gap', FALSE)
  expect(() => wrapFrame(filterFrame(frame, checked)).length).toThrow('a gap')
})

test('a LIMIT with no order is run once, so its rows stay the same', () => {
  const query = "SELECT id, rand() AS r, toDateTime(id, 'Asia/Tokyo') AS t, [kind] AS l FROM spread LIMIT 5"
  const df = ch.sql(query)
  const r = df.r.tolist()
  expect([df.r.sum(), df.sort_values('r').r.tolist()]).toEqual([r.reduce((a, b) => a + b), r.toSorted((a, b) => a - b)])
  expect(ch.sql(query).r.tolist()).not.toEqual(r)
  expect(df.dtypes.tolist()).toEqual(ch.sql(query.replace('LIMIT 5', '')).dtypes.tolist())
  expect(df.merge(ch.table('events'), { on: 'id' }).id.tolist()).toEqual(df.id.tolist())
})

test('running totals are numbers, and a Variant can be missing', async () => {
  const columns =
    'k Int8, n SimpleAggregateFunction(sum, Int64), s SimpleAggregateFunction(any, Nullable(String)), v Variant(Int8, String)'
  await onServer(url, `CREATE TABLE running (${columns}) ENGINE = MergeTree ORDER BY k`)
  await onServer(url, "INSERT INTO running VALUES (1, 5, 'a', 'x'), (2, 6, NULL, NULL)")
  expect(ch.table('running').to_dict('list')).toEqual({ k: [1, 2], n: [5, 6], s: ['a', null], v: ['x', null] })
})

test('types', () => {
  const df =
    ch.sql(`SELECT toDecimal64(1.25, 2) AS d, toDateTime('2024-06-01 12:00:00', 'Europe/Paris') AS z, toDateTime(0) AS t, toDate('2024-01-02') AS day, CAST(NULL, 'Nullable(Int8)') AS n,
    [1, 2] AS list, map('a', 1) AS m, toUUID('00000000-0000-0000-0000-000000000001') AS u, CAST('x', 'Enum(\\'x\\' = 1)') AS e, true AS b, '{"a": 1}'::JSON AS j`)
  expect(Object.values(df.to_dict('records')[0]).map(String)).toEqual([
    '1.25',
    '2024-06-01 12:00:00+02:00',
    '1970-01-01 00:00:00',
    '2024-01-02',
    'NaN',
    '1,2',
    'a,1',
    '00000000-0000-0000-0000-000000000001',
    'x',
    'true',
    '{"a":1}',
  ])
})

test('progress is reported, and an error after the first rows is not the end of the data', async () => {
  const seen = []
  await ch
    .sql('SELECT sum(sleepEachRow(0.1)) AS s FROM numbers(15)')
    .collect({ on_progress: (progress) => seen.push(progress.seconds) })
  expect(seen.length).toBeGreaterThan(0)
  const late = ch
    .table('long')
    .assign({ n: (df) => df.endless.astype('str').mask(df.endless.eq(4_000_000), 'too far').astype('int64') })
  await expect(async () => {
    for await (const _ of late.batches());
  }).rejects.toThrow('too far')
})

describe('to_sql', () => {
  const target = url.replace('http:', 'clickhouse:')

  test('within one server is an INSERT … SELECT', () => {
    const totals = pd.connect(url).table('events').groupby('kind').id.sum()
    const queries = queriesOf(() => expect(totals.to_sql('totals', target)).toBe(3))
    expect(queries.map(({ sql }) => /^INSERT INTO [\s\S]*FROM `test`.`events`/.test(sql))).toEqual([true])
    pd.testing.assert_series_equal(pd.read_sql('totals', target, { index_col: 'kind' }).id, totals)
  })

  test('a local frame comes back as it was', () => {
    const t = pd.date_range('2024-03-31', { periods: 3, tz: 'Europe/Paris' })
    const df = pd.DataFrame({
      'a`b': [3, 1, 2],
      s: ["x'", null, ''],
      f: [0.1, null, 2],
      b: [true, false, true],
      t,
      l: [[1], [], [2, 3]],
    })
    df.to_sql('round trip', target, { index: false })
    pd.testing.assert_frame_equal(ch.table('round trip'), df)
    df.to_sql('round trip', target, { index: false, if_exists: 'append' })
    expect(ch.table('round trip').get('a`b').tolist()).toEqual([3, 1, 2, 3, 1, 2])
    df.head(0).to_sql('round trip', target, { index: false, if_exists: 'delete_rows' })
    expect(ch.table('round trip').shape).toEqual([0, 6])
  })

  test.each(['append', 'delete_rows', 'replace'])('%s refuses a value that its column would change', (if_exists) => {
    const table = `strict_${if_exists}`
    const dtype = { n: 'TINYINT', s: 'String', f: 'Float64', t: 'DateTime', d: 'Int8 DEFAULT 7' }
    const good = pd.DataFrame({ n: [1], s: ['x'], f: [0.5], t: pd.to_datetime(['2024-01-01']), d: [1] })
    const write = (df) => df.to_sql(table, target, { index: false, if_exists, dtype })
    write(good)
    const onServer = pd.connect(url).table(table)
    for (const bad of [
      { n: 300 },
      { n: 2.5 },
      { n: NaN },
      { s: (df) => df.s.shift() },
      { t: pd.Timestamp('1960-01-01') },
    ])
      for (const df of [good, onServer])
        expect(() => write(df.assign(bad))).toThrow(`The column '${Object.keys(bad)}' has a`)
    expect(ch.table(table).n.tolist()).toEqual([1])
    write(good.assign({ n: good.n.astype('float64'), f: NaN, d: NaN }))
    expect(ch.table(table).get(['n', 'f', 'd']).to_dict('records').at(-1)).toEqual({ n: 1, f: NaN, d: 7 })
  })

  test('dicts are written as JSON', () => {
    pd.DataFrame({ j: [{ a: [1, 'x'] }, null] }).to_sql('dicts', target, { index: false })
    expect(ch.table('dicts').j.fillna('').tolist()).toEqual(['{"a":[1,"x"]}', ''])
  })

  test('floats keep their digits in a decimal column', () => {
    const d = [0.29, 19.99, -4.35, 1.005, 1e-7, 123456789012.34, NaN]
    const options = { index: false, if_exists: 'append', dtype: 'Nullable(Decimal(18, 2))' }
    pd.DataFrame({ d }).to_sql('money', target, options)
    pd.connect(url).table('money').to_sql('money', target, options)
    const kept = [0.29, 19.99, -4.35, 1.01, 0, 123456789012.34, NaN]
    expect(ch.table('money').d.tolist()).toEqual([...kept, ...kept])
  })

  test('a failed replace leaves the old table and nothing else', async () => {
    pd.DataFrame({ a: [1] }).to_sql('old', target, { index: false })
    expect(() => pd.DataFrame({ a: [2] }).to_sql('old', target)).toThrow("Table 'old' already exists.")
    expect(() =>
      pd.connect(url).table('events').kind.astype('int64').to_sql('old', target, { if_exists: 'replace' }),
    ).toThrow(pd.ValueError)
    expect(() => pd.DataFrame({ a: [2] }).to_sql('old', ch, { if_exists: 'replace' })).toThrow(/readonly/i)
    expect(() => pd.DataFrame({ a: [2] }).to_sql('seen', target, { if_exists: 'replace' })).toThrow('it is a view')
    expect(ch.table('old').a.tolist()).toEqual([1])
    expect(await onServer(url, "SHOW TABLES LIKE 'clickframe%'")).toBe('')
  })
})

test('leaving batches early ends the query on the server', async () => {
  for await (const part of ch.table('long').batches()) {
    expect(part.endless.head(2).tolist()).toEqual([0, 1])
    break
  }
  await expect
    .poll(() => onServer(url, "SELECT count() FROM system.processes WHERE query LIKE '%end' || 'less%'"), {
      timeout: 10_000,
    })
    .toBe('0')
})

test('the switch that the mirror tests use does move a local chain to the server', () => {
  tuning.server = serverAt(addressOf(reader, ['clickhouse']))
  try {
    expect(users.make().groupby('name').user.sum().explain()).toMatch(/in ClickHouse at http[\s\S]*GROUP BY/)
  } finally {
    tuning.server = undefined
  }
})

test("a table's dates are times, whatever the server's zone", async () => {
  await onServer(
    url,
    "CREATE TABLE days ENGINE = MergeTree ORDER BY d AS SELECT toDate32('1950-01-01') + number AS d, toDate('2149-01-01') AS e FROM numbers(3)",
  )
  const df = ch.table('days')
  expect(df[df.d.gt('1950-01-02')].values.flat().map(String)).toEqual(['1950-01-03 00:00:00', '2149-01-01 00:00:00'])
})

describe('a table sorted by the day of a time', () => {
  const rows = "SELECT toDateTime('2020-01-01', 'UTC') + number * 1000 AS ts, toInt64(number) AS v FROM numbers(100000)"
  const path = join(tmp, 'by-day.parquet')
  beforeAll(async () => {
    await onServer(url, `CREATE TABLE by_day ENGINE = MergeTree ORDER BY toDate(ts) AS ${rows}`)
    pd.sql(rows).to_parquet(path)
  })
  const same = mirror({ df: { py: `pd.read_parquet(${JSON.stringify(path)})`, make: () => ch.table('by_day') } })
  for (const time of ['1900-01-01', '2021-03-04 00:13:20', '2021-03-04 00:13:20.5', '2150-01-01', '2500-01-01'])
    for (const sign of ['>', '<=', '==', '!='])
      same(`df.query('ts ${sign} "${time}"').v.sum()`, ({ df }) => df.query(`ts ${sign} "${time}"`).v.sum())

  test('is filtered through its index', async () => {
    const sql = ch.table('by_day').query('ts > "2023-02-01"').groupby('v').size().sql()
    expect(Number(await onServer(url, `SELECT rows FROM (EXPLAIN ESTIMATE ${sql})`))).toBeLessThan(20_000)
  })
})
