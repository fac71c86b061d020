// `.cat`, and the makers of categorical values.

import { categoryOf, intOf, isObject } from '../../plan/dtypes.ts'
import { AttributeError, ValueError } from '../../plan/errors.ts'
import { literal, retyped } from '../../plan/expr.ts'
import { frameOfVectors, mapColumns, seriesOver } from '../../plan/frame.ts'
import { cast, converted } from '../../plan/functions/cast.ts'
import { orElse } from '../../plan/functions/logic.ts'
import { fits, scalarsOf, toScalar, vectorOf } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { keyOf, labelRepr } from '../../plan/scalars.ts'
import type { DTypeOf, Scalar, Vector } from '../../plan/value.ts'
import { relabeller } from '../axes/rename.ts'
import { type Args, alsoByName, isDict, named, refuse, required } from '../core/args.ts'
import { exprOf, frameOf, install, isIndex, like, wrapIndex, wrapSeries } from '../core/handle.ts'
import {
  CategoricalDtype as Categories,
  convertTo,
  distinctSorted,
  toColumn,
  toScalars,
  toVector,
} from '../core/inputs.ts'
import { toLabels } from '../core/labels.ts'
import { callable, Surface } from '../core/surface.ts'
import type { Cell, Dict, Index, Key, Series, Value } from '../core/types.ts'

type Category = DTypeOf<'category'>

const CAT = new Surface<object>('CategoricalAccessor')

/** The Series or Index behind an accessor. An Index has these methods itself. */
const ownerOf = (handle: object): object => CAT.find(handle) ?? handle

function dtypeOf(handle: object): Category {
  const { dtype } = exprOf(ownerOf(handle))
  if (dtype.kind === 'category') return dtype
  throw new AttributeError(
    isIndex(handle)
      ? "Only an Index with a 'category' dtype has categories"
      : "Can only use .cat accessor with a 'category' dtype",
  )
}

function changed<Result>(handle: object, build: (codes: Expr) => Expr): Result {
  return like(ownerOf(handle), mapColumns(frameOf(ownerOf(handle)), build))
}

/** Checks categories, and gives their dtype. */
function categoryType(values: Vector, ordered: boolean, model?: Category): Category {
  new Categories(values, ordered)
  return categoryOf(scalarsOf(values), values.length === 0 && model ? model.values : values.dtype, ordered)
}

function recoded<Result>(handle: object, categories: readonly Scalar[], ordered?: boolean, keepsDType = true): Result {
  const dtype = dtypeOf(handle)
  const values = vectorOf(
    categories,
    keepsDType && categories.every((value) => fits(value, dtype.values)) ? dtype.values : undefined,
  )
  return changed(handle, (codes) => cast(codes, categoryType(values, ordered ?? dtype.ordered, dtype)))
}

const setText = (labels: readonly Scalar[]) => `{${labels.map(labelRepr).join(', ')}}`

export class CategoricalMethods<Result> {
  /** The values that are allowed, in their order. */
  get categories(): Index {
    const { categories, values } = dtypeOf(this)
    const { rows, columns } = frameOfVectors([{ label: null, vector: vectorOf(categories, values) }])
    return wrapIndex(rows, columns)
  }

  /** Whether the order of the categories has a meaning. */
  get ordered(): boolean {
    return dtypeOf(this).ordered
  }

  /** Each value's position among the categories, or -1 where it is missing. */
  get codes(): Result {
    const { length } = dtypeOf(this).categories
    const dtype = intOf(length < 127 ? 8 : length < 32_767 ? 16 : 32)
    const frame = frameOf(ownerOf(this))
    return like(ownerOf(this), seriesOver(frame, orElse(converted(frame.columns[0].expr, dtype), literal(-1, dtype))))
  }

  /** Marks the order of the categories as meaningful. */
  as_ordered(): Result {
    return changed(this, (codes) => retyped(codes, { ...dtypeOf(this), ordered: true }))
  }

  /** Marks the order of the categories as meaningless. */
  as_unordered(): Result {
    return changed(this, (codes) => retyped(codes, { ...dtypeOf(this), ordered: false }))
  }

  /** Renames the categories by a list, a dict or a function. */
  rename_categories(names: Iterable<Key> | Dict<Key> | ((category: Cell) => Key)): Result {
    const { categories, ordered } = dtypeOf(this)
    const renamed =
      typeof names === 'function' || isDict(names)
        ? categories.map(relabeller(names as Dict<Key>, categories))
        : toScalars(names)
    if (renamed.length !== categories.length)
      throw new ValueError('new categories need to have the same number of items as the old categories!')
    return changed(this, (codes) => retyped(codes, categoryType(vectorOf(renamed), ordered)))
  }

  /** Replaces the categories. Values that are not among the new ones become missing. */
  set_categories(
    ...args: Args<{ new_categories?: Iterable<Key>; ordered?: boolean }, ['new_categories', 'ordered']>
  ): Result {
    const { new_categories, ordered, ...rest } = named(args, ['new_categories', 'ordered'])
    refuse(rest)
    return recoded(
      this,
      toScalars(required(new_categories, 'new_categories')),
      ordered,
      !isObject(dtypeOf(this).values),
    )
  }

  /** Puts the same categories in another order. */
  reorder_categories(
    ...args: Args<{ new_categories?: Iterable<Key>; ordered?: boolean }, ['new_categories', 'ordered']>
  ): Result {
    const { new_categories, ordered, ...rest } = named(args, ['new_categories', 'ordered'])
    refuse(rest)
    const dtype = dtypeOf(this)
    const order = toScalars(required(new_categories, 'new_categories'))
    if (order.length !== dtype.categories.length || !order.every((value) => fits(value, dtype)))
      throw new ValueError('items in new_categories are not the same as in old categories')
    return recoded(this, order, ordered)
  }

  /** Adds categories at the end. */
  add_categories(categories: Key | Iterable<Key>): Result {
    const dtype = dtypeOf(this)
    const added = toLabels(categories)
    const known = added.filter((value) => value !== null && fits(value, dtype))
    if (known.length > 0) throw new ValueError(`new categories must not include old categories: ${setText(known)}`)
    return recoded(this, [...dtype.categories, ...added])
  }

  /** Removes categories. Their values become missing. */
  remove_categories(categories: Key | Iterable<Key>): Result {
    const dtype = dtypeOf(this)
    const removed = toLabels(categories)
    const unknown = removed.filter((value) => !fits(value, dtype))
    if (unknown.length > 0) throw new ValueError(`removals must all be in old categories: ${setText(unknown)}`)
    const keys = new Set(removed.map(keyOf))
    return recoded(
      this,
      dtype.categories.filter((value) => !keys.has(keyOf(value))),
    )
  }

  /** Removes the categories that no row has. */
  remove_unused_categories(): Result {
    dtypeOf(this)
    const owner = ownerOf(this)
    return recoded(this, scalarsOf(distinctSorted(frameOf(owner).rows.relation, exprOf(owner))))
  }
}

class CatAccessor {
  /** The methods of a categorical Series. */
  get cat(): CategoricalMethods<Series> {
    dtypeOf(this)
    return CAT.create(wrapSeries(frameOf(this)))
  }
}

interface CategoricalOptions {
  categories?: Iterable<Key> | null
  ordered?: boolean
}

export type CategoricalDtype = Categories
/** A categorical dtype, for `astype`. Without categories, they come from the data. */
export const CategoricalDtype = callable(
  'CategoricalDtype',
  Categories.prototype,
  (...args: Args<CategoricalOptions, ['categories', 'ordered']>) => {
    const { categories, ordered = false, ...rest } = named(args, ['categories', 'ordered'])
    refuse(rest)
    return new Categories(categories ? toVector(categories) : undefined, ordered)
  },
)

type Making = CategoricalOptions & { values?: Iterable<Value>; dtype?: Categories; name?: Key }

function makeCategorical(...args: Args<Making, ['values', 'categories', 'ordered']>): Index {
  const { values, categories, ordered, dtype, name, ...rest } = named(args, ['values', 'categories', 'ordered'])
  refuse(rest)
  const { rows, columns } = toColumn(required(values, 'values'))
  const spec = dtype ?? (categories || ordered !== undefined ? CategoricalDtype(categories, ordered) : 'category')
  return wrapIndex(rows, [{ label: toScalar(name), expr: convertTo(rows.relation, columns[0].expr, spec) }])
}

/** Categorical values with no labels, to assign to a column or give to a constructor. It is an Index. */
export const Categorical = callable('Categorical', {}, makeCategorical)
/** An Index of categorical labels. */
export const CategoricalIndex = callable('CategoricalIndex', {}, makeCategorical)

declare module '../core/types.ts' {
  interface SeriesApi extends CatAccessor {}
  interface IndexApi extends CategoricalMethods<Index> {}
}

alsoByName(CategoricalMethods, {
  rename_categories: ['new_categories'],
  add_categories: ['new_categories'],
  remove_categories: ['removals'],
})
CAT.install(CategoricalMethods)
install(['Index'], CategoricalMethods)
install(['Series'], CatAccessor)
