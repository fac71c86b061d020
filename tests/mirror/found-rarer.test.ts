// Cases in the less common methods that the random chains of tests/fuzz found.
import { twins } from '../fuzz/twins.ts'
import { frame } from '../harness/fixtures.ts'

const df = frame({
  a: ['x', null, 'y', 'x'],
  b: ['p', 'q', null, 'q'],
  k: ['b', 'd', 'f', 'h'],
  v: [1, 2, 3, 4],
  f: [0.5, 1.5, null, 2],
  t: [1, 2, 3, 5].map((day) => new Date(Date.UTC(2024, 0, day))),
})

twins(
  { df },
  `df.pivot_table(index='a', columns='b', values='v', dropna=False)
  df.pivot_table(index='a', columns='b', values='v', dropna=False, sort=False)
  df.pivot_table(index='a', columns='b', values=['v', 'f'], dropna=False, aggfunc='sum')
  df.pivot_table(index=['b', 'a'], values='v', dropna=False)
  pd.crosstab(df['a'], df['b'], dropna=False)
  pd.crosstab(df['a'], df['b'], dropna=False, margins=True)
  df.pivot(index='v', columns='k', values=['t', 'b']).dtypes
  df.pivot(index='v', columns='k', values=['f', 't', 'b']).dtypes
  df.astype({'a': 'category'}).pivot(index='v', columns='k', values=['a', 'f']).dtypes
  df.assign(n=df['v'].astype('Int64').where(df['v'] > 1)).pivot_table(index='a', columns='k', values='n', aggfunc='sum', margins=True)
  df.rolling('2D', on='t')[['f', 'v']].sum()
  df.rolling('2D', on='t')[['t', 'v']].sum()
  df.rolling(2, on='t')['v'].sum()
  df.groupby('a').rolling('2D', on='t')[['v']].sum()
  df.groupby('a')[['t', 'v']].rolling('2D', on='t').sum()
  df.set_index('k').reindex(['a', 'b', 'c', 'g', 'z'], method='ffill')
  df.set_index('k')['v'].reindex(['a', 'aa', 'b', 'c', 'z'], method='bfill', limit=1)
  df.set_index('k')['v'].iloc[::-1].reindex(['c', 'a', 'g'], method='ffill')
  df.set_index('k')['v'].reindex(['c'], method='nearest')
  df[['v', 'f', 'v']].reindex(columns=['f'])
  df[['v', 'f', 'v']].reindex(columns=['v', 'f', 'v'])
  d = df.copy(); d.update(df[['v']].iloc[[0, 0]]); d
  d = df.iloc[[0, 0, 1]]; d.update(df[['v']] * 2); d
  pd.Timedelta('P-1DT23H59M57S')
  pd.to_timedelta(pd.Series(['P-2DT0H0M0.5S', 'P1DT2H0M0S', 'x']), errors='coerce')
  df[[]].to_dict('records')
  df.set_index('k').loc[['z']]
  df.set_index('v').loc[[9]]
  df.rename_axis(columns='c')[['z']]
  df.set_index('k').loc[:2]
  df.set_index('t').loc[1:]
  df.iloc[::-1].groupby('a', as_index=False)[['v']].value_counts(sort=False)`,
)
