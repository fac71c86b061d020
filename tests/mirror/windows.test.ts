import { FRAMES, frame, pick, SERIES, series } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const numbers = across('s', pick(SERIES, 'int64', 'int8', 'float64', 'float32', 'Int64', 'bool'))
const at = (...times) => times.map((time) => new Date(`2024-01-${time}Z`))
const TIMED = frame({
  t: at('01T00:00', '01T12:00', '02T00:00', '02T00:00', '05T00:00', '06T06:00'),
  k: ['a', 'b', 'a', 'a', 'b', 'a'],
  v: [1, 2, null, 4, 8, 16],
})
const LONG = series(Array.from({ length: 1300 }, (_, i) => (i % 17 === 0 ? null : ((i * 7919) % 1009) / 8 + 1e6)))
const same = mirror({
  timed: TIMED,
  long: LONG,
  s: series([null, 1, null, null, 4, 9, null], { index: [0, 1, 2, 5, 6, 10, 11] }),
})

numbers('s.cumsum()', ({ s }) => s.cumsum())
numbers('s.cumprod()', ({ s }) => s.cumprod(), { fallbacks: 1 })
numbers('s.cummax()', ({ s }) => s.cummax())
numbers('s.shift()', ({ s }) => s.shift())
numbers('s.diff()', ({ s }) => s.diff())
numbers('s.rank()', ({ s }) => s.rank())
numbers('s.rolling(2).sum()', ({ s }) => s.rolling(2).sum())

each("df[['i', 'f']].cumsum()", ({ df }) => df.get(['i', 'f']).cumsum())
each('df.f.cumsum(skipna=False)', ({ df }) => df.f.cumsum({ skipna: false }))
each('df.f.cumprod()', ({ df }) => df.f.cumprod(), { fallbacks: 1 })
each("df[['i', 'f']].cummin()", ({ df }) => df.get(['i', 'f']).cummin())
each("df[['i', 'f']].cumsum(axis=1)", ({ df }) => df.get(['i', 'f']).cumsum({ axis: 1 }))
each('df.shift(2)', ({ df }) => df.shift(2))
each('df.shift(-1)', ({ df }) => df.shift(-1))
each("df[['i', 'f']].shift(1, fill_value=0)", ({ df }) => df.get(['i', 'f']).shift(1, { fill_value: 0 }))
each("df[['i', 'f']].shift(axis=1)", ({ df }) => df.get(['i', 'f']).shift({ axis: 1 }), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df[['i', 'f']].diff(-2)", ({ df }) => df.get(['i', 'f']).diff(-2))
each("df[['i', 'f']].diff(axis=1)", ({ df }) => df.get(['i', 'f']).diff({ axis: 1 }), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df[['i', 'f']].pct_change()", ({ df }) => df.get(['i', 'f']).pct_change())
each('df.ffill()', ({ df }) => df.ffill())
each('df.bfill(limit=1)', ({ df }) => df.bfill({ limit: 1 }))
each("df.f.ffill(limit_area='inside')", ({ df }) => df.f.ffill({ limit_area: 'inside' }))
each("df[['i', 'f']].interpolate()", ({ df }) => df.get(['i', 'f']).interpolate())
each('df.rank()', ({ df }) => df.rank())
each("df.i.rank(method='dense', ascending=False)", ({ df }) => df.i.rank({ method: 'dense', ascending: false }))
each("df.f.rank(method='first', na_option='top', pct=True)", ({ df }) =>
  df.f.rank({ method: 'first', na_option: 'top', pct: true }),
)
each("df.i.rank(method='max', pct=True)", ({ df }) => df.i.rank({ method: 'max', pct: true }))
each("df[['i', 'f']].rank(axis=1)", ({ df }) => df.get(['i', 'f']).rank({ axis: 1 }))
each('[df.f.first_valid_index(), df.f.last_valid_index()]', ({ df }) => [
  df.f.first_valid_index(),
  df.f.last_valid_index(),
])
each('df[df.i.cumsum() > 0].i.cumsum()', ({ df }) => df[df.i.cumsum().gt(0)].i.cumsum())
each("df.sort_values('i', kind='stable').f.shift().sort_index(kind='stable')", ({ df }) =>
  df.sort_values('i', { kind: 'stable' }).f.shift().sort_index({ kind: 'stable' }),
)
each("df[['i', 'f']].rolling(3).mean()", ({ df }) => df.get(['i', 'f']).rolling(3).mean())
each("df[['i', 'f']].rolling(3, min_periods=1).sum()", ({ df }) =>
  df.get(['i', 'f']).rolling(3, { min_periods: 1 }).sum(),
)
each('df.f.rolling(2, min_periods=0).count()', ({ df }) => df.f.rolling(2, { min_periods: 0 }).count())
each('df.i.rolling(4, center=True, min_periods=2).max()', ({ df }) =>
  df.i.rolling(4, { center: true, min_periods: 2 }).max(),
)
each("df.i.rolling(2, closed='left').min()", ({ df }) => df.i.rolling(2, { closed: 'left' }).min())
each('df.f.rolling(4, min_periods=2).std()', ({ df }) => df.f.rolling(4, { min_periods: 2 }).std())
each('df.i.rolling(3).median()', ({ df }) => df.i.rolling(3).median())
each('df.i.rolling(4).quantile(0.3)', ({ df }) => df.i.rolling(4).quantile(0.3))
each('df.i.rolling(4).skew()', ({ df }) => df.i.rolling(4).skew())
each('df.i.rolling(5).kurt()', ({ df }) => df.i.rolling(5).kurt())
each('df.i.rolling(3).rank()', ({ df }) => df.i.rolling(3).rank())
each('df.i.rolling(3).var()', ({ df }) => df.i.rolling(3).var())
each('df.i.rolling(3).sem()', ({ df }) => df.i.rolling(3).sem())
each('df.f.rolling(3, min_periods=1).first()', ({ df }) => df.f.rolling(3, { min_periods: 1 }).first())
each('df.f.rolling(3, min_periods=1).last()', ({ df }) => df.f.rolling(3, { min_periods: 1 }).last())
each('df.i.rolling(3).nunique()', ({ df }) => df.i.rolling(3).nunique())
each('df.i.rolling(4, min_periods=2).cov(df.f)', ({ df }) => df.i.rolling(4, { min_periods: 2 }).cov(df.f))
each('df.i.rolling(3).corr(df.i ** 2)', ({ df }) => df.i.rolling(3).corr(df.i.pow(2)))
each(
  'df.i.rolling(2).apply(lambda x: x.max() - x.min())',
  ({ df }) => df.i.rolling(2).apply((x) => x.max() - x.min()),
  { fallbacks: 1 },
)
each("df.i.rolling(2).agg(['sum', 'mean'])", ({ df }) => df.i.rolling(2).agg(['sum', 'mean']))
each("df.rolling(2)[['i', 'f']].aggregate({'i': 'sum', 'f': 'max'})", ({ df }) =>
  df.rolling(2).get(['i', 'f']).aggregate({ i: 'sum', f: 'max' }),
)
each('df.rolling(2).sum()', ({ df }) => df.rolling(2).sum(), {
  gaps: { empty: 'pandas checks no dtype when there are no rows' },
})
each("df[['i', 'f']].expanding().mean()", ({ df }) => df.get(['i', 'f']).expanding().mean())
each('df.f.expanding(2).std()', ({ df }) => df.f.expanding(2).std())
each('df.f.ewm(span=3).mean()', ({ df }) => df.f.ewm({ span: 3 }).mean(), { fallbacks: 1 })
each('df.f.ewm(alpha=0.3, adjust=False).mean()', ({ df }) => df.f.ewm({ alpha: 0.3, adjust: false }).mean(), {
  fallbacks: 1,
})
each(
  'df.f.ewm(halflife=2, ignore_na=True, min_periods=2).std()',
  ({ df }) => df.f.ewm({ halflife: 2, ignore_na: true, min_periods: 2 }).std(),
  { fallbacks: 1 },
)
each('df.i.ewm(com=1, adjust=False).var()', ({ df }) => df.i.ewm({ com: 1, adjust: false }).var(), { fallbacks: 1 })
each('df.f.ewm(com=2).sum()', ({ df }) => df.f.ewm({ com: 2 }).sum(), { fallbacks: 1 })
each("df.groupby('k').i.cumsum()", ({ df }) => df.groupby('k').i.cumsum())
each("df.groupby('k')[['i', 'f']].cummax()", ({ df }) => df.groupby('k').get(['i', 'f']).cummax())
each("df.groupby('k').f.cummin()", ({ df }) => df.groupby('k').f.cummin())
each("df.groupby('k').i.cumprod()", ({ df }) => df.groupby('k').i.cumprod(), {
  gaps: {
    gaps: 'pandas multiplies as floats here, and so prints -0.0',
    'unsorted labels': 'pandas multiplies as floats here, and so prints -0.0',
    parquet: 'pandas multiplies as floats here, and so prints -0.0',
  },
  fallbacks: 1,
})
each("df.groupby('k').shift()", ({ df }) => df.groupby('k').shift())
each("df.groupby('k').i.diff()", ({ df }) => df.groupby('k').i.diff(), {
  gaps: { empty: 'pandas picks another dtype when there are no rows' },
})
each("df.groupby('k').i.pct_change()", ({ df }) => df.groupby('k').i.pct_change())
each("df.groupby('b').f.ffill()", ({ df }) => df.groupby('b').f.ffill())
each("df.groupby('b').bfill()", ({ df }) => df.groupby('b').bfill())
each("df.groupby('k').i.rank(method='min')", ({ df }) => df.groupby('k').i.rank({ method: 'min' }))
each("df.groupby('k').i.rolling(2).sum()", ({ df }) => df.groupby('k').i.rolling(2).sum())
each("df.groupby('b').f.expanding().max()", ({ df }) => df.groupby('b').f.expanding().max())
each("df.groupby('b').i.ewm(span=2).mean()", ({ df }) => df.groupby('b').i.ewm({ span: 2 }).mean(), { fallbacks: 1 })

same('s.interpolate(limit=1)', ({ s }) => s.interpolate({ limit: 1 }))
same("s.interpolate(limit_direction='both')", ({ s }) => s.interpolate({ limit_direction: 'both' }))
same("s.interpolate(method='index', limit_area='inside')", ({ s }) =>
  s.interpolate({ method: 'index', limit_area: 'inside' }),
)
same("s.interpolate(method='nearest')", ({ s }) => s.interpolate({ method: 'nearest' }))
same('s.rolling(3, step=2, min_periods=1).sum()', ({ s }) => s.rolling(3, { step: 2, min_periods: 1 }).sum())
same(
  's.rolling(2).apply(lambda x: x[0] * 10, raw=True)',
  ({ s }) => s.rolling(2).apply((x) => x[0] * 10, { raw: true }),
  { fallbacks: 1 },
)
same('s.rolling(2, min_periods=3)', ({ s }) => s.rolling(2, { min_periods: 3 }))
same('s.rolling(-1)', ({ s }) => s.rolling(-1))
same('s.ewm()', ({ s }) => s.ewm())
same('s.ewm(span=0.5)', ({ s }) => s.ewm({ span: 0.5 }))
same('s.ewm(span=3).cov(s ** 2)', ({ s }) => s.ewm({ span: 3 }).cov(s.pow(2)), { fallbacks: 1 })
same('s.ewm(span=3).corr(s ** 2)', ({ s }) => s.ewm({ span: 3 }).corr(s.pow(2)), { fallbacks: 1 })
same("s.ewm(span=3).agg(['mean', 'std'])", ({ s }) => s.ewm({ span: 3 }).agg(['mean', 'std']), { fallbacks: 2 })
same("s.ewm(span=3).aggregate('mean')", ({ s }) => s.ewm({ span: 3 }).aggregate('mean'), { fallbacks: 1 })
same(
  '[s.expanding().sum(), s.expanding().count(), s.expanding().min(), s.expanding().median(), s.expanding().var(), s.expanding().sem()]',
  ({ s }) => [
    s.expanding().sum(),
    s.expanding().count(),
    s.expanding().min(),
    s.expanding().median(),
    s.expanding().var(),
    s.expanding().sem(),
  ],
)
same(
  '[s.expanding().quantile(0.25), s.expanding().rank(), s.expanding().skew(), s.expanding().kurt(), s.expanding().nunique()]',
  ({ s }) => [
    s.expanding().quantile(0.25),
    s.expanding().rank(),
    s.expanding().skew(),
    s.expanding().kurt(),
    s.expanding().nunique(),
  ],
)
same(
  "[s.expanding().first(), s.expanding().last(), s.expanding().cov(s * 2), s.expanding().corr(s ** 2), s.expanding().agg(['max']), s.expanding().aggregate('sum')]",
  ({ s }) => [
    s.expanding().first(),
    s.expanding().last(),
    s.expanding().cov(s.mul(2)),
    s.expanding().corr(s.pow(2)),
    s.expanding().agg(['max']),
    s.expanding().aggregate('sum'),
  ],
)
same('s.expanding().apply(lambda x: len(x))', ({ s }) => s.expanding().apply((x) => x.length), { fallbacks: 1 })
same('[s.expanding().pipe(lambda r: r.max()), s.rolling(2).pipe(lambda r: r.max())]', ({ s }) => [
  s.expanding().pipe((r) => r.max()),
  s.rolling(2).pipe((r) => r.max()),
])
same("timed.rolling('2D', on='t').v.sum()", ({ timed }) => timed.rolling('2D', { on: 't' }).v.sum())
same("timed.drop(columns='k').rolling('1D', on='t', closed='both').mean()", ({ timed }) =>
  timed.drop({ columns: 'k' }).rolling('1D', { on: 't', closed: 'both' }).mean(),
)
same("timed.set_index('t').v.rolling('36h', closed='left').count()", ({ timed }) =>
  timed.set_index('t').v.rolling('36h', { closed: 'left' }).count(),
)
same("timed.set_index('t').groupby('k').v.rolling('3D').max()", ({ timed }) =>
  timed.set_index('t').groupby('k').v.rolling('3D').max(),
)
same("timed.set_index('t').v.iloc[[1, 0, 2]].rolling('1D').sum()", ({ timed }) =>
  timed.set_index('t').v.iloc([1, 0, 2]).rolling('1D').sum(),
)
same("timed.set_index('t').v.shift(2, freq='D')", ({ timed }) => timed.set_index('t').v.shift(2, { freq: 'D' }))
same("timed.set_index('t').v.interpolate(method='time')", ({ timed }) =>
  timed.set_index('t').v.interpolate({ method: 'time' }),
)
same('timed.t.diff()', ({ timed }) => timed.t.diff())
same(
  "timed.v.ewm(halflife='2 days', times=timed.t).mean()",
  ({ timed }) => timed.v.ewm({ halflife: '2 days', times: timed.t }).mean(),
  { fallbacks: 1 },
)
same("timed[['v']].assign(w=timed.v ** 2).rolling(3, min_periods=2).cov()", ({ timed }) =>
  timed
    .get(['v'])
    .assign({ w: timed.v.pow(2) })
    .rolling(3, { min_periods: 2 })
    .cov(),
)
same(
  '[long.rolling(500, min_periods=10).sum(), long.rolling(500, min_periods=10).mean(), long.rolling(450, min_periods=0).count()]',
  ({ long }) => [
    long.rolling(500, { min_periods: 10 }).sum(),
    long.rolling(500, { min_periods: 10 }).mean(),
    long.rolling(450, { min_periods: 0 }).count(),
  ],
)
same(
  '[long.rolling(500, min_periods=10).min(), long.rolling(500, min_periods=400).max(), (long - 1000000).rolling(500, min_periods=10).std()]',
  ({ long }) => [
    long.rolling(500, { min_periods: 10 }).min(),
    long.rolling(500, { min_periods: 400 }).max(),
    long.sub(1000000).rolling(500, { min_periods: 10 }).std(),
  ],
)
