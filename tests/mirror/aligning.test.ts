import pd from '../../src/index.ts'
import { frame, series } from '../harness/fixtures.ts'
import { mirror } from '../harness/mirror.ts'

const day = (text) => new Date(`2024-01-${text}Z`)
const same = mirror({
  a: frame({ x: [1, 2, 3], y: [0.5, null, 2.5] }, { index: [10, 20, 40] }),
  b: frame({ y: [7.5, 8.5], z: ['p', 'q'] }, { index: [20, 30] }),
  trades: frame({
    t: [day('01T10:00'), day('01T10:05'), day('01T10:05'), day('02T00:00')],
    k: ['a', 'b', 'a', 'c'],
    n: [1, 2, 3, 4],
  }),
  quotes: frame({
    t: [day('01T09:00'), day('01T10:05'), day('01T10:05'), day('01T10:06')],
    k: ['b', 'a', 'a', 'b'],
    p: [10, 20, 30, 40],
  }),
  c: series(['b', 'a', null, 'c', 'b'], { dtype: 'category' }),
})
same('a.reindex([40, 15, 10])', ({ a }) => a.reindex([40, 15, 10]))
same('a.reindex([40, 15], fill_value=0)', ({ a }) => a.reindex([40, 15], { fill_value: 0 }))
same("a.reindex(columns=['y', 'w'])", ({ a }) => a.reindex({ columns: ['y', 'w'] }))
same("a.x.reindex([5, 10, 15, 30, 50], method='ffill')", ({ a }) =>
  a.x.reindex([5, 10, 15, 30, 50], { method: 'ffill' }),
)
same("a.x.reindex([5, 10, 15, 30, 50], method='bfill')", ({ a }) =>
  a.x.reindex([5, 10, 15, 30, 50], { method: 'bfill' }),
)
same("a.x.reindex([5, 10, 15, 30, 50], method='nearest', tolerance=5)", ({ a }) =>
  a.x.reindex([5, 10, 15, 30, 50], { method: 'nearest', tolerance: 5 }),
)
same("a.x.reindex([10, 11, 12, 20, 21], method='ffill', limit=1)", ({ a }) =>
  a.x.reindex([10, 11, 12, 20, 21], { method: 'ffill', limit: 1 }),
)
same("a.x.iloc[[1, 0, 2]].reindex([1], method='ffill')", ({ a }) =>
  a.x.iloc([1, 0, 2]).reindex([1], { method: 'ffill' }),
)
same('a.x.iloc[[0, 0]].reindex([10])', ({ a }) => a.x.iloc([0, 0]).reindex([10]))
same('[a.reindex_like(b), a.y.reindex_like(b.y)]', ({ b, a }) => [a.reindex_like(b), a.y.reindex_like(b.y)])
same('a.align(b)', ({ b, a }) => a.align(b))
same("a.align(b, join='inner', axis=0)", ({ b, a }) => a.align(b, { join: 'inner', axis: 0 }))
same("a.x.align(b.y, join='left', fill_value=0)", ({ b, a }) => a.x.align(b.y, { join: 'left', fill_value: 0 }))
same("a.align(pd.Series({'y': 1, 'w': 2}), axis=1)", ({ a }) => a.align(pd.Series({ y: 1, w: 2 }), { axis: 1 }))
same('[a.y.asof(25), a.y.asof([5, 45]), a.asof(45)]', ({ a }) => [a.y.asof(25), a.y.asof([5, 45]), a.asof(45)])
same('a.combine_first(b)', ({ b, a }) => a.combine_first(b))
same('a.y.combine_first(b.y)', ({ b, a }) => a.y.combine_first(b.y))
same('a.update(b); a', ({ a, b }) => {
  a.update(b)
  return a
})
same('s = a.y.copy(); s.update(b.y); s', ({ b, a }) => {
  const s = a.y.copy()
  s.update(b.y)
  return s
})
same(
  'a.x.combine(b.y, lambda v, w: v + w, fill_value=0.25)',
  ({ b, a }) => a.x.combine(b.y, (v, w) => v + w, { fill_value: 0.25 }),
  { fallbacks: 1 },
)
same('a.combine(a * 2, lambda d, e: d + e)', ({ a }) => a.combine(a.mul(2), (d, e) => d.add(e)))
same('a.compare(a.fillna(0).assign(x=[1, 2, 4]))', ({ a }) => a.compare(a.fillna(0).assign({ x: [1, 2, 4] })))
same('a.compare(a.fillna(0), align_axis=0, keep_equal=True)', ({ a }) =>
  a.compare(a.fillna(0), { align_axis: 0, keep_equal: true }),
)
same('a.x.compare(a.x.clip(2), keep_shape=True)', ({ a }) => a.x.compare(a.x.clip(2), { keep_shape: true }))
same('a.compare(b)', ({ b, a }) => a.compare(b))
same("pd.merge_asof(trades, quotes, on='t')", ({ trades, quotes }) => pd.merge_asof(trades, quotes, { on: 't' }))
same("pd.merge_asof(trades, quotes, on='t', by='k')", ({ trades, quotes }) =>
  pd.merge_asof(trades, quotes, { on: 't', by: 'k' }),
)
same("pd.merge_asof(trades, quotes, on='t', direction='forward', allow_exact_matches=False)", ({ trades, quotes }) =>
  pd.merge_asof(trades, quotes, { on: 't', direction: 'forward', allow_exact_matches: false }),
)
same(
  "pd.merge_asof(trades, quotes, on='t', direction='nearest', tolerance=pd.Timedelta('10min'))",
  ({ trades, quotes }) =>
    pd.merge_asof(trades, quotes, { on: 't', direction: 'nearest', tolerance: pd.Timedelta('10min') }),
)
same('pd.merge_asof(a, b, left_index=True, right_index=True)', ({ a, b }) =>
  pd.merge_asof(a, b, { left_index: true, right_index: true }),
)
same("pd.merge_asof(trades.iloc[::-1], quotes, on='t')", ({ quotes, trades }) =>
  pd.merge_asof(trades.iloc(pd.slice(null, null, -1)), quotes, { on: 't' }),
)
same("pd.merge_ordered(a.reset_index(), b.reset_index(), on='index')", ({ a, b }) =>
  pd.merge_ordered(a.reset_index(), b.reset_index(), { on: 'index' }),
)
same("pd.merge_ordered(a.reset_index(), b.reset_index(), on='index', fill_method='ffill')", ({ a, b }) =>
  pd.merge_ordered(a.reset_index(), b.reset_index(), { on: 'index', fill_method: 'ffill' }),
)
same(
  '[c.cat.categories, c.cat.ordered, c.cat.codes, c.cat.as_ordered(), c.cat.as_ordered().cat.as_unordered()]',
  ({ c }) => [c.cat.categories, c.cat.ordered, c.cat.codes, c.cat.as_ordered(), c.cat.as_ordered().cat.as_unordered()],
)
same("c.cat.rename_categories({'a': 'A'})", ({ c }) => c.cat.rename_categories({ a: 'A' }))
same('c.cat.rename_categories([3, 2, 1])', ({ c }) => c.cat.rename_categories([3, 2, 1]))
same("c.cat.reorder_categories(['c', 'b', 'a'], ordered=True).sort_values(kind='stable')", ({ c }) =>
  c.cat.reorder_categories(['c', 'b', 'a'], { ordered: true }).sort_values({ kind: 'stable' }),
)
same("c.cat.set_categories(['b', 'z'])", ({ c }) => c.cat.set_categories(['b', 'z']))
same("c.cat.add_categories('z').value_counts()", ({ c }) => c.cat.add_categories('z').value_counts())
same("c.cat.add_categories('a')", ({ c }) => c.cat.add_categories('a'))
same("c.cat.remove_categories('a')", ({ c }) => c.cat.remove_categories('a'))
same('c.head(2).cat.remove_unused_categories()', ({ c }) => c.head(2).cat.remove_unused_categories())
same("c.cat.as_ordered() > 'a'", ({ c }) => c.cat.as_ordered().gt('a'))
same('[c.cat.as_ordered().min(), c.cat.as_ordered().max()]', ({ c }) => [
  c.cat.as_ordered().min(),
  c.cat.as_ordered().max(),
])
same("c.fillna('a')", ({ c }) => c.fillna('a'))
same("c.fillna('z')", ({ c }) => c.fillna('z'))
same("c.map({'a': 1, 'b': 2, 'c': 3})", ({ c }) => c.map({ a: 1, b: 2, c: 3 }))
same("c.astype(pd.CategoricalDtype(['c', 'b', 'a'], ordered=True))", ({ c }) =>
  c.astype(pd.CategoricalDtype(['c', 'b', 'a'], { ordered: true })),
)
same("a.assign(g=pd.Categorical(['u', 'v', 'u'], categories=['v', 'u'], ordered=True))", ({ a }) =>
  a.assign({ g: pd.Categorical(['u', 'v', 'u'], { categories: ['v', 'u'], ordered: true }) }),
)
same("pd.CategoricalIndex(['u', 'v'], name='g')", () => pd.CategoricalIndex(['u', 'v'], { name: 'g' }))
same('a.x.cat', ({ a }) => a.x.cat)
