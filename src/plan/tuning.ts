/** Switches for tests, which check that no answer depends on them. */
export const tuning = {
  /** When false, nothing is served from a cache or from memory, and the compiler writes the plainest SQL. */
  optimise: true,
  /** Engine settings for every query. */
  settings: {} as Readonly<Record<string, string | number>>,
}
