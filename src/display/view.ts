// What a print is made from: the ends of a frame, already fetched.
import type { Filled } from '../plan/frame.ts'
import type { Vector } from '../plan/value.ts'
import type { CellStyle } from './cells.ts'
import type { Justify } from './layout.ts'

export interface RowsView {
  /** The levels of the row labels that are shown. */
  readonly index: readonly Filled[]
  readonly rowCount: number
  /** Where rows were left out. */
  readonly rowGap?: number
}

export interface ColumnView {
  /** Absent when the column cannot fit on the screen, and so was not fetched. */
  readonly vector?: Vector
  readonly formatter?: CellStyle['formatter']
  readonly minWidth?: number | string
  /** Its label leaves a place for a sign. */
  readonly indented: boolean
}

export interface FrameView extends RowsView {
  readonly header: readonly Filled[]
  /** Every column's label, which an empty frame lists. Absent when the frame has cells. */
  readonly wholeHeader?: readonly Filled[]
  readonly columns: readonly ColumnView[]
  readonly columnCount: number
  readonly columnGap?: number
}

export interface TableStyle extends Pick<CellStyle, 'naRep' | 'floatFormat' | 'decimal'> {
  /** A list stands in for the column labels. */
  readonly header: boolean | readonly string[]
  readonly index: boolean
  readonly indexNames: boolean
  readonly sparsify: boolean
  readonly justify: Justify
  readonly maxColwidth: number | null
  readonly showDimensions: boolean | 'truncate'
  readonly indexWidth?: number | string
}

export function showsDimensions({ showDimensions }: Pick<TableStyle, 'showDimensions'>, isCut: boolean): boolean {
  return showDimensions === 'truncate' ? isCut : showDimensions
}
