// The parameters of a MySQL URL as Python's drivers spell them. Ours would ignore them, and connect without TLS.
import { readFileSync } from 'node:fs'
import type { ConnectionOptions } from 'mysql2'
import { ValueError } from '../plan/errors.ts'

const TLS = ['mode', 'ca', 'cert', 'key', 'verify_cert', 'verify_identity', 'check_hostname', 'disabled']
const MODES = ['disabled', 'required', 'require', 'verify_ca', 'verify_identity', 'verify_full']

function tlsOf(given: ReadonlyMap<string, string>): ConnectionOptions['ssl'] {
  const isOn = (name: string) => (given.has(name) ? !/^(false|0|no|off)$/i.test(given.get(name) ?? '') : undefined)
  const mode = given.get('mode')?.toLowerCase().replace('-', '_')
  if (mode !== undefined && !MODES.includes(mode))
    throw new ValueError('ssl_mode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY')
  if (given.size === 0 || mode === 'disabled' || isOn('disabled')) return undefined
  const [ca, cert, key] = ['ca', 'cert', 'key'].map((name) => given.get(name)).map((path) => path && readFileSync(path))
  const verifyIdentity =
    isOn('verify_identity') ?? isOn('check_hostname') ?? (mode ? /identity|full/.test(mode) : Boolean(ca))
  const rejectUnauthorized = verifyIdentity || (isOn('verify_cert') ?? Boolean(ca || mode === 'verify_ca'))
  return { ca, cert, key, rejectUnauthorized, verifyIdentity }
}

export function optionsOf(url: string): ConnectionOptions & { prefersTls: boolean } {
  const address = new URL(url)
  const tls = new Map<string, string>()
  const socketPath = address.searchParams.get('unix_socket') ?? undefined
  address.searchParams.delete('unix_socket')
  for (const [name, value] of [...address.searchParams]) {
    if (name === 'ssl' && /^(true|false|1|0)$/.test(value)) {
      tls.set(/true|1/.test(value) ? 'verify_identity' : 'disabled', 'true')
      address.searchParams.delete(name)
    }
    if (!/ssl|tls/i.test(name) || name === 'ssl') continue
    const option = name
      .toLowerCase()
      .replaceAll('-', '_')
      .replace(/^ssl_?/, '')
    if (!TLS.includes(option))
      throw new ValueError(`For TLS, a MySQL URL takes ${TLS.map((known) => `ssl_${known}`).join(', ')}, not '${name}'`)
    tls.set(option, value)
    address.searchParams.delete(name)
  }
  if (tls.get('mode')?.toLowerCase() === 'preferred') tls.delete('mode')
  const prefersTls = tls.size === 0 && !socketPath && !address.searchParams.has('ssl')
  return { uri: address.href, socketPath, ssl: tlsOf(tls), prefersTls }
}
