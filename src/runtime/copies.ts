// Columns of a file that are read again and again are copied into the engine's memory. A one-off query pays nothing.
import { recompile } from '../compiler/compile.ts'
import type { Copy } from '../compiler/reads.ts'
import { fieldKey } from '../compiler/sources.ts'
import { memoryBudget } from '../engine/connection.ts'
import { STR } from '../plan/dtypes.ts'
import type { Compiled, Kept, Scan, SourceField } from '../plan/nodes.ts'
import { kept, sourceColumn } from '../plan/relation.ts'
import { tuning } from '../plan/tuning.ts'
import { isResident, MAX_BYTES } from './tables.ts'

interface Usage {
  /** Every field that a whole pass has read. */
  readonly fields: Map<string, SourceField>
  /** The share of a copy that the passes since the last one have paid for. */
  paid: number
  copy?: Copy
}

const usages = new WeakMap<Scan, Usage>()

// Copying costs about as much as two passes, and one look can take up to three.
const PASSES_TO_COPY = 4
const QUICK_READS_TO_COPY = 10
const LARGE_FILE_ROWS = 1_000_000
const TEXT_BYTES = 32

const isCopyable = ({ type }: SourceField): boolean =>
  /^(Nullable\()?(U?Int\d+|Float\d+|Bool|String|DateTime64\(.*?\))\)?$/.test(type)

function fitsInMemory(rows: number, fields: readonly SourceField[]): boolean {
  const width = fields.reduce((sum, { type }) => sum + (type.includes('String') ? TEXT_BYTES : 9), 8)
  return rows * width <= Math.min(MAX_BYTES, (memoryBudget() ?? Number.POSITIVE_INFINITY) / 4)
}

function copyOf(scan: Scan, fields: readonly SourceField[]): Copy {
  const columns = fields.map((field) => sourceColumn(scan, field, { ...STR, storage: field.type }, false))
  const relation: Kept = kept(scan, columns, 'its columns are read often').relation
  // The row id comes first.
  return { relation, positions: new Map(fields.map((field, i) => [fieldKey(field), i + 1])) }
}

function copyFor(scan: Scan, read: readonly SourceField[]): Copy | undefined {
  const usage: Usage = usages.get(scan) ?? { fields: new Map(), paid: 0 }
  usages.set(scan, usage)
  // A copy that was pushed out has to earn its place again.
  if (usage.copy && !isResident(usage.copy.relation)) usage.copy = undefined
  if (read.every((field) => usage.copy?.positions.has(fieldKey(field)))) return usage.copy
  const rows = scan.source.rowCount
  if (rows === undefined || rows < tuning.minRowsToCopy || !read.every(isCopyable)) return undefined
  for (const field of read) usage.fields.set(fieldKey(field), field)
  const fields = [...usage.fields.values()]
  const isAmbiguous = new Set(fields.map(({ name }) => name)).size < fields.length
  // A quick source costs only what its fields do, so a copy takes long to pay for itself.
  const isQuick = scan.source.skipsRows && !scan.source.prepare && rows >= LARGE_FILE_ROWS
  usage.paid += isQuick ? read.length / fields.length / QUICK_READS_TO_COPY : 1 / PASSES_TO_COPY
  // Tenths do not add up exactly.
  if (usage.paid < 0.999 || isAmbiguous || !fitsInMemory(rows, fields)) return undefined
  usage.paid = 0
  usage.copy = copyOf(scan, fields)
  return usage.copy
}

/** The same query, reading copies where they exist or have come to be worth making. */
export function withCopies(compiled: Compiled, isLarge: boolean): Compiled {
  if (!tuning.optimise) return compiled
  const copies = new Map<Scan, Copy>()
  for (const [scan, fields] of compiled.passes ?? []) {
    // Sorting a large result back into row order costs more than decoding a file that numbers its rows.
    const copy = fields.length > 0 && !(isLarge && scan.source.rowNumber) && copyFor(scan, fields)
    if (copy) copies.set(scan, copy)
  }
  return copies.size > 0 ? recompile(compiled, copies) : compiled
}
