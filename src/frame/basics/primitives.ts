// What happens when JavaScript turns a handle into a number, a key or text.
import { EVERY_KIND, frameOf, install, isDataFrame, kindOf } from '../core/handle.ts'
import { park } from '../core/traps.ts'

const MASK_TOKEN = '[a boolean mask: print it with console.log or to_string()]'

class Primitives {
  [Symbol.toPrimitive](hint: string): string {
    if (hint !== 'string') {
      const spellings = 'use methods: s.eq(5), s.gt(5), s.add(1), s.mul(2), mask.and(other), mask.not()'
      throw new TypeError(
        `JavaScript's operators do not work on a ${kindOf(this)}; ${spellings}. For text, use String(s).`,
      )
    }
    const { columns } = frameOf(this)
    // A mask is most often a key, and printing it would run a query.
    const isMask = !isDataFrame(this) && columns.length === 1 && columns[0].expr.dtype.kind === 'bool'
    return park(this, isMask ? MASK_TOKEN : this.toString())
  }
}

install(EVERY_KIND, Primitives)
