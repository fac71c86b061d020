// A picture as plain data: what is drawn, and not how.

export type Kind = 'line' | 'area' | 'bar' | 'barh' | 'hist' | 'box' | 'pie' | 'scatter' | 'hexbin'

export interface Axis {
  /** Times are milliseconds on the clock of the data. A category is its position in `categories`. */
  readonly type: 'value' | 'log' | 'time' | 'category'
  readonly label?: string
  readonly categories?: readonly string[]
  readonly min?: number
  readonly max?: number
}

export interface Box {
  readonly low: number
  readonly q1: number
  readonly median: number
  readonly q3: number
  readonly high: number
  readonly outliers: readonly number[]
}

export interface Look {
  readonly color?: string
  readonly edgeColor?: string
  readonly alpha?: number
  readonly lineWidth?: number
  readonly lineStyle?: 'solid' | 'dashed' | 'dotted' | 'none'
  readonly marker?: string
}

/** One column's marks. `x` runs along the panel's `x` axis even when the panel is turned. Missing is null. */
export interface Trace extends Look {
  readonly kind: Kind
  readonly name: string
  /** For a histogram, the edges of the bins. */
  readonly x: readonly (number | null)[]
  readonly y: readonly (number | null)[]
  /** Where each mark starts, when traces are stacked. */
  readonly base?: readonly number[]
  readonly boxes?: readonly (Box | null)[]
  /** Each point's diameter in pixels, or one for all. */
  readonly sizes?: number | readonly number[]
  /** The number that colours each point. */
  readonly shades?: readonly (number | null)[]
  /** The steps between hexagons, across and up. */
  readonly cell?: readonly [number, number]
  /** The text on each slice of a pie. */
  readonly notes?: readonly string[]
  readonly startAngle?: number
  /** The part of its slot that a group of bars fills. */
  readonly width?: number
  readonly isSecondary?: boolean
}

export interface Panel {
  readonly title?: string
  readonly x: Axis
  readonly y: Axis
  /** Draws `x` upwards and `y` across. */
  readonly isTurned?: boolean
  readonly traces: readonly Trace[]
}

export interface Figure {
  readonly title?: string
  readonly panels: readonly Panel[]
  /** How many panels stand side by side. */
  readonly across: number
  /** In pixels. By default it follows from what is drawn. */
  readonly size?: readonly [width: number, height: number]
  readonly palette: readonly string[]
  /** The colours that `shades` run through, and their caption. */
  readonly scale?: { readonly colors: readonly string[]; readonly label: string; readonly isShown: boolean }
  readonly legend: boolean
  readonly grid: boolean
  readonly rotation?: number
  readonly fontSize: number
}

export function extent(values: Iterable<number | null>): [low: number, high: number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]
  for (const value of values) {
    if (value !== null && value < low) low = value
    if (value !== null && value > high) high = value
  }
  return [low, high]
}

/** Where each mark ends. */
export const topsOf = ({ y, base }: Trace): readonly (number | null)[] =>
  base ? y.map((value, i) => base[i] + (value ?? 0)) : y

/** Every value that a trace reaches along an axis. */
export function valuesOf(trace: Trace, role: 'x' | 'y'): readonly (number | null)[] {
  if (role === 'x') return trace.x
  const { boxes } = trace
  return boxes?.flatMap((box) => (box ? [box.low, box.q1, box.median, box.high, ...box.outliers] : [])) ?? topsOf(trace)
}
