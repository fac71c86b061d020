// Times, dates and periods as ordinary columns and keys.
import pd from '../../../src/index.ts'
import { frame, fromParquet } from '../../harness/fixtures.ts'
import { across } from '../../harness/mirror.ts'
import { cases } from './fixtures.ts'

const ORDERS = frame({
  user: ['a', 'b', 'a', 'c', 'b', 'a'],
  when: [
    '2024-01-05 10:00:00',
    '2024-01-20 23:30:00',
    '2024-03-02 08:15:00',
    null,
    '2024-02-11 00:00:00',
    '2024-03-02 19:00:00',
  ],
  amount: [10, 20.5, 5, 7, null, 1],
})

/** Both halves start with the text parsed. */
const define = across('raw', { memory: ORDERS, parquet: fromParquet(ORDERS) })
const parsed = (py, run, options) =>
  define(
    `df = raw.assign(when=pd.to_datetime(raw.when))\n${py}`,
    ({ raw }) => run(raw.assign({ when: pd.to_datetime(raw.when) })),
    options,
  )

const month = (df) => df.when.dt.to_period('M')

cases(parsed, [
  ['df.groupby(df.when.dt.date).amount.sum()', (df) => df.groupby(df.when.dt.date).amount.sum()],
  ['df.when.dt.date.value_counts()', (df) => df.when.dt.date.value_counts()],
  [
    "df.groupby(df.when.dt.to_period('M')).amount.sum().to_timestamp()",
    (df) => df.groupby(month(df)).amount.sum().to_timestamp(),
  ],
  [
    'df.groupby([df.when.dt.year, df.when.dt.day_name()]).size()',
    (df) => df.groupby([df.when.dt.year, df.when.dt.day_name()]).size(),
  ],
  [
    "m = df.dropna().when.dt.to_period('M')\n(m - m.groupby(df.user).transform('min')).apply(lambda gap: gap.n)",
    (df) => {
      const m = month(df.dropna())
      return m.sub(m.groupby(df.user).transform('min')).apply((gap) => gap.n)
    },
    { fallbacks: 1 },
  ],
  [
    "df.assign(m=df.when.dt.to_period('M')).pivot_table(index='user', columns='m', values='amount')",
    (df) => df.assign({ m: month(df) }).pivot_table({ index: 'user', columns: 'm', values: 'amount' }),
  ],
  ["df[df.when.dt.to_period('M') == '2024-03']", (df) => df[month(df).eq('2024-03')]],
  ["df[df.when.dt.to_period('M').isin([pd.Period('2024-01')])]", (df) => df[month(df).isin([pd.Period('2024-01')])]],
  [
    "df[df.when.dt.date == pd.Timestamp('2024-03-02').date()]",
    (df) => df[df.when.dt.date.eq(pd.Timestamp('2024-03-02').date())],
  ],
  [
    'df[df.when > df.when.max() - pd.DateOffset(months=1)]',
    (df) => df[df.when.gt(df.when.max().sub(pd.DateOffset({ months: 1 })))],
  ],
  [
    "df.groupby('user').when.diff() > pd.Timedelta(minutes=30)",
    (df) =>
      df
        .groupby('user')
        .when.diff()
        .gt(pd.Timedelta({ minutes: 30 })),
  ],
  ["df.when + pd.to_timedelta(df.amount, unit='D')", (df) => df.when.add(pd.to_timedelta(df.amount, { unit: 'D' }))],
  [
    'df.when - df.when.dt.dayofweek.fillna(0).astype(int) * pd.Timedelta(days=1)',
    (df) =>
      df.when.sub(
        df.when.dt.dayofweek
          .fillna(0)
          .astype('int64')
          .mul(pd.Timedelta({ days: 1 })),
      ),
  ],
  [
    "df.dropna().resample('MS', on='when').amount.sum().pct_change()",
    (df) => df.dropna().resample('MS', { on: 'when' }).amount.sum().pct_change(),
  ],
  [
    "df.dropna().resample('ME', on='when').amount.sum().shift(1, freq='ME')",
    (df) => df.dropna().resample('ME', { on: 'when' }).amount.sum().shift(1, { freq: 'ME' }),
  ],
  [
    "df.resample('W', on='when').user.nunique().rolling(2).mean().reset_index()",
    (df) => df.resample('W', { on: 'when' }).user.nunique().rolling(2).mean().reset_index(),
  ],
  [
    "df.dropna().set_index('when').groupby('user').resample('MS').amount.sum().unstack()",
    (df) => df.dropna().set_index('when').groupby('user').resample('MS').amount.sum().unstack(),
  ],
  [
    "df.dropna().set_index('when').groupby('user').resample('MS').amount.agg(lambda x: len(x))",
    (df) =>
      df
        .dropna()
        .set_index('when')
        .groupby('user')
        .resample('MS')
        .amount.agg((x) => x.length),
    { fallbacks: 1 },
  ],
  [
    "df.dropna().set_index('when').groupby('user', as_index=False).resample('MS').sum()",
    (df) => df.dropna().set_index('when').groupby('user', { as_index: false }).resample('MS').sum(),
  ],
  [
    "df.when.dt.tz_localize('UTC').dt.tz_convert('Asia/Tokyo').dt.floor('D').dt.tz_localize(None)",
    (df) => df.when.dt.tz_localize('UTC').dt.tz_convert('Asia/Tokyo').dt.floor('D').dt.tz_localize(null),
  ],
  ["df.when.astype('category').dt.month", (df) => df.when.astype('category').dt.month],
  ["pd.to_datetime(df.when.astype('object'))", (df) => pd.to_datetime(df.when.astype('object'))],
  [
    "pd.to_datetime(df.when.dt.to_period('Q').astype(str))",
    (df) => pd.to_datetime(df.when.dt.to_period('Q').astype('str')),
  ],
  ["df.when.dt.strftime('%Y-%m').fillna('none')", (df) => df.when.dt.strftime('%Y-%m').fillna('none')],
  ["df.when.dt.to_period('M').sort_values().to_csv()", (df) => month(df).sort_values().to_csv()],
])
