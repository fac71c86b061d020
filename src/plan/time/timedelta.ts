import { timedeltaOf } from '../dtypes.ts'
import { OutOfBoundsTimedelta, ValueError } from '../errors.ts'
import type { DType, TimeUnit } from '../value.ts'
import { countOf, NANOS, partOf, type Span, unitFor } from './calendar.ts'
import { TimeScalar } from './scalar.ts'
import { lengthText } from './text.ts'

const SPELLINGS: Readonly<Record<Span, string>> = {
  W: 'w',
  D: 'd day days',
  h: 'h hr hour hours',
  min: 'm min minute minutes',
  s: 's sec second seconds',
  ms: 'ms milli millis millisecond milliseconds',
  us: 'us µs micro micros microsecond microseconds',
  ns: 'ns nano nanos nanosecond nanoseconds',
}

/** Nanoseconds in each unit, by its names in lower case. */
export const UNIT_NANOS: ReadonlyMap<string, bigint> = new Map(
  Object.entries(SPELLINGS).flatMap(([span, names]) =>
    names.split(' ').map((name) => [name, NANOS[span as Span]] as const),
  ),
)

export function nanosOfUnit(unit: string): bigint {
  if (['M', 'Y', 'y'].includes(unit))
    throw new ValueError("Units 'M', 'Y' and 'y' do not represent unambiguous timedelta values and are not supported.")
  const nanos = UNIT_NANOS.get(String(unit).toLowerCase())
  if (!nanos) throw new ValueError(`invalid unit abbreviation: ${unit}`)
  return nanos
}

/** A decimal number of units, to the nearest nanosecond. */
function scaled(decimal: string, nanos: bigint): bigint {
  const [whole, fraction = ''] = decimal.split('.')
  const scale = 10n ** BigInt(fraction.length)
  return (BigInt(whole + fraction) * nanos * 2n + scale) / (2n * scale)
}

const MAX_TEXT = 200
const AMOUNT = /(\d+\.?\d*|\.\d+)([a-zµ]+)/gi
export const ISO_DURATION = /^-?P(\d+W)?(\d+D)?(T(\d+H)?(\d+M)?([\d.]+S)?)?$/
/** How pandas writes a negative length in that form: only the days have the sign. */
export const NEGATIVE_DAYS = /^P(-\d+)DT(\d+)H(\d+)M([\d.]+)S$/

/** A length of time. */
export class Timedelta extends TimeScalar {
  constructor(
    readonly ticks: bigint,
    readonly unit: TimeUnit,
  ) {
    super()
  }

  /** In microseconds, unless it needs nanoseconds or `least` asks for another unit. */
  static fromNanos(nanos: bigint, least: TimeUnit = 'us'): Timedelta {
    const unit = unitFor(nanos, least)
    const ticks = nanos / NANOS[unit]
    if (BigInt.asIntN(64, ticks) !== ticks)
      throw new OutOfBoundsTimedelta(`${nanos} nanoseconds overflow unit '${unit}'`)
    return new Timedelta(ticks, unit)
  }

  /** Reads amounts with units, a clock, or an ISO 8601 duration: '1h 30min', '2 days 01:00:00', 'P1DT2H'. */
  static parse(given: string): Timedelta {
    if (given.length > MAX_TEXT) throw new ValueError(`Text of ${given.length} characters is too long for a timedelta`)
    const plain = ISO_DURATION.test(given)
      ? given.replace(/[PT]/g, '').toLowerCase()
      : given.replace(NEGATIVE_DAYS, '$1 days $2:$3:$4')
    const text = plain.replace(/[\s,+]/g, '')
    if (text.lastIndexOf('-') > 0) throw new ValueError('only leading negative signs are allowed')
    const sign = text[0] === '-' ? -1n : 1n
    let amounts = 0n
    let isFine = /\.\d{7}/.test(text)
    const rest = text.replace('-', '').replace(AMOUNT, (_, decimal, unit) => {
      amounts += scaled(decimal, nanosOfUnit(unit))
      isFine ||= nanosOfUnit(unit) === 1n
      return ''
    })
    const hasAmounts = rest.length < text.replace('-', '').length
    const clock = /^(\d+):(\d+):(\d+\.?\d*)$/.exec(rest)
    if (clock) {
      const time = scaled(clock[1], NANOS.h) + scaled(clock[2], NANOS.min) + scaled(clock[3], NANOS.s)
      // In '-1 days +02:00:00' the sign is only that of the days.
      return Timedelta.fromNanos(hasAmounts ? sign * amounts + time : sign * time, isFine ? 'ns' : 'us')
    }
    if (hasAmounts && rest === '') return Timedelta.fromNanos(sign * amounts, isFine ? 'ns' : 'us')
    if (rest.includes(':')) throw new ValueError('expected hh:mm:ss format')
    if (!/^\d+$/.test(rest))
      throw new ValueError(/\d/.test(rest) ? 'no units specified' : 'unit abbreviation w/o a number')
    if (hasAmounts) throw new ValueError('have leftover units')
    return Timedelta.fromNanos(sign * BigInt(rest), 'ns')
  }

  get dtype(): DType {
    return timedeltaOf(this.unit)
  }

  get stored(): bigint {
    return this.ticks
  }

  override get family(): string {
    return 'timedelta'
  }

  /** Nanoseconds. */
  override get rank(): bigint {
    return this.ticks * NANOS[this.unit]
  }

  toString(): string {
    return lengthText(this) as string
  }

  repr(): string {
    return `Timedelta('${this}')`
  }

  /** An ISO 8601 duration. */
  override toJSON(): string {
    const fraction = `.${String(partOf('ns', 's', this)).padStart(9, '0')}`.replace(/\.?0*$/, '')
    const [hours, minutes, seconds] = [partOf('h', 'D', this), partOf('min', 'h', this), partOf('s', 'min', this)]
    return `P${countOf('D', this)}DT${hours}H${minutes}M${seconds}${fraction}S`
  }
}
