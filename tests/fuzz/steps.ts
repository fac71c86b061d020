// What chains are made of. Each line is pandas code with holes, and twin.ts writes its TypeScript.
//
//   @                 the current frame
//   $old              an earlier frame. $oldMask and $oldNumbers are drawn from one, and $shared is a column of both
//   $num, $text, ...  the label of a column of that kind (see COLUMNS). In one line, $num is always the same
//                     column and $num2 is another. A line that cannot be filled is not used
//   $repeated         a label that several columns have. $positions is a list that numbers the columns
//   $value            a value that suits the column named last
//   $new, $tmp        a new column's label, and a new variable
//   $mask, $agg, ...  a line of PARTS
//   <<a|b>>           one of these
//   await, .async     are left out of the pandas code, in which .collect() is .copy()
//   py ==> ts         a callback that twin.ts cannot write (in CALLBACKS only)

import { MORE_LOOKS, MORE_STEPS } from './more-steps.ts'

const lines = (text) => text.trim().split(/\s*\n\s*/)
const words = (text) => text.split(' ')

/** Kinds of column, by dtype. */
export const COLUMNS = {
  any: /./,
  num: /^(u?int|float)\d/i,
  int: /^u?int\d/i,
  measure: /^(int64|float64|datetime)/,
  plainNum: /^(int|float)64/,
  text: /^str/,
  bool: /^bool/,
  time: /^datetime/,
  naive: /^datetime64\[\w+\]/,
  zoned: /^datetime.*,/,
  period: /^period/,
  span: /^timedelta/,
  cat: /^category/,
  ordered: /^(u?int\d|float|str|datetime|timedelta|period)/i,
  key: /^(u?int\d|float|str|bool|category|datetime|period)/i,
}

/** Values for $value, by the first pattern that fits the dtype. */
export const VALUES = [
  [/^u?int\d/i, words('0 1 2 3')],
  [/^float/i, words('0 1 1.5 -2.25')],
  [/^bool/, words('True False')],
  [/^datetime.*,/, ["pd.Timestamp('2024-01-02 10:30', tz='UTC')", "pd.Timestamp('2024-03-31', tz='Europe/Berlin')"]],
  [/^period/, ["pd.Period('2024-01', freq='M')", "pd.Period('2023-12', freq='M')"]],
  [/^datetime/, ["pd.Timestamp('2024-01-02 10:30')", "pd.Timestamp('2024-01-01')"]],
  [/^timedelta/, ["pd.Timedelta('90s')", "pd.Timedelta('1h')"]],
  [/./, words("'a' 'b' 'ab'")],
]

export const CALLBACKS = {
  ofNumber: ['lambda v: v > 1 ==> (v) => v > 1', "lambda v: 'p' if v > 0 else 'n' ==> (v) => (v > 0 ? 'p' : 'n')"],
  ofText: ["lambda v: v + '!' ==> (v) => v.concat('!')", "lambda v: v == 'a' ==> (v) => v === 'a'"],
  ofGroup: ['lambda g: len(g) > 1 ==> (g) => g.length > 1'],
}

export const PARTS = {
  n: words('1 2 3 5'),
  lag: words('1 1 2 -1 -2 0'),
  flag: words('True False'),
  number: words('2 3 1 0 -2 0.5 2.5 10'),
  cmp: words('== != < <= > >='),
  op: words('+ - * / // % + - *'),
  how: words("'inner' 'left' 'right' 'outer'"),
  zone: words("'UTC' 'America/New_York' 'Asia/Kolkata' 'Europe/Berlin'"),
  keep: words("'first' 'last' False"),
  agg: words('sum mean min max count median std var nunique prod'),
  running: words('cumsum cummax cummin cumprod'),
  pattern: words("'a' 'b' '[ab]' '^a' 'b$' 'a|c' '\\\\s' '.'"),
  grouping: [
    '$key',
    '$key',
    '[$key, $key2]',
    '$key, sort=$flag',
    '$key, dropna=False',
    '[$key, $key2, $key3], observed=$flag',
    '[$key, $key2], dropna=$flag, sort=$flag',
  ],
  mask: lines(`
    (@[$ordered] $cmp $value)
    (@[$any] <<==|!=>> $value)
    ($numbers $cmp $number)
    (@[$num] $cmp @[$num2])
    @[$any].<<isna|notna|notna|duplicated>>()
    @[$any].isin([$value, $value])
    @[$num].between(0, $n, inclusive=<<'both'|'left'|'neither'>>)
    @[$bool]
    @[$text].str.<<contains|match|fullmatch>>($pattern)
    @[$text].str.<<startswith|endswith>>('a')
    @[$text].str.<<isalpha|isdigit|islower|isupper|isspace>>()
    @[$time].dt.<<is_month_end|is_month_start|is_leap_year>>
    @.duplicated(<<|[$any]|[$any, $any2], keep=$keep>>)
    (~$mask)
    ($mask & $mask)
    ($mask | $mask)
    ($mask ^ $mask)`),
  numbers: [
    ...Array(14).fill('@[$num]'),
    ...lines(`
    ($numbers $op $number)
    ($number $op $numbers)
    ($numbers $op $numbers)
    (@[$num] ** 2)
    (-$numbers)
    $numbers.<<add|sub|mul>>($numbers, fill_value=1)
    $numbers.abs()
    $numbers.round(<<|1|-1>>)
    $numbers.clip(<<0, 2|lower=1|upper=2.5>>)
    $numbers.fillna(<<0|1>>)
    $numbers.<<where|mask>>($mask<<|, 0|, @[$num]>>)
    $numbers.$running()
    $numbers.<<shift|diff|pct_change>>($lag)
    $numbers.rank(method=<<'average'|'min'|'max'|'first'|'dense'>>, ascending=$flag, pct=$flag)
    $numbers.interpolate(<<|limit=1|limit_direction='both'>>)
    $numbers.rolling($n<<|, min_periods=1|, center=True>>).<<sum|mean|min|max|count|median|std>>()
    $numbers.expanding().<<sum|mean|min|max|count|var>>()
    $numbers.ewm(<<span=3|alpha=0.5, adjust=False>>).mean()
    $numbers.astype(<<'float64'|'Float64'|'float32'>>)
    $numbers.combine_first(@[$num])
    @[$int].astype(<<'Int64'|'int32'|'float64'>>)
    @[$plainNum].rolling(2).apply(lambda w: w.max())
    np.<<sqrt|floor|ceil|sign|abs>>($numbers)
    np.<<maximum|minimum>>(@[$num], @[$num2])
    $mask.astype('int64')
    $mask.cumsum()
    @[[$num, $num2]].<<sum|mean|min|max|count>>(axis=1)
    @[$text].str.<<len()|count($pattern)|find('b')>>
    @[$text].map({'a': 1, 'b': 2})
    pd.to_numeric(@[$text], errors='coerce')
    @[$time].dt.<<year|month|day|hour|dayofweek|dayofyear|quarter|days_in_month>>
    @[$period].dt.<<year|month|quarter|days_in_month>>
    @[$span].dt.<<days|seconds|total_seconds()>>
    @[$cat].cat.codes
    @.groupby($grouping)[$num].transform(<<'sum'|'mean'|'min'|'max'|'count'|'first'|'size'>>)
    @.groupby($grouping)[$num].<<$running()|shift($lag)|diff()|rank()|ffill()|bfill()>>
    @.groupby($key)[$num].transform(lambda g: g.cumsum())
    @.groupby($grouping).<<cumcount|ngroup>>()`),
  ],
  texts: [
    ...Array(6).fill('@[$text]'),
    ...lines(`
    $texts.str.<<upper|lower|title|capitalize|swapcase|strip|lstrip>>()
    $texts.str.<<slice(1)|slice(0, 2)|slice(-2)|get(0)|zfill(3)|pad(4)|center(4, '*')|repeat(2)|removeprefix('a')>>
    $texts.str.replace($pattern, <<''|'x'>>, regex=$flag)
    $texts.str.extract('([ab])', expand=False)
    $texts.str.cat(@[$text], sep='-')
    ($texts + <<'x'|@[$text]>>)
    $texts.fillna('none')
    @[$any].astype('str')
    @[$time].dt.<<strftime('%Y/%m/%d %H')|day_name()|month_name()>>`),
  ],
  series: lines(`
    $numbers
    $numbers
    $numbers
    $numbers
    $texts
    $texts
    $mask
    @[$any]
    @[$any].<<shift($lag)|ffill()|bfill()|ffill(limit=1)>>
    @[$any].<<fillna($value)|where($mask)|mask($mask, $value)|replace($value, $value)>>
    @[$key].astype('category')
    @[$plainNum].<<map|apply>>($ofNumber)
    @[$text].map($ofText, na_action='ignore')
    @[$text].str.split(<<|' '|','>>).str.get(<<0|1|-1>>)
    @[$time].dt.<<floor('D')|ceil('h')|round('h')|normalize()>>
    (@[$time] <<+|->> <<pd.Timedelta('36h')|pd.DateOffset(months=1)|pd.offsets.MonthEnd()|@[$span]>>)
    @[$time].diff()
    @[$naive].dt.tz_localize($zone, ambiguous='NaT', nonexistent='NaT')
    @[$zoned].dt.<<tz_convert($zone)|tz_localize(None)|tz_convert(None)>>
    @[$time].dt.to_period(<<'M'|'D'|'Q'|'W'|'h'>>)
    @[$period].dt.<<start_time|end_time|to_timestamp()|asfreq('D')|asfreq('Y')|strftime('%Y/%m')>>
    (@[$period] <<+|->> $n)
    (@[$span] <<* 2|/ 2|+ @[$span]>>)
    @[$cat].cat.<<as_ordered()|remove_unused_categories()|add_categories(['z'])|set_categories(['b', 'a'])>>
    pd.cut(@[$num], [-10, 0, 2, 100]<<|, labels=False|, labels=['l', 'm', 'h']|, right=False>>)`),
}

/** Each gives the next frame, or changes the current one. */
export const STEPS = lines(`${MORE_STEPS}
  @[$mask]
  @[$mask]
  @[$mask]
  @.loc[$mask, [$any, $any2]]
  @[$oldMask]
  $old
  @.assign(q=@[$num]).query(<<'q > 0'|'q == q and q != 2'|'q in [0, 1, 3] or not q < 2'>>)
  @.<<head|tail>>(<<$n|-1|5|8>>)
  @.<<head|tail>>(<<$n|-2|5|8>>)
  @.iloc[<<1:|:-1|::2|::-1|1:5|-4:|4:0:-1|[0, 0, -1]>>]
  @.iloc[:, <<1:|::-1|:3>>]
  @.take([-1, 0])
  @[[$any, $any2, $any3]]
  @[[$any, $any2, $any, $any3]]
  @[<<$repeated|[$repeated, $any]>>]
  @.loc[$mask, $repeated]
  @.drop(columns=[$repeated])
  @.loc[:, ~@.columns.duplicated()]
  @.set_axis($positions, axis=1)
  @.rename(columns={$any: <<0|7|$any2>>})
  await @.collect()
  @.drop(columns=[$any])
  @.drop(@.head(1).index)
  @.select_dtypes(<<'number'|exclude='number'>>)
  @.rename(columns={$any: $new})
  @.<<add_prefix|add_suffix>>('_')
  @.assign(z=$series)
  @.assign(z=$series, y=lambda d: d['z'].shift())
  @.assign(z=$oldNumbers)
  @[$new] = $series
  @[$new] = $series
  @[$new] = $series
  @[$new] = $numbers
  @[$new] = ($numbers + $oldNumbers)
  @[$new] = <<1|1.5|'a'|True|np.nan>>
  @[$any] = $series
  @[$num] = $numbers
  $tmp = @[@[$num] > 0]; @[$num] = $numbers; pd.concat([$tmp, @])
  $tmp = @[$num] > 0; @[$num] = $numbers; @[$tmp]
  @.loc[$mask, $any] = $value
  @.loc[$mask, $num] = <<np.nan|@[$num]>>
  @.loc[$mask, $new] = <<1|'a'|$numbers>>
  @.insert(0, $new, $series); @
  del @[$any]
  @.sort_values($any, ascending=$flag, kind='stable')
  @.sort_values($any, ascending=$flag, na_position='first', ignore_index=$flag, kind='stable')
  @.sort_values([$any, $any2], ascending=[$flag, $flag], kind='stable')
  @.sort_index(ascending=$flag, kind='stable')
  @.<<nlargest|nsmallest>>($n, $num<<|, keep='last'|, keep='all'>>)
  @.reset_index(drop=True)
  @.reset_index(drop=$flag)
  @.set_index(<<$key|[$key, $key2]|$key, append=True|$key, drop=False>>)
  @.rename_axis(columns='c')
  @.reindex(<<[2, 0, 99]|$old.index>>)
  @.dropna(<<|how='all'|subset=[$any]|thresh=2>>)
  @.fillna({$any: $value})
  @.replace({$any: {'a': 'z'}})
  @.<<ffill()|bfill()|shift($lag)|isna()|copy()|convert_dtypes()|round(1)>>
  @.drop_duplicates(<<|[$any]|[$any], keep=$keep|[$any, $any2], ignore_index=True>>)
  @.astype({$num: <<'float64'|'str'|'Float64'>>})
  @[[$num, $num2]].<<$running()|diff()|abs()|rank()|clip(0, 2)|rolling(2).sum()|describe()|corr()|cov()|T>>
  (@[[$num, $num2]] $op $number)
  @[[$num, $num2]].<<add|sub|mul>>($numbers, axis=0)
  @[[$num, $num2]].apply(lambda c: c.cumsum())
  @.pipe(lambda d: d.head(4))
  $series.to_frame('v')
  $series.<<dropna()|drop_duplicates()|sort_values(kind='stable')|repeat(2)|mode()>>.to_frame('v')
  $series.value_counts(<<|dropna=False|normalize=True|sort=False>>).reset_index(name=$new)
  @.value_counts([$key, $key2]).reset_index(name=$new)
  @.groupby($grouping)[$num].$agg().to_frame('v')
  @.groupby($grouping)[[$num, $num2]].$agg()
  @.groupby($grouping, as_index=False)[$num].$agg()
  @.groupby($grouping)[$num].agg(['sum', 'max', 'count'])
  @.groupby($grouping).agg(t=pd.NamedAgg($num, '$agg'), u=pd.NamedAgg($any, <<'first'|'last'|'count'|'nunique'>>))
  @.groupby($grouping).agg({$num: '$agg', $ordered: <<'min'|'max'>>})
  @.groupby($grouping).<<first()|last()|count()|nunique()|head(1)|tail(2)|nth(1)|nth(-1)>>
  @.groupby($grouping).size().reset_index(name=$new)
  @.groupby($grouping)[$num].<<quantile(0.25)|idxmax()|sem()|any()|rolling(2).sum()>>.to_frame('v')
  @.groupby($key)[$key2].value_counts().to_frame('v')
  @.groupby($mask)[$num].$agg().to_frame('v')
  @.groupby(level=0)[[$num]].$agg()
  @.groupby($key).filter($ofGroup)
  @.groupby($key).apply(lambda g: g.head(1))
  @.merge($old, on=$shared, how=$how)
  @.merge($old[[$shared]].drop_duplicates(), how=$how, indicator=$new)
  @.merge(@[$mask][[$key, $any]], on=$key, how=$how, sort=$flag, suffixes=['', $new])
  @.merge(@.groupby($key, as_index=False).agg(m=pd.NamedAgg($num, 'max')), on=$key, how=$how)
  @.merge(@[[$any]].head(2), how='cross')
  $tmp = @.dropna(subset=[$measure]).sort_values($measure, kind='stable'); pd.merge_asof($tmp, $tmp.iloc[<<::2|1:>>], on=$measure<<|, by=$text|, allow_exact_matches=False>>, direction=<<'backward'|'forward'|'nearest'>>, suffixes=['', $new])
  @.join($old[[$shared]], how=$how, rsuffix=$new)
  pd.concat([@, $old], ignore_index=$flag)
  pd.concat([$old, @], <<join='inner'|keys=['p', 'q']>>)
  pd.concat([@, $oldNumbers.rename($new)], axis=1)
  @.combine_first($old)
  @.melt(id_vars=[$any], value_vars=[$num, $num2], var_name=$new, value_name='w')
  @.pivot_table(index=$key, columns=$text, values=$num, aggfunc='$agg'<<|, fill_value=0>>)
  pd.crosstab(@[$key], @[$text])
  @.groupby([$key, $text])[$num].sum().unstack()
  @[[$num, $num2]].stack().to_frame('v')
  pd.get_dummies(@, columns=[<<$text|$cat>>])
  @.assign(z=@[$text].str.split(' ')).explode('z')
  @.resample(<<'MS'|'YE'|'QE'>>, on=$time)[[$num]].<<sum|mean|count|max|first>>()`)

/** Each gives a result that is compared, and the chain goes on from the same frame. */
export const LOOKS = lines(`${MORE_LOOKS}
  len(@)
  @.<<shape|empty|index|columns|count()|nunique()|to_csv()|to_string()>>
  @.head(2).to_dict('list')
  @.iloc[<<0|-1>>]
  @.equals($old)
  await $series.collect()
  await $numbers.async.<<$agg()|tolist()|describe()>>
  await @.async.<<count|nunique|to_csv>>()
  $series
  $series.<<tolist()|count()|nunique()|is_unique|hasnans|first_valid_index()|is_monotonic_increasing>>
  $numbers.<<$agg()|quantile(0.3)|idxmax()|argmin()|skew()|describe()>>
  @[$ordered].<<min|max>>()
  @[$num].corr(@[$num2])
  $mask.<<any|all|sum|mean>>()
  @.<<sum|mean|max>>(numeric_only=True)`)
