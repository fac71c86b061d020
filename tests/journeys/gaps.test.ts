import pd from '../../src/index.ts'
import { mirror } from '../harness/mirror.ts'

// Steps of the journeys that still differ from pandas. Each goes back to its journey once it passes.
const read = (reader, file) => {
  const path = `node_modules/vega-datasets/data/${file}`
  return { py: `pd.${reader}('${path}')`, make: () => pd[reader](path) }
}
const same = mirror({
  weather: read('read_csv', 'seattle-weather.csv'),
  flights: read('read_json', 'flights-2k.json'),
  birds: read('read_json', 'penguins.json'),
})
const OFFSET = 'a slice of a CSV file numbers its rows from the start of the slice'
const CATEGORIES = 'categorical column labels are sorted as text'

same(
  "weather['wind'].rolling(7).apply(lambda x: x.max() - x.min()).tail()",
  ({ weather }) =>
    weather.wind
      .rolling(7)
      .apply((x) => x.max() - x.min())
      .tail(),
  { fallbacks: 1, gap: OFFSET },
)
same('weather.iloc[5:7]', ({ weather }) => weather.iloc(pd.slice(5, 7)), { gap: OFFSET })
same(
  "flights['origin'].value_counts().sub(flights['destination'].value_counts(), fill_value=0)",
  ({ flights }) => flights.origin.value_counts().sub(flights.destination.value_counts(), { fill_value: 0 }),
  { gap: 'alignment drops the name of the left index' },
)
same(
  "birds['build'] = pd.cut(birds['Body Mass (g)'], [0, 3500, 4500, 7000], labels=['light', 'medium', 'heavy']); birds.pivot_table(index='Island', columns='build', values='Beak Length (mm)', aggfunc='median', margins=True)",
  ({ birds }) => {
    birds.build = pd.cut(birds['Body Mass (g)'], [0, 3500, 4500, 7000], { labels: ['light', 'medium', 'heavy'] })
    return birds.pivot_table({
      index: 'Island',
      columns: 'build',
      values: 'Beak Length (mm)',
      aggfunc: 'median',
      margins: true,
    })
  },
  { gap: CATEGORIES },
)
same(
  "pd.crosstab(birds['Species'], pd.cut(birds['Body Mass (g)'], [0, 3500, 4500, 7000], labels=['light', 'medium', 'heavy']), normalize='index').cumsum(axis=1)",
  ({ birds }) =>
    pd
      .crosstab(
        birds.Species,
        pd.cut(birds['Body Mass (g)'], [0, 3500, 4500, 7000], { labels: ['light', 'medium', 'heavy'] }),
        { normalize: 'index' },
      )
      .cumsum({ axis: 1 }),
  { gap: CATEGORIES },
)
same(
  "birds.groupby(['Species', 'Sex'], dropna=False)['Body Mass (g)'].agg(['mean', 'sem', 'count'])",
  ({ birds }) => birds.groupby(['Species', 'Sex'], { dropna: false })['Body Mass (g)'].agg(['mean', 'sem', 'count']),
  { gap: 'a missing text key prints as nan, not NaN' },
)
