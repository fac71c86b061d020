// Makes and drops 50,000 frames and 1,000 files in one synchronous loop: `npx tsx bench/long/server.ts [frames]`.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { connection } from '../../src/engine/embedded.ts'
import pd from '../../src/index.ts'

const frames = Number(process.argv[2] ?? 50_000)
const folder = mkdtempSync(join(tmpdir(), 'server-'))

const measure = (done: number) => ({
  done,
  megabytes: Math.round(process.memoryUsage.rss() / 1e6),
  tables: Number(connection().query("SELECT count() FROM system.tables WHERE database = 'frames'", 'TSV')),
  descriptors: readdirSync('/dev/fd').length,
})

const samples = []
for (let i = 1; i <= frames; i++) {
  let df = pd.DataFrame({ a: [i, 1], b: ['x', 'y'] })
  if (i % 50 === 0) {
    const format = i % 100 === 0 ? 'csv' : 'parquet'
    const path = join(folder, `${i}.${format}`)
    df[`to_${format}`](path)
    df = pd[`read_${format}`](path)
  }
  if (df.a.mul(2).sum() !== 2 * i + 2) throw new Error(`Wrong sum at ${i}`)
  if (i % (frames / 10) === 0) samples.push(measure(i))
}
rmSync(folder, { recursive: true })
console.table(samples)

// Caches fill during the first part of the run.
const [settled, last] = [samples[3], samples[9]]
const grew = ['megabytes', 'tables', 'descriptors'].filter((name) => last[name] > 1.2 * settled[name])
if (grew.length > 0) throw new Error(`These kept growing: ${grew}`)
