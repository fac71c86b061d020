import { ValueError } from '../errors.ts'

export class OutOfBoundsDatetime extends ValueError {}
export class OutOfBoundsTimedelta extends ValueError {}
export class NullFrequencyError extends ValueError {}

export class IncompatibleFrequency extends TypeError {
  override readonly name = 'IncompatibleFrequency'
}
