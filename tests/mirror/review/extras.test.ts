import pd, { np } from '../../../src/index.ts'
import { FRAMES, fixture, pick, SERIES } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'

const each = across('df', FRAMES)
const some = across('df', pick(FRAMES, 'plain', 'gaps', 'unsorted labels', 'duplicate labels', 'parquet'))
const eachSeries = across('s', SERIES)
const same = mirror({
  df: FRAMES.plain,
  ts: fixture(
    "pd.Series([1, 2, 3, 4], index=pd.to_datetime(['2024-01-05', '2024-01-01', '2024-01-02', '2024-01-01']))",
    () => pd.Series([1, 2, 3, 4], { index: pd.to_datetime(['2024-01-05', '2024-01-01', '2024-01-02', '2024-01-01']) }),
  ),
})

each("df.assign(z=pd.col('i') * 2 + pd.col('f'), y=pd.col('z') > 1)", ({ df }) =>
  df.assign({ z: pd.col('i').mul(2).add(pd.col('f')), y: pd.col('z').gt(1) }),
)
each("df.loc[(pd.col('i') > 0) & pd.col('k').isin(['a', 'b'])]", ({ df }) =>
  df.loc(
    pd
      .col('i')
      .gt(0)
      .and(pd.col('k').isin(['a', 'b'])),
  ),
)
each("df.assign(z=pd.col('s').str.upper(), y=np.abs(pd.col('f')))", ({ df }) =>
  df.assign({ z: pd.col('s').str.upper(), y: np.abs(pd.col('f')) }),
)
each('df.isetitem(1, df.s); df', ({ df }) => {
  df.isetitem(1, df.s)
  return df
})
each('df.isetitem(-1, 0); df', ({ df }) => {
  df.isetitem(-1, 0)
  return df
})
each('df.assign(z=df.f.array)', ({ df }) => df.assign({ z: df.f.array }))
some("df[['i', 'f']].shift([0, 1, -2])", ({ df }) => df.get(['i', 'f']).shift([0, 1, -2]))
some("df.f.shift([1, 2], suffix='_lag')", ({ df }) => df.f.shift([1, 2], { suffix: '_lag' }))

some("df.groupby('k').take([0])", ({ df }) => df.groupby('k').take([0]))
some("df.groupby('k').f.take([-1, 0, 0])", ({ df }) => df.groupby('k').f.take([-1, 0, 0]))
some("df.groupby('k', sort=False).take([-1])", ({ df }) => df.groupby('k', { sort: false }).take([-1]))
some("df.groupby('k', group_keys=False).take([0])", ({ df }) => df.groupby('k', { group_keys: false }).take([0]))
some("df.groupby('k', as_index=False).take([0])", ({ df }) => df.groupby('k', { as_index: false }).take([0]))
some("df.groupby('k').take([5])", ({ df }) => df.groupby('k').take([5]))
some("df.set_index('i').index.diff()", ({ df }) => df.set_index('i').index.diff())
some("df.set_index('f').index.diff(-2)", ({ df }) => df.set_index('f').index.diff(-2))
some("df.set_index('i').index.putmask(df.b, 99)", ({ df }) => df.set_index('i').index.putmask(df.b, 99))
some("df.set_index(['k', 'i']).index.sortlevel(1)[0]", ({ df }) => df.set_index(['k', 'i']).index.sortlevel(1)[0])
some("df.set_index(['k', 'i']).index.sortlevel(0, ascending=False)[1].tolist()", ({ df }) =>
  df.set_index(['k', 'i']).index.sortlevel(0, { ascending: false })[1].tolist(),
)
some("df.set_index('i').index.sortlevel()[0]", ({ df }) => df.set_index('i').index.sortlevel()[0])
some('df.index.T', ({ df }) => df.index.T)
some('pd.cut(df.f, pd.IntervalIndex.from_tuples([(1, 4), (-3, 0)]))', ({ df }) =>
  pd.cut(
    df.f,
    pd.IntervalIndex.from_tuples([
      [1, 4],
      [-3, 0],
    ]),
  ),
)
some("pd.cut(df.i, pd.IntervalIndex.from_breaks([-7, 0.5, 12], closed='left'))", ({ df }) =>
  pd.cut(df.i, pd.IntervalIndex.from_breaks([-7, 0.5, 12], { closed: 'left' })),
)

eachSeries('s.array.tolist()', ({ s }) => s.array.tolist())

eachSeries(
  '[pd.api.types.is_numeric_dtype(s), pd.api.types.is_integer_dtype(s), pd.api.types.is_float_dtype(s), pd.api.types.is_bool_dtype(s)]',
  ({ s }) => [
    pd.api.types.is_numeric_dtype(s),
    pd.api.types.is_integer_dtype(s),
    pd.api.types.is_float_dtype(s),
    pd.api.types.is_bool_dtype(s),
  ],
)
eachSeries(
  '[pd.api.types.is_string_dtype(s), pd.api.types.is_object_dtype(s), pd.api.types.is_datetime64_any_dtype(s), pd.api.types.is_timedelta64_dtype(s)]',
  ({ s }) => [
    pd.api.types.is_string_dtype(s),
    pd.api.types.is_object_dtype(s),
    pd.api.types.is_datetime64_any_dtype(s),
    pd.api.types.is_timedelta64_dtype(s),
  ],
)
eachSeries(
  '[pd.api.types.is_numeric_dtype(s.dtype), pd.api.types.is_datetime64_any_dtype(s.dtype), pd.api.types.is_string_dtype(s.dtype)]',
  ({ s }) => [
    pd.api.types.is_numeric_dtype(s.dtype),
    pd.api.types.is_datetime64_any_dtype(s.dtype),
    pd.api.types.is_string_dtype(s.dtype),
  ],
)

same('df.assign(z=np.where(df.i > 0, df.i, 0))', ({ df }) =>
  df.assign({ z: np.where(pd.col('i').gt(0), pd.col('i'), 0) }),
)
same("df.assign(z=pd.col('nope')) ", ({ df }) => df.assign({ z: pd.col('nope') }), {
  gap: 'pandas words the error for pd.col in its own way',
})
same('df.isetitem(9, 0)', ({ df }) => df.isetitem(9, 0))
same('df.f.shift([])', ({ df }) => df.f.shift([]))
same("df.f.shift(1, suffix='x')", ({ df }) => df.f.shift(1, { suffix: 'x' }))
same("df.groupby('k')[['i', 'f']].shift([1, 2])", ({ df }) => df.groupby('k').get(['i', 'f']).shift([1, 2]))
same(
  "[df.groupby('k').ndim, df.groupby('k').f.ndim, df.rolling(2).ndim, df.f.expanding().ndim, df.f.ewm(span=2).ndim, ts.resample('D').ndim]",
  ({ df, ts }) => [
    df.groupby('k').ndim,
    df.groupby('k').f.ndim,
    df.rolling(2).ndim,
    df.f.expanding().ndim,
    df.f.ewm({ span: 2 }).ndim,
    ts.resample('D').ndim,
  ],
)
same("ts.resample('D').indices", ({ ts }) => ts.resample('D').indices)
same("ts.index.shift(2, 'h')", ({ ts }) => ts.index.shift(2, 'h'))
same('ts.index.shift()', ({ ts }) => ts.index.shift())
same("pd.date_range('2024-01-31', periods=3, freq='ME').shift(-1)", () =>
  pd.date_range('2024-01-31', { periods: 3, freq: 'ME' }).shift(-1),
)
same("pd.period_range('2024-01', periods=3, freq='M').shift(2)", () =>
  pd.period_range('2024-01', { periods: 3, freq: 'M' }).shift(2),
)
same('ts.index.diff()', ({ ts }) => ts.index.diff())
same(
  "[pd.Index([1, 2]).identical(pd.Index([1, 2])), pd.Index([1, 2]).identical(pd.Index([1, 2], name='a')), pd.Index([1, 2]).identical(pd.Index([2, 1]))]",
  () => [
    pd.Index([1, 2]).identical(pd.Index([1, 2])),
    pd.Index([1, 2]).identical(pd.Index([1, 2], { name: 'a' })),
    pd.Index([1, 2]).identical(pd.Index([2, 1])),
  ],
)
same('[pd.Index([1, 5, 9]).asof(6), pd.Index([1, 5, 9]).asof(5), pd.Index([1, 5, 9]).asof(0)]', () => [
  pd.Index([1, 5, 9]).asof(6),
  pd.Index([1, 5, 9]).asof(5),
  pd.Index([1, 5, 9]).asof(0),
])
same("ts.sort_index().index.unique().asof('2024-01-03')", ({ ts }) => ts.sort_index().index.unique().asof('2024-01-03'))
same('pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3]))', () => pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3])))
same("pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3]), how='outer')", () =>
  pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3]), { how: 'outer' }),
)
same("pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3]), how='inner')", () =>
  pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3]), { how: 'inner' }),
)
same("pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3]), how='right', sort=True)", () =>
  pd.Index([3, 1, 2]).join(pd.Index([2, 7, 3]), { how: 'right', sort: true }),
)
same("df.set_index(['k', 'i']).head(2).index.remove_unused_levels()", ({ df }) =>
  df.set_index(['k', 'i']).head(2).index.remove_unused_levels(),
)
same('pd.cut(df.f, 3).cat.categories.mid', ({ df }) => pd.cut(df.f, 3).cat.categories.mid)
same('pd.cut(df.i, [-10, 0, 15]).cat.categories.left', ({ df }) => pd.cut(df.i, [-10, 0, 15]).cat.categories.left)
same('pd.cut(df.f, [-10, 0.5, 15]).cat.categories.right', ({ df }) => pd.cut(df.f, [-10, 0.5, 15]).cat.categories.right)
same(
  "pd.cut(ts.index, pd.date_range('2023-12-31', periods=3, freq='3D')).categories.mid",
  ({ ts }) => pd.cut(ts.index, pd.date_range('2023-12-31', { periods: 3, freq: '3D' })).categories.mid,
)
same("pd.IntervalIndex.from_breaks([0, 1, 3], name='x')", () => pd.IntervalIndex.from_breaks([0, 1, 3], { name: 'x' }))
same('pd.cut(df.i, pd.IntervalIndex.from_tuples([(0, 4), (2, 6)]))', ({ df }) =>
  pd.cut(
    df.i,
    pd.IntervalIndex.from_tuples([
      [0, 4],
      [2, 6],
    ]),
  ),
)
same('pd.IntervalIndex.from_tuples([(4, 0)])', () => pd.IntervalIndex.from_tuples([[4, 0]]))

same("ts.resample('D').groups", ({ ts }) => ts.resample('D').groups)

each("df[['i', 'b']].to_records().tolist()", ({ df }) => df.get(['i', 'b']).to_records().tolist())
each("df.set_index(['i', 'b'])[['f']].to_records().tolist()", ({ df }) =>
  df.set_index(['i', 'b']).get(['f']).to_records().tolist(),
)
each("df[['i', 'f']].to_records(index=False).tolist()", ({ df }) =>
  df.get(['i', 'f']).to_records({ index: false }).tolist(),
)

each("df.select('s', 'i')", ({ df }) => df.select('s', 'i'))
each("df.select(['i', 'i'])", ({ df }) => df.select(['i', 'i']))
each("df.select('i', pd.col('i') * 2, z=pd.col('i') + 1, y=lambda d: d.z * 2)", ({ df }) =>
  df.select('i', pd.col('i').mul(2), { z: pd.col('i').add(1), y: (d) => d.z.mul(2) }),
)

same('df.select()', ({ df }) => df.select())
same("df.select('nope')", ({ df }) => df.select('nope'))

same('pd.Index([3, 1, 2]).shift(2)', () => pd.Index([3, 1, 2]).shift(2))
same('pd.Index([3, 1, 2]).asof(2)', () => pd.Index([3, 1, 2]).asof(2), {
  gap: 'pandas finds a label that is there even when the labels are not sorted',
})
