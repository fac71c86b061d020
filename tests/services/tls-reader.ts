// Reads each source in the first argument, in a process of its own, since Node loads extra authorities only as it starts.
import pd from '../../src/index.ts'

const READERS = {
  sql: (url, query = 'SELECT 1 AS a') => pd.read_sql(query, url).iloc(0).tolist().at(-1),
  parquet: (url, storage_options) => pd.read_parquet(url, { storage_options }).a.max(),
  csv: (url) => pd.read_csv(url).a.max(),
  engine: (url) => pd.sql(`SELECT a FROM url('${url}', CSVWithNames, 'a Int8') SETTINGS http_max_tries = 1`).a.max(),
  write: (url, storage_options) => pd.DataFrame({ a: [1] }).to_parquet(url, { storage_options }) ?? 1,
  redis: (url) => pd.read_redis('no such key', url).length + 1,
  mongo: (url) => pd.read_mongo('system.version', url).head(1).length,
}

const answers = JSON.parse(process.argv[2]).map(([reader, ...args]) => {
  try {
    return String(READERS[reader](...args))
  } catch (error) {
    return `${error.name}: ${error.message}`
  }
})
console.log(JSON.stringify(answers))
