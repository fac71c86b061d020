import type { StableFile } from '../../engine/files.ts'
import { EmptyDataError } from '../../plan/errors.ts'
import { readHead } from './records.ts'
import type { Dialect } from './tokenizer.ts'

/** A column's first character and the one after its last. Null is the edge of the line. */
export type Span = readonly [start: number | null, stop: number | null]

/** Columns are the stretches in which any of the lines has something. */
function findSpans(lines: readonly string[], padding: string): Span[] {
  if (lines.length === 0) throw new EmptyDataError('No rows from which to infer column width')
  const used: string[] = []
  for (const line of lines) {
    for (const [i, character] of [...line].entries())
      used[i] = used[i] === 'x' || !padding.includes(character) ? 'x' : ' '
  }
  const runs = [...used.join('').matchAll(/x+/g)]
  // The outer columns run to the edges, so that a later, longer value is not cut.
  return runs.map(({ index, 0: run }, i) => [i === 0 ? 0 : index, i + 1 < runs.length ? index + run.length : null])
}

/** The dialect that cuts each line at the given places, or at those that its first lines show. */
export function fixedWidth(
  file: StableFile,
  lines: Dialect,
  skiprows: number | ((row: number) => boolean),
  { spans, padding, inferRows }: { spans?: readonly Span[]; padding: string; inferRows: number },
): Dialect {
  const skips = typeof skiprows === 'number' ? (row: number) => row < skiprows : skiprows
  const cuts =
    spans ??
    findSpans(
      readHead(file, lines, skips, inferRows, inferRows).map(({ fields }) => fields[0]),
      padding,
    )
  const strip = (field: string): string => {
    let [start, stop] = [0, field.length]
    while (start < stop && padding.includes(field[start])) start++
    while (start < stop && padding.includes(field[stop - 1])) stop--
    return field.slice(start, stop)
  }
  const split = (line: string): string[] => {
    const characters = /[\ud800-\udbff]/.test(line) ? [...line] : undefined
    return cuts.map(([start, stop]) => {
      const range = [start ?? 0, stop ?? undefined] as const
      return strip(characters ? characters.slice(...range).join('') : line.slice(...range))
    })
  }
  return { ...lines, split }
}
