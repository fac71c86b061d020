// Running a regular expression: in the engine where RE2 gives Python's answer, and in JavaScript otherwise.
// Each function takes an expression of text and gives one that is missing where that is.
import { BOOL, INT64, listOf, MIXED, STR } from '../../plan/dtypes.ts'
import { deferred, fragment, keyword, sql } from '../../plan/expr.ts'
import { listItems, packList } from '../../plan/functions/lists.ts'
import { anyOf, isMissing } from '../../plan/functions/logic.ts'
import { vectorOf } from '../../plan/infer.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { splitAtPattern } from '../../plan/text/edits.ts'
import { engineReplacement, parseReplacement } from '../../plan/text/regex/replacement.ts'
import {
  canBeEmpty,
  groupTraits,
  holdsNode,
  isAnchored,
  type Node,
  type Pattern,
} from '../../plan/text/regex/syntax.ts'
import { beyondRe2, type Hazard, toRe2, toRegExp } from '../../plan/text/regex/write.ts'
import { itemAt, solid, withGapsOf } from '../../plan/text/sequences.ts'
import type { DType, Scalar } from '../../plan/value.ts'
import { computeColumns, type Step } from '../../runtime/fallbacks.ts'
import { exists } from '../../runtime/look.ts'
import { javaScriptStep } from '../core/callbacks.ts'

/** Computes columns from each text in JavaScript. They are missing where the text is. */
export function eachText(
  step: Step,
  rows: Rows,
  value: Expr,
  dtypes: readonly DType[],
  compute: (text: string) => Scalar[],
): Expr[] {
  return computeColumns(step, rows, [value], ({ vectors: [texts], length }) => {
    const results = Array.from({ length }, (_, row) => {
      const text = texts.get(row)
      return text === null ? [] : compute(text as string)
    })
    return dtypes.map((dtype, i) =>
      vectorOf(
        results.map((result) => result[i] ?? null),
        dtype,
      ),
    )
  })
}

const HAZARDS: Readonly<Record<Hazard, { reason: string; test: (value: Expr) => Expr }>> = {
  unicodeWords: {
    reason: "RE2's word boundary knows only ASCII",
    test: (value) => sql(BOOL)`match(${value}, ${String.raw`[^\x00-\x7f\P{L}]|[^\x00-\x7f\P{N}]`})`,
  },
  finalNewline: {
    reason: "RE2's $ does not match before a last newline",
    test: (value) => sql(BOOL)`endsWith(${value}, ${'\n'})`,
  },
}

interface Ways {
  readonly use: Parameters<typeof toRe2>[1]
  readonly dtypes: readonly DType[]
  /** Why the engine will not do for this call, whatever RE2 makes of the pattern. */
  readonly obstacle?: string | false
  inEngine(source: string): Expr[]
  inScript(text: string, regexp: RegExp): Scalar[]
}

function run(rows: Rows, value: Expr, pattern: Pattern, ways: Ways): Expr[] {
  const step = javaScriptStep()
  const leave = (reason: string) => {
    const regexp = toRegExp(pattern)
    return eachText({ ...step, reason }, rows, value, ways.dtypes, (text) => ways.inScript(text, regexp))
  }
  const obstacle = ways.obstacle || beyondRe2(pattern)
  if (obstacle) return leave(obstacle)
  const { source, hazards } = toRe2(pattern, ways.use)
  if (hazards.size === 0) return ways.inEngine(source)
  const risks = [...hazards].map((hazard) => HAZARDS[hazard])
  let results: Expr[] | undefined
  const decide = () =>
    exists(rows.relation, anyOf(risks.map(({ test }) => test(value))))
      ? leave(risks.map(({ reason }) => reason).join(', and '))
      : ways.inEngine(source)
  return ways.dtypes.map((_, i) =>
    deferred(() => {
      results ??= decide()
      return results[i]
    }, value.weight + 1),
  )
}

const groupsOf = (match: RegExpMatchArray, { groups }: Pattern): (string | null)[] =>
  groups.map((_, i) => match.groups?.[`g${i + 1}`] ?? null)
const firstMatch = (text: string, regexp: RegExp): RegExpMatchArray | undefined => text.matchAll(regexp).next().value

const emptyMatches = ({ root }: Pattern) => canBeEmpty(root) && 'the engine steps over empty matches in its own way'

/** Tells whether each text holds a match. */
export function regexSearch(rows: Rows, value: Expr, pattern: Pattern): Expr {
  return run(rows, value, pattern, {
    use: 'test',
    dtypes: [BOOL],
    inEngine: (source) => [sql(BOOL)`match(${value}, ${source})`],
    inScript: (text, regexp) => [text.search(regexp) >= 0],
  })[0]
}

export function regexCount(rows: Rows, value: Expr, pattern: Pattern): Expr {
  return run(rows, value, pattern, {
    use: 'spans',
    dtypes: [INT64],
    obstacle: emptyMatches(pattern),
    inEngine: (source) => [sql(INT64)`toInt64(countMatches(${value}, ${source}))`],
    inScript: (text, regexp) => [text.match(regexp)?.length ?? 0],
  })[0]
}

/** What a replacement callback gets: the whole match and the groups by position, with Python's methods. */
export type Match = (string | null)[] & {
  group(group?: number | string): string | null
  groups(): (string | null)[]
  groupdict(): Record<string, string | null>
  start(): number
  end(): number
}

function matchObject(match: RegExpMatchArray, pattern: Pattern): Match {
  const groups = groupsOf(match, pattern)
  const all = [match[0], ...groups]
  const start = () => [...(match.input as string).slice(0, match.index)].length
  const groupdict = () =>
    Object.fromEntries(pattern.groups.flatMap((name, i) => (name === null ? [] : [[name, groups[i]]])))
  return Object.assign(all, {
    group: (group: number | string = 0) => (typeof group === 'number' ? all[group] : groupdict()[group]),
    groups: () => groups,
    groupdict,
    start,
    end: () => start() + [...match[0]].length,
  })
}

/** The text between the first `limit` matches, with what `atMatch` gives in the place of each. */
function around<T>(
  text: string,
  regexp: RegExp,
  limit: number,
  atMatch: (match: RegExpMatchArray) => T[],
): (string | T)[] {
  const parts: (string | T)[] = []
  let [done, left] = [0, limit]
  for (const match of text.matchAll(regexp)) {
    parts.push(text.slice(done, match.index), ...atMatch(match))
    done = match.index + match[0].length
    if (--left === 0) break
  }
  return [...parts, text.slice(done)]
}

/** Python's `re.sub`. `replacement` may refer to groups as `\1`. A `limit` below 1 is none. */
export function regexReplace(
  rows: Rows,
  value: Expr,
  pattern: Pattern,
  replacement: string | ((match: Match) => string),
  limit = -1,
): Expr {
  const parts = typeof replacement === 'string' ? parseReplacement(replacement, pattern) : []
  const spelled = engineReplacement(parts)
  // The pattern goes in a group below, or else the engine takes the replacement of plain text as plain text too.
  const isSingle = limit === 1 || isAnchored(pattern.root)
  const prefersShort = holdsNode(
    pattern.root,
    (node) => node.type === 'choice' || (node.type === 'repeat' && node.lazy),
  )
  const write = (match: RegExpMatchArray): string => {
    if (typeof replacement === 'string')
      return parts
        .map((part) => (typeof part === 'string' ? part : part === 0 ? match[0] : (match.groups?.[`g${part}`] ?? '')))
        .join('')
    const written = replacement(matchObject(match, pattern))
    if (typeof written !== 'string') throw new TypeError('The replacement callback must return text')
    return written
  }
  return run(rows, value, pattern, {
    use: 'spans',
    dtypes: [STR],
    obstacle:
      (typeof replacement === 'function' && 'its callback is JavaScript') ||
      (spelled === undefined && 'the engine refers to only nine groups') ||
      (!isSingle && limit > 1 && 'the engine replaces one match or all') ||
      (!isSingle && (spelled !== '' || prefersShort) && emptyMatches(pattern)),
    inEngine: (source) => [
      sql(
        STR,
      )`${keyword(isSingle ? 'replaceRegexpOne' : 'replaceRegexpAll')}(${value}, ${`(?:${source})`}, ${spelled as string})`,
    ],
    inScript: (text, regexp) => [around(text, regexp, limit, (match) => [write(match)]).join('')],
  })[0]
}

/** Python's `re.split`, as a list column. */
export function regexSplit(rows: Rows, value: Expr, pattern: Pattern, limit: number): Expr {
  const looksBack = (node: Node) => node.type === 'boundary' || (node.type === 'place' && /start/i.test(node.place))
  return run(rows, value, pattern, {
    use: 'spans',
    dtypes: [listOf(STR)],
    obstacle:
      emptyMatches(pattern) ||
      (pattern.groups.length > 0 && "the engine's split keeps no groups") ||
      (holdsNode(pattern.root, looksBack) && "the engine's split does not see the text before a separator"),
    inEngine: (source) => [packList(splitAtPattern(value, source, limit), isMissing(value))],
    inScript: (text, regexp) => [around(text, regexp, limit, (match) => groupsOf(match, pattern))],
  })[0]
}

/** Each group of the first match. A group that took no part is missing. */
export function regexExtract(rows: Rows, value: Expr, pattern: Pattern): Expr[] {
  const traits = groupTraits(pattern.root)
  return run(rows, value, pattern, {
    use: 'groups',
    dtypes: traits.map(() => STR),
    obstacle:
      traits.some((group) => group.optional && group.canBeEmpty) &&
      'the engine cannot tell an empty group from an unset one',
    inEngine: (source) =>
      traits.map(({ optional }, i) => {
        const group = withGapsOf(value, itemAt(sql(STR, false)`extractGroups(${solid(value)}, ${source})`, i))
        return optional ? sql(STR, true)`nullIf(${group}, '')` : group
      }),
    inScript: (text, regexp) => {
      const match = firstMatch(text, regexp)
      return match ? groupsOf(match, pattern) : []
    },
  })
}

/** For each group, or for the whole match when there is none, a list column of what it holds in every match. */
export function regexMatches(rows: Rows, value: Expr, pattern: Pattern): Expr[] {
  const count = Math.max(pattern.groups.length, 1)
  const each = <T>(build: (group: number) => T) => Array.from({ length: count }, (_, i) => build(i + 1))
  const array = sql(STR, false)
  return run(rows, value, pattern, {
    use: 'spans',
    dtypes: each(() => listOf(STR)),
    obstacle: emptyMatches(pattern),
    inEngine: (source) => {
      const all = array`extractAllGroupsVertical(${solid(value)}, ${pattern.groups.length > 0 ? source : `(${source})`})`
      return each((group) => packList(array`arrayMap(groups -> groups[${group}], ${all})`, isMissing(value)))
    },
    inScript: (text, regexp) => {
      const matches = [...text.matchAll(regexp)]
      return each((group) =>
        matches.map((match) => (pattern.groups.length > 0 ? (match.groups?.[`g${group}`] ?? '') : match[0])),
      )
    },
  })
}

/** Lists of equal length as one list of tuples. */
export function zipped(lists: readonly Expr[]): Expr {
  const arrays = lists.map(listItems)
  const items = arrays.map((array) => fragment`concat('s', ${array}[place])`)
  const tuples = sql(
    MIXED,
    false,
  )`arrayMap(place -> concat('l', toJSONString([${items}])), arrayEnumerate(${arrays[0]}))`
  return packList(tuples, isMissing(lists[0]))
}
