// Cases about labels and alignment that the random chains of tests/fuzz found.
import { twins } from '../fuzz/twins.ts'
import { frame } from '../harness/fixtures.ts'

const df = frame(
  { a: ['B', 'b', 'B'], c: [null, 'q', 'q'], f: [0.5, null, 2], t: [false, true, true], v: [1, 2, 3] },
  { dtypes: { a: 'string' } },
)

twins(
  { df },
  `df.rename(columns={'v': 0}).merge(df[['f']], indicator='n').groupby(0).count()
  df.set_axis([0, 1, 2, 3, 4], axis=1).rename(columns={3: 'n'}).groupby('n').agg({4: 'var', 2: 'max'})
  pd.concat([pd.crosstab(df['v'], df['a']), df['f']], axis=1)
  pd.concat([pd.crosstab(df['v'], df['a']), df[['f']]])
  pd.crosstab(df['v'], df['a']).join(df[['f']])
  pd.crosstab(df['v'], df['a']).combine_first(df[['f']])
  pd.crosstab(df['v'], df['a']) + df[['f']]
  df.set_axis([0, 1, 2, 3, 4], axis=1).iloc[:, :0].add_suffix('_')
  df.set_axis([0, 1, 2, 3, 4], axis=1).iloc[:, :0].combine_first(df)
  d = df.groupby('t')[['v']].sum(); d.reset_index(drop=True)[d['v'] > 1]
  d = df.groupby('t')[['v']].sum(); d.reset_index(drop=True).assign(w=d['v'])
  d = df.set_index('a', append=True); d[d['v'] > 9][df['v'] > 1]
  d = df.set_index(['a', 'v']); d[['f']].stack().to_frame('w')[d['t']]
  df.astype({'a': 'category', 'c': 'category'}).value_counts(['a', 'c'])
  df.astype({'a': 'category', 'c': 'category'}).groupby(['a', 'c'], sort=False, observed=False)['v'].sum()
  df.astype({'a': 'category', 'c': 'category'}).groupby(['a', 'c'], sort=False, observed=False, dropna=False)['v'].sum().tolist()
  df['v'].astype('Int64').where(df['t'], df['f'])
  pd.Series(['b', None, 'a', 'é'], dtype='category')
  pd.Series(['2024-03-31T01:30Z', None, '2024-01-01 10:00'], dtype='datetime64[us, Europe/Berlin]')
  pd.Series(['2024-03-31', '2024-01'], dtype='period[M]')
  pd.Series(['a', pd.Timestamp('2024-01-02 10:30'), 1.5, None, pd.Period('2024-01', freq='M'), pd.Timedelta('90s')]).astype('str')
  pd.Series([1, pd.Timestamp('2024-01-02', tz='Europe/Berlin'), pd.Timestamp('2024-01-02 10:30:00.5')]).astype('str')
  df[['v']].isin(values=[1, 3])
  df.groupby('a').pipe(lambda g, n: g.head(n), 1)
  df.set_index('f')[['t']].join(df[['v']], how='outer')
  df.set_index('f')[['t']].join(df.rename_axis('n')[['v']], how='inner')
  (df['v'] + 1).cumsum()
  (df['v'] - 1).groupby(df['t']).cumsum()
  (1 - df[['v']]).astype('Int64').cumsum()
  pd.concat([df.groupby('f', dropna=False)[['v']].sum(), df['t']], axis=1)
  df.astype({'a': 'category'}).groupby(['v', 'a'], observed=False).ngroup()
  df['c'].astype('string').head(2).value_counts(dropna=False).index
  df['v'] // (df['v'] - 1).astype('Int64')
  df['v'] % (df['v'] - 1).astype('Int64').shift()
  3 // (df['v'] - 1).astype('Int64')
  df['v'].astype('Int64') // (df['v'] - 1)
  df['c'] + df['a']
  df['c'].astype('object') + df['a']
  df['c'] + df['c'].astype('object')
  df['t'].mask(df['v'] > 2, 0).sort_values(kind='stable')
  df['v'].mul(-5).where(df['t'], True).mask(df['v'] > 2, -2.5).sort_values(ascending=False, kind='stable')
  df['v'].mul(5).where(df['t'], True).to_frame().groupby('v').size()
  df['v'].where(df['v'] != 3, df['f'])
  df['v'].where(df['v'] != 3, df['f'].fillna(0))
  df['v'].where(df['v'] > 0, df['f'])
  df['v'].clip(lower=df['v'] * 1.5 - 2.5)
  df['v'].clip(upper=df['f'].fillna(9).clip(lower=1.5))
  df['f'].astype('float32').fillna(df['v'] / 10 + 0.3)
  d = df.iloc[[1]].set_index('f')[['v']].T; d['n'] = 1; d
  df['a'].astype('str').str.split(',').str.get(0).repeat(2)
  df.astype({'c': 'category'}).groupby('c')[['v']].sum().join(df[['f']])
  d = df.rename(columns={'v': 7}); pd.concat([d[['f']], d[['t', 'f']]])
  d = df.rename(columns={'v': 7}); pd.concat([d[['t', 'f']], d[['f']]])
  pd.Series([90, None], dtype='timedelta64[ms]')
  pd.DataFrame({'a': pd.Series([1, 2]), 'b': pd.Series(['x', None], dtype='category')})
  pd.DataFrame({'a': pd.Series([1, 2]), 'b': pd.Series([1.5, 2, 3])})`,
)

twins({ df }, `df.astype({'v': 'int32'}).groupby('a')['v'].cumprod()`, { fallbacks: 1 })
