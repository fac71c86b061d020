// The public types. Each topic merges its methods into one of these interfaces, next to its own code.
import type { TypedScalar } from '../../plan/value.ts'
import type { AnyRow, Cell, HasRow, IsAny, IsOpen, LEVELS, RowOf, Untyped, VALUE } from './row-types.ts'

export type { AnyRow, Cell }

/** A value as users give it. */
export type Value = string | number | bigint | boolean | Date | TypedScalar | object | null | undefined

/** A row or column label. On an axis with several levels it is an array. */
export type Key = string | number | bigint | boolean | Date | TypedScalar | null | readonly Key[]
export type Keys = Key | readonly Key[] | Index

export type Axis = 0 | 1 | 'index' | 'columns' | 'rows'
export type Dict<T = Value> = Readonly<Record<string, T>> | ReadonlyMap<Cell, T>

export interface Inplace {
  /** Repoints this handle at the result. Frames derived from it earlier do not change. */
  inplace?: boolean
}

declare const MASK: unique symbol
type MaskKey = symbol & { readonly [MASK]: true }

/** What DataFrame, Series and Index all have. */
export interface CommonApi {
  /** Differs between handles, so that a test's deep equality cannot take two frames for the same. */
  readonly $id: number
}

/** What DataFrame and Series both have. */
export interface NDFrameApi extends CommonApi {
  [mask: MaskKey]: this
}

export interface DataFrameApi extends NDFrameApi {
  readonly ndim: 2
}

export interface SeriesApi extends NDFrameApi {
  readonly ndim: 1
}

export interface IndexApi extends CommonApi {
  readonly ndim: 1
  [mask: MaskKey]: this
}

// The `out` is what lets a typed frame pass for an untyped one. The compiler cannot prove it, and keeps this form of comment.
/** @ts-expect-error */
export type Columns<out Row> = { [Name in keyof Row]: ColumnOf<Row[Name]> }

export type ColumnOf<T> = unknown extends T ? Series : [NonNullable<T>] extends [boolean] ? Mask : Series<T>

/** A table with labelled rows and columns. */
export type DataFrame<Row = AnyRow> = DataFrameApi & Columns<Row> & HasRow<Row>

/** Numbers, booleans and times have no text methods. */
type Accessors<T> =
  IsAny<T> extends true
    ? unknown
    : [NonNullable<T>] extends [number | bigint | boolean | Date | TypedScalar]
      ? { readonly str: never }
      : unknown

/** One column with labelled rows. */
export type Series<T = Cell> = SeriesApi & {
  readonly [VALUE]?: (value: never) => T
  [label: string]: Cell
} & Accessors<T>
/** The labels of an axis. */
export type Index = IndexApi & { readonly [position: number]: Cell }
/** A boolean Series, which selects rows as `df[mask]`. */
export type Mask = Series<boolean> & MaskKey

/** The result of a test on each value. */
export type Tested<Self> = Self extends { ndim: 2 }
  ? DataFrame
  : Self extends { readonly [VALUE]?: unknown; loc: unknown }
    ? Mask
    : Index & MaskKey
/** The result of a call that keeps the shape and may change the dtypes. */
export type Mapped<Self> = Self extends { ndim: 2 }
  ? DataFrame<Untyped<RowOf<Self>>>
  : Self extends { loc: unknown }
    ? Series
    : Index
/** The result of a reduction: a Series for a DataFrame, a value for a Series. */
export type Reduced<Self> = Self extends { ndim: 2 } ? Series : Cell
/** The result of a call that may give a frame other column names. */
export type Relabelled<Self> = Self extends { ndim: 2 } ? DataFrame : Self
/** The result of a call that discards the index. */
export type Unlevelled<Self> = typeof LEVELS extends keyof RowOf<Self>
  ? DataFrame<Omit<RowOf<Self>, typeof LEVELS>>
  : Self
/** The result of a call that may give the index levels of any name. */
export type Relevelled<Self> =
  IsOpen<RowOf<Self>> extends true ? Self : DataFrame<Omit<RowOf<Self>, typeof LEVELS> & { [LEVELS]: AnyRow }>
