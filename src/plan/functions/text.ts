// Values as Python writes them.
import { STR } from '../dtypes.ts'
import { sql } from '../expr.ts'
import type { Expr } from '../nodes.ts'

const text = sql(STR)

/** Python's `repr` of a float. The engine finds the same digits, but switches to exponents elsewhere. */
export function floatText(value: Expr): Expr {
  const plain = text`toString(${value})`
  const unsigned = text`toString(abs(${value}))`
  const digits = text`replaceRegexpAll(replaceAll(${unsigned}, '.', ''), '^0+|0*(e.*)?$', '')`
  const exponent = text`multiIf(position(${unsigned}, 'e') > 0, toInt64OrZero(extract(${unsigned}, 'e(.*)')), abs(${value}) >= 1, toInt64(length(${unsigned})) - 1, -toInt64(length(extract(${unsigned}, '^0[.](0*)'))) - 1)`
  const mantissa = text`concat(if(${value} < 0, '-', ''), replaceRegexpOne(${digits}, '^(.)(.)', '\\\\1.\\\\2'))`
  const scientific = text`concat(${mantissa}, if(abs(${value}) < 1, 'e-', 'e+'), replaceRegexpOne(toString(abs(${exponent})), '^(.)$', '0\\\\1'))`
  return text`multiIf(isFinite(${value}) AND ${value} != 0 AND (abs(${value}) >= 1e16 OR abs(${value}) < 1e-4), ${scientific}, isFinite(${value}) AND ${value} = floor(${value}), concat(${plain}, '.0'), ${plain})`
}

export function boolText(value: Expr): Expr {
  return text`['False', 'True'][toUInt8(${value}) + 1]`
}

/** Text without the spaces that Python's `int` and `float` allow around a number. */
export function trimmed(value: Expr): Expr {
  return text`trimBoth(${value}, ' \\t\\n\\r')`
}
