// Cutting a stretch of time into the bins of `resample`. The stretch may be known now, or differ from group to group.
import { NotImplementedError, ValueError } from '../errors.ts'
import type { TimeUnit } from '../value.ts'
import { countOf, NANOS, per } from './calendar.ts'
import { inUnit } from './lower.ts'
import { DAY, type Offset } from './offsets.ts'
import { roundedTicks } from './rounding.ts'
import { evenSequence, type Sequence, sequenceFrom } from './sequence.ts'
import { atMost, both, type Int, minus, mod, plus, times } from './terms.ts'
import { Timestamp } from './timestamp.ts'
import { type ClockChanges, localized, normalized, onWall, type Times, wallOf } from './zones.ts'

export type Side = 'left' | 'right'
export const ORIGINS = ['epoch', 'start', 'start_day', 'end', 'end_day'] as const

export interface BinRule {
  readonly offset: Offset
  /** The edge that belongs to the bin. */
  readonly closed: Side
  /** Where edges of a fixed length are counted from, and nanoseconds to add to that. */
  readonly origin: (typeof ORIGINS)[number] | Timestamp
  readonly shift: bigint
}

/** Numbered bins. `start` places edge 0, and is meaningful only to the other members. */
export interface Binning {
  /** The bins that cover some times. */
  cover(least: Int, greatest: Int): { start: Int; count: Int }
  binOf(start: Int, ticks: Int): Int
  /** The left edge of a bin, in stored form. */
  edge(start: Int, bin: Int): Int
  /** An edge takes only arithmetic to find. */
  readonly isEven: boolean
}

/** These frequencies name a span by its last day, so a bin that is closed on the right takes in all of that day. */
export const namesLastDay = ({ rule }: Offset): boolean => /^(B?[MQY]E|W)(-|$)/.test(rule.code ?? '')

const EDGE_CHANGES: ClockChanges = { ambiguous: 1n, nonexistent: 'shift_forward' }

function originOf({ origin }: BinRule, least: Times, greatest: Times): Int {
  const { unit, tz } = least
  if (origin instanceof Timestamp) {
    if (!origin.tz !== !tz) throw new ValueError('The origin must have the same timezone as the index.')
    return inUnit(origin, unit).ticks
  }
  if (origin === 'epoch') return localized({ ticks: 0n, unit }, tz).ticks
  if (origin === 'start_day') return normalized(least, EDGE_CHANGES).ticks
  if (origin === 'end_day') return onWall(greatest, (wall) => roundedTicks(wall, 'ceil', NANOS.D), EDGE_CHANGES).ticks
  return (origin === 'start' ? least : greatest).ticks
}

function evenBins(rule: BinRule, unit: TimeUnit, tz: string | undefined): Binning {
  const step = rule.offset.nanos / NANOS[unit]
  if (step * NANOS[unit] !== rule.offset.nanos)
    throw new ValueError(`Bins of ${rule.offset.freqstr} are finer than the unit '${unit}' of the times`)
  const binOf = (start: Int, ticks: Int) =>
    evenSequence(start, step).numberOf(minus(ticks, Number(rule.closed === 'right')))
  const cover = (least: Int, greatest: Int) => {
    const origin = plus(
      originOf(rule, { ticks: least, unit, tz }, { ticks: greatest, unit, tz }),
      rule.shift / NANOS[unit],
    )
    // Counting back from the end, pandas starts before the first time even when that is on an edge.
    const inside = minus(least, Number(rule.closed === 'right' || rule.origin === 'end' || rule.origin === 'end_day'))
    const start = minus(inside, mod(minus(inside, origin), step))
    return { start, count: plus(binOf(start, greatest), 1) }
  }
  return { cover, binOf, edge: (start, bin) => evenSequence(start, step).at(bin), isEven: true }
}

function calendarBins({ offset, closed }: BinRule, unit: TimeUnit, tz: string | undefined): Binning {
  const edges = (start: Int) => sequenceFrom({ ticks: start, unit }, offset) as Sequence
  if (!edges(0n))
    throw new NotImplementedError(`Bins of ${offset} are not supported: use a frequency such as 'MS' or '3D'`)
  const midnight = (ticks: Int) => times(countOf('D', wallOf({ ticks, unit, tz })), per('D', unit))
  const takesDay = closed === 'right' && namesLastDay(offset)
  const binOf = (start: Int, ticks: Int) =>
    edges(start).numberOf(
      minus(takesDay ? midnight(ticks) : wallOf({ ticks, unit, tz }).ticks, Number(closed === 'right')),
    )
  const cover = (least: Int, greatest: Int) => {
    const first = { ticks: midnight(least), unit }
    const { grid } = offset.rule
    const rolledBack = grid ? times(grid.dayAt(grid.numberOf(countOf('D', first))), per('D', unit)) : first.ticks
    const start = closed === 'left' ? rolledBack : offset.move(first, -offset.stored).ticks
    // pandas' edges run to one step past the last day, which can leave an empty bin at the end.
    const count = edges(start).numberOf(offset.move({ ticks: midnight(greatest), unit }).ticks)
    const isSpare = both(BigInt(namesLastDay(offset)), atMost(plus(binOf(start, greatest), 2), count))
    return { start, count: minus(count, isSpare) }
  }
  return {
    cover,
    binOf,
    edge: (start, bin) => localized({ ticks: edges(start).at(bin), unit }, tz, EDGE_CHANGES).ticks,
    isEven: false,
  }
}

/** Days in a zone are calendar days, which are not always 24 hours. */
export function binning(rule: BinRule, unit: TimeUnit, tz?: string): Binning {
  const { offset } = rule
  if (offset.n <= 0) throw new ValueError(`Bins need a positive frequency, not ${offset.freqstr}`)
  return offset.rule.nanos || (offset.rule === DAY && !tz) ? evenBins(rule, unit, tz) : calendarBins(rule, unit, tz)
}
