import pd from '../../../src/index.ts'
import { pick } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { argumentsOf, calls, cases, LENGTHS, TIMES } from './fixtures.ts'

const same = mirror()

const OFFSETS = [
  ...'Day Hour Minute Second Milli Nano BDay Week MonthEnd MonthBegin BMonthEnd BMonthBegin SemiMonthEnd SemiMonthBegin QuarterEnd QuarterBegin BQuarterEnd BQuarterBegin HalfYearEnd YearEnd YearBegin BYearEnd BYearBegin'
    .split(' ')
    .map((name) => [name, {}]),
  ['Week', { weekday: 4 }],
  ['WeekOfMonth', { week: 2, weekday: 4 }],
  ['LastWeekOfMonth', { weekday: 0 }],
  ['QuarterEnd', { startingMonth: 1 }],
  ['YearBegin', { month: 4, normalize: true }],
  ['CustomBusinessDay', { weekmask: 'Mon Wed Sat', holidays: ['2024-01-01', '2024-01-03', '2024-02-28'] }],
  ['DateOffset', {}],
  ['DateOffset', { months: 1 }],
  ['DateOffset', { years: 1, days: 2, hours: 3 }],
  ['DateOffset', { day: 31, hour: 0 }],
  ['DateOffset', { weekday: 2 }],
]
for (const [name, keywords] of OFFSETS) {
  const py = `pd.offsets.${name}(n, ${argumentsOf([keywords])})`
  const steps = [1, 0, -2, 7]
  same(
    `s = pd.Series(pd.date_range('2023-12-25 10:00', '2024-04-05'))\n[s + ${py} for n in ${JSON.stringify(steps)}]`,
    () => {
      const s = pd.Series(pd.date_range('2023-12-25 10:00', '2024-04-05'))
      return steps.map((n) => s.add(pd.offsets[name](n, keywords)))
    },
  )
  same(
    `t = pd.Timestamp('1968-02-29 10:00')\n[[o, o.freqstr, t - o, o.rollback(t), o.rollforward(t), o.is_on_offset(t)] for o in [${py} for n in [1, 3]]]`,
    () => {
      const t = pd.Timestamp('1968-02-29 10:00')
      return [1, 3]
        .map((n) => pd.offsets[name](n, keywords))
        .map((o) => [o, o.freqstr, t.sub(o), o.rollback(t), o.rollforward(t), o.is_on_offset(t)])
    },
  )
}

cases(across('s', pick(TIMES, 'gaps', 'seconds', 'clock changes')), [
  ['s + pd.offsets.Day(2)', ({ s }) => s.add(pd.offsets.Day(2))],
  ['s - pd.offsets.MonthEnd()', ({ s }) => s.sub(pd.offsets.MonthEnd())],
  ['s + pd.DateOffset(months=13)', ({ s }) => s.add(pd.DateOffset({ months: 13 }))],
  ['s + pd.DateOffset(hours=24)', ({ s }) => s.add(pd.DateOffset({ hours: 24 }))],
  ["s + pd.Timedelta('1D')", ({ s }) => s.add(pd.Timedelta('1D'))],
  ["pd.Timedelta('1ns') + s", ({ s }) => s.radd(pd.Timedelta('1ns'))],
  ['s - s.min()', ({ s }) => s.sub(s.min())],
  ["s - pd.Timestamp('2000')", ({ s }) => s.sub(pd.Timestamp('2000'))],
  [
    '(s.dt.date - s.dt.date.dropna().min()).dropna().map(lambda d: d.days)',
    ({ s }) => s.dt.date.sub(s.dt.date.dropna().min()).dropna().dt.days,
  ],
  ['s + 1', ({ s }) => s.add(1)],
  ['s + s', ({ s }) => s.add(s)],
  ['s * 2', ({ s }) => s.mul(2)],
  ["s > '2024-02'", ({ s }) => s.gt('2024-02')],
])
cases(across('s', LENGTHS), [
  ['s + s', ({ s }) => s.add(s)],
  ['s * 3', ({ s }) => s.mul(3)],
  ['2.5 * s', ({ s }) => s.rmul(2.5)],
  ['s / 7', ({ s }) => s.div(7)],
  ['s // 7', ({ s }) => s.floordiv(7)],
  ['s / s', ({ s }) => s.div(s)],
  ["s / pd.Timedelta('1h')", ({ s }) => s.div(pd.Timedelta('1h'))],
  ["s // pd.Timedelta('7h')", ({ s }) => s.floordiv(pd.Timedelta('7h'))],
  ["s % pd.Timedelta('-7h')", ({ s }) => s.mod(pd.Timedelta('-7h'))],
  ["s + pd.Timestamp('2024')", ({ s }) => s.add(pd.Timestamp('2024'))],
  ['s + pd.offsets.Hour()', ({ s }) => s.add(pd.offsets.Hour())],
  ['s + 1', ({ s }) => s.add(1)],
  ["s < '1h'", ({ s }) => s.lt('1h')],
])

const FREQUENCIES =
  'D 3D -1D B 2B W W-WED 2W MS ME 2ME -1MS BME BMS SME SMS QS QE QE-JAN BQS YS YE YS-JUL WOM-3FRI 36h 1h30min 1.5h 250ms'.split(
    ' ',
  )
for (const freq of FREQUENCIES) {
  calls(same, 'pd.date_range', () => pd, [
    ['1969-11-15 06:00', { periods: 5, freq }],
    [{ end: '2024-03-15', periods: 4, freq, tz: 'America/New_York' }],
    ...(freq.endsWith('ms') ? [] : [['2023-12-31', '2024-02-29', { freq }]]),
  ])
  same(`pd.infer_freq(pd.date_range('2024-01-01', periods=9, freq='${freq}'))`, () =>
    pd.infer_freq(pd.date_range('2024-01-01', { periods: 9, freq })),
  )
}
calls(same, 'pd.date_range', () => pd, [
  ...['M', 'H', 'foo', '5 5', 'W-FOO'].map((freq) => ['2024', { periods: 2, freq }]),
  ...['left', 'right', 'neither'].map((inclusive) => ['2024-01-01', '2024-01-04', { inclusive }]),
  ['2024'],
  ['2024', '2025', 7],
  ['2024', '2025', 2500],
  ['2024-01-02', '2024-01-01'],
  ['2024-01-01 10:00', { periods: 2, normalize: true, name: 'day', unit: 's' }],
  ['2024-03-09 23:00', { periods: 6, freq: 'h', tz: 'US/Eastern' }],
  ['1960', { periods: 3000, freq: 'B' }],
  ['1960-01-01 12:00', { periods: 3000, freq: 'W', tz: 'Europe/Paris' }],
  ['2024', { periods: 3, freq: 'ns' }],
])
calls(same, 'pd.bdate_range', () => pd, [
  ['2024-01-05', '2024-01-10'],
  ['2024-01-01', { periods: 5, freq: 'C', holidays: ['2024-01-02'], weekmask: '1110001' }],
])
calls(same, 'pd.timedelta_range', () => pd, [
  ['1D', { periods: 3 }],
  ['0h', '5h', { freq: '90min' }],
  ['1D', '2D', 4],
  ['1D', '3D', { closed: 'right' }],
])
calls(same, 'pd.period_range', () => pd, [
  ['2024', { periods: 5, freq: 'Q' }],
  ['2023-11', '2024-02', { freq: 'M', name: 'm' }],
  [{ end: '2024-03-01', periods: 3 }],
  ['2024'],
])
cases(same, [
  [
    "[pd.tseries.offsets.BDay(2), pd.tseries.frequencies.to_offset('90min')]",
    () => [pd.tseries.offsets.BDay(2), pd.tseries.frequencies.to_offset('90min')],
  ],
  [
    "pd.date_range('2024-01-31', periods=4, freq=pd.DateOffset(months=1))",
    () => pd.date_range('2024-01-31', { periods: 4, freq: pd.DateOffset({ months: 1 }) }),
  ],
  [
    "pd.date_range('2024', periods=2, freq=pd.Timedelta('90s'))",
    () => pd.date_range('2024', { periods: 2, freq: pd.Timedelta('90s') }),
  ],
  [
    "pd.period_range('2024', periods=3, freq='M').to_timestamp()",
    () => pd.period_range('2024', { periods: 3, freq: 'M' }).to_timestamp(),
  ],
  [
    "i = pd.date_range('2024', periods=3, freq='BMS')\n[i.freq, i.freqstr, i.inferred_freq, i.is_month_start]",
    () => {
      const i = pd.date_range('2024', { periods: 3, freq: 'BMS' })
      return [i.freq, i.freqstr, i.inferred_freq, i.is_month_start]
    },
  ],
  [
    "pd.date_range('2024', periods=3, freq='h').tz_localize('UTC').tz_convert('CET')",
    () => pd.date_range('2024', { periods: 3, freq: 'h' }).tz_localize('UTC').tz_convert('CET'),
  ],
  [
    "pd.date_range('2024-01-01 10:00', periods=3).normalize()",
    () => pd.date_range('2024-01-01 10:00', { periods: 3 }).normalize(),
  ],
  [
    "pd.date_range('2024', periods=3, freq='ME').to_period()",
    () => pd.date_range('2024', { periods: 3, freq: 'ME' }).to_period(),
  ],
  [
    "pd.date_range('2024', periods=3) + pd.Timedelta('1h')",
    () => pd.date_range('2024', { periods: 3 }).add(pd.Timedelta('1h')),
  ],
])
