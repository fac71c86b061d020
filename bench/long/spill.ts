// Sorts, groups and joins 100M rows within a 2 GB budget: `npx tsx bench/long/spill.ts [rows]`.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pd from '../../src/index.ts'
import { generated } from '../../tests/faults/numbers.ts'

const BUDGET = 2e9
const [rowsArgument = '100000000', task, folderArgument] = process.argv.slice(2)
const rows = Number(rowsArgument)

/** Each gives a frame, and the number of rows that it must have. */
const TASKS = {
  sort: (df) => [df.sort_values('amount'), rows],
  groupby: (df) => [df.groupby('key').amount.sum().reset_index(), Math.ceil(rows / 2)],
  join: (df) => [df.get(['id', 'key']).merge(df.get(['id', 'amount']), { on: 'id' }), rows],
}

function runTask(folder: string): void {
  pd.set_memory_limit(BUDGET)
  const [result, expected] = TASKS[task](pd.read_parquet(join(folder, 'input.parquet')))
  const started = performance.now()
  result.to_parquet(join(folder, 'output.parquet'), { index: false })
  const seconds = (performance.now() - started) / 1000
  const peak = process.resourceUsage().maxRSS * 1024
  console.log(`${task}: ${seconds.toFixed(0)} s, peak ${(peak / 1e6).toFixed(0)} MB`)
  if (pd.read_parquet(join(folder, 'output.parquet')).length !== expected) throw new Error('Rows were lost')
  if (peak > BUDGET) throw new Error('Over the budget')
}

function runAll(): void {
  const folder = mkdtempSync(join(tmpdir(), 'spill-'))
  const temporary = join(folder, 'tmp')
  try {
    mkdirSync(temporary)
    const { n } = generated(rows)
    const input = pd.DataFrame({
      id: n,
      key: n.floordiv(2).mul(2_654_435_761),
      amount: n
        .mul(48_271)
        .mod(2 ** 31 - 1)
        .div(1000),
    })
    input.to_parquet(join(folder, 'input.parquet'), { index: false })
    for (const name of Object.keys(TASKS)) {
      const env = { ...process.env, TMPDIR: temporary, TSX_DISABLE_CACHE: '1' }
      const { status } = spawnSync(
        process.execPath,
        [...process.execArgv, process.argv[1], String(rows), name, folder],
        { env, stdio: 'inherit' },
      )
      const left = readdirSync(temporary).filter((entry) => entry.startsWith('clickframe'))
      if (left.length > 0) console.log(`${name} left ${left}`)
      if (status !== 0 || left.length > 0) process.exitCode = 1
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}

if (task) runTask(folderArgument)
else runAll()
