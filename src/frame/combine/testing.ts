// Assertions for users' tests.

import { BOOL, holdsNumbers, isObject, sameDType } from '../../plan/dtypes.ts'
import { AssertionError } from '../../plan/errors.ts'
import { sql } from '../../plan/expr.ts'
import type { Field } from '../../plan/frame.ts'
import { exprsOf, type Frame, filterFrame, sliceFrame } from '../../plan/frame.ts'
import { decoded } from '../../plan/functions/cast.ts'
import { identical } from '../../plan/functions/compare.ts'
import { anyOf, FALSE, isTrue, not } from '../../plan/functions/logic.ts'
import { scalarsOf } from '../../plan/infer.ts'
import { labelRepr, labelText, repr, sameScalar, typeName } from '../../plan/scalars.ts'
import { position } from '../../plan/window.ts'
import { fetch } from '../../runtime/look.ts'
import { byPosition } from '../core/align.ts'
import { refuse } from '../core/args.ts'
import type { HandleKind } from '../core/handle.ts'
import { frameOf, isHandle, kindOf } from '../core/handle.ts'
import { exported } from '../core/surface.ts'
import type { Cell, DataFrame, Index, Series } from '../core/types.ts'

interface AssertOptions {
  check_dtype?: boolean
  check_names?: boolean
  /** Whether floats must be equal rather than close. */
  check_exact?: boolean
  /** Ignores the order of rows and columns. */
  check_like?: boolean
  check_index?: boolean
  rtol?: number
  atol?: number
}

function differ(subject: string, what: string, left: unknown, right: unknown): never {
  throw new AssertionError(`${subject} are different\n\n${what}\n[left]:  ${left}\n[right]: ${right}`)
}

function assertFields(subject: (field: Field, i: number) => string, a: Frame, b: Frame, options: AssertOptions): void {
  const { check_dtype = true, check_names = true, check_exact, rtol = 1e-5, atol = 1e-8 } = options
  const theirs = byPosition(a.rows, b.rows, exprsOf(b.columns))
  a.columns.forEach((field, i) => {
    const [x, y] = [field.expr, theirs[i]]
    const sameType = sameDType(x.dtype, y.dtype) || (isObject(x.dtype) && isObject(y.dtype))
    if (check_dtype && !sameType)
      differ(`Attributes of ${subject(field, i)}`, 'Attribute "dtype" are different', x.dtype.name, y.dtype.name)
    if (check_names && !sameScalar(field.label, b.columns[i].label))
      differ(subject(field, i), 'Attribute "name" are different', labelRepr(field.label), labelRepr(b.columns[i].label))
    const hasFloats =
      [x, y].every(({ dtype }) => holdsNumbers(dtype)) && [x, y].some(({ dtype }) => dtype.kind === 'float')
    const isClose =
      hasFloats && !check_exact
        ? isTrue(sql(BOOL)`isFinite(${y}) AND abs(${x} - ${y}) <= ${atol} + ${rtol} * abs(${y})`)
        : FALSE
    const first = sliceFrame(filterFrame(a, not(anyOf([identical(decoded(x), decoded(y)), isClose]))), 0, 1)
    const [at, left, right] = fetch(first.rows, [position(a.rows), x, y]).vectors.map(scalarsOf)
    if (at.length > 0)
      differ(
        subject(field, i),
        `${subject(field, i)} values are different, first at position ${at[0]}`,
        repr(left[0]),
        repr(right[0]),
      )
  })
}

function assertIndexes(subject: string, left: Index, right: Index, options: AssertOptions): void {
  if (left.nlevels !== right.nlevels) differ(subject, `${subject} levels are different`, left.nlevels, right.nlevels)
  if (left.length !== right.length) differ(subject, `${subject} length are different`, left.length, right.length)
  assertFields(() => subject, frameOf(left), frameOf(right), options)
}

function assertEqual(kind: HandleKind, left: Cell, right: Cell, given: AssertOptions = {}): void {
  const { check_dtype, check_names, check_exact, check_like, check_index = true, rtol, atol, ...rest } = given
  refuse(rest)
  const options = { check_dtype, check_names, check_exact, rtol, atol }
  for (const side of [left, right]) {
    if (!isHandle(side) || kindOf(side) !== kind)
      throw new AssertionError(`${kind} Expected type ${kind}, found ${typeName(side)} instead`)
  }
  if (kind === 'Index') {
    assertIndexes(kind, left, right, options)
    return
  }
  if (left.shape.join() !== right.shape.join())
    differ(kind, `${kind} shape mismatch`, labelRepr(left.shape), labelRepr(right.shape))
  const inOrder = (side: Cell) => (kind === 'DataFrame' ? side.sort_index({ axis: 1 }) : side).sort_index()
  const [a, b] = check_like ? [inOrder(left), inOrder(right)] : [left, right]
  if (check_index) assertIndexes(`${kind}.index`, a.index, b.index, options)
  if (kind === 'DataFrame') assertIndexes('DataFrame.columns', a.columns, b.columns, options)
  assertFields(
    ({ label }, i) => (kind === 'Series' ? kind : `DataFrame.iloc[:, ${i}] (column name="${labelText(label)}")`),
    frameOf(a),
    frameOf(b),
    options,
  )
}

/** Assertions that throw an `AssertionError` naming the first difference. */
export const testing = {
  assert_frame_equal: exported(
    'assert_frame_equal',
    (left: DataFrame<Cell>, right: DataFrame<Cell>, options?: AssertOptions) =>
      assertEqual('DataFrame', left, right, options),
  ),
  assert_series_equal: exported('assert_series_equal', (left: Series, right: Series, options?: AssertOptions) =>
    assertEqual('Series', left, right, options),
  ),
  assert_index_equal: exported('assert_index_equal', (left: Index, right: Index, options?: AssertOptions) =>
    assertEqual('Index', left, right, options),
  ),
}
