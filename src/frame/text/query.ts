// `query` and `eval`.
import { KeyError, ValueError } from '../../plan/errors.ts'
import { type Frame, seriesOver } from '../../plan/frame.ts'
import { repr, typeName } from '../../plan/scalars.ts'
import { parseStatements, type Statement } from '../../plan/text/query/parse.ts'
import { columnIndex } from '../basics/attributes.ts'
import { assignColumn, selectLabel } from '../basics/columns.ts'
import { type Args, entriesOf, named, oneOf, refuse, required } from '../core/args.ts'
import { frameOf, install, isDataFrame, repoint, wrapFrame, wrapIndex, wrapSeries } from '../core/handle.ts'
import { findColumns, spelledLabel } from '../core/labels.ts'
import { exported } from '../core/surface.ts'
import type { Cell, DataFrame, Dict, Inplace } from '../core/types.ts'
import { evaluate, plainValue, type Scope } from './evaluate.ts'

interface ExpressionOptions extends Inplace {
  expr?: string
  /** The values of `@name`. JavaScript lets no function see its caller's variables. */
  local_dict?: Dict<unknown> | null
  global_dict?: Dict<unknown> | null
  /** More names, tried before the columns. */
  resolvers?: readonly Dict<unknown>[] | null
  /** With `'python'`, `&` and `|` bind more tightly than comparisons. */
  parser?: 'pandas' | 'python'
  /** Either way, ClickHouse does the work. */
  engine?: 'python' | 'numexpr' | null
}

interface Program {
  readonly statements: readonly Statement[]
  readonly resolve: Scope['name']
  readonly local: Scope['local']
}

/** Looks a name up in the first dict that has it. */
function finder(dicts: readonly (Dict<unknown> | null | undefined)[]): (name: string) => unknown {
  const all = new Map(dicts.toReversed().flatMap((dict) => entriesOf(dict ?? {})))
  return (name) => (all.has(name) ? (all.get(name) ?? null) : undefined)
}

function readProgram(options: ExpressionOptions): Program {
  const { expr, local_dict, global_dict, resolvers, parser = 'pandas', engine, ...rest } = options
  refuse(rest)
  if (typeof required(expr, 'expr') !== 'string')
    throw new ValueError(`expr must be a string to be evaluated, <class '${typeName(expr)}'> given`)
  oneOf(
    engine ?? 'python',
    ['python', 'numexpr'],
    `Invalid engine '${engine}' passed, valid engines are ['numexpr', 'python']`,
  )
  oneOf(parser, ['pandas', 'python'], `Invalid parser '${parser}' passed, valid parsers are ['python', 'pandas']`)
  return {
    statements: parseStatements(expr as string, parser === 'pandas'),
    resolve: finder(resolvers ?? []),
    local: finder([local_dict, global_dict]),
  }
}

/** A column, a level of the index, or a whole axis. */
function partOf(frame: Frame, name: string): unknown {
  const label =
    findColumns(frame, name).length > 0
      ? name
      : spelledLabel(
          name,
          frame.columns.map((column) => column.label),
        )
  if (findColumns(frame, label).length > 0) return selectLabel(frame, label)
  const { index } = frame
  const level = index.find(
    ({ label: own }, i) =>
      own === name || (own === null && name === `ilevel_${i}`) || (name === 'index' && index.length === 1),
  )
  if (level) return wrapSeries(seriesOver(frame, level.expr, level.label))
  if (name === 'index') return wrapIndex(frame.rows, index)
  return name === 'columns' ? columnIndex(frame).to_series() : undefined
}

/** The value of an expression, or the target with the columns that the statements assign. */
function run(
  { statements, local }: Program,
  target: Frame | undefined,
  lookUp: (name: string, latest?: Frame) => unknown,
): Cell {
  let latest = target
  const scope = { name: (name: string) => lookUp(name, latest), local }
  for (const { target: label, term } of statements) {
    if (label === undefined) return plainValue(evaluate(term, scope))
    if (!latest) throw new ValueError('cannot assign without a target object')
    latest = frameOf(wrapFrame(assignColumn(latest, label, evaluate(term, scope))))
  }
  return wrapFrame(latest as Frame)
}

/** With `inplace`, the result of an assignment takes the place of the target. */
function finish(program: Program, target: unknown, inplace: unknown, result: () => Cell): Cell {
  if (!inplace) return result()
  if (program.statements[0].target === undefined)
    throw new ValueError('Cannot operate inplace if there is no assignment')
  repoint(target, frameOf(result()))
  return null
}

function firstKnown(name: string, ...lookUps: ((name: string) => unknown)[]): unknown {
  for (const lookUp of lookUps) {
    const value = lookUp(name)
    if (value !== undefined) return value
  }
  return undefined
}

class Expressions {
  /** The rows where an expression holds: `df.query('status == 200 and amount > @min', { local_dict: { min } })`. */
  query(...args: Args<ExpressionOptions, ['expr']>): this {
    const program = readProgram(named(args, ['expr']))
    const frame = frameOf(this)
    const mask = run(program, undefined, (name) => firstKnown(name, program.resolve, () => partOf(frame, name)))
    if (typeof mask === 'boolean')
      throw new KeyError(repr(`${repr(mask)}: boolean label can not be used without a boolean index`))
    const self = this as Cell
    return isDataFrame(mask) ? self.where(mask) : self.loc(mask)
  }

  /** The value of an expression over the columns. Lines such as `total = price * qty` give the frame with those columns. */
  eval(...args: Args<ExpressionOptions, ['expr']>): Cell {
    const { inplace, ...options } = named(args, ['expr'])
    const program = readProgram(options)
    const lookUp = (name: string, latest?: Frame) =>
      firstKnown(name, program.resolve, () => partOf(latest as Frame, name))
    return finish(program, this, inplace, () => run(program, frameOf(this), lookUp))
  }
}

/** The value of an expression over the variables in `local_dict`. An assignment needs a `target` frame. */
export const evalExpression = exported(
  'eval',
  (...args: Args<ExpressionOptions & { target?: DataFrame | null }, ['expr']>): Cell => {
    const { inplace, target, ...options } = named(args, ['expr'])
    const program = readProgram(options)
    const start = target ? frameOf(target) : undefined
    const isAssigned = (name: string) => program.statements.some((statement) => statement.target === name)
    const assigned = (name: string, latest?: Frame) =>
      latest && latest !== start && isAssigned(name) ? partOf(latest, name) : undefined
    const lookUp = (name: string, latest?: Frame) =>
      firstKnown(name, () => assigned(name, latest), program.resolve, program.local)
    return finish(program, target, inplace, () => run(program, start, lookUp))
  },
)

declare module '../core/types.ts' {
  interface DataFrameApi extends Expressions {}
}

install(['DataFrame'], Expressions, { inplace: ['query'] })
