import { Readable } from 'node:stream'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { asSmallAndLarge, checkFile, fileWith, keywords, writtenByPython } from './support.ts'

function reads(text, options = {}, reader = 'read_csv', more = {}) {
  const py = `pd.${reader}(path${keywords(options)})`
  test(`${JSON.stringify(text).slice(0, 90)}: ${py}`, () =>
    asSmallAndLarge(() => checkFile(fileWith(text), py, (path) => pd[reader](path, options), more)))
}

const column = (...values) => `a,b\n${values.map((value) => `${value},x\n`).join('')}`

describe('dtypes', () => {
  for (const values of [
    [1, -2, '+3', '007'],
    [1, ''],
    [1, 2.5],
    ['1e3', '.5', '5.', '-1E-2'],
    ['inf', '-Infinity', 1],
    [' 1', '2 '],
    [' 1.5 ', 'NA'],
    ['True', 'false', 'TRUE'],
    ['True', ''],
    ['True', 1],
    [' True', 'False'],
    ['NA', 'null', 'N/A', '#N/A', 'None', '<NA>', 'nan'],
    ['NAN', 1],
    ['x', 'NA', ''],
    [1, ' '],
    ['9007199254740993', '-9223372036854775808'],
    ['18446744073709551615', 1],
    ['99999999999999999999', 1],
    [1.5, '99999999999999999999'],
    ['9223372036854775808', -1],
    ['2024-01-02', '2024-01-03 10:00'],
    ['"1"', '"2"'],
    ['""', 1],
    ['-', 1],
    ['1e', 2],
    ['0x10', 1],
    ['\\N', 'x'],
    ["'a'", "b'"],
    ['"1,234"', '"5,678"'],
    ['0.1', '0.30000000000000004', '1e-320'],
  ])
    reads(column(...values))

  for (const late of ['1.5', 'word', '', '"a\nb"']) {
    test(`${JSON.stringify(late)} far down a file of many blocks`, () => {
      const rows = Array.from(
        { length: 700_000 },
        (_, row) => `${row},some padding text,${row === 650_000 ? late : row}\n`,
      )
      const py = 'pd.read_csv(path, low_memory=False).loc[lambda d: d.n % 50000 == 0]'
      return checkFile(fileWith(`n,p,v\n${rows.join('')}`), py, (path) => {
        const df = pd.read_csv(path, { low_memory: false })
        return df[df.n.mod(50_000).eq(0)]
      })
    })
  }
})

describe('shapes', () => {
  for (const text of [
    '\ufeffa,b\n1,2\n',
    '\ufeff"a",b\r\n1,2\r\n',
    'a,b\r1,2\r3,4\r',
    'a,b\n1,2',
    '\n\na,b\n\n1,2\n  \n3,4\n\n\n',
    'a\n1\n\n2\n',
    'a\n""\n2\n',
    '"a\nb",c\n"x\r\ny","z""w"\n',
    'a,a,a.1,,a\n1,2,3,4,5\n',
    ',a\n0,1\n',
    'a,b,c\n1,2,3\n4\n5,6\n',
    'a,b\n1,2\n3,4,5\n',
    'a,b\nx,1,2\ny,3,4\n',
    'a,b\n',
    'a,b',
    '',
    '\n\n',
    'a,b\n1,"2\n3,4\n',
    'a,b\n"x"y,5" pipe\n "q",2\n',
    'a,b\n1,2\n,\n',
    'a,b\n名,é\n',
    'tags\na;b\nc\nd\n',
    'name\nJo Smith\n',
    "a.b,_row_number,it's `x`\n1,2,3\n",
    'a,b\n1,x;y\n2,z;w\n',
  ])
    reads(text)
  const WIDE = ['1', '2.5', 'x', '', 'True'].flatMap((value) => Array(20).fill(value))
  reads(`${[...WIDE.keys()]}\n${WIDE}\n${WIDE.map((value, i) => (i % 3 ? value : WIDE[(i * 7) % 100]))}\n`)
  const many = '1,2\n'.repeat(2000)
  for (const late of ['\n3,4\n', '3\n', '3,4,5\n6,7\n', '3,"4\n5,6\n', '"3"x,4\n', '3,4\r5,6\n', '3,"4'])
    reads(`a,b\n${many}${late}`.replace('a,b', `a,b${late.length}`))
})

describe('keywords', () => {
  const ABC = 'a,b,c\n1,x,2.5\n2,y,\n3,NA,4\n'
  for (const options of [
    { header: null },
    { header: 1 },
    { header: 9 },
    { names: ['p', 'q', 'r'] },
    { names: ['p', 'q', 'r'], header: 0 },
    { names: ['p', 'q'], header: 0 },
    { names: ['p', 'q', 'r', 's'] },
    { names: ['p', 'p'] },
    { usecols: ['c', 'a'] },
    { usecols: [2, 0] },
    { usecols: ['z'] },
    { usecols: [] },
    { index_col: [0, 0] },
    { usecols: [0, 2], names: ['p', 'q'], header: 0 },
    { usecols: [1], header: null },
    { index_col: 0 },
    { index_col: 'b' },
    { index_col: ['b', 'a'] },
    { index_col: 0, usecols: ['b', 'c'] },
    { index_col: false },
    { index_col: 'z' },
    { dtype: 'str' },
    { dtype: 'object' },
    { dtype: { a: 'float32', c: 'Float64' } },
    { dtype: { a: 'int8', b: 'category' } },
    { dtype: { a: 'category' } },
    { dtype: { a: 'Int64', b: 'string' } },
    { dtype: { c: 'int64' } },
    { dtype: { b: 'float64' } },
    { na_values: ['x', 2] },
    { na_values: { c: [4] } },
    { na_values: 'y', keep_default_na: false },
    { na_filter: false },
    { keep_default_na: false, dtype: { c: 'Float64' } },
    { na_filter: false, dtype: { c: 'Float64' } },
    { skiprows: 1 },
    { skiprows: [1, 3] },
    { skiprows: 2, header: null },
    { skipfooter: 1 },
    { nrows: 2 },
    { nrows: 0 },
    { nrows: -1 },
    { dtype_backend: 'numpy_nullable' },
    { parse_dates: ['z'] },
    { parse_dates: ['b'] },
  ])
    reads(ABC, options)
  reads('\ufeff1,2\n3,4\n', { header: null })
  reads('a;b\n1.234,5;x\n2,25;y\n', { sep: ';', decimal: ',', thousands: '.' })
  reads('a;b\n1,5;1.5\n', { sep: ';', decimal: ',' })
  reads('a,b\n"1,234",x\n5,"y,z"\n', { thousands: ',' })
  reads('a\tb\n1\t\n\t"x y"\n', { sep: '\t' })
  reads('a\tb\n1\tx,y\n', {}, 'read_table')
  reads('a\tb\n1,2,3\t1,234\n', {}, 'read_table')
  reads('name\nDoe, Jo\nRoe, Al\n', {}, 'read_table')
  reads('# note, one\n# two\na,b # names\n1,2\n', { comment: '#' })
  reads(`a,b\n${'1,2\n'.repeat(600)}#3,4\n5,6#7\n`, { comment: '#' })
  reads(`a,b\n${'1,2\n'.repeat(600)}\n`, { skip_blank_lines: false })
  reads('a b\n 1\t"x y"  \n\n2 z\n', { sep: '\\s+' })
  reads('a b\n1 \n', { sep: ' ' })
  reads('a,b\n1,2\n3,4\n5,"cut off', { nrows: 1 })
  reads('a::b\n1::x\n', { sep: '::' })
  reads('a , b\n1 ,x\n', { sep: '\\s*,\\s*' })
  reads('a§b\n1§x\n', { sep: '§' })
  reads('a§"b"§c\n"1"§"x§""y""§"§5" pipe\n§"§"§""\n', { sep: '§' })
  reads('a:b\n1:x\n', { sep: null })
  reads('a|b\n1|x\n', { delimiter: '|' })
  reads('a, b\n1, "x, y"\n', { skipinitialspace: true })
  reads("a,b\n'x,\"y',1\n", { quotechar: "'" })
  reads('a,b\n"x,y"\n', { quoting: 3 })
  reads('a,b\nx\\,y,"q\\"r"\n', { escapechar: '\\' })
  reads('a,b~1,2~', { lineterminator: '~' })
  reads('# note\na,b\n1,2# more\n#x\n3,"#"\n', { comment: '#' })
  reads('a,b\n1,2\n\n3,4\n', { skip_blank_lines: false })
  reads('a,b\n1,2\n3,4,5\n6,7\n', { on_bad_lines: 'skip' })
  reads('a,b\n1,2\n3,4,5\n', { usecols: ['b'] })
  reads('a,b\n1,2\ntotal,of,all\n', { skipfooter: 1 })
  reads('a,b\n1,2,\n3,4,\n', { index_col: false })
  reads('a,b\nx,1,2\n', { index_col: 0 })
  reads(',a\nx,1\n', { index_col: 0 })
  reads(column('yes', 'no', 'True'), { true_values: ['yes'], false_values: ['no'] })
  reads(column(1, 0), { dtype: { a: 'bool' } })
  reads(column('9007199254740993', ''), { dtype: { a: 'Int64' } })
  reads(column('1.5'), { dtype: { a: 'int64' } })
  reads(column('007', ''), { dtype: { a: 'str' } })
  reads(column('-999.0', '1'), { na_values: [-999] })
  reads('a,a,b\nx,y,x\n1,2,3\n', { header: [0, 1] })
  reads('p,a,a\nq,x,y\nk,,\nr,1,2\n', { header: [0, 1], index_col: 0 })
  reads(column('2024-01-02', '', '1960-12-31'), { parse_dates: ['a'] })
  reads(column('2024-01-02 10:00:00+01:00'), { parse_dates: [0] })
  reads(column('20240102'), { parse_dates: true, index_col: 0 })
  reads(column('2024-01-02', 'soon'), { parse_dates: ['a'] })
  reads(column('01/02/2024', '03/04/2024'), { parse_dates: ['a'] })
  reads(column('01/02/2024', '03/04/2024'), { parse_dates: ['a'], dayfirst: true })
  reads(column('2024|02'), { parse_dates: ['a'], date_format: '%Y|%m' })
  const DATES = '2024-01-01,2024-02-02,2024-03-03,2024-04-04\n'
  for (const options of [
    { usecols: [1, 3], parse_dates: [0] },
    { usecols: ['b', 'd'], parse_dates: [1] },
    { usecols: [1, 3], parse_dates: [3] },
    { usecols: [1, 3], parse_dates: [0], index_col: 0 },
    { usecols: [1, 3], parse_dates: [1], index_col: 0 },
    { usecols: [1, 3], parse_dates: [1], header: null, skiprows: 1 },
    { usecols: [1, 3], parse_dates: [0], header: 0, names: ['p', 'q'] },
    { usecols: [1, 3], parse_dates: [0], date_format: { b: '%Y-%d-%m' } },
    { usecols: [1, 3], dtype: { b: 'category' } },
    { parse_dates: [4] },
  ])
    reads(`a,b,c,d\n${DATES}`, options)
  for (const parse_dates of [[0], [1], true]) reads(`b,c,d\n${DATES}`, { parse_dates })
  const FIXED = 'id   name      x\n 1   Jo Ann  1.5\n22   Bo         \n'
  for (const options of [
    {},
    { widths: [5, 8, 3] },
    {
      colspecs: [
        [0, 2],
        [13, null],
      ],
      header: null,
      skiprows: 1,
    },
  ])
    reads(FIXED, options, 'read_fwf')

  test('callbacks', async () => {
    const path = fileWith('a,b,c\n01,x,1\n02,y,2,9\n03,z,3\n')
    await checkFile(
      path,
      "pd.read_csv(path, converters={'a': lambda v: v + '!'}, usecols=lambda c: c != 'b', skiprows=lambda r: r == 2)",
      () =>
        pd.read_csv(path, { converters: { a: (v) => `${v}!` }, usecols: (c) => c !== 'b', skiprows: (r) => r === 2 }),
      { fallbacks: 1 },
    )
    await checkFile(path, "pd.read_csv(path, on_bad_lines=lambda f: f[1:], engine='python', dtype='str')", () =>
      pd.read_csv(path, { on_bad_lines: (f) => f.slice(1), dtype: 'str' }),
    )
  })

  test('dates are parsed from what a converter gives', () =>
    checkFile(
      fileWith(column('on 2024-01-02', 'on 2024-03-04')),
      "pd.read_csv(path, converters={'a': lambda v: v[3:]}, parse_dates=['a'])",
      (path) => pd.read_csv(path, { converters: { a: (v) => v.slice(3) }, parse_dates: ['a'] }),
      { fallbacks: 1 },
    ))

  test('chunksize', () =>
    checkFile(fileWith(column(1, 2, 3.5, 4, 'x')), 'list(pd.read_csv(path, chunksize=2))', (path) => [
      ...pd.read_csv(path, { chunksize: 2 }),
    ]))

  for (const encoding of ['latin1', 'cp1252', 'utf-16', 'utf-8-sig', 'shift_jis'])
    writtenByPython(
      `open(path, 'w', encoding='${encoding}').write('a,b\\n°§,1\\n')`,
      `pd.read_csv(path, encoding='${encoding}')`,
      (path) => pd.read_csv(path, { encoding }),
    )
  writtenByPython("open(path, 'wb').write(b'a,b\\n\\x80\\x93,1\\n')", "pd.read_csv(path, encoding='latin1')", (path) =>
    pd.read_csv(path, { encoding: 'latin1' }),
  )
  for (const suffix of ['.gz', '.zip', '.xz', '.bz2', '.tar', '.tar.gz', '.tar.bz2', '.tar.xz'])
    writtenByPython("pd.DataFrame({'a': [1, 2]}).to_csv(path)", 'pd.read_csv(path)', (path) => pd.read_csv(path), {
      suffix,
    })
})

describe('files as people save them', () => {
  const CLEAN = 'name,qty,price\nAnn,1,1.5\n"Bo, Jr",2,1234.25\n'
  for (const text of [
    'name;qty;price\nAnn;1;1.5\nBo, Jr;2;1234.25\n',
    'name\tqty\tprice\r\nAnn\t1\t1.5\r\nBo, Jr\t2\t1234.25\r\n',
    'name;qty;price\nAnn;1;1,5\nBo, Jr;2;1234,25\n',
    'name\tqty\tprice\nAnn\t1\t1,5\nBo, Jr\t2\t1234,25\n',
    'name;qty;price\nAnn;1;1,5\nBo, Jr;2;1.234,25\n',
    'name;qty;price\nAnn;1;1,5\nBo, Jr;2;1\u202f234,25\n',
    'sep=;\nname;qty;price\nAnn;1;1.5\nBo, Jr;2;1234.25\n',
    `Sales report\n\n${CLEAN}`,
    `Sales report,,\n,,\n${CLEAN}`,
    'Sales, March\nname;qty;price\nAnn;1;1,5\nBo, Jr;2;1234,25\n',
    'name,qty,price\nAnn,1,1.5,\n"Bo, Jr",2,1234.25,\n',
  ])
    for (const read of [pd.read_csv, pd.read_table])
      test(`${read.name}: ${JSON.stringify(text)}`, () =>
        checkFile(fileWith(CLEAN), 'pd.read_csv(path)', () => read(Buffer.from(text))))

  for (const [text, options] of [
    [column('01/02/2024', '13/02/2024'), {}],
    [column('2024-02-01', '2024-02-13'), { dayfirst: true }],
  ])
    test(`days and months in ${JSON.stringify(text)}`, () =>
      checkFile(fileWith(column('2024-02-01', '2024-02-13')), "pd.read_csv(path, parse_dates=['a'])", () =>
        pd.read_csv(Buffer.from(text), { parse_dates: ['a'], ...options }),
      ))

  for (const [bytes, options, advice] of [
    [Buffer.from('Report\na,b,c\nx,y,z\n'), {}, /skiprows: 1/],
    [Buffer.from('a;b\n1,234;x\n'), {}, /decimal: ','.*thousands/],
    [Buffer.from('a;b\n1,5;1.234\n'), {}, /thousands: '\.'/],
    [Buffer.from('a;b\n01.02.2024;x\n'), { parse_dates: ['a'] }, /dayfirst/],
    [Buffer.from('a,b\né,1\n', 'latin1'), {}, /encoding/],
    [Buffer.from(`a,b\n${'x,1\n'.repeat(999)}é,1\n`, 'latin1'), {}, /encoding/],
    [Buffer.from('\ufeffa,b\n1,2\n', 'utf16le'), { encoding: 'utf-8' }, /encoding/],
    [Buffer.from('a,b\n1,2\n', 'utf16le'), {}, /encoding/],
  ])
    test(`a guess is refused with ${advice}`, () => expect(() => pd.read_csv(bytes, options).to_dict()).toThrow(advice))
})

test('dtypes and the length take no query', () => {
  const queries = []
  const stop = pd.on('query', (event) => queries.push(event))
  const df = pd.read_csv(fileWith('a,b\n1,x\n'))
  expect([df.a.dtype, df.b.dtype, df.length]).toEqual(['int64', 'str', 1])
  stop()
  expect(queries).toEqual([])
})

test('steps that need no dtype do not parse the file', () => {
  const df = pd.read_csv(fileWith(`a,b\n${'1,2\n'.repeat(600)}1,2,3\n4,5\n`), { dtype: { b: 'str' } })
  const chain = df.get(['b', 'a']).sort_values('a').head()
  expect(() => chain.to_dict()).toThrow('Expected 2 fields in line 602, saw 3')
})

test('files with different separators meet in one query', () => {
  const [left, right] = ['k;a\n1;x\n2;y\n', 'k\tb\n2\t0.5\n'].map((text) => pd.read_csv(fileWith(text)))
  expect(left.merge(right).to_dict('records')).toEqual([{ k: 2, a: 'y', b: 0.5 }])
})

test('streams and lists of files', async () => {
  expect((await pd.read_csv(Readable.from(['a,b\n1', ',2\n']), { index_col: 0 })).b.to_dict()).toEqual({ 1: 2 })
  expect(pd.read_csv([fileWith('a\n1\n'), fileWith('a\n2.5\n')]).a.to_dict()).toEqual({ 0: 1, 1: 2.5 })
})

test('any jumble of marks is split as pandas splits it', () => {
  const body = fc.array(fc.constantFrom('a', '1', ',', ',', '"', '""', '\n', '\r\n', 'x y'), { maxLength: 14 })
  const options = { sep: ',', names: ['p', 'q', 'r'], header: 0, dtype: 'str', on_bad_lines: 'skip' }
  const agrees = (parts) =>
    checkFile(fileWith(`p,q,r\n1,2,3\n${parts.join('')}`), `pd.read_csv(path${keywords(options)})`, (path) =>
      pd.read_csv(path, options),
    )
  return fc.assert(fc.asyncProperty(body, agrees), { seed: 4, numRuns: 150 })
})
