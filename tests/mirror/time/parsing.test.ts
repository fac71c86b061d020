import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { python } from '../../harness/fixtures.ts'
import { mirror } from '../../harness/mirror.ts'
import { argumentsOf, calls, cases } from './fixtures.ts'

const same = mirror()
const column = (name, values, options = {}, testOptions = {}) =>
  same(
    `pd.${name}(pd.Series(${python(values)}), ${argumentsOf([options])})`,
    () => pd[name](pd.Series(values), options),
    testOptions,
  )

const TEXTS = [
  ['2024-01-02', null, '1969-12-31', '', 'NaT', '2024-1-5', '1500-06-01', '9999-12-31'],
  ['2024-01-02 10:00:00', '2024-12-31 23:59:59', '1901-01-01 0:00:01'],
  ['2024-01-02T10:00:00.5', '2024-01-02T10:00:00.123456'],
  ['2024-01-02 10:00:00.123456789', '2024-01-02 10:00:00.1'],
  ['2024-01-02T10:00:00Z', null, '1960-01-02T10:00:00Z'],
  ['2024-01-02T10:00:00.250Z', '2024-01-02T10:00:00.1+00:00'],
  ['2024-01-02 10:00:00+01:00', '2024-07-02 10:00:00+01:00'],
  ['2024-01-02 10:00 -0530'],
  ['2024-01-02T10:00+01:00', '2024-07-02T10:00+02:00'],
  ['2024-01-02 10:00:00 UTC'],
  ['01/02/2024', '12/31/2024', '3/4/2024'],
  ['13/02/2024', '01/02/2024'],
  ['01/02/2024', '13/02/2024'],
  ['1/2/2024 3:04 PM', '1/2/2024 12:04 AM'],
  ['1/2/2024 3:04 AM', '1/2/2024 12:04 PM'],
  ['1/2/24', '12/25/99'],
  ['Jan 5, 2024', 'feb 29, 2024'],
  ['5 January 2024', '17 March 1850'],
  ['05-Jan-2024', '31-DEC-1999'],
  ['05-Jan-24'],
  ['Jan 2024', 'Feb 2024'],
  ['2024-03', '2024-11'],
  ['2024', '1066'],
  ['2024Q1', '2023Q4'],
  ['20240301', '19991231'],
  ['20240301T103000'],
  ['2024/03/01 10:30'],
  ['01.03.2024'],
  ['2024-01-02', 'soon'],
  ['2024-01-02', '2024-01-02 10:00'],
  ['2024-01-02', '2024-02-30'],
  ['2024-01-02', ' 2024-01-03'],
  ['2024-01-02 10:00:00.5', '2024-01-02 10:00:00'],
]
for (const texts of TEXTS)
  for (const options of [{}, { errors: 'coerce' }, { utc: true }]) column('to_datetime', texts, options)

for (const [values, options, fallbacks] of [
  [['01/02/2024', '13/02/2024'], { dayfirst: true }],
  [['24/02/01'], { yearfirst: true }],
  [['soon', '2024-01-02'], {}],
  [['soon', '2024-01-02'], { errors: 'coerce' }, 1],
  [['1/2/24', '2024-03-04 10:00'], {}, 1],
  [['2024-01-02', '13/02/2024', '01/02/2024', 'March 5, 2020 3pm', null], { format: 'mixed' }, 1],
  [['2024-01-02', '2024-01-02T10:00', '20240103', '2024-01', '2024-01-02 10:00:00.25'], { format: 'ISO8601' }],
  [['2024-01-02', '01/02/2024'], { format: 'ISO8601' }],
  [['02|01|24'], { format: '%d|%m|%y' }],
  [["on 2024-01-02 it's"], { format: '%Y-%m-%d', exact: false }],
  [['2024 366', '2023 001'], { format: '%Y %j' }],
  [['2024-W01-1', '2020-W53-7'], { format: '%G-W%V-%u' }],
  [['2024 09 0', '2023 00 1'], { format: '%Y %W %w' }],
  [['10:30', '23:05'], { format: '%H:%M' }],
  [['Tuesday, March 5 2024 12:01 am'], { format: '%A, %B %d %Y %I:%M %p' }],
  [['10/Oct/2000:13:55:36 -0700'], { format: '%d/%b/%Y:%H:%M:%S %z' }],
  [['x'], { format: '%Q' }],
  [['x'], { format: '%Y', errors: 'coerce' }],
  [[20240102, 19991231], { format: '%Y%m%d' }],
  [[2024, null], { format: '%Y' }],
  [[1700000000, -5], { unit: 's' }],
  [[1700000000123, null], { unit: 'ms' }],
  [[1700000000.25, 1], { unit: 's' }],
  [[1, 2], {}],
  [[45000, 1], { unit: 'D', origin: '1899-12-30' }],
  [[2460000.5], { unit: 'D', origin: 'julian' }],
  [[1e18, 1], { unit: 'D', errors: 'coerce' }],
  [[true], {}],
])
  column('to_datetime', values, options, { fallbacks })

calls(same, 'pd.to_datetime', () => pd, [
  ['2024-01-02'],
  ['02/01/2024', { dayfirst: true }],
  ['02/01/2024', { format: '%d/%m/%Y' }],
  ['02/01/2024', { format: '%Y-%m-%d' }],
  ['soon', { errors: 'coerce' }],
  ['soon'],
  [null],
  [1700000000, { unit: 's', utc: true }],
  [3, { unit: 'D', origin: '2024-01-01' }],
  [['2024-01-02', null]],
  [[null]],
  [[]],
])

for (const texts of [
  ['1 days 02:00:00', '-1 days +23:00:00', '00:00:01.5', '-01:30:00', null, ''],
  ['1h30min', '2 hours 5 minutes', '1.5D', '-3W', '250ms', '1 day, 2:03:04'],
  ['P1DT2H30M', 'PT0.5S'],
  ['5ns', '12'],
  ['1h', 'long'],
  ['1h', '3 parsecs'],
  ['1h', '10:30'],
  ['1h', '1M'],
])
  for (const options of [{}, { errors: 'coerce' }]) column('to_timedelta', texts, options)
for (const unit of ['D', 'h', 'ms', 'ns'])
  for (const values of [
    [1, -2],
    [1.5, null],
    [3, null],
  ])
    column('to_timedelta', values, { unit })
calls(same, 'pd.to_timedelta', () => pd, [
  ['1h'],
  [90, 's'],
  [['1h', null]],
  [[1, 2], 'D'],
  [null],
  ['x', { errors: 'coerce' }],
])
calls(same, 'pd.DatetimeIndex', () => pd, [
  [['2024-01-01', '2024-01-02 10:00'], { name: 'when' }],
  [['2024-01-01', '2024-01-02'], { tz: 'Asia/Tokyo' }],
  [['2024-01-01', '2024-01-02'], { freq: 'D' }],
  [['2024-01-31', '2024-02-29', '2024-03-31'], { freq: 'infer' }],
  [['2024-01-01', '2024-01-03', '2024-01-05'], { freq: 'D' }],
])
calls(same, 'pd.TimedeltaIndex', () => pd, [[['1h', '2h']], [['1h', '2h', '3h'], { freq: 'infer' }]])
calls(same, 'pd.PeriodIndex', () => pd, [
  [['2024-01', '2024-03', null], { freq: 'M' }],
  [['2024Q1'], { freq: 'Q-MAR' }],
])

const parts = { year: [2024, 1950], month: [2, 12], day: [29, 1] }
cases(same, [
  [`pd.to_datetime(pd.DataFrame(${python(parts)}))`, () => pd.to_datetime(pd.DataFrame(parts))],
  [`pd.to_datetime(${python({ ...parts, hour: [1, 30] })})`, () => pd.to_datetime({ ...parts, hour: [1, 30] })],
  ["pd.to_datetime({'year': [2024]})", () => pd.to_datetime({ year: [2024] })],
  [
    "pd.Series(['2024-01-02', '1/3/2024 10:00', None]).astype('datetime64[ns]')",
    () => pd.Series(['2024-01-02', '1/3/2024 10:00', null]).astype('datetime64[ns]'),
  ],
  [
    "pd.Series(['2024-01-02', '2024-01-02T10:00Z']).astype('datetime64[us, CET]')",
    () => pd.Series(['2024-01-02', '2024-01-02T10:00Z']).astype('datetime64[us, CET]'),
  ],
  ["pd.Series([1, 2]).astype('timedelta64[s]')", () => pd.Series([1, 2]).astype('timedelta64[s]')],
  [
    "pd.Series(['2024-01', '2024-02']).astype('period[M]')",
    () => pd.Series(['2024-01', '2024-02']).astype('period[M]'),
  ],
  [
    "isinstance(pd.to_datetime(['2024']), pd.DatetimeIndex)",
    () => pd.to_datetime(['2024']) instanceof pd.DatetimeIndex,
  ],
])

test('a column never has its days and months swapped from one value to the next', () => {
  expect(() => pd.to_datetime(['1/2/24', '13/2/24'])).toThrow(/has its day first/)
  expect(pd.to_datetime(['1/2/24', '13/2/24'], { errors: 'coerce' }).tolist().map(String)).toEqual([
    '2024-01-02 00:00:00',
    'null',
  ])
  expect(pd.to_datetime(['13/2/24', '1/2/24']).month.tolist()).toEqual([2, 2])
})
