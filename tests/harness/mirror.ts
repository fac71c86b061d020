// Mirror tests: pandas code and ours, side by side.

import { test } from 'vitest'
import pd from '../../src/index.ts'
import { recordCalls } from '../coverage/record.ts'
import { differences } from './compare.ts'
import { outcomeOf } from './describe.ts'
import { askPandas } from './oracle.ts'

/**
 * Runs both halves and throws on any difference. Steps that leave SQL are counted too:
 * none may, unless `fallbacks` says how many.
 */
export async function check(py, run, { fixtures = {}, fallbacks = 0, session = undefined } = {}) {
  const setup = Object.entries(fixtures).map(([name, fixture]) => `${name} = ${fixture.py}`)
  const expected = await askPandas(py, { setup: setup.join('\n'), session })
  const inputs = Object.fromEntries(Object.entries(fixtures).map(([name, fixture]) => [name, fixture.make()]))
  const steps = []
  const passed = recordCalls(py)
  const stop = pd.on('fallback', ({ step }) => steps.push(step))
  const actual = await outcomeOf(() => run(inputs))
  stop()
  const found = differences(expected, actual).slice(0, 6)
  if (!actual.error && steps.length !== fallbacks)
    found.push(`${steps.length} steps left SQL, not ${fallbacks}: ${steps}`)
  if (found.length > 0) throw new Error(found.join('\n'))
  if (!actual.error) passed()
}

const titleOf = (py) => py.trim().replace(/\s*\n\s*/g, '; ')

/** `gap` is the reason why the case is known to fail. */
function define(title, py, run, { gap = undefined, ...options }) {
  if (gap) test.fails(`${title} (known gap: ${gap})`, () => check(py, run, options))
  else test(title, () => check(py, run, options))
}

/** Gives a function that defines cases over fixtures: `same('df.head(2)', ({ df }) => df.head(2))`. */
export function mirror(fixtures = {}) {
  return (py, run, options = {}) => define(titleOf(py), py, run, { ...options, fixtures })
}

/**
 * Like `mirror`, with one case for each entry of `variants`, which both halves see as `name`.
 * `gaps` gives reasons by variant.
 */
export function across(name, variants, fixtures = {}) {
  return (py, run, { gaps = {}, ...options } = {}) => {
    for (const [variant, fixture] of Object.entries(variants)) {
      define(`${titleOf(py)} [${variant}]`, py, run, {
        gap: gaps[variant],
        ...options,
        fixtures: { ...fixtures, [name]: fixture },
      })
    }
  }
}

/**
 * An analysis whose steps build on each other: `const top = await step('top = df.head()', () => df.head())`.
 * A step is one line. After an assignment, such as `df['a'] = 1`, the whole variable is compared, so our half returns it.
 * The journey goes on past a wrong step, and fails with the list of them.
 */
export function journey(title, write) {
  test(title, { timeout: 120_000 }, async () => {
    const failures = []
    async function step(py, run, options = {}) {
      const assigned = py.match(/^(\w+)(?:\[.*?\]|\.\w+(?:\[.*?\])?)? = /)?.[1]
      let result
      const keep = async () => (result = await run())
      try {
        await check(assigned ? `${py}\n${assigned}` : py, keep, { ...options, session: title })
        if (result === undefined) throw new Error('Both sides raised')
      } catch (error) {
        failures.push(`At ${py}\n${error.message}`)
      }
      return result
    }
    await write(step)
    if (failures.length > 0) throw new Error(failures.join('\n\n'))
  })
}
