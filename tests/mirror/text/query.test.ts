import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { FRAMES, frame, python } from '../../harness/fixtures.ts'
import { across, mirror } from '../../harness/mirror.ts'

const day = (text) => new Date(`${text}Z`)
const TABLE = frame(
  {
    id: ['p', 'q', 'r', 's'],
    a: [1, 2, 3, 4],
    b: [1.5, null, 3, -2],
    s: ['x', 'yy', null, "o'k"],
    'a b': [true, false, true, false],
    count: [5, 6, 7, 8],
    größe: [1, 1, 2, 2],
    t: ['2020-01-01', '2021-06-01', '2019-03-04', '2022-01-01'].map((text) => day(`${text}T00:00:00`)),
  },
  { set_index: 'id' },
)
const same = mirror({ df: TABLE })
const local_dict = { low: 2, names: ['x', 'yy'], word: 'yy', half: 0.5 }
const options = `local_dict=${python(local_dict)}`

for (const expr of [
  'a > 2',
  '1 < a <= 3',
  'a > 1 and b > 0',
  'a > 3 or b > 2',
  'a > 1 & b > 0 | a == 1',
  'not a > 2',
  '~(a > 2)',
  '`a b`',
  'not `a b` and count > 6',
  'größe == 2',
  'a == b',
  'b != b',
  's == "x"',
  "s != 'x'",
  '"x" == s',
  `s == "o'k"`,
  "s == 'o\\'k'",
  's == ["x", "yy"]',
  's != ["x"]',
  's in ("x",)',
  's not in @names',
  '"x" in s',
  'a in [1, 3]',
  'a in b',
  'a in []',
  'a > @low',
  's == @word',
  'b > @half * 4',
  'a > -1 + 2 ** 2',
  'a % 2 == 0',
  'a // 2 == 1',
  '10 / a > 4',
  'id == "q"',
  'index > "q"',
  'b.isna()',
  's.notnull() & (a > 1)',
  's.str.contains("y")',
  's.str.contains("X", case=False, na=False)',
  's.str.len() > 1',
  's.str[0] == "y"',
  's.str[:2] == "yy"',
  'a.between(2, 3)',
  'a.isin([1, 4])',
  'a > a.mean()',
  'abs(b) > 1.9',
  't > "2020-06"',
  't < 20200601',
  't.dt.year == 2021',
  'b < inf',
  'a > 1_0e-1',
  '(a > 1\n and a < 4)'.replace('\n', ' '),
  's == "a & b"',
  'a == @names[0]',
  'a > 1 # note',
  'zz > 1',
  'a > @zz',
  '',
  'a >',
  'a is None',
  'foo(a)',
  'c = 1',
  'a in 1',
  'True',
])
  same(`df.query(${python(expr)}, ${options})`, ({ df }) => df.query(expr, { local_dict }))

for (const expr of [
  'a',
  'a + b',
  'a * 1.0',
  '2 * a - 1',
  '-a ** 2',
  '2 ** a',
  '(a + 1) / (b - 3)',
  '7 // a',
  'a > 2',
  '1 + 2',
  '1 / 2',
  '7 // 2',
  '2 > 1',
  '1 in a',
  '"a" "b"',
  '[1, 2]',
  'sin(a) + log1p(a)',
  'arctan2(a, b)',
  'sqrt(b)',
  'a.sum()',
  'b.fillna(0).round(0)',
  'columns',
  'index',
  'c = a + b',
  'a = a * 2\nd = a + @low',
  'c = 1',
  'a + 1\nb + 1',
  'a.b = 1',
  'a = b = 1',
  'a if a else b',
  'lambda: 1',
  '{1: 2}',
])
  same(`df.eval(${python(expr)}, ${options})`, ({ df }) => df.eval(expr, { local_dict }))

across('df', FRAMES)('df.query(\'f > 0 and k != "a" or i < 0\')', ({ df }) => df.query('f > 0 and k != "a" or i < 0'))
across('df', FRAMES)("df.eval('t = i * f')", ({ df }) => df.eval('t = i * f'))
same("[df.query('a > 2', inplace=True), df]", ({ df }) => [df.query('a > 2', { inplace: true }), df])
same("[df.eval('c = a', inplace=True), df]", ({ df }) => [df.eval('c = a', { inplace: true }), df])
same("df.eval('a', inplace=True)", ({ df }) => df.eval('a', { inplace: true }))
same("df.query('(a > 1) & (b > 0)', parser='python')", ({ df }) => df.query('(a > 1) & (b > 0)', { parser: 'python' }))
same("df.query('a > k', resolvers=[{'k': 3}])", ({ df }) => df.query('a > k', { resolvers: [{ k: 3 }] }))
same("df.query('a > @s', local_dict={'s': df.b})", ({ df }) => df.query('a > @s', { local_dict: { s: df.b } }))
same("df.query('t >= @d', local_dict={'d': pd.Timestamp('2021-01-01')})", ({ df }) =>
  df.query('t >= @d', { local_dict: { d: day('2021-01-01T00:00:00') } }),
)
same("df.reset_index().query('ilevel_0 > 1')", ({ df }) => df.reset_index().query('ilevel_0 > 1'))
same('df.query(1)', ({ df }) => df.query(1))
same("pd.eval('df.a + df.b * n', local_dict={'df': df, 'n': 2})", ({ df }) =>
  pd.eval('df.a + df.b * n', { local_dict: { df, n: 2 } }),
)
same("pd.eval('c = df.a * 2', local_dict={'df': df}, target=df)", ({ df }) =>
  pd.eval('c = df.a * 2', { local_dict: { df }, target: df }),
)
same("pd.eval('2 ** 10 - 0.5')", () => pd.eval('2 ** 10 - 0.5'))

test('an expression reaches nothing of JavaScript and writes nothing', () => {
  const df = TABLE.make()
  const local_dict = { config: { a: 1 }, names: ['x'] }
  for (const expr of [
    'a.constructor',
    'a.sum.constructor("1")()',
    's.str.constructor',
    's.str.__proto__',
    'a.to_csv("x")',
    '@config.__proto__',
    '@config["constructor"]',
    '@names.constructor',
    '"x".constructor',
    'a.pipe(abs)',
  ])
    expect(() => df.eval(expr, { local_dict }), expr).toThrow(pd.AttributeError)
  expect(() => df.eval('process')).toThrow(pd.UndefinedVariableError)
  expect(() => df.eval('@constructor', { local_dict })).toThrow(pd.UndefinedVariableError)
  expect(() => df.eval('b.fillna(0, inplace=True)')).toThrow('in place')
})

test('deep nesting is refused, and a long flat expression is not', () => {
  const df = TABLE.make()
  for (const opening of ['(', '[', '-', 'not ', 'a ** ', 'abs('])
    expect(() => df.eval(`${opening.repeat(50_000)}a`)).toThrow('at most 100 levels')
  expect(df.query(Array.from({ length: 300 }, (_, i) => `a == ${i + 3}`).join(' or ')).a.tolist()).toEqual([3, 4])
})

test('query runs nothing until it is looked at', () => {
  const df = TABLE.make()
  const queries = []
  const stop = pd.on('query', ({ sql }) => queries.push(sql))
  df.query('a > 60 * 60 and s.str.contains("x") or b in [1.5]')
  stop()
  expect(queries).toEqual([])
})
