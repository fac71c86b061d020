// One script on a million rows, run on Danfo.js and on clickframe/danfo, each in a fresh process.
// node bench/danfo.mjs [ROWS], after `npm run build`.
import { deepStrictEqual } from 'node:assert'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** Danfo's sort is quadratic, so the script is timed both with and without one of many rows. */
async function script(dfd, path, sorts) {
  const df = await dfd.readCSV(path)
  df.fillNa([0], { columns: ['amount'], inplace: true })
  df.addColumn('total', df['amount'].mul(df['units']), { inplace: true })
  df.addColumn('code', df['country'].str.toUpperCase(), { inplace: true })
  df.addColumn('month', df['day'].dt.month(), { inplace: true })
  const paid = df.query(df['status'].eq(200).and(df['total'].gt(10))).resetIndex()
  const rates = new dfd.DataFrame({ code: ['US', 'DE', 'FR', 'JP', 'BR'], rate: [1, 1.1, 1.1, 0.007, 0.2] })
  const joined = dfd.merge({ left: paid, right: rates, on: ['code'], how: 'inner' })
  joined.addColumn('dollars', joined['total'].mul(joined['rate']), { inplace: true })
  const months = joined.groupby(['code', 'month']).agg({ dollars: ['sum', 'mean'], units: 'max' })
  const largest = sorts ? joined.sortValues('dollars', { ascending: false }).head(10)['id'].values : []
  const counts = df['country'].valueCounts()
  return [
    months.sortValues('dollars_sum', { ascending: false }).head(10).values,
    largest,
    counts.index,
    counts.values,
    df['total'].describe().values,
  ]
}

const EVENTS = (rows) => `
  SELECT number AS id, [200, 200, 404, 500][1 + intHash32(number) % 4] AS status,
    if(number % 50 = 7, NULL, intHash32(number + 1) % 10000 / 100) AS amount, 1 + intHash32(number + 2) % 9 AS units,
    ['us', 'de', 'fr', 'jp', 'br'][1 + intHash32(number + 3) % 5] AS country,
    toString(toDate('2024-01-01') + intHash32(number + 4) % 366) AS day
  FROM numbers(${rows})`

function run(library, path, variant) {
  const started = performance.now()
  const args = ['--max-old-space-size=6000', fileURLToPath(import.meta.url), library, path, variant]
  const output = execFileSync(process.execPath, args, {
    env: { ...process.env, TZ: 'UTC' },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  return { seconds: (performance.now() - started) / 1000, ...JSON.parse(String(output).trim().split('\n').at(-1)) }
}

const fastest = (repeats, once) => Array.from({ length: repeats }, once).sort((a, b) => a.seconds - b.seconds)[0]

const [first = '1000000', path, variant] = process.argv.slice(2)
if (path) {
  const result = await script(await import(first), path, variant === 'With a sort')
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toPrecision(9)) : value)
  console.log(JSON.stringify({ result, megabytes: Math.round(process.resourceUsage().maxRSS / 1024) }, rounded))
} else {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'))
  try {
    const file = join(folder, 'events.csv')
    const { sql } = await import('clickframe')
    sql(EVENTS(Number(first))).to_csv(file, { index: false })
    for (const [variant, repeats] of [
      ['With no large sort', 3],
      ['With a sort', 1],
    ]) {
      const runs = Object.fromEntries(
        ['clickframe/danfo', 'danfojs-node'].map((library) => [
          library,
          fastest(repeats, () => run(library, file, variant)),
        ]),
      )
      const [ours, theirs] = Object.values(runs)
      deepStrictEqual(ours.result, theirs.result)
      console.table(runs, ['seconds', 'megabytes'])
      console.log(`${variant}: same results, ${(theirs.seconds / ours.seconds).toFixed(1)} times as fast`)
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
