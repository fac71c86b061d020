// The Python that judges our results: PANDAS_PYTHON, or a venv made from the pinned requirements.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const path = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url))

export const python = process.env.PANDAS_PYTHON ?? path('.venv/bin/python')

/** Installs a requirements file into the venv, unless that was done for its present content. */
export function ensurePython(requirements) {
  if (process.env.PANDAS_PYTHON) return
  const wanted = readFileSync(path(requirements), 'utf8')
  const stamp = path(`.venv/${requirements.replaceAll('/', '-')}`)
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  if (!existsSync(python)) execFileSync('python3', ['-m', 'venv', path('.venv')], { stdio: 'inherit' })
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', '-r', path(requirements)], { stdio: 'inherit' })
  writeFileSync(stamp, wanted)
}
