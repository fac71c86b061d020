// A ClickHouse server, as a place where statements run.
import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { structure } from '../../compiler/quote.ts'
import type { Asked } from '../../drivers/clickhouse.ts'
import { ScratchFile } from '../../engine/files.ts'
import { scratchPath } from '../../engine/scratch.ts'
import { fragment } from '../../plan/expr.ts'
import type { Compiled, Input, Server, Source, SourceField } from '../../plan/nodes.ts'
import type { AsyncOptions, Task } from '../../plan/task.ts'
import { emit } from '../../runtime/events.ts'
import { execute, explained, keyOf } from '../../runtime/execute.ts'
import { runLater } from '../../runtime/task.ts'
import { registerCodecs } from '../feather.ts'
import { insertInto } from '../output.ts'
import type { Address } from './address.ts'
import { ask } from './ask.ts'

// Unlike Native, it states its types even when it has no rows.
const DOWNLOAD_FORMAT = 'RowBinaryWithNamesAndTypes'
const MAX_DOWNLOADS_PER_TABLE = 32

/** The names and types of a statement's result, from wherever it runs. */
export function* describe(compiled: Compiled): Task<SourceField[]> {
  const { output } = yield* execute({ ...compiled, sql: `DESCRIBE (${compiled.sql})` }, 'JSONCompact')
  return JSON.parse(output.toString()).data.map(([name, type]: string[]) => ({ name, type }))
}

export class ClickHouseServer implements Server {
  readonly label: string
  readonly #address: Address<'clickhouse'>
  readonly #downloads = new WeakMap<Input | this, Map<string, Source>>()

  constructor(address: Address<'clickhouse'>) {
    this.#address = address
    this.label = address.label
    // A server compresses its Arrow, and a read-only user cannot ask it not to.
    registerCodecs()
  }

  isAt({ url }: Address): boolean {
    return url === this.#address.url
  }

  /** Runs `send` with the statement's local parts in files. */
  *#sending<T>({ sql, uploads }: Compiled, format: string | undefined, send: (asked: Asked) => Task<T>): Task<T> {
    const tables: { name: string; structure: string; path: string }[] = []
    try {
      for (const [name, local] of uploads ?? []) {
        const path = scratchPath()
        tables.push({ name, path, structure: structure(yield* describe(local)) })
        writeFileSync(path, '')
        yield* insertInto(path, 'Native', local)
      }
      return yield* send({ sql: format ? `${sql}\nFORMAT ${format}` : sql, tables })
    } finally {
      for (const { path } of tables) rmSync(path, { force: true })
    }
  }

  *answer(statement: Compiled, format = 'ArrowStream'): Task<Buffer> {
    return Buffer.from(yield* this.#sending(statement, format, (asked) => ask(this.#address, 'query', asked)))
  }

  /** Runs a statement that gives no rows, and gives the number that it wrote. `rows` is a file for an INSERT to read. */
  *change(statement: Compiled, rows?: string): Task<number> {
    try {
      return yield* this.#sending(statement, undefined, (asked) => ask(this.#address, 'change', { ...asked, rows }))
    } catch (error) {
      throw explained(error, statement)
    }
  }

  async *stream(statement: Compiled, options: AsyncOptions): AsyncGenerator<Uint8Array> {
    const address = this.#address
    const id = await runLater(
      this.#sending(statement, 'ArrowStream', (asked) => ask(address, 'open', asked)),
      options,
    )
    let isEarly = true
    try {
      while (isEarly) {
        const piece = await runLater(ask(address, 'next', id), options)
        if (piece) yield new Uint8Array(piece)
        else isEarly = false
      }
    } finally {
      await runLater(ask(address, 'close', id, isEarly), {})
    }
  }

  /** A download lasts as long as the frame whose table it came from, so that a second look runs nothing. */
  download(statement: Compiled): Source {
    const owner = statement.inputs[0] ?? this
    const known = this.#downloads.get(owner) ?? new Map<string, Source>()
    this.#downloads.set(owner, known)
    const source = known.get(keyOf(statement)) ?? this.copyOf(statement)
    known.set(keyOf(statement), source)
    if (known.size > MAX_DOWNLOADS_PER_TABLE) known.delete(known.keys().next().value as string)
    return source
  }

  /** The answer as a local source, which is fetched once. */
  copyOf(statement: Compiled): Source {
    const file = new ScratchFile(this.label)
    let isFetched = false
    const fetch = (draft: string) =>
      this.#sending(statement, DOWNLOAD_FORMAT, (asked) => ask(this.#address, 'download', asked, draft))
    return {
      description: `the answer of ${this.label}`,
      fetches: statement,
      table: () => fragment`file(${file.link}, ${DOWNLOAD_FORMAT})`,
      acquire: () => file.acquire(),
      *prepare() {
        if (isFetched) return
        const [draft, started] = [scratchPath(), performance.now()]
        try {
          const rows = yield* fetch(draft)
          if (!isFetched) renameSync(draft, file.link)
          isFetched = true
          emit('query', { sql: statement.sql, ms: performance.now() - started, rows })
        } catch (error) {
          throw explained(error, statement)
        } finally {
          rmSync(draft, { force: true })
        }
      },
    }
  }
}

const servers = new Map<string, ClickHouseServer>()

/** One object for each address, so that frames which were opened separately can share a query. */
export function serverAt(address: Address<'clickhouse'>): ClickHouseServer {
  const key = `${address.timeout} ${address.url}`
  if (!servers.has(key)) servers.set(key, new ClickHouseServer(address))
  return servers.get(key) as ClickHouseServer
}
