// A text table as a relation. The first look parses it, and queries read the values that this kept.

import { rmSync } from 'node:fs'
import { ScratchFile } from '../../engine/files.ts'
import { BOOL, datetimeOf, FLOAT64, INT64, STR } from '../../plan/dtypes.ts'
import { OSError } from '../../plan/errors.ts'
import type { Expr, Scan, Source } from '../../plan/nodes.ts'
import { scan, sourceColumn } from '../../plan/relation.ts'
import { fromTicks } from '../../plan/time/lower.ts'
import { tuning } from '../../plan/tuning.ts'
import type { DType } from '../../plan/value.ts'
import { performOn } from '../../runtime/execute.ts'
import { exists } from '../../runtime/look.ts'
import type { Task } from '../../runtime/task.ts'
import { sourceOfParts } from '../parquet/table.ts'
import { spareFile } from '../spare.ts'
import { directSource } from './direct.ts'
import { FORM } from './forms.ts'
import { type Body, fieldName, type Parsed, parse, type TextField } from './parse.ts'
import { finished, plainNumbers, presentText, typedColumn } from './typing.ts'
import { SEEN } from './values.ts'

interface Read extends Parsed {
  readonly source: Source
  /** The source is the file's own text. */
  readonly isDirect: boolean
}

const STORED: Readonly<Record<number, DType>> = {
  [FORM.bool]: BOOL,
  [FORM.int]: INT64,
  [FORM.long]: INT64,
  [FORM.float]: FLOAT64,
}
// The values are seldom longer than their text, and some may be written twice.
const ROOM_FOR_EACH_BYTE = 2

let tables = 0

/** A source that is not known until something other than its description is asked for. */
function lateSource(description: string, rowCount: () => number | undefined, source: () => Source): Source {
  return new Proxy({} as Source, {
    get(_, key: keyof Source) {
      if (key === 'description') return description
      if (key === 'rowCount') return rowCount()
      return ['server', 'serve', 'fetches'].includes(key) ? undefined : source()[key]
    },
  })
}

export class TextTable {
  readonly relation: Scan
  readonly #id = ++tables
  #read: Read | undefined

  constructor(
    private readonly description: string,
    private readonly body: Body,
    private readonly fields: readonly TextField[],
  ) {
    const rowCount = () => this.#read?.rowCount
    this.relation = scan(lateSource(description, rowCount, () => this.read().source))
  }

  read(): Read {
    this.#read ??= performOn({ sql: `parse ${this.#id}`, inputs: [] }, this.#parsing())
    return this.#read
  }

  /** The values of one of the fields as they are written, or NULL where they spell a missing one. It must `keepText`. */
  text(column: number): Expr {
    const { isDirect, seen } = this.read()
    const hasGaps = (seen[column] & SEEN.missing) !== 0
    const stored = this.#column(column, STR, hasGaps && !isDirect)
    return hasGaps && isDirect ? presentText(stored, this.fields[column].spelling) : stored
  }

  /** One of the fields, in the dtype that pandas gives it. With `masked`, in the nullable one. */
  typed(column: number, masked: boolean): Expr {
    const { isDirect, forms, seen: all } = this.read()
    const { spelling, keepsText, timeFormat } = this.fields[column]
    const seen = all[column]
    if (timeFormat && forms[column] === FORM.long) {
      const ticks = this.#column(column, INT64, (seen & SEEN.missing) !== 0)
      return isDirect
        ? this.text(column)
        : fromTicks(ticks, datetimeOf('us', timeFormat.endsWith('Z') ? 'UTC' : undefined))
    }
    const stored = isDirect ? !keepsText && plainNumbers(seen, spelling) : seen !== 0 && STORED[forms[column]]
    if (stored) return finished(this.#column(column, stored, (seen & SEEN.missing) !== 0), seen, masked)
    return typedColumn(this.text(column), spelling, seen, masked, (test) => exists(this.relation, test))
  }

  #column(column: number, dtype: DType, nullable: boolean): Expr {
    const type = nullable ? `Nullable(${dtype.storage})` : dtype.storage
    return sourceColumn(this.relation, { name: fieldName(this.fields[column].position), type }, dtype, nullable)
  }

  *#parsing(): Task<Read> {
    const { description, body, fields } = this
    const { file } = body
    const direct = directSource(description, body)
    const share = fields.length / body.width
    const spare = direct && tuning.optimise ? spareFile(file.path, ROOM_FOR_EACH_BYTE * file.size * share) : undefined
    if (direct) {
      try {
        if (spare) return yield* this.#keeping(spare)
      } catch (error) {
        if (!(error instanceof OSError)) throw error
      }
      const surveyed = yield* parse(body, fields, undefined)
      const source = { ...direct, rowCount: surveyed.rowCount }
      if (!surveyed.isIrregular) return { ...surveyed, source, isDirect: true }
    }
    return yield* this.#keeping(new ScratchFile(file.path))
  }

  *#keeping(copy: ScratchFile): Task<Read> {
    try {
      const parsed = yield* parse(this.body, this.fields, copy)
      const { rowCount } = parsed
      const source = sourceOfParts(
        this.description,
        rowCount > 0 ? [{ file: copy, rowCount, hasSmallGroups: true }] : [],
      )
      return { ...parsed, source, isDirect: false }
    } catch (error) {
      rmSync(copy.link, { force: true })
      throw error
    }
  }
}
