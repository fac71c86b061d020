// Builds dist: types from tsc, and the code as one file, because Node loads hundreds of modules slowly.
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))

rmSync(`${root}/dist`, { recursive: true, force: true })
buildSync({
  absWorkingDir: root,
  entryPoints: ['src/index.ts'],
  outfile: 'dist/index.js',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  // Errors and values take their pandas names from their classes.
  keepNames: true,
  sourcemap: true,
  sourcesContent: false,
})
execFileSync('npx', ['tsc', '--emitDeclarationOnly'], { cwd: root, stdio: 'inherit' })
