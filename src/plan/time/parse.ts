// Reading columns of text as times and lengths of time, in SQL.
import { BOOL, datetimeOf, FLOAT64, INT64, STR, timedeltaOf } from '../dtypes.ts'
import { fragment, type Hole, lambda, literal, literalArray, retyped, sql } from '../expr.ts'
import { failWhen } from '../functions/guard.ts'
import { allOf, choose, isMissing, isPresent, isTrue, not, onlyWhere } from '../functions/logic.ts'
import { isIn } from '../functions/tables.ts'
import type { Expr, Template } from '../nodes.ts'
import type { TimeUnit } from '../value.ts'
import { NANOS, per, secondsOfClock } from './calendar.ts'
import { fromTicks, lower } from './lower.ts'
import { ISO, MONTH_FIRST, type Pattern, type Reading, readingOf } from './patterns.ts'
import { NAT_TEXTS } from './read.ts'
import { both, type Int, input, MISSING, minus, times, when } from './terms.ts'
import { ISO_DURATION, NEGATIVE_DAYS, UNIT_NANOS } from './timedelta.ts'

/** Tells whether text is present and does not spell a missing time. */
export const spellsTime = (text: Expr): Expr => allOf([isPresent(text), not(isIn(text, NAT_TEXTS))])

const plain = (text: Expr): Expr => (text.nullable ? sql(STR, false)`ifNull(${text}, '')` : text)
const regexOf = ({ source }: Pattern, exact: boolean): string => (exact ? `(?i)^${source}$` : `(?i)${source}`)

export const matches = (text: Expr, pattern: Pattern, exact = true): Expr =>
  sql(BOOL, false)`match(${plain(text)}, ${regexOf(pattern, exact)}) = 1`

/** A number that `use` makes of each text's reading, and NULL where the pattern fails. It stays in one piece of SQL, so that a caller's `if` can skip it. */
export function fromReading(
  text: Expr,
  pattern: Pattern,
  unit: TimeUnit,
  use: (reading: Reading) => Int,
  exact = true,
): Template {
  const read = lambda(
    STR,
    (found) => {
      const groups = pattern.fields.map((_, i) => input(sql(STR, false)`${found}[${i + 2}]`))
      const reading = readingOf(pattern, groups, unit)
      return lower(when(both(input(sql(INT64, false)`notEmpty(${found})`), reading.isReal), use(reading), MISSING))
    },
    false,
  )
  // The engine needs at least one group.
  const regex = regexOf({ ...pattern, source: `(${pattern.source})` }, exact)
  return fragment`arrayMap(${read}, [extractGroups(${plain(text)}, ${regex})])[1]`
}

const PLAIN_FORMAT = /^((?:%[YmdHMS]|[-/.:T ])+?)(\.%f)?(%z)?$/

/**
 * Most text is exactly what its format would print. The engine's own parser reads that several times faster than a
 * regular expression, but it is lenient, so its answer counts only when it prints back as the same text.
 */
function quickly(text: Expr, format: string, unit: TimeUnit): { holds: Expr; ticks: Expr } | undefined {
  const [, head, fraction, zone] = PLAIN_FORMAT.exec(format) ?? []
  if (!head || !['%Y', '%m', '%d'].every((part) => head.includes(part))) return undefined
  const own = head.replace('%M', '%i')
  const width = head.length + 2
  const start = fraction || zone ? sql(STR)`left(${plain(text)}, ${width})` : plain(text)
  const time = sql(INT64, false)`assumeNotNull(parseDateTimeOrNull(${start}, ${own}, 'UTC'))`
  const printsBack = sql(BOOL)`formatDateTime(${time}, ${own}) = ${start}`
  const seconds = sql(INT64)`toInt64(${time}) * ${literal(per('s', unit), INT64)}`
  if (!fraction && !zone) return { holds: printsBack, ticks: seconds }
  const rest = sql(STR)`substring(${plain(text)}, ${width + 1})`
  const places = String(per('s', unit)).length - 1
  const hasRest = sql(BOOL)`match(${rest}, ${`^${fraction ? '\\.\\d+' : ''}${zone ? '(Z|\\+00:00)' : ''}$`})`
  const digits = sql(STR)`substringIndex(substringIndex(substring(${rest}, 2), 'Z', 1), '+', 1)`
  const ticks = fraction ? sql(INT64)`${seconds} + toInt64OrZero(rightPad(${digits}, ${places}, '0'))` : seconds
  return { holds: allOf([printsBack, hasRest]), ticks }
}

export interface ParseOptions {
  readonly unit: TimeUnit
  /** The format that the pattern came from, if it has one. */
  readonly format?: string
  /** False lets the pattern match anywhere in the text. */
  readonly exact?: boolean
}

/** Ticks since 1970, in UTC where the text has an offset. NULL where the text does not fit. */
export function parsedTicks(
  text: Expr,
  pattern: Pattern,
  { unit, format = '%Y-%m-%d %H:%M:%S', exact = true }: ParseOptions,
): Expr {
  const slow = fromReading(text, pattern, unit, ({ wall, offset }) => minus(wall, times(offset, per('s', unit))), exact)
  const quick = pattern === MONTH_FIRST ? undefined : quickly(text, format, unit)
  return quick ? sql(INT64, true)`if(${quick.holds}, ${quick.ticks}, ${slow})` : sql(INT64, true)`${slow}`
}

/** `parsed`, or a ValueError where it is missing though the text is not. */
export function orFail(text: Expr, parsed: Expr, message: readonly Hole[]): Expr {
  return failWhen(allOf([isMissing(parsed), spellsTime(text)]), 'ValueError', message, parsed)
}

/** For `astype`, which has no format: reads ISO dates and month-first ones. */
export function parseCommonDates(text: Expr, unit: TimeUnit): Expr {
  const [iso, monthFirst] = [ISO, MONTH_FIRST].map((pattern) => parsedTicks(text, pattern, { unit }))
  const ticks = orFail(text, sql(INT64, true)`ifNull(${iso}, ${monthFirst})`, [
    'Unknown datetime string format, unable to parse: ',
    text,
  ])
  return fromTicks(ticks, datetimeOf(unit))
}

const AMOUNT = `(\\d+\\.?\\d*|\\.\\d+)(${[...UNIT_NANOS.keys()].sort((a, b) => b.length - a.length).join('|')})`
const CLOCK = '(\\d+):(\\d+):(\\d+\\.?\\d*)$'

// Months, and numbers too long for any length of time.
const REFUSED = '[\\d.]M($|[^a-zA-Z])|(^|[^.\\d])[1-9]\\d{20}'

/** Tells whether a length of time in text may need nanoseconds. */
export const spellsNanos = (text: Expr): Expr =>
  isTrue(sql(BOOL)`match(${text}, ${'(?i)\\.\\d{7}|[\\d.][\\s,+]*n|^[-+,\\s\\d]*\\d[+,\\s]*$'}) = 1`)

/** The grammar of `Timedelta.parse`. NULL where the text does not fit. */
export function parseLengths(given: Expr, unit: TimeUnit): Expr {
  const text = plain(given)
  // The form that pandas writes needs no parsing beyond cutting it up.
  const isUsual = sql(BOOL)`match(${text}, ${'^(\\d{1,4} days? )?\\d\\d:\\d\\d:\\d\\d$'})`
  const [hours, minutes, seconds] = [-8, -5, -2].map((at) =>
    input(sql(INT64)`toInt64OrZero(substring(${text}, ${at}, 2))`),
  )
  const days = input(sql(INT64)`toInt64OrZero(substringIndex(${text}, ' ', 1))`)
  const usual = lower(times(secondsOfClock(days, hours, minutes, seconds), per('s', unit)), timedeltaOf(unit))
  return choose(isUsual, usual, parseAnyLengths(sql(STR)`if(${isUsual}, '', ${text})`, unit))
}

function parseAnyLengths(source: Expr, unit: TimeUnit): Expr {
  const isIso = sql(BOOL)`match(${source}, ${ISO_DURATION.source})`
  const withClock = sql(STR)`replaceRegexpOne(${source}, ${NEGATIVE_DAYS.source}, ${'\\1 days \\2:\\3:\\4'})`
  const spelt = sql(STR)`if(${isIso}, lower(replaceRegexpAll(${source}, '[PT]', '')), ${withClock})`
  const packed = sql(STR)`replaceRegexpAll(${spelt}, ${'[\\s,+]'}, '')`
  const text = sql(STR)`lower(${packed})`
  const nanosOf = (number: Hole, nanos: Hole) =>
    fragment`toInt128OrZero(substringIndex(${number}, '.', 1)) * ${nanos} + toInt128(round(toFloat64OrZero(extract(${number}, '[.].*')) * ${nanos}))`
  const nanos = fragment`transform(found[2], ${literalArray([...UNIT_NANOS.keys()], STR)}, ${literalArray([...UNIT_NANOS.values()], INT64)}, toInt64(0))`
  const amounts = sql(
    INT64,
  )`arraySum(found -> ${nanosOf(fragment`found[1]`, nanos)}, extractAllGroupsVertical(${text}, ${AMOUNT}))`
  const clock = sql(
    INT64,
  )`arraySum((part, nanos) -> ${nanosOf(fragment`part`, fragment`nanos`)}, arrayResize(extractGroups(${text}, ${CLOCK}), 3), ${literalArray([NANOS.h, NANOS.min, NANOS.s], INT64)})`
  const bareNanos = sql(INT64)`toInt128OrZero(${text})`
  // In '-1 days +02:00:00' the sign is only that of the days.
  const ticks = sql(
    INT64,
    true,
  )`accurateCastOrNull(intDiv(multiIf(NOT startsWith(${text}, '-'), ${amounts} + ${clock}, match(${text}, '[a-z]'), ${clock} - ${amounts}, -${clock}) + ${bareNanos}, ${NANOS[unit]}), 'Int64')`
  const fits = sql(
    BOOL,
  )`match(${text}, ${`^-?((${AMOUNT})+|(${AMOUNT})*${CLOCK}|\\d+)$`}) AND NOT match(${packed}, ${REFUSED})`
  return retyped(onlyWhere(fits, ticks), timedeltaOf(unit))
}

/** A number of `nanos`-long units in ticks. Whole units and the fraction are scaled apart, so that no digit is lost. */
export function scaledTicks(numbers: Expr, nanos: bigint, unit: TimeUnit): Expr {
  const scale = literal(nanos / NANOS[unit], INT64)
  if (numbers.dtype.kind !== 'float') return sql(INT64)`toInt64(${numbers}) * ${scale}`
  const value = sql(FLOAT64)`if(isInfinite(${numbers}), 0, toFloat64(${numbers}))`
  const places = Math.floor(Math.log10(Number(nanos)))
  return sql(
    INT64,
  )`toInt64(trunc(${value})) * ${scale} + toInt64(round(round(${value} - trunc(${value}), ${places}) * ${scale}))`
}
