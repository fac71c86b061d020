// Builds dist: the code from rolldown, and its types from tsc.
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { bundle, bundlePrograms, ENTRIES, root } from './bundle.mjs'

rmSync(`${root}/dist`, { recursive: true, force: true })
await bundlePrograms()
await bundle(ENTRIES, 'dist')
execFileSync('npx', ['tsc', '--emitDeclarationOnly'], { cwd: root, stdio: 'inherit' })
