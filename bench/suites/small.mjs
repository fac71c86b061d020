export const sizes = [100, 100_000]

export const rows = [
  {
    name: 'ten-step script',
    pandas:
      "t = df[df.status != 500]\nu = t.assign(total=t.amount * t.quantity).drop(columns='id').rename(columns={'page': 'url'})\nu[u.total > 100].groupby('country').total.sum().sort_values(kind='stable').tail(5).round(2)",
    ours: (df) => {
      const t = df[df.status.ne(500)]
      const u = t
        .assign({ total: t.amount.mul(t.quantity) })
        .drop({ columns: 'id' })
        .rename({ columns: { page: 'url' } })
      return u[u.total.gt(100)].groupby('country').total.sum().sort_values().tail(5).round(2)
    },
  },
  {
    name: '1,000 iat',
    pandas: 'sum(df.iat[i % len(df), 3] for i in range(1000))',
    ours: (df) => Array.from({ length: 1000 }, (_, i) => df.iat(i % df.length, 3)).reduce((sum, value) => sum + value),
  },
  {
    name: 'iterrows',
    pandas: 'sum(row.amount for _, row in df.iterrows())',
    ours: (df) => Array.from(df.iterrows(), ([, row]) => row.amount).reduce((sum, value) => sum + value),
  },
  {
    name: '1,000 assignments',
    pandas: "for _ in range(1000):\n    df['quantity'] = df.quantity + 1\ndf.quantity",
    ours: (df) => {
      for (let i = 0; i < 1000; i++) df.quantity = df.quantity.add(1)
      return df.quantity
    },
  },
  {
    name: '10,000 plan steps',
    pandas: 'for _ in range(5000):\n    df.amount + 1\n0',
    ours: (df) => {
      for (let i = 0; i < 5000; i++) df.amount.add(1)
      return 0
    },
  },
  {
    name: 'import to first result',
    cold: true,
    pandas: 'df.amount.sum()',
    ours: (df) => df.amount.sum(),
  },
]
