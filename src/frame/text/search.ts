// `.str`: searching, replacing and extracting.
import { BOOL, INT64, isObject, objectOf, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { deferred, derive, retyped, sql } from '../../plan/expr.ts'
import { type Field, PLAIN_HEADER } from '../../plan/frame.ts'
import { failWhen } from '../../plan/functions/guard.ts'
import { listItems } from '../../plan/functions/lists.ts'
import { holds, isPresent } from '../../plan/functions/logic.ts'
import type { Expr } from '../../plan/nodes.ts'
import { explode, filter } from '../../plan/relation.ts'
import { typeName } from '../../plan/scalars.ts'
import { found, hasEdge, replacedText } from '../../plan/text/edits.ts'
import { parsePattern, re } from '../../plan/text/regex/parse.ts'
import { anchored, type Pattern, verbatim } from '../../plan/text/regex/syntax.ts'
import { type Args, entriesOf, isDict, named, refuse, required, wholeNumber } from '../core/args.ts'
import { wrapFrame } from '../core/handle.ts'
import type { DataFrame, Dict } from '../core/types.ts'
import { STRING_METHODS, type Strings, stringsOf, textArgument } from './accessor.ts'
import { bound } from './edits.ts'
import { type Match, regexCount, regexExtract, regexMatches, regexReplace, regexSearch, zipped } from './regex.ts'

interface PatternOptions {
  /** A regular expression in Python's syntax, or a RegExp. */
  pat?: string | RegExp
  /** Flags from `re`, such as `re.IGNORECASE`. */
  flags?: number
}

interface TestOptions extends PatternOptions {
  case?: boolean
  /** The answer for a missing value. */
  na?: boolean | null
}

interface ReplaceOptions extends Omit<PatternOptions, 'pat'> {
  pat?: string | RegExp | Dict<string>
  repl?: string | ((match: Match) => string) | null
  /** The most replacements in each text. */
  n?: number
  case?: boolean | null
  regex?: boolean
}

type PatternArgs = Args<PatternOptions, ['pat', 'flags']>
type TestArgs = Args<TestOptions, ['pat', 'case', 'flags', 'na']>
type EdgeArgs = Args<{ pat?: string | readonly string[]; na?: boolean | null }, ['pat', 'na']>
type FindArgs = Args<{ sub?: string; start?: number | null; end?: number | null }, ['sub', 'start', 'end']>

function patternOf({ pat, flags = 0, case: matchesCase = true }: TestOptions): Pattern {
  return parsePattern(required(pat, 'pat'), matchesCase ? flags : flags | re.IGNORECASE)
}

function readPattern(args: PatternArgs): Pattern {
  const { pat, flags, ...rest } = named(args, ['pat', 'flags'])
  refuse(rest)
  return patternOf({ pat, flags })
}

function matches<Result>(accessor: unknown, to: 'start' | 'whole', args: TestArgs): Result {
  const { pat, case: matchesCase, flags, na, ...rest } = named(args, ['pat', 'case', 'flags', 'na'])
  refuse(rest)
  const strings = stringsOf(accessor)
  return strings.tests(
    regexSearch(strings.rows, strings.text, anchored(patternOf({ pat, flags, case: matchesCase }), to)),
    na,
  )
}

function edge<Result>(accessor: unknown, test: 'startsWith' | 'endsWith', args: EdgeArgs): Result {
  const { pat, na, ...rest } = named(args, ['pat', 'na'])
  refuse(rest)
  const parts = [required(pat, 'pat')]
    .flat()
    .map((part) => textArgument(part, `expected a string or tuple, not ${typeName(part)}`))
  const strings = stringsOf(accessor)
  return strings.tests(hasEdge(test, strings.text, parts), na)
}

function find<Result>(accessor: unknown, args: FindArgs, { fromEnd = false, mustExist = false }): Result {
  const { sub, start, end, ...rest } = named(args, ['sub', 'start', 'end'])
  refuse(rest)
  const strings = stringsOf(accessor)
  const at = found(strings.text, textArgument(required(sub, 'sub')), { start: bound(start), stop: bound(end) }, fromEnd)
  return strings.numbers(mustExist ? failWhen(holds(at, '<', 0), 'ValueError', 'substring not found', at) : at)
}

function replaceOne(
  { rows }: Strings,
  text: Expr,
  { pat, repl, n = -1, case: matchesCase, flags = 0, regex }: ReplaceOptions,
): Expr {
  if (typeof repl !== 'string' && typeof repl !== 'function') throw new TypeError('repl must be a string or callable')
  const limit = wholeNumber(n)
  if (regex) {
    if (pat instanceof RegExp && (typeof matchesCase === 'boolean' || flags !== 0))
      throw new ValueError('case and flags cannot be set when pat is a compiled regex')
    return regexReplace(rows, text, patternOf({ pat: pat as string, flags, case: matchesCase ?? true }), repl, limit)
  }
  if (pat instanceof RegExp) throw new ValueError('Cannot use a compiled regex as replacement pattern with regex=False')
  if (typeof repl === 'function') throw new ValueError('Cannot use a callable replacement when regex=False')
  const old = textArgument(required(pat, 'pat'))
  const ignoresCase = matchesCase === false || (flags & re.IGNORECASE) !== 0
  return ignoresCase ? regexReplace(rows, text, verbatim(old, true), repl, limit) : replacedText(text, old, repl, limit)
}

function withGroups(pattern: Pattern): Pattern {
  if (pattern.groups.length === 0) throw new ValueError('pattern contains no capture groups')
  return pattern
}

/** The captured text as columns, labelled by the groups' names or positions. */
function groupColumns(strings: Strings, { groups }: Pattern, exprs: readonly Expr[]) {
  const dtype = strings.isCategory || isObject(strings.ownDType) ? objectOf(STR) : strings.ownDType
  const columns = exprs.map(
    (expr, i): Field => ({ label: groups[i] ?? i, expr: derive(expr, (text) => retyped(text, dtype)) }),
  )
  return { columns, header: groups.every((name) => name === null) ? { names: [null], range: true } : PLAIN_HEADER }
}

class Search<Values, Test> {
  /** Tells whether each text holds a match of a pattern, or with `regex: false` holds this very text. */
  contains(...args: Args<TestOptions & { regex?: boolean }, ['pat', 'case', 'flags', 'na', 'regex']>): Test {
    const {
      pat,
      case: matchesCase = true,
      flags,
      na,
      regex = true,
      ...rest
    } = named(args, ['pat', 'case', 'flags', 'na', 'regex'])
    refuse(rest)
    const strings = stringsOf(this)
    const { rows, text } = strings
    if (regex) return strings.tests(regexSearch(rows, text, patternOf({ pat, flags, case: matchesCase })), na)
    const part = textArgument(required(pat, 'pat'))
    return strings.tests(
      matchesCase ? sql(BOOL)`position(${text}, ${part}) > 0` : regexSearch(rows, text, verbatim(part, true)),
      na,
    )
  }

  /** Tells whether each text starts with a match. */
  match(...args: TestArgs): Test {
    return matches(this, 'start', args)
  }

  /** Tells whether the whole of each text is a match. */
  fullmatch(...args: TestArgs): Test {
    return matches(this, 'whole', args)
  }

  /** Tells whether each text starts with this text, or with one of several. */
  startswith(...args: EdgeArgs): Test {
    return edge(this, 'startsWith', args)
  }

  /** Tells whether each text ends with this text, or with one of several. */
  endswith(...args: EdgeArgs): Test {
    return edge(this, 'endsWith', args)
  }

  /** The position where `sub` first occurs, or -1. */
  find(...args: FindArgs): Values {
    return find(this, args, {})
  }

  /** The position where `sub` last occurs, or -1. */
  rfind(...args: FindArgs): Values {
    return find(this, args, { fromEnd: true })
  }

  /** Like `find`, but a text without `sub` is an error. */
  index(...args: FindArgs): Values {
    return find(this, args, { mustExist: true })
  }

  /** Like `rfind`, but a text without `sub` is an error. */
  rindex(...args: FindArgs): Values {
    return find(this, args, { fromEnd: true, mustExist: true })
  }

  /** The number of matches in each text. */
  count(...args: PatternArgs): Values {
    const strings = stringsOf(this)
    return strings.numbers(regexCount(strings.rows, strings.text, readPattern(args)))
  }

  /** Replaces text, or with `regex: true` the matches of a pattern. A dict makes several replacements in turn. */
  replace(...args: Args<ReplaceOptions, ['pat', 'repl', 'n', 'case', 'flags', 'regex']>): Values {
    const isTable = isDict(args[0]) && !('pat' in args[0])
    const {
      pat,
      repl,
      n,
      case: matchesCase,
      flags,
      regex = pat instanceof RegExp,
      ...rest
    } = named(args, ['pat', 'repl', 'n', 'case', 'flags', 'regex'], isTable)
    refuse(rest)
    if (isDict(pat) && repl !== undefined && repl !== null)
      throw new ValueError('repl cannot be used when pat is a dictionary')
    const pairs = (isDict(pat) ? entriesOf(pat) : [[pat, repl]]) as [string, string][]
    const strings = stringsOf(this)
    const options = { n, case: matchesCase, flags, regex }
    return strings.edited(
      (text) =>
        pairs.reduce((done, [old, next]) => replaceOne(strings, done, { ...options, pat: old, repl: next }), text),
      strings.isCategory ? strings.ownDType : undefined,
    )
  }

  /** A list of all matches in each text. With groups, it lists what they capture. */
  findall(...args: PatternArgs): Values {
    const strings = stringsOf(this)
    const lists = regexMatches(strings.rows, strings.text, readPattern(args))
    return strings.lists(lists.length === 1 ? lists[0] : deferred(() => zipped(lists), lists[0].weight))
  }

  /** The groups of the first match, as columns. With `expand: false`, a single group comes as a Series or Index. */
  extract(pat: string | RegExp, options: { flags?: number; expand: false }): Values
  extract(...args: Args<PatternOptions & { expand?: boolean }, ['pat', 'flags', 'expand']>): DataFrame
  extract(...args: Args<PatternOptions & { expand?: boolean }, ['pat', 'flags', 'expand']>): DataFrame | Values {
    const { pat, flags, expand = true, ...rest } = named(args, ['pat', 'flags', 'expand'])
    refuse(rest)
    if (typeof expand !== 'boolean') throw new ValueError('expand must be True or False')
    const pattern = withGroups(patternOf({ pat, flags }))
    const strings = stringsOf(this)
    if (!expand && pattern.groups.length > 1 && strings.isIndex)
      throw new ValueError('only one regex group is supported with Index')
    const table = groupColumns(strings, pattern, regexExtract(strings.rows, strings.text, pattern))
    if (expand || pattern.groups.length > 1) return wrapFrame({ ...strings.frame, ...table })
    return strings.wrap<Values>(table.columns[0].expr, pattern.groups[0] ?? undefined)
  }

  /** The groups of every match, with a row for each. A new index level, `match`, numbers them. */
  extractall(...args: PatternArgs): DataFrame {
    const pattern = withGroups(readPattern(args))
    const strings = stringsOf(this)
    const { rows, text, frame } = strings
    const arrays = regexMatches(rows, text, pattern).map(listItems)
    const { relation, items, ordinal } = explode(
      text.nullable ? filter(rows.relation, isPresent(text)) : rows.relation,
      arrays,
    )
    const levels = frame.index.map(({ label, expr }) => ({ label, expr }))
    return wrapFrame({
      rows: { relation, order: [...rows.order, { expr: ordinal }] },
      index: [...levels, { label: 'match', expr: retyped(ordinal, INT64) }],
      ...groupColumns(
        strings,
        pattern,
        items.map((item) => sql(STR, true)`nullIf(${item}, '')`),
      ),
    })
  }
}

declare module './accessor.ts' {
  interface StringMethods<Values, Test> extends Search<Values, Test> {}
}

STRING_METHODS.install(Search)
