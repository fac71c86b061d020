import pd from '../../src/index.ts'
import { FRAMES, frame } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const SALES = frame({
  r: ['n', 'n', 's', 's', 'e', 'n', 's'],
  p: ['x', 'y', 'x', 'x', 'y', 'x', 'y'],
  y: [2020, 2020, 2020, 2021, 2021, 2021, 2021],
  q: [1, 2, 3, 4, 5, 6, 7],
  v: [0.5, 1.5, null, 3.5, 4.5, 5.5, 6.5],
})
const each = across('df', FRAMES)
const same = mirror({
  df: SALES,
  n: frame({ a: [1, 2, 3], b: [0.5, 4, null] }, { index: ['x', 'y', 'z'] }),
  lists: frame({ k: [1, 2, 3, 4], l: [[1, 2], [], null, [3]], t: [['a', 'b'], [], null, ['c']] }),
})

each("df.pivot_table(values='i', index='k', columns='b', aggfunc='sum')", ({ df }) =>
  df.pivot_table({ values: 'i', index: 'k', columns: 'b', aggfunc: 'sum' }),
)
each("df.pivot_table(values='f', index='k')", ({ df }) => df.pivot_table({ values: 'f', index: 'k' }))
each("df.groupby(['k', 'b']).i.sum().unstack()", ({ df }) => df.groupby(['k', 'b']).i.sum().unstack())
each("df.groupby(['k', 'b']).size().unstack(0, fill_value=0)", ({ df }) =>
  df.groupby(['k', 'b']).size().unstack(0, { fill_value: 0 }),
)
each("df.melt(id_vars='k', value_vars=['i', 'f'])", ({ df }) => df.melt({ id_vars: 'k', value_vars: ['i', 'f'] }))
each("df[['i', 'f']].stack()", ({ df }) => df.get(['i', 'f']).stack())
each("pd.get_dummies(df[['k', 'i']])", ({ df }) => pd.get_dummies(df.get(['k', 'i'])))
each("pd.get_dummies(df.k, dummy_na=True, dtype='int64')", ({ df }) =>
  pd.get_dummies(df.k, { dummy_na: true, dtype: 'int64' }),
)
each('pd.crosstab(df.k, df.b)', ({ df }) => pd.crosstab(df.k, df.b))
each('pd.cut(df.i, [-5, 0, 3, 10])', ({ df }) => pd.cut(df.i, [-5, 0, 3, 10]))
each('df.i.repeat(2)', ({ df }) => df.i.repeat(2))

same("df.pivot(index=['r', 'y'], columns='p', values='q')", ({ df }) =>
  df.pivot({ index: ['r', 'y'], columns: 'p', values: 'q' }),
)
same("df.pivot(index=['r', 'y'], columns='p')", ({ df }) => df.pivot({ index: ['r', 'y'], columns: 'p' }))
same("pd.pivot(df, index='q', columns=['r', 'p'], values=['v', 'y'])", ({ df }) =>
  pd.pivot(df, { index: 'q', columns: ['r', 'p'], values: ['v', 'y'] }),
)
same("df.pivot(columns='p', values='q')", ({ df }) => df.pivot({ columns: 'p', values: 'q' }))
same("df.pivot(index='r', columns='p', values='q')", ({ df }) => df.pivot({ index: 'r', columns: 'p', values: 'q' }))
same("df.pivot_table(values=['q', 'v'], index='r', columns='p')", ({ df }) =>
  df.pivot_table({ values: ['q', 'v'], index: 'r', columns: 'p' }),
)
same("df.pivot_table(values='q', index='r', columns='p', aggfunc='sum', fill_value=0)", ({ df }) =>
  df.pivot_table({ values: 'q', index: 'r', columns: 'p', aggfunc: 'sum', fill_value: 0 }),
)
same("df.pivot_table(values='q', index='r', columns='p', aggfunc='sum', margins=True)", ({ df }) =>
  df.pivot_table({ values: 'q', index: 'r', columns: 'p', aggfunc: 'sum', margins: true }),
)
same(
  "df.pivot_table(values=['q', 'v'], index=['r', 'y'], columns='p', aggfunc='max', margins=True, margins_name='Total')",
  ({ df }) =>
    df.pivot_table({
      values: ['q', 'v'],
      index: ['r', 'y'],
      columns: 'p',
      aggfunc: 'max',
      margins: true,
      margins_name: 'Total',
    }),
)
same("df.pivot_table(values='v', index='r', margins=True)", ({ df }) =>
  df.pivot_table({ values: 'v', index: 'r', margins: true }),
)
same("df.pivot_table(values='q', index='r', columns=['p', 'y'], aggfunc='count')", ({ df }) =>
  df.pivot_table({ values: 'q', index: 'r', columns: ['p', 'y'], aggfunc: 'count' }),
)
same("df.pivot_table(values='q', index='r', columns='y', aggfunc='mean', margins=True)", ({ df }) =>
  df.pivot_table({ values: 'q', index: 'r', columns: 'y', aggfunc: 'mean', margins: true }),
)
same("df.pivot_table(values='q', index='r', columns='p', aggfunc=['sum', 'mean'])", ({ df }) =>
  df.pivot_table({ values: 'q', index: 'r', columns: 'p', aggfunc: ['sum', 'mean'] }),
)
same("df.pivot_table(index='r', aggfunc={'q': 'sum', 'v': ['min', 'max']})", ({ df }) =>
  df.pivot_table({ index: 'r', aggfunc: { q: 'sum', v: ['min', 'max'] } }),
)
same("df.pivot_table(index='r', columns='p', aggfunc='size')", ({ df }) =>
  df.pivot_table({ index: 'r', columns: 'p', aggfunc: 'size' }),
)
same("df.pivot_table(values='q', columns='p')", ({ df }) => df.pivot_table({ values: 'q', columns: 'p' }))
same("df.pivot_table(values='q', index=['r', 'p'], columns='y', dropna=False)", ({ df }) =>
  df.pivot_table({ values: 'q', index: ['r', 'p'], columns: 'y', dropna: false }),
)
same("pd.pivot_table(df, values='q', index='r', columns='p', sort=False)", ({ df }) =>
  pd.pivot_table(df, { values: 'q', index: 'r', columns: 'p', sort: false }),
)
same('pd.crosstab(df.r, df.p, margins=True)', ({ df }) => pd.crosstab(df.r, df.p, { margins: true }))
same('pd.crosstab(df.r, [df.p, df.y])', ({ df }) => pd.crosstab(df.r, [df.p, df.y]))
same("pd.crosstab(df.r, df.p, normalize='index')", ({ df }) => pd.crosstab(df.r, df.p, { normalize: 'index' }))
same("pd.crosstab(df.r, df.p, normalize='columns', margins=True)", ({ df }) =>
  pd.crosstab(df.r, df.p, { normalize: 'columns', margins: true }),
)
same("pd.crosstab(df.r, df.p, normalize='index', margins=True)", ({ df }) =>
  pd.crosstab(df.r, df.p, { normalize: 'index', margins: true }),
)
same('pd.crosstab(df.r, df.p, normalize=True, margins=True)', ({ df }) =>
  pd.crosstab(df.r, df.p, { normalize: true, margins: true }),
)
same("pd.crosstab(df.r, df.p, values=df.v, aggfunc='mean')", ({ df }) =>
  pd.crosstab(df.r, df.p, { values: df.v, aggfunc: 'mean' }),
)
same("pd.crosstab([['a', 'b', 'a']], [[1, 1, 2]], rownames=['r'])", () =>
  pd.crosstab([['a', 'b', 'a']], [[1, 1, 2]], { rownames: ['r'] }),
)
same("df.set_index(['r', 'p', 'y']).unstack(['p', 'y'])", ({ df }) => df.set_index(['r', 'p', 'y']).unstack(['p', 'y']))
same("df.set_index(['r', 'p', 'y']).unstack('p').stack()", ({ df }) =>
  df.set_index(['r', 'p', 'y']).unstack('p').stack(),
)
same("df.set_index(['r', 'p', 'y']).unstack('p').stack(0)", ({ df }) =>
  df.set_index(['r', 'p', 'y']).unstack('p').stack(0),
)
same("df.set_index(['r', 'p', 'y']).unstack('p').xs('x', axis=1, level='p')", ({ df }) =>
  df.set_index(['r', 'p', 'y']).unstack('p').xs('x', { axis: 1, level: 'p' }),
)
same("df.set_index(['r', 'p', 'y']).unstack('p').swaplevel(axis=1).sort_index(axis=1)", ({ df }) =>
  df.set_index(['r', 'p', 'y']).unstack('p').swaplevel({ axis: 1 }).sort_index({ axis: 1 }),
)
same("df.set_index(['r', 'p', 'y']).xs(2021, level='y')", ({ df }) =>
  df.set_index(['r', 'p', 'y']).xs(2021, { level: 'y' }),
)
same('n.unstack()', ({ n }) => n.unstack())
same('n.a.unstack()', ({ n }) => n.a.unstack())
same("pd.melt(n, var_name='w', value_name='x', ignore_index=False)", ({ n }) =>
  pd.melt(n, { var_name: 'w', value_name: 'x', ignore_index: false }),
)
same("df.melt(id_vars='zz')", ({ df }) => df.melt({ id_vars: 'zz' }))
same("df.melt('r')", ({ df }) => df.melt('r'))
same("lists.head(2).explode('l')", ({ lists }) => lists.head(2).explode('l'))
same("lists.iloc[[0, 1, 3]].explode(['l', 't'], ignore_index=True)", ({ lists }) =>
  lists.iloc([0, 1, 3]).explode(['l', 't'], { ignore_index: true }),
)
same('lists.t.explode()', ({ lists }) => lists.t.explode())
same("pd.Series([[1, 'a'], 5, None]).explode()", () => pd.Series([[1, 'a'], 5, null]).explode(), {
  gap: 'an object column has one spelling of missing',
})
same("pd.get_dummies(df, columns=['p', 'y'], prefix={'p': 'P', 'y': 'Y'}, drop_first=True)", ({ df }) =>
  pd.get_dummies(df, { columns: ['p', 'y'], prefix: { p: 'P', y: 'Y' }, drop_first: true }),
)
same("pd.from_dummies(pd.get_dummies(df[['r', 'p']]), sep='_')", ({ df }) =>
  pd.from_dummies(pd.get_dummies(df.get(['r', 'p'])), { sep: '_' }),
)
same('pd.cut(df.v, 3)', ({ df }) => pd.cut(df.v, 3))
same('pd.cut(df.q, [1, 3, 7], include_lowest=True)', ({ df }) => pd.cut(df.q, [1, 3, 7], { include_lowest: true }))
same("pd.cut(df.q, [1, 3, 7], right=False, labels=['low', 'high'])", ({ df }) =>
  pd.cut(df.q, [1, 3, 7], { right: false, labels: ['low', 'high'] }),
)
same('pd.cut(df.q, [0, 3, np.inf], labels=False)', ({ df }) =>
  pd.cut(df.q, [0, 3, Number.POSITIVE_INFINITY], { labels: false }),
)
same('pd.cut(df.q, 2, retbins=True)', ({ df }) => pd.cut(df.q, 2, { retbins: true }))
same('pd.cut(df.q, [3, 1])', ({ df }) => pd.cut(df.q, [3, 1]))
same('pd.qcut(df.v, 4)', ({ df }) => pd.qcut(df.v, 4))
same("pd.qcut(df.q, [0, 0.3, 1], labels=['a', 'b'])", ({ df }) => pd.qcut(df.q, [0, 0.3, 1], { labels: ['a', 'b'] }))
same('pd.qcut(df.y, 4)', ({ df }) => pd.qcut(df.y, 4))
same("pd.qcut(df.y, 4, duplicates='drop')", ({ df }) => pd.qcut(df.y, 4, { duplicates: 'drop' }))
same('df.groupby(pd.cut(df.q, [0, 2, 4, 10, 20]), observed=False).v.mean()', ({ df }) =>
  df.groupby(pd.cut(df.q, [0, 2, 4, 10, 20]), { observed: false }).v.mean(),
)
same('df.q.value_counts(bins=3)', ({ df }) => df.q.value_counts({ bins: 3 }))
same("pd.cut(df.q, [0, 3, 7]).astype('str')", ({ df }) => pd.cut(df.q, [0, 3, 7]).astype('str'))
same("[pd.Interval(0.5, 1.5), pd.Interval(0, 2, closed='left').mid]", () => [
  pd.Interval(0.5, 1.5),
  pd.Interval(0, 2, { closed: 'left' }).mid,
])
same("lists.explode('l')", ({ lists }) => lists.explode('l'), { gap: 'an object column has one spelling of missing' })
