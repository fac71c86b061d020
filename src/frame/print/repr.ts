// What `console.log` and `String` show.
import { indexText } from '../../display/axis.ts'
import { DISPLAY } from '../../display/options.ts'
import { type SeriesStyle, seriesText } from '../../display/series.ts'
import { frameText } from '../../display/table.ts'
import type { TableStyle } from '../../display/view.ts'
import type { Frame } from '../../plan/frame.ts'
import { EVERY_KIND, frameOf, install, kindOf } from '../core/handle.ts'
import { frameView, indexView, type RowLimit, rowLimit, rowsView } from './views.ts'

export const displayedRows = (): RowLimit => rowLimit(DISPLAY.maxRows.value, DISPLAY.minRows.value)

/** The style that the display options ask for. */
export const displayStyle = (): TableStyle => ({
  header: true,
  index: true,
  indexNames: true,
  sparsify: DISPLAY.multiSparse.value,
  justify: DISPLAY.justify.value,
  maxColwidth: DISPLAY.maxColwidth.value,
  showDimensions: DISPLAY.showDimensions.value,
})

export function printSeries(frame: Frame, limit: RowLimit, style: SeriesStyle): string {
  const view = rowsView(frame, limit)
  return seriesText({ ...view, name: frame.columns[0].label, vector: view.vectors[0] }, style)
}

function printFrame(frame: Frame): string {
  const width = DISPLAY.width.value
  const lineWidth = DISPLAY.expandFrameRepr.value ? width : null
  const dropsColumns = DISPLAY.maxColumns.value === 0
  const view = frameView(frame, {
    rows: displayedRows(),
    maxColumns: dropsColumns ? width : DISPLAY.maxColumns.value,
    fitWidth: dropsColumns ? (lineWidth ?? undefined) : undefined,
  })
  return frameText(view, { ...displayStyle(), lineWidth, dropsColumns })
}

function printIndex(frame: Frame): string {
  const most = DISPLAY.maxSeqItems.value || Number.POSITIVE_INFINITY
  const side = Math.min(Math.floor(most / 2), 10)
  return indexText(indexView({ ...frame, index: frame.columns }, { most, head: side, tail: side || 1 }))
}

export function printed(handle: unknown): string {
  const frame = frameOf(handle)
  if (kindOf(handle) === 'DataFrame') return printFrame(frame)
  if (kindOf(handle) === 'Index') return printIndex(frame)
  return printSeries(frame, displayedRows(), { ...displayStyle(), header: true, name: true, dtype: true })
}

class Printing {
  /** The text that pandas prints. It fetches only the rows and columns that it shows. */
  toString(): string {
    return printed(this)
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return printed(this)
  }
}

declare module '../core/types.ts' {
  interface CommonApi extends Pick<Printing, 'toString'> {}
}

install(EVERY_KIND, Printing)
