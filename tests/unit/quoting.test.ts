// Any text is only ever data: as a column name, a value or a path.
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { tmp } from '../harness/oracle.ts'

const PIECES = [
  ...'\'"`\\\0\n\r\t ;,.(){}[]*?%_$#é😀',
  '--',
  '/*',
  '*/',
  "\\'",
  '\\x41',
  '\\N',
  '{a:String}',
  "' OR 1 = 1",
  'NULL',
]
const unit = fc.oneof(
  fc.constantFrom(...PIECES),
  fc.constantFrom(...PIECES),
  fc.string({ unit: 'binary', maxLength: 1 }),
)
const texts = fc.string({ unit, minLength: 1, maxLength: 6 }).filter((text) => text !== '')
const QUOTED = /'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/gs

/** What `run` gives, and its queries with quoted text, names of columns and tables, and numbers blanked. */
function observe(run, text) {
  const shapes = []
  const stop = pd.on('query', ({ sql }) => shapes.push(sql.replace(QUOTED, 'x').replace(/\b[a-z_]\w*|\d+/g, 'x')))
  try {
    return { result: run(text), shapes }
  } finally {
    stop()
  }
}

function holds(title, arbitrary, run, expected) {
  test(title, () => {
    // The first run may also ask what is asked only once in a process.
    run('first')
    const { shapes } = observe(run, 'plain')
    expect(shapes).not.toEqual([])
    const property = fc.property(arbitrary, (text) => {
      expect(observe(run, text)).toEqual({ result: expected(text), shapes })
    })
    fc.assert(property, { seed: 1, numRuns: 30 })
  })
}

const folder = () => mkdtempSync(join(tmp, 'quoting-'))
const named = (name) => pd.DataFrame({ key: ['a', 'b', 'a'], [name]: [1, 2, 3] })
const totals = (df, name) => df[df.get(name).gt(1)].groupby('key').get(name).sum().reset_index().to_dict('list')
const totalsOf = (name) => ({ key: ['a', 'b'], [name]: [3, 2] })

holds('a column name', texts, (name) => totals(named(name), name), totalsOf)

for (const format of ['parquet', 'csv']) {
  const throughFile = (df, path) => {
    df[`to_${format}`](path, { index: false })
    return pd[`read_${format}`](path)
  }
  holds(
    `a column name in a ${format} file`,
    // A CSV file with a NUL is taken for binary.
    texts.filter((name) => format !== 'csv' || !name.includes('\0')),
    (name) => totals(throughFile(named(name), join(folder(), `t.${format}`)), name),
    totalsOf,
  )
  holds(
    `the path of a ${format} file`,
    texts.filter((name) => !/[/\0]/.test(name)),
    (name) => totals(throughFile(named('n'), join(folder(), `${name}.${format}`)), 'n'),
    () => totalsOf('n'),
  )
}

holds(
  'a value',
  texts,
  (text) => {
    const s = pd.Series([text, 'other', null])
    const columns = { equal: s.eq(text), among: s.isin([text]), filled: s.fillna(text), joined: s.add(text), text }
    return s.to_frame('s').assign(columns).to_dict('list')
  },
  (text) => ({
    s: [text, 'other', null],
    equal: [true, false, false],
    among: [true, false, false],
    filled: [text, 'other', text],
    joined: [text + text, `other${text}`, null],
    text: [text, text, text],
  }),
)

holds(
  'text to search for',
  texts,
  (text) => {
    const { str } = pd.Series([`${text}Z`, 'Z'])
    const found = [str.contains(text, { regex: false }), str.startswith(text), str.replace(text, `${text}${text}`)]
    return found.map((s) => s.tolist())
  },
  (text) => [
    [true, false],
    [true, false],
    [`${text}${text}Z`, 'Z'],
  ],
)
