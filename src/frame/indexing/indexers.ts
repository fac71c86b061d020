// `loc`, `iloc`, `at`, `iat`, and brackets on a Series.

import { IndexingError, KeyError, ValueError } from '../../plan/errors.ts'
import { type Frame, filterFrame, type Label } from '../../plan/frame.ts'
import { not } from '../../plan/functions/logic.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { isInteger } from '../../plan/scalars.ts'
import { exists } from '../../runtime/look.ts'
import { refuseSlip } from '../basics/columns.ts'
import { type Args, alsoByName, named, refuse, required } from '../core/args.ts'
import { frameOf, install, isDataFrame, NDFRAME, repoint, stateOf } from '../core/handle.ts'
import { resolved } from '../core/inputs.ts'
import { fromPropertyKey, missingKey } from '../core/labels.ts'
import { Slice } from '../core/rows.ts'
import { DELETE_ITEM, GET_ITEM, HAS_ITEM, SET_ITEM, SHADOWS } from '../core/traps.ts'
import type { Cell, Index, Key, Series } from '../core/types.ts'
import { getByLabel, getByPosition, heldPositions } from './get.ts'
import { isOneLabel, pickByLabel } from './rows.ts'
import { setByLabel, setByPosition } from './set.ts'

/** Python's `start:stop:step`, for `loc` and `iloc`. `null` is an open end. */
export function slice(start: Key = null, stop: Key = null, step: number | null = null): Slice {
  return new Slice(start, stop, step)
}

type Many<Self> = Slice | Series | Index | readonly boolean[] | ((self: Self) => unknown)
type Selector<Self> = Key | Many<Self> | readonly (Key | Slice | Series)[]

export interface Indexer<Self> {
  /** Rows by a mask or a slice. */
  (rows: Slice | Series | readonly boolean[]): Self
  /** Rows, and optionally columns. One label or position drops that dimension. */
  (rows: Selector<Self>, columns?: Selector<Self>): Cell
  /** Writes a value, which comes last. `loc` and `at` add labels that are new. */
  set(rows: Selector<Self>, value: unknown): void
  set(rows: Selector<Self>, columns: Selector<Self>, value: unknown): void
}

type Getter = typeof getByLabel
type Setter = typeof setByLabel

function bracketTraps(name: string): ProxyHandler<object> {
  const refusal = () =>
    new TypeError(
      `JavaScript reads ${name}[a, b] as ${name}[b]. Call it: ${name}(rows, columns), or ${name}.set(rows, columns, value).`,
    )
  return {
    get(target, key) {
      if (typeof key === 'symbol' || key in target || key === 'then') return Reflect.get(target, key)
      throw refusal()
    },
    set() {
      throw refusal()
    },
  }
}

function indexerOf(name: string, getter: Getter, setter: Setter, check?: (keys: unknown[]) => void) {
  const traps = bracketTraps(name)
  const selectors = (handle: unknown, keys: unknown[]): [Frame, boolean, unknown, unknown] => {
    const isSeries = !isDataFrame(handle)
    const frame = frameOf(handle)
    check?.(keys)
    // A Series has no columns, so several keys are one tuple.
    const given = isSeries && keys.length > 1 && frame.index.length > 1 && getter === getByLabel ? [keys] : keys
    if (given.length > (isSeries ? 1 : 2)) throw new IndexingError('Too many indexers')
    if (typeof given[0] === 'boolean' && frame.index[0].expr.dtype.kind !== 'bool')
      refuseSlip(String(given[0]), () => false)
    return [frame, isSeries, resolved(required(given[0], 'rows'), handle), resolved(given[1], handle)]
  }
  return <Self>(handle: Self): Indexer<Self> => {
    const read = (...keys: unknown[]) => getter(...selectors(handle, keys))
    read.set = (...args: unknown[]) =>
      repoint(handle, setter(...selectors(handle, args.slice(0, -1)), resolved(args.at(-1), handle)))
    return new Proxy(read, traps) as Indexer<Self>
  }
}

function onlyIntegers(keys: unknown[]): void {
  if (!keys.every(isInteger)) throw new ValueError('iAt based indexing can only have integer indexers')
}

const loc = indexerOf('loc', getByLabel, setByLabel)
const iloc = indexerOf('iloc', getByPosition, setByPosition)
const at = indexerOf('at', getByLabel, setByLabel)
const iat = indexerOf('iat', getByPosition, setByPosition, onlyIntegers)

class Indexers {
  /** Selects by label or mask: `loc(rows, columns)`. `loc.set(rows, columns, value)` writes. */
  get loc(): Indexer<this> {
    return loc(this)
  }

  /** Selects by position: `iloc(rows, columns)`. `iloc.set(rows, columns, value)` writes. */
  get iloc(): Indexer<this> {
    return iloc(this)
  }

  /** One cell by its labels. `at.set(row, column, value)` writes. */
  get at(): Indexer<this> {
    return at(this)
  }

  /** One cell by its positions. `iat.set(row, column, value)` writes. */
  get iat(): Indexer<this> {
    return iat(this)
  }
}

export function hasLabel(frame: Frame, label: Label): boolean {
  const found = heldPositions(frame, label)
  return found ? found.length > 0 : isOneLabel(frame, label) && exists(pickByLabel(frame, label).frame.rows.relation)
}

const labelFor = (frame: Frame, key: unknown) =>
  typeof key === 'string' ? fromPropertyKey(key, frame.index[0].expr.dtype) : key

/** In an index of mixed labels, the text '1' may stand for the integer. */
function spelled(frame: Frame, key: unknown): unknown {
  const label = labelFor(frame, key)
  const mayBeInteger = typeof label === 'string' && frame.index[0].expr.dtype.kind === 'mixed' && /^-?\d+$/.test(label)
  return mayBeInteger && !hasLabel(frame, label) ? Number(label) : label
}

class SeriesItems {
  /** The value at a label, or `default` when the label is absent. */
  get(...args: Args<{ key?: Key | Index; default?: unknown }, ['key', 'default']>): Cell {
    const { key, default: fallback = null, ...rest } = named(args, ['key', 'default'])
    refuse(rest)
    try {
      return getByLabel(frameOf(this), true, required(key, 'key'))
    } catch (error) {
      if (error instanceof KeyError) return fallback
      throw error
    }
  }

  /** Removes a label in place and gives its value. */
  pop(item: Key): Cell {
    const value = getByLabel(frameOf(this), true, item)
    dropLabel(this, toScalar(item))
    return value
  }
}

function dropLabel(series: unknown, label: unknown): void {
  const frame = frameOf(series)
  if (!hasLabel(frame, label as Label)) throw missingKey(label as Label)
  repoint(series, filterFrame(frame, not(pickByLabel(frame, label).condition as Expr)))
}

abstract class SeriesBrackets {
  [GET_ITEM](key: unknown): unknown {
    const state = stateOf(this)
    const position = state.row?.positions.get(key as string)
    if (position !== undefined) return state.row?.cell(position)
    if (key instanceof Slice && key.isPositional) return getByPosition(state.frame, true, key)
    const label = spelled(state.frame, key)
    if (typeof label === 'string' && /^(true|false)$|,/.test(label) && !hasLabel(state.frame, label)) {
      refuseSlip(label, (part) => hasLabel(state.frame, spelled(state.frame, part) as Label))
    }
    return getByLabel(state.frame, true, label)
  }

  [SET_ITEM](key: unknown, value: unknown): void {
    const frame = frameOf(this)
    const label = spelled(frame, key)
    if ((label === 'true' || label === 'false') && !hasLabel(frame, label)) refuseSlip(label, () => false)
    repoint(
      this,
      (key instanceof Slice && key.isPositional ? setByPosition : setByLabel)(frame, true, label, undefined, value),
    )
  }

  [DELETE_ITEM](key: string): void {
    dropLabel(this, spelled(frameOf(this), key))
  }

  [HAS_ITEM](key: string): boolean {
    return stateOf(this).row?.positions.has(key) || hasLabel(frameOf(this), spelled(frameOf(this), key) as Label)
  }

  [SHADOWS](key: string): boolean {
    return stateOf(this).row?.positions.has(key) === true
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Indexers {}
  interface SeriesApi extends SeriesItems {}
}

alsoByName(SeriesItems, { pop: ['item'] })
install(NDFRAME, Indexers)
install(['Series'], SeriesItems)
install(['Series'], SeriesBrackets)
