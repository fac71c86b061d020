// Arrow files (Feather), Arrow streams, and tables in memory.

import * as arrow from 'apache-arrow'
import { Footer } from 'apache-arrow/ipc/metadata/file'
import { columnName } from '../compiler/names.ts'
import { structure } from '../compiler/quote.ts'
import type { StableFile } from '../engine/files.ts'
import { load } from '../packages.ts'
import { fragment } from '../plan/expr.ts'
import { type Frame, frameOfVectors } from '../plan/frame.ts'
import { toScalar, vectorOf } from '../plan/infer.ts'
import type { Compiled } from '../plan/nodes.ts'
import { scan } from '../plan/relation.ts'
import { repr } from '../plan/scalars.ts'
import type { Scalar } from '../plan/value.ts'
import { toChunks, toTable } from '../runtime/arrow.ts'
import { performOn } from '../runtime/execute.ts'
import { held, queryTable } from '../runtime/look.ts'
import { runNow, type Task } from '../runtime/task.ts'
import { inOwnClasses } from './arrow-copies.ts'
import { gapsOf, hasGaps, isContainer } from './arrow-gaps.ts'
import {
  arrowField,
  arrowHints,
  arrowType,
  engineType,
  MESSAGE_HEAD_BYTES,
  readSchema,
  schemaMessage,
} from './arrow-schema.ts'
import { decoding } from './errors.ts'
import { checkWidth, scratchFile } from './input.ts'
import { type OneInput, openInput } from './open.ts'
import { deliver, type FileOutput, selectInto, throughScratch, UNSQUASHED } from './output.ts'
import { parsePandas } from './pandas-metadata.ts'
import { hasAwkwardNames } from './parquet/read.ts'
import { appending, chunksOf, eachOf } from './steps.ts'
import { type StoredColumn, type TypedOptions, typedFrame } from './typed-file.ts'
import { compileColumns, keepingGaps, type TypedOutput, typedOutput, typeWithin } from './typed-output.ts'

const MAGIC = 'ARROW1'
// The footer's length, and the magic word.
const TAIL_BYTES = 10

/** Under these the engine reads a file that has no row numbers in one ordered stream. */
export const IN_ORDER = { parallelize_output_from_storages: 0 }

export function registerCodecs(): void {
  const { compressionRegistry: registry, CompressionType } = arrow
  if (!registry.get(CompressionType.LZ4_FRAME)) {
    const lz4 = load('lz4js')
    registry.set(CompressionType.LZ4_FRAME, {
      encode: (bytes) => lz4.compress(bytes),
      decode: (bytes) => lz4.decompress(bytes),
    })
  }
  if (!registry.get(CompressionType.ZSTD))
    registry.set(CompressionType.ZSTD, { decode: (bytes) => load('fzstd').decompress(bytes) })
}

/** A file's schema, and its content as the pieces of a stream. Only the footer is sure to have the schema. */
function openFile(file: StableFile): { schema: arrow.Schema; stream: () => Iterable<Uint8Array> } {
  const tail = file.read(Math.max(file.size - TAIL_BYTES, 0), TAIL_BYTES)
  if (tail.toString('latin1', 4) !== MAGIC) throw new Error("it does not end with Arrow's footer")
  const footer = Footer.decode(file.read(file.size - TAIL_BYTES - tail.readInt32LE(), tail.readInt32LE()))
  function* stream() {
    yield schemaMessage(footer.schema)
    for (const { offset, metaDataLength, bodyLength } of [...footer.dictionaryBatches(), ...footer.recordBatches()]) {
      yield file.read(offset, metaDataLength + bodyLength)
    }
  }
  return { schema: footer.schema, stream }
}

function openStream(file: StableFile): ReturnType<typeof openFile> {
  const head = file.read(0, MESSAGE_HEAD_BYTES)
  if (head.length < MESSAGE_HEAD_BYTES || head.readInt32LE() !== -1) throw new Error("it lacks Arrow's markers")
  return { schema: readSchema(file.read(0, MESSAGE_HEAD_BYTES + head.readInt32LE(4))), stream: () => file.chunks() }
}

function batchesOf(stream: Iterable<Uint8Array>): Iterable<arrow.RecordBatch> {
  registerCodecs()
  return arrow.RecordBatchReader.from(stream)
}

/** Writes batches as they come, with no copy of the whole in memory. */
function* writeBatches(
  writer: arrow.RecordBatchWriter,
  write: (bytes: Uint8Array) => void,
  schema: arrow.Schema,
  batches: Iterable<arrow.RecordBatch>,
): Task<void> {
  const sink = new arrow.AsyncByteQueue()
  sink.write = (bytes) => write(bytes as Uint8Array)
  writer.reset(sink, schema)
  yield* eachOf(batches, (batch) => writer.write(batch))
  writer.finish()
}

function rebuilt(schema: arrow.Schema, children: arrow.Data[], length: number): arrow.RecordBatch {
  return new arrow.RecordBatch(schema, arrow.makeData({ type: new arrow.Struct(schema.fields), length, children }))
}

/** A copy of the batches as a stream whose columns are c0, c1 and so on. */
function withPlainNames(path: string, schema: arrow.Schema, batches: Iterable<arrow.RecordBatch>): StableFile {
  const plain = new arrow.Schema(schema.fields.map((field, i) => new arrow.Field(`c${i}`, field.type, true)))
  function* renamed() {
    for (const { data } of batches) if (data.length > 0) yield rebuilt(plain, data.children, data.length)
  }
  return scratchFile(path, (write) =>
    runNow(writeBatches(new arrow.RecordBatchStreamWriter(), write, plain, renamed())),
  )
}

const dictionaryIn = (batch: arrow.RecordBatch | undefined, position: number): Scalar[] =>
  Array.from(batch?.data.children[position].dictionary ?? [], toScalar)

function columnsOf(
  { path }: StableFile,
  schema: arrow.Schema,
  stream: () => Iterable<Uint8Array>,
  categoriesAt: (position: number) => { values: Scalar[]; isPartial: boolean },
): StoredColumn[] {
  return schema.fields.map(({ name, type }, i) => {
    const isCategorical = arrow.DataType.isDictionary(type) && /^(String|U?Int|Float|Bool)/.test(engineType(type))
    const categories = isCategorical ? { ordered: type.isOrdered, list: () => categoriesAt(i) } : undefined
    const gaps = () =>
      decoding(path, 'Feather', () => gapsOf(hasGaps(stream(), schema.fields, i) ? batchesOf(stream()) : [], i))
    return { name, type: engineType(type), categories, gaps, ...arrowHints(type.dictionary ?? type) }
  })
}

function arrowScan(description: string, file: StableFile, format: string, rowCount?: number) {
  return scan({
    description,
    table: (fields) => fragment`file(${file.link}, ${format}, ${structure(fields) || '_none Nullable(Int8)'})`,
    rowCount,
    inOrder: IN_ORDER,
    acquire: () => file.acquire(),
  })
}

const byPosition = (columns: readonly StoredColumn[]) => columns.map((column, i) => ({ ...column, field: `c${i}` }))

export function readFeather(input: OneInput, options: TypedOptions = {}): Frame {
  const file = openInput(input)
  const isFile = file.read(0, MAGIC.length).toString('latin1') === MAGIC
  const decode = <T>(work: () => T): T => decoding(file.path, 'Feather', work)
  const { schema, stream } = decode(() => (isFile ? openFile : openStream)(file))
  checkWidth(schema.fields.length, file.path)
  let first: arrow.RecordBatch | undefined
  const columns = columnsOf(file, schema, stream, (position) => {
    first ??= decode(() => batchesOf(stream())[Symbol.iterator]().next().value)
    return { values: dictionaryIn(first, position), isPartial: true }
  })
  const copy = hasAwkwardNames(columns) && decode(() => withPlainNames(file.path, schema, batchesOf(stream())))
  const relation = arrowScan(
    `read_feather(${repr(file.path)})`,
    copy || file,
    isFile && !copy ? 'Arrow' : 'ArrowStream',
  )
  const pandas = decode(() => parsePandas(schema.metadata.get('pandas')))
  return typedFrame({ relation, columns: copy ? byPosition(columns) : columns, pandas }, options)
}

/** Copies an Arrow table. One from another copy of the library works too. */
export function fromArrow(table: arrow.Table): Frame {
  const { schema, batches, numRows } = inOwnClasses(table)
  if (schema.fields.length === 0) return frameOfVectors([])
  const file = withPlainNames('<Arrow table>', schema, batches)
  const listed = (position: number) => [
    ...new Map(batches.map((batch) => [batch.data.children[position].dictionary, batch])).values(),
  ]
  const dictionaries = schema.fields.map((_, i) => [...new Set(listed(i).flatMap((batch) => dictionaryIn(batch, i)))])
  const columns = columnsOf(
    file,
    schema,
    () => file.chunks(),
    (i) => ({
      values: dictionaries[i].filter((value) => value !== null),
      isPartial: false,
    }),
  ).map((column, i) => ({ ...column, hasNulls: batches.some((batch) => batch.data.children[i].nullCount > 0) }))
  const relation = arrowScan('from_arrow()', file, 'ArrowStream', numRows)
  return typedFrame({ relation, columns: byPosition(columns), pandas: parsePandas(schema.metadata.get('pandas')) })
}

/** The one field of a struct, missing where the struct is. */
function unwrapped({ children: [field], nullBitmap, nullCount }: arrow.Data): arrow.Data {
  const buffers = [field.valueOffsets, field.values, nullBitmap, field.typeIds] as unknown as arrow.Data['buffers']
  return field.clone(field.type, field.offset, field.length, nullCount, buffers)
}

/** Gives the engine's batches their names and full types. The values are not copied. */
function retyping({ columns, pandas }: TypedOutput, given: arrow.Schema, rowCount: number) {
  const dictionaries = columns.map(({ dtype }) => {
    if (dtype.kind !== 'category') return undefined
    const values = toChunks(vectorOf(dtype.categories, dtype.values))
    const type = arrowType(dtype.values, values.type)
    return dtype.values.kind === 'bool'
      ? arrow.vectorFromArray(dtype.categories as boolean[], new arrow.Bool())
      : new arrow.Vector(values.data.map((data) => data.clone(type)))
  })
  const fields = columns.map((column, i) =>
    arrowField(column.name, column.expr.dtype, typeWithin(column, given.fields[i].type), dictionaries[i]?.type),
  )
  const schema = new arrow.Schema(fields, new Map([['pandas', JSON.stringify(pandas(rowCount))]]))
  const retype = ({ data }: arrow.RecordBatch): arrow.RecordBatch => {
    const children = data.children.map((child, i) => {
      const { type } = fields[i]
      if (arrow.DataType.isNull(type)) return arrow.makeData({ type: new arrow.Null(), length: data.length })
      // In the batch that stands in for no rows, a container has no children.
      if (data.length === 0 && isContainer(type)) return arrow.makeBuilder({ type }).flush()
      return Object.assign((columns[i].missing ? unwrapped(child) : child).clone(type), { dictionary: dictionaries[i] })
    })
    return rebuilt(schema, children, data.length)
  }
  return { schema, retype }
}

const compileOutput = ({ rows, columns }: TypedOutput): Compiled => compileColumns(rows, columns.map(keepingGaps))

/** Plain columns that are in memory need no trip through the engine. */
function heldTable({ rows, columns }: TypedOutput): arrow.Table | undefined {
  const exprs = columns.map(({ expr }) => expr)
  const isPlain = columns.every(
    ({ dtype, expr }) => dtype === expr.dtype && ['int', 'float', 'str'].includes(dtype.kind),
  )
  const batch = isPlain && columns.length > 0 ? held(rows, exprs) : undefined
  // Arrow's own writer loses bytes of columns that share them.
  if (!batch || batch.length === 0 || new Set(batch.vectors).size < exprs.length) return undefined
  return toTable(
    batch.vectors,
    exprs.map((_, i) => columnName(i)),
  )
}

export function toArrow(frame: Frame, index: boolean | null): arrow.Table {
  if (frame.columns.length === 0 && index !== true) return new arrow.Table()
  const output = typedOutput(frame, index, true)
  const table = heldTable(output) ?? queryTable(compileOutput(output))
  const { schema, retype } = retyping(output, table.schema, table.numRows)
  return new arrow.Table(schema, table.batches.map(retype))
}

export function writeFeather(frame: Frame, target: FileOutput, compresses: boolean): Buffer | null {
  const output = typedOutput(frame, null, true)
  const compiled = compileOutput(output)
  let rowCount = 0
  function* query(part: string) {
    rowCount = yield* selectInto(part, 'ArrowStream', compiled, { ...UNSQUASHED, engine_file_truncate_on_insert: 1 })
  }
  const convert = (part: string, file: string): Task<void> => {
    registerCodecs()
    const reader = arrow.RecordBatchReader.from(chunksOf(part) as Iterable<Uint8Array>).open()
    const { schema, retype } = retyping(output, reader.schema, rowCount)
    function* batches() {
      for (const batch of reader) yield retype(batch)
    }
    const writer = new arrow.RecordBatchFileWriter({
      compressionType: compresses ? arrow.CompressionType.LZ4_FRAME : null,
    })
    return appending(file, (write) => writeBatches(writer, write, schema, batches()))
  }
  const fill = (file: string) => throughScratch(query, (part) => convert(part, file))
  return performOn(compiled, deliver(target, 'w', fill), 'to_feather')
}
