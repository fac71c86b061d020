// What a chart draws, against pandas and NumPy.
import { describe, expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { across, mirror } from '../harness/mirror.ts'

const fixture = (values) => ({
  py: `pd.Series([${values.map((value) => (Number.isNaN(value) ? 'np.nan' : value))}], dtype='float64')`,
  make: () => pd.Series(values, { dtype: 'float64' }),
})
const SERIES = {
  tenths: fixture(Array.from({ length: 31 }, (_, i) => i / 10)),
  skewed: fixture([1, 2, 2, 3, 3, 3, 4, 4, 5, 40, -30, Number.NaN, 2.5, 40]),
  constant: fixture([7, 7, 7]),
  one: fixture([Number.NaN, -0.3]),
  scattered: fixture(Array.from({ length: 500 }, (_, i) => ((i * 7919) % 1013) / 7 - 50)),
}
const floats = (values) => pd.Series(values, { dtype: 'float64' })
const tracesOf = (chart, panel = 0) => chart.figure.panels[panel].traces
const bins = (trace) => [floats(trace.y), floats(trace.x)]
const NUMPY = (call) => `[pd.Series(part, dtype='float64') for part in ${call}]`

describe('histograms', () => {
  const each = across('s', SERIES)
  each(NUMPY('np.histogram(s.dropna())'), ({ s }) => bins(tracesOf(s.plot.hist())[0]))
  each(NUMPY('np.histogram(s.dropna(), 30, density=True)'), ({ s }) =>
    bins(tracesOf(s.hist({ bins: 30, density: true }))[0]),
  )
  each(NUMPY('np.histogram(s.dropna(), [-1, 0, 0.3, 3, 7])'), ({ s }) =>
    bins(tracesOf(s.hist({ bins: [-1, 0, 0.3, 3, 7] }))[0]),
  )
  each("pd.Series(np.histogram(s.dropna(), 4, (0, 3))[0].cumsum(), dtype='float64')", ({ s }) =>
    floats(tracesOf(s.hist({ bins: 4, range: [0, 3], cumulative: true }))[0].y),
  )
})

describe('boxes', () => {
  across('s', SERIES)(
    `q1, m, q3 = s.quantile([.25, .5, .75])
inside = s.between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))
pd.Series([s[inside].min(), q1, m, q3, s[inside].max(), *np.unique(s[~inside].dropna())])`,
    ({ s }) => {
      const { low, q1, median, q3, high, outliers } = tracesOf(s.plot.box())[0].boxes[0]
      return floats([low, q1, median, q3, high, ...outliers])
    },
  )
})

describe('frames', () => {
  const same = mirror({
    df: {
      py: "pd.DataFrame({'k': ['b', 'a', 'b', None, 'a'], 'x': [1, 2, np.nan, 4, 9], 'y': [3, -1, 2, -5, 0.5], 'z': [2., 2, 1, 7, 3]})",
      make: () =>
        pd.DataFrame({
          k: ['b', 'a', 'b', null, 'a'],
          x: [1, 2, null, 4, 9],
          y: [3, -1, 2, -5, 0.5],
          z: new Float64Array([2, 2, 1, 7, 3]),
        }),
    },
  })
  same("df[['x', 'z']].fillna(0).cumsum(axis=1).z.rename(None)", ({ df }) => {
    const { y, base } = tracesOf(df.plot.area({ y: ['x', 'z'] }))[1]
    return floats(y.map((value, i) => value + base[i]))
  })
  same("df[['x', 'y']].clip(lower=0).sum(axis=1)", ({ df }) => floats(tracesOf(df.plot.bar({ stacked: true }))[2].base))
  same(NUMPY("np.histogram(df.z, np.histogram_bin_edges(df[['x', 'y', 'z']].stack().dropna(), 5))"), ({ df }) =>
    bins(tracesOf(df.plot.hist({ bins: 5 }))[2]),
  )
  same(NUMPY('np.histogram(df.z, 5)'), ({ df }) => bins(tracesOf(df.hist({ bins: 5 }), 2)[0]))
  same(NUMPY("np.histogram(df.y[df.k == 'b'], 3, (-5, 3))"), ({ df }) =>
    bins(tracesOf(df.hist({ column: 'y', by: 'k', bins: 3 }), 1)[0]),
  )
  same("df.groupby('k').y.quantile(.25).rename(None).rename_axis(None)", ({ df }) => {
    const [{ x, traces }] = df.boxplot('y', 'k').figure.panels
    return pd.Series(
      traces[0].boxes.map(({ q1 }) => q1),
      { index: x.categories },
    )
  })
  same("pd.Series(df.dropna(subset=['x']).y.tolist())", ({ df }) => floats(tracesOf(df.plot.scatter('x', 'y'))[0].y))
})

describe('long data', () => {
  const ROWS = 200_000
  const df = pd.sql(`
    SELECT number AS i, intHash32(number) % 1000 AS shuffled,
      multiIf(number = 77777, 50, number = 123, -40, number BETWEEN 150000 AND 160000 OR number % 9 = 4, NULL, sin(number / 5000)) AS y
    FROM numbers(${ROWS})`)

  function fetching(draw) {
    const rows = []
    const stop = pd.on('query', (query) => query.rows < ROWS && rows.push(query.rows))
    const [trace] = tracesOf(draw())
    stop()
    return { trace, most: Math.max(...rows) }
  }

  test('a line keeps its ends, its spikes and its one long gap, as real rows in order', () => {
    const { trace, most } = fetching(() => df.plot('i', 'y'))
    const all = df.y.tolist()
    expect(most).toBeLessThanOrEqual(4000)
    expect(trace.y).toEqual(trace.x.map((row) => (Number.isNaN(all[row]) ? null : all[row])))
    expect(trace.x).toEqual(trace.x.toSorted((a, b) => a - b))
    expect(trace.x).toEqual(expect.arrayContaining([0, 123, 77_777, ROWS - 1]))
    const gaps = trace.x.filter((_, at) => trace.y[at] === null)
    expect([Math.floor(gaps[0] / 1000), Math.ceil(gaps.at(-1) / 1000)]).toEqual([150, 160])
  })

  test('a sorted line follows the sort, and xlim gives back the detail', () => {
    const [sorted] = tracesOf(df.sort_values('shuffled').plot('shuffled', 'y'))
    expect(sorted.x).toEqual(sorted.x.toSorted((a, b) => a - b))
    expect(sorted.y).toEqual(expect.arrayContaining([50, -40]))
    expect(tracesOf(df.plot('i', 'y', { xlim: [10, 13] }))[0].x).toEqual([10, 11, 12, 13])
  })

  test('a line is sliced evenly, whatever made its rows', () => {
    const frames = [
      pd.concat([df, df]),
      df.assign({ half: df.i.mod(2) }).sort_values('half'),
      df.loc(df.i.lt(9000).or(df.i.eq(ROWS - 1))),
    ]
    for (const frame of frames) {
      const [{ x }] = tracesOf(frame.plot({ y: 'shuffled', use_index: false }))
      expect([x[0], x.at(-1)]).toEqual([0, frame.length - 1])
      expect(Math.max(...x.slice(1).map((at, i) => at - x[i]))).toBeLessThan(frame.length / 900)
    }
  })

  test('a scatter plot keeps its outliers', () => {
    const { trace, most } = fetching(() => df.plot.scatter('shuffled', 'y'))
    expect(most).toBeLessThanOrEqual(25_000)
    expect(trace.y).toEqual(expect.arrayContaining([50, -40]))
  })

  test('too many bars are refused', () => expect(() => df.plot.bar()).toThrow('at most 2000 rows'))
})

test('times are placed on their own clock', () => {
  const at = pd.date_range('2024-03-01', { periods: 2, tz: 'Asia/Tokyo' })
  const march = [Date.UTC(2024, 2, 1), Date.UTC(2024, 2, 2)]
  for (const index of [at, at.tz_localize(null), at.tz_localize(null).to_period('D'), at.date])
    expect(tracesOf(pd.Series([1, 2], { index }).plot())[0].x).toEqual(march)
  expect(pd.Series([1, 2], { index: at }).plot.bar().figure.panels[0].x.categories).toEqual([
    '2024-03-01',
    '2024-03-02',
  ])
})

describe('densities', () => {
  const each = across('s', { tenths: SERIES.tenths, skewed: SERIES.skewed })
  const SCIPY = (method, at) =>
    `from scipy.stats import gaussian_kde\nat = ${at}\n${NUMPY(`[gaussian_kde(s.dropna(), ${method})(at), at]`)}`
  each(SCIPY('None', 'np.linspace(1.5 * s.min() - s.max() / 2, 1.5 * s.max() - s.min() / 2, 8)'), ({ s }) =>
    bins(tracesOf(s.plot.kde({ ind: 8 }))[0]),
  )
  each(SCIPY("'silverman'", '[0, 1, 2.5]'), ({ s }) => bins(tracesOf(s.plot.density('silverman', [0, 1, 2.5]))[0]))
  each(SCIPY('0.3', '[0, 3]'), ({ s }) => bins(tracesOf(s.plot({ kind: 'kde', bw_method: 0.3, ind: [0, 3] }))[0]))

  test('a curve from cells is within a thousandth of the curve from every value', () => {
    const values = Array.from({ length: 5000 }, (_, i) => ((i * 7919) % 10_007) ** 2 / 1e6)
    const [{ x, y }] = tracesOf(floats(values).plot.kde(0.1, 50))
    const width = 0.1 * floats(values).std()
    const mass = (at) => values.reduce((sum, value) => sum + Math.exp(-0.5 * ((at - value) / width) ** 2), 0)
    const errors = x.map((at, i) => Math.abs(y[i] - mass(at) / (values.length * width * Math.sqrt(2 * Math.PI))))
    expect(Math.max(...errors)).toBeLessThan(Math.max(...y) / 1000)
    expect(() => SERIES.constant.make().plot.kde()).toThrow('at least two different values')
  })

  test('each row counts in the nearest hexagon', () => {
    const rows = Array.from({ length: 400 }, (_, i) => ({ a: (i * 7919) % 1013, b: ((i * i) % 97) / 7, c: i }))
    const df = pd.DataFrame([...rows, { a: null, b: 1, c: 1 }])
    const traceOf = (options) => tracesOf(df.plot.hexbin('a', 'b', { gridsize: 6, ...options }))[0]
    const members = ({ x, y, cell }) => {
      const found = x.map(() => [])
      for (const { a, b, c } of rows) {
        const distances = x.map((_, i) => ((a - x[i]) / cell[0]) ** 2 + 3 * ((b - y[i]) / cell[1]) ** 2)
        found[distances.indexOf(Math.min(...distances))].push(c)
      }
      return found
    }
    const [counts, tops] = [traceOf({}), traceOf({ C: 'c', reduce_C_function: pd.np.max })]
    expect(counts.shades).toEqual(members(counts).map(({ length }) => length))
    expect(tops.shades).toEqual(members(tops).map((values) => Math.max(...values)))
    expect(traceOf({ mincnt: 10 }).shades.toSorted()).toEqual(counts.shades.filter((count) => count >= 10).toSorted())
    expect(
      df.plot
        .hexbin('a', 'b', { gridsize: 6 })
        .to_svg()
        .match(/<polygon[^>]*stroke-width="0.5"/g),
    ).toHaveLength(counts.x.length)
    expect(tracesOf(df.head(0).plot.hexbin('a', 'b'))[0].x).toEqual([])
  })
})

describe('groups', () => {
  const df = pd.DataFrame({ k: [2, 1, 2, null], j: ['p', 'q', 'p', 'q'], v: [1, 2, 3, 4], w: [5, 6, 7, 8] })
  const drawn = ({ figure }) =>
    figure.panels.map(({ title, traces }) => [title, traces.map(({ name, y }) => [name, y])])

  test('those of one column share a panel', () => {
    expect(drawn(df.groupby('j').v.plot())).toEqual([
      [
        undefined,
        [
          ['p', [1, 3]],
          ['q', [2, 4]],
        ],
      ],
    ])
    expect(
      drawn(df.groupby(['j', 'k'], { as_index: false, dropna: false }).v.plot.area())[0][1].map(([, y]) => y),
    ).toEqual([[1, 3], [2], [4]])
    expect(() => df.groupby('j').v.plot.area({ stacked: true })).toThrow('cannot be stacked')
  })

  test('bars and frames get a panel each, without the keys', () => {
    expect(drawn(df.groupby('j').v.plot.bar())).toEqual([
      ['p', [['p', [1, 3]]]],
      ['q', [['q', [2, 4]]]],
    ])
    expect(drawn(df.groupby('k').plot())).toEqual([
      [
        '1.0',
        [
          ['v', [2]],
          ['w', [6]],
        ],
      ],
      [
        '2.0',
        [
          ['v', [1, 3]],
          ['w', [5, 7]],
        ],
      ],
    ])
    expect(drawn(df.groupby('j').get(['v']).hist({ bins: 1 }))).toEqual([
      ['p: v', [['v', [2]]]],
      ['q: v', [['v', [2]]]],
    ])
  })

  test('too many are refused', () => {
    const many = pd.Series(Array.from({ length: 101 }, (_, i) => i))
    expect(() => many.groupby(many).plot()).toThrow('at most 100 groups')
  })
})
