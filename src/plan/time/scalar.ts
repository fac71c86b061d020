import { TypedScalar } from '../value.ts'

/** A time, a length of time or a period. JavaScript's operators would compare or join their texts, so they throw. */
export abstract class TimeScalar extends TypedScalar {
  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.toString()
    throw new TypeError(
      `JavaScript's operators do not work on a ${this.constructor.name}; use methods: a.add(b), a.sub(b), a.lt(b), a.eq(b). For text, use String(a).`,
    )
  }
}
