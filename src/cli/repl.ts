// `clickframe [FILE]`: Node's REPL, with `pd`, `np` and the file as `df`.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { type REPLServer, type ReplOptions, start } from 'node:repl'
import { PassThrough } from 'node:stream'
import { inspect } from 'node:util'
import pd from '../index.ts'
import { openFile } from './open.ts'

const NAME = /^[A-Za-z_$][\w$]*$/
/** A variable, perhaps a column, and the start of a member, at the end of a line. */
const MEMBER = /(?<![\w$.])([A-Za-z_$][\w$]*)(?:\.([\w$]+))?\.([\w$]*)$/

const describe = (error: Error): string => `${error.name}: ${error.message}`

function serve(options: ReplOptions, onError?: () => void): REPLServer {
  return start({
    // Arrays and objects that are typed in must be of our own realm.
    useGlobal: true,
    ignoreUndefined: true,
    // A preview would run a query for each key.
    preview: false,
    writer(value) {
      try {
        if (!(value instanceof Error)) return inspect(value, { colors: options.terminal && process.stdout.hasColors() })
        throw value
      } catch (error) {
        // Printing is a look, so it can fail too.
        onError?.()
        return describe(error as Error)
      }
    },
    ...options,
  })
}

type Completed = (error: unknown, result?: [names: string[], typed: string]) => void

const membersOf = (object: object | null): string[] =>
  object && object !== Object.prototype
    ? [...Object.getOwnPropertyNames(object), ...membersOf(Object.getPrototypeOf(object))]
    : []

/** What may follow the dot after a frame, or after one of its columns. */
function namesAfter(variable: string, column: string | undefined): string[] | undefined {
  const value = Object.getOwnPropertyDescriptor(globalThis, variable)?.value
  const columns: string[] = value instanceof pd.DataFrame ? [...value.columns].map(String) : []
  const owner = column === undefined ? value : columns.includes(column) && value.get(column)
  if (!(owner instanceof pd.DataFrame || owner instanceof pd.Series)) return undefined
  const members = membersOf(Object.getPrototypeOf(owner)).filter((name) => name !== 'constructor')
  return [...new Set([...(owner === value ? columns : []), ...members.sort()])].filter((name) => NAME.test(name))
}

/** A frame is a Proxy, which Node does not look into. */
function completeFrames(server: REPLServer): void {
  const complete = server.completer as (line: string, done: Completed) => void
  const completer = (line: string, done: Completed) => {
    const [, variable, column, begun] = MEMBER.exec(line) ?? []
    const names = variable ? namesAfter(variable, column) : undefined
    if (names) done(null, [names.filter((name) => name.startsWith(begun)), begun])
    else complete.call(server, line, done)
  }
  Object.assign(server, { completer })
}

function converse(path: string | undefined, columns: readonly unknown[]): void {
  const shown = `${columns.slice(0, 20).join(', ')}${columns.length > 20 ? ', …' : ''}`
  if (path) console.log(`df is ${path}, with ${columns.length} columns: ${shown}`)
  console.log('pd and np are loaded. Tab completes, and Ctrl-D leaves.')
  const server = serve({ terminal: true, breakEvalOnSigint: true })
  completeFrames(server)
  server.setupHistory(join(homedir(), '.clickframe_history'), () => {})
}

/** Runs the lines of a pipe, each after the one before has settled, and prints only their values. */
async function follow(): Promise<void> {
  const input = new PassThrough()
  const server = serve({ input, output: process.stdout, terminal: false, prompt: '' }, () => {
    process.exitCode = 1
  })
  let hasLeft = false
  let settle = () => {}
  server.prompt = () => settle()
  server.on('exit', () => {
    hasLeft = true
    settle()
  })
  for await (const line of createInterface({ input: process.stdin })) {
    // The REPL would pass over it, and go on with the value of half a chain.
    const command = /^\s*\.([A-Za-z_$][\w$]*)/.exec(line)?.[1]
    if (command && server.getPrompt() === '' && !Object.hasOwn(server.commands, command)) {
      server.close()
      process.stdin.destroy()
      throw new SyntaxError(
        `the line before '${line.trim()}' has already run. Put a chain of several lines in brackets`,
      )
    }
    await new Promise<void>((resolve) => {
      settle = resolve
      input.write(`${line}\n`)
    })
    if (hasLeft) return void process.stdin.destroy()
  }
  const isUnfinished = server.getPrompt() !== ''
  server.close()
  if (isUnfinished) throw new SyntaxError('the input ends in the middle of a statement')
}

export async function run([path]: string[]): Promise<void> {
  const df = path === undefined ? undefined : openFile(path)
  Object.assign(globalThis, { pd, np: pd.np }, df && { df })
  if (process.stdin.isTTY && process.stdout.isTTY) converse(path, [...(df?.columns ?? [])])
  else await follow()
}
