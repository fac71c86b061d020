import { FRAMES, omit, SERIES } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const numbers = across('s', omit(SERIES, 'str', 'category', 'datetime'))
const dtypes = across('s', SERIES)
const same = mirror({ df: FRAMES.gaps })

dtypes('[s.count(), s.nunique(), s.nunique(dropna=False)]', ({ s }) => [
  s.count(),
  s.nunique(),
  s.nunique({ dropna: false }),
])
dtypes('s.sum()', ({ s }) => s.sum())
dtypes('s.min()', ({ s }) => s.min())
dtypes('s.max()', ({ s }) => s.max())
dtypes('s.mean()', ({ s }) => s.mean())
dtypes('s.median()', ({ s }) => s.median())
dtypes('s.std()', ({ s }) => s.std())
dtypes('s.idxmax()', ({ s }) => s.idxmax())
dtypes('s.argmin()', ({ s }) => s.argmin())

numbers('[s.prod(), s.var(), s.sem(), s.skew(), s.kurt(), s.any(), s.all()]', ({ s }) => [
  s.prod(),
  s.var(),
  s.sem(),
  s.skew(),
  s.kurt(),
  s.any(),
  s.all(),
])
numbers(
  '[s.sum(skipna=False), s.mean(skipna=False), s.max(skipna=False), s.var(ddof=0), s.sum(min_count=5)]',
  ({ s }) => [
    s.sum({ skipna: false }),
    s.mean({ skipna: false }),
    s.max({ skipna: false }),
    s.var({ ddof: 0 }),
    s.sum({ min_count: 5 }),
  ],
)
numbers(
  '[(s * 1).sum(), (s * 1).mean(), (s * 1).median(), (s * 1).std(), (s * 1).min(), (s * 1).count(), (s * 1).nunique()]',
  ({ s }) => [
    s.mul(1).sum(),
    s.mul(1).mean(),
    s.mul(1).median(),
    s.mul(1).std(),
    s.mul(1).min(),
    s.mul(1).count(),
    s.mul(1).nunique(),
  ],
)

each('df.count()', ({ df }) => df.count())
each('df.nunique()', ({ df }) => df.nunique())
each('df.sum()', ({ df }) => df.sum())
each('df.sum(numeric_only=True)', ({ df }) => df.sum({ numeric_only: true }))
each('df.min()', ({ df }) => df.min())
each("df[['i', 'f']].max()", ({ df }) => df.get(['i', 'f']).max())
each('df.mean()', ({ df }) => df.mean())
each('df.mean(numeric_only=True)', ({ df }) => df.mean({ numeric_only: true }))
each("df[['i', 'f']].median()", ({ df }) => df.get(['i', 'f']).median())
each("df[['i', 'f']].std()", ({ df }) => df.get(['i', 'f']).std())
each("df[['i', 'f']].product()", ({ df }) => df.get(['i', 'f']).product())
each("df[['i', 'f']].kurtosis()", ({ df }) => df.get(['i', 'f']).kurtosis())
each('df.any()', ({ df }) => df.any())
each("df[['i', 'b']].all()", ({ df }) => df.get(['i', 'b']).all())
each("df[['i', 'f']].idxmin()", ({ df }) => df.get(['i', 'f']).idxmin())
each('df.f.idxmax()', ({ df }) => df.f.idxmax())
each('df.isna().sum()', ({ df }) => df.isna().sum())
each('df.isna().mean()', ({ df }) => df.isna().mean())
each('df.count(axis=1)', ({ df }) => df.count({ axis: 1 }))
each("df[['i', 'f']].sum(axis=1)", ({ df }) => df.get(['i', 'f']).sum({ axis: 1 }))
each("df[['i', 'f']].mean(axis=1)", ({ df }) => df.get(['i', 'f']).mean({ axis: 1 }))
each("df[['i', 'f']].min(axis=1)", ({ df }) => df.get(['i', 'f']).min({ axis: 1 }))
each("df[['i', 'f']].std(axis=1)", ({ df }) => df.get(['i', 'f']).std({ axis: 1 }))
each("df[['i', 'f']].median(axis=1)", ({ df }) => df.get(['i', 'f']).median({ axis: 1 }))
each("df[['i', 'f']].nunique(axis=1)", ({ df }) => df.get(['i', 'f']).nunique({ axis: 1 }), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df[['i', 'f']].idxmax(axis=1)", ({ df }) => df.get(['i', 'f']).idxmax({ axis: 1 }))
each('df.isna().any(axis=1)', ({ df }) => df.isna().any({ axis: 1 }))
each("df[['i', 'f']].max(axis=None)", ({ df }) => df.get(['i', 'f']).max({ axis: null }))
each('[df.i.sum(), df.f.sum(), df.i.min(), df.f.mean(), df.b.any(), df.s.max()]', ({ df }) => [
  df.i.sum(),
  df.f.sum(),
  df.i.min(),
  df.f.mean(),
  df.b.any(),
  df.s.max(),
])

same('(df.f + 1000000000).skew()', ({ df }) => df.f.add(1000000000).skew())
same('(df.f + 1000000).var()', ({ df }) => df.f.add(1000000).var())
same('df.sum(axis=2)', ({ df }) => df.sum({ axis: 2 }))
same('df.f.idxmax(skipna=False)', ({ df }) => df.f.idxmax({ skipna: false }))
same("df.set_index(['k', 'i']).f.idxmax()", ({ df }) => df.set_index(['k', 'i']).f.idxmax())
