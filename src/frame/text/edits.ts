// `.str`: trimming, padding and taking parts.

import { holdsNumbers, isObject, objectOf, STR } from '../../plan/dtypes.ts'
import { AttributeError, ValueError } from '../../plan/errors.ts'
import { literal, retyped } from '../../plan/expr.ts'
import { isInteger, typeName } from '../../plan/scalars.ts'
import { byteCount, isBytes } from '../../plan/text/bytes.ts'
import { elementOf, joinedBy, lengthOf, sliceOf } from '../../plan/text/containers.ts'
import { padded, repeated, type Side, sliceReplaced, stripped, withoutEdge, zeroFilled } from '../../plan/text/edits.ts'
import type { Span } from '../../plan/text/sequences.ts'
import { wrapText } from '../../plan/text/wrap.ts'
import { type Args, isListLike, named, oneOf, refuse, required, wholeNumber } from '../core/args.ts'
import { javaScriptStep } from '../core/callbacks.ts'
import { positional, toColumn } from '../core/inputs.ts'
import { Slice } from '../core/rows.ts'
import { GET_ITEM, HAS_ITEM } from '../core/traps.ts'
import type { Cell } from '../core/types.ts'
import { STRING_METHODS, stringsOf, textArgument } from './accessor.ts'
import { eachText } from './regex.ts'

type StripArgs = Args<{ to_strip?: string | null }, ['to_strip']>
type JustifyArgs = Args<{ width?: number; fillchar?: string }, ['width', 'fillchar']>

interface WrapOptions {
  width?: number
  expand_tabs?: boolean
  tabsize?: number
  replace_whitespace?: boolean
  drop_whitespace?: boolean
  initial_indent?: string
  subsequent_indent?: string
  break_long_words?: boolean
  break_on_hyphens?: boolean
}

/** A position that may be left out. */
export const bound = (value: unknown): number | null =>
  value === undefined || value === null ? null : wholeNumber(value)

function strip<Result>(accessor: unknown, side: Side, args: StripArgs): Result {
  const { to_strip = null, ...rest } = named(args, ['to_strip'])
  refuse(rest)
  return stringsOf(accessor).edited((text) =>
    stripped(text, side, to_strip === null ? undefined : textArgument(to_strip)),
  )
}

function widthOf(width: unknown): number {
  if (!isInteger(required(width, 'width'))) throw new TypeError(`width must be of integer type, not ${typeName(width)}`)
  return Number(width)
}

function pad<Result>(accessor: unknown, width: unknown, side: Side, fill: unknown = ' '): Result {
  const message = `fillchar must be a character, not ${typeName(fill)}`
  if ([...textArgument(fill, message)].length !== 1) throw new TypeError(message)
  return stringsOf(accessor).edited((text) => padded(text, widthOf(width), side, fill as string))
}

function justify<Result>(accessor: unknown, side: Side, args: JustifyArgs): Result {
  const { width, fillchar, ...rest } = named(args, ['width', 'fillchar'])
  refuse(rest)
  return pad(accessor, width, side, fillchar)
}

function element<Result>(accessor: unknown, key: number | string): Result {
  const strings = stringsOf(accessor)
  const item = elementOf(strings.cells, key)
  if (item.dtype.kind === 'str') return strings.texts(item, isObject(strings.textDType) ? objectOf(STR) : undefined)
  if (item.dtype.kind === 'bool') return strings.tests(item)
  return holdsNumbers(item.dtype) ? strings.numbers(item) : strings.wrap(item)
}

class Edits<Values> {
  /** Removes white space, or the given characters, from both ends. */
  strip(...args: StripArgs): Values {
    return strip(this, 'both', args)
  }

  /** Like `strip`, at the start only. */
  lstrip(...args: StripArgs): Values {
    return strip(this, 'left', args)
  }

  /** Like `strip`, at the end only. */
  rstrip(...args: StripArgs): Values {
    return strip(this, 'right', args)
  }

  /** Removes a prefix where there is one. */
  removeprefix(...args: Args<{ prefix?: string }, ['prefix']>): Values {
    const { prefix, ...rest } = named(args, ['prefix'])
    refuse(rest)
    return stringsOf(this).edited((text) => withoutEdge('startsWith', text, textArgument(required(prefix, 'prefix'))))
  }

  /** Removes a suffix where there is one. */
  removesuffix(...args: Args<{ suffix?: string }, ['suffix']>): Values {
    const { suffix, ...rest } = named(args, ['suffix'])
    refuse(rest)
    return stringsOf(this).edited((text) => withoutEdge('endsWith', text, textArgument(required(suffix, 'suffix'))))
  }

  /** Fills each text up to a width. Longer ones stay whole. */
  pad(...args: Args<{ width?: number; side?: Side; fillchar?: string }, ['width', 'side', 'fillchar']>): Values {
    const { width, side = 'left', fillchar, ...rest } = named(args, ['width', 'side', 'fillchar'])
    refuse(rest)
    const message = `Invalid side: ${side}. Side must be one of 'left', 'right', 'both'`
    return pad(this, width, oneOf(side, ['left', 'right', 'both'], message), fillchar)
  }

  /** Pads on both sides. */
  center(...args: JustifyArgs): Values {
    return justify(this, 'both', args)
  }

  /** Pads on the right. */
  ljust(...args: JustifyArgs): Values {
    return justify(this, 'right', args)
  }

  /** Pads on the left. */
  rjust(...args: JustifyArgs): Values {
    return justify(this, 'left', args)
  }

  /** Pads with zeros on the left, after any sign. */
  zfill(...args: Args<{ width?: number }, ['width']>): Values {
    const { width, ...rest } = named(args, ['width'])
    refuse(rest)
    return stringsOf(this).edited((text) => zeroFilled(text, widthOf(width)))
  }

  /** Each text several times over. A list gives the number for each row. */
  repeat(...args: Args<{ repeats?: number | Iterable<number> }, ['repeats']>): Values {
    const { repeats, ...rest } = named(args, ['repeats'])
    refuse(rest)
    const strings = stringsOf(this)
    const times = isListLike(repeats)
      ? positional(strings.rows, toColumn(repeats))[0]
      : literal(wholeNumber(required(repeats, 'repeats')))
    if (times.dtype.kind !== 'int')
      throw new TypeError(`can't multiply sequence by non-int of type '${times.dtype.kind}'`)
    return strings.edited((text) => repeated(text, times), strings.isCategory ? strings.ownDType : undefined)
  }

  /** The number of characters in each text, or of items in each list. */
  len(): Values {
    const strings = stringsOf(this, true)
    return strings.numbers((isBytes(strings.cells.dtype) ? byteCount : lengthOf)(strings.cells))
  }

  /** The character or item at a position, or a dict's value at a key. It is missing where there is none. */
  get(...args: Args<{ i?: number | string }, ['i']>): Values {
    const { i, ...rest } = named(args, ['i'])
    refuse(rest)
    return element(this, typeof i === 'string' ? i : wholeNumber(required(i, 'i')))
  }

  /** Python's `[start:stop:step]` on each text or list. */
  slice(...args: Args<Span, ['start', 'stop', 'step']>): Values {
    const { start, stop, step, ...rest } = named(args, ['start', 'stop', 'step'])
    refuse(rest)
    const strings = stringsOf(this)
    const part = sliceOf(strings.cells, { start: bound(start), stop: bound(stop), step: bound(step) })
    return part.dtype.kind === 'str' ? strings.texts(part) : strings.wrap(retyped(part, strings.cells.dtype))
  }

  /** Puts `repl` in the place of the characters from `start` to `stop`. */
  slice_replace(...args: Args<Omit<Span, 'step'> & { repl?: string | null }, ['start', 'stop', 'repl']>): Values {
    const { start, stop, repl, ...rest } = named(args, ['start', 'stop', 'repl'])
    refuse(rest)
    return stringsOf(this).edited((text) =>
      sliceReplaced(text, { start: bound(start), stop: bound(stop) }, textArgument(repl ?? '')),
    )
  }

  /** Joins the items of each list, or the characters of each text. */
  join(...args: Args<{ sep?: string }, ['sep']>): Values {
    const { sep, ...rest } = named(args, ['sep'])
    refuse(rest)
    const strings = stringsOf(this)
    return strings.texts(joinedBy(strings.cells, textArgument(required(sep, 'sep'))))
  }

  /** Breaks each text into lines of at most `width` characters. This step leaves SQL. */
  wrap(...args: Args<WrapOptions, ['width']>): Values {
    const {
      width,
      expand_tabs = true,
      tabsize = 8,
      replace_whitespace = true,
      drop_whitespace = true,
      initial_indent = '',
      subsequent_indent = '',
      break_long_words = true,
      break_on_hyphens = true,
      ...rest
    } = named(args, ['width'])
    refuse(rest)
    if (widthOf(width) < 1) throw new ValueError(`invalid width ${width} (must be > 0)`)
    const rules = {
      width: widthOf(width),
      tabSize: expand_tabs ? wholeNumber(tabsize) : undefined,
      replaceWhitespace: replace_whitespace,
      dropWhitespace: drop_whitespace,
      firstIndent: textArgument(initial_indent),
      laterIndent: textArgument(subsequent_indent),
      breakLongWords: break_long_words,
      breakOnHyphens: break_on_hyphens,
    }
    const strings = stringsOf(this)
    const step = javaScriptStep('the engine cannot break text into lines')
    return strings.edited((text) => eachText(step, strings.rows, text, [STR], (value) => [wrapText(value, rules)])[0])
  }
}

abstract class Brackets {
  [GET_ITEM](key: unknown): unknown {
    if (typeof key === 'string' && /^-?\d+$/.test(key)) return element(this, Number(key))
    if (key instanceof Slice) return (this as Cell).slice(key.start, key.stop, key.step)
    throw new AttributeError(`'StringMethods' object has no attribute '${String(key)}'`)
  }

  [HAS_ITEM](): boolean {
    return false
  }
}

declare module './accessor.ts' {
  interface StringMethods<Values, Test> extends Edits<Values> {
    /** The same as `get`. */
    readonly [position: number]: Values
  }
}

STRING_METHODS.install(Edits)
STRING_METHODS.install(Brackets)
