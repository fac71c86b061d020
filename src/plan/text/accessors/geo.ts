// `.geo`: distances between vectors, which are lists of numbers, and places on Earth, whose column is the longitude.
import { BOOL, FLOAT64, STR, UINT64, withMask } from '../../dtypes.ts'
import { ValueError } from '../../errors.ts'
import { fragment, keyword, normalised, sql } from '../../expr.ts'
import { failWhen } from '../../functions/guard.ts'
import { packList } from '../../functions/lists.ts'
import { allOf, isPresent, not, onlyWhere } from '../../functions/logic.ts'
import type { Expr } from '../../nodes.ts'
import { numbersOf } from './arrays.ts'
import { type Beside, exprOfArgument, givenInteger, holding } from './rows.ts'

type Degrees = Beside | number

const float = sql(FLOAT64, false)

/** A missing item is NaN, and so makes the result missing. */
const vectorOf = (column: Expr): Expr => float`arrayMap(item -> ifNull(toFloat64(item), nan), ${numbersOf(column)})`

const between =
  (name: string) =>
  (column: Expr, other: Beside | readonly number[]): Expr => {
    const theirs = exprOfArgument(other)
    const [a, b] = [vectorOf(column), vectorOf(theirs)]
    const both = allOf([isPresent(column), isPresent(theirs)])
    const distance = normalised(float`${keyword(name)}(${a}, arrayResize(${b}, length(${a})))`)
    return failWhen(
      allOf([both, sql(BOOL, false)`length(${a}) != length(${b})`]),
      'ValueError',
      'The vectors differ in length',
      onlyWhere(both, distance),
    )
  }

/** A longitude and a latitude that are safe to give to the engine, and whether they are a real place. */
function place(longitude: Expr, latitude: Degrees): { lon: Expr; lat: Expr; isReal: Expr } {
  const [x, y] = [longitude, exprOfArgument(latitude)].map(
    (degrees) => sql(FLOAT64)`toFloat64(${holding('numbers', degrees)})`,
  )
  const isReal = sql(BOOL, false)`ifNull(abs(${x}) <= 180 AND abs(${y}) <= 90, false)`
  const [lon, lat] = [x, y].map((degrees) => float`if(${isReal}, assumeNotNull(${degrees}), 0)`)
  return { lon, lat, isReal }
}

const onEarth =
  (name: string) =>
  (column: Expr, latitude: Degrees, otherLongitude: Degrees, otherLatitude: Degrees): Expr => {
    const [from, to] = [place(column, latitude), place(exprOfArgument(otherLongitude), otherLatitude)]
    return onlyWhere(
      allOf([from.isReal, to.isReal]),
      float`toFloat64(${keyword(name)}(${[from.lon, from.lat, to.lon, to.lat]}))`,
    )
  }

export const GEO_ROWS = {
  /** The sum of the absolute differences from another vector. */
  l1_distance: between('L1Distance'),
  /** The straight-line distance to another vector. */
  l2_distance: between('L2Distance'),
  /** The square of that. */
  l2_squared_distance: between('L2SquaredDistance'),
  /** The largest absolute difference from another vector. */
  linf_distance: between('LinfDistance'),
  /** One less the cosine of the angle to another vector. */
  cosine_distance: between('cosineDistance'),
  /** The dot product with another vector. */
  dot_product: between('dotProduct'),
  /** The length of each vector. */
  l2_norm: (column: Expr) => normalised(float`L2Norm(${vectorOf(column)})`),
  /** Each vector scaled to length 1. */
  l2_normalize(column: Expr) {
    const norm = float`L2Norm(${vectorOf(column)})`
    return packList(
      float`arrayMap(item -> item / ${norm}, ${vectorOf(column)})`,
      not(sql(BOOL, false)`isFinite(${norm}) AND ${norm} > 0`),
    )
  },
  /** Metres to another place, on a sphere. */
  great_circle_distance: onEarth('greatCircleDistance'),
  /** Metres to another place, on the WGS 84 ellipsoid. */
  geo_distance: onEarth('geoDistance'),
  /** The geohash of each place, of up to 12 characters. */
  geohash_encode(column: Expr, latitude: Degrees, precision: number = 12) {
    const { lon, lat, isReal } = place(column, latitude)
    return onlyWhere(isReal, sql(STR, false)`geohashEncode(${lon}, ${lat}, ${givenInteger(precision, 1, 12)})`)
  },
  /** The H3 cell of each place, at a resolution from 0 to 15. */
  geo_to_h3(column: Expr, latitude: Degrees, resolution: number) {
    const { lon, lat, isReal } = place(column, latitude)
    return onlyWhere(isReal, sql(withMask(UINT64), false)`geoToH3(${lat}, ${lon}, ${givenInteger(resolution, 0, 15)})`)
  },
  /** Tells whether each place is inside a polygon of [longitude, latitude] corners. */
  point_in_polygon(column: Expr, latitude: Degrees, corners: readonly (readonly [number, number])[]) {
    const isCorner = (corner: unknown) => Array.isArray(corner) && corner.length === 2 && corner.every(Number.isFinite)
    if (!Array.isArray(corners) || corners.length < 3 || !corners.every(isCorner))
      throw new ValueError('A polygon is three or more pairs of numbers')
    const { lon, lat, isReal } = place(column, latitude)
    const ring = corners.map(([x, y]) => fragment`(toFloat64(${x}), toFloat64(${y}))`)
    return sql(BOOL, false)`${isReal} AND pointInPolygon((${lon}, ${lat}), [${ring}])`
  },
}
