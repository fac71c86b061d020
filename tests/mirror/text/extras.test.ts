// pandas has none of these accessors, so Python's own libraries say what is right.
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { series } from '../../harness/fixtures.ts'
import { mirror } from '../../harness/mirror.ts'

const IMPORTS = 'import json, ipaddress as ip, itertools, math, urllib.parse as u'

/** Gives a function for cases in which `py` is the answer for one value `v`. Both halves end in a gap. */
function table(accessor, values) {
  const same = mirror({ s: series([...values, null], { name: 'n' }) })
  const define =
    (gap) =>
    (py, name, ...args) =>
      same(`${IMPORTS}\npd.Series([${py} for v in s[:-1]] + [${gap}], name='n') # ${name}`, ({ s }) => {
        const member = s[accessor][name]
        return typeof member === 'function' ? s[accessor][name](...args) : member
      })
  return [define('np.nan'), define('False')]
}

{
  const [value, truth] = table('json', [
    '{"a": "é\\n\'", "n": 3, "x": 1.5, "ok": true, "o": {"l": [1, "b"]}}',
    '{"o": {"l": []}}',
  ])
  for (const [name, key] of [
    ['string', 'a'],
    ['int', 'n'],
    ['float', 'x'],
  ])
    value(`json.loads(v).get('${key}')`, `json_extract_${name}`, key)
  value("(json.loads(v)['o']['l'] or [None])[-1]", 'json_extract_string', 'o', 'l', -1)
  value("json.dumps(json.loads(v)['o'], separators=',:')", 'json_extract_raw', 'o')
  value("[json.dumps(x) for x in json.loads(v)['o']['l']]", 'json_extract_array_raw', 'o', 'l')
  value('list(json.loads(v))', 'json_extract_keys')
  value("len(json.loads(v)['o']['l'])", 'json_length', 'o', 'l')
  value("'Double' if 'x' in json.loads(v) else None", 'json_type', 'x')
  value('json.dumps(v, ensure_ascii=False)', 'to_json_string')
  truth("json.loads(v).get('ok', False)", 'json_extract_bool', 'ok')
  truth("'n' in json.loads(v)", 'json_has', 'n')
  table('json', ['[1]', '{', ''])[1]("v == '[1]'", 'is_valid_json')
  table('json', ['{"a": 1}', 'broken', '{"a": null}'])[0]("1 if '1' in v else None", 'json_extract_int', 'a')
  table('json', [[1.5, 2.5]])[0]("json.dumps(v, separators=',:')", 'to_json_string')
}
{
  const [value] = table('url', ['https://www.example.org:8443/a/b%20c?x=1&y=#top', 'http://me:pw@shop.example.net/'])
  for (const [name, part] of Object.entries({
    protocol: 'scheme',
    domain: 'hostname',
    url_port: 'port',
    url_path: 'path',
    query_string: 'query',
    fragment: 'fragment',
  }))
    value(`u.urlsplit(v).${part}`, name)
  value("u.urlsplit(v).hostname.removeprefix('www.')", 'domain_without_www')
  value("u.urlsplit(v).hostname.split('.')[-1]", 'top_level_domain')
  value("u.urlsplit(v).hostname.split('.', 1)[1]", 'cut_to_first_significant_subdomain')
  value("u.urlsplit(v)._replace(scheme='', netloc='').geturl()", 'path_full')
  value("u.urlsplit(v)._replace(query='').geturl()", 'cut_query_string')
  value('u.urldefrag(v).url', 'cut_fragment')
  for (const name of ['x', 'y'])
    value(`dict(u.parse_qsl(u.urlsplit(v).query, True)).get('${name}')`, 'extract_url_parameter', name)
  value("['='.join(p) for p in u.parse_qsl(u.urlsplit(v).query, True)]", 'extract_url_parameters')
  value('list(u.parse_qs(u.urlsplit(v).query, True))', 'extract_url_parameter_names')
  value("v.replace('x=1&', '')", 'cut_url_parameter', 'x')
  value('u.unquote(v)', 'decode_url_component')
  value("u.quote(v, safe='')", 'encode_url_component')
}
{
  const [value, truth] = table('ip', ['10.1.2.3', '192.168.0.255', '2001:0db8::0001', 'nothing'])
  truth("'.' in v", 'is_ipv4_string')
  truth("':' in v", 'is_ipv6_string')
  for (const range of ['10.0.0.0/8', '2001:db8::/32'])
    truth(`v != 'nothing' and ip.ip_address(v) in ip.ip_network('${range}')`, 'is_ip_address_in_range', range)
  value("v if '.' in v else None", 'to_ipv4')
  value("'::ffff:' + v if '.' in v else str(ip.ip_address(v)) if ':' in v else None", 'to_ipv6')
  value("'::ffff:' + v if '.' in v else None", 'ipv4_to_ipv6')
  value("int(ip.ip_address(v)) if '.' in v else None", 'ipv4_string_to_num')
  value("[str(ip.ip_network(v + '/20', False)[i]) for i in (0, -1)] if '.' in v else np.nan", 'ipv4_cidr_to_range', 20)
  table('ip', [167838211, -1])[0]('str(ip.ip_address(int(v))) if v > 0 else None', 'ipv4_num_to_string')
}
for (const lists of [[[3, 1, 1, 20], [], [-5]], [[2.5, 0.5], [1.25]], [[10, 2.5, 1]]]) {
  const [value, truth] = table('arr', lists)
  for (const name of ['length', 'size']) value('len(v)', name)
  truth('not v', 'empty')
  truth('bool(v)', 'not_empty')
  truth('1 in v', 'has', 1)
  value('v.index(1) + 1 if 1 in v else 0', 'index_of', 1)
  value('v.count(1)', 'count_equal', 1)
  value('len(set(v))', 'array_uniq')
  value('sum(v)', 'array_sum')
  value('sum(v) / len(v) if v else None', 'array_avg')
  value('math.prod(v)', 'array_product')
  value('min(v, default=None)', 'array_min')
  value('max(v, default=None)', 'array_max')
  value('sorted(v)', 'array_sort')
  value('sorted(v, reverse=True)', 'array_reverse_sort')
  value('v[::-1]', 'array_reverse')
  value('list(dict.fromkeys(v))', 'array_distinct')
  value('[k for k, _ in itertools.groupby(v)]', 'array_compact')
  value('v[1:3]', 'array_slice', 2, 2)
  value('v[:-1]', 'array_pop_back')
  value('v[1:]', 'array_pop_front')
  value('v + [7]', 'array_push_back', 7)
  value("['x'] + v", 'array_push_front', 'x')
  value('v + [8, 9]', 'array_concat', [8, 9])
}
{
  const [numbers] = table('arr', [[3, 1, 20], [-5]])
  numbers('list(itertools.accumulate(v))', 'array_cum_sum')
  numbers('[0] + np.diff(v).tolist()', 'array_difference')
  const [words, truth] = table('arr', [['b', "it's"], []])
  words('v[0] if v else None', 'array_first')
  words('v[-1] if v else None', 'array_last')
  words('v[1] if v else None', 'array_element', 2)
  words("'+'.join(v)", 'array_string_concat', '+')
  truth('"it\'s" in v', 'has', "it's")
}
{
  const [value] = table('geo', [
    [3, 4],
    [1.5, -2],
  ])
  const gap = '(np.array(v) - [1, 2])'
  value(`abs(${gap}).sum()`, 'l1_distance', [1, 2])
  value('math.dist(v, [1, 2])', 'l2_distance', [1, 2])
  value(`(${gap} ** 2).sum()`, 'l2_squared_distance', [1, 2])
  value(`abs(${gap}).max()`, 'linf_distance', [1, 2])
  value('1 - np.dot(v, [1, 2]) / math.hypot(*v) / math.hypot(1, 2)', 'cosine_distance', [1, 2])
  value('np.dot(v, [1, 2])', 'dot_product', [1, 2])
  value('math.hypot(*v)', 'l2_norm')
  value('[x / math.hypot(*v) for x in v]', 'l2_normalize')
}

test('places on Earth', () => {
  const df = pd.DataFrame({ lon: [2.3522, -122.4194, null, 500], lat: [48.8566, 37.7749, 0, 0] })
  const kilometres = (metres) => metres.div(1000).round().tolist()
  // From Paris and San Francisco to London.
  expect(kilometres(df.lon.geo.great_circle_distance(df.lat, -0.1278, 51.5074))).toEqual([344, 8616, NaN, NaN])
  expect(kilometres(df.lon.geo.geo_distance(df.lat, -0.1278, 51.5074))[0]).toBe(344)
  expect(df.lon.geo.geohash_encode(df.lat, 5).tolist()).toEqual(['u09tv', '9q8yy', null, null])
  expect(df.lon.geo.geo_to_h3(df.lat, 5).tolist().slice(1)).toEqual([0x85283083fffffffn, pd.NA, pd.NA])
  expect(
    df.lon.geo
      .point_in_polygon(df.lat, [
        [0, 40],
        [10, 40],
        [10, 50],
        [0, 50],
      ])
      .tolist(),
  ).toEqual([true, false, false, false])
})

test('an argument may be a Series, matched by label', () => {
  const lists = pd.Series([[1, 2], [3]], { index: ['a', 'b'] })
  expect(lists.arr.has(pd.Series([3, 9], { index: ['b', 'a'] })).tolist()).toEqual([false, true])
  expect(lists.geo.dot_product(lists).tolist()).toEqual([5, 9])
})

test('bad input says what is wrong', () => {
  const [text, lists] = [pd.Series(['a']), pd.Series([[1, 2]])]
  expect(() => lists.url.domain()).toThrow('Expected text, got dtype object')
  expect(() => text.arr.array_sum()).toThrow('Expected lists, got dtype str')
  expect(() => text.url.domain(1)).toThrow('takes 0 positional arguments')
  expect(() => text.url.extract_url_parameter()).toThrow('needs 1 arguments')
  expect(() => text.json.json_has({ key: 'a' })).toThrow('Expected text, got dict')
  expect(() => text.ip.is_ip_address_in_range('10.0.0.0')).toThrow(pd.ValueError)
  expect(() => lists.geo.l2_distance([1]).tolist()).toThrow('The vectors differ in length')
})
