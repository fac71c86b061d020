// Programs that use the library in a process of their own, to be starved or killed.
import { spawn } from 'node:child_process'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const LIBRARY = new URL('../../src/index.ts', import.meta.url).href

const NUMBERS = new URL('numbers.ts', import.meta.url).href

export const newFolder = () => mkdtempSync(join(tmpdir(), 'faults-'))

/** Starts `code`, which sees `pd`, `fs` and `generated`. `limits` are options of the shell's `ulimit`. */
export function start(code, { limits = '', temporary = newFolder() } = {}) {
  const script = join(newFolder(), 'child.mts')
  writeFileSync(
    script,
    `import fs from 'node:fs'\nimport pd from '${LIBRARY}'\nimport { generated } from '${NUMBERS}'\n${code}`,
  )
  const shell = `${limits && `ulimit ${limits} && `}exec "$0" --import tsx "$1"`
  const child = spawn('bash', ['-c', shell, process.execPath, script], {
    env: { ...process.env, TMPDIR: temporary, TSX_DISABLE_CACHE: '1' },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  let output = ''
  child.stdout.on('data', (chunk) => {
    output += chunk
  })
  const ended = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, output })))
  return { child, ended, output: () => output }
}

/** Runs `code` to its end, and gives the JSON that it prints. */
export async function run(code, options = {}) {
  const { code: status, output } = await start(code, options).ended
  if (status !== 0) throw new Error(`The program ended with ${status}: ${output}`)
  return JSON.parse(output)
}

export async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10))
}
