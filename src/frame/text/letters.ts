// `.str`: case and kinds of character.

import { STR } from '../../plan/dtypes.ts'
import { ValueError } from '../../plan/errors.ts'
import { keyword, sql } from '../../plan/expr.ts'
import { CASES, type CharacterKind, isOfKind, translated } from '../../plan/text/letters.ts'
import { type Args, entriesOf, isDict, named, oneOf, refuse, required } from '../core/args.ts'
import type { Dict } from '../core/types.ts'
import { STRING_METHODS, stringsOf, textArgument } from './accessor.ts'

function recased<Result>(accessor: unknown, name: keyof typeof CASES): Result {
  const strings = stringsOf(accessor)
  return strings.edited((text) => CASES[name](text, strings.rules))
}

function tested<Result>(accessor: unknown, kind: CharacterKind): Result {
  const strings = stringsOf(accessor)
  return strings.tests(isOfKind(kind, strings.text, strings.rules))
}

/** A code point, or the character itself. A plain object's keys are text, in which one digit is a character. */
function characterOf(key: unknown): string {
  if (typeof key === 'number' || /^\d{2,}$/.test(String(key))) return String.fromCodePoint(Number(key))
  if ([...textArgument(key)].length !== 1) throw new ValueError('string keys in translate table must be of length 1')
  return key as string
}

class Letters<Values, Test> {
  /** In capitals. */
  upper(): Values {
    return recased(this, 'upper')
  }

  /** In small letters. */
  lower(): Values {
    return recased(this, 'lower')
  }

  /** With a capital at the start of each word, and small letters after it. */
  title(): Values {
    return recased(this, 'title')
  }

  /** With a capital first, and small letters after it. */
  capitalize(): Values {
    return recased(this, 'capitalize')
  }

  /** With capitals and small letters swapped. */
  swapcase(): Values {
    return recased(this, 'swapcase')
  }

  /** In a form for comparing without case, in which ß is ss. */
  casefold(): Values {
    return recased(this, 'casefold')
  }

  /** Tells whether each text is all letters. */
  isalpha(): Test {
    return tested(this, 'isalpha')
  }

  /** Tells whether each text is all letters and numbers. */
  isalnum(): Test {
    return tested(this, 'isalnum')
  }

  /** Tells whether each text is all decimal digits, of any script. */
  isdecimal(): Test {
    return tested(this, 'isdecimal')
  }

  /** Tells whether each text is all digits, raised and circled ones too. */
  isdigit(): Test {
    return tested(this, 'isdigit')
  }

  /** Tells whether each text is all numerals, fractions too. */
  isnumeric(): Test {
    return tested(this, 'isnumeric')
  }

  /** Tells whether each text is all white space. */
  isspace(): Test {
    return tested(this, 'isspace')
  }

  /** Tells whether each text has small letters and no capitals. */
  islower(): Test {
    return tested(this, 'islower')
  }

  /** Tells whether each text has capitals and no small letters. */
  isupper(): Test {
    return tested(this, 'isupper')
  }

  /** Tells whether each text has words that each start with their only capital. */
  istitle(): Test {
    return tested(this, 'istitle')
  }

  /** Tells whether each text is all ASCII. */
  isascii(): Test {
    return tested(this, 'isascii')
  }

  /** In one of Unicode's normal forms. */
  normalize(...args: Args<{ form?: 'NFC' | 'NFD' | 'NFKC' | 'NFKD' }, ['form']>): Values {
    const { form, ...rest } = named(args, ['form'])
    refuse(rest)
    const name = oneOf(required(form, 'form'), ['NFC', 'NFD', 'NFKC', 'NFKD'], 'invalid normalization form')
    return stringsOf(this).edited((text) => sql(STR)`${keyword(`normalizeUTF8${name}`)}(${text})`)
  }

  /** Replaces characters by a table, whose keys are characters or code points. `null` removes one. */
  translate(table: Dict<string | number | null>): Values {
    if (!isDict(table)) throw new TypeError('The table must be an object or a Map')
    const entries = entriesOf(table).map(
      ([key, to]) => [characterOf(key), typeof to === 'number' ? characterOf(to) : textArgument(to ?? '')] as const,
    )
    return stringsOf(this).edited((text) => translated(text, new Map(entries)))
  }
}

declare module './accessor.ts' {
  interface StringMethods<Values, Test> extends Letters<Values, Test> {}
}

STRING_METHODS.install(Letters)
