// Makes a Parquet file of events, then finds the ten users who spent the most.
import { existsSync, mkdirSync } from 'node:fs'
import pd from 'clickframe'

const path = '.cache/events.parquet'
if (!existsSync(path)) {
  mkdirSync('.cache', { recursive: true })
  pd.sql(`SELECT toInt64(cityHash64(number, 1) % 1000000) AS user_id,
                 toInt64(if(cityHash64(number, 2) % 5 = 0, 404, 200)) AS status,
                 cityHash64(number, 3) % 10000 / 100 AS amount
          FROM numbers(10000000)`).to_parquet(path)
}

const df = pd.read_parquet(path)
const top = df[df.status.eq(200)].groupby('user_id').amount.sum().sort_values({ ascending: false }).head(10)
console.log(top)
console.log(`\n${top.sql()}`)
