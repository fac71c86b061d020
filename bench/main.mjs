// npm run bench -- [SUITE...] [--match TEXT] [--rows N] [--shape rough] [--engines a,b] [--repeat N]
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { ensurePython, python } from '../scripts/python.mjs'

const here = (relative) => fileURLToPath(new URL(relative, import.meta.url))
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    match: { type: 'string', default: '' },
    rows: { type: 'string' },
    shape: { type: 'string', default: 'plain' },
    engines: { type: 'string', default: 'clickframe,polars,duckdb,datastore,pandas' },
    repeat: { type: 'string', default: '3' },
  },
})
const engines = options.engines.split(',')
const TIMEOUT_MS = 180_000
// Text files of more rows than this take pandas minutes.
const MAX_TEXT_ROWS = 2_000_000

function dataFolder(rows) {
  const folder = here(`../.cache/bench/${options.shape}-${rows}`)
  if (existsSync(`${folder}/events.parquet`)) return folder
  mkdirSync(folder, { recursive: true })
  execFileSync(python, [here('data.py'), folder, rows, options.shape, ...(rows <= MAX_TEXT_ROWS ? ['text'] : [])], {
    stdio: 'inherit',
  })
  return folder
}

function runOnce(job) {
  const [command, script] = ['clickframe', 'duckdb'].includes(job.engine)
    ? [process.execPath, 'run.mjs']
    : [python, 'run.py']
  const env = { ...process.env, COLUMNS: '80', NODE_OPTIONS: '--max-old-space-size=8192' }
  const { status, stdout, stderr } = spawnSync(command, [here(`peers/${script}`), JSON.stringify(job)], {
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    env,
  })
  return status === 0
    ? JSON.parse(stdout.trim().split('\n').at(-1))
    : { failure: stderr.trim().split('\n').slice(-12).join('\n') || 'timed out' }
}

/** The fastest of several fresh processes, and of a peer's ways to run the row. */
function fastest(jobs) {
  const runs = jobs.flatMap((job) => Array.from({ length: Number(options.repeat) }, () => runOnce(job)))
  return runs.reduce((best, run) => (run.seconds < best.seconds || best.failure ? run : best))
}

function measureRow(suite, row, rows) {
  const folder = dataFolder(rows)
  const results = mkdtempSync(`${folder}/results-`)
  const { name, many, reads, cold } = row
  const measured = {}
  const compare = {}
  // pandas goes last, and compares the others' results with its own.
  for (const engine of engines.toSorted((a, b) => Number(a === 'pandas') - Number(b === 'pandas'))) {
    const code = row[{ clickframe: 'ours', datastore: 'pandas' }[engine] ?? engine]
    if (!code || (engine === 'datastore' && !row.polars)) continue
    const keep =
      engine === 'clickframe' || (row.checksPeers && ['polars', 'duckdb'].includes(engine))
        ? `${results}/${engine}`
        : undefined
    const job = {
      suite,
      name,
      rows,
      folder,
      engine,
      code,
      many,
      reads,
      cold,
      keep,
      setup: row.setup?.pandas(rows),
      compare: engine === 'pandas' ? compare : undefined,
    }
    const preloaded =
      engine === 'polars' ? { ...job, code: `df = df.collect().lazy()\n${code}` } : { ...job, preload: true }
    measured[engine] = fastest(row.preloads && ['polars', 'duckdb'].includes(engine) ? [job, preloaded] : [job])
    if (keep && !measured[engine].failure) compare[engine] = keep
  }
  rmSync(results, { recursive: true })
  return measured
}

const ratio = (value) => (Number.isFinite(value) ? `${value.toFixed(value < 10 ? 2 : 0)}×` : 'n/a')
const line = (cells) => console.log(`| ${cells.join(' | ')} |`)

function geometricMean(values) {
  const known = values.filter(Number.isFinite)
  return Math.exp(known.reduce((sum, value) => sum + Math.log(value), 0) / known.length)
}

async function runSuite(suite) {
  const { rows, sizes } = await import(`./suites/${suite}.mjs`)
  const peers = ['pandas', 'polars', 'duckdb', 'datastore'].filter((engine) => engines.includes(engine))
  const records = []
  for (const size of options.rows ? [Number(options.rows)] : sizes) {
    console.log(`\n${suite}, ${size.toLocaleString('en')} rows. A ratio above 1 means that clickframe is faster.\n`)
    const header = ['row', 'ms', 'MB', ...peers, "share of pandas' memory", 'result']
    line(header)
    line(header.map(() => '---'))
    const table = []
    for (const row of rows.filter(
      ({ name, text }) => new RegExp(options.match).test(name) && !(text && size > MAX_TEXT_ROWS),
    )) {
      const measured = measureRow(suite, row, size)
      const { seconds, peak, failure } = measured.clickframe
      const speedups = peers.map((peer) => measured[peer]?.seconds / seconds)
      const wrong = Object.entries(measured.pandas?.checks ?? {}).filter(([, verdict]) => verdict !== 'equal')
      const verdict =
        failure ?? measured.pandas?.failure ?? (measured.pandas ? wrong.join('; ') || 'equal' : 'not checked')
      if (!['equal', 'not checked'].includes(verdict)) process.exitCode = 1
      line([
        row.name,
        Math.round(seconds * 1000),
        Math.round(peak / 2 ** 20),
        ...speedups.map(ratio),
        ratio(peak / measured.pandas?.peak),
        verdict,
      ])
      table.push(speedups)
      records.push({ name: row.name, size, measured })
    }
    if (table.length > 1)
      line([
        'geometric mean',
        '',
        '',
        ...peers.map((_, i) => ratio(geometricMean(table.map((speedups) => speedups[i])))),
        '',
        '',
      ])
  }
  writeFileSync(here(`../.cache/bench/${suite}-${options.shape}.json`), JSON.stringify(records))
}

ensurePython('bench/requirements.txt')
console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`)
for (const suite of positionals.length > 0 ? positionals : ['headline']) await runSuite(suite)
