import pd from '../../src/index.ts'
import { FRAMES, series } from '../harness/fixtures.ts'
import { mirror } from '../harness/mirror.ts'
import { tmp } from '../harness/oracle.ts'

const same = mirror({ df: FRAMES.plain, gaps: FRAMES.parquet, flat: series([2.5, 2.5, 2.5, 2.5, 2.5]) })
same('[flat.skew(), flat.kurt(), flat.rolling(4).skew()]', ({ flat }) => [
  flat.skew(),
  flat.kurt(),
  flat.rolling(4).skew(),
])
same("t = pd.DataFrame({'a': [9007199254740993, 5]}); t.combine_first(t)", () => {
  const t = pd.DataFrame({ a: [9007199254740993n, 5] })
  return t.combine_first(t)
})
same("df.set_index(['k', 'b']).assign(z=df.i)", ({ df }) => df.set_index(['k', 'b']).assign({ z: df.i }))
same("df.assign(z=df.set_index(['k', 's']).i)", ({ df }) => df.assign({ z: df.set_index(['k', 's']).i }))
same('pd.Series([1], index=[False]).reindex([2, 0])', () => pd.Series([1], { index: [false] }).reindex([2, 0]))
same("pd.concat([df.set_index('k').i, df.set_index('s').i], axis=1)", ({ df }) =>
  pd.concat([df.set_index('k').i, df.set_index('s').i], { axis: 1 }),
)
same("pd.concat([df, df.set_index(['k', 'b'])], keys=['a', 'b'])", ({ df }) =>
  pd.concat([df, df.set_index(['k', 'b'])], { keys: ['a', 'b'] }),
)
same(
  "df.groupby(['b', pd.cut(df.i, [-10, 0, 4, 20], labels=['low', 'mid', 'high'])])[['f']].sum().unstack().sort_index(axis=1)",
  ({ df }) =>
    df
      .groupby(['b', pd.cut(df.i, [-10, 0, 4, 20], { labels: ['low', 'mid', 'high'] })])
      .get(['f'])
      .sum()
      .unstack()
      .sort_index({ axis: 1 }),
)
same('pd.Series([True, None, False]).value_counts().reset_index()', () =>
  pd.Series([true, null, false]).value_counts().reset_index(),
)
same("pd.Series([1, 2, 3, 4], index=pd.date_range('2024-01-01', periods=4, freq='MS')).iloc[3:0:-1]", () =>
  pd.Series([1, 2, 3, 4], { index: pd.date_range('2024-01-01', { periods: 4, freq: 'MS' }) }).iloc(pd.slice(3, 0, -1)),
)
same('df[1:3]', ({ df }) => df[pd.slice(1, 3)])
same('df.i[-2:]', ({ df }) => df.i[pd.slice(-2)])
same('df.index[1:3]', ({ df }) => df.index[pd.slice(1, 3)])
same('(df.i - df.i.mean()) / df.i.std()', ({ df }) => df.i.sub(df.i.mean()).div(df.i.std()))
same('[df.i * 9007199254740991, df.i * 0, df.f / 0, df.i >= df.f]', ({ df }) => [
  df.i.mul(9007199254740991),
  df.i.mul(0),
  df.f.div(0),
  df.i.ge(df.f),
])
same("df.to_csv(tmp + '/sliced.csv', index=False); pd.read_csv(tmp + '/sliced.csv').iloc[3:5]", () =>
  pd.read_csv(`${tmp}/sliced.csv`).iloc(pd.slice(3, 5)),
)
same(
  '[df.values.shape, df.i.values.size, df.k.unique().shape, df.f.values.mean(), df.i.values.min(), df[["i", "f"]].values.max(), gaps.f.values.sum()]',
  ({ df, gaps }) => [
    df.values.shape,
    df.i.values.size,
    df.k.unique().shape,
    df.f.values.mean(),
    df.i.values.min(),
    df.get(['i', 'f']).values.max(),
    gaps.f.values.sum(),
  ],
)
