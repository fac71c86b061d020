import pd from '../../../src/index.ts'
import { FRAMES, fixture, omit, pick, python, SERIES, series } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'
import { stringCalls } from './calls.ts'

const WORDS = [
  'Hello World',
  null,
  '',
  ' a,b,,c ',
  "it's 3rd-rate",
  'Straße ﬁn',
  'ΟΔΟΣ İı ᾳ',
  '-12',
  '😀é\u00a0x\u3000',
  'a\tb\nc',
  'aaa',
  '½',
  '²',
  '٣',
  '三',
  'X',
]
const FULL = WORDS.filter((word) => word !== null)
const index = (labels) => fixture(`pd.Index(${python(labels)}, name='n')`, () => pd.Index(labels, { name: 'n' }))

const KINDS = {
  str: series(WORDS, { name: 'w' }),
  string: series(WORDS, { dtype: 'string' }),
  object: series(FULL, { dtype: 'object' }),
  category: series(WORDS, { dtype: 'category' }),
  index: index(FULL),
}
const every = stringCalls(across('s', KINDS))
const one = stringCalls(mirror({ s: KINDS.str }))

for (const name of [
  'upper',
  'lower',
  'title',
  'capitalize',
  'swapcase',
  'casefold',
  'len',
  'strip',
  'lstrip',
  'rstrip',
  'split',
  'rsplit',
  'partition',
  'rpartition',
])
  every(name)
for (const kind of ['alpha', 'alnum', 'decimal', 'digit', 'numeric', 'space', 'lower', 'upper', 'title', 'ascii'])
  every(`is${kind}`)
every('strip', 'a Hé😀')
every('pad', 8)
every('zfill', 5)
every('repeat', 2)
every('get', 0)
every('slice', 1, 3)
every('slice_replace', 1, 3, '_')
every('join', '-')
every('removeprefix', 'a')
every('normalize', 'NFKD')
every('contains', 'a')
every('contains', 'a', { na: true })
every('match', '[a-z]')
every('fullmatch', '\\w+')
every('startswith', 'a')
every('endswith', 'c', { na: false })
every('count', 'a')
every('find', 'a')
every('rfind', 'a')
every('replace', 'a', 'é')
every('replace', '[aeiou]+', '<>', { regex: true })
every('findall', '[a-z]+')
every('extract', '([a-z])(?P<rest>[a-z]+)?')
every('extract', '([a-z]+)', { expand: false })
every('extractall', '([a-c])(,)?')
every('split', ',', { expand: true })
every('cat', { sep: '|' })

for (const name of ['strip', 'lstrip', 'rstrip'])
  for (const characters of ['a ,', '', ']^-\\', 'abcdefghijklmnopqrstuvwxyz']) one(name, characters)
for (const name of ['center', 'ljust', 'rjust']) for (const width of [-1, 6, 7]) one(name, width, 'é')
const LETTERS = [...'AzÀÖØßöøþÿЀЯџ'].flatMap((letter) => [
  `${letter}${letter}a_${letter}`,
  `É${letter} 1${letter}`,
  `${letter}2 x`,
])
for (const dtype of ['str', 'object']) stringCalls(mirror({ s: series(LETTERS, { dtype }) }))('title')
stringCalls(mirror({ s: series(['abcdef', null]) }))('pad', 2)
one('pad', 6, { side: 'both', fillchar: '*' })
one('pad', 6, 'up')
one('pad', 6, { fillchar: 'ab' })
one('pad', 1.5)
one('zfill', 0)
one('repeat', 0)
one(
  'repeat',
  WORDS.map((_, i) => i % 3),
)
for (const i of [2, -1, -3, 40]) one('get', i)
const SPANS = [
  [2],
  [-3],
  [null, 2],
  [null, -2],
  [-4, -1],
  [-40, 2],
  [3, 1],
  [1, -1],
  [null, null, 2],
  [null, null, -1],
  [5, 0, -2],
  [-2, null, -3],
  [1, 100, 3],
  [100, -100, -1],
]
for (const span of SPANS) one('slice', ...span)
for (const span of [[1], [null, 2], [-2, -1], [3, 1], [50, 60]]) one('slice_replace', span[0], span[1] ?? null, 'é')
for (const part of ['', 'Hello', 'c ', '😀é'])
  for (const name of ['removeprefix', 'removesuffix', 'startswith', 'endswith']) one(name, part)
for (const name of ['find', 'rfind'])
  for (const args of [['l', 3], ['a', -2], ['a', 0, 2], ['a', 1, -1], [''], ['', 3], ['', 2, 1], ['x'], ['aa']])
    one(name, ...args)
one('find', 1)
one('startswith', 1)
one('index', '')
one('index', 'a')
one('rindex', '')
one('rindex', 'a')
for (const form of ['NFC', 'NFD', 'NFKC', 'nfc']) one('normalize', form)
for (const name of ['split', 'rsplit']) {
  for (const pat of [null, ',', 'aa', ' ', 'é']) for (const n of [-1, 1, 2]) one(name, pat, { n })
  one(name, { expand: true })
  one(name, ',', { n: 1, expand: true })
}
one('split', '.')
one('split', '[, ]+')
one('split', '[, ]+', { n: 1 })
one('split', '\\s*,\\s*', { expand: true })
one('split', 'a,', { regex: false })
one('split', '.', { regex: true })
one('split', ',', { expand: 1 })
one('partition', ',')
one('rpartition', 'aa')
one('partition', '')
for (const n of [-1, 0, 1, 2]) for (const old of ['a', '', '.']) one('replace', old, '\\1$&', { n })
one('replace', 'HELLO', 'x', { case: false })
one('replace', 'a', 1)
one('contains', '.', { regex: false })
one('contains', 'STRAßE', { regex: false, case: false })
one('contains', 'a', { na: 'yes' })
one('extract', 'a')
one('cat')
one('cat', { sep: ',', na_rep: '?' })
one('cat', ',')
one('cat', WORDS.toReversed(), { sep: '+' })
one('cat', ['a'])

const wraps = stringCalls(
  mirror({ s: series(['The well-known quick fox--jumps\tover 1234567890123 dogs.', null, '', '  é😀 b']) }),
  { fallbacks: 1 },
)
for (const width of [1, 5, 12, 0]) wraps('wrap', width)
wraps('wrap', 8, { break_long_words: false, break_on_hyphens: false })
wraps('wrap', 9, { initial_indent: '> ', subsequent_indent: '  ', drop_whitespace: false })
wraps('wrap', 20, { expand_tabs: false, replace_whitespace: false })

const tags = stringCalls(across('s', { str: series(['a|b', null, 'b', 'c|a|a']), index: index(['a|b', 'b']) }))
tags('get_dummies')
tags('get_dummies', 'a', { dtype: 'int64' })
one('get_dummies', ',', { dtype: 'bool' })

const same = mirror({
  s: KINDS.str,
  a: series(['a', 'b', null], { index: [3, 1, 2], name: 'a' }),
  b: series(['x', 'y'], { index: [1, 5] }),
})
same('s.str[-1]', ({ s }) => s.str[-1])
same("s.str.startswith(('a', 'H'))", ({ s }) => s.str.startswith(['a', 'H']))
same("s.str.translate(str.maketrans({'a': 'AA', 'é': None, 108: 49}))", ({ s }) =>
  s.str.translate({ a: 'AA', é: null, 108: 49 }),
)
same("s.str.replace({'a': 'b', 'b': 'c'})", ({ s }) => s.str.replace({ a: 'b', b: 'c' }))
same("s.str.strip().str.lower().str.replace(' ', '_').str.title().str.upper().str.zfill(9).str[1:-1]", ({ s }) =>
  s.str.strip().str.lower().str.replace(' ', '_').str.title().str.upper().str.zfill(9).str.slice(1, -1),
)
same("s.str.split(',').str.get(-1).str.strip()", ({ s }) => s.str.split(',').str.get(-1).str.strip())
same('s.str.split().str.len()', ({ s }) => s.str.split().str.len())
same("s.str.split().str[:2].str.join('_')", ({ s }) => s.str.split().str.slice(0, 2).str.join('_'))
same('s.str.nothing', ({ s }) => s.str.nothing)
same("s.str.partition(',', expand=False)", ({ s }) => s.str.partition(',', { expand: false }), {
  gap: 'a tuple in a cell prints as a list',
})
same("s.str.rpartition(',', expand=False).tolist()", ({ s }) => s.str.rpartition(',', { expand: false }).tolist())
for (const join of ['left', 'right', 'outer', 'inner'])
  same(`a.str.cat(b, sep='-', na_rep='?', join='${join}')`, ({ a, b }) => a.str.cat(b, { sep: '-', na_rep: '?', join }))
same('a.str.cat([a, b, a])', ({ a, b }) => a.str.cat([a, b, a]))
same("a.str.cat(pd.DataFrame({'p': a, 'q': a}), '/')", ({ a }) => a.str.cat(pd.DataFrame({ p: a, q: a }), '/'))
same('b.str.cat([1, 2])', ({ b }) => b.str.cat([1, 2]))
same("pd.Index(['a', 'b']).str.cat(['c', 'd'])", () => pd.Index(['a', 'b']).str.cat(['c', 'd']))

const LISTS = {
  words: series([['a', 'b', 'c'], [], ['é']]),
  integers: series([[1, 2, 3], [4], [5, 6]]),
  floats: series([[1.5, 2.5], [3.5]]),
  mixed: series(['abc', ['x', 'y'], 'é']),
}
const lists = stringCalls(across('s', LISTS))
lists('len')
for (const i of [0, 1, -1]) lists('get', i)
lists('slice', 1)
lists('slice', null, null, -2)
stringCalls(across('s', pick(LISTS, 'words', 'mixed')))('join', '+')
stringCalls(across('s', pick(LISTS, 'words', 'mixed')))('upper')
stringCalls(mirror({ s: series([{ a: 'x', b: 1 }, { a: 'y' }]) }))('get', 'a')

const gaps = stringCalls(mirror({ s: series(['ab', null], { dtype: 'object' }) }))
for (const name of ['upper', 'len', 'isalpha', 'split', 'partition']) gaps(name)
gaps('contains', 'a')
gaps('contains', 'a', { na: false })

across('s', omit(SERIES, 'str', 'category'))('s.str', ({ s }) => s.str)

const frames = across('df', FRAMES)
frames('df.s.str.upper()', ({ df }) => df.s.str.upper())
frames('df.s.str.len()', ({ df }) => df.s.str.len())
frames("df.s.str.contains('e')", ({ df }) => df.s.str.contains('e'))
frames("df.s.str.split('e', expand=True)", ({ df }) => df.s.str.split('e', { expand: true }))
frames("df.k.str.extractall('([ab])')", ({ df }) => df.k.str.extractall('([ab])'), {
  gaps: { empty: 'with no match, the index levels keep their dtypes' },
})
frames("df.k.str.cat(df.s, sep=' ')", ({ df }) => df.k.str.cat(df.s, { sep: ' ' }))
frames('df.columns.str.upper()', ({ df }) => df.columns.str.upper())
