import { inspect } from 'node:util'
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { frame, fromParquet } from '../../harness/fixtures.ts'
import { mirror } from '../../harness/mirror.ts'
import { tmp } from '../../harness/oracle.ts'
import { queriesOf } from '../../harness/queries.ts'

const numbers = Array.from({ length: 500 }, (_, i) => i)
const same = mirror({ df: fromParquet(frame({ a: numbers, b: numbers.map((i) => (i * 37) % 101) }), 64) })

// These print before anything has fetched the whole result.
const prints = (py, build) => same(`repr(${py})`, ({ df }) => inspect(build(df)))
prints('df', (df) => df)
for (const limit of [0, 60, 61, 400]) prints(`df[df.a < ${limit}]`, (df) => df[df.a.lt(limit)])
prints("df.sort_values('b', kind='stable')", (df) => df.sort_values('b'))
prints('df[df.b > 9].reset_index(drop=True)', (df) => df[df.b.gt(9)].reset_index({ drop: true }))
prints("df.groupby('b').a.sum()", (df) => df.groupby('b').a.sum())
prints("df.groupby('b', as_index=False).a.sum()", (df) => df.groupby('b', { as_index: false }).a.sum())
prints("df.groupby('b').sum().query('a > 900').sort_values('a', kind='stable')", (df) =>
  df.groupby('b').sum().query('a > 900').sort_values('a'),
)
prints('df.tail(70)', (df) => df.tail(70))
prints('df[df.a % 2 == 0].index', (df) => df[df.a.mod(2).eq(0)].index)
prints('df[df.a != 250].index', (df) => df[df.a.ne(250)].index)

test('a print fetches ten rows of the columns that can fit, and a second one nothing', () => {
  const columns = Array.from({ length: 60 }, (_, i) => [`a_long_name_${i}`, numbers])
  pd.DataFrame(Object.fromEntries(columns)).to_parquet(`${tmp}/wide.parquet`)
  const df = pd.read_parquet(`${tmp}/wide.parquet`)
  const queries = queriesOf(() => String(df))
  expect(queries.map(({ rows }) => rows)).toEqual([5, 5])
  expect(queries.filter(({ sql }) => sql.includes('a_long_name_30'))).toEqual([])
  expect(queriesOf(() => String(df))).toEqual([])
  expect(queriesOf(() => String(df[df.a_long_name_0.lt(7)])).map(({ rows }) => rows)).toEqual([7])
})
