// The rows of a text table, for the engine. It reads a tidy file itself, and any other through a tidy copy.
import { compile } from '../../compiler/compile.ts'
import type { StableFile } from '../../engine/files.ts'
import { BOOL, INT64, STR } from '../../plan/dtypes.ts'
import { EngineError, ParserError } from '../../plan/errors.ts'
import { aggregate, fragment, lambda, sql } from '../../plan/expr.ts'
import { countWhere, rowCount } from '../../plan/functions/aggregates.ts'
import type { Expr, Scan, Settings, Source, SourceField } from '../../plan/nodes.ts'
import { group, perGroup, scan, sourceColumn } from '../../plan/relation.ts'
import type { DType } from '../../plan/value.ts'
import { emit } from '../../runtime/events.ts'
import { execute, performOn } from '../../runtime/execute.ts'
import type { Task } from '../../runtime/task.ts'
import { checkUtf8 } from '../bytes.ts'
import { scratchFile } from '../input.ts'
import { BOM, type Dialect, type HeadRow, MAX_RECORD_BYTES, readRecords } from './records.ts'
import { allSeen } from './typing.ts'

export type BadLines = 'error' | 'warn' | 'skip' | 'cut' | ((fields: string[]) => readonly unknown[] | null | undefined)

/** Which records of a file are data. */
export interface Body {
  readonly file: StableFile
  readonly dialect: Dialect
  readonly skips: (row: number) => boolean
  /** Records before the data, leaving aside those that are skipped. */
  readonly headRows: number
  readonly width: number
  readonly nrows?: number
  readonly skipfooter?: number
  readonly badLines: BadLines
}

/** A file that the engine reads as it is. */
export interface Tidy {
  readonly file: StableFile
  readonly sep: string
  readonly skipLines: number
  /** Tells whether the data holds a mark that the engine does not know. */
  isSpoilt?(): boolean
}

export const tooLong = (width: number, row: number, saw: number): ParserError =>
  new ParserError(`Error tokenizing data. C error: Expected ${width} fields in line ${row + 1}, saw ${saw}\n`)

function rowsIn({ file, dialect }: Body): number {
  let rows = 0
  readRecords(file, { ...dialect, keepsBlankLines: true, split: undefined }, (record) => {
    rows = record.row + 1
    return true
  })
  return rows
}

/** Copies the data in tidy form. `onRow` gets the size of the copy after each row. */
export function tidyCopy(body: Body, onRow?: (bytes: number) => void): Tidy {
  const { dialect, skips, width, badLines, nrows = Number.POSITIVE_INFINITY } = body
  const footerRow = body.skipfooter ? rowsIn(body) - body.skipfooter : Number.POSITIVE_INFINITY
  let [toPass, rows] = [body.headRows, 0]
  const file = scratchFile(body.file.path, (write) => {
    if (nrows === 0) return
    readRecords(
      body.file,
      dialect,
      (record) => {
        if (record.row >= footerRow) return false
        if (skips(record.row) || toPass-- > 0) return true
        if (record.width > width && badLines !== 'cut') {
          if (badLines === 'error') throw tooLong(width, record.row, record.width)
          if (badLines === 'warn')
            process.emitWarning(
              `Skipping line ${record.row + 1}: expected ${width} fields, saw ${record.width}`,
              'ParserWarning',
            )
          const mended = typeof badLines === 'function' && badLines(record.fields())
          if (!mended) return true
          record.replace(Array.from({ length: width }, (_, i) => String(mended[i] ?? '')))
        }
        record.keep(width)
        onRow?.(record.kept)
        return ++rows < nrows
      },
      write,
    )
  })
  return { file, sep: ',', skipLines: 0 }
}

const MAX_HEAD_BYTES = 2 ** 20

/** The file itself, if the engine will either read it as pandas does or refuse it. `lastHeadRow` is the row above the data. */
export function asItIs(
  { file, dialect, width, nrows, skipfooter, badLines }: Body,
  lastHeadRow: HeadRow | undefined,
): Tidy | undefined {
  const { sep, split, quote, doublequote, comment, escape: escapeMark, ...marks } = dialect
  const isPlain =
    !split && /^[,;|\t]$/.test(sep ?? '') && quote === '"' && doublequote && !Object.values(marks).some(Boolean)
  // With one column, the engine would take a blank line for a row. It also lets one extra empty field pass.
  const takesAll = width > 1 && nrows === undefined && !skipfooter && (badLines === 'error' || badLines === 'cut')
  const start = lastHeadRow?.next ?? 0
  if (!isPlain || !takesAll || start > MAX_HEAD_BYTES || start === file.size) return undefined
  const head = file.read(0, start || BOM.length)
  if (start === 0 ? head.equals(BOM) : head.at(-1) !== 10) return undefined
  const unknown = [comment, escapeMark].filter((mark) => mark !== undefined)
  const isSpoilt = () => {
    if (unknown.length === 0) return false
    // A quote in a comment would open a field for the engine.
    if (start > 0 && head.includes('"') && unknown.some((mark) => head.includes(mark))) return true
    for (const chunk of file.chunks(start)) if (unknown.some((mark) => chunk.includes(mark))) return true
    return false
  }
  const skipLines = lastHeadRow ? lastHeadRow.row + 1 : 0
  // Rows above the data must be plain lines, and the file must not stop inside quotes.
  const lastLine =
    file
      .read(Math.max(file.size - MAX_HEAD_BYTES, 0), MAX_HEAD_BYTES)
      .toString('latin1')
      .split('\n')
      .at(-1) ?? ''
  const isWhole = lastLine.split('"').length % 2 === 1
  return isWhole && (start === 0 || head.filter((byte) => byte === 10).length === skipLines)
    ? { file, sep: sep as string, skipLines, isSpoilt }
    : undefined
}

function settingsFor({ sep, skipLines }: Tidy): Settings {
  return {
    format_csv_delimiter: sep,
    input_format_csv_skip_first_lines: skipLines,
    input_format_csv_skip_trailing_empty_lines: 1,
    input_format_csv_allow_whitespace_or_tab_as_delimiter: Number(sep === '\t'),
    input_format_csv_trim_whitespaces: 0,
    input_format_csv_detect_header: 0,
    input_format_csv_empty_as_default: 0,
    input_format_null_as_default: 0,
  }
}

const fieldName = (position: number): string => `f${position}`

function sourceOf(description: string, width: number, tidy: () => Tidy, count: () => number | undefined): Source {
  return {
    description,
    table(fields: readonly SourceField[]) {
      const types = new Map(fields.map(({ name, type }) => [name, type]))
      const all = Array.from({ length: width }, (_, i) => `${fieldName(i)} ${types.get(fieldName(i)) ?? 'String'}`)
      return fragment`file(${tidy().file.link}, CSV, ${all.join(', ')})`
    },
    get settings() {
      return settingsFor(tidy())
    },
    get rowCount() {
      return count()
    },
    inOrder: { parallelize_output_from_storages: 0 },
    acquire: () => tidy().file.acquire(),
  }
}

/** Columns whose fields are classified alike, into bits. */
export interface Survey {
  readonly positions: readonly number[]
  classify(field: Expr): Expr
}

// The engine's time to plan grows faster than the query, so more columns than this are surveyed as one array.
const MAX_SURVEYED_APART = 16

function surveyAggregates({ positions, classify }: Survey, fieldAt: (position: number) => Expr): Expr[] {
  const fields = positions.map(fieldAt)
  if (fields.length <= MAX_SURVEYED_APART) return fields.map((field) => allSeen(classify(field)))
  const bits = sql(INT64, false)`arrayMap(${lambda(STR, classify, false)}, [${fields}])`
  return [aggregate('groupBitOrForEach', [bits], INT64, false)]
}

interface Surveyed {
  readonly tidy: Tidy
  readonly rows: number
  readonly seen: ReadonlyMap<number, number>
}

let tables = 0

/** A table of text fields. One pass over the file, made when first needed, checks it and surveys its columns. */
export class TextTable {
  readonly relation: Scan
  readonly #id = ++tables
  #surveyed: Surveyed | undefined

  constructor(
    private readonly description: string,
    private readonly width: number,
    private readonly surveys: readonly Survey[],
    private readonly direct: Tidy | undefined,
    private readonly copy: () => Tidy,
  ) {
    const count = () => this.#surveyed?.rows
    this.relation = scan(sourceOf(description, width, () => this.#result().tidy, count))
  }

  text(position: number, relation = this.relation): Expr {
    return sourceColumn(relation, { name: fieldName(position), type: 'String' }, STR, false)
  }

  /** A field of plain numbers. No query may read it as text too. */
  numbers(position: number, dtype: DType): Expr {
    return sourceColumn(this.relation, { name: fieldName(position), type: dtype.storage }, dtype, false)
  }

  seen(position: number): number {
    return this.#result().seen.get(position) as number
  }

  #result(): Surveyed {
    this.#surveyed ??= performOn({ sql: `survey ${this.#id}`, inputs: [] }, this.#check())
    return this.#surveyed
  }

  *#check(): Task<Surveyed> {
    if (this.direct && !this.direct.isSpoilt?.()) {
      checkUtf8(this.direct.file)
      try {
        const { surveyed, mayBeOpen } = yield* this.#survey(this.direct)
        if (!mayBeOpen) return surveyed
      } catch (error) {
        if (!(error instanceof EngineError)) throw error
      }
    }
    return (yield* this.#survey(this.copy())).surveyed
  }

  *#survey(tidy: Tidy): Task<{ surveyed: Surveyed; mayBeOpen: boolean }> {
    const relation = scan(
      sourceOf(
        this.description,
        this.width,
        () => tidy,
        () => undefined,
      ),
    )
    const all = group(relation, [])
    // The engine lets a quote that is never closed swallow the rest of the file.
    const last = this.text(this.width - 1, relation)
    const suspects = countWhere(sql(BOOL)`position(${last}, '\\n') > 0 OR length(${last}) > ${MAX_RECORD_BYTES}`)
    const bits = this.surveys.flatMap((survey) => surveyAggregates(survey, (position) => this.text(position, relation)))
    const outputs = [rowCount(), suspects, ...bits].map((expr) => perGroup(all, expr))
    const compiled = compile(
      { relation: all, order: [], outputs },
      { settings: { short_circuit_function_evaluation: 'force_enable' } },
    )
    const { output, ms } = yield* execute(compiled, 'TSV')
    emit('query', { sql: compiled.sql, ms, rows: 1 })
    const [rows, open, ...results] = (output.toString().match(/\d+/g) ?? []).map(Number)
    const seen = new Map(
      this.surveys.flatMap(({ positions }) => positions).map((position, i) => [position, rows > 0 ? results[i] : 0]),
    )
    return { surveyed: { tidy, rows, seen }, mayBeOpen: open > 0 }
  }
}
