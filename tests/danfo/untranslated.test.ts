// What has no translation runs on the real Danfo.js, and files as people save them read as their clean twins.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import dfd from '../../src/danfo/index.ts'
import { danfoModule } from '../../src/fallback/danfo.ts'
import { tmp } from '../harness/oracle.ts'
import { same, shown } from './both.ts'

same([
  ({ df }) => [df.$data, df.$columns, df.$index, df.$dtypes, df.$dataIncolumnFormat, df.age.$data],
  ({ df }) => [df.absent, df.sample2, df.age.absent, df.groupby(['team']).absent],
  ({ nums }) => nums.loc({ columns: ['c'] }).std().values,
  ({ dfd }) => new dfd.DataFrame({ a: [1, 2], b: [Number.NaN, 3] }).var().values,
])

same(
  [
    ({ nums }) => {
      nums.$setColumnNames(['p', 'q', 'r'])
      return nums.sortValues('q')
    },
    ({ s }) => s.boolOps(3, 'gt').values,
    ({ df }) => df.$getColumnData('age', false),
    ({ df }) => df.groupby(['team']).keyCol,
    ({ df }) => df.groupby(['team']).col(['age']).operations('sum').values,
  ],
  { fallbacks: true },
)

test("every member of Danfo's frames and groups is there", () => {
  const objects = ({ DataFrame }) => {
    const df = new DataFrame({ a: [1] })
    return [df, df.a, df.groupby(['a'])]
  }
  const names = (object) =>
    object === Object.prototype ? [] : [...Object.getOwnPropertyNames(object), ...names(Object.getPrototypeOf(object))]
  const ours = objects(dfd)
  const absent = objects(danfoModule() as never).map((real, i) =>
    [...new Set(names(real))].filter((name) => !(name in ours[i]) && real[name] !== undefined && !ours[i][name]),
  )
  expect(absent).toEqual([[], [], []])
})

test("a plugin's method runs on Danfo.js, and the chain goes on", () => {
  const { prototype } = danfoModule().DataFrame
  prototype.lastRows = function (count) {
    return this.tail(count)
  }
  try {
    const result = new dfd.DataFrame({ a: [1, 2, 3] })['lastRows'](2).add(1)
    expect(result.values).toEqual([[3], [4]])
    expect(result.explain()).toContain('DataFrame.lastRows')
  } finally {
    delete prototype.lastRows
  }
})

test('asking for a column that is not there does not load Danfo.js', () => {
  const script = `import dfd from './src/danfo/index.ts'
import { danfoInUse } from './src/fallback/danfo.ts'
console.log((await new dfd.DataFrame({ a: [1] })).b, danfoInUse())`
  const printed = execFileSync(process.execPath, ['--import=tsx', '--input-type=module', '-e', script])
  expect(String(printed)).toBe('undefined false\n')
})

const CLEAN = 'shop,units,price\nnorth,3,2.5\nsouth,1,4\n'
const read = async (text, options?) => {
  writeFileSync(join(tmp, 'saved.csv'), text)
  return shown(await dfd.readCSV(join(tmp, 'saved.csv'), options))
}

test.each([
  ['semicolons', CLEAN.replaceAll(',', ';'), {}],
  ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replace('.', ','), {}],
  ['tabs', CLEAN.replaceAll(',', '\t'), {}],
  ['bars and an empty delimiter', CLEAN.replaceAll(',', '|'), { delimiter: '' }],
  ['a sep= line', `sep=;\n${CLEAN.replaceAll(',', ';')}`, {}],
  ['a sep= line and a delimiter', `sep=;\n${CLEAN.replaceAll(',', ';')}`, { delimiter: ';' }],
  ['a title', `Sales in May\n\n${CLEAN}`, {}],
  ['a title and a preview', `Sales in May\n\n${CLEAN}`, { preview: 2 }],
])('readCSV of a file with %s', async (_, text, options) => {
  expect(await read(text, options)).toEqual(await read(CLEAN))
})

test('the labels and values of counts come from one query', () => {
  const counts = new dfd.Series(['one query', 'b', 'one query']).valueCounts()
  const queries = []
  const stop = dfd.on('query', ({ sql }) => queries.push(sql))
  expect([counts.index, counts.values]).toEqual([
    ['one query', 'b'],
    [2, 1],
  ])
  stop()
  expect(queries).toHaveLength(1)
})
