// Handshakes with certificates from an authority that is made here.
import { execFile, execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer as httpServer } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { createServer } from 'node:tls'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, describe, expect, test } from 'vitest'
import pd from '../../src/index.ts'
import { tmp } from '../harness/oracle.ts'
import { startServices } from './servers.mjs'
import { services } from './support.ts'

const folder = mkdtempSync(join(tmp, 'tls-'))

function certificate(name, ...more) {
  const [key, cert] = ['key', 'crt'].map((ending) => join(folder, `${name}.${ending}`))
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name}`.split(' ')
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert, ...more], { stdio: 'pipe' })
  return { key, cert }
}

const [authority, stranger] = [certificate('authority'), certificate('stranger')]
const signed = (name, host) =>
  certificate(
    name,
    '-CA',
    authority.cert,
    '-CAkey',
    authority.key,
    '-addext',
    `subjectAltName=${host}`,
    '-addext',
    'basicConstraints=CA:FALSE',
  )
const [right, misnamed] = [signed('right', 'IP:127.0.0.1'), signed('misnamed', 'DNS:localhost')]

const closers = []
afterAll(() => Promise.all(closers.map((close) => close())))

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  closers.push(() => void server.close())
  return server.address().port
}

/** The address of a server, through a relay that speaks TLS for it. */
async function secured(url, { key, cert }) {
  const address = new URL(url)
  const { port } = address
  const relay = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (near) => {
    const far = connect(port, '127.0.0.1')
    near
      .on('error', () => {})
      .pipe(far)
      .on('error', () => {})
      .pipe(near)
  })
  address.port = await portOf(relay)
  return address.href.replace(/^(http|redis):/, '$1s:').replace('authSource', 'tls=true&authSource')
}

async function read(sources, env = {}) {
  const script = fileURLToPath(new URL('tls-reader.ts', import.meta.url))
  const args = ['--import', 'tsx', script, JSON.stringify(Object.values(sources))]
  const options = { env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env } }
  const answers = JSON.parse((await promisify(execFile)(process.execPath, args, options)).stdout)
  return Object.fromEntries(Object.keys(sources).map((name, i) => [name, answers[i]]))
}

const all = (sources, answer) => Object.fromEntries(Object.keys(sources).map((name) => [name, answer]))
const REFUSED = expect.stringMatching(/^ConnectionError: .*(certificate|altnames)/is)

describe('behind TLS', async () => {
  const { endpoint, key, secret, bucket } = services.s3
  const large = pd.sql('SELECT 1 / (1 + number) AS a FROM numbers(100000)')
  large.to_parquet(join(folder, 'large.parquet'))
  large.to_parquet(`s3://${bucket}/tls.parquet`, { storage_options: { key, secret, endpoint_url: endpoint } })
  writeFileSync(join(folder, 'small.csv'), 'a\n1\n')
  const files = httpServer(({ url, headers }, response) => {
    const bytes = readFileSync(join(folder, url))
    const [, from = 0, to = bytes.length - 1] = /(\d+)-(\d+)?/.exec(headers.range ?? '') ?? []
    const part = bytes.subarray(Number(from), Number(to) + 1)
    const range = headers.range && { 'content-range': `bytes ${from}-${to}/${bytes.length}` }
    const facts = { 'accept-ranges': 'bytes', etag: '"1"', 'content-length': part.length, ...range }
    response.writeHead(range ? 206 : 200, facts).end(part)
  })
  const plainSite = `http://127.0.0.1:${await portOf(files)}`

  async function sourcesWith(identity) {
    const site = await secured(plainSite, identity)
    const store = { key, secret, endpoint_url: await secured(endpoint, identity) }
    return {
      'a copied file': ['csv', `${site}small.csv`],
      'a file read in place': ['parquet', `${site}large.parquet`],
      'S3 read in place': ['parquet', `s3://${bucket}/tls.parquet`, store],
      'S3 written': ['write', `s3://${bucket}/tls-written.parquet`, store],
      clickhouse: ['sql', await secured(services.clickhouse.reader, identity)],
      redis: ['redis', await secured(services.redis.url, identity)],
      mongodb: ['mongo', (await secured(services.mongodb.url, identity)).replace('/test?', '/admin?')],
      engine: ['engine', `${site}small.csv`],
    }
  }
  const TRUSTING = { NODE_EXTRA_CA_CERTS: authority.cert }

  test('an authority in NODE_EXTRA_CA_CERTS is trusted', async () => {
    const sources = await sourcesWith(right)
    expect(await read(sources, TRUSTING)).toEqual(all(sources, '1'))
  })

  test.each([
    ['an unknown authority', right, {}],
    ["another host's certificate", misnamed, TRUSTING],
  ])('%s is refused', async (_, identity, env) => {
    const sources = await sourcesWith(identity)
    const engine = expect.stringMatching(/^EngineError: .*(SSL|Certificate)/s)
    expect(await read(sources, env)).toEqual({ ...all(sources, REFUSED), engine })
  })
})

describe('databases with TLS of their own', async () => {
  const started = []
  for (const identity of [right, misnamed]) started.push(await startServices(['postgresql', 'mysql'], identity))
  closers.push(...started.map(({ stop }) => stop))
  const servers = { right: started[0].services, misnamed: started[1].services, plain: services }
  const IS_SECURE = {
    postgresql: 'SELECT ssl::int FROM pg_stat_ssl WHERE pid = pg_backend_pid()',
    mysql: "SELECT variable_value != '' FROM information_schema.session_status WHERE variable_name = 'ssl_cipher'",
  }
  test('many rows come whole through TLS', () => {
    const query = "SELECT i, repeat('é', i % 200) AS s FROM generate_series(1, 100000) AS i"
    const [secure, plain] = [servers.right, servers.plain].map(({ postgresql }) => pd.read_sql(query, postgresql.url))
    pd.testing.assert_frame_equal(secure, plain)
    expect([secure.i.sum(), secure.s.str.len().sum()]).toEqual([5_000_050_000, 9_950_000])
  })

  const NO_TLS = expect.stringMatching(/not support (SSL|secure)/)

  test.each([
    ['postgresql', 'right', '', '1'],
    ['postgresql', 'plain', '', '0'],
    ['postgresql', 'right', 'sslmode=prefer', '1'],
    ['postgresql', 'plain', 'sslmode=prefer', '0'],
    ['postgresql', 'plain', 'sslmode=allow', '0'],
    ['postgresql', 'right', 'sslmode=disable', '0'],
    ['postgresql', 'right', 'sslmode=require', '1'],
    ['postgresql', 'plain', 'sslmode=require', NO_TLS],
    ['postgresql', 'right', 'sslmode=require&sslrootcert=STRANGER', REFUSED],
    ['postgresql', 'right', 'sslrootcert=STRANGER', REFUSED],
    ['postgresql', 'right', 'ssl=true', REFUSED],
    ['postgresql', 'right', 'sslmode=verify-full', REFUSED],
    ['postgresql', 'right', 'sslrootcert=system', REFUSED],
    ['postgresql', 'right', 'sslmode=verify-full&sslrootcert=AUTHORITY', '1'],
    ['postgresql', 'misnamed', 'sslmode=verify-full&sslrootcert=AUTHORITY', REFUSED],
    ['postgresql', 'misnamed', 'sslmode=verify-ca&sslrootcert=AUTHORITY', '1'],
    ['postgresql', 'right', 'sslmode=verify-ca&sslrootcert=STRANGER', REFUSED],
    ['postgresql', 'right', 'sslmode=requir', expect.stringContaining('ValueError: sslmode must be')],
    ['mysql', 'right', '', '1'],
    ['mysql', 'plain', '', '0'],
    ['mysql', 'plain', 'ssl_mode=PREFERRED', '0'],
    ['mysql', 'right', 'ssl_mode=DISABLED', '0'],
    ['mysql', 'right', 'ssl_mode=REQUIRED', '1'],
    ['mysql', 'plain', 'ssl_mode=REQUIRED', NO_TLS],
    ['mysql', 'right', 'ssl=true', REFUSED],
    ['mysql', 'right', 'ssl_mode=VERIFY_IDENTITY', REFUSED],
    ['mysql', 'right', 'ssl_ca=AUTHORITY', '1'],
    ['mysql', 'right', 'ssl_ca=STRANGER', REFUSED],
    ['mysql', 'misnamed', 'ssl_ca=AUTHORITY', REFUSED],
    ['mysql', 'misnamed', 'ssl_mode=VERIFY_CA&ssl_ca=AUTHORITY', '1'],
  ])('%s with the %s server and ?%s', (name, server, parameters, expected) => {
    const search = parameters.replace('AUTHORITY', authority.cert).replace('STRANGER', stranger.cert)
    let answer: string
    try {
      answer = String(pd.read_sql(IS_SECURE[name], `${servers[server][name].url}?${search}`).values[0][0])
    } catch (error) {
      answer = `${error.name}: ${error.message}`
    }
    expect(answer).toEqual(expected)
  })
})
