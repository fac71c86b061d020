// Rounding times and lengths of time to a fixed frequency.
import { ValueError } from '../errors.ts'
import { NANOS, type Ticks } from './calendar.ts'
import { below, both, div, either, equal, type Int, minus, mod, plus, times } from './terms.ts'

export type Rounding = 'floor' | 'ceil' | 'round'

/** The nearest multiple of `nanos` below, above, or either way with halves going to an even multiple. */
export function roundedTicks({ ticks, unit }: Ticks, how: Rounding, nanos: bigint): Int {
  if (nanos <= 0n) throw new ValueError('Division by zero in rounding')
  const step = nanos / NANOS[unit]
  if (step === 0n) return ticks
  if (how === 'floor') return minus(ticks, mod(ticks, step))
  if (how === 'ceil') return plus(ticks, mod(minus(0, ticks), step))
  const [whole, twiceRest] = [div(ticks, step), times(mod(ticks, step), 2)]
  const goesUp = either(below(step, twiceRest), both(equal(twiceRest, step), equal(mod(whole, 2), 1)))
  return times(plus(whole, goesUp), step)
}
