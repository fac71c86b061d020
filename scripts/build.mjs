// Builds dist: types from tsc, and the code as one file, because Node loads hundreds of modules slowly.
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'

const root = fileURLToPath(new URL('..', import.meta.url))

rmSync(`${root}/dist`, { recursive: true, force: true })
await build({
  cwd: root,
  input: './src/index.ts',
  platform: 'node',
  external: /^[^./]/,
  output: { file: 'dist/index.js', format: 'esm', sourcemap: true, sourcemapExcludeSources: true },
})
execFileSync('npx', ['tsc', '--emitDeclarationOnly'], { cwd: root, stdio: 'inherit' })
