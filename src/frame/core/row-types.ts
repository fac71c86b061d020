// How a frame's row type changes from call to call. Where it cannot be followed, the result allows every name.
import type { TypedScalar } from '../../plan/value.ts'

/** A cell as users get it. This is the boundary where types end: a cell's type is known only at run time. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Cell = any

/** The row of a frame whose columns are not known. */
export type AnyRow = Record<string, Cell>

export declare const ROW: unique symbol
export declare const VALUE: unique symbol

/** Under this key a row type has the levels of its index, where they are known. */
export declare const LEVELS: unique symbol

export interface HasRow<Row> {
  readonly [ROW]?: Row
}

export type IsAny<T> = 0 extends 1 & T ? true : false
export type IsOpen<Row> = string extends keyof Row ? true : false
export type RowOf<Self> = typeof ROW extends keyof Self ? NonNullable<Self[typeof ROW]> : AnyRow

/** The type of a Series' values. Times come back as Timestamps, whatever the row type calls them. */
export type ValueOf<Self> = Self extends { readonly [VALUE]?: (value: never) => infer T }
  ? unknown extends T
    ? Cell
    : T extends Date
      ? Cell
      : T
  : Cell

/** An overload that takes just this is what makes the editor offer the names. */
export type NameIn<Row> = `${keyof Row & (string | number)}`

type CheckedName<Row, Given> = string extends Given
  ? Given
  : Given extends string
    ? Given extends NameIn<Row>
      ? Given
      : NameIn<Row>
    : Given

type CheckedNames<Row, Given> = Given extends readonly unknown[]
  ? { readonly [I in keyof Given]: CheckedName<Row, Given[I]> }
  : CheckedName<Row, Given>

/** A label or a list of them as given. A literal that names no column becomes the valid names, for the editor to offer. */
export type Checked<Row, Given> =
  | (IsOpen<Row> extends true
      ? Given
      : Given extends CheckedNames<Row, Given>
        ? Given
        : NoInfer<CheckedNames<Row, Given>>)
  // Nothing matches this. It makes the compiler infer a list's literals, which it does not do through a condition.
  | (Given & { readonly [ROW]: never })

/** Options whose `subset` names columns. */
export type WithSubset<Options, Row, Given> = Omit<Options, 'subset'> & { subset?: Checked<Row, Given> }

type NameOf<Given> = Given extends string | number ? `${Given}` : string

/** The literal names in a label or a list of them; `string` when any is not one. */
export type Names<Given> =
  IsAny<Given> extends true ? string : NameOf<Given extends readonly (infer Item)[] ? Item : Given>

type Unless<Unknown, Row> = true extends Unknown ? AnyRow : { [Name in keyof Row]: Row[Name] }

export type Picked<Row, Given> = Unless<
  IsOpen<Row> | (string extends Names<Given> ? true : false),
  Pick<Row, (Names<Given> | typeof LEVELS) & keyof Row>
>

type LevelsOf<Row, Otherwise> = typeof LEVELS extends keyof Row ? Row[typeof LEVELS] : Otherwise

/** The columns and the levels, for calls that take either. */
export type Fields<Row> = typeof LEVELS extends keyof Row ? Omit<Row, typeof LEVELS> & Row[typeof LEVELS] : Row

/** The row after `set_index`. */
export type Indexed<Row, Given, Drop> = Unless<
  IsOpen<Row> | (string extends Names<Given> ? true : false),
  Omit<Drop extends true ? Dropped<Row, Given> : Row, typeof LEVELS> & { [LEVELS]: Picked<Fields<Row>, Given> }
>

/** The row after `reset_index`, which adds the levels under whatever names they have. */
export type Unindexed<Row> = Unless<IsOpen<LevelsOf<Row, AnyRow>>, Fields<Row>>

/** A list whose items are not fixed may hold only some of the names that its type allows. */
export type Dropped<Row, Given> = Given extends string | readonly [unknown, ...unknown[]]
  ? string extends Names<Given>
    ? Row
    : Unless<IsOpen<Row>, Omit<Row, Names<Given>>>
  : Row

export type Untyped<Row> =
  IsOpen<Row> extends true ? AnyRow : { [Name in keyof Row]: Name extends typeof LEVELS ? Row[Name] : Cell }

type Widened<T> = T extends string
  ? string
  : T extends number
    ? number
    : T extends boolean
      ? boolean
      : T extends bigint | TypedScalar
        ? T
        : Cell

/** The values of a column that is made from a Series, a list, a function or one value. */
export type ColumnValue<Given> = ValuesIn<Given extends (...args: never) => infer Result ? Result : Given>

type ValuesIn<Given> =
  IsAny<Given> extends true
    ? Cell
    : Given extends { ndim: 1 }
      ? ValueOf<Given>
      : CellValue<Given extends readonly (infer Item)[] ? Item : Given>

/** A gap is NaN or null according to the dtype, so values with gaps are not typed. */
export type CellValue<Item> = [Item] extends [never] ? Cell : IsAny<Item> extends true ? Cell : Widened<Item>

/** What a function in `assign` sees: the columns so far, and those of the same call, whose types are not known yet. */
export type WhileAssigning<Row, New extends PropertyKey> = Unless<
  IsOpen<Row> | (string extends New ? true : false),
  Omit<Row, New> & Record<New, Cell>
>

export type Assigning<Row, Given> = Unless<
  IsOpen<Row> | IsOpen<Given> | (Given extends ReadonlyMap<unknown, unknown> ? true : false),
  Omit<Row, keyof Given> & { -readonly [Name in keyof Given]: ColumnValue<Given[Name]> }
>

export type Renamed<Row, Mapping> =
  Mapping extends Readonly<Record<string, string>>
    ? Unless<
        IsOpen<Row> | IsOpen<Mapping> | (string extends Mapping[keyof Mapping] ? true : false),
        { [Name in keyof Row as Name extends keyof Mapping ? Mapping[Name] : Name]: Row[Name] }
      >
    : AnyRow

type Suffixed<Row, Clashes, Suffix> = {
  [Name in keyof Row as Name extends Clashes
    ? `${Name & string}${Suffix extends string ? Suffix : ''}`
    : Name]: Row[Name]
}

type SuffixesOf<Options> = Options extends { suffixes: infer Given extends readonly unknown[] } ? Given : ['_x', '_y']

/** The names that both sides have and that are no keys. */
type Clashes<Left, Right, Options> = Options extends { on: infer On }
  ? Exclude<keyof Left & keyof Right, Names<On>>
  : Options extends { left_on: infer A; right_on: infer B }
    ? Exclude<keyof Left & keyof Right, Names<A> & Names<B>>
    : Options extends { how: 'cross' } | { left_index: true } | { right_index: true }
      ? keyof Left & keyof Right
      : never

type KeysOf<Options> = Options[keyof Options & ('on' | 'left_on' | 'right_on')]

export type Merged<Left, Right, Options> = Unless<
  | IsOpen<Left>
  | IsOpen<Right>
  | (typeof LEVELS extends keyof Left | keyof Right ? true : false)
  | (string extends Names<KeysOf<Options>> | SuffixesOf<Options>[number] ? true : false)
  | (Options extends { indicator: string } ? true : false),
  Suffixed<Left, Clashes<Left, Right, Options>, SuffixesOf<Options>[0]> &
    Omit<
      Suffixed<Right, Clashes<Left, Right, Options>, SuffixesOf<Options>[1]>,
      Exclude<keyof Left, Clashes<Left, Right, Options>>
    > &
    (Options extends { indicator: true } ? { _merge: string } : unknown)
>

/** The row of `pd.DataFrame(data)`, for columns given as lists and for a list of records. */
export type Built<Data> =
  IsAny<Data> extends true
    ? AnyRow
    : Data extends readonly (infer Item)[]
      ? [Item] extends [never]
        ? AnyRow
        : [Item] extends [Record<string, unknown>]
          ? Unless<IsOpen<Item>, { -readonly [Name in keyof Item]-?: CellValue<Item[Name]> }>
          : AnyRow
      : Data extends Record<string, unknown>
        ? [keyof Data] extends [never]
          ? AnyRow
          : Unless<IsOpen<Data>, { -readonly [Name in keyof Data]: ColumnValue<Data[Name]> }>
        : AnyRow

/** A dict for `agg`. A key is a column, or else a new name for a column and a function. */
export type CheckedAggregates<Row, Spec> = IsOpen<Row> | IsOpen<Spec> extends false
  ? {
      [Name in keyof Spec]: Name extends keyof Row
        ? Spec[Name]
        : Spec[Name] extends readonly [infer Column, infer Func]
          ? readonly [Checked<Row, Column>, Func]
          : Spec[Name] extends string | readonly unknown[] | ((...args: never) => unknown)
            ? never
            : Spec[Name]
    }
  : Spec

/** A list of functions for one column makes columns of two levels. */
export type Aggregated<Row, Spec, Keys> = Unless<
  | IsOpen<Row>
  | IsOpen<Spec>
  | IsOpen<Keys>
  | ([Extract<Spec[keyof Spec & keyof Row], readonly unknown[]>] extends [never] ? false : true),
  Omit<Keys, keyof Spec> & Record<keyof Spec, Cell>
>
