import pd, { np } from '../../../src/index.ts'
import { FRAMES, pick, python, SERIES, series } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { argumentsOf } from './calls.ts'

const AWKWARD = [0.5, -2.5, 0, 1e-9, 3.3, 700, -1, null, Infinity, -Infinity]
const numbers = across('s', { awkward: series(AWKWARD, { name: 'x' }), ...pick(SERIES, 'int64', 'float32', 'Int64') })
const same = mirror({ df: FRAMES.gaps })

for (const name of 'log log2 log10 log1p exp exp2 expm1 sqrt cbrt fabs rint sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh radians degrees floor ceil trunc sign abs negative square isnan isfinite isinf round'.split(
  ' ',
)) {
  numbers(`np.${name}(s)`, ({ s }) => np[name](s))
  same(`np.${name}(np.array(${python(AWKWARD)}, dtype=float))`, () => np[name](AWKWARD))
}
for (const name of 'maximum minimum fmax fmin arctan2 hypot add subtract multiply divide power logical_and logical_or logical_xor'.split(
  ' ',
)) {
  same(`np.${name}(df.f, df.i)`, ({ df }) => np[name](df.f, df.i))
  same(`np.${name}(2, df.f)`, ({ df }) => np[name](2, df.f))
  same(`np.${name}([1.5, -3, np.nan], 2)`, () => np[name]([1.5, -3, np.nan], 2))
}
for (const name of ['mod', 'floor_divide'])
  same(`[np.${name}(df.i, 4), np.${name}([7.5, -7, 7], [2, 2, -2])]`, ({ df }) => [
    np[name](df.i, 4),
    np[name]([7.5, -7, 7], [2, 2, -2]),
  ])
same('np.maximum(df.i, 0)', ({ df }) => np.maximum(df.i, 0))
same('np.maximum(df.i, 0.5)', ({ df }) => np.maximum(df.i, 0.5))
same("np.log1p(df[['i', 'f']])", ({ df }) => np.log1p(df.get(['i', 'f'])))
same('np.sqrt(df.index)', ({ df }) => np.sqrt(df.index))
same('np.logical_not(df.i)', ({ df }) => np.logical_not(df.i))
same('np.isnan(df.s)', ({ df }) => np.isnan(df.s))
same('np.round(df.f, 1)', ({ df }) => np.round(df.f, 1))
same('np.round([2.675, 0.125, 1250.0], 2)', () => np.round([2.675, 0.125, 1250], 2))
same('np.clip(df.f, 0, 2)', ({ df }) => np.clip(df.f, 0, 2))
same('np.clip([1, 5, 9], None, 6)', () => np.clip([1, 5, 9], null, 6))
same('np.isclose(df.f, 0.1000001).tolist()', ({ df }) => np.isclose(df.f, 0.1000001).tolist())
same('np.isclose(df.f, df.f, equal_nan=True).tolist()', ({ df }) =>
  np.isclose(df.f, df.f, { equal_nan: true }).tolist(),
)
same('[np.isclose(1, 1.1, atol=0.2), np.isclose(1, 1.1)]', () => [
  np.isclose(1, 1.1, { atol: 0.2 }),
  np.isclose(1, 1.1),
])
same('np.nan_to_num(df.f / 0, posinf=9).tolist()', ({ df }) => np.nan_to_num(df.f.div(0), { posinf: 9 }).tolist())
same('[np.pi, np.e, np.inf, np.nan, np.sqrt(2)]', () => [np.pi, np.e, np.inf, np.nan, np.sqrt(2)])
same('df.i * np.float64(2)', ({ df }) => df.i.mul(np.float64(2)))

// NumPy gives an array where we give a Series, so these compare the column that it makes.
const frames = across('df', FRAMES)
const column = (py, build) => frames(`df.assign(r=${py})`, ({ df }) => df.assign({ r: build(df) }))
column('np.where(df.f > 0, df.i, -1)', (df) => np.where(df.f.gt(0), df.i, -1))
column('np.where(df.b, df.i, np.nan)', (df) => np.where(df.b, df.i, np.nan))
column("np.where(df.b, 'yes', 'no')", (df) => np.where(df.b, 'yes', 'no'))
column('np.select([df.i > 4, df.i > 0], [df.f, 1])', (df) => np.select([df.i.gt(4), df.i.gt(0)], [df.f, 1]))
same("df.assign(r=np.select([df.i > 4, df.i > 0], ['high', df.k], default='low'))", ({ df }) =>
  df.assign({ r: np.select([df.i.gt(4), df.i.gt(0)], ['high', df.k], { default: 'low' }) }),
)
same('df.assign(r=np.where(df.f, True, False))', ({ df }) => df.assign({ r: np.where(df.f, true, false) }))
same('df.assign(r=np.where(df.b, df.i.sort_values(), 0.5))', ({ df }) =>
  df.assign({ r: np.where(df.b, df.i.sort_values(), 0.5) }),
)
same('np.where([True, False], [1, 2], 0)', () => np.where([true, false], [1, 2], 0))
same('np.select([df.b], [1, 2])', ({ df }) => np.select([df.b], [1, 2]))

for (const name of 'sum prod mean median min max std var nansum nanmean nanmedian nanstd cumsum count_nonzero size'.split(
  ' ',
)) {
  same(`[np.${name}(df.f), np.${name}(df.i)]`, ({ df }) => [np[name](df.f), np[name](df.i)])
  same(`[np.${name}([1, 2.5, 4]), np.${name}([1, np.nan])]`, () => [np[name]([1, 2.5, 4]), np[name]([1, np.nan])])
}
same('[np.any(df.b), np.all(df.b), np.std(df.i, ddof=1)]', ({ df }) => [
  np.any(df.b),
  np.all(df.b),
  np.std(df.i, { ddof: 1 }),
])
same("np.mean(df[['i', 'f']], axis=1)", ({ df }) => np.mean(df.get(['i', 'f']), { axis: 1 }))
same('[np.percentile(df.i, [10, 90]), np.quantile(df.f, 0.5), np.nanpercentile(df.f, 25)]', ({ df }) => [
  np.percentile(df.i, [10, 90]),
  np.quantile(df.f, 0.5),
  np.nanpercentile(df.f, 25),
])
same('np.average(df.i, weights=df.i.abs())', ({ df }) => np.average(df.i, { weights: df.i.abs() }))
for (const args of [[4], [2, 9, 3], [0, 1, 0.1], [3, 0, -1]])
  same(`pd.Series(np.arange(${args}))`, () => pd.Series(np.arange(...args)))
for (const args of [
  [0, 4, 5],
  [0, 1, 3, { endpoint: false }],
  [2, 3, 1],
])
  same(`pd.Series(np.linspace(${argumentsOf(args)}))`, () => pd.Series(np.linspace(...args)))

const TEXTS = {
  whole: ['1', ' -2 ', '+3'],
  gaps: ['1', null],
  blank: ['1', ''],
  floats: ['1.5', '1e3', '.5', '-inf'],
  words: ['1', 'x'],
  spelled: ['nan', '1,000'],
  unsigned: ['18446744073709551615', '1'],
  round: ['1.0', '300'],
}
const texts = across('s', {
  ...Object.fromEntries(Object.entries(TEXTS).map(([name, values]) => [name, series(values, { name: 'n' })])),
  ...pick(SERIES, 'int64', 'float64', 'bool', 'Int64'),
  empty: series([], { dtype: 'str' }),
  string: series(['1', null], { dtype: 'string' }),
  category: series(['1', '2', '1'], { dtype: 'category' }),
  mixed: series([1, '2', 2.5, true]),
  objects: series([true, null]),
})
for (const keywords of [
  {},
  { errors: 'coerce' },
  { errors: 'coerce', downcast: 'integer' },
  { errors: 'coerce', downcast: 'float' },
])
  texts(`pd.to_numeric(s, ${argumentsOf([keywords])})`, ({ s }) => pd.to_numeric(s, keywords))
same("pd.to_numeric(df.i.abs(), downcast='unsigned')", ({ df }) => pd.to_numeric(df.i.abs(), { downcast: 'unsigned' }))
same("pd.to_numeric(pd.Series(['1', None]), dtype_backend='numpy_nullable')", () =>
  pd.to_numeric(pd.Series(['1', null]), { dtype_backend: 'numpy_nullable' }),
)
same("[pd.to_numeric('2.5'), pd.to_numeric(['1', '2']), pd.to_numeric(pd.Index(['3']))]", () => [
  pd.to_numeric('2.5'),
  pd.to_numeric(['1', '2']),
  pd.to_numeric(pd.Index(['3'])),
])
same('pd.to_numeric(df.s[df.i < 1])', ({ df }) => pd.to_numeric(df.s[df.i.lt(1)]))
same('pd.to_numeric(df)', ({ df }) => pd.to_numeric(df))
same("pd.to_numeric(df.i, errors='ignore')", ({ df }) => pd.to_numeric(df.i, { errors: 'ignore' }))
