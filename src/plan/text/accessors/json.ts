// `.json`: reading from JSON text.
import { BOOL, FLOAT64, INT64, STR } from '../../dtypes.ts'
import { fragment, sql } from '../../expr.ts'
import { listItems, packList } from '../../functions/lists.ts'
import { not, onlyWhere } from '../../functions/logic.ts'
import type { Expr, Template } from '../../nodes.ts'
import type { DType } from '../../value.ts'
import { givenInteger, givenText, textOf } from './rows.ts'

/** Keys, and positions in arrays from 1 or, when negative, from the end. */
type Path = (string | number)[]

function at(column: Expr, path: Path): Template {
  return fragment`${[textOf(column), ...path.map((step) => (typeof step === 'number' ? givenInteger(step) : givenText(step)))]}`
}

const typeAt = (column: Expr, path: Path): Expr => sql(STR, false)`toString(JSONType(${at(column, path)}))`
const has = (column: Expr, path: Path): Expr =>
  path.length > 0 ? sql(BOOL, false)`JSONHas(${at(column, path)})` : sql(BOOL, false)`isValidJSON(${textOf(column)})`
const isOfType = (column: Expr, path: Path, ...types: string[]): Expr =>
  sql(BOOL, false)`${typeAt(column, path)} IN (${types})`

const extract =
  (dtype: DType) =>
  (column: Expr, ...path: Path): Expr =>
    sql(dtype, true)`JSONExtract(${at(column, path)}, ${`Nullable(${dtype.storage})`})`

export const JSON_ROWS = {
  /** The value at a path as text. */
  json_extract_string: extract(STR),
  /** The value at a path as an integer. */
  json_extract_int: extract(INT64),
  /** The value at a path as a float. */
  json_extract_float: (column: Expr, ...path: Path) =>
    sql(FLOAT64, true)`ifNotFinite(${extract(FLOAT64)(column, ...path)}, NULL)`,
  /** Tells whether the value at a path is `true`. */
  json_extract_bool: (column: Expr, ...path: Path) => sql(BOOL, false)`JSONExtractBool(${at(column, path)})`,
  /** The value at a path as JSON text. */
  json_extract_raw: (column: Expr, ...path: Path) => sql(STR, true)`nullIf(JSONExtractRaw(${at(column, path)}), '')`,
  /** The items of the array at a path, each as JSON text. */
  json_extract_array_raw: (column: Expr, ...path: Path) =>
    packList(sql(STR, false)`JSONExtractArrayRaw(${at(column, path)})`, not(isOfType(column, path, 'Array'))),
  /** The keys of the object at a path. */
  json_extract_keys: (column: Expr, ...path: Path) =>
    packList(sql(STR, false)`JSONExtractKeys(${at(column, path)})`, not(isOfType(column, path, 'Object'))),
  /** The type at a path: Object, Array, String, Int64, UInt64, Double, Bool or Null. */
  json_type: (column: Expr, ...path: Path) => onlyWhere(has(column, path), typeAt(column, path)),
  /** The size of the array or object at a path. */
  json_length: (column: Expr, ...path: Path) =>
    onlyWhere(isOfType(column, path, 'Array', 'Object'), sql(INT64, false)`toInt64(JSONLength(${at(column, path)}))`),
  /** Tells whether there is a value at a path. */
  json_has: (column: Expr, ...path: Path) => has(column, path),
  /** Tells whether each text is JSON. */
  is_valid_json: (column: Expr) => has(column, []),
  /** Text, numbers, booleans or lists of them as JSON text. */
  to_json_string(column: Expr) {
    const { dtype } = column
    const { kind } = dtype.kind === 'list' ? dtype.item : dtype
    if (!['str', 'int', 'float', 'bool'].includes(kind))
      throw new TypeError('Expected text, numbers, booleans, or lists of one of these')
    const values = dtype.kind === 'list' ? listItems(column) : column
    const typed =
      kind === 'bool'
        ? sql(BOOL)`CAST(${values}, ${dtype.kind === 'list' ? 'Array(Nullable(Bool))' : 'Nullable(Bool)'})`
        : values
    return sql(STR, false)`toJSONString(${typed})`
  },
}
