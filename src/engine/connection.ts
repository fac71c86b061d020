import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { EngineError } from '../plan/errors.ts'
import { concealed, revealed } from '../plan/secrets.ts'
import { tlsConfig } from './authorities.ts'
import { native, type Pointer } from './native.ts'
import { allocator } from './pages.ts'
import { scratchFolder } from './scratch.ts'

const SETTINGS = {
  output_format_arrow_compression_method: 'none',
  output_format_arrow_string_as_string: 1,
  // chDB's default goes through the Arrow library, which copies each value twice more.
  output_format_arrow_use_native_writer: 1,
  // A memory-mapped file that another program truncates would crash the process.
  storage_file_read_method: 'pread',
  session_timezone: 'UTC',
  // Splitting a hash table while it is small spares rehashing a large one.
  group_by_two_level_threshold: 10_000,
  // The default parser can be wrong in the last digit.
  precise_float_parsing: 1,
  // It would move the function that counts a file's rows above a window's sort.
  query_plan_execute_functions_after_sorting: 0,
  // It folds a constant key away, and then finds no join condition.
  query_plan_merge_expression_into_join: 0,
  // Wide frames make long statements.
  max_query_size: 2 ** 28,
  max_ast_elements: 10_000_000,
  max_expanded_ast_elements: 10_000_000,
}

const ARROW = 'ArrowStream'

/** What the engine may hold before it spills to disk. The shares leave room for buffers, and for steps that overlap. */
function budgetSettings(bytes: number | null): string {
  const limits = {
    max_bytes_before_external_sort: (bytes ?? 0) / 10,
    max_bytes_before_external_group_by: (bytes ?? 0) / 8,
    max_bytes_before_external_join: (bytes ?? 0) / 10,
    max_bytes_ratio_before_external_sort: 0,
    max_bytes_ratio_before_external_group_by: 0,
    max_bytes_ratio_before_external_join: 0,
    max_block_size: 16_384,
    input_format_parquet_memory_high_watermark: (bytes ?? 0) / 16,
    input_format_parquet_memory_low_watermark: 2 ** 20,
  }
  const pairs = Object.entries(limits).map(([name, value]) => `${name} = ${bytes ? Math.floor(value) : 'DEFAULT'}`)
  return `SET ${pairs.join(', ')}`
}

let budget: number | null = null

export const memoryBudget = (): number | null => budget

/** Makes later queries spill to stay within `bytes`. With null they spill at half of the machine's memory. */
export function setMemoryBudget(bytes: number | null): void {
  budget = bytes
}

/** The engine could not write all of a file. */
export class WriteFailed extends EngineError {}

// When a write fails, the engine drops those bytes, reports success, and only counts the failure.
const FAILED_WRITES = "SELECT sum(value) FROM system.events WHERE event = 'WriteBufferFromFileDescriptorWriteFailed'"
// Asking costs a millisecond, and no query this short has spilled.
const SPILL_MS = 50
let failedWrites = 0

const written = new WeakMap<Buffer, number>()

/** The number of rows that the `INSERT` with this output wrote. */
export const rowsWritten = (output: Buffer): number => written.get(output) ?? 0

// The engine has one data path for the whole process. With this, a table in any other folder can be attached later.
const CONFIG = '<custom_local_disks_base_directory>/</custom_local_disks_base_directory>'
let startUp: readonly string[] | undefined

function startUpFlags(): readonly string[] {
  if (!startUp) {
    const config = join(scratchFolder(), 'config.xml')
    writeFileSync(config, `<clickhouse>${CONFIG}${tlsConfig()}</clickhouse>`)
    startUp = [`--path=${join(scratchFolder(), 'engine')}`, `--config-file=${config}`]
  }
  return startUp
}

/** One connection to the embedded engine. It runs one statement at a time. */
export class Connection {
  readonly #handle: Pointer
  #budget: number | null = null

  constructor(flags: readonly string[] = startUpFlags()) {
    const settings = Object.entries(SETTINGS).map(([name, value]) => `--${name}=${value}`)
    // On a terminal the engine would print its own log among the program's output.
    const args = ['clickhouse', '--log-level=none', ...settings, ...flags]
    const handle = native().dereference(native().call.chdb_connect([args.length, args]))
    if (!handle) throw new EngineError('The engine did not start. Is the chdb package also in use in this process?')
    this.#handle = handle
  }

  /** Runs a statement and gives its output. */
  query(sql: string, format = ARROW): Buffer {
    const checkWrites = this.#begin(sql)
    try {
      return this.#run(sql, format)
    } finally {
      checkWrites()
    }
  }

  /** Like `query`, off the event loop. */
  async queryAsync(sql: string, format = ARROW): Promise<Buffer> {
    const checkWrites = this.#begin(sql)
    try {
      return this.#take(await native().offThread.chdb_query_n(this.#statement(sql, format)), sql)
    } finally {
      checkWrites()
    }
  }

  /** Like `query` for a large result, in chunks that are each a whole Arrow stream. The engine then never holds all of it. */
  queryChunks(sql: string): Buffer[] {
    const { call, text } = native()
    const checkWrites = this.#begin(sql)
    const stream = call.chdb_stream_query_n(this.#statement(sql, ARROW))
    const chunks: Buffer[] = []
    const allocate = allocator()
    try {
      this.#check(text(call.chdb_result_error([stream])), sql)
      for (;;) {
        const chunk = this.#take(call.chdb_stream_fetch_result([this.#handle, stream]), sql, allocate)
        if (chunk.length === 0) return chunks
        chunks.push(chunk)
      }
    } finally {
      call.chdb_destroy_query_result([stream])
      checkWrites()
    }
  }

  /** Streams a result. Each chunk is a whole Arrow stream. */
  async *stream(sql: string): AsyncGenerator<Buffer> {
    const { call, offThread } = native()
    const checkWrites = this.#begin(sql)
    const stream = await offThread.chdb_stream_query_n(this.#statement(sql, ARROW))
    let running = false
    try {
      this.#check(native().text(call.chdb_result_error([stream])), sql)
      for (;;) {
        running = false
        const chunk = this.#take(await offThread.chdb_stream_fetch_result([this.#handle, stream]), sql)
        if (chunk.length === 0) break
        running = true
        yield chunk
      }
    } finally {
      if (running) call.chdb_stream_cancel_query([this.#handle, stream])
      call.chdb_destroy_query_result([stream])
    }
    checkWrites()
  }

  /**
   * Runs an `INSERT` on data. Arrow must be exactly one stream, because the engine silently drops a second one.
   * It also fills columns whose names do not match with defaults, so callers name both sides from one list.
   */
  insert(sql: string, data: Uint8Array, format = ARROW): void {
    const { call, text } = native()
    const stream = call.chdb_stream_insert_n(this.#statement(sql, format))
    let result: Pointer | undefined
    let refusal: string | undefined
    try {
      refusal = text(call.chdb_stream_insert_error([stream]))
      if (refusal === undefined) {
        call.chdb_stream_append([stream, Buffer.from(data.buffer, data.byteOffset, data.length), data.length])
        result = call.chdb_stream_done([stream])
      }
    } finally {
      call.chdb_destroy_insert_stream([stream])
    }
    if (result) this.#take(result, sql)
    this.#check(refusal, sql)
  }

  #run(sql: string, format: string): Buffer {
    return this.#take(native().call.chdb_query_n(this.#statement(sql, format)), sql)
  }

  /** Readies the connection for a statement. The function it gives throws if a write has failed since. */
  #begin(sql: string): () => void {
    if (this.#budget !== budget) this.#run(budgetSettings(budget), 'Null')
    this.#budget = budget
    const [before, started] = [failedWrites, performance.now()]
    return () => {
      if (performance.now() - started < SPILL_MS && !sql.includes('INSERT INTO FUNCTION')) return
      failedWrites = Number(this.#run(FAILED_WRITES, 'TSV'))
      if (failedWrites > before) throw new WriteFailed('The disk is full, or a file reached a size limit', { sql })
    }
  }

  #statement(sql: string, format: string): unknown[] {
    const bytes = Buffer.from(revealed(sql))
    return [this.#handle, bytes, bytes.length, format, format.length]
  }

  /** Copies a result out of the engine and frees it. */
  #take(result: Pointer, sql: string, allocate = allocator()): Buffer {
    const { call, text, view } = native()
    try {
      this.#check(text(call.chdb_result_error([result])), sql)
      const length = call.chdb_result_length([result])
      const bytes = allocate(length)
      if (length > 0) view(call.chdb_result_buffer([result]), length).copy(bytes)
      if (length === 0) written.set(bytes, call.chdb_result_rows_written([result]))
      return bytes
    } finally {
      call.chdb_destroy_query_result([result])
    }
  }

  #check(error: string | undefined, sql: string): void {
    if (!error) return
    // Output of a query that failed part-way would leak into the next result.
    const { call } = native()
    call.chdb_destroy_query_result([call.chdb_query_n(this.#statement('SELECT 1', 'CSV'))])
    throw new EngineError(concealed(error, sql), { sql })
  }
}
