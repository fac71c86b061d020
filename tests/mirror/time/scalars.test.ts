import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { fixture, python } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { argumentsOf, calls, cases } from './fixtures.ts'

const same = mirror()

/** The repr tells the zone and the frequency, and a Series tells the unit. */
function made(name, argumentLists) {
  for (const args of argumentLists) {
    same(`x = pd.${name}(${argumentsOf(args)})\n[repr(x), pd.Series([x])]`, () => {
      const value = pd[name](...args)
      return [value.repr(), pd.Series([value])]
    })
  }
}

const alone = (values) => values.map((value) => [value])

made('Timestamp', [
  ...alone([
    '2024',
    '2024-03',
    '2024-03-01',
    '2024-03-01 10:00:00.123456789',
    '2024-03-01T10:00+01:00',
    '2024-03-01T10:00Z',
    '1492-10-12 06:00',
  ]),
  ...alone([
    '13/01/2024',
    '1/2/24',
    '2024Q2',
    'Jan 2024',
    'March 5th, 2024 3:30pm',
    'Mon, 05 Feb 2024 10:00:00 GMT',
    '20240301 1030',
    ' 2024-03-01 ',
    '5 Sept 2024',
  ]),
  ...alone(['foo', '2024-13-01', '2024-02-30', '2024-01-01 25:00', 5]),
  [5, { unit: 's' }],
  [5.5, { unit: 's' }],
  [1700000000, { unit: 's', tz: 'Asia/Tokyo' }],
  [2024, 1, 2],
  [2024, 1, 2, 3, 4, 5, 6],
  [2023, 2, 29],
  [{ year: 2024, month: 7, day: 1, hour: 12, tz: 'Europe/Paris' }],
  ['2024-03-10 02:30', { tz: 'US/Eastern' }],
  ['2024-11-03 01:30', { tz: 'US/Eastern' }],
  ['2024-01-01T00:00Z', { tz: 'US/Eastern' }],
  ['1800-01-01', { tz: 'US/Eastern' }],
  ['2024-01-01', { tz: '-03:30' }],
])
made('Timedelta', [
  ...alone([
    '1 day',
    '1ns',
    '1',
    '-1.5h',
    'P1DT2H',
    '-1 days +02:00:00',
    '1h 30min',
    '00:00:01.5',
    '2W',
    'foo',
    '1 foo',
    '1M',
    '10:30',
    5,
  ]),
  [5, 's'],
  [1.5, { unit: 'D' }],
  [{ days: 1.5, minutes: -1 }],
  [{ weeks: 1, nanoseconds: 1 }],
  [{ months: 1 }],
])
made('Period', [
  ...alone(['2024', '2024-03', '2024Q3', '2024-03-05', '2024-03-05 10:30', '1900-01']),
  ['2024-03-05', 'W'],
  ['2024-03-05', 'Y-FEB'],
  ['2024Q1', 'Q-MAR'],
  ['2024-03-05 10:30', 'h'],
  ['2024-03', 'ME'],
  [{ year: 2024, quarter: 2, freq: 'Q' }],
  [{ year: 2024, month: 2, freq: 'M' }],
])

const value = (name, ...args) => fixture(`pd.${name}(${argumentsOf(args)})`, () => pd[name](...args))
const stamps = across('t', {
  naive: value('Timestamp', '1960-12-31 22:45:30.123456'),
  aware: value('Timestamp', '2024-03-10 12:00', { tz: 'America/New_York' }),
})
for (const field of 'year quarter month day hour minute second microsecond dayofweek dayofyear days_in_month week weekofyear is_month_end is_leap_year value unit'.split(
  ' ',
))
  stamps(`t.${field}`, ({ t }) => t[field])
for (const method of 'weekday isoweekday date time timestamp isoformat normalize day_name month_name isocalendar'.split(
  ' ',
))
  stamps(`t.${method}()`, ({ t }) => t[method]())
for (const [method, ...argumentLists] of [
  ['strftime', ['%d %b %Y %H:%M %z %Z']],
  ['floor', ['h']],
  ['ceil', ['D']],
  ['round', ['10min']],
  ['as_unit', ['s']],
  ['to_period', ['Q']],
  ['tz_localize', ['UTC'], [null]],
  ['tz_convert', ['Asia/Tokyo']],
  ['replace', [{ day: 1, hour: 0 }], [{ month: 13 }]],
])
  calls(stamps, `t.${method}`, ({ t }) => t, argumentLists)

const OPERATORS = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  floordiv: '//',
  mod: '%',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
  eq: '==',
  ne: '!=',
}
const VALUES = {
  t: value('Timestamp', '2024-03-09 12:00'),
  z: value('Timestamp', '2024-03-09 12:00', { tz: 'US/Eastern' }),
  d: value('Timedelta', '25h'),
  e: value('Timedelta', '-7min'),
  p: value('Period', '2024-03'),
  q: value('Period', '2023-11'),
  n: fixture('3', () => 3),
  x: fixture(python(1.5), () => 1.5),
}
for (const text of 't add d,z add d,t sub e,t sub t,t add t,d add t,t lt t,t eq z,t lt z,t add e,d add e,d sub e,d mul n,d mul x,d div n,d div e,d floordiv e,d floordiv n,d mod e,d ge e,d le e,d ne e,p add n,p sub n,p sub q,p gt q'.split(
  ',',
)) {
  const [a, method, b] = text.split(' ')
  mirror(VALUES)(`${a} ${OPERATORS[method]} ${b}`, (values) => values[a][method](values[b]))
}
cases(mirror(VALUES), [
  [
    '[-e, abs(e), e.days, e.seconds, e.total_seconds(), e.isoformat(), e.components, e.value]',
    ({ e }) => [e.neg(), e.abs(), e.days, e.seconds, e.total_seconds(), e.isoformat(), e.components, e.value],
  ],
  [
    '[p.start_time, p.end_time, p.year, p.quarter, p.ordinal, p.freqstr, p.asfreq("D"), (p - q).n]',
    ({ p, q }) => [p.start_time, p.end_time, p.year, p.quarter, p.ordinal, p.freqstr, p.asfreq('D'), p.sub(q).n],
  ],
  [
    '[t.date().year, t.date().weekday(), t.time().hour, t.date() + d]',
    ({ t, d }) => [t.date().year, t.date().weekday(), t.time().hour, t.date().add(d)],
  ],
  [
    '[pd.Timestamp(None), pd.Timedelta("NaT"), pd.NaT, t + pd.NaT]',
    ({ t }) => [pd.Timestamp(null), pd.Timedelta('NaT'), pd.NaT, t.add(pd.NaT)],
  ],
  [
    '[pd.Timestamp.min, pd.Timestamp.max, pd.Timedelta.max]',
    () => [pd.Timestamp.min, pd.Timestamp.max, pd.Timedelta.max],
  ],
  ['t - pd.Series([t, None])', ({ t }) => t.sub(pd.Series([t, null]))],
])

test("JavaScript's operators throw, and text and JSON work", () => {
  const time = new pd.Timestamp('2024-03-01 10:00')
  expect(time).toBeInstanceOf(pd.Timestamp)
  expect(() => Number(time)).toThrow(/use methods/)
  expect(() => time > pd.Timestamp('2025')).toThrow(/use methods/)
  expect(`${time}`).toBe('2024-03-01 10:00:00')
  expect(JSON.stringify([time, pd.Timedelta('90s')])).toBe('["2024-03-01T10:00:00","P0DT0H1M30S"]')
})
