// A figure as SVG, or as a page.

import { readFileSync } from 'node:fs'
import type { Figure } from './figure.ts'
import { withFunctions } from './functions.ts'
import { type Drawing, drawingOf } from './layout.ts'
import { echarts, echartsPath } from './library.ts'

// XML has no way to write these.
const NOT_XML = /[^\P{Cc}\n\t]|\p{Cs}|[\ufffe\uffff]/gu

function svgFrom({ width, height, option }: Drawing): string {
  const chart = echarts().init(null, null, { renderer: 'svg', ssr: true, width, height, locale: 'EN' })
  try {
    chart.setOption(withFunctions(option))
    return chart.renderToSVGString().replace(NOT_XML, '\ufffd')
  } finally {
    chart.dispose()
  }
}

export const svgOf = (figure: Figure): string => svgFrom(drawingOf(figure))

/** One file that needs no network. It shows the picture at once, and adds tooltips where scripts may run. */
export function pageOf(figure: Figure): string {
  const drawing = drawingOf(figure)
  const { width, height, option } = drawing
  const followsX = figure.panels.every(({ traces }) => traces.every(({ kind }) => kind === 'line' || kind === 'area'))
  // Rich text is drawn, never parsed as HTML.
  const tooltip = { renderMode: 'richText', trigger: followsX ? 'axis' : 'item' }
  const data = JSON.stringify({ ...option, tooltip }).replaceAll('<', '\\u003c')
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${echarts().format.encodeHTML(figure.title ?? 'Chart')}</title>
<div id="chart" style="width:${width}px;height:${height}px;margin:auto">${svgFrom(drawing)}</div>
<script type="application/json" id="option">${data}</script>
<script>${readFileSync(echartsPath(), 'utf8')}</script>
<script>
const place = document.getElementById('chart')
const option = (${withFunctions})(JSON.parse(document.getElementById('option').textContent))
place.replaceChildren()
echarts.init(place, null, { renderer: 'svg', locale: 'EN' }).setOption(option)
</script>
</html>
`
}
