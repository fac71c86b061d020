import { expect, test } from 'vitest'
import { fuzz } from './loop.ts'
import { twin } from './twin.ts'

test('random chains agree with pandas in every mode', { timeout: 300_000 }, async () => {
  const { chains, faults } = await fuzz({ seed: 9, runs: 60 })
  expect(faults.join('\n')).toBe('')
  expect(chains).toBe(60)
})

test.each([
  ["d = df[(df['a'] > 1) & ~df['b']]", "const d = df[df.get('a').gt(1).and(df.get('b').not())]"],
  ["df.loc[m, 'a'] = 2 - s", "df.loc.set(m, 'a', s.rsub(2))"],
  ['df.iloc[::-1].rank(pct=True)', 'df.iloc(pd.slice(null, null, -1)).rank({ pct: true })'],
])('the twin of %s', (py, ts) => expect(twin(py)).toBe(ts))
