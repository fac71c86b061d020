import pd from '../../src/index.ts'
import { FRAMES, frame, series } from '../harness/fixtures.ts'
import { across, mirror } from '../harness/mirror.ts'

const each = across('df', FRAMES)
const DATA = {
  a: ['x', 'x', 'y', 'y', 'z'],
  n: [1, 2, 1, 2, 1],
  v: [10, 20, 30, 40, 50],
  w: [0.5, null, 2.5, 3.5, 4.5],
}
const same = mirror({
  df: FRAMES['unsorted labels'],
  plain: FRAMES.plain,
  dup: FRAMES['duplicate labels'],
  mi: frame(DATA, { set_index: ['a', 'n'] }),
  s: series([1, 2, 3, 4], { index: ['a', 'c', 'e', 'g'] }),
})

each('df[df.i > 0]', ({ df }) => df[df.i.gt(0)])
each('df[df.b][df.i > 0]', ({ df }) => df[df.b][df.i.gt(0)], {
  gaps: { 'duplicate labels': 'pandas raises an IndexError from its internals; we name the duplicate labels' },
})
each("df.loc[df.b, 'f']", ({ df }) => df.loc(df.b, 'f'))
each("df.loc[df.f.notna(), ['s', 'i']]", ({ df }) => df.loc(df.f.notna(), ['s', 'i']))
each("df.loc[:, 'i':'b']", ({ df }) => df.loc(pd.slice(), pd.slice('i', 'b')))
each("df.loc[:, df.dtypes == 'str']", ({ df }) => df.loc(pd.slice(), df.dtypes.eq('str')))
each('df.i[df.b]', ({ df }) => df.i[df.b])
each('df.iloc[0]', ({ df }) => df.iloc(0))
each('df.iloc[-1, 2]', ({ df }) => df.iloc(-1, 2), { gaps: { empty: "pandas passes on NumPy's wording" } })
each('df.iloc[1:4]', ({ df }) => df.iloc(pd.slice(1, 4)))
each('df.iloc[-3:]', ({ df }) => df.iloc(pd.slice(-3)))
each('df.iloc[::-2]', ({ df }) => df.iloc(pd.slice(null, null, -2)))
each('df.iloc[5:1:-1, 1:]', ({ df }) => df.iloc(pd.slice(5, 1, -1), pd.slice(1)))
each('df[df.i != 0].iloc[-4:-1]', ({ df }) => df[df.i.ne(0)].iloc(pd.slice(-4, -1)))
each('df[df.i != 0].iloc[-4:4]', ({ df }) => df[df.i.ne(0)].iloc(pd.slice(-4, 4)))
each('df[df.i != 0].iloc[1:-1:2]', ({ df }) => df[df.i.ne(0)].iloc(pd.slice(1, -1, 2)))
each('df.iloc[[0, -1, 0], [4, 0]]', ({ df }) => df.iloc([0, -1, 0], [4, 0]))
each('df.iloc[:, 0]', ({ df }) => df.iloc(pd.slice(), 0))
each("df['n'] = df.i * 2; df", ({ df }) => {
  df.n = df.i.mul(2)
  return df
})
each("df['i'] = df.f.sort_values(kind='stable'); df", ({ df }) => {
  df.i = df.f.sort_values({ kind: 'stable' })
  return df
})
each("df['n'] = df.i[df.b]; df", ({ df }) => {
  df.n = df.i[df.b]
  return df
})
each("del df['f']; df", ({ df }) => {
  delete df.f
  return df
})
each("df.loc[df.b, 'i'] = 0; df", ({ df }) => {
  df.loc.set(df.b, 'i', 0)
  return df
})
each("df.loc[df.b, 'i'] = np.nan; df", ({ df }) => {
  df.loc.set(df.b, 'i', Number.NaN)
  return df
})
each("df.loc[df.b, 'f'] = df.i; df", ({ df }) => {
  df.loc.set(df.b, 'f', df.i)
  return df
})
each("df.loc[df.b, ['i', 'f']] = [1, 2]; df", ({ df }) => {
  df.loc.set(df.b, ['i', 'f'], [1, 2])
  return df
})
each(
  "df.loc[df.i > 0, 'n'] = 'yes'; df",
  ({ df }) => {
    df.loc.set(df.i.gt(0), 'n', 'yes')
    return df
  },
  { gaps: { empty: 'pandas refuses to set a scalar in a frame with no rows' } },
)
each('df.iloc[1:3, 1] = 9; df', ({ df }) => {
  df.iloc.set(pd.slice(1, 3), 1, 9)
  return df
})
each("m = df.i > 0; df['i'] = 0; df[m]", ({ df }) => {
  const m = df.i.gt(0)
  df.i = 0
  return df[m]
})
each("part = df[df.b]; df['b'] = False; part", ({ df }) => {
  const part = df[df.b]
  df.b = false
  return part
})
each("df.insert(1, 'n', df.i + 1); df", ({ df }) => {
  df.insert(1, 'n', df.i.add(1))
  return df
})
each("[df.pop('k'), df]", ({ df }) => [df.pop('k'), df])
each("df.set_index('k')", ({ df }) => df.set_index('k'))
each("df.set_index(['k', 'b'], drop=False).sort_index()", ({ df }) =>
  df.set_index(['k', 'b'], { drop: false }).sort_index(),
)
each("df.set_index('i', append=True).reset_index(level=0)", ({ df }) =>
  df.set_index('i', { append: true }).reset_index({ level: 0 }),
)
each('df.reset_index()', ({ df }) => df.reset_index())
each('df[df.b].reset_index(drop=True)', ({ df }) => df[df.b].reset_index({ drop: true }))
each("df.sort_values('f', kind='stable').reset_index(drop=True).iloc[2:4]", ({ df }) =>
  df.sort_values('f', { kind: 'stable' }).reset_index({ drop: true }).iloc(pd.slice(2, 4)),
)
each("df.f.reset_index(name='v')", ({ df }) => df.f.reset_index({ name: 'v' }))
each("df.drop(columns=['k', 's'])", ({ df }) => df.drop({ columns: ['k', 's'] }))
each('df.drop(df[df.b].index)', ({ df }) => df.drop(df[df.b].index))
each("df.rename(columns={'i': 'n', 'zz': 'y'})", ({ df }) => df.rename({ columns: { i: 'n', zz: 'y' } }))
each("df.rename_axis('r').rename_axis('c', axis=1)", ({ df }) => df.rename_axis('r').rename_axis('c', { axis: 1 }))
each("df.add_prefix('p_').add_suffix('_s')", ({ df }) => df.add_prefix('p_').add_suffix('_s'))
each("df.i.to_frame('n')", ({ df }) => df.i.to_frame('n'))
each('df.index.unique()', ({ df }) => df.index.unique())
each('df.index.to_series()', ({ df }) => df.index.to_series())
each('df.index.to_frame()', ({ df }) => df.index.to_frame())
each('df.index.duplicated()', ({ df }) => df.index.duplicated())

same("df.loc['a']", ({ df }) => df.loc('a'))
same("df.loc['a', 'i']", ({ df }) => df.loc('a', 'i'))
same("df.at['m', 's']", ({ df }) => df.at('m', 's'))
same('df.iat[1, 2]', ({ df }) => df.iat(1, 2))
same("df.loc['zz']", ({ df }) => df.loc('zz'))
same("df['zz']", ({ df }) => df.zz)
same("df[['i', 'zz']]", ({ df }) => df.get(['i', 'zz']))
same("df[['zz', 'yy']]", ({ df }) => df.get(['zz', 'yy']))
same("df.loc[['c', 'q', 'c']]", ({ df }) => df.loc(['c', 'q', 'c']))
same("df.loc[['c', 'zz']]", ({ df }) => df.loc(['c', 'zz']))
same("df.loc['z':'m']", ({ df }) => df.loc(pd.slice('z', 'm')))
same("df.loc['z':'zz']", ({ df }) => df.loc(pd.slice('z', 'zz')))
same('df.loc[[True, False]]', ({ df }) => df.loc([true, false]))
same('df.loc[plain.b]', ({ df, plain }) => df.loc(plain.b))
same('df.iloc[7]', ({ df }) => df.iloc(7))
same('df.iloc[[7]]', ({ df }) => df.iloc([7]))
same("df.iloc['a']", ({ df }) => df.iloc('a'))
same('dup.loc[2]', ({ dup }) => dup.loc(2))
same('dup.loc[5]', ({ dup }) => dup.loc(5))
same("dup.loc[[2, 5], 'i']", ({ dup }) => dup.loc([2, 5], 'i'))
same('dup.loc[2:5]', ({ dup }) => dup.loc(pd.slice(2, 5)))
same("plain.loc[2:4, 'i']", ({ plain }) => plain.loc(pd.slice(2, 4), 'i'))
same("plain.loc[4:2:-1, 'i']", ({ plain }) => plain.loc(pd.slice(4, 2, -1), 'i'))
same("s['c']", ({ s }) => s.c)
same("s.loc['b':'f']", ({ s }) => s.loc(pd.slice('b', 'f')))
same("s.iloc[::-1].loc['f':'b']", ({ s }) => s.iloc(pd.slice(null, null, -1)).loc(pd.slice('f', 'b')))
same("[s.get('a'), s.get('zz'), s.get('zz', 0), df.get('zz', 1)]", ({ s, df }) => [
  s.get('a'),
  s.get('zz'),
  s.get('zz', 0),
  df.get('zz', 1),
])
same("[s.pop('a'), s]", ({ s }) => [s.pop('a'), s])
same("s['c'] = 9; s", ({ s }) => {
  s.c = 9
  return s
})
same("s['z'] = 9.5; s", ({ s }) => {
  s.z = 9.5
  return s
})
same('s[s > 2] = 0; s', ({ s }) => {
  s[s.gt(2)] = 0
  return s
})
same("s.loc[['g', 'a']] = [7, 8]; s", ({ s }) => {
  s.loc.set(['g', 'a'], [7, 8])
  return s
})
same('s.iloc[[0, 1]] = [7, 8]; s', ({ s }) => {
  s.iloc.set([0, 1], [7, 8])
  return s
})
same("s.loc['a'] = 0.5; s", ({ s }) => {
  s.loc.set('a', 0.5)
  return s
})
same("df.loc['a', 's'] = 1; df", ({ df }) => {
  df.loc.set('a', 's', 1)
  return df
})
same("df.at['a', 'i'] = 99; df", ({ df }) => {
  df.at.set('a', 'i', 99)
  return df
})
same('df.iat[0, 2] = 99; df', ({ df }) => {
  df.iat.set(0, 2, 99)
  return df
})
same("df.loc['new'] = ['k', 1, 2, True, 's']; df", ({ df }) => {
  df.loc.set('new', ['k', 1, 2, true, 's'])
  return df
})
same("df.loc['new', 'i'] = 1; df", ({ df }) => {
  df.loc.set('new', 'i', 1)
  return df
})
same("df.loc['a'] = ['k', 1, 2, True, 's']; df", ({ df }) => {
  df.loc.set('a', ['k', 1, 2, true, 's'])
  return df
})
same("df.loc[df.b, 'n'] = 1; df", ({ df }) => {
  df.loc.set(df.b, 'n', 1)
  return df
})
same("df.loc[df.b, 'i'] = [1, 2, 3, 4]; df", ({ df }) => {
  df.loc.set(df.b, 'i', [1, 2, 3, 4])
  return df
})
same("df.loc[:, ['i', 'f']] = df[['i', 'f']] * 2; df", ({ df }) => {
  df.loc.set(pd.slice(), ['i', 'f'], df.get(['i', 'f']).mul(2))
  return df
})
same("t = df[['i', 'f']]; t.loc['All'] = t.sum(); t", ({ df }) => {
  const t = df.get(['i', 'f'])
  t.loc.set('All', t.sum())
  return t
})
same("t = df[['i', 'f']]; t[t > 1] = 0; t", ({ df }) => {
  const t = df.get(['i', 'f'])
  t[t.gt(1)] = 0
  return t
})
same("t = pd.DataFrame(); t['a'] = [1, 2]; t['b'] = 'x'; t", () => {
  const t = pd.DataFrame()
  t.a = [1, 2]
  t.b = 'x'
  return t
})
same("df['n'] = plain.i; df", ({ df, plain }) => {
  df.n = plain.i
  return df
})
same("plain['n'] = dup.i; plain", ({ plain, dup }) => {
  plain.n = dup.i
  return plain
})
same("df.columns = ['a', 'b', 'c', 'd', 'e']; df", ({ df }) => {
  df.columns = ['a', 'b', 'c', 'd', 'e']
  return df
})
same("df.columns = ['a']; df", ({ df }) => {
  df.columns = ['a']
  return df
})
same("df.index.name = 'r'; df.columns.name = 'c'; df", ({ df }) => {
  df.index.name = 'r'
  df.columns.name = 'c'
  return df
})
same('df.set_axis([1, 2, 3, 4, 5], axis=1)', ({ df }) => df.set_axis([1, 2, 3, 4, 5], { axis: 1 }))
same("df.drop(['a', 'q'])", ({ df }) => df.drop(['a', 'q']))
same("df.drop(['a', 'zz'])", ({ df }) => df.drop(['a', 'zz']))
same("df.drop('zz', axis=1)", ({ df }) => df.drop('zz', { axis: 1 }))
same("df.drop(columns='zz', errors='ignore')", ({ df }) => df.drop({ columns: 'zz', errors: 'ignore' }))
same("df.rename(index={'a': 'A'})", ({ df }) => df.rename({ index: { a: 'A' } }))
same("df.rename(columns=lambda v: v + '1')", ({ df }) => df.rename({ columns: (v) => `${v}1` }))
same("df.rename(columns={'zz': 'y'}, errors='raise')", ({ df }) => df.rename({ columns: { zz: 'y' }, errors: 'raise' }))
same("plain.rename(index={0: 'zero'})", ({ plain }) => plain.rename({ index: new Map([[0, 'zero']]) }))
same("s.rename('n')", ({ s }) => s.rename('n'))
same("s.rename({'a': 'A'})", ({ s }) => s.rename({ a: 'A' }))
same("df.set_index('zz')", ({ df }) => df.set_index('zz'))
same("df.set_index('k', drop=False).reset_index()", ({ df }) => df.set_index('k', { drop: false }).reset_index())
same("mi.loc['x']", ({ mi }) => mi.loc('x'))
same("mi.loc[('y', 2), 'v']", ({ mi }) => mi.loc(['y', 2], 'v'))
same("mi.loc[('y', 2), :]", ({ mi }) => mi.loc(['y', 2], pd.slice()))
same("mi.loc[[('y', 2), ('x', 1)]]", ({ mi }) =>
  mi.loc([
    ['y', 2],
    ['x', 1],
  ]),
)
same("mi.loc['x':'y']", ({ mi }) => mi.loc(pd.slice('x', 'y')))
same("mi.loc[('x', 2):('y', 1)]", ({ mi }) => mi.loc(pd.slice(['x', 2], ['y', 1])))
same('mi.loc[(slice(None), 1), :]', ({ mi }) => mi.loc([pd.slice(), 1], pd.slice()))
same("mi.loc[(['z', 'x'], slice(None)), 'v']", ({ mi }) => mi.loc([['z', 'x'], pd.slice()], 'v'))
same("mi.v['y']", ({ mi }) => mi.v.y)
same("mi.loc['q']", ({ mi }) => mi.loc('q'))
same("mi.loc[('x', 1), 'v'] = 0; mi", ({ mi }) => {
  mi.loc.set(['x', 1], 'v', 0)
  return mi
})
same('mi.swaplevel().sort_index()', ({ mi }) => mi.swaplevel().sort_index())
same("mi.sort_index(level='n', ascending=False)", ({ mi }) => mi.sort_index({ level: 'n', ascending: false }))
same("mi.droplevel('a')", ({ mi }) => mi.droplevel('a'))
same("mi.reorder_levels(['n', 'a'])", ({ mi }) => mi.reorder_levels(['n', 'a']))
same("mi.reset_index('n')", ({ mi }) => mi.reset_index('n'))
same("mi.drop('x')", ({ mi }) => mi.drop('x'))
same("mi.drop(1, level='n')", ({ mi }) => mi.drop(1, { level: 'n' }))
same("mi.v / mi.v.groupby(level='a').sum()", ({ mi }) => mi.v.div(mi.v.groupby({ level: 'a' }).sum()))
same("mi.v.mul(pd.Series([2, 3], index=[1, 2]), level='n')", ({ mi }) =>
  mi.v.mul(pd.Series([2, 3], { index: [1, 2] }), { level: 'n' }),
)
same(
  "[mi.index.names, mi.index.nlevels, mi.index.levels, mi.index.get_level_values('n'), mi.index[1], mi.index.tolist()]",
  ({ mi }) => [
    mi.index.names,
    mi.index.nlevels,
    mi.index.levels,
    mi.index.get_level_values('n'),
    mi.index[1],
    mi.index.tolist(),
  ],
)
same(
  "[mi.index.to_flat_index(), mi.index.isin(['x'], level='a'), mi.index.set_names('m', level=1), mi.index.has_duplicates]",
  ({ mi }) => [
    mi.index.to_flat_index(),
    mi.index.isin(['x'], { level: 'a' }),
    mi.index.set_names('m', { level: 1 }),
    mi.index.has_duplicates,
  ],
)
same(
  "[df.index[0], df.columns[-1], df.columns.get_loc('f'), df.index.max(), df.index.dtype, df.index.rename('r').name]",
  ({ df }) => [
    df.index[0],
    df.columns[-1],
    df.columns.get_loc('f'),
    df.index.max(),
    df.index.dtype,
    df.index.rename('r').name,
  ],
)
same("df[df.index.isin(['a', 'b'])]", ({ df }) => df[df.index.isin(['a', 'b'])])
same("df[df.columns[df.columns != 'k']]", ({ df }) => df[df.columns[df.columns.ne('k')]])
same(
  '[df.index.union(s.index), df.index.intersection(s.index), df.index.difference(s.index), df.index.symmetric_difference(s.index)]',
  ({ s, df }) => [
    df.index.union(s.index),
    df.index.intersection(s.index),
    df.index.difference(s.index),
    df.index.symmetric_difference(s.index),
  ],
)
same(
  "[df.columns.drop('k'), df.columns.insert(1, 'n'), df.columns.delete(0), df.columns.append(s.index), df.columns.take([1, 0])]",
  ({ s, df }) => [
    df.columns.drop('k'),
    df.columns.insert(1, 'n'),
    df.columns.delete(0),
    df.columns.append(s.index),
    df.columns.take([1, 0]),
  ],
)
same(
  "[df.index.equals(df.index), df.index.get_indexer(['a', 'zz']), df.index.sort_values(), df.index.value_counts()]",
  ({ df }) => [
    df.index.equals(df.index),
    df.index.get_indexer(['a', 'zz']),
    df.index.sort_values(),
    df.index.value_counts(),
  ],
)
same(
  "[pd.MultiIndex.from_product([['a', 'b'], [1, 2]], names=['x', 'y']), pd.MultiIndex.from_arrays([[1, 2], ['a', 'b']])]",
  () => [
    pd.MultiIndex.from_product(
      [
        ['a', 'b'],
        [1, 2],
      ],
      { names: ['x', 'y'] },
    ),
    pd.MultiIndex.from_arrays([
      [1, 2],
      ['a', 'b'],
    ]),
  ],
)
same(
  "[pd.MultiIndex.from_tuples([(1, 'a')]), pd.MultiIndex.from_frame(plain[['k', 'i']]), pd.RangeIndex(2, 11, 3)]",
  ({ plain }) => [
    pd.MultiIndex.from_tuples([[1, 'a']]),
    pd.MultiIndex.from_frame(plain.get(['k', 'i'])),
    pd.RangeIndex(2, 11, 3),
  ],
)
