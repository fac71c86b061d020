import type { DType, Scalar } from '../value.ts'
import { countOf, NANOS, type Ticks } from './calendar.ts'
import { edgeOf, kindOfDType, kindOfResolution, Period } from './period.ts'
import { readTime } from './read.ts'
import { Timestamp } from './timestamp.ts'
import { fixedZone, localized } from './zones.ts'

/**
 * The span that a partial date such as '2024-03' names among datetimes or periods, and `undefined` for other dtypes.
 * The resolution is pandas' word: 'year', 'quarter', 'month', 'day', 'hour' and so on. Text that is no date throws.
 */
export function partialRange(
  text: string,
  dtype: DType,
): [start: Scalar, stopExclusive: Scalar, resolution: string] | undefined {
  const periods = kindOfDType(dtype)
  if (!periods && dtype.kind !== 'datetime') return undefined
  const { wall, unit, offset, resolution } = readTime(text)
  const kind = resolution === 'quarter' && periods?.code[0] === 'Q' ? periods : kindOfResolution(resolution)
  const span = kind === periods ? Period.parse(text, kind) : { ordinal: kind.ordinalOf({ ticks: wall, unit }), kind }
  const [first, last] = [edgeOf(span, 'start'), edgeOf(span, 'end')]
  if (periods) {
    const at = (edge: Ticks, step: bigint) => new Period((periods.ordinalOf(edge) as bigint) + step, periods)
    return [at(first, 0n), at(last, 1n), resolution]
  }
  if (dtype.kind !== 'datetime') return undefined
  const zone = dtype.tz && offset !== undefined ? fixedZone(offset) : dtype.tz
  const bound = (ticks: bigint) => {
    const instant = localized({ ticks, unit: kind.unit }, zone, { ambiguous: 1n, nonexistent: 'shift_forward' })
    // Rounded up, so that a bound between two ticks of the dtype keeps its meaning.
    const nanos = (instant.ticks as bigint) * NANOS[kind.unit]
    return new Timestamp(-(countOf(dtype.unit, { ticks: -nanos, unit: 'ns' }) as bigint), dtype.unit, dtype.tz)
  }
  return [bound(first.ticks as bigint), bound((last.ticks as bigint) + 1n), resolution]
}
