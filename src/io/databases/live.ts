// A table or query of another database. Each statement reads a local copy of just the columns and rows that it needs.
import { renameSync, rmSync } from 'node:fs'
import { compile } from '../../compiler/compile.ts'
import { conditionText } from '../../compiler/pushdown.ts'
import { quoteName, quoteText, storageType, structure } from '../../compiler/quote.ts'
import type { Column, Part, Selection } from '../../drivers/protocol.ts'
import { ScratchFile } from '../../engine/files.ts'
import { scratchPath } from '../../engine/scratch.ts'
import { isMasked, objectOf, withMask } from '../../plan/dtypes.ts'
import { DatabaseError } from '../../plan/errors.ts'
import { deferred, fragment, matched, retyped } from '../../plan/expr.ts'
import { type Frame, frameOver } from '../../plan/frame.ts'
import { allowGaps } from '../../plan/functions/cast.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { isMissing, TRUE } from '../../plan/functions/logic.ts'
import type { Condition, Expr, Scan, Source, SourceField, Use } from '../../plan/nodes.ts'
import { inArrivalOrder, inKeyOrder, numbers, scan, sourceColumn } from '../../plan/relation.ts'
import type { Task } from '../../plan/task.ts'
import { perform, runNow } from '../../runtime/task.ts'
import { insertInto, UNSQUASHED, withScratch } from '../output.ts'
import { oneFile } from '../parquet/read.ts'
import { type Address, placeOf } from './address.ts'
import { ask, pullPieces } from './ask.ts'
import { copiedAs, fromCopy, parsedAs, toCopy } from './columns.ts'
import { isUnrepeatable, mentions } from './queries.ts'
import { Stitcher } from './stitch.ts'

/** Redis has `describe` alone, and needs no more because it always spools. */
export type Readable = Address<'postgresql' | 'mysql' | 'sqlite' | 'mongodb'>

interface Copy {
  readonly file: ScratchFile
  /** Positions of its columns. */
  wanted: readonly number[]
  /** Set once it is filled. */
  rows?: number
}

/** The copies of the rows that pass one filter. */
interface Shelf {
  readonly where?: Condition
  readonly copies: Map<string, Copy>
  /** The latest copy whose order a look has seen. Later ones are put in that order. */
  seen?: Copy
  extensions: number
}

const MAX_SHELVES = 64
const WRITING = {
  output_format_parquet_compression_method: 'none',
  output_format_parquet_row_group_size: 131_072,
  output_format_parquet_write_bloom_filter: 0,
  output_format_parquet_write_page_index: 0,
  output_format_parquet_write_checksums: 0,
  output_format_parquet_max_dictionary_size: 0,
}
// One thread keeps up with a database, and more would take their time from it.
const CONVERTING = {
  ...WRITING,
  ...UNSQUASHED,
  max_threads: 1,
  input_format_parallel_parsing: 0,
  output_format_parquet_parallel_encoding: 0,
}

const covers = (copy: Copy | undefined, wanted: readonly number[]): copy is Copy =>
  copy?.rows !== undefined && wanted.every((position) => copy.wanted.includes(position))

/** Plain names are kept, so that the SQL can be read. */
function fieldsOf(columns: readonly Column[]): SourceField[] {
  const isPlain = ({ name }: Column) =>
    /^(?!field_)[a-z]\w*$/i.test(name) && columns.filter((other) => other.name === name).length === 1
  return columns.map((column, i) => ({
    name: isPlain(column) ? column.name : `field_${i}`,
    type: storageType(copiedAs(column.kind), mayBeMissing(column)),
  }))
}

const mayBeMissing = ({ nullable, kind }: Column): boolean => nullable || kind === 'float'

class LiveTable {
  readonly #fields: readonly SourceField[]
  readonly #whole: Shelf = { copies: new Map(), extensions: 0 }
  readonly #filtered = new Map<string, Shelf>()
  readonly #key = scratchPath()
  /** The number of rows, and the columns whose dtype rests on their having no gaps. */
  #census?: { rows: number; full: ReadonlySet<number> }
  /** Why the rows could not be kept before they were written over. */
  #loss?: Error

  constructor(
    private readonly address: Readable,
    private readonly selection: Selection,
    private readonly columns: readonly Column[],
    private readonly description: string,
    private readonly hasTableTypes: boolean,
  ) {
    this.#fields = fieldsOf(columns)
  }

  frame(masked: boolean): Frame {
    const relation = scan({ ...oneFile(''), description: this.description, serve: (use) => this.#serve(use) })
    const columns = this.columns.map(({ name }, i) => ({ label: name, expr: this.#column(relation, i, masked) }))
    return frameOver(inArrivalOrder(relation), columns)
  }

  #column(relation: Scan, position: number, masked: boolean): Expr {
    const column = this.columns[position]
    const copied = sourceColumn(relation, this.#fields[position], copiedAs(column.kind), mayBeMissing(column))
    const expr = fromCopy(copied, column, this.hasTableTypes)
    if (masked && expr === copied && isMasked(withMask(expr.dtype))) return retyped(expr, withMask(expr.dtype))
    const hasGaps = () => !perform(this.#key, this.#count()).full.has(position)
    if (column.kind !== 'bool' || !expr.nullable) return allowGaps(expr, hasGaps)
    return deferred(() => (hasGaps() ? retyped(expr, objectOf(expr.dtype, 'None')) : matched(expr, false)))
  }

  /** Asks once about every column whose dtype depends on gaps. */
  *#count(): Task<{ rows: number; full: ReadonlySet<number> }> {
    if (this.#census) return this.#census
    const wanted = this.columns.flatMap(({ kind, nullable }, i) =>
      nullable && ['int', 'uint', 'bool'].includes(kind) ? [i] : [],
    )
    if (isUnrepeatable(this.selection)) yield* this.#readWhole()
    const { seen } = this.#whole
    const [rows, ...present] = covers(seen, wanted)
      ? yield* this.#countIn(seen, wanted)
      : yield* ask(this.address, 'count', this.#part(wanted))
    this.#census ??= { rows, full: new Set(wanted.filter((_, i) => present[i] === rows)) }
    return this.#census
  }

  *#countIn(copy: Copy, wanted: readonly number[]): Task<number[]> {
    const counts = ['count()', ...this.#names(wanted).map((name) => `count(${name})`)]
    const output = yield {
      sql: `SELECT ${counts.join(', ')} FROM ${this.#table(copy.file.link, wanted)}`,
      format: 'TSV',
    }
    return output.toString().split('\t').map(Number)
  }

  /** Takes rows that were read while describing them. */
  *adopt(spool: string): Task<void> {
    const copy: Copy = { file: new ScratchFile(this.description), wanted: this.columns.map((_, i) => i) }
    copy.rows = yield* this.#convert(spool, copy.wanted, copy.file.link)
    this.#whole.copies.set('', copy)
    this.#whole.seen = copy
  }

  *#readWhole(): Task<void> {
    yield* this.#serve(this.#everything()).prepare?.() ?? []
  }

  #everything(): Use {
    return { fields: this.#fields, where: undefined, readsOrder: true }
  }

  /** Reads what is still unread, if a write to that table could change it. */
  *keepBefore(target: Address, table: string): Task<void> {
    if (placeOf(target) !== placeOf(this.address) || !mentions(this.selection, table) || this.#loss) return
    try {
      yield* this.#readWhole()
    } catch (error) {
      // The frame may never be looked at again, so this does not stop the write.
      if (!(error instanceof DatabaseError)) throw error
      this.#loss = error
    }
  }

  #serve(use: Use): Source {
    const { fields, where, readsOrder } = isUnrepeatable(this.selection) ? this.#everything() : use
    const wanted = fields.map((field) => this.#fields.indexOf(field)).sort((a, b) => a - b)
    const own = where ? this.#shelfFor(where) : this.#whole
    for (const shelf of readsOrder && own.seen ? [own] : [this.#whole, own]) {
      const copy = (readsOrder && shelf.seen ? [shelf.seen] : [shelf.seen, ...shelf.copies.values()]).find((each) =>
        covers(each, wanted),
      )
      if (!copy) continue
      if (readsOrder) shelf.seen = copy
      return this.#source(shelf, copy, readsOrder)
    }
    const key = `${readsOrder} ${wanted}`
    const known = own.copies.get(key)
    // One that is filled and was passed over is in another order.
    const copy = known && known.rows === undefined ? known : { file: new ScratchFile(this.description), wanted }
    own.copies.set(key, copy)
    return this.#source(own, copy, readsOrder)
  }

  #shelfFor(where: Condition): Shelf {
    const key = conditionText(where)
    const shelf = this.#filtered.get(key) ?? { where, copies: new Map(), extensions: 0 }
    this.#filtered.delete(key)
    this.#filtered.set(key, shelf)
    if (this.#filtered.size > MAX_SHELVES) this.#filtered.delete(this.#filtered.keys().next().value as string)
    return shelf
  }

  #source(shelf: Shelf, copy: Copy, readsOrder: boolean): Source {
    const names = copy.wanted.map((i) => this.columns[i].name).join(', ') || 'the rows'
    return {
      ...oneFile(copy.file.link),
      description: this.description,
      fetches: `${names} of ${this.description}${shelf.where ? `, where ${conditionText(shelf.where)}` : ''}`,
      prepare: () => this.#fill(shelf, copy, readsOrder),
      acquire: () => copy.file.acquire(),
    }
  }

  *#fill(shelf: Shelf, copy: Copy, readsOrder: boolean): Task<void> {
    // Another look may fill this copy, or set the order, while this one waits.
    while (copy.rows === undefined) {
      const seen = readsOrder ? shelf.seen : undefined
      // Taking all that is left the second time keeps a loop over the columns linear.
      const more = seen && shelf.extensions > 0 ? this.columns.keys() : (seen?.wanted ?? [])
      const wanted = [...new Set([...copy.wanted, ...more])]
      const [fresh, ordered] = [scratchPath(), scratchPath()]
      try {
        const whole = seen && covers(this.#whole.seen, wanted) ? this.#whole.seen : undefined
        const rows = whole?.rows ?? (yield* this.#pull(wanted, shelf.where, fresh))
        if (seen) yield* this.#reorder(whole?.file.link ?? fresh, wanted, seen, ordered)
        if (copy.rows !== undefined || (readsOrder && shelf.seen !== seen)) continue
        renameSync(seen ? ordered : fresh, copy.file.link)
        Object.assign(copy, { wanted, rows: seen?.rows ?? rows })
        if (seen) shelf.extensions++
        if (readsOrder) shelf.seen = copy
      } finally {
        for (const path of [fresh, ordered]) rmSync(path, { force: true })
      }
    }
  }

  #part(wanted: readonly number[], where?: Condition): Part {
    if (this.#loss) throw this.#loss
    return { selection: this.selection, columns: this.columns, wanted, where: where && this.#byPosition(where) }
  }

  /** Leaves out the tests whose values are not of their column's kind. */
  #byPosition(condition: Condition): Condition<number> | undefined {
    if (!('field' in condition)) {
      const parts = ('all' in condition ? condition.all : condition.any).map((part) => this.#byPosition(part))
      const known = parts.filter((part) => part !== undefined)
      if ('all' in condition) return known.length > 0 ? { all: known } : undefined
      return known.length === parts.length ? { any: known } : undefined
    }
    const field = this.#fields.findIndex(({ name }) => name === condition.field)
    const { kind } = this.columns[field]
    const fits = (value: unknown) => {
      if (typeof value === 'string')
        return ['str', 'datetime', 'instant'].includes(kind) || (kind === 'date' && !value.includes(' '))
      return typeof value === 'boolean' ? kind === 'bool' : ['int', 'uint', 'float'].includes(kind)
    }
    return condition.values.every(fits) ? { ...condition, field } : undefined
  }

  *#pull(wanted: readonly number[], where: Condition | undefined, path: string): Task<number> {
    if (wanted.length === 0 && !where) {
      const rows = this.#census?.rows ?? (yield* ask(this.address, 'count', this.#part([])))[0]
      return yield* insertInto(
        path,
        'Parquet',
        compile({ relation: numbers(rows), order: [], outputs: [TRUE] }),
        WRITING,
      )
    }
    const stitcher = new Stitcher(path)
    const convert = (piece: string, file: string) => this.#convert(piece, wanted, file)
    yield* pullPieces(this.address, this.#part(wanted, where), (piece) =>
      withScratch(function* (file) {
        yield* convert(piece, file)
        stitcher.add(file)
      }),
    )
    return stitcher.finish()
  }

  #changed(): string {
    return `The data of ${this.description} changed after this frame first read it. Read it again.`
  }

  #convert(spool: string, wanted: readonly number[], path: string): Task<number> {
    const fields = wanted.map((i) => ({ name: `field_${i}`, type: storageType(parsedAs(this.columns[i].kind), true) }))
    const relation = scan({
      description: this.description,
      table: () => fragment`file(${spool}, TSV, ${structure(fields) || 'blank String'})`,
      settings: { input_format_tsv_detect_header: 0, cast_string_to_date_time_mode: 'basic' },
      inOrder: { parallelize_output_from_storages: 0 },
    })
    const outputs = wanted.map((position, i) => {
      const column = this.columns[position]
      const parsed = sourceColumn(relation, fields[i], parsedAs(column.kind), true)
      const value = toCopy(parsed, column, this.hasTableTypes)
      const isFull = !mayBeMissing(column) || this.#census?.full.has(position)
      return isFull ? failWhen(isMissing(value), 'DatabaseError', this.#changed(), matched(value, false)) : value
    })
    const names = wanted.map((i) => this.#fields[i].name)
    const query = { ...inKeyOrder(relation), outputs: wanted.length > 0 ? outputs : [TRUE] }
    return insertInto(path, 'Parquet', compile(query, { names: wanted.length > 0 ? names : undefined }), CONVERTING)
  }

  #names(positions: readonly number[]): string[] {
    return positions.map((i) => `part.${quoteName(this.#fields[i].name)}`)
  }

  #table(path: string, positions: readonly number[]): string {
    const fields = structure(positions.map((i) => this.#fields[i])) || '_none Nullable(Int8)'
    return `file(${quoteText(path)}, Parquet, ${quoteText(fields)}) AS part`
  }

  /** Puts rows in the order that was seen. Rows that agree in all that was seen cannot have been told apart. New rows are left out. */
  *#reorder(fresh: string, wanted: readonly number[], seen: Copy, path: string): Task<void> {
    const numbered = (file: string, positions: readonly number[]) =>
      `(SELECT *, _row_number AS field_row, sipHash128(toString(tuple(0, ${[...this.#names(seen.wanted), '0']}))) AS field_hash,
        row_number() OVER (PARTITION BY field_hash ORDER BY field_row) AS field_rank FROM ${this.#table(file, positions)})`
    const outputs = this.#names(wanted).map((name, i) => `${name} AS ${quoteName(this.#fields[wanted[i]].name)}`)
    const sql = `SELECT ${outputs.join(', ')} FROM ${numbered(fresh, wanted)} AS part
      JOIN ${numbered(seen.file.link, seen.wanted)} AS old USING (field_hash, field_rank) ORDER BY old.field_row`
    if ((yield* insertInto(path, 'Parquet', { sql, inputs: [] }, WRITING)) !== seen.rows)
      throw new DatabaseError(this.#changed())
  }
}

const openTables = new Set<WeakRef<LiveTable>>()
const forget = new FinalizationRegistry<WeakRef<LiveTable>>((reference) => openTables.delete(reference))

/** A frame holds the rows from before a later write of this program, as one that pandas has read does. */
export function* keepReadersOf(address: Address, table: string): Task<void> {
  for (const reference of [...openTables]) yield* reference.deref()?.keepBefore(address, table) ?? []
}

export interface LiveOptions {
  /** The user's call, with no password. */
  readonly call: string
  readonly masked?: boolean
}

/** Asks for the columns now, and for rows when a look needs them. */
export function readLive(
  address: Readable | Address<'redis'>,
  selection: Selection,
  { call, masked = false }: LiveOptions,
): Frame {
  const spool = scratchPath()
  try {
    const { columns, isSpooled } = runNow(ask(address as Readable, 'describe', selection, spool))
    const table = new LiveTable(
      address as Readable,
      selection,
      columns,
      `${call} at ${address.label}`,
      'table' in selection,
    )
    if (isSpooled) runNow(table.adopt(spool))
    const reference = new WeakRef(table)
    openTables.add(reference)
    forget.register(table, reference)
    return table.frame(masked)
  } finally {
    rmSync(spool, { force: true })
  }
}
