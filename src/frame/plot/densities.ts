// Plots of where values lie thick. The engine counts them in cells, and only the cells are fetched.
import type { Panel, Trace } from '../../chart/figure.ts'
import { BOOL, FLOAT64 } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { aggregate, literal, sql } from '../../plan/expr.ts'
import type { Field, Frame } from '../../plan/frame.ts'
import { AGGREGATES, type AggregateName, rowCount } from '../../plan/functions/aggregates.ts'
import { allOf, choose, holds, isPresent } from '../../plan/functions/logic.ts'
import type { Expr } from '../../plan/nodes.ts'
import { filter } from '../../plan/relation.ts'
import { repr } from '../../plan/scalars.ts'
import { ordinal } from '../../plan/window.ts'
import { reduce } from '../../runtime/look.ts'
import { reductionMethods } from '../text/numpy/reductions.ts'
import { axisTypeOf, columnNamed, nameOf, numbersOf } from './columns.ts'
import type { PlotOptions } from './options.ts'
import { extents, perCell } from './thinning.ts'

const MAX_PLACES = 10_000
// Cells this narrow move a curve by less than a thousandth of its height.
const CELLS_IN_BANDWIDTH = 20
const MAX_CELLS = 20_000
const MAX_GRID = 300
const REDUCTIONS = ['mean', 'sum', 'min', 'max', 'median']

const float = sql(FLOAT64)

function bandwidthFactor(method: PlotOptions['bw_method'] = 'scott', count: number): number {
  if (method === 'scott') return count ** -0.2
  if (method === 'silverman') return (count * 0.75) ** -0.2
  if (typeof method === 'number' && method > 0 && Number.isFinite(method)) return method
  throw new ValueError(`bw_method must be 'scott', 'silverman' or a number above 0, not ${repr(method)}`)
}

/** By default a curve reaches half the range of the values beyond each end. */
function placesOf(ind: PlotOptions['ind'] = 1000, low: number, high: number): number[] {
  const given = typeof ind === 'number' ? undefined : Array.from(ind, Number)
  const length = given?.length ?? Number(ind)
  if (!Number.isInteger(length) || length < 2 || length > MAX_PLACES || given?.some((at) => !Number.isFinite(at)))
    throw new ValueError(`ind must be a count from 2 to ${MAX_PLACES}, or that many numbers`)
  return given ?? Array.from({ length }, (_, i) => low + (high - low) * ((2 * i) / (length - 1) - 0.5))
}

function curveOf(frame: Frame, { label, expr }: Field, { bw_method, ind }: PlotOptions): Trace {
  const values = numbersOf(frame, expr)
  const relation = filter(frame.rows.relation, isPresent(values))
  const summaries = (['count', 'std', 'min', 'max'] as const).map((name) =>
    AGGREGATES[name](values, { ordinal: () => ordinal(frame.rows) }),
  )
  const [count, deviation, low, high] = reduce(relation, summaries).map(Number)
  if (!(low < high)) throw new ValueError(`A density needs at least two different values, and ${repr(label)} has fewer`)
  const bandwidth = deviation * bandwidthFactor(bw_method, count)
  const x = placesOf(ind, low, high)
  const step = Math.max(bandwidth / CELLS_IN_BANDWIDTH, (high - low) / MAX_CELLS)
  const [sizes, centres] = perCell(
    relation,
    [float`floor((${values} - ${low}) / ${step})`],
    [rowCount(), aggregate('avg', [values], FLOAT64, values.nullable)],
  ) as number[][]
  const mass = (at: number) =>
    centres.reduce((sum, centre, i) => sum + sizes[i] * Math.exp(-0.5 * ((at - centre) / bandwidth) ** 2), 0)
  const scale = count * bandwidth * Math.sqrt(2 * Math.PI)
  return { kind: 'line', name: nameOf(label), x, y: x.map((at) => mass(at) / scale) }
}

/** A Gaussian kernel density estimate of each column. */
export function densityPanel(frame: Frame, columns: readonly Field[], options: PlotOptions): Panel {
  return {
    x: { type: columns.every(({ expr }) => axisTypeOf(expr) === 'time') ? 'time' : 'value' },
    y: { type: 'value', label: 'Density' },
    traces: columns.map((column) => curveOf(frame, column, options)),
  }
}

function gridOf({ gridsize = 100 }: PlotOptions): readonly number[] {
  const grid = typeof gridsize === 'number' ? [gridsize, Math.max(Math.floor(gridsize / Math.sqrt(3)), 1)] : gridsize
  if (grid.length === 2 && grid.every((count) => Number.isInteger(count) && count >= 1 && count <= MAX_GRID))
    return grid
  throw new ValueError(`gridsize must be one or two whole numbers from 1 to ${MAX_GRID}`)
}

function shadeOf(frame: Frame, values: Expr | undefined, { reduce_C_function: given }: PlotOptions): Expr {
  if (!values && given !== undefined) throw new ValueError('reduce_C_function needs a column as C')
  if (!values) return rowCount()
  const name = typeof given === 'function' ? reductionMethods.get(given)?.[0] : (given ?? 'mean')
  if (!name || !REDUCTIONS.includes(name))
    throw new ValueError(`reduce_C_function must be one of ${REDUCTIONS.join(', ')}, by name or from np`)
  return AGGREGATES[name as AggregateName](values, { ordinal: () => ordinal(frame.rows), grouped: true })
}

/** matplotlib's hexagons: each row goes to the nearer of two lattices, the second half a step from the first. */
export function hexbinPanel(frame: Frame, options: PlotOptions): Panel {
  const { x, y, C, mincnt = 1 } = options
  if (x === undefined || y === undefined) throw new ValueError('hexbin requires an x and y column')
  const fields = Object.entries({ x, y, ...(C !== undefined && { C }) }).map(([keyword, key]) => {
    const field = columnNamed(frame, key, keyword)
    if (axisTypeOf(field.expr) === 'category') throw new ValueError(`hexbin requires ${keyword} column to be numeric`)
    return field
  })
  const values = fields.map(({ expr }) => numbersOf(frame, expr))
  const relation = filter(frame.rows.relation, allOf(values.map(isPresent)))
  const grid = gridOf(options)
  const [across, up] = extents(relation, values.slice(0, 2)).map(([least, most], i) => {
    const padding = most > least ? 1e-9 * (most - least) : 0.5
    const [start, step] = Number.isNaN(least) ? [0, 1] : [least - padding, (most - least + 2 * padding) / grid[i]]
    const at = float`(${values[i]} - ${literal(start, FLOAT64)}) / ${literal(step, FLOAT64)}`
    return { start, step, at, lattices: [float`round(${at})`, float`floor(${at}) + 0.5`] }
  })
  const [first, second] = [0, 1].map(
    (i) => float`pow(${across.at} - ${across.lattices[i]}, 2) + 3 * pow(${up.at} - ${up.lattices[i]}, 2)`,
  )
  const isFirst = sql(BOOL)`${first} < ${second}`
  const cells = [across, up].map(({ lattices }) => choose(isFirst, lattices[0], lattices[1]))
  const [columns, rows, shades] = perCell(
    relation,
    cells,
    [...cells.map((cell) => aggregate('any', [cell], FLOAT64, cell.nullable)), shadeOf(frame, values[2], options)],
    holds(rowCount(), '>=', mincnt),
  ) as number[][]
  const axis = ({ label, expr }: Field) => ({ type: axisTypeOf(expr), label: nameOf(label) })
  const trace: Trace = {
    kind: 'hexbin',
    name: '',
    x: columns.map((column) => across.start + column * across.step),
    y: rows.map((row) => up.start + row * up.step),
    shades,
    cell: [across.step, up.step],
  }
  return { x: axis(fields[0]), y: axis(fields[1]), traces: [trace] }
}
