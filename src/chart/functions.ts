// What an ECharts option needs and JSON cannot hold.
import type { CustomSeriesRenderItemAPI } from 'echarts'
import type { Drawing } from './layout.ts'

interface NumberAxis {
  notation?: 'plain' | 'compact'
  axisLabel: object
  axisPointer: object
}

/** A page runs this function's own text, so it must use nothing from outside, nor name a function in a variable. */
export function withFunctions(option: Drawing['option']): Drawing['option'] {
  for (const axis of [...option.xAxis, ...option.yAxis] as NumberAxis[]) {
    if (!axis.notation) continue
    const short =
      axis.notation === 'compact' && new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 6 })
    Object.assign(axis.axisLabel, { formatter: short ? short.format : String })
    axis.axisPointer = {
      label: {
        formatter({ value }: { value: number }) {
          return String(value)
        },
      },
    }
  }
  for (const series of option.series as { cell?: [number, number]; alpha?: number }[]) {
    const { cell, alpha = 1 } = series
    if (!cell) continue
    Object.assign(series, {
      renderItem(_: unknown, api: CustomSeriesRenderItemAPI) {
        const points = [0, 1, 2, 3, 4, 5].map((corner) =>
          api.coord([
            Number(api.value(0)) + (cell[0] * Math.sin((corner * Math.PI) / 3)) / Math.sqrt(3),
            Number(api.value(1)) + (cell[1] * Math.cos((corner * Math.PI) / 3)) / 3,
          ]),
        )
        const fill = api.visual('color')
        return { type: 'polygon', shape: { points }, style: { fill, stroke: fill, lineWidth: 0.5, opacity: alpha } }
      },
    })
  }
  return option
}
