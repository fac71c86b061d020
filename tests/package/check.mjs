// Installs the package outside the checkout, from a tarball and from git, and uses it as a newcomer would.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'

const root = fileURLToPath(new URL('../..', import.meta.url))
const work = mkdtempSync(join(tmpdir(), 'clickframe-package-'))
after(() => rmSync(work, { recursive: true, force: true }))

function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8', timeout: 600_000 })
  assert.equal(status, 0, `${command} ${args.join(' ')}\n${stdout}${stderr}`)
  return stdout
}

const CHAIN_PRINTS = `user_id
2    9.0
1    3.5
Name: amount, dtype: float64
16 [ 'LARGE', 'SMALL', 'SMALL', 'LARGE' ]
[ 2, 3 ]
ImportError: This step needs Danfo.js. Install it with: npm install danfojs-node
`
const ENTRIES_PRINTS = 'All entry points work.\n'

function install(name, spec, ...tools) {
  const app = join(work, name)
  mkdirSync(app)
  writeFileSync(join(app, 'package.json'), '{ "type": "module" }')
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', skipLibCheck: true }
  writeFileSync(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['chain.ts', 'entries.ts'] }))
  for (const file of ['chain.ts', 'entries.ts', 'loaded.mjs'])
    copyFileSync(join(root, 'tests/package', file), join(app, file))
  run(app, 'npm', 'install', '--loglevel=error', spec, 'typescript@5.9', '@types/node@20', ...tools)
  return app
}

function compileAndRun(app) {
  run(app, 'npx', 'tsc')
  assert.equal(run(app, 'node', 'chain.js'), CHAIN_PRINTS)
  assert.equal(run(app, 'node', 'entries.js'), ENTRIES_PRINTS)
}

const tarball = join(work, run(root, 'npm', 'pack', '--silent', '--pack-destination', work).trim().split('\n').at(-1))
const app = install('from-tarball', tarball, 'eslint@9', 'typescript-eslint@8')
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const entries = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => join('clickframe', path))

test('publint passes', () => run(root, 'npx', 'publint', 'run', '--strict', tarball))

// .attw.json leaves out the one rule that says that `require` cannot load ES modules. The test of `require` is below.
test('attw passes', () => run(root, 'npx', 'attw', tarball))

test('programs compile and run from the tarball', () => compileAndRun(app))

test('the manual is in the package', () => {
  for (const file of ['llms.txt', 'docs/tour.md'])
    assert.ok(existsSync(join(app, 'node_modules/clickframe', file)), file)
})

test('require gives what import gives, where Node allows it', () => {
  const script = `for (const entry of ${JSON.stringify(entries)}) import(entry).then((imported) => {
    if (!process.features.require_module) return assert.throws(() => require(entry), { code: 'ERR_REQUIRE_ESM' })
    for (const name in imported) assert.equal(require(entry)[name], imported[name])
  })`
  run(app, 'node', '--input-type=commonjs', '-e', script)
})

test('a CommonJS project compiles', () => {
  copyFileSync(join(app, 'entries.ts'), join(app, 'common.cts'))
  run(app, 'npx', 'tsc', '--strict', '--skipLibCheck', '--module', 'nodenext', 'common.cts')
  if (process.features.require_module) assert.equal(run(app, 'node', 'common.cjs'), ENTRIES_PRINTS)
})

const CORE_PACKAGES = ['apache-arrow', 'clickframe', 'flatbuffers', 'hyparquet', 'tslib']
const OWN_PACKAGES = { 'clickframe/agent': ['fastest-levenshtein'], 'clickframe/memory': ['zod'] }

for (const entry of entries) {
  test(`importing ${entry} loads no other entry point, no lazy package and no engine`, () => {
    const { packages, areas, hasEngine } = JSON.parse(run(app, 'node', 'loaded.mjs', entry))
    assert.deepEqual(packages, [...CORE_PACKAGES, ...(OWN_PACKAGES[entry] ?? [])].sort())
    assert.deepEqual(
      areas.filter((area) => ['agent', 'cli', 'danfo', 'memory'].includes(area)),
      entry.split('/').slice(1),
    )
    assert.equal(hasEngine, false)
  })
}

// As under pnpm, the bundle can see clickframe but none of its dependencies.
const strict = join(work, 'strict')
mkdirSync(join(strict, 'node_modules'), { recursive: true })
symlinkSync(join(app, 'node_modules/clickframe'), join(strict, 'node_modules/clickframe'))

for (const [file, options] of Object.entries({
  'external.mjs': { format: 'esm', external: ['clickframe'] },
  'whole.mjs': { format: 'esm' },
  'minified.cjs': { format: 'cjs', minify: true, keepNames: true },
})) {
  test(`the esbuild bundle ${file} runs`, () => {
    for (const [program, prints] of [
      ['chain.ts', CHAIN_PRINTS],
      ['entries.ts', ENTRIES_PRINTS],
    ]) {
      const outfile = join(strict, file)
      buildSync({
        entryPoints: [join(app, program)],
        bundle: true,
        platform: 'node',
        outfile,
        logLevel: 'error',
        ...options,
      })
      assert.equal(run(strict, 'node', file), prints)
    }
  })
}

test('the manual names each package that a bundle leaves out', () => {
  const code = readFileSync(join(strict, 'whole.mjs'), 'utf8')
  const loads = [...code.matchAll(/\bload(?:\$?\d)*(?:\.resolve)?\(["`]((?:@[\w-]+\/)?[\w-]+)/g)].map(
    ([, name]) => name,
  )
  const manual = readFileSync(join(root, 'docs/package.md'), 'utf8')
  assert.ok(loads.includes('chdb'))
  assert.deepEqual(
    loads.filter((name) => !manual.includes(`\`${name}\``)),
    [],
  )
})

test('the command runs', () => {
  assert.equal(run(app, 'npx', '--no', '--', 'clickframe', '--version'), `${manifest.version}\n`)
  writeFileSync(join(app, 'sales.csv'), 'units\n3\n4\n')
  const options = { cwd: app, input: 'df.units.sum()', encoding: 'utf8' }
  assert.equal(execFileSync('npx', ['--no', 'clickframe', 'sales.csv'], options), '7\n')
})

test('the lint rule of the README catches && between masks', () => {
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
})

test('programs compile and run from git', () => compileAndRun(install('from-git', `git+file://${root}`)))
