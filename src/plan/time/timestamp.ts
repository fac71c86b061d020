import { datetimeOf, UNIT_DIGITS } from '../dtypes.ts'
import { ValueError } from '../errors.ts'
import { type DType, type TimeUnit, TypedScalar } from '../value.ts'

/** A point in time. */
export class Timestamp extends TypedScalar {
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

  /** Reads text. A time with no offset of its own is taken to be in `tz`. */
  static parse(text: string, tz?: string): Timestamp {
    const millis = Date.parse(text.length > 10 ? `${text.replace(' ', 'T')}Z` : text)
    if (Number.isNaN(millis)) throw new ValueError(`Unknown datetime string format, unable to parse: ${text}`)
    return new Timestamp(BigInt(millis) * 1000n, 'us', tz)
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
    return this.ticks * 10n ** BigInt(9 - UNIT_DIGITS[this.unit])
  }

  toString(): string {
    return new Date(Number(this.rank / 1_000_000n)).toISOString().slice(0, 19).replace('T', ' ')
  }

  repr(): string {
    return `Timestamp('${this}')`
  }
}
