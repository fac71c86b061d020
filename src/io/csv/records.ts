// A file's records one by one, for its first rows and for counting.
import type { StableFile } from '../../engine/files.ts'
import { runNow, type Task } from '../../runtime/task.ts'
import { checkWidth, MAX_COLUMNS } from '../input.ts'
import { pause } from '../steps.ts'
import { type Dialect, Tokenizer } from './tokenizer.ts'

const BOM = Buffer.from('\ufeff')

/** Where a record starts. `row` counts every record before it, blank ones too. */
export interface Place {
  readonly offset: number
  readonly row: number
}

const FIRST_BYTES = 2 ** 14
const MAX_STEP_BYTES = 2 ** 20

/** Visits each record that is not blank or a comment, until `visit` gives false. The tokenizer stands after the record. */
function* eachRecord(
  file: StableFile,
  dialect: Dialect,
  visit: (tokenizer: Tokenizer, start: number, row: number) => boolean,
): Task<void> {
  const tokenizer = new Tokenizer(file, dialect)
  let offset = file.read(0, BOM.length).equals(BOM) ? BOM.length : 0
  let row = 0
  const release = file.acquire()
  try {
    for (let step = FIRST_BYTES; !tokenizer.endsFile; step = Math.min(2 * step, MAX_STEP_BYTES)) {
      tokenizer.loadRecords(offset, step, row)
      for (let start = 0; start < tokenizer.length; start = tokenizer.at, row++) {
        const isBlank = tokenizer.skipBlank()
        if (!isBlank) tokenizer.skipRecord()
        if (tokenizer.isCut(row)) break
        if (!isBlank && !visit(tokenizer, start, row)) return
        offset = tokenizer.offset + tokenizer.at
      }
      yield* pause()
    }
  } finally {
    release()
  }
}

/** The number of records, blank ones too. */
export function* countRows(file: StableFile, dialect: Dialect): Task<number> {
  let rows = 0
  yield* eachRecord(file, { ...dialect, keepsBlankLines: true }, (_tokenizer, _start, row) => {
    rows = row + 1
    return true
  })
  return rows
}

export interface HeadRow extends Place {
  readonly fields: readonly string[]
  /** Where the next record starts. */
  readonly next: number
}

const MAX_HEAD_FIELDS = 200_000

/** The first records as text: `least` of them, and up to `most` unless they are very wide. */
export function readHead(
  file: StableFile,
  dialect: Dialect,
  skips: (row: number) => boolean,
  least: number,
  most: number,
): HeadRow[] {
  const head: HeadRow[] = []
  let total = 0
  const reading = eachRecord(file, dialect, (tokenizer, start, row) => {
    if (skips(row)) return true
    tokenizer.checkText(start, tokenizer.at)
    tokenizer.at = start
    const fields = tokenizer.readRecord(MAX_COLUMNS + 1)
    checkWidth(fields.length, file.path)
    const { offset, at, length } = tokenizer
    head.push({ fields, row, offset: offset + start, next: offset + Math.min(at, length) })
    total += fields.length
    return head.length < most && (head.length < least || total < MAX_HEAD_FIELDS)
  })
  runNow(reading)
  return head
}
