import pd, { np } from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('returns and drawdowns of shares', async (step) => {
  const stocks = await step(
    "stocks = pd.read_csv('node_modules/vega-datasets/data/stocks.csv', parse_dates=['date'])",
    () => pd.read_csv('node_modules/vega-datasets/data/stocks.csv', { parse_dates: ['date'] }),
  )
  const prices = await step("prices = stocks.pivot(index='date', columns='symbol', values='price')", () =>
    stocks.pivot({ index: 'date', columns: 'symbol', values: 'price' }),
  )
  const returns = await step('returns = prices.pct_change()', () => prices.pct_change())
  await step('np.log(prices / prices.shift(1)).dropna().describe()', () =>
    np
      .log(prices.div(prices.shift(1)))
      .dropna()
      .describe(),
  )
  const wealth = await step('wealth = (1 + returns.fillna(0)).cumprod()', () => returns.fillna(0).radd(1).cumprod(), {
    fallbacks: 5,
  })
  const drawdown = await step('drawdown = wealth / wealth.cummax() - 1', () => wealth.div(wealth.cummax()).sub(1))
  await step(
    "pd.DataFrame({'worst': drawdown.min(), 'when': drawdown.idxmin(), 'sharpe': returns.mean() / returns.std() * np.sqrt(12)})",
    () =>
      pd.DataFrame({
        worst: drawdown.min(),
        when: drawdown.idxmin(),
        sharpe: returns.mean().div(returns.std()).mul(np.sqrt(12)),
      }),
  )
  await step('returns.corr()', () => returns.corr())
  await step('returns.cov() * 12', () => returns.cov().mul(12))
  await step("returns.agg(['mean', 'std', 'skew', 'kurt']).T", () => returns.agg(['mean', 'std', 'skew', 'kurt']).T)
  await step('prices.div(prices.bfill().iloc[0]).mul(100).tail()', () =>
    prices.div(prices.bfill().iloc(0)).mul(100).tail(),
  )
  await step("prices.resample('YE').last().pct_change().dropna(how='all')", () =>
    prices.resample('YE').last().pct_change().dropna({ how: 'all' }),
  )
  await step('(1 + returns).groupby(returns.index.year).prod() - 1', () =>
    returns.radd(1).groupby(returns.index.year).prod().sub(1),
  )
  const weights = await step("weights = pd.Series({'AAPL': 0.4, 'AMZN': 0.1, 'IBM': 0.3, 'MSFT': 0.2})", () =>
    pd.Series({ AAPL: 0.4, AMZN: 0.1, IBM: 0.3, MSFT: 0.2 }),
  )
  const portfolio = await step("portfolio = (returns * weights).sum(axis=1).rename('portfolio')", () =>
    returns.mul(weights).sum({ axis: 1 }).rename('portfolio'),
  )
  await step('returns[weights.index].dropna().dot(weights)', () => returns.get(weights.index).dropna().dot(weights))
  await step('returns.dropna().idxmax(axis=1).value_counts()', () =>
    returns.dropna().idxmax({ axis: 1 }).value_counts(),
  )
  await step('returns.rank(axis=1, ascending=False).tail()', () => returns.rank({ axis: 1, ascending: false }).tail())
  const spx = await step(
    "spx = pd.read_csv('node_modules/vega-datasets/data/sp500-2000.csv', index_col='date', parse_dates=True).loc['2007':'2009', ['close', 'volume']]",
    () =>
      pd
        .read_csv('node_modules/vega-datasets/data/sp500-2000.csv', { index_col: 'date', parse_dates: true })
        .loc(pd.slice('2007', '2009'), ['close', 'volume']),
  )
  await step(
    "spx['fast'] = spx['close'].ewm(span=12, adjust=False).mean()",
    () => {
      spx.fast = spx.close.ewm({ span: 12, adjust: false }).mean()
      return spx
    },
    { fallbacks: 1 },
  )
  await step("spx['slow'] = spx['close'].rolling(50).mean()", () => {
    spx.slow = spx.close.rolling(50).mean()
    return spx
  })
  await step("spx['signal'] = (spx['fast'] > spx['slow']).astype(int)", () => {
    spx.signal = spx.fast.gt(spx.slow).astype('int64')
    return spx
  })
  await step("spx[spx['signal'].diff().abs() == 1]", () => spx[spx.signal.diff().abs().eq(1)])
  await step(
    "(spx['signal'].shift() * spx['close'].pct_change()).add(1).cumprod().iloc[-1]",
    () => spx.signal.shift().mul(spx.close.pct_change()).add(1).cumprod().iloc(-1),
    { fallbacks: 1 },
  )
  await step("spx['close'].resample('W-FRI').ohlc()", () => spx.close.resample('W-FRI').ohlc())
  await step("spx.loc['2008-10']", () => spx.loc('2008-10'))
  const market = await step("market = spx['close'].resample('MS').first().pct_change().rename('market')", () =>
    spx.close.resample('MS').first().pct_change().rename('market'),
  )
  const both = await step("both = pd.concat([portfolio, market], axis=1, join='inner').dropna()", () =>
    pd.concat([portfolio, market], { axis: 1, join: 'inner' }).dropna(),
  )
  await step("both['portfolio'].rolling(12).cov(both['market']) / both['market'].rolling(12).var()", () =>
    both.portfolio.rolling(12).cov(both.market).div(both.market.rolling(12).var()),
  )
  await step('returns.corrwith(market)', () => returns.corrwith(market))
  await step('portfolio[portfolio <= portfolio.quantile(0.05)].mean()', () =>
    portfolio[portfolio.le(portfolio.quantile(0.05))].mean(),
  )
  await step("spx['close'].asfreq('B').ffill().tail(10)", () => spx.close.asfreq('B').ffill().tail(10))
  await step("returns.rolling(12).corr(returns['IBM']).tail()", () => returns.rolling(12).corr(returns.IBM).tail())
  await step("returns[['AAPL', 'IBM']].rolling(12).corr().tail(4)", () =>
    returns.get(['AAPL', 'IBM']).rolling(12).corr().tail(4),
  )
  await step('returns.where(returns < 0).std()', () => returns.where(returns.lt(0)).std())
  await step('returns.sub(returns.mean(axis=1), axis=0).tail()', () =>
    returns.sub(returns.mean({ axis: 1 }), { axis: 0 }).tail(),
  )
  await step('prices.apply(lambda s: s.first_valid_index())', () => prices.apply((s) => s.first_valid_index()))
  await step("drawdown['AAPL'].to_period('M').nsmallest(3)", () => drawdown.AAPL.to_period('M').nsmallest(3))
  await step("returns.corr().where(returns.corr() < 1).stack().dropna().sort_values(kind='stable')", () =>
    returns.corr().where(returns.corr().lt(1)).stack().dropna().sort_values({ kind: 'stable' }),
  )
  await step("spx.groupby(spx.index.to_period('Q')).tail(1)", () => spx.groupby(spx.index.to_period('Q')).tail(1))
  await step('spx.index.to_series().diff().value_counts()', () => spx.index.to_series().diff().value_counts())
})
