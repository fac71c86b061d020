// Node fetches a remote file's footer and the engine its rows, so both must trust the same certificates.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { load } from '../packages.ts'
import { scratchPath } from './scratch.ts'

// Loading Node's own list takes 10 ms, so it is left to systems without this one, such as slim images.
const SYSTEM = '/etc/ssl/certs/ca-certificates.crt'

/** The TLS part of the engine's configuration. Without it, the engine takes any host's certificate for any other's. */
export function tlsConfig(): string {
  const files = [SYSTEM, process.env.NODE_EXTRA_CA_CERTS ?? ''].filter(existsSync)
  const builtIn: string[] = files.includes(SYSTEM) ? [] : load('node:tls').rootCertificates
  const path = scratchPath()
  writeFileSync(path, [...builtIn, ...files.map((file) => readFileSync(file, 'utf8'))].join('\n'))
  const checks = '<verificationMode>strict</verificationMode><extendedVerification>true</extendedVerification>'
  return `<openSSL><client><caConfig><![CDATA[${path}]]></caConfig>${checks}</client></openSSL>`
}
