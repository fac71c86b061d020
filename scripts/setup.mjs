// Installs what a fresh clone lacks. With --python, also the pandas that the tests compare with.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { ensurePython } from './python.mjs'

const root = new URL('..', import.meta.url)

if (!existsSync(new URL('node_modules/.bin/vitest', root))) {
  // Not `npm ci`, which refuses a lock file that lacks chdb's optional builds for other systems.
  execFileSync('npm', ['install', '--no-save', '--include=dev', '--ignore-scripts'], { cwd: root, stdio: 'inherit' })
}
if (process.argv.includes('--python')) ensurePython('tests/requirements.txt')
