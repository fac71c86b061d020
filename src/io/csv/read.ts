// A delimited or fixed-width text file as a frame.
import type { StableFile } from '../../engine/files.ts'
import { deferred } from '../../plan/expr.ts'
import { type Frame, frameOver } from '../../plan/frame.ts'
import { inKeyOrder } from '../../plan/relation.ts'
import { tuning } from '../../plan/tuning.ts'
import { position } from '../../plan/window.ts'
import type { TextOptions } from './options.ts'
import { expectToParse, type TextField } from './parse.ts'
import { type Plan, plan, SAMPLE_ROWS } from './plan.ts'
import { TextTable } from './table.ts'
import type { Spelling } from './values.ts'

const NO_VALUES: Spelling = { missing: [''], trues: [], falses: [], decimal: '.' }

function tableOf({ layout, spellings, sample, body }: Plan, options: TextOptions): TextTable {
  const fields = [...layout.index, ...layout.columns].map((placed, i): TextField => {
    const spelling = spellings.get(placed.position) as Spelling
    const need = options.need(placed, i < layout.index.length)
    return {
      position: placed.position,
      spelling: need === 'raw' ? { ...spelling, missing: [] } : spelling,
      keepsText: need !== 'typed',
      timeFormat: need === 'both' && tuning.optimise ? options.timeFormat(placed, sample(placed.position)) : undefined,
      isText: need === 'raw' || need === 'text',
    }
  })
  const unnamed = layout.unnamed.map(
    (position): TextField => ({ position, spelling: NO_VALUES, keepsText: false, isText: false, mustBeEmpty: true }),
  )
  return new TextTable(options.description, body, [...fields, ...unnamed])
}

function frameOf({ layout, spellings, body }: Plan, options: TextOptions, table: TextTable, start = 0): Frame {
  const rows = inKeyOrder(table.relation)
  const isContinental = body.dialect.sep === ';' || [...spellings.values()].some(({ decimal }) => decimal === ',')
  const fields = [...layout.index, ...layout.columns].map((placed, i) => {
    const text = () => deferred(() => table.text(i))
    const typed = (masked: boolean) => table.typed(i, masked)
    const isIndex = i < layout.index.length
    const converted = options.convert({ ...placed, rows, isIndex, isContinental, raw: text, text, typed })
    return { label: placed.label, expr: converted ?? deferred(() => typed(options.masked)) }
  })
  const index = fields.splice(0, layout.index.length)
  const numbered = [{ label: null, expr: position(rows, start), range: true }]
  return { ...frameOver(rows, fields, index.length > 0 ? index : numbered), header: layout.header }
}

/** Asks about each row once, since a test may be random, and a row may be read several times. */
function withFirmSkips(options: TextOptions): TextOptions {
  const { skiprows } = options
  if (typeof skiprows === 'number') return options
  const [UNASKED, KEPT, SKIPPED] = [0, 1, 2]
  let answers = new Uint8Array(SAMPLE_ROWS)
  const firm = (row: number) => {
    if (row >= answers.length) answers = Buffer.concat([answers], 2 * row)
    if (answers[row] === UNASKED) answers[row] = skiprows(row) ? SKIPPED : KEPT
    return answers[row] === SKIPPED
  }
  return { ...options, skiprows: firm }
}

export function readText(file: StableFile, options: TextOptions): Frame {
  if (options.nrows === undefined) expectToParse(file)
  const planned = plan(file, withFirmSkips(options))
  const table = tableOf(planned, options)
  // The user's callbacks run now, while what they close over is as it was.
  if (typeof options.skiprows === 'function' || typeof options.badLines === 'function') table.read()
  return frameOf(planned, options, table)
}

/** The file in frames of `size` rows, each typed by itself. */
export function readTextChunks(file: StableFile, options: TextOptions, size: number): IterableIterator<Frame> {
  const planned = plan(file, withFirmSkips(options))
  function* chunks(): Generator<Frame> {
    const { nrows = Number.POSITIVE_INFINITY } = planned.body
    let { first } = planned.body
    for (let start = 0; start === 0 || start < nrows; start += size) {
      const chunk = { ...planned, body: { ...planned.body, first, nrows: Math.min(size, nrows - start) } }
      const table = tableOf(chunk, options)
      const { rowCount, next } = table.read()
      if (rowCount > 0 || start === 0) yield frameOf(chunk, options, table, start)
      if (rowCount < size) return
      first = next
    }
  }
  return chunks()
}
