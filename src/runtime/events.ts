import { EventEmitter } from 'node:events'
import { ValueError } from '../plan/errors.ts'
import type { Fallback } from '../plan/nodes.ts'

export interface Events {
  /** A query that the engine answered. */
  query: { sql: string; ms: number; rows: number }
  /** A step that left SQL. */
  fallback: Omit<Fallback, 'input'>
}

const emitter = new EventEmitter().setMaxListeners(0)

/** Listens to each query sent, or each step that leaves SQL. Returns a function that stops listening. */
export function on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
  if (name !== 'query' && name !== 'fallback')
    throw new ValueError(`Unknown event '${name}': use 'query' or 'fallback'`)
  emitter.on(name, listener)
  return () => void emitter.off(name, listener)
}

export function emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
  emitter.emit(name, event)
}
