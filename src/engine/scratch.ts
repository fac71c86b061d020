import { lstatSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'

/** Ends the name of a file that is still being written, and of the link to it in the scratch folder. */
export const DRAFT_SUFFIX = '.clickframe-draft'

let folder: string | undefined
let count = 0

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH'
  }
}

function remove(scratch: string): void {
  for (const name of readdirSync(scratch).filter((entry) => entry.endsWith(DRAFT_SUFFIX))) {
    const draft = readlinkSync(join(scratch, name))
    if (basename(draft).endsWith(DRAFT_SUFFIX)) rmSync(draft, { force: true, recursive: true })
  }
  rmSync(scratch, { recursive: true, force: true })
}

/** Containers can share a temporary folder, and a process id means something only inside one of them. */
function processFamily(): string {
  return `clickframe-${lstatSync('/proc/self/ns/pid', { throwIfNoEntry: false }) ? readlinkSync('/proc/self/ns/pid').replace(/\D/g, '') : 0}-`
}

/** A process that a signal ends runs no code, so the next one removes what it left. */
function sweep(family: string): void {
  try {
    for (const name of readdirSync(tmpdir()).filter((entry) => entry.startsWith(family))) {
      const path = join(tmpdir(), name)
      const stats = lstatSync(path)
      const isOurs = stats.isDirectory() && stats.uid === process.getuid?.()
      if (isOurs && !isRunning(Number.parseInt(name.slice(family.length), 10))) remove(path)
    }
  } catch {
    // Another process is sweeping too.
  }
}

/** This process's private folder, for the engine's data and for links to open files. Removed on exit. */
export function scratchFolder(): string {
  if (folder === undefined) {
    const family = processFamily()
    sweep(family)
    const made = mkdtempSync(join(tmpdir(), `${family}${process.pid}-`))
    process.once('exit', () => lstatSync(made, { throwIfNoEntry: false }) && remove(made))
    folder = made
  }
  return folder
}

/** A path in the scratch folder that was never used before. */
export function scratchPath(suffix = ''): string {
  return join(scratchFolder(), `f${++count}${suffix}`)
}
