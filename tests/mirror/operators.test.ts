import pd from '../../src/index.ts'
import { FRAMES, pick, SERIES, series } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const numbers = across('s', pick(SERIES, 'int64', 'int8', 'uint32', 'float64', 'float32', 'Int64', 'Float64'))
const dtypes = across('s', SERIES)
const same = mirror({
  df: FRAMES.gaps,
  a: series([1, 2, 3], { index: ['x', 'z', 'y'], name: 'n' }),
  b: series([10, 20, 30], { index: ['y', 'w', 'x'], name: 'n' }),
  m: SERIES.boolean,
  t: SERIES.str,
  c: SERIES.category,
})

numbers('s + 100', ({ s }) => s.add(100))
numbers('s - 3', ({ s }) => s.sub(3))
numbers('2 - s', ({ s }) => s.rsub(2))
numbers('s * s', ({ s }) => s.mul(s))
numbers('s * 1.5', ({ s }) => s.mul(1.5))
numbers('s / 4', ({ s }) => s.div(4))
numbers('s / s', ({ s }) => s.div(s))
numbers('7 / s', ({ s }) => s.rdiv(7))
numbers('s // 2', ({ s }) => s.floordiv(2))
numbers('s // s', ({ s }) => s.floordiv(s), {
  gaps: { float32: 'pandas widens float32 when it floor-divides by zero' },
})
numbers('s // 0', ({ s }) => s.floordiv(0), {
  gaps: { float32: 'pandas widens float32 when it floor-divides by zero' },
})
numbers('s % 5', ({ s }) => s.mod(5))
numbers('s % s', ({ s }) => s.mod(s))
numbers('s % 2.5', ({ s }) => s.mod(2.5))
numbers('s ** 2', ({ s }) => s.pow(2))
numbers('s ** 0.5', ({ s }) => s.pow(0.5))
numbers('-s', ({ s }) => s.neg())
numbers('s.abs()', ({ s }) => s.abs())
numbers('s.round(1)', ({ s }) => s.round(1))
numbers('s.round(-1)', ({ s }) => s.round(-1))
numbers('s > 0', ({ s }) => s.gt(0))
numbers('s == s', ({ s }) => s.eq(s))
numbers('s != 3', ({ s }) => s.ne(3))
numbers('s <= 1.5', ({ s }) => s.le(1.5))
numbers('s + np.nan', ({ s }) => s.add(Number.NaN))
numbers("s == 'a'", ({ s }) => s.eq('a'))
numbers('s.add(s.head(3), fill_value=1)', ({ s }) => s.add(s.head(3), { fill_value: 1 }))

dtypes('s == s', ({ s }) => s.eq(s))
dtypes('s != None', ({ s }) => s.ne(null))
dtypes('s.isna()', ({ s }) => s.isna())
dtypes('s.notna()', ({ s }) => s.notna())

each('df.i + df.f', ({ df }) => df.i.add(df.f))
each('df.i // -2', ({ df }) => df.i.floordiv(-2))
each('df.i % -4', ({ df }) => df.i.mod(-4))
each('df.f // 0.1', ({ df }) => df.f.floordiv(0.1))
each('df.f % -0.3', ({ df }) => df.f.mod(-0.3))
each('df.i ** 11', ({ df }) => df.i.pow(11))
each('2 ** df.i.abs()', ({ df }) => df.i.abs().rpow(2))
each('df.b + df.i', ({ df }) => df.b.add(df.i))
each('df.b * 2.5', ({ df }) => df.b.mul(2.5))
each("df.s + '!' + df.k", ({ df }) => df.s.add('!').add(df.k))
each("df.s > 'a'", ({ df }) => df.s.gt('a'))
each('df.s == df.k', ({ df }) => df.s.eq(df.k))
each('(df.i > 0) & (df.f < 2) | ~df.b', ({ df }) => df.i.gt(0).and(df.f.lt(2)).or(df.b.not()))
each('df.b ^ (df.i > 0)', ({ df }) => df.b.xor(df.i.gt(0)))
each('df.i & 6', ({ df }) => df.i.and(6))
each("df[['i', 'f']] * 2", ({ df }) => df.get(['i', 'f']).mul(2))
each("df[['i', 'f']].sub(df.i, axis=0)", ({ df }) => df.get(['i', 'f']).sub(df.i, { axis: 0 }))
each("df[['i', 'f']] - df[['i', 'f']].mean()", ({ df }) => df.get(['i', 'f']).sub(df.get(['i', 'f']).mean()))
each("df[['i', 'f']] + df[['f']]", ({ df }) => df.get(['i', 'f']).add(df.get(['f'])))
each("df[['i', 'f']] * [1, 10]", ({ df }) => df.get(['i', 'f']).mul([1, 10]))
each("df[['i', 'f']].gt(1)", ({ df }) => df.get(['i', 'f']).gt(1))
each("df.round({'f': 1})", ({ df }) => df.round({ f: 1 }))
each('df.i + df.i[df.b]', ({ df }) => df.i.add(df.i[df.b]))
each('df.i.head(3) + df.f.tail(5)', ({ df }) => df.i.head(3).add(df.f.tail(5)))
each("df.i + df.i.sort_values(kind='stable')", ({ df }) => df.i.add(df.i.sort_values({ kind: 'stable' })))

same('a + b', ({ a, b }) => a.add(b))
same('a.add(b, fill_value=0)', ({ b, a }) => a.add(b, { fill_value: 0 }))
same('a.rdiv(b)', ({ b, a }) => a.rdiv(b))
same('a.gt(b)', ({ b, a }) => a.gt(b))
same('a + [1, 2, 3]', ({ a }) => a.add([1, 2, 3]))
same('a + [1, 2]', ({ a }) => a.add([1, 2]))
same('a.truediv(2).rtruediv(3).subtract(1).multiply(2).divide(4).rmul(3).radd(1)', ({ a }) =>
  a.truediv(2).rtruediv(3).subtract(1).multiply(2).divide(4).rmul(3).radd(1),
)
same('a.rfloordiv(7).rmod(5).rpow(2)', ({ a }) => a.rfloordiv(7).rmod(5).rpow(2))
same('a ** -1', ({ a }) => a.pow(-1))
same('m & True', ({ m }) => m.and(true))
same('m | m.head(5)', ({ m }) => m.or(m.head(5)))
same('~m', ({ m }) => m.not())
same('t * 2', ({ t }) => t.mul(2))
same('t - 1', ({ t }) => t.sub(1))
same('t + 1', ({ t }) => t.add(1))
same('t < 1', ({ t }) => t.lt(1))
same('df.i + df.s', ({ df }) => df.i.add(df.s))
same("df.i < 'a'", ({ df }) => df.i.lt('a'))
same('~df.f', ({ df }) => df.f.not())
same('df.b - df.b', ({ df }) => df.b.sub(df.b))
same("c == 'a'", ({ c }) => c.eq('a'))
same("c < 'b'", ({ c }) => c.lt('b'))
same('c + 1', ({ c }) => c.add(1))
same('pd.Series([9223372036854775807]) + 1', () => pd.Series([9223372036854775807n]).add(1))
same("pd.Series([1, 2], dtype='int8') + 1000", () => pd.Series([1, 2], { dtype: 'int8' }).add(1000))
same("pd.Series([1, 2.5], dtype='object') * 2", () => pd.Series([1, 2.5], { dtype: 'object' }).mul(2))
same('pd.Series([0.5, 1.5, 2.675, -0.5]).round()', () => pd.Series([0.5, 1.5, 2.675, -0.5]).round())
same('pd.Series([np.inf, -np.inf, 1.5]) // 2', () =>
  pd.Series([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 1.5]).floordiv(2),
)
same('(pd.Series([np.inf]) - np.inf).isna()', () =>
  pd.Series([Number.POSITIVE_INFINITY]).sub(Number.POSITIVE_INFINITY).isna(),
)
