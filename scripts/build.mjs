// Builds dist: the code from rolldown, and its types from tsc.
import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, rmSync } from 'node:fs'
import { bundle, bundlePrograms, ENTRIES, INLINED, root } from './bundle.mjs'

rmSync(`${root}/dist`, { recursive: true, force: true })
await bundlePrograms()
await bundle(ENTRIES, 'dist')
for (const name of INLINED) {
  const folder = `${root}/node_modules/${name}`
  for (const file of readdirSync(folder).filter((entry) => /licen[cs]e|notice/i.test(entry)))
    cpSync(`${folder}/${file}`, `${root}/dist/licenses/${name}/${file}`)
}
execFileSync('npx', ['tsc', '--emitDeclarationOnly'], { cwd: root, stdio: 'inherit' })
