import pd, { np } from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('features for a model of fuel use', async (step) => {
  const raw = await step("raw = pd.read_json('node_modules/vega-datasets/data/cars.json')", () =>
    pd.read_json('node_modules/vega-datasets/data/cars.json'),
  )
  const df = await step(
    "df = raw.rename(columns={'Miles_per_Gallon': 'mpg', 'Weight_in_lbs': 'Weight'}).dropna(subset='mpg')",
    () => raw.rename({ columns: { Miles_per_Gallon: 'mpg', Weight_in_lbs: 'Weight' } }).dropna({ subset: 'mpg' }),
  )
  await step('df.columns = df.columns.str.lower()', () => {
    df.columns = df.columns.str.lower()
    return df
  })
  await step("df['year'] = pd.to_datetime(df['year']).dt.year", () => {
    df.year = pd.to_datetime(df.year).dt.year
    return df
  })
  await step(
    "df['make'] = df['name'].str.split().str[0].replace({'chevy': 'chevrolet', 'vw': 'volkswagen', 'maxda': 'mazda'})",
    () => {
      df.make = df.get('name').str.split().str.get(0).replace({ chevy: 'chevrolet', vw: 'volkswagen', maxda: 'mazda' })
      return df
    },
  )
  await step("df['no_power'] = df['horsepower'].isna().astype('int8')", () => {
    df.no_power = df.horsepower.isna().astype('int8')
    return df
  })
  await step(
    "df['horsepower'] = df['horsepower'].fillna(df.groupby('cylinders')['horsepower'].transform('mean'))",
    () => {
      df.horsepower = df.horsepower.fillna(df.groupby('cylinders').horsepower.transform('mean'))
      return df
    },
  )
  await step("df['log_weight'] = np.log1p(df['weight'])", () => {
    df.log_weight = np.log1p(df.weight)
    return df
  })
  const cars = await step("cars = df.eval('ratio = horsepower / weight')", () => df.eval('ratio = horsepower / weight'))
  await step("cars['decade'] = cars['year'] // 10 * 10", () => {
    cars.decade = cars.year.floordiv(10).mul(10)
    return cars
  })
  await step(
    "cars['kind'] = np.select([cars['cylinders'] <= 4, cars['cylinders'] <= 6], ['small', 'mid'], default='large')",
    () => {
      cars.kind = np.select([cars.cylinders.le(4), cars.cylinders.le(6)], ['small', 'mid'], { default: 'large' })
      return cars
    },
  )
  await step("cars['make_share'] = cars['make'].map(cars['make'].value_counts(normalize=True))", () => {
    cars.make_share = cars.make.map(cars.make.value_counts({ normalize: true }))
    return cars
  })
  await step("cars['origin_code'] = cars['origin'].astype('category').cat.codes", () => {
    cars.origin_code = cars.origin.astype('category').cat.codes
    return cars
  })
  await step("cars['quintile'] = pd.qcut(cars['weight'], 5, labels=False)", () => {
    cars.quintile = pd.qcut(cars.weight, 5, { labels: false })
    return cars
  })
  await step(
    "cars['others_mpg'] = (cars.groupby('make')['mpg'].transform('sum') - cars['mpg']) / (cars.groupby('make')['mpg'].transform('count') - 1)",
    () => {
      cars.others_mpg = cars
        .groupby('make')
        .mpg.transform('sum')
        .sub(cars.mpg)
        .div(cars.groupby('make').mpg.transform('count').sub(1))
      return cars
    },
  )
  await step(
    "cars['past_mpg'] = cars.groupby('origin')['mpg'].transform(lambda x: x.shift().expanding().mean())",
    () => {
      cars.past_mpg = cars.groupby('origin').mpg.transform((x) => x.shift().expanding().mean())
      return cars
    },
    { fallbacks: 1 },
  )
  const numbers = await step("numbers = cars[['displacement', 'horsepower', 'weight', 'acceleration']]", () =>
    cars.get(['displacement', 'horsepower', 'weight', 'acceleration']),
  )
  const scaled = await step("scaled = ((numbers - numbers.mean()) / numbers.std(ddof=0)).add_suffix('_z')", () =>
    numbers
      .sub(numbers.mean())
      .div(numbers.std({ ddof: 0 }))
      .add_suffix('_z'),
  )
  await step('(numbers - numbers.min()) / (numbers.max() - numbers.min())', () =>
    numbers.sub(numbers.min()).div(numbers.max().sub(numbers.min())),
  )
  await step('numbers.clip(numbers.quantile(0.05), numbers.quantile(0.95), axis=1)', () =>
    numbers.clip(numbers.quantile(0.05), numbers.quantile(0.95), { axis: 1 }),
  )
  await step('cars[(scaled.abs() > 3).any(axis=1)]', () => cars[scaled.abs().gt(3).any({ axis: 1 })])
  const dummies = await step("dummies = pd.get_dummies(cars[['origin', 'kind']], drop_first=True, dtype=int)", () =>
    pd.get_dummies(cars.get(['origin', 'kind']), { drop_first: true, dtype: 'int64' }),
  )
  const features = await step("features = pd.concat([scaled, dummies, cars[['ratio', 'mpg']]], axis=1)", () =>
    pd.concat([scaled, dummies, cars.get(['ratio', 'mpg'])], { axis: 1 }),
  )
  await step("features.corr()['mpg'].drop('mpg').abs().sort_values(ascending=False)", () =>
    features.corr().mpg.drop('mpg').abs().sort_values({ ascending: false }),
  )
  const train = await step("train = features[cars['year'] < 1980]", () => features[cars.year.lt(1980)])
  await step("features.drop(train.index).filter(like='_z').mean()", () =>
    features.drop(train.index).filter({ like: '_z' }).mean(),
  )
  await step("features.loc[:, features.nunique() > 2].astype('float32').head()", () =>
    features.loc(pd.slice(), features.nunique().gt(2)).astype('float32').head(),
  )
  await step("pd.cut(cars['acceleration'], 4).value_counts().sort_index()", () =>
    pd.cut(cars.acceleration, 4).value_counts().sort_index(),
  )
  await step('train.head(3).to_numpy()', () => train.head(3).to_numpy())
  await step("pd.factorize(cars['make'])[1]", () => pd.factorize(cars.make)[1])
  await step("cars.groupby(['origin', 'decade']).ngroup()", () => cars.groupby(['origin', 'decade']).ngroup())
  await step("pd.get_dummies(pd.qcut(cars['weight'], 3), prefix='weight')", () =>
    pd.get_dummies(pd.qcut(cars.weight, 3), { prefix: 'weight' }),
  )
  await step(
    "cars.apply(lambda row: row['horsepower'] / row['cylinders'], axis=1)",
    () => cars.apply((row) => row.horsepower / row.cylinders, { axis: 1 }),
    { fallbacks: 1 },
  )
  await step("pd.cut(cars['weight'], 3).cat.categories", () => pd.cut(cars.weight, 3).cat.categories)
  await step(
    "cars.groupby('origin')[['mpg', 'weight']].transform(lambda x: (x - x.mean()) / x.std())",
    () =>
      cars
        .groupby('origin')
        .get(['mpg', 'weight'])
        .transform((x) => x.sub(x.mean()).div(x.std())),
    { fallbacks: 2 },
  )
})
