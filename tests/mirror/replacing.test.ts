import pd, { np } from '../../src/index.ts'
import { FRAMES, SERIES, series } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const dtypes = across('s', SERIES)
const same = mirror({ df: FRAMES.gaps, s: series([1, 3, 3, 7]) })

dtypes('s.convert_dtypes()', ({ s }) => s.convert_dtypes())
dtypes("s.astype('object').infer_objects()", ({ s }) => s.astype('object').infer_objects())
dtypes("s.dropna().argsort(kind='stable')", ({ s }) => s.dropna().argsort())

each('df.replace(3, 30)', ({ df }) => df.replace(3, 30))
each("df.replace({'b': 'B', 'pear': 'fig'})", ({ df }) => df.replace({ b: 'B', pear: 'fig' }))
each("df.replace([3, 'a'], np.nan)", ({ df }) => df.replace([3, 'a'], Number.NaN))
each("df.replace({'k': {'a': 'x'}, 'i': {0: -1}})", ({ df }) => df.replace({ k: { a: 'x' }, i: new Map([[0, -1]]) }))
each('df.i.replace([3, 0], [0, 3])', ({ df }) => df.i.replace([3, 0], [0, 3]))
each('df.i.replace(3, 0.5)', ({ df }) => df.i.replace(3, 0.5))
each('df.f.replace(np.nan, 0)', ({ df }) => df.f.replace(Number.NaN, 0))
each("df.replace('[aeiou]', '_', regex=True)", ({ df }) => df.replace('[aeiou]', '_', { regex: true }))
each("df.s.replace('^\\\\s*$', np.nan, regex=True)", ({ df }) => df.s.replace('^\\s*$', Number.NaN, { regex: true }))
each('df.convert_dtypes()', ({ df }) => df.convert_dtypes())

same("df.replace({'k': 'a', 'i': 3}, np.nan) ", ({ df }) => df.replace({ k: 'a', i: 3 }, Number.NaN))
same("df.k.replace({'a': 1, 'b': 2, 'c': 3})", ({ df }) => df.k.replace({ a: 1, b: 2, c: 3 }))
same("df.s.replace(regex={'(.) (.)': '\\\\2\\\\1'})", ({ df }) => df.s.replace({ regex: { '(.) (.)': '\\2\\1' } }))
same('df.i.replace([1, 2], [3])', ({ df }) => df.i.replace([1, 2], [3]))
same('df.i.replace(3)', ({ df }) => df.i.replace(3))
same('df.replace([np.inf, -np.inf], np.nan)', ({ df }) =>
  df.replace([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY], Number.NaN),
)
same('df.iloc[1].infer_objects()', ({ df }) => df.iloc(1).infer_objects())
same('df.T.T.infer_objects()', ({ df }) => df.T.T.infer_objects())
same("pd.DataFrame.from_dict({'a': [1], 'b': ['x']})", () => pd.DataFrame.from_dict({ a: [1], b: ['x'] }))
same("pd.DataFrame.from_dict({'r': [1, 2], 's': [3, 4]}, orient='index', columns=['a', 'b'])", () =>
  pd.DataFrame.from_dict({ r: [1, 2], s: [3, 4] }, { orient: 'index', columns: ['a', 'b'] }),
)
same("pd.DataFrame.from_dict({'r': {'a': 1}, 's': {'b': 2}}, orient='index')", () =>
  pd.DataFrame.from_dict({ r: { a: 1 }, s: { b: 2 } }, { orient: 'index' }),
)
same("pd.DataFrame.from_dict(df.set_index('k').to_dict('tight'), orient='tight')", ({ df }) =>
  pd.DataFrame.from_dict(df.set_index('k').to_dict('tight'), { orient: 'tight' }),
)
same("pd.DataFrame.from_records([(1, 'a', 2), (2, 'b', 3)], columns=['n', 't', 'z'], index='n', exclude=['z'])", () =>
  pd.DataFrame.from_records(
    [
      [1, 'a', 2],
      [2, 'b', 3],
    ],
    { columns: ['n', 't', 'z'], index: 'n', exclude: ['z'] },
  ),
)
same('pd.Series(pd.array([1, None]))', () => pd.Series(pd.array([1, null])))
same(
  "[s.searchsorted(3), s.searchsorted([0, 3, 9], side='right'), s.divmod(2), s.rdivmod(10), s.index.argsort(), s.index.searchsorted(2)]",
  ({ s }) => [
    s.searchsorted(3),
    s.searchsorted([0, 3, 9], { side: 'right' }),
    s.divmod(2),
    s.rdivmod(10),
    s.index.argsort(),
    s.index.searchsorted(2),
  ],
)
same('s.apply(np.sqrt)', ({ s }) => s.apply(np.sqrt))
same("df.groupby('k').f.agg(np.mean)", ({ df }) => df.groupby('k').f.agg(np.mean))
same(
  "[df.i.mask(df.b, 0), df.i.clip(0), df.f.interpolate(), df.f.ffill(), df.f.bfill(), df.i.set_axis(df.k), df.i.rename_axis('r'), df.i.add_prefix('p'), df.i.add_suffix('s')]",
  ({ df }) => [
    df.i.mask(df.b, 0),
    df.i.clip(0),
    df.f.interpolate(),
    df.f.ffill(),
    df.f.bfill(),
    df.i.set_axis(df.k),
    df.i.rename_axis('r'),
    df.i.add_prefix('p'),
    df.i.add_suffix('s'),
  ],
)
same(
  '[df.i.drop(0), df.i.dropna(), df.i.cummin(), df.i.pct_change(), df.i.round(), df.i.at[0], df.i.iat[1], df.i.empty, df.i.size, df.i.shape, df.i.ndim, df.i.axes, df.i.dtypes]',
  ({ df }) => [
    df.i.drop(0),
    df.i.dropna(),
    df.i.cummin(),
    df.i.pct_change(),
    df.i.round(),
    df.i.at(0),
    df.i.iat(1),
    df.i.empty,
    df.i.size,
    df.i.shape,
    df.i.ndim,
    df.i.axes,
    df.i.dtypes,
  ],
)
same(
  "t = df[['i', 'f']]; [t.abs(), t.rsub(1), t.radd(1), t.rmul(2), t.rdiv(1), t.rtruediv(1), t.truediv(2), t.divide(2), t.multiply(2), t.subtract(1), t.div(2), t.add(1)]",
  ({ df }) => {
    const t = df.get(['i', 'f'])
    return [
      t.abs(),
      t.rsub(1),
      t.radd(1),
      t.rmul(2),
      t.rdiv(1),
      t.rtruediv(1),
      t.truediv(2),
      t.divide(2),
      t.multiply(2),
      t.subtract(1),
      t.div(2),
      t.add(1),
    ]
  },
)
same(
  "t = df[['i', 'f']]; [t.floordiv(2), t.rfloordiv(2.5), t.mod(2), t.rmod(2.5), t.pow(2), t.rpow(0.5), t.eq(3), t.ne(3), t.lt(3), t.le(3), t.ge(3)]",
  ({ df }) => {
    const t = df.get(['i', 'f'])
    return [
      t.floordiv(2),
      t.rfloordiv(2.5),
      t.mod(2),
      t.rmod(2.5),
      t.pow(2),
      t.rpow(0.5),
      t.eq(3),
      t.ne(3),
      t.lt(3),
      t.le(3),
      t.ge(3),
    ]
  },
)
same(
  "t = df[['i', 'f']]; [t.prod(), t.var(), t.sem(), t.skew(), t.kurt(), t.cummax(), t.first_valid_index(), t.last_valid_index(), t.f.product(), t.f.kurtosis(), t.f.idxmin(), t.f.argmax()]",
  ({ df }) => {
    const t = df.get(['i', 'f'])
    return [
      t.prod(),
      t.var(),
      t.sem(),
      t.skew(),
      t.kurt(),
      t.cummax(),
      t.first_valid_index(),
      t.last_valid_index(),
      t.f.product(),
      t.f.kurtosis(),
      t.f.idxmin(),
      t.f.argmax(),
    ]
  },
)
same(
  "t = df[['i', 'f']]; [t.cumprod(), t.ewm(span=2).mean()]",
  ({ df }) => {
    const t = df.get(['i', 'f'])
    return [t.cumprod(), t.ewm({ span: 2 }).mean()]
  },
  { fallbacks: 4 },
)
same(
  "t = df.set_index(['k', 'b']).i; [t.droplevel(0), t.swaplevel(), t.reorder_levels([1, 0]), t.isnull(), t.notnull(), t.values]",
  ({ df }) => {
    const t = df.set_index(['k', 'b']).i
    return [t.droplevel(0), t.swaplevel(), t.reorder_levels([1, 0]), t.isnull(), t.notnull(), t.values]
  },
)
same(
  "x = pd.Index([3, 1, 3], name='n'); [x.isna(), x.notna(), x.isnull(), x.notnull(), x.dropna(), x.fillna(0), x.hasnans, x.is_unique, x.is_monotonic_increasing, x.is_monotonic_decreasing]",
  () => {
    const x = pd.Index([3, 1, 3], { name: 'n' })
    return [
      x.isna(),
      x.notna(),
      x.isnull(),
      x.notnull(),
      x.dropna(),
      x.fillna(0),
      x.hasnans,
      x.is_unique,
      x.is_monotonic_increasing,
      x.is_monotonic_decreasing,
    ]
  },
)
same(
  "x = pd.Index([3, 1, 3], name='n'); [x.min(), x.argmin(), x.argmax(), x.any(), x.all(), x.nunique(), x.drop_duplicates(), x.astype('float64'), x.where(x > 1, 0), x.repeat(2), x.round()]",
  () => {
    const x = pd.Index([3, 1, 3], { name: 'n' })
    return [
      x.min(),
      x.argmin(),
      x.argmax(),
      x.any(),
      x.all(),
      x.nunique(),
      x.drop_duplicates(),
      x.astype('float64'),
      x.where(x.gt(1), 0),
      x.repeat(2),
      x.round(),
    ]
  },
)
same(
  "x = pd.Index([3, 1, 3], name='n'); [x.shape, x.size, x.ndim, x.empty, x.copy(), x.values, x.to_numpy(), x.to_list(), x.factorize(), x.map({3: 'a', 1: 'b'}), x.infer_objects(), x.take([0]).item()]",
  () => {
    const x = pd.Index([3, 1, 3], { name: 'n' })
    return [
      x.shape,
      x.size,
      x.ndim,
      x.empty,
      x.copy(),
      x.values,
      x.to_numpy(),
      x.to_list(),
      x.factorize(),
      x.map(
        new Map([
          [3, 'a'],
          [1, 'b'],
        ]),
      ),
      x.infer_objects(),
      x.take([0]).item(),
    ]
  },
)
