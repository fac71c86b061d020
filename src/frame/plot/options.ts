// The keywords of plots.
import { colorNamed } from '../../chart/colors.ts'
import type { Kind, Look } from '../../chart/figure.ts'
import { isCssColor } from '../../chart/library.ts'
import { ValueError } from '../../plan/errors.ts'
import { isPlainObject, repr } from '../../plan/scalars.ts'
import { refuse } from '../core/args.ts'
import type { Key, Keys, Value } from '../core/types.ts'
import type { Chart } from './chart.ts'

/** One value for all columns, one for each in turn, or one for each by name. */
type PerColumn<T> = T | readonly T[] | Readonly<Record<string, T>>
type Limits = readonly [low: Value, high: Value]

export type PlotKind = Kind | 'kde' | 'density'

export interface PlotOptions {
  kind?: PlotKind
  /** The column along the x axis. By default it is the index. */
  x?: Key
  y?: Keys
  /** Draws onto an earlier chart. */
  ax?: Chart
  /** With `subplots`, an array has a title for each panel. */
  title?: string | readonly string[]
  xlabel?: string
  ylabel?: string
  /** Width and height in inches of 100 pixels. */
  figsize?: readonly [number, number]
  xlim?: Limits
  ylim?: Limits
  logx?: boolean
  logy?: boolean
  loglog?: boolean
  grid?: boolean
  legend?: boolean
  /** Names in the legend. */
  label?: string | readonly string[]
  /** The angle of the labels of `x`. */
  rot?: number
  fontsize?: number
  color?: PerColumn<string>
  /** The outline of bars. */
  edgecolor?: string
  /** False hides the scale of colours. */
  colorbar?: boolean
  /** The names of a pie's slices. `null` leaves them out. */
  labels?: Iterable<Key> | null
  /** Where a pie's first slice starts, in degrees from three o'clock. */
  startangle?: number
  colormap?: string
  cmap?: string
  alpha?: number
  /** A panel for each column. */
  subplots?: boolean
  /** Rows and columns of panels. -1 means as many as are needed. */
  layout?: readonly [number, number]
  sharex?: boolean
  sharey?: boolean
  use_index?: boolean
  stacked?: boolean
  /** Columns that get their own axis on the right. */
  secondary_y?: boolean | Keys
  /** As in 'r--' or 'o-'. */
  style?: PerColumn<string>
  marker?: string
  linestyle?: string
  linewidth?: number
  lw?: number
  /** The part of its slot that a group of bars fills. */
  width?: number
  /** A count of bins, or their edges. */
  bins?: number | Iterable<number>
  range?: readonly [number, number]
  density?: boolean
  cumulative?: boolean
  orientation?: 'vertical' | 'horizontal'
  /** A column whose values split the rows. */
  by?: Key
  column?: Keys
  vert?: boolean
  showfliers?: boolean
  /** The reach of the whiskers, in interquartile ranges. */
  whis?: number
  /** A point's area in square points, or the column that holds it. */
  s?: number | string
  /** A colour, or the column that gives each point one. */
  c?: Key
  /** The bandwidth of a density: a rule, or a multiple of the standard deviation. */
  bw_method?: 'scott' | 'silverman' | number
  /** Where a density is computed, or at how many places. */
  ind?: number | Iterable<number>
  /** The column that colours hexagons. By default their counts do. */
  C?: Key
  reduce_C_function?: 'mean' | 'sum' | 'min' | 'max' | 'median' | ((...args: never) => unknown)
  /** The number of hexagons across, or across and up. */
  gridsize?: number | readonly [number, number]
  /** Leaves out hexagons with fewer rows. */
  mincnt?: number
  /** Writes each slice's share, as in '%1.1f%%'. */
  autopct?: string | ((percent: number) => string)
}

const EVERY = 'kind y title figsize legend fontsize color colormap cmap alpha subplots layout'
const AXES = `${EVERY} ax xlabel ylabel xlim ylim logx logy loglog grid label rot sharex sharey`
const SERIES = `${AXES} x use_index stacked secondary_y`
const LINES = `${SERIES} style marker linestyle linewidth lw`
const DENSITY = `${AXES} column secondary_y style linestyle linewidth lw bw_method ind`

const KEYWORDS: Readonly<Record<PlotKind, string>> = {
  line: LINES,
  area: LINES,
  bar: `${SERIES} width edgecolor`,
  barh: `${SERIES} width edgecolor`,
  hist: `${AXES} stacked bins range density cumulative orientation by column edgecolor`,
  box: `${AXES} by column vert showfliers whis`,
  pie: `${EVERY} autopct ylabel labels startangle`,
  scatter: `${AXES} x s c marker colorbar`,
  kde: DENSITY,
  density: DENSITY,
  hexbin:
    'kind x y C reduce_C_function gridsize mincnt colorbar title figsize legend fontsize colormap cmap alpha layout xlabel ylabel xlim ylim grid rot sharex sharey',
}

const MAX_INCHES = 50

/** Refuses a keyword that this kind of plot has no use for. */
export function checked(options: PlotOptions): PlotKind {
  const { kind = 'line', figsize } = options
  if (!Object.hasOwn(KEYWORDS, kind))
    throw new ValueError(`${kind} is not a valid plot kind. Valid plot kinds: ${Object.keys(KEYWORDS).join(', ')}`)
  const known = KEYWORDS[kind].split(' ')
  refuse(Object.fromEntries(Object.entries(options).filter(([name]) => !known.includes(name))))
  for (const name of ['rot', 'fontsize', 'alpha', 'linewidth', 'lw', 'width', 'whis', 'mincnt', 'startangle'] as const)
    if (options[name] !== undefined && !Number.isFinite(options[name]))
      throw new TypeError(`${name} must be a number, not ${repr(options[name])}`)
  if (
    figsize &&
    !(
      figsize.length === 2 &&
      figsize.every((inches) => typeof inches === 'number' && inches >= 1 && inches <= MAX_INCHES)
    )
  )
    throw new ValueError(`figsize is a width and a height in inches, each between 1 and ${MAX_INCHES}`)
  return kind
}

export function colorOf(value: unknown): string {
  const color = colorNamed(value, isCssColor)
  if (!color) throw new ValueError(`${repr(value)} is not a valid color value`)
  return color
}

function valueFor<T>(given: PerColumn<T> | undefined, name: string, at: number): T | undefined {
  if (Array.isArray(given)) return given[at % given.length]
  return (isPlainObject(given) ? (Object.hasOwn(given, name) ? given[name] : undefined) : given) as T | undefined
}

const LINE_STYLES = new Map<string, Look['lineStyle']>(
  Object.entries({
    '-': 'solid',
    '--': 'dashed',
    '-.': 'dashed',
    ':': 'dotted',
    '': 'none',
    solid: 'solid',
    dashed: 'dashed',
    dotted: 'dotted',
    none: 'none',
    None: 'none',
  } as const),
)
const CROSS = 'path://M0 1L1 0L4 3L7 0L8 1L5 4L8 7L7 8L4 5L1 8L0 7L3 4Z'
const PLUS = 'path://M3 0H5V3H8V5H5V8H3V5H0V3H3Z'
const MARKERS = new Map(
  Object.entries({
    o: 'circle',
    '.': 'circle',
    s: 'rect',
    '^': 'triangle',
    D: 'diamond',
    d: 'diamond',
    x: CROSS,
    '+': PLUS,
  }),
)

function spelled<T>(known: ReadonlyMap<string, T>, text: string | undefined, what: string): T | undefined {
  if (text !== undefined && !known.has(text))
    throw new ValueError(`Unrecognized ${what} ${repr(text)}. Use one of ${[...known.keys()].map(repr).join(', ')}`)
  return text === undefined ? undefined : known.get(text)
}

/** The colour, line and marker of one column. */
export function lookOf(options: PlotOptions, name: string, at: number): Look {
  const style = valueFor(options.style, name, at) ?? ''
  const dashes = /--|-\.|-|:/.exec(style)?.[0]
  const letter = /C\d|[bgrcmykw]/.exec(style)?.[0]
  const mark = style.replace(dashes ?? '', '').replace(letter ?? '', '') || undefined
  const color = valueFor(options.color, name, at) ?? letter
  return {
    color: color === undefined ? undefined : colorOf(color),
    edgeColor: options.edgecolor === undefined ? undefined : colorOf(options.edgecolor),
    alpha: options.alpha,
    lineWidth: options.linewidth ?? options.lw,
    lineStyle: spelled(LINE_STYLES, options.linestyle ?? dashes ?? (mark && ''), 'line style'),
    marker: spelled(MARKERS, options.marker ?? mark, 'marker'),
  }
}
