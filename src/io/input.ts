// From what users name as a source to files that stay the same.
import { closeSync, existsSync, openSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { appendFile, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { PinnedFile, ScratchFile, type StableFile } from '../engine/files.ts'
import { NotImplementedError, ValueError } from '../plan/errors.ts'
import { repr, typeName } from '../plan/scalars.ts'
import { aboutCopy, onFile, systemError } from './errors.ts'
import type { Write } from './steps.ts'

/** A path, bytes in memory, or an open file descriptor such as 0 for standard input. */
export type FileInput = string | URL | Uint8Array | ArrayBuffer | number

const BUFFER = '<buffer>'

export function toPath(path: string | URL): string {
  const text = String(path)
  if (text.startsWith('file://')) return fileURLToPath(text)
  if (/^[a-z][a-z0-9+]+:\/\//i.test(text)) {
    throw new NotImplementedError(`${text.split(':')[0]}:// addresses are not supported here`)
  }
  if (text.includes('\0')) throw new ValueError('embedded null byte')
  return text.startsWith('~/') ? join(homedir(), text.slice(2)) : text
}

/** Gives `fill` a function that adds bytes to the end of a file. */
export function appendTo(path: string, fill: (write: Write) => void): void {
  const descriptor = openSync(path, 'a')
  try {
    fill((bytes) => writeFileSync(descriptor, bytes))
  } finally {
    closeSync(descriptor)
  }
}

/** A new scratch file that stands for the user's `path`. */
export function scratchFile(path: string, fill: Parameters<typeof appendTo>[1]): ScratchFile {
  const file = new ScratchFile(path)
  try {
    appendTo(file.link, fill)
  } catch (error) {
    rmSync(file.link, { force: true })
    throw aboutCopy(error, path)
  }
  return file
}

/** Pipes can be read only once, so they are copied. */
function drained(descriptor: number, name: string): StableFile {
  const chunk = Buffer.allocUnsafe(2 ** 20)
  const next = () => onFile(name, () => readSync(descriptor, chunk))
  return scratchFile(name, (write) => {
    for (let length = next(); length > 0; length = next()) write(chunk.subarray(0, length))
  })
}

function openPath(path: string): StableFile {
  const stats = statSync(path)
  if (stats.isDirectory()) throw systemError('EISDIR', path)
  if (stats.isFile() && stats.size > 0) return new PinnedFile(path)
  const descriptor = openSync(path, 'r')
  try {
    return drained(descriptor, path)
  } finally {
    closeSync(descriptor)
  }
}

export function openLocal(input: FileInput | StableFile): StableFile {
  if (input instanceof ScratchFile || input instanceof PinnedFile) return input
  if (typeof input === 'number') return drained(input, `<file descriptor ${input}>`)
  if (input instanceof ArrayBuffer) return openLocal(new Uint8Array(input))
  if (input instanceof Uint8Array) return scratchFile(BUFFER, (write) => write(input))
  if (typeof input !== 'string' && !(input instanceof URL))
    throw new ValueError(`Invalid file path or buffer object type: <class '${typeName(input)}'>`)
  const path = toPath(input)
  if (path.includes('\n') && !existsSync(path)) {
    const error = systemError('ENOENT', path.slice(0, 60))
    error.message += '. To read text itself, pass Buffer.from(text).'
    throw error
  }
  return onFile(path, () => openPath(path))
}

/** Copies a stream to its end. */
export async function saveStream(stream: AsyncIterable<Uint8Array | string>): Promise<StableFile> {
  const file = new ScratchFile('<stream>')
  await writeFile(file.link, '')
  await appendFile(file.link, stream as unknown as Uint8Array)
  return file
}

/** Acquires every file, or none. */
export function acquireAll(files: readonly Pick<StableFile, 'acquire'>[]): () => void {
  const releases: (() => void)[] = []
  const releaseAll = (): void => {
    let failure: unknown
    for (const release of releases) {
      try {
        release()
      } catch (error) {
        failure ??= error
      }
    }
    if (failure) throw failure
  }
  try {
    for (const file of files) releases.push(file.acquire())
  } catch (error) {
    releaseAll()
    throw error
  }
  return releaseAll
}

/** The widest table that a reader takes. */
export const MAX_COLUMNS = 20_000

export function checkWidth(width: number, path: string): void {
  if (width > MAX_COLUMNS)
    throw new ValueError(`${repr(path)} has more than ${MAX_COLUMNS} columns, which is the limit`)
}
