// The tables that one statement reads: sources, copies of them, tables in memory, and parts computed elsewhere.
import type {
  Column,
  Compiled,
  Expr,
  Input,
  Kept,
  Relation,
  Scan,
  Server,
  Source,
  SourceField,
  Values,
} from '../plan/nodes.ts'
import { scan } from '../plan/relation.ts'
import { columnName, ROW_ID, tableName } from './names.ts'
import { type Reading, useOf } from './pushdown.ts'
import { quoteField } from './quote.ts'
import type { Scope } from './scope.ts'
import type { Select } from './select.ts'
import { fieldKey, fieldOf } from './sources.ts'

/** Fields of a scan that the engine holds in memory, by `fieldKey`, after the row id. */
export interface Copy {
  readonly relation: Kept
  readonly positions: ReadonlyMap<string, number>
}

/** Where a statement will run, and what it reads in place of some relations. */
export interface Site {
  readonly server?: Server
  readonly copies?: ReadonlyMap<Scan, Copy>
  /** For a part that is computed elsewhere: what brings its leaves here, as the columns v0, v1 and so on. */
  bring?(relation: Relation, leaves: readonly Expr[]): Scan | Compiled | undefined
}

export class Reads {
  readonly #inputs = new Set<Input>()
  readonly #uploads = new Map<string, Compiled>()
  readonly #lateTexts: (() => string)[] = []
  readonly #passes: NonNullable<Select['pass']>[] = []
  readonly #served = new Map<Scan, { readings: Reading[]; text: string }>()

  constructor(
    private readonly site: Site,
    private readonly scope: Scope,
  ) {}

  /** The statement with its late texts in place, and all that it reads. */
  finished(sql: string): Compiled {
    // Quoting escapes NUL, so it can only be a placeholder.
    const texts = this.#lateTexts.map((text) => text())
    const filled = sql.split('\0').map((part, i) => (i % 2 === 0 ? part : texts[Number(part)]))
    const compiled = { sql: filled.join(''), inputs: [...this.#inputs] }
    if (this.site.server) return { ...compiled, server: this.site.server, uploads: this.#uploads }
    const passes = new Map<Scan, SourceField[]>()
    for (const { scan, fields, isWhole } of this.#passes)
      if (isWhole) passes.set(scan, [...(passes.get(scan) ?? []), ...fields])
    return { ...compiled, passes }
  }

  /** Text that goes in last: users' own SQL, which indenting could change, and tables that depend on the whole statement. */
  late(text: () => string): string {
    return `\0${this.#lateTexts.push(text) - 1}\0`
  }

  brought(part: Scan | Compiled, leaves: readonly Expr[]): Select {
    const table = this.scope.tableAlias()
    const from = 'sql' in part ? `sent_${table}` : this.#tableOf(part, [])
    if ('sql' in part) this.#uploads.set(from, part)
    return this.scope.select(
      `${from} AS ${table}`,
      new Map(leaves.map((leaf, i) => [leaf, `${table}.${columnName(i)}`])),
    )
  }

  #tableOf(relation: Scan, fields: readonly SourceField[]): string {
    this.#inputs.add(relation)
    return this.scope.select('').fill(relation.source.table(fields))
  }

  /** Every reading of a scan in one statement gets the same copy, so that they agree on its rows and their order. */
  #servedTable(relation: Scan, reading: Reading): string {
    const readings: Reading[] = []
    const table = () => {
      const use = useOf(readings)
      return this.#tableOf(scan(relation.source.serve?.(use) as Source), use.fields)
    }
    const served = this.#served.get(relation) ?? { readings, text: this.late(table) }
    this.#served.set(relation, served)
    served.readings.push(reading)
    return served.text
  }

  /** Binds source columns through the table's alias, so that no output alias or lambda argument can shadow them. */
  bindFields(select: Select, table: string, columns: readonly Column[], rowId: string): Select {
    for (const column of columns) {
      const { origin } = column
      if (origin.from === 'field') select.bound.set(column, `${table}.${quoteField(origin.field.name)}`)
      else select.bound.set(column, origin.from === 'position' ? `${table}.${columnName(origin.position)}` : rowId)
    }
    return select
  }

  /** Numbers rows as they arrive. That is right only in a subquery under every filter, reading one stream. */
  #counted(select: Select, columns: readonly Column[]): Select {
    const outer = this.scope.nest(select, columns)
    outer.pass = select.pass
    const rowId = columns.find((column) => column.origin.from === 'rowId')
    if (rowId) outer.arrival = { rowId: outer.render(rowId), settings: select.settings }
    return outer
  }

  scan(whole: Scan, columns: readonly Column[], excerpt?: { source: Source; start: number }): Select {
    const relation = excerpt ? scan(excerpt.source) : whole
    const { source } = relation
    const fields = new Set(columns.flatMap((column) => fieldOf(column) ?? []))
    const table = this.scope.tableAlias()
    const copy = this.site.copies?.get(relation)
    if (copy && [...fields].every((field) => copy.positions.has(fieldKey(field)))) {
      this.#inputs.add(copy.relation)
      const positionOf = (field: SourceField | undefined) => (field && copy.positions.get(fieldKey(field))) ?? 0
      const bound = new Map(columns.map((column) => [column, `${table}.${columnName(positionOf(fieldOf(column)))}`]))
      return this.scope.select(`${tableName(copy.relation)} AS ${table}`, bound)
    }
    const reading = source.serve && { columns, filters: [] }
    const from = reading ? this.#servedTable(relation, reading) : this.#tableOf(relation, [...fields])
    const select = this.scope.select(`${source.server ? this.late(() => from) : from} AS ${table}`)
    select.reading = reading
    const rowId = source.rowNumber
      ? `toInt64(assumeNotNull(${table}.${source.rowNumber})${excerpt?.start ? ` + ${excerpt.start}` : ''})`
      : 'toInt64(rowNumberInAllBlocks())'
    this.bindFields(select, table, columns, rowId)
    select.settings = { ...source.settings }
    select.pass = { scan: relation, fields: [...fields], isWhole: true }
    this.#passes.push(select.pass)
    if (source.rowNumber) select.arrival = source.inOrder && { rowId, settings: source.inOrder }
    else if (columns.some((column) => column.origin.from === 'rowId')) {
      select.settings = { ...source.settings, ...source.inOrder }
      return this.#counted(select, columns)
    }
    return select
  }

  memory(relation: Values | Kept, columns: readonly Column[]): Select {
    this.#inputs.add(relation)
    const table = this.scope.tableAlias()
    return this.bindFields(
      this.scope.select(`${tableName(relation)} AS ${table}`),
      table,
      columns,
      `${table}.${ROW_ID}`,
    )
  }
}
