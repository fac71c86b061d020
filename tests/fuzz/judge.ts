// Runs one chain in pandas and in each of our modes.

import { connection } from '../../src/engine/embedded.ts'
import pd, { np } from '../../src/index.ts'
import { tuning } from '../../src/plan/tuning.ts'
import { differences, differInLastDigits } from '../harness/compare.ts'
import { outcomeOf } from '../harness/describe.ts'
import { askPandas } from '../harness/oracle.ts'
import { compiled, programOf, stepsOf } from './chain.ts'
import { excuseFor, LATE_ERROR } from './deliberate.ts'
import { fixtureOf, fixtureText } from './frames.ts'
import { hasNoRows } from './outcomes.ts'

export const MODES = {
  default: {},
  unoptimised: { optimise: false },
  'tiny blocks': { minRowsToCopy: 0, settings: { max_block_size: 2, max_threads: 4 } },
}

const COMPILED = ['expression', 'aggregate_expression', 'sort_description', 'regular_expression']

/**
 * The engine turns an expression into machine code when it has met it three times, which three modes would always pay
 * for, and only in the last of them. Instead a few chains are compiled from the start, in every mode.
 */
function compileAfter(meetings) {
  connection().query(`SET ${COMPILED.map((what) => `min_count_to_compile_${what} = ${meetings}`).join(', ')}`)
}

const PASSES_TO_COPY = 4

async function inMode(mode, run) {
  const before = { ...tuning }
  Object.assign(tuning, MODES[mode])
  try {
    return await outcomeOf(run)
  } finally {
    Object.assign(tuning, before)
  }
}

/** A file's columns are copied into memory only after several passes over them. */
function readOften(df) {
  for (let pass = 0; pass < PASSES_TO_COPY; pass++) df.assign({ pass }).duplicated().sum()
}

function startOf(fixture, mode) {
  // Sharing the frame that the steps were drawn from spares asking for each dtype again.
  if (mode === 'default') return fixture.shared().copy()
  const df = fixture.make()
  if (tuning.minRowsToCopy === 0 && fixture.isCopied) readOften(df)
  return df
}

async function compare(steps, fixture, modes, earlier = [], afterRounding = false) {
  const { py, ts } = programOf(steps)
  const run = compiled(['df'], ts)
  // pandas works while we do.
  const asked = askPandas(py, { setup: 'df = source.copy()', session: 'fuzz' })
  const outcomes = []
  for (const mode of modes) outcomes.push([mode, await inMode(mode, () => run(pd, np, startOf(fixture, mode)))])
  const expected = await asked
  let excuse
  for (const [mode, actual] of outcomes) {
    const found = differences(expected, actual)
    if (found.length === 0) continue
    excuse = excuseFor(found, {
      expected,
      actual,
      py,
      step: steps.at(-1)?.py ?? '',
      source: fixture.py,
      earlier,
      afterRounding,
      afterNoRows: earlier.some(hasNoRows),
    })
    if (!excuse) return { steps, expected, fault: { mode, found, actual } }
  }
  return { steps, expected, excuse, isRounded: outcomes.some(([, actual]) => differInLastDigits(expected, actual)) }
}

/** Gives the steps, pandas' outcome, and a `fault` or an `excuse` if we differ. The steps end where the difference starts. */
export async function judge(recipe, modes = Object.keys(MODES), onSteps = (_steps) => {}) {
  const { py, make } = fixtureOf(fixtureText(recipe.table))
  let first
  compileAfter(recipe.steps[0]?.line % 20 === 0 ? 0 : 2 ** 31)
  const isCopied = recipe.table.source === 'parquet' && recipe.steps.length % 3 === 0
  const fixture = { py, make, isCopied, shared: () => (first ??= make()) }
  await askPandas('None', { setup: `source = ${fixture.py}`, session: 'fuzz' })
  let steps = []
  // If the frame cannot even be made, the chain of no steps reports it.
  const made = await outcomeOf(() => fixture.shared().dtypes.length)
  if (!made.error) steps = await stepsOf(recipe, fixture.shared().copy(), onSteps)
  onSteps(steps)
  const whole = await compare(steps, fixture, modes)
  if (!whole.fault) return whole
  const earlier = []
  let isRounded = false
  for (let count = 0; count <= steps.length; count++) {
    const start = await compare(steps.slice(0, count), fixture, [whole.fault.mode], earlier, isRounded)
    if (start.fault || start.excuse) return start
    if (start.expected.error && count < steps.length) return { ...start, excuse: LATE_ERROR }
    earlier.push(start.expected)
    isRounded = start.isRounded
  }
  return whole
}

/** What sort of difference it is, without its particulars. */
export function kindOf({ expected, fault: { mode, found, actual } }) {
  const what =
    expected.error || actual.error
      ? `pandas ${expected.error ?? 'works'}, ours ${actual.error ?? 'works'}`
      : found[0]
          .split(':')[0]
          .replace(/\[\d+\]|result/g, '')
          .replace(/\.(int|float|object)$/, '')
  return mode === 'default' ? what : `${what} (${mode})`
}
