import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { tmp } from '../harness/oracle.ts'
import { check, completions, longChain } from './service.mjs'

const LIBRARY = '../../src/index.ts'
const START = `import pd from '${LIBRARY}'\nconst df = pd.DataFrame({ shop: ['a'], amount: [1] })\n`
const CLI = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url))
const typesOf = (path) => execFileSync(process.execPath, ['--import=tsx', CLI, 'types', path], { encoding: 'utf8' })

test('right code compiles and misspellings do not', () => {
  expect(check(readFileSync(new URL('cases.ts', import.meta.url), 'utf8')).errors).toEqual([])
})

test.each([
  ['df.|', 'amount'],
  ["df.get('|')", 'amount'],
  ["df.get(['shop', '|'])", 'amount'],
  ['df.assign({ total: 1 }).|', 'total'],
  ['df.rename({ columns: { | } })', 'amount'],
  ["df.drop({ columns: ['|'] })", 'amount'],
  ["df.merge(df, { on: '|' })", 'shop'],
  ["df.merge(df, { on: 'shop' }).|", 'amount_y'],
  ['df.assign({ total: (d) => d.| })', 'amount'],
  ["df.set_index('|')", 'shop'],
  ["df.set_index('shop').reset_index().|", 'shop'],
  ["df.dropna({ subset: ['|'] })", 'shop'],
  ["df.groupby('|')", 'shop'],
  ["df.groupby('shop').|", 'amount'],
  ["df.groupby('shop').agg({ | })", 'amount'],
  ["df.groupby('shop').agg({ top: ['amount', 'max'] }).|", 'top'],
])('the editor completes %s with %s', (code, name) => {
  expect(completions(START + code)).toContain(name)
})

test('a long chain on many columns stays cheap', () => {
  const { errors, instantiations } = check(longChain(LIBRARY))
  expect(errors).toEqual([])
  expect(instantiations).toBeLessThan(1_000_000)
})

test('clickframe types prints a row type that fits the reader', () => {
  const path = join(tmp, 'shop sales.csv')
  writeFileSync(path, 'id,unit price,name\n1,,a\n2,1.5,\n')
  const printed = typesOf(path)
  expect(printed).toBe(
    'export interface ShopSalesRow {\n  id: number\n  "unit price": number\n  name: string | null\n}\n',
  )
  expect(check(`${START}${printed}pd.read_csv<ShopSalesRow>('x').name.str.upper()`).errors).toEqual([])
})

test('a printed row type with times needs no import', () => {
  const path = join(tmp, '2024 flights-3m.parquet')
  pd.DataFrame({ at: [new Date(0)] }).to_parquet(path)
  const printed = typesOf(path)
  expect(printed).toContain('interface Flights3mRow')
  expect(check(printed.replace('clickframe', LIBRARY)).errors).toEqual([])
})
