import type { Expr, Rows } from '../../plan/nodes.ts'
import type { LayoutOptions, Placed } from './layout.ts'
import type { BadLines } from './parse.ts'
import type { Dialect } from './tokenizer.ts'
import type { Spelling } from './values.ts'

/** A column on its way from text to its dtype. `typed` needs a pass over the file, so ask for it late. */
export interface TextColumn extends Placed {
  readonly rows: Rows
  readonly isIndex: boolean
  /** The file is saved as in countries that write the day before the month. */
  readonly isContinental: boolean
  /** Each field as it is. */
  raw(): Expr
  /** Each field, or NULL where it spells a missing value. */
  text(): Expr
  typed(masked: boolean): Expr
  /** Where fields have types of their own, as cells do: each in its type, or NULL. */
  readonly objects?: Expr
}

/** What the user's keywords will ask of a `TextColumn`: one of its methods, or with `both`, `text` and `typed`. */
export type Need = 'raw' | 'text' | 'typed' | 'both'

export interface TextOptions extends LayoutOptions {
  readonly description: string
  readonly dialect: Dialect
  /** Separators to consider beside the dialect's. */
  readonly otherSeparators?: string
  /** The user has not said where the header is, so a title may stand above it. */
  readonly findsHeader: boolean
  /** Nor what stands under the header, or at the foot. */
  readonly findsUnits: boolean
  readonly findsFooter: boolean
  /** A count of rows to skip, or a test of each row's number. */
  readonly skiprows: number | ((row: number) => boolean)
  readonly skipfooter: number
  readonly nrows?: number
  readonly badLines: BadLines
  readonly masked: boolean
  readonly findsDecimal: boolean
  /** The separator before any was found in the file. */
  readonly givenSep?: string
  spelling(column: Placed): Spelling
  /** Gives the column's values, where the user has asked for more than its inferred dtype. */
  convert(column: TextColumn): Expr | undefined
  need(column: Placed, isIndex: boolean): Need
  /** For a column that needs `both`: a format that reads it as `convert` would, if it reads every field. */
  timeFormat(column: Placed, sample: readonly string[]): string | undefined
  /** Tells whether the user has said what a column is. */
  isStated(column: Placed): boolean
}
