import pd from '../../../src/index.ts'
import { fixture, frame, fromParquet, omit, pick } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { argumentsOf, calls, cases, times } from './fixtures.ts'

const COLUMNS = {
  k: ['a', 'b', 'a', 'a', 'b', 'a', 'b', 'a'],
  i: [3, -7, 3, 0, 12, 5, -1, 8],
  f: [1.5, null, 0.1, 1.5, 1000, 3.75, null, -2],
}

/** A frame with the times as its index. */
function timed(texts, options = {}) {
  const index = times(texts, options)
  const data = frame(
    Object.fromEntries(Object.entries(COLUMNS).map(([name, values]) => [name, values.slice(0, texts.length)])),
    { dtypes: { k: 'str', i: 'int64', f: 'float64' } },
  )
  return fixture(`${data.py}.set_axis(pd.Index(${index.py}))`, () => {
    const df = data.make()
    df.index = pd.Index(index.make())
    return df
  })
}

const DAYS = [
  '2024-01-29',
  '2024-01-29 13:20',
  '2024-01-31',
  '2024-01-31 18:00',
  '2024-02-01',
  '2024-02-04 06:00',
  '2024-02-05',
  '2024-02-05 23:59:59',
]
const TIMED = {
  plain: timed(DAYS),
  unsorted: timed([DAYS[5], DAYS[1], null, DAYS[0], DAYS[7], DAYS[1], DAYS[2], DAYS[6]]),
  early: timed(['1969-12-20 05:00', '1969-12-29', '1969-12-31 23:00', '1970-01-01', '1970-01-09 10:00']),
  'clock change': timed(
    [
      '2024-11-01 15:00',
      '2024-11-03 04:00',
      '2024-11-03 05:30',
      '2024-11-03 06:30',
      '2024-11-04 04:30',
      '2024-11-06 05:00',
    ],
    { tz: 'America/New_York' },
  ),
  'one row': timed(DAYS.slice(0, 1)),
  empty: timed([], { unit: 'us' }),
  parquet: fromParquet(timed(DAYS)),
}

const each = across('df', TIMED)
const some = across('df', pick(TIMED, 'plain', 'unsorted', 'clock change'))
const sorted = across('df', pick(TIMED, 'plain', 'early', 'clock change'))
const plain = mirror({ df: TIMED.plain })

for (const rule of ['D', '2D', '12h', '7h', 'W', '2W-WED', 'B', 'MS', 'ME', 'SMS', 'QE', 'YS'])
  each(`df.i.resample('${rule}').sum()`, ({ df }) => df.i.resample(rule).sum())

for (const rule of ['D', '17h', 'W', 'MS', '2ME', 'B'])
  for (const options of [
    { closed: 'left' },
    { closed: 'right' },
    { label: 'left' },
    { label: 'right', closed: 'right' },
  ])
    sorted(`df.i.resample('${rule}', ${argumentsOf([options])}).count()`, ({ df }) =>
      df.i.resample(rule, options).count(),
    )

for (const options of [
  ...['epoch', 'start', 'end', 'end_day', '2000-01-01 03:00', 'never'].map((origin) => ({ origin })),
  { offset: '90min' },
  { origin: 'end', closed: 'left' },
  { closed: 'up' },
])
  sorted(`df.i.resample('17h', ${argumentsOf([options])}).sum()`, ({ df }) => df.i.resample('17h', options).sum())

for (const name of 'sum prod min max first last mean median std var sem nunique count size quantile ohlc'.split(' '))
  some(`df[['i', 'f']].resample('D').${name}()`, ({ df }) => df.get(['i', 'f']).resample('D')[name]())

cases(some, [
  ["df.resample('D').first()", ({ df }) => df.resample('D').first()],
  ["df.resample('D').mean(numeric_only=True)", ({ df }) => df.resample('D').mean({ numeric_only: true })],
  ["df.resample('D').f.sum(min_count=1)", ({ df }) => df.resample('D').f.sum({ min_count: 1 })],
  ["df.resample('D').f.ohlc()", ({ df }) => df.resample('D').f.ohlc()],
  [
    "df.resample('D')[['f', 'i']].agg(['sum', 'max'])",
    ({ df }) => df.resample('D').get(['f', 'i']).agg(['sum', 'max']),
  ],
  ["df.resample('D').agg({'i': 'sum', 'k': 'last'})", ({ df }) => df.resample('D').agg({ i: 'sum', k: 'last' })],
  [
    "df.resample('D').aggregate(total=('i', 'sum'))",
    ({ df }) => df.resample('D').aggregate({ total: pd.NamedAgg('i', 'sum') }),
  ],
  [
    "df.i.resample('D').apply(lambda x: x.sum() * 2)",
    ({ df }) => df.i.resample('D').apply((x) => x.sum() * 2),
    { fallbacks: 1 },
  ],
  ["df.reset_index().resample('2D', on='t').sum()", ({ df }) => df.reset_index().resample('2D', { on: 't' }).sum()],
  [
    "df.set_index('k', append=True).resample('W', level='t').sum()",
    ({ df }) => df.set_index('k', { append: true }).resample('W', { level: 't' }).sum(),
  ],
  ["df.groupby(pd.Grouper(freq='D')).i.sum()", ({ df }) => df.groupby(pd.Grouper({ freq: 'D' })).i.sum()],
  ["df.groupby(pd.Grouper(freq='W')).i.first()", ({ df }) => df.groupby(pd.Grouper({ freq: 'W' })).i.first()],
  [
    "df.reset_index().groupby(['k', pd.Grouper(key='t', freq='W')]).sum()",
    ({ df }) =>
      df
        .reset_index()
        .groupby(['k', pd.Grouper({ key: 't', freq: 'W' })])
        .sum(),
  ],
  ["df.groupby(pd.Grouper(key='k')).i.sum()", ({ df }) => df.groupby(pd.Grouper({ key: 'k' })).i.sum()],
])
cases(sorted, [
  ["df.i.resample('D').transform('sum')", ({ df }) => df.i.resample('D').transform('sum')],
  [
    "df.resample('D').apply(lambda part: part.i.sum() + len(part))",
    ({ df }) => df.resample('D').apply((part) => part.i.sum() + part.length),
    { fallbacks: 2 },
  ],
  [
    "df.resample('W').pipe(lambda r: r.i.max() - r.i.min())",
    ({ df }) => df.resample('W').pipe((r) => r.i.max().sub(r.i.min())),
  ],
  ["df.resample('D').ngroups", ({ df }) => df.resample('D').ngroups],
  ["[list(pair) for pair in df.i.resample('W')]", ({ df }) => [...df.i.resample('W')]],
  ...['D', '17h', 'W', 'MS'].map((rule) => [
    `df.groupby('k').resample('${rule}').sum()`,
    ({ df }) => df.groupby('k').resample(rule).sum(),
  ]),
  ["df.groupby('k').f.resample('2D').mean()", ({ df }) => df.groupby('k').f.resample('2D').mean()],
  ["df.groupby('k').resample('2D').size()", ({ df }) => df.groupby('k').resample('2D').size()],
  [
    "df.reset_index().groupby('k').resample('W', on='t').i.max()",
    ({ df }) => df.reset_index().groupby('k').resample('W', { on: 't' }).i.max(),
  ],
  ["df.groupby('k').resample('D').ffill()", ({ df }) => df.groupby('k').resample('D').ffill()],
  ["df.groupby('k').i.resample('D').asfreq()", ({ df }) => df.groupby('k').i.resample('D').asfreq()],
  ["df.f.resample('12h').interpolate()", ({ df }) => df.f.resample('12h').interpolate()],
  ["df.i.resample('D').interpolate('time')", ({ df }) => df.i.resample('D').interpolate('time')],
])

const distinct = across('df', omit(TIMED, 'unsorted'))
for (const [method, ...argumentLists] of [
  ['ffill', [], [2]],
  ['bfill', [], [{ limit: 1 }]],
  ['nearest', [], [1]],
  ['asfreq', []],
])
  calls(distinct, `df.resample('12h').${method}`, ({ df }) => df.resample('12h'), argumentLists)
calls(sorted, "df.i.resample('D').asfreq", ({ df }) => df.i.resample('D'), [[0]])
calls(sorted, "df.i.resample('W').ffill", ({ df }) => df.i.resample('W'), [[]])
calls(sorted, 'df.i.asfreq', ({ df }) => df.i, [
  ['D'],
  ['12h', 'ffill'],
  ['B', { method: 'bfill' }],
  ['D', { fill_value: 0 }],
  ['D', { normalize: true }],
])
calls(some, 'df.tz_localize', ({ df }) => df, [['Asia/Tokyo'], [null]])
calls(some, 'df.tz_convert', ({ df }) => df, [['UTC']])
calls(some, 'df.to_period', ({ df }) => df, [['W'], []])
calls(some, 'df.at_time', ({ df }) => df, [['00:00'], ['1:20PM']])
calls(some, 'df.between_time', ({ df }) => df, [
  ['00:00', '06:00'],
  ['18:00', '1:00'],
  ['noon', '1:00'],
  ['0:00', '6:00', { inclusive: 'neither' }],
])

cases(plain, [
  ["df.to_period('D').to_timestamp(how='end')", ({ df }) => df.to_period('D').to_timestamp({ how: 'end' })],
  ["df.to_period('D').asfreq('M')", ({ df }) => df.to_period('D').asfreq('M')],
  ["df.i.to_period('D').resample('W').sum()", ({ df }) => df.i.to_period('D').resample('W').sum()],
  [
    "df.i.resample('ME').sum().to_period().resample('W').ffill()",
    ({ df }) => df.i.resample('ME').sum().to_period().resample('W').ffill(),
  ],
  [
    "df.i.resample('QE').sum().to_period().resample('M').asfreq()",
    ({ df }) => df.i.resample('QE').sum().to_period().resample('M').asfreq(),
  ],
  [
    "df.i.set_axis(df.index - df.index[1]).resample('2D').sum()",
    ({ df }) => df.i.set_axis(df.index.sub(df.index[1])).resample('2D').sum(),
  ],
  [
    "df.set_index('k', append=True).tz_localize('UTC', level='t')",
    ({ df }) => df.set_index('k', { append: true }).tz_localize('UTC', { level: 't' }),
  ],
  ["df.i.resample('min').count()", ({ df }) => df.i.resample('min').count()],
  ["df.reset_index().resample('D')", ({ df }) => df.reset_index().resample('D')],
  ["df.resample('D', on='x')", ({ df }) => df.resample('D', { on: 'x' })],
  ["df.resample('D', on='i')", ({ df }) => df.resample('D', { on: 'i' })],
  ["df.reset_index().resample('D', on='t').ffill()", ({ df }) => df.reset_index().resample('D', { on: 't' }).ffill()],
  ["df.reset_index().tz_localize('UTC')", ({ df }) => df.reset_index().tz_localize('UTC')],
  ["df.reset_index().at_time('1:00')", ({ df }) => df.reset_index().at_time('1:00')],
  ["df.resample('D').get_group('2024-01-31')", ({ df }) => df.resample('D').get_group('2024-01-31')],
  ...['2024', '2024-02', '2024-01-31', '2024Q1'].map((text) => [`df.loc['${text}']`, ({ df }) => df.loc(text)]),
  ["df.to_period('D').loc['2024-02']", ({ df }) => df.to_period('D').loc('2024-02')],
])
