// From a query to statements: one, unless parts of it must run in different places.

import { TRUE } from '../plan/functions/logic.ts'
import type { Compiled, Expr, Query, RawSql, Relation, Scan, Server } from '../plan/nodes.ts'
import { scan } from '../plan/relation.ts'
import { tuning } from '../plan/tuning.ts'
import { leavesOf } from './leaves.ts'
import { columnName } from './names.ts'
import { isAllLocal, serverFor } from './placement.ts'
import type { Copy, Site } from './reads.ts'
import { type CompileOptions, Writer } from './writer.ts'

type Write = (writer: Writer) => string

function written(site: Site, write: Write): Compiled {
  const writer = new Writer(site)
  return writer.finished(write(writer))
}

function part(site: Site, relation: Relation, leaves: readonly Expr[]): Compiled {
  const outputs = leaves.length > 0 ? leaves : [TRUE]
  return written(site, (writer) =>
    writer.statement({ relation, order: [], outputs }, { names: outputs.map((_, i) => columnName(i)) }),
  )
}

const EMBEDDED: Site = {
  bring(relation, leaves) {
    const server = serverFor(relation, leaves)
    return server && scan(server.download(part(on(server), relation, leaves)))
  },
}

function on(server: Server): Site {
  return {
    server,
    bring: (relation, leaves) => (isAllLocal(relation, leaves) ? part(EMBEDDED, relation, leaves) : undefined),
  }
}

/** Most plans have no server in them, and these are spared the search for one. `siteOf` places the others. */
function placed(write: Write, siteOf: () => Site, copies?: ReadonlyMap<Scan, Copy>): Compiled {
  const plain = written({ copies }, write)
  const hasServer = tuning.server || plain.inputs.some((input) => input.kind === 'scan' && input.source.server)
  return hasServer ? written({ ...siteOf(), copies }, write) : plain
}

// By identity, so that a statement that was wrapped in another has no origin.
const origins = new WeakMap<Compiled, readonly [Query, CompileOptions]>()

function statement(
  query: Query,
  options: CompileOptions,
  siteOf: () => Site,
  copies?: ReadonlyMap<Scan, Copy>,
): Compiled {
  const compiled = placed((writer) => writer.statement(query, options), siteOf, copies)
  origins.set(compiled, [query, options])
  return compiled
}

/** A statement for the embedded engine. */
export function compile(query: Query, options: CompileOptions = {}, copies?: ReadonlyMap<Scan, Copy>): Compiled {
  return statement(query, options, () => EMBEDDED, copies)
}

/** A statement for wherever the data is. It cannot be wrapped in one that writes a local file or table. */
export function compileAnywhere(query: Query, options: CompileOptions = {}): Compiled {
  return statement(query, options, () => {
    const server = serverFor(query.relation, leavesOf([...query.outputs, ...query.order.map((key) => key.expr)]))
    return server ? on(server) : EMBEDDED
  })
}

export const originOf = (compiled: Compiled): readonly [Query, CompileOptions] | undefined => origins.get(compiled)

/** The same statement, reading copies in place of some scans. */
export function recompile(compiled: Compiled, copies: ReadonlyMap<Scan, Copy>): Compiled {
  const origin = origins.get(compiled)
  return origin ? compile(...origin, copies) : compiled
}

/** The user's SELECT with the tables that it names, and all of its columns. */
export const compileRaw = (relation: RawSql): Compiled =>
  placed(
    (writer) => writer.rawBody(relation),
    () => EMBEDDED,
  )
