// Everyday idioms that combine several keywords or kinds of label.
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { twins } from '../../fuzz/twins.ts'
import { frame } from '../../harness/fixtures.ts'

const times = ['2024-01-31T10:00', '2024-01-02T00:00', null, '2024-03-05T23:30', '2024-02-29T12:00', '2024-01-02T06:00']
const df = frame(
  {
    k: ['b', 'a', null, 'b', 'a', 'c'],
    j: ['x', 'y', 'x', 'y', 'x', 'x'],
    i: [3, -7, 3, 0, 12, 5],
    f: [1.5, null, 0.25, 1.5, null, -4.5],
    b: [true, false, true, true, false, false],
    t: times.map((time) => time && new Date(`${time}Z`)),
    c: ['lo', 'hi', 'lo', null, 'mid', 'hi'],
    n: [1, null, 3, 3, null, 2],
  },
  { dtypes: { c: 'category', n: 'Int64' } },
)
const o = frame({ k: ['a', 'b', 'd', 'b'], i: [12, 3, 1, 0], g: [0.5, null, 2.5, 4.5] }, { index: [4, 1, 7, 0] })

twins(
  { df, o },
  `df[['i', 'f']].align(o[['i', 'g']], fill_value=0)
  df[['i', 'f']].align(o[['i', 'g']], join='right', axis=0, fill_value=0.5)
  df['f'].align(o['g'], fill_value=0)
  df['f'].eq(o['g'], fill_value=0)
  df['f'].pow(o['g'], fill_value=1)
  df['n'].add(o['g'], fill_value=0.5)
  df.groupby('j')[['i', 't']].describe()
  df.groupby('j')[['i', 'k']].describe(include='all')
  df.dropna().set_index(['j', 'k'])[['i', 'f']].unstack().melt()
  pd.crosstab(df['j'], df['c']).reset_index().melt('j')
  df.merge(o, left_on='c', right_on='k', how='left')
  df.merge(o, left_on='i', right_index=True, how='left')
  df.merge(o, left_on='i', right_index=True, suffixes=['', '_o'])
  df[['i', 'f']].merge(o, left_index=True, right_on='i', how='outer')
  df.merge(o, on='k', validate='m:1')
  df.merge(o, on='k', validate='1:m')
  df['i'].argsort(kind='stable')
  df[['i', 'f']].replace(np.nan, None)
  df[['i', 'f']].replace(np.nan, None).to_dict('records')
  df[['k', 'j']].apply(pd.to_numeric, errors='coerce')
  df[['i', 'f']].apply('sum', min_count=5)
  df.set_index(['j', 'k'])['i'].loc[:, 'a']
  df.set_index(['j', 'k', 'b'])['i'].loc['x', :, False]
  df.set_index(['j', 'k'])[['i', 'f']].loc['x', 'a']
  df.set_index(['j', 'k'])[['i']].loc['x', 'zz']
  df.dropna(subset=['k']).set_index(['j', 'k'])[['i']].reindex(['y', 'x'], level=0)
  d = df.groupby('b')[['i']].sum(); d.reset_index(drop=True).reindex(d.index)
  df.groupby('j')[['i', 'n', 'f']].quantile(0.3, interpolation='lower')
  df.groupby('k')[['i', 'f']].shift(fill_value=0)
  df.groupby('j')['i'].transform('quantile', 0.25)
  df.groupby('j')['i'].agg('quantile', 0.25)
  df[['i', 'f']].T.groupby({'i': 'a', 'f': 'a'}).sum()
  df.dropna(subset=['t']).groupby(pd.Grouper(key='t', freq='MS')).head(1)
  df.assign(z=df.groupby(pd.Grouper(key='t', freq='MS'))['i'].cumsum())
  df.pivot_table('i', 'j', 'b', 'sum', 0)
  pd.melt(df, ['j'], ['i', 'n'], 'var', 'val')
  df[['i', 'f']].mul({'i': 2, 'f': 3})
  df['f'].between(df['i'] - 2, 5)
  df[['f', 'k']].fillna(value={'f': 0, 'k': '?'})
  df[['i', 'f']].fillna(value=0)
  df['f'].rename('value').fillna(value=0)
  d = df[['i', 'f']]; d.update(other=o); d
  df[['i']].assign(v=pd.NA)
  df['c'].map(lambda v: 'x')
  df['c'].map(lambda v: 'x', na_action='ignore')
  df['f'].rolling(0).sum()
  df['f'].rolling(1, closed='neither', min_periods=0).agg(['count', 'max', 'mean'])
  df.select_dtypes(np.number)
  df.dropna().set_index(['j', 'k']).index.max()
  pd.Index([1, 5, 9]).get_indexer([0, 4, 9], method='nearest')
  pd.Index([1, 5, 9]).get_indexer([0, 4, 9], 'ffill')
  df.assign(n=pd.cut(df['i'], [-10, 0, 2, 100], right=False))[['i', 'n', 'b']].drop_duplicates().value_counts(['n', 'b'])
  g = df.groupby('j'); df['z'] = g['i'].cumsum(); df['w'] = g['z'].shift(); df
  g = df.groupby('j'); df['i'] = 0; df.insert(0, 'z', 1); g.sum(numeric_only=True)
  g = df.groupby('j'); df['j'] = 'q'; g['i'].sum()
  g = df.groupby('j')['i']; df['i'] = 0; g.sum()
  df.groupby(['j', 't']).size().unstack().loc[:, '2024-01']
  df.groupby(['j', 't']).size().unstack().loc[:, '2023':'2024-02-15']
  df.groupby(['j', df['t'].dt.normalize()]).size().unstack()['2024-01-02']
  df.groupby(['j', df['t'].dt.to_period('M')]).size().unstack()['2024-02']
  df.groupby(['j', df['t'].dt.to_period('M')]).size().unstack().assign(total=1)
  d = df.groupby(['j', 't']).size().unstack(); d['7 or more'] = 1; d.columns.tolist()
  df['k'].str[::-1]
  df['f'].where(df['b'], df['n'])
  df['i'].where(df['n'].isna(), df['n'])
  df['f'].fillna(df['n'])
  df['f'].where(df['b'], df['n'].fillna(1))
  pd.DataFrame([df['f'], df['f']])
  pd.Series([2, None, 1], dtype='category')
  pd.DataFrame(None, columns=['a', 'b']).assign(a=[1, 2])`,
)

twins({ df }, `df.groupby('j')['k'].apply(lambda g: g.value_counts())`, { fallbacks: 1 })

twins(
  { df, o },
  `df['i'].map(func={3: 1})
  df[['i', 'f']].combine_first(other=o)
  df.equals(other=df)
  df.reindex_like(other=o)
  df.pop(item='i')
  df['f'].pop(item=0)
  df['f'].repeat(repeats=2)
  df['f'].case_when(caselist=[(df['b'], 0)])
  df.set_index(['j', 'i']).index.get_level_values(level=1)
  df.columns.rename(name='z').insert(0, item='a').delete(loc=1).append(other=o.columns)
  df.columns.get_loc(key='i')
  df.groupby('j').get_group(name='x')
  df.groupby('j').nth(n=0)
  df['c'].cat.rename_categories(new_categories=['a', 'b', 'c'])
  df['c'].cat.add_categories(new_categories=['z']).cat.remove_categories(removals=['lo'])
  df.explode('k', True)
  pd.Series(data=[1, 2], index=['a', 'b'], name='n')
  pd.DataFrame(data=[[1, 2]], columns=['a', 'b'])
  pd.DataFrame(data={'a': [1, 2]}, index=['p', 'q'])
  pd.DataFrame({'data': [1, 2], 'index': [3, 4]})`,
)

test('a list in brackets names the way to set several columns', () => {
  const table = pd.DataFrame({ a: [1], b: [2] })
  expect(() => {
    table[String(['p', 'q'])] = table
  }).toThrow('df.loc.set(pd.slice(), columns, value)')
})

test('apply refuses a keyword that its callback cannot take', () => {
  expect(() => pd.DataFrame({ a: [1] }).apply((column) => column, { axs: 1 })).toThrow("keyword argument 'axs'")
})
