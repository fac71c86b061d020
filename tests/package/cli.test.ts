// The command line and its REPL, on pipes and on a pseudo-terminal.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stripVTControlCharacters } from 'node:util'
import { expect, test } from 'vitest'
import { python } from '../../scripts/python.mjs'

const COMMAND = ['--import=tsx', fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url))]
const folder = mkdtempSync(join(tmpdir(), 'cli-'))
const sales = join(folder, 'my sales.csv')
writeFileSync(sales, 'shop;amount\nnorth;2,5\nsouth;4\n')
writeFileSync(join(folder, 'notes.doc'), 'words')

const clickframe = (args, input = '') => spawnSync(process.execPath, [...COMMAND, ...args], { input, encoding: 'utf8' })

test('a pipe gets the value of each line, in order', () => {
  const lines = [
    'df',
    'const total = await df.amount.async.sum()',
    'function half(x) {',
    '  return x / 2 }',
    'half(total)',
    'pd.DataFrame({ a: [4] }).assign({ b: (d) => np.sqrt(d.a) }).to_dict("records")',
    '.exit',
    'df',
  ]
  expect(clickframe([sales], lines.join('\n'))).toMatchObject({
    stdout: '    shop  amount\n0  north     2.5\n1  south     4.0\n3.25\n[ { a: 4, b: 2 } ]\n',
    stderr: '',
    status: 0,
  })
})

test('a line that fails, at the call or when printed, sets the exit code and the rest go on', () => {
  const { stdout, status } = clickframe([sales], 'df.nope\ndf.shop.astype("int64")\ndf.length')
  expect(stdout).toMatch(/^Uncaught KeyError: 'nope'\nValueError: invalid literal .*'north'\n2\n$/)
  expect(status).toBe(1)
})

test.each([
  [['--version'], '', 0, JSON.parse(readFileSync('package.json', 'utf8')).version],
  [['--help'], '', 0, 'clickframe mcp FILES'],
  [['mcp', '--help'], '', 0, 'serve a sandboxed database'],
  [[], 'pd.Series([20, 22]).sum()', 0, '42'],
  [[], 'pd.Series([', 1, 'in the middle of a statement'],
  [[], '(pd.Series([20, 22])\n  .sum())', 0, '42'],
  [[], 'const total = pd.Series([20, 22])\n  .sum()\ntotal', 1, 'in brackets'],
  [['absent.csv'], '', 1, "No such file or directory: 'absent.csv'"],
  [['tpyes'], '', 1, "there is no file or command named 'tpyes'"],
  [[join(folder, 'notes.doc')], '', 1, "'notes.doc' does not tell the format"],
  [['a.csv', 'b.csv'], '', 2, 'quote a glob'],
  [['--fast'], '', 2, "unknown option '--fast'"],
  [['mcp', '--fast'], '', 2, 'See clickframe --help'],
])('%j with input %j exits with %i', (args, input, code, text) => {
  const { stdout, stderr, status } = clickframe(args, input)
  expect(code === 0 ? stdout : stderr).toContain(text)
  expect(status).toBe(code)
})

test('on a terminal it greets, completes columns and methods, survives an error, and leaves on Ctrl-D', async () => {
  const onTerminal = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'
  const child = spawn(python, ['-c', onTerminal, process.execPath, ...COMMAND, sales], {
    env: { ...process.env, HOME: folder, TERM: 'xterm' },
  })
  let screen = ''
  child.stdout.on('data', (bytes) => {
    screen += stripVTControlCharacters(String(bytes))
  })
  const type = async (keys, shown) => {
    screen = ''
    child.stdin.write(keys)
    await expect.poll(() => screen, { timeout: 30_000 }).toMatch(shown)
  }
  try {
    await type('', /with 2 columns: shop, amount.*> /s)
    await type('df.nope\r', /KeyError: 'nope'/)
    // Keys that come at once are a paste, which completes nothing.
    await type('df.sort_v', /sort_v/)
    await type('\t', /alues/)
    await type('("amount").length\r', /^2\r/m)
    await type('df.amount.nuni', /nuni/)
    await type('\t', /que/)
    await type('() + 5\r', /^7\r/m)
    await type('df.amo', /amo/)
    await type('\t', /unt/)
    await type('\r', /1 {4}4\.0\r\nName: amount, dtype: float64/)
    child.stdin.write('\x04')
    expect(await once(child, 'exit')).toEqual([0, null])
    expect(readFileSync(join(folder, '.clickframe_history'), 'utf8')).toContain('df.amount')
  } finally {
    child.kill()
  }
})
