import { re } from '../../../src/index.ts'
import { series } from '../../harness/fixtures.ts'
import { mirror } from '../../harness/mirror.ts'
import { stringCalls } from './calls.ts'

const ASCII = [
  'cat concat cat.',
  null,
  '',
  'aab a1 22_b',
  'x@y.com, Z@w.org',
  'one\ntwo',
  '$1,234.50 (net)',
  'Cat\\dog',
]
const plain = mirror({ s: series(ASCII) })
const wide = mirror({ s: series([...ASCII, 'écat café ٣٤', 'cat\n', 'ÉTÉ\u2003😀😀']) })

function everyUse(define, pattern, options = {}) {
  const call = stringCalls(define, options)
  for (const name of ['contains', 'count', 'findall']) call(name, pattern)
  call('replace', pattern, '<\\g<0>>', { regex: true })
}

for (const pattern of [
  'cat',
  '\\d+',
  '\\w+',
  '\\W',
  '[^\\W\\d_]+',
  '\\s+',
  '[\\S]{3}',
  'e.t',
  '(?s)e.t',
  '(?i)été|CAT',
  '(?i:c)at',
  '^\\w',
  '(?m)^\\w',
  '(?m)\\w$',
  '\\w\\Z',
  '[$,()]',
  '[]a-]',
  '\\\\',
  '\\.\\d{,2}',
  'a+?',
  '(\\w)@\\w',
  '\\u00e9|\\x40|\\061',

  '(?a)\\b\\w',
  '😀+',
  '{|a{2}',
])
  everyUse(wide, pattern)

// RE2 is right on these only for some text, so the data decides where they run.
for (const pattern of ['\\bcat\\b', 't$', '\\Bat']) {
  everyUse(plain, pattern)
  stringCalls(wide, { fallbacks: 1 })('count', pattern)
  stringCalls(wide, { fallbacks: 1 })('replace', pattern, '_', { regex: true })
}
for (const pattern of ['\\bcat\\b', 't$', '\\b(?:caf|con)', '\\b\\d+\\b']) {
  stringCalls(wide)('contains', pattern)
  stringCalls(wide)('extract', pattern.replace(/cat|t|\\d\+|\(\?:.*\)/, '($&)'))
}

for (const pattern of [
  '(?<=\\$)\\d',
  'c(?!at)',
  '(\\w)\\1',
  '(?P<c>.)(?P=c)',

  '(?i:C)(?=a)',
  '\\w{1,2000}',
])
  everyUse(wide, pattern, { fallbacks: 1 })

const inEngine = stringCalls(wide)
const inScript = stringCalls(wide, { fallbacks: 1 })
for (const pattern of ['cat|aab', '\\w+', '', '.*t', '[a-z ]+\\.?'])
  for (const name of ['match', 'fullmatch']) inEngine(name, pattern)
inEngine('findall', '(?x) c a t # pet')
inScript('findall', 'a++b')
inScript('findall', '(?>ca|c)t')
inEngine('replace', 'cat', '\\\\', { regex: true })
inEngine('contains', 'CAT', { case: false })
inEngine('match', 'CAT', { flags: re.IGNORECASE })
inEngine('count', '^\\w', { flags: re.MULTILINE })
inEngine('replace', '(\\w)@(?P<host>\\w)', '\\g<host>\\\\\\1\\n', { regex: true })
inEngine('replace', '(a)(b)?', '\\2\\1', { regex: true })
inEngine('replace', '^', '> ', { regex: true })
inEngine('replace', '\\s*', '', { regex: true })
inEngine('replace', '\\w', '_', { regex: true, n: 1 })
inScript('replace', '\\w', '_', { regex: true, n: 3 })
inScript('replace', '\\d*', '-', { regex: true })
inScript('findall', '\\d*')
inScript('split', '([ ,])')
inScript('split', '(?<=a)', { n: 2 })
inScript('split', '\\bc', { expand: true })
inEngine('extract', '(?P<user>\\w+)@(?P<host>[\\w.]+)')
inEngine('extract', '(a)|(\\d)')
inEngine('extract', '^(\\d*)(.)', { expand: false })
inEngine('extract', '(?P<n>\\d)', { expand: false })
inScript('extract', 'a(?: (\\d*))?')
inScript('extract', '(?<=\\$)([\\d,]+)')
inEngine('extractall', '(?P<user>\\w+)@(\\w)')
inScript('extractall', '(?<= )(\\w)(\\d)?')
for (const pattern of ['(', 'a)', '[a', '*a', 'a{2,1}', '\\q', 'a**', '\\1', '[z-a]']) inEngine('contains', pattern)
inEngine('contains', '\\p{Lu}')

const withRe = (py) => `import re\n${py}`
wide("s.str.findall(r'(\\w)@(\\w)').tolist()", ({ s }) => s.str.findall('(\\w)@(\\w)').tolist())
wide(withRe("s.str.contains(re.compile('^cat', re.I))"), ({ s }) => s.str.contains(/^cat/i))
wide(withRe("s.str.count(re.compile(r'\\w', re.A))"), ({ s }) => s.str.count(/\w/g))
wide(withRe("s.str.split(re.compile('[,.] ?'))"), ({ s }) => s.str.split(/[,.] ?/))
wide(withRe("s.str.extract(re.compile('(?P<d>[0-9]+)'))"), ({ s }) => s.str.extract(/(?<d>\d+)/))
wide(withRe("s.str.replace(re.compile('a+'), '-', regex=True)"), ({ s }) => s.str.replace(/a+/, '-'))
wide(withRe("s.str.replace(re.compile('a+'), '-', regex=False)"), ({ s }) => s.str.replace(/a+/, '-', { regex: false }))
wide(
  "s.str.replace(r'(?P<a>\\w)(\\w+)', lambda m: m.group('a').upper() + m[2] + str(m.start()), regex=True)",
  ({ s }) => s.str.replace('(?P<a>\\w)(\\w+)', (m) => m.group('a').toUpperCase() + m[2] + m.start(), { regex: true }),
  { fallbacks: 1 },
)
wide("s.str.replace('a', lambda m: 'b')", ({ s }) => s.str.replace('a', () => 'b'))
