// The less common methods and keywords, in the notation of steps.ts.

export const MORE_STEPS = `
  @[[$num, $num2]].agg(<<['sum', 'min']|['mean', 'count', 'max']|{$num: ['min', 'max'], $num2: ['sum']}>>)
  @[[$num, $num2]].transform(<<'abs'|'cumsum'|['abs', 'cummax']>>)
  @[[$num, $num2]].<<quantile([0.25, 0.5])|mode()|pct_change()|interpolate()|expanding().sum()|ewm(com=1).mean()>>
  @[[$num, $num2]].<<cumsum|cummax|diff|rank|ffill|shift>>(axis=1)
  @[[$num, $num2]].<<where|mask>>(@[[$num, $num2]] $cmp $number<<|, 0|, -1.5>>)
  @[[$num, $num2]].<<radd|rsub|rmul|rtruediv|rfloordiv|rmod|div|floordiv|mod>>(<<$number|@[[$num2, $num]]|@[[$num]], fill_value=1>>)
  @[[$num, $num2]].<<eq|ne|lt|le|gt|ge>>(<<$number|@[$num], axis=0|[1, 2]>>)
  @[[$num, $num2]].clip(<<lower=@[$num]|upper=@[$num2]>>, axis=0)
  @[[$num, $num2]].<<corr(method='spearman')|corr(min_periods=3)|cov(ddof=0)|describe(percentiles=[0.1, 0.9])>>
  @[[$any, $any2]].isin(<<[0, 1, 'a']|{$any: [$value]}>>)
  @[[$any, $any2]].<<notna()|infer_objects()|astype('object')|astype('str')|ffill(limit=1)|bfill(limit_area='inside')>>
  @[[$text]].describe()
  @[[$any, $any2]].compare(@[[$any, $any2]].<<shift()|ffill()>><<|, keep_shape=True|, keep_equal=True|, align_axis=0>>)
  $tmp = @.copy(); $tmp.update(@[[$any]].shift()); $tmp
  $tmp = @.copy(); $tmp.pop($any); $tmp
  $tmp = @.copy(); $tmp.<<iloc|iat>>[0, 0] = $tmp.iloc[-1, 0]; $tmp
  @.dropna(axis=1<<|, how='all'|, thresh=3>>)
  @.filter(<<items=[$any2, $any]|like='a'|regex='^[a-d]'>>)
  @.sort_index(<<axis=1|level=0, sort_remaining=$flag|na_position='first'>>, kind='stable')
  @.set_index($int).sort_index(kind='stable').<<truncate(before=1, after=5)|loc[1:4]|loc[:2]>>
  @.sort_values($num, key=lambda s: s.abs(), kind='stable')
  @.<<nlargest|nsmallest>>($n, [$num, $num2])
  @.set_index([$key, $key2]).<<swaplevel()|droplevel(0)|reorder_levels([1, 0])|reset_index(level=1)|reset_index(level=0, drop=True)|sort_index(level=1, kind='stable')>>
  @.set_index([$key2, $key]).xs($value, level=1<<|, drop_level=False>>)
  @.set_index($key).<<loc[[$value]]|drop($value, errors='ignore')|rename(index={$value: $value})|reindex([$value, $value])>>
  @.reindex(columns=[$any, $new]<<|, fill_value=0>>)
  @.reindex([0, 2, 20, 1], <<fill_value=0|method='ffill'|method='bfill'>>)
  @.reindex_like($old)
  @.rename_axis(<<'r'|index=None>>)
  @.assign(p=@[$num], q=@[$num2]).eval(<<'r=p + q * 2'|'r=p > q'|'r=(p - q) / 2'>>)
  @.assign(z=@[$num].<<round(2)|pow(2)|rsub(1)|rmod(5)|clip(@[$num2], 5)|cumsum(skipna=False)|rank(na_option='top')|rank(na_option='bottom', pct=True)>>)
  @.assign(z=@[$any].<<rank(method='dense')|duplicated(keep=$keep)|isin(@[$any2])|eq(@[$any].shift())|astype('object')|astype('string')>>)
  @.assign(z=@[$num].case_when([($mask, $number), ($mask, @[$num2])]))
  @.assign(z=@[$any].replace(<<[$value, $value], $value|{$value: $value}>>))
  @.assign(z=@[$any].fillna(@[$any].<<shift()|iloc[::-1]>>))
  @.assign(z=@[$ordered].<<cummax()|cummin()|between($value, $value)|clip($value)>>)
  @.assign(z=@[$key].map(@[$key].value_counts()))
  @.assign(z=np.where($mask, @[$num], <<0|@[$num2]>>))
  @.assign(z=np.select([$mask, $mask], [1, 2], 0))
  @.assign(z=np.<<log1p|exp|square|isnan|isfinite|trunc|rint>>(@[$num]))
  @.assign(z=pd.qcut(@[$num], <<2|3>>, duplicates='drop'<<|, labels=False>>))
  @.assign(z=pd.cut(@[$num], <<2|3>><<|, labels=False|, include_lowest=True>>))
  @.assign(z=pd.to_numeric(@[$num], downcast=<<'integer'|'float'|'unsigned'>>))
  @.assign(z=pd.to_datetime(@[$time].astype('str')<<|, utc=True|, format='ISO8601'>>))
  @.assign(z=pd.to_timedelta(@[$int] % 100, unit=<<'s'|'D'|'ms'>>))
  @.assign(z=@[$num].rolling(3, min_periods=<<0|1|2>>).<<var()|sem()|quantile(0.3)|rank()|first()|last()|nunique()|cov(@[$num2])>>)
  @.assign(z=@[$num].rolling(2, closed=<<'left'|'both'|'neither'>>).<<sum|max|count>>())
  @.assign(z=@[$num].expanding(2).<<median()|std()|quantile(0.5)|rank()>>)
  @.assign(z=@[$num].ewm(halflife=2<<|, ignore_na=True|, min_periods=2>>).<<mean|sum|std|var>>())
  @.assign(z=@[$text].str.<<casefold()|rstrip('b')|strip('a ')|ljust(3, '.')|rjust(3)|removesuffix('b')|slice_replace(1, 2, '-')|slice(None, None, -1)|normalize('NFD')|wrap(2)|translate({97: 'z'})>>)
  @.assign(z=@[$text].str.<<rfind('a')|isalnum()|isnumeric()|isdecimal()|istitle()|isascii()|contains('A', case=False)|contains('.', regex=False, na=False)|findall('[ab]')|replace('(a)', '<\\\\1>', regex=True, n=1)>>)
  @.assign(z=@[$text].str.<<split|rsplit>>(<<' '|'b'|','>><<|, n=1>>).str.<<len()|join('-')|slice(1)>>)
  @[$text].str.<<split(' ', expand=True)|rsplit('b', n=1, expand=True)|partition(' ')|rpartition('a')|extract('(a)(b)?')|extractall('([ab])')|get_dummies(' ')>>
  @.assign(z=@[$time].dt.<<minute|second|microsecond|date|time|is_quarter_start|is_quarter_end|is_year_start|is_year_end|as_unit('s')|as_unit('ns')|isocalendar()['week']>>)
  @.assign(z=@[$time] <<+|->> pd.offsets.<<BDay($n)|MonthBegin()|QuarterEnd()|YearBegin()|Week(weekday=0)|Day(1)|BMonthEnd()>>)
  @.assign(z=@[$time] - <<$value|@[$time].min()>>)
  @.assign(z=@[$span].<<abs()|cumsum()|diff()|dt.floor('min')|dt.round('h')|dt.components['hours']|dt.as_unit('ms')>>)
  @.assign(z=@[$span] <</|//|%>> pd.Timedelta('7s'))
  @.assign(z=@[$cat].cat.<<as_unordered()|rename_categories({'a': 'A1'})|remove_categories(['a'])|set_categories(['c', 'b', 'a'], ordered=True)>>)
  @.assign(z=@[$cat].<<str.upper()|map({'a': 'x', 'b': 'y'})|astype('str')|cat.as_ordered().cummax()>>)
  @.assign(z=@.groupby($grouping)[$num].<<pct_change()|rank(method='dense', ascending=False)|rank(pct=True)|ffill(limit=1)|shift(1, fill_value=0)|diff(-1)|cumcount(ascending=False)>>)
  @.assign(z=@.groupby($grouping)[$any].transform(<<'last'|'nunique'|'count'|'ffill'>>))
  @.assign(z=@.groupby($grouping)[$num].transform(<<'median'|'std'|'prod'|'any'>>))
  @.groupby($grouping)[$num].<<describe()|ohlc()|agg(['first', 'last', 'size'])|agg(lo='min', hi='max')>>
  @.groupby($grouping)[$num].<<all()|idxmin()|skew()|var(ddof=0)|sum(min_count=2)|max(skipna=False)|first(skipna=False)|quantile([0.1, 0.5])|unique()>>.to_frame('v')
  @.groupby($key)[$num].<<nlargest(2)|nsmallest(1)|expanding().max()|rolling(2, min_periods=1).mean()|ewm(alpha=0.5).mean()|is_monotonic_increasing>>.to_frame('v')
  @.groupby($key)[[$num, $num2]].<<agg(['min', 'mean'])|cumsum()|cov()|quantile(0.5)|idxmax()|rank()|diff()>>
  @.groupby($key).<<get_group($value)|nth([0, 2])|head(-1)|ffill()|shift()>>
  @.groupby($key<<|, as_index=False>>)[[$key2]].value_counts(<<sort=False|normalize=True, sort=False>>)
  @.groupby(pd.Grouper(key=$time, freq=<<'MS'|'YS'|'QE'>>))[[$num]].<<sum|count|min>>()
  @.set_index($time).resample(<<'MS'|'2QS'|'YE'>><<|, label='right'|, closed='right'>>)[$num].<<median()|size()|nunique()|last()|std()|sum(min_count=1)>>.to_frame('v')
  @.set_index($time).<<between_time('00:00', '11:00')|at_time('00:00')|shift(1, freq='D')|sort_index(kind='stable').loc['2024-01']>>
  @.dropna(subset=[$time]).sort_values($time, kind='stable').rolling(<<'2D'|'31D'>>, on=$time)[[$num]].<<sum|count|max>>()
  @.pivot_table(index=<<$key|[$key, $key2]>>, values=[$num, $num2], aggfunc=<<'sum'|['min', 'count']>><<|, margins=True|, sort=False|, dropna=False>>)
  @.pivot_table(index=$key, columns=$key2, values=$num, aggfunc=<<'sum'|'max'>>, margins=True)
  @.drop_duplicates([$key, $text]).pivot(index=$key, columns=$text, values=<<$any|[$any, $any2]>>)
  pd.crosstab(@[$key], @[$key2], <<margins=True|normalize='index'|dropna=False|values=@[$num], aggfunc='sum'>>)
  @.groupby([$key, $key2])[[$num]].max().unstack(<<0|fill_value=0>>)<<|.stack()>>
  @[[$any, $any2]].melt(<<|ignore_index=False>>)
  pd.get_dummies(@[$key], <<dummy_na=True|drop_first=True|dtype='int64', prefix='p'>>)
  @.merge($old, <<left_index=True, right_index=True|left_on=$shared, right_on=$shared>>, how=$how, suffixes=['', $new])
  @.merge($old[[$shared]], on=$shared, how=<<'left_anti'|'right_anti'>>)
  @.join(@.groupby($key)[$num].max().rename($new), on=$key, how=$how)
  $tmp = @[[$key, $any]]; pd.merge_ordered($tmp, $tmp.head(2), on=$key<<|, fill_method='ffill'>>)
  pd.concat([@[$any], @[$any2]]<<|, axis=1|, keys=['p', 'q'], axis=1>>).pipe(lambda d: pd.DataFrame(d))
  @.index.<<to_frame(index=False)|value_counts(sort=False).to_frame('v')|unique().to_frame()|union($old.index).to_frame()|intersection($old.index).to_frame()|difference($old.index).to_frame()>>`

export const MORE_LOOKS = `
  @[$num].<<sem()|kurt()|idxmin()|argmax()|autocorr()|cov(@[$num2])|dot(@[$num2])|sum(skipna=False)|sum(min_count=20)|quantile([0, 0.4], interpolation='nearest')|nlargest(2)|agg(['min', 'median'])>>
  @[$any].<<unique().tolist()|last_valid_index()|is_monotonic_decreasing|mode(dropna=False)|nunique(dropna=False)|describe()|to_dict()|to_json()|equals(@[$any2])>>
  @[$ordered].<<argsort(kind='stable')|idxmax()|dropna().sort_values(kind='stable').searchsorted($value)>>
  list(@.align($old, join=$how<<|, axis=0|, axis=1>>))
  @[$time].<<mean()|median()|quantile(0.5)>>
  @[$span].<<sum()|mean()|median()|max()>>
  @[[$num, $num2]].<<std|median|prod|nunique|any|all|idxmax|var|sem>>(<<|axis=1>>)
  @[[$num, $num2]].<<corrwith(@[$num])|quantile(0.5)|sum(axis=None)>>
  @.<<dtypes|size|first_valid_index()|to_dict('split')|to_dict('records')|to_json(orient='values', date_format='iso')|to_html()|to_csv(index=False, na_rep='-', sep=';')>>
  @.index.<<is_unique|is_monotonic_increasing|hasnans|nunique()|duplicated().tolist()|isin($old.index).tolist()|equals($old.index)|min()>>
  @.groupby($grouping).<<ngroups|size()>>
  @[$text].str.cat(sep='-')`
