// Times that follow each other at a frequency, each found from its number alone.
import { ValueError } from '../errors.ts'
import { countOf, NANOS, per, type Ticks } from './calendar.ts'
import { stepped } from './grids.ts'
import type { Offset } from './offsets.ts'
import { below, div, type Int, minus, mod, plus, times } from './terms.ts'

/** Evenly numbered ticks. They are instants for an offset of elapsed time, and clock readings for any other. */
export interface Sequence {
  /** The ticks of the term with this number. */
  at(number: Int): Int
  /** The number of the last term that is not past some ticks. */
  numberOf(ticks: Int): Int
}

export function evenSequence(first: Int, step: bigint): Sequence {
  if (step === 0n) throw new ValueError('Offset did not increment date')
  return {
    at: (number) => plus(times(number, step), first),
    numberOf: (ticks) => (step > 0n ? div(minus(ticks, first), step) : div(minus(first, ticks), -step)),
  }
}

/**
 * The sequence whose term 0 is the first that the offset lands on from `start`, going its own way.
 * It is `undefined` for a relative offset, each of whose terms depends on the one before.
 */
export function sequenceFrom(start: Ticks, offset: Offset): Sequence | undefined {
  const { grid, code } = offset.rule
  const nanos = offset.fixedNanos ?? (code === 'W' ? NANOS.W * offset.stored : undefined)
  if (nanos !== undefined) return evenSequence(start.ticks, nanos / NANOS[start.unit])
  if (!grid) return undefined
  const day = per('D', start.unit)
  const timeOfDay = offset.normalize ? 0n : mod(start.ticks, day)
  const startDay = countOf('D', start)
  const marks = evenSequence(grid.numberOf(offset.n < 0 ? startDay : stepped(grid, startDay, 0n)), offset.stored)
  const ticksOf = (mark: Int) => plus(times(grid.dayAt(mark), day), timeOfDay)
  const numberOf = (ticks: Int) => {
    const mark = grid.numberOf(div(minus(ticks, timeOfDay), day))
    return marks.numberOf(offset.n > 0 ? mark : plus(mark, below(ticksOf(mark), ticks)))
  }
  return { at: (number) => ticksOf(marks.at(number)), numberOf }
}
