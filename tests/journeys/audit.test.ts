import pd from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('a data-quality audit of a film catalogue', async (step) => {
  const df = await step("df = pd.read_json('node_modules/vega-datasets/data/movies.json')", () =>
    pd.read_json('node_modules/vega-datasets/data/movies.json'),
  )
  await step('df.shape', () => df.shape)
  await step('df.dtypes.value_counts()', () => df.dtypes.value_counts())
  const report = await step(
    "report = pd.DataFrame({'kind': df.dtypes.astype(str), 'missing': df.isna().sum(), 'share': df.isna().mean().round(3), 'distinct': df.nunique()})",
    () =>
      pd.DataFrame({
        kind: df.dtypes.astype('str'),
        missing: df.isna().sum(),
        share: df.isna().mean().round(3),
        distinct: df.nunique(),
      }),
  )
  await step("report.sort_values('missing', ascending=False, kind='stable')", () =>
    report.sort_values('missing', { ascending: false, kind: 'stable' }),
  )
  await step('df.columns[df.isna().mean() > 0.4].tolist()', () => df.columns[df.isna().mean().gt(0.4)].tolist())
  await step('df.isna().sum(axis=1).value_counts().sort_index()', () =>
    df.isna().sum({ axis: 1 }).value_counts().sort_index(),
  )
  await step('df.dropna(thresh=15).shape', () => df.dropna({ thresh: 15 }).shape)
  await step('df.dropna(axis=1, thresh=3000).columns', () => df.dropna({ axis: 1, thresh: 3000 }).columns)
  await step("df[['Director', 'Source', 'MPAA Rating']].isna().value_counts()", () =>
    df.get(['Director', 'Source', 'MPAA Rating']).isna().value_counts(),
  )
  await step("df[['Director', 'Source', 'US DVD Sales']].isna().corr()", () =>
    df.get(['Director', 'Source', 'US DVD Sales']).isna().corr(),
  )
  await step("df.notna().groupby(df['MPAA Rating']).mean().T", () => df.notna().groupby(df['MPAA Rating']).mean().T)
  await step("df.loc[df['Title'].duplicated(keep=False), ['Title', 'Release Date']]", () =>
    df.loc(df.Title.duplicated({ keep: false }), ['Title', 'Release Date']),
  )
  await step(
    "df[pd.to_numeric(df['Title'], errors='coerce').notna()]['Title']",
    () => df[pd.to_numeric(df.Title, { errors: 'coerce' }).notna()].Title,
  )
  await step("df['Title'].astype(str).str.len().describe()", () => df.Title.astype('str').str.len().describe())
  const released = await step("released = pd.to_datetime(df['Release Date'], errors='coerce')", () =>
    pd.to_datetime(df['Release Date'], { errors: 'coerce' }),
  )
  await step("released.agg(['min', 'max'])", () => released.agg(['min', 'max']))
  await step('released.mask(released.dt.year > 2011, released - pd.DateOffset(years=100)).describe()', () =>
    released.mask(released.dt.year.gt(2011), released.sub(pd.DateOffset({ years: 100 }))).describe(),
  )
  const numbers = await step("numbers = df.select_dtypes('number')", () => df.select_dtypes('number'))
  await step('numbers.describe().T', () => numbers.describe().T)
  await step('(numbers == 0).sum()', () => numbers.eq(0).sum())
  const spread = await step('spread = numbers.quantile(0.75) - numbers.quantile(0.25)', () =>
    numbers.quantile(0.75).sub(numbers.quantile(0.25)),
  )
  await step(
    '((numbers < numbers.quantile(0.25) - 1.5 * spread) | (numbers > numbers.quantile(0.75) + 1.5 * spread)).sum()',
    () =>
      numbers
        .lt(numbers.quantile(0.25).sub(spread.rmul(1.5)))
        .or(numbers.gt(numbers.quantile(0.75).add(spread.rmul(1.5))))
        .sum(),
  )
  await step("df.query('`US Gross` > `Worldwide Gross` or `US Gross` == 0')[['Title', 'US Gross']]", () =>
    df.query('`US Gross` > `Worldwide Gross` or `US Gross` == 0').get(['Title', 'US Gross']),
  )
  await step("(df['Production Budget'] / df['US Gross']).replace([np.inf, -np.inf], np.nan).describe()", () =>
    df['Production Budget']
      .div(df['US Gross'])
      .replace([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY], Number.NaN)
      .describe(),
  )
  const checks = await step(
    "checks = pd.DataFrame({'rated': df['MPAA Rating'].isin(['G', 'PG', 'PG-13', 'R']), 'scored': df['IMDB Rating'].between(1, 10), 'dated': released <= '2011-12-31'})",
    () =>
      pd.DataFrame({
        rated: df['MPAA Rating'].isin(['G', 'PG', 'PG-13', 'R']),
        scored: df['IMDB Rating'].between(1, 10),
        dated: released.le('2011-12-31'),
      }),
  )
  await step('checks.all(axis=1).value_counts()', () => checks.all({ axis: 1 }).value_counts())
  await step("df[['Distributor', 'Major Genre', 'Source']].describe()", () =>
    df.get(['Distributor', 'Major Genre', 'Source']).describe(),
  )
  const fixed = await step('fixed = numbers.replace(0, np.nan)', () => numbers.replace(0, Number.NaN))
  await step('numbers.compare(fixed)', () => numbers.compare(fixed))
  await step('fixed.equals(numbers)', () => fixed.equals(numbers))
  await step("(df['Title'].str.strip() != df['Title']).sum()", () => df.Title.str.strip().ne(df.Title).sum())
  await step('df.count(axis=1).describe()', () => df.count({ axis: 1 }).describe())
  await step('df.apply(lambda s: s.nunique() / len(s))', () => df.apply((s) => s.nunique() / s.length))
  await step('df.head(3).T', () => df.head(3).T)
  await step('df.mode().iloc[0]', () => df.mode().iloc(0))
  await step("df.groupby('MPAA Rating', dropna=False)['IMDB Rating'].agg(['size', 'count'])", () =>
    df.groupby('MPAA Rating', { dropna: false })['IMDB Rating'].agg(['size', 'count']),
  )
  await step("df.select_dtypes(exclude='number').columns.difference(['Title'])", () =>
    df.select_dtypes({ exclude: 'number' }).columns.difference(['Title']),
  )
})
