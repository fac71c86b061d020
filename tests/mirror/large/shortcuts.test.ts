import { expect, test } from 'vitest'
import pd, { np } from '../../../src/index.ts'
import { fixture } from '../../harness/fixtures.ts'
import { across } from '../../harness/mirror.ts'
import { tmp } from '../../harness/oracle.ts'
import { queriesOf } from '../../harness/queries.ts'

// Large enough for streaming, thresholds, narrow keys and copies to apply. Results are cut down so that comparing stays quick.
const MAKE = `(lambda n: pd.DataFrame({'n': n, 'k': n * 7919 % 1000 - 300, 'wide': n * 104729 % 1000003, 'f': np.where(n % 11 == 0, np.nan, n * 31 % 9973 / 8), 'rare': np.where(n % 100000 == 1, n, np.nan), 's': pd.Series(n % 13).astype('str'), 'b': n % 3 == 0}))(np.arange(250000))`
const written = (name, write, read) =>
  fixture(`(__import__('os').path.exists('${tmp}/${name}') or ${MAKE}.${write}, pd.${read}('${tmp}/${name}'))[1]`, () =>
    pd[read](`${tmp}/${name}`),
  )
const each = across('df', {
  parquet: written('large.parquet', `to_parquet('${tmp}/large.parquet', row_group_size=40000)`, 'read_parquet'),
  parts: written(
    'large',
    `assign(p=np.arange(250000) // 120000).to_parquet('${tmp}/large', partition_cols=['p'], row_group_size=5000, write_page_index=True, use_threads=False)`,
    'read_parquet',
  ),
  csv: written('large.csv', `to_csv('${tmp}/large.csv', index=False)`, 'read_csv'),
})

each("df.nlargest(10, 'f')", ({ df }) => df.nlargest(10, 'f'))
each("df.nsmallest(10, 'k')", ({ df }) => df.nsmallest(10, 'k'))
each("df.nlargest(10, 'rare')", ({ df }) => df.nlargest(10, 'rare'))
each("df[df.b].sort_values(['f', 'wide'], ascending=[False, True]).iloc[3:9]", ({ df }) =>
  df[df.b].sort_values(['f', 'wide'], { ascending: [false, true] }).iloc(pd.slice(3, 9)),
)
each("df[df.n < 4].sort_values('wide').head(10)", ({ df }) => df[df.n.lt(4)].sort_values('wide').head(10))
each("df.sort_values('f', na_position='first', kind='stable').head(5)", ({ df }) =>
  df.sort_values('f', { na_position: 'first', kind: 'stable' }).head(5),
)
each("df.assign(t=df.f * df.k).nlargest(5, 't')", ({ df }) => df.assign({ t: df.f.mul(df.k) }).nlargest(5, 't'))
each("df.groupby('k').f.sum()", ({ df }) => df.groupby('k').f.sum())
each("df.groupby('k').k.max().tail()", ({ df }) => df.groupby('k').k.max().tail())
each("df[df.n < 50].groupby('wide').size()", ({ df }) => df[df.n.lt(50)].groupby('wide').size())
each('df[df.n % 5000 == 7]', ({ df }) => df[df.n.mod(5000).eq(7)])
each('df[df.n < 0]', ({ df }) => df[df.n.lt(0)])
each('df.f.cumsum().iloc[::9973]', ({ df }) => df.f.cumsum().iloc(pd.slice(null, null, 9973)))
each('df.n.cumsum().iloc[200000:200005]', ({ df }) => df.n.cumsum().iloc(pd.slice(200000, 200005)))
each('df[df.b].f.rolling(3).mean().tail()', ({ df }) => df[df.b].f.rolling(3).mean().tail())
each('df.k.shift(-2).iloc[65400:65420]', ({ df }) => df.k.shift(-2).iloc(pd.slice(65400, 65420)))
each('df[df.b].reset_index(drop=True).iloc[70000:70003]', ({ df }) =>
  df[df.b].reset_index({ drop: true }).iloc(pd.slice(70000, 70003)),
)
each('df.k.diff().values[::50000]', ({ df }) => df.k.diff().values.filter((_, i) => i % 50000 === 0))
each(
  "[df.f.sum(), df.k.sum(), df.s.nunique(), df.groupby('s').f.mean(), df[df.k == 0].f.head(), df[df.n % 50000 == 1][['s', 'k']], df.f.cumsum().tail(), df.nlargest(3, 'f')]",
  ({ df }) => [
    df.f.sum(),
    df.k.sum(),
    df.s.nunique(),
    df.groupby('s').f.mean(),
    df[df.k.eq(0)].f.head(),
    df[df.n.mod(50000).eq(1)].get(['s', 'k']),
    df.f.cumsum().tail(),
    df.nlargest(3, 'f'),
  ],
)
each("df[['f', 'k']].describe()", ({ df }) => df.get(['f', 'k']).describe())
each("df.pivot_table(values='f', index='s', columns='b', aggfunc='sum')", ({ df }) =>
  df.pivot_table({ values: 'f', index: 's', columns: 'b', aggfunc: 'sum' }),
)
each("df.groupby(['wide', 'b']).k.max().unstack().head()", ({ df }) =>
  df.groupby(['wide', 'b']).k.max().unstack().head(),
)
each('repr(df)', ({ df }) => String(df))
for (const [start, stop] of [
  [3, 5],
  [119998, 120002],
  [199998, 200003],
  [235000, 235002],
  [249999, 250007],
  [250000, 250001],
])
  each(`df.iloc[${start}:${stop}]`, ({ df }) => df.iloc(pd.slice(start, stop)))
each('df.iloc[230000:].f.sum()', ({ df }) => df.iloc(pd.slice(230000, null)).f.sum())
each("df.sort_values(['s', 'f'], kind='stable').n.values[::9973]", ({ df }) =>
  df.sort_values(['s', 'f']).n.values.filter((_, i) => i % 9973 === 0),
)
each(
  "df.groupby(df.s.astype('str').where(df.b | (df.n > 9))).f.agg(lambda x: x.iloc[7] + x.max())",
  ({ df }) => df.groupby(df.s.astype('str').where(df.b.or(df.n.gt(9)))).f.agg((x) => np.float64(x.iloc(7) + x.max())),
  { fallbacks: 1 },
)
for (const [py, run] of [
  ["df.groupby('k').f.shift()", (df) => df.groupby('k').f.shift()],
  ["df.groupby('s').n.cumsum().astype('int16')", (df) => df.groupby('s').n.cumsum().astype('int16')],
  ["df.groupby('s').s.shift().fillna('')", (df) => df.groupby('s').s.shift().fillna('')],
])
  each(`${py}.tolist()[::997]`, ({ df }) =>
    run(df)
      .tolist()
      .filter((_, i) => i % 997 === 0),
  )

test('pivot_table and describe each read a large file once', () => {
  const path = `${tmp}/once.parquet`
  const n = pd.Series(np.arange(120_000))
  pd.DataFrame({ n, a: n.mod(7), b: n.mod(3) }).to_parquet(path)
  const scansOf = (look) =>
    queriesOf(() => String(look(pd.read_parquet(path)))).filter(({ sql }) => sql.includes('file('))
  expect(scansOf((df) => df.pivot_table({ values: 'n', index: 'a', columns: 'b' }))).toHaveLength(1)
  expect(scansOf((df) => df.describe())).toHaveLength(1)
})
