// Putting a column of times in a zone, with pandas' options for clock changes.
import { BOOL, INT64, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { aggregate, sql } from '../../plan/expr.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { allOf, holds, isTrue } from '../../plan/functions/logic.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { countOf, type Ticks } from '../../plan/time/calendar.ts'
import { datetimes, intsOf, lower, timesOf } from '../../plan/time/lower.ts'
import { clockText } from '../../plan/time/text.ts'
import { Timedelta } from '../../plan/time/timedelta.ts'
import { type ClockChanges, isAmbiguous, localized, wallOf } from '../../plan/time/zones.ts'
import { over, shifted } from '../../plan/window.ts'
import { isListLike } from '../core/args.ts'
import { positional, toColumn } from '../core/inputs.ts'
import { optionalZone } from './inputs.ts'

export interface ZoneChangeOptions {
  /** For a reading that occurs twice. `true` picks summer time, and 'infer' goes by the order of the rows. */
  ambiguous?: 'raise' | 'NaT' | 'infer' | boolean | Iterable<boolean>
  /** For a reading that clocks skip. A Timedelta moves it. */
  nonexistent?: 'raise' | 'NaT' | 'shift_forward' | 'shift_backward' | Timedelta
}

/** True until the readings of a repeated hour go back. */
function beforeRepeat(rows: Rows, wall: Ticks, tz: string): Expr {
  const [readings, isTwice] = [lower(wall.ticks), isTrue(lower(isAmbiguous(wall, tz), BOOL))]
  const night = { ...rows, partition: [isTwice, lower(countOf('D', wall))] }
  const goesBack = isTrue(holds(readings, '<=', shifted(night, readings, 1)))
  const repeats = sql(INT64, false)`toInt64(${aggregate('countIf', [goesBack], INT64, false)})`
  const isUnclear = allOf([
    isTwice,
    holds(over({ relation: rows.relation, partition: night.partition }, repeats), '!=', 1),
  ])
  const message = ['Cannot infer dst time from ', lower(clockText(wall), STR), ' as there are no repeated times']
  return failWhen(isUnclear, 'ValueError', message, holds(over({ ...night, frame: [null, 0] }, repeats), '=', 0))
}

/** Reads users' options. `rows` are those of a column; a single time has none. */
export function clockChanges(
  { ambiguous = 'raise', nonexistent = 'raise' }: ZoneChangeOptions,
  rows?: Rows,
  wall?: Ticks,
  tz?: string,
): ClockChanges {
  const shift = nonexistent instanceof Timedelta ? nonexistent.rank : undefined
  if (shift === undefined && !['raise', 'NaT', 'shift_forward', 'shift_backward'].includes(nonexistent as string))
    throw new ValueError(
      "The nonexistent argument must be one of 'raise', 'NaT', 'shift_forward', 'shift_backward' or a timedelta object",
    )
  const changes = { nonexistent: shift ?? (nonexistent as 'raise') }
  if (ambiguous === 'raise' || ambiguous === 'NaT') return { ...changes, ambiguous: ambiguous as 'raise' | 'NaT' }
  if (typeof ambiguous === 'boolean') return { ...changes, ambiguous: BigInt(ambiguous) }
  if (rows && ambiguous === 'infer')
    return wall && tz ? { ...changes, ambiguous: intsOf(beforeRepeat(rows, wall, tz)) } : changes
  if (!rows || !isListLike(ambiguous))
    throw new ValueError("'ambiguous' parameter must be one of: True, False, 'NaT', 'raise' (default)")
  const mismatch = () => new ValueError('Length of ambiguous bool-array must be the same size as vals')
  return { ...changes, ambiguous: intsOf(positional(rows, toColumn(ambiguous), mismatch)[0]) }
}

/** `tz_localize`: the same readings in a zone, or with no zone. */
export function inZone(rows: Rows | undefined, expr: Expr, zone: unknown, options: ZoneChangeOptions = {}): Expr {
  const [times, tz] = [timesOf(expr), optionalZone(zone)]
  if (times.tz && tz)
    throw new TypeError(
      rows
        ? 'Already tz-aware, use tz_convert to convert.'
        : 'Cannot localize tz-aware Timestamp, use tz_convert for conversions',
    )
  return datetimes(localized(wallOf(times), tz, clockChanges(options, rows, times, tz)))
}

/** `tz_convert`: the same instants in another zone, or in UTC with no zone. */
export function toZone(expr: Expr, zone: unknown): Expr {
  const [times, tz] = [timesOf(expr), optionalZone(zone)]
  if (!times.tz)
    throw new TypeError(
      `Cannot convert tz-naive ${expr.kind === 'literal' ? 'Timestamp' : 'timestamps'}, use tz_localize to localize`,
    )
  return datetimes({ ...times, tz })
}
