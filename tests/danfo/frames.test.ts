import { describe } from 'vitest'
import { corrected, same } from './both.ts'

const each = (names, script) =>
  names.split(' ').map((name) =>
    Object.assign((given) => script(given, name), {
      toString: () => `=> ${name}: ${String(script).replace(/^.*?=>/s, '')}`,
    }),
  )
const changed = (frame, step) => [step(frame), frame]

describe('constructors and attributes', () =>
  same([
    ({ df, nums, gaps, s }) => [df, nums, gaps, s, df.ctypes, df.size, df.ndim, df.axis, s.dtype, df.getColumnData],
    ({ dfd }) =>
      new dfd.DataFrame(
        [
          [1, 'a'],
          [2, 'b'],
        ],
        { columns: ['x', 'y'], index: [10, 20] },
      ),
    ({ dfd }) => [
      new dfd.DataFrame([
        [1, 2.5],
        [2, 3],
      ]),
      new dfd.DataFrame([
        { a: 1, b: 'x' },
        { a: 2, b: 'y' },
      ]),
      new dfd.DataFrame(),
    ],
    ({ dfd }) => new dfd.Series([1, 2], { index: ['a', 'b'], dtypes: ['float32'], columns: ['v'] }),
    ({ dfd }) => [
      new dfd.Series([1, 'a', true]),
      new dfd.DataFrame({ at: [new Date(0), new Date(86_400_123)] }),
      new dfd.Series([
        [1, 2],
        [3, 4],
      ]),
    ],
    ({ df, dfd }) => [df['age'], df.column('name'), df instanceof dfd.DataFrame, df.nothing],
    ({ df }) => changed(df, (d) => void (d['age'] = [1, 2, 3, 4, 5, 6])),
    ({ df, gaps, s, nums }) => [df, gaps, s, nums.a].map(String),
    ({ dfd }) =>
      String(
        new dfd.DataFrame(Array.from({ length: 14 }, (_, r) => Array.from({ length: 12 }, (_, c) => r / (c + 1)))),
      ),
    ({ df }) => {
      df.config.setMaxRow(2)
      return [String(df), String(df.head(4)), String(df.age)]
    },
    ({ dfd }) =>
      String(
        new dfd.DataFrame(
          { 'a rather long column name': ['some text that is long', '日本語'] },
          { config: { tableDisplayConfig: { header: { content: 'T' } } } },
        ),
      ),
  ]))

describe('selecting', () =>
  same([
    ({ df, s }) => [df.head(2), df.tail(2), df.head(50), s.head(), s.tail(3)],
    ({ df }) => [
      df.iloc({ rows: [4, 0] }),
      df.iloc({ rows: ['1:3'], columns: ['2:'] }),
      df.iloc({ columns: [3, 0] }),
      df.iloc({ rows: [2] }),
    ],
    ({ df, nums }) => [
      df.loc({ columns: ['pay', 'name'] }),
      df.loc({ rows: ['1:4'], columns: ['team:pay'] }),
      nums.loc({ rows: ['z', 'x'] }),
      nums.loc({ rows: [`"x":"z"`] }),
    ],
    ({ df }) => [
      df.query(df['age'].gt(25).and(df['team'].eq('red'))),
      df.query(df.ok.or(df.pay.ge(4))),
      df.loc({ rows: df.age.lt(30), columns: ['name'] }),
    ],
    ({ df }) => [df.query([true, false, true, false, false, false]), df.query(df.age.gt(100))],
    ({ df }) => changed(df, (d) => d.query(d.age.ne(25), { inplace: true })),
    ({ df, nums, s }) => [
      df.iat(1, 2),
      nums.at('y', 'c'),
      s.iat(2),
      nums.a.at('z'),
      s.iloc([1, 3]),
      s.iloc(['2:']),
      s.loc(s.gt(2)),
      nums.a.loc(['x', 'w']),
    ],
    ({ df }) => [
      df.selectDtypes(['float32', 'boolean']),
      df.drop({ columns: ['age', 'ok'] }),
      df.drop({ index: [0, 3] }),
    ],
  ]))

describe('changing', () => {
  same([
    ({ df }) => [df.addColumn('x', df.pay.mul(df.age)), df.addColumn('y', ['a', 'b', 'c', 'd', 'e', 'f'])],
    ({ df }) => [...changed(df, (d) => d.addColumn('x', d.age.add(1), { inplace: true, atIndex: 'age' })), df.x],
    ({ df }) => changed(df, (d) => d.addColumn('age', d.pay.values, { inplace: true })),
    ({ df }) => df.sortValues('pay').addColumn('old', df.age),
    ({ gaps }) => [
      gaps.isNa(),
      gaps.dropNa(),
      gaps.a.dropNa(),
      gaps.a.fillNa(0),
      gaps.b.fillNa('?'),
      gaps.c.isNa(),
      gaps.count({ axis: 0 }),
      gaps.count(),
    ],
    ({ gaps }) => gaps.fillNa([0, '?'], { columns: ['a', 'b'] }),
    ({ gaps }) => changed(gaps, (d) => d.fillNa(0, { inplace: true })),
    ({ df, s }) => [
      df.replace(25, 26),
      df.replace('red', 'rose', { columns: ['team'] }),
      s.replace(4, 0),
      df.replace('bo', 1),
    ],
    ({ df, nums }) => [
      df.rename({ age: 'years' }),
      nums.rename({ w: 'v' }, { axis: 0 }),
      nums.resetIndex(),
      nums.T,
      df.setIndex({ column: 'pay', drop: true }),
      nums.setIndex({ index: [4, 3, 2, 1] }),
    ],
    ({ df }) => [
      df.sortValues('name'),
      df.sortValues('age', { ascending: false }),
      df.sortValues('age').sortIndex({ ascending: false }),
    ],
    ({ s }) => [
      s.sortValues(),
      s.sortValues({ ascending: false }),
      s.argSort(),
      s.argMax(),
      s.argMin(),
      s.dropDuplicates(),
      s.unique(),
      s.nUnique(),
    ],
    ({ df }) => [df.team.valueCounts(), df.age.valueCounts(), df.ok.valueCounts(), df.nUnique(0), df.nUnique()],
    ({ df }) => df.asType('pay', 'int32'),
    ({ df, dfd }) => [
      df.age.asType('float32'),
      df.pay.asType('string'),
      df.age.asType('boolean'),
      new dfd.Series(['12px', 'a', '-3.9']).asType('int32').values,
      new dfd.Series(['1.5', 'a']).asType('float32'),
    ],
    ({ s, df }) => [
      s.map((x, i) => x * i),
      s.apply((x) => `v${x}`),
      df.team.map({ red: 'r' }),
      s.append([7, 8], [10, 11]),
      s.append(9, 'k'),
    ],
    ({ nums }) => [
      nums.apply((row) => row[0] + row[2]),
      nums.apply((column) => Math.max(...column), { axis: 0 }),
      nums.apply((row) => row.map((x) => x * 3)),
      nums.applyMap((x) => x + 1),
    ],
    ({ nums }) => [nums.append([5, 6, 7.5], ['q']), nums.append(nums.head(2), ['q', 'r'])],
    ({ df, dfd }) => [
      df.getDummies({ columns: ['team'] }),
      dfd.getDummies(df, { prefix: 'p', columns: ['name'], prefixSeparator: '.' }),
      df.team.getDummies(),
      df.getDummies(),
    ],
  ])
})

describe('numbers', () => {
  same([
    ...each(
      'sum mean median min max std var count mode describe cumSum cumMin cumMax cumProd abs',
      ({ s, df }, name) => [s[name](), df.pay[name]()],
    ),
    ...each('add sub mul mod maximum minimum lt gt le ge eq ne', ({ s }, name) => [
      s[name](3),
      s[name](s.mul(-2)),
      s[name]([1, 2, 3, 4, 5, 6, 7]),
    ]),
    ...each('sum mean median min max std var', ({ nums }, name) => [nums[name](), nums[name]({ axis: 0 })]),
    ({ df, nums }) => [
      df.drop({ columns: ['ok'] }).describe(),
      nums.mode({ axis: 0 }),
      nums.abs(),
      nums.round(0),
      df.ok.sum(),
      df.ok.mean(),
    ],
    ({ dfd }) =>
      [0, 1, 2].map((digits) => new dfd.Series([1.005, 2.5, -2.5, 0.125, 1.45, Number.NaN, 1e22]).round(digits)),
    ({ dfd }) => new dfd.Series([1e10, 3e10]).mul(1e10),
    ({ dfd }) => new dfd.Series(['1', '3.5']).mul(2).values,
    ({ df }) => [df.sum({ axis: 0 }), df.sum()],
    ({ gaps }) => [gaps.a.sum(), gaps.a.mean(), gaps.c.median(), gaps.a.add(1), gaps.a.gt(1), gaps.b.ne('x')],
  ])
  // Danfo keeps the dtypes of the input, whatever the result holds.
  same(
    [
      ({ s }) => [s.div(2), s.pow(2), s.pow(-1), s.div(0)],
      ...each('add sub mul lt ge eq ne', ({ nums }, name) => [
        nums[name](2),
        nums[name](nums.abs()),
        nums[name]([1, 2, 4]),
        nums[name](nums.a, { axis: 0 }),
      ]),
      ({ nums }) => [
        nums.div(4),
        nums.pow(2),
        nums.mod(3),
        nums.divNoNan([0, 1, 2]),
        nums.diff(1),
        nums.diff(-1),
        nums.pctChange(nums.mul(2)),
      ],
      ...each('cumSum cumProd cumMin cumMax', ({ nums }, name) => [nums[name](), nums[name]({ axis: 0 })]),
    ],
    { skip: ['dtypes'] },
  )
})

describe('text and dates', () =>
  same([
    ...each('toLowerCase toUpperCase capitalize trim len split charAt slice', ({ words }, name) => words.str[name]()),
    ...each('startsWith endsWith includes indexOf lastIndexOf search split concat join', ({ words }, name) => [
      words.str[name]('c'),
      words.str[name]('.'),
      words.str[name]('A'),
    ]),
    ...each('slice substr substring', ({ words }, name) => [
      words.str[name](1, 3).values,
      words.str[name](-3, 2).values,
      words.str[name](3, -1).values,
    ]),
    ({ words }) => [
      words.str.replace('.', '-'),
      words.str.replace(/[bc]/g, '<$&>'),
      words.str.repeat(2),
      words.str.concat(['1', '2', '3', '4', '5'], 0),
    ],
    ({ gaps }) => [gaps.b.str.toUpperCase(), gaps.b.str.len()],
    ...each('year month monthName dayOfWeek dayOfWeekName dayOfMonth minutes seconds', ({ times, dfd }, name) => [
      times.head(3).dt[name](),
      dfd.toDateTime([new Date(1e12)])[name](),
    ]),
    ({ dfd }) => {
      const { dt } = new dfd.Series(['2021-02-30T10:00:00', '1912-04-15 02:20:01.5', null, '2099-12-31T23:59:59'])
      return [dt.year(), dt.month(), dt.dayOfMonth(), dt.seconds(), dt.dayOfWeek().values]
    },
    ({ times }) => [times.head(3).dt.hours(), times.head(3).dt.date()],
  ]))

describe('groups', () =>
  same([
    ...each('sum mean count min max std var cumSum cumProd cumMin cumMax first last size', ({ df }, name) =>
      [['team'], ['age'], ['name'], ['age', 'team'], ['team', 'ok']].map((keys) =>
        df.groupby(keys).col(['pay'])[name](),
      ),
    ),
    ...each('count first last size', ({ df }, name) => df.groupby(['team'])[name]()),
    ({ df }) =>
      df
        .sortValues('pay', { ascending: false })
        .groupby(['team'])
        .agg({ pay: ['mean', 'median'], age: 'max', name: 'count' }),
    ({ df }) => [
      df.groupby(['team']).getGroup(['red']),
      df.groupby(['team', 'age']).ngroups,
      df.groupby(['age']).groups,
    ],
    ({ df }) => [
      df.groupby(['team']).apply((part) => part.head(2)),
      df
        .groupby(['team'])
        .col(['age', 'pay'])
        .apply((part) => part.sum({ axis: 0 })),
    ],
    ({ gaps }) => gaps.groupby(['b']).col(['d']).sum(),
    ({ dfd }) => new dfd.DataFrame({ k: [5, -2, -3, 1, -2, 2.5], a: [1, 2, 3, 4, 5, 6] }).groupby(['k', 'a']).size(),
    ({ df }) => df.groupby(['age']).col(['pay']).getGroup(['25']).values,
  ]))

describe('combining', () =>
  same([
    ...each('inner left right outer', ({ dfd, df, teams }, how) =>
      [['team'], ['age'], ['team', 'age']].map((on) =>
        dfd.merge({ left: df.drop({ columns: ['ok'] }), right: teams, on, how }),
      ),
    ),
    ({ dfd, df, teams }) =>
      dfd
        .merge({ left: df, right: teams, on: ['age'], how: 'inner' })
        .groupby(['team'])
        .col(['floor'])
        .sum(),
    ({ dfd, df, teams }) =>
      ['inner', 'left', 'right', 'outer'].map((how) => {
        const joined = dfd.merge({ left: df.drop({ columns: ['ok'] }), right: teams, on: ['team'], how })
        return [joined.groupby(['name', 'floor']).size().values, joined.name.valueCounts().index]
      }),
    ({ dfd, df }) =>
      dfd
        .concat({ dfList: [df, df], axis: 0 })
        .groupby(['name'])
        .col(['pay'])
        .sum(),
    ({ dfd, df, teams }) => dfd.concat({ dfList: [df.drop({ columns: ['ok'] }), teams], axis: 0 }),
    ({ dfd, nums, teams, s }) => [
      dfd.concat({ dfList: [nums, teams, nums.a, new dfd.Series(s.values, { columns: ['s'] })], axis: 1 }),
    ],
    ({ dfd, teams }) =>
      dfd.merge({ left: teams, right: new dfd.DataFrame({ age: ['25', 'x'], b: [5, 6] }), on: ['age'], how: 'left' }).b,
    ({ dfd, s }) => dfd.concat({ dfList: [s.copy(), s.copy()], axis: 0 }),
  ]))

describe('errors', () =>
  same(
    [
      ({ df }) => df.column('nope'),
      ({ df }) => df.loc({ columns: ['age', 'nope'] }),
      ({ df }) => df.iloc({ rows: ['0:99'] }),
      ({ df }) => df.loc({ rows: [1, 99] }),
      ({ df }) => df.addColumn('x', [1]),
      ({ df }) => df.mean(),
      ({ df }) => df.name.sum(),
      ({ df }) => df.age.str,
      ({ df }) => df.sortValues('nope'),
      ({ df }) => df.setIndex({ column: 'age' }),
      ({ df }) => df.groupby(['team']).sum(),
      ({ df }) => df.groupby(['team']).agg({ age: 'nope' }),
      ({ df }) => df.rename({ age: 'pay' }),
      ({ s }) => s.add([1]),
      ({ dfd }) => new dfd.DataFrame({ a: [1], b: [1, 2] }),
      ({ dfd }) => new dfd.DataFrame([[1, 2]], { columns: ['a'] }),
      ({ dfd }) => new dfd.Series([1, 2], { index: [1, 1] }),
    ],
    { fails: true },
  ))

describe('steps that run on Danfo.js', () =>
  same(
    [
      ({ nums, s }) => [nums.tensor.arraySync(), s.tensor.shape, nums.mode()],
      ({ dfd, df }) => new dfd.LabelEncoder().fit(df.team).transform(df.team),
      ({ dfd, df }) => new dfd.OneHotEncoder().fitTransform(df.team),
      ({ dfd, nums }) => new dfd.MinMaxScaler().fit(nums).transform(nums).values,
      ({ dfd, df }) => new dfd.StandardScaler().fitTransform(df.pay).values,
      ({ dfd }) => [
        dfd.dateRange({ start: '1/1/2018', period: 3, freq: 'M' }),
        new dfd.DataFrame(dfd.tensorflow.ones([2, 2])),
      ],
    ],
    { fallbacks: true },
  ))

describe('where Danfo is wrong', () => {
  corrected('float32 arithmetic', ({ dfd }) => new dfd.DataFrame({ a: [16_777_217, 0.1] }).add(0).values, [
    [16_777_217],
    [0.1],
  ])
  corrected('null in arithmetic', ({ gaps }) => gaps.c.add(1).values, [2.5, 3.5, Number.NaN, 5])
  corrected('null in a comparison', ({ gaps }) => gaps.c.lt(2).values, [true, false, false, false])
  corrected('null in a sort', ({ gaps }) => gaps.sortValues('c').index, [0, 1, 3, 2])
  corrected('null in a mean', ({ gaps }) => gaps.addColumn('k', [1, 1, 1, 1]).groupby(['k']).col(['c']).mean().values, [
    [1, 2.666666666667],
  ])
  corrected('null in dropNa of columns', ({ gaps }) => gaps.dropNa({ axis: 0 }).columns, ['d'])
  corrected(
    'dates with the day first',
    ({ dfd }) => new dfd.Series(['15/01/2024', '03/02/2024']).dt.month().values,
    [0, 1],
  )
  corrected('null as text', ({ gaps }) => gaps.b.asType('string').values, ['x', null, 'z', 'x'])
  corrected(
    'a second query',
    ({ df }) => {
      const old = df.query(df.age.gt(25))
      return old.query(old.pay.gt(2)).name.values
    },
    ['cy-z', 'bo'],
  )
  corrected('sorting a Series of text', ({ df }) => df.team.sortValues().values, [
    'blue',
    'blue',
    'green',
    'red',
    'red',
    'red',
  ])
  corrected('counting floats', ({ dfd }) => new dfd.Series([1.5, 2.5, 1.5]).valueCounts().index, [1.5, 2.5])
  corrected('an open slice of columns', ({ nums }) => nums.loc({ columns: ['b:'] }).columns, ['b', 'c'])
  corrected(
    'records with keys in another order',
    ({ dfd }) =>
      new dfd.DataFrame([
        { a: 1, b: 2 },
        { b: 4, a: 3 },
      ]).a.values,
    [1, 3],
  )
  corrected('the dtype of a quotient', ({ s }) => s.div(2).dtype, 'float32')
  corrected('a change from 0', ({ dfd }) => new dfd.DataFrame({ a: [0, 2] }).pctChange(1).values[1], [
    Number.POSITIVE_INFINITY,
  ])
  corrected('a change along rows', ({ nums }) => nums.diff(1, { axis: 0 }).values[0], [Number.NaN, 1, -1.5])
  corrected('a comma in CSV', ({ dfd }) => dfd.toCSV(new dfd.DataFrame({ a: ['x,y'], b: [1] })), 'a,b\n"x,y",1\n')
})
