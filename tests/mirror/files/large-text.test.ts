// What the first rows suggest never decides a result.
import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { asSmallAndLarge, checkFile, fileWith, keywords } from './support.ts'

for (const [usual, late, options = {}] of [
  ['1', '9223372036854775808'],
  ['1', '99999999999999999999'],
  ['007', 'x'],
  ['1.50', 'x'],
  ['', 'True'],
  ['', '2.5'],
  ['', ''],
  ['x', '1'],
  ['1', '2147483648'],
  ['2147483648', '0.5'],
  ['True', '1'],
  ['True', 'NA'],
  ['1', '-2147483648'],
  ['1', 'NA', { dtype_backend: 'numpy_nullable' }],
  ['1.5', '', { dtype_backend: 'numpy_nullable' }],
  ['1', '-999.0', { na_values: [-999] }],
  ['1.5', '-999', { na_values: [-999] }],
  ['1', '', { na_filter: false }],
  ['"1,000"', '"2,000.5"', { thousands: ',' }],
  ['"1,5"', '2.5', { decimal: ',' }],
  ['20240102', '20240103', { parse_dates: ['a'] }],
  ...[
    ['2024-01-02', '2023-02-29'],
    ['2024-01-02', '2024-1-3'],
    ['2024-01-02', ''],
    ['2024/01/02 03:04', '1066/10/14 23:59'],
    ['2024-01-02T03:04:05', '9999-12-31T23:59:59'],
    ['2024-01-02 03:04:05', '2024-01-02 24:00:00'],
    ['1969-12-31 23:59:59.5', '2024-01-02 03:04:05.123456'],
    ['2024-01-02 03:04:05.123', '2024-01-02 03:04:05.123456789'],
    ['2024-01-02T03:04:05Z', 'NA'],
    ['01/13/2024', '02/03/2024'],
    ['13.01.2024 10:00', '02.03.2024 11:00'],
    ['01-02-2024', '03-04-2024', { dayfirst: true }],
    ['2024-02-01', '2024-13-01', { date_format: '%Y-%d-%m' }],
  ].map(([first, last, more]) => [first, last, { parse_dates: ['a'], ...more }]),
  ['1', '2', { dtype: { a: 'float32' }, index_col: 'b' }],
]) {
  test(`CSV with ${late} after many of ${usual}${keywords(options)}`, () =>
    asSmallAndLarge(() =>
      checkFile(
        fileWith(`a,b\n${`${usual},1\n`.repeat(600)}${late},2\n`),
        `pd.read_csv(path${keywords(options)})`,
        (path) => pd.read_csv(path, options),
      ),
    ))
}

test('a large CSV is parsed once, keeps its order, and outlives a change of its file', () => {
  const ids = Array.from({ length: 400_000 }, (_, i) => i)
  const path = fileWith(`id,half,word\n${ids.map((i) => `${i},${i / 2},w${i % 7}\n`).join('')}`)
  const df = pd.read_csv(path)
  expect(df.half.sum()).toBe((399_999 * 400_000) / 4)
  writeFileSync(path, 'other')
  expect(df.id.tolist()).toEqual(ids)
})

const USUAL = '{"i": 1, "f": 1.5, "s": "x", "n": "7", "w": 2.0, "b": true}'

for (const late of [
  USUAL,
  '{"i": 1.0, "f": 2, "s": "é\\ud83d\\ude00", "n": "8", "w": 1e3, "b": false}',
  '{"i": 2.5, "f": null, "s": null, "n": "y", "w": 2.5, "b": null}',
  '{"b": true, "more": 9007199254740993}',
  '{"i": 9223372036854775807, "f": 1e-300, "s": "3", "n": "1.5", "w": 3, "b": true}',
  '{"i": "x", "f": 1.5, "s": 4, "n": "7", "w": 2.0, "b": true}',
  '{}',
]) {
  const records = [...Array(1200).fill(USUAL), late]
  for (const [text, options] of [
    [`${records.join('\r\n')}\r\n`, { lines: true, precise_float: true }],
    [`[\n${records.join(',\n')}\n]`, { precise_float: true }],
  ])
    test(`JSON with ${late} last${keywords(options)}`, () =>
      checkFile(fileWith(text), `pd.read_json(path${keywords(options)})`, (path) => pd.read_json(path, options)))
}

test('JSON lines that end in a lone CR', () =>
  expect(pd.read_json(Buffer.from('{"a":1}\r{"a":2}\r'), { lines: true }).a.tolist()).toEqual([1, 2]))
