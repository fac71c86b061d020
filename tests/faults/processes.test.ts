import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { newFolder, run, start, until } from './child.ts'

// 512 KB, which leaves room for the certificates that the engine starts with.
const SMALL_FILES = '-f 512'

const scratchIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('clickframe-'))

test('a write that runs out of room fails, and leaves the old file whole', async () => {
  const folder = newFolder()
  const names = ['a.csv', 'a.csv.gz', 'a.json', 'a.parquet', 'a.feather', 'a.orc', 'a.xlsx']
  for (const name of names) writeFileSync(join(folder, name), 'old')
  // The part to append fits under the limit, but not with what is there.
  const nearlyFull = 'x'.repeat(520_000)
  writeFileSync(join(folder, 'log.csv'), nearlyFull)
  const errors = await run(
    `process.chdir(${JSON.stringify(folder)})
    const df = generated(100_000)
    const attempt = (write) => { try { write(); return 'written' } catch (error) { return error.name + ' ' + error.message } }
    const results = ${JSON.stringify(names)}.map((name) => attempt(() => df['to_' + name.split('.')[1].replace('xlsx', 'excel')](name)))
    results.push(attempt(() => df.head(1000).to_csv('log.csv', { mode: 'a' })), attempt(() => df.head(1).to_csv('small.csv')))
    console.log(JSON.stringify(results))`,
    { limits: SMALL_FILES },
  )
  expect(errors).toEqual([
    ...[...names, 'log.csv'].map((name) => expect.stringMatching(new RegExp(`^OSError .*'${name}'`))),
    'written',
  ])
  for (const name of names) expect(readFileSync(join(folder, name), 'utf8')).toBe('old')
  expect(readFileSync(join(folder, 'log.csv'), 'utf8')).toBe(nearlyFull)
  expect(readdirSync(folder).sort()).toEqual([...names, 'log.csv', 'small.csv'].sort())
})

for (const signal of ['SIGKILL', 'SIGINT']) {
  test(`${signal} ends a long write, the old file stays, and the next program clears up`, async () => {
    const [folder, temporary] = [newFolder(), newFolder()]
    const path = join(folder, 'a.csv')
    writeFileSync(path, 'old')
    const { child, ended } = start(
      `generated(1e11).loc((df) => df.s.eq('none')).to_csv(${JSON.stringify(path)}, { index: false })`,
      { temporary },
    )
    try {
      await until(
        () =>
          child.exitCode !== null ||
          readdirSync(folder).some((name) => name !== 'a.csv' && statSync(join(folder, name)).size > 0),
      )
    } finally {
      child.kill(signal)
    }
    expect((await ended).signal).toBe(signal)
    expect(readFileSync(path, 'utf8')).toBe('old')
    expect(scratchIn(temporary)).toHaveLength(1)
    expect(await run(`console.log(generated(3).n.sum())`, { temporary })).toBe(3)
    expect([readdirSync(folder), scratchIn(temporary)]).toEqual([['a.csv'], []])
  })
}

test('a file without permission gives an error that names it', async () => {
  const errors = await run(
    `const path = fs.mkdtempSync(process.env.TMPDIR + '/') + '/a.csv'
    const df = pd.DataFrame({ a: [1] })
    df.to_csv(path)
    fs.chmodSync(path, 0)
    if (process.getuid() === 0) process.seteuid(65534)
    const results = [() => pd.read_csv(path), () => df.to_csv(path)].map((use) => { try { use() } catch (error) { return String(error).replace(path, 'PATH') } })
    if (process.getuid() === 0) process.seteuid(0)
    console.log(JSON.stringify(results))`,
  )
  expect(errors).toEqual(Array(2).fill("PermissionError: [Errno 13] Permission denied: 'PATH'"))
})

test('more files than the process may hold open are read in one loop, and the first is still there', async () => {
  const result = await run(
    `const folder = fs.mkdtempSync(process.env.TMPDIR + '/')
    const frames = Array.from({ length: 600 }, (_, i) => {
      fs.writeFileSync(folder + '/' + i + '.csv', 'a,b\\n' + i + ',x\\n')
      return pd.read_csv(folder + '/' + i + '.csv')
    })
    pd.DataFrame({ a: [-1] }).to_csv(folder + '/1.csv')
    console.log(JSON.stringify([0, 1, 599].map((i) => frames[i].a.sum())))`,
    { limits: '-n 256' },
  )
  expect(result).toEqual([0, 1, 599])
})

test('a query that cannot spill fails, and gives no wrong answer', async () => {
  const result = await run(
    `pd.set_memory_limit('500MB')
    const outcome = () => { try { return generated(3_000_000).groupby('s').n.sum().sum() } catch (error) { return error.message } }
    console.log(JSON.stringify([outcome(), generated(3).n.sum()]))`,
    { limits: '-f 1000' },
  )
  expect(result).toEqual([expect.stringContaining('disk is full'), 3])
})

test('with no room in the temporary folder, a plain CSV file is still read, and another gives an error', async () => {
  const [plain, uneven] = ['', '\n5\n'].map((end) => {
    const path = join(newFolder(), 'a.csv')
    writeFileSync(path, `a,b\n${'1,2\n'.repeat(200_000)}${end}`)
    return JSON.stringify(path)
  })
  const results = await run(
    `const attempt = (path) => { try { return pd.read_csv(path).a.sum() } catch (error) { return error.name + ' ' + error.message } }
    console.log(JSON.stringify([attempt(${uneven}), attempt(${plain})]))`,
    { limits: SMALL_FILES },
  )
  expect(results).toEqual([expect.stringMatching(/^OSError .*a\.csv.*TMPDIR/), 200_000])
})
