// Replacing values by value or by pattern.

import { objectOf } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { deferred, operand, retyped } from '../../plan/expr.ts'
import { type Frame, mapColumns } from '../../plan/frame.ts'
import { isMissing, isTrue, onlyWhere } from '../../plan/functions/logic.ts'
import { hasTag, payload } from '../../plan/functions/mixed.ts'
import { replaced } from '../../plan/functions/replace.ts'
import { asLabelOf, toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isMissingValue, isPlainObject, typeName } from '../../plan/scalars.ts'
import { parsePattern } from '../../plan/text/regex/parse.ts'
import type { DType } from '../../plan/value.ts'
import { probeOf } from '../core/align.ts'
import { type Args, currentCall, entriesOf, isDict, isListLike, named, refuse } from '../core/args.ts'
import { frameOf, install, isDataFrame, isSeries, like, NDFRAME } from '../core/handle.ts'
import { byColumnLabel } from '../core/pairs.ts'
import type { Dict, Inplace, Series, Value } from '../core/types.ts'
import { regexReplace, regexSearch } from '../text/regex.ts'
import { substituted, valuePairs } from './mapping.ts'

type Olds = Value | readonly Value[] | Dict<unknown> | Series

interface ReplaceOptions extends Inplace {
  /** A value, a list, a dict of old and new values, or for a DataFrame any of them by column. */
  to_replace?: Olds
  value?: Value | readonly Value[] | Dict
  /** Reads the old values as patterns, or gives the patterns. */
  regex?: boolean | Olds
}

type Rule = readonly [old: unknown, fresh: unknown]

function rulesOf(olds: unknown, fresh: unknown, dtype: DType): Rule[] {
  if (isDict(olds) || isSeries(olds)) return olds instanceof Map ? [...olds] : [...valuePairs(olds, dtype)]
  if (fresh === undefined)
    throw new ValueError(
      `${currentCall.name} must specify either 'value', a dict-like 'to_replace', or dict-like 'regex'.`,
    )
  const list = isListLike(olds) ? [...olds] : [olds]
  if (!isListLike(fresh)) return list.map((old) => [old, fresh])
  if (!isListLike(olds)) throw new TypeError(`Invalid "to_replace" type: '${typeName(olds)}'`)
  const news = [...fresh]
  if (news.length !== list.length)
    throw new ValueError(`Replacement lists must match in length. Expecting ${list.length} got ${news.length} `)
  return list.map((old, i) => [old, news[i]])
}

/** A text replacement changes the match; any other value takes the place of the whole cell. */
function byPattern(frame: Frame, original: Expr, current: Expr, [old, fresh]: Rule): Expr {
  const textOf = (expr: Expr) => (expr.dtype.kind === 'mixed' ? onlyWhere(hasTag(expr, 's'), payload(expr)) : expr)
  const pattern = parsePattern(old as string | RegExp)
  const matches = isTrue(regexSearch(frame.rows, textOf(original), pattern))
  const value =
    typeof fresh === 'string' ? regexReplace(frame.rows, textOf(current), pattern, fresh) : operand(toScalar(fresh))
  return replaced(current, matches, value, probeOf(frame))
}

function replaceIn(frame: Frame, expr: Expr, rules: readonly Rule[], usesPatterns: boolean): Expr {
  const isPattern = ([old]: Rule) => old instanceof RegExp || (usesPatterns && typeof old === 'string')
  const pairs = rules
    .filter((rule) => !isPattern(rule))
    .map(([old, fresh]) => [asLabelOf(toScalar(old), expr.dtype), asLabelOf(toScalar(fresh), expr.dtype)] as const)
  // Booleans and numbers do not stand for each other here.
  const isOfKind = ([old]: (typeof pairs)[number]) =>
    old === null || expr.dtype.kind === 'mixed' || (typeof old === 'boolean') === (expr.dtype.kind === 'bool')
  const plain = substituted(frame, expr, pairs.filter(isOfKind).reverse())
  // Replacing gaps by None asks for gaps that read as null, which only an `object` column of numbers can hold.
  if (expr.dtype.kind === 'float' && rules.some(([old, fresh]) => isMissingValue(old) && fresh === null))
    return deferred(
      () => (probeOf(frame)(isMissing(expr)) ? retyped(plain, objectOf(plain.dtype, 'None')) : plain),
      plain.weight,
    )
  if (expr.dtype.kind !== 'str' && expr.dtype.kind !== 'mixed') return plain
  return rules.filter(isPattern).reduce((current, rule) => byPattern(frame, expr, current, rule), plain)
}

class Replacing {
  /** Replaces values, or with `regex` the parts of text that match. */
  replace(...args: Args<ReplaceOptions, ['to_replace', 'value']>): this {
    const isKeywords = isPlainObject(args[0]) && ('to_replace' in args[0] || 'regex' in args[0])
    const { to_replace, value, regex = false, ...rest } = named(args, ['to_replace', 'value'], !isKeywords)
    refuse(rest)
    if (typeof regex !== 'boolean' && to_replace !== undefined)
      throw new ValueError("'to_replace' must be 'None' if 'regex' is not a bool")
    const frame = frameOf(this)
    const olds = typeof regex === 'boolean' ? to_replace : regex
    const isMapping = (given: unknown): given is Dict<unknown> => isDict(given) || isSeries(given)
    if (!isDataFrame(this) && isMapping(olds) && value !== undefined)
      throw new ValueError('Series.replace cannot use dict-like to_replace and non-None value')
    const isNested = isDict(olds) && entriesOf(olds).some(([, inner]) => isDict(inner))
    const perColumn = (given: unknown, isByColumn: boolean) =>
      isByColumn ? byColumnLabel(frame, given as Dict<unknown>) : () => given
    const oldsFor = perColumn(olds, isMapping(olds) && (isNested || value !== undefined))
    const valueFor = perColumn(value, isMapping(value))
    return like(
      this,
      mapColumns(frame, (expr, label) => {
        const isSkipped =
          (oldsFor(label) === undefined && olds !== undefined) || (isMapping(value) && valueFor(label) === undefined)
        return isSkipped
          ? expr
          : replaceIn(frame, expr, rulesOf(oldsFor(label), valueFor(label), expr.dtype), regex !== false)
      }),
    )
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Replacing {}
}

install(NDFRAME, Replacing, { inplace: ['replace'] })
