import pd from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('cleaning names and addresses', async (step) => {
  const df = await step("df = pd.read_csv('node_modules/vega-datasets/data/la-riots.csv')", () =>
    pd.read_csv('node_modules/vega-datasets/data/la-riots.csv'),
  )
  await step("df['person'] = df['last_name'].str.upper().str.cat(df['first_name'], sep=', ')", () => {
    df.person = df.last_name.str.upper().str.cat(df.first_name, { sep: ', ' })
    return df
  })
  await step("df['initials'] = df['first_name'].str[0] + '.' + df['last_name'].str[:1] + '.'", () => {
    df.initials = df.first_name.str.get(0).add('.').add(df.last_name.str.slice(0, 1)).add('.')
    return df
  })
  await step(
    "df['slug'] = df['person'].str.normalize('NFKD').str.lower().str.replace(r'\\W+', '-', regex=True).str.strip('-')",
    () => {
      df.slug = df.person.str.normalize('NFKD').str.lower().str.replace('\\W+', '-', { regex: true }).str.strip('-')
      return df
    },
  )
  await step("df['slug'].is_unique", () => df.slug.is_unique)
  await step("df['person'].str.split(', ', n=1, expand=True)", () => df.person.str.split(', ', { n: 1, expand: true }))
  await step(
    "df['address'] = df['address'].str.replace(r'\\bAve\\.', 'Avenue', regex=True).str.replace('Blvd.', 'Boulevard').str.replace(r'\\s+', ' ', regex=True)",
    () => {
      df.address = df.address.str
        .replace('\\bAve\\.', 'Avenue', { regex: true })
        .str.replace('Blvd.', 'Boulevard')
        .str.replace('\\s+', ' ', { regex: true })
      return df
    },
  )
  const parts = await step(
    "parts = df['address'].str.extract(r'^(?P<number>\\d+)\\s+(?:(?P<side>[NSEW])\\.\\s+)?(?P<street>.+)$')",
    () => df.address.str.extract('^(?P<number>\\d+)\\s+(?:(?P<side>[NSEW])\\.\\s+)?(?P<street>.+)$'),
  )
  await step("parts['number'] = pd.to_numeric(parts['number'], errors='coerce').astype('Int64')", () => {
    parts.number = pd.to_numeric(parts.number, { errors: 'coerce' }).astype('Int64')
    return parts
  })
  await step("parts['number'].astype('string').str.zfill(6)", () => parts.number.astype('string').str.zfill(6))
  await step("parts['street'].combine_first(df['address']).str.rsplit(n=1).str[-1].value_counts()", () =>
    parts.street.combine_first(df.address).str.rsplit({ n: 1 }).str.get(-1).value_counts(),
  )
  await step("df.loc[df['address'].str.contains(r'&|\\band\\b'), 'address']", () =>
    df.loc(df.address.str.contains('&|\\band\\b'), 'address'),
  )
  await step("df['address'].str.extractall(r'(\\d+)(st|nd|rd|th)')", () =>
    df.address.str.extractall('(\\d+)(st|nd|rd|th)'),
  )
  await step("df['address'].str.findall(r'[A-Z]\\w+').str.join('|')", () =>
    df.address.str.findall('[A-Z]\\w+').str.join('|'),
  )
  await step("df['address'].str.count(r'\\d').describe()", () => df.address.str.count('\\d').describe())
  await step("df['person'].str.replace(r'^(.+), (.+)$', r'\\2 \\1', regex=True).str.title()", () =>
    df.person.str.replace('^(.+), (.+)$', '\\2 \\1', { regex: true }).str.title(),
  )
  await step("df['type'].str.lower().str.get_dummies(sep=' ').sum()", () =>
    df.type.str.lower().str.get_dummies({ sep: ' ' }).sum(),
  )
  await step("df['neighborhood'].str.partition(' ')", () => df.neighborhood.str.partition(' '))
  await step("df[df['neighborhood'].str.startswith(('South', 'West'))]['neighborhood'].unique()", () =>
    df[df.neighborhood.str.startswith(['South', 'West'])].neighborhood.unique(),
  )
  const words = await step("words = df['address'].str.lower().str.split().explode()", () =>
    df.address.str.lower().str.split().explode(),
  )
  await step(
    "words[words.str.isalpha() & (words.str.len() > 3) & ~words.isin(['street', 'avenue'])].value_counts().head(15)",
    () =>
      words[
        words.str
          .isalpha()
          .and(words.str.len().gt(3))
          .and(words.isin(['street', 'avenue']).not())
      ]
        .value_counts()
        .head(15),
  )
  await step(
    "words.groupby(level=0).agg(' '.join)",
    () => words.groupby({ level: 0 }).agg((x) => x.tolist().join(' ')),
    { fallbacks: 1 },
  )
  await step(
    "df.assign(token=df['neighborhood'].str.split('[ -]', regex=True)).explode('token').groupby('token')['age'].mean()",
    () =>
      df
        .assign({ token: df.neighborhood.str.split('[ -]', { regex: true }) })
        .explode('token')
        .groupby('token')
        .age.mean(),
  )
  await step(
    "df['first_name'].apply(lambda v: len(v.split()))",
    () => df.first_name.apply((v) => v.split(' ').length),
    { fallbacks: 1 },
  )
  await step("df['race'].str.pad(8, side='right', fillchar='.') + df['age'].astype(str)", () =>
    df.race.str.pad(8, { side: 'right', fillchar: '.' }).add(df.age.astype('str')),
  )
  await step("pd.to_datetime(df['death_date']).dt.strftime('%A, %d %B %Y')", () =>
    pd.to_datetime(df.death_date).dt.strftime('%A, %d %B %Y'),
  )
  await step(
    "df.sort_values('last_name', key=lambda s: s.str.len(), kind='stable')['last_name']",
    () => df.sort_values('last_name', { key: (s) => s.str.len(), kind: 'stable' }).last_name,
  )
  await step("df[['person', 'age']].head().to_string(index=False)", () =>
    df.get(['person', 'age']).head().to_string({ index: false }),
  )
})
