// PostgreSQL, MariaDB and SQLite, beside pandas with SQLAlchemy.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { scratchFolder } from '../../src/engine/scratch.ts'
import pd from '../../src/index.ts'
import { check, mirror } from '../harness/mirror.ts'
import { tmp } from '../harness/oracle.ts'
import { queriesOf } from '../harness/queries.ts'
import { conOf, execute, logged, services } from './support.ts'

const URLS = {
  postgresql: services.postgresql.url,
  mysql: services.mysql.url,
  sqlite: `sqlite:///${join(tmp, 'test.db')}`,
}

const SALES = [
  'CREATE TABLE sales (id INTEGER NOT NULL, shop VARCHAR(20), qty INTEGER, gaps BIGINT, price DOUBLE PRECISION, cost DECIMAL(10, 2), sold DATE)',
  `INSERT INTO sales VALUES (1, 'north', 3, 7, 1.5, 1.25, '2024-01-31'), (2, 'North', 1, NULL, NULL, 0.10, NULL),
    (3, NULL, 4, -2, 0.1, NULL, '1899-12-30'), (4, 'it''s; --', 1, 9, -2.25, 12345678.99, '2024-02-29'),
    (5, 'é😀', 5, NULL, 1e300, -3, '2024-03-01'), (6, '', 9, 0, 0, 0, '2024-03-01'), (7, 'north ', 2, 1, 0.3, 0.3, '2023-12-31')`,
  'CREATE TABLE nothing_yet (id INTEGER, name TEXT)',
]

const WRITTEN = {
  py: `pd.DataFrame({'n': [1, -2, 2**62], 'x': [0.1, None, 1e-300], 'a b': ["it's\\t\\\\N\\n", None, '😀"'], 'select': [True, False, True],
    't': pd.to_datetime(['2024-01-01 10:00:00', None, '1900-01-01 00:00:01']), 'c': pd.Categorical(['p', None, 'q'])})`,
  make: () =>
    pd.DataFrame({
      n: [1, -2, 2n ** 62n],
      x: [0.1, null, 1e-300],
      'a b': ["it's\t\\N\n", null, '😀"'],
      select: [true, false, true],
      t: pd.to_datetime(['2024-01-01 10:00:00', null, '1900-01-01 00:00:01']),
      c: pd.Categorical(['p', null, 'q']),
    }),
}

describe.each(Object.entries(URLS))('%s', (name, url) => {
  beforeAll(() => execute(url, ...SALES))
  const con = conOf(url)
  const same = mirror({ con })
  const sales = { py: `pd.read_sql('sales', ${con.py})`, make: () => pd.read_sql('sales', url) }
  const onSales = mirror({ df: sales })

  same("pd.read_sql('sales', con)", ({ con }) => pd.read_sql('sales', con))
  same("pd.read_sql_table('sales', con, index_col='id', columns=['price', 'shop'])", ({ con }) =>
    pd.read_sql_table('sales', con, { index_col: 'id', columns: ['price', 'shop'] }),
  )
  same("pd.read_sql('sales', con, parse_dates=True)", ({ con }) => pd.read_sql('sales', con, { parse_dates: true }))
  same("pd.read_sql_table('absent', con)", ({ con }) => pd.read_sql_table('absent', con))
  same("pd.read_sql_table('sales', con, columns=['absent'])", ({ con }) =>
    pd.read_sql_table('sales', con, { columns: ['absent'] }),
  )
  for (const query of [
    'SELECT id, sold, cost FROM sales ORDER BY qty DESC, id;',
    'SELECT id, id, qty + 1 AS more FROM sales -- the end',
    'WITH few AS (SELECT * FROM sales WHERE id < 3) SELECT count(*) AS n, max(price) AS top FROM few',
  ])
    same(`pd.read_sql(${JSON.stringify(query)}, con)`, ({ con }) => pd.read_sql(query, con))
  const byPosition = `SELECT id FROM sales WHERE shop = ${name === 'sqlite' ? '? OR gaps = 0-?' : '%s OR gaps = 0-%s'}`
  same(`pd.read_sql_query('${byPosition}', con, params=("it's; --", -1))`, ({ con }) =>
    pd.read_sql_query(byPosition, con, { params: ["it's; --", -1] }),
  )
  const byName = `SELECT id FROM sales WHERE shop <> ':s' AND qty > ${name === 'sqlite' ? ':n' : '%(n)s'}`
  same(`pd.read_sql_query("${byName}", con, params={'n': 3})`, ({ con }) =>
    pd.read_sql_query(byName, con, { params: { n: 3 } }),
  )
  same("pd.read_sql('SELECT id, qty FROM sales', con, parse_dates={'qty': 'D'}, dtype={'id': 'int8'})", ({ con }) =>
    pd.read_sql('SELECT id, qty FROM sales', con, { parse_dates: { qty: 'D' }, dtype: { id: 'int8' } }),
  )
  same("pd.read_sql('SELECT shop, gaps, price FROM sales', con, dtype_backend='numpy_nullable')", ({ con }) =>
    pd.read_sql('SELECT shop, gaps, price FROM sales', con, { dtype_backend: 'numpy_nullable' }),
  )
  same("list(pd.read_sql('SELECT id, qty FROM sales', con, chunksize=3))", ({ con }) => [
    ...pd.read_sql('SELECT id, qty FROM sales', con, { chunksize: 3 }),
  ])
  onSales("df[df.qty > 2].groupby('sold').price.sum()", ({ df }) => df[df.qty.gt(2)].groupby('sold').price.sum())
  onSales('df[df.qty > 2].tail(2)', ({ df }) => df[df.qty.gt(2)].tail(2))
  onSales('len(df)', ({ df }) => df.length)

  // With the labels unread, the database filters too, and must drop no row that pandas keeps.
  for (const filter of [
    'shop == "north"',
    'shop != "north"',
    'shop > "North"',
    'shop <= "north"',
    'shop == "é😀"',
    'shop in ["north", ""]',
    'shop not in ["north"]',
    'shop == "it\'s; --"',
    'not (gaps > 0)',
    'gaps != 7',
    'gaps >= 0.5 or qty == 1',
    'not (qty > 1 and price < 1)',
    'price == 0.1',
    'cost <= 0.3',
    'not (cost == 0.1)',
    'sold >= "2024-02-29"',
    'sold < "2024-02-29 12:00"',
    'sold != "2024-03-01"',
    'price.isna()',
    'gaps.notna()',
    'qty == "3"',
    'qty.between(2, 4)',
    'qty > id',
  ])
    onSales(`df.query(${JSON.stringify(filter)}).id.tolist()`, ({ df }) => df.query(filter).id.tolist())

  test('an empty table has the dtypes of its columns', () => {
    const df = pd.read_sql('nothing_yet', url)
    expect([df.shape, df.dtypes.to_dict()]).toEqual([[0, 2], { id: 'int64', name: 'str' }])
  })

  test('a query cannot write, or hold two statements', () => {
    expect(() => pd.read_sql('DELETE FROM sales', url)).toThrow(pd.DatabaseError)
    expect(() => pd.read_sql('SELECT 1; DELETE FROM sales', url)).toThrow(pd.DatabaseError)
    expect(pd.read_sql('sales', url).id.tolist()).toEqual([1, 2, 3, 4, 5, 6, 7])
  })

  const writes = mirror({ con, df: WRITTEN })
  writes(
    "df.to_sql('w1', con); pd.read_sql('w1', con)",
    ({ con, df }) => df.to_sql('w1 ours', con) && pd.read_sql('w1 ours', con),
  )
  writes("df.to_sql('sales', con)", ({ con, df }) => df.to_sql('sales', con))
  writes("df.to_sql('sales', con, if_exists='no')", ({ con, df }) => df.to_sql('sales', con, { if_exists: 'no' }))

  test.each(['replace', 'append', 'delete_rows'])('pandas reads what if_exists=%s wrote', async (if_exists) => {
    for (const rows of [2, 3])
      expect(WRITTEN.make().head(rows).to_sql(`ours_${if_exists}`, url, { if_exists, index_label: 'k' })).toBe(rows)
    const py = `
      for rows in (2, 3): df.head(rows).to_sql('theirs_${if_exists}', con, if_exists='${if_exists}', index_label='k')
      pd.testing.assert_frame_equal(*[pd.read_sql(who + '_${if_exists}', con) for who in ('ours', 'theirs')])
      True`
    await check(py, () => true, { fixtures: { con, df: WRITTEN } })
  })

  test.each(['replace', 'append', 'delete_rows'])('a failed %s leaves the old rows', async (if_exists) => {
    const table = `kept_${if_exists}`
    const dtype = { a: 'INTEGER NOT NULL' }
    pd.DataFrame({ a: [1, 2] }).to_sql(table, url, { index: false, dtype })
    const bad = pd.DataFrame({ a: pd.Series([3, 4, null], { dtype: 'Int64' }) })
    expect(() => bad.to_sql(table, url, { index: false, if_exists, dtype, chunksize: 1 })).toThrow(pd.DatabaseError)
    const failing = pd.DataFrame({ a: ['1', 'x'] }).astype('int64')
    await expect(failing.async.to_sql(table, url, { index: false, if_exists })).rejects.toThrow(pd.ValueError)
    expect(pd.read_sql(table, url).a.tolist()).toEqual([1, 2])
  })

  test('a frame can replace the table that it reads', async () => {
    pd.DataFrame({ a: [1, 2, 3] }).to_sql('own', url, { index: false })
    const df = pd.read_sql('own', url)
    await df[df.a.gt(1)].async.to_sql('own', url, { if_exists: 'replace', index: false })
    expect(pd.read_sql('own', url).a.tolist()).toEqual([2, 3])
  })

  test('rows keep their labels when the database gives another order', async () => {
    await execute(
      url,
      'CREATE TABLE moving (a INTEGER, b TEXT, c TEXT)',
      "INSERT INTO moving VALUES (1, 'x', 'p'), (2, 'y', 'q'), (3, 'z', 'r')",
    )
    const [df, other] = [pd.read_sql('moving', url), pd.read_sql('moving', url)]
    expect([df.a.tolist(), other.a.tolist()]).toEqual([
      [1, 2, 3],
      [1, 2, 3],
    ])
    await execute(
      url,
      'DELETE FROM moving',
      "INSERT INTO moving VALUES (3, 'z', 'r'), (4, 'new', 's'), (2, 'y', 'q'), (1, 'x', 'p')",
    )
    expect((await df.b.collect()).tolist()).toEqual(['x', 'y', 'z'])
    expect(df.c.to_dict()).toEqual({ 0: 'p', 1: 'q', 2: 'r' })
    await execute(url, 'DELETE FROM moving WHERE a = 2')
    expect(() => other.b.tolist()).toThrow('changed after this frame first read it')
  })

  test('a gap that appears after the dtype was settled is an error, not a zero', async () => {
    await execute(url, 'CREATE TABLE growing (a INTEGER)', 'INSERT INTO growing VALUES (1)')
    const df = pd.read_sql('growing', url)
    expect(df.a.dtype).toBe('int64')
    await execute(url, 'INSERT INTO growing VALUES (NULL)')
    expect(() => df.a.tolist()).toThrow('changed after this frame first read it')
  })

  test.each(['replace', 'append', 'delete_rows'])('frames keep their rows through a later %s', (if_exists) => {
    const table = `before_${if_exists}`
    pd.DataFrame({ a: [1, 2, 3], b: ['x', 'y', 'z'], c: [4, 5, 6] }).to_sql(table, url, { index: false })
    const [unread, query] = [table, `SELECT a + 1 AS a FROM ${table}`].map((what) => pd.read_sql(what, url))
    const some = pd.read_sql(table, url, { index_col: 'a' }).query('c > 4')
    expect(some.c.tolist()).toEqual([5, 6])
    pd.DataFrame({ a: [9], b: ['new'], c: [9] }).to_sql(table, url, { index: false, if_exists })
    expect([unread.length, unread.b.tolist(), query.a.tolist(), some.b.tolist()]).toEqual([
      3,
      ['x', 'y', 'z'],
      [2, 3, 4],
      ['y', 'z'],
    ])
  })

  test('a frame that cannot be kept does not stop a write, and does not show the new rows', async () => {
    pd.DataFrame({ a: [1] }).to_sql('gone', url, { index: false })
    const df = pd.read_sql('gone', url)
    await execute(url, 'DROP TABLE gone')
    expect(pd.DataFrame({ a: [2] }).to_sql('gone', url, { index: false, if_exists: 'replace' })).toBe(1)
    expect(() => df.a.tolist()).toThrow(pd.DatabaseError)
  })

  test('a query that samples is run once', () => {
    const random = name === 'mysql' ? 'rand()' : 'random()'
    const df = pd.read_sql(`SELECT id, id * 2 AS twice, ${random} AS r FROM sales ORDER BY 3 LIMIT 3`, url)
    expect(df.twice.sum()).toBe(df.id.sum() * 2)
    expect(df.r.tolist()).toEqual(df.to_dict('list').r)
  })

  test('text comes back as it was written', () => {
    const s = ['', '\\.', 'a\u2028b\u2029', '\r\n\b\f\v\x07', '😀'.repeat(40_000), '']
    pd.DataFrame({ s }).to_sql('texts', url, { index: false })
    expect(pd.read_sql('texts', url).s.tolist()).toEqual(s)
  })

  describe('a table that arrives in many pieces', () => {
    const make = () =>
      pd.sql(`SELECT toInt64(number) AS id, if(number % 7 = 0, NULL, repeat('é\\n', number % 300)) AS s,
        toDateTime64(number / 8, 6, 'UTC') AS t FROM numbers(40000)`)
    beforeAll(() => void make().to_sql('pieces', url, { index: false }))

    test('keeps its rows and their labels', async () => {
      for (const df of [pd.read_sql('pieces', url), await pd.read_sql('pieces', url).collect()]) {
        pd.testing.assert_frame_equal(df[df.id.mod(997).eq(0)], make().query('id % 997 == 0'))
        pd.testing.assert_frame_equal(df, make())
      }
    })

    test('leaves no file behind when the look is cancelled', async () => {
      const df = pd.read_sql('pieces', url)
      const pieces = () => readdirSync(scratchFolder()).filter((name) => /^f\d+-\d+$/.test(name))
      const controller = new AbortController()
      const watch = setInterval(() => pieces().length > 0 && controller.abort(), 1)
      await expect(df.collect({ signal: controller.signal }).finally(() => clearInterval(watch))).rejects.toThrow(
        /abort/i,
      )
      expect([pieces(), df.s.count()]).toEqual([[], 34_285])
    })
  })

  test('lists and dicts are written as JSON', () => {
    const cells = {
      dict: [{ a: [1, 0.1 + 0.2, null], 'é"\\': { b: true } }, null, "it's\t"],
      ints: [[1, 2], [], null],
      floats: [[0.1, 1e300], null, [2.5]],
      texts: [['a\n"\\', '😀'], [], ['/']],
    }
    pd.DataFrame(cells).to_sql('nested', url, { index: false })
    const parsed = (cell) => (Number.isNaN(cell) ? null : name === 'postgresql' ? cell : JSON.parse(cell))
    const back = Object.entries(pd.read_sql('nested', url).to_dict('list'))
    expect(Object.fromEntries(back.map(([column, values]) => [column, values.map(parsed)]))).toEqual(cells)
  })

  test('no value is in an empty list', () => {
    const count = (test) =>
      pd.read_sql(`SELECT id AS a$1 FROM sales WHERE gaps ${test} ?`, url, { params: [[]] }).length
    expect([count('IN'), count('NOT IN')]).toEqual([0, 7])
  })

  same("pd.DataFrame({'a': [1]}).to_sql('selected', con, if_exists='replace'); pd.read_sql('selected', con)", () => {
    pd.DataFrame({ a: [1] }).to_sql('selected', url, { if_exists: 'replace' })
    return pd.read_sql('selected', url)
  })

  if (name === 'sqlite') return

  test('columns and filters reach the server', async () => {
    const df = pd.read_sql('sales', url)
    const log = await logged(services[name], () => expect(df[df.id.gt(5)].price.sum()).toBe(0.3))
    expect(log.replace(/["`]/g, '')).toContain('SELECT id, price FROM sales WHERE id > 5')
    expect(await logged(services[name], () => df[df.id.gt(5)].price.max())).not.toContain('sales')
  })

  test('filters reach the server with index_col, and not when default labels are read', async () => {
    const look = (df) => logged(services[name], () => expect(df[df.price.gt(1)].shop.index.tolist()).toHaveLength(2))
    expect(await look(pd.read_sql('sales', url, { index_col: 'id' }))).toMatch(/FROM .sales. WHERE .price. >=/)
    expect((await look(pd.read_sql('sales', url))).replace(/["`]/g, '')).toMatch(/SELECT price FROM sales(\)|\n)/)
  })
})

describe('types', () => {
  const { postgresql, mysql, sqlite } = URLS
  beforeAll(async () => {
    await execute(
      postgresql,
      'CREATE TABLE kinds (b BOOL, bn BOOL, big BIGINT, r REAL, n NUMERIC, ts TIMESTAMP, tz TIMESTAMPTZ, t TIME, i INTERVAL, j JSONB, ints INT[], texts TEXT[], grid INT[][], c CHAR(3))',
      String.raw`INSERT INTO kinds VALUES (true, NULL, 9223372036854775807, 0.1, 'NaN', '9999-12-31 23:59:59.999999', '2024-06-01 12:00:00.5+02', '01:02:03.25', '-1 day 2 hours', '{"a": [1, 2.5, null, "x\ty"]}', '{1,NULL}', '{"a,b","\\N"}', '{{1,2},{3,4}}', 'a'),
        (false, true, -1, '-Infinity', 1.000000000000000000001, '1500-01-01', NULL, NULL, NULL, NULL, NULL, '{}', NULL, NULL)`,
    )
    await execute(
      mysql,
      'CREATE TABLE kinds (u BIGINT UNSIGNED, y YEAR, f FLOAT, d DECIMAL(30, 10), dt DATETIME(6), ts TIMESTAMP NULL, t TIME(3), e ENUM("b", "a"), j JSON, l VARCHAR(9) CHARACTER SET latin1)',
      `INSERT INTO kinds VALUES (18446744073709551615, 2024, 0.1, 1.5, '9999-12-31 23:59:59.999999', '2024-06-01 12:00:00', '-838:59:58.5', 'a', '{"a": 1}', 'é'), (0, 1901, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)`,
    )
    await execute(
      sqlite,
      'CREATE TABLE kinds (anything, n INTEGER, t DATETIME)',
      "INSERT INTO kinds VALUES (1, 1, 'soon'), ('one', 2.5, '2024-01-01'), (1.0, NULL, NULL)",
    )
  })
  const same = mirror({ pg: conOf(postgresql), my: conOf(mysql), lite: conOf(sqlite) })
  for (const column of ['b', 'bn', 'big', 'r', 'n', 'ts', 'tz', 't', 'i', 'ints', 'texts', 'grid', 'c'])
    same(`pd.read_sql('SELECT ${column} FROM kinds', pg)`, ({ pg }) => pd.read_sql(`SELECT ${column} FROM kinds`, pg))
  for (const column of ['u', 'y', 'f', 'd', 'dt', 'ts', 't', 'e', 'j', 'l'])
    same(`pd.read_sql('SELECT ${column} FROM kinds', my)`, ({ my }) => pd.read_sql(`SELECT ${column} FROM kinds`, my))
  same("pd.read_sql('kinds', pg).j.tolist()", ({ pg }) => pd.read_sql('kinds', pg).j.tolist())
  same("pd.read_sql('SELECT * FROM kinds', lite)", ({ lite }) => pd.read_sql('SELECT * FROM kinds', lite))
  same("pd.read_sql('PRAGMA table_info(sales)', lite)[['cid', 'name']]", ({ lite }) =>
    pd.read_sql('PRAGMA table_info(sales)', lite).get(['cid', 'name']),
  )
  same("pd.read_sql('SHOW server_encoding', pg)", ({ pg }) => pd.read_sql('SHOW server_encoding', pg))
  same("pd.read_sql('SELECT id FROM sales WHERE id = ANY(%s)', pg, params=([2, 3],))", ({ pg }) =>
    pd.read_sql('SELECT id FROM sales WHERE id = ANY(%s)', pg, { params: [[2, 3]] }),
  )
  same("pd.read_sql('kinds', pg).query('tz == \"2024-06-01 10:00:00.5Z\" and b').big.tolist()", ({ pg }) =>
    pd.read_sql('kinds', pg).query('tz == "2024-06-01 10:00:00.5Z" and b').big.tolist(),
  )
  same('pd.read_sql(\'kinds\', my).query(\'l != "😀" and e < "b"\').y.tolist()', ({ my }) =>
    pd.read_sql('kinds', my).query('l != "😀" and e < "b"').y.tolist(),
  )
  for (const [name, con] of [
    ['pg', postgresql],
    ['my', mysql],
    ['lite', sqlite],
  ])
    same(
      `pd.DataFrame({'t': pd.date_range('2024-03-31', periods=2, tz='Europe/Paris')}).to_sql('zoned', ${name}); pd.read_sql('zoned', ${name})`,
      () =>
        pd
          .DataFrame({ t: pd.date_range('2024-03-31', { periods: 2, tz: 'Europe/Paris' }) })
          .to_sql('zoned_ours', con) && pd.read_sql('zoned_ours', con),
    )

  same("pd.read_sql('kinds', my).query('y > 30').y.tolist()", ({ my }) =>
    pd.read_sql('kinds', my).query('y > 30').y.tolist(),
  )

  test.each(["date '0044-03-15 BC'", "timestamp 'infinity'", "timestamptz '-infinity'", "date '10000-01-01'"])(
    '%s is an error that names its column',
    (value) =>
      expect(() => pd.read_sql(`SELECT ${value} AS until`, postgresql).until.tolist()).toThrow(
        "The column 'until' has a date that is infinite or outside",
      ),
  )

  test.each([
    ["CASE i WHEN 5 THEN date 'infinity' ELSE date '2024-01-01' END", 'is infinite'],
    ['1.0 / (i - 250000)', 'division by zero'],
  ])('a failure among many rows of %s is not the end of the data', (value, message) => {
    const df = pd.read_sql(
      `SELECT ${value} AS v, repeat('x', 99) AS s FROM generate_series(1, 300000) AS i`,
      postgresql,
    )
    expect(() => df.to_csv()).toThrow(message)
  })

  test("PostgreSQL's JSON and arrays can be appended to the table that they came from", async () => {
    await execute(postgresql, 'CREATE TABLE containers AS SELECT j, ints, texts, grid FROM kinds')
    pd.read_sql('containers', postgresql).to_sql('containers', postgresql, { index: false, if_exists: 'append' })
    const counts = 'SELECT count(*) AS n FROM containers GROUP BY j, ints, texts, grid'
    expect(pd.read_sql(counts, postgresql).n.tolist()).toEqual([2, 2])
  })

  test('a day that does not exist is not moved to another', async () => {
    const table = [
      'CREATE TABLE unreal (d DATE)',
      "INSERT INTO unreal VALUES ('2023-02-30'), ('0000-05-05'), ('2024-02-29')",
    ]
    await execute(mysql, "SET sql_mode = 'ALLOW_INVALID_DATES'", ...table)
    await execute(sqlite, ...table)
    expect([mysql, sqlite].map((url) => pd.read_sql('unreal', url).to_csv({ index: false }))).toEqual([
      'd\n""\n""\n2024-02-29\n',
      'd\n2023-02-30\n0000-05-05\n2024-02-29\n',
    ])
  })

  test("a Date is the same instant whatever the session's zone", () => {
    const params = [new Date('2024-06-01T10:00:00.500Z')]
    const df = pd.read_sql('SELECT $1::timestamp AS naive FROM kinds WHERE tz = $1', postgresql, { params })
    expect(df.naive.tolist().map(String)).toEqual(['2024-06-01 10:00:00.500000'])
  })

  test('MySQL writes that could not be undone are refused', async () => {
    await execute(
      mysql,
      'CREATE TABLE parent (a INT PRIMARY KEY)',
      'CREATE TABLE child (a INT, FOREIGN KEY (a) REFERENCES parent (a))',
      'CREATE TABLE plain (a INT NOT NULL) ENGINE = MyISAM',
      ...['parent', 'plain'].map((table) => `INSERT INTO ${table} VALUES (1)`),
    )
    const write = (table, if_exists) => () =>
      pd.DataFrame({ a: [5, null] }).to_sql(table, mysql, { if_exists, index: false })
    await execute(mysql, 'CREATE VIEW seen AS SELECT 1 AS a')
    expect(write('seen', 'replace')).toThrow('it is a view')
    expect(write('parent', 'replace')).toThrow("a foreign key of 'child'")
    expect(write('plain', 'delete_rows')).toThrow('cannot be done safely on a MyISAM table')
    expect(['parent', 'plain'].map((table) => pd.read_sql(table, mysql).a.tolist())).toEqual([[1], [1]])
  })

  test.each([
    'ssl_mode=REQUIRED',
    'ssl-mode=VERIFY_IDENTITY',
    'sslmode=require',
    'ssl_verify_cert=true',
    'useSSL=true',
  ])('a MySQL URL with %s does not connect in the clear', (parameter) =>
    expect(() => pd.read_sql('sales', `${mysql}?${parameter}`)).toThrow(/not support secure connection|For TLS/),
  )

  test('parameters are not taken for part of the name of an SQLite file', () =>
    expect(() => pd.DataFrame({ a: [1] }).to_sql('a', `${sqlite}?timeout=5`)).toThrow('takes no parameters'))

  same("pd.read_sql('SELECT sold FROM sales WHERE id = 1', pg).sold > '2024'", ({ pg }) =>
    pd.read_sql('SELECT sold FROM sales WHERE id = 1', pg).sold.gt('2024'),
  )

  test("a query's dates and times of day can be written", () => {
    const df = pd.read_sql(
      "SELECT time '10:00:01' AS t, date '2024-01-02' AS d UNION ALL SELECT NULL, NULL",
      postgresql,
    )
    const [parquet, feather] = ['clock.parquet', 'clock.feather'].map((name) => join(tmp, name))
    df.to_parquet(parquet)
    df.to_feather(feather)
    df.to_sql('clock', postgresql, { index: false })
    for (const back of [pd.read_parquet(parquet), pd.read_feather(feather), pd.read_sql('TABLE clock', postgresql)])
      expect([back.dtypes.tolist(), back.to_csv()]).toEqual([
        ['object', 'object'],
        ',t,d\n0,10:00:01,2024-01-02\n1,,\n',
      ])
  })

  test('three databases, a file and a frame in memory join in one query', () => {
    const path = join(tmp, 'federated.parquet')
    pd.DataFrame({ id: [1, 2, 4], colour: ['red', 'blue', 'red'] }).to_parquet(path)
    const [a, b, c] = [postgresql, mysql, sqlite].map((url) => pd.read_sql('sales', url))
    const joined = [
      b.get(['id', 'price']),
      c.get(['id', 'cost']),
      pd.read_parquet(path),
      pd.DataFrame({ id: [4, 1], k: [10, 20] }),
    ]
      .reduce((all, next) => all.merge(next, { on: 'id' }), a.get(['id', 'qty']))
      .groupby('colour')
      .get(['qty', 'price', 'k'])
      .sum()
    const queries = queriesOf(() => expect(joined.to_dict('index')).toEqual({ red: { qty: 4, price: -0.75, k: 30 } }))
    expect(queries.map(({ sql }) => sql)).toEqual([joined.sql()])
  })
})
