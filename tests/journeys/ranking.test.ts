import pd, { np } from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('league tables: ranking within groups', async (step) => {
  const games = await step(
    "games = pd.read_json('node_modules/vega-datasets/data/football.json').query('date >= \"2016-07-01\"').dropna()",
    () => pd.read_json('node_modules/vega-datasets/data/football.json').query('date >= "2016-07-01"').dropna(),
  )
  const home = await step(
    "home = games.rename(columns={'home_team': 'team', 'home_score': 'scored', 'away_score': 'conceded'}).drop(columns='away_team').assign(venue='home')",
    () =>
      games
        .rename({ columns: { home_team: 'team', home_score: 'scored', away_score: 'conceded' } })
        .drop({ columns: 'away_team' })
        .assign({ venue: 'home' }),
  )
  const away = await step(
    "away = games.rename(columns={'away_team': 'team', 'away_score': 'scored', 'home_score': 'conceded'}).drop(columns='home_team').assign(venue='away')",
    () =>
      games
        .rename({ columns: { away_team: 'team', away_score: 'scored', home_score: 'conceded' } })
        .drop({ columns: 'home_team' })
        .assign({ venue: 'away' }),
  )
  const df = await step(
    "df = pd.concat([home, away], ignore_index=True).sort_values(['date', 'team']).astype({'scored': int, 'conceded': int})",
    () =>
      pd
        .concat([home, away], { ignore_index: true })
        .sort_values(['date', 'team'])
        .astype({ scored: 'int64', conceded: 'int64' }),
  )
  await step("df['margin'] = df['scored'] - df['conceded']", () => {
    df.margin = df.scored.sub(df.conceded)
    return df
  })
  await step("df['points'] = np.sign(df['margin']).map({1: 3, 0: 1, -1: 0})", () => {
    df.points = np.sign(df.margin).map(
      new Map([
        [1, 3],
        [0, 1],
        [-1, 0],
      ]),
    )
    return df
  })
  const table = await step(
    "table = df.groupby(['division', 'team'], as_index=False)[['points', 'margin', 'scored']].sum()",
    () => df.groupby(['division', 'team'], { as_index: false }).get(['points', 'margin', 'scored']).sum(),
  )
  await step(
    "table['place'] = table.groupby('division')['points'].rank(method='min', ascending=False).astype(int)",
    () => {
      table.place = table.groupby('division').points.rank({ method: 'min', ascending: false }).astype('int64')
      return table
    },
  )
  await step("table['percentile'] = table.groupby('division')['scored'].rank(pct=True)", () => {
    table.percentile = table.groupby('division').scored.rank({ pct: true })
    return table
  })
  await step("table['behind'] = table.groupby('division')['points'].transform('max') - table['points']", () => {
    table.behind = table.groupby('division').points.transform('max').sub(table.points)
    return table
  })
  const ordered = await step(
    "ordered = table.sort_values(['division', 'points', 'margin'], ascending=[True, False, False])",
    () => table.sort_values(['division', 'points', 'margin'], { ascending: [true, false, false] }),
  )
  await step("ordered.groupby('division').head(3)", () => ordered.groupby('division').head(3))
  await step("ordered.groupby('division').tail(1).set_index('division')['team'].to_dict()", () =>
    ordered.groupby('division').tail(1).set_index('division').team.to_dict(),
  )
  await step("ordered.groupby('division').nth(1)", () => ordered.groupby('division').nth(1))
  await step(
    "ordered[ordered.duplicated(['division', 'points'], keep=False)]",
    () => ordered[ordered.duplicated(['division', 'points'], { keep: false })],
  )
  await step("ordered.groupby('division')['points'].diff(-1)", () => ordered.groupby('division').points.diff(-1))
  await step("table.set_index('team').groupby('division')['scored'].nlargest(2)", () =>
    table.set_index('team').groupby('division').scored.nlargest(2),
  )
  await step("table.loc[table.groupby('division')['margin'].idxmin()]", () =>
    table.loc(table.groupby('division').margin.idxmin()),
  )
  await step(
    "table.groupby('division').apply(lambda g: g.nsmallest(2, 'scored'))",
    () => table.groupby('division').apply((g) => g.nsmallest(2, 'scored')),
    { fallbacks: 1 },
  )
  await step("table[['points', 'margin', 'scored']].rank(method='dense').corr()", () =>
    table.get(['points', 'margin', 'scored']).rank({ method: 'dense' }).corr(),
  )
  await step("df['game'] = df.groupby('team').cumcount() + 1", () => {
    df.game = df.groupby('team').cumcount().add(1)
    return df
  })
  await step("df['total'] = df.groupby('team')['points'].cumsum()", () => {
    df.total = df.groupby('team').points.cumsum()
    return df
  })
  await step("df['form'] = df.groupby('team')['points'].rolling(5, min_periods=1).mean().droplevel(0)", () => {
    df.form = df.groupby('team').points.rolling(5, { min_periods: 1 }).mean().droplevel(0)
    return df
  })
  await step("df['standing'] = df.groupby(['division', 'game'])['total'].rank(method='first', ascending=False)", () => {
    df.standing = df.groupby(['division', 'game']).total.rank({ method: 'first', ascending: false })
    return df
  })
  await step("df[df['standing'] == 1].groupby('division')['team'].value_counts()", () =>
    df[df.standing.eq(1)].groupby('division').team.value_counts(),
  )
  await step("df['run'] = (df['points'] != 3).groupby(df['team']).cumsum()", () => {
    df.run = df.points.ne(3).groupby(df.team).cumsum()
    return df
  })
  await step("df[df['points'] == 3].groupby(['team', 'run']).size().groupby('team').max().nlargest(5)", () =>
    df[df.points.eq(3)].groupby(['team', 'run']).size().groupby('team').max().nlargest(5),
  )
  await step("df.pivot_table(index='team', columns='venue', values='points').eval('home - away').rank()", () =>
    df.pivot_table({ index: 'team', columns: 'venue', values: 'points' }).eval('home - away').rank(),
  )
})
