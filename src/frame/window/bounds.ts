// Which rows a moving window covers.
import { INT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { aggregate, keyword, matched, sql } from '../../plan/expr.ts'
import type { Field } from '../../plan/frame.ts'
import { holds, isMissing } from '../../plan/functions/logic.ts'
import { ticks } from '../../plan/functions/tables.ts'
import type { Closed } from '../../plan/interval.ts'
import type { Expr } from '../../plan/nodes.ts'
import { labelText } from '../../plan/scalars.ts'
import { nanosPer } from '../../plan/storage.ts'
import { toOffset } from '../../plan/time/frequency.ts'
import { over, shifted, type WindowSpec, windowed } from '../../plan/window.ts'
import { count, exists } from '../../runtime/look.ts'
import type { Host } from './host.ts'

const includesStart = (closed: Closed) => closed === 'left' || closed === 'both'
const includesEnd = (closed: Closed) => closed === 'right' || closed === 'both'

// The engine refuses a frame that ends before it starts, so an empty one lies where there are no rows.
const BEFORE_ALL = 2 - 2 ** 31

export function byCount({ spec }: Host, size: number, center: boolean, closed: Closed): WindowSpec {
  const last = center ? Math.floor((size - 1) / 2) : 0
  const [start, end] = [last - size + (includesStart(closed) ? 0 : 1), includesEnd(closed) ? last : last - 1]
  return { ...spec, frame: start > end ? [BEFORE_ALL, BEFORE_ALL] : [start, end] }
}

export function byTime(
  { spec, frame }: Host,
  times: Field,
  window: unknown,
  center: boolean,
  closed: Closed,
): WindowSpec {
  const { dtype } = times.expr
  if (dtype.kind !== 'datetime' && dtype.kind !== 'timedelta')
    throw new ValueError('window must be an integer 0 or greater')
  const name = frame.index.includes(times) ? 'index' : labelText(times.label)
  if (exists(spec.relation, isMissing(times.expr))) throw new ValueError(`${name} values must not have NaT`)
  const runs = (sign: '<' | '>') => !exists(spec.relation, holds(times.expr, sign, shifted(spec, times.expr, 1)))
  const rises = runs('<')
  if (!rises && !runs('>'))
    throw new ValueError(
      spec.partition
        ? `Each group within ${name} must be monotonic. Sort the values in ${name} first.`
        : `${name} values must be monotonic`,
    )
  const span = toOffset(window).nanos / nanosPer(dtype.unit)
  const time = matched(rises ? ticks(times.expr) : sql(INT64)`-${ticks(times.expr)}`, false)
  // A window ends at its own row, even when later rows have the same time.
  if (!center && includesEnd(closed))
    return spanning(spec, time, includesStart(closed) ? span + 1n : span, true, (length) => [-length, 0])
  const [start, end] = [Number(!includesStart(closed)), -Number(!includesEnd(closed))]
  return spanning(spec, time, center ? span / 2n : span, false, (length) => [
    start - length,
    center ? length + end : end,
  ])
}

/**
 * The engine takes only 32-bit frame offsets, which is 35 minutes of microseconds. So each time becomes its count of whole
 * spans, then the rank of what is left over. That keeps the order, and one span is always `length` apart.
 */
function spanning(
  spec: WindowSpec,
  time: Expr,
  span: bigint,
  breaksTies: boolean,
  frame: (length: number) => [number, number],
): WindowSpec {
  if (span <= 0n) throw new ValueError('window must be a positive span of time')
  const length = count(spec.relation) + 2
  const elapsed = sql(INT64)`${time} - ${over({ relation: spec.relation }, aggregate('min', [time], INT64))}`
  const order = [{ expr: sql(INT64)`${elapsed} % ${span}` }, ...(breaksTies ? (spec.order ?? []) : [])]
  const rank = windowed({ ...spec, order }, keyword(breaksTies ? 'row_number()' : 'dense_rank()'), INT64, false)
  return {
    ...spec,
    order: [{ expr: sql(INT64)`intDiv(${elapsed}, ${span}) * ${length} + toInt64(${rank})` }],
    byValue: true,
    frame: frame(length),
  }
}
