// A thread that parses stretches of a text table ahead of the main one, which checks each result before it uses it.
import { type MessagePort, parentPort } from 'node:worker_threads'
import { type Block, BlockParser, type Job } from './block.ts'
import { claim, type Stretches } from './stretches.ts'

export interface Request {
  readonly job: Job
  readonly stretches: Stretches
  readonly port: MessagePort
}

export type Reply = readonly [stretch: number, block: Block | undefined]

parentPort?.on('message', ({ job, stretches, port }: Request) => {
  const parser = new BlockParser(job)
  const { bounds, replies } = stretches
  for (let stretch = claim(stretches); stretch !== undefined; stretch = claim(stretches)) {
    port.postMessage([stretch, parser.guess(bounds[stretch], bounds[stretch + 1])] satisfies Reply)
    Atomics.add(replies, 0, 1)
    Atomics.notify(replies, 0)
  }
})
