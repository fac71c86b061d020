// Files of rows: tab-separated text with backslash escapes and \N for NULL, which both PostgreSQL and the engine speak.
// Times are ISO text with no zone, durations are seconds, lists are JSON, and mixed values are in their stored form.
import { closeSync, createReadStream, openSync, renameSync, writeFileSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'
import { setImmediate } from 'node:timers/promises'
import { MIXED } from '../plan/dtypes.ts'
import { toStored } from '../plan/storage.ts'
import type { Scalar } from '../plan/value.ts'
import type { Job } from './protocol.ts'

export type Cell = string | number | bigint | boolean | null
type Many<T> = Iterable<T> | AsyncIterable<T>

const ESCAPED: Readonly<Record<string, string>> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' }
const UNESCAPED: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r', b: '\b', f: '\f', v: '\v', 0: '\0' }
const SPECIAL = /[\\\t\n\r]/
const CHUNK_CHARS = 2 ** 18
// Text that lives longer is moved by the garbage collector, a fragment at a time.
const SAVED_CHARS = 2 ** 15
const PIECE_BYTES = 2 ** 23
const NEWLINE = 10

function field(cell: Cell): string {
  if (typeof cell === 'string')
    return SPECIAL.test(cell) ? cell.replace(new RegExp(SPECIAL, 'g'), (character) => ESCAPED[character]) : cell
  return cell === null ? '\\N' : String(cell)
}

export function lineOf(row: readonly Cell[]): string {
  let line = ''
  for (let i = 0; i < row.length; i++) line += i === 0 ? field(row[i]) : `\t${field(row[i])}`
  return `${line}\n`
}

export function cellsOf(line: string): (string | null)[] {
  return line
    .split('\t')
    .map((text) => (text === '\\N' ? null : text.replace(/\\(.)/gs, (_, letter) => UNESCAPED[letter] ?? letter)))
}

/** Gives the lines that each next chunk completes. Not `readline`, which may also end a line at U+2028 and U+2029. */
export function lineSplitter(): (chunk: Buffer) => string[] {
  const decoder = new StringDecoder()
  let rest = ''
  return (chunk) => {
    const lines = decoder.write(chunk).split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop() as string
    return lines
  }
}

export async function* linesOf(input: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const split = lineSplitter()
  for await (const chunk of input) yield* split(chunk)
}

/** Gives `fill` a way to add to the file at `path`, which keeps only the rest if the caller takes pieces. */
export async function spooling(
  job: Job,
  path: string,
  fill: (write: (chunk: Buffer) => void) => Promise<void>,
): Promise<void> {
  job.signal.throwIfAborted()
  let [file, size, pieces] = [openSync(path, 'w'), 0, 0]
  function write(chunk: Buffer): void {
    job.signal.throwIfAborted()
    job.moved()
    size += chunk.length
    const end = job.handOver && size >= PIECE_BYTES ? chunk.lastIndexOf(NEWLINE) + 1 : 0
    if (end > 0) {
      writeFileSync(file, chunk.subarray(0, end))
      const piece = `${path}-${pieces++}`
      renameSync(path, piece)
      job.handOver?.(piece)
      const full = file
      ;[file, size] = [openSync(path, 'w'), 0]
      closeSync(full)
    }
    writeFileSync(file, chunk.subarray(end))
  }
  await fill(write).finally(() => closeSync(file))
}

export const save = (job: Job, chunks: Many<Buffer>, path: string): Promise<void> =>
  spooling(job, path, async (write) => {
    for await (const chunk of chunks) write(chunk)
  })

export function saveRows<Row>(
  job: Job,
  rows: Many<Row>,
  cells: (row: Row) => readonly Cell[],
  path: string,
): Promise<void> {
  async function* chunks() {
    let text = ''
    for await (const row of rows) {
      text += lineOf(cells(row))
      if (text.length < SAVED_CHARS) continue
      yield Buffer.from(text)
      text = ''
      // Rows that need no waiting would keep a cancellation from being heard.
      await setImmediate()
    }
    yield Buffer.from(text)
  }
  return save(job, chunks(), path)
}

/** The rows of a file, in batches that are small enough for one statement. */
export async function* batchesOf(job: Job, path: string, maxRows: number): AsyncGenerator<(string | null)[][]> {
  let [rows, size]: [(string | null)[][], number] = [[], 0]
  for await (const line of linesOf(createReadStream(path))) {
    size += line.length
    if (rows.push(cellsOf(line)) < maxRows && size < CHUNK_CHARS) continue
    job.signal.throwIfAborted()
    job.moved()
    yield rows
    ;[rows, size] = [[], 0]
  }
  if (rows.length > 0) yield rows
}

/** A value of a mixed column. */
export const boxed = (value: Scalar): Cell => toStored(value, MIXED)
