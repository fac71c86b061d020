import pd from '../../src/index.ts'
import { FRAMES, frame, SERIES } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const dtypes = across('s', SERIES)
const same = mirror({
  df: FRAMES.gaps,
  c: frame({ c: ['b', 'a', 'b', null], k: [1, 1, 2, 2], v: [1, 2, 3, 4] }, { dtypes: { c: 'category' } }),
})

dtypes('s.groupby([1, 2, 1, 2, 3]).sum()', ({ s }) => s.groupby([1, 2, 1, 2, 3]).sum())
dtypes('s.groupby([1, 2, 1, 2, 3]).mean()', ({ s }) => s.groupby([1, 2, 1, 2, 3]).mean())
dtypes('s.groupby([1, 2, 1, 2, 3]).max()', ({ s }) => s.groupby([1, 2, 1, 2, 3]).max())
dtypes('s.groupby([1, 2, 1, 2, 3]).first()', ({ s }) => s.groupby([1, 2, 1, 2, 3]).first())
dtypes('s.groupby([1, 2, 1, 2, 3]).count()', ({ s }) => s.groupby([1, 2, 1, 2, 3]).count())
dtypes('s.groupby([1, 2, 1, 2, 3]).nunique()', ({ s }) => s.groupby([1, 2, 1, 2, 3]).nunique())
dtypes('s.groupby([1, 2, 1, 2, 3]).std()', ({ s }) => s.groupby([1, 2, 1, 2, 3]).std())
dtypes('s.groupby(s).size()', ({ s }) => s.groupby(s).size())
dtypes('s.groupby(s, dropna=False, sort=False).size()', ({ s }) => s.groupby(s, { dropna: false, sort: false }).size())

each("df.groupby('k').sum()", ({ df }) => df.groupby('k').sum())
each("df.groupby('k').mean()", ({ df }) => df.groupby('k').mean())
each("df.groupby('k').mean(numeric_only=True)", ({ df }) => df.groupby('k').mean({ numeric_only: true }))
each("df.groupby('k').min()", ({ df }) => df.groupby('k').min())
each("df.groupby('k').last()", ({ df }) => df.groupby('k').last())
each("df.groupby('k').count()", ({ df }) => df.groupby('k').count())
each("df.groupby('k').size()", ({ df }) => df.groupby('k').size())
each("df.groupby('k').nunique()", ({ df }) => df.groupby('k').nunique())
each("df.groupby('k')[['i', 'f']].median()", ({ df }) => df.groupby('k').get(['i', 'f']).median())
each("df.groupby('k')[['i', 'f']].var()", ({ df }) => df.groupby('k').get(['i', 'f']).var())
each("df.groupby('k')[['i', 'f']].sem()", ({ df }) => df.groupby('k').get(['i', 'f']).sem())
each("df.groupby('b')[['i', 'f']].skew()", ({ df }) => df.groupby('b').get(['i', 'f']).skew(), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df.groupby('b')[['i', 'f']].kurt()", ({ df }) => df.groupby('b').get(['i', 'f']).kurt(), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df.groupby('k')[['i', 'f']].prod()", ({ df }) => df.groupby('k').get(['i', 'f']).prod())
each("df.groupby('k').b.any()", ({ df }) => df.groupby('k').b.any())
each("df.groupby('k').f.all()", ({ df }) => df.groupby('k').f.all())
each("df.groupby('k').i.idxmax()", ({ df }) => df.groupby('k').i.idxmax())
each("df.groupby('k').f.idxmin()", ({ df }) => df.groupby('k').f.idxmin())
each("df.groupby('k').f.sum(min_count=1)", ({ df }) => df.groupby('k').f.sum({ min_count: 1 }))
each("df.groupby('k').f.first(skipna=False)", ({ df }) => df.groupby('k').f.first({ skipna: false }))
each("df.groupby('k').i.quantile(0.3)", ({ df }) => df.groupby('k').i.quantile(0.3))
each("df.groupby('k')[['i', 'f']].quantile([0.25, 0.75])", ({ df }) =>
  df.groupby('k').get(['i', 'f']).quantile([0.25, 0.75]),
)
each("df.groupby(['k', 'b']).f.sum()", ({ df }) => df.groupby(['k', 'b']).f.sum())
each("df.groupby(['k', 'b'], as_index=False).f.sum()", ({ df }) => df.groupby(['k', 'b'], { as_index: false }).f.sum())
each("df.groupby('k', as_index=False).size()", ({ df }) => df.groupby('k', { as_index: false }).size())
each("df.groupby('k', sort=False).i.sum()", ({ df }) => df.groupby('k', { sort: false }).i.sum())
each("df.groupby('k', dropna=False).i.max()", ({ df }) => df.groupby('k', { dropna: false }).i.max())
each('df.groupby(df.i > 0).f.mean()', ({ df }) => df.groupby(df.i.gt(0)).f.mean())
each("df.groupby([df.i % 2, 'b']).size()", ({ df }) => df.groupby([df.i.mod(2), 'b']).size())
each('df.groupby(level=0).i.sum()', ({ df }) => df.groupby({ level: 0 }).i.sum())
each("df.sort_values('i', kind='stable').groupby('k').s.first()", ({ df }) =>
  df.sort_values('i', { kind: 'stable' }).groupby('k').s.first(),
)
each("df.groupby('k').agg('max')", ({ df }) => df.groupby('k').agg('max'))
each("df.groupby('k').f.agg(['sum', 'count'])", ({ df }) => df.groupby('k').f.agg(['sum', 'count']))
each("df.groupby('k')[['i', 'f']].agg(['min', 'mean'])", ({ df }) =>
  df.groupby('k').get(['i', 'f']).agg(['min', 'mean']),
)
each("df.groupby('k').agg({'i': 'sum', 's': 'first'})", ({ df }) => df.groupby('k').agg({ i: 'sum', s: 'first' }))
each("df.groupby('k').aggregate({'i': ['sum', 'size'], 'f': 'max'})", ({ df }) =>
  df.groupby('k').aggregate({ i: ['sum', 'size'], f: 'max' }),
)
each("df.groupby('k').agg(total=('i', 'sum'), f=pd.NamedAgg('f', 'mean'))", ({ df }) =>
  df.groupby('k').agg({ total: ['i', 'sum'], f: pd.NamedAgg('f', 'mean') }),
)
each("df.groupby('k', as_index=False).agg(n=('i', 'count'))", ({ df }) =>
  df.groupby('k', { as_index: false }).agg({ n: ['i', 'count'] }),
)
each("df.groupby('k').i.agg(low='min', high='max')", ({ df }) => df.groupby('k').i.agg({ low: 'min', high: 'max' }))
each("df.groupby('k').i.sum() / df.groupby('k').f.count()", ({ df }) =>
  df.groupby('k').i.sum().div(df.groupby('k').f.count()),
)
each("df[df.i > 0].groupby('k').f.sum().sort_values(ascending=False, kind='stable').head(2)", ({ df }) =>
  df[df.i.gt(0)].groupby('k').f.sum().sort_values({ ascending: false, kind: 'stable' }).head(2),
)
each("df.groupby(['k', 'b']).i.sum().reset_index().groupby('b').i.max()", ({ df }) =>
  df.groupby(['k', 'b']).i.sum().reset_index().groupby('b').i.max(),
)
each("df.groupby('k').ngroups", ({ df }) => df.groupby('k').ngroups)

same("df.groupby('zz')", ({ df }) => df.groupby('zz'))
same("df.groupby('k')['zz']", ({ df }) => df.groupby('k').zz)
same("df.groupby('k').agg({'zz': 'sum'})", ({ df }) => df.groupby('k').agg({ zz: 'sum' }))
same("df.groupby('k').i.agg('nonsense')", ({ df }) => df.groupby('k').i.agg('nonsense'))
same(
  "df.groupby('k').i.agg(lambda x: x.max() - x.min())",
  ({ df }) => df.groupby('k').i.agg((x) => x.max() - x.min()),
  { fallbacks: 1 },
)
same(
  "df.groupby('k').agg({'i': ['sum', lambda x: len(x)]})",
  ({ df }) => df.groupby('k').agg({ i: ['sum', (x) => x.length] }),
  { fallbacks: 1 },
)
same("df.groupby('k').agg({'i': ['sum', 'max']}).i", ({ df }) => df.groupby('k').agg({ i: ['sum', 'max'] }).i)
same("df.groupby('k').agg({'i': ['sum', 'max']})[('i', 'max')]", ({ df }) =>
  df
    .groupby('k')
    .agg({ i: ['sum', 'max'] })
    .get(['i', 'max']),
)
same("df.groupby('k').agg({'i': ['sum', 'max']}).reset_index()", ({ df }) =>
  df
    .groupby('k')
    .agg({ i: ['sum', 'max'] })
    .reset_index(),
)
same("df.groupby('k').agg({'i': ['sum', 'max']}).sort_values(('i', 'sum'))", ({ df }) =>
  df
    .groupby('k')
    .agg({ i: ['sum', 'max'] })
    .sort_values(['i', 'sum']),
)
same("c.groupby('c').v.sum()", ({ c }) => c.groupby('c').v.sum())
same("c.groupby(c.c.where(c.c == 'b'), observed=False).v.agg(['sum', 'min', 'mean', 'size'])", ({ c }) =>
  c.groupby(c.c.where(c.c.eq('b')), { observed: false }).v.agg(['sum', 'min', 'mean', 'size']),
)
same("c.groupby(['c', 'k'], observed=False).v.max()", ({ c }) => c.groupby(['c', 'k'], { observed: false }).v.max())
same("c.groupby('c', observed=False, dropna=False).v.count()", ({ c }) =>
  c.groupby('c', { observed: false, dropna: false }).v.count(),
)
