// `.url` and `.ip`.
import { isIP } from 'node:net'
import { BOOL, INT64, STR } from '../../dtypes.ts'
import { ValueError } from '../../errors.ts'
import { keyword, sql } from '../../expr.ts'
import { packList } from '../../functions/lists.ts'
import { choose, not, onlyWhere } from '../../functions/logic.ts'
import type { Expr } from '../../nodes.ts'
import { repr } from '../../scalars.ts'
import { givenInteger, givenText, holding, onText, textOf } from './rows.ts'

const texts =
  (name: string) =>
  (column: Expr): Expr =>
    packList(onText(name)(column))

/** Decoding can give bytes that are no text. */
const decoding =
  (name: string) =>
  (column: Expr): Expr =>
    sql(STR, false)`toValidUTF8(${onText(name)(column)})`

export const URL_ROWS = {
  /** The scheme, such as https. */
  protocol: onText('protocol'),
  /** The host. */
  domain: onText('domainRFC'),
  /** The host, without a leading www. */
  domain_without_www: onText('domainWithoutWWWRFC'),
  /** The last part of the host, such as org. */
  top_level_domain: onText('topLevelDomainRFC'),
  /** The host from its registered name on, such as example.co.uk. */
  cut_to_first_significant_subdomain: onText('cutToFirstSignificantSubdomainRFC'),
  /** The port, missing where the URL names none. */
  url_port: (column: Expr) => sql(INT64, true)`nullIf(toInt64(portRFC(${textOf(column)})), 0)`,
  /** The path. */
  url_path: onText('path'),
  /** The path with the query and the fragment. */
  path_full: onText('pathFull'),
  /** What comes between ? and #. */
  query_string: onText('queryString'),
  /** What comes after #. */
  fragment: onText('fragment'),
  /** A parameter's value, still encoded. It is missing where the URL lacks the parameter. */
  extract_url_parameter: (column: Expr, name: string) =>
    onlyWhere(
      sql(BOOL, false)`has(extractURLParameterNames(${textOf(column)}), ${givenText(name)})`,
      sql(STR, false)`extractURLParameter(${textOf(column)}, ${name})`,
    ),
  /** Every name=value pair. */
  extract_url_parameters: texts('extractURLParameters'),
  /** The name of every parameter. */
  extract_url_parameter_names: texts('extractURLParameterNames'),
  /** The URL without one parameter. */
  cut_url_parameter: (column: Expr, name: string) =>
    sql(STR, false)`cutURLParameter(${textOf(column)}, ${givenText(name)})`,
  /** The URL without its query. */
  cut_query_string: onText('cutQueryString'),
  /** The URL without its fragment. */
  cut_fragment: onText('cutFragment'),
  /** Undoes percent-encoding. */
  decode_url_component: decoding('decodeURLComponent'),
  /** Percent-encodes text. */
  encode_url_component: onText('encodeURLComponent'),
}

const isVersion =
  (version: 4 | 6) =>
  (column: Expr): Expr =>
    sql(BOOL, false)`${keyword(`isIPv${version}String`)}(${textOf(column)})`
const ipv4 = (column: Expr): Expr => sql(STR, false)`toIPv4OrDefault(${textOf(column)})`
const ifIpv4 = (column: Expr, value: Expr): Expr => onlyWhere(isVersion(4)(column), value)
const isAddress = (column: Expr): Expr => sql(BOOL, false)`${isVersion(4)(column)} OR ${isVersion(6)(column)}`

function isInRange(column: Expr, range: string): Expr {
  const [address, bits, ...rest] = givenText(range).split('/')
  const version = isIP(address)
  if (version === 0 || rest.length > 0 || !/^\d+$/.test(bits) || Number(bits) > (version === 4 ? 32 : 128))
    throw new ValueError(`${repr(range)} is not a range such as '10.0.0.0/8'`)
  // The engine throws on text that is no address.
  const safe = choose(isAddress(column), textOf(column), sql(STR, false)`${address}`)
  return sql(BOOL, false)`${isAddress(column)} AND isIPAddressInRange(${safe}, ${range})`
}

export const IP_ROWS = {
  /** Tells whether each text is an IPv4 address. */
  is_ipv4_string: isVersion(4),
  /** Tells whether each text is an IPv6 address. */
  is_ipv6_string: isVersion(6),
  /** Tells whether each address lies in a range such as 10.0.0.0/8. */
  is_ip_address_in_range: isInRange,
  /** An IPv4 address in its usual form. */
  to_ipv4: (column: Expr) => ifIpv4(column, sql(STR, false)`toString(${ipv4(column)})`),
  /** An address as IPv6, in its shortest form. */
  to_ipv6: (column: Expr) =>
    onlyWhere(isAddress(column), sql(STR, false)`toString(toIPv6OrDefault(${textOf(column)}))`),
  /** An IPv4 address as the IPv6 address that stands for it. */
  ipv4_to_ipv6: (column: Expr) => ifIpv4(column, sql(STR, false)`toString(toIPv6(${ipv4(column)}))`),
  /** An IPv4 address as a number. */
  ipv4_string_to_num: (column: Expr) => ifIpv4(column, sql(INT64, false)`toInt64(toUInt32(${ipv4(column)}))`),
  /** A number as an IPv4 address. */
  ipv4_num_to_string: (column: Expr) =>
    sql(STR, true)`IPv4NumToString(accurateCastOrNull(${holding('numbers', column)}, 'UInt32'))`,
  /** The first and last address of the network with this many fixed bits. */
  ipv4_cidr_to_range(column: Expr, bits: number) {
    const range = sql(STR, false)`IPv4CIDRToRange(${ipv4(column)}, ${givenInteger(bits, 0, 32)})`
    return packList(
      sql(STR, false)`[toString(tupleElement(${range}, 1)), toString(tupleElement(${range}, 2))]`,
      not(isVersion(4)(column)),
    )
  },
}
