import pd from '../../src/index.ts'
import { mirror } from '../harness/mirror.ts'

// Labels and their names, on real data.
const read = (reader, file) => {
  const path = `node_modules/vega-datasets/data/${file}`
  return { py: `pd.${reader}('${path}')`, make: () => pd[reader](path) }
}
const same = mirror({
  flights: read('read_json', 'flights-2k.json'),
  birds: read('read_json', 'penguins.json'),
})

same("flights['origin'].value_counts().sub(flights['destination'].value_counts(), fill_value=0)", ({ flights }) =>
  flights.origin.value_counts().sub(flights.destination.value_counts(), { fill_value: 0 }),
)
same("birds.groupby(['Species', 'Sex'], dropna=False)['Body Mass (g)'].agg(['mean', 'sem', 'count'])", ({ birds }) =>
  birds.groupby(['Species', 'Sex'], { dropna: false })['Body Mass (g)'].agg(['mean', 'sem', 'count']),
)
