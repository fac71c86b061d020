// The harness compares the print of every result, so these cases only need to build awkward things.
import pd from '../../../src/index.ts'
import { FRAMES, fixture, frame, fromParquet, python, SERIES, series } from '../../harness/fixtures.ts'
import { across } from '../../harness/mirror.ts'

const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i))
const columns = (count, make, name = (i) => `c${i}`) => Object.fromEntries(range(count, (i) => [name(i), make(i)]))
const time = (text) => new Date(`${text}Z`)

const VALUES = {
  ...SERIES,
  thirds: series([1 / 3, -200 / 3, null]),
  halves: series([0.0078125, 2.5, 0.0234375]),
  whole: series([1, 20, null]),
  tiny: series([1e-7, 1.5]),
  'large and long': series([12345678.912345, 1.5]),
  'large and short': series([123456789.5, 1.5]),
  huge: series([1e22, -1e300]),
  infinite: series([Infinity, -Infinity, 1.25, null]),
  'only gaps': series([null, null], { dtype: 'float64' }),
  'big integers': series([2n ** 63n - 1n, -5]),
  mixed: series([1, 'a', 2.5, -1 / 3, true, null]),
  'booleans with gaps': series([true, null, false]),
  'control characters': series(['a\tb', 'line\nbreak', ' lead', '']),
  'long text': series(['x'.repeat(49), 'y'.repeat(50), '😀'.repeat(70)]),
  string: series(['a', null], { dtype: 'string' }),
  'object text': series(['a', null], { dtype: 'object' }),
  'masked thirds': series([1 / 3, -1e10, null], { dtype: 'Float64' }),
  dates: series([time('2024-01-01T00:00:00'), null]),
  milliseconds: series([time('2024-01-01T00:00:00.250'), time('2024-01-01T00:00:00')]),
  'integer categories': series([10, -2, 10], { dtype: 'category' }),
  'float categories': series([1.5, null, 2.25], { dtype: 'category' }),
  'many categories': series(
    range(12, (i) => `category number ${i}`),
    { dtype: 'category' },
  ),
  '25 numbers': series(range(25, (i) => i ** 3)),
  '60 rows': series(range(60, (i) => i / 7)),
  '61 rows': series(range(61), { name: 'n' }),
  '150 words': series(range(150, (i) => `w${i}`)),
  '150 days': series(range(150, (i) => new Date(i * 86_400_000))),
  empty: series([], { dtype: 'float64', name: 'e' }),
}

const made = (py, make) => fixture(`pd.Series(${py})`, () => pd.Series(make()))
const spans = (texts) => made(`pd.to_timedelta(${python(texts)})`, () => pd.to_timedelta(texts))
const DERIVED = {
  bins: made('pd.cut(pd.Series([1, 9, 4]), [0, 3, 5])', () => pd.cut(pd.Series([1, 9, 4]), [0, 3, 5])),
  ...Object.fromEntries(
    ['Int64', 'Float64', 'boolean'].map((name) => [
      `${name} categories`,
      made(`${SERIES[name].py}.astype('category')`, () => SERIES[name].make().astype('category')),
    ]),
  ),
  days: spans(['1D', '-10D', null]),
  spans: spans(['1D 1s', '-10D', null]),
  'fine spans': spans(['1.5s', '-1h']),
  zoned: made("pd.date_range('2024-03-30', periods=3, tz='Europe/Paris')", () =>
    pd.date_range('2024-03-30', { periods: 3, tz: 'Europe/Paris' }),
  ),
  nanoseconds: made("pd.to_datetime(['2024-01-01 00:00:00.000000001', None])", () =>
    pd.to_datetime(['2024-01-01 00:00:00.000000001', null]),
  ),
  periods: made("pd.period_range('2024-01', periods=3, freq='M')", () =>
    pd.period_range('2024-01', { periods: 3, freq: 'M' }),
  ),
}

const values = across('s', { ...VALUES, ...DERIVED })
values('s', ({ s }) => s)
values("pd.DataFrame({'a': s, 'a long name': s})", ({ s }) => pd.DataFrame({ a: s, 'a long name': s }))
values('pd.Index(s)', ({ s }) => pd.Index(s))
values("pd.Series(1, index=pd.Index(s), dtype='int64')", ({ s }) =>
  pd.Series(1, { index: pd.Index(s), dtype: 'int64' }),
)
values("pd.DataFrame({'v': 1.5}, index=pd.Index(s))", ({ s }) => pd.DataFrame({ v: 1.5 }, { index: pd.Index(s) }))

across('s', {
  lists: series([[1, 2], [], [1 / 3, 'a', null], range(120)]),
  dicts: series([{ a: 1, b: 'x' }, {}]),
  'float name': series([1], { name: 1 / 3 }),
})('s', ({ s }) => s)

const tuples = (labels) => fixture(`pd.MultiIndex.from_tuples(${JSON.stringify(labels)})`, () => pd.Index(labels))
const LEVELS = {
  short: tuples([
    ['a', 1],
    ['a', 10],
    ['bb', 1],
  ]),
  three: tuples([
    ['a', 'x', 1.5],
    ['a', 'x', 2.5],
    ['a', 'y', 2.5],
    ['b', 'y', 2.5],
  ]),
  long: tuples(range(120, (i) => [`k${Math.floor(i / 3)}`, i])),
  wide: tuples([['a'.repeat(40), 'b'.repeat(40), 1]]),
}
const levels = across('i', LEVELS)
levels('i', ({ i }) => i)
levels('pd.Series(1, index=i)', ({ i }) => pd.Series(1, { index: i }))
levels('pd.DataFrame(1, index=i, columns=i)', ({ i }) => pd.DataFrame(1, { index: i, columns: i }))

const TABLES = {
  ...FRAMES,
  'no columns': fixture('pd.DataFrame()', () => pd.DataFrame()),
  'only labels': fixture('pd.DataFrame(index=list(range(130)))', () => pd.DataFrame({}, { index: range(130) })),
  long: frame({ a: range(200), b: range(200, (i) => `t${i}`) }),
  'long file': fromParquet(frame({ a: range(200, (i) => i / 4), b: range(200, (i) => `t${i}`) }), 32),
  'long and wide': frame(columns(30, (c) => range(70, (i) => i * c))),
  '200 columns': frame(columns(200, (c) => (c % 3 ? [c, 1] : ['a', 'b']))),
  'two wide columns': frame(columns(2, () => ['x'.repeat(60)])),
  ...Object.fromEntries(range(9, (n) => [`${n + 9} columns`, frame(columns(n + 9, (c) => [7 ** (c % 7), 2]))])),
  ...Object.fromEntries(
    range(4, (n) => [
      `${n + 20} long names`,
      frame(
        columns(
          n + 20,
          () => [1],
          (c) => `${'n'.repeat((c * 5) % 17)}_${c}`,
        ),
      ),
    ]),
  ),
}
const tables = across('df', TABLES)
tables('df', ({ df }) => df)
tables('df.index', ({ df }) => df.index)
tables('df.columns', ({ df }) => df.columns)
