/** Switches for tests, which check that no answer depends on them. */
export const tuning = {
  /** When false, nothing is served from a cache or from memory, and the compiler writes the plainest SQL. */
  optimise: true,
  /** A smaller file is never copied into memory. */
  minRowsToCopy: 100_000,
  /** Engine settings for every query. */
  settings: {} as Readonly<Record<string, string | number>>,
}
