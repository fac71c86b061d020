import { describe, expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { FRAMES, frame, omit, pick, python, SERIES, series } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { checkFile, fileWith, keywords, newPath, writtenByPython } from './support.ts'

const ORIENTS = ['columns', 'index', 'records', 'split', 'values', 'table']

describe('to_json', () => {
  for (const orient of ORIENTS) {
    across('df', orient === 'table' ? omit(FRAMES, 'duplicate labels') : FRAMES)(
      `df.to_json(orient='${orient}')`,
      ({ df }) => df.to_json({ orient }),
    )
    across('s', pick(SERIES, 'float64', 'str'))(`s.to_json(orient='${orient}')`, ({ s }) => s.to_json({ orient }))
  }
  across('s', SERIES)('s.to_json()', ({ s }) => s.to_json())
  const df = frame({ 'a/"': ['é😀\n\\', null], t: [new Date('2020-01-02T03:04:05.678Z'), null], f: [1 / 3, 2] })
  const floats = series([
    1e16,
    1.23456789012e17,
    1e-11,
    1e-16,
    -1e-11,
    0.99999999999,
    123456.123456789,
    0.05,
    Number.POSITIVE_INFINITY,
    100,
  ])
  const same = mirror({ df, floats, nested: series([{ a: [1, 2.5, null] }, 'x/', null, true]) })
  for (const options of [
    { orient: 'records', lines: true },
    { date_format: 'iso' },
    { date_format: 'iso', date_unit: 's' },
    { date_unit: 'us' },
    { double_precision: 2 },
    { force_ascii: false },
    { indent: 2 },
    { orient: 'split', index: false, indent: 1 },
    { orient: 'table', index: false },
    { lines: true },
    { index: false, orient: 'index' },
    { orient: 'nope' },
  ])
    same(`df.to_json(None${keywords(options)})`, ({ df }) => df.to_json(null, options))
  same('floats.to_json()', ({ floats }) => floats.to_json())
  same('nested.to_json()', ({ nested }) => nested.to_json(), { fallbacks: 1 })
  same("pd.Series(pd.to_timedelta(['1500ms', '10us', '10s'])).to_json(date_format='iso')", () =>
    pd.Series(pd.to_timedelta(['1500ms', '10us', '10s'])).to_json({ date_format: 'iso' }),
  )
  const long = series(Array.from({ length: 9000 }, (_, i) => `é"[{,\\${i}`))
  mirror({ long })('long.to_json(indent=3, force_ascii=False)', ({ long }) =>
    long.to_json({ indent: 3, force_ascii: false }),
  )
  same("df.set_index('t').head(1).to_json()", ({ df }) => df.set_index('t').head(1).to_json())
  same("(df.t - pd.Timestamp('2020-01-03')).to_json(date_format='iso')", ({ df }) =>
    df.t.sub(pd.Timestamp('2020-01-03')).to_json({ date_format: 'iso' }),
  )
  same("df.head(1).set_index(['f', 'a/\"']).to_json()", ({ df }) => df.head(1).set_index(['f', 'a/"']).to_json(), {
    fallbacks: 1,
  })

  test('appends lines to a compressed file', async () => {
    const path = newPath('.jsonl.gz')
    for (const a of [1, 2]) pd.DataFrame({ a: [a] }).to_json(path, { orient: 'records', lines: true, mode: 'a' })
    await checkFile(path, 'pd.read_json(path, lines=True)', () => pd.DataFrame({ a: [1, 2] }))
    await checkFile(path, 'pd.read_json(path, lines=True)', () => pd.read_json(path, { lines: true }))
  })
})

describe('read_json', () => {
  const reads = (text, options = {}, more = {}) => {
    const py = `pd.read_json(path${keywords(options)})`
    test(`${text}: ${py}`, () => checkFile(fileWith(text), py, (path) => pd.read_json(path, options), more))
  }
  const TABLE =
    "pd.DataFrame({'i': [1, 2], 'f': [0.5, None], 's': ['é', None], 'b': [True, False], 'date': pd.to_datetime(['2020-01-02', None])}, index=[7, 3])"
  for (const orient of ORIENTS) {
    for (const dates of ['iso', ...(orient === 'table' ? [] : ['epoch'])])
      writtenByPython(
        `${TABLE}.to_json(path, orient='${orient}', date_format='${dates}')`,
        `pd.read_json(path, orient='${orient}')`,
        (path) => pd.read_json(path, { orient }),
      )
  }
  for (const values of [
    ['1', '2.5'],
    ['1.0', '2.0'],
    ['1', 'null'],
    ['true', 'null'],
    ['null', 'null'],
    ['"1"', '"007"'],
    ['"1.0"', '"2"'],
    ['"x"', '1'],
    ['"x"', 'null'],
    ['9007199254740993', '1'],
    ['18446744073709551615', '1'],
    ['NaN', '1'],
    ['"2020-01-02"', '"2020-01-03"'],
    ['1577934245', '1577934246'],
    ['1577934245000', 'null'],
    ['5', '6'],
    ['true', '2'],
  ]) {
    const records = values.map((value) => `{"v": ${value}, "created_at": ${value}}`)
    reads(`[${records}]`)
    reads(records.join('\n'), { lines: true })
  }
  reads('[{"b": 1}, {"a": "x", "b": 2}, {}, {"A": true}]')
  reads('[{"a": [1, 2], "n": 1}, {"a": {"k": null}, "n": 2}]', {}, { fallbacks: 1 })
  for (const text of [
    '[{"": 1, "a.b": 2, "a": 3}]',
    '[{"2": 1, "1": 2}]',
    '[]',
    '{}',
    '[[1, 2], [3]]',
    '[1, 2]',
    '{"a": [1, 2], "b": "x"}',
    '{"a": 1}',
    '{"a": {"x": 1}, "b": {"y": 2}}',
    '{"a": {"1577934245000": 1}}',
  ])
    reads(text)
  const LINES = '{"a": 1, "t": "2020-01-02"}\r\n\n{"a": 2, "t": "2020-01-03"}\n{"a": 3}\n'
  for (const options of [
    { nrows: 1 },
    { dtype: { a: 'float32' } },
    { dtype: false },
    { convert_dates: ['t'] },
    { dtype_backend: 'numpy_nullable' },
  ])
    reads(LINES, { lines: true, ...options })
  reads('{"a": 1, "b": 2}', { typ: 'series' })
  reads('{"name": "n", "index": [2, 1], "data": [0.5, 1]}', { typ: 'series', orient: 'split' })
  reads('{"a": {"1": 1}}', { convert_axes: false })
  test('chunksize', () =>
    checkFile(
      fileWith('{"a":1}\n{"a":2}\n{"a":2.5}\n'),
      'list(pd.read_json(path, lines=True, chunksize=2))',
      (path) => [...pd.read_json(path, { lines: true, chunksize: 2 })],
    ))

  for (const [text, options, message] of [
    ['{"a": 1}\n{"a": 2}', {}, /Trailing data.*lines: true/],
    ['[{"a": 1}, {"a": 2}', {}, /Expected ',' or ']'/],
    ['[{"a": 1}] [{"a": 2}]', {}, /Trailing data/],
    ['{"a": 1}\n{"a": }\n{"a": 3}', { lines: true }, /line 2/],
    ['', {}, /Expected object or value/],
    ['['.repeat(100_000), {}, /limit of 1000/],
  ])
    test(`refuses ${text.slice(0, 30)}`, () =>
      expect(() => pd.read_json(Buffer.from(text), options).to_dict()).toThrow(message))
})

describe('json_normalize', () => {
  const DATA = [
    {
      info: { boss: { name: 'A' }, n: 1 },
      state: 'x',
      id: 1,
      towns: [
        { name: 'p', size: { km: 2 }, shops: [{ k: 1 }] },
        { name: 'q', shops: [{ k: 2 }, { k: 3 }] },
      ],
    },
    { state: 'y', id: 2, info: { n: 2 }, towns: [{ name: 'r', shops: [] }] },
  ]
  for (const options of [
    {},
    { sep: '_' },
    { max_level: 0 },
    { record_path: 'towns' },
    { record_path: 'towns', meta: ['state', 'id', ['info', 'n']], record_prefix: 't.' },
    { record_path: 'nope' },
    { record_path: ['towns', 'shops'], meta: ['state', ['towns', 'name']], meta_prefix: 'm_' },
    { record_path: 'towns', meta: [['info', 'boss', 'name']], errors: 'ignore' },
    { record_path: 'towns', meta: ['nope'] },
    { record_path: 'state' },
  ])
    mirror()(`pd.json_normalize(${python(DATA)}${keywords(options)})`, () => pd.json_normalize(DATA, options))
  mirror()("pd.json_normalize({'a': {'b': 1}})", () => pd.json_normalize({ a: { b: 1 } }))
})
