export const sizes = [10_000_000]

const QUESTIONS = [
  {
    pandas: "df.groupby('country').amount.sum()",
    polars: "df.group_by('country').agg(c('amount').sum()).sort('country')",
    duckdb: 'SELECT country, sum(amount) AS v FROM events GROUP BY ALL ORDER BY country',
    ours: (df) => df.groupby('country').amount.sum(),
  },
  {
    pandas: "df.groupby('status').amount.mean()",
    polars: "df.group_by('status').agg(c('amount').mean()).sort('status')",
    duckdb: 'SELECT status, avg(amount) AS v FROM events GROUP BY ALL ORDER BY status',
    ours: (df) => df.groupby('status').amount.mean(),
  },
  {
    pandas: 'df.country.value_counts()',
    polars: "df.group_by('country').len().sort('len', descending=True)",
    duckdb: 'SELECT country, count(*) AS n FROM events GROUP BY 1 ORDER BY n DESC',
    ours: (df) => df.country.value_counts(),
  },
  {
    pandas: "df.groupby('page').amount.sum().nlargest(10)",
    polars: "df.group_by('page').agg(c('amount').sum()).sort('amount', descending=True).head(10)",
    duckdb: 'SELECT page, sum(amount) AS v FROM events GROUP BY ALL ORDER BY v DESC LIMIT 10',
    ours: (df) => df.groupby('page').amount.sum().nlargest(10),
  },
  {
    pandas: "df.groupby(['country', 'status']).quantity.sum()",
    polars: "df.group_by(['country', 'status']).agg(c('quantity').sum()).sort(['country', 'status'])",
    duckdb: 'SELECT country, status, sum(quantity) AS v FROM events GROUP BY ALL ORDER BY country, status',
    ours: (df) => df.groupby(['country', 'status']).quantity.sum(),
  },
  {
    pandas: "df[df.status == 200].groupby('user_id').amount.sum().nlargest(10)",
    polars:
      "df.filter(c('status') == 200).group_by('user_id').agg(c('amount').sum()).sort('amount', descending=True).head(10)",
    duckdb: 'SELECT user_id, sum(amount) AS v FROM events WHERE status = 200 GROUP BY ALL ORDER BY v DESC LIMIT 10',
    ours: (df) => df[df.status.eq(200)].groupby('user_id').amount.sum().nlargest(10),
  },
  {
    pandas: "df[df.amount > 85].groupby('country').score.mean()",
    polars: "df.filter(c('amount') > 85).group_by('country').agg(c('score').mean()).sort('country')",
    duckdb: 'SELECT country, avg(score) AS v FROM events WHERE amount > 85 GROUP BY ALL ORDER BY country',
    ours: (df) => df[df.amount.gt(85)].groupby('country').score.mean(),
  },
  {
    pandas: "df.nlargest(10, 'amount')[['user_id', 'amount']]",
    polars: "df.select('user_id', 'amount').sort('amount', descending=True).head(10)",
    duckdb: 'SELECT user_id, amount FROM events ORDER BY amount DESC LIMIT 10',
    ours: (df) => df.nlargest(10, 'amount').get(['user_id', 'amount']),
  },
  {
    pandas: "df.groupby('quantity').amount.max()",
    polars: "df.group_by('quantity').agg(c('amount').max()).sort('quantity')",
    duckdb: 'SELECT quantity, max(amount) AS v FROM events GROUP BY ALL ORDER BY quantity',
    ours: (df) => df.groupby('quantity').amount.max(),
  },
  {
    pandas: "df.groupby('status').score.std()",
    polars: "df.group_by('status').agg(c('score').std()).sort('status')",
    duckdb: 'SELECT status, stddev(score) AS v FROM events GROUP BY ALL ORDER BY status',
    ours: (df) => df.groupby('status').score.std(),
  },
  {
    pandas: "df[df.status == 200].groupby('page').score.mean().nlargest(5)",
    polars:
      "df.filter(c('status') == 200).group_by('page').agg(c('score').mean()).sort('score', descending=True).head(5)",
    duckdb: 'SELECT page, avg(score) AS v FROM events WHERE status = 200 GROUP BY ALL ORDER BY v DESC LIMIT 5',
    ours: (df) => df[df.status.eq(200)].groupby('page').score.mean().nlargest(5),
  },
  {
    pandas: "df[df.quantity < 60].groupby('country').amount.min()",
    polars: "df.filter(c('quantity') < 60).group_by('country').agg(c('amount').min()).sort('country')",
    duckdb: 'SELECT country, min(amount) AS v FROM events WHERE quantity < 60 GROUP BY ALL ORDER BY country',
    ours: (df) => df[df.quantity.lt(60)].groupby('country').amount.min(),
  },
  {
    pandas: "df[['amount', 'score', 'quantity']].mean()",
    polars: "df.select(c('amount', 'score', 'quantity').mean())",
    duckdb: 'SELECT avg(amount), avg(score), avg(quantity) FROM events',
    ours: (df) => df.get(['amount', 'score', 'quantity']).mean(),
  },
  {
    pandas: "df.groupby('status').quantity.nunique()",
    polars: "df.group_by('status').agg(c('quantity').n_unique()).sort('status')",
    duckdb: 'SELECT status, count(DISTINCT quantity) AS v FROM events GROUP BY ALL ORDER BY status',
    ours: (df) => df.groupby('status').quantity.nunique(),
  },
  {
    pandas: "df[df.score > 0].groupby('country').quantity.mean()",
    polars: "df.filter(c('score') > 0).group_by('country').agg(c('quantity').mean()).sort('country')",
    duckdb: 'SELECT country, avg(quantity) AS v FROM events WHERE score > 0 GROUP BY ALL ORDER BY country',
    ours: (df) => df[df.score.gt(0)].groupby('country').quantity.mean(),
  },
  {
    pandas: "df[df.amount > 85].groupby('page').quantity.sum().nlargest(20)",
    polars:
      "df.filter(c('amount') > 85).group_by('page').agg(c('quantity').sum()).sort('quantity', descending=True).head(20)",
    duckdb: 'SELECT page, sum(quantity) AS v FROM events WHERE amount > 85 GROUP BY ALL ORDER BY v DESC LIMIT 20',
    ours: (df) => df[df.amount.gt(85)].groupby('page').quantity.sum().nlargest(20),
  },
  {
    pandas: "df[df.status == 500].nsmallest(10, 'score')[['country', 'score']]",
    polars: "df.filter(c('status') == 500).select('country', 'score').sort('score', nulls_last=True).head(10)",
    duckdb: 'SELECT country, score FROM events WHERE status = 500 ORDER BY score LIMIT 10',
    ours: (df) => df[df.status.eq(500)].nsmallest(10, 'score').get(['country', 'score']),
  },
  {
    pandas: "df.groupby(['status', 'quantity']).amount.sum()",
    polars: "df.group_by(['status', 'quantity']).agg(c('amount').sum()).sort(['status', 'quantity'])",
    duckdb: 'SELECT status, quantity, sum(amount) AS v FROM events GROUP BY ALL ORDER BY status, quantity',
    ours: (df) => df.groupby(['status', 'quantity']).amount.sum(),
  },
  {
    pandas: "df[df.status == 200].groupby('country').amount.max()",
    polars: "df.filter(c('status') == 200).group_by('country').agg(c('amount').max()).sort('country')",
    duckdb: 'SELECT country, max(amount) AS v FROM events WHERE status = 200 GROUP BY ALL ORDER BY country',
    ours: (df) => df[df.status.eq(200)].groupby('country').amount.max(),
  },
  {
    pandas: "df[df.country != 'country_3'].groupby('quantity').score.mean()",
    polars: "df.filter(c('country') != 'country_3').group_by('quantity').agg(c('score').mean()).sort('quantity')",
    duckdb: "SELECT quantity, avg(score) AS v FROM events WHERE country != 'country_3' GROUP BY ALL ORDER BY quantity",
    ours: (df) => df[df.country.ne('country_3')].groupby('quantity').score.mean(),
  },
]

const list = (engine) => `[${QUESTIONS.map((question) => question[engine]).join(', ')}]`

export const rows = [
  {
    name: `${QUESTIONS.length} questions on one frame`,
    many: true,
    preloads: true,
    pandas: list('pandas'),
    polars: list('polars'),
    duckdb: QUESTIONS.map((question) => question.duckdb),
    *ours(df) {
      for (const question of QUESTIONS) yield question.ours(df)
    },
  },
]
