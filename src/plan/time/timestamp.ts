import { datetimeOf } from '../dtypes.ts'
import { OutOfBoundsDatetime } from '../errors.ts'
import type { DType, TimeUnit } from '../value.ts'
import { countOf, NANOS, per } from './calendar.ts'
import type { DateOrder } from './guess.ts'
import { type ReadTime, readTime, wallNow } from './read.ts'
import { TimeScalar } from './scalar.ts'
import { clockText, offsetText } from './text.ts'
import { fixedZone, localized, offsetAt, wallOf } from './zones.ts'

/** A point in time. */
export class Timestamp extends TimeScalar {
  /** `ticks` counts `unit`s since 1970 in UTC. */
  constructor(
    readonly ticks: bigint,
    readonly unit: TimeUnit,
    readonly tz?: string,
  ) {
    super()
  }

  static fromDate(date: Date): Timestamp {
    return new Timestamp(BigInt(date.getTime()) * 1000n, 'us')
  }

  /** The present moment, in a zone or else on this machine's clock. */
  static now(tz?: string): Timestamp {
    return new Timestamp(tz ? BigInt(Date.now()) * 1000n : wallNow(), 'us', tz)
  }

  /** Reads text. A time with no offset of its own is taken to be in `tz`. */
  static parse(text: string, tz?: string, order?: DateOrder): Timestamp {
    return text === 'now' || text === 'today' ? Timestamp.now(tz) : Timestamp.fromRead(readTime(text, order), tz)
  }

  static fromRead({ wall, unit, offset }: ReadTime, tz?: string): Timestamp {
    const ticks =
      offset === undefined ? (localized({ ticks: wall, unit }, tz).ticks as bigint) : wall - offset * per('s', unit)
    if (BigInt.asIntN(64, ticks) !== ticks)
      throw new OutOfBoundsDatetime(`Out of bounds nanosecond timestamp: ${clockText({ ticks: wall, unit }, ' ', 's')}`)
    return new Timestamp(ticks, unit, tz ?? (offset === undefined ? undefined : fixedZone(offset)))
  }

  get dtype(): DType {
    return datetimeOf(this.unit, this.tz)
  }

  get stored(): bigint {
    return this.ticks
  }

  override get family(): string {
    return this.tz ? 'aware' : 'naive'
  }

  /** Nanoseconds since 1970. */
  override get rank(): bigint {
    return this.ticks * NANOS[this.unit]
  }

  #text(separator: string, offsetSeparator: string): string {
    const offset = this.tz ? offsetText(offsetAt(countOf('s', this), this.tz), offsetSeparator) : ''
    return `${clockText(wallOf(this), separator)}${offset}`
  }

  toString(): string {
    return this.#text(' ', ':')
  }

  repr(): string {
    return `Timestamp('${this.#text(' ', '')}'${this.tz ? `, tz='${this.tz}'` : ''})`
  }

  /** ISO 8601 text. */
  override toJSON(): string {
    return this.#text('T', ':')
  }
}
