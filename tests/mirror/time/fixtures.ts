// Times that both halves of a test start from.
import pd from '../../../src/index.ts'
import { fixture, python } from '../../harness/fixtures.ts'

/** ISO texts as a Series. With `tz` they are UTC, shown in that zone. */
export function times(texts, { tz = undefined, unit = undefined } = {}) {
  const py = [
    `pd.to_datetime(pd.Series(${python(texts)}, dtype='str', name='t'), format='ISO8601')`,
    unit && `.dt.as_unit('${unit}')`,
    tz && `.dt.tz_localize('UTC').dt.tz_convert('${tz}')`,
  ]
  return fixture(py.filter(Boolean).join(''), () => {
    const parsed = pd.to_datetime(pd.Series(texts, { dtype: 'str', name: 't' }), { format: 'ISO8601' })
    const naive = unit ? parsed.dt.as_unit(unit) : parsed
    return tz ? naive.dt.tz_localize('UTC').dt.tz_convert(tz) : naive
  })
}

const PLAIN = [
  '2024-01-31 10:30:15.25',
  '2024-02-29',
  '2023-12-31 23:59:59',
  '2021-01-03 12:00',
  '2024-04-01 00:07:30',
  '2024-06-15 18:45',
]

export const TIMES = {
  plain: times(PLAIN),
  gaps: times([null, ...PLAIN.slice(0, 2), null]),
  early: times(['1969-12-31 23:59:59.5', '1900-02-28 06:00', '1815-06-18 11:20', '1492-10-12', '2999-12-31 01:00']),
  nanoseconds: times(['2024-03-01 10:00:00.123456789', '1955-11-05 06:15:00.000000001']),
  seconds: times(PLAIN, { unit: 's' }),
  'clock changes': times(
    ['2024-03-10 06:59:59', '2024-03-10 08:00', '2024-11-03 04:10', '2024-11-03 08:30', null, '1965-07-01 02:00'],
    { tz: 'America/New_York' },
  ),
  'half hours': times(PLAIN, { tz: 'Asia/Kolkata' }),
  empty: times([]),
}

const lengths = (texts) =>
  fixture(`pd.to_timedelta(pd.Series(${python(texts)}))`, () => pd.to_timedelta(pd.Series(texts)))

export const LENGTHS = {
  plain: lengths(['1 days 02:03:04.5', '-90min', '0s', '400D', '-2 days +01:00:00']),
  gaps: lengths(['36h', null, '1.5s', '-1us', '7D']),
  nanoseconds: lengths(['1ns', '-1500ns', '2h', '3D', '5s']),
}

/** A table of calls as mirror cases. Each row is pandas' code and ours. */
export function cases(define, table) {
  for (const [py, run, options] of table) define(py, run, options)
}

/** Python's arguments for ours. */
export function argumentsOf(args) {
  const last = args.at(-1)
  const hasKeywords = last?.constructor === Object
  const keywords = hasKeywords ? Object.entries(last).map(([name, value]) => `${name}=${python(value)}`) : []
  return [...(hasKeywords ? args.slice(0, -1) : args).map(python), ...keywords].join(', ')
}

/** Mirror cases that call one function with each list of plain arguments. `find` gives the object that has it. */
export function calls(define, path, find, argumentLists) {
  const name = path.slice(path.lastIndexOf('.') + 1)
  for (const args of argumentLists) define(`${path}(${argumentsOf(args)})`, (inputs) => find(inputs)[name](...args))
}
