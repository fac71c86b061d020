// `.str`: taking text apart and putting it together.
import { BOOL, holdsNumbers, INT64, isObject, objectOf, parseDType, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { aggregate, literal, retyped, sql } from '../../plan/expr.ts'
import { exprsOf, type Frame, withColumns } from '../../plan/frame.ts'
import { inOrder } from '../../plan/functions/aggregates.ts'
import { cast, decoded } from '../../plan/functions/cast.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { listItems, packList } from '../../plan/functions/lists.ts'
import { allOf, choose, isMissing, isPresent, orElse } from '../../plan/functions/logic.ts'
import { scalarsOf } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { explode } from '../../plan/relation.ts'
import { textIn } from '../../plan/text/containers.ts'
import { partitioned, splitAt, splitFromEnd } from '../../plan/text/edits.ts'
import { parsePattern } from '../../plan/text/regex/parse.ts'
import { arrayLength, itemAt, withGapsOf } from '../../plan/text/sequences.ts'
import { ordinal } from '../../plan/window.ts'
import { reduce } from '../../runtime/look.ts'
import { aligned } from '../core/align.ts'
import { type Args, isListLike, named, oneOf, refuse } from '../core/args.ts'
import { frameOf, isDataFrame, isHandle, isSeries, like, wrapFrame } from '../core/handle.ts'
import { distinctSorted, positional, toColumn } from '../core/inputs.ts'
import type { DataFrame, Index, Series } from '../core/types.ts'
import { STRING_METHODS, type Strings, stringsOf, textArgument } from './accessor.ts'
import { bound } from './edits.ts'
import { regexSplit } from './regex.ts'

interface SplitOptions {
  /** The separator. Without one, any run of white space. */
  pat?: string | RegExp | null
  /** The most splits in each text. */
  n?: number | null
  /** Gives a column for each part, in place of lists. */
  expand?: boolean
}

interface CatOptions {
  others?: Series | Index | DataFrame | Iterable<string | null | Series | Index> | null
  sep?: string | null
  /** Stands in for missing values. */
  na_rep?: string | null
  join?: 'left' | 'right' | 'outer' | 'inner'
}

type SplitArgs = Args<SplitOptions & { regex?: boolean | null }, ['pat']>
type PartitionArgs = Args<{ sep?: string; expand?: boolean }, ['sep', 'expand']>
/** Several columns: a DataFrame from a Series, and an Index with several levels from an Index. */
type Expanded<Values> = Values extends { loc: unknown } ? DataFrame : Index

/** Lists as they are, or spread over columns. Unless `count` says how many, the longest list does. */
function parts<Result>(strings: Strings, lists: Expr, expand: unknown, count?: number): Result {
  if (typeof expand !== 'boolean') throw new ValueError('expand must be True or False')
  if (!expand) return strings.lists(lists)
  const items = listItems(lists)
  const longest = () =>
    reduce(strings.rows.relation, [
      aggregate('maxOrNull', [choose(isMissing(lists), literal(1), arrayLength(items))], INT64, true),
    ])[0]
  const own = strings.isIndex ? strings.textDType : strings.ownDType
  const dtype = isObject(own) ? objectOf(STR, 'None') : own
  return strings.expanded(
    Array.from({ length: count ?? Number(longest()) }, (_, i) => retyped(withGapsOf(lists, itemAt(items, i)), dtype)),
  )
}

function partition<Result>(accessor: unknown, args: PartitionArgs, fromEnd: boolean): Result {
  const { sep = ' ', expand = true, ...rest } = named(args, ['sep', 'expand'])
  refuse(rest)
  const strings = stringsOf(accessor)
  return parts(
    strings,
    packList(partitioned(strings.text, textArgument(sep), fromEnd), isMissing(strings.text)),
    expand,
    3,
  )
}

const separatorOf = (pat: unknown): string | undefined =>
  pat === null || pat === undefined ? undefined : textArgument(pat)

/** The frame with the columns of `others` after its own: by label where they have labels, else by position. */
function beside({ frame, isIndex }: Strings, others: Iterable<unknown>, join: NonNullable<CatOptions['join']>): Frame {
  const list = isHandle(others) ? [others] : [...others]
  const sources = list.every(isListLike) && list.length > 0 ? list : [list]
  const mismatch = () =>
    new ValueError(
      'If `others` contains arrays or lists (or other list-likes without an index), these must all be of the same length as the calling Series/Index.',
    )
  const added = (to: Frame, exprs: readonly Expr[]) =>
    withColumns(to, [...to.columns, ...exprs.map((expr) => ({ label: null, expr }))])
  const start = isIndex ? { ...frame, index: frame.columns } : frame
  const hasLabels = (source: unknown) => isSeries(source) || isDataFrame(source)
  const labelled = sources.map((source) =>
    hasLabels(source)
      ? frameOf(source)
      : added(withColumns(start, []), positional(frame.rows, toColumn(source), mismatch)),
  )
  const joinBy = (how: typeof join, sort?: boolean) => (a: Frame, b: Frame) => {
    const [left, right] = aligned(a, b, how, sort)
    return added(left, exprsOf(right.columns))
  }
  return joinBy(join)(start, labelled.reduce(joinBy(join === 'inner' ? 'inner' : 'outer', false)))
}

/** A column to join, which must hold only text and gaps. */
function joinable(expr: Expr): Expr {
  const cells = decoded(expr)
  const text = textIn(cells)
  const kind = { int: 'integer', float: 'floating', bool: 'boolean' }[cells.dtype.kind as string] ?? 'mixed'
  const message = `Concatenation requires list-likes containing only strings (or missing values). Offending values found in column ${kind}`
  return cells.dtype.kind === 'str'
    ? text
    : failWhen(allOf([isPresent(cells), isMissing(text)]), 'TypeError', message, sql(STR, true)`materialize(${text})`)
}

class Splitting<Values> {
  /** Splits each text into a list. A separator longer than one character is a pattern, unless `regex` is false. */
  split(pat: SplitOptions['pat'], options: SplitOptions & { regex?: boolean | null; expand: true }): Expanded<Values>
  split(options: SplitOptions & { regex?: boolean | null; expand: true }): Expanded<Values>
  split(...args: SplitArgs): Values
  split(...args: SplitArgs): unknown {
    const { pat = null, n, expand = false, regex = null, ...rest } = named(args, ['pat'])
    refuse(rest)
    if (regex === false && pat instanceof RegExp)
      throw new ValueError('Cannot use a compiled regex as replacement pattern with regex=False')
    const strings = stringsOf(this)
    const { rows, text } = strings
    const limit = bound(n) ?? -1
    const hasSyntax = typeof pat === 'string' && (pat === '' || /[$()*+.?[\\^{|]/.test(pat))
    const isPattern = pat instanceof RegExp || (hasSyntax && (regex ?? pat.length !== 1))
    const lists = isPattern
      ? regexSplit(rows, text, parsePattern(pat), limit)
      : packList(splitAt(text, separatorOf(pat), limit), isMissing(text))
    return parts(strings, lists, expand)
  }

  /** Like `split`, from the end. The separator is never a pattern. */
  rsplit(pat: string | null, options: SplitOptions & { expand: true }): Expanded<Values>
  rsplit(options: SplitOptions & { expand: true }): Expanded<Values>
  rsplit(...args: Args<SplitOptions, ['pat']>): Values
  rsplit(...args: Args<SplitOptions, ['pat']>): unknown {
    const { pat, n, expand = false, ...rest } = named(args, ['pat'])
    refuse(rest)
    const strings = stringsOf(this)
    return parts(
      strings,
      packList(splitFromEnd(strings.text, separatorOf(pat), bound(n) ?? -1), isMissing(strings.text)),
      expand,
    )
  }

  /** Three columns: what comes before the first separator, the separator, and the rest. */
  partition(sep: string, options: { expand: false }): Values
  partition(...args: PartitionArgs): Expanded<Values>
  partition(...args: PartitionArgs): unknown {
    return partition(this, args, false)
  }

  /** Like `partition`, at the last separator. */
  rpartition(sep: string, options: { expand: false }): Values
  rpartition(...args: PartitionArgs): Expanded<Values>
  rpartition(...args: PartitionArgs): unknown {
    return partition(this, args, true)
  }

  /** A column for each distinct part, with 1 where a text has it. */
  get_dummies(...args: Args<{ sep?: string; dtype?: string | null }, ['sep', 'dtype']>): Expanded<Values> {
    const { sep = '|', dtype, ...rest } = named(args, ['sep', 'dtype'])
    refuse(rest)
    const to = parseDType(dtype ?? 'int64')
    if (!holdsNumbers(to)) throw new ValueError("Only numeric or boolean dtypes are supported for 'dtype'")
    const { frame, rows, text, handle, isIndex } = stringsOf(this)
    const tags = sql(STR, false)`if(${isMissing(text)}, [], ${splitAt(text, textArgument(sep), -1)})`
    const { relation, items } = explode(rows.relation, [tags])
    const columns = scalarsOf(distinctSorted(relation, items[0])).map((label) => ({
      label,
      expr: cast(sql(BOOL, false)`has(${tags}, ${label as string})`, to),
    }))
    return isIndex
      ? like(handle, withColumns(frame, columns))
      : (wrapFrame(withColumns(frame, columns)) as Expanded<Values>)
  }

  /** Joins each text with those in `others`. Without `others`, joins all of them into one text. */
  cat(options?: Omit<CatOptions, 'others'>): string
  cat(...args: Args<CatOptions, ['others', 'sep', 'na_rep', 'join']>): Values
  cat(...args: Args<CatOptions, ['others', 'sep', 'na_rep', 'join']>): Values | string {
    const {
      others = null,
      sep,
      na_rep = null,
      join = 'left',
      ...rest
    } = named(args, ['others', 'sep', 'na_rep', 'join'])
    refuse(rest)
    if (typeof others === 'string') throw new ValueError('Did you mean to supply a `sep` keyword?')
    const strings = stringsOf(this)
    const separator = textArgument(sep ?? '')
    const ready = (expr: Expr) =>
      na_rep === null ? joinable(expr) : orElse(joinable(expr), literal(textArgument(na_rep)))
    if (others === null) {
      const all = inOrder(ready(strings.cells), { ordinal: () => ordinal(strings.rows) })
      return String(reduce(strings.rows.relation, [sql(STR, false)`arrayStringConcat(${all}, ${separator})`])[0])
    }
    if (!isListLike(others)) throw new TypeError('others must be a Series, an Index, a DataFrame or a list')
    const frame = beside(
      strings,
      others,
      oneOf(join, ['left', 'right', 'outer', 'inner'], `do not recognize join method ${join}`),
    )
    const dtype = isObject(strings.ownDType) ? objectOf(STR) : strings.ownDType
    const expr = sql(dtype)`concatWithSeparator(${separator}, ${exprsOf(frame.columns).map(ready)})`
    return like<Values>(strings.handle, withColumns(frame, [{ label: strings.frame.columns[0].label, expr }]))
  }
}

declare module './accessor.ts' {
  interface StringMethods<Values, Test> extends Splitting<Values> {}
}

STRING_METHODS.install(Splitting)
