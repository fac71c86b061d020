// A DataFrame as text.
import type { Filled } from '../plan/frame.ts'
import { scalarsOf } from '../plan/infer.ts'
import { cellsOf, gapText, itemText, someItems } from './cells.ts'
import { axisLabels, hasNames, nameText, sparse } from './labels.ts'
import { dots, evenOut, pad, sideBySide, widest, widthOf } from './layout.ts'
import { type FrameView, showsDimensions, type TableStyle } from './view.ts'

export interface TextStyle extends TableStyle {
  readonly lineWidth: number | null
  /** Drops middle columns to fit the line, where the other way is to go on below. */
  readonly dropsColumns: boolean
}

type Column = string[]

const DOTS = ' ...'

function labelList(levels: readonly Filled[]): string {
  const texts = levels.map(({ vector }) =>
    scalarsOf(vector).map((value) => itemText(value, { tuples: true, missing: gapText(vector.dtype) })),
  )
  const labels = texts[0].map((text, at) =>
    levels.length === 1 ? text : `(${texts.map((level) => level[at]).join(', ')})`,
  )
  return `[${someItems(labels, String)}]`
}

/** The lines above each column's values. */
function headings(view: FrameView, style: TextStyle): Column[] {
  const { header } = style
  if (header === false) return view.columns.map(() => [])
  const levels = axisLabels(view.header, style.maxColwidth)
  const shown = style.sparsify ? sparse(levels) : levels
  const below = style.index && style.indexNames && hasNames(view.index) ? [''] : []
  return view.columns.map(({ indented, formatter }, i) => {
    if (header !== true) return [header[i], ...below]
    const indent = levels.length === 1 && indented && !formatter ? ' ' : ''
    return [...shown.map((texts) => indent + texts[i]), ...below]
  })
}

function indexColumn(view: FrameView, style: TextStyle): Column {
  const labels = axisLabels(view.index, style.maxColwidth)
  const withNames = style.indexNames && hasNames(view.index)
  const levels = (style.sparsify ? sparse(labels) : labels).map((texts, i) =>
    evenOut(
      withNames ? [nameText(view.index[i].label), ...texts] : texts,
      'left',
      style.maxColwidth,
      Number(style.indexWidth ?? 0),
    ),
  )
  const corner = style.header ? view.header.map(({ label }) => (style.indexNames ? nameText(label) : '')) : []
  return [...corner, ...sideBySide(levels, 1)]
}

function textColumns(view: FrameView, style: TextStyle): Column[] {
  const { justify, maxColwidth } = style
  const height = view.index[0].vector.length
  const columns = headings(view, style).map((heading, i) => {
    const { vector, formatter, minWidth = 0 } = view.columns[i]
    const raw = vector ? cellsOf(vector, { ...style, formatter, tight: !style.index }) : Array(height).fill('  ')
    const least = Math.max(Number(minWidth), widest(heading))
    const cells = evenOut(evenOut(raw, 'right', maxColwidth), justify, maxColwidth, least)
    return [...heading.map((line) => pad(line, Math.max(least, widest(cells)), justify)), ...cells]
  })
  if (style.index) columns.unshift(indexColumn(view, style))
  const lines = columns[0].length
  if (view.columnGap !== undefined) columns.splice(view.columnGap + Number(style.index), 0, Array(lines).fill(DOTS))
  const { rowGap } = view
  if (rowGap === undefined) return columns
  return columns.map((column, i) => {
    const width = widthOf(column[rowGap] ?? column[0])
    return column.toSpliced(rowGap + lines - height, 0, dots(width, i === 0 && style.index ? 'left' : 'right'))
  })
}

/** How many columns of values fit on a line once the middle ones give way to dots. */
function fittingCount(columns: readonly Column[], style: TextStyle, lineWidth: number): number {
  const widths = columns.map((column) => widest(column) + 1)
  let excess = widths.reduce((sum, width) => sum + width, 0) - lineWidth
  if (excess > 0) excess += DOTS.length + 1
  while (excess > 0 && widths.length > 1) {
    const half = Math.floor(widths.length / 2)
    excess -= widths.splice(half + (widths.length & half & 1), 1)[0]
  }
  return Math.max(widths.length - Number(style.index), 2)
}

/** The table in blocks, one below the other, each of which fits on a line. */
function wrapped(all: readonly Column[], style: TextStyle, lineWidth: number): string {
  const [labels, columns] = style.index ? [[all[0]], all.slice(1)] : [[], all]
  const room = lineWidth - (style.index ? widest(all[0]) + 1 : 0)
  const blocks: Column[][] = [[]]
  let used = 0
  columns.forEach((column, i) => {
    const width = widest(column) + 1
    if (i > 0 && used + width + (i === columns.length - 1 ? 1 : 2) > room) {
      blocks.push([])
      used = 0
    }
    blocks[blocks.length - 1].push(column)
    used += width
  })
  const texts = blocks.map((block, i) => {
    const margin = block[0].map((_, line): string => (i === blocks.length - 1 ? ' ' : line === 0 ? ' \\' : '  '))
    return sideBySide([...labels, ...block, ...(blocks.length > 1 ? [margin] : [])], 1).join('\n')
  })
  return texts.join('\n\n')
}

function body(view: FrameView, style: TextStyle): { text: string; dropped?: boolean } {
  if (view.wholeHeader)
    return { text: `Empty DataFrame\nColumns: ${labelList(view.wholeHeader)}\nIndex: ${labelList(view.index)}` }
  const columns = textColumns(view, style)
  if (style.lineWidth !== null && !style.dropsColumns) return { text: wrapped(columns, style, style.lineWidth) }
  const fitting = style.lineWidth === null ? columns.length : fittingCount(columns, style, style.lineWidth)
  if (fitting >= columns.length - Number(style.index)) return { text: sideBySide(columns, 1).join('\n') }
  const side = Math.floor(fitting / 2)
  const kept = [...columns.slice(0, side + Number(style.index)), columns[0].map(() => DOTS), ...columns.slice(-side)]
  return { text: sideBySide(kept, 1).join('\n'), dropped: true }
}

export function frameText(view: FrameView, style: TextStyle): string {
  const { text, dropped = false } = body(view, style)
  const isCut = dropped || view.rowGap !== undefined || view.columnGap !== undefined
  return showsDimensions(style, isCut) ? `${text}\n\n[${view.rowCount} rows x ${view.columnCount} columns]` : text
}
