// Notes which public names a mirror test calls, for `npm run coverage:pandas`.
import { appendFileSync } from 'node:fs'
import { currentCall } from '../../src/frame/core/args.ts'
import { surfaces } from '../../src/frame/core/surface.ts'
import pd from '../../src/index.ts'

const log = process.env.PANDAS_COVERAGE_LOG
let calls: Map<string, boolean> | undefined
let depth = 0
let fallbacks = 0

function watched(name, original) {
  return Object.setPrototypeOf(function (...args) {
    const before = fallbacks
    // What a top-level function such as pd.cut calls was not called by the test.
    const isOuter = depth++ === 0 && currentCall.name === ''
    try {
      const result = original.apply(this, args)
      if (isOuter) calls?.set(name, calls.get(name) || fallbacks > before)
      return result
    } finally {
      depth--
    }
  }, Object.getPrototypeOf(original))
}

if (log) {
  pd.on('fallback', () => fallbacks++)
  for (const [title, { prototype }] of surfaces) {
    for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (name === 'constructor') continue
      if (descriptor.get) descriptor.get = watched(`${title}.${name}`, descriptor.get)
      else
        descriptor.value = Object.defineProperty(watched(`${title}.${name}`, descriptor.value), 'name', { value: name })
      Object.defineProperty(prototype, name, descriptor)
    }
  }
}

/** Starts noting calls. Call the function that it gives once the test has passed with a value. */
export function recordCalls(py) {
  if (!log) return () => {}
  const own = new Map()
  calls = own
  // The functions of a module cannot be wrapped, and the two halves call the same ones.
  for (const [, name] of py.matchAll(/\bpd\.([\w.]+)\(/g)) own.set(`pd.${name}`, false)
  return () => appendFileSync(log, `${JSON.stringify([...own])}\n`)
}
