export const sizes = [10_000_000]

export const rows = [
  {
    name: 'filter, group, top ten',
    checksPeers: true,
    pandas: "df[df.status == 200].groupby('user_id').amount.sum().sort_values(ascending=False, kind='stable').head(10)",
    polars:
      "df.filter(c('status') == 200).group_by('user_id').agg(c('amount').sum()).sort('amount', descending=True).head(10)",
    duckdb: 'SELECT user_id, sum(amount) AS amount FROM events WHERE status = 200 GROUP BY 1 ORDER BY 2 DESC LIMIT 10',
    ours: (df) => df[df.status.eq(200)].groupby('user_id').amount.sum().sort_values({ ascending: false }).head(10),
  },
]
