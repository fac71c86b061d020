import { createRequire } from 'node:module'
import * as imported from 'apache-arrow'
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { checkFile, fileWith } from './support.ts'

const required = createRequire(import.meta.url)('apache-arrow')

test('a Table from another copy of the library keeps its rows', async () => {
  expect(required.Table).not.toBe(imported.Table)
  const part = required.tableFromArrays({
    f: [1.5, null, 3],
    n: BigInt64Array.of(1n, 2n, 3n),
    c: ['x', 'y', 'x'],
    b: [true, false, true],
    t: [0, 1, 2].map((day) => new Date(Date.UTC(2024, 0, day))),
    l: [[1.5], [4.5], [2.5, 3.5]],
    s: [{ x: 1.5 }, { x: 2.5 }, { x: 3.5 }],
  })
  const table = part.concat(part.slice(1))
  const path = fileWith(Buffer.from(required.tableToIPC(table, 'file')))
  const read =
    "pd.read_feather(path).pipe(lambda d: [d.drop(columns=['l', 's']), d.l.map(len), d.s.str.get('x').tolist()])"
  for (const df of [pd.from_arrow(table), pd.DataFrame(table)])
    await checkFile(path, read, () => [
      df.drop({ columns: ['l', 's'] }),
      df.l.str.len(),
      df.s.tolist().map(({ x }) => x),
    ])
})
