// Dropping rows and columns by label.

import { ValueError } from '../../plan/errors.ts'
import { sameExprs } from '../../plan/expr.ts'
import type { Label } from '../../plan/frame.ts'
import { exprsOf, type Frame, filterFrame, labelsOf } from '../../plan/frame.ts'
import { not } from '../../plan/functions/logic.ts'
import { isIn } from '../../plan/functions/tables.ts'
import { asLabelOf, toScalar } from '../../plan/infer.ts'
import { isSubsetOf } from '../../plan/relation.ts'
import { sameScalar } from '../../plan/scalars.ts'
import { fetch } from '../../runtime/look.ts'
import { isAmong } from '../core/align.ts'
import { type Args, axisNumber, named, oneOf, refuse } from '../core/args.ts'
import { frameOf, install, isDataFrame, isHandle, kindOf, like, NDFRAME } from '../core/handle.ts'
import { toLevels } from '../core/inputs.ts'
import { findColumns, keepColumns, keyError, labelList, labelsFrom, levelNumber, toLabels } from '../core/labels.ts'
import type { Checked, Dropped, RowOf } from '../core/row-types.ts'
import type { Axis, Cell, DataFrame, Inplace, Key, Keys, Series } from '../core/types.ts'
import { hasLabel } from '../indexing/indexers.ts'

interface DropOptions extends Inplace {
  labels?: Keys | Series
  axis?: Axis
  index?: Keys | Series
  columns?: Keys | Series
  level?: Key
  errors?: 'raise' | 'ignore'
}

const notFound = (labels: readonly Label[], level: unknown) =>
  keyError(
    level === undefined ? `${labelList(labels)} not found in axis` : `labels ${labelList(labels)} not found in level`,
  )

function dropColumns(frame: Frame, keys: unknown, { level, errors }: DropOptions): Frame {
  const { names } = frame.header
  // A flat list of first-level labels is far more common here than one tuple, and a tuple names a column.
  const isOneTuple =
    Array.isArray(keys) && level === undefined && names.length > 1 && findColumns(frame, toScalar(keys)).length > 0
  const labels = isOneTuple ? [toScalar(keys)] : toLabels(keys)
  const at = level === undefined ? undefined : levelNumber(names, level)
  const byLevel = (label: Label) =>
    frame.columns.flatMap((column, i) => (sameScalar((column.label as Label[])[at as number], label) ? [i] : []))
  const found = labels.map((label) =>
    at === undefined || names.length === 1 ? findColumns(frame, label) : byLevel(label),
  )
  const absent = labels.filter((_, i) => found[i].length === 0)
  if (absent.length > 0 && errors !== 'ignore') throw notFound(absent, level)
  const dropped = new Set(found.flat())
  return keepColumns(frame, (_, position) => !dropped.has(position))
}

function dropRows(frame: Frame, keys: unknown, { level, errors }: DropOptions): Frame {
  const all = exprsOf(level === undefined ? frame.index : [frame.index[levelNumber(labelsOf(frame.index), level)]])
  // Labels taken from the frame itself, as in df.drop(df[mask].index), are there for sure.
  const isOwn =
    isHandle(keys) &&
    isSubsetOf(frameOf(keys).rows.relation, frame.rows.relation) &&
    sameExprs(exprsOf(frameOf(keys).columns), all)
  const isOneTuple =
    Array.isArray(keys) &&
    all.length > 1 &&
    keys.length > 1 &&
    !keys.some(Array.isArray) &&
    hasLabel(frame, toScalar(keys))
  const labels = isOneTuple
    ? [toScalar(keys)]
    : isHandle(keys)
      ? undefined
      : toLabels(keys).map((label) => asLabelOf(label, all[0].dtype))
  const source = toLevels(labels ?? (keys as Iterable<unknown>))
  const levels = all.slice(0, source.columns.length)
  if (errors !== 'ignore' && !isOwn && labels?.length !== 0) {
    const isAbsent = not(isAmong(exprsOf(source.columns), frame.rows.relation, levels))
    const absent = labelsFrom(fetch(filterFrame(source, isAbsent).rows, exprsOf(source.columns)).vectors)
    if (absent.length > 0) throw notFound(absent, level)
  }
  return filterFrame(
    frame,
    not(
      labels && levels.length === 1
        ? isIn(levels[0], labels)
        : isAmong(levels, source.rows.relation, exprsOf(source.columns)),
    ),
  )
}

class Dropping {
  /** Removes rows or columns by label. */
  drop<const K extends Keys>(
    options: Record<'columns', Checked<RowOf<this>, K>> & Pick<DropOptions, 'index'>,
  ): DataFrame<Dropped<RowOf<this>, K>>
  drop<const K extends Keys>(
    labels: Checked<RowOf<this>, K>,
    options: { axis: 1 | 'columns' },
  ): DataFrame<Dropped<RowOf<this>, K>>
  drop(labels: DropOptions['labels'], options?: DropOptions): this
  drop(options: DropOptions & ({ columns?: Series } | { errors: string } | { inplace: boolean } | { level: Key })): this
  drop(...args: Cell): Cell {
    const {
      labels,
      axis,
      index,
      columns,
      level,
      errors = 'raise',
      ...rest
    } = named(args as Args<DropOptions>, ['labels'])
    refuse(rest)
    oneOf(errors, ['ignore', 'raise'], `errors must be 'ignore' or 'raise'`)
    if (labels !== undefined && (index ?? columns) !== undefined)
      throw new ValueError("Cannot specify both 'labels' and 'index'/'columns'")
    if ([labels, index, columns].every((given) => given === undefined))
      throw new ValueError("Need to specify at least one of 'labels', 'index' or 'columns'")
    const [forRows, forColumns] =
      labels === undefined ? [index, columns] : axisNumber(axis, kindOf(this)) === 0 ? [labels] : [undefined, labels]
    const frame = forRows === undefined ? frameOf(this) : dropRows(frameOf(this), forRows, { level, errors })
    return like(
      this,
      forColumns === undefined || !isDataFrame(this) ? frame : dropColumns(frame, forColumns, { level, errors }),
    )
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Dropping {}
}

install(NDFRAME, Dropping, { inplace: ['drop'] })
