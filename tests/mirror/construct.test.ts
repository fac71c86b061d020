import pd from '../../src/index.ts'
import { FRAMES, SERIES } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const same = mirror()
const each = across('df', FRAMES)

each('df', ({ df }) => df)
each('df.f', ({ df }) => df.f)
each("df[['s', 'i']]", ({ df }) => df.get(['s', 'i']))
each('[df.shape, df.size, df.empty, len(df), df.ndim]', ({ df }) => [df.shape, df.size, df.empty, df.length, df.ndim])
each('[df.index, df.columns, df.dtypes]', ({ df }) => [df.index, df.columns, df.dtypes])
each("df.assign(n=1, t='x', g=lambda d: d.f, z=None)", ({ df }) => df.assign({ n: 1, t: 'x', g: (d) => d.f, z: null }))
each('df.assign(n=[1, 2, 3, 4, 5, 6, 7])', ({ df }) => df.assign({ n: [1, 2, 3, 4, 5, 6, 7] }))
across('s', SERIES)('[s, s.dtype, s.name]', ({ s }) => [s, s.dtype, s.name])

same('pd.DataFrame()', () => pd.DataFrame())
same("pd.DataFrame({'a': []})", () => pd.DataFrame({ a: [] }))
same("pd.DataFrame(columns=['a', 'b'])", () => pd.DataFrame(null, { columns: ['a', 'b'] }))
same("pd.DataFrame([{'a': 1, 'b': 'x'}, {'c': 2.5, 'a': 2}])", () =>
  pd.DataFrame([
    { a: 1, b: 'x' },
    { c: 2.5, a: 2 },
  ]),
)
same("pd.DataFrame([[1, 'x'], [2, None]])", () =>
  pd.DataFrame([
    [1, 'x'],
    [2, null],
  ]),
)
same(
  "pd.DataFrame([[1, 2]], index=['r'], columns=['a', 'b'])",
  () => new pd.DataFrame([[1, 2]], { index: ['r'], columns: ['a', 'b'] }),
)
same("pd.DataFrame([[1, 2]], columns=['a'])", () => pd.DataFrame([[1, 2]], { columns: ['a'] }))
same("pd.DataFrame({'a': [1, 2], 'b': [1]})", () => pd.DataFrame({ a: [1, 2], b: [1] }))
same("pd.DataFrame({'a': 1})", () => pd.DataFrame({ a: 1 }))
same("pd.DataFrame({'a': [1, 2], 'b': 'x'}, dtype='str')", () => pd.DataFrame({ a: [1, 2], b: 'x' }, { dtype: 'str' }))
same("pd.DataFrame(0, index=[1, 2], columns=['a'])", () => pd.DataFrame(0, { index: [1, 2], columns: ['a'] }))
same("pd.DataFrame({'a': {'y': 1, 'x': 2}, 'b': {'z': 3}})", () => pd.DataFrame({ a: { y: 1, x: 2 }, b: { z: 3 } }))
same("pd.DataFrame({'a': pd.Series([1, 2], [5, 3]), 'b': pd.Series([True], [4])})", () =>
  pd.DataFrame({ a: pd.Series([1, 2], [5, 3]), b: pd.Series([true], [4]) }),
)
same("pd.DataFrame([pd.Series({'a': 1}, name='r'), pd.Series({'b': 2}, name='s')])", () =>
  pd.DataFrame([pd.Series({ a: 1 }, { name: 'r' }), pd.Series({ b: 2 }, { name: 's' })]),
)
same("pd.DataFrame({'a': np.array([1, 2], 'float64'), 'b': np.array([1, 2], 'int16')})", () =>
  pd.DataFrame({ a: new Float64Array([1, 2]), b: new Int16Array([1, 2]) }),
)
same('pd.Series()', () => pd.Series())
same("pd.Series([1, 'a', 2.5, True, None])", () => pd.Series([1, 'a', 2.5, true, null]))
same('pd.Series([True, None])', () => pd.Series([true, null]))
same('pd.Series([2**53 + 1, -2**63])', () => pd.Series([2n ** 53n + 1n, -(2n ** 63n)]))
same('pd.Series([2**63, 1])', () => pd.Series([2n ** 63n, 1]))
same('pd.Series([[1, 2], [], None])', () => pd.Series([[1, 2], [], null]))
same("pd.Series({'b': 1, 'a': 2}, index=['a', 'c'])", () => pd.Series({ b: 1, a: 2 }, { index: ['a', 'c'] }))
same("pd.Series(5, index=['a', 'b'])", () => pd.Series(5, { index: ['a', 'b'] }))
same('pd.Series([1, 2], index=[1])', () => pd.Series([1, 2], { index: [1] }))
same("pd.Series(['1', '2'], dtype='int64')", () => pd.Series(['1', '2'], { dtype: 'int64' }))
same("pd.Series(['1', 'x'], dtype='float64')", () => pd.Series(['1', 'x'], { dtype: 'float64' }))
same("pd.Index([('a', 1), ('b', 2)])", () =>
  pd.Index([
    ['a', 1],
    ['b', 2],
  ]),
)
