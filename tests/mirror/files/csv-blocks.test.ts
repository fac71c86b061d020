// A file gives the same frame however it is cut into stretches, and its digits give the nearest float.
import fc from 'fast-check'
import { afterEach, expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { tuning } from '../../../src/plan/tuning.ts'
import { asSmallAndLarge, checkFile, fileWith, keywords } from './support.ts'

const usual = { ...tuning }
afterEach(() => void Object.assign(tuning, usual))

const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength, size: 'max' })
const sign = fc.constantFrom('', '-')
const columnOf = (fields) => pd.read_csv(Buffer.from(`a,b\n${fields.map((field) => `${field},1\n`).join('')}`)).a

test('floats are the nearest to their digits', () => {
  const exponent = fc.oneof(
    fc.constant(''),
    fc.integer({ min: -30, max: 30 }).map((power) => `e${power}`),
  )
  const written = fc.tuple(sign, digits(1, 18), digits(0, 24), exponent).map(([s, a, b, e]) => `${s}${a}.${b}${e}`)
  const shortest = fc.double({ noNaN: true, min: -1e6, max: 1e6 }).map((value) => value.toPrecision(17))
  // Each of these lies halfway between two floats, or just beside that.
  const halfway = fc.tuple(
    fc.bigInt(2n ** 49n, 2n ** 50n - 1n),
    fc.constantFrom('0625', '1875', '06250000001', '18749999999'),
  )
  const fields = fc.sample(
    fc.oneof(
      written,
      shortest,
      halfway.map((parts) => parts.join('.')),
    ),
    { seed: 1, numRuns: 30_000 },
  )
  expect(columnOf(fields).tolist()).toEqual(fields.map(Number))
})

test('whole numbers are exact up to 64 bits', () => {
  const edges = [31n, 32n, 53n, 62n].flatMap((bits) =>
    [-1n, 0n, 1n].flatMap((by) => [2n ** bits + by, by - 2n ** bits]),
  )
  const numbers = [
    ...edges,
    2n ** 63n - 1n,
    -(2n ** 63n),
    ...fc.sample(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), { seed: 2, numRuns: 3000 }),
  ]
  const shorter = numbers.map((number, i) => number / 10n ** BigInt(i % 12))
  const all = [...numbers, ...shorter]
  expect(columnOf(all).tolist().map(BigInt)).toEqual(all)
})

const FIELD = [
  '1',
  '-20',
  '"3"',
  '2.5',
  '',
  '',
  'NA',
  'x',
  'é y',
  '"a\nb"',
  '"1,2,3\n4,5,6\n"',
  '"q""r"',
  '"s"t',
  'u"v',
  ' 7',
  '3000000000',
  'True',
  '#z',
  '\\,',
]

for (const options of [
  {},
  { on_bad_lines: 'skip' },
  { usecols: [0, 2] },
  { comment: '#', on_bad_lines: 'skip' },
  { escapechar: '\\', on_bad_lines: 'skip' },
  { skip_blank_lines: false, on_bad_lines: 'skip' },
  { skipinitialspace: true, nrows: 5, on_bad_lines: 'skip' },
  { doublequote: false, on_bad_lines: 'skip', dtype: 'str' },
])
  test(`any records in any stretches${keywords(options)}`, () => {
    const fields = fc.array(fc.constantFrom(...FIELD), { minLength: 1, maxLength: 4 })
    const record = fc.tuple(fields, fc.constantFrom('\n', '\n', '\r\n')).map(([all, end]) => all.join() + end)
    const all = { sep: ',', header: 0, low_memory: false, ...options }
    const agrees = (records) =>
      asSmallAndLarge(() =>
        checkFile(fileWith(`p,q,r\n1,2,3\n${records.join('')}`), `pd.read_csv(path${keywords(all)})`, (path) =>
          pd.read_csv(path, all),
        ),
      )
    return fc.assert(fc.asyncProperty(fc.array(record, { maxLength: 12 }), agrees), {
      seed: 5,
      numRuns: 12,
    })
  })

const many = (row) => Array.from({ length: 20_000 }, (_, i) => row(i)).join('')

for (const [name, row, options = {}] of [
  ['lines inside quotes that look like records', (i) => `${i},"1,2,3\n4,5,6\n7,8,9\n1,2,3\n",x\n`],
  [
    'a dtype that changes twice',
    (i) => `${i === 9000 ? 2 ** 40 : i === 19_000 ? 0.5 : i},${i > 15_000 ? 'x' : ''},${i === 19_999 ? 'y' : i}\n`,
  ],
  ['lone CRs', (i) => `${i},x,${i / 4}\r`],
  ['a long line far down', (i) => (i === 17_000 ? '1,2,3,4\n' : `${i},x,1\n\n`)],
  ['a field longer than a stretch', (i) => `${i},"${i === 5000 ? 'long\n'.repeat(60_000) : ''}",1\n`],
  ['skipped rows', (i) => `${i},x,${i % 7000 === 0 ? 'odd' : i}\n`, { skiprows: [1, 7001, 14_001] }],
  ['nrows', (i) => `${i},x,${i > 12_345 ? 'odd,' : i}\n`, { nrows: 12_346 }],
  ['a footer', (i) => (i < 19_998 ? `${i},x,1\n` : 'total,of,all,rows\n'), { skipfooter: 2 }],
  [
    'gaps between spaces',
    (i) => ` ${i}  ${i % 5 ? i / 8 : 'NA'}${i % 3 ? '\t"x y"' : ''}${i % 2 ? ' ' : ''}\n`,
    { sep: '\\s+' },
  ],
])
  test(`threads share a file with ${name}`, () => {
    tuning.textStretchBytes = 1000
    const header = options.sep ? 'a b c\n' : 'a,b,c\n'
    const all = options.skipfooter ? options : { ...options, low_memory: false }
    return checkFile(fileWith(header + many(row)), `pd.read_csv(path${keywords(all)})`, (path) =>
      pd.read_csv(path, all),
    )
  })

test('callbacks are asked about each row once, even when a late float has the file parsed again', () => {
  tuning.textStretchBytes = 1000
  const [asked, mended] = [[], []]
  const path = fileWith(`a,b\n${many((i) => (i === 9000 ? '1,2,3\n' : `${i === 19_990 ? 0.5 : i},1\n`))}`)
  const skiprows = (row) => asked.push(row) && row % 100 === 99
  const on_bad_lines = (fields) => mended.push(fields) && fields.slice(1)
  const df = pd.read_csv(path, { skiprows, on_bad_lines })
  expect([df.a.dtype, df.length, df.b.sum(), mended]).toEqual(['float64', 19_800, 19_802, [['1', '2', '3']]])
  expect(asked).toEqual(Array.from({ length: 20_001 }, (_, row) => row))
})

test('short rows under a wide header fill several blocks of one stretch', () => {
  const names = Array.from({ length: 300 }, (_, i) => `c${i}`)
  const path = fileWith(`${names}\n${names}\n${many((i) => `${i}\n`)}`.replace(/\nc0/, '\n0.5'))
  return checkFile(path, "pd.read_csv(path, header=0, low_memory=False)[['c0', 'c299']]", () =>
    pd.read_csv(path, { header: 0 }).get(['c0', 'c299']),
  )
})

test('a dict of dtypes is read once, not once for each column', () => {
  const names = Array.from({ length: 100 }, (_, i) => `c${i}`)
  let reads = 0
  const dtype = Object.defineProperty({}, 'c7', { enumerable: true, get: () => ++reads && 'float32' })
  expect([pd.read_csv(fileWith(`${names}\n${[...names.keys()]}\n`), { dtype }).c7.dtype, reads]).toEqual(['float32', 1])
})
