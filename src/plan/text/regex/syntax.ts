// A regular expression as a tree, and what can be told from it.

/** `\d`, `\s` or `\w`. In capitals, everything else. */
export interface Shorthand {
  readonly letter: string
  readonly ascii: boolean
}

/** A range of code points, a shorthand, or a Unicode property such as `\p{Lu}`. */
export type SetItem = readonly [from: number, to: number] | Shorthand | { readonly property: string }

/** `lastLineEnd` is Python's `$`: the end, or just before a newline that ends the text. */
export type Place = 'start' | 'end' | 'lineStart' | 'lineEnd' | 'lastLineEnd'

export type Node =
  | { readonly type: 'char'; readonly code: number; readonly fold: boolean }
  | { readonly type: 'set'; readonly items: readonly SetItem[]; readonly negated: boolean; readonly fold: boolean }
  | { readonly type: 'place'; readonly place: Place }
  | { readonly type: 'boundary'; readonly negated: boolean; readonly ascii: boolean }
  | { readonly type: 'sequence' | 'choice'; readonly parts: readonly Node[] }
  | { readonly type: 'capture'; readonly number: number; readonly body: Node }
  | { readonly type: 'repeat'; readonly min: number; readonly max: number; readonly lazy: boolean; readonly body: Node }
  | { readonly type: 'look'; readonly opening: string; readonly body: Node }
  | { readonly type: 'atomic'; readonly body: Node }
  | { readonly type: 'reference'; readonly number: number }

export interface Pattern {
  readonly root: Node
  /** The name of each capture group, or `null`. */
  readonly groups: readonly (string | null)[]
}

export const childrenOf = (node: Node): readonly Node[] =>
  'parts' in node ? node.parts : 'body' in node ? [node.body] : []

export const holdsNode = (node: Node, test: (node: Node) => boolean): boolean =>
  test(node) || childrenOf(node).some((child) => holdsNode(child, test))

export function canBeEmpty(node: Node): boolean {
  if (node.type === 'char' || node.type === 'set') return false
  if (node.type === 'choice') return node.parts.some(canBeEmpty)
  if (node.type === 'look' || (node.type === 'repeat' && node.min === 0)) return true
  return childrenOf(node).every(canBeEmpty)
}

/** Tells whether every match starts where the text does, so that there is at most one. */
export function isAnchored(node: Node): boolean {
  if (node.type === 'place') return node.place === 'start'
  if (node.type === 'choice') return node.parts.every(isAnchored)
  const [first] = childrenOf(node)
  return (node.type === 'sequence' || node.type === 'capture') && first !== undefined && isAnchored(first)
}

/** For each group: whether a match can leave it unset, and whether it can capture nothing. */
export function groupTraits(node: Node, optional = false): { optional: boolean; canBeEmpty: boolean }[] {
  const skippable = optional || node.type === 'choice' || (node.type === 'repeat' && node.min === 0)
  const inner = childrenOf(node).flatMap((child) => groupTraits(child, skippable))
  return node.type === 'capture' ? [{ optional, canBeEmpty: canBeEmpty(node.body) }, ...inner] : inner
}

/** The pattern, held to the start of the text or to the whole of it. */
export function anchored(pattern: Pattern, to: 'start' | 'whole'): Pattern {
  const end: Node[] = to === 'whole' ? [{ type: 'place', place: 'end' }] : []
  return { ...pattern, root: { type: 'sequence', parts: [{ type: 'place', place: 'start' }, pattern.root, ...end] } }
}

/** A pattern that matches this very text. */
export function verbatim(text: string, fold = false): Pattern {
  const parts = Array.from(
    text,
    (character): Node => ({ type: 'char', code: character.codePointAt(0) as number, fold }),
  )
  return { root: { type: 'sequence', parts }, groups: [] }
}
