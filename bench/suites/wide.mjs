export const sizes = [1_000_000, 10_000_000]

export const rows = [
  {
    name: 'join',
    pandas: "df[['user_id', 'amount']].merge(pd.read_parquet('users.parquet'), on='user_id')",
    polars:
      "df.select('user_id', 'amount').join(pl.scan_parquet('users.parquet'), on='user_id', maintain_order='left')",
    duckdb: "SELECT user_id, amount, age FROM events JOIN 'users.parquet' USING (user_id)",
    ours: (df, pd) => df.get(['user_id', 'amount']).merge(pd.read_parquet('users.parquet'), { on: 'user_id' }),
  },
  {
    name: 'join, group',
    pandas: "df.merge(pd.read_parquet('users.parquet'), on='user_id', how='left').groupby('age').amount.mean()",
    polars:
      "df.join(pl.scan_parquet('users.parquet'), on='user_id', how='left').group_by('age').agg(c('amount').mean()).sort('age')",
    duckdb: "SELECT age, avg(amount) FROM events LEFT JOIN 'users.parquet' USING (user_id) GROUP BY 1 ORDER BY 1",
    ours: (df, pd) =>
      df.merge(pd.read_parquet('users.parquet'), { on: 'user_id', how: 'left' }).groupby('age').amount.mean(),
  },
  {
    name: 'pivot_table',
    pandas: "df.pivot_table(values='amount', index='country', columns='status', aggfunc='sum')",
    polars:
      "df.group_by('country', 'status').agg(c('amount').sum()).collect().pivot('status', index='country').sort('country')",
    duckdb: 'PIVOT events ON status USING sum(amount) GROUP BY country ORDER BY country',
    ours: (df) => df.pivot_table({ values: 'amount', index: 'country', columns: 'status', aggfunc: 'sum' }),
  },
  {
    name: 'cumsum',
    pandas: 'df.amount.cumsum()',
    polars: "df.select(c('amount').cum_sum())",
    duckdb: 'SELECT sum(amount) OVER (ROWS UNBOUNDED PRECEDING) FROM events',
    ours: (df) => df.amount.cumsum(),
  },
  {
    name: 'rolling mean',
    pandas: 'df.amount.rolling(30).mean()',
    polars: "df.select(c('amount').rolling_mean(30))",
    duckdb: 'SELECT avg(amount) OVER (ROWS 29 PRECEDING) FROM events',
    ours: (df) => df.amount.rolling(30).mean(),
  },
  {
    name: 'shift by group',
    pandas: "df.groupby('user_id').amount.shift()",
    polars: "df.select(c('amount').shift().over('user_id'))",
    duckdb: 'SELECT lag(amount) OVER (PARTITION BY user_id ORDER BY id) FROM events ORDER BY id',
    ours: (df) => df.groupby('user_id').amount.shift(),
  },
  {
    name: 'group transform',
    pandas: "df.amount - df.groupby('country').amount.transform('mean')",
    polars: "df.select(c('amount') - c('amount').mean().over('country'))",
    duckdb: 'SELECT amount - avg(amount) OVER (PARTITION BY country) FROM events ORDER BY id',
    ours: (df) => df.amount.sub(df.groupby('country').amount.transform('mean')),
  },
  {
    name: 'strings',
    pandas: "df[df.page.str.contains('12')].page.str.upper().str.replace('/', '_')",
    polars: "df.filter(c('page').str.contains('12')).select(c('page').str.to_uppercase().str.replace_all('/', '_'))",
    duckdb: "SELECT replace(upper(page), '/', '_') FROM events WHERE contains(page, '12')",
    ours: (df) => df[df.page.str.contains('12')].page.str.upper().str.replace('/', '_'),
  },
  {
    name: 'dates',
    pandas: "df.groupby([df.time.dt.month, df.time.dt.dayofweek.rename('day')]).amount.sum()",
    polars: "df.group_by(c('time').dt.month(), day=c('time').dt.weekday()).agg(c('amount').sum()).sort('time', 'day')",
    duckdb: 'SELECT month(time), isodow(time), sum(amount) FROM events GROUP BY 1, 2 ORDER BY 1, 2',
    ours: (df) => df.groupby([df.time.dt.month, df.time.dt.dayofweek.rename('day')]).amount.sum(),
  },
  {
    name: 'drop_duplicates',
    pandas: "df.drop_duplicates('user_id')",
    polars: "df.unique('user_id', keep='first', maintain_order=True)",
    duckdb: 'FROM events WHERE id IN (SELECT min(id) FROM events GROUP BY user_id) ORDER BY id',
    ours: (df) => df.drop_duplicates('user_id'),
  },
  {
    name: 'describe',
    pandas: "df[['amount', 'score', 'quantity']].describe()",
    polars: "df.select('amount', 'score', 'quantity').describe()",
    duckdb:
      'SELECT count(COLUMNS(*)), avg(COLUMNS(*)), stddev(COLUMNS(*)), min(COLUMNS(*)), quantile_cont(COLUMNS(*), [0.25, 0.5, 0.75]), max(COLUMNS(*)) FROM (SELECT amount, score, quantity FROM events)',
    ours: (df) => df.get(['amount', 'score', 'quantity']).describe(),
  },
  {
    name: 'read_csv',
    reads: false,
    text: true,
    pandas: "pd.read_csv('events.csv')",
    polars: "pl.read_csv('events.csv')",
    duckdb: "FROM 'events.csv'",
    ours: (_, pd) => pd.read_csv('events.csv'),
  },
  {
    name: 'read_json',
    reads: false,
    text: true,
    pandas: "pd.read_json('events.jsonl', lines=True)",
    polars: "pl.read_ndjson('events.jsonl')",
    duckdb: "FROM 'events.jsonl'",
    ours: (_, pd) => pd.read_json('events.jsonl', { lines: true }),
  },
  {
    name: 'to_csv',
    text: true,
    pandas: "df.to_csv('out.csv', index=False)",
    polars: "df.sink_csv('out.csv')",
    duckdb: "COPY events TO 'out.csv'",
    ours: (df) => df.to_csv('out.csv', { index: false }),
  },
  {
    name: 'to_json',
    text: true,
    pandas: "df.drop(columns='time').to_json('out.jsonl', orient='records', lines=True)",
    polars: "df.drop('time').sink_ndjson('out.jsonl')",
    duckdb: "COPY (SELECT * EXCLUDE time FROM events) TO 'out.jsonl'",
    ours: (df) => df.drop({ columns: 'time' }).to_json('out.jsonl', { orient: 'records', lines: true }),
  },
  {
    name: 'callback on values',
    pandas: 'df.quantity.map(lambda v: v * 2 + 1)',
    ours: (df) => df.quantity.map((v) => v * 2 + 1),
  },
  {
    name: 'callback on rows',
    pandas: 'df.head(len(df) // 10).apply(lambda row: row.amount * row.quantity + 0.001, axis=1)',
    ours: (df) => df.head(df.length / 10).apply((row) => row.amount * row.quantity + 0.001, { axis: 1 }),
  },
  {
    name: 'callback on groups',
    pandas: "df.groupby('page').amount.agg(lambda x: x.max() - x.min())",
    ours: (df) => df.groupby('page').amount.agg((x) => x.max() - x.min()),
  },
  {
    name: 'from objects',
    reads: false,
    setup: {
      pandas: (rows) => `records = [{'k': f'k{i % 100}', 'n': i, 'v': i / 8} for i in range(${rows})]`,
      ours: (rows) => Array.from({ length: rows }, (_, i) => ({ k: `k${i % 100}`, n: i, v: i / 8 })),
    },
    pandas: "pd.DataFrame(records).groupby('k').v.sum()",
    ours: (records, pd) => pd.DataFrame(records).groupby('k').v.sum(),
  },
  {
    name: 'to_dict',
    pandas: "len(df[['id', 'amount', 'country']].to_dict('records'))",
    ours: (df) => df.get(['id', 'amount', 'country']).to_dict('records').length,
  },
  {
    name: 'printing',
    pandas: 'repr(df)',
    ours: (df) => String(df),
  },
]
