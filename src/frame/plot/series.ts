// Plots that draw rows: lines, areas, bars, pies and scatter plots.

import { colorNamed } from '../../chart/colors.ts'
import { type Axis, extent, type Kind, type Panel, type Trace } from '../../chart/figure.ts'
import { isCssColor } from '../../chart/library.ts'
import { numberFormat } from '../../display/numbers.ts'
import { FLOAT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { joined, sql } from '../../plan/expr.ts'
import { defaultIndex, exprsOf, type Field, type Frame, filterFrame, sliceFrame } from '../../plan/frame.ts'
import { allOf, holds } from '../../plan/functions/logic.ts'
import { toScalar } from '../../plan/infer.ts'
import type { Expr } from '../../plan/nodes.ts'
import { count, fetch } from '../../runtime/look.ts'
import { findColumns } from '../core/labels.ts'
import { axisTypeOf, columnNamed, floatsIn, limitOn, nameOf, numbersOf, splitBy, textsIn } from './columns.ts'
import { colorOf, type PlotOptions } from './options.ts'
import { lineRows, MAX_LINE_ROWS, pointRows } from './thinning.ts'

const MAX_BARS = 2000

/** Piles each trace on those before it. Values above and below zero make a pile each. */
export function stacked(traces: readonly Trace[]): Trace[] {
  const [above, below] = [0, 0].map(() => traces[0]?.y.map(() => 0) ?? [])
  return traces.map((trace) => {
    const isBelow = trace.kind !== 'bar' && trace.kind !== 'barh' && trace.y.some((value) => (value ?? 0) < 0)
    if (isBelow && trace.y.some((value) => (value ?? 0) > 0))
      throw new ValueError(
        `When stacked is True, each column must be either all positive or all negative. Column '${trace.name}' contains both positive and negative values`,
      )
    const base = trace.y.map((value, i) => {
      const pile = isBelow || (value ?? 0) < 0 ? below : above
      const start = pile[i]
      pile[i] += value ?? 0
      return start
    })
    return { ...trace, base }
  })
}

function alongX(frame: Frame, { x, use_index = true }: PlotOptions): readonly Field[] {
  return x !== undefined ? [columnNamed(frame, x, 'x')] : use_index ? frame.index : defaultIndex(frame.rows)
}

const captionOf = (fields: readonly Field[]): string =>
  fields
    .map(({ label }) => nameOf(label))
    .filter(Boolean)
    .join(', ')
const valueAxis = (columns: readonly Field[]): Axis => ({
  type: columns.every(({ expr }) => axisTypeOf(expr) === 'time') ? 'time' : 'value',
})

/** The rows in view, so that thinning spends its detail on them. Few rows stay whole, and their lines run to the edge. */
function inView(frame: Frame, values: Expr, type: Axis['type'], limits: PlotOptions['xlim']): Frame {
  if (!limits || type === 'category' || count(frame.rows.relation) <= MAX_LINE_ROWS) return frame
  const [low = -Number.MAX_VALUE, high = Number.MAX_VALUE] = limits.map((value) => limitOn(type, value))
  return filterFrame(frame, allOf([holds(values, '>=', low), holds(values, '<=', high)]))
}

export function linePanel(frame: Frame, columns: readonly Field[], kind: Kind, options: PlotOptions): Panel {
  const levels = alongX(frame, options)
  const type = levels.length === 1 ? axisTypeOf(levels[0].expr) : 'category'
  const xs = type === 'category' ? exprsOf(levels) : [numbersOf(frame, levels[0].expr)]
  const ys = columns.map(({ expr }) => numbersOf(frame, expr))
  const piles = (options.stacked ?? kind === 'area') && !options.subplots
  const height = sql(FLOAT64, false)`${joined(
    ys.map((y) => sql(FLOAT64, false)`abs(ifNull(${y}, 0))`),
    ' + ',
  )}`
  const followsX = type !== 'category' && frame.rows.order[0]?.expr === levels[0].expr
  const { vectors, own } = lineRows(
    inView(frame, xs[0], type, options.xlim),
    [...xs, ...ys],
    piles ? [height] : ys,
    followsX ? xs[0] : undefined,
  )
  const categories = type === 'category' ? textsIn(vectors.slice(0, xs.length)) : undefined
  const x = categories ? [...categories.keys()] : floatsIn(vectors[0])
  const traces = columns.map(({ label }, i): Trace => {
    const y = floatsIn(vectors[xs.length + i])
    const rows = own?.[piles ? 0 : i] ?? [...y.keys()]
    return {
      kind,
      name: nameOf(label),
      x: rows.map((row) => x[row]),
      y: rows.map((row) => (kind === 'area' ? (y[row] ?? 0) : y[row])),
    }
  })
  return {
    x: { type, categories, label: captionOf(levels) },
    y: valueAxis(columns),
    traces: piles ? stacked(traces) : traces,
  }
}

export function barPanel(frame: Frame, columns: readonly Field[], kind: Kind, options: PlotOptions): Panel {
  const top = sliceFrame(frame, 0, MAX_BARS + 1)
  const levels = alongX(top, options)
  const { vectors, length } = fetch(top.rows, [
    ...exprsOf(levels),
    ...columns.map(({ expr }) => numbersOf(frame, expr)),
  ])
  if (length > MAX_BARS)
    throw new ValueError(
      `A ${kind} plot shows at most ${MAX_BARS} rows. Reduce them first, as with groupby(), value_counts() or nlargest(), or use hist.`,
    )
  const categories = textsIn(vectors.slice(0, levels.length))
  const traces = columns.map(
    ({ label }, i): Trace => ({
      kind,
      name: nameOf(label),
      x: [...categories.keys()],
      y: floatsIn(vectors[levels.length + i]),
      width: options.width,
    }),
  )
  return {
    x: { type: 'category', categories, label: captionOf(levels) },
    y: { type: 'value' },
    isTurned: kind === 'barh',
    traces: options.stacked && !options.subplots ? stacked(traces) : traces,
  }
}

export function piePanel(frame: Frame, columns: readonly Field[], _: Kind, options: PlotOptions): Panel {
  const panel = barPanel(frame, columns, 'pie', options)
  const { autopct, labels, startangle } = options
  const own = panel.x.categories ?? []
  const categories =
    labels === undefined
      ? own
      : labels === null
        ? own.map(() => '')
        : Array.from(labels, (label) => nameOf(toScalar(label)))
  if (categories.length !== own.length) throw new ValueError(`labels must have ${own.length} names, one for each slice`)
  const traces = panel.traces.map((trace) => {
    if (trace.y.some((value) => (value ?? 0) < 0)) throw new ValueError("pie plot doesn't allow negative values")
    const total = trace.y.reduce((sum: number, value) => sum + (value ?? 0), 0)
    return {
      ...trace,
      startAngle: startangle,
      notes: autopct ? trace.y.map((value) => numberFormat(autopct)((100 * (value ?? 0)) / (total || 1))) : undefined,
    }
  })
  return { ...panel, x: { ...panel.x, categories }, traces }
}

/** matplotlib sizes a point by its area. */
const diameter = (area: number | null): number => Math.sqrt(Math.max(area ?? 0, 0)) * (100 / 72)

const MAX_DIAMETER = 150

/** Where one point would hide the plot, all shrink in proportion, down to a dot that can still be seen. */
function diameters(areas: readonly (number | null)[]): number[] {
  const sizes = areas.map(diameter)
  const [, largest] = extent(sizes)
  return largest > MAX_DIAMETER ? sizes.map((size) => size && Math.max((size * MAX_DIAMETER) / 2 / largest, 3)) : sizes
}

/** A column's place along an axis of a scatter plot, and the same on the scale that is drawn. */
function placed(frame: Frame, field: Field, isLog: boolean | undefined): { axis: Axis; values: Expr; drawn: Expr } {
  const type = axisTypeOf(field.expr)
  const split = type === 'category' ? splitBy(frame, field) : undefined
  const values = split?.code ?? numbersOf(frame, field.expr)
  const drawn = isLog ? sql(FLOAT64, true)`if(${values} > 0, log(${values}), NULL)` : values
  return { axis: { type, categories: split?.names, label: nameOf(field.label) }, values, drawn }
}

export function scatterPanel(frame: Frame, { x, y, s, c, logx, logy, loglog, xlim, ylim }: PlotOptions): Panel {
  if (x === undefined || y === undefined) throw new ValueError('scatter requires an x and y column')
  const across = placed(frame, columnNamed(frame, x, 'x'), logx || loglog)
  const up = placed(frame, columnNamed(frame, y, 'y'), logy || loglog)
  const isColumn = c !== undefined && (findColumns(frame, toScalar(c)).length > 0 || !colorNamed(c, isCssColor))
  const tint = isColumn ? placed(frame, columnNamed(frame, c, 'c'), false) : undefined
  const areas = typeof s === 'string' ? numbersOf(frame, columnNamed(frame, s, 's').expr) : undefined
  const exprs = [across.values, up.values, tint?.values ?? up.values, areas ?? up.values]
  const [xs, ys, tints, sizes] = pointRows(
    inView(inView(frame, across.values, across.axis.type, xlim), up.values, up.axis.type, ylim),
    exprs,
    across.drawn,
    up.drawn,
    tint?.values,
  ).map(floatsIn)
  const widths = areas && diameters(sizes)
  const trace = (name: string, rows: readonly number[]): Trace => ({
    kind: 'scatter',
    name,
    x: rows.map((row) => xs[row]),
    y: rows.map((row) => ys[row]),
    sizes: widths ? rows.map((row) => widths[row]) : diameter(Number(s ?? 20)),
  })
  const all = [...xs.keys()]
  const groups = tint?.axis.categories
  const traces = groups
    ? [...groups, 'NaN']
        .map((name, i) =>
          trace(
            name,
            all.filter((row) => (tints[row] ?? groups.length) === i),
          ),
        )
        .filter(({ x }) => x.length > 0)
    : [{ ...trace('', all), shades: tint && tints, color: c === undefined || tint ? undefined : colorOf(c) }]
  return { x: across.axis, y: up.axis, traces }
}
