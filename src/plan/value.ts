// Values and dtypes refer to each other, so their types are declared together.

export type TimeUnit = 's' | 'ms' | 'us' | 'ns'

export interface DTypeBase {
  /** pandas' name. Several of our dtypes are `object` to pandas. */
  readonly name: string
  /** Tells apart the dtypes that share a name. */
  readonly id: string
  /** The ClickHouse type, without `Nullable`. A missing value is NULL in every dtype, never NaN. */
  readonly storage: string
  /** How pandas shows a missing value. Absent when the dtype cannot hold one. */
  readonly na?: 'NaN' | 'NaT' | 'None' | '<NA>'
}

type Shape =
  | { readonly kind: 'bool' }
  | { readonly kind: 'int'; readonly bits: number; readonly signed: boolean }
  | { readonly kind: 'float'; readonly bits: number }
  | { readonly kind: 'str' }
  | { readonly kind: 'datetime'; readonly unit: TimeUnit; readonly tz?: string }
  | { readonly kind: 'timedelta'; readonly unit: TimeUnit }
  // Stored as the position in `categories`.
  | {
      readonly kind: 'category'
      readonly categories: readonly Scalar[]
      readonly values: DType
      readonly ordered: boolean
    }
  // Stored as JSON text, because ClickHouse arrays cannot be NULL.
  | { readonly kind: 'list'; readonly item: DType }
  // Stored as text that starts with the value's type. See `storage.ts`.
  | { readonly kind: 'mixed' }
  // Values of one `TypedScalar` class, such as dates, periods or intervals. Stored as Int64 or String, in their order.
  | {
      readonly kind: 'typed'
      readonly revive: (stored: Stored) => TypedScalar
      readonly parse?: (text: string) => TypedScalar
    }

export type DType = DTypeBase & Shape
export type Kind = DType['kind']
export type DTypeOf<K extends Kind> = Extract<DType, { kind: K }>

/** A value as the engine holds it. */
export type Stored = boolean | number | bigint | string

/** A value with a class of its own. */
export abstract class TypedScalar {
  abstract get dtype(): DType
  abstract get stored(): Stored
  /** Python's `str`. */
  abstract toString(): string
  /** Python's `repr`. */
  abstract repr(): string

  /** Values of one family compare with each other, by `rank`. */
  get family(): string {
    return this.dtype.id
  }

  get rank(): Stored {
    return this.stored
  }

  toJSON(): unknown {
    return this.toString()
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString()
  }
}

/** A float that JavaScript would take for an integer. Needed only where no dtype tells: in labels and `object` cells. */
export class Float {
  constructor(readonly value: number) {}

  valueOf(): number {
    return this.value
  }
}

/** A cell or label inside the library. `null` is missing; an array is a list in a cell and a tuple in a label. */
export type Scalar = null | Stored | Float | TypedScalar | readonly Scalar[] | { readonly [key: string]: Scalar }

/** A column of values in memory. */
export interface Vector {
  readonly dtype: DType
  readonly length: number
  readonly hasMissing: boolean
  get(row: number): Scalar
  slice(start: number, stop: number): Vector
}
