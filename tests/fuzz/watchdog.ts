// Judges chains in a child process, so that a hang or a crash is reported like any other difference.
import { fork } from 'node:child_process'

const TICKS_PER_SECOND = 10

/** Gives a `judge` like that of judge.ts, which allows each chain `seconds`. */
export function watchedJudge(seconds = 90) {
  let child

  const judge = (recipe, modes = undefined) =>
    new Promise((resolve, reject) => {
      child ??= fork(new URL('worker.ts', import.meta.url), {
        execArgv: ['--import', 'tsx'],
        serialization: 'advanced',
      })
      const worker = child
      let steps = []
      const end = (settle, result) => {
        clearInterval(timer)
        worker.removeAllListeners('message').removeAllListeners('exit')
        settle(result)
      }
      const giveUp = (error, message) => {
        worker.kill('SIGKILL')
        child = undefined
        const fault = { mode: 'default', found: [message], actual: { error } }
        end(resolve, { steps, expected: {}, fault, isStuck: true })
      }
      // Counting ticks leaves out any time for which the run is suspended.
      let ticks = 0
      const timer = setInterval(() => {
        if (++ticks >= seconds * TICKS_PER_SECOND) giveUp('hangs', `The chain did not end within ${seconds} seconds`)
      }, 1000 / TICKS_PER_SECOND)
      worker.on('exit', (code, signal) => giveUp('crashes', `The process ended with ${signal ?? code}`))
      worker.on('message', (message) => {
        if (message.steps) steps = message.steps
        else if (message.verdict) end(resolve, message.verdict)
        else end(reject, new Error(message.broken))
      })
      // A child that has died is reported by its exit.
      worker.send({ recipe, modes }, () => {})
    })

  return { judge, stop: () => child?.disconnect() }
}
