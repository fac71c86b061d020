// npm run fuzz -- [--seed N] [--runs K] [--seconds S] [--mode NAME]... [--focus PATTERN] [--keep-going] [--no-shrink]
import { parseArgs } from 'node:util'
import { MODES } from './judge.ts'
import { fuzz, summary } from './loop.ts'
import { watchedJudge } from './watchdog.ts'

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: String(Math.floor(Math.random() * 1e9)) },
    runs: { type: 'string', default: '200' },
    seconds: { type: 'string', default: 'Infinity' },
    mode: { type: 'string', multiple: true, default: Object.keys(MODES) },
    focus: { type: 'string' },
    'no-shrink': { type: 'boolean', default: false },
    'keep-going': { type: 'boolean', default: false },
  },
})
const [seed, runs, seconds] = [values.seed, values.runs, values.seconds].map(Number)
if (!Number.isInteger(seed) || !(runs > 0) || !(seconds > 0))
  throw new Error('--seed, --runs and --seconds take numbers')
if (!values.mode.every((mode) => mode in MODES)) throw new Error(`--mode is one of ${Object.keys(MODES).join(', ')}`)

console.log(`Seeds from ${seed}`)
const { judge, stop } = watchedJudge()
// A run that is sent SIGTERM ends after its current chain, and still reports.
const interrupted = new AbortController()
process.once('SIGTERM', () => interrupted.abort())
try {
  const onFault = (text) => console.log(`${text}\n`)
  const tally = await fuzz({
    seed,
    runs,
    seconds,
    modes: values.mode,
    focus: values.focus,
    keepGoing: values['keep-going'],
    shrinks: !values['no-shrink'],
    judge,
    onFault,
    signal: interrupted.signal,
  })
  console.log(summary(tally))
  process.exitCode = tally.failed.length > 0 ? 1 : 0
} finally {
  stop()
}
