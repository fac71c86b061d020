// Each name on each class that has it, with plain arguments. Other files try the awkward cases.
import pd from '../../../src/index.ts'
import { fixture, frame, python } from '../../harness/fixtures.ts'
import { mirror } from '../../harness/mirror.ts'

const TIMES = ['01 01:00', '01 05:00', '01 06:00', '01 20:00', '03 00:00', '03 09:00', '03 10:00', '03 23:00'].map(
  (time) => `2020-01-${time}`,
)
const table = frame({
  a: [9.5, 2, 28, null, 4.25, 7, 1, 12],
  k: [1, 2, 1, 2, 1, 2, 1, 2],
  b: [3, 8.5, null, 1, 6, 2.5, 11, 4],
})
const same = mirror({
  df: fixture(`${table.py}.set_axis(pd.to_datetime(${python(TIMES)}))`, () =>
    table.make().set_axis(pd.to_datetime(TIMES)),
  ),
})

/** Each entry gives arguments, or `null` for properties, and the names to try with them. */
function members(py, owner, entries) {
  for (const [args, names] of entries) {
    for (const name of names.split(/\s+/)) {
      const call = args ? `(${args.map(python).join(', ')})` : ''
      const fallbacks = Number(name === 'cumprod' || (py.includes('ewm') && args !== null))
      same(`${py}.${name}${call}`, ({ df }) => (args ? owner(df)[name](...args) : owner(df)[name]), { fallbacks })
    }
  }
}

members('df', (df) => df, [
  [null, `T axes columns dtypes empty index ndim shape size values`],
  [
    [],
    `abs all any assign bfill clip convert_dtypes copy corr count cov cummax cummin cumsum describe diff
    drop_duplicates dropna duplicated ffill first_valid_index head idxmax idxmin infer_objects interpolate isna
    isnull kurt kurtosis last_valid_index max mean median melt min mode notna notnull nunique pct_change prod
    product quantile rank reindex rename_axis reset_index round sem shift skew sort_index squeeze stack std sum
    tail to_dict to_numpy transpose truncate unstack value_counts var`,
  ],
  [
    [2],
    `add add_prefix add_suffix div divide eq equals fillna floordiv ge gt le lt mod mul multiply ne pow radd rdiv
    rfloordiv rmod rmul rpow rsub rtruediv sub subtract truediv`,
  ],
  [['sum'], `agg aggregate apply`],
  [['D'], `asfreq to_period`],
  [['01:00'], `asof at_time`],
  [['01:00', '09:00'], `between_time`],
  [[[0]], `filter isin take`],
  [[2, 8], `replace`],
])

members('df.a', (df) => df.a, [
  [
    null,
    `T array axes dtype dtypes empty hasnans index is_monotonic_decreasing is_monotonic_increasing is_unique name
    ndim shape size values`,
  ],
  [
    [],
    `abs all any argmax argmin argsort autocorr bfill clip convert_dtypes copy count cummax cummin cumprod cumsum
    describe diff drop_duplicates dropna duplicated explode factorize ffill first_valid_index head idxmax idxmin
    infer_objects interpolate isna isnull kurt kurtosis last_valid_index max mean median min mode nlargest notna
    notnull nsmallest nunique pct_change prod product quantile rank reindex rename rename_axis reset_index round
    sem shift skew sort_index sort_values squeeze std sum tail to_dict to_frame to_list to_numpy tolist transpose
    truncate unique value_counts var`,
  ],
  [
    [2],
    `add add_prefix add_suffix div divide divmod eq equals fillna floordiv ge get gt le lt mod mul multiply ne pow
    radd rdiv rdivmod repeat rfloordiv rmod rmul rpow rsub rtruediv sub subtract truediv`,
  ],
  [['sum'], `apply`],
  [['D'], `asfreq to_period`],
  [['01:00'], `asof at_time`],
  [[2, 8], `between replace`],
  [['01:00', '09:00'], `between_time`],
  [[[0]], `filter isin take`],
])

members("df.groupby('k')", (df) => df.groupby('k'), [
  [['sum'], `agg aggregate apply transform`],
  [
    [],
    `all any bfill corr count cov cumcount cummax cummin cumsum describe diff ffill first head idxmax idxmin kurt
    last max mean median min ngroup nunique ohlc pct_change prod quantile rank sem shift size skew std sum tail
    value_counts var`,
  ],
  [[2], `get_group nth`],
  [null, `groups indices ndim ngroups`],
  [[[0]], `take`],
])

members("df.groupby('k').a", (df) => df.groupby('k').a, [
  [['sum'], `agg aggregate apply transform`],
  [
    [],
    `all any bfill count cumcount cummax cummin cumprod cumsum describe diff ffill first head idxmax idxmin kurt
    last max mean median min ngroup nlargest nsmallest nunique ohlc pct_change prod quantile rank sem shift size
    skew std sum tail unique value_counts var`,
  ],
  [null, `dtype groups indices is_monotonic_decreasing is_monotonic_increasing ndim ngroups`],
  [[2], `get_group nth`],
  [[[0]], `take`],
])

members('df.rolling(4)', (df) => df.rolling(4), [
  [['sum'], `agg aggregate`],
  [[], `corr count cov first kurt last max mean median min nunique rank sem skew std sum var`],
  [null, `ndim`],
  [[0.5], `quantile`],
])

members('df.expanding()', (df) => df.expanding(), [
  [['sum'], `agg aggregate`],
  [[], `corr count cov first kurt last max mean median min nunique rank sem skew std sum var`],
  [null, `ndim`],
  [[0.5], `quantile`],
])

members('df.a.ewm(span=3)', (df) => df.a.ewm({ span: 3 }), [
  [['sum'], `agg aggregate`],
  [[], `corr cov mean std sum var`],
  [null, `ndim`],
])

members("df.resample('D')", (df) => df.resample('D'), [
  [['sum'], `agg aggregate apply transform`],
  [
    [],
    `asfreq bfill count ffill first interpolate last max mean median min nearest nunique ohlc prod quantile sem
    size std sum var`,
  ],
  [null, `groups indices ndim ngroups`],
])

same('df.cumprod()', ({ df }) => df.cumprod(), { fallbacks: 3 })
same("df.groupby('k').cumprod()", ({ df }) => df.groupby('k').cumprod(), { fallbacks: 2 })
same("df.tz_localize('Asia/Tokyo').tz_convert('UTC')", ({ df }) => df.tz_localize('Asia/Tokyo').tz_convert('UTC'))
same("df.a.tz_localize('Asia/Tokyo').tz_convert('UTC')", ({ df }) => df.a.tz_localize('Asia/Tokyo').tz_convert('UTC'))
same("df.to_period('D').to_timestamp()", ({ df }) => df.to_period('D').to_timestamp())
same("df.a.to_period('D').to_timestamp()", ({ df }) => df.a.to_period('D').to_timestamp())
same('df.k.sort_values().searchsorted(2)', ({ df }) => df.k.sort_values().searchsorted(2))
same("df.a.aggregate(['sum', 'max'])", ({ df }) => df.a.aggregate(['sum', 'max']))
same("df.select_dtypes('float64')", ({ df }) => df.select_dtypes('float64'))
