// A DataFrame as an HTML table.
import { scalarsOf } from '../plan/infer.ts'
import { cellsOf, gapText, plain } from './cells.ts'
import { axisLabels, hasNames, nameText, repeats } from './labels.ts'
import { evenOut } from './layout.ts'
import { type FrameView, showsDimensions, type TableStyle } from './view.ts'

export interface HtmlStyle extends TableStyle {
  readonly boldRows: boolean
  readonly escape: boolean
  readonly renderLinks: boolean
  readonly classes: readonly string[]
  readonly border: number | null
  readonly id: string | null
  /** Column labels are rounded as in a print. */
  readonly notebook: boolean
}

interface Cell {
  readonly text: string
  readonly tag: 'th' | 'td'
  readonly attributes?: string
}

const DOTS = '...'
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }

const escapeHtml = (text: string): string => text.replace(/[&<>]/g, (character) => ENTITIES[character])
const attribute = (name: string, value: unknown): string =>
  ` ${name}="${String(value).replace(/[&<>"]/g, (character) => ENTITIES[character])}"`
const heading = (text: string, attributes?: string): Cell => ({ text, tag: 'th', attributes })
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`)

function rowLines(cells: readonly Cell[], style: HtmlStyle, attributes = ''): string[] {
  const lines = cells.map(({ text, tag, attributes: own = '' }) => {
    const trimmed = text.trim()
    const content = (style.escape ? escapeHtml(trimmed) : trimmed).replaceAll('  ', '&nbsp;&nbsp;')
    const isLink = style.renderLinks && /^(https?|ftp):\/\//i.test(trimmed)
    return `<${tag}${own}>${isLink ? `<a${attribute('href', trimmed)} target="_blank">${content}</a>` : content}</${tag}>`
  })
  return [`<tr${attributes}>`, ...indented(lines), '</tr>']
}

/** The labels with dots at the gap, except on the levels whose group goes on across it. */
function withGap(levels: string[][], gap: number | undefined, sparsify: boolean): string[][] {
  if (gap === undefined) return levels
  return levels.map((texts, level) =>
    texts.toSpliced(gap, 0, sparsify && repeats(levels, level, gap) ? texts[gap] : DOTS),
  )
}

/** How many places each label covers, which is 0 for one that the label before it covers. */
function spansOf(levels: string[][], sparsify: boolean): number[][] {
  return levels.map((texts, level) => {
    const spans = texts.map(() => 0)
    let start = 0
    texts.forEach((_, at) => {
      if (!sparsify || !repeats(levels, level, at)) start = at
      spans[start]++
    })
    return spans
  })
}

function minWidth(width: number | string | undefined): string {
  return width === undefined
    ? ''
    : attribute('style', `min-width: ${typeof width === 'number' ? `${width}px` : width};`)
}

function columnLabels({ header }: FrameView, style: HtmlStyle): string[][] {
  if (Array.isArray(style.header)) return [[...style.header]]
  const { vector } = header[0]
  if (header.length > 1 || style.notebook) return axisLabels(header, null)
  return [scalarsOf(vector).map((label) => plain(label, { tuples: true, missing: gapText(vector.dtype) }))]
}

/** How many cells come before the values in a row. */
function leadCount(view: FrameView, style: HtmlStyle): number {
  return style.index ? view.index.length : Number(style.header !== false && style.indexNames && hasNames(view.header))
}

function headLines(view: FrameView, style: HtmlStyle): string[] {
  const levels = withGap(columnLabels(view, style), view.columnGap, style.sparsify)
  const spans = spansOf(levels, style.sparsify)
  const widths = view.columns.map((column) => column.minWidth)
  if (view.columnGap !== undefined) widths.splice(view.columnGap, 0, undefined)
  const lead = leadCount(view, style)
  const blank = (text = '') => heading(text, text === '' ? minWidth(style.indexWidth) : '')
  const labelRows = levels.flatMap((texts, level) => {
    const corner = Array.from({ length: lead }, (_, i) =>
      blank(i === lead - 1 && style.indexNames ? nameText(view.header[level].label) : ''),
    )
    const cells = texts.flatMap((text, at) => {
      const span = spans[level][at]
      return span === 0 ? [] : [heading(text, span > 1 ? ` colspan="${span}" halign="left"` : minWidth(widths[at]))]
    })
    return rowLines(
      [...corner, ...cells],
      style,
      levels.length > 1 ? '' : attribute('style', `text-align: ${style.justify};`),
    )
  })
  const names = [...view.index.map(({ label }) => blank(nameText(label))), ...levels[0].map(() => blank())]
  const lines = [
    ...(style.header ? labelRows : []),
    ...(style.index && style.indexNames && hasNames(view.index) ? rowLines(names, style) : []),
  ]
  return lines.length > 0 ? ['<thead>', ...indented(lines), '</thead>'] : []
}

function bodyLines(view: FrameView, style: HtmlStyle): string[] {
  const { rowGap, columnGap } = view
  const labels = withGap(axisLabels(view.index, null), rowGap, style.sparsify)
  const spans = spansOf(labels, style.sparsify)
  const columns = view.columns.map(({ vector, formatter }) => {
    const cells = evenOut(
      vector ? cellsOf(vector, { ...style, formatter, tight: !style.index }) : [],
      'right',
      style.maxColwidth,
    )
    return rowGap === undefined ? cells : cells.toSpliced(rowGap, 0, DOTS)
  })
  if (columnGap !== undefined)
    columns.splice(
      columnGap,
      0,
      labels[0].map(() => DOTS),
    )
  const tag = style.boldRows ? 'th' : 'td'
  const lead = (row: number): Cell[] => {
    if (!style.index) return leadCount(view, style) > 0 ? [{ text: row === rowGap ? DOTS : '', tag }] : []
    return labels.flatMap((texts, level) => {
      const span = spans[level][row]
      return span === 0
        ? []
        : [{ text: texts[row], tag, attributes: span > 1 ? ` rowspan="${span}" valign="top"` : '' }]
    })
  }
  const rows = labels[0].flatMap((_, row) =>
    rowLines([...lead(row), ...columns.map((cells): Cell => ({ text: cells[row], tag: 'td' }))], style),
  )
  return ['<tbody>', ...indented(rows), '</tbody>']
}

export function frameHtml(view: FrameView, style: HtmlStyle): string {
  const attributes = [
    style.border === null ? '' : attribute('border', style.border),
    attribute('class', ['dataframe', ...style.classes].join(' ')),
    style.id === null ? '' : attribute('id', style.id),
  ]
  const lines = [
    `<table${attributes.join('')}>`,
    ...indented([...headLines(view, style), ...bodyLines(view, style)]),
    '</table>',
  ]
  if (showsDimensions(style, (view.rowGap ?? view.columnGap) !== undefined))
    lines.push(`<p>${view.rowCount} rows × ${view.columnCount} columns</p>`)
  return lines.join('\n')
}
