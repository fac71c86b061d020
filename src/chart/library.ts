// The chart libraries, which are loaded on first use.

import type * as ECharts from 'echarts'
import { load } from '../packages.ts'
import { textWidth } from './measure.ts'

/** One file, which loads several times faster than the package's modules, and which a page can hold. */
export const echartsPath = (): string => load.resolve('echarts/dist/echarts.min.js')

let loaded: typeof ECharts | undefined

export function echarts(): typeof ECharts {
  if (loaded) return loaded
  const library: typeof ECharts = load(echartsPath())
  const sizeOf = (font = '') => Number(/([\d.]+)px/.exec(font)?.[1] ?? 12)
  library.setPlatformAPI({ measureText: (text, font) => ({ width: textWidth(text, sizeOf(font)) }) })
  loaded = library
  return library
}

export const isCssColor = (text: string): boolean => echarts().color.parse(text) !== undefined
export const colorBetween = (colors: readonly string[], part: number): string => echarts().color.lerp(part, [...colors])

// This face is about as wide as Arial, which a browser is likely to pick for the same SVG.
const FONTS = ['DejaVuSansCondensed.ttf', 'DejaVuSansCondensed-Bold.ttf']
const BEYOND_OUR_FONTS = /[\u0530-\u1dff\u2e80-\uffff]/

export function rasterised(svg: string, zoom: number): Buffer {
  const { Resvg } = load('@resvg/resvg-js') as typeof import('@resvg/resvg-js')
  const font = {
    fontFiles: FONTS.map((name) => load.resolve(`dejavu-fonts-ttf/ttf/${name}`)),
    loadSystemFonts: BEYOND_OUR_FONTS.test(svg),
    defaultFontFamily: 'DejaVu Sans',
    sansSerifFamily: 'DejaVu Sans',
  }
  return new Resvg(svg, { font, fitTo: { mode: 'zoom', value: zoom }, logLevel: 'off' }).render().asPng()
}
