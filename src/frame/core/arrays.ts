// Plain arrays that answer to the commonest members of NumPy's.
const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + Number(value), 0)

/** As in NumPy, these take every cell, and a NaN among them gives NaN. */
class Members {
  /** The same values as a plain array. */
  tolist(this: unknown[]): unknown[] {
    return [...this]
  }

  /** The number of rows, and of columns if the rows are arrays. */
  get shape(): number[] {
    const rows = this as unknown as unknown[]
    return widths.has(rows) ? [rows.length, widths.get(rows) as number] : [rows.length]
  }

  /** The number of cells. */
  get size(): number {
    return this.shape.reduce((product, length) => product * length)
  }

  /** The sum of the cells. */
  sum(this: unknown[]): number {
    return total(numbersIn(this))
  }

  /** The mean of the cells. */
  mean(this: unknown[]): number {
    return total(numbersIn(this)) / numbersIn(this).length
  }

  /** The least cell. */
  min(this: unknown[]): number {
    return numbersIn(this).reduce((least, value) => Math.min(least, value))
  }

  /** The greatest cell. */
  max(this: unknown[]): number {
    return numbersIn(this).reduce((most, value) => Math.max(most, value))
  }
}

const widths = new WeakMap<object, number>()

function numbersIn(values: unknown[]): number[] {
  const cells = widths.has(values) ? values.flat() : values
  if (cells.every((cell) => typeof cell === 'number' || typeof cell === 'boolean')) return cells.map(Number)
  throw new TypeError('This array holds values that are not numbers. Use the method of the Series.')
}

const { constructor: _, ...MEMBERS } = Object.getOwnPropertyDescriptors(Members.prototype)

export type ValueArray<T> = T[] & Omit<Members, 'tolist'> & { tolist(): T[] }

/** `width` is given when the values are the rows of a table. */
export function valueArray<T>(values: T[], width?: number): ValueArray<T> {
  if (width !== undefined) widths.set(values, width)
  return Object.defineProperties(values, MEMBERS) as ValueArray<T>
}
