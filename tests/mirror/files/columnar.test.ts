import { readFileSync } from 'node:fs'
import { tableFromArrays, tableFromIPC, tableToIPC } from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { FRAMES, frame, SERIES } from '../../harness/fixtures.ts'
import { checkFile, fileWith, inPython, newPath, sameForPandas, writtenByPython } from './support.ts'

const TABLES = [
  "pd.DataFrame({'p': pd.period_range('2020-11', periods=3, freq='M')})",
  "pd.DataFrame({t: np.array([1, 2, 127], t) for t in ['int8', 'int16', 'int32', 'uint8', 'uint16', 'uint32', 'uint64', 'float32']})",
  "pd.DataFrame({t: pd.array([1, None, 0], t) for t in ['Int8', 'Int64', 'UInt32', 'Float64', 'boolean']})",
  "pd.DataFrame({'s': pd.array(['a', None], 'string'), 'b': [True, None], 'n': [None, None], 'big': [2**63 - 1, -2**63]})",
  "pd.DataFrame({'c': pd.Categorical(['b', None, 'c', 'b'], ['c', 'unused', 'b'], True), 'd': pd.Categorical(list('zyzx'))})",
  "pd.DataFrame({u: pd.to_datetime(['1700-01-02 03:04:05', None]).as_unit(u) for u in ['ms', 'us', 'ns']})",
  "pd.DataFrame({z: pd.to_datetime(['2020-07-01 12:00', None]).tz_localize(z) for z in ['UTC', 'Europe/Paris']})",
  "pd.DataFrame({'d': pd.to_timedelta([1, None, -5], unit='s')})",
  "pd.DataFrame({'d': [datetime.date(1800, 1, 2), datetime.date(9999, 12, 31)], 't': [datetime.time(1, 2, 3), datetime.time(0, 0, 0, 5)]})",
  "pd.DataFrame({'a.b': [1, 2], 'a': [3, 4], '': [5, 6], '_row_number': [9, 8], \"it's `x` \\\\ {}\": ['x', 'y'], '名': [0.5, None]})",
  "pd.DataFrame({'a.b': [1, 2], 'A.b': [3, 4], \"it's `x` \\\\\": ['x', 'y']})",
  "pd.DataFrame({'a': [1, 2, 3]}, index=pd.RangeIndex(10, 4, -2, name='r'))",
  "pd.DataFrame({'a': [1, 2, 3]}, index=pd.Index(['x', None, 'x'], name='a'))",
  "pd.DataFrame({'k': ['x', 'y'], 'j': [2, 1], 'v': [1.5, 2]}).set_index(['k', 'j'])",
  'pd.DataFrame([[1, 2]], columns=[10, 20])',
  "pd.DataFrame([[1, 2]], columns=pd.MultiIndex.from_tuples([('a', 'x'), ('a', \"y's\")], names=['p', None]))",
  "pd.DataFrame({'a': pd.Series([], dtype='int64'), 's': pd.Series([], dtype='str')})",
]

for (const format of ['parquet', 'feather']) {
  describe(format, () => {
    for (const table of TABLES) {
      writtenByPython(`${table}.to_${format}(path)`, `pd.read_${format}(path)`, (path) => pd[`read_${format}`](path))
      test(`writes ${table}`, async () => {
        const source = newPath()
        await inPython(`${table}.to_${format}(path)`, source)
        const copy = (path) => pd[`read_${format}`](source)[`to_${format}`](path)
        await sameForPandas(`${table}.to_${format}(path)`, `pd.read_${format}(path)`, copy)
      })
    }
    for (const [name, df] of Object.entries(FRAMES)) {
      test(`writes the ${name} frame`, () =>
        sameForPandas(`df.to_${format}(path)`, `pd.read_${format}(path)`, (path, { df }) => df[`to_${format}`](path), {
          df,
        }))
    }
    for (const [name, s] of Object.entries(SERIES)) {
      test(`writes ${name}`, () =>
        sameForPandas(
          `pd.DataFrame({'s': s}).to_${format}(path)`,
          `pd.read_${format}(path)`,
          (path, { s }) => pd.DataFrame({ s })[`to_${format}`](path),
          { s },
        ))
    }
  })
}

const readParquet = (write, options = {}, py = '') =>
  writtenByPython(write, `pd.read_parquet(path${py})`, (path) => pd.read_parquet(path, options))

writtenByPython(
  "pd.DataFrame({'d': [datetime.date(2020, 1, 2), None]}).to_parquet(path)",
  'pd.read_parquet(path)',
  (path) => pd.read_parquet(path),
  { gap: 'a missing date prints as NaT, not None' },
)

const GAPS =
  "pa.table({'i': [1, None, 3], 'j': [1, 2, 3], 'b': [True, None, False], 'f': [float('nan'), None, 1.0], 's': ['a', None, 'c']})"
readParquet(`pq.write_table(${GAPS}, path)`)
readParquet(`pq.write_table(${GAPS}, path, write_statistics=False, row_group_size=2, store_schema=False)`)
readParquet(`pq.write_table(${GAPS}, path)`, { columns: ['s', 'i'] }, ", columns=['s', 'i']")
readParquet(
  `pq.write_table(${GAPS}.drop(['f']), path)`,
  { dtype_backend: 'numpy_nullable' },
  ", dtype_backend='numpy_nullable'",
)
readParquet(
  `pq.write_table(${GAPS}, path)`,
  {
    filters: [
      ['j', '>', 1],
      ['s', '!=', 'a'],
    ],
    columns: ['j'],
  },
  ", filters=[('j', '>', 1), ('s', '!=', 'a')], columns=['j']",
)
readParquet(
  "pq.write_table(pa.table({'t': [datetime.datetime(2020, 1, 2, 3)]}), path, use_deprecated_int96_timestamps=True, store_schema=False)",
)
for (const codec of ['zstd', 'gzip', 'brotli', 'lz4', 'none'])
  readParquet(`pd.DataFrame({'c': pd.Categorical(['b'], ['z', 'b'])}).to_parquet(path, compression='${codec}')`)

const SALES = "pd.DataFrame({'y': [2021, 2020, 2021, 2020], 'k': ['a/b', 'c d', 'a/b', 'é'], 'v': [1, 2, 3, 4]})"
readParquet(`${SALES}.to_parquet(path, partition_cols=['y', 'k'])`)
readParquet(`${SALES}.head(1).to_parquet(path, partition_cols=['y'])`)
readParquet(
  `os.mkdir(path); [${SALES}.assign(n=n).to_parquet(f'{path}/{n}.parquet') for n in range(12)]; open(f'{path}/_SUCCESS', 'w')`,
)

test('writes a partitioned folder', () =>
  sameForPandas(`${SALES}.to_parquet(path, partition_cols=['y', 'k'])`, 'pd.read_parquet(path)', (path) =>
    pd
      .DataFrame({ y: [2021, 2020, 2021, 2020], k: ['a/b', 'c d', 'a/b', 'é'], v: [1, 2, 3, 4] })
      .to_parquet(path, { partition_cols: ['y', 'k'] }),
  ))

test('a list or glob of files with different columns is read as concat reads them', async () => {
  const path = newPath()
  pd.DataFrame({ a: [1, 2], b: [1, 2] }).to_parquet(`${path}-1.parquet`)
  pd.DataFrame({ a: [0.5], c: ['x'] }).to_parquet(`${path}-2.parquet`)
  const py = "pd.concat([pd.read_parquet(f'{path}-{n}.parquet') for n in (1, 2)], ignore_index=True)"
  await checkFile(path, py, () => pd.read_parquet(`${path}-*.parquet`))
  await checkFile(path, py, () => pd.read_parquet([`${path}-1.parquet`, `${path}-2.parquet`]))
})

test('ordered categories keep their order over many row groups', () => {
  const df = frame({ n: Array.from({ length: 3000 }, (_, n) => (n % 7 === 0 ? null : `v${(n * 37) % 400}`)) })
  return sameForPandas(
    "df.astype('category').to_parquet(path)",
    'pd.read_parquet(path)',
    (path, { df }) => df.astype('category').to_parquet(path, { row_group_size: 100 }),
    { df },
  )
})

test('lists, structs, maps and decimals are read, and written back', async () => {
  const [path, copy] = [newPath(), newPath()]
  await inPython(
    `pq.write_table(pa.table({'l': [[1, None], []], 'll': [[['a'], []], [['b']]], 's': [{'x': 1, 'y z': [1.5]}, {'x': None, 'y z': []}], 'p': [{'q': True}, None], 'm': pa.array([[('k', 1)], []], pa.map_(pa.string(), pa.int32())), 'd': [decimal.Decimal('1.25'), None], 'id': [decimal.Decimal(2**60 + 1), decimal.Decimal(1)]}), path)`,
    path,
  )
  const expected = {
    l: [[1, Number.NaN], []],
    ll: [[['a'], []], [['b']]],
    s: [
      { x: 1, 'y z': [1.5] },
      { x: null, 'y z': [] },
    ],
    p: [{ q: true }, null],
    m: [[['k', 1]], []],
    d: [1.25, Number.NaN],
    id: [2n ** 60n + 1n, 1],
  }
  expect(pd.read_parquet(path).to_dict('list')).toEqual(expected)
  pd.read_parquet(path).to_parquet(copy)
  expect(pd.read_parquet(copy).to_dict('list')).toEqual(expected)
})

test('reading runs no query, and writing reports one with its rows', () => {
  const path = newPath()
  const queries = []
  const stop = pd.on('query', (event) => queries.push(event.rows))
  pd.DataFrame({ a: [1, null, 3], b: [1, 2, 3] }).to_parquet(path)
  expect(pd.read_parquet(path).shape).toEqual([3, 2])
  stop()
  expect(queries).toEqual([3])
})

test('intervals among categories are written as their text', () => {
  const df = pd.DataFrame({ c: pd.cut(pd.Series([3, 1]), [0, 2, 4]) })
  for (const copy of [pd.read_parquet(df.to_parquet()), pd.read_feather(df.to_feather())])
    expect([copy.c.dtype, copy.c.tolist()]).toEqual(['category', ['(2, 4]', '(0, 2]']])
})

test('bytes and streams stand in for paths', async () => {
  const bytes = pd.DataFrame({ a: [1, 2] }).to_parquet()
  expect(pd.read_parquet(bytes).a.tolist()).toEqual([1, 2])
  expect((await pd.read_parquet(new Blob([bytes]).stream())).a.tolist()).toEqual([1, 2])
  const chunks = []
  pd.read_parquet(bytes).to_feather({ write: (chunk) => chunks.push(chunk) }, { compression: 'lz4' })
  await checkFile(fileWith(Buffer.concat(chunks)), 'pd.read_feather(path)', () => pd.DataFrame({ a: [1, 2] }))
})

for (const table of TABLES) {
  test(`to_arrow and from_arrow keep ${table}`, async () => {
    const path = newPath()
    await inPython(`${table}.to_feather(path, compression='uncompressed')`, path)
    await checkFile(path, 'pd.read_feather(path)', () => pd.from_arrow(tableFromIPC(readFileSync(path))))
    const written = fileWith(tableToIPC(pd.read_feather(path).to_arrow(), 'file'))
    await checkFile(written, 'pd.read_feather(path)', () => pd.read_feather(path))
  })
}

test('from_arrow copies a table made in JavaScript', () => {
  const numbers = Int32Array.of(1, 2, 3)
  const df = pd.from_arrow(tableFromArrays({ n: numbers, s: ['b', 'a', 'b'] }).slice(1))
  numbers[1] = 9
  expect(df.to_dict('list')).toEqual({ n: [2, 3], s: ['a', 'b'] })
})

writtenByPython(
  `pa.orc = __import__('pyarrow.orc').orc; pa.orc.write_table(${GAPS}.drop(['b']), path)`,
  'pd.read_orc(path)',
  (path) => pd.read_orc(path),
)

const ZONED =
  "pd.DataFrame({'n': [1, 2], 'z': pd.to_datetime(['1960-03-30 01:02:03', None], utc=True).tz_convert('Europe/Paris'), 't': pd.date_range('2024-03-30', periods=2)})"
writtenByPython(`${ZONED}.to_orc(path)`, 'pd.read_orc(path)', (path) => pd.read_orc(path))

test('times with a zone stay instants in ORC', async () => {
  const source = newPath()
  await inPython(`${ZONED}.to_parquet(path)`, source)
  await sameForPandas(`${ZONED}.to_orc(path)`, 'pd.read_orc(path)', (path) => pd.read_parquet(source).to_orc(path))
})

test('writes ORC', () =>
  sameForPandas('df.to_orc(path)', 'pd.read_orc(path)', (path, { df }) => df.to_orc(path), { df: FRAMES.gaps }))

for (const [format, suffix] of [
  ['Avro', ''],
  ['native', '.gz'],
  ['JSONEachRow', '.zst'],
]) {
  test(`to_file and read_file in ${format}`, async () => {
    const path = newPath(suffix)
    FRAMES.gaps.make().to_file(path, { format })
    await checkFile(path, FRAMES.gaps.py, () => pd.read_file(path, { format }))
  })
}

const NESTED_GAPS = `pa.table({'l': [[1, 2], None, [], [3]] * 700, 'll': [[['a'], []], [], None, [['b']]] * 700, 's': [None, {'x': None, 'y': []}, {'x': 1, 'y': [2]}, None] * 700, 'm': pa.array([[('k', 1)], [], None, None] * 700, pa.map_(pa.string(), pa.int64())), 't': [datetime.datetime(2020, 1, 2)] * 2800})`
const FEATHER = "__import__('pyarrow.feather').feather"

for (const [format, write, read] of [
  ['parquet', 'pq.write_table(t, path)', 'pq.read_table'],
  [
    'parquet',
    "pq.write_table(t, path, data_page_version='2.0', row_group_size=999, compression='zstd')",
    'pq.read_table',
  ],
  [
    'parquet',
    'pq.write_table(t, path, write_statistics=False, data_page_size=64, write_batch_size=50)',
    'pq.read_table',
  ],
  ['feather', `${FEATHER}.write_feather(t, path, chunksize=999)`, `${FEATHER}.read_table`],
]) {
  test(`missing lists, maps and structs pass both ways: ${write}`, async () => {
    const [path, copy] = [newPath(), newPath()]
    await inPython(`t = ${NESTED_GAPS}; ${write}`, path)
    const df = pd[`read_${format}`](path)
    await checkFile(path, `pd.read_${format}(path).isna()`, () => df.isna())
    df[`to_${format}`](copy)
    await inPython(`assert ${read}(path).to_pylist() == ${NESTED_GAPS}.to_pylist()`, copy)
    for (const again of [pd[`read_${format}`](copy), pd.from_arrow(df.to_arrow())])
      expect(again.to_dict('list')).toEqual(df.to_dict('list'))
    await checkFile(path, `pd.read_${format}(path).iloc[5:].dropna(subset='l').isna()`, () =>
      df.tail(-5).dropna({ subset: 'l' }).isna(),
    )
  })

  test(`a gap inside a struct is read, and one inside a list is refused: ${write}`, async () => {
    const path = newPath()
    await inPython(
      `t = pa.table({'s': [{'x': 1, 'y': None}, {'x': 2, 'y': []}], 'll': [[None], [[1]]]}); ${write}`,
      path,
    )
    const df = pd[`read_${format}`](path, { columns: ['s'] })
    expect(df.s.tolist()).toEqual([
      { x: 1, y: null },
      { x: 2, y: [] },
    ])
    expect(() => df[`to_${format}`]()).toThrow('Conversion failed for column s')
    expect(() => pd[`read_${format}`](path).ll.tolist()).toThrow('missing list or object inside a list')
  })
}

test('a computed list keeps its gaps, in one file or many, or is refused', async () => {
  const df = pd.DataFrame({ l: pd.Series(['a b', null, 'c']).str.split(' ') })
  const [path, other] = [newPath(), newPath()]
  df.to_parquet(path)
  pd.DataFrame({ n: [1] }).to_parquet(other)
  await inPython("assert pq.read_table(path)['l'].to_pylist() == [['a', 'b'], None, ['c']]", path)
  expect(pd.read_parquet([path, other, path]).l.isna().tolist()).toEqual([false, true, false, true, false, true, false])
  expect(df.to_arrow().getChild('l').get(1)).toBeNull()
  expect(() => df.to_orc()).toThrow("Column 'l' has a missing list")
})

test('no rows of a list with gaps, and read_file, keep to the same rules', () => {
  const df = pd.DataFrame({ l: [[1], null, []] })
  expect(pd.read_feather(df.head(0).to_feather()).to_dict('list')).toEqual({ l: [] })
  expect(pd.from_arrow(df.head(0).to_arrow()).to_dict('list')).toEqual({ l: [] })
  expect(pd.read_file(fileWith(df.to_parquet()), { format: 'parquet' }).l.tolist()).toEqual([[1], null, []])
  expect(pd.read_file(df.to_feather(), { format: 'arrow' }).l.tolist()).toEqual([[1], null, []])
  expect(pd.read_orc(df.dropna().to_orc()).l.tolist()).toEqual([[1], []])
})

for (const codec of ['uncompressed', 'zlib', 'snappy', 'lz4', 'zstd']) {
  test(`a missing list in ORC is refused (${codec})`, async () => {
    const path = newPath()
    await inPython(
      `__import__('pyarrow.orc').orc.write_table(pa.table({**{f'column {n}': [1.5, 2] for n in range(40)}, 'whole': [[1], []], 'gaps': [[1], None]}), path, compression='${codec}')`,
      path,
    )
    expect(pd.read_orc(path).whole.tolist()).toEqual([[1], []])
    expect(() => pd.read_orc(path).gaps.tolist()).toThrow('has a missing list or map')
  })
}
