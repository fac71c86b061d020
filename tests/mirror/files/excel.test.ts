import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { FRAMES, frame } from '../../harness/fixtures.ts'
import { checkFile, fileWith, inPython, keywords, newPath, sameForPandas, writtenByPython } from './support.ts'

const reads = (write, options = {}) =>
  writtenByPython(write, `pd.read_excel(path${keywords(options)})`, (path) => pd.read_excel(path, options), {
    suffix: '.xlsx',
  })

const TABLE = `pd.DataFrame({'i': [1, 2, 3], 'f': [0.5, None, 2], 's': ['é', 'NA', ' x'], 'b': [True, False, True], 't': pd.to_datetime(['2020-01-02 03:04:05', None, '1950-01-01 00:00:00']), 'm': [1, 'x', None], 'n': ['1', '02', '3'], 2020: [None] * 3})`
for (const options of [
  {},
  { index_col: 0 },
  { header: null },
  { usecols: 'A:B,D' },
  { usecols: ['s', 'i'] },
  { nrows: 2 },
  { skiprows: [1] },
  { skipfooter: 1 },
  { dtype: { i: 'float64', n: 'str' } },
  { na_values: ['x'] },
  { dtype: 'object' },
  { dtype: 'str' },
  { dtype_backend: 'numpy_nullable' },
  { parse_dates: ['t'], index_col: 't' },
  { sheet_name: 'nope' },
  { sheet_name: 3 },
  { sheet_name: null },
])
  reads(`${TABLE}.to_excel(path, index=False)`, options)

const LEVELS =
  "pd.DataFrame([[1, 2, 3]] * 3, index=pd.MultiIndex.from_tuples([('a', 1), ('a', 2), ('b', 1)], names=['k', 'j']), columns=pd.MultiIndex.from_tuples([('x', 'p'), ('x', 'q'), ('y', 'p')]))"
reads(`${LEVELS}.to_excel(path)`, { header: [0, 1], index_col: [0, 1] })
reads('pd.DataFrame().to_excel(path)')
reads(
  "import openpyxl; book = openpyxl.Workbook(); book.active.append(['a']); book.create_chartsheet('c', 0).add_chart(openpyxl.chart.BarChart()); book.save(path)",
)
for (const options of [{}, { dtype: { a: 'boolean' } }, { dtype: 'object' }])
  reads(
    "pd.DataFrame({'a': [True, None, False], 'b': [True, 2, False], 'c': [True, 2.5, None]}).to_excel(path)",
    options,
  )

const writes = (df, options = {}) =>
  sameForPandas(
    `df.to_excel(path${keywords(options)})`,
    "pd.read_excel(path, header=None, dtype='object', keep_default_na=False)",
    (path, { df }) => df.to_excel(path, options),
    { df },
    '.xlsx',
  )

for (const [name, df] of Object.entries(FRAMES)) test(`writes the ${name} frame`, () => writes(df))
for (const options of [
  { index: false },
  { header: false },
  { na_rep: '-', float_format: '%.1f' },
  { startrow: 2, startcol: 1, sheet_name: 'Q1' },
  { columns: ['s'], index_label: 'n' },
])
  test(`writes with ${keywords(options)}`, () => writes(FRAMES.gaps, options))
test('writes times', () => writes(frame({ t: [new Date('2020-01-02T03:04:05.678Z'), null] })))

test('writes several levels', async () => {
  const source = newPath()
  await inPython(`${LEVELS}.to_parquet(path)`, source)
  await writes({ py: LEVELS, make: () => pd.read_parquet(source) })
})

test('text stays text, and long integers keep their digits', async () => {
  const path = newPath('.xlsx')
  const texts = ['=1+1', '+cmd|x', '@SUM(A1)', '<b>&amp;', '#N/A', '_x0041_', 'a\u0001b']
  pd.DataFrame({ '=A1': [...texts, 2n ** 60n + 1n] }).to_excel(path, { index: false })
  await checkFile(path, "sorted({c.data_type for c in __import__('openpyxl').load_workbook(path).active['A']})", () => [
    's',
  ])
  expect(pd.read_excel(path, { keep_default_na: false })['=A1'].tolist()).toEqual([...texts, String(2n ** 60n + 1n)])
})

test('several sheets, and a title above the header', async () => {
  const path = newPath('.xlsx')
  const writer = pd.ExcelWriter(path)
  pd.DataFrame({ 'Sales report': [] }).to_excel(writer, { sheet_name: 'one', index: false })
  pd.DataFrame({ k: ['x'], v: [1], w: [2] }).to_excel(writer, { sheet_name: 'one', index: false, startrow: 2 })
  pd.Series([1.5]).to_excel(writer, { sheet_name: 'two' })
  writer.close()
  expect(pd.ExcelFile(path).sheet_names).toEqual(['one', 'two'])
  await checkFile(path, 'pd.read_excel(path, skiprows=2)', () => pd.read_excel(path))
  await checkFile(path, "pd.read_excel(path, 'two', index_col=0)", () =>
    pd.ExcelFile(path).parse('two', { index_col: 0 }),
  )
})

test('a file of text is no workbook', () =>
  expect(() => pd.read_excel(fileWith('a,b\n1,2\n', '.xlsx'))).toThrow(/not a spreadsheet/))

test('points that may group thousands beside decimal commas are refused, in a sheet as in text', () => {
  const df = pd.DataFrame({ length: ['39,1', '40,3'], mass: ['3.750', '950'] })
  const sheet = newPath('.xlsx')
  df.to_excel(sheet, { index: false })
  for (const read of [
    (options) => pd.read_excel(sheet, options),
    (options) => pd.read_table(fileWith(df.to_csv({ index: false, sep: '\t' })), options),
    (options) => pd.read_csv(fileWith(df.to_csv({ index: false })), options),
  ]) {
    expect(() => read({})).toThrow(/'3.750' in .* could be a fraction/)
    expect(read({ decimal: ',', thousands: '.' }).to_dict('list')).toEqual({ length: [39.1, 40.3], mass: [3750, 950] })
    expect(read({ decimal: '.' }).mass.tolist()).toEqual([3.75, 950])
  }
})

test('decimal commas in cells of text are numbers', () => {
  const sheet = newPath('.xlsx')
  pd.DataFrame({ a: ['39,1', 2.5, 'NA'], b: ['1,2,3', '4', '5'] }).to_excel(sheet, { index: false })
  const df = pd.read_excel(sheet)
  expect([df.a.dropna().tolist(), df.b.tolist()]).toEqual([
    [39.1, 2.5],
    ['1,2,3', '4', '5'],
  ])
})
