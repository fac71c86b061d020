import fc from 'fast-check'
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { ClickframeError, EngineError } from '../../../src/plan/errors.ts'
import { parsePattern } from '../../../src/plan/text/regex/parse.ts'
import { canBeEmpty } from '../../../src/plan/text/regex/syntax.ts'
import { toRegExp } from '../../../src/plan/text/regex/write.ts'
import { differences } from '../../harness/compare.ts'
import { outcomeOf } from '../../harness/describe.ts'
import { python } from '../../harness/fixtures.ts'
import { askPandas } from '../../harness/oracle.ts'

async function agrees(py, run) {
  expect(differences(await askPandas(py), await outcomeOf(run))).toEqual([])
}

const seed = 20_240_607
const soup = (pieces, separator = '') =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 9 }).map((parts) => parts.join(separator))

/** JavaScript's own complaints would be faults of ours, and so would the engine's. */
function givesResultOrOurError(work) {
  try {
    work()
  } catch (error) {
    const isOurs = error instanceof ClickframeError || error instanceof SyntaxError || error instanceof TypeError
    if (
      !isOurs ||
      error instanceof EngineError ||
      /is not a function|Cannot read prop|Invalid regular expression: \//.test(error.message)
    )
      throw error
  }
}

const WORDS = [
  'a',
  'b',
  's',
  '@x',
  '@l',
  '`a`',
  '1',
  '2.5',
  '0',
  '"t"',
  'None',
  'True',
  '(',
  ')',
  '[',
  ']',
  ',',
  ':',
  '.',
  '.str',
  '.isna()',
  '.len()',
  'abs',
  '+',
  '-',
  '*',
  '/',
  '%',
  '**',
  '<',
  '==',
  '!=',
  '=',
  '&',
  '|',
  '~',
  'and',
  'not',
  'in',
  '\n',
]

test('any text given to eval has a result or a clear error', () => {
  const df = pd.DataFrame({ a: [1, 2], b: [0.5, null], s: ['t', null] })
  const atom = fc.constantFrom(
    'a',
    'b',
    's',
    '@x',
    '@l',
    '1',
    '0',
    '2.5',
    '"t"',
    'None',
    'True',
    '[]',
    's.str',
    'a.sum',
  )
  const operator = fc.constantFrom(
    '+',
    '-',
    '*',
    '/',
    '//',
    '%',
    '**',
    '<',
    '==',
    '!=',
    'and',
    '|',
    '^',
    'in',
    'not in',
  )
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      atom,
      fc.tuple(tie('term'), operator, tie('term')).map((parts) => `(${parts.join(' ')})`),
      fc.tuple(fc.constantFrom('-', '~', 'abs'), tie('term')).map(([lead, inner]) => `${lead}(${inner})`),
      fc.tuple(tie('term'), tie('term')).map(([owner, key]) => `(${owner})[${key}]`),
    ),
  }))
  const holds = (text) => givesResultOrOurError(() => String(df.eval(text, { local_dict: { x: 3, l: [1, 't'] } })))
  fc.assert(fc.property(fc.oneof(fc.string({ unit: 'binary' }), soup(WORDS, ' '), term), holds), {
    seed,
    numRuns: 1500,
  })
}, 60_000)

const SYNTAX = [
  ...'ab1é^$.|*+?()[]{},-\\ ',
  '(?:',
  '(?i)',
  '(?P<n>',
  '(?P=n)',
  '(?=',
  '(?<!',
  '(?>',
  '[^',
  '{2}',
  '{1,3}',
  '\\d',
  '\\W',
  '\\s',
  '\\b',
  '\\1',
  '\\Z',
  '\\x4',
  '\\p{L}',
  '\\ud83d',
  '😀',
]

test('any pattern has a result or a clear error', () => {
  const s = pd.Series(['ab 1', 'é😀\n', '', null])
  const holds = (pattern) =>
    givesResultOrOurError(() => {
      toRegExp(parsePattern(pattern))
      s.str.count(pattern).tolist()
    })
  fc.assert(fc.property(fc.oneof(fc.string({ unit: 'binary' }), soup(SYNTAX)), holds), { seed, numRuns: 1500 })
}, 60_000)

test('a pattern nested too deeply is refused', () => {
  expect(() => parsePattern('('.repeat(100_000))).toThrow('at most 100 groups')
})

const single = fc.constantFrom(
  'a',
  'b',
  'ab',
  'abc ',
  'é',
  '1',
  ' ',
  '.',
  '\\.',
  '\\w',
  '\\W',
  '\\d',
  '\\s',
  '[a-c]',
  '[^a\\n]',
  '\\n',
)
const { pattern } = fc.letrec((tie) => ({
  piece: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(single, fc.constantFrom('', '', '+', '?', '*', '{2}', '+?')).map((parts) => parts.join('')),
    fc.constantFrom('^', '$', '\\b'),
    fc
      .tuple(fc.constantFrom('(', '(?:'), tie('pattern'), tie('pattern'))
      .map(([opening, a, b]) => `${opening}${a}|${b})`),
  ),
  pattern: fc.array(tie('piece'), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('')),
}))

test("random patterns give Python's answers", async () => {
  const samples = [
    ['abc ab.a1', 'aab  b', '', 'b\nab', '1a'],
    ['éa bé', 'ab\n', 'abc é1\n\n', ' a'],
  ]
  const cases = fc
    .tuple(pattern, fc.constantFrom(...samples))
    .filter(([source]) => !canBeEmpty(parsePattern(source).root))
  const holds = ([source, texts]) =>
    agrees(
      `s = pd.Series(${python(texts)}, dtype=object).str\np = ${python(source)}\n[r.tolist() for r in (s.contains(p), s.fullmatch(p), s.findall(p), s.split(p, regex=True), s.replace(p, '_', regex=True), s.extract(f'({p})')[0], s.extract(f'{p}(.?)').iloc[:, -1])]`,
      () => {
        const s = pd.Series(texts).str
        const results = [
          s.contains(source),
          s.fullmatch(source),
          s.findall(source),
          s.split(source, { regex: true }),
          s.replace(source, '_', { regex: true }),
          s.extract(`(${source})`)[0],
          s.extract(`${source}(.?)`).iloc(pd.slice(), -1),
        ]
        return results.map((result) => result.tolist())
      },
    )
  await fc.assert(fc.asyncProperty(cases, holds), { seed, numRuns: 150 })
}, 120_000)
