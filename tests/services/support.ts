import { readFileSync } from 'node:fs'
import { inject } from 'vitest'
import { askPandas } from '../harness/oracle.ts'

export const services = inject('services')

/** A URL as a fixture: an SQLAlchemy engine for pandas, and the text for us. */
export function conOf(url) {
  const named = url.replace('postgresql:', 'postgresql+psycopg:').replace('mysql:', 'mysql+pymysql:')
  const py = `__import__('sqlalchemy').create_engine(${JSON.stringify(named)}, poolclass=__import__('sqlalchemy').NullPool)`
  return { py, make: () => url }
}

export async function python(code) {
  const answer = await askPandas(`${code}\n1`)
  if (answer.error) throw new Error(answer.message)
}

/** Runs statements with Python's driver, so that no test relies on ours to set itself up. */
export function execute(url, ...statements) {
  const run = statements.map((text) => `cursor.execute(${JSON.stringify(text)})`)
  return python(
    [`raw = ${conOf(url).py}.raw_connection()`, 'cursor = raw.cursor()', ...run, 'raw.commit()', 'raw.close()'].join(
      '\n',
    ),
  )
}

/** What a server logged while `work` ran. */
export async function logged({ log }, work) {
  const start = readFileSync(log).length
  await work()
  return readFileSync(log).subarray(start).toString()
}

export async function onServer(url, sql) {
  const { origin, username, password } = new URL(url)
  const headers = { 'X-ClickHouse-User': username, 'X-ClickHouse-Key': decodeURIComponent(password) }
  const response = await fetch(`${origin}?database=test`, { method: 'POST', headers, body: sql })
  if (!response.ok) throw new Error(await response.text())
  return (await response.text()).trim()
}
