// Arithmetic and comparison on single times, lengths of time, periods and offsets.
import { IncompatibleFrequency, ZeroDivisionError } from '../../plan/errors.ts'
import { constantOf, literal, operand } from '../../plan/expr.ts'
import { toScalar, toUser } from '../../plan/infer.ts'
import { compareScalars, typeName } from '../../plan/scalars.ts'
import { inCommonUnit, timeArithmetic } from '../../plan/time/arithmetic.ts'
import { NANOS } from '../../plan/time/calendar.ts'
import { CalendarDate, TimeOfDay } from '../../plan/time/dates.ts'
import { Offset } from '../../plan/time/offsets.ts'
import { Period } from '../../plan/time/period.ts'
import { TimeScalar } from '../../plan/time/scalar.ts'
import { Timedelta } from '../../plan/time/timedelta.ts'
import { Timestamp } from '../../plan/time/timestamp.ts'
import { Float, type Scalar } from '../../plan/value.ts'
import { isHandle } from '../core/handle.ts'
import type { Cell, Series, Value } from '../core/types.ts'
import { installOnValues } from './holders.ts'

const SYMBOLS = { add: '+', sub: '-', mul: '*', div: '/', floordiv: '//', mod: '%' } as const
type Operator = keyof typeof SYMBOLS

/** The products and quotients of a length of time, which go through floats. */
function scaled(length: Timedelta, operator: Operator, other: Scalar): unknown {
  if (other instanceof Timedelta) {
    if (other.ticks === 0n && operator !== 'mul')
      throw new ZeroDivisionError(operator === 'div' ? 'float division by zero' : 'integer division or modulo by zero')
    const [x, y] = inCommonUnit(length, other)
    return operator === 'div' ? Number(x.ticks) / Number(y.ticks) : undefined
  }
  if (typeof other !== 'number' && typeof other !== 'bigint' && !(other instanceof Float)) return undefined
  const factor = Number(other)
  if (factor === 0 && operator !== 'mul') throw new ZeroDivisionError('division by zero')
  const exact = operator === 'mul' ? Number(length.ticks) * factor : Number(length.ticks) / factor
  const ticks =
    operator === 'mul' && Number.isInteger(factor)
      ? length.ticks * BigInt(factor)
      : BigInt(operator === 'floordiv' ? Math.floor(exact) : Math.trunc(exact))
  return operator === 'mod' ? undefined : Timedelta.fromNanos(ticks * NANOS[length.unit], length.unit)
}

function calculate(self: TimeScalar, operator: Operator, given: unknown): Cell {
  if (isHandle(given)) return (given as Series)[`r${operator}`](self)
  const other = toScalar(given)
  if (other === null) return null
  const product =
    self instanceof Timedelta && operator !== 'add' && operator !== 'sub' ? scaled(self, operator, other) : undefined
  if (product !== undefined) return product
  const refused = () =>
    new TypeError(`unsupported operand type(s) for ${SYMBOLS[operator]}: '${typeName(self)}' and '${typeName(other)}'`)
  if (self instanceof Timestamp && (operator === 'add' ? other instanceof Timestamp : operator !== 'sub'))
    throw refused()
  const result = timeArithmetic(SYMBOLS[operator], literal(self), operand(other))
  const value = result && constantOf(result)
  if (value === undefined) throw refused()
  return toUser(value)
}

const REFLECTED = { eq: 'eq', ne: 'ne', lt: 'gt', le: 'ge', gt: 'lt', ge: 'le' } as const
const SIGNS = { lt: '<', le: '<=', gt: '>', ge: '>=' } as const

function compared(self: TimeScalar, name: keyof typeof REFLECTED, given: unknown): Cell {
  if (isHandle(given)) return (given as Series)[REFLECTED[name]](self)
  const other = toScalar(given)
  if (other instanceof TimeScalar && other.family === self.family) {
    const order = compareScalars(self, other)
    return { eq: order === 0, ne: order !== 0, lt: order < 0, le: order <= 0, gt: order > 0, ge: order >= 0 }[name]
  }
  if (other === null || name === 'eq' || name === 'ne') return name === 'ne'
  if (self instanceof Timestamp && other instanceof Timestamp)
    throw new TypeError('Cannot compare tz-naive and tz-aware timestamps')
  if (self instanceof Period && other instanceof Period)
    throw new IncompatibleFrequency(`Input has different freq=${other.kind.code} from Period(freq=${self.kind.code})`)
  throw new TypeError(
    `'${SIGNS[name]}' not supported between instances of '${typeName(self)}' and '${typeName(other)}'`,
  )
}

abstract class Operators {
  /** Python's `self + other`. */
  add(this: TimeScalar, other: Value): Cell {
    return calculate(this, 'add', other)
  }

  /** Python's `self - other`. */
  sub(this: TimeScalar, other: Value): Cell {
    return calculate(this, 'sub', other)
  }

  /** Python's `self * other`. */
  mul(this: TimeScalar, other: Value): Cell {
    return calculate(this, 'mul', other)
  }

  /** Python's `self / other`. */
  div(this: TimeScalar, other: Value): Cell {
    return calculate(this, 'div', other)
  }

  /** The same as `div`. */
  truediv(this: TimeScalar, other: Value): Cell {
    return calculate(this, 'div', other)
  }

  /** Python's `self // other`. */
  floordiv(this: TimeScalar, other: Value): Cell {
    return calculate(this, 'floordiv', other)
  }

  /** Python's `self % other`. */
  mod(this: TimeScalar, other: Value): Cell {
    return calculate(this, 'mod', other)
  }

  /** Python's `-self`. */
  neg(this: TimeScalar): Cell {
    return calculate(this, 'mul', -1)
  }

  /** Python's `self == other`. */
  eq(this: TimeScalar, other: Value): Cell {
    return compared(this, 'eq', other)
  }

  /** Python's `self != other`. */
  ne(this: TimeScalar, other: Value): Cell {
    return compared(this, 'ne', other)
  }

  /** Python's `self < other`. */
  lt(this: TimeScalar, other: Value): Cell {
    return compared(this, 'lt', other)
  }

  /** Python's `self <= other`. */
  le(this: TimeScalar, other: Value): Cell {
    return compared(this, 'le', other)
  }

  /** Python's `self > other`. */
  gt(this: TimeScalar, other: Value): Cell {
    return compared(this, 'gt', other)
  }

  /** Python's `self >= other`. */
  ge(this: TimeScalar, other: Value): Cell {
    return compared(this, 'ge', other)
  }
}

declare module '../../plan/time/scalar.ts' {
  interface TimeScalar extends Operators {}
}

for (const target of [Timestamp, Timedelta, Period, Offset, CalendarDate, TimeOfDay]) installOnValues(target, Operators)
