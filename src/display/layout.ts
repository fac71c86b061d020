// Lining text up. Widths count code points, as Python does.

export type Justify = 'left' | 'right' | 'center'

const SURROGATE = /[\uD800-\uDBFF]/

export const widthOf = (text: string): number => (SURROGATE.test(text) ? [...text].length : text.length)
export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, widthOf(text)), 0)
export const spaces = (count: number): string => ' '.repeat(Math.max(count, 0))

export function pad(text: string, width: number, justify: Justify): string {
  const room = width - widthOf(text)
  const before = justify === 'left' ? 0 : justify === 'right' ? room : Math.floor(room / 2) + (room & width & 1)
  return spaces(before) + text + spaces(room - before)
}

/** Pads cells to one width. Those wider than `limit` end in dots. */
export function evenOut(cells: readonly string[], justify: Justify, limit: number | null, minimum = 0): string[] {
  const width = Math.min(Math.max(widest(cells), minimum), limit ?? Number.POSITIVE_INFINITY)
  const kept = Math.max(width - 3, 0)
  const cut = (cell: string) => [...cell.slice(0, 2 * kept)].slice(0, kept).join('') + '.'.repeat(width - kept)
  return cells.map((cell) => pad(widthOf(cell) > width ? cut(cell) : cell, width, justify))
}

/** Lines made of columns side by side. A short column starts lower. */
export function sideBySide(columns: readonly (readonly string[])[], gap: number): string[] {
  const height = columns.reduce((most, column) => Math.max(most, column.length), 0)
  const widths = columns.map(widest)
  return Array.from({ length: height }, (_, row) =>
    columns.map((column, i) => pad(column[row - height + column.length] ?? '', widths[i], 'left')).join(spaces(gap)),
  )
}

/** Three dots, or two in a narrow column. */
export const dots = (width: number, justify: Justify): string => pad(width > 3 ? '...' : '..', width, justify)
