// `pd.api.types`: questions about a dtype.
import { isObject } from '../../plan/dtypes.ts'
import type { DType } from '../../plan/value.ts'
import { Series as makeSeries } from '../basics/construct.ts'
import { exprOf, isIndex, isSeries } from '../core/handle.ts'
import type { DTypeLike } from '../core/inputs.ts'
import { exported } from '../core/surface.ts'
import type { Index, Series } from '../core/types.ts'

function test(name: string, holds: (dtype: DType) => boolean) {
  return exported(name, (given: Series | Index | DTypeLike): boolean => {
    const dtype =
      isSeries(given) || isIndex(given) ? exprOf(given).dtype : exprOf(makeSeries([], { dtype: given })).dtype
    return holds(dtype)
  })
}

const ofKind =
  (...kinds: DType['kind'][]) =>
  (dtype: DType) =>
    kinds.includes(dtype.kind) && !isObject(dtype)

/** Each test takes a Series, an Index or a dtype. */
export const api = {
  types: {
    /** True for integers, floats and booleans. */
    is_numeric_dtype: test('is_numeric_dtype', ofKind('int', 'float', 'bool')),
    /** True for integers of any width, nullable ones too. */
    is_integer_dtype: test('is_integer_dtype', ofKind('int')),
    /** True for floats of any width, nullable ones too. */
    is_float_dtype: test('is_float_dtype', ofKind('float')),
    /** True for `bool` and `boolean`. */
    is_bool_dtype: test('is_bool_dtype', ofKind('bool')),
    /** True for text, and for categories of text. */
    is_string_dtype: test('is_string_dtype', (dtype) =>
      (dtype.kind === 'category' ? dtype.values : dtype).kind === 'str'),
    /** True for `object`. */
    is_object_dtype: test('is_object_dtype', isObject),
    /** True for times, with a zone or without. */
    is_datetime64_any_dtype: test('is_datetime64_any_dtype', ofKind('datetime')),
    /** True for lengths of time. */
    is_timedelta64_dtype: test('is_timedelta64_dtype', ofKind('timedelta')),
  },
}
