// A database's columns: from the text that a driver writes, to a local copy, to pandas' dtypes.
import type { Column, ItemKind, Kind } from '../../drivers/protocol.ts'
import {
  BOOL,
  datetimeOf,
  FLOAT64,
  INT64,
  listOf,
  MIXED,
  objectOf,
  STR,
  timedeltaOf,
  UINT64,
} from '../../plan/dtypes.ts'
import { normalised, retyped, sql } from '../../plan/expr.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import type { Expr } from '../../plan/nodes.ts'
import { repr } from '../../plan/scalars.ts'
import { DATE, TIME } from '../../plan/time/dates.ts'
import type { DType } from '../../plan/value.ts'

const PLAIN: Readonly<Partial<Record<Kind, DType>>> = { int: INT64, uint: UINT64, float: FLOAT64, bool: BOOL }
const TIMES: readonly Kind[] = ['datetime', 'instant', 'date', 'time', 'timedelta']

/** The dtype as which the engine parses a driver's text. */
export const parsedAs = (kind: Kind): DType => PLAIN[kind] ?? STR

/** The dtype of the local copy. Times are whole numbers there. */
export const copiedAs = (kind: Kind): DType => (TIMES.includes(kind) ? INT64 : parsedAs(kind))

const microsIn = (seconds: Expr): Expr => sql(INT64)`toInt64(toDecimal128OrZero(${seconds}, 6) * 1000000)`

/** Microseconds in `hh:mm:ss.f`. */
function clockIn(text: Expr): Expr {
  const pair = (start: number) => sql(INT64)`toInt64OrZero(substring(${text}, ${start}, 2))`
  return sql(INT64)`(${pair(1)} * 60 + ${pair(4)}) * 60000000 + ${microsIn(sql(STR)`substring(${text}, 7)`)}`
}

/** The value to copy, from the parsed text. */
export function toCopy(parsed: Expr, { name, kind }: Column, isTable: boolean): Expr {
  if (kind === 'float') return normalised(parsed)
  if (kind === 'time') return clockIn(parsed)
  if (kind === 'timedelta') return microsIn(parsed)
  if (!TIMES.includes(kind)) return parsed
  const micros = sql(INT64, true)`toUnixTimestamp64Micro(toDateTime64OrNull(${parsed}, 6, 'UTC'))`
  const isOutside = sql(BOOL, false)`toBool(isNull(${micros}) AND isNotNull(${parsed}))`
  const message = `The column ${repr(name)} has a date that is infinite or outside the years 1 to 9999. Leave it out, or cast it to text, in a query`
  const value = kind === 'date' ? sql(INT64)`intDiv(${micros}, ${isTable ? 1e6 : 86_400e6})` : micros
  return failWhen(isOutside, 'DatabaseError', message, value)
}

/** A copied column in its dtype. pandas makes times of a table's dates, and leaves those of a query as objects. */
export function fromCopy(copied: Expr, { kind }: Column, isTable: boolean): Expr {
  const time = (ticks: Expr, dtype: DType) => sql(dtype)`reinterpret(${ticks}, ${dtype.storage})`
  switch (kind) {
    case 'datetime':
    case 'instant':
      return time(copied, datetimeOf('us', kind === 'instant' ? 'UTC' : undefined))
    case 'date':
      return isTable ? time(copied, datetimeOf('s')) : retyped(copied, objectOf(DATE, 'None'))
    case 'time':
      return retyped(copied, objectOf(TIME, 'None'))
    case 'timedelta':
      return retyped(copied, timedeltaOf('us'))
    case 'mixed':
      return retyped(copied, objectOf(MIXED, 'None'))
    default:
      return kind.endsWith('[]')
        ? retyped(copied, objectOf(listOf(parsedAs(kind.slice(0, -2) as ItemKind)), 'None'))
        : copied
  }
}
