import { type Frequency, toOffset } from '../../plan/time/frequency.ts'
import { datetimes, timedeltas, timesOf } from '../../plan/time/lower.ts'
import { type Rounding, roundedTicks } from '../../plan/time/rounding.ts'
import { localized, wallOf } from '../../plan/time/zones.ts'
import { type Args, named, refuse, required } from '../core/args.ts'
import { resultOf, rowsOf, valuesOf } from './holders.ts'
import { clockChanges, type ZoneChangeOptions } from './zones.ts'

export type RoundingArgs = Args<ZoneChangeOptions & { freq?: Frequency }, ['freq', 'ambiguous', 'nonexistent']>

/** Rounds what the clock reads to a fixed frequency. */
export function roundTimes<Result>(holder: unknown, how: Rounding, args: RoundingArgs): Result {
  const { freq, ambiguous, nonexistent, ...rest } = named(args, ['freq', 'ambiguous', 'nonexistent'])
  refuse(rest)
  const values = valuesOf(holder, how, 'Datetime', 'Timedelta')
  const times = timesOf(values)
  const wall = { ticks: roundedTicks(wallOf(times), how, toOffset(required(freq, 'freq')).nanos), unit: times.unit }
  if (values.dtype.kind === 'timedelta') return resultOf(holder, timedeltas(wall))
  return resultOf(
    holder,
    datetimes(localized(wall, times.tz, clockChanges({ ambiguous, nonexistent }, rowsOf(holder), wall, times.tz))),
  )
}
