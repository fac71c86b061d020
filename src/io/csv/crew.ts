// The threads that help to parse a large text table. Nothing depends on them: a stretch that they fail at is parsed here.

import { availableParallelism } from 'node:os'
import { setTimeout } from 'node:timers/promises'
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads'
import { connection } from '../../engine/embedded.ts'
import { programPath } from '../../engine/programs.ts'
import { errand, type Task } from '../../plan/task.ts'
import type { Block, BlockParser, Job } from './block.ts'
import { claim, claimAll, type Stretches } from './stretches.ts'
import type { Reply, Request } from './thread.ts'

// Past this, writing the result is what takes the time.
const MAX_THREADS = 7
// A thread takes about as long to start as these take to parse.
const STRETCHES_PER_THREAD = 3
const PATIENCE_MS = 5000

const threads = new Set<Worker>()

/** Starts the threads that so many stretches deserve. They stay, since a folder of files needs them again and again. */
export function threadsFor(stretches: number): Worker[] {
  const count = Math.min(availableParallelism() - 1, MAX_THREADS, Math.floor(stretches / STRETCHES_PER_THREAD))
  try {
    while (threads.size < count) {
      const thread = new Worker(programPath('csv'), { execArgv: [] })
      thread.on('error', () => threads.delete(thread)).unref()
      threads.add(thread)
    }
  } catch {
    // A bundle may be shipped without the program.
  }
  return [...threads].slice(0, count)
}

export class Crew {
  readonly #ports: MessagePort[]
  readonly #guesses = new Map<number, Block | undefined>()
  #isDismissed = false

  constructor(
    job: Job,
    private readonly stretches: Stretches,
    private readonly parser: BlockParser,
  ) {
    // A function cannot be sent to a thread.
    this.#ports = threadsFor(job.dialect.split ? 0 : stretches.wanted.length).map((thread) => {
      const { port1, port2: port } = new MessageChannel()
      thread.postMessage({ job, stretches, port } satisfies Request, [port])
      return port1
    })
    // The engine starts on one thread, and a query is all but sure to follow.
    if (this.#ports.length > 0) connection()
  }

  /** What was made of a stretch ahead of time, if anything. While it waits, this thread works ahead too. */
  *guessAt(stretch: number): Task<Block | undefined> {
    const { stretches } = this
    const { bounds, replies } = stretches
    let deadline = performance.now() + PATIENCE_MS
    while (!this.#isDismissed && performance.now() < deadline) {
      const replied = Atomics.load(replies, 0)
      this.#receive()
      if (this.#guesses.has(stretch)) return this.#guesses.get(stretch)
      const next = claim(stretches)
      if (next === stretch) return undefined
      if (next !== undefined) {
        this.#guesses.set(next, this.parser.guess(bounds[next], bounds[next + 1]))
        deadline = performance.now() + PATIENCE_MS
      }
      const ms = next === undefined ? 1 : 0
      yield* errand<unknown>({ now: () => Atomics.wait(replies, 0, replied, ms), later: () => setTimeout(ms) })
    }
    this.dismiss()
    return undefined
  }

  dismiss(): void {
    this.#isDismissed = true
    claimAll(this.stretches)
    for (const port of this.#ports.splice(0)) port.close()
  }

  #receive(): void {
    for (const port of this.#ports) {
      for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port))
        this.#guesses.set(...(got.message as Reply))
    }
  }
}
