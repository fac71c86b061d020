// Files that frames read. Each is held open, so the frame keeps its data when the path is replaced or deleted.
import {
  type BigIntStats,
  closeSync,
  constants,
  copyFileSync,
  fstatSync,
  linkSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { resolve } from 'node:path'
import { OSError } from '../plan/errors.ts'
import { scratchPath } from './scratch.ts'

const MAX_OPEN = 128
const CHUNK_BYTES = 2 ** 20

export function readAt(path: string, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length)
  const descriptor = openSync(path, 'r')
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position))
  } finally {
    closeSync(descriptor)
  }
}

/** A file whose content stays the same for as long as this object lives. */
export abstract class StableFile {
  /** The name to give the engine. It has no glob characters, and is never reused, so the engine's caches cannot go stale. */
  readonly link = scratchPath()

  /** `path` is what errors call the file. */
  constructor(readonly path: string) {}

  abstract get size(): number

  /** Keeps `link` readable until the returned function is called. Both steps throw if the content has changed. */
  abstract acquire(): () => void

  /** Up to `length` bytes from `position`, in a buffer of their own. */
  read(position: number, length: number): Buffer {
    const release = this.acquire()
    try {
      return readAt(this.link, position, Math.max(Math.min(length, this.size - position), 0))
    } finally {
      release()
    }
  }

  *chunks(start = 0, length = CHUNK_BYTES): Generator<Buffer> {
    for (let position = start, { size } = this; position < size; position += length) {
      yield this.read(position, length)
    }
  }
}

export const changedError = (path: string, cause?: unknown): OSError =>
  new OSError(`'${path}' changed after this frame read it. Read the file again.`, { cause })

interface Pin {
  readonly absolute: string
  readonly version: string
  descriptor?: number
  readers: number
}

// By link. A file that has been given a private copy has no pin.
const pins = new Map<string, Pin>()
// In order of last use.
const opened = new Set<Pin>()

function close(pin: Pin): void {
  if (opened.delete(pin)) closeSync(pin.descriptor as number)
  pin.descriptor = undefined
}

// Finalizers do not run inside a synchronous loop, so `MAX_OPEN` is what bounds the descriptors.
const finalizer = new FinalizationRegistry<string>((link) => {
  const pin = pins.get(link)
  if (pin) close(pin)
  pins.delete(link)
  rmSync(link, { force: true })
})

/** A file of our own in the scratch folder. Write it at `link`, once, before it is read. */
export class ScratchFile extends StableFile {
  constructor(path: string) {
    super(path)
    finalizer.register(this, this.link)
  }

  get size(): number {
    return statSync(this.link).size
  }

  acquire(): () => void {
    // Holding the object keeps its finalizer from running.
    return () => void this.link
  }
}

const versionOf = ({ dev, ino, size, mtimeNs }: BigIntStats): string => [dev, ino, size, mtimeNs].join()

function open(absolute: string, link: string): number {
  for (const pin of opened) if (opened.size >= MAX_OPEN && pin.readers === 0) close(pin)
  const descriptor = openSync(absolute, 'r')
  rmSync(link, { force: true })
  // macOS has no /proc. A hard link pins the file too, but only on the same volume.
  try {
    if (process.platform === 'linux') symlinkSync(`/proc/self/fd/${descriptor}`, link)
    else linkSync(absolute, link)
  } catch {
    symlinkSync(absolute, link)
  }
  return descriptor
}

/** A user's file. */
export class PinnedFile extends StableFile {
  readonly size: number

  /** Throws Node's own error when the file cannot be opened. */
  constructor(path: string) {
    super(path)
    const absolute = resolve(path)
    const descriptor = open(absolute, this.link)
    const stats = fstatSync(descriptor, { bigint: true })
    const pin = { absolute, descriptor, version: versionOf(stats), readers: 0 }
    this.size = Number(stats.size)
    pins.set(this.link, pin)
    opened.add(pin)
    finalizer.register(this, this.link)
  }

  acquire(): () => void {
    const pin = pins.get(this.link)
    if (!pin) return () => void this.link
    try {
      pin.descriptor ??= open(pin.absolute, this.link)
    } catch (cause) {
      throw changedError(this.path, cause)
    }
    opened.delete(pin)
    opened.add(pin)
    this.#verify(pin)
    pin.readers++
    return () => {
      pin.readers--
      try {
        this.#verify(pin)
      } finally {
        if (pin.readers === 0 && !pins.has(this.link)) close(pin)
      }
    }
  }

  #verify(pin: Pin): void {
    if (versionOf(fstatSync(pin.descriptor as number, { bigint: true })) === pin.version) return
    close(pin)
    throw changedError(this.path)
  }
}

function linked(from: string, to: string): boolean {
  try {
    linkSync(from, to)
    return true
  } catch {
    return false
  }
}

/**
 * Call before replacing a file or changing it in place: frames that read it get its present content to themselves.
 * An open descriptor would not do, since it may be closed to make room for another.
 */
export function preserve(path: string, inPlace: boolean): void {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
  const version = stats && versionOf(stats)
  let copy: string | undefined
  for (const [link, pin] of pins) {
    if (pin.version !== version) continue
    const next = scratchPath()
    const canShare = copy !== undefined || (!inPlace && stats?.nlink === 1n)
    if (!(canShare && linked(copy ?? path, next))) copyFileSync(path, next, constants.COPYFILE_FICLONE)
    renameSync(next, link)
    copy = link
    pins.delete(link)
    if (pin.readers === 0) close(pin)
  }
}
