import {
  appendFileSync,
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { newFolder } from './child.ts'
import { generated } from './numbers.ts'

const DATA = { a: [1, 2, 3], s: ['x', 'y', 'z'] }
const FORMATS = {
  csv: [(df, path) => df.to_csv(path, { index: false }), (path) => pd.read_csv(path)],
  'csv.gz': [(df, path) => df.to_csv(path, { index: false }), (path) => pd.read_csv(path)],
  'csv.zst': [(df, path) => df.to_csv(path, { index: false }), (path) => pd.read_csv(path)],
  'csv.xz': [(df, path) => df.to_csv(path, { index: false }), (path) => pd.read_csv(path)],
  'csv.zip': [(df, path) => df.to_csv(path, { index: false }), (path) => pd.read_csv(path)],
  json: [(df, path) => df.to_json(path, { orient: 'records' }), (path) => pd.read_json(path)],
  parquet: [(df, path) => df.to_parquet(path), (path) => pd.read_parquet(path)],
  feather: [(df, path) => df.to_feather(path), (path) => pd.read_feather(path)],
  orc: [(df, path) => df.to_orc(path), (path) => pd.read_orc(path)],
  xlsx: [(df, path) => df.to_excel(path, { index: false }), (path) => pd.read_excel(path)],
}

for (const [suffix, [write, read]] of Object.entries(FORMATS)) {
  describe(suffix, () => {
    const written = (name = 'a') => {
      const path = join(newFolder(), `${name}.${suffix}`)
      write(pd.DataFrame(DATA), path)
      return path
    }

    test('any name works, and a path that exists is no glob', () => {
      const path = written(`it's "a" [1] {x,y} *? \\ 名`)
      writeFileSync(path.replace('*?', 'other'), 'not data')
      expect(read(path).to_dict('list')).toEqual(DATA)
    })

    test('a frame keeps its data when it is written over its own file', () => {
      const path = written()
      const df = read(path)
      write(df.tail(1), path)
      expect([df.to_dict('list'), read(path).to_dict('list')]).toEqual([DATA, { a: [3], s: ['z'] }])
    })

    test('a frame keeps its data when another program replaces or deletes the file', () => {
      const path = written()
      const df = read(path)
      writeFileSync(`${path}.new`, 'other')
      renameSync(`${path}.new`, path)
      rmSync(path)
      expect(df.to_dict('list')).toEqual(DATA)
    })

    test('a change in place gives the old data or an error', () => {
      const path = written()
      const df = read(path)
      writeFileSync(path, 'a,s\n9,q\n')
      const look = () => df.to_dict('list')
      if (/csv\.|xlsx/.test(suffix)) expect(look()).toEqual(DATA)
      else expect(look).toThrow(`'${path}' changed after this frame read it`)
    })

    test('a missing file or a folder is named', () => {
      const path = join(newFolder(), `absent.${suffix}`)
      expect(() => read(path)).toThrow(
        new pd.FileNotFoundError(`[Errno 2] No such file or directory: '${path}'`).message,
      )
      const folder = newFolder()
      expect(() => read(folder)).toThrow(folder)
      expect(() => write(pd.DataFrame(DATA), join(path, `a.${suffix}`))).toThrow(
        `Cannot save file into a non-existent directory: '${path}'`,
      )
    })

    if (suffix === 'csv') return
    test('a truncated file is named, and the next read works', () => {
      const path = written()
      const bytes = readFileSync(path)
      for (const length of [1, bytes.length >> 1, bytes.length - 3]) {
        writeFileSync(path, bytes.subarray(0, length))
        expect(() => read(path).to_dict(), `at ${length} of ${bytes.length} bytes`).toThrow(path)
      }
      expect(read(written()).to_dict('list')).toEqual(DATA)
    })
  })
}

test('corrupt pages are blamed on their file', () => {
  const path = join(newFolder(), 'a.parquet')
  pd.DataFrame(DATA).to_parquet(path)
  writeFileSync(path, readFileSync(path).fill(0xff, 4, 40))
  expect(() => pd.read_parquet(path).to_dict()).toThrow(path)
})

test('a query that fails part-way leaves the old file, and no draft', () => {
  const folder = newFolder()
  const path = join(folder, 'a.csv')
  writeFileSync(path, 'old')
  const failing = pd.Series(['1', 'x']).astype('int64')
  for (const mode of ['w', 'a']) expect(() => failing.to_csv(path, { mode })).toThrow(pd.ValueError)
  expect(() => pd.Series(['名']).to_csv(path, { encoding: 'latin1' })).toThrow(pd.UnicodeEncodeError)
  expect(() => pd.Series([1]).to_csv(path, { mode: 'x' })).toThrow(pd.FileExistsError)
  expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual(['old', ['a.csv']])
})

test('a frame keeps its rows when it is appended to its own file', () => {
  const path = join(newFolder(), 'a.csv')
  writeFileSync(path, 'a,b\n1,2\n')
  const [df, other] = [pd.read_csv(path), pd.read_csv(path)]
  for (const _ of 'ab') df.to_csv(path, { mode: 'a', header: false, index: false })
  appendFileSync(path, '3,4\n')
  expect([df.a.tolist(), other.b.tolist(), pd.read_csv(path).a.tolist()]).toEqual([[1], [2], [1, 1, 1, 3]])
})

test('writing keeps the permissions of a file, and a link to it', () => {
  const [path, link] = ['a.csv', 'link.csv'].map((name) => join(newFolder(), name))
  writeFileSync(path, 'old')
  chmodSync(path, 0o640)
  symlinkSync(path, link)
  pd.Series([1]).to_csv(link)
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
    ',0\n0,1\n',
    0o640,
    true,
  ])
})

test('input past a limit is refused', () => {
  expect(() => pd.read_csv(Buffer.from('a,'.repeat(1_000_000)))).toThrow('more than 20000 columns')
  expect(() => pd.read_csv(Buffer.alloc(2 ** 28 + 2 ** 21, 'a'), { sep: ',' })).toThrow('over the limit of 256 MB')
  expect(() => pd.set_memory_limit('2 apples')).toThrow(pd.ValueError)
})

test('twenty writes and collects at once each get their own result, off the event loop', async () => {
  const folder = newFolder()
  const source = join(folder, 'source.csv')
  writeFileSync(source, `k,v\n${Array.from({ length: 2000 }, (_, i) => `${i % 20},${i}\n`).join('')}\n`)
  const df = pd.read_csv(source)
  const writers = ['to_csv', 'to_parquet', 'to_feather', 'to_json']
  let turns = 0
  const timer = setInterval(() => turns++, 0)
  const parts = await Promise.all(
    Array.from({ length: 20 }, async (_, k) => {
      const part = df[df.k.eq(k)]
      await part.async[writers[k % 4]](join(folder, `${k}`))
      return part.collect()
    }),
  )
  clearInterval(timer)
  expect(turns).toBeGreaterThan(0)
  const expected = parts.map((_, k) => Array.from({ length: 100 }, (_, i) => 20 * i + k))
  expect(parts.map((part) => part.v.tolist())).toEqual(expected)
  expect(parts.map((_, k) => pd[writers[k % 4].replace('to', 'read')](join(folder, `${k}`)).v.tolist())).toEqual(
    expected,
  )
})

test('a cancelled write leaves the old file', async () => {
  const folder = newFolder()
  const path = join(folder, 'a.parquet')
  writeFileSync(path, 'old')
  const endless = generated(1e11).loc((df) => df.s.eq('none'))
  await expect(endless.async.to_parquet(path, { signal: AbortSignal.timeout(200) })).rejects.toThrow(/timeout/)
  expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual(['old', ['a.parquet']])
})

test('writers let the event loop turn while JavaScript converts their output', async () => {
  const folder = newFolder()
  const df = generated(150_000)
  for (const [name, options] of [['a.zip'], ['a.csv', { encoding: 'latin1' }], ['a.xlsx']]) {
    const path = join(folder, name)
    const stop = new AbortController()
    // The last query has ended by then, so only a later pause can notice.
    const off = pd.on('query', ({ rows }) => rows === 150_000 && setImmediate(() => stop.abort()))
    const format = name.endsWith('xlsx') ? 'excel' : 'csv'
    const write = (more) => df.head(150_000).async[`to_${format}`](path, { index: false, ...options, ...more })
    await expect(write({ signal: stop.signal })).rejects.toThrow(/abort/)
    off()
    expect(readdirSync(folder)).not.toContain(name)
    await write({})
    expect(pd[`read_${format}`](path).n.sum()).toBe(df.n.sum())
  }
})

test('appends that overlap keep their rows together', async () => {
  const path = join(newFolder(), 'a.csv')
  writeFileSync(path, 'n\n')
  const df = generated(500_000).get(['n'])
  await Promise.all([1, 2, 3].map(() => df.async.to_csv(path, { mode: 'a', header: false, index: false })))
  expect(readFileSync(path, 'utf8') === `n\n${df.to_csv({ header: false, index: false }).repeat(3)}`).toBe(true)
})

test('a large file is replaced off the event loop, and its frame keeps its data', async () => {
  const folder = newFolder()
  const path = join(folder, 'a.csv')
  writeFileSync(path, `n\n${'1234567\n'.repeat(600_000)}`)
  const old = pd.read_csv(path)
  await pd.DataFrame({ n: [1] }).async.to_csv(path, { index: false })
  expect([readFileSync(path, 'utf8'), readdirSync(folder), old.n.sum()]).toEqual([
    'n\n1\n',
    ['a.csv'],
    1_234_567 * 600_000,
  ])
})
