// Dates in text files.
import type { TextColumn } from '../../io/csv/read.ts'
import { BOOL, INT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { deferred, sql } from '../../plan/expr.ts'
import { countWhere } from '../../plan/functions/aggregates.ts'
import { allOf, isMissing, isTrue, not } from '../../plan/functions/logic.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { labelRepr } from '../../plan/scalars.ts'
import { spellsTime } from '../../plan/time/parse.ts'
import { exists, reduce } from '../../runtime/look.ts'
import { type DatetimeOptions, toDatetimes } from '../time/datetimes.ts'

const matching = (text: Expr, pattern: string): Expr => isTrue(sql(BOOL)`match(${text}, ${pattern}) = 1`)

/** The times that a column of text spells, unless any value spells none. */
export function allTimes(rows: Rows, text: Expr, options: DatetimeOptions): Expr | undefined {
  if (exists(rows.relation, allOf([spellsTime(text), not(matching(text, '\\d'))]))) return undefined
  try {
    const times = toDatetimes(rows, text, { ...options, errors: 'coerce' })
    return exists(rows.relation, allOf([spellsTime(text), isMissing(times)])) ? undefined : times
  } catch (error) {
    if (error instanceof ValueError) return undefined
    throw error
  }
}

const DAY_AND_MONTH = '^\\s*\\d{1,2}[./-]\\d{1,2}[./-]\\d{2,4}'

/** Whether 01/02/2024 has its day first. The whole column decides, where pandas goes by the first value. */
function isDayFirst({ rows, label, isContinental }: TextColumn, text: Expr, dayfirst: boolean | undefined): boolean {
  const any = (pattern: string) => exists(rows.relation, matching(text, pattern))
  // With dayfirst, pandas reads 2024-01-02 as the first of February.
  if (dayfirst !== undefined) return dayfirst && !any('^\\s*\\d{4}')
  if (!any(DAY_AND_MONTH)) return false
  const [first, second] = ['^\\s*(\\d{1,2})[./-]', '^\\s*\\d{1,2}[./-](\\d{1,2})[./-]'].map(
    (pattern) => sql(INT64)`toInt64OrZero(extract(${text}, ${pattern}))`,
  )
  const tests = [
    sql(BOOL)`${first} > 12`,
    sql(BOOL)`${second} > 12`,
    sql(BOOL)`${first} != ${second}`,
    matching(text, '^\\s*\\d{1,2}\\.'),
  ]
  const [days, months, unequal, dotted] = reduce(
    rows.relation,
    tests.map((test) => countWhere(isTrue(test))),
  )
  if (days || months || !unequal) return Boolean(days) && !months
  if (!isContinental && !dotted) return false
  throw new ValueError(
    `The dates in column ${labelRepr(label)} could have the day or the month first. Pass { dayfirst: true } or { dayfirst: false }.`,
  )
}

/** A column as times. As in pandas, one that does not parse stays as it is. */
export function parsedDates(
  column: TextColumn,
  format: string | undefined,
  dayfirst: boolean | undefined,
  isTentative: boolean,
): Expr {
  return deferred(() => {
    const typed = column.typed(false)
    if (typed.dtype.kind === 'datetime') return typed
    const text = column.text()
    const times = allTimes(column.rows, text, format ? { format } : { dayfirst: isDayFirst(column, text, dayfirst) })
    return times ?? (isTentative ? typed : text)
  })
}
