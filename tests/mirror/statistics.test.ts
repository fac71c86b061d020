import pd, { np } from '../../src/index.ts'
import { FRAMES, frame, SERIES } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const dtypes = across('s', SERIES)
const same = mirror({
  df: FRAMES.gaps,
  plain: FRAMES.plain,
  n: frame({ a: [1, 2, 3], b: [0.5, 4.25, -1.5] }, { index: ['x', 'y', 'z'] }),
})

dtypes('s.describe()', ({ s }) => s.describe())
dtypes('s.mode()', ({ s }) => s.mode())
dtypes('s.nlargest(2)', ({ s }) => s.nlargest(2))

each('df.describe()', ({ df }) => df.describe())
each("df.describe(include='all')", ({ df }) => df.describe({ include: 'all' }))
each('df.f.describe(percentiles=[0.1, 0.999])', ({ df }) => df.f.describe({ percentiles: [0.1, 0.999] }))
each('df.f.quantile(0.3)', ({ df }) => df.f.quantile(0.3))
each("df.i.quantile([0.1, 0.5], interpolation='lower')", ({ df }) =>
  df.i.quantile([0.1, 0.5], { interpolation: 'lower' }),
)
each("df[['i', 'f']].quantile([0.25, 0.75])", ({ df }) => df.get(['i', 'f']).quantile([0.25, 0.75]))
each('df.quantile(0.5, numeric_only=True)', ({ df }) => df.quantile(0.5, { numeric_only: true }), {
  gaps: {
    plain: 'NumPy cannot take the quantile of booleans, and we can',
    gaps: 'NumPy cannot take the quantile of booleans, and we can',
    'one row': 'NumPy cannot take the quantile of booleans, and we can',
    'all missing': 'NumPy cannot take the quantile of booleans, and we can',
    'unsorted labels': 'NumPy cannot take the quantile of booleans, and we can',
    'duplicate labels': 'NumPy cannot take the quantile of booleans, and we can',
    parquet: 'NumPy cannot take the quantile of booleans, and we can',
  },
})
each('df.mode()', ({ df }) => df.mode())
each("df[['i', 'f', 'b']].corr()", ({ df }) => df.get(['i', 'f', 'b']).corr())
each("df[['i', 'f']].corr(method='spearman')", ({ df }) => df.get(['i', 'f']).corr({ method: 'spearman' }))
each("df[['i', 'f']].cov()", ({ df }) => df.get(['i', 'f']).cov())
each('[df.i.corr(df.f), df.i.cov(df.f), df.i.autocorr()]', ({ df }) => [
  df.i.corr(df.f),
  df.i.cov(df.f),
  df.i.autocorr(),
])
each("df[['i', 'f']].agg(['sum', 'min'])", ({ df }) => df.get(['i', 'f']).agg(['sum', 'min']))
each("df.agg({'i': ['max', 'mean'], 's': 'count'})", ({ df }) => df.agg({ i: ['max', 'mean'], s: 'count' }))
each("df.aggregate({'i': 'sum', 'f': 'mean'})", ({ df }) => df.aggregate({ i: 'sum', f: 'mean' }))
each("df.f.agg(['mean', 'size'])", ({ df }) => df.f.agg(['mean', 'size']))
each("df.nlargest(3, 'f')", ({ df }) => df.nlargest(3, 'f'))
each("df.nsmallest(2, ['b', 'i'])", ({ df }) => df.nsmallest(2, ['b', 'i']))
each("df.i.nlargest(3, keep='all')", ({ df }) => df.i.nlargest(3, { keep: 'all' }))
each("df.i.nsmallest(4, keep='last')", ({ df }) => df.i.nsmallest(4, { keep: 'last' }))
each('df.i.apply(lambda v: v * 2 + 1)', ({ df }) => df.i.apply((v) => v * 2 + 1), { fallbacks: 1 })
each(
  'df.apply(lambda row: row.i + 1 if row.b else 0.5, axis=1)',
  ({ df }) => df.apply((row) => (row.b ? row.i + 1 : 0.5), { axis: 1 }),
  { fallbacks: 1 },
)
each("df.select_dtypes('number')", ({ df }) => df.select_dtypes('number'))
each("df.select_dtypes(exclude=['bool', 'str'])", ({ df }) => df.select_dtypes({ exclude: ['bool', 'str'] }))
each('df.T', ({ df }) => df.T)

same("df.describe(include='str')", ({ df }) => df.describe({ include: 'str' }))
same('df.f.quantile(2)', ({ df }) => df.f.quantile(2))
same('df.corr()', ({ df }) => df.corr())
same('n.quantile(0.5, axis=1)', ({ n }) => n.quantile(0.5, { axis: 1 }))
same('n.corrwith(n.a ** 2)', ({ n }) => n.corrwith(n.a.pow(2)))
same("n.corrwith(n[['b']] * 2)", ({ n }) => n.corrwith(n.get(['b']).mul(2)))
same("[n.dot(pd.Series({'b': 1, 'a': 2})), n.a.dot(n.b), n.a.dot(n), n.dot(n.T)]", ({ n }) => [
  n.dot(pd.Series({ b: 1, a: 2 })),
  n.a.dot(n.b),
  n.a.dot(n),
  n.dot(n.T),
])
same("n.agg('sum', axis=1)", ({ n }) => n.agg('sum', { axis: 1 }))
same("n.agg(['min', 'max'], axis=1)", ({ n }) => n.agg(['min', 'max'], { axis: 1 }))
same("n.agg(top=('a', 'max'), low=('b', 'min'))", ({ n }) => n.agg({ top: ['a', 'max'], low: ['b', 'min'] }))
same('n.a.aggregate(lambda x: x.max())', ({ n }) => n.a.aggregate((x) => x.max()))
same('n.transform(lambda d: d * 2)', ({ n }) => n.transform((d) => d.mul(2)))
same("n.a.transform(['abs', 'cumsum'])", ({ n }) => n.a.transform(['abs', 'cumsum']))
same("n.transform('sum')", ({ n }) => n.transform('sum'))
same('n.apply(lambda x: x.max() - x.min())', ({ n }) => n.apply((x) => x.max() - x.min()))
same('n.apply(lambda d: d / d.sum())', ({ n }) => n.apply((d) => d.div(d.sum())))
same(
  "n.apply(lambda row: pd.Series({'t': row.a + row.b, 'p': row.a * row.b}), axis=1)",
  ({ n }) => n.apply((row) => pd.Series({ t: row.a + row.b, p: row.a * row.b }), { axis: 1 }),
  { fallbacks: 1 },
)
same(
  "n.apply(lambda row: [row.b, 1.5], axis=1, result_type='expand')",
  ({ n }) => n.apply((row) => [row.b, 1.5], { axis: 1, result_type: 'expand' }),
  { fallbacks: 1 },
)
same('n.apply(lambda row: [row.b, 1.5], axis=1)', ({ n }) => n.apply((row) => [np.float64(row.b), 1.5], { axis: 1 }), {
  fallbacks: 1,
})
same('n.apply(lambda row: row.name, axis=1)', ({ n }) => n.apply((row) => row.name, { axis: 1 }), { fallbacks: 1 })
same('n.map(lambda v: v > 1)', ({ n }) => n.map((v) => v > 1), { fallbacks: 2 })
same("df.s.map(lambda v: len(v), na_action='ignore')", ({ df }) => df.s.map((v) => v.length, { na_action: 'ignore' }), {
  fallbacks: 1,
})
same(
  "t = df[df.i != 0]; t['n'] = t.i.map(lambda v: v * v); t[t.n > 5].groupby('k').n.sum()",
  ({ df }) => {
    const t = df[df.i.ne(0)]
    t.n = t.i.map((v) => v * v)
    return t[t.n.gt(5)].groupby('k').n.sum()
  },
  { fallbacks: 1 },
)
same('[n.pipe(lambda d, v: d.a * v, 2), n.a.pipe(lambda d: d + 1), n.a.T, n.transpose(), n.a.transpose()]', ({ n }) => [
  n.pipe((d, v) => d.a.mul(v), 2),
  n.a.pipe((d) => d.add(1)),
  n.a.T,
  n.transpose(),
  n.a.transpose(),
])
same(
  "[n.take([2, 0]), n.take([1], axis=1), n.a.take([-1]), n.truncate('y'), n.a.truncate(after='y'), n.xs('x'), n.a.xs('x')]",
  ({ n }) => [
    n.take([2, 0]),
    n.take([1], { axis: 1 }),
    n.a.take([-1]),
    n.truncate('y'),
    n.a.truncate({ after: 'y' }),
    n.xs('x'),
    n.a.xs('x'),
  ],
)
same("[n[['a']].squeeze(), n.head(1).squeeze(), n.a.head(1).squeeze()]", ({ n }) => [
  n.get(['a']).squeeze(),
  n.head(1).squeeze(),
  n.a.head(1).squeeze(),
])
same(
  "[df.filter(['s', 'zz', 'i']), n.filter(like='x', axis=0), df.filter(regex='^[ks]'), n.a.filter(regex='[xz]')]",
  ({ df, n }) => [
    df.filter(['s', 'zz', 'i']),
    n.filter({ like: 'x', axis: 0 }),
    df.filter({ regex: '^[ks]' }),
    n.a.filter({ regex: '[xz]' }),
  ],
)
same('[n.sample(frac=1).sort_index(), n.a.sample(2, weights=[1, 0, 0], replace=True)]', ({ n }) => [
  n.sample({ frac: 1 }).sort_index(),
  n.a.sample(2, { weights: [1, 0, 0], replace: true }),
])
same('n.sample(4)', ({ n }) => n.sample(4))
same("[n.equals(n * 1), n.equals(n + 1), df.f.equals(df.f.copy()), n.a.equals(n.a.astype('float64'))]", ({ n, df }) => [
  n.equals(n.mul(1)),
  n.equals(n.add(1)),
  df.f.equals(df.f.copy()),
  n.a.equals(n.a.astype('float64')),
])
