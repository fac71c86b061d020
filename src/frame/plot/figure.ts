// From a frame and keywords to a figure.

import { colormapNamed, DEFAULT_PALETTE } from '../../chart/colors.ts'
import { type Axis, extent, type Figure, type Panel, type Trace, valuesOf } from '../../chart/figure.ts'
import { colorBetween } from '../../chart/library.ts'
import { ValueError } from '../../plan/errors.ts'
import type { Field, Frame } from '../../plan/frame.ts'
import { axisTypeOf, columnNamed, columnsNamed, limitOn, MAX_PANELS, nameOf, splitBy, WHOLE } from './columns.ts'
import { densityPanel, hexbinPanel } from './densities.ts'
import type { Subject } from './groups.ts'
import { checked, colorOf, lookOf, type PlotKind, type PlotOptions } from './options.ts'
import { barPanel, linePanel, piePanel, scatterPanel } from './series.ts'
import { boxPanels, histogramPanels } from './summaries.ts'

const MAX_COLUMNS = 500
const ROW_PLOTS = { line: linePanel, area: linePanel, bar: barPanel, barh: barPanel, pie: piePanel }

/** The columns to draw. Times count only where there are no numbers. */
function drawn(frame: Frame, { x, y, column = y, by }: PlotOptions): Field[] {
  const used = [x, by].flatMap((key) => (key === undefined ? [] : [columnNamed(frame, key, 'x')]))
  const wanted =
    column === undefined ? frame.columns.filter((field) => !used.includes(field)) : columnsNamed(frame, column)
  const ofType = (type: string) => wanted.filter(({ expr }) => axisTypeOf(expr) === type)
  const columns = ofType('value').length > 0 ? ofType('value') : ofType('time')
  if (columns.length === 0) throw new TypeError('no numeric data to plot')
  if (columns.length > MAX_COLUMNS)
    throw new ValueError(`A plot shows at most ${MAX_COLUMNS} columns. Pick some with y.`)
  return columns
}

const apart = (panel: Panel): Panel[] => panel.traces.map((trace) => ({ ...panel, title: trace.name, traces: [trace] }))

/** `ownBins` gives each column its own panel and bins, as `df.hist` does. */
function panelsOf(frame: Frame, kind: PlotKind, options: PlotOptions, ownBins: boolean): Panel[] {
  if (kind === 'hexbin') return [hexbinPanel(frame, options)]
  if (kind === 'scatter') return [scatterPanel(frame, options)]
  const columns = drawn(frame, options)
  const { by, subplots } = options
  if ((subplots || ownBins) && columns.length > MAX_PANELS)
    throw new ValueError(`A chart has at most ${MAX_PANELS} panels`)
  const split = by === undefined ? WHOLE : splitBy(frame, columnNamed(frame, by, 'by'))
  if (kind === 'box')
    return boxPanels(frame, columns, split, options).map((panel) => ({
      ...panel,
      x: { ...panel.x, label: by === undefined ? '' : String(by) },
    }))
  if (kind === 'hist' && split !== WHOLE) return histogramPanels(frame, columns, split, options)
  if (kind === 'hist' && ownBins)
    return columns.flatMap((column) => histogramPanels(frame, [column], split, options).flatMap(apart))
  if (kind === 'pie' && columns.length > 1 && !subplots)
    throw new ValueError("pie requires either y column or 'subplots=True'")
  const [panel] =
    kind === 'hist'
      ? histogramPanels(frame, columns, split, options)
      : [
          kind === 'kde' || kind === 'density'
            ? densityPanel(frame, columns, options)
            : ROW_PLOTS[kind](frame, columns, kind, options),
        ]
  return subplots ? apart(panel) : [panel]
}

/** The groups of one column share a panel where they can share its axis. Otherwise each has its own. */
function groupPanels({ parts, isSeries }: Subject, kind: PlotKind, options: PlotOptions, ownBins: boolean): Panel[] {
  const panels: Panel[] = []
  for (const { frame, name } of parts) {
    const own = panelsOf(frame, kind, options, ownBins)
    if (name === undefined) return own
    for (const panel of own) {
      const traces = isSeries ? panel.traces.map((trace) => ({ ...trace, name, base: undefined })) : panel.traces
      panels.push({ ...panel, traces, title: isSeries || !panel.title ? name : `${name}: ${panel.title}` })
    }
    if (panels.length > MAX_PANELS) throw new ValueError(`A chart has at most ${MAX_PANELS} panels`)
  }
  if (isSeries && options.stacked)
    throw new ValueError('Groups cannot be stacked. Make them columns first, with pivot().')
  const share = isSeries && !options.subplots && panels.length > 0 && panels.every(({ x }) => x.type !== 'category')
  return share ? [{ ...panels[0], title: undefined, traces: panels.flatMap(({ traces }) => traces) }] : panels
}

const valuesAlong = (traces: readonly Trace[], role: 'x' | 'y') => traces.flatMap((trace) => valuesOf(trace, role))

/** Limits that hold all the panels, on round numbers where the axis has them. */
function sharedLimits(axis: Axis, traces: readonly Trace[], role: 'x' | 'y'): number[] {
  const fromZero = role === 'y' && !['line', 'scatter', 'hexbin', 'box'].includes(traces[0]?.kind)
  const [low, high] = extent([...valuesAlong(traces, role), fromZero ? 0 : null])
  if (axis.type === 'category' || !(low < high)) return []
  const step = 10 ** Math.floor(Math.log10(high - low)) / 2
  const round = (value: number) => Number((value * step).toPrecision(12))
  return axis.type === 'time' ? [low, high] : [round(Math.floor(low / step)), round(Math.ceil(high / step))]
}

/** The keywords name the axes as they are seen, and a turned panel has them the other way round. */
function dressedAxis(panel: Panel, all: readonly Panel[], role: 'x' | 'y', options: PlotOptions): Axis {
  const axis = panel[role]
  const seen = panel.isTurned ? ({ x: 'y', y: 'x' } as const)[role] : role
  const isLog = (options[`log${seen}`] || options.loglog) && axis.type === 'value'
  const traces = options[`share${seen}`] ? all.flatMap((each) => each.traces) : panel.traces
  const [least] = extent(valuesAlong(traces, role).filter((value) => value !== null && value > 0))
  const floor =
    role === 'y' && traces[0]?.kind !== 'line' && Number.isFinite(least)
      ? 10 ** Math.ceil(Math.log10(least) - 1)
      : undefined
  const [low, high] = isLog ? [floor] : options[`share${seen}`] ? sharedLimits(axis, traces, role) : []
  const [min = low, max = high] = options[`${seen}lim`]?.map((value) => limitOn(axis.type, value)) ?? []
  const label = options[`${seen}label`] ?? axis.label
  return { ...axis, type: isLog ? 'log' : axis.type, label: label === undefined ? undefined : String(label), min, max }
}

function dressedPanels(frame: Frame, panels: readonly Panel[], options: PlotOptions): Panel[] {
  const { title, label, secondary_y: secondary = false } = options
  if (Array.isArray(title) && title.length !== panels.length)
    throw new ValueError(`The length of \`title\` must equal the number of panels, ${panels.length}`)
  const names = [...new Set(panels.flatMap(({ traces }) => traces.map(({ name }) => name)))]
  const onRight =
    typeof secondary === 'boolean'
      ? secondary
        ? names
        : []
      : columnsNamed(frame, secondary).map((field) => nameOf(field.label))
  const dressed = (trace: Trace): Trace => {
    const at = names.indexOf(trace.name)
    const look = lookOf(trace.kind === 'pie' ? { alpha: options.alpha } : options, trace.name, at)
    const isSecondary = onRight.includes(trace.name)
    const name = String([label].flat()[at] ?? trace.name)
    return {
      ...trace,
      ...look,
      color: look.color ?? trace.color,
      isSecondary,
      name: isSecondary && name ? `${name} (right)` : name,
    }
  }
  return panels.map((panel, i) => ({
    ...panel,
    title: Array.isArray(title)
      ? String(title[i])
      : panel.traces[0]?.kind === 'pie'
        ? (options.ylabel ?? panel.title)
        : panel.title,
    x: dressedAxis(panel, panels, 'x', options),
    y: dressedAxis(panel, panels, 'y', options),
    traces: panel.traces.map(dressed),
  }))
}

function panelsAcross(count: number, isStack: boolean, layout: PlotOptions['layout']): number {
  if (!layout) return isStack ? 1 : Math.ceil(Math.sqrt(count))
  const [rows, columns] = layout
  if (!layout.every(Number.isInteger) || (rows <= 0 && columns <= 0))
    throw new ValueError('At least one dimension of layout must be positive')
  if (rows > 0 && columns > 0 && rows * columns < count)
    throw new ValueError(`Layout of ${rows}x${columns} must be larger than required size ${count}`)
  return Math.min(columns > 0 ? columns : Math.ceil(count / rows), count)
}

function paletteOf(panels: readonly Panel[], { colormap, cmap = colormap, color }: PlotOptions): readonly string[] {
  const isPie = panels[0].traces[0]?.kind === 'pie'
  if (isPie && color) return [color].flat().map(colorOf)
  if (!cmap) return DEFAULT_PALETTE
  const { colors, isScale } = colormapNamed(cmap)
  const count = isPie
    ? panels[0].traces[0].y.length
    : new Set(panels.flatMap(({ traces }) => traces.map(({ name }) => name))).size
  return isScale ? Array.from({ length: count }, (_, i) => colorBetween(colors, i / Math.max(count - 1, 1))) : colors
}

export function figureOf(subject: Subject, options: PlotOptions, ownBins = false): Figure {
  const kind = checked(options)
  const { title, figsize, legend = true, grid = true, rot, fontsize = 12, colormap, cmap = colormap } = options
  const plain = groupPanels(subject, kind, options, ownBins)
  if (plain.length === 0) throw new ValueError('There are no groups to plot')
  const panels = dressedPanels(subject.parts[0].frame, plain, options)
  const isShaded = panels[0].traces.some(({ shades }) => shades)
  return {
    title: title === undefined || Array.isArray(title) ? undefined : String(title),
    panels,
    across: panelsAcross(panels.length, Boolean(options.subplots) && kind !== 'pie' && kind !== 'box', options.layout),
    size: figsize && [figsize[0] * 100, figsize[1] * 100],
    palette: paletteOf(panels, options),
    scale: isShaded
      ? {
          colors: colormapNamed(cmap ?? 'viridis').colors,
          label: String(options.c ?? options.C ?? 'count'),
          isShown: options.colorbar ?? true,
        }
      : undefined,
    legend,
    grid,
    rotation: rot,
    fontSize: fontsize,
  }
}

/** `added`, drawn on the axes of `figure`. */
export function overlaid(figure: Figure, added: Figure): Figure {
  if (figure.panels.length !== 1 || added.panels.length !== 1)
    throw new ValueError('ax works only with charts of one panel')
  const [[under], [over]] = [figure.panels, added.panels]
  const kindOf = ({ type, categories }: Axis) => JSON.stringify([type === 'log' ? 'value' : type, categories])
  const hasPie = [under, over].some(({ traces }) => traces[0]?.kind === 'pie')
  if (hasPie || kindOf(under.x) !== kindOf(over.x) || Boolean(under.isTurned) !== Boolean(over.isTurned))
    throw new ValueError('The chart given as ax has another kind of x axis, or other categories')
  const merged = (a: Axis, b: Axis): Axis => ({
    ...a,
    type: b.type === 'log' ? b.type : a.type,
    label: b.label || a.label,
    min: b.min ?? a.min,
    max: b.max ?? a.max,
  })
  // Colours go by name, so a name that comes again needs its own.
  const traces = [...under.traces, ...over.traces].map((trace, i) => ({
    ...trace,
    color: trace.color ?? figure.palette[i % figure.palette.length],
  }))
  const panel = { ...under, x: merged(under.x, over.x), y: merged(under.y, over.y), traces }
  return {
    ...figure,
    title: added.title ?? figure.title,
    size: added.size ?? figure.size,
    scale: added.scale ?? figure.scale,
    panels: [panel],
  }
}
