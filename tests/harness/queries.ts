import pd from '../../src/index.ts'

/** The `query` events of some synchronous work. */
export function queriesOf(work) {
  const queries = []
  const stop = pd.on('query', (query) => queries.push(query))
  try {
    work()
  } finally {
    stop()
  }
  return queries
}
