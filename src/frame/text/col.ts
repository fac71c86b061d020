// `pd.col`: a chain of calls on a column, kept until it is given a frame.
import { isDataFrame } from '../core/handle.ts'
import { exported } from '../core/surface.ts'
import type { Cell, DataFrame, Key } from '../core/types.ts'

/** A function of a frame that also has every member of a Series. */
export type ColumnExpression = ((frame: DataFrame) => Cell) & { readonly [member: string]: Cell }

const expressions = new WeakSet<object>()

const holdsExpression = (value: unknown): boolean =>
  Array.isArray(value) ? value.some(holdsExpression) : expressions.has(value as object)

function evaluated(value: Cell, frame: DataFrame): Cell {
  if (!holdsExpression(value)) return value
  return Array.isArray(value) ? value.map((item) => evaluated(item, frame)) : value(frame)
}

function expression(evaluate: (frame: DataFrame) => Cell, member?: string): ColumnExpression {
  const result = new Proxy(evaluate, {
    get(_, name) {
      if (name === Symbol.toPrimitive)
        return () => {
          throw new TypeError('pd.col() needs a frame: use it in df.assign() or df.loc(), with methods such as .gt()')
        }
      if (typeof name === 'symbol' || name === 'then') return undefined
      return expression((frame) => evaluate(frame)[name], name)
    },
    // Called on its owner, it is a method. Called by itself, it is being given the frame.
    apply(_, owner, args) {
      if (member && expressions.has(owner))
        return expression((frame) => owner(frame)[member](...evaluated(args, frame)))
      if (!isDataFrame(args[0])) throw new TypeError('pd.col() can only be evaluated on a DataFrame')
      return evaluate(args[0])
    },
  })
  expressions.add(result)
  return result as ColumnExpression
}

/** Lets a function take `pd.col` expressions, and then give one. */
export function takingExpressions<Call extends (...args: Cell[]) => Cell>(call: Call): Call {
  const lifted = (...args: unknown[]) =>
    holdsExpression(args) ? expression((frame) => call(...evaluated(args, frame))) : call(...args)
  return Object.defineProperties(lifted, { name: { value: call.name }, length: { value: call.length } }) as Call
}

/** A column of whichever frame `assign` or `loc` is called on, as in `df.assign({ b: pd.col('a').mul(2) })`. */
export const col = exported('col', (name: Key): ColumnExpression => expression((frame) => frame.get(name)))
