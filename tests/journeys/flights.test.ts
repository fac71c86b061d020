import pd, { np } from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('flight delays, joined to airports', async (step) => {
  const flights = await step("flights = pd.read_json('node_modules/vega-datasets/data/flights-2k.json')", () =>
    pd.read_json('node_modules/vega-datasets/data/flights-2k.json'),
  )
  const airports = await step(
    "airports = pd.read_csv('node_modules/vega-datasets/data/airports.csv', usecols=['iata', 'city', 'state', 'latitude'])",
    () =>
      pd.read_csv('node_modules/vega-datasets/data/airports.csv', { usecols: ['iata', 'city', 'state', 'latitude'] }),
  )
  const routes = await step("routes = pd.read_csv('node_modules/vega-datasets/data/flights-airport.csv')", () =>
    pd.read_csv('node_modules/vega-datasets/data/flights-airport.csv'),
  )
  const df = await step(
    "df = flights.merge(airports, left_on='origin', right_on='iata', how='left', validate='m:1').drop(columns='iata').join(airports.set_index('iata'), on='destination', rsuffix='_to')",
    () =>
      flights
        .merge(airports, { left_on: 'origin', right_on: 'iata', how: 'left', validate: 'm:1' })
        .drop({ columns: 'iata' })
        .join(airports.set_index('iata'), { on: 'destination', rsuffix: '_to' }),
  )
  await step("df['late'] = df['delay'] > 15", () => {
    df.late = df.delay.gt(15)
    return df
  })
  await step("df['hour'] = df['date'].dt.hour", () => {
    df.hour = df.date.dt.hour
    return df
  })
  await step("df['route'] = df['origin'] + '-' + df['destination']", () => {
    df.route = df.origin.add('-').add(df.destination)
    return df
  })
  await step("df['left'] = df['date'] + pd.to_timedelta(df['delay'], unit='m')", () => {
    df.left = df.date.add(pd.to_timedelta(df.delay, { unit: 'm' }))
    return df
  })
  await step("(df['left'].dt.normalize() != df['date'].dt.normalize()).sum()", () =>
    df.left.dt.normalize().ne(df.date.dt.normalize()).sum(),
  )
  await step("df.groupby('hour')['late'].agg(['mean', 'size'])", () => df.groupby('hour').late.agg(['mean', 'size']))
  const hubs = await step(
    "hubs = df.groupby('origin', as_index=False).agg(n=('delay', 'size'), typical=('delay', 'median'), late=('late', 'mean')).query('n >= 20')",
    () =>
      df
        .groupby('origin', { as_index: false })
        .agg({ n: ['delay', 'size'], typical: ['delay', 'median'], late: ['late', 'mean'] })
        .query('n >= 20'),
  )
  await step("hubs.sort_values(['late', 'origin'], ascending=[False, True], ignore_index=True)", () =>
    hubs.sort_values(['late', 'origin'], { ascending: [false, true], ignore_index: true }),
  )
  await step("df[df['origin'].isin(hubs['origin'])].groupby('state')['delay'].quantile(0.9)", () =>
    df[df.origin.isin(hubs.origin)].groupby('state').delay.quantile(0.9),
  )
  await step(
    "df.groupby('route').filter(lambda g: len(g) >= 5)[['route', 'delay']]",
    () =>
      df
        .groupby('route')
        .filter((g) => g.length >= 5)
        .get(['route', 'delay']),
    { fallbacks: 1 },
  )
  await step("df.groupby(pd.cut(df['distance'], [0, 500, 1000, 5000]))['delay'].describe()", () =>
    df.groupby(pd.cut(df.distance, [0, 500, 1000, 5000])).delay.describe(),
  )
  await step("(df['state'] == df['state_to']).value_counts()", () => df.state.eq(df.state_to).value_counts())
  await step("np.sign(df['latitude_to'] - df['latitude']).value_counts()", () =>
    np.sign(df.latitude_to.sub(df.latitude)).value_counts(),
  )
  const seen = await step("seen = df.groupby(['origin', 'destination']).size().rename('sampled').reset_index()", () =>
    df.groupby(['origin', 'destination']).size().rename('sampled').reset_index(),
  )
  const cover = await step("cover = routes.merge(seen, how='outer', indicator=True)", () =>
    routes.merge(seen, { how: 'outer', indicator: true }),
  )
  await step("cover['_merge'].value_counts()", () => cover._merge.value_counts())
  await step("cover[cover['_merge'] == 'left_only'].nlargest(5, 'count')", () =>
    cover[cover._merge.eq('left_only')].nlargest(5, 'count'),
  )
  await step(
    "seen.merge(seen, left_on=['origin', 'destination'], right_on=['destination', 'origin'], suffixes=('', '_back')).query('origin < destination')",
    () =>
      seen
        .merge(seen, {
          left_on: ['origin', 'destination'],
          right_on: ['destination', 'origin'],
          suffixes: ['', '_back'],
        })
        .query('origin < destination'),
  )
  await step(
    "airports[~airports['iata'].isin(pd.concat([df['origin'], df['destination']]).unique())].shape",
    () => airports[airports.iata.isin(pd.concat([df.origin, df.destination]).unique()).not()].shape,
  )
  await step(
    "df['previous'] = df.sort_values('date', kind='stable').groupby(['origin', df['date'].dt.floor('D')])['delay'].shift()",
    () => {
      df.previous = df
        .sort_values('date', { kind: 'stable' })
        .groupby(['origin', df.date.dt.floor('D')])
        .delay.shift()
      return df
    },
  )
  await step("df[['delay', 'previous', 'distance']].corr(method='spearman')", () =>
    df.get(['delay', 'previous', 'distance']).corr({ method: 'spearman' }),
  )
  await step("df.set_index(['origin', 'destination']).sort_index().loc[('LAX', 'SFO'), 'delay']", () =>
    df.set_index(['origin', 'destination']).sort_index().loc(['LAX', 'SFO'], 'delay'),
  )
  await step("df.resample('W', on='date')['late'].mean()", () => df.resample('W', { on: 'date' }).late.mean())
  await step(
    "df.groupby(['state', 'late']).size().unstack(fill_value=0).pipe(lambda d: d.div(d.sum(axis=1), axis=0))",
    () =>
      df
        .groupby(['state', 'late'])
        .size()
        .unstack({ fill_value: 0 })
        .pipe((d) => d.div(d.sum({ axis: 1 }), { axis: 0 })),
  )
  await step(
    "df.groupby('origin').agg({'delay': ['mean', 'max'], 'destination': 'nunique'}).sort_values(('delay', 'mean')).head(1)",
    () =>
      df
        .groupby('origin')
        .agg({ delay: ['mean', 'max'], destination: 'nunique' })
        .sort_values([['delay', 'mean']])
        .head(1),
  )
  await step(
    "hubs[['origin']].merge(pd.DataFrame({'hour': [6, 12]}), how='cross').merge(df.groupby(['origin', 'hour'])['delay'].mean(), on=['origin', 'hour'], how='left')",
    () =>
      hubs
        .get(['origin'])
        .merge(pd.DataFrame({ hour: [6, 12] }), { how: 'cross' })
        .merge(df.groupby(['origin', 'hour']).delay.mean(), { on: ['origin', 'hour'], how: 'left' }),
  )
  await step("df[['origin', 'destination']].min(axis=1)", () => df.get(['origin', 'destination']).min({ axis: 1 }))
})
