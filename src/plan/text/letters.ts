// Case and kinds of character.
import { BOOL, STR } from '../dtypes.ts'
import { lambda, literalArray, sql } from '../expr.ts'
import { choose } from '../functions/logic.ts'
import type { Expr } from '../nodes.ts'
import { SPACE } from './regex/write.ts'
import { characters, isAscii, solid, withGapsOf } from './sequences.ts'

const text = sql(STR)

/** pandas maps one character to one in `str` columns, where ß becomes ẞ, and follows Python in `object` ones, where it becomes SS. */
export type CaseRules = 'simple' | 'full'

function eachOf(array: Expr, build: (part: Expr) => Expr): Expr {
  return sql(STR, false)`arrayStringConcat(arrayMap(${lambda(STR, build, false)}, ${array}))`
}

// Greek letters with an iota below, whose capital of one character the engine does not give.
const IOTA_SMALL = 'ᾀᾁᾂᾃᾄᾅᾆᾇᾐᾑᾒᾓᾔᾕᾖᾗᾠᾡᾢᾣᾤᾥᾦᾧᾳῃῳ'
const IOTA_CAPITAL = 'ᾈᾉᾊᾋᾌᾍᾎᾏᾘᾙᾚᾛᾜᾝᾞᾟᾨᾩᾪᾫᾬᾭᾮᾯᾼῌῼ'

function upperLetter(letter: Expr, rules: CaseRules): Expr {
  const full = text`upperUTF8(${letter})`
  if (rules === 'full') return full
  return text`if(lengthUTF8(${full}) > 1, translateUTF8(${letter}, ${`ß${IOTA_SMALL}`}, ${`ẞ${IOTA_CAPITAL}`}), ${full})`
}

function upper(value: Expr, rules: CaseRules): Expr {
  if (rules === 'full') return text`upperUTF8(${value})`
  const full = text`upperUTF8(replaceAll(${value}, 'ß', 'ẞ'))`
  const grew = sql(BOOL)`lengthUTF8(${full}) > lengthUTF8(${value})`
  return choose(
    grew,
    eachOf(characters(value), (letter) => upperLetter(letter, rules)),
    full,
  )
}

function lower(value: Expr, rules: CaseRules): Expr {
  return rules === 'full'
    ? text`lowerUTF8(${value})`
    : text`lowerUTF8(replaceAll(replaceAll(${value}, 'İ', 'i'), 'Σ', 'σ'))`
}

function capitalize(value: Expr, rules: CaseRules): Expr {
  const letter = text`leftUTF8(${value}, 1)`
  const first = upperLetter(letter, rules)
  const capital =
    rules === 'full'
      ? text`if(match(${letter}, ${`[${IOTA_SMALL}]`}), ${upperLetter(letter, 'simple')}, concat(leftUTF8(${first}, 1), lowerUTF8(substringUTF8(${first}, 2))))`
      : first
  return text`concat(${capital}, ${lower(text`substringUTF8(${value}, 2)`, rules)})`
}

const [SMALL, CAPITAL] = [String.raw`\p{Ll}`, String.raw`\p{Lu}\p{Lt}`]
const UNCASED = `[^${SMALL}${CAPITAL}]`

// The engine's own function is right on common Latin and Cyrillic letters, but takes a digit for part of a word.
const COMMON = 'A-Za-zÀ-ÖØ-öø-þЀ-џ'
const BEYOND_INITCAP = String.raw`[0-9][${COMMON}]|[^\x00-\x7f${COMMON}]|(?:^|[^${COMMON}])ß`
const ALPHABET = 'abcdefghijklmnopqrstuvwxyz'

function title(value: Expr, rules: CaseRules): Expr {
  const runs = text`extractAll(${solid(value)}, ${`[${SMALL}${CAPITAL}]+|${UNCASED}+`})`
  const isPlain = sql(BOOL)`NOT match(${value}, ${BEYOND_INITCAP})`
  return choose(
    isPlain,
    text`initcapUTF8(${value})`,
    withGapsOf(
      value,
      eachOf(runs, (run) => capitalize(run, rules)),
    ),
  )
}

function swapcase(value: Expr, rules: CaseRules): Expr {
  const swap = (letter: Expr) =>
    text`if(lowerUTF8(${letter}) = ${letter}, ${upperLetter(letter, rules)}, ${lower(letter, rules)})`
  // A run of capitals is lowered whole, so that a sigma knows when it ends a word.
  const pieces = text`extractAll(${solid(value)}, ${`[${CAPITAL}]+|(?s:.)`})`
  const capitals = ALPHABET.toUpperCase()
  const quick = text`translate(${value}, ${ALPHABET + capitals}, ${capitals + ALPHABET})`
  return choose(isAscii(value), quick, withGapsOf(value, eachOf(pieces, swap)))
}

// Going through the capitals folds ß, ﬁ and final sigma. Dotless i alone would not come back.
const casefold = (value: Expr): Expr =>
  withGapsOf(
    value,
    sql(
      STR,
      false,
    )`arrayStringConcat(arrayMap(part -> replaceAll(lowerUTF8(upperUTF8(lowerUTF8(part))), 'ς', 'σ'), splitByString('ı', ${solid(value)})), 'ı')`,
  )

export const CASES = { upper, lower, capitalize, title, swapcase, casefold }

const KINDS = {
  isalpha: String.raw`\p{L}+`,
  isalnum: String.raw`[\p{L}\p{N}]+`,
  isdecimal: String.raw`\p{Nd}+`,
  isdigit: String.raw`[\p{Nd}\p{No}]+`,
  isnumeric: String.raw`\p{N}+`,
  isspace: `${SPACE}+`,
  islower: `[^${CAPITAL}]*${SMALL}[^${CAPITAL}]*`,
  isupper: String.raw`[^${SMALL}\p{Lt}]*\p{Lu}[^${SMALL}\p{Lt}]*`,
  istitle: `${UNCASED}*(?:[${CAPITAL}]${SMALL}*${UNCASED}+)*[${CAPITAL}]${SMALL}*${UNCASED}*`,
}
// Python leaves fractions out of the digits, and counts the Han numerals as numeric.
const PYTHON_KINDS: Partial<typeof KINDS> = {
  isdigit: String.raw`[\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨⑴-⑼⒈-⒐⓪⓵-⓽⓿❶-❾➀-➈➊-➒]+`,
  isnumeric: String.raw`[\p{N}零一二三四五六七八九十百千万萬亿億兆两兩壹贰貳叁參肆伍陆陸柒捌玖拾佰仟廿卅]+`,
}

export type CharacterKind = keyof typeof KINDS | 'isascii'

export function isOfKind(kind: CharacterKind, value: Expr, rules: CaseRules): Expr {
  if (kind === 'isascii') return isAscii(value)
  return sql(BOOL)`match(${value}, ${`^${(rules === 'full' && PYTHON_KINDS[kind]) || KINDS[kind]}$`})`
}

/** Puts text in the place of single characters. */
export function translated(value: Expr, table: ReadonlyMap<string, string>): Expr {
  if (table.size === 0) return value
  const [from, to] = [[...table.keys()], [...table.values()]]
  return withGapsOf(
    value,
    eachOf(
      characters(value),
      (letter) => text`transform(${letter}, ${literalArray(from, STR)}, ${literalArray(to, STR)}, ${letter})`,
    ),
  )
}
