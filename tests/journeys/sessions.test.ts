import pd from '../../src/index.ts'
import { journey } from '../harness/mirror.ts'

journey('sessions in a log of commits', async (step) => {
  const log = await step(
    "log = pd.read_csv('node_modules/vega-datasets/data/github.csv', parse_dates=['time']).rename(columns={'count': 'commits'})",
    () =>
      pd
        .read_csv('node_modules/vega-datasets/data/github.csv', { parse_dates: ['time'] })
        .rename({ columns: { count: 'commits' } }),
  )
  await step("log['time'].is_monotonic_increasing", () => log.time.is_monotonic_increasing)
  await step("log['gap'] = log['time'].diff()", () => {
    log.gap = log.time.diff()
    return log
  })
  await step("log['gap'].describe()", () => log.gap.describe())
  await step("log['opens'] = log['gap'].isna() | (log['gap'] > pd.Timedelta(hours=3))", () => {
    log.opens = log.gap.isna().or(log.gap.gt(pd.Timedelta({ hours: 3 })))
    return log
  })
  await step("log['session'] = log['opens'].cumsum()", () => {
    log.session = log.opens.cumsum()
    return log
  })
  await step("log['position'] = log.groupby('session').cumcount()", () => {
    log.position = log.groupby('session').cumcount()
    return log
  })
  await step(
    "log['elapsed'] = (log['time'] - log.groupby('session')['time'].transform('first')).dt.total_seconds() / 60",
    () => {
      log.elapsed = log.time.sub(log.groupby('session').time.transform('first')).dt.total_seconds().div(60)
      return log
    },
  )
  const sessions = await step(
    "sessions = log.groupby('session').agg(start=('time', 'min'), end=('time', 'max'), events=('time', 'size'), commits=('commits', 'sum'))",
    () =>
      log
        .groupby('session')
        .agg({ start: ['time', 'min'], end: ['time', 'max'], events: ['time', 'size'], commits: ['commits', 'sum'] }),
  )
  await step("sessions['duration'] = sessions['end'] - sessions['start']", () => {
    sessions.duration = sessions.end.sub(sessions.start)
    return sessions
  })
  await step("sessions['duration'].mean()", () => sessions.duration.mean())
  await step("sessions['duration'].quantile([0.5, 0.9])", () => sessions.duration.quantile([0.5, 0.9]))
  await step("(sessions['events'] == 1).mean()", () => sessions.events.eq(1).mean())
  await step("sessions['idle'] = sessions['start'].shift(-1) - sessions['end']", () => {
    sessions.idle = sessions.start.shift(-1).sub(sessions.end)
    return sessions
  })
  await step("sessions.nlargest(5, 'duration')", () => sessions.nlargest(5, 'duration'))
  await step("sessions.loc[sessions['commits'].idxmax()]", () => sessions.loc(sessions.commits.idxmax()))
  await step("sessions.groupby(sessions['start'].dt.day_name())['duration'].agg(['mean', 'max', 'count'])", () =>
    sessions.groupby(sessions.start.dt.day_name()).duration.agg(['mean', 'max', 'count']),
  )
  await step(
    "pd.cut(sessions['duration'] / pd.Timedelta(hours=1), [0, 1, 4, 8, np.inf], right=False).value_counts(sort=False)",
    () =>
      pd
        .cut(sessions.duration.div(pd.Timedelta({ hours: 1 })), [0, 1, 4, 8, Number.POSITIVE_INFINITY], {
          right: false,
        })
        .value_counts({ sort: false }),
  )
  await step("log['local'] = log['time'].dt.tz_localize('UTC').dt.tz_convert('America/Los_Angeles')", () => {
    log.local = log.time.dt.tz_localize('UTC').dt.tz_convert('America/Los_Angeles')
    return log
  })
  await step(
    "log.pivot_table(index=log['local'].dt.dayofweek, columns=log['local'].dt.hour, values='commits', aggfunc='sum', fill_value=0)",
    () =>
      log.pivot_table({
        index: log.local.dt.dayofweek,
        columns: log.local.dt.hour,
        values: 'commits',
        aggfunc: 'sum',
        fill_value: 0,
      }),
  )
  const daily = await step("daily = log.set_index('local')['commits'].resample('D').sum()", () =>
    log.set_index('local').commits.resample('D').sum(),
  )
  const busy = await step('busy = daily > 20', () => daily.gt(20))
  await step('busy.groupby((busy != busy.shift()).cumsum()).sum().max()', () =>
    busy.groupby(busy.ne(busy.shift()).cumsum()).sum().max(),
  )
  await step("log.rolling('6h', on='time')['commits'].sum()", () => log.rolling('6h', { on: 'time' }).commits.sum())
  await step("log.groupby(log['time'].dt.date)['session'].nunique()", () =>
    log.groupby(log.time.dt.date).session.nunique(),
  )
  await step("log.groupby(pd.Grouper(key='time', freq='W-MON'))['commits'].sum()", () =>
    log.groupby(pd.Grouper({ key: 'time', freq: 'W-MON' })).commits.sum(),
  )
  await step("log.set_index('time').between_time('09:00', '17:00')['commits'].sum()", () =>
    log.set_index('time').between_time('09:00', '17:00').commits.sum(),
  )
  await step(
    "pd.merge_asof(log[['time', 'commits']], sessions.reset_index()[['start', 'session']], left_on='time', right_on='start', tolerance=pd.Timedelta('2h'))",
    () =>
      pd.merge_asof(log.get(['time', 'commits']), sessions.reset_index().get(['start', 'session']), {
        left_on: 'time',
        right_on: 'start',
        tolerance: pd.Timedelta('2h'),
      }),
  )
  await step(
    "log.groupby('session')['commits'].agg(list).head()",
    () =>
      log
        .groupby('session')
        .commits.agg((x) => x.tolist())
        .head(),
    { fallbacks: 1 },
  )
  await step("sessions['duration'].dt.components.head()", () => sessions.duration.dt.components.head())
  await step("sessions['idle'].fillna(pd.Timedelta(0)).clip(upper=pd.Timedelta('1D')).cumsum()", () =>
    sessions.idle
      .fillna(pd.Timedelta(0))
      .clip({ upper: pd.Timedelta('1D') })
      .cumsum(),
  )
  await step("sessions['duration'].astype(str).head()", () => sessions.duration.astype('str').head())
  await step("log['time'].dt.time.value_counts().head()", () => log.time.dt.time.value_counts().head())
  await step("log.set_index('local').loc['2015-03-08']", () => log.set_index('local').loc('2015-03-08'))
  await step("log['local'].dt.floor('D').dt.tz_localize(None).astype('int64')", () =>
    log.local.dt.floor('D').dt.tz_localize(null).astype('int64'),
  )
  await step('sessions.describe()', () => sessions.describe())
})
