// Compiled under `strict` by types.test.ts, and never run.
import pd, { np } from '../../src/index.ts'

interface Sale {
  id: number
  shop: string
  amount: number
  paid: boolean
  note: string | null
  count: number
}
const is = <T>(_value: T) => {}
const sales = pd.read_parquet<Sale>('sales.parquet')
const shops = pd.DataFrame({ shop: ['a'], city: ['Oslo'], amount: [1] })
declare const name: string

// With no row type, every name is allowed.
const df = pd.read_parquet('events.parquet')
df[df.status.eq(200)].groupby('user_id').amount.sum().sort_values({ ascending: false }).head(10)
df.get(['a', 'b'])
  .assign({ c: (d) => d.a.add(1) })
  .rename({ columns: { a: 'x' } })
  .drop({ columns: ['b'] })
  .anything.str.upper()
df.merge(pd.read_csv('x.csv'), { on: 'k', how: 'left' })
  .groupby(['a', df.b], { as_index: false })
  .agg({ t: ['a', 'sum'] })
  .t.sum()
df.merge(sales, 'left', 'id').groupby({ level: 0 }).get(['a']).agg(['sum', 'mean']).other
df.groupby((label) => label % 2).a.agg((s) => s.max())
df.groupby(pd.Grouper({ key: 't', freq: 'D' })).agg({ a: (s) => s.max(), b: ['min', 'max'] })
df.rename({ columns: (label) => label.toLowerCase() })
  .rename({ index: { 1: 'a' } })
  .rename((l) => l, { axis: 1 })
df.a.rename('b').rename({ x: 'y' }).drop(['x']).drop('y', { errors: 'ignore' }).sort_values().tolist()[0].anything
df.drop(['a'], { axis: 1 })
  .drop({ index: [1] })
  .drop({ columns: 'a', inplace: true })
df.c = df.a.add(1)
pd.concat([sales, shops, df]).merge(sales).z
pd.DataFrame([[1]], { columns: ['a'] }).a
pd.DataFrame([[1]]).get(0)
pd.DataFrame({}).later
is<pd.DataFrame>(sales)
is<pd.DataFrame<Sale>>(sales[sales.paid].head().sort_values(['shop', 'id']))

// Selection.
is<number[]>(sales.amount.tolist())
is<number[]>(sales.get('count').tolist())
is<number>(sales.count().id)
sales.get(name).str.upper()
sales.get([name]).whatever
sales.get(['id', 'shop']).shop.str.upper()
sales.note.str.len()
// @ts-expect-error
sales.amuont
// @ts-expect-error
sales.get('amuont')
// @ts-expect-error
sales.get(['id', 'shp'])
// @ts-expect-error
sales.get(['id']).shop
// @ts-expect-error
sales.sort_values('shp')
// @ts-expect-error
sales.amount.str.upper()
// @ts-expect-error
is<string[]>(sales.amount.tolist())
sales.astype({ id: 'str' }).id.str.upper()
sales.add_prefix('x').xid

// Constructors, assign, rename and drop.
is<string[]>(shops.city.tolist())
is<number[]>(new pd.DataFrame([{ a: 1, b: 'x' }]).a.tolist())
// @ts-expect-error
shops.cty
const wider = sales.assign({
  big: sales.amount.gt(1),
  one: 1,
  id: 'x',
  twice: (d) => d.one.mul(2),
  log: np.log(sales.amount),
})
wider[wider.big].id.str.upper().add(wider.twice).add(wider.log)
// @ts-expect-error
wider.one.str.upper()
// @ts-expect-error
wider.twise
is<number[]>(sales.rename({ columns: { amount: 'total' } }).total.tolist())
// @ts-expect-error
sales.rename({ columns: { amount: 'total' } }).amount
// @ts-expect-error
sales.rename({ columns: { amuont: 'total' } })
sales.drop({ columns: ['id'] }).shop
sales.drop({ columns: 'other', errors: 'ignore' }).shop
// @ts-expect-error
sales.drop({ columns: ['id'] }).id
// @ts-expect-error
sales.drop({ columns: ['idd'] })

// merge.
const joined = sales.merge(shops, { on: 'shop', how: 'left' })
is<number[]>([...joined.amount_x.tolist(), ...joined.amount_y.tolist()])
joined.city.str.cat(joined.shop)
sales.merge(shops).amount
sales.merge(shops, { on: ['shop'], suffixes: ['', '_shop'], indicator: true }).get(['amount', 'amount_shop', '_merge'])
sales.merge(shops, { left_on: 'note', right_on: 'city' }).shop_y
// @ts-expect-error
joined.amount
// @ts-expect-error
sales.merge(shops, { on: 'city' })
// @ts-expect-error
sales.merge(shops, { onn: 'shop' })

// groupby and agg.
sales.groupby('shop').amount.sum()
sales.groupby(['shop', sales.paid]).get(['amount', 'count']).sum()
const totals = sales
  .groupby('shop', { as_index: false })
  .agg({ total: ['amount', 'sum'], top: ['amount', 'max'], n: pd.NamedAgg('id', 'count') })
totals.get(['shop', 'total', 'top', 'n'])
sales.groupby('shop').agg({ amount: (s) => s.max() }).amount
// @ts-expect-error
totals.id
// @ts-expect-error
sales.groupby('shp')
// @ts-expect-error
sales.groupby('shop').amuont
// @ts-expect-error
sales.groupby('shop').get('amuont')
// @ts-expect-error
sales.groupby('shop').agg({ amuont: 'sum' })
// @ts-expect-error
sales.groupby('shop').agg({ top: ['amuont', 'max'] })

// Functions in assign.
sales.assign({ net: (d) => d.amount.mul(0.8), tax: (d) => d.amount.sub(d.net), id: (d) => d.id.astype('str') }).tax
sales.assign({ [name]: (d) => d.whatever }).assign(new Map([[1, 2]]))
sales.assign({ list: [1, 2], none: null, when: new Date(), 7: 1 }).list
// @ts-expect-error
sales.assign({ net: (d) => d.amuont })
// @ts-expect-error
sales.assign({ net: (d) => d.amount.str.upper() })

// The index.
const byId = sales.set_index('id')
is<number[]>(byId.assign({ one: 1 }).get(['one']).sort_values('id').reset_index().id.tolist())
byId.groupby('id').amount.sum()
byId.merge(sales, { on: 'id' }).amount_x
byId.astype('str').reset_index().id
byId.rename_axis('key').sort_values('key').reset_index().key
byId.reset_index({ drop: true }).reset_index().level_0
byId.set_index('shop', { append: true }).reset_index().id
sales.set_index(['shop', 'id']).droplevel(0).reset_index().id
sales.set_index(['shop', 'id'], { drop: false }).shop
sales.set_index(name).whatever
sales.set_index({ keys: 'id' }).set_index([df.a, 'b']).set_index(df.index).whatever
sales.reset_index().level_0
sales.amount.reset_index().whatever
is<string[]>(
  sales
    .groupby('shop')
    .agg({ top: ['amount', 'max'] })
    .sort_values('shop')
    .reset_index()
    .shop.tolist(),
)
sales
  .groupby(sales.shop)
  .agg({ top: ['amount', 'max'] })
  .reset_index().shop
is<pd.DataFrame>(byId)
// @ts-expect-error
sales.set_index('idd')
// @ts-expect-error
sales.set_index(['shop', 'idd'], { append: true })
// @ts-expect-error
byId.id
// @ts-expect-error
byId.reset_index().idd
// @ts-expect-error
byId.sort_values('idd')

// subset.
sales
  .dropna({ subset: ['note'] })
  .dropna({ subset: [name], how: 'all' })
  .dropna({ axis: 1, subset: ['row'] })
  .dropna()
sales.drop_duplicates('id').drop_duplicates(['id'], { keep: false }).drop_duplicates({ subset: 'id', keep: 'last' })
sales[sales.duplicated(['id'], 'last')].amount.duplicated('last')
df.dropna({ subset: ['a'] })
  .drop_duplicates({ subset: df.columns })
  .a.duplicated({ keep: false })
// @ts-expect-error
sales.dropna({ subset: ['nte'] })
// @ts-expect-error
sales.drop_duplicates({ subset: 'idd' })
// @ts-expect-error
sales.duplicated(['idd'])
