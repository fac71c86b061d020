import type { Server } from './nodes.ts'

/** Switches for tests, which check that no answer depends on them. */
export const tuning = {
  /** When false, nothing is served from a cache or from memory, and the compiler writes the plainest SQL. */
  optimise: true,
  /** A smaller file is never copied into memory. */
  minRowsToCopy: 100_000,
  /** How much of a text table a thread parses at a time. */
  textStretchBytes: 2 ** 22,
  /** Runs every step there, with its data sent along. */
  server: undefined as Server | undefined,
  /** Engine settings for every query. */
  settings: {} as Readonly<Record<string, string | number>>,
}
