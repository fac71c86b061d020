// Python's calling convention: positional arguments, then keywords in a trailing object.
import { NotImplementedError, ValueError } from '../../plan/errors.ts'
import { isInteger, isPlainObject, repr, typeName } from '../../plan/scalars.ts'
import type { Axis, Dict } from './types.ts'

/** The ways to call a method whose first parameters are `Positional`. Any parameter can be named in the trailing object. */
export type Args<Options, Positional extends readonly (keyof Options)[] = []> =
  | [options?: Options]
  | (Positional extends readonly [infer First extends keyof Options, ...infer Rest extends (keyof Options)[]]
      ? [Options[First], ...Args<Options, Rest>]
      : never)

type OptionsOf<A> = A extends unknown[] ? ([] extends A ? NonNullable<A[0]> : never) : never

/** The method being called, which names itself in errors, and whether it has read its arguments with `named`. */
export const currentCall = { name: '', isBound: false }

/**
 * Gives every argument by name. Destructure the result, and pass what is left to `refuse`.
 * With `dictFirst`, a plain object in first place is the first parameter rather than the keywords.
 */
export function named<A extends unknown[]>(
  args: A,
  positional: readonly (keyof OptionsOf<A> & string)[] = [],
  dictFirst = false,
): OptionsOf<A> {
  currentCall.isBound = true
  let end = args.length
  while (end > 0 && args[end - 1] === undefined) end--
  const last = args[end - 1]
  const hasKeywords = isPlainObject(last) && !(dictFirst && end === 1)
  const options: Record<string, unknown> = hasKeywords ? { ...last } : {}
  const given = hasKeywords ? end - 1 : end
  if (given > positional.length) throw tooMany(positional.length, given)
  for (let i = 0; i < given; i++) {
    if (args[i] === undefined) continue
    if (options[positional[i]] !== undefined)
      throw new TypeError(`${currentCall.name}() got multiple values for argument '${positional[i]}'`)
    options[positional[i]] = args[i]
  }
  return options as OptionsOf<A>
}

/** Lets methods with plain parameters take them by name too, in a trailing object that has no other keys. */
export function alsoByName<Topic extends object>(
  topic: { prototype: Topic },
  parameters: { readonly [Method in keyof Topic]?: readonly string[] },
): void {
  const methods = topic.prototype as Record<string, (...args: unknown[]) => unknown>
  for (const [key, names] of Object.entries(parameters) as [string, readonly string[]][]) {
    const method = methods[key]
    methods[key] = function (this: unknown, ...args: unknown[]) {
      const last = args.at(-1)
      const given = isPlainObject(last) ? Object.keys(last) : []
      const isNamed = given.length > 0 && given.every((name) => names.includes(name))
      const values = isNamed ? named(args as Args<Record<string, unknown>>, names) : undefined
      return method.apply(this, values ? names.map((name) => values[name]) : args)
    }
    Object.defineProperty(methods[key], 'length', { value: method.length })
  }
}

/** For a method that takes any number of arguments, or hands them on to a callback. */
export function takesAnyArguments(): void {
  currentCall.isBound = true
}

export function tooMany(allowed: number, given: number): TypeError {
  return new TypeError(`${currentCall.name}() takes ${allowed} positional arguments but ${given} were given`)
}

/** Throws for a keyword that the method did not take. */
export function refuse(rest: object): void {
  const [unknown] = Object.entries(rest).filter(([, value]) => value !== undefined)
  if (unknown) throw new TypeError(`${currentCall.name}() got an unexpected keyword argument '${unknown[0]}'`)
}

/** For a pandas keyword or value that we do not support. */
export function unsupported(what: string): never {
  throw new NotImplementedError(`${currentCall.name}() does not support ${what}`)
}

export function required<T>(value: T | undefined, name: string): T {
  if (value === undefined)
    throw new TypeError(`${currentCall.name}() missing 1 required positional argument: '${name}'`)
  return value
}

export function oneOf<const T>(value: unknown, allowed: readonly T[], message: string): T {
  if (!allowed.includes(value as T)) throw new ValueError(message)
  return value as T
}

export function wholeNumber(value: unknown): number {
  if (!isInteger(value)) throw new TypeError(`'${typeName(value)}' object cannot be interpreted as an integer`)
  return Number(value)
}

export function axisNumber(axis: Axis | null | undefined, kind: string): 0 | 1 {
  if (axis === undefined || axis === null || axis === 0 || axis === 'index' || axis === 'rows') return 0
  if (kind === 'DataFrame' && (axis === 1 || axis === 'columns')) return 1
  throw new ValueError(`No axis named ${typeof axis === 'string' ? axis : repr(axis)} for object type ${kind}`)
}

export const isDict = (value: unknown): value is Dict<unknown> => value instanceof Map || isPlainObject(value)

export function entriesOf<T>(dict: Dict<T>): [key: unknown, value: T][] {
  return dict instanceof Map ? [...dict] : Object.entries(dict)
}

/** Arrays, typed arrays, sets, Series and other iterables, but not text or dicts. */
export function isListLike(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value && !(value instanceof Map)
}
