// Breaking text into lines, as Python's `textwrap` does.

export interface WrapRules {
  readonly width: number
  readonly tabSize: number | undefined
  readonly replaceWhitespace: boolean
  readonly dropWhitespace: boolean
  readonly firstIndent: string
  readonly laterIndent: string
  readonly breakLongWords: boolean
  readonly breakOnHyphens: boolean
}

const AT_SPACES = /([ \t-\r]+)/
// A hyphen allows a break when letters stand on both sides of it.
const AT_HYPHENS =
  /(?<=\p{L}-?\p{L}-)(?=\p{L}-?\p{L})|(?<=[\p{L}\p{N}_!"'&.,?])(?=-{2,}[\p{L}\p{N}_])|(?<=[\p{L}\p{N}_!"'&.,?]-{2,})(?=[\p{L}\p{N}_])/u

function withoutTabs(text: string, size: number): string {
  let column = 0
  return text.replace(/./gsu, (character) => {
    const written = character === '\t' ? ' '.repeat(size > 0 ? size - (column % size) : 0) : character
    column = /[\n\r]/.test(character) ? 0 : column + (character === '\t' ? written.length : 1)
    return written
  })
}

const isBlank = (word: readonly string[] | undefined): boolean => word?.every((letter) => letter.trim() === '') ?? false

export function wrapText(original: string, rules: WrapRules): string {
  let text = rules.tabSize === undefined ? original : withoutTabs(original, rules.tabSize)
  if (rules.replaceWhitespace) text = text.replace(/[\t-\r]/g, ' ')
  const pieces = text.split(AT_SPACES).flatMap((piece) => (rules.breakOnHyphens ? piece.split(AT_HYPHENS) : [piece]))
  // The next word is last.
  const words = pieces
    .filter(Boolean)
    .map((piece) => [...piece])
    .reverse()
  const lines: string[] = []
  while (words.length > 0) {
    const indent = lines.length === 0 ? rules.firstIndent : rules.laterIndent
    const width = rules.width - [...indent].length
    if (rules.dropWhitespace && lines.length > 0 && isBlank(words.at(-1))) words.pop()
    const line: string[][] = []
    let room = width
    while (words.length > 0 && words[words.length - 1].length <= room) {
      room -= words[words.length - 1].length
      line.push(words.pop() as string[])
    }
    const next = words.at(-1)
    if (next && next.length > width && rules.breakLongWords) {
      const fitting = width < 1 ? 1 : room
      const hyphen = rules.breakOnHyphens ? next.slice(0, fitting).lastIndexOf('-') : -1
      line.push(
        next.splice(0, hyphen > 0 && next.slice(0, hyphen).some((letter) => letter !== '-') ? hyphen + 1 : fitting),
      )
      if (next.length === 0) words.pop()
    } else if (next && next.length > width && line.length === 0) line.push(words.pop() as string[])
    if (rules.dropWhitespace && isBlank(line.at(-1))) line.pop()
    if (line.length > 0) lines.push(indent + line.flat().join(''))
  }
  return lines.join('\n')
}
