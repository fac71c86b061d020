// series.dt and toDateTime.
import { to_datetime } from '../api.ts'
import type { Cell } from '../frame/core/types.ts'
import { BOOL, datetimeOf } from '../plan/dtypes.ts'
import { sql } from '../plan/expr.ts'
import { type Frame, withDefaultIndex } from '../plan/frame.ts'
import { isTrue } from '../plan/functions/logic.ts'
import type { Expr } from '../plan/nodes.ts'
import { exists } from '../runtime/look.ts'
import { listTable, wrap } from './handles.ts'
import { asText } from './javascript.ts'
import type { NDframe } from './ndframe.ts'
import { computed, fail, mapped, type Table, UNNAMED } from './table.ts'
import { eachValue } from './values.ts'

/** What the engine's fastest parser reads as `Date` does, even to carrying February 30 over into March. */
const PLAIN_FORM = String.raw`^(19|20)\d\d-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])([T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?)?$`
const DAY_FIRST = String.raw`^\s*(1[3-9]|2\d|3[01])[-./]\d\d?[-./]\d{4}`
const MONTH_FIRST = String.raw`^\s*\d\d?[-./](1[3-9]|2\d|3[01])[-./]\d{4}`
const ISO_FORM = String.raw`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.+Z-]*)?$`

const allMatch = ({ rows }: Frame, text: Expr, form: string): boolean =>
  !exists(rows.relation, isTrue(sql(BOOL)`NOT match(${text}, ${form})`))

function plainDates(frame: Frame, expr: Expr): Expr | undefined {
  if (expr.dtype.kind === 'datetime') return undefined
  const text = asText(frame, expr)
  return allMatch(frame, text, PLAIN_FORM) ? sql(datetimeOf('ms'))`toDateTime64OrZero(${text}, 3, 'UTC')` : undefined
}

/** Dates as instants. Text with no zone is read as UTC, and text that is no date becomes missing. */
export const asDates = (frame: Frame, expr: Expr): Expr => plainDates(frame, expr) ?? otherDates(frame, expr)

function otherDates(frame: Frame, expr: Expr): Expr {
  if (expr.dtype.kind === 'datetime') return expr
  const text = asText(frame, expr)
  const any = (condition: Expr) => exists(frame.rows.relation, isTrue(condition))
  // Only a known format is read in SQL.
  const format = allMatch(frame, text, ISO_FORM) ? 'ISO8601' : 'mixed'
  const dayfirst = format === 'mixed' && any(sql(BOOL)`match(${text}, ${DAY_FIRST})`)
  if (dayfirst && any(sql(BOOL)`match(${text}, ${MONTH_FIRST})`))
    fail('ParamError: some of these dates have the day first, as in 15/01/2024, and others the month')
  return computed(frame, [text], (texts) =>
    to_datetime(texts, { format, dayfirst, errors: 'coerce', utc: true }).dt.tz_localize(null),
  )
}

/** The time on the clock: as written where the text names no zone, and otherwise in the zone of this process. */
function clockTimes(table: Table): Expr {
  const [{ expr }] = table.columns
  const plain = plainDates(table, expr)
  if (plain) return plain
  const times = otherDates(table, expr)
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  if (timeZone === 'UTC') return times
  const local = computed(table, [times], ({ dt }) =>
    (dt.tz ? dt : dt.tz_localize('UTC').dt).tz_convert(timeZone).dt.tz_localize(null),
  )
  if (expr.dtype.kind === 'datetime') return local
  const isZoned = isTrue(sql(BOOL)`match(${asText(table, expr)}, ':[0-9][0-9.]* ?(Z|GMT|UTC|[-+][0-9])')`)
  return exists(table.rows.relation, isZoned) ? sql(times.dtype)`if(${isZoned}, ${local}, ${times})` : times
}

/** The parts of dates, numbered as JavaScript's `Date` numbers them. */
export class Dt<Series extends NDframe = NDframe> {
  readonly #table: Table

  constructor(data: Series | readonly unknown[]) {
    const table = listTable(data, 'ParamError: data must be an Array or a Series')
    this.#table = mapped(withDefaultIndex(table) as Table, () => clockTimes(table), {
      label: UNNAMED,
      gapIsNull: false,
      typesCells: false,
      mayBeWhole: true,
    })
  }

  #part(step: (dt: Cell) => Cell): Series {
    // pandas gives 32 bits, which later arithmetic could overflow.
    const widened = (part: Cell) => (part.dtype === 'int32' ? part.astype('int64') : part)
    return wrap(mapped(this.#table, ({ expr }) => computed(this.#table, [expr], ({ dt }) => widened(step(dt)))))
  }

  /** The year. */
  year(): Series {
    return this.#part((dt) => dt.year)
  }

  /** The month, with January as 0. */
  month(): Series {
    return this.#part((dt) => dt.month.sub(1))
  }

  /** The month's name in English. */
  monthName(): Series {
    return this.#part((dt) => dt.month_name())
  }

  /** The day of the week, with Sunday as 0. */
  dayOfWeek(): Series {
    return this.#part((dt) => dt.dayofweek.add(1).mod(7))
  }

  /** The day's name in English. */
  dayOfWeekName(): Series {
    return this.#part((dt) => dt.day_name())
  }

  /** The day of the month. */
  dayOfMonth(): Series {
    return this.#part((dt) => dt.day)
  }

  /** The hour. */
  hours(): Series {
    return this.#part((dt) => dt.hour)
  }

  /** The minute. */
  minutes(): Series {
    return this.#part((dt) => dt.minute)
  }

  /** The second. */
  seconds(): Series {
    return this.#part((dt) => dt.second)
  }

  /** The date and time as the locale writes them. */
  date(): Series {
    const write = (time: Cell) => new Date(time).toLocaleString(undefined, { timeZone: 'UTC' })
    return wrap(eachValue(this.#table, 'dt.date', write, "it needs JavaScript's locale"))
  }
}
