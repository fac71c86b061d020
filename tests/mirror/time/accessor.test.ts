import pd from '../../../src/index.ts'
import { omit, pick } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { calls, cases, LENGTHS, TIMES, times } from './fixtures.ts'

const each = across('s', TIMES)
const some = across('s', pick(TIMES, 'gaps', 'early', 'clock changes'))
const dt = ({ s }) => s.dt

for (const field of 'year quarter month day hour minute second microsecond nanosecond dayofweek dayofyear days_in_month date time'.split(
  ' ',
))
  each(`s.dt.${field}`, ({ s }) => s.dt[field])
for (const field of 'is_leap_year is_month_start is_month_end is_quarter_start is_quarter_end is_year_start is_year_end weekday day_of_week day_of_year daysinmonth unit'.split(
  ' ',
))
  across('s', pick(TIMES, 'plain', 'gaps', 'early'))(`s.dt.${field}`, ({ s }) => s.dt[field])
for (const method of ['normalize', 'day_name', 'month_name', 'isocalendar'])
  each(`s.dt.${method}()`, ({ s }) => s.dt[method]())
for (const method of ['floor', 'ceil', 'round'])
  calls(across('s', omit(TIMES, 'empty', 'clock changes')), `s.dt.${method}`, dt, [['15min'], ['D'], ['s']])
calls(some, 's.dt.floor', dt, [['h'], ['ME']])
calls(some, 's.dt.as_unit', dt, [['s'], ['ms'], ['x']])
calls(some, 's.dt.strftime', dt, [
  ['%Y-%m-%d %H:%M:%S.%f%z'],
  ["%a %A %b %B it's 100%% \\ $0"],
  ['%y %j %U %W %V %G %u %w'],
  ['%-d/%-m %I %p %e %D %T %F'],
  ['%Z'],
  ['plain'],
])
calls(across('s', omit(TIMES, 'empty')), 's.dt.to_period', dt, [['M'], ['Q'], ['W'], ['D']])
calls(some, 's.dt.to_period', dt, [['Y'], ['Y-JUN'], ['Q-MAR'], ['W-WED'], ['h'], ['min'], ['s'], ['ms'], ['ME']])
calls(some, 's.dt.tz_convert', dt, [['Europe/London'], [null], ['+05:45'], ['Nowhere/Land']])
calls(some, 's.dt.tz_localize', dt, [['UTC'], [null]])
cases(each, [
  ["s.astype('str')", ({ s }) => s.astype('str')],
  ["s.astype('int64')", ({ s }) => s.astype('int64')],
])
cases(some, [
  ["s.astype('float64')", ({ s }) => s.astype('float64')],
  ["s.astype('datetime64[s]')", ({ s }) => s.astype('datetime64[s]')],
  ["s.dt.date.astype('str')", ({ s }) => s.dt.date.astype('str')],
  ['pd.to_datetime(s.dt.date)', ({ s }) => pd.to_datetime(s.dt.date)],
  ['s.dt.days', ({ s }) => s.dt.days],
  ['pd.Index(s).year', ({ s }) => pd.Index(s).year],
  ['pd.Index(s).day_name()', ({ s }) => pd.Index(s).day_name()],
  ['pd.Index(s).is_month_end', ({ s }) => pd.Index(s).is_month_end],
  ['pd.Index(s).isocalendar()', ({ s }) => pd.Index(s).isocalendar()],
  ["pd.Index(s).round('D')", ({ s }) => pd.Index(s).round('D')],
  ["pd.Index(s).to_period('M')", ({ s }) => pd.Index(s).to_period('M')],
  ["pd.Index(s).strftime('%d %b')", ({ s }) => pd.Index(s).strftime('%d %b')],
])

const NIGHTS = {
  skipped: times(['2024-03-31 01:30', '2024-03-31 02:30', '2024-03-31 03:30', null]),
  repeated: times([
    '2024-10-27 01:30',
    '2024-10-27 02:00',
    '2024-10-27 02:30',
    '2024-10-27 02:00',
    '2024-10-27 02:30',
    '2024-10-27 03:00',
  ]),
}
calls(across('s', NIGHTS), 's.dt.tz_localize', dt, [
  ['Europe/Berlin'],
  ['Europe/Berlin', { ambiguous: 'NaT', nonexistent: 'NaT' }],
  ['Europe/Berlin', { ambiguous: true, nonexistent: 'shift_forward' }],
  ['Europe/Berlin', { ambiguous: false, nonexistent: 'shift_backward' }],
  ['Europe/Berlin', { ambiguous: 'infer', nonexistent: 'NaT' }],
  ['Europe/Berlin', { nonexistent: 'later' }],
  ['Australia/Lord_Howe'],
])
cases(mirror(NIGHTS), [
  [
    "skipped.dt.tz_localize('CET', nonexistent=pd.Timedelta('1h'))",
    ({ skipped }) => skipped.dt.tz_localize('CET', { nonexistent: pd.Timedelta('1h') }),
  ],
  [
    "repeated.dt.tz_localize('CET', ambiguous=[True, True, True, False, False, False])",
    ({ repeated }) => repeated.dt.tz_localize('CET', { ambiguous: [true, true, true, false, false, false] }),
  ],
  [
    "repeated.head(2).dt.tz_localize('CET', ambiguous='infer')",
    ({ repeated }) => repeated.head(2).dt.tz_localize('CET', { ambiguous: 'infer' }),
  ],
  ['pd.Series([1]).dt', () => pd.Series([1]).dt],
  ['pd.Index([1]).year', () => pd.Index([1]).year],
  ['str(skipped.dt.tz_localize("UTC").dt.tz)', ({ skipped }) => skipped.dt.tz_localize('UTC').dt.tz],
  [
    "pd.Series(pd.date_range('2024', periods=4, freq='MS')).dt.freq",
    () => pd.Series(pd.date_range('2024', { periods: 4, freq: 'MS' })).dt.freq,
  ],
])

// The engine's zone tables against pandas', every few hours for years on end.
for (const tz of ['America/Sao_Paulo', 'Pacific/Apia', 'Australia/Lord_Howe', 'Europe/Dublin', 'Africa/Casablanca']) {
  mirror()(`pd.date_range('2009', '2020', freq='29h', tz='UTC').tz_convert('${tz}').tz_localize(None)`, () =>
    pd.date_range('2009', '2020', { freq: '29h', tz: 'UTC' }).tz_convert(tz).tz_localize(null),
  )
}

const lengths = across('s', LENGTHS)
for (const field of ['days', 'seconds', 'microseconds', 'nanoseconds', 'components'])
  lengths(`s.dt.${field}`, ({ s }) => s.dt[field])
for (const method of ['floor', 'ceil', 'round']) calls(lengths, `s.dt.${method}`, dt, [['h']])
calls(lengths, 's.dt.total_seconds', dt, [[]])
lengths("s.astype('str')", ({ s }) => s.astype('str'))

for (const freq of ['M', 'Q-MAR', 'W', 'h']) {
  const periods = across('s', pick(TIMES, 'gaps'))
  const py = `s.dt.to_period('${freq}')`
  for (const field of 'year month day hour quarter qyear week dayofweek days_in_month is_leap_year start_time end_time freq'.split(
    ' ',
  ))
    periods(`${py}.dt.${field}`, ({ s }) => s.dt.to_period(freq).dt[field])
  const accessor = ({ s }) => s.dt.to_period(freq).dt
  calls(periods, `${py}.dt.to_timestamp`, accessor, [[], [{ how: 'end' }], ['M']])
  calls(periods, `${py}.dt.asfreq`, accessor, [['D'], ['D', 'start'], ['Y']])
  calls(periods, `${py}.dt.strftime`, accessor, [['%Y Q%q %b']])
  periods(`${py}.astype('str')`, ({ s }) => s.dt.to_period(freq).astype('str'))
  periods(`${py}.astype('int64')`, ({ s }) => s.dt.to_period(freq).astype('int64'))
  periods(`${py} + 2`, ({ s }) => s.dt.to_period(freq).add(2))
  periods(`${py} - ${py}.min()`, ({ s }) => s.dt.to_period(freq).sub(s.dt.to_period(freq).min()))
  periods(`${py} >= '2024-02-10'`, ({ s }) => s.dt.to_period(freq).ge('2024-02-10'))
}
