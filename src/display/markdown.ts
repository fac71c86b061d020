// A table in Markdown, or in one of the plain styles that `to_markdown` also offers.

import { MIXED } from '../plan/dtypes.ts'
import { floatRepr } from '../plan/scalars.ts'
import type { Scalar } from '../plan/value.ts'
import { isFloat, pythonText } from './cells.ts'
import { type Justify, pad, spaces, widest, widthOf } from './layout.ts'

export interface MarkdownColumn {
  readonly label: string
  readonly values: readonly Scalar[]
  /** The text for a missing value. */
  readonly gap: string
  readonly floatFormat: (value: number) => string
  readonly intFormat?: (value: number) => string
  readonly align?: Justify
}

interface Laid {
  readonly label: string
  readonly cells: readonly string[]
  readonly width: number
  readonly align: Justify
}

export const TABLE_FORMATS = ['pipe', 'github', 'grid', 'psql', 'simple', 'plain'] as const
export type TableFormat = (typeof TABLE_FORMATS)[number]

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i

/** Keeps text inside its cell, and keeps it from being read as a tag or a link. */
const escapeMarkdown = (text: string): string =>
  text.replace(/\\(?=[^\p{L}\p{N} ])|\||<(?=[a-z/!?])|(?<=\])\(/giu, '\\$&').replace(/\r?\n|\r/g, '<br>')

/** Digits after the point, or -1 where there is no point. */
function decimalsOf(text: string): number {
  const point = text.includes('.') ? text.lastIndexOf('.') : text.lastIndexOf('e')
  return point < 0 || !NUMBER.test(text.replaceAll(',', '')) ? -1 : text.length - point - 1
}

function layOut(column: MarkdownColumn, format: TableFormat): Laid {
  const { values, gap } = column
  const safe = (text: string) =>
    format === 'pipe' || format === 'github' ? escapeMarkdown(text) : text.replace(/\r?\n|\r/g, ' ')
  const isNumber = (value: Scalar) => isFloat(value) || typeof value === 'number' || typeof value === 'bigint'
  const looksNumeric = (value: Scalar) =>
    value === null ? gap === 'nan' || gap === '' : isNumber(value) || (typeof value === 'string' && NUMBER.test(value))
  const isNumeric = values.length > 0 && values.every(looksNumeric)
  const hasFloats = values.some((value) => isFloat(value) || (value === null && gap === 'nan'))
  let cells = values.map((value) => {
    if (value === null) return gap
    if (!isNumeric || !isNumber(value)) return safe(pythonText(value, MIXED).trim())
    if (hasFloats) return Number.isFinite(Number(value)) ? column.floatFormat(Number(value)) : floatRepr(Number(value))
    return column.intFormat?.(Number(value)) ?? String(value)
  })
  if (isNumeric && !column.align) {
    const most = cells.reduce((longest, cell) => Math.max(longest, decimalsOf(cell)), -1)
    cells = cells.map((cell) => cell + spaces(most - decimalsOf(cell)))
  }
  const label = safe(column.label)
  const width = Math.max(widthOf(label) + 2, widest(cells))
  const align = column.align ?? (isNumeric ? 'right' : 'left')
  const fit = (text: string) =>
    align === 'center' ? pad(spaces((width - widthOf(text)) >> 1) + text, width, 'left') : pad(text, width, align)
  return { label: fit(label), cells: cells.map(fit), width, align }
}

export function markdownText(all: readonly MarkdownColumn[], format: TableFormat): string {
  if (all.length === 0) return ''
  const columns = all.map((column) => layOut(column, format))
  const isBare = format === 'simple' || format === 'plain'
  const line = (cells: readonly string[]) => (isBare ? cells.join('  ').trimEnd() : `| ${cells.join(' | ')} |`)
  const head = line(columns.map(({ label }) => label))
  const rows = columns[0].cells.map((_, row) => line(columns.map(({ cells }) => cells[row])))
  const rule = (dash: string, joint: string, edge = joint) =>
    edge + columns.map(({ width }) => dash.repeat(width + 2)).join(joint) + edge
  const aligned = ({ width, align }: Laid) =>
    `${align === 'right' ? '-' : ':'}${'-'.repeat(width)}${align === 'left' ? '-' : ':'}`
  const border = rule('-', '+')
  const layouts: Record<TableFormat, () => string[]> = {
    pipe: () => [head, rows.length > 0 ? `|${columns.map(aligned).join('|')}|` : rule('-', '|'), ...rows],
    github: () => [head, rule('-', '|'), ...rows],
    grid: () => [border, head, rule('=', '+'), ...(rows.length > 0 ? [rows.join(`\n${border}\n`)] : []), border],
    psql: () => [border, head, rule('-', '+', '|'), ...rows, border],
    simple: () => [head, line(columns.map(({ width }) => '-'.repeat(width))), ...rows],
    plain: () => [head, ...rows],
  }
  return layouts[format]().join('\n')
}
