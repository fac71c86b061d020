// Node fetches a remote file's footer and the engine its rows, so both must trust the same certificates.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { load } from '../packages.ts'
import { scratchPath } from './scratch.ts'

// Loading Node's own list takes 10 ms, so it is left to systems without this one, such as slim images.
const SYSTEM = '/etc/ssl/certs/ca-certificates.crt'

/** Like Node, this goes on without a file that it cannot read. */
function textIn(path = ''): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

/** A file of every trusted certificate. */
function bundle(): string {
  const extra = textIn(process.env.NODE_EXTRA_CA_CERTS)
  if (!extra && existsSync(SYSTEM)) return SYSTEM
  const path = scratchPath()
  writeFileSync(path, `${textIn(SYSTEM) || load('node:tls').rootCertificates.join('\n')}\n${extra}`)
  return path
}

/** The TLS part of the engine's configuration. Without it, the engine takes any host's certificate for any other's. */
export function tlsConfig(): string {
  const checks = '<verificationMode>strict</verificationMode><extendedVerification>true</extendedVerification>'
  return `<openSSL><client><caConfig><![CDATA[${bundle()}]]></caConfig>${checks}</client></openSSL>`
}
