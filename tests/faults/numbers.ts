import '../../src/index.ts'
import { wrapFrame } from '../../src/frame/core/handle.ts'
import { INT64, STR } from '../../src/plan/dtypes.ts'
import { sql } from '../../src/plan/expr.ts'
import { frameOver } from '../../src/plan/frame.ts'
import { inKeyOrder, numbers } from '../../src/plan/relation.ts'

/** Any number of rows that take no memory: `n` counts them, and `s` is text that never repeats. */
export function generated(count) {
  const relation = numbers(count)
  const [n] = relation.key
  const columns = [
    { label: 'n', expr: sql(INT64)`toInt64(${n})` },
    { label: 's', expr: sql(STR)`toString(cityHash64(${n}))` },
  ]
  return wrapFrame(frameOver(inKeyOrder(relation), columns))
}
