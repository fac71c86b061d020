// Draws docs/performance.svg from the last run of the headline, everyday and exploring suites.
import { readFileSync, writeFileSync } from 'node:fs'

const read = (suite) =>
  JSON.parse(readFileSync(new URL(`../.cache/bench/${suite}-plain.json`, import.meta.url), 'utf8'))
const records = ['headline', 'everyday', 'exploring'].flatMap(read)

const [LEFT, WIDTH, TOP, ROW] = [200, 520, 56, 20]
const [LEAST, MOST] = [1 / 8, 128]
const x = (ratio) =>
  Math.round(LEFT + (WIDTH * Math.log(Math.min(Math.max(ratio, LEAST), MOST) / LEAST)) / Math.log(MOST / LEAST))
const bottom = TOP + records.length * ROW

const SERIES = [
  { label: 'against pandas', colour: '#1f77b4', peers: ['pandas'] },
  { label: 'against the faster of DuckDB and Polars', colour: '#d95f02', peers: ['duckdb', 'polars'] },
]

const text = (left, top, content, anchor = 'start') =>
  `<text x="${left}" y="${top}" text-anchor="${anchor}">${content}</text>`
const dot = (left, top, colour) => `<circle cx="${left}" cy="${top}" r="5" fill="${colour}"/>`

const grid = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64].flatMap((ratio) => [
  `<path d="M${x(ratio)} ${TOP - 10}V${bottom}" stroke="${ratio === 1 ? '#333' : '#ddd'}"/>`,
  text(x(ratio), bottom + 16, `${ratio}×`, 'middle'),
])
const legend = SERIES.flatMap(({ label, colour }, i) => [
  dot(LEFT + 150 * i, 34, colour),
  text(LEFT + 150 * i + 10, 38, label),
])
const rows = records.flatMap(({ name, measured }, i) => {
  const speedup = (peers) =>
    Math.min(...peers.map((peer) => measured[peer]?.seconds ?? Number.POSITIVE_INFINITY)) / measured.clickframe.seconds
  const top = TOP + i * ROW
  return [
    text(LEFT - 10, top + 4, name, 'end'),
    ...SERIES.map(({ colour, peers }) => dot(x(speedup(peers)), top, colour)),
  ]
})

writeFileSync(
  new URL('../docs/performance.svg', import.meta.url),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${LEFT + WIDTH + 20}" height="${bottom + 26}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
${[text(LEFT - 5, 16, 'How many times faster clickframe is, on 10M rows of Parquet'), ...grid, ...legend, ...rows].join('\n')}
</svg>
`,
)
