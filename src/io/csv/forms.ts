// How each column of a text table is held, given the kinds of field in it.
import type { Physical } from '../parquet/plain.ts'
import { SEEN, type Spelling } from './values.ts'

/** A field that the frame uses. */
export interface Wanted {
  readonly position: number
  readonly spelling: Spelling
  /** It is held as text even if it spells numbers. */
  readonly keepsText: boolean
  /** It is held as times if every field follows this format. */
  readonly timeFormat?: string
}

/** How a column's values are held. `undecided` is text that may yet prove to be all numbers or all booleans. */
export const FORM = { text: 1, undecided: 2, bool: 3, int: 4, long: 5, float: 6 } as const

export function formOf(seen: number, { keepsText, timeFormat }: Wanted): number {
  const numbers = seen & (SEEN.int | SEEN.long | SEEN.huge | SEEN.float)
  if (seen & SEEN.text || (seen & SEEN.bool && numbers)) return FORM.text
  if (keepsText && !(timeFormat && numbers)) return FORM.undecided
  if (seen & SEEN.bool) return FORM.bool
  if (seen & SEEN.float) return FORM.float
  if (seen & SEEN.huge) return FORM.undecided
  return seen & SEEN.long ? FORM.long : FORM.int
}

export function physicalOf(form: number): Physical {
  if (form <= FORM.undecided) return 'text'
  return form === FORM.float ? 'float64' : form === FORM.long ? 'int64' : 'int32'
}
