import type { Frame } from '../../plan/frame.ts'
import { withColumns } from '../../plan/frame.ts'
import { allowGaps, decoded } from '../../plan/functions/cast.ts'
import { isMissing, isTrue } from '../../plan/functions/logic.ts'
import type { Expr } from '../../plan/nodes.ts'
import { ARRAY_PROPERTIES, ARRAY_ROWS } from '../../plan/text/accessors/arrays.ts'
import { GEO_ROWS } from '../../plan/text/accessors/geo.ts'
import { JSON_ROWS } from '../../plan/text/accessors/json.ts'
import { IP_ROWS, URL_ROWS } from '../../plan/text/accessors/network.ts'
import { Beside, type Row } from '../../plan/text/accessors/rows.ts'
import { withGapsOf } from '../../plan/text/sequences.ts'
import { exists } from '../../runtime/look.ts'
import { takesAnyArguments, tooMany } from '../core/args.ts'
import { frameOf, install, isSeries, wrapSeries } from '../core/handle.ts'
import { valuesFor } from '../core/inputs.ts'
import { Surface } from '../core/surface.ts'
import type { Mask, Series } from '../core/types.ts'

type Table = Readonly<Record<string, Row>>
type Given<Args> = { [At in keyof Args]: Args[At] extends infer Arg ? (Arg extends Beside ? Series : Arg) : never }
type Result<Name> = Name extends
  | `is_${string}`
  | `${string}has`
  | `${string}empty`
  | 'json_extract_bool'
  | 'point_in_polygon'
  ? Mask
  : Series
type Methods<Rows> = {
  [Name in keyof Rows]: Rows[Name] extends (column: Expr, ...args: infer Args) => Expr
    ? (...args: Given<Args>) => Result<Name>
    : never
}
type Properties<Rows> = { readonly [Name in keyof Rows]: Result<Name> }

/** A test is false where the value is missing, as in `.str`. Any other result is missing there. */
function apply(frame: Frame, row: Row, args: readonly unknown[]): Series {
  const [{ label, expr }] = frame.columns
  const column = decoded(expr)
  const given = args.map((arg) => (isSeries(arg) ? new Beside(decoded(valuesFor(frame, arg))) : arg))
  const value = row(column, ...(given as never[]))
  const isTest = value.dtype.kind === 'bool' && !value.nullable
  const raw = withGapsOf(column, value)
  const result = isTest ? isTrue(raw) : allowGaps(raw, () => exists(frame.rows.relation, isMissing(raw)))
  return wrapSeries(withColumns(frame, [{ label, expr: result }]))
}

/** How many arguments a row takes after those that it needs. A JSON path has any number of steps. */
const OPTIONAL: Readonly<Record<string, number>> = { array_slice: 1, array_string_concat: 1, geohash_encode: 1 }

function accessor(title: string, methods: Table, properties: Table = {}): Surface<Frame> {
  const surface = new Surface<Frame>(title)
  class Topic {}
  for (const [name, row] of Object.entries(methods)) {
    const needed = row.length - 1
    const most = name.startsWith('json_') ? Number.POSITIVE_INFINITY : needed + (OPTIONAL[name] ?? 0)
    function method(this: object, ...args: unknown[]): Series {
      takesAnyArguments()
      if (args.length > most) throw tooMany(most, args.length)
      if (args.length < needed)
        throw new TypeError(`${title}.${name}() needs ${needed} arguments but ${args.length} were given`)
      return apply(surface.stateOf(this), row, args)
    }
    Object.defineProperty(Topic.prototype, name, { value: method, configurable: true })
  }
  for (const [name, row] of Object.entries(properties)) {
    Object.defineProperty(Topic.prototype, name, {
      configurable: true,
      get(): Series {
        return apply(surface.stateOf(this), row, [])
      },
    })
  }
  surface.install(Topic)
  return surface
}

const JSON_METHODS = accessor('JsonMethods', JSON_ROWS)
const ARRAY_METHODS = accessor('ArrayMethods', ARRAY_ROWS, ARRAY_PROPERTIES)
const URL_METHODS = accessor('UrlMethods', URL_ROWS)
const IP_METHODS = accessor('IpMethods', IP_ROWS)
const GEO_METHODS = accessor('GeoMethods', GEO_ROWS)

class Extras {
  /** Reads values from JSON text. */
  get json(): Methods<typeof JSON_ROWS> {
    return JSON_METHODS.create(frameOf(this))
  }

  /** Works on lists. */
  get arr(): Methods<typeof ARRAY_ROWS> & Properties<typeof ARRAY_PROPERTIES> {
    return ARRAY_METHODS.create(frameOf(this))
  }

  /** Takes URLs apart. */
  get url(): Methods<typeof URL_ROWS> {
    return URL_METHODS.create(frameOf(this))
  }

  /** Tests and converts IP addresses. */
  get ip(): Methods<typeof IP_ROWS> {
    return IP_METHODS.create(frameOf(this))
  }

  /** Measures vectors, and places whose longitudes these are. */
  get geo(): Methods<typeof GEO_ROWS> {
    return GEO_METHODS.create(frameOf(this))
  }
}

declare module '../core/types.ts' {
  interface SeriesApi extends Extras {}
}

install(['Series'], Extras)
