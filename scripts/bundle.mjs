// The code as a few files, because Node loads hundreds of modules slowly.
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** What users import. These share their chunks, and so one engine. */
export const ENTRIES = {
  index: './src/index.ts',
  agent: './src/agent/index.ts',
  danfo: './src/danfo/index.ts',
  memory: './src/memory/index.ts',
  cli: './src/cli/main.ts',
}

/** What runs in a thread or process of its own. Tests of the source need these built too. */
export const PROGRAMS = {
  csv: './src/io/csv/thread.ts',
  drivers: './src/drivers/worker.ts',
  sandbox: './src/agent/program.ts',
}

export function bundle(input, folder) {
  return build({
    cwd: root,
    input,
    platform: 'node',
    external: /^[^./]/,
    output: { dir: folder, format: 'esm', sourcemap: true, sourcemapExcludeSources: true },
  })
}

export async function bundlePrograms() {
  for (const [name, path] of Object.entries(PROGRAMS)) await bundle({ main: path }, `dist/programs/${name}`)
}
