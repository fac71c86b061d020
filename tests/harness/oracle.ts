// Real pandas, in one long-lived process for each test worker.
import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { python } from '../../scripts/python.mjs'

/** A folder for files, which pandas code sees as `tmp`. */
export const tmp = mkdtempSync(join(tmpdir(), 'mirror-'))
process.once('exit', () => rmSync(tmp, { recursive: true, force: true }))

let child
const waiting = []

function start() {
  // pandas fits a frame to the terminal, and we print at 80 columns.
  const env = { ...process.env, COLUMNS: '80', LINES: '24', PYTHONUTF8: '1', OPENBLAS_NUM_THREADS: '1' }
  const started = spawn(python, [fileURLToPath(new URL('oracle.py', import.meta.url))], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  createInterface({ input: started.stdout }).on('line', (line) => waiting.shift().resolve(JSON.parse(line)))
  started.on('close', (code) => {
    child = undefined
    for (const { reject } of waiting.splice(0)) reject(new Error(`The pandas process ended with code ${code}`))
  })
  return started
}

function dedent(code) {
  const lines = code.split('\n').filter((line) => line.trim())
  const indent = Math.min(...lines.map((line) => line.search(/\S/)))
  return lines.map((line) => line.slice(indent)).join('\n')
}

/** Describes the value of the last line of `code`, or its error. Requests with one `session` share their variables. */
export async function askPandas(code, { setup = '', session = undefined } = {}) {
  child ??= start()
  const answer = await new Promise<Record<string, unknown>>((resolve, reject) => {
    waiting.push({ resolve, reject })
    child.stdin.write(`${JSON.stringify({ code: dedent(code), setup, session, tmp })}\n`)
  })
  if (answer.broken) throw new Error(`The pandas half of this test is broken: ${answer.broken}`)
  return answer
}

export function stopPandas() {
  child?.stdin.end()
}
