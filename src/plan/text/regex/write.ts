// Writes a pattern for RE2, which the engine runs, or for JavaScript, which runs the rest.
import { childrenOf, holdsNode, type Node, type Pattern, type Place, type SetItem } from './syntax.ts'

type Dialect = 're2' | 'script'
type Ranges = readonly (readonly [number, number])[]

const ASCII_RANGES: Readonly<Record<string, Ranges>> = {
  d: [[48, 57]],
  s: [
    [9, 13],
    [32, 32],
  ],
  w: [
    [48, 57],
    [65, 90],
    [95, 95],
    [97, 122],
  ],
}
/** What Python's `str.isspace` accepts. */
const SPACES: Ranges = [
  [9, 13],
  [28, 32],
  [0x85, 0x85],
  [0xa0, 0xa0],
  [0x1680, 0x1680],
  [0x2000, 0x200a],
  [0x2028, 0x2029],
  [0x202f, 0x202f],
  [0x205f, 0x205f],
  [0x3000, 0x3000],
]
const UNICODE_CLASSES: Readonly<Record<string, string>> = {
  d: String.raw`\p{Nd}`,
  D: String.raw`\P{Nd}`,
  w: String.raw`\p{L}\p{N}_`,
  W: String.raw`\p{C}\p{M}\p{S}\p{Z}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}‿⁀⁔︳︴﹍﹎﹏＿`,
}

function complement(ranges: Ranges): Ranges {
  return [...ranges, [0x110000]].map(([from], i) => [i === 0 ? 0 : ranges[i - 1][1] + 1, from - 1])
}

function characterText(code: number, dialect: Dialect): string {
  const character = String.fromCodePoint(code)
  if (/[\p{L}\p{N} _,:;@#%/=<>!"'~]/u.test(character)) return character
  if (/[$()*+.?[\\\]^{|}]/.test(character)) return `\\${character}`
  return `\\${dialect === 're2' ? 'x' : 'u'}{${code.toString(16)}}`
}

function itemText(item: SetItem, dialect: Dialect): string {
  if ('property' in item) return item.property
  if (!('letter' in item)) return [...new Set(item)].map((code) => characterText(code, dialect)).join('-')
  if (!item.ascii && item.letter in UNICODE_CLASSES) return UNICODE_CLASSES[item.letter]
  const small = item.letter.toLowerCase()
  const ranges = item.ascii ? ASCII_RANGES[small] : SPACES
  return (small === item.letter ? ranges : complement(ranges)).map((range) => itemText(range, dialect)).join('')
}

function setText(items: readonly SetItem[], negated: boolean, dialect: Dialect): string {
  return `[${negated ? '^' : ''}${items.map((item) => itemText(item, dialect)).join('')}]`
}

const WORD = `[${UNICODE_CLASSES.w}]`
const NOT_WORD = `[^${UNICODE_CLASSES.w}]`
/** One white space character, for RE2. */
export const SPACE = setText(SPACES, false, 're2')

/** Any one of these characters, for RE2. */
export const anyCharacter = (characters: string): string =>
  `[${Array.from(characters, (character) => characterText(character.codePointAt(0) as number, 're2')).join('')}]`

function repeatText(node: Extract<Node, { type: 'repeat' }>, body: string): string {
  const { min, max, lazy } = node
  const range = `{${min},${Number.isFinite(max) ? max : ''}}`
  const count = { '{0,}': '*', '{1,}': '+', '{0,1}': '?' }[range] ?? range
  return `${node.body.type === 'set' || node.body.type === 'capture' ? body : `(?:${body})`}${count}${lazy ? '?' : ''}`
}

const isFolded = (node: Node): boolean => 'fold' in node && node.fold
const foldsAll = (root: Node): boolean =>
  holdsNode(root, isFolded) && !holdsNode(root, (node) => 'fold' in node && !node.fold)

// RE2 writes a repeat out in full, within a fixed budget of which a Unicode class takes much.
const MAX_REPEAT = 1000
const MAX_COST = 60_000
const CLASS_COST = 600

function measure(node: Node, leaf: (node: Node) => number, join: (a: number, b: number) => number): number {
  const size = childrenOf(node).reduce((total, child) => join(total, measure(child, leaf, join)), leaf(node))
  return node.type === 'repeat' ? size * Math.max(Number.isFinite(node.max) ? node.max : node.min, 1) : size
}

/** Why RE2 cannot run a pattern, if it cannot. */
export function beyondRe2({ root }: Pattern): string | undefined {
  const uses = (type: Node['type']) => holdsNode(root, (node) => node.type === type)
  if (uses('look')) return 'RE2 has no look-around'
  if (uses('reference')) return 'RE2 has no back-references'
  if (uses('atomic')) return 'RE2 has no atomic groups or possessive repeats'
  const isExotic = (item: SetItem) => 'property' in item && !/\{(?!Cn|LC|RI)[A-Z][a-z]?\}/.test(item.property)
  if (holdsNode(root, (node) => node.type === 'set' && node.items.some(isExotic)))
    return 'RE2 lacks this Unicode property'
  const cost = (node: Node) =>
    node.type === 'set' ? (setText(node.items, false, 're2').includes('\\p') ? CLASS_COST : 20) : 1
  const isLarge = measure(root, () => 1, Math.max) > MAX_REPEAT || measure(root, cost, (a, b) => a + b) > MAX_COST
  return isLarge ? 'the pattern is too large for RE2' : undefined
}

/** Tells whether every match has a word character at one edge. */
function hasWordAt(edge: 0 | -1, node: Node | undefined): boolean {
  if (!node) return false
  const isWord = (code: number) => /[\p{L}\p{N}_]/u.test(String.fromCodePoint(code))
  const onlyWords = (item: SetItem) =>
    'letter' in item
      ? /[dw]/.test(item.letter)
      : !('property' in item) && ASCII_RANGES.w.some(([from, to]) => item[0] >= from && item[1] <= to)
  if (node.type === 'char') return isWord(node.code)
  if (node.type === 'set') return !node.negated && node.items.every(onlyWords)
  if (node.type === 'choice') return node.parts.every((part) => hasWordAt(edge, part))
  return (node.type !== 'repeat' || node.min > 0) && hasWordAt(edge, childrenOf(node).at(edge))
}

/** Text on which RE2 would not give Python's answer: word characters beyond ASCII, or a newline at the end. */
export type Hazard = 'unicodeWords' | 'finalNewline'

export interface Re2 {
  readonly source: string
  readonly hazards: ReadonlySet<Hazard>
}

const RE2_PLACES: Readonly<Record<Place, string>> = {
  start: '^',
  end: '$',
  lineStart: '(?m:^)',
  lineEnd: '(?m:$)',
  lastLineEnd: '$',
}

/**
 * `use` is what the caller reads. Short of `spans`, a match may take in the character beside it,
 * which is how RE2 can test for Python's `$` and `\b` at the edges of a pattern.
 */
export function toRe2({ root }: Pattern, use: 'test' | 'groups' | 'spans'): Re2 {
  const hazards = new Set<Hazard>()
  const folded = foldsAll(root)
  const write = (node: Node, atStart: boolean, atEnd: boolean): string => {
    switch (node.type) {
      case 'char':
      case 'set': {
        const text = node.type === 'char' ? characterText(node.code, 're2') : setText(node.items, node.negated, 're2')
        return node.fold && !folded ? `(?i:${text})` : text
      }
      case 'place':
        if (node.place === 'lastLineEnd' && atEnd) return '\\n?$'
        if (node.place === 'lastLineEnd') hazards.add('finalNewline')
        return RE2_PLACES[node.place]
      case 'boundary':
        if (!node.ascii) hazards.add('unicodeWords')
        return node.negated ? '\\B' : '\\b'
      case 'sequence': {
        const { parts } = node
        const texts = parts.map((part, i) => {
          const [first, last] = [atStart && i === 0, atEnd && i === parts.length - 1]
          const isEdge = part.type === 'boundary' && !part.negated && !part.ascii
          if (isEdge && first && hasWordAt(0, parts[1])) return `(?:^|${NOT_WORD})`
          return isEdge && last && hasWordAt(-1, parts[i - 1]) ? `(?:$|${NOT_WORD})` : write(part, first, last)
        })
        return texts.join('')
      }
      case 'choice':
        // Taking in a character would change which branch matches first.
        return `(?:${node.parts.map((part) => write(part, atStart && use === 'test', atEnd)).join('|')})`
      case 'capture':
        return use === 'test' ? write(node.body, atStart, atEnd) : `(${write(node.body, false, false)})`
      case 'repeat': {
        const body = write(node.body, false, false)
        return repeatText(node, use === 'test' && node.body.type === 'capture' ? `(?:${body})` : body)
      }
      default:
        throw new Error(`RE2 cannot run a ${node.type}`)
    }
  }
  return { source: (folded ? '(?i)' : '') + write(root, use !== 'spans', use !== 'spans'), hazards }
}

const SCRIPT_PLACES: Readonly<Record<Place, string>> = {
  start: '^',
  end: '$',
  lineStart: '(?<![^\\n])',
  lineEnd: '(?![^\\n])',
  lastLineEnd: '(?=\\n?$)',
}

// Node 20 cannot ignore case in only a part of a pattern, so such a part lists both cases.
const MAX_FOLDED_RANGE = 256

function inBothCases(item: SetItem): SetItem[] {
  if (!Array.isArray(item) || item[1] - item[0] > MAX_FOLDED_RANGE) return [item]
  const letters = Array.from({ length: item[1] - item[0] + 1 }, (_, i) => String.fromCodePoint(item[0] + i))
  const twins = letters
    .flatMap((letter) => [letter.toLowerCase(), letter.toUpperCase()])
    .filter((twin) => twin.length === 1)
  return [item, ...twins.map((twin): SetItem => [twin.charCodeAt(0), twin.charCodeAt(0)])]
}

/** A global RegExp in which group `n` is named `gn`. */
export function toRegExp({ root }: Pattern): RegExp {
  const folded = foldsAll(root)
  let atomics = 0
  const write = (node: Node): string => {
    switch (node.type) {
      case 'char':
        return node.fold && !folded
          ? setText(inBothCases([node.code, node.code]), false, 'script')
          : characterText(node.code, 'script')
      case 'set':
        return setText(node.fold && !folded ? node.items.flatMap(inBothCases) : node.items, node.negated, 'script')
      case 'place':
        return SCRIPT_PLACES[node.place]
      case 'boundary':
        if (node.ascii) return node.negated ? '\\B' : '\\b'
        return `(?${node.negated ? '!' : ':'}(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`
      case 'sequence':
        return node.parts.map(write).join('')
      case 'choice':
        return `(?:${node.parts.map(write).join('|')})`
      case 'capture':
        return `(?<g${node.number}>${write(node.body)})`
      case 'repeat':
        return repeatText(node, write(node.body))
      case 'look':
        return `${node.opening}${write(node.body)})`
      case 'reference':
        return `\\k<g${node.number}>`
      case 'atomic': {
        const name = `a${++atomics}`
        return `(?=(?<${name}>${write(node.body)}))\\k<${name}>`
      }
    }
  }
  return new RegExp(write(root), folded ? 'giu' : 'gu')
}
