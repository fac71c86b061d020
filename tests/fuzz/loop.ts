// The loop: draws chains, judges them, and reports each distinct fault as a mirror test.

import fc from 'fast-check'
import { focused, programOf, recipes } from './chain.ts'
import { fixtureText } from './frames.ts'
import { judge as judgeHere, kindOf } from './judge.ts'
import { shrink } from './shrink.ts'
import { LOOKS, PARTS, STEPS } from './steps.ts'
import { plainPython } from './twin.ts'

const methodsIn = (code) =>
  Array.from(code.replace(/"(\\.|[^"\\])*"/g, '').matchAll(/\.([a-zA-Z_]\w*)/g), ([, name]) => name)
const spelledOut = (line) => line.replace(/\.<<(.*?)>>/g, (_, options) => `.${options.replaceAll('|', ' .')}`)
const METHODS = new Set(
  [...STEPS, ...LOOKS, ...Object.values(PARTS).flat()].map(plainPython).map(spelledOut).flatMap(methodsIn),
)

const signatureOf = (verdict) =>
  `${kindOf(verdict)} at ${methodsIn(verdict.steps.at(-1)?.py ?? '').join('.') || verdict.steps.at(-1)?.line}`

function asMirrorTest({ recipe, verdict }) {
  const { py, ts } = programOf(verdict.steps)
  const found = verdict.fault.found.slice(0, 3).map((difference) => difference.slice(0, 700))
  const notes = [signatureOf(verdict), ...found].join('\n').replace(/^/gm, '// ')
  return `${notes}\nmirror({ df: ${fixtureText(recipe.table)} })(\n  ${JSON.stringify(py)},\n  ${ts.includes('await') ? 'async ' : ''}({ df }) => { ${ts} },\n)`
}

/** Chain `i` of a run has the seed `seed + i`, so one chain can be run again by itself. */
export async function fuzz({
  seed,
  runs,
  keepGoing = false,
  shrinks = true,
  seconds = Infinity,
  modes = undefined,
  focus = undefined,
  judge = judgeHere,
  onFault = (_text) => {},
  signal = undefined,
}) {
  const tally = { chains: 0, errors: 0, empty: 0, failed: [], faults: [], excused: {}, reached: new Set() }
  const known = new Set()
  const deadline = Date.now() + seconds * 1000
  for (let i = 0; i < runs && Date.now() < deadline && !signal?.aborted; i++) {
    const [drawn] = fc.sample(recipes, { seed: seed + i, numRuns: 1 })
    const recipe = focus ? focused(drawn, focus) : drawn
    const verdict = await judge(recipe, modes)
    const { steps, expected, excuse, fault } = verdict
    tally.chains++
    if (expected.error) tally.errors++
    else if ([expected.value].flat().at(-1)?.index[0].values.length === 0) tally.empty++
    if (excuse) tally.excused[excuse] = (tally.excused[excuse] ?? 0) + 1
    for (const name of steps.flatMap(({ py }) => methodsIn(py))) tally.reached.add(name)
    if (!fault) continue
    tally.failed.push(seed + i)
    if (known.has(signatureOf(verdict))) continue
    const small = shrinks && !verdict.isStuck ? await shrink(recipe, verdict, judge) : { recipe, verdict }
    if (!known.has(signatureOf(small.verdict))) {
      tally.faults.push(`// seed ${seed + i}\n${asMirrorTest(small)}`)
      onFault(tally.faults.at(-1))
    }
    known.add(signatureOf(verdict)).add(signatureOf(small.verdict))
    if (!keepGoing) break
  }
  return tally
}

export function summary({ chains, errors, empty, failed, faults, excused, reached }) {
  const share = (count) => `${((100 * count) / chains).toFixed(1)}%`
  const excuses = Object.entries(excused).map(([name, count]) => `${name} (${count})`)
  return [
    `${chains} chains, ${failed.length} differ, in ${faults.length} distinct ways`,
    `Seeds that differ: ${failed.join(' ') || 'none'}`,
    `Ended in an error: ${share(errors)}. Ended empty: ${share(empty)}`,
    `Deliberate differences: ${excuses.join(', ') || 'none'}`,
    `Reached ${reached.size} methods: ${[...reached].sort().join(' ')}`,
    `Not reached: ${[...METHODS].filter((name) => !reached.has(name)).join(' ') || 'none'}`,
  ].join('\n')
}
