import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { FRAMES, frame, SERIES, series } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { checkFile, inPython, keywords, newPath, sameForPandas } from './support.ts'

across('df', FRAMES)('df.to_csv()', ({ df }) => df.to_csv())
across('s', SERIES)('s.to_csv()', ({ s }) => s.to_csv())

const df = frame(
  {
    'a,"b"': ['x,y', 'say "hi"', 'two\nlines', '', null, '=1+1 \\'],
    f: [0.125, 2.675, -0.001, 1e16, null, 1e-7],
    i: [1, 2, 3, 4, 5, 6],
    t: ['2024-01-02T03:04:05.678Z', ...Array(5).fill('1960-01-01T00:00:00Z')].map((text) => new Date(text)),
  },
  { index: [...'uvwxyz'] },
)
const same = mirror({ df, gaps: series(['a', null, '']), nested: series([['a', "it's"], null, []]) })

for (const options of [
  {},
  { index: false },
  { header: false },
  { header: ['p', 'q', 'r', 's'] },
  { header: ['p'] },
  { columns: ['i', 'f'] },
  { index_label: 'id' },
  { index_label: false },
  { sep: ';', decimal: ',' },
  { decimal: ',' },
  { sep: '\t' },
  { sep: ' ' },
  { na_rep: 'N,A' },
  { float_format: '%.2f' },
  { date_format: '%d %b, %Y' },
  { quoting: 1 },
  { quoting: 2 },
  { quoting: 3, escapechar: '\\' },
  { quotechar: "'" },
  { doublequote: false, escapechar: '\\' },
  { lineterminator: '\r\n' },
])
  same(`df.to_csv(None${keywords(options)})`, ({ df }) => df.to_csv(null, options))

same("df.to_csv(float_format='%.3g')", ({ df }) => df.to_csv({ float_format: '%.3g' }), { fallbacks: 1 })
same('gaps.to_csv(index=False)', ({ gaps }) => gaps.to_csv({ index: false }))
same('nested.to_csv()', ({ nested }) => nested.to_csv(), { fallbacks: 1 })
same('df.tail(2).to_csv()', ({ df }) => df.tail(2).to_csv())
same("df.set_index(['i', 't']).to_csv()", ({ df }) => df.set_index(['i', 't']).to_csv())
same("df.groupby('i').agg({'f': ['min', 'max']}).to_csv()", ({ df }) =>
  df
    .groupby('i')
    .agg({ f: ['min', 'max'] })
    .to_csv(),
)
same('pd.cut(df.i, [0, 2, 6]).value_counts().to_csv()', ({ df }) => pd.cut(df.i, [0, 2, 6]).value_counts().to_csv())
same('df[[]].to_csv()', ({ df }) => df.get([]).to_csv())

for (const encoding of ['cp1252', 'utf-16', 'utf-8-sig']) {
  test(`writes and appends in ${encoding}`, async () => {
    const [theirs, ours] = [newPath(), newPath()]
    await inPython(`[pd.Series(['é€']).to_csv(path, encoding='${encoding}', mode='a') for _ in 'ab']`, theirs)
    for (const _ of 'ab') pd.Series(['é€']).to_csv(ours, { encoding, mode: 'a' })
    expect(readFileSync(ours)).toEqual(readFileSync(theirs))
  })
}

for (const suffix of ['.gz', '.zip', '.xz', '.zst']) {
  test(`compresses to ${suffix}`, async () => {
    const path = newPath(`.csv${suffix}`)
    FRAMES.gaps.make().to_csv(path)
    const source = suffix === '.zst' ? "__import__('pyarrow').input_stream(path, compression='zstd')" : 'path'
    await checkFile(path, `pd.read_csv(${source})`, () => pd.read_csv(Buffer.from(FRAMES.gaps.make().to_csv())))
    await checkFile(path, `pd.read_csv(${source})`, () => pd.read_csv(path))
  })
}

for (const encoding of ['ascii', 'latin1'])
  test(`${encoding} holds no more than its own characters`, async () => {
    const df = pd.DataFrame({ a: ['€é😀'] })
    expect(() => df.to_csv(newPath(), { encoding })).toThrow("can't encode character '€'")
    for (const errors of ['replace', 'ignore'])
      await sameForPandas(
        `pd.DataFrame({'a': ['€é😀']}).to_csv(path, encoding='${encoding}', errors='${errors}')`,
        "pd.read_csv(path, encoding='latin1')",
        (path) => df.to_csv(path, { encoding, errors }),
      )
  })
