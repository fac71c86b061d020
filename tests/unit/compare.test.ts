// The mirror comparison must notice every kind of difference.
import { expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { check } from '../harness/mirror.ts'

const PY = "pd.DataFrame({'a': [1, 2], 'b': [0.5, None]}, index=pd.Index(['x', 'y'], name='k'))"
const make = (columns = { a: [1, 2], b: [0.5, null] }, labels = ['x', 'y'], name = 'k') =>
  pd.DataFrame(columns, { index: pd.Index(labels, { name }) })

test('equal frames pass', () => check(PY, () => make()))

test.each([
  ['a value', () => make({ a: [1, 3], b: [0.5, null] }), /data\[0\].values\[1\]/],
  ['a float, slightly', () => make({ a: [1, 2], b: [0.500000001, null] }), /data\[1\].values\[0\]/],
  ['a gap', () => make({ a: [1, 2], b: [0.5, 0] }), /data\[1\].values\[1\]/],
  ['the row order', () => make().iloc([1, 0]), /index\[0\].values/],
  ['the column order', () => make().get(['b', 'a']), /columns\[0\].values/],
  ['a row label', () => make(undefined, ['x', 'z']), /index\[0\].values\[1\]/],
  ['a column label', () => make().rename({ columns: { a: 'A' } }), /columns\[0\].values\[0\]/],
  ['a name', () => make(undefined, undefined, 'K'), /index\[0\].name/],
  ['a dtype', () => make().astype({ a: 'int32' }), /data\[0\].dtype/],
  ['the length', () => make().head(1), /index\[0\].values/],
  ['the kind', () => make().a, /DataFrame.*Series/],
  ['an error for a value', () => make().get('zz'), /raises KeyError/],
  ['a step outside SQL', () => make().assign({ a: (df) => df.a.map((value) => value) }), /left SQL/],
])('a change of %s fails', (_, run, message) => expect(check(PY, run)).rejects.toThrow(message))

test.each([
  ['a Series name', "pd.Series([1], name='a')", () => pd.Series([1], { name: 'b' })],
  [
    'the categories',
    "pd.Series(['a'], dtype='category')",
    () => pd.Series(['a'], { dtype: pd.CategoricalDtype(['a', 'b']) }),
  ],
  ['an integer to a float among objects', "pd.Series([1, 'a'])", () => pd.Series([pd.np.float64(1), 'a'])],
  ['a large integer', '2**53 + 1', () => 2 ** 53],
  ['the print', 'pd.RangeIndex(2)', () => pd.Index([0, 1])],
  ["a dict's order", "{'a': 1, 'b': 2}", () => ({ b: 2, a: 1 })],
  ["an error's text", "pd.Series([1])['a']", () => pd.Series([1]).loc('b')],
  ["an error's class", "pd.Series([1])['a']", () => Promise.reject(new pd.ValueError("'a'"))],
  ['a value for an error', "pd.Series([1])['a']", () => 1],
])('a change of %s fails', (_, py, run) => expect(check(py, run)).rejects.toThrow(/pandas (has|raises)/))
