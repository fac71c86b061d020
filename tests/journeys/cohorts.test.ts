import pd, { np } from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('cohorts and retention of film directors', async (step) => {
  const movies = await step(
    "movies = pd.read_json('node_modules/vega-datasets/data/movies.json')[['Director', 'Release Date', 'Worldwide Gross', 'Major Genre']]",
    () =>
      pd
        .read_json('node_modules/vega-datasets/data/movies.json')
        .get(['Director', 'Release Date', 'Worldwide Gross', 'Major Genre']),
  )
  const df = await step(
    "df = movies.dropna(subset=['Director']).rename(columns={'Director': 'who', 'Release Date': 'date', 'Worldwide Gross': 'revenue', 'Major Genre': 'genre'})",
    () =>
      movies.dropna({ subset: ['Director'] }).rename({
        columns: { Director: 'who', 'Release Date': 'date', 'Worldwide Gross': 'revenue', 'Major Genre': 'genre' },
      }),
  )
  await step("df['date'] = pd.to_datetime(df['date'], format='%b %d %Y')", () => {
    df.date = pd.to_datetime(df.date, { format: '%b %d %Y' })
    return df
  })
  const orders = await step(
    "orders = df[df['date'].between('1995-01-01', '2010-12-31')].sort_values(['who', 'date']).copy()",
    () => df[df.date.between('1995-01-01', '2010-12-31')].sort_values(['who', 'date']).copy(),
  )
  await step("orders['period'] = orders['date'].dt.to_period('Y')", () => {
    orders.period = orders.date.dt.to_period('Y')
    return orders
  })
  await step("orders['cohort'] = orders.groupby('who')['date'].transform('min').dt.to_period('Y')", () => {
    orders.cohort = orders.groupby('who').date.transform('min').dt.to_period('Y')
    return orders
  })
  await step("orders['age'] = orders['period'].dt.year - orders['cohort'].dt.year", () => {
    orders.age = orders.period.dt.year.sub(orders.cohort.dt.year)
    return orders
  })
  const counts = await step(
    "counts = orders.groupby(['cohort', 'age'])['who'].nunique().reset_index(name='active')",
    () => orders.groupby(['cohort', 'age']).who.nunique().reset_index({ name: 'active' }),
  )
  const table = await step("table = counts.pivot(index='cohort', columns='age', values='active')", () =>
    counts.pivot({ index: 'cohort', columns: 'age', values: 'active' }),
  )
  const sizes = await step('sizes = table.iloc[:, 0]', () => table.iloc(pd.slice(), 0))
  const retention = await step('retention = table.divide(sizes, axis=0).round(3)', () =>
    table.divide(sizes, { axis: 0 }).round(3),
  )
  await step('retention.mean()', () => retention.mean())
  await step("retention.loc['2000':'2003', 1:3]", () => retention.loc(pd.slice('2000', '2003'), pd.slice(1, 3)))
  await step('retention.index = retention.index.astype(str)', () => {
    retention.index = retention.index.astype('str')
    return retention
  })
  await step(
    "orders.pivot_table(index='cohort', columns='age', values='revenue', aggfunc='sum', fill_value=0).cumsum(axis=1).div(sizes, axis=0)",
    () =>
      orders
        .pivot_table({ index: 'cohort', columns: 'age', values: 'revenue', aggfunc: 'sum', fill_value: 0 })
        .cumsum({ axis: 1 })
        .div(sizes, { axis: 0 }),
  )
  await step("orders['nth'] = orders.groupby('who').cumcount() + 1", () => {
    orders.nth = orders.groupby('who').cumcount().add(1)
    return orders
  })
  await step("orders['wait'] = orders.groupby('who')['date'].diff().dt.days", () => {
    orders.wait = orders.groupby('who').date.diff().dt.days
    return orders
  })
  await step("orders.groupby('nth')['wait'].describe()", () => orders.groupby('nth').wait.describe())
  await step("orders['kind'] = np.where(orders['nth'] == 1, 'new', 'returning')", () => {
    orders.kind = np.where(orders.nth.eq(1), 'new', 'returning')
    return orders
  })
  await step("pd.crosstab(orders['period'], orders['kind'], normalize='index')", () =>
    pd.crosstab(orders.period, orders.kind, { normalize: 'index' }),
  )
  const rfm = await step(
    "rfm = orders.groupby('who').agg(latest=('date', 'max'), frequency=('date', 'count'), monetary=('revenue', 'sum'))",
    () =>
      orders
        .groupby('who')
        .agg({ latest: ['date', 'max'], frequency: ['date', 'count'], monetary: ['revenue', 'sum'] }),
  )
  await step("rfm['recency'] = (orders['date'].max() + pd.Timedelta(days=1) - rfm['latest']).dt.days", () => {
    rfm.recency = orders.date
      .max()
      .add(pd.Timedelta({ days: 1 }))
      .sub(rfm.latest).dt.days
    return rfm
  })
  await step("rfm['r'] = pd.qcut(rfm['recency'], 4, labels=[4, 3, 2, 1])", () => {
    rfm.r = pd.qcut(rfm.recency, 4, { labels: [4, 3, 2, 1] })
    return rfm
  })
  await step("rfm['f'] = pd.qcut(rfm['frequency'].rank(method='first'), 4, labels=[1, 2, 3, 4])", () => {
    rfm.f = pd.qcut(rfm.frequency.rank({ method: 'first' }), 4, { labels: [1, 2, 3, 4] })
    return rfm
  })
  await step("rfm['segment'] = rfm['r'].astype(str) + rfm['f'].astype(str)", () => {
    rfm.segment = rfm.r.astype('str').add(rfm.f.astype('str'))
    return rfm
  })
  await step("rfm.groupby('segment').agg({'recency': 'mean', 'monetary': ['mean', 'count']}).round(1)", () =>
    rfm
      .groupby('segment')
      .agg({ recency: 'mean', monetary: ['mean', 'count'] })
      .round(1),
  )
  await step("(rfm['latest'] < pd.Timestamp('2010-12-31') - pd.DateOffset(years=5)).mean()", () =>
    rfm.latest.lt(pd.Timestamp('2010-12-31').sub(pd.DateOffset({ years: 5 }))).mean(),
  )
  await step("orders.groupby(orders['date'].dt.to_period('Q'))['who'].nunique().to_timestamp()", () =>
    orders.groupby(orders.date.dt.to_period('Q')).who.nunique().to_timestamp(),
  )
  await step("(orders['period'] - orders['cohort']).head()", () => orders.period.sub(orders.cohort).head())
  await step(
    "orders.groupby('cohort')['revenue'].sum().reindex(pd.period_range('1993', '1997', freq='Y'), fill_value=0)",
    () =>
      orders
        .groupby('cohort')
        .revenue.sum()
        .reindex(pd.period_range('1993', '1997', { freq: 'Y' }), { fill_value: 0 }),
  )
  await step(
    "orders[orders['cohort'] == '1999']['period'].dt.end_time",
    () => orders[orders.cohort.eq('1999')].period.dt.end_time,
  )
  await step("orders['date'] - pd.to_timedelta(orders['date'].dt.weekday, unit='D')", () =>
    orders.date.sub(pd.to_timedelta(orders.date.dt.weekday, { unit: 'D' })),
  )
  await step(
    "(orders['date'] + pd.offsets.MonthEnd(0)).dt.to_period('W').dt.start_time",
    () => orders.date.add(pd.offsets.MonthEnd(0)).dt.to_period('W').dt.start_time,
  )
  await step("rfm['r'].astype(int) + rfm['f'].astype(int)", () => rfm.r.astype('int64').add(rfm.f.astype('int64')))
  await step("rfm.pivot_table(index='r', columns='f', values='monetary', aggfunc='mean')", () =>
    rfm.pivot_table({ index: 'r', columns: 'f', values: 'monetary', aggfunc: 'mean' }),
  )
  await step("orders.groupby('who')['genre'].unique().head(10)", () => orders.groupby('who').genre.unique().head(10))
})
