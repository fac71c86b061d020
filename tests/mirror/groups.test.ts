import pd from '../../src/index.ts'
import { FRAMES } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const same = mirror({ df: FRAMES.plain, gaps: FRAMES.gaps })

each("df.groupby('k').i.transform('sum')", ({ df }) => df.groupby('k').i.transform('sum'))
each("df.groupby('k')[['i', 'f']].transform('mean')", ({ df }) => df.groupby('k').get(['i', 'f']).transform('mean'))
each("df.groupby('k').transform('first')", ({ df }) => df.groupby('k').transform('first'))
each("df.groupby(['k', 'b'], dropna=False).i.transform('size')", ({ df }) =>
  df.groupby(['k', 'b'], { dropna: false }).i.transform('size'),
)
each("df.groupby('k').i.transform('cumsum')", ({ df }) => df.groupby('k').i.transform('cumsum'))
each("df[df.i == df.groupby('k').i.transform('max')]", ({ df }) => df[df.i.eq(df.groupby('k').i.transform('max'))])
each(
  "df.groupby('k').f.transform(lambda x: x - x.mean())",
  ({ df }) => df.groupby('k').f.transform((x) => x.sub(x.mean())),
  { fallbacks: 1 },
)
each("df.groupby('k').i.transform(lambda x: x.max())", ({ df }) => df.groupby('k').i.transform((x) => x.max()), {
  fallbacks: 1,
})
each("df.groupby('k').filter(lambda g: len(g) > 1)", ({ df }) => df.groupby('k').filter((g) => g.length > 1), {
  fallbacks: 1,
})
each("df.groupby('k').i.apply(lambda x: x.sum())", ({ df }) => df.groupby('k').i.apply((x) => x.sum()), {
  fallbacks: 1,
})
each("df.groupby('k').cumcount()", ({ df }) => df.groupby('k').cumcount())
each("df.groupby('k').cumcount(ascending=False)", ({ df }) => df.groupby('k').cumcount({ ascending: false }))
each("df.groupby('k').ngroup()", ({ df }) => df.groupby('k').ngroup())
each("df.groupby('k', sort=False, dropna=False).ngroup()", ({ df }) =>
  df.groupby('k', { sort: false, dropna: false }).ngroup(),
)
each("df.groupby('k').head(1)", ({ df }) => df.groupby('k').head(1))
each("df.groupby('k').f.tail(-1)", ({ df }) => df.groupby('k').f.tail(-1))
each("df.groupby('k').nth(-1)", ({ df }) => df.groupby('k').nth(-1))
each("df.groupby('k').i.nth([0, 2])", ({ df }) => df.groupby('k').i.nth([0, 2]))
each("df.groupby('k').get_group('b')", ({ df }) => df.groupby('k').get_group('b'))
each("list(df.groupby('k'))", ({ df }) => [...df.groupby('k')])
each("list(df.groupby(['k', 'b'], sort=False).i)", ({ df }) => [...df.groupby(['k', 'b'], { sort: false }).i])
each("df.groupby('k').f.describe()", ({ df }) => df.groupby('k').f.describe(), {
  gaps: { empty: 'pandas drops index levels or names when there are no rows' },
})
each("df.groupby('b').describe()", ({ df }) => df.groupby('b').describe(), {
  gaps: { empty: 'pandas drops index levels or names when there are no rows' },
})
each("df.groupby('b').k.value_counts()", ({ df }) => df.groupby('b').k.value_counts())
each("df.groupby('b').k.value_counts(normalize=True, dropna=False)", ({ df }) =>
  df.groupby('b').k.value_counts({ normalize: true, dropna: false }),
)
each("df.groupby('b').i.nlargest(2)", ({ df }) => df.groupby('b').i.nlargest(2), {
  gaps: { empty: 'pandas drops index levels or names when there are no rows' },
})
each("df.groupby('b').f.nsmallest(2)", ({ df }) => df.groupby('b').f.nsmallest(2), {
  gaps: { empty: 'pandas drops index levels or names when there are no rows' },
})
each("df.groupby('b').i.unique()", ({ df }) => df.groupby('b').i.unique(), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df.groupby('b').i.ohlc()", ({ df }) => df.groupby('b').i.ohlc())
each("df.groupby('b').i.is_monotonic_increasing", ({ df }) => df.groupby('b').i.is_monotonic_increasing, {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})

same(
  "df.groupby('k').apply(lambda g: g.i.sum() * g.f.max())",
  ({ df }) => df.groupby('k').apply((g) => g.i.sum() * g.f.max()),
  { fallbacks: 1 },
)
same(
  "df.groupby('k').apply(lambda g: pd.Series({'n': len(g), 'top': g.f.max()}))",
  ({ df }) => df.groupby('k').apply((g) => pd.Series({ n: g.length, top: g.f.max() })),
  { fallbacks: 1 },
)
same(
  "df.groupby('k').apply(lambda g: g.nlargest(1, 'f'))",
  ({ df }) => df.groupby('k').apply((g) => g.nlargest(1, 'f')),
  { fallbacks: 1 },
)
same(
  "df.groupby('k', group_keys=False).apply(lambda g: g.assign(c=g.i.cumsum()))",
  ({ df }) => df.groupby('k', { group_keys: false }).apply((g) => g.assign({ c: g.i.cumsum() })),
  { fallbacks: 1 },
)
same(
  "df.groupby('k', group_keys=False).apply(lambda g: g.head(1))",
  ({ df }) => df.groupby('k', { group_keys: false }).apply((g) => g.head(1)),
  { fallbacks: 1 },
)
same(
  "df.groupby('k', as_index=False).apply(lambda g: g.head(1))",
  ({ df }) => df.groupby('k', { as_index: false }).apply((g) => g.head(1)),
  { fallbacks: 1 },
)
same("df.groupby('k').i.apply(lambda x: x * 2)", ({ df }) => df.groupby('k').i.apply((x) => x.mul(2)), { fallbacks: 1 })
same("df.groupby('k').apply(lambda g: g.name)", ({ df }) => df.groupby('k').apply((g) => g.name), { fallbacks: 1 })
same("df.groupby('k').s.apply(lambda x: x.tolist())", ({ df }) => df.groupby('k').s.apply((x) => x.tolist()), {
  fallbacks: 1,
})
same(
  "df.groupby('k').i.filter(lambda x: x.sum() > 0, dropna=False)",
  ({ df }) => df.groupby('k').i.filter((x) => x.sum() > 0, { dropna: false }),
  { fallbacks: 1 },
)
same("df.groupby('k').filter(lambda g: g.i)", ({ df }) => df.groupby('k').filter((g) => g.i))
same("df.groupby('k').i.transform('nonsense')", ({ df }) => df.groupby('k').i.transform('nonsense'))
same("df.groupby('k').s.describe()", ({ df }) => df.groupby('k').s.describe())
same("df.groupby('k', as_index=False)[['b']].value_counts()", ({ df }) =>
  df.groupby('k', { as_index: false }).get(['b']).value_counts(),
)
same("df.groupby('b')[['i', 'f']].corr()", ({ df }) => df.groupby('b').get(['i', 'f']).corr())
same("df.groupby('b')[['i', 'f']].cov()", ({ df }) => df.groupby('b').get(['i', 'f']).cov())
same(
  "[df.groupby('b').i.corr(df.f), df.groupby('b').i.cov(df.f), df.groupby('b').i.is_monotonic_decreasing, df.groupby('b').i.dtype]",
  ({ df }) => [
    df.groupby('b').i.corr(df.f),
    df.groupby('b').i.cov(df.f),
    df.groupby('b').i.is_monotonic_decreasing,
    df.groupby('b').i.dtype,
  ],
)
same(
  "[df.groupby('k').groups, df.groupby('k').indices, df.groupby('k').i.groups, df.groupby('k').i.indices, df.groupby('k').i.ngroups]",
  ({ df }) => [
    df.groupby('k').groups,
    df.groupby('k').indices,
    df.groupby('k').i.groups,
    df.groupby('k').i.indices,
    df.groupby('k').i.ngroups,
  ],
)
same("[df.groupby('k').pipe(lambda p: p.size()), df.groupby('k').i.pipe(lambda p: p.size())]", ({ df }) => [
  df.groupby('k').pipe((p) => p.size()),
  df.groupby('k').i.pipe((p) => p.size()),
])
same("[df.groupby('k').sample(frac=1).k.tolist(), df.groupby('k').k.sample(1).tolist()]", ({ df }) => [
  df.groupby('k').sample({ frac: 1 }).k.tolist(),
  df.groupby('k').k.sample(1).tolist(),
])
same(
  "[df.groupby('k').i.cumcount(), df.groupby('k').i.ngroup(), df.groupby('k').i.head(1), df.groupby('k').tail(1), df.groupby('k').i.get_group('a')]",
  ({ df }) => [
    df.groupby('k').i.cumcount(),
    df.groupby('k').i.ngroup(),
    df.groupby('k').i.head(1),
    df.groupby('k').tail(1),
    df.groupby('k').i.get_group('a'),
  ],
)
same(
  "[df.groupby('k').i.median(), df.groupby('k').i.var(), df.groupby('k').i.sem(), df.groupby('b').i.skew(), df.groupby('b').i.kurt(), df.groupby('k').i.prod()]",
  ({ df }) => [
    df.groupby('k').i.median(),
    df.groupby('k').i.var(),
    df.groupby('k').i.sem(),
    df.groupby('b').i.skew(),
    df.groupby('b').i.kurt(),
    df.groupby('k').i.prod(),
  ],
)
same(
  "[df.groupby('k').i.min(), df.groupby('k').i.last(), df.groupby('k').i.cummax(), df.groupby('k').i.shift(), gaps.groupby('b').f.bfill(), df.groupby('k').i.aggregate('sum')]",
  ({ df, gaps }) => [
    df.groupby('k').i.min(),
    df.groupby('k').i.last(),
    df.groupby('k').i.cummax(),
    df.groupby('k').i.shift(),
    gaps.groupby('b').f.bfill(),
    df.groupby('k').i.aggregate('sum'),
  ],
)
same(
  "g = df.groupby('k')[['i', 'f']]; [g.std(), g.first(), g.any(), g.all(), g.idxmax(), g.idxmin(), g.cumsum(), g.cummin(), g.diff(), g.pct_change(), g.rank(), g.ffill(), g.ohlc()]",
  ({ df }) => {
    const g = df.groupby('k').get(['i', 'f'])
    return [
      g.std(),
      g.first(),
      g.any(),
      g.all(),
      g.idxmax(),
      g.idxmin(),
      g.cumsum(),
      g.cummin(),
      g.diff(),
      g.pct_change(),
      g.rank(),
      g.ffill(),
      g.ohlc(),
    ]
  },
)
same(
  "g = df.groupby('k')[['i', 'f']]; [g.rolling(2).sum(), g.expanding().sum(), g.ewm(span=2).mean(), g.cumprod()]",
  ({ df }) => {
    const g = df.groupby('k').get(['i', 'f'])
    return [g.rolling(2).sum(), g.expanding().sum(), g.ewm({ span: 2 }).mean(), g.cumprod()]
  },
  { fallbacks: 4 },
)
same('df.groupby(lambda v: v % 2).i.sum()', ({ df }) => df.groupby((v) => v % 2).i.sum(), { fallbacks: 1 })
