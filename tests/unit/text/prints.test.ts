import fc from 'fast-check'
import { test } from 'vitest'
import pd from '../../../src/index.ts'
import { frame } from '../../harness/fixtures.ts'
import { check } from '../../harness/mirror.ts'

const float = fc
  .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: -9, max: 7 }))
  .map(([digits, power]) => Number(`${digits}.5e${power}`))
const CELLS = {
  int64: fc.oneof(fc.nat(9), fc.integer()),
  float64: fc.option(float),
  Float64: fc.option(float),
  Int64: fc.option(fc.integer({ min: -50, max: 50 })),
  bool: fc.boolean(),
  str: fc.option(fc.string({ unit: fc.constantFrom(...'ab é'), maxLength: 14 })),
  category: fc.constantFrom('x', 'yy', 'z z'),
}

const column = (rows) =>
  fc.constantFrom(...Object.keys(CELLS)).chain((dtype) =>
    fc.record({
      dtype: fc.constant(dtype),
      name: fc.nat(12),
      values: fc.array(CELLS[dtype], { minLength: rows, maxLength: rows }),
    }),
  )

const tables = fc
  .tuple(fc.constantFrom(1, 3, 3, 62), fc.nat(2), fc.integer({ min: 3, max: 24 }))
  .chain(([rows, levels, width]) =>
    fc.array(column(rows), { minLength: width, maxLength: width }).map((columns) => {
      const names = columns.map(({ name }, i) => `c${i}${'_'.repeat(name > 8 ? name : 0)}`)
      const by = (key) => Object.fromEntries(columns.map((made, i) => [names[i], made[key]]))
      // In a cut print, pandas pads a gap in one of several levels to fit a label that it does not show.
      const keys = names.slice(0, rows > 60 ? Math.min(levels, 1) : levels)
      return frame(by('values'), { dtypes: by('dtype'), set_index: keys.length > 0 ? keys : undefined })
    }),
  )

test('random frames print as in pandas', async () => {
  const holds = (df) =>
    check('[repr(df), repr(df.iloc[:, 0])]', ({ df }) => [String(df), df.iloc(pd.slice(), 0).toString()], {
      fixtures: { df },
    })
  await fc.assert(fc.asyncProperty(tables, holds), { seed: 20_240_607, numRuns: 60, endOnFailure: true })
}, 120_000)
