import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { FRAMES, fixture, frame, omit, pick, SERIES, series } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { tmp } from '../../harness/oracle.ts'
import { argumentsOf } from '../text/calls.ts'

const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i))
const LONG = {
  k: range(14, (i) => 'abc'[Math.floor(i / 5)]),
  n: range(14),
  x: range(14, (i) => i / 8),
  y: range(14, (i) => `<${i}>  &`),
  z: range(14, (i) => -i),
}
const twoLevels = frame(LONG, { set_index: ['k', 'n'] })
const TABLES = {
  ...pick(FRAMES, 'gaps', 'empty'),
  named: frame(LONG, { set_index: 'k' }),
  'row levels': twoLevels,
  'column levels': fixture(`pd.DataFrame(1.5, index=list('uvwxyz'), columns=${twoLevels.py}.index)`, () =>
    pd.DataFrame(1.5, { index: [...'uvwxyz'], columns: twoLevels.make().index }),
  ),
}
const calls =
  (define) =>
  (name, keywords = {}) =>
    define(`x.${name}(${argumentsOf([keywords])})`, ({ x }) => x[name](keywords))
const tables = calls(across('x', TABLES))
const one = calls(mirror({ x: FRAMES.gaps }))

for (const keywords of [
  {},
  { index: false },
  { header: false },
  { max_rows: 4 },
  { max_cols: 2, show_dimensions: true },
  { sparsify: false, index_names: false },
  { justify: 'left' },
]) {
  tables('to_string', keywords)
  tables('to_html', keywords)
}
tables('to_string', { col_space: 9 })
across('x', TABLES)('x.to_html(col_space=9)', ({ x }) => x.to_html({ col_space: 9 }), {
  gaps: { 'column levels': 'pandas gives the width to only some of the labels' },
})
tables('to_string', { line_width: 24 })
tables('to_string', { max_rows: 1 })
tables('to_html', { bold_rows: false, border: 0, classes: 'a b', table_id: 't' })
for (const keywords of [
  { na_rep: '-' },
  { float_format: '%.1f' },
  { float_format: '£{:,.2f}' },
  { decimal: ',' },
  { columns: ['s', 'i'] },
  { col_space: { i: 8 } },
  { col_space: { nope: 8 } },
  { col_space: [1] },
]) {
  one('to_string', keywords)
  one('to_html', keywords)
}
one('to_string', { header: ['A', 'B', 'C', 'D', 'E'] })
one('to_string', { header: ['A'] })
one('to_string', { max_colwidth: 4 })
one('to_string', { justify: 'center' })
one('to_string', { max_rows: 5, min_rows: 2 })
calls(mirror({ x: frame({ a: ['<b>x</b>', 'https://example.org/a'] }) }))('to_html', {
  escape: false,
  render_links: true,
})

const same = mirror({ df: FRAMES.gaps, long: frame(LONG) })
same("df.to_string(formatters={'i': lambda v: f'#{v}', 's': str.upper})", ({ df }) =>
  df.to_string({ formatters: { i: (v) => `#${v}`, s: (v) => v.toUpperCase() } }),
)
same("df.to_string(float_format=lambda v: f'{v:.3f}')", ({ df }) => df.to_string({ float_format: (v) => v.toFixed(3) }))
for (const format of ['%.0f', '%8.2e', '%+.3g', '{:010.2f}', '{}', '%.1f%%'])
  calls(mirror({ x: frame({ v: [0.5, 2.5, -1234.125, 1e-5] }) }))('to_string', { float_format: format })

const columns = calls(across('x', SERIES))
columns('to_string')
columns('to_string', { index: false, name: true, dtype: true, length: true, na_rep: '?' })
const AS_FLOATS = 'pandas writes a table of only this dtype as rounded floats'
across('x', omit(SERIES, 'datetime'))('x.to_markdown()', ({ x }) => x.to_markdown(), {
  gaps: { bool: AS_FLOATS, uint32: AS_FLOATS },
})
calls(mirror({ x: series(range(30, (i) => i / 3)) }))('to_string', { max_rows: 6 })

calls(
  across('x', {
    ...omit(FRAMES, 'all missing'),
    numbers: frame({ a: [10_000_000, 2], b: [0.5, null] }),
    levels: frame({ a: [1, 2], b: ['x', null], c: [1.5, 2] }, { set_index: ['a', 'b'] }),
  }),
)('to_markdown')
for (const tablefmt of ['github', 'grid', 'psql', 'simple', 'plain']) one('to_markdown', { tablefmt })
one('to_markdown', { index: false, floatfmt: ',.2f' })
one('to_markdown', { headers: ['A', 'B', 'C', 'D', 'E'] })
one('to_markdown', { colalign: ['left', 'right', 'center'] })

function info(value, keywords) {
  let text = ''
  value.info({ ...keywords, buf: { write: (part) => (text += part) } })
  return text
}
const infos = (variants, keywords = {}) =>
  across('x', variants)(`b = io.StringIO()\nx.info(buf=b, ${argumentsOf([keywords])})\nb.getvalue()`, ({ x }) =>
    info(x, keywords),
  )
infos({
  ...omit(FRAMES, 'parquet'),
  ...omit(SERIES, 'category'),
  none: fixture('pd.DataFrame()', () => pd.DataFrame()),
})
infos({ ...pick(FRAMES, 'parquet'), ...pick(SERIES, 'category'), named: TABLES.named }, { memory_usage: false })
for (const keywords of [{ verbose: false }, { show_counts: false }, { max_cols: 2 }, { memory_usage: 'deep' }])
  infos(pick(FRAMES, 'gaps'), keywords)

for (const settings of [
  ['display.max_rows', 4],
  ['display.max_rows', 12, 'display.min_rows', null],
  ['display.precision', 1],
  ['display.max_columns', 3],
  ['display.max_columns', null, 'display.width', 20],
  ['display.max_colwidth', 5],
  ['display.chop_threshold', 0.5],
  ['display.show_dimensions', true],
  ['display.colheader_justify', 'left'],
  ['display.max_seq_items', 4],
  ['display.max_rows', -1],
  ['display.nothing', 1],
]) {
  same(
    `with pd.option_context(${argumentsOf(settings)}): r = [repr(long), repr(long.x), repr(pd.Index(long.y))]\nr`,
    ({ long }) => pd.option_context(...settings, () => [long, long.x, pd.Index(long.y)].map(String)),
  )
}
same("with pd.option_context('display.float_format', '{:.1f}'.format): r = repr(df)\nr", ({ df }) =>
  pd.option_context('display.float_format', '{:.1f}', () => String(df)),
)
same(
  "pd.set_option('max_colwidth', 7)\nr = [pd.get_option('display.max_colwidth'), pd.options.display.max_colwidth]\npd.reset_option('max_colwidth')\nr + [pd.get_option('max_colwidth')]",
  () => {
    pd.set_option('max_colwidth', 7)
    const changed = [pd.get_option('display.max_colwidth'), pd.options.display.max_colwidth]
    pd.reset_option('max_colwidth')
    return [...changed, pd.get_option('max_colwidth')]
  },
)
same("pd.get_option('max')", () => pd.get_option('max'))

test('an option goes back after a callback that throws or waits', async () => {
  expect(() => pd.option_context({ 'display.precision': 2 }, () => pd.get_option('nothing'))).toThrow(pd.OptionError)
  const seen = await pd.option_context('display.precision', 3, async () => {
    await Promise.resolve()
    return pd.options.display.precision
  })
  expect([seen, pd.options.display.precision]).toEqual([3, 6])
})

test('text in a page stays text', () => {
  const df = pd.DataFrame({
    '<i>': ['a|b', 'x\ny', '<script>', '[a](b)', 'http://a/"onclick="b'],
    n: ['007', '2.50', '1', '1', '1'],
  })
  expect(
    df
      .to_markdown({ index: false })
      .split('\n')
      .map((line) => line.replace(/[ -]{2,}/g, ' ')),
  ).toEqual([
    '| \\<i> | n |',
    '|: | :|',
    '| a\\|b | 007 |',
    '| x<br>y | 2.50 |',
    '| \\<script> | 1 |',
    '| [a]\\(b) | 1 |',
    '| http://a/"onclick="b | 1 |',
  ])
  const html = df.to_html({ render_links: true, table_id: '"><x>' })
  expect(html).toContain('id="&quot;&gt;&lt;x&gt;"')
  expect(html).toContain('href="http://a/&quot;onclick=&quot;b"')
  expect(html).not.toMatch(/<script>|<i>/)
})

test('the writers write to a path', () => {
  const df = FRAMES.plain.make()
  for (const name of ['to_string', 'to_html', 'to_markdown']) {
    expect(df[name](`${tmp}/${name}`)).toBe(null)
    expect(readFileSync(`${tmp}/${name}`, 'utf8')).toBe(df[name]())
  }
})

test('a notebook gets the ends of a frame as HTML', () => {
  const df = pd.DataFrame({ a: range(100) })
  expect(df[Symbol.for('Jupyter.display')]()).toEqual({
    'text/plain': String(df),
    'text/html': df.to_html({ max_rows: 10, show_dimensions: true }),
  })
})
