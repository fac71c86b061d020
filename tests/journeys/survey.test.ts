import pd from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('crosstabs of a field survey', async (step) => {
  const raw = await step("raw = pd.read_json('node_modules/vega-datasets/data/penguins.json')", () =>
    pd.read_json('node_modules/vega-datasets/data/penguins.json'),
  )
  const df = await step(
    "df = raw.set_axis(['species', 'island', 'beak', 'depth', 'flipper', 'mass', 'sex'], axis=1)",
    () => raw.set_axis(['species', 'island', 'beak', 'depth', 'flipper', 'mass', 'sex'], { axis: 1 }),
  )
  await step("df['sex'].value_counts(dropna=False)", () => df.sex.value_counts({ dropna: false }))
  await step("df['sex'] = df['sex'].map({'MALE': 'm', 'FEMALE': 'f'})", () => {
    df.sex = df.sex.map({ MALE: 'm', FEMALE: 'f' })
    return df
  })
  await step("df.describe(include='all')", () => df.describe({ include: 'all' }))
  await step("pd.crosstab(df['species'], df['island'], margins=True, margins_name='Total')", () =>
    pd.crosstab(df.species, df.island, { margins: true, margins_name: 'Total' }),
  )
  await step("pd.crosstab(df['species'], df['sex'], normalize='columns').round(2)", () =>
    pd.crosstab(df.species, df.sex, { normalize: 'columns' }).round(2),
  )
  await step(
    "pd.crosstab([df['island'], df['species']], df['sex'].fillna('unknown'), margins=True, normalize=True)",
    () => pd.crosstab([df.island, df.species], df.sex.fillna('unknown'), { margins: true, normalize: true }),
  )
  await step("pd.crosstab(df['species'], df['sex'], values=df['mass'], aggfunc='mean')", () =>
    pd.crosstab(df.species, df.sex, { values: df.mass, aggfunc: 'mean' }),
  )
  await step(
    "df['build'] = pd.cut(df['mass'], bins=[0, 3500, 4500, 7000], labels=['light', 'medium', 'heavy'])",
    () => {
      df.build = pd.cut(df.mass, { bins: [0, 3500, 4500, 7000], labels: ['light', 'medium', 'heavy'] })
      return df
    },
  )
  await step("pd.crosstab(df['build'], [df['species'], df['sex']])", () => pd.crosstab(df.build, [df.species, df.sex]))
  await step("df.groupby('species')['build'].value_counts(normalize=True).unstack()", () =>
    df.groupby('species').build.value_counts({ normalize: true }).unstack(),
  )
  await step("df.value_counts(['species', 'sex']).sort_index()", () => df.value_counts(['species', 'sex']).sort_index())
  const table = await step(
    "table = df.pivot_table(index='species', columns='sex', values=['mass', 'flipper'], aggfunc=['mean', 'std'])",
    () => df.pivot_table({ index: 'species', columns: 'sex', values: ['mass', 'flipper'], aggfunc: ['mean', 'std'] }),
  )
  await step("table['mean']['mass']", () => table.get('mean').get('mass'))
  await step("table.xs('f', axis=1, level='sex')", () => table.xs('f', { axis: 1, level: 'sex' }))
  await step('table.stack()', () => table.stack())
  const observed = await step("observed = pd.crosstab(df['species'], df['island'])", () =>
    pd.crosstab(df.species, df.island),
  )
  await step('observed.div(observed.sum(axis=1), axis=0)', () => observed.div(observed.sum({ axis: 1 }), { axis: 0 }))
  await step("observed.loc['Total'] = observed.sum()", () => {
    observed.loc.set('Total', observed.sum())
    return observed
  })
  await step("df['weight'] = df['island'].map(1 / df['island'].value_counts(normalize=True))", () => {
    df.weight = df.island.map(df.island.value_counts({ normalize: true }).rdiv(1))
    return df
  })
  await step(
    "df.dropna().groupby('species').apply(lambda g: (g['mass'] * g['weight']).sum() / g['weight'].sum())",
    () =>
      df
        .dropna()
        .groupby('species')
        .apply((g) => g.mass.mul(g.weight).sum() / g.weight.sum()),
    { fallbacks: 1 },
  )
  await step("df.groupby('species')[['beak', 'depth']].corr()", () =>
    df.groupby('species').get(['beak', 'depth']).corr(),
  )
  await step("df.groupby('species')['flipper'].quantile([0.25, 0.75]).unstack()", () =>
    df.groupby('species').flipper.quantile([0.25, 0.75]).unstack(),
  )
  await step("df[['species', 'island', 'sex']].mode()", () => df.get(['species', 'island', 'sex']).mode())
  await step("pd.crosstab(df['species'], pd.cut(df['beak'], [0, 40, 45, 100]), margins=True)", () =>
    pd.crosstab(df.species, pd.cut(df.beak, [0, 40, 45, 100]), { margins: true }),
  )
  await step("pd.crosstab(df['island'], df['sex'], dropna=False)", () =>
    pd.crosstab(df.island, df.sex, { dropna: false }),
  )
  await step("pd.crosstab(df['mass'] > 4000, df['sex'] == 'm')", () => pd.crosstab(df.mass.gt(4000), df.sex.eq('m')))
  await step("df.groupby(['island', 'build'], observed=False).size().unstack().idxmax(axis=1)", () =>
    df.groupby(['island', 'build'], { observed: false }).size().unstack().idxmax({ axis: 1 }),
  )
  await step(
    "df.groupby('species')[['mass', 'beak']].describe().T",
    () => df.groupby('species').get(['mass', 'beak']).describe().T,
  )
  await step("df['flipper'].value_counts(bins=4)", () => df.flipper.value_counts({ bins: 4 }))
  await step("df.groupby('sex')[['mass']].agg(['min', 'max']).reset_index()", () =>
    df.groupby('sex').get(['mass']).agg(['min', 'max']).reset_index(),
  )
  await step("df.pivot_table(index='island', columns='build', values='beak', aggfunc='median', margins=True)", () =>
    df.pivot_table({ index: 'island', columns: 'build', values: 'beak', aggfunc: 'median', margins: true }),
  )
  await step("pd.crosstab(df['species'], df['build'], normalize='index').cumsum(axis=1)", () =>
    pd.crosstab(df.species, df.build, { normalize: 'index' }).cumsum({ axis: 1 }),
  )
})
