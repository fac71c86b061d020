// Works out a parsed expression by calling the same methods that a user would, so the result is as lazy as theirs.
import { IndexError, ValueError, ZeroDivisionError } from '../../plan/errors.ts'
import { scalarsOf, toScalar } from '../../plan/infer.ts'
import { asFloat, isInteger, isPlainObject, keyOf, narrowInteger, typeName } from '../../plan/scalars.ts'
import { UndefinedVariableError } from '../../plan/text/query/errors.ts'
import type { Term, Trailer } from '../../plan/text/query/parse.ts'
import { Float, TypedScalar } from '../../plan/value.ts'
import { Series } from '../basics/construct.ts'
import { isDict, isListLike } from '../core/args.ts'
import { exprOf, isDataFrame, isHandle, isSeries } from '../core/handle.ts'
import { toScalars, toVector } from '../core/inputs.ts'
import { Slice } from '../core/rows.ts'
import type { Cell } from '../core/types.ts'
import { isAccessor, memberOf } from './members.ts'
import { ELEMENTWISE } from './numpy/elementwise.ts'

/** Each look-up gives `undefined` for a name that it lacks. */
export interface Scope {
  name(name: string): unknown
  local(name: string): unknown
}

/** The method for each operator, and the one to call on the right operand when only that is a Series. */
const METHODS: Readonly<Record<string, readonly [string, string]>> = {
  '+': ['add', 'radd'],
  '-': ['sub', 'rsub'],
  '*': ['mul', 'rmul'],
  '/': ['div', 'rdiv'],
  '//': ['floordiv', 'rfloordiv'],
  '%': ['mod', 'rmod'],
  '**': ['pow', 'rpow'],
  '==': ['eq', 'eq'],
  '!=': ['ne', 'ne'],
  '<': ['lt', 'gt'],
  '<=': ['le', 'ge'],
  '>': ['gt', 'lt'],
  '>=': ['ge', 'le'],
  '&': ['and', 'and'],
  and: ['and', 'and'],
  '|': ['or', 'or'],
  or: ['or', 'or'],
  '^': ['xor', 'xor'],
}

const ON_NUMBERS: Readonly<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
}

const isNumber = (value: unknown): boolean => typeof value === 'number' || value instanceof Float

/** Two plain values. Everyday arithmetic is done here, so that `a > 60 * 60` runs no query. */
function onValues(operator: string, left: unknown, right: unknown): unknown {
  if (['/', '//', '%'].includes(operator) && isNumber(right) && Number(right) === 0)
    throw new ZeroDivisionError('division by zero')
  if (operator in ON_NUMBERS && isNumber(left) && isNumber(right)) {
    const result = ON_NUMBERS[operator](Number(left), Number(right))
    const staysWhole = isInteger(left) && isInteger(right) && operator !== '/' && Number.isInteger(result)
    if (!staysWhole) return asFloat(result)
    if (isInteger(result)) return result
  }
  const [result] = scalarsOf(
    toVector(operate(operator, Series([toScalar(left)]), toScalar(right)) as Iterable<unknown>),
  )
  return result
}

function operate(operator: string, left: Cell, right: Cell): unknown {
  const [method, reflected] = METHODS[operator]
  // A dict would be taken for keywords, and a function would be called.
  for (const side of [left, right])
    if (isDict(side) || typeof side === 'function' || isAccessor(side))
      throw new TypeError(`unsupported operand type for ${operator}: '${typeName(side)}'`)
  if (isHandle(left)) return left[method](right)
  return isHandle(right) ? right[reflected](left) : onValues(operator, left, right)
}

function unary(operator: string, value: Cell): unknown {
  if (operator === '+') return value
  if (isHandle(value)) return operator === '-' ? value.neg() : value.not()
  if (operator === '~' && typeof value === 'boolean') return !value
  if (isInteger(value)) return narrowInteger(-BigInt(value) - BigInt(operator === '~'))
  if (operator === '-' && isNumber(value)) return asFloat(-Number(value))
  if (operator === '-' && value instanceof TypedScalar) return operate('*', value, -1)
  throw new TypeError(`bad operand type for unary ${operator}: '${typeName(value)}'`)
}

function isAmong(value: Cell, options: Cell): unknown {
  const listed = typeof options === 'string' && isHandle(value) ? [options] : options
  if (isHandle(value)) return value.isin(listed)
  if (isHandle(options) && (typeof value === 'string' || Array.isArray(value))) return options.isin([value].flat())
  if (typeof value === 'string' && typeof options === 'string') return options.includes(value)
  if (!isListLike(options)) throw new TypeError(`argument of type '${typeName(options)}' is not iterable`)
  // Python looks for a number among the labels of a Series.
  return toScalars(isSeries(options) ? options.index : options).some(
    (option) => keyOf(option) === keyOf(toScalar(value)),
  )
}

/** pandas reads a number beside a column of times as the digits of a date. */
const besideTimes = (value: unknown, other: unknown): unknown =>
  isInteger(value) && isSeries(other) && exprOf(other).dtype.kind === 'datetime' ? String(value) : value

function compare(operator: string, left: unknown, right: unknown): unknown {
  const isSet = (value: unknown) => typeof value === 'string' || Array.isArray(value)
  const asksMembership = (isSet(left) && isHandle(right)) || (isHandle(left) && isSet(right))
  if (operator === 'in' || (operator === '==' && asksMembership)) return isAmong(left, right)
  if (operator === 'not in' || (operator === '!=' && asksMembership)) return unary('~', isAmong(left, right))
  return operate(operator, besideTimes(left, right), besideTimes(right, left))
}

function itemOf(owner: Cell, key: Cell): unknown {
  if (isAccessor(owner)) return key instanceof Slice ? owner.slice(key.start, key.stop, key.step) : owner.get(key)
  if (isDataFrame(owner) && !isHandle(key) && !(key instanceof Slice)) return owner.get(key)
  if (isDataFrame(owner) || isSeries(owner)) return key instanceof Slice ? owner.iloc(key) : owner.loc(key)
  if (isPlainObject(owner) && typeof key === 'string') return memberOf(owner, key)
  if (!isListLike(owner) || !isInteger(key))
    throw new TypeError(`'${typeName(owner)}' object is not subscriptable by '${typeName(key)}'`)
  const item = toScalars(owner).at(Number(key))
  if (item === undefined) throw new IndexError('list index out of range')
  return item
}

/** Outside arithmetic, nothing needs to know that a whole number was written as a float. */
export const plainValue = (value: unknown): unknown =>
  value instanceof Float ? value.value : Array.isArray(value) ? value.map(plainValue) : value

function follow(owner: unknown, trailer: Trailer, scope: Scope): unknown {
  const read = (term: Term) => plainValue(evaluate(term, scope))
  if (trailer.type === 'attribute') return memberOf(owner, trailer.name)
  if (trailer.type === 'item') return itemOf(owner, read(trailer.key))
  if (trailer.type === 'slice')
    return itemOf(owner, new Slice(...(trailer.bounds.map(read) as [unknown, unknown, number?])))
  if (typeof owner !== 'function')
    throw new TypeError(`'${isHandle(owner) ? 'Series' : typeName(owner)}' object is not callable`)
  if (trailer.keywords.some(([name]) => name === 'inplace'))
    throw new ValueError('An expression cannot change a frame in place')
  const keywords = Object.fromEntries(trailer.keywords.map(([name, term]) => [name, read(term)]))
  return owner(...trailer.args.map(read), ...(trailer.keywords.length > 0 ? [keywords] : []))
}

function calledFunction(name: string, scope: Scope): unknown {
  const found = Object.hasOwn(ELEMENTWISE, name) ? ELEMENTWISE[name as keyof typeof ELEMENTWISE] : scope.name(name)
  if (found === undefined) throw new ValueError(`"${name}" is not a supported function`)
  return found
}

function variable(type: 'name' | 'local', name: string, scope: Scope): unknown {
  const value = scope[type](name)
  if (value !== undefined) return value
  if (type === 'name' && /^[iI]nf$/.test(name)) return Number.POSITIVE_INFINITY
  throw new UndefinedVariableError(`${type === 'local' ? 'local variable' : 'name'} '${name}' is not defined`)
}

export function evaluate(term: Term, scope: Scope): unknown {
  switch (term.type) {
    case 'value':
      return term.value
    case 'name':
    case 'local':
      return variable(term.type, term.name, scope)
    case 'list':
      return term.items.map((item) => evaluate(item, scope))
    case 'unary':
      return unary(term.operator, evaluate(term.operand, scope))
    case 'operators':
      return term.steps.reduce(
        (left, [operator, right]) => operate(operator, left, evaluate(right, scope)),
        evaluate(term.first, scope),
      )
    case 'comparisons': {
      const operands = [term.first, ...term.steps.map(([, operand]) => operand)].map((operand) =>
        evaluate(operand, scope),
      )
      return term.steps
        .map(([operator], i) => compare(operator, operands[i], operands[i + 1]))
        .reduce((a, b) => operate('&', a, b))
    }
    case 'path': {
      const { first, trailers } = term
      const start =
        first.type === 'name' && trailers[0].type === 'call'
          ? calledFunction(first.name, scope)
          : evaluate(first, scope)
      return trailers.reduce((owner, trailer) => follow(owner, trailer, scope), start)
    }
  }
}
