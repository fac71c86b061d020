// Periods: numbered spans of time, such as months.
import { intern } from '../dtypes.ts'
import { NotImplementedError, ValueError } from '../errors.ts'
import type { DType, TimeUnit } from '../value.ts'
import { countOf, DAY_CODES, MONTH_CODES, monthStart, monthsOf, per, type Span, type Ticks } from './calendar.ts'
import { invalidFrequency, toOffset, unknownFrequency } from './frequency.ts'
import { weekly } from './grids.ts'
import { Offset, TICKS } from './offsets.ts'
import { type Resolution, readTime } from './read.ts'
import { TimeScalar } from './scalar.ts'
import { concat, digits, div, type Int, minus, mod, plus, type Text, times } from './terms.ts'
import { clockText, dateText, strftime } from './text.ts'

/** A way to cut time into periods, numbered as pandas numbers them. */
export interface PeriodKind {
  /** Such as 'M' or 'Q-DEC'. */
  readonly code: string
  readonly dtype: DType
  /** The offset that steps from one to the next. */
  readonly offset: Offset
  /** The unit of its starts and ends. */
  readonly unit: TimeUnit
  ordinalOf(wall: Ticks): Int
  /** The first tick of a period. */
  startOf(ordinal: Int): Int
}

type Cut = Pick<PeriodKind, 'ordinalOf' | 'startOf'>

function byMonths(length: number, lastMonth: number): Cut {
  const lead = length === 1 ? 0 : 12 - lastMonth
  return {
    ordinalOf: (wall) => div(plus(monthsOf(countOf('D', wall)), lead), length),
    startOf: (ordinal) => times(monthStart(minus(times(ordinal, length), lead)), per('D', 'us')),
  }
}

function byWeeks(lastDay: number): Cut {
  const starts = weekly(lastDay + 1)
  const first = lastDay === 6 ? 2 : 1
  return {
    ordinalOf: (wall) => plus(starts.numberOf(countOf('D', wall)), first),
    startOf: (ordinal) => times(starts.dayAt(minus(ordinal, first)), per('D', 'us')),
  }
}

const bySpan = (span: Span, unit: TimeUnit): Cut => ({
  ordinalOf: (wall) => countOf(span, wall),
  startOf: (ordinal) => times(ordinal, per(span, unit)),
})

const KINDS = new Map<string, PeriodKind>()

function define(code: string, offset: string, cut: Cut): void {
  const name = `period[${code}]`
  const dtype = intern<DType>({
    kind: 'typed',
    name,
    id: name,
    storage: 'Int64',
    na: 'NaT',
    revive: (ordinal) => new Period(BigInt(ordinal), kind),
    parse: (text: string) => Period.parse(text, kind),
  })
  const kind: PeriodKind = { code, dtype, offset: toOffset(offset), unit: code === 'ns' ? 'ns' : 'us', ...cut }
  KINDS.set(code, kind)
}

define('M', 'ME', byMonths(1, 12))
for (const span of ['D', ...Object.keys(TICKS)] as Span[]) define(span, span, bySpan(span, span === 'ns' ? 'ns' : 'us'))
for (const [day, name] of DAY_CODES.entries()) define(`W-${name}`, `W-${name}`, byWeeks(day))
for (const [i, name] of MONTH_CODES.entries()) {
  define(`Q-${name}`, `QE-${name}`, byMonths(3, i + 1))
  define(`Y-${name}`, `YE-${name}`, byMonths(12, i + 1))
}

const DEFAULT_ANCHORS: Readonly<Record<string, string>> = { Q: 'Q-DEC', Y: 'Y-DEC', W: 'W-SUN', w: 'W-SUN', d: 'D' }

/** The kind of a period dtype, and `undefined` for any other. */
export const kindOfDType = (dtype: DType): PeriodKind | undefined =>
  KINDS.get(/^period\[(.*)\]$/.exec(dtype.name)?.[1] ?? '')

/** Reads a period frequency as a kind and a multiple of it. */
export function periodSteps(freq: unknown): [PeriodKind, number] {
  if (freq instanceof Offset) {
    // The start of a month, quarter or year stands for the calendar's own.
    const code = (freq.rule.code ?? '').replace(/^B?([MQY])S.*/, '$1').replace(/^B?([MQY])E/, '$1')
    return [periodSteps(code || freq.freqstr)[0], freq.n]
  }
  const [, multiple, name] = /^(\d*)(.*)$/s.exec(String(freq)) as RegExpExecArray
  const kind = KINDS.get(Object.hasOwn(DEFAULT_ANCHORS, name) ? DEFAULT_ANCHORS[name] : name)
  if (kind) return [kind, Number(multiple || 1)]
  if (/^[MQY]E/.test(name))
    throw invalidFrequency(String(freq), `for Period, please use '${name.replace('E', '')}' instead of '${name}'`)
  if (/^(B?[MQY][SE]|SM[SE]|[BC]$)/.test(name))
    throw invalidFrequency(String(freq), `${name} is not supported as period frequency`)
  throw unknownFrequency(String(freq), name)
}

export function periodKind(freq: unknown): PeriodKind {
  const [kind, multiple] = periodSteps(freq)
  if (multiple !== 1)
    throw new NotImplementedError(`Periods of several steps, such as '${multiple}${kind.code}', are not supported`)
  return kind
}

const CODE_OF_RESOLUTION: Readonly<Record<Resolution, string>> = {
  year: 'Y',
  quarter: 'Q',
  month: 'M',
  day: 'D',
  hour: 'h',
  minute: 'min',
  second: 's',
  millisecond: 'ms',
  microsecond: 'us',
  nanosecond: 'ns',
}

export const kindOfResolution = (resolution: Resolution): PeriodKind => periodKind(CODE_OF_RESOLUTION[resolution])

/** One period or a column of them. */
export interface Periods {
  readonly ordinal: Int
  readonly kind: PeriodKind
}

/** The first or last tick of each period. */
export function edgeOf({ ordinal, kind }: Periods, edge: 'start' | 'end'): Ticks {
  return { ticks: edge === 'start' ? kind.startOf(ordinal) : minus(kind.startOf(plus(ordinal, 1)), 1), unit: kind.unit }
}

/** The moment whose fields a period has: the start of its last day, or its own start when it is shorter than a day. */
export function momentOf(periods: Periods): Ticks {
  if (periods.kind.offset.fixedNanos) return edgeOf(periods, 'start')
  return { ticks: times(countOf('D', edgeOf(periods, 'end')), per('D', 'us')), unit: 'us' }
}

/** The quarter of each period, and the fiscal year that it belongs to. */
export function fiscalQuarter(periods: Periods): { qyear: Int; quarter: Int } {
  const { code } = periods.kind
  const number = code[0] === 'Q' ? periods.ordinal : byMonths(3, 12).ordinalOf(momentOf(periods))
  return { qyear: plus(div(number, 4), 1970), quarter: plus(mod(number, 4), 1) }
}

export function formatPeriods(periods: Periods, format: string): Text {
  const { qyear, quarter } = fiscalQuarter(periods)
  return strftime(momentOf(periods), format, {
    q: () => digits(quarter),
    F: () => digits(qyear),
    f: () => digits(mod(qyear, 100), 2),
  })
}

export function periodText(periods: Periods): Text {
  const { code } = periods.kind
  const start = edgeOf(periods, 'start')
  if (code[0] === 'W') return concat(dateText(countOf('D', start)), '/', dateText(countOf('D', momentOf(periods))))
  const format = { Y: '%Y', Q: '%FQ%q', M: '%Y-%m', D: '%Y-%m-%d', h: '%Y-%m-%d %H:00', min: '%Y-%m-%d %H:%M' }[
    code.split('-')[0]
  ]
  return format ? formatPeriods(periods, format) : clockText(start, ' ', code as TimeUnit)
}

/** A span of time, such as one month. */
export class Period extends TimeScalar {
  constructor(
    readonly ordinal: bigint,
    readonly kind: PeriodKind,
  ) {
    super()
  }

  /** Without a kind, the period is as long as the text is precise. */
  static parse(text: string, wanted?: PeriodKind): Period {
    const week = /^(\d{4}-\d\d-\d\d)\/(\d{4}-\d\d-\d\d)$/.exec(text)
    const { wall, unit, resolution } = readTime(week ? week[2] : text)
    const time = { ticks: wall, unit }
    if (week && !wanted) throw new ValueError(`The week '${text}' needs a frequency, such as 'W'`)
    const kind = wanted ?? kindOfResolution(resolution)
    // A quarter in text is a fiscal one.
    const cut = resolution === 'quarter' && kind.code[0] === 'Q' ? periodKind('Q') : kind
    return new Period(cut.ordinalOf(time) as bigint, kind)
  }

  get dtype(): DType {
    return this.kind.dtype
  }

  get stored(): bigint {
    return this.ordinal
  }

  toString(): string {
    return periodText(this) as string
  }

  repr(): string {
    return `Period('${this}', '${this.kind.code}')`
  }
}
