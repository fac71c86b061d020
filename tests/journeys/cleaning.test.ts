import pd from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('cleaning an export of wildlife strikes', async (step) => {
  const raw = await step("raw = pd.read_csv('node_modules/vega-datasets/data/birdstrikes.csv', nrows=2000)", () =>
    pd.read_csv('node_modules/vega-datasets/data/birdstrikes.csv', { nrows: 2000 }),
  )
  await step(
    "raw.columns = raw.columns.str.strip().str.lower().str.replace(r'[^a-z]+', '_', regex=True).str.rstrip('_')",
    () => {
      raw.columns = raw.columns.str.strip().str.lower().str.replace('[^a-z]+', '_', { regex: true }).str.rstrip('_')
      return raw
    },
  )
  const df = await step(
    "df = raw.rename(columns={'effect_amount_of_damage': 'damage', 'speed_ias_in_knots': 'speed', 'aircraft_airline_operator': 'operator'}).drop(columns=['cost_other', 'aircraft_make_model'])",
    () =>
      raw
        .rename({
          columns: {
            effect_amount_of_damage: 'damage',
            speed_ias_in_knots: 'speed',
            aircraft_airline_operator: 'operator',
          },
        })
        .drop({ columns: ['cost_other', 'aircraft_make_model'] }),
  )
  await step('df.isna().sum()', () => df.isna().sum())
  await step('df.duplicated().sum()', () => df.duplicated().sum())
  await step("df['flight_date'] = pd.to_datetime(df['flight_date'], errors='coerce')", () => {
    df.flight_date = pd.to_datetime(df.flight_date, { errors: 'coerce' })
    return df
  })
  await step("df['damage'] = df['damage'].fillna('No damage').replace({'B': 'Minor', 'C': 'Substantial'})", () => {
    df.damage = df.damage.fillna('No damage').replace({ B: 'Minor', C: 'Substantial' })
    return df
  })
  await step("df['operator'] = df['operator'].str.replace('*', '').str.title().replace('Unknown', np.nan)", () => {
    df.operator = df.operator.str.replace('*', '').str.title().replace('Unknown', Number.NaN)
    return df
  })
  await step("df.loc[df['speed'] == 0, 'speed'] = np.nan", () => {
    df.loc.set(df.speed.eq(0), 'speed', Number.NaN)
    return df
  })
  await step("df['speed'] = df['speed'].fillna(df.groupby('phase_of_flight')['speed'].transform('median'))", () => {
    df.speed = df.speed.fillna(df.groupby('phase_of_flight').speed.transform('median'))
    return df
  })
  await step(
    "df['wildlife_size'] = pd.Categorical(df['wildlife_size'], categories=['Small', 'Medium', 'Large'], ordered=True)",
    () => {
      df.wildlife_size = pd.Categorical(df.wildlife_size, { categories: ['Small', 'Medium', 'Large'], ordered: true })
      return df
    },
  )
  await step("df['identified'] = ~df['wildlife_species'].str.contains('unknown', case=False, na=False)", () => {
    df.identified = df.wildlife_species.str.contains('unknown', { case: false, na: false }).not()
    return df
  })
  const clean = await step(
    "clean = df.drop_duplicates(subset=['airport_name', 'flight_date', 'operator'], keep='last').dropna(subset=['operator']).reset_index(drop=True)",
    () =>
      df
        .drop_duplicates({ subset: ['airport_name', 'flight_date', 'operator'], keep: 'last' })
        .dropna({ subset: ['operator'] })
        .reset_index({ drop: true }),
  )
  await step('clean.dtypes', () => clean.dtypes)
  await step('clean.describe()', () => clean.describe())
  await step("clean.select_dtypes(include='number').quantile([0.01, 0.5, 0.99])", () =>
    clean.select_dtypes({ include: 'number' }).quantile([0.01, 0.5, 0.99]),
  )
  await step("clean['speed'].clip(upper=clean['speed'].quantile(0.99)).round().astype('Int64')", () =>
    clean.speed
      .clip({ upper: clean.speed.quantile(0.99) })
      .round()
      .astype('Int64'),
  )
  await step(
    "clean[clean['wildlife_size'] >= 'Medium'].groupby('wildlife_size', observed=False)['cost_total'].agg(['count', 'sum', 'mean'])",
    () =>
      clean[clean.wildlife_size.ge('Medium')]
        .groupby('wildlife_size', { observed: false })
        .cost_total.agg(['count', 'sum', 'mean']),
  )
  await step("clean['damage'].value_counts(normalize=True).mul(100).round(1)", () =>
    clean.damage.value_counts({ normalize: true }).mul(100).round(1),
  )
  const top = await step(
    "top = clean['operator'].value_counts().nlargest(5).index",
    () => clean.operator.value_counts().nlargest(5).index,
  )
  await step("clean['carrier'] = clean['operator'].where(clean['operator'].isin(top), 'Other')", () => {
    clean.carrier = clean.operator.where(clean.operator.isin(top), 'Other')
    return clean
  })
  await step("clean.groupby([clean['flight_date'].dt.year, 'carrier']).size().unstack(fill_value=0)", () =>
    clean.groupby([clean.flight_date.dt.year, 'carrier']).size().unstack({ fill_value: 0 }),
  )
  await step(
    "clean.query('cost_total > 0 and time_of_day in [\"Day\", \"Dusk\"]').sort_values(['cost_total', 'flight_date'], ascending=[False, True]).head(10)",
    () =>
      clean
        .query('cost_total > 0 and time_of_day in ["Day", "Dusk"]')
        .sort_values(['cost_total', 'flight_date'], { ascending: [false, true] })
        .head(10),
  )
  await step(
    "clean.astype({'origin_state': 'category', 'cost_total': float}).groupby('origin_state')['cost_total'].sum().nlargest(5)",
    () =>
      clean
        .astype({ origin_state: 'category', cost_total: 'float64' })
        .groupby('origin_state')
        .cost_total.sum()
        .nlargest(5),
  )
  await step('clean.convert_dtypes().dtypes', () => clean.convert_dtypes().dtypes)
  await step('clean.head(20).to_csv(index=False)', () => clean.head(20).to_csv({ index: false }))
  await step(
    "clean.groupby('carrier')['damage'].agg(lambda x: x.mode().iloc[0])",
    () => clean.groupby('carrier').damage.agg((x) => x.mode().iloc(0)),
    { fallbacks: 1 },
  )
  await step(
    "clean['wildlife_size'].cat.add_categories('Unknown').fillna('Unknown').cat.rename_categories({'Large': 'Big'}).value_counts()",
    () =>
      clean.wildlife_size.cat
        .add_categories('Unknown')
        .fillna('Unknown')
        .cat.rename_categories({ Large: 'Big' })
        .value_counts(),
  )
  await step("clean.loc[clean['cost_total'] > 0, ['damage', 'carrier']].apply(lambda s: s.str.upper())", () =>
    clean.loc(clean.cost_total.gt(0), ['damage', 'carrier']).apply((s) => s.str.upper()),
  )
  await step(
    "clean.replace({'time_of_day': {'Dawn': 'Twilight', 'Dusk': 'Twilight'}}).groupby('time_of_day').first()",
    () =>
      clean
        .replace({ time_of_day: { Dawn: 'Twilight', Dusk: 'Twilight' } })
        .groupby('time_of_day')
        .first(),
  )
  await step('clean.iloc[0]', () => clean.iloc(0))
  await step(
    "clean[['flight_date', 'speed', 'wildlife_size']].head(3).to_json(orient='records', date_format='iso')",
    () =>
      clean.get(['flight_date', 'speed', 'wildlife_size']).head(3).to_json({ orient: 'records', date_format: 'iso' }),
  )
})
