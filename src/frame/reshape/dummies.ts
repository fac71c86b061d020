// One indicator column for each value, and back.
import { BOOL, INT64, intOf, isMasked, isObject, MASKED_BOOL } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { retyped, settle, sql } from '../../plan/expr.ts'
import type { Field } from '../../plan/frame.ts'
import { type Frame, labelsOf, PLAIN_HEADER, withColumns } from '../../plan/frame.ts'
import { cast } from '../../plan/functions/cast.ts'
import { holds, isMissing, isTrue } from '../../plan/functions/logic.ts'
import { valueAt } from '../../plan/functions/tables.ts'
import { inferDType, toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { labelText } from '../../plan/scalars.ts'
import type { DTypeOf } from '../../plan/value.ts'
import { exists } from '../../runtime/look.ts'
import { type Args, entriesOf, isDict, isListLike, named, refuse, required } from '../core/args.ts'
import { frameOf, isDataFrame, wrapFrame } from '../core/handle.ts'
import type { DTypeLike } from '../core/inputs.ts'
import { convertTo, toColumn } from '../core/inputs.ts'
import { columnPositions, pickColumns, toLabels } from '../core/labels.ts'
import { byColumnLabel } from '../core/pairs.ts'
import { exported } from '../core/surface.ts'
import type { DataFrame, Dict, Key, Keys, Series, Value } from '../core/types.ts'
import { refuseTooWide } from './transpose.ts'

type PerColumn = string | readonly string[] | Dict<string> | null

interface DummyOptions {
  data?: DataFrame | Series | Iterable<Value>
  prefix?: PerColumn
  prefix_sep?: PerColumn
  /** Adds a column for missing values. */
  dummy_na?: boolean
  columns?: Keys
  drop_first?: boolean
  dtype?: DTypeLike
}

function indicators(frame: Frame, expr: Expr, { dummy_na, drop_first, dtype }: DummyOptions): Field[] {
  const { relation } = frame.rows
  const codes = settle(convertTo(relation, expr, 'category'))
  const { categories } = codes.dtype as DTypeOf<'category'>
  refuseTooWide(categories.length)
  const fields = categories.map((label, code) => ({ label, expr: isTrue(holds(retyped(codes, intOf(32)), '=', code)) }))
  const type = dtype ?? (isMasked(expr.dtype) && expr.dtype.kind === 'str' ? 'boolean' : 'bool')
  return [...fields, ...(dummy_na ? [{ label: null, expr: isMissing(expr) }] : [])]
    .slice(drop_first ? 1 : 0)
    .map(({ label, expr }) => ({ label, expr: convertTo(relation, expr, type) }))
}

const prefixed = (fields: readonly Field[], prefix: string, separator: string): Field[] =>
  fields.map(({ label, expr }) => ({
    label: `${prefix}${separator}${label === null ? 'nan' : labelText(label)}`,
    expr,
  }))

/** A boolean column for each distinct value of a Series, or of the text and category columns of a DataFrame. */
export const get_dummies = exported(
  'get_dummies',
  (...args: Args<DummyOptions, ['data', 'prefix', 'prefix_sep']>): DataFrame => {
    const {
      data,
      prefix,
      prefix_sep = '_',
      dummy_na,
      columns,
      drop_first,
      dtype,
      ...rest
    } = named(args, ['data', 'prefix', 'prefix_sep'])
    refuse(rest)
    const options = { dummy_na, drop_first, dtype }
    if (!isDataFrame(data)) {
      const frame = toColumn(required(data, 'data'))
      const { expr } = frame.columns[0]
      const fields = indicators(frame, expr, options)
      return wrapFrame(
        prefix
          ? withColumns(frame, prefixed(fields, String(prefix), String(prefix_sep)))
          : { ...frame, columns: fields, header: { names: [null], dtypes: [expr.dtype] } },
      )
    }
    const frame = frameOf(data)
    if (columns !== undefined && !isListLike(columns))
      throw new TypeError('Input must be a list-like for parameter `columns`')
    const isCoded = ({ expr: { dtype: own } }: Field) => isObject(own) || own.kind === 'str' || own.kind === 'category'
    const coded = columns
      ? pickColumns(frame, columnPositions(frame, toLabels(columns))).columns
      : frame.columns.filter(isCoded)
    const textFor = (name: string, given: PerColumn | undefined, { label }: Field, i: number): string => {
      if (Array.isArray(given) && given.length !== coded.length) {
        throw new ValueError(
          `Length of '${name}' (${given.length}) did not match the length of the columns being encoded (${coded.length}).`,
        )
      }
      return labelText(
        (Array.isArray(given)
          ? given[i]
          : isDict(given)
            ? byColumnLabel(frame, given as Dict<string>)(label)
            : given) ?? label,
      )
    }
    const made = coded.flatMap((field, i) =>
      prefixed(
        indicators(frame, field.expr, options),
        textFor('prefix', prefix, field, i),
        textFor('prefix_sep', prefix_sep, field, i),
      ),
    )
    return wrapFrame({
      ...frame,
      columns: [...frame.columns.filter((field) => !coded.includes(field)), ...made],
      header: PLAIN_HEADER,
    })
  },
)

/** The values that indicator columns stand for. With `sep`, columns that share a prefix make one column. */
export const from_dummies = exported(
  'from_dummies',
  (
    ...args: Args<{ data?: DataFrame; sep?: string; default_category?: Key | Dict<Key> }, ['data', 'sep']>
  ): DataFrame => {
    const { data, sep, default_category, ...rest } = named(args, ['data', 'sep'])
    refuse(rest)
    const frame = frameOf(data)
    const sets = new Map<string, Field[]>()
    for (const { label, expr } of frame.columns) {
      const at = sep === undefined ? 0 : labelText(label).indexOf(sep)
      if (at < 0) throw new ValueError(`Separator not specified for column: ${labelText(label)}`)
      const prefix = labelText(label).slice(0, at)
      sets.set(prefix, [
        ...(sets.get(prefix) ?? []),
        { label: sep === undefined ? label : labelText(label).slice(at + sep.length), expr: cast(expr, MASKED_BOOL) },
      ])
    }
    const columns = [...sets].map(([prefix, fields]) => {
      const fallback = toScalar(
        isDict(default_category) ? new Map(entriesOf(default_category as Dict<Key>)).get(prefix) : default_category,
      )
      const flags = sql(BOOL, false)`[${fields.map(({ expr }) => sql(BOOL)`toUInt8(${isTrue(expr)})`)}]`
      const assigned = sql(INT64)`arraySum(${flags})`
      if (exists(frame.rows.relation, holds(assigned, '>', 1)))
        throw new ValueError('Dummy DataFrame contains multi-assignment(s)')
      if (fallback === null && exists(frame.rows.relation, holds(assigned, '=', 0)))
        throw new ValueError('Dummy DataFrame contains unassigned value(s)')
      const names = [fallback ?? fields[0].label, ...labelsOf(fields)]
      return { label: prefix, expr: valueAt(sql(INT64)`toInt64(indexOf(${flags}, 1))`, names, inferDType(names)) }
    })
    return wrapFrame({ ...frame, columns, header: PLAIN_HEADER })
  },
)
