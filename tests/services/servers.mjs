// Real servers on loopback, each on a free port and in a temporary folder.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer } from 'node:net'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { isRoot, program } from './install.mjs'

const HOST = '127.0.0.1'
// No answer may depend on a server's zone.
const ZONE = 'Asia/Kolkata'
/** Has characters that a URL, XML and SQL must each escape. */
export const PASSWORD = "s3cr@t/p'ss"
const LOGIN = encodeURIComponent(PASSWORD)

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST))
  await Promise.all(servers.map((server) => once(server, 'listening')))
  const ports = servers.map((server) => server.address().port)
  await Promise.all(servers.map((server) => once(server.close(), 'close')))
  return ports
}

async function until(isReady, what) {
  for (let tries = 0; tries < 900; tries++) {
    if (
      await Promise.resolve()
        .then(isReady)
        .catch(() => false)
    )
      return
    await sleep(200)
  }
  throw new Error(`${what()}`)
}

/** A server's folder, and ways to run programs in it. */
class Home {
  children = []

  constructor(name) {
    // A server may run as another user, who cannot enter a private TMPDIR.
    this.folder = fs.mkdtempSync(`/tmp/${name}-`)
    this.log = join(this.folder, 'log')
  }

  write(name, text) {
    fs.writeFileSync(join(this.folder, name), text)
    return join(this.folder, name)
  }

  /** A copy that only the server's user can read. */
  copy(path) {
    const copy = this.write(basename(path), fs.readFileSync(path))
    fs.chmodSync(copy, 0o600)
    if (this.user) fs.chownSync(copy, this.user.uid, this.user.gid)
    return copy
  }

  run(command, args) {
    execFileSync(command, args, { cwd: this.folder, stdio: 'pipe', ...this.user })
  }

  /** `ready` is a line of the log, or a test. */
  async start(command, args, ready) {
    const log = fs.openSync(this.log, 'a')
    const env = { ...process.env, TZ: ZONE }
    const child = spawn(command, args, { cwd: this.folder, env, stdio: ['ignore', log, log], ...this.user })
    this.children.push(child)
    const logged = () => fs.readFileSync(this.log, 'utf8')
    const failure = () => `${command} did not start:\n${logged().slice(-2000)}`
    await until(() => child.exitCode !== null || (ready.test ? ready.test(logged()) : ready()), failure)
    if (child.exitCode !== null) throw new Error(failure())
    return child.pid
  }

  async stop() {
    const running = this.children.filter((child) => child.exitCode === null && child.signalCode === null)
    // PostgreSQL must end its own children.
    for (const child of running) child.kill(child.spawnfile.endsWith('postgres') ? 'SIGQUIT' : 'SIGKILL')
    await Promise.all(running.map((child) => once(child, 'exit')))
    fs.rmSync(this.folder, { recursive: true, force: true })
  }
}

const STARTERS = {
  async postgresql(home, [port], tls) {
    const [initdb, postgres] = [program('initdb'), program('postgres')]
    // It refuses to run as root.
    if (isRoot) home.user = { uid: 65534, gid: 65534 }
    fs.chmodSync(home.folder, 0o777)
    home.run(initdb, [
      '-D',
      'data',
      '-U',
      'tester',
      '-A',
      'scram-sha-256',
      '-E',
      'UTF8',
      '--no-locale',
      '-N',
      `--pwfile=${home.write('password', PASSWORD)}`,
    ])
    const settings = [
      `port=${port}`,
      `listen_addresses=${HOST}`,
      'unix_socket_directories=',
      'log_statement=all',
      'fsync=off',
      `timezone=${ZONE}`,
      ...(tls ? ['ssl=on', `ssl_cert_file=${home.copy(tls.cert)}`, `ssl_key_file=${home.copy(tls.key)}`] : []),
    ]
    await home.start(
      postgres,
      ['-D', 'data', ...settings.flatMap((setting) => ['-c', setting])],
      /ready to accept connections/,
    )
    return { url: `postgresql://tester:${LOGIN}@${HOST}:${port}/postgres`, log: home.log }
  },

  async mysql(home, [port], tls) {
    const common = ['--no-defaults', `--datadir=${home.folder}/data`, ...(isRoot ? ['--user=root'] : [])]
    home.run(program('mariadb-install-db'), [...common, '--skip-test-db'])
    const init = `CREATE DATABASE test CHARACTER SET utf8mb4;\nGRANT ALL ON *.* TO tester@'${HOST}' IDENTIFIED BY "${PASSWORD}";\n`
    const log = join(home.folder, 'queries')
    const flags = [
      `--port=${port}`,
      `--bind-address=${HOST}`,
      `--socket=${home.folder}/socket`,
      '--skip-name-resolve',
      '--general-log',
      `--general-log-file=${log}`,
      ...(tls ? [`--ssl-cert=${tls.cert}`, `--ssl-key=${tls.key}`] : []),
    ]
    await home.start(
      program('mariadbd'),
      [...common, ...flags, `--init-file=${home.write('init.sql', init)}`],
      /ready for connections/,
    )
    return { url: `mysql://tester:${LOGIN}@${HOST}:${port}/test`, log }
  },

  async redis(home, [port]) {
    await home.start(
      program('redis-server'),
      ['--port', port, '--bind', HOST, '--save', '', '--requirepass', PASSWORD],
      /Ready to accept/,
    )
    return { url: `redis://:${LOGIN}@${HOST}:${port}/0` }
  },

  async mongodb(home, [port]) {
    await home.start(
      program('mongod'),
      ['--dbpath', '.', '--port', port, '--bind_ip', HOST, '--nounixsocket', '--auth', '--slowms', '-1'],
      /Waiting for connections/,
    )
    const { MongoClient } = await import('mongodb')
    const client = new MongoClient(`mongodb://${HOST}:${port}`)
    await client.db('admin').command({ createUser: 'tester', pwd: PASSWORD, roles: ['root'] })
    await client.close()
    return { url: `mongodb://tester:${LOGIN}@${HOST}:${port}/test?authSource=admin`, log: home.log }
  },

  async s3(home, [port, ...others]) {
    const [key, secret] = ['tester', 'wJalrXUtnFEMIK7MDENGbPxRfiCY']
    const identity = {
      name: key,
      credentials: [{ accessKey: key, secretKey: secret }],
      actions: ['Admin', 'Read', 'Write', 'List', 'Tagging'],
    }
    const ports = [
      'master.port',
      'master.port.grpc',
      'volume.port',
      'volume.port.grpc',
      'filer.port',
      'filer.port.grpc',
      's3.port.grpc',
    ]
    const flags = [
      ...ports.map((name, i) => `-${name}=${others[i]}`),
      ...['-s3', `-s3.port=${port}`, `-s3.config=${home.write('s3.json', JSON.stringify({ identities: [identity] }))}`],
      ...[
        `-ip=${HOST}`,
        `-ip.bind=${HOST}`,
        '-dir=.',
        '-volume.max=200',
        '-master.volumeSizeLimitMB=256',
        '-master.telemetry=false',
        '-s3.port.iceberg=0',
      ],
    ]
    const endpoint = `http://${HOST}:${port}`
    await home.start(program('weed'), ['server', ...flags], () => fetch(endpoint))
    const filer = `http://${HOST}:${others[4]}`
    await until(
      async () => (await fetch(`${filer}/buckets/test/.keep`, { method: 'PUT', body: 'x' })).ok,
      () => 'The bucket was not made',
    )
    return { endpoint, key, secret, bucket: 'test' }
  },

  /** Two servers that form the cluster `pair`. */
  async clickhouse(home, ports) {
    const shards = [ports.slice(0, 2), ports.slice(2, 4)]
    const login = `<password>${PASSWORD}</password>`
    const user = (name, profile) =>
      `<${name}>${login}<profile>${profile}</profile><networks><ip>${HOST}</ip></networks></${name}>`
    const replica = ([, tcp]) =>
      `<shard><replica><host>${HOST}</host><port>${tcp}</port><user>tester</user>${login}</replica></shard>`
    // chDB turns this off, and a real server has it on.
    const likeServer = '<output_format_arrow_use_native_writer>1</output_format_arrow_use_native_writer>'
    const config = home.write(
      'config.xml',
      `<clickhouse>
        <users_config>${home.folder}/config.xml</users_config>
        <profiles><default>${likeServer}</default><reader>${likeServer}<readonly>1</readonly></reader></profiles>
        <users><default><no_password/><profile>default</profile></default>${user('tester', 'default')}${user('reader', 'reader')}</users>
        <remote_servers><pair>${shards.map(replica).join('')}</pair></remote_servers>
      </clickhouse>`,
    )
    const script = fileURLToPath(new URL('clickhouse-server.mjs', import.meta.url))
    const address = (name, [http]) => `http://${name}:${LOGIN}@${HOST}:${http}/test`
    for (const [http, tcp] of shards) {
      const flags = [
        `--config-file=${config}`,
        `--path=${home.folder}/${http}`,
        `--listen_host=${HOST}`,
        `--http_port=${http}`,
        `--tcp_port=${tcp}`,
      ]
      const headers = { 'X-ClickHouse-User': 'tester', 'X-ClickHouse-Key': PASSWORD }
      const create = () => fetch(`http://${HOST}:${http}`, { method: 'POST', headers, body: 'CREATE DATABASE test' })
      await home.start(process.execPath, [script, ...flags], async () => (await create()).ok)
    }
    return {
      url: address('tester', shards[0]),
      reader: address('reader', shards[0]),
      second: address('tester', shards[1]),
    }
  },
}

/** Starts the named servers. `services` says how to reach each. With `tls`, PostgreSQL and MariaDB offer that key and certificate. */
export async function startServices(names = Object.keys(STARTERS), tls = undefined) {
  const homes = []
  const services = {}
  const stop = () => Promise.all(homes.map((home) => home.stop()))
  try {
    for (const name of names) {
      homes.push(new Home(name))
      services[name] = await STARTERS[name](homes.at(-1), await freePorts(8), tls)
    }
  } catch (error) {
    await stop()
    throw error
  }
  return { services, stop }
}
