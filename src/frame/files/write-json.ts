// to_json.
import { checkAppendable, compressing } from '../../io/bytes.ts'
import type { Orient } from '../../io/json/document.ts'
import { asciiOnly, floatJson, indented, type JsonPart, jsonFill, jsonString, orNull } from '../../io/json/write.ts'
import { deliver } from '../../io/output.ts'
import { withPlainCategories } from '../../io/typed-output.ts'
import { INT64, isObject, MIXED, STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { sql } from '../../plan/expr.ts'
import { exprsOf, type Field, type Frame, frameOfVectors, type Label, labelsOf } from '../../plan/frame.ts'
import { cast, decoded } from '../../plan/functions/cast.ts'
import { isTrue } from '../../plan/functions/logic.ts'
import { boxedTuple, hasTag, payload } from '../../plan/functions/mixed.ts'
import { scalarsOf, vectorOf } from '../../plan/infer.ts'
import type { Expr, Rows } from '../../plan/nodes.ts'
import { floatRepr, isTuple, keyOf, labelText } from '../../plan/scalars.ts'
import { midnights } from '../../plan/time/arithmetic.ts'
import { countOf, partOf } from '../../plan/time/calendar.ts'
import { isDates } from '../../plan/time/dates.ts'
import { inUnit, lower, timesOf } from '../../plan/time/lower.ts'
import { clockText, fractionText } from '../../plan/time/text.ts'
import { Timedelta } from '../../plan/time/timedelta.ts'
import { Timestamp } from '../../plan/time/timestamp.ts'
import { Float, type Scalar, type TimeUnit, TypedScalar } from '../../plan/value.ts'
import { performOn } from '../../runtime/execute.ts'
import { exists, fetch } from '../../runtime/look.ts'
import { hasUniqueIndex } from '../core/align.ts'
import { type Args, named, oneOf, refuse } from '../core/args.ts'
import { frameOf, install, isSeries, NDFRAME } from '../core/handle.ts'
import { type Compression, type FileOutput, located, nameOf, type StorageOption, withTarget } from './arguments.ts'
import { schemaOf } from './table-schema.ts'
import { textInJavaScript } from './write-csv.ts'

export interface ToJsonOptions extends StorageOption {
  path_or_buf?: FileOutput
  orient?: Orient | null
  date_format?: 'epoch' | 'iso' | null
  date_unit?: TimeUnit
  /** Decimal places, up to 15. */
  double_precision?: number
  force_ascii?: boolean
  lines?: boolean
  compression?: Compression
  index?: boolean | null
  indent?: number | null
  mode?: 'w' | 'a'
}

interface Style {
  readonly isIso: boolean
  readonly unit: TimeUnit
  readonly digits: number
}

const text = sql(STR)
const inQuotes = (plain: Expr): Expr => text`concat('"', ${plain}, '"')`

/** A value inside a list or dict, or in a column of mixed values. */
function cellJson(value: Scalar, style: Style): string {
  if (typeof value === 'string') return jsonString(value)
  if (value instanceof Float || (typeof value === 'number' && !Number.isSafeInteger(value))) {
    const number = Number(value)
    if (!Number.isFinite(number)) return 'null'
    if (Math.abs(number) > 1e16 || (number !== 0 && Math.abs(number) < 1e-15))
      return floatRepr(Number(number.toPrecision(style.digits || 1)))
    return number.toFixed(Math.max(style.digits, 1)).replace(/(\.\d+?)0*$/, '$1')
  }
  if (value instanceof Timestamp || value instanceof Timedelta) return labelsJson([value], style, valueJson)[0]
  if (value instanceof TypedScalar) return jsonString(String(value))
  if (typeof value !== 'object' || value === null) return String(value)
  if (isTuple(value)) return `[${value.map((item) => cellJson(item, style))}]`
  return `{${Object.entries(value).map(([key, item]) => `${jsonString(key)}:${cellJson(item, style)}`)}}`
}

function timeJson(expr: Expr, { isIso, unit }: Style): Expr {
  const times = isDates(expr.dtype) ? midnights(expr) : timesOf(expr)
  if (!isIso) return text`toString(${lower(inUnit(times, unit).ticks, INT64)})`
  if (expr.dtype.kind !== 'timedelta')
    return inQuotes(text`concat(${lower(clockText(inUnit(times, unit), 'T', unit), STR)}, ${times.tz ? 'Z' : ''})`)
  const [days, hours, minutes, seconds] = [
    countOf('D', times),
    partOf('h', 'D', times),
    partOf('min', 'h', times),
    partOf('s', 'min', times),
  ].map((part) => lower(part, INT64))
  const fraction = text`replaceRegexpOne(${lower(fractionText(times, times.unit), STR)}, '[.]?(000)+$', '')`
  return inQuotes(text`concat('P', ${days}, 'DT', ${hours}, 'H', ${minutes}, 'M', ${seconds}, ${fraction}, 'S')`)
}

const isTime = ({ dtype }: Expr): boolean => 'unit' in dtype || isDates(dtype)

function valueJson(rows: Rows, column: Expr, style: Style): Expr {
  const expr = decoded(withPlainCategories(column))
  const { kind } = expr.dtype
  if (isTime(expr)) return orNull(timeJson(expr, style))
  if (kind === 'float') return orNull(floatJson(expr, style.digits))
  if (kind === 'int') return orNull(text`toString(${expr})`)
  if (kind === 'bool') return orNull(text`toString(toBool(${expr}))`)
  if (kind === 'str' || kind === 'typed') return sql(STR, false)`ifNull(toJSONString(${cast(expr, STR)}), 'null')`
  if (kind === 'mixed' && !exists(rows.relation, isTrue(hasTag(expr, 'ifblox'))))
    return valueJson(rows, payload(expr), style)
  return orNull(textInJavaScript(rows, expr, (value) => cellJson(value, style), 'it writes Python objects'))
}

/** A label as the key of an object. */
function keyJson(rows: Rows, label: Expr, style: Style): Expr {
  const expr = decoded(withPlainCategories(label))
  if (isTime(expr) || expr.dtype.kind === 'bool') return inQuotes(text`trimBoth(${valueJson(rows, expr, style)}, '"')`)
  const spelled = isObject(expr.dtype)
    ? textInJavaScript(rows, expr, labelText, 'it writes Python objects')
    : cast(expr, STR)
  return sql(STR, false)`toJSONString(ifNull(${spelled}, 'nan'))`
}

/** Column labels as keys or values. Only times need the engine. */
function labelsJson(labels: readonly Label[], style: Style, write: typeof valueJson): string[] {
  const vector = vectorOf(labels)
  if (!('unit' in vector.dtype))
    return labels.map((label) => (write === keyJson ? jsonString(labelText(label)) : cellJson(label, style)))
  const { rows, columns } = frameOfVectors([{ label: null, vector }])
  return scalarsOf(fetch(rows, [write(rows, columns[0].expr, style)]).vectors[0]) as string[]
}

const commas = (items: readonly (readonly (Expr | string)[])[]) =>
  items.flatMap((item, i) => (i > 0 ? [',', ...item] : item))
const among = (each: readonly (Expr | string)[]): JsonPart => ({ each, between: ',' })

function layout(
  frame: Frame,
  orient: Orient,
  isOne: boolean,
  hasIndex: boolean,
  lines: boolean,
  style: Style,
): JsonPart[] {
  const { rows, index, columns } = frame
  const valuesOf = (fields: readonly Field[]) => fields.map(({ expr }) => valueJson(rows, expr, style))
  const keysOf = (fields: readonly Field[]) => labelsJson(labelsOf(fields), style, keyJson)
  const record = (fields: readonly Field[]) => {
    const keys = keysOf(fields)
    return ['{', ...commas(valuesOf(fields).map((value, i) => [`${keys[i]}:`, value])), '}']
  }
  const array = (fields: readonly Field[]) => ['[', ...commas(valuesOf(fields).map((value) => [value])), ']']
  const rowKey = () => keyJson(rows, index.length > 1 ? cast(boxedTuple(exprsOf(index)), MIXED) : index[0].expr, style)
  const row = (shape: typeof array) => (isOne ? valuesOf(columns) : shape(columns))
  if (orient === 'table') {
    const { schema, fields } = schemaOf(frame, isOne, hasIndex)
    return [`{"schema":${cellJson(schema, style)},"data":[`, among(record(fields)), ']}']
  }
  if (orient === 'split') {
    const labels = labelsJson(labelsOf(columns), style, valueJson)
    const rowLabels = hasIndex ? ['"index":[', among(index.length > 1 ? array(index) : valuesOf(index)), '],'] : []
    return [
      isOne ? `{"name":${labels[0]},` : `{"columns":[${labels}],`,
      ...rowLabels,
      '"data":[',
      among(row(array)),
      ']}',
    ]
  }
  if (lines) return [{ each: row(record), after: '\n' }]
  if (orient === 'records' || orient === 'values') return ['[', among(row(orient === 'values' ? array : record)), ']']
  const key = rowKey()
  if (isOne || orient === 'index') return ['{', among([key, ':', ...row(record)]), '}']
  const keys = keysOf(columns)
  return [
    '{',
    ...valuesOf(columns).flatMap((value, i) => [`${i > 0 ? ',' : ''}${keys[i]}:{`, among([key, ':', value]), '}']),
    '}',
  ]
}

class JsonWriter {
  /** Writes JSON in one of pandas' layouts, or gives it as text when there is no path. */
  to_json(options?: ToJsonOptions & { path_or_buf?: null }): string
  to_json(...args: Args<ToJsonOptions, ['path_or_buf']>): string | null
  to_json(...args: Args<ToJsonOptions, ['path_or_buf']>): string | null {
    const {
      path_or_buf,
      storage_options,
      orient: given,
      date_format,
      date_unit = 'ms',
      double_precision = 10,
      force_ascii = true,
      lines = false,
      compression = 'infer',
      index,
      indent,
      mode = 'w',
      ...rest
    } = named(withTarget(args), ['path_or_buf'])
    refuse(rest)
    const target = located(path_or_buf, storage_options)
    const [frame, isOne] = [frameOf(this), isSeries(this)]
    const orient = oneOf(
      given ?? (isOne ? 'index' : 'columns'),
      ['columns', 'index', 'records', 'split', 'values', 'table'],
      `Invalid value '${given}' for option 'orient'`,
    )
    const isKeyed = orient === 'index' || orient === 'columns'
    if (index === true && (orient === 'records' || orient === 'values'))
      throw new ValueError("'index=True' is only valid when 'orient' is 'split', 'table', 'index', or 'columns'.")
    if (index === false && isKeyed)
      throw new ValueError("'index=False' is only valid when 'orient' is 'split', 'table', 'records', or 'values'.")
    if (lines && orient !== 'records') throw new ValueError("'lines' keyword only valid when 'orient' is records")
    oneOf(mode, ['w', 'a'], `mode=${mode} is not a valid option.Only 'w' and 'a' are currently supported.`)
    if (mode === 'a' && !lines)
      throw new ValueError("mode='a' (append) is only supported when lines is True and orient is 'records'")
    checkAppendable(mode, compression, nameOf(target))
    if (lines && indent) throw new ValueError("'indent' would break each record over several lines")
    if (!(Number.isInteger(double_precision) && double_precision >= 0 && double_precision <= 15))
      throw new ValueError(`Invalid value '${double_precision}' for option 'double_precision', max is '15'`)
    const kind = isOne ? 'Series' : 'DataFrame'
    if (isKeyed && !hasUniqueIndex(frame))
      throw new ValueError(`${kind} index must be unique for orient='${orient}'${isOne ? '' : '.'}`)
    if ((isKeyed || orient === 'records') && new Set(labelsOf(frame.columns).map(keyOf)).size < frame.columns.length)
      throw new ValueError(`DataFrame columns must be unique for orient='${orient}'.`)
    const style = {
      isIso:
        oneOf(
          date_format ?? (orient === 'table' ? 'iso' : 'epoch'),
          ['iso', 'epoch'],
          `Invalid value '${date_format}' for option 'date_format'`,
        ) === 'iso',
      unit: oneOf(date_unit, ['s', 'ms', 'us', 'ns'], `Invalid value '${date_unit}' for option 'date_unit'`),
      digits: double_precision,
    }
    const { compiled, fill: plain } = jsonFill(frame.rows, layout(frame, orient, isOne, index !== false, lines, style))
    const escaped = force_ascii ? asciiOnly(plain) : plain
    const fill = indent ? indented(escaped, indent) : escaped
    if (target === undefined || target === null)
      return String(performOn(compiled, deliver(target, 'w', fill), 'to_json'))
    return (
      performOn(compiled, deliver(target, mode, compressing(fill, compression, nameOf(target), lines)), 'to_json') &&
      null
    )
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends JsonWriter {}
}

install(NDFRAME, JsonWriter)
