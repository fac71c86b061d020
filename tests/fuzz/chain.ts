// Turns a list of integer choices into a well-typed chain, by asking our own library what each frame holds.

import fc from 'fast-check'
import pd, { np } from '../../src/index.ts'
import { python } from '../harness/fixtures.ts'
import { tables } from './frames.ts'
import { CALLBACKS, COLUMNS, LOOKS, PARTS, STEPS, VALUES } from './steps.ts'
import { plainPython, twin } from './twin.ts'

const LINES = [...STEPS, ...LOOKS]
const DEEPEST = 3
/** Merges multiply rows, so a chain ends when its frame outgrows this. */
const MOST_CELLS = 1500
const HOLE = /<<(.*?)>>(?!>)|\$([a-zA-Z]+)(\d?)|@/g

const choice = fc.nat(9999)
const step = fc.record({ line: choice, choices: fc.array(choice, { minLength: 12, maxLength: 12 }) })
export const recipes = fc.noBias(
  fc.record({ table: tables, steps: fc.array(step, { minLength: 1, maxLength: 12, size: 'max' }) }),
)

/** A short chain in which about every other step is one whose line matches `focus`. */
export const focused = ({ table, steps }, focus) => ({
  table,
  steps: steps.slice(0, 4).map((step) => (step.choices.at(-2) % 2 === 0 ? { ...step, focus } : step)),
})

class DoesNotApply extends Error {}

/** The best-scoring column wins, so that removing another one while shrinking does not change the choice. */
const score = (label, choice) =>
  Math.sin([...String(label)].reduce((sum, c) => sum * 7 + c.codePointAt(0), 1) * (choice + 1))

/** Fills the holes of one step. */
class Filler {
  drawn = 0
  callbacks = []
  lastDType = ''

  constructor(
    readonly choices,
    readonly earlier,
    readonly id,
  ) {
    this.old = this.pick(earlier)
  }
  old

  draw = () => this.choices[this.drawn++ % this.choices.length]
  pick = (options) => options[this.draw() % options.length]

  /** Fills the first line that applies, counting from `start`. */
  firstOf(lines, start, fill) {
    for (let i = 0; i < lines.length; i++) {
      const line = lines[(start + i * 37) % lines.length]
      const { drawn } = this
      try {
        return { line, code: fill(line) }
      } catch (error) {
        if (!(error instanceof DoesNotApply)) throw error
        this.drawn = drawn
      }
    }
    throw new DoesNotApply()
  }

  column(hole, candidates, named) {
    if (!named.has(hole)) {
      const choice = this.draw()
      const free = candidates.filter((column) => ![...named.values()].includes(column))
      if (free.length === 0) throw new DoesNotApply()
      named.set(hole, free.toSorted((a, b) => score(a.label, choice) - score(b.label, choice))[0])
    }
    this.lastDType = named.get(hole).dtype
    return python(named.get(hole).label)
  }

  part(name, frame, depth, named) {
    const isExpression = PARTS[name].some((line) => line.includes('@'))
    if (isExpression && depth > DEEPEST) throw new DoesNotApply()
    const fill = (line) => (isExpression ? this.fill(line, frame, depth + 1) : this.fill(line, frame, depth, named))
    return this.firstOf(PARTS[name], this.draw(), fill).code
  }

  fill(line, frame, depth = 0, named = new Map()) {
    return line.replace(HOLE, (hole, options, name) => {
      if (hole === '@') return frame.name
      if (options !== undefined) return this.fill(this.pick(options.split('|')), frame, depth, named)
      if (name in PARTS) return this.part(name, frame, depth, named)
      if (name in COLUMNS)
        return this.column(
          hole,
          frame.columns.filter(({ dtype }) => COLUMNS[name].test(dtype)),
          named,
        )
      if (name === 'repeated') return this.column(hole, frame.repeated, named)
      if (name === 'positions') return python(Array.from({ length: frame.handle.columns.length }, (_, i) => i))
      if (name in CALLBACKS) return `CALLBACK${this.callbacks.push(this.pick(CALLBACKS[name]).split(' ==> ')) - 1}`
      if (name === 'value') return this.pick(VALUES.find(([dtypes]) => dtypes.test(this.lastDType))[1])
      if (name === 'new') return `'n${this.id}'`
      if (name === 'tmp') return `t${this.id}`
      if (name === 'old') return this.old.name
      if (name.startsWith('old')) return this.part(name.slice(3).toLowerCase(), this.old, depth, named)
      if (name !== 'shared') throw new Error(`Unknown hole ${hole} in ${line}`)
      const isShared = (a) => this.old.columns.some((b) => a.label === b.label && a.dtype === b.dtype)
      return this.column(hole, frame.columns.filter(isShared), named)
    })
  }

  /** The step in both languages, with the name of its result. */
  step(start, focus) {
    const frame = this.earlier.at(-1)
    const lines = focus ? [...LINES.filter((line) => new RegExp(focus).test(line)), '@.copy()'] : LINES
    const { line, code } = this.firstOf(lines, start, (line) => this.fill(line, frame))
    const isLook = LOOKS.includes(line)
    const statements = code.split('; ')
    const last = statements.pop()
    const result = `${isLook ? 'seen' : 'd'}${this.id}`
    const isChange = / = |^del /.test(last)
    const whole = [...statements, isChange ? last : `${result} = ${last}`].join('; ')
    const withCallbacks = (text, side) => text.replace(/CALLBACK(\d+)/g, (_, i) => this.callbacks[i][side])
    return {
      line,
      isLook,
      result: isChange ? frame.name : result,
      py: withCallbacks(plainPython(whole), 0),
      ts: withCallbacks(twin(whole), 1),
    }
  }
}

/** The columns that one label names, and the labels that name several. */
function columnsOf(handle) {
  const labels = handle.columns.tolist()
  const dtypes = handle.dtypes.tolist()
  const all = labels
    .map((label, i) => ({ label, dtype: String(dtypes[i]) }))
    .filter(({ label }) => typeof label === 'string' || Number.isSafeInteger(label))
  const isUnique = ({ label }) => labels.indexOf(label) === labels.lastIndexOf(label)
  return { columns: all.filter(isUnique), repeated: all.filter((column) => !isUnique(column)) }
}

/** A function of `pd`, `np` and `names`, whose body may await. */
export const compiled = (names, body) => new Function('pd', 'np', ...names, `return (async () => { ${body} })()`)

/** The steps that the choices stand for. A step that throws is the last. `onSteps` hears of each before it runs. */
export async function stepsOf(recipe, df, onSteps) {
  const steps = []
  const frames = []
  const add = (name, handle) => {
    const known = frames.findIndex((frame) => frame.name === name)
    frames[known < 0 ? frames.length : known] = { name, handle, ...columnsOf(handle) }
  }
  add('df', df)
  for (const { line, choices, focus } of recipe.steps) {
    const step = new Filler(choices, frames, steps.length + 1).step(line, focus)
    steps.push(step)
    if (step.isLook) continue
    onSteps(steps)
    const run = compiled(
      frames.map(({ name }) => name),
      `${step.ts}; return ${step.result}`,
    )
    try {
      const handle = await run(pd, np, ...frames.map(({ handle }) => handle))
      const size = handle.size
      if (size > MOST_CELLS) break
      // Little can go wrong in an empty frame, so most steps that lead to one are left out.
      const isAvoidable = step.ts.startsWith('const d') && choices.at(-1) % 5 > 0
      if (size === 0 && isAvoidable) steps.pop()
      else add(step.result, handle)
    } catch {
      // Running the chain meets the same error, and judges it.
      break
    }
  }
  return steps
}

/** A program in each language that gives what was seen on the way, and the last frame. */
export function programOf(steps) {
  const last = steps.findLast(({ isLook }) => !isLook)?.result ?? 'df'
  const seen = steps.filter(({ isLook }) => isLook).map(({ result }) => result)
  const result = seen.length > 0 ? `[${[...seen, last].join(', ')}]` : last
  return {
    py: [...steps.map(({ py }) => py), result].join('; '),
    ts: [...steps.map(({ ts }) => ts), `return ${result}`].join('; '),
  }
}
