// What an expression may reach through a dot. Nothing here writes, changes a frame, or leads to JavaScript's own objects.
import { AttributeError } from '../../plan/errors.ts'
import { isPlainObject, typeName } from '../../plan/scalars.ts'
import { TypedScalar } from '../../plan/value.ts'
import { frameOf, isDataFrame, isHandle, kindOf } from '../core/handle.ts'
import { findColumns } from '../core/labels.ts'
import type { Cell } from '../core/types.ts'

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/))

const ACCESSORS = words('str dt cat json arr url ip geo')
const ON_FRAMES = words(`index columns values size shape empty name T tolist to_list to_numpy to_series get_level_values
  isna isnull notna notnull isin between duplicated hasnans is_unique eq ne lt le gt ge add sub mul div truediv floordiv mod pow
  abs round clip where mask fillna ffill bfill dropna astype map replace shift diff pct_change rank cumsum cumprod cummin cummax
  sum prod mean median min max std var sem skew kurt count nunique unique quantile mode any all idxmin idxmax value_counts
  nlargest nsmallest head tail`)
const ON_TIMES =
  words(`year month day hour minute second microsecond quarter dayofweek day_of_week dayofyear day_of_year days seconds
  date normalize floor ceil round total_seconds`)

/** Accessors that an expression has reached. All their members are open to it. */
const accessors = new WeakSet<object>()

export const isAccessor = (value: unknown): boolean => accessors.has(value as object)

function isOpen(owner: unknown, name: string): boolean {
  if (isHandle(owner))
    return ACCESSORS.has(name) || ON_FRAMES.has(name) || (kindOf(owner) === 'Index' && ON_TIMES.has(name))
  if (isAccessor(owner)) return name !== 'constructor' && Object.hasOwn(Object.getPrototypeOf(owner), name)
  if (owner instanceof TypedScalar) return ON_TIMES.has(name) && name in owner
  return isPlainObject(owner) && Object.hasOwn(owner, name)
}

/** A property, or a method bound to its owner. */
export function memberOf(owner: Cell, name: string): unknown {
  if (!isOpen(owner, name)) {
    if (isDataFrame(owner) && findColumns(frameOf(owner), name).length > 0) return owner.get(name)
    const kind = isHandle(owner) ? kindOf(owner) : (owner?.[Symbol.toStringTag] ?? typeName(owner))
    throw new AttributeError(`'${kind}' object has no attribute '${name}'`)
  }
  const member = owner[name]
  if (isHandle(owner) && ACCESSORS.has(name) && !isHandle(member)) accessors.add(member)
  return typeof member === 'function' ? (...args: unknown[]) => Reflect.apply(member, owner, args) : member
}
