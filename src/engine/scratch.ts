import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

let folder: string | undefined
let count = 0

/** This process's private folder, for the engine's data and for links to open files. Removed on exit. */
export function scratchFolder(): string {
  if (folder === undefined) {
    const made = mkdtempSync(join(tmpdir(), `clickframe-${process.pid}-`))
    process.once('exit', () => rmSync(made, { recursive: true, force: true }))
    folder = made
  }
  return folder
}

/** A path in the scratch folder that was never used before. */
export function scratchPath(suffix = ''): string {
  return join(scratchFolder(), `f${++count}${suffix}`)
}
