// Reading CSV as people save it, and with each keyword that changes how it is parsed.
export const sizes = [2_000_000]

const python = (value) =>
  JSON.stringify(value).replace(/\b(true|false)\b/g, (word) => word[0].toUpperCase() + word.slice(1))

const reading = (name, options = {}, file = 'events.csv') => ({
  name,
  reads: false,
  text: true,
  pandas: `pd.read_csv('${file}', **${python(options)})`,
  ours: (_, pd) => pd.read_csv(file, options),
})

export const rows = [
  { ...reading('ordinary'), polars: "pl.read_csv('events.csv')", duckdb: "FROM 'events.csv'" },
  {
    name: 'read, filter, group',
    reads: false,
    text: true,
    pandas: "df = pd.read_csv('events.csv')\ndf[df.status == 200].groupby('country').amount.sum()",
    polars:
      "pl.scan_csv('events.csv').filter(c('status') == 200).group_by('country').agg(c('amount').sum()).sort('country')",
    duckdb: "SELECT country, sum(amount) FROM 'events.csv' WHERE status = 200 GROUP BY 1 ORDER BY 1",
    ours(_, pd) {
      const df = pd.read_csv('events.csv')
      return df[df.status.eq(200)].groupby('country').amount.sum()
    },
  },
  reading('all in quotes, CRLF', {}, 'quoted.csv'),
  reading('sep, decimal', { sep: ';', decimal: ',' }, 'continental.csv'),
  reading('sep is whitespace', { sep: '\\s+' }, 'spaced.csv'),
  reading('encoding', { encoding: 'cp1252' }, 'legacy.csv'),
  reading('thousands', { thousands: ',' }),
  reading('usecols', { usecols: ['user_id', 'amount', 'country'] }),
  reading('index_col', { index_col: 'id' }),
  reading('dtype', { dtype: { status: 'int16', amount: 'float32', country: 'category' } }),
  reading('na_values', { na_values: [404, 'country_7'] }),
  reading('parse_dates', { parse_dates: ['time'] }),
  reading('skiprows', { skiprows: [1, 2, 3] }),
  reading('skipfooter', { skipfooter: 1 }),
  reading('nrows', { nrows: 500_000 }),
  reading('comment', { comment: '#' }),
  reading('on_bad_lines', { on_bad_lines: 'skip' }),
  {
    ...reading('converters'),
    pandas: "pd.read_csv('events.csv', converters={'country': len})",
    ours: (_, pd) => pd.read_csv('events.csv', { converters: { country: (text) => text.length } }),
  },
  {
    ...reading('chunksize'),
    pandas: "int(sum(chunk.quantity.sum() for chunk in pd.read_csv('events.csv', chunksize=100_000)))",
    ours: (_, pd) =>
      Array.from(pd.read_csv('events.csv', { chunksize: 100_000 }), (chunk) => chunk.quantity.sum()).reduce(
        (a, b) => a + b,
      ),
  },
]
