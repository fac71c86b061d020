import pd from '../../src/index.ts'
import { frame } from '../harness/fixtures.ts'
import { mirror } from '../harness/mirror.ts'

const same = mirror({
  df: frame({
    z: ['p', 'q', 'r'],
    id: [3, 1, 2],
    kin: ['a', 'a', 'b'],
    x_2: [1, 2, 3],
    x_1: [4, 5, 6],
    y_1: [0.5, null, 2],
    y_3: [7, 8, 9],
    t_low: ['a', null, 'c'],
    t_high: ['d', 'e', 'f'],
    'h1.5': [1, 2, 3],
    h2: [4, 5, 6],
  }),
})

same("pd.wide_to_long(df, 'x', i='id', j='n', sep='_')", ({ df }) =>
  pd.wide_to_long(df, 'x', { i: 'id', j: 'n', sep: '_' }),
)
same("pd.wide_to_long(df, ['x', 'y'], i='id', j='n', sep='_')", ({ df }) =>
  pd.wide_to_long(df, ['x', 'y'], { i: 'id', j: 'n', sep: '_' }),
)
same("pd.wide_to_long(df, ['x', 'y'], i=['kin', 'id'], j='n', sep='_')", ({ df }) =>
  pd.wide_to_long(df, ['x', 'y'], { i: ['kin', 'id'], j: 'n', sep: '_' }),
)
same("pd.wide_to_long(df, 't', i='z', j='n', sep='_', suffix=r'\\w+')", ({ df }) =>
  pd.wide_to_long(df, 't', { i: 'z', j: 'n', sep: '_', suffix: '\\w+' }),
)
same("pd.wide_to_long(df, 'h', 'id', 'n', suffix=r'[0-9.]+')", ({ df }) =>
  pd.wide_to_long(df, 'h', 'id', 'n', { suffix: '[0-9.]+' }),
)
same("pd.wide_to_long(df, 'x_', 'id', 'n')", ({ df }) => pd.wide_to_long(df, 'x_', 'id', 'n'))
same("pd.wide_to_long(df, 'none', 'id', 'n').shape", ({ df }) => pd.wide_to_long(df, 'none', 'id', 'n').shape)
same("pd.wide_to_long(df, 'x', i='kin', j='n', sep='_')", ({ df }) =>
  pd.wide_to_long(df, 'x', { i: 'kin', j: 'n', sep: '_' }),
)
same("pd.wide_to_long(df, 'z', i='id', j='n')", ({ df }) => pd.wide_to_long(df, 'z', { i: 'id', j: 'n' }))
