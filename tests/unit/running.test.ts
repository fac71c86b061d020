// When and how plans run.

import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { unsupportedReason } from '../../src/engine/native.ts'
import pd from '../../src/index.ts'
import { tmp } from '../harness/oracle.ts'
import { queriesOf } from '../harness/queries.ts'

const counting = (length) => pd.RangeIndex(length).to_frame({ index: false, name: 'n' })

let files = 0
function events(length = 300_000) {
  const path = `${tmp}/events-${++files}.parquet`
  counting(length)
    .assign({
      user_id: (df) => df.n.mod(1000),
      status: (df) => df.n.mod(3).mul(100).add(200),
      amount: (df) => df.n.div(8),
    })
    .to_parquet(path)
  return path
}

const top = (df) => df[df.status.eq(200)].groupby('user_id').amount.sum().sort_values({ ascending: false }).head(10)

test('a chain runs nothing until it is printed, then one query, then nothing', () => {
  const path = events()
  let result
  expect(queriesOf(() => (result = top(pd.read_parquet(path))))).toEqual([])
  expect(queriesOf(() => String(result)).map((query) => query.rows)).toEqual([10])
  expect(
    queriesOf(() => [String(result), result.length, result.iloc(3), result.tolist(), [...result.items()]]),
  ).toEqual([])
})

test('printing a large frame fetches ten rows', () => {
  const df = pd.read_parquet(events())
  expect(queriesOf(() => String(df)).reduce((sum, query) => sum + query.rows, 0)).toBe(10)
})

test('a loop over cells does not cost a query each', () => {
  const df = counting(500).assign({ twice: (own) => own.n.mul(2) })
  let total = 0
  const queries = queriesOf(() => {
    for (let row = 0; row < 500; row++) total += df.iat(row, 1) + df.at(row, 'n')
  })
  expect([total, queries.length < 8]).toEqual([374_250, true])
})

test.each([
  ['assignments', (df) => df.assign({ n: df.n.add(1) }), [1000, 1001, 1002]],
  [
    'assignments that read a column three times',
    (df) => df.assign({ n: df.n.where(df.n.lt(0), df.n.add(1)) }),
    [1000, 1001, 1002],
  ],
  ['filters', (df) => df[df.n.ge(0)], [0, 1, 2]],
  ['sorts and slices', (df) => df.sort_values('n').head(3), [0, 1, 2]],
])('a loop of 1,000 %s works', (_, step, expected) => {
  let df = counting(3)
  for (let i = 0; i < 1000; i++) df = step(df)
  expect(df.n.tolist()).toEqual(expected)
})

test('steps that each read their input twice do not double the query', () => {
  let df = counting(4).assign({ k: [0, 0, 1, 1] })
  for (let i = 0; i < 40; i++) df = df[df.groupby('k').n.transform('max').ge(0)]
  expect(df.n.tolist()).toEqual([0, 1, 2, 3])
})

test('more tables than the engine keeps are rebuilt from their plans', () => {
  const all = Array.from({ length: 200 }, (_, i) => pd.Series([i, 1]))
  expect(all.map((series) => series.add(1).sum())).toEqual(all.map((_, i) => i + 3))
  expect(all[0].mul(2).tolist()).toEqual([0, 2])
})

test('a failed query says what was called, and the next one is right', () => {
  const failing = pd.sql('SELECT intDiv(1, 150000 - toInt64(number)) AS x FROM numbers(200000)')
  expect(() => failing.x.tolist()).toThrow(/^Series\.tolist\(\): The query failed: Division by zero/)
  expect(() => counting(200_000).n.astype('str').replace('150000', 'x').astype('int64').tolist()).toThrow(
    "invalid literal for int() with base 10: 'x'",
  )
  expect(counting(3).n.add(5).tolist()).toEqual([5, 6, 7])
})

test('a cast does not fail on rows that were filtered or sliced away', () => {
  const texts = pd.Series(['1', '2', 'x'])
  const numbers = texts[texts.ne('x')].astype('int64')
  expect([numbers[numbers.gt(1)].tolist(), texts.head(2).astype('int64').tolist()]).toEqual([[2], [1, 2]])
})

test('a callback is a segment between two queries', () => {
  const steps = []
  const stop = pd.on('fallback', (step) => steps.push(step))
  const df = counting(6)
  const odd = df[df.n.mod(2).eq(1)]
  const result = odd
    .assign({ word: odd.n.map((n) => (n > 2 ? 'big' : 'small')) })
    .groupby('word')
    .n.sum()
  stop()
  expect(result.to_dict()).toEqual({ big: 8, small: 1 })
  expect(steps).toEqual([{ step: 'Series.map', runsIn: 'JavaScript', reason: 'its callback is JavaScript' }])
  expect(result.explain().match(/^Segment.*|It left.*/gm)).toEqual([
    'Segment 1, in ClickHouse:',
    'Segment 2, in JavaScript: Series.map',
    'It left SQL because its callback is JavaScript.',
    'Segment 3, in ClickHouse:',
  ])
  expect(() => result.sql()).toThrow('3 segments')
})

test('a Danfo.js step is a segment between two queries', () => {
  const df = pd.DataFrame({ k: ['a', 'b', 'a', 'b'], n: [1, 2, 3, 4], f: [0.5, 1.5, null, 2] })
  const result = df[df.n.gt(1)]
    .danfo((danfo) => danfo.addColumn('m', danfo.n.mul(10)))
    .groupby('k')
    .agg({ m: 'sum', f: 'sum' })
  expect(result.to_dict()).toEqual({ m: { a: 30, b: 60 }, f: { a: 0, b: 3.5 } })
  expect(result.explain().match(/^Segment.*/gm)).toEqual([
    'Segment 1, in ClickHouse:',
    'Segment 2, in Danfo.js: DataFrame.danfo',
    'Segment 3, in ClickHouse:',
  ])
  pd.testing.assert_frame_equal(pd.from_danfo(df.set_index('n').to_danfo()), df.set_index('n').rename_axis(null))
  pd.testing.assert_series_equal(
    df.n.danfo((danfo) => danfo.copy()),
    df.n,
  )
})

test('collect gives the same frame in memory, with the event loop free', async () => {
  const df = pd.read_parquet(events())
  const lazy = df.merge(df.head(3).get(['n', 'status']), { on: 'n', how: 'left' }).tail(5)
  let turns = 0
  const timer = setInterval(() => turns++, 1)
  const collected = await lazy.collect()
  clearInterval(timer)
  expect(turns).toBeGreaterThan(0)
  expect(queriesOf(() => [String(collected), collected.to_dict()])).toEqual([])
  pd.testing.assert_frame_equal(collected, lazy)
})

test('twenty collects at once each get their own result', async () => {
  const results = await Promise.all(Array.from({ length: 20 }, (_, i) => counting(1000).add(i).tail(1).collect()))
  expect(results.map((df) => df.iat(0, 0))).toEqual(results.map((_, i) => 999 + i))
})

test('collect reports progress and can be cancelled', async () => {
  const controller = new AbortController()
  const reports = []
  const on_progress = (progress) => progress.rows_read > 0 && reports.push(progress) && controller.abort()
  const endless = counting(1e13).mod(7).sum()
  await expect(endless.collect({ signal: controller.signal, on_progress })).rejects.toMatchObject({
    name: 'AbortError',
  })
  expect(reports[0].total_rows).toBe(1e13)
  expect(await counting(4).n.async.sum()).toBe(6)
})

test('batches stream every row in order, under its label', async () => {
  const df = pd.read_parquet(events())
  const [labels, values] = [[], []]
  let parts = 0
  for await (const part of df[df.status.eq(300)].reset_index({ drop: true }).batches()) {
    parts++
    for (const [label, n] of part.n.items()) {
      labels.push(label)
      values.push(n)
    }
  }
  expect(parts).toBeGreaterThan(1)
  expect(labels).toEqual(Array.from({ length: 100_000 }, (_, i) => i))
  expect(values).toEqual(labels.map((i) => 3 * i + 1))
})

test('a stream that is left early frees its connection', async () => {
  for (let i = 0; i < 5; i++) for await (const _ of counting(1e9).batches()) break
  expect((await counting(2).add(1).collect()).n.tolist()).toEqual([1, 2])
})

test('pd.sql reads frames and gives a lazy frame', () => {
  const t = pd.DataFrame({ k: ['a', 'b', 'a'], 'my n': [1, 2, 3] }).astype({ k: 'category' })
  const result = pd.sql(
    "SELECT k, sum(`my n`) AS total, 'x\n y' AS text, NULL + 1 AS nothing, if(k = 'a', 1, NULL) AS maybe FROM t GROUP BY k ORDER BY k DESC;",
    { t },
  )
  expect(result.drop({ columns: 'nothing' }).to_dict('list')).toEqual({
    k: ['b', 'a'],
    total: [2, 4],
    text: ['x\n y', 'x\n y'],
    maybe: [Number.NaN, 1],
  })
  expect(result[result.total.gt(2)].index.tolist()).toEqual([1])
  expect(() => pd.sql('SELECT zz FROM t', { t })).toThrow(/^sql\(\):.*zz/)
})

test('an unsupported system is told what to do', () => {
  expect([unsupportedReason('linux', 'x64', true), unsupportedReason('darwin', 'arm64', false)]).toEqual([
    undefined,
    undefined,
  ])
  expect(unsupportedReason('win32', 'x64', false)).toMatch(/WSL/)
  expect(unsupportedReason('linux', 'x64', false)).toMatch(/Alpine/)
})

test('a worker thread gets a clear error', () => {
  const inWorker = `require('tsx/cjs'); try { require('./src/engine/native.ts').native() } catch (error) { console.log(error.message) }`
  const script = `new (require('node:worker_threads').Worker)(${JSON.stringify(inWorker)}, { eval: true })`
  expect(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' })).toMatch(/cannot run in a worker thread/)
})

test('the SQL of the main shapes', async () => {
  const df = pd.read_parquet(events(10))
  const users = pd.DataFrame({ user_id: [1], name: ['Ada'] })
  const shapes = {
    'filter, group, top ten': top(df),
    'head of a file': df.get(['n', 'amount']).head(),
    'filter after a slice': df
      .sort_values('amount')
      .head(3)
      .loc((own) => own.status.eq(200)).n,
    'computed column': df.assign({ double: df.amount.mul(2).add(1) }).double,
    'join then group': df.merge(users, { on: 'user_id' }).groupby('name').size(),
    'filter on a window': df[df.n.cumsum().gt(5)].n,
    'group transform': df.groupby('status').n.transform('max'),
    'stacked frames': pd.concat([df.n.head(1), df.status]),
  }
  const text = Object.entries(shapes).map(([title, frame]) => `-- ${title}\n${frame.sql()};\n`)
  const stable = text
    .join('\n')
    .replace(/file\('[^']*'/g, "file('events.parquet'")
    .replace(/values_\d+/g, 'users')
  await expect(stable).toMatchFileSnapshot('shapes.sql')
})

test('columns that are read often are copied into memory, and a one-off query copies nothing', () => {
  const df = pd.read_parquet(events())
  const sources = (least) =>
    queriesOf(() => df[df.status.ge(least)].amount.sum()).map(({ sql }) => /FROM (file|frames)/.exec(sql)[1])
  expect([1, 2, 3, 4, 5].map(sources)).toEqual([['file'], ['file'], ['file'], ['file', 'frames'], ['frames']])
  expect(df[df.status.ge(6)].amount.sum()).toBe((299_999 * 300_000) / 16)
})
