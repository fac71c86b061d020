import pd from '../../src/index.ts'
import { FRAMES, pick, SERIES } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const dtypes = across('s', SERIES)
const numbers = across('s', pick(SERIES, 'int64', 'int8', 'float64', 'float32', 'Int64', 'Float64'))
const same = mirror({ df: FRAMES.gaps })

dtypes("s.astype('str')", ({ s }) => s.astype('str'))
dtypes("s.astype('object')", ({ s }) => s.astype('object'))
dtypes("s.astype('category')", ({ s }) => s.astype('category'))
dtypes('s.dropna()', ({ s }) => s.dropna())
dtypes("s.isin([3, 1.5, 'b', True])", ({ s }) => s.isin([3, 1.5, 'b', true]))
dtypes('s.where([True, False, True, True, False])', ({ s }) => s.where([true, false, true, true, false]))
dtypes('s.tolist()', ({ s }) => s.tolist())
dtypes('s.to_dict()', ({ s }) => s.to_dict())
dtypes('s.unique()', ({ s }) => s.unique())
dtypes('s.value_counts()', ({ s }) => s.value_counts())
dtypes('s.value_counts(dropna=False, normalize=True)', ({ s }) => s.value_counts({ dropna: false, normalize: true }))
dtypes('s.drop_duplicates()', ({ s }) => s.drop_duplicates())
dtypes('s.duplicated(keep=False)', ({ s }) => s.duplicated({ keep: false }))
dtypes("s.sort_values(kind='stable')", ({ s }) => s.sort_values({ kind: 'stable' }))
dtypes("s.sort_values(ascending=False, na_position='first', kind='stable')", ({ s }) =>
  s.sort_values({ ascending: false, na_position: 'first', kind: 'stable' }),
)
dtypes('s.factorize()', ({ s }) => s.factorize())
dtypes('[s.is_unique, s.hasnans, s.is_monotonic_increasing, s.is_monotonic_decreasing]', ({ s }) => [
  s.is_unique,
  s.hasnans,
  s.is_monotonic_increasing,
  s.is_monotonic_decreasing,
])

numbers("s.astype('float64')", ({ s }) => s.astype('float64'))
numbers("s.astype('int64')", ({ s }) => s.astype('int64'))
numbers("s.astype('Int32')", ({ s }) => s.astype('Int32'), {
  gaps: {
    float64: 'pandas calls floats with gaps "object" in this message',
    float32: 'pandas calls floats with gaps "object" in this message',
  },
})
numbers("s.astype('bool')", ({ s }) => s.astype('bool'))
numbers('s.fillna(0)', ({ s }) => s.fillna(0))
numbers('s.fillna(0.5)', ({ s }) => s.fillna(0.5))
numbers('s.where(s > 0, 0)', ({ s }) => s.where(s.gt(0), 0))
numbers('s.mask(s > 0, -s)', ({ s }) => s.mask(s.gt(0), s.neg()))
numbers('s.clip(0, 2)', ({ s }) => s.clip(0, 2))
numbers('s.between(0, 3)', ({ s }) => s.between(0, 3))
numbers("s.map({3: 'three', 0: 'zero'})", ({ s }) =>
  s.map(
    new Map([
      [3, 'three'],
      [0, 'zero'],
    ]),
  ),
)

each('df.isnull()', ({ df }) => df.isnull())
each('df.notnull()', ({ df }) => df.notnull())
each("df.fillna({'f': 0, 's': '?'})", ({ df }) => df.fillna({ f: 0, s: '?' }))
each('df.f.fillna(df.i)', ({ df }) => df.f.fillna(df.i))
each('df.f.fillna(9, limit=1)', ({ df }) => df.f.fillna(9, { limit: 1 }))
each('df.fillna(0)', ({ df }) => df.fillna(0))
each('df.dropna()', ({ df }) => df.dropna())
each("df.dropna(how='all', subset=['f', 's'])", ({ df }) => df.dropna({ how: 'all', subset: ['f', 's'] }))
each('df.dropna(thresh=4, ignore_index=True)', ({ df }) => df.dropna({ thresh: 4, ignore_index: true }))
each('df.dropna(axis=1)', ({ df }) => df.dropna({ axis: 1 }))
each("df.astype({'i': 'float32', 'b': 'int8'})", ({ df }) => df.astype({ i: 'float32', b: 'int8' }))
each("df.isin(['b', 3])", ({ df }) => df.isin(['b', 3]))
each("df.isin({'k': ['a']})", ({ df }) => df.isin({ k: ['a'] }))
each('df.k.isin(df.k[df.b])', ({ df }) => df.k.isin(df.k[df.b]))
each('df.f.between(0, 2)', ({ df }) => df.f.between(0, 2))
each("df.i.between(0, 3, inclusive='neither')", ({ df }) => df.i.between(0, 3, { inclusive: 'neither' }))
each('df.i.where(df.b)', ({ df }) => df.i.where(df.b))
each('df.i.where(df.i > -100)', ({ df }) => df.i.where(df.i.gt(-100)))
each('df.i.where(df.b, 0.5)', ({ df }) => df.i.where(df.b, 0.5))
each('df.i.where(df.b, df.f)', ({ df }) => df.i.where(df.b, df.f))
each("df.i.where(df.b, 'x')", ({ df }) => df.i.where(df.b, 'x'))
each('df.b.where(df.i > 0)', ({ df }) => df.b.where(df.i.gt(0)))
each("df.s.mask(df.b, 'z')", ({ df }) => df.s.mask(df.b, 'z'))
each("df[['i', 'f']].where(lambda d: d > 1, -1)", ({ df }) => df.get(['i', 'f']).where((d) => d.gt(1), -1))
each("df[['i', 'f']].mask(df.b, 0)", ({ df }) => df.get(['i', 'f']).mask(df.b, 0))
each("df[['i', 'f']].clip(lower=0.5)", ({ df }) => df.get(['i', 'f']).clip({ lower: 0.5 }))
each('df.f.clip(upper=df.i)', ({ df }) => df.f.clip({ upper: df.i }))
each("df.k.map({'a': 1, 'b': 2})", ({ df }) => df.k.map({ a: 1, b: 2 }), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df.k.map({'a': 1, 'b': 2, 'c': 3})", ({ df }) => df.k.map({ a: 1, b: 2, c: 3 }), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each('df.i.map({3: True})', ({ df }) => df.i.map({ 3: true }))
each(
  "df.k.map(pd.Series([1.5, 2.5], index=['c', 'a']))",
  ({ df }) => df.k.map(pd.Series([1.5, 2.5], { index: ['c', 'a'] })),
  { gaps: { empty: 'pandas picks another dtype when there are no rows' } },
)
each('df.i.case_when([(df.b, 0), (df.i > 4, 0.5)])', ({ df }) =>
  df.i.case_when([
    [df.b, 0],
    [df.i.gt(4), 0.5],
  ]),
)
each("df.sort_values('k', kind='stable')", ({ df }) => df.sort_values('k', { kind: 'stable' }))
each("df.sort_values(['b', 'f'], ascending=[False, True], na_position='first')", ({ df }) =>
  df.sort_values(['b', 'f'], { ascending: [false, true], na_position: 'first' }),
)
each("df.sort_values('i', key=lambda d: d.abs(), kind='stable', ignore_index=True)", ({ df }) =>
  df.sort_values('i', { key: (d) => d.abs(), kind: 'stable', ignore_index: true }),
)
each("df.sort_index(ascending=False, kind='stable')", ({ df }) => df.sort_index({ ascending: false, kind: 'stable' }))
each('df.sort_index(axis=1)', ({ df }) => df.sort_index({ axis: 1 }))
each("df.sort_values('f', kind='stable').head(3).sort_values('k', kind='stable').tail(2)", ({ df }) =>
  df.sort_values('f', { kind: 'stable' }).head(3).sort_values('k', { kind: 'stable' }).tail(2),
)
each('df.head(-2)', ({ df }) => df.head(-2))
each('df.tail(-2)', ({ df }) => df.tail(-2))
each('df.head(4)[lambda d: d.b]', ({ df }) => df.head(4).loc((d) => d.b))
each("df.drop_duplicates('k')", ({ df }) => df.drop_duplicates('k'))
each("df.drop_duplicates(['k', 'b'], keep='last')", ({ df }) => df.drop_duplicates(['k', 'b'], { keep: 'last' }))
each("df.duplicated(['i', 'f'])", ({ df }) => df.duplicated(['i', 'f']))
each("df.value_counts(['k', 'b'])", ({ df }) => df.value_counts(['k', 'b']))
each('df.k.value_counts(ascending=True)', ({ df }) => df.k.value_counts({ ascending: true }))
each('df.k.value_counts(sort=False)', ({ df }) => df.k.value_counts({ sort: false }))
each('df.to_dict()', ({ df }) => df.to_dict())
each("df.to_dict('records')", ({ df }) => df.to_dict('records'))
each("df.to_dict('list')", ({ df }) => df.to_dict('list'))
each("df.to_dict('split')", ({ df }) => df.to_dict('split'))
each("df.to_dict('tight')", ({ df }) => df.to_dict('tight'))
each("df.to_dict('index')", ({ df }) => df.to_dict('index'))
each("df.to_dict('series')", ({ df }) => df.to_dict('series'))
each('df.values', ({ df }) => df.values)
each('df.f.to_numpy(na_value=0)', ({ df }) => df.f.to_numpy({ na_value: 0 }))
each('list(df)', ({ df }) => [...df])
each('list(df.iterrows())', ({ df }) => [...df.iterrows()])
each('list(df.itertuples())', ({ df }) => [...df.itertuples()])
each('list(df.items())', ({ df }) => [...df.items()])
each('list(df.f.items())', ({ df }) => [...df.f.items()])

same("pd.Series([1e16, 1e15, 1.5e-5, 0.0001, -1e-7, 1.5e300, 123456789.125, np.inf]).astype('str')", () =>
  pd
    .Series([1e16, 1000000000000000.0, 1.5e-5, 0.0001, -1e-7, 1.5e300, 123456789.125, Number.POSITIVE_INFINITY])
    .astype('str'),
)
same("pd.Series([' 12 ', '+3', '-4']).astype('int64')", () => pd.Series([' 12 ', '+3', '-4']).astype('int64'))
same("pd.Series(['1.5']).astype('int64')", () => pd.Series(['1.5']).astype('int64'))
same("df.astype({'zz': 'str'})", ({ df }) => df.astype({ zz: 'str' }))
same("df.i.astype('nonsense')", ({ df }) => df.i.astype('nonsense'))
same("df.s.astype('int64', errors='ignore')", ({ df }) => df.s.astype('int64', { errors: 'ignore' }))
same("df.sort_values('zz')", ({ df }) => df.sort_values('zz'))
same("df.sort_values(['i', 'f'], ascending=[True])", ({ df }) => df.sort_values(['i', 'f'], { ascending: [true] }))
same("df.dropna(subset=['zz'])", ({ df }) => df.dropna({ subset: ['zz'] }))
same("df.drop_duplicates('zz')", ({ df }) => df.drop_duplicates('zz'))
same("df.i.isin('abc')", ({ df }) => df.i.isin('abc'))
same('df.f.fillna([1])', ({ df }) => df.f.fillna([1]))
same('df.i.where(df.i)', ({ df }) => df.i.where(df.i))
same('df.fillna({"f": 0}, inplace=True); df', ({ df }) => {
  df.fillna({ f: 0 }, { inplace: true })
  return df
})
same('df.dropna(inplace=True); df', ({ df }) => {
  df.dropna({ inplace: true })
  return df
})
same("df.sort_values('f', inplace=True, kind='stable')", ({ df }) =>
  df.sort_values('f', { inplace: true, kind: 'stable' }),
)
same('df.i.head(1).item()', ({ df }) => df.i.head(1).item())
same('[df.keys(), df.i.keys(), df.axes, df.i.to_list(), df.copy()]', ({ df }) => [
  df.keys(),
  df.i.keys(),
  df.axes,
  df.i.to_list(),
  df.copy(),
])
same(
  '[pd.isna(None), pd.notna(1), pd.isnull(df.f), pd.notnull(df), pd.unique(df.k), pd.factorize(df.k, sort=True)]',
  ({ df }) => [
    pd.isna(null),
    pd.notna(1),
    pd.isnull(df.f),
    pd.notnull(df),
    pd.unique(df.k),
    pd.factorize(df.k, { sort: true }),
  ],
)
