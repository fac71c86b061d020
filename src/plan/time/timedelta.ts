import { timedeltaOf, UNIT_DIGITS } from '../dtypes.ts'
import { ValueError } from '../errors.ts'
import { type DType, type TimeUnit, TypedScalar } from '../value.ts'

/** A length of time. */
export class Timedelta extends TypedScalar {
  constructor(
    readonly ticks: bigint,
    readonly unit: TimeUnit,
  ) {
    super()
  }

  static parse(text: string): Timedelta {
    const days = /^(-?\d+) days?$/.exec(text)
    if (!days) throw new ValueError(`Could not read ${text} as a timedelta`)
    return new Timedelta(BigInt(days[1]) * 86_400_000_000n, 'us')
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
    return this.ticks * 10n ** BigInt(9 - UNIT_DIGITS[this.unit])
  }

  toString(): string {
    return `${this.rank / 86_400_000_000_000n} days`
  }

  repr(): string {
    return `Timedelta('${this}')`
  }
}
