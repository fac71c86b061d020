// Writing with nothing lost: output goes to a draft, which takes the target's place only when it is whole.
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { quoteText, settingsClause } from '../compiler/quote.ts'
import { rowsWritten, WriteFailed } from '../engine/connection.ts'
import { preserve } from '../engine/files.ts'
import { DRAFT_SUFFIX, scratchPath } from '../engine/scratch.ts'
import { EngineError, OSError, ValueError } from '../plan/errors.ts'
import type { Compiled, Settings } from '../plan/nodes.ts'
import { repr, typeName } from '../plan/scalars.ts'
import { errand } from '../plan/task.ts'
import { emit } from '../runtime/events.ts'
import { execute } from '../runtime/execute.ts'
import { runNow, type Task } from '../runtime/task.ts'
import { aboutFile, systemError } from './errors.ts'
import { toPath } from './input.ts'
import { Address, isRemote } from './remote/address.ts'
import { uploader } from './remote/write.ts'
import { chunksOf, copyOnto, eachOf, pause } from './steps.ts'

/** A path, an open file descriptor, or a stream. With none, the writer gives its output. */
export type FileOutput = string | URL | Address | number | { write(chunk: Uint8Array): unknown } | null | undefined

/** Replace, append, or refuse a file that exists. */
export type WriteMode = 'w' | 'a' | 'x'

/** Fills an empty file. Its name is safe to give to the engine. */
export type Fill = (file: string) => Task<void>

/** The target as an address, if it is one. */
export function addressOf(target: unknown): Address | undefined {
  if (target instanceof Address) return target
  return isPath(target) && isRemote(String(target)) ? new Address(target) : undefined
}

export const isPath = (target: unknown): target is string | URL => typeof target === 'string' || target instanceof URL

const LARGE_BYTES = 2 ** 22

/** Blocks go to the file as they come, where the engine would first copy them into larger ones. */
export const UNSQUASHED = { min_insert_block_size_rows: 0, min_insert_block_size_bytes: 0 }

/** Runs a query into a file, after what the file holds when the format allows that. Gives the number of rows. */
export function* insertInto(file: string, format: string, compiled: Compiled, settings: Settings = {}): Task<number> {
  const clause = settingsClause({ max_insert_threads: 1, ...settings })
  // INTO OUTFILE would not report a full disk.
  const sql = `INSERT INTO FUNCTION file(${quoteText(file)}, ${quoteText(format)}, 'auto', 'none') ${clause}\n${compiled.sql}`
  return rowsWritten((yield* execute({ ...compiled, sql })).output)
}

/** `insertInto` for a query of the user's, which listeners are told of. */
export function* selectInto(file: string, format: string, compiled: Compiled, settings: Settings = {}): Task<number> {
  const started = performance.now()
  const rows = yield* insertInto(file, format, compiled, settings)
  emit('query', { sql: compiled.sql, ms: performance.now() - started, rows })
  return rows
}

/** Runs a step that takes away a file's name. Freeing a large file is slow, and is left to the closing of a descriptor. */
function* unlinking(path: string, unlink: () => void): Task<void> {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile() || stats.size < LARGE_BYTES) return unlink()
  const descriptor = fs.openSync(path, fs.constants.O_WRONLY)
  try {
    unlink()
  } finally {
    yield* errand({ now: () => fs.closeSync(descriptor), later: () => promisify(fs.close)(descriptor), always: true })
  }
}

/** Runs `work` on an empty scratch file, and removes it. */
export function* withScratch<T>(work: (file: string) => Task<T>): Task<T> {
  const path = scratchPath()
  try {
    fs.writeFileSync(path, '')
    return yield* work(path)
  } finally {
    yield* unlinking(path, () => fs.rmSync(path, { force: true }))
  }
}

/** Fills a scratch file, uses it, and removes it. */
export function throughScratch<T>(fill: Fill, use: (file: string) => Task<T>): Task<T> {
  return withScratch(function* (path) {
    yield* fill(path)
    return yield* use(path)
  })
}

/** A step that needs no engine, as a task. */
export function step<A extends unknown[], T>(work: (...args: A) => T): (...args: A) => Task<T> {
  return function* (...args) {
    yield* []
    return work(...args)
  }
}

function* sync(path: string): Task<void> {
  const descriptor = fs.openSync(path, 'r')
  try {
    yield* errand({ now: () => fs.fsyncSync(descriptor), later: () => promisify(fs.fsync)(descriptor) })
  } finally {
    fs.closeSync(descriptor)
  }
}

/** Runs `work` on a new name in `folder`, through a link by which the engine reaches it and a later process can sweep it. */
export function* withDraft(folder: string, work: (draft: string, link: string) => Task<void>): Task<void> {
  const draft = join(resolve(folder), `.${randomBytes(8).toString('hex')}${DRAFT_SUFFIX}`)
  const link = scratchPath(DRAFT_SUFFIX)
  try {
    fs.symlinkSync(draft, link)
    yield* work(draft, link)
  } finally {
    fs.rmSync(draft, { force: true, recursive: true })
    fs.rmSync(link, { force: true })
  }
}

function* appendOrUndo(part: string, path: string): Task<void> {
  preserve(path, true)
  const { size } = fs.statSync(path)
  try {
    yield* copyOnto(part, path)
  } catch (error) {
    fs.truncateSync(path, size)
    throw error
  }
}

// Completes the append that is under way, if one is.
let finishAppend = () => {}

/** An append that starts during another completes that one first, so that their rows never interleave. */
function* append(part: string, path: string): Task<void> {
  finishAppend()
  const copy = appendOrUndo(part, path)
  let failure: unknown
  finishAppend = () => {
    try {
      runNow(copy)
    } catch (error) {
      failure = error
    }
  }
  yield* copy
  if (failure) throw failure
}

function* replace(path: string, old: fs.Stats | undefined, mode: WriteMode, fill: Fill): Task<void> {
  yield* withDraft(dirname(path), function* (draft, link) {
    fs.writeFileSync(draft, '', { flag: 'wx', mode: old ? 0o600 : 0o666 })
    yield* fill(link)
    yield* sync(draft)
    // The last chance to cancel.
    yield* pause()
    if (old) fs.chmodSync(draft, old.mode)
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid)
    preserve(path, false)
    // Unlike a rename, a link fails when another program has made the file meanwhile.
    if (mode === 'x') fs.linkSync(draft, path)
    else yield* unlinking(path, () => fs.renameSync(draft, path))
  })
}

/** Writing to a symbolic link writes the file that it points at, which may not exist yet. */
function followed(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path)
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
  return isLink ? followed(resolve(dirname(path), fs.readlinkSync(path))) : path
}

function copyTo(write: (chunk: Buffer) => unknown): (file: string) => Task<void> {
  return (file) => eachOf(chunksOf(file), write)
}

function* toFile(path: string, mode: WriteMode, fill: Fill): Task<void> {
  const old = fs.statSync(path, { throwIfNoEntry: false })
  if (old?.isDirectory()) throw systemError('EISDIR', path)
  if (old && mode === 'x') throw systemError('EEXIST', path)
  if (!fs.existsSync(dirname(path)))
    throw new OSError(`Cannot save file into a non-existent directory: ${repr(dirname(path))}`)
  if (old) fs.accessSync(path, fs.constants.W_OK)
  if (old && (!old.isFile() || /^\/dev\/(std|fd\/)/.test(path))) {
    return yield* throughScratch(fill, (part) => copyOnto(part, path))
  }
  if (old && mode === 'a') return yield* throughScratch(fill, (part) => append(part, path))
  yield* replace(followed(path), old, mode, fill)
}

export const isFullDisk = (error: unknown): boolean =>
  error instanceof WriteFailed || (error instanceof EngineError && error.cause instanceof WriteFailed)

/** Blames the target for a failed write, whether ours or the engine's. */
export function writeFailure(error: unknown, path: string): unknown {
  const cause = error instanceof EngineError && error.cause instanceof WriteFailed ? error.cause : error
  return cause instanceof WriteFailed
    ? new OSError(`${cause.message}: ${repr(path)}`, { cause })
    : aboutFile(error, path)
}

/** Sends what `fill` writes to the target, or gives it when there is no target. */
export function* deliver(target: FileOutput, mode: WriteMode, fill: Fill): Task<Buffer | null> {
  if (target === null || target === undefined)
    return yield* throughScratch(fill, (file) =>
      errand<Buffer>({ now: () => fs.readFileSync(file), later: () => fs.promises.readFile(file) }),
    )
  const address = addressOf(target)
  if (address) {
    const upload = uploader(address, mode)
    yield* throughScratch(fill, (file) => upload([[file]]))
  } else if (isPath(target)) {
    const path = toPath(target)
    try {
      yield* toFile(path, mode, fill)
    } catch (error) {
      throw writeFailure(error, path)
    }
  } else if (typeof target === 'number') {
    yield* throughScratch(
      fill,
      copyTo((chunk) => fs.writeFileSync(target, chunk)),
    )
  } else if (!(target instanceof Address) && typeof target.write === 'function') {
    yield* throughScratch(
      fill,
      copyTo((chunk) => target.write(chunk)),
    )
  } else throw new ValueError(`Invalid file path or buffer object type: <class '${typeName(target)}'>`)
  return null
}
