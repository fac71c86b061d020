import pd from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('development indicators, wide and long', async (step) => {
  const df = await step("df = pd.read_json('node_modules/vega-datasets/data/gapminder.json')", () =>
    pd.read_json('node_modules/vega-datasets/data/gapminder.json'),
  )
  const wide = await step("wide = df.pivot(index='country', columns='year', values='life_expect')", () =>
    df.pivot({ index: 'country', columns: 'year', values: 'life_expect' }),
  )
  const sheet = await step("sheet = wide.add_prefix('y').rename_axis(columns=None).reset_index()", () =>
    wide.add_prefix('y').rename_axis({ columns: null }).reset_index(),
  )
  const long = await step("long = sheet.melt(id_vars='country', var_name='year', value_name='life')", () =>
    sheet.melt({ id_vars: 'country', var_name: 'year', value_name: 'life' }),
  )
  await step("long['year'] = long['year'].str.removeprefix('y').astype(int)", () => {
    long.year = long.year.str.removeprefix('y').astype('int64')
    return long
  })
  await step("pd.wide_to_long(sheet, stubnames='y', i='country', j='year')", () =>
    pd.wide_to_long(sheet, { stubnames: 'y', i: 'country', j: 'year' }),
  )
  await step('(wide[2005] - wide[1955]).nlargest(5)', () => wide.get(2005).sub(wide.get(1955)).nlargest(5))
  await step('wide.diff(axis=1).min(axis=1).nsmallest(5)', () => wide.diff({ axis: 1 }).min({ axis: 1 }).nsmallest(5))
  await step("wide.loc[['China', 'India'], 1980:2000].T", () => wide.loc(['China', 'India'], pd.slice(1980, 2000)).T)
  await step('wide.ge(70).idxmax(axis=1).where(wide.ge(70).any(axis=1))', () =>
    wide
      .ge(70)
      .idxmax({ axis: 1 })
      .where(wide.ge(70).any({ axis: 1 })),
  )
  await step("wide.stack().rename('life').reset_index()", () => wide.stack().rename('life').reset_index())
  const tidy = await step(
    "tidy = df.melt(id_vars=['country', 'year'], value_vars=['pop', 'life_expect', 'fertility'], var_name='indicator')",
    () =>
      df.melt({ id_vars: ['country', 'year'], value_vars: ['pop', 'life_expect', 'fertility'], var_name: 'indicator' }),
  )
  const panel = await step("panel = tidy.set_index(['country', 'year', 'indicator'])['value'].unstack()", () =>
    tidy.set_index(['country', 'year', 'indicator']).value.unstack(),
  )
  await step("panel.loc['Japan']", () => panel.loc('Japan'))
  await step("panel.xs(2000, level='year').describe()", () => panel.xs(2000, { level: 'year' }).describe())
  await step('panel.loc[(slice(None), [1955, 2005]), :]', () => panel.loc([pd.slice(), [1955, 2005]], pd.slice()))
  await step("panel.groupby(level='country').pct_change().dropna()", () =>
    panel.groupby({ level: 'country' }).pct_change().dropna(),
  )
  await step('panel.swaplevel().sort_index().loc[1990:1995]', () =>
    panel.swaplevel().sort_index().loc(pd.slice(1990, 1995)),
  )
  await step("panel['pop'] / panel.groupby('year')['pop'].transform('sum')", () =>
    panel.get('pop').div(panel.groupby('year').get('pop').transform('sum')),
  )
  await step('panel.div(panel.groupby(level=0).first(), level=0)', () =>
    panel.div(panel.groupby({ level: 0 }).first(), { level: 0 }),
  )
  const blocks = await step(
    "blocks = df.groupby(['cluster', 'year'])[['fertility', 'life_expect']].mean().unstack('cluster')",
    () => df.groupby(['cluster', 'year']).get(['fertility', 'life_expect']).mean().unstack('cluster'),
  )
  await step('blocks.swaplevel(axis=1).sort_index(axis=1)', () => blocks.swaplevel({ axis: 1 }).sort_index({ axis: 1 }))
  await step("blocks.columns = [f'{a}_{b}' for a, b in blocks.columns]", () => {
    blocks.columns = blocks.columns.tolist().map(([a, b]) => `${a}_${b}`)
    return blocks
  })
  await step('blocks.reindex(range(1955, 1966)).interpolate()', () =>
    blocks.reindex(Array.from({ length: 11 }, (_, i) => 1955 + i)).interpolate(),
  )
  await step(
    "panel.reindex(pd.MultiIndex.from_product([['Peru', 'Chad'], [2000, 2005, 2010]], names=['country', 'year'])).groupby('country').ffill()",
    () =>
      panel
        .reindex(
          pd.MultiIndex.from_product(
            [
              ['Peru', 'Chad'],
              [2000, 2005, 2010],
            ],
            { names: ['country', 'year'] },
          ),
        )
        .groupby('country')
        .ffill(),
  )
  const income = await step(
    "income = pd.read_csv('node_modules/vega-datasets/data/gapminder-health-income.csv', index_col='country')",
    () => pd.read_csv('node_modules/vega-datasets/data/gapminder-health-income.csv', { index_col: 'country' }),
  )
  await step("panel.join(income[['income']], how='inner').groupby('year')['income'].mean()", () =>
    panel
      .join(income.get(['income']), { how: 'inner' })
      .groupby('year')
      .income.mean(),
  )
  await step("blocks.round(1).tail(2).to_dict('records')", () => blocks.round(1).tail(2).to_dict('records'))
  await step('wide.interpolate(axis=1).pct_change(axis=1).mean()', () =>
    wide.interpolate({ axis: 1 }).pct_change({ axis: 1 }).mean(),
  )
  await step('wide.rolling(3).mean().T.rolling(2).mean().iloc[:, :5]', () =>
    wide.rolling(3).mean().T.rolling(2).mean().iloc(pd.slice(), pd.slice(null, 5)),
  )
  await step("panel.unstack('year').loc[:, ('pop', 2005)].nlargest(3)", () =>
    panel.unstack('year').loc(pd.slice(), ['pop', 2005]).nlargest(3),
  )
  await step("panel.loc[('Japan', 2005)]", () => panel.loc(['Japan', 2005]))
  await step("panel.sort_index(level=['year', 'country'], ascending=[False, True]).head()", () =>
    panel.sort_index({ level: ['year', 'country'], ascending: [false, true] }).head(),
  )
  await step('panel.unstack().stack(level=0).head()', () => panel.unstack().stack({ level: 0 }).head())
  await step("panel.index.get_level_values('year').unique()", () => panel.index.get_level_values('year').unique())
})
