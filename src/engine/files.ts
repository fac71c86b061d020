// Files that frames read. Each is held open, so the frame keeps its data when the path is replaced or deleted.
import { type BigIntStats, closeSync, fstatSync, linkSync, openSync, rmSync, symlinkSync } from 'node:fs'
import { resolve } from 'node:path'
import { OSError } from '../plan/errors.ts'
import { scratchPath } from './scratch.ts'

const MAX_OPEN = 256

interface Opened {
  readonly descriptor: number
  readers: number
}

// By link, in order of last use.
const opened = new Map<string, Opened>()

function close(link: string): void {
  const file = opened.get(link)
  if (!file) return
  opened.delete(link)
  rmSync(link, { force: true })
  closeSync(file.descriptor)
}

// Finalizers do not run inside a synchronous loop, so they only close a file early.
const finalizer = new FinalizationRegistry(close)

const versionOf = ({ dev, ino, size, mtimeNs }: BigIntStats): string => [dev, ino, size, mtimeNs].join()

function makeLink(path: string, descriptor: number, link: string): void {
  // macOS has no /proc. A hard link pins the file too, but only on the same volume.
  try {
    if (process.platform === 'linux') symlinkSync(`/proc/self/fd/${descriptor}`, link)
    else linkSync(path, link)
  } catch {
    symlinkSync(path, link)
  }
}

export class PinnedFile {
  /** The name to give the engine. It has no glob characters, and is never reused, so the engine's caches cannot go stale. */
  readonly link = scratchPath()
  readonly size: number
  readonly #absolute: string
  readonly #version: string

  /** Throws Node's own error when the file cannot be opened. */
  constructor(readonly path: string) {
    this.#absolute = resolve(path)
    const stats = fstatSync(this.#open().descriptor, { bigint: true })
    this.size = Number(stats.size)
    this.#version = versionOf(stats)
    finalizer.register(this, this.link)
  }

  /** Keeps `link` readable until the returned function is called. Both steps throw if the content has changed. */
  acquire(): () => void {
    const file = opened.get(this.link) ?? this.#reopen()
    opened.delete(this.link)
    opened.set(this.link, file)
    this.#verify(file)
    file.readers++
    return () => {
      file.readers--
      this.#verify(file)
    }
  }

  #open(): Opened {
    for (const [link, file] of opened) if (opened.size >= MAX_OPEN && file.readers === 0) close(link)
    const file = { descriptor: openSync(this.#absolute, 'r'), readers: 0 }
    opened.set(this.link, file)
    makeLink(this.#absolute, file.descriptor, this.link)
    return file
  }

  #reopen(): Opened {
    try {
      return this.#open()
    } catch (cause) {
      throw this.#changed(cause)
    }
  }

  #verify({ descriptor }: Opened): void {
    if (versionOf(fstatSync(descriptor, { bigint: true })) !== this.#version) throw this.#changed()
  }

  #changed(cause?: unknown): OSError {
    return new OSError(`'${this.path}' changed after this frame read it. Read the file again.`, { cause })
  }
}
