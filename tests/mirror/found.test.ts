// Cases that the random chains of tests/fuzz found.
import pd, { np } from '../../src/index.ts'
import { fromCsv } from '../fuzz/frames.ts'
import { frame } from '../harness/fixtures.ts'
import { mirror } from '../harness/mirror.ts'

mirror({ df: fromCsv(frame({ c: ['B', 'ab', 'c'] })) })('df.iloc[1:]', ({ df }) => df.iloc(pd.slice(1, null)))
mirror({ df: fromCsv(frame({ c: ['B', 'ab', 'c'] })) })('df.tail(2)', ({ df }) => df.tail(2))
mirror({ df: frame({ g: [2n ** 64n - 1n] }, { dtypes: { g: 'uint64' } }) })('df.combine_first(df)', ({ df }) =>
  df.combine_first(df),
)
mirror({ df: frame({ b: [2, -7, -1, -1, -7], e: ['b', 'ab', 'B', 'ab', 'c'] }) })(
  "df.groupby('b')['e'].value_counts()",
  ({ df }) => df.groupby('b').get('e').value_counts(),
  { gap: 'ties come in another order' },
)
mirror({ df: frame({ h: [12, 12] }) })("df.nsmallest(2, 'h', keep='last')", ({ df }) =>
  df.nsmallest(2, 'h', { keep: 'last' }),
)
mirror({ df: frame({ f: [1, 1, 1] }) })("df['f'].skew()", ({ df }) => df.get('f').skew(), {
  gap: 'equal values have a skew of 0',
})
mirror({ df: frame({ g: [false], c: ['x'] }, { set_index: ['g'] }) })(
  'df.reindex([2, 0])',
  ({ df }) => df.reindex([2, 0]),
  { gap: '0 finds the label False' },
)
mirror({ df: frame({ d: ['a'], f: [5] }) })("df.set_index(['d', 'f']).assign(z=df['f'])", ({ df }) =>
  df.set_index(['d', 'f']).assign({ z: df.get('f') }),
)
mirror({ df: frame({ a: [-7] }) })(
  "df.loc[df['a'].isna(), 'a'] = np.nan; df",
  ({ df }) => {
    df.loc.set(df.get('a').isna(), 'a', np.nan)
    return df
  },
  { gap: 'a mask that picks nothing keeps the dtype' },
)
mirror({ df: frame({ b: [-7], e: [null] }, { dtypes: { e: 'Int64' } }) })('df.stack()', ({ df }) => df.stack(), {
  gap: 'mixed nullable dtypes do not become object',
})
mirror({ df: frame({ g: [1, 2, 3] }, { index: [0, 1, 1] }) })(
  "pd.concat([df.take([-1, 0]), df['g']], axis=1)",
  ({ df }) => pd.concat([df.take([-1, 0]), df.get('g')], { axis: 1 }),
  { gap: 'the error is of another class' },
)
mirror({ df: frame({ e: [] }, { dtypes: { e: 'int64' } }) })('df.take([0])', ({ df }) => df.take([0]), {
  gap: 'the error has other words',
})
