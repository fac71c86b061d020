import type { StableFile } from '../../engine/files.ts'
import { EmptyDataError } from '../../plan/errors.ts'
import type { TextOptions } from './options.ts'
import { type HeadRow, readHead } from './records.ts'
import { titleError } from './sniff.ts'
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

const MAX_TITLE_ROWS = 5

/** The spans of a table under any title, which is set off by a blank line and would join some of its columns. */
function spansOfTable(path: string, head: readonly HeadRow[], padding: string, mayHaveTitle: boolean): Span[] {
  const textOf = (rows: readonly HeadRow[]) =>
    rows.map(({ fields }) => fields[0]).filter((line, i) => !(mayHaveTitle && i === 1 && /^[-=]{3,}$/.test(line)))
  const spans = findSpans(textOf(head), padding)
  const top = head.findIndex(({ row }, i) => i > 0 && row > head[i - 1].row + 1)
  if (!mayHaveTitle || top < 0 || top > MAX_TITLE_ROWS || top + 2 > head.length) return spans
  const starts = new Set(spans.map(([start]) => start))
  const [words, names] = [head[0], head[top]].map(({ fields }) => fields[0].trim())
  const isJoined = findSpans(textOf(head.slice(top)), padding).some(([start]) => !starts.has(start))
  // Names are set apart by more than one space, and are no numbers.
  if (isJoined && !/\s\s|\t/.test(words) && !/(^|\s)-?\d/.test(names)) throw titleError(path, head[top])
  return spans
}

/** The spans in one line. A value may be longer than those that they were found from, and reach into a gap. */
function widened(spans: readonly Span[], characters: ArrayLike<string>, padding: string): Span[] {
  const isFilled = (at: number) => at < characters.length && !padding.includes(characters[at])
  const starts = spans.map(([first], i) => {
    let start = first ?? 0
    while (i > 0 && start > (spans[i - 1][1] as number) && isFilled(start) && isFilled(start - 1)) start--
    return start
  })
  return starts.map((start, i) => [start, starts[i + 1] ?? null])
}

/** The dialect that cuts each line at the given places, or at those that its first lines show. */
export function fixedWidth(
  file: StableFile,
  { dialect: lines, skiprows, findsHeader }: Pick<TextOptions, 'dialect' | 'skiprows' | 'findsHeader'>,
  { spans, padding, inferRows }: { spans?: readonly Span[]; padding: string; inferRows: number },
): Dialect {
  const skips = typeof skiprows === 'number' ? (row: number) => row < skiprows : skiprows
  const cuts =
    spans ?? spansOfTable(file.path, readHead(file, lines, skips, inferRows, inferRows), padding, findsHeader)
  const strip = (field: string): string => {
    let [start, stop] = [0, field.length]
    while (start < stop && padding.includes(field[start])) start++
    while (start < stop && padding.includes(field[stop - 1])) stop--
    return field.slice(start, stop)
  }
  const split = (line: string): string[] => {
    const characters = /[\ud800-\udbff]/.test(line) ? [...line] : undefined
    return (spans ?? widened(cuts, characters ?? line, padding)).map(([start, stop]) => {
      const range = [start ?? 0, stop ?? undefined] as const
      return strip(characters ? characters.slice(...range).join('') : line.slice(...range))
    })
  }
  return { ...lines, split }
}
