import { compileRaw } from '../compiler/compile.ts'
import { STR } from '../plan/dtypes.ts'
import { type Frame, frameOver, keepFrame, mapColumns } from '../plan/frame.ts'
import { allowGaps } from '../plan/functions/cast.ts'
import { isMissing } from '../plan/functions/logic.ts'
import type { RawSql } from '../plan/nodes.ts'
import { inKeyOrder, rawSql, sourceColumn } from '../plan/relation.ts'
import { exists, queryTable } from '../runtime/look.ts'
import { fromEngine, isNullable, parseType } from './engine-types.ts'

/** Nothing says that raw SQL gives the same rows in the same order twice, so its result is kept. */
export function readRawSql(text: string, tables: RawSql['tables']): Frame {
  const relation = rawSql(text.replace(/;\s*$/, ''), tables)
  const compiled = compileRaw(relation)
  const described = queryTable({ ...compiled, sql: `DESCRIBE (${compiled.sql})` })
  const columns = described.toArray().map(({ name, type }) => {
    const parsed = parseType(type)
    return {
      label: name,
      expr: fromEngine(sourceColumn(relation, { name, type }, STR, isNullable(parsed)), parsed),
    }
  })
  const frame = keepFrame(
    frameOver(inKeyOrder(relation), columns),
    'raw SQL may give other rows, or another order, each time it runs',
  )
  return mapColumns(frame, (expr) => allowGaps(expr, () => exists(frame.rows.relation, isMissing(expr))))
}
