// Installs the package outside the checkout, from a tarball and from git, and uses it as a newcomer would.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('../..', import.meta.url))
const work = mkdtempSync(join(tmpdir(), 'clickframe-package-'))
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })

const EXPECTED = `user_id
2    9.0
1    3.5
Name: amount, dtype: float64
16 [ 'LARGE', 'SMALL', 'SMALL', 'LARGE' ]
[ 2, 3 ]
ImportError: This step needs Danfo.js. Install it with: npm install danfojs-node
`

function install(name, spec, ...tools) {
  const app = join(work, name)
  mkdirSync(app)
  writeFileSync(join(app, 'package.json'), '{ "type": "module" }')
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', skipLibCheck: true }
  writeFileSync(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['chain.ts'] }))
  copyFileSync(join(root, 'tests/package/chain.ts'), join(app, 'chain.ts'))
  run(app, 'npm', 'install', '--silent', spec, 'typescript@5.9', '@types/node@20', ...tools)
  execFileSync('npx', ['tsc'], { cwd: app, stdio: 'inherit' })
  assert.equal(run(app, 'node', 'chain.js'), EXPECTED)
  return app
}

function checkLintRule(app) {
  const rule = /@typescript-eslint\/[\w-]+/.exec(readFileSync(join(root, 'README.md'), 'utf8'))[0]
  const config = `import ts from 'typescript-eslint'
export default [{ ...ts.configs.base, files: ['*.ts'] }, { files: ['*.ts'], languageOptions: { parserOptions: { projectService: true } }, rules: { '${rule}': 'error' } }]`
  writeFileSync(join(app, 'eslint.config.js'), config)
  const [{ messages }] = JSON.parse(
    spawnSync('npx', ['eslint', '--format=json', 'chain.ts'], { cwd: app, encoding: 'utf8' }).stdout,
  )
  const lines = readFileSync(join(app, 'chain.ts'), 'utf8').split('\n')
  assert.deepEqual(
    messages.map(({ line }) => lines[line - 1].includes('&&')),
    [true],
  )
}

try {
  const tarball = run(root, 'npm', 'pack', '--silent', '--pack-destination', work).trim().split('\n').at(-1)
  checkLintRule(install('from-tarball', join(work, tarball), 'eslint@9', 'typescript-eslint@8'))
  install('from-git', `git+file://${root}`)
  console.log('The package installs, compiles and runs from a tarball and from git.')
} finally {
  rmSync(work, { recursive: true, force: true })
}
