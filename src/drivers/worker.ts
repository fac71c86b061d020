// The thread that talks to servers. Their libraries are asynchronous, and a look must be able to wait for them.
import { parentPort } from 'node:worker_threads'
import { ClickframeError, TimeoutError } from '../plan/errors.ts'
import type { Job, Reply, Request } from './protocol.ts'
import { DRIVERS, type DriverName } from './registry.ts'

type Methods = Record<string, ((job: Job, ...args: unknown[]) => Promise<unknown>) | undefined>

const NETWORK =
  /\bE(CONN\w+|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN|PIPE|TIMEDOUT)\b|PROTOCOL_CONNECTION_LOST|Connection terminated|socket hang up/
const CERTIFICATE =
  /self.signed certificate|unable to (verify|get).* certificate|certificate('s altnames| has expired| is not yet)/i

function described(thrown: unknown): { name: string; message: string } {
  const error = (thrown instanceof AggregateError ? thrown.errors[0] : thrown) as NodeJS.ErrnoException
  if (error instanceof ClickframeError) return { name: error.name, message: error.message }
  return {
    name:
      NETWORK.test(`${error.code} ${error.message}`) || CERTIFICATE.test(error.message)
        ? 'ConnectionError'
        : 'DatabaseError',
    message: String(error.message ?? error),
  }
}

const running = new Set<AbortController>()

/** Gives up on a server that no longer answers a second connection, or that works for too long in silence. */
function watched({ url, deadAfter, slowAfter }: Request, driver: Methods, controller: AbortController) {
  const giveUp = (seconds: number, message: string) =>
    setTimeout(() => controller.abort(new TimeoutError(message)), seconds * 1000)
  const dead = driver.ping && giveUp(deadAfter, `The server did not answer for ${deadAfter} seconds`)
  const slow = giveUp(slowAfter, `The server sent nothing for ${slowAfter} seconds. To wait longer, pass { timeout }`)
  const pings = new AbortController()
  const ping = () =>
    driver.ping?.({ url, signal: pings.signal, moved() {} }).then(
      () => dead?.refresh(),
      // A refusal, such as for too many connections, is an answer too.
      (error) => described(error).name !== 'ConnectionError' && dead?.refresh(),
    )
  const pinging = setInterval(ping, (deadAfter * 1000) / 3)
  return {
    moved(): void {
      for (const timer of [dead, slow, pinging]) timer?.refresh()
    },
    stop(): void {
      for (const timer of [dead, slow, pinging]) clearTimeout(timer)
      pings.abort()
    },
  }
}

function send({ port, sent }: Request, reply: Reply): void {
  port.postMessage(reply, 'value' in reply && reply.value instanceof ArrayBuffer ? [reply.value] : [])
  Atomics.add(sent, 0, 1)
  Atomics.notify(sent, 0)
}

async function run(request: Request, controller: AbortController): Promise<unknown> {
  const { url, method, args } = request
  const { signal } = controller
  const driver = (await DRIVERS[request.driver as DriverName]()).default as unknown as Methods
  signal.throwIfAborted()
  const watch = watched(request, driver, controller)
  const report: Job['report'] = request.wantsProgress ? (progress) => send(request, { progress }) : undefined
  const handOver: Job['handOver'] = request.wantsPieces ? (piece) => send(request, { piece }) : undefined
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason))
      driver[method]?.({ url, signal, moved: watch.moved, report, handOver }, ...args).then(resolve, reject)
    })
  } finally {
    watch.stop()
  }
}

async function answer(request: Request): Promise<void> {
  const controller = new AbortController()
  request.port.once('message', () => controller.abort())
  running.add(controller)
  const reply: Reply = await run(request, controller).then(
    (value) => ({ value }),
    (error) => ({ error: described(error) }),
  )
  running.delete(controller)
  send(request, reply)
}

parentPort?.on('message', answer)

// A caller that blocks cannot see this thread end, so it must live to answer.
process.on('uncaughtException', (error) => {
  for (const controller of running) controller.abort(error)
})
