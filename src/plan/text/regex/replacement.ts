// The text that takes the place of a match.
import { IndexError, ValueError } from '../../errors.ts'
import type { Pattern } from './syntax.ts'

/** Pieces of text, and the numbers of the groups between them. */
export type Replacement = readonly (string | number)[]

const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
}

/** Reads Python's `\1`, `\g<1>` and `\g<name>`. */
export function parseReplacement(template: string, { groups }: Pattern): Replacement {
  return Array.from(template.matchAll(/\\g<([^>]*)>|\\(\d\d?)|\\(.?)|[^\\]+/gs), ([text, name, digits, escaped]) => {
    const group = name ?? digits
    if (group === undefined) {
      if (escaped !== undefined && !(escaped in CONTROLS) && /^[a-z]?$/i.test(escaped))
        throw new ValueError(`bad escape ${text}`)
      return CONTROLS[escaped] ?? text
    }
    if (!/^\d+$/.test(group)) {
      if (!groups.includes(group)) throw new IndexError(`unknown group name '${group}'`)
      return groups.indexOf(group) + 1
    }
    if (Number(group) > groups.length) throw new ValueError(`invalid group reference ${group}`)
    return Number(group)
  })
}

/** The engine's spelling, which has only groups 0 to 9. */
export function engineReplacement(replacement: Replacement): string | undefined {
  if (replacement.some((part) => typeof part === 'number' && part > 9)) return undefined
  return replacement.map((part) => (typeof part === 'number' ? `\\${part}` : part.replaceAll('\\', '\\\\'))).join('')
}
