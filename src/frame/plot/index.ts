// df.plot, df.hist and df.boxplot.
import { ValueError } from '../../plan/errors.ts'
import { type Args, named } from '../core/args.ts'
import { frameOf, install, isHandle, isSeries, NDFRAME } from '../core/handle.ts'
import { exported } from '../core/surface.ts'
import { groupByOf, installOnGroupBy } from '../groupby/handle.ts'
import { Chart } from './chart.ts'
import { figureOf, overlaid } from './figure.ts'
import { groupsToPlot, type Subject } from './groups.ts'
import type { PlotKind, PlotOptions } from './options.ts'

export { Chart } from './chart.ts'
export type { PlotOptions } from './options.ts'

type Draw<Positional extends (keyof PlotOptions)[]> = (...args: Args<PlotOptions, Positional>) => Chart

/** Draws the columns of numbers against the index, or against `x`. Long data is reduced in the engine first. */
export interface Plot extends Draw<['x', 'y', 'kind']> {
  /** A line for each column. */
  line: Draw<['x', 'y']>
  /** Filled lines, stacked unless `stacked` is false. */
  area: Draw<['x', 'y', 'stacked']>
  /** A bar for each value. */
  bar: Draw<['x', 'y']>
  /** Bars that run across. */
  barh: Draw<['x', 'y']>
  /** A dot for each row. */
  scatter: Draw<['x', 'y', 's', 'c']>
  /** Counts in bins that the columns share. */
  hist: Draw<['by', 'bins']>
  /** Quartiles, whiskers and outliers. */
  box: Draw<['by']>
  /** A slice for each row. */
  pie: Draw<['y']>
  /** A smooth estimate of each column's distribution. */
  kde: Draw<['bw_method', 'ind']>
  /** The same as `kde`. */
  density: Draw<['bw_method', 'ind']>
  /** Hexagons, coloured by how many rows fall in each. */
  hexbin: Draw<['x', 'y', 'C']>
}

const POSITIONAL: Readonly<Record<PlotKind, (keyof PlotOptions)[]>> = {
  line: ['x', 'y'],
  area: ['x', 'y', 'stacked'],
  bar: ['x', 'y'],
  barh: ['x', 'y'],
  scatter: ['x', 'y', 's', 'c'],
  hist: ['by', 'bins'],
  box: ['by'],
  pie: ['y'],
  kde: ['bw_method', 'ind'],
  density: ['bw_method', 'ind'],
  hexbin: ['x', 'y', 'C'],
}

function chartOf(subject: Subject, options: PlotOptions, ownBins = false): Chart {
  const { ax, kind } = options
  if (subject.isSeries && (kind === 'scatter' || kind === 'hexbin'))
    throw new ValueError(`plot kind ${kind} can only be used for data frames`)
  if (ax !== undefined && !(ax instanceof Chart)) throw new TypeError('ax must be a chart from an earlier plot')
  const hasNames = !subject.isSeries || subject.parts.length > 1 || options.label !== undefined || ax !== undefined
  const legend = options.legend ?? hasNames
  const figure = figureOf(subject, { ...options, legend }, ownBins)
  if (!ax) return new Chart(figure)
  ax.figure = { ...overlaid(ax.figure, figure), legend }
  return ax
}

const isOneColumn = (handle: unknown): boolean => (isHandle(handle) ? isSeries(handle) : groupByOf(handle).isSeries)
const subjectOf = (handle: unknown): Subject =>
  isHandle(handle) ? { parts: [{ frame: frameOf(handle) }], isSeries: isSeries(handle) } : groupsToPlot(handle)

class Plotting {
  /** Draws a chart: `df.plot({ kind: 'bar' })` or `df.plot.bar()`. */
  get plot(): Plot {
    const drawer = (name: string, positional: (keyof PlotOptions)[], kind?: string) =>
      exported(name, (...args: Args<PlotOptions>) =>
        chartOf(subjectOf(this), { ...named(args, positional), ...(kind && { kind: kind as PlotKind }) }),
      )
    const plot = drawer('plot', isOneColumn(this) ? ['kind'] : ['x', 'y', 'kind'])
    for (const [kind, positional] of Object.entries(POSITIONAL))
      Object.defineProperty(plot, kind, { value: drawer(`plot.${kind}`, positional, kind) })
    return plot as Plot
  }

  /** A histogram of each column of numbers, in a panel of its own. */
  hist(...args: Args<PlotOptions, ['column', 'by']>): Chart {
    return chartOf(subjectOf(this), { ylabel: '', ...named(args, ['column', 'by']), kind: 'hist' }, !isOneColumn(this))
  }
}

class FramePlotting {
  /** A box for each column of numbers, or for each group of `by`. */
  boxplot(...args: Args<PlotOptions, ['column', 'by']>): Chart {
    return chartOf(subjectOf(this), { ...named(args, ['column', 'by']), kind: 'box' })
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Plotting {}
  interface DataFrameApi extends FramePlotting {}
}

declare module '../groupby/handle.ts' {
  interface GroupByApi<Result> extends Plotting {}
}

install(NDFRAME, Plotting)
installOnGroupBy(Plotting)
install(['DataFrame'], FramePlotting)
