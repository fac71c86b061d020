import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Script } from 'node:vm'
import { expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { tmp } from '../harness/oracle.ts'

const DISPLAY = Symbol.for('Jupyter.display')
const KINDS = ['line', 'area', 'bar', 'barh', 'hist', 'box', 'pie']
const df = pd.DataFrame({ name: ['ant', 'bee', 'cat'], legs: [6, 6, 4], kilos: [0.5, null, 4] })
const textsIn = (chart) => [...chart.to_svg().matchAll(/<text[^>]*>([^<]*)</g)].map(([, text]) => text)

test('a chart has its title, captions, labels and legend', () => {
  const chart = df.plot.bar({ x: 'name', title: 'Animals', ylabel: 'Amount' })
  expect(textsIn(chart)).toEqual(expect.arrayContaining(['Animals', 'Amount', 'name', 'ant', 'cat', 'legs', 'kilos']))
  expect(textsIn(df.plot.bar({ x: 'name', legend: false }))).not.toContain('legs')
  expect(textsIn(df.set_index('name').legs.plot.pie({ autopct: '%1.0f%%' }))).toContain('cat: 25%')
  expect(textsIn(pd.Series([1, 2, 3], { index: [2020, 2021, 2022] }).plot())).toEqual(
    expect.arrayContaining(['2020', '2021', '2022']),
  )
})

const LOOKS = {
  line: [
    { color: 'tab:red' },
    { color: { legs: '#0a0' } },
    { colormap: 'viridis' },
    { alpha: 0.3 },
    { style: ['r--', 'o'] },
    { marker: 'x' },
    { lw: 4 },
    { linestyle: ':' },
    { logy: true },
    { ylim: [0, 99] },
    { xlim: [1, null] },
    { grid: false },
    { rot: 30 },
    { fontsize: 20 },
    { figsize: [4, 3] },
    { subplots: true },
    { subplots: true, layout: [1, -1], sharey: true },
    { secondary_y: 'kilos' },
    { stacked: true },
    { label: ['p', 'q'] },
    { xlabel: 'row' },
  ],
  barh: [{ edgecolor: 'k' }, { stacked: true }, { width: 0.3 }, { logx: true }, { xlim: [0, 50] }],
  hist: [{ edgecolor: 'k' }, { stacked: true }, { orientation: 'horizontal' }, { by: 'name' }, { logy: true }],
  box: [{ vert: false }, { subplots: true }, { color: 'k' }, { by: 'legs' }],
}
const plainly = (svg) => svg.replace(/zr\d+-\w+(-\d+)?/g, '')
for (const [kind, looks] of Object.entries(LOOKS)) {
  test.each(looks)(`${kind} obeys %j`, (options) => {
    const svg = df.plot[kind](options).to_svg()
    expect(plainly(df.plot[kind]().to_svg())).toBe(plainly(df.plot[kind]().to_svg()))
    expect(plainly(svg)).not.toBe(plainly(df.plot[kind]().to_svg()))
    expect(svg).not.toMatch(/NaN|undefined|Infinity/)
  })
}

test.each(KINDS)('%s draws empty, missing, infinite and single values', (kind) => {
  for (const values of [[], [null, null], [1 / 0, 2], [0]]) {
    const svg = pd
      .Series(values, { dtype: 'float64' })
      .plot({ kind: kind as 'line' })
      .to_svg()
    expect(svg).toMatch(/^<svg/)
    expect(svg).not.toMatch(/NaN|undefined|Infinity/)
  }
})

test('ax draws onto an earlier chart', () => {
  const chart = df.plot.scatter('legs', 'kilos', { label: 'seen' })
  expect(df.plot({ x: 'legs', y: 'kilos', ax: chart })).toBe(chart)
  expect(chart.figure.panels[0].traces.map(({ kind, name }) => [kind, name])).toEqual([
    ['scatter', 'seen'],
    ['line', 'kilos'],
  ])
})

test.each([
  [() => df.name.plot(), 'no numeric data to plot'],
  [() => df.plot({ y: 'wings' }), 'wings'],
  [() => df.plot({ kind: 'donut' as 'pie' }), 'donut is not a valid plot kind'],
  [() => df.plot({ bins: 3 }), "unexpected keyword argument 'bins'"],
  [() => df.plot({ color: '" onload="x' }), 'not a valid color'],
  [() => df.plot({ figsize: [800, 600] }), 'inches'],
  [() => df.plot.pie(), "pie requires either y column or 'subplots=True'"],
  [() => df.legs.neg().plot.pie(), "doesn't allow negative values"],
  [() => df.legs.sub(5).plot.area(), 'either all positive or all negative'],
  [() => df.plot.scatter('legs'), 'requires an x and y column'],
  [() => df.hist({ bins: 0 }), 'bins must be'],
  [() => df.plot().save('chart.gif'), '.svg, .png or .html'],
])('bad input %#', (draw, message) => expect(draw).toThrow(message))

test("users' text stays text in SVG and in a page", () => {
  const text = '</script><i a="b">&{b}\u0001'
  const frame = pd.DataFrame({ [text]: [1, 2] }, { index: [text, 'x'] })
  for (const kind of KINDS) {
    const chart = frame.plot({ kind: kind as 'line', y: text, title: text, ylabel: text })
    expect(textsIn(chart)).toContain('&lt;/script&gt;&lt;i a=&quot;b&quot;&gt;&amp;{b}\ufffd')
    expect(chart.to_png().length).toBeGreaterThan(1000)
    const page = chart.to_html()
    expect(page.includes('<i a=')).toBe(false)
    expect(page.split('</script').length).toBe(4)
  }
})

test('a page holds all that it needs', () => {
  df.plot().save(join(tmp, 'chart.html'))
  const page = readFileSync(join(tmp, 'chart.html'), 'utf8')
  const [option, library, start] = [...page.matchAll(/<script[^>]*>(.*?)<\/script>/gs)].map(([, text]) => text)
  expect(page.replace(library, '')).not.toMatch(/\b(src|href)=/)
  expect(JSON.parse(option).series[0].data).toEqual([
    [0, 6],
    [1, 6],
    [2, 4],
  ])
  expect(() => [library, start].map((code) => new Script(code))).not.toThrow()
})

test('a PNG has its size, and draws text with our own font', () => {
  df.plot({ figsize: [4, 3] }).save(join(tmp, 'chart.png'), { dpi: 200 })
  const png = readFileSync(join(tmp, 'chart.png'))
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 800, 600])
  expect(
    df
      .plot({ title: 'Éa' })
      .to_png()
      .equals(df.plot({ title: 'Яb' }).to_png()),
  ).toBe(false)
})

test('charts and Series show in a notebook', () => {
  expect(df.plot()[DISPLAY]()['image/svg+xml']).toMatch(/^<svg/)
  expect(df.legs[DISPLAY]()).toEqual({ 'text/plain': df.legs.toString() })
  expect(pd.option_context('notebook_repr_html', false, () => Object.keys(df[DISPLAY]()))).toEqual(['text/plain'])
})

test('awkward data stays readable', () => {
  const long = 'Северо-Западный округ России'
  expect(textsIn(pd.DataFrame({ [long]: [1], Прибыль: [2] }).plot.bar())).toEqual(
    expect.arrayContaining([long, 'Прибыль']),
  )
  expect(textsIn(pd.Series([1e8, 2.8e9]).plot.bar())).toContain('1.5B')
  const names = Array.from({ length: 200 }, (_, i) => `name ${i}`)
  expect(
    textsIn(
      pd
        .Series(
          names.map((_, i) => i),
          { index: names },
        )
        .plot.barh(),
    ),
  ).toEqual(expect.arrayContaining(names))
  const bubbles = pd.DataFrame({ x: [1, 2, 3], people: [1e9, 2.5e8, 1] }).plot.scatter('x', 'x', 'people')
  expect(bubbles.figure.panels[0].traces[0].sizes).toEqual([75, expect.closeTo(37.5), 3])
  expect(pd.Series([0, 10, 20, 30, 40]).plot.box({ logy: true }).to_svg()).not.toMatch(/NaN|Infinity/)
})

test("a pie's labels and start, and the scale of colours", () => {
  const { plot } = df.legs
  expect(textsIn(plot.pie({ labels: ['p', 'q', 'r'] }))).toEqual(['p', 'q', 'r'])
  expect(textsIn(plot.pie({ labels: null, autopct: '%1.0f%%' }))).toContain('25%')
  expect(() => plot.pie({ labels: ['p'] })).toThrow('one for each slice')
  const start = (options) => /<path d="M[^A]*/.exec(plot.pie({ labels: null, ...options }).to_svg())[0]
  expect(start({ startangle: 90 })).not.toBe(start({}))
  expect(textsIn(df.plot.hexbin('legs', 'kilos'))).toContain('count')
  expect(textsIn(df.plot.hexbin('legs', 'kilos', { colorbar: false }))).not.toContain('count')
})
