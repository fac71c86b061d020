// A file cut into stretches, which threads take in turn.

export interface Stretches {
  /** Where each starts, and where the last ends. */
  readonly bounds: readonly number[]
  /** Those that are to be parsed, in order. */
  readonly wanted: readonly number[]
  /** Shared counts: how many of those are taken, and how many other threads have finished. */
  readonly taken: Int32Array
  readonly replies: Int32Array
}

const counter = () => new Int32Array(new SharedArrayBuffer(4))

export const stretchesOf = (bounds: readonly number[], wanted: readonly number[]): Stretches => ({
  bounds,
  wanted,
  taken: counter(),
  replies: counter(),
})

/** The next stretch that nobody has taken. */
export const claim = ({ wanted, taken }: Stretches): number | undefined => wanted[Atomics.add(taken, 0, 1)]

export const claimAll = ({ wanted, taken }: Stretches): void => void Atomics.store(taken, 0, wanted.length)
