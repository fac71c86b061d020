import pd from '../../src/index.ts'
import { FRAMES, frame, SERIES, series } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const OTHER = frame({
  k: ['c', 'b', null, 'b', 'z'],
  n: [1, 2, 3, 4, 5],
  f: [0.5, 1.5, 2.5, null, 4.5],
  t: [true, false, true, true, false],
})
const each = across('df', FRAMES, { other: OTHER })
const dtypes = across('s', SERIES)
const same = mirror({
  df: FRAMES.gaps,
  other: OTHER,
  a: series([1, 2, 3], { index: ['x', 'z', 'y'], name: 'a' }),
  b: series([10, 20], { index: ['y', 'w'], name: 'b' }),
})

each("df.merge(other, on='k')", ({ other, df }) => df.merge(other, { on: 'k' }))
each("df.merge(other, on='k', how='left')", ({ other, df }) => df.merge(other, { on: 'k', how: 'left' }))
each("df.merge(other, on='k', how='right')", ({ other, df }) => df.merge(other, { on: 'k', how: 'right' }))
each("df.merge(other, on='k', how='outer', indicator=True)", ({ other, df }) =>
  df.merge(other, { on: 'k', how: 'outer', indicator: true }),
)
each("df.merge(other, on='k', how='left_anti')", ({ other, df }) => df.merge(other, { on: 'k', how: 'left_anti' }))
each("df.merge(other, on='k', how='right_anti')", ({ other, df }) => df.merge(other, { on: 'k', how: 'right_anti' }))
each("df.merge(other, how='outer')", ({ other, df }) => df.merge(other, { how: 'outer' }))
each("df.merge(other, on='k', sort=True, suffixes=('', '_r'))", ({ other, df }) =>
  df.merge(other, { on: 'k', sort: true, suffixes: ['', '_r'] }),
)
each("df.merge(other, left_on='i', right_on='n', how='left')", ({ other, df }) =>
  df.merge(other, { left_on: 'i', right_on: 'n', how: 'left' }),
)
each("df[['i']].merge(other[['n']], how='cross')", ({ other, df }) =>
  df.get(['i']).merge(other.get(['n']), { how: 'cross' }),
)
each("df.merge(df, on='k')[['k', 'i_x', 'i_y']]", ({ df }) => df.merge(df, { on: 'k' }).get(['k', 'i_x', 'i_y']))
each(
  "df.merge(other.set_index('k'), left_on='k', right_index=True)",
  ({ df, other }) => df.merge(other.set_index('k'), { left_on: 'k', right_index: true }),
  { gaps: { empty: 'pandas takes the other index when there are no rows' } },
)
each("df.join(other.set_index('k')[['n']], on='k')", ({ df, other }) =>
  df.join(other.set_index('k').get(['n']), { on: 'k' }),
)
each("df.join(df.i.rename('n'), how='inner')", ({ df }) => df.join(df.i.rename('n'), { how: 'inner' }))
each("df.merge(df.groupby('k').i.sum().rename('total'), on='k', how='left')", ({ df }) =>
  df.merge(df.groupby('k').i.sum().rename('total'), { on: 'k', how: 'left' }),
)
each("df.merge(other, on='k', how='left').groupby('b').n.sum()", ({ other, df }) =>
  df.merge(other, { on: 'k', how: 'left' }).groupby('b').n.sum(),
)
each('pd.concat([df, df])', ({ df }) => pd.concat([df, df]))
each('pd.concat([df, other], ignore_index=True)', ({ df, other }) => pd.concat([df, other], { ignore_index: true }))
each("pd.concat([df, other], join='inner', sort=True)", ({ df, other }) =>
  pd.concat([df, other], { join: 'inner', sort: true }),
)
each("pd.concat([df.tail(2), df.sort_values('f', kind='stable').head(2)], keys=['t', 'h'], names=['part'])", ({ df }) =>
  pd.concat([df.tail(2), df.sort_values('f', { kind: 'stable' }).head(2)], { keys: ['t', 'h'], names: ['part'] }),
)
each('pd.concat([df.i, df.f])', ({ df }) => pd.concat([df.i, df.f]))
each('pd.concat([df.i, df.f], axis=1)', ({ df }) => pd.concat([df.i, df.f], { axis: 1 }))
each("pd.concat({'x': df[['i']], 'y': df[['f', 's']]}, axis=1)", ({ df }) =>
  pd.concat({ x: df.get(['i']), y: df.get(['f', 's']) }, { axis: 1 }),
)

dtypes('pd.concat([s, s])', ({ s }) => pd.concat([s, s]))
dtypes('pd.concat([s, pd.Series([1])])', ({ s }) => pd.concat([s, pd.Series([1])]))
dtypes("s.to_frame('k').merge(s.to_frame('k').assign(n=1), how='outer')", ({ s }) =>
  s.to_frame('k').merge(s.to_frame('k').assign({ n: 1 }), { how: 'outer' }),
)

same("pd.merge(df, other, 'inner', 'k')", ({ df, other }) => pd.merge(df, other, 'inner', 'k'))
same("pd.merge(df, other, left_index=True, right_index=True, how='outer')", ({ df, other }) =>
  pd.merge(df, other, { left_index: true, right_index: true, how: 'outer' }),
)
same("df.merge(other, on='zz')", ({ other, df }) => df.merge(other, { on: 'zz' }))
same("df.merge(other[['n']])", ({ df, other }) => df.merge(other.get(['n'])))
same("df.merge(other, left_on='i', right_on='k')", ({ other, df }) => df.merge(other, { left_on: 'i', right_on: 'k' }))
same("df.merge(other, on='k', how='sideways')", ({ other, df }) => df.merge(other, { on: 'k', how: 'sideways' }))
same("df.merge(other, on='k', validate='1:1')", ({ other, df }) => df.merge(other, { on: 'k', validate: '1:1' }))
same("df.merge(other.drop_duplicates('k'), on='k', validate='m:1')", ({ df, other }) =>
  df.merge(other.drop_duplicates('k'), { on: 'k', validate: 'm:1' }),
)
same("df.merge(other, left_on='k')", ({ other, df }) => df.merge(other, { left_on: 'k' }))
same("df.merge(other, left_on='f', right_on='n', how='outer')", ({ other, df }) =>
  df.merge(other, { left_on: 'f', right_on: 'n', how: 'outer' }),
)
same('df.join(other)', ({ other, df }) => df.join(other))
same("df.join(other, lsuffix='_l')", ({ other, df }) => df.join(other, { lsuffix: '_l' }))
same("a.to_frame().join(b, how='outer')", ({ b, a }) => a.to_frame().join(b, { how: 'outer' }))
same("a.to_frame().join([b, b.rename('c')])", ({ b, a }) => a.to_frame().join([b, b.rename('c')]))
same('pd.concat([a, b], axis=1)', ({ a, b }) => pd.concat([a, b], { axis: 1 }))
same("pd.concat([a, b], axis=1, join='inner')", ({ a, b }) => pd.concat([a, b], { axis: 1, join: 'inner' }))
same("pd.concat([a, b], axis=1, sort=True, keys=['p', 'q'])", ({ a, b }) =>
  pd.concat([a, b], { axis: 1, sort: true, keys: ['p', 'q'] }),
)
same('pd.concat([a, b], axis=1, ignore_index=True)', ({ a, b }) => pd.concat([a, b], { axis: 1, ignore_index: true }))
same('pd.concat([a, b], verify_integrity=True)', ({ a, b }) => pd.concat([a, b], { verify_integrity: true }))
same('pd.concat([pd.DataFrame(), df, None])', ({ df }) => pd.concat([pd.DataFrame(), df, null]))
same('pd.concat([df, a])', ({ df, a }) => pd.concat([df, a]))
same('pd.concat([])', () => pd.concat([]))
