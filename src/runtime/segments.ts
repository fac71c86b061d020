import { compile } from '../compiler/compile.ts'
import type { Fallback, Query, Relation } from '../plan/nodes.ts'

export type Segment =
  { readonly runsIn: 'ClickHouse'; readonly sql: string; readonly keptBecause?: string } | Omit<Fallback, 'input'>

/** Everything that runs, or ran, to answer a query, in order. */
export function segmentsOf(query: Query): Segment[] {
  const segments: Segment[] = []
  const seen = new Set<Relation>()
  const visit = (next: Query, keptBecause?: string): void => {
    const { sql, inputs } = compile(next)
    for (const input of inputs) {
      if (seen.has(input)) continue
      seen.add(input)
      if (input.kind === 'kept') visit(input.query, input.reason)
      if (input.kind !== 'values' || !input.fallback) continue
      const { input: given, ...step } = input.fallback
      if (given) visit(given)
      segments.push(step)
    }
    segments.push({ runsIn: 'ClickHouse', sql, keptBecause })
  }
  visit(query)
  return segments
}

export function describeSegments(segments: readonly Segment[]): string {
  const texts = segments.map((segment, i) => {
    const title = `Segment ${i + 1}, in ${segment.runsIn}`
    if (segment.runsIn !== 'ClickHouse') return `${title}: ${segment.step}\n  It left SQL because ${segment.reason}.`
    const kept = segment.keptBecause ? `, kept in memory because ${segment.keptBecause}` : ''
    return `${title}${kept}:\n  ${segment.sql.replaceAll('\n', '\n  ')}`
  })
  return texts.join('\n\n')
}
