// Dates in text files.

import type { TextColumn } from '../../io/csv/options.ts'
import { isFixedFormat } from '../../io/csv/times.ts'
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

/** Whether 01/02/2024 has its day first. The whole column decides, where pandas goes by the first value. It may leave that open. */
export function isDayFirst(rows: Rows, text: Expr, isContinental: boolean, dayfirst?: boolean): boolean | undefined {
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
  return isContinental || dotted ? undefined : false
}

const CLOCKS = ['', '%H:%M', '%H:%M:%S', '%H:%M:%S.%f']

/** The order that the first values prove, which the whole column must then keep to. */
function provenOrder(sample: readonly string[]): boolean | undefined {
  const [days, months] = [0, 3].map((at) => sample.some((text) => Number(text.slice(at, at + 2)) > 12))
  return days === months ? undefined : days
}

/** The format of a column whose first value has parts of fixed widths, if that is how `parsedDates` would read all such. */
export function fixedFormat(
  sample: readonly string[],
  given: string | undefined,
  dayfirst: boolean | undefined,
): string | undefined {
  if (given) return isFixedFormat(given) && !given.endsWith('Z') ? given : undefined
  const shape = /^(?:\d{4}([-/])\d\d\1\d\d|\d\d([-/.])\d\d\2\d{4})(?:([ T])(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z?))?$/
  const [found, afterYear, beforeYear, gap = '', clock, zone = ''] = shape.exec(sample[0] ?? '') ?? []
  const hasDayFirst = dayfirst ?? provenOrder(sample)
  if (!found || (beforeYear && hasDayFirst === undefined)) return undefined
  const parts = afterYear ? ['%Y', '%m', '%d'] : hasDayFirst ? ['%d', '%m', '%Y'] : ['%m', '%d', '%Y']
  return parts.join(afterYear ?? beforeYear) + gap + CLOCKS[clock ? clock.split(/[:.]/).length - 1 : 0] + zone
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
    const order = format ? false : isDayFirst(column.rows, text, column.isContinental, dayfirst)
    if (order === undefined)
      throw new ValueError(
        `The dates in column ${labelRepr(column.label)} could have the day or the month first. Pass { dayfirst: true } or { dayfirst: false }.`,
      )
    const times = allTimes(column.rows, text, format ? { format } : { dayfirst: order })
    return times ?? (isTentative ? typed : text)
  })
}
