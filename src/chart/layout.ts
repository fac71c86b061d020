// A figure as one ECharts option: sizes, axes, titles and the legend.

import { type Axis, extent, type Figure, type Panel, valuesOf } from './figure.ts'
import { seriesFor } from './marks.ts'
import { textWidth } from './measure.ts'

interface Area {
  readonly left: number
  readonly top: number
  readonly width: number
  readonly height: number
}

export interface Drawing {
  readonly width: number
  readonly height: number
  /** Plain JSON, so that a page can hold it. */
  readonly option: Record<string, unknown> & { xAxis: object[]; yAxis: object[]; series: object[] }
}

const MARGIN = 14
const TITLE_HEIGHT = 34
const LEGEND_ROW = 22
const MAX_LEGEND_ENTRIES = 60
const MAX_NAME_WIDTH = 220
const SCALE_WIDTH = 90
const INK = '#333'

const DATES = {
  year: '{yyyy}',
  month: '{MMM}\n{yyyy}',
  day: '{MMM} {d}\n{yyyy}',
  hour: '{HH}:{mm}\n{MMM} {d}',
  minute: '{HH}:{mm}',
  second: '{HH}:{mm}:{ss}',
  millisecond: '{mm}:{ss}.{SSS}',
}

const DAY_MS = 86_400_000

/** A tick is named after the largest unit that starts there, which says too little on a short axis. */
function datesFor(span: number): typeof DATES {
  if (span < 2 * DAY_MS) return { ...DATES, year: DATES.hour, month: DATES.hour, day: DATES.hour }
  if (span < 150 * DAY_MS) return { ...DATES, year: DATES.day, month: DATES.day }
  return span < 1500 * DAY_MS ? { ...DATES, year: DATES.month } : DATES
}

/** How wide the longest of some texts is drawn. */
const widthOf = (texts: readonly string[], fontSize: number): number =>
  Math.min(extent([0, ...texts.map((text) => textWidth(text, fontSize))])[1], MAX_NAME_WIDTH)

/** Bars get room for every name. Of numbers and dates, some can be left out. */
function naturalSize({ panels, across, fontSize }: Figure): [number, number] {
  const down = Math.ceil(panels.length / across)
  const [{ x, isTurned, traces }] = panels
  const most = panels.length > 1 || x.categories?.every((name) => /^[-+\d:. ]+$/.test(name)) ? 1100 : 5000
  const needed =
    traces[0]?.kind === 'line' || traces[0]?.kind === 'area'
      ? 0
      : Math.min((x.categories?.length ?? 0) * (fontSize + 6) + 110, most)
  const isPie = traces[0]?.kind === 'pie'
  const width = Math.max(across === 1 ? 760 : 380, isTurned || isPie ? 0 : needed)
  const height = Math.max(down === 1 ? 470 : isPie || across > 1 ? 290 : 190, isTurned ? needed : 0)
  return [width * across, height * down]
}

function categoryLabels(
  { categories = [] }: Axis,
  { fontSize, rotation }: Figure,
  room: number,
  isAcross: boolean,
  isEach: boolean,
) {
  const slot = room / Math.max(categories.length, 1)
  const fitsAll = slot >= fontSize + 1
  const isCrowded = isAcross && (isEach || fitsAll) && widthOf(categories, fontSize) + 6 > slot
  const rotate = isAcross ? (rotation ?? (isCrowded ? (slot > 1.6 * fontSize ? 45 : 90) : 0)) : rotation
  return {
    interval: fitsAll ? 0 : 'auto',
    hideOverlap: false,
    rotate,
    width: MAX_NAME_WIDTH,
    overflow: 'truncate',
    ellipsis: '…',
  }
}

/** For `withFunctions`. Years take no comma, and millions are written short unless that would hide their differences. */
function notationOf(type: Axis['type'], [low, high]: readonly number[]): 'plain' | 'compact' | undefined {
  const largest = Math.max(-low, high)
  if (type === 'value' && largest < 10_000) return 'plain'
  return (type === 'value' || type === 'log') && largest >= 1e6 && largest < 1e15 && high - low > largest / 100
    ? 'compact'
    : undefined
}

function axisFor(axis: Axis, figure: Figure, panel: Panel, area: Area, role: 'x' | 'y') {
  const { type, label, categories, min, max } = axis
  const isAcross = (role === 'x') !== Boolean(panel.isTurned)
  const kind = panel.traces[0]?.kind ?? 'line'
  const isLine = kind === 'line' || kind === 'area'
  const [low, high] = extent(panel.traces.flatMap((trace) => valuesOf(trace, role)))
  const hugsData =
    (kind === 'hexbin' || (role === 'x' && type !== 'category' && (isLine || kind === 'hist'))) && low < high
  const labels =
    type === 'category'
      ? categoryLabels(axis, figure, isAcross ? area.width - 70 : area.height - 50, isAcross, !isLine)
      : {
          rotate: role === 'x' ? figure.rotation : undefined,
          formatter: type === 'time' ? datesFor((max ?? high) - (min ?? low)) : undefined,
        }
  // The ends of the data are seldom round numbers.
  const isRound = (end: number) => Number.isInteger(end / 10 ** Math.floor(Math.log10(high - low) - 0.5))
  const ends =
    hugsData && type !== 'time' ? { showMinLabel: isRound(min ?? low), showMaxLabel: isRound(max ?? high) } : {}
  const isWhole = panel.traces.every((trace) =>
    (role === 'x' ? trace.x : trace.y).every((value) => Number.isInteger(value ?? 0)),
  )
  return {
    type,
    data: categories,
    name: label,
    nameLocation: 'middle',
    nameGap: isAcross ? 28 : 36,
    nameTextStyle: { color: INK, fontSize: figure.fontSize + 1 },
    min: min ?? (hugsData ? low : undefined),
    max: max ?? (hugsData ? high : undefined),
    scale: role === 'x' || ['line', 'scatter', 'hexbin', 'box'].includes(kind),
    minInterval: type === 'value' && isWhole && kind !== 'box' ? 1 : undefined,
    boundaryGap: type === 'category' ? !isLine : undefined,
    splitNumber: isAcross ? Math.max(Math.round(area.width / 130), 2) : Math.max(Math.round(area.height / 85), 2),
    axisLabel: { color: INK, fontSize: figure.fontSize, hideOverlap: true, ...labels, ...ends },
    axisLine: { show: true, onZero: false, lineStyle: { color: '#888' } },
    axisTick: { show: true, alignWithLabel: true },
    splitLine: { show: figure.grid && type !== 'category', lineStyle: { color: '#e8e8e8' } },
    notation: notationOf(type, [kind === 'bar' || kind === 'barh' ? Math.min(low, 0) : low, high]),
  }
}

function legendFor({ legend, panels, fontSize }: Figure, height: number) {
  const hasOwnLabels = (kind: string) => kind === 'pie' || kind === 'box'
  const named = panels.flatMap(({ traces, title }) =>
    traces.filter(({ name, kind }) => name && name !== title && !hasOwnLabels(kind)),
  )
  const names = legend ? [...new Set(named.map(({ name }) => name))].slice(0, MAX_LEGEND_ENTRIES) : []
  const columns = Math.ceil(names.length / Math.max(Math.floor(height / LEGEND_ROW), 1))
  const textStyle = { color: INK, fontSize, width: widthOf(names, fontSize) + 12, overflow: 'truncate', ellipsis: '…' }
  const icon = (name: string) =>
    named.find((trace) => trace.name === name)?.kind === 'scatter' ? 'circle' : 'roundRect'
  const data = names.map((name) => ({ name, icon: icon(name) }))
  return {
    width: columns * (textStyle.width + 32),
    option: {
      show: names.length > 0,
      data,
      orient: 'vertical',
      height,
      itemWidth: 14,
      itemHeight: 10,
      itemGap: 8,
      textStyle,
    },
  }
}

export function drawingOf(figure: Figure): Drawing {
  const { panels, across, palette, scale, fontSize } = figure
  const top = MARGIN + (figure.title ? TITLE_HEIGHT : 0)
  const [wanted, height] = figure.size ?? naturalSize(figure)
  const legend = legendFor(figure, height - top - MARGIN)
  const side = legend.width + (scale?.isShown ? SCALE_WIDTH : 0)
  const width = Math.ceil(figure.size ? wanted : wanted + side)
  const cell = {
    width: (width - Math.min(side, width / 2) - MARGIN) / across,
    height: (height - top) / Math.ceil(panels.length / across),
  }
  const heading = (text: string, size: number, middle: number, at: number, room: number) => ({
    text,
    left: middle,
    top: at,
    padding: 0,
    textAlign: 'center',
    textStyle: { color: INK, fontSize: size, width: room, overflow: 'truncate', ellipsis: '…' },
  })
  const [title, grid, xAxis, yAxis, series]: object[][] = [[], [], [], [], []]
  if (figure.title) title.push(heading(figure.title, fontSize + 5, width / 2, MARGIN, width - 2 * MARGIN))
  const names = [...new Set(panels.flatMap(({ traces }) => traces.map(({ name }) => name)))]
  const shaded: number[] = []

  for (const [i, panel] of panels.entries()) {
    const [left, cellTop] = [MARGIN + (i % across) * cell.width, top + Math.floor(i / across) * cell.height]
    const inset = panel.title ? fontSize + 12 : 0
    const area = { left, top: cellTop + inset, width: cell.width - MARGIN, height: cell.height - inset - MARGIN }
    if (panel.title) title.push(heading(panel.title, fontSize + 1, left + area.width / 2, cellTop, area.width))
    const isPie = panel.traces[0]?.kind === 'pie'
    const [bases, values] = panel.isTurned ? [yAxis, xAxis] : [xAxis, yAxis]
    const [baseKey, valueKey] = panel.isTurned ? ['yAxisIndex', 'xAxisIndex'] : ['xAxisIndex', 'yAxisIndex']
    const [gridIndex, valueIndex] = [grid.length, values.length]
    if (!isPie) {
      // Labels that need more room than this push the plot inwards.
      const plot = { left: left + 58, top: area.top + 6, width: area.width - 66, height: area.height - 30 }
      grid.push({ ...plot, outerBounds: area, outerBoundsContain: 'all' })
      bases.push({ ...axisFor(panel.x, figure, panel, area, 'x'), gridIndex })
      values.push({ ...axisFor(panel.y, figure, panel, area, 'y'), gridIndex })
      const secondary = panel.traces.filter(({ isSecondary }) => isSecondary)
      if (secondary.length > 0)
        values.push({
          ...axisFor({ type: panel.y.type }, { ...figure, grid: false }, { ...panel, traces: secondary }, area, 'y'),
          gridIndex,
        })
    }
    for (const [at, trace] of panel.traces.entries()) {
      const color = trace.color ?? palette[names.indexOf(trace.name) % palette.length]
      const where = isPie ? area : { [baseKey]: gridIndex, [valueKey]: valueIndex + Number(trace.isSecondary ?? false) }
      if (trace.shades) shaded.push(series.length)
      series.push(...seriesFor(trace, { figure, panel, color, at }).map((marks) => ({ ...marks, ...where })))
    }
  }

  const [min, max] = extent(panels.flatMap(({ traces }) => traces.flatMap(({ shades = [] }) => shades)))
  const short = (value: number) => String(Number(value.toPrecision(4)))
  const visualMap = scale &&
    min <= max && {
      min,
      max,
      show: scale.isShown,
      dimension: 2,
      seriesIndex: shaded,
      inRange: { color: scale.colors },
      text: [`${scale.label}\n${short(max)}`, short(min)],
      textStyle: { color: INK, fontSize, width: SCALE_WIDTH, overflow: 'truncate' },
      right: legend.width + MARGIN,
      top: 'middle',
      itemWidth: 14,
      itemHeight: height / 2,
    }
  const option = {
    animation: false,
    useUTC: true,
    backgroundColor: '#fff',
    textStyle: { fontFamily: 'sans-serif' },
    legend: { ...legend.option, left: width - Math.min(legend.width, width / 2) - MARGIN / 2, top },
    title,
    grid,
    xAxis,
    yAxis,
    series,
    visualMap: visualMap || undefined,
  }
  return { width, height, option }
}
