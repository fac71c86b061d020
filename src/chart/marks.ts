// A trace as ECharts series.
import { type Figure, type Panel, type Trace, topsOf } from './figure.ts'

export interface Place {
  readonly figure: Figure
  readonly panel: Panel
  readonly color: string
  /** The trace's position in its panel. */
  readonly at: number
}

type Series = Record<string, unknown>

const MANY_POINTS = 2000

function points({ panel }: Place, x: readonly (number | null)[], y: readonly (number | null)[]): (number | null)[][] {
  // A log axis has no place for the rest.
  const shown = (value: number | null, type: string) => (type === 'log' && value !== null && value <= 0 ? null : value)
  return x.map((value, i) => {
    const pair = [shown(value, panel.x.type), shown(y[i], panel.y.type)]
    return panel.isTurned ? pair.reverse() : pair
  })
}

/** A stack is drawn from zero, and the lower layers in front. */
const depth = ({ base }: Trace, { panel, at }: Place): number => 2 + (base ? panel.traces.length - at : at)

function line(trace: Trace, place: Place): Series[] {
  const { kind, lineStyle = 'solid', lineWidth = kind === 'area' ? 1 : 1.5, marker, alpha, base } = trace
  const y = topsOf(trace)
  const data = points(place, trace.x, y)
  // A value between two gaps has no line to show it.
  const alone =
    marker || kind === 'area'
      ? []
      : data.filter((_, i) => y[i] !== null && (y[i - 1] ?? null) === null && (y[i + 1] ?? null) === null)
  const series = {
    type: 'line',
    data,
    z: depth(trace, place),
    showSymbol: marker !== undefined,
    showAllSymbol: true,
    symbol: marker ?? 'circle',
    symbolSize: 6,
    lineStyle: lineStyle === 'none' ? { width: 0 } : { width: lineWidth, type: lineStyle, opacity: alpha },
    areaStyle: kind === 'area' ? { opacity: alpha ?? (base ? 1 : 0.5), origin: 0 } : undefined,
  }
  return alone.length > 0
    ? [series, { type: 'scatter', data: alone, symbolSize: 4, itemStyle: { opacity: alpha ?? 1 } }]
    : [series]
}

function bars(trace: Trace, place: Place): Series[] {
  const { base, alpha, width = 0.7 } = trace
  const data = points(place, trace.x, trace.y)
  return [
    {
      type: 'bar',
      data,
      stack: base && `stack ${place.figure.panels.indexOf(place.panel)}`,
      barGap: '0%',
      barCategoryGap: `${(1 - width) * 100}%`,
      itemStyle: { opacity: alpha, borderColor: trace.edgeColor },
    },
  ]
}

/** Bars of any width on an axis of numbers are an outline that is filled. */
function histogram(trace: Trace, place: Place): Series[] {
  const { panel } = place
  const floor = panel.y.type === 'log' ? (panel.y.min ?? 1) : 0
  const tops = topsOf(trace).map((top) => Math.max(top ?? 0, floor))
  const x = tops.flatMap((_, i) => [trace.x[i], trace.x[i], trace.x[i + 1], trace.x[i + 1]])
  const y = tops.flatMap((top) => [floor, top, top, floor])
  const opacity = trace.alpha ?? (trace.base || panel.traces.length === 1 ? 1 : 0.55)
  const lineStyle = { color: trace.edgeColor ?? '#fff', width: tops.length > 100 && !trace.edgeColor ? 0 : 0.7 }
  return [
    {
      type: 'line',
      data: points(place, x, y),
      z: depth(trace, place),
      showSymbol: false,
      lineStyle,
      areaStyle: { opacity, origin: 'start' },
    },
  ]
}

function boxes({ boxes = [], alpha }: Trace, place: Place): Series[] {
  const outliers = boxes.flatMap((box, i) => box?.outliers.map((value) => [i, value]) ?? [])
  const { type, min = Number.MIN_VALUE } = place.panel.y
  // On a log axis, what is not above zero runs to the edge.
  const shown = (value: number) => (type === 'log' && value <= 0 ? min : value)
  const data = boxes.map((box) => (box ? [box.low, box.q1, box.median, box.q3, box.high].map(shown) : []))
  const itemStyle = { color: '#fff', borderColor: place.color, borderWidth: 1.5, opacity: alpha ?? 1 }
  const marks = points(
    place,
    outliers.map(([at]) => at),
    outliers.map(([, value]) => value),
  )
  return [
    { type: 'boxplot', data, itemStyle, boxWidth: [4, 70] },
    { type: 'scatter', data: marks, symbolSize: 5, itemStyle: { ...itemStyle, color: 'transparent', borderWidth: 1 } },
  ]
}

function scatter(trace: Trace, place: Place): Series[] {
  const { sizes = 6, shades, alpha = 0.8, marker = 'circle' } = trace
  const pairs = points(place, trace.x, trace.y).map((pair, i) => (shades ? [...pair, shades[i]] : pair))
  const itemStyle = { opacity: alpha }
  if (typeof sizes !== 'number')
    return [
      {
        type: 'scatter',
        symbol: marker,
        itemStyle,
        progressive: 0,
        data: pairs.map((value, i) => ({ value, symbolSize: sizes[i] })),
      },
    ]
  return [
    {
      type: 'scatter',
      symbol: marker,
      itemStyle,
      progressive: 0,
      data: pairs,
      symbolSize: sizes,
      large: !shades,
      largeThreshold: MANY_POINTS,
    },
  ]
}

/** `withFunctions` gives these their shape. */
function hexagons({ x, y, shades = [], cell, alpha }: Trace): Series[] {
  const data = x.map((value, i) => [value, y[i], shades[i]])
  return [{ type: 'custom', data, cell, alpha, clip: true, progressive: 0, encode: { x: 0, y: 1, tooltip: 2 } }]
}

function pie({ y, notes, alpha, startAngle = 0 }: Trace, { panel, figure }: Place): Series[] {
  const data = y.map((value, i) => ({
    name: [panel.x.categories?.[i], notes?.[i]].filter(Boolean).join(': '),
    value: value ?? 0,
    itemStyle: { color: figure.palette[i % figure.palette.length], opacity: alpha },
  }))
  const label = { show: data.some(({ name }) => name), fontSize: figure.fontSize, overflow: 'truncate' }
  return [
    {
      type: 'pie',
      data,
      label,
      radius: '68%',
      startAngle,
      clockwise: false,
      minShowLabelAngle: 1,
      stillShowZeroSum: false,
      itemStyle: { borderColor: '#fff', borderWidth: 1 },
    },
  ]
}

const MARKS = { line, area: line, bar: bars, barh: bars, hist: histogram, box: boxes, scatter, hexbin: hexagons, pie }

export const seriesFor = (trace: Trace, place: Place): Series[] =>
  MARKS[trace.kind](trace, place).map((series) => ({ name: trace.name, color: place.color, ...series }))
