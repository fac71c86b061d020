// Calling a driver, which runs in a thread of its own.
import { on } from 'node:events'
import { rmSync } from 'node:fs'
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads'
import type { Job, Outcome, Part, Reply, Request } from '../../drivers/protocol.ts'
import type { Driver, DriverName } from '../../drivers/registry.ts'
import { networkTimeout } from '../../engine/network.ts'
import { programPath } from '../../engine/programs.ts'
import { scratchPath } from '../../engine/scratch.ts'
import * as errors from '../../plan/errors.ts'
import { without } from '../../plan/secrets.ts'
import { type AsyncOptions, errand, type Task } from '../../plan/task.ts'
import type { Address } from './address.ts'

type Step = Outcome | { piece: string }

let worker: Worker | undefined

function started(): Worker {
  // The program's own flags, such as --eval or a loader, are not for this thread.
  worker ??= new Worker(programPath('drivers'), { execArgv: [] })
  worker.unref()
  return worker
}

/** One request, and its replies. */
class Call {
  readonly #port: MessagePort
  #replies?: AsyncIterator<Reply[]>
  readonly #sent = new Int32Array(new SharedArrayBuffer(4))

  constructor(
    { driver, url, timeout }: Address,
    asked: Pick<Request, 'method' | 'args' | 'wantsProgress' | 'wantsPieces'>,
  ) {
    const { port1, port2: port } = new MessageChannel()
    const request: Request = {
      ...asked,
      driver,
      url,
      deadAfter: networkTimeout(),
      slowAfter: timeout,
      port,
      sent: this.#sent,
    }
    started().postMessage(request, [port])
    this.#port = port1
  }

  cancel = (): void => this.#port.postMessage('cancel')

  #seen(reply: Reply): Step {
    if (!('piece' in reply)) this.#port.close()
    return reply as Step
  }

  now(): Step {
    for (;;) {
      const count = Atomics.load(this.#sent, 0)
      const received = receiveMessageOnPort(this.#port)
      if (received) return this.#seen(received.message)
      Atomics.wait(this.#sent, 0, count)
    }
  }

  async later({ signal, on_progress }: AsyncOptions): Promise<Step> {
    const failures: unknown[] = []
    signal?.addEventListener('abort', this.cancel)
    for (;;) {
      this.#replies ??= on(this.#port, 'message')
      const [reply]: Reply[] = (await this.#replies.next()).value
      if ('progress' in reply) {
        try {
          on_progress?.(reply.progress)
        } catch (error) {
          failures.push(error)
          this.cancel()
        }
        continue
      }
      signal?.removeEventListener('abort', this.cancel)
      const step = this.#seen(reply)
      if (failures.length > 0) throw failures[0]
      return step
    }
  }
}

function resultOf({ label, secrets }: Address, outcome: Outcome, signal?: AbortSignal): unknown {
  if ('value' in outcome) return outcome.value
  signal?.throwIfAborted()
  const { name, message } = outcome.error
  const Class = (errors as Record<string, typeof errors.ClickframeError>)[name]
  const isAboutServer = ['ConnectionError', 'TimeoutError', 'DatabaseError'].includes(name)
  throw new Class(`${isAboutServer ? `${label}: ` : ''}${without(secrets, message)}`)
}

type ArgsOf<F> = F extends (job: Job, ...args: infer A) => unknown ? A : never
type ResultOf<F> = F extends (...args: never) => Promise<infer R> ? R : never

/** A driver's method, as a step of a task. */
export function ask<Name extends DriverName, Method extends keyof Driver<Name> & string>(
  address: Address<Name>,
  method: Method,
  ...args: ArgsOf<Driver<Name>[Method]>
): Task<ResultOf<Driver<Name>[Method]>> {
  const call = (wantsProgress: boolean) => new Call(address, { method, args, wantsProgress, wantsPieces: false })
  return errand({
    now: () => resultOf(address, call(false).now() as Outcome),
    later: async (options) =>
      resultOf(address, (await call(options.on_progress !== undefined).later(options)) as Outcome, options.signal),
  }) as Task<ResultOf<Driver<Name>[Method]>>
}

/** Reads some rows, and runs `take` on each file of them while the driver fetches more. It gets at least one. */
export function* pullPieces(address: Address, part: Part, take: (piece: string) => Task<unknown>): Task<void> {
  const last = scratchPath()
  const call = new Call(address, { method: 'pull', args: [part, last], wantsProgress: false, wantsPieces: true })
  let hasEnded = false
  const pieceIn = (step: Step, signal?: AbortSignal): string => {
    if ('piece' in step) return step.piece
    hasEnded = true
    resultOf(address, step, signal)
    return last
  }
  try {
    while (!hasEnded) {
      const piece = yield* errand({
        now: () => pieceIn(call.now()),
        later: async (options) => pieceIn(await call.later(options), options.signal),
      })
      try {
        yield* take(piece)
      } finally {
        rmSync(piece, { force: true })
      }
    }
  } finally {
    if (!hasEnded) call.cancel()
    while (!hasEnded) {
      const step = yield* errand({ now: () => call.now(), later: () => call.later({}), always: true })
      if ('piece' in step) rmSync(step.piece)
      else hasEnded = true
    }
    rmSync(last, { force: true })
  }
}
