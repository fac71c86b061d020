// Cases in which both halves are one method call with the same arguments.
import { python } from '../../harness/fixtures.ts'

const isKeywords = (value) => value !== null && Object.getPrototypeOf(value) === Object.prototype

export function argumentsOf(args) {
  const keywords = isKeywords(args.at(-1) ?? null) ? args.at(-1) : undefined
  const positional = keywords ? args.slice(0, -1) : args
  return [
    ...positional.map(python),
    ...Object.entries(keywords ?? {}).map(([key, value]) => `${key}=${python(value)}`),
  ].join(', ')
}

/** Gives a function that defines `s.str.name(...args)` through `define`, which is from `mirror` or `across`. */
export function stringCalls(define, options = {}) {
  return (name, ...args) => define(`s.str.${name}(${argumentsOf(args)})`, ({ s }) => s.str[name](...args), options)
}
