import pd from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('weather by season', async (step) => {
  const df = await step(
    "df = pd.read_csv('node_modules/vega-datasets/data/seattle-weather.csv', parse_dates=['date'], index_col='date')",
    () =>
      pd.read_csv('node_modules/vega-datasets/data/seattle-weather.csv', { parse_dates: ['date'], index_col: 'date' }),
  )
  await step("df['temp'] = df[['temp_max', 'temp_min']].mean(axis=1)", () => {
    df.temp = df.get(['temp_max', 'temp_min']).mean({ axis: 1 })
    return df
  })
  await step(
    "df['season'] = (df.index.month % 12 // 3).map({0: 'winter', 1: 'spring', 2: 'summer', 3: 'autumn'})",
    () => {
      df.season = df.index.month
        .mod(12)
        .floordiv(3)
        .map(
          new Map([
            [0, 'winter'],
            [1, 'spring'],
            [2, 'summer'],
            [3, 'autumn'],
          ]),
        )
      return df
    },
  )
  await step("df['wet'] = df['precipitation'] > 0", () => {
    df.wet = df.precipitation.gt(0)
    return df
  })
  await step(
    "df.groupby('season').agg(temp=('temp', 'mean'), rain=('precipitation', 'sum'), wet=('wet', 'mean'))",
    () => df.groupby('season').agg({ temp: ['temp', 'mean'], rain: ['precipitation', 'sum'], wet: ['wet', 'mean'] }),
  )
  const monthly = await step(
    "monthly = df.resample('ME').agg({'precipitation': 'sum', 'temp_max': 'max', 'temp_min': 'min', 'wet': 'sum'})",
    () => df.resample('ME').agg({ precipitation: 'sum', temp_max: 'max', temp_min: 'min', wet: 'sum' }),
  )
  await step("monthly.index = monthly.index.strftime('%Y-%m')", () => {
    monthly.index = monthly.index.strftime('%Y-%m')
    return monthly
  })
  await step("df['temp'].resample('QS-DEC').agg(['mean', 'std'])", () =>
    df.temp.resample('QS-DEC').agg(['mean', 'std']),
  )
  await step("df.resample('YS').mean(numeric_only=True)", () => df.resample('YS').mean({ numeric_only: true }))
  await step("df['temp'].rolling(7, center=True, min_periods=1).mean()", () =>
    df.temp.rolling(7, { center: true, min_periods: 1 }).mean(),
  )
  await step("df['precipitation'].rolling('30D').sum().idxmax()", () => df.precipitation.rolling('30D').sum().idxmax())
  await step("df[['temp_max', 'wind']].rolling(14).agg(['min', 'max']).dropna()", () =>
    df.get(['temp_max', 'wind']).rolling(14).agg(['min', 'max']).dropna(),
  )
  await step("df['anomaly'] = df['temp'] - df.groupby(df.index.dayofyear)['temp'].transform('mean')", () => {
    df.anomaly = df.temp.sub(df.groupby(df.index.dayofyear).temp.transform('mean'))
    return df
  })
  await step("df['anomaly'].autocorr()", () => df.anomaly.autocorr())
  await step("df.pivot_table(index=df.index.month, columns=df.index.year, values='precipitation', aggfunc='sum')", () =>
    df.pivot_table({ index: df.index.month, columns: df.index.year, values: 'precipitation', aggfunc: 'sum' }),
  )
  await step("df.groupby(df.index.year)['precipitation'].cumsum()", () =>
    df.groupby(df.index.year).precipitation.cumsum(),
  )
  await step("df.loc[df.groupby(df.index.year)['temp_max'].idxmax(), ['temp_max', 'weather']]", () =>
    df.loc(df.groupby(df.index.year).temp_max.idxmax(), ['temp_max', 'weather']),
  )
  const spell = await step("spell = df['wet'].ne(df['wet'].shift()).cumsum()", () => df.wet.ne(df.wet.shift()).cumsum())
  await step("df[~df['wet']].groupby(spell).size().nlargest(3)", () =>
    df[df.wet.not()].groupby(spell).size().nlargest(3),
  )
  await step("(18 - df['temp']).clip(lower=0).resample('MS').sum().diff(12)", () =>
    df.temp.rsub(18).clip({ lower: 0 }).resample('MS').sum().diff(12),
  )
  await step("df.groupby('weather').resample('YE')['wind'].mean().unstack(0)", () =>
    df.groupby('weather').resample('YE').wind.mean().unstack(0),
  )
  await step("df.groupby('season')['temp'].rolling(5).mean().reset_index(level=0, drop=True).sort_index()", () =>
    df.groupby('season').temp.rolling(5).mean().reset_index({ level: 0, drop: true }).sort_index(),
  )
  await step("df['temp'].mask(df['weather'] == 'fog').interpolate(method='time', limit=3)", () =>
    df.temp.mask(df.weather.eq('fog')).interpolate({ method: 'time', limit: 3 }),
  )
  await step("df.loc['2015-06':'2015-08', 'temp'].resample('W').mean().resample('D').interpolate()", () =>
    df.loc(pd.slice('2015-06', '2015-08'), 'temp').resample('W').mean().resample('D').interpolate(),
  )
  await step("df.groupby(df.index.isocalendar().week)['temp'].median()", () =>
    df.groupby(df.index.isocalendar().week).temp.median(),
  )
  await step("df.groupby([pd.Grouper(freq='YE'), 'weather']).size().unstack(fill_value=0)", () =>
    df
      .groupby([pd.Grouper({ freq: 'YE' }), 'weather'])
      .size()
      .unstack({ fill_value: 0 }),
  )
  await step("df['temp'].shift(1, freq='D').reindex(pd.date_range('2015-12-28', periods=7))", () =>
    df.temp.shift(1, { freq: 'D' }).reindex(pd.date_range('2015-12-28', { periods: 7 })),
  )
  await step("df.groupby(df.index.month_name(), sort=False)['temp_min'].min()", () =>
    df.groupby(df.index.month_name(), { sort: false }).temp_min.min(),
  )
  await step(
    "df.loc[df.index.month.isin([12, 1, 2]) & (df['temp_min'] < 0)].shape",
    () => df.loc(df.temp_min.lt(0).and(df.index.month.isin([12, 1, 2]))).shape,
  )
  await step("df['temp'].resample('ME').transform('mean')", () => df.temp.resample('ME').transform('mean'))
  await step("df['weather'].resample('YE').nunique()", () => df.weather.resample('YE').nunique())
  await step("df['temp'].expanding(30).quantile(0.9).tail()", () => df.temp.expanding(30).quantile(0.9).tail())
  await step("df['precipitation'].resample('10D', label='right', closed='right').sum()", () =>
    df.precipitation.resample('10D', { label: 'right', closed: 'right' }).sum(),
  )
  await step("df['temp'].resample('SMS').mean().head()", () => df.temp.resample('SMS').mean().head())
  await step("df[df['wet']]['temp'].asfreq('D', method='ffill')", () =>
    df[df.wet].temp.asfreq('D', { method: 'ffill' }),
  )
  await step(
    "df['temp'].rolling(7).apply(lambda x: x.max() - x.min()).tail()",
    () =>
      df.temp
        .rolling(7)
        .apply((x) => x.max() - x.min())
        .tail(),
    { fallbacks: 1 },
  )
  await step("pd.read_csv('node_modules/vega-datasets/data/seattle-weather.csv').iloc[5:7]", () =>
    pd.read_csv('node_modules/vega-datasets/data/seattle-weather.csv').iloc(pd.slice(5, 7)),
  )
})
