// A user's program: it must compile under `strict`, with no cast, and run.
import pd, { type DataFrame, np } from 'clickframe'

pd.DataFrame({ user_id: [1, 2, 1, 3], status: [200, 200, 200, 404], amount: [1.5, 9, 2, 7] }).to_parquet(
  'events.parquet',
)

const df = pd.read_parquet('events.parquet')
console.log(df[df.status.eq(200)].groupby('user_id').amount.sum().sort_values({ ascending: false }).head(10))

df.size_class = np.where(df.amount.gt(5), 'large', 'small')
df.loc.set(df.status.ne(200), 'amount', 0)
const summary: DataFrame = df
  .assign({ twice: (own) => own.amount.mul(2) })
  .merge(df.groupby('user_id', { as_index: false }).agg({ total: pd.NamedAgg('amount', 'sum') }), { on: 'user_id' })
  .sort_values(['total', 'amount'], { ascending: [false, true] })
const total: number = summary.twice.rolling(2).mean().fillna(0).sum()
console.log(total, summary.size_class.str.upper().tolist())

interface Event {
  user_id: number
  amount: number
}

const typed = pd.read_parquet<Event>('events.parquet')
console.log(typed[typed.amount.gt(2)].user_id.tolist())
// @ts-expect-error a misspelt column does not compile
export const misspelt = () => typed.amuont

// The lint rule in the README must flag this line, and no other.
export const slip = () => df[df.status.eq(200) && df.amount.gt(2)]

try {
  df.danfo((danfo) => danfo)
} catch (error) {
  console.log(String(error))
}
