// Public classes are put together from topics: stateless classes whose methods are installed on a shared prototype.
import { EngineError } from '../../plan/errors.ts'
import { isPlainObject } from '../../plan/scalars.ts'
import { currentCall, refuse, tooMany } from './args.ts'

type Method = (this: object, ...args: unknown[]) => unknown
type Topic = abstract new (...args: never[]) => object

/** Every public class, by its pandas name. */
export const surfaces = new Map<string, Surface<unknown>>()

// `df['count']` gives the method, so treating a method as a Series must say what to do.
const methodPrototype = new Proxy(Function.prototype, {
  get(target, key, receiver) {
    if (
      typeof key === 'symbol' ||
      key in target ||
      key === 'toJSON' ||
      !(key in (surfaces.get('Series')?.prototype ?? {}))
    ) {
      return Reflect.get(target, key, receiver)
    }
    throw new TypeError(
      `'${receiver.name}' is a method, not a column. For a column of that name, use df.get('${receiver.name}').`,
    )
  },
})

/** Wraps a public function so that errors can name it and no extra argument is ignored. */
export function exported<F extends (...args: never) => unknown>(name: string, method: F): F {
  function checked(this: object, ...args: unknown[]): unknown {
    const { name: outerName, isBound: outerBound } = currentCall
    currentCall.name = name
    currentCall.isBound = false
    try {
      const result = Reflect.apply(method, this, args)
      const extra = currentCall.isBound ? undefined : args.slice(method.length).find((arg) => arg !== undefined)
      if (isPlainObject(extra)) refuse(extra)
      else if (extra !== undefined) throw tooMany(method.length, args.length)
      return result
    } catch (error) {
      if (error instanceof EngineError && outerName === '') error.message = `${name}(): ${error.message}`
      throw error
    } finally {
      currentCall.name = outerName
      currentCall.isBound = outerBound
    }
  }
  Object.defineProperty(checked, 'name', { value: name.slice(name.lastIndexOf('.') + 1) })
  return Object.setPrototypeOf(checked, methodPrototype)
}

export const isExported = (func: object): boolean => Object.getPrototypeOf(func) === methodPrototype

/** A constructor that works with and without `new`, and with `instanceof`. */
export function callable<Make extends (...args: never) => object>(
  name: string,
  prototype: object,
  make: Make,
): Constructor<Make> {
  const result = Object.setPrototypeOf(exported(name, make), Function.prototype)
  result.prototype = prototype
  Object.defineProperty(prototype, 'constructor', { value: result, configurable: true, writable: true })
  return result
}

export type Constructor<Make extends (...args: never) => object> = Make &
  (new (
    ...args: Parameters<Make>
  ) => ReturnType<Make>)

/** A public class whose objects keep their state out of sight. */
export class Surface<State> {
  readonly prototype: object = {}
  readonly #states = new WeakMap<object, State>()
  static #handles = 0

  constructor(
    readonly name: string,
    private readonly traps?: ProxyHandler<object>,
  ) {
    surfaces.set(name, this as Surface<unknown>)
    Object.defineProperty(this.prototype, Symbol.toStringTag, { value: name })
  }

  /** Adds a topic's methods and properties, or only the named ones. `adapt` may wrap each method. */
  install(topic: Topic, only?: readonly string[], adapt?: (name: string, method: Method) => Method): void {
    for (const key of Reflect.ownKeys(topic.prototype)) {
      if (key === 'constructor' || (only && !only.includes(key as string))) continue
      if (Object.hasOwn(this.prototype, key)) throw new Error(`${this.name}.${String(key)} is defined twice`)
      const descriptor = Object.getOwnPropertyDescriptor(topic.prototype, key) as PropertyDescriptor
      if (typeof key === 'string' && typeof descriptor.value === 'function' && key !== 'toJSON') {
        descriptor.value = exported(`${this.name}.${key}`, adapt?.(key, descriptor.value) ?? descriptor.value)
      }
      Object.defineProperty(this.prototype, key, descriptor)
    }
  }

  create<Handle>(state: State): Handle {
    const target = Object.create(this.prototype)
    target.$id = ++Surface.#handles
    const handle = this.traps ? new Proxy(target, this.traps) : target
    this.#states.set(handle, state)
    if (handle !== target) this.#states.set(target, state)
    return handle
  }

  find(handle: unknown): State | undefined {
    return this.#states.get(handle as object)
  }

  stateOf(handle: unknown): State {
    const state = this.find(handle)
    if (state === undefined) throw new TypeError(`Expected a ${this.name}`)
    return state
  }
}
