export const sizes = [10_000_000]

export const rows = [
  {
    name: 'filter, 1 condition',
    pandas: 'df[df.amount > 85]',
    polars: "df.filter(c('amount') > 85)",
    duckdb: 'FROM events WHERE amount > 85',
    ours: (df) => df[df.amount.gt(85)],
  },
  {
    name: 'filter, 2 conditions',
    pandas: 'df[(df.amount > 85) & (df.status == 200)]',
    polars: "df.filter(c('amount') > 85, c('status') == 200)",
    duckdb: 'FROM events WHERE amount > 85 AND status = 200',
    ours: (df) => df[df.amount.gt(85).and(df.status.eq(200))],
  },
  {
    name: 'filter, 3 conditions',
    pandas: 'df[(df.amount > 85) & (df.status == 200) & (df.quantity < 60)]',
    polars: "df.filter(c('amount') > 85, c('status') == 200, c('quantity') < 60)",
    duckdb: 'FROM events WHERE amount > 85 AND status = 200 AND quantity < 60',
    ours: (df) => df[df.amount.gt(85).and(df.status.eq(200)).and(df.quantity.lt(60))],
  },
  {
    name: 'filter, 4 conditions',
    pandas: "df[(df.amount > 85) & (df.status == 200) & (df.quantity < 60) & (df.country != 'country_3')]",
    polars: "df.filter(c('amount') > 85, c('status') == 200, c('quantity') < 60, c('country') != 'country_3')",
    duckdb: "FROM events WHERE amount > 85 AND status = 200 AND quantity < 60 AND country != 'country_3'",
    ours: (df) => df[df.amount.gt(85).and(df.status.eq(200)).and(df.quantity.lt(60)).and(df.country.ne('country_3'))],
  },
  {
    name: 'filter, 5 conditions',
    pandas:
      "df[(df.amount > 85) & (df.status == 200) & (df.quantity < 60) & (df.country != 'country_3') & (df.score > 0)]",
    polars:
      "df.filter(c('amount') > 85, c('status') == 200, c('quantity') < 60, c('country') != 'country_3', c('score') > 0)",
    duckdb: "FROM events WHERE amount > 85 AND status = 200 AND quantity < 60 AND country != 'country_3' AND score > 0",
    ours: (df) =>
      df[
        df.amount
          .gt(85)
          .and(df.status.eq(200))
          .and(df.quantity.lt(60))
          .and(df.country.ne('country_3'))
          .and(df.score.gt(0))
      ],
  },
  {
    name: 'filter, rare rows',
    pandas: 'df[df.amount > 600]',
    polars: "df.filter(c('amount') > 600)",
    duckdb: 'FROM events WHERE amount > 600',
    ours: (df) => df[df.amount.gt(600)],
  },
  {
    name: 'sort, one key',
    pandas: "df.sort_values('amount', kind='stable')",
    polars: "df.sort('amount', maintain_order=True)",
    duckdb: 'FROM events ORDER BY amount',
    ours: (df) => df.sort_values('amount'),
  },
  {
    name: 'sort, two keys',
    pandas: "df.sort_values(['country', 'amount'], ascending=[True, False])",
    polars: "df.sort(['country', 'amount'], descending=[False, True], maintain_order=True)",
    duckdb: 'FROM events ORDER BY country, amount DESC',
    ours: (df) => df.sort_values(['country', 'amount'], { ascending: [true, false] }),
  },
  {
    name: 'group count',
    pandas: "df.groupby('country').size()",
    polars: "df.group_by('country').len().sort('country')",
    duckdb: 'SELECT country, count(*) FROM events GROUP BY 1 ORDER BY 1',
    ours: (df) => df.groupby('country').size(),
  },
  {
    name: 'group, many aggregates',
    pandas:
      "df.groupby('country').agg(total=('amount', 'sum'), mean=('score', 'mean'), top=('quantity', 'max'), spread=('amount', 'std'), n=('id', 'count'))",
    polars:
      "df.group_by('country').agg(total=c('amount').sum(), mean=c('score').mean(), top=c('quantity').max(), spread=c('amount').std(), n=c('id').count()).sort('country')",
    duckdb:
      'SELECT country, sum(amount), avg(score), max(quantity), stddev(amount), count(id) FROM events GROUP BY 1 ORDER BY 1',
    ours: (df) =>
      df.groupby('country').agg({
        total: ['amount', 'sum'],
        mean: ['score', 'mean'],
        top: ['quantity', 'max'],
        spread: ['amount', 'std'],
        n: ['id', 'count'],
      }),
  },
  {
    name: 'group, many keys',
    pandas: "df.groupby('user_id').amount.sum()",
    polars: "df.group_by('user_id').agg(c('amount').sum()).sort('user_id')",
    duckdb: 'SELECT user_id, sum(amount) FROM events GROUP BY 1 ORDER BY 1',
    ours: (df) => df.groupby('user_id').amount.sum(),
  },
  {
    name: 'head',
    pandas: 'df.head(1000)',
    polars: 'df.head(1000)',
    duckdb: 'FROM events LIMIT 1000',
    ours: (df) => df.head(1000),
  },
  {
    name: 'sort, head',
    pandas: "df.sort_values('amount', ascending=False, kind='stable').head(100)",
    polars: "df.sort('amount', descending=True).head(100)",
    duckdb: 'FROM events ORDER BY amount DESC LIMIT 100',
    ours: (df) => df.sort_values('amount', { ascending: false }).head(100),
  },
  {
    name: 'filter, head',
    pandas: 'df[df.status == 500].head(100)',
    polars: "df.filter(c('status') == 500).head(100)",
    duckdb: 'FROM events WHERE status = 500 LIMIT 100',
    ours: (df) => df[df.status.eq(500)].head(100),
  },
  {
    name: 'filter, select',
    pandas: "df[df.status == 200][['id', 'amount', 'country']]",
    polars: "df.filter(c('status') == 200).select('id', 'amount', 'country')",
    duckdb: 'SELECT id, amount, country FROM events WHERE status = 200',
    ours: (df) => df[df.status.eq(200)].get(['id', 'amount', 'country']),
  },
  {
    name: 'filter, select, sort',
    pandas: "df[df.status == 404][['id', 'amount', 'country']].sort_values('amount', kind='stable')",
    polars: "df.filter(c('status') == 404).select('id', 'amount', 'country').sort('amount', maintain_order=True)",
    duckdb: 'SELECT id, amount, country FROM events WHERE status = 404 ORDER BY amount',
    ours: (df) => df[df.status.eq(404)].get(['id', 'amount', 'country']).sort_values('amount'),
  },
  {
    name: 'filter, select, sort, head',
    pandas:
      "df[df.status == 404][['id', 'amount', 'country']].sort_values('amount', ascending=False, kind='stable').head(100)",
    polars: "df.filter(c('status') == 404).select('id', 'amount', 'country').sort('amount', descending=True).head(100)",
    duckdb: 'SELECT id, amount, country FROM events WHERE status = 404 ORDER BY amount DESC LIMIT 100',
    ours: (df) =>
      df[df.status.eq(404)].get(['id', 'amount', 'country']).sort_values('amount', { ascending: false }).head(100),
  },
  {
    name: 'computed column, top-k',
    pandas: "df.assign(total=df.amount * df.quantity).nlargest(100, 'total')",
    polars: "df.with_columns(total=c('amount') * c('quantity')).sort('total', descending=True).head(100)",
    duckdb: 'SELECT *, amount * quantity AS total FROM events ORDER BY total DESC LIMIT 100',
    ours: (df) => df.assign({ total: df.amount.mul(df.quantity) }).nlargest(100, 'total'),
  },
  {
    name: 'where',
    pandas: "df[['amount', 'score', 'quantity']].where(df.status == 200, 0)",
    polars:
      "df.select(pl.when(c('status') == 200).then(c(n)).otherwise(0).alias(n) for n in ['amount', 'score', 'quantity'])",
    duckdb: 'SELECT if(status = 200, amount, 0), if(status = 200, score, 0), if(status = 200, quantity, 0) FROM events',
    ours: (df) => df.get(['amount', 'score', 'quantity']).where(df.status.eq(200), 0),
  },
  {
    name: 'mask',
    pandas: 'df.assign(amount=df.amount.mask(df.amount > 200, 200))',
    polars: "df.with_columns(amount=pl.when(c('amount') > 200).then(200).otherwise(c('amount')))",
    duckdb: 'SELECT * REPLACE (if(amount > 200, 200, amount) AS amount) FROM events',
    ours: (df) => df.assign({ amount: df.amount.mask(df.amount.gt(200), 200) }),
  },
]
