// Intervals as users make them, one at a time or as an Index.
import { FLOAT64 } from '../../plan/dtypes.ts'
import { AttributeError, ValueError } from '../../plan/errors.ts'
import { frameOfVectors } from '../../plan/frame.ts'
import { inferVector, toScalar, vectorOf } from '../../plan/infer.ts'
import { type Closed, Interval as IntervalValue, intervalOf } from '../../plan/interval.ts'
import { compareScalars } from '../../plan/scalars.ts'
import type { Vector } from '../../plan/value.ts'
import { type Args, named, oneOf, refuse, required } from '../core/args.ts'
import { install, isIndex, wrapIndex } from '../core/handle.ts'
import { toVector } from '../core/inputs.ts'
import { callable, exported } from '../core/surface.ts'
import type { Index, Key, Value } from '../core/types.ts'

const closedSide = (closed: Closed = 'right'): Closed =>
  oneOf(closed, ['right', 'left', 'both', 'neither'], `invalid option for 'closed': ${closed}`)

const BACKWARDS = 'left side of interval must be <= right side'
const isBackwards = ({ left, right }: IntervalValue): boolean => compareScalars(left, right) > 0

export type Interval = IntervalValue
/** A range between two numbers or times. */
export const Interval = callable(
  'Interval',
  IntervalValue.prototype,
  (...args: Args<{ left?: Value; right?: Value; closed?: Closed }, ['left', 'right', 'closed']>) => {
    const { left, right, closed, ...rest } = named(args, ['left', 'right', 'closed'])
    refuse(rest)
    const ends = inferVector([required(left, 'left'), required(right, 'right')])
    const interval = new IntervalValue(ends.get(0), ends.get(1), closedSide(closed), ends.dtype)
    if (isBackwards(interval)) throw new ValueError(BACKWARDS)
    return interval
  },
)

type Options = Args<{ closed?: Closed; name?: Key }, ['closed', 'name']>

function indexOfVector(vector: Vector, name?: Key): Index {
  const { rows, columns } = frameOfVectors([{ label: toScalar(name), vector }])
  return wrapIndex(rows, columns)
}

/** Each end with the next, going `stride` ends at a time. */
function paired(ends: Vector, stride: 1 | 2, args: Options): Index {
  const { closed, name, ...rest } = named(args, ['closed', 'name'])
  refuse(rest)
  const side = closedSide(closed)
  const length = stride === 1 ? ends.length - 1 : ends.length / 2
  const intervals = Array.from(
    { length },
    (_, i) => new IntervalValue(ends.get(i * stride), ends.get(i * stride + 1), side, ends.dtype),
  )
  const at = intervals.findIndex(isBackwards)
  if (at >= 0) {
    const { left, right } = intervals[at]
    throw new ValueError(`${BACKWARDS}; offending intervals (position: interval): ${at}: (${left}, ${right})`)
  }
  return indexOfVector(vectorOf(intervals, intervalOf(ends.dtype, side)), name)
}

export const isIntervalIndex = (value: unknown): value is Index => isIndex(value) && value.dtype.startsWith('interval[')

/** Makes an Index of intervals, which `cut` takes as its bins. */
export const IntervalIndex = {
  /** From edges, each interval starting where the one before ends. */
  from_breaks: exported('IntervalIndex.from_breaks', (breaks: Iterable<Value>, ...args: Options) =>
    paired(toVector(breaks), 1, args),
  ),
  /** From pairs of ends. */
  from_tuples: exported('IntervalIndex.from_tuples', (data: Iterable<readonly Value[]>, ...args: Options) => {
    const pairs = [...data]
    if (pairs.some((pair) => pair.length !== 2))
      throw new ValueError('IntervalIndex.from_tuples requires tuples of length 2')
    return paired(toVector(pairs.flat()), 2, args)
  }),
  [Symbol.hasInstance]: isIntervalIndex,
}

function intervalsIn(index: Index, member: string): IntervalValue[] {
  if (!isIntervalIndex(index)) throw new AttributeError(`'Index' object has no attribute '${member}'`)
  return index.tolist()
}

function endsOf(index: Index, side: 'left' | 'right'): Index {
  const ends = intervalsIn(index, side).map((interval) => interval?.[side] ?? null)
  const isFloat = index.dtype.startsWith('interval[float')
  return indexOfVector(vectorOf(ends, isFloat ? FLOAT64 : undefined))
}

class IntervalEnds {
  /** The left end of each interval. */
  get left(): Index {
    return endsOf(this as unknown as Index, 'left')
  }

  /** The right end of each interval. */
  get right(): Index {
    return endsOf(this as unknown as Index, 'right')
  }

  /** The middle of each interval. */
  get mid(): Index {
    const [left, right] = [this.left, this.right]
    return /^(int|uint|float)/.test(left.dtype) ? left.add(right).mul(0.5) : left.add(right.sub(left).div(2))
  }
}

declare module '../core/types.ts' {
  interface IndexApi extends IntervalEnds {}
}

install(['Index'], IntervalEnds)
