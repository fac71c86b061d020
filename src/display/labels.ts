// Row and column labels as text.
import { isObject } from '../plan/dtypes.ts'
import type { Filled, Label } from '../plan/frame.ts'
import { scalarsOf, vectorOf } from '../plan/infer.ts'
import type { Vector } from '../plan/value.ts'
import { cellsOf, gapText, isFloat, plain, shownAs } from './cells.ts'
import { evenOut, widest } from './layout.ts'

export function nameText(name: Label): string {
  if (name === null) return ''
  return isFloat(name) ? cellsOf(vectorOf([name]), { tight: true })[0] : plain(name, { tuples: true })
}

export const hasNames = (levels: readonly Filled[]): boolean => levels.some(({ label }) => label !== null)

/** The labels of an axis with one level. Numbers and booleans are padded to one width. */
function flatLabels(vector: Vector, limit: number | null): string[] {
  const { dtype } = vector
  const isPadded = !isObject(dtype) && ['int', 'float', 'bool'].includes(dtype.kind)
  const cells = cellsOf(vector, { leftAligned: isPadded }, true)
  const padded = isPadded ? evenOut(cells, 'left', limit) : cells
  const indent = padded.reduce((least, cell) => Math.min(least, cell.length - cell.trimStart().length), widest(padded))
  return padded.map((cell) => cell.slice(indent))
}

/** One of several levels, whose gaps take no part in the format of the rest. */
function levelLabels(vector: Vector, limit: number | null): string[] {
  const { dtype } = vector
  const values = scalarsOf(vector)
  const present = flatLabels(
    vectorOf(
      values.filter((value) => value !== null),
      dtype,
    ),
    limit,
  )
  const saysNaN = isObject(dtype) || (shownAs(dtype) === dtype && dtype.kind === 'float' && dtype.na === 'NaN')
  let next = 0
  return values.map((value) => (value !== null ? present[next++] : saysNaN ? 'NaN' : gapText(dtype)))
}

/** The text of each level. */
export function axisLabels(levels: readonly Filled[], limit: number | null): string[][] {
  return levels.map(({ vector, gapIsLabel }) =>
    (levels.length === 1 || gapIsLabel ? flatLabels : levelLabels)(vector, limit),
  )
}

/** Tells whether a label only repeats the one before it, on its level and all above. The last level never does. */
export function repeats(levels: readonly (readonly string[])[], level: number, at: number): boolean {
  return at > 0 && level < levels.length - 1 && levels.slice(0, level + 1).every((texts) => texts[at] === texts[at - 1])
}

export function sparse(levels: readonly (readonly string[])[]): string[][] {
  return levels.map((texts, level) => texts.map((text, at) => (repeats(levels, level, at) ? '' : text)))
}
