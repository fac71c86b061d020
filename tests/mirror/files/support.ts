import { writeFileSync } from 'node:fs'
import { test } from 'vitest'
import { tuning } from '../../../src/plan/tuning.ts'
import { python } from '../../harness/fixtures.ts'
import { check } from '../../harness/mirror.ts'
import { askPandas, tmp } from '../../harness/oracle.ts'

let files = 0

export const newPath = (suffix = '') => `${tmp}/files-${process.pid}-${++files}${suffix}`

export function fileWith(content, suffix = '') {
  const path = newPath(suffix)
  writeFileSync(path, content)
  return path
}

const IMPORTS = 'import pyarrow as pa, pyarrow.parquet as pq, decimal, gzip, os'

/** Runs Python for what it writes. */
export async function inPython(code, path) {
  const answer = await askPandas(`${code}\nNone`, { setup: `${IMPORTS}\npath = ${python(path)}` })
  if (answer.error) throw new Error(`${answer.error}: ${answer.message}`)
}

/** Compares a pandas expression over `path` with ours. */
export const checkFile = (path, py, run, options = {}) =>
  check(py, () => run(path), { ...options, fixtures: { path: { py: python(path), make: () => path } } })

/** Python writes `path`, then both sides read it. */
export function writtenByPython(write, py, run, { suffix = '', gap = undefined } = {}) {
  const define = gap ? test.fails : test
  define(`${write}; ${py}${gap ? ` (known gap: ${gap})` : ''}`, async () => {
    const path = newPath(suffix)
    await inPython(write, path)
    await checkFile(path, py, run)
  })
}

/** Options as Python's keyword arguments. */
export const keywords = (options) =>
  Object.entries(options)
    .map(([name, value]) => `, ${name}=${python(value)}`)
    .join('')

/** What pandas makes of our file must equal what it makes of its own. */
export async function sameForPandas(write, read, writeOurs, fixtures = {}, suffix = '') {
  const [theirs, ours] = [newPath(suffix), newPath(suffix)]
  const setup = Object.entries(fixtures).map(([name, { py }]) => `${name} = ${py}\n`)
  await inPython(`${setup.join('')}${write}`, theirs)
  await writeOurs(ours, Object.fromEntries(Object.entries(fixtures).map(([name, { make }]) => [name, make()])))
  await inPython(
    `read = lambda path: ${read}\npd.testing.assert_frame_equal(read(${python(ours)}), read(path), check_exact=True)`,
    theirs,
  )
}

/** Runs a check as it is, with every file taken for a large one that threads share, and with no room to keep its values. */
export async function asSmallAndLarge(run) {
  const usual = { ...tuning }
  try {
    for (const changes of [{}, { minRowsToCopy: 0, textStretchBytes: 16 }, { optimise: false }]) {
      Object.assign(tuning, usual, changes)
      await run()
    }
  } finally {
    Object.assign(tuning, usual)
  }
}
