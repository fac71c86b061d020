// Compression and text encodings, on the way in and out.
import { isAscii, isUtf8 } from 'node:buffer'
import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { quoteText, settingsClause } from '../compiler/quote.ts'
import { connection } from '../engine/embedded.ts'
import type { StableFile } from '../engine/files.ts'
import { load } from '../packages.ts'
import { NotImplementedError, ValueError } from '../plan/errors.ts'
import { repr } from '../plan/scalars.ts'
import type { Task } from '../runtime/task.ts'
import { checkZstdIsWhole, onlyMember, zipInto } from './archives.ts'
import { decoding, LookupError, UnicodeDecodeError, UnicodeEncodeError, undecodable } from './errors.ts'
import { scratchFile } from './input.ts'
import { type Fill, throughScratch } from './output.ts'
import { wasUnpacked } from './remote/file.ts'
import { appending, chunksOf, eachOf, pause } from './steps.ts'
import { bunzipped, tarInto } from './tar.ts'

const METHODS = ['gzip', 'zstd', 'xz', 'bz2', 'zip', 'tar'] as const
type Method = (typeof METHODS)[number]

/** 'infer' goes by the end of the file's name. */
export type Compression = Method | 'infer' | null | { method: Method; compresslevel?: number; archive_name?: string }

const EXTENSIONS: Readonly<Record<string, Method>> = { gz: 'gzip', zst: 'zstd', xz: 'xz', bz2: 'bz2', zip: 'zip' }
const TAR = /\.(tar(\.(gz|zst|xz|bz2))?|tgz)$/i

/** What the end of a name tells, leaving aside that it may hold a tar archive. */
const outerMethod = (path: string): Method | undefined =>
  EXTENSIONS[/\.t?(gz|zst|xz|bz2|zip)$/.exec(path.toLowerCase())?.[1] ?? '']

export function methodOf(compression: Compression, path: string): Method | undefined {
  if (compression === 'infer') return TAR.test(path) ? 'tar' : outerMethod(path)
  const method = typeof compression === 'object' ? compression?.method : compression
  if (method !== undefined && !METHODS.includes(method))
    throw new ValueError(`Unrecognized compression type: ${method}`)
  return method
}

export function checkAppendable(mode: string, compression: Compression, path: string): void {
  const method = methodOf(compression, path)
  if (mode === 'a' && (method === 'zip' || method === 'tar')) throw new ValueError(`Cannot append to a ${method} file`)
}

/** A statement that copies a file's bytes, packing or unpacking them. One value must fit in memory; one line need not be long. */
function recoding(
  from: string,
  fromMethod: string,
  to: string,
  toMethod: string,
  byLines: boolean,
  level?: number,
): string {
  const settings = settingsClause({
    max_threads: 1,
    max_insert_threads: 1,
    input_format_parallel_parsing: 0,
    engine_file_truncate_on_insert: 1,
    ...(level !== undefined && { output_format_compression_level: level }),
  })
  const table = (path: string, method: string) =>
    `file(${quoteText(path)}, ${byLines ? 'LineAsString' : 'RawBLOB'}, 'bytes String', '${method}')`
  return `INSERT INTO FUNCTION ${table(to, toMethod)} ${settings} SELECT bytes FROM ${table(from, fromMethod)}`
}

// Past this, text is copied line by line, which ends the last line if it was not.
const MAX_WHOLE_BYTES = 2 ** 24

/** A tar archive without the compression around it. */
export const bareTar = (file: StableFile): StableFile =>
  decompressed(file, TAR.test(file.path) ? (outerMethod(file.path) ?? null) : null)

export function decompressed(file: StableFile, compression: Compression, isLines = false): StableFile {
  const method = methodOf(compression, file.path)
  if (!method || (method === 'gzip' && wasUnpacked(file))) return file
  if (method === 'zip') return onlyMember(file, method)
  if (method === 'tar') return onlyMember(bareTar(file), method)
  if (method === 'bz2') return decoding(file.path, method, () => bunzipped(file))
  if (method === 'zstd') decoding(file.path, method, () => checkZstdIsWhole(file))
  const result = scratchFile(file.path, () => {})
  const release = file.acquire()
  try {
    const sql = recoding(file.link, method, result.link, 'none', isLines && file.size > MAX_WHOLE_BYTES)
    decoding(file.path, method, () => connection().query(sql))
  } finally {
    release()
  }
  return result
}

/** Compresses what `fill` writes, as the target's name or the user asks. */
export function compressing(fill: Fill, compression: Compression, path: string, isLines = false): Fill {
  const method = methodOf(compression, path)
  if (!method) return fill
  if (method === 'bz2') throw new NotImplementedError('bz2 can be read but not written. Use gzip, zstd, xz or zip.')
  const { compresslevel, archive_name = basename(path).replace(method === 'tar' ? TAR : /\.zip$/i, '') || 'data' } =
    typeof compression === 'object' && compression ? compression : ({} as Exclude<Compression, string | null>)
  if (method === 'tar') {
    const outer = TAR.test(path) ? outerMethod(path) : undefined
    const archive: Fill = (file) => throughScratch(fill, (part) => tarInto(file, part, archive_name))
    return outer ? compressing(archive, { method: outer, compresslevel }, path) : archive
  }
  return (file) =>
    throughScratch(fill, function* (part) {
      if (method === 'zip') return yield* zipInto(file, part, archive_name, compresslevel)
      yield {
        sql: recoding(part, 'none', file, method, isLines && statSync(part).size > MAX_WHOLE_BYTES, compresslevel),
      }
    })
}

export const isUtf8Name = (encoding: string): boolean => /^(utf[-_ ]?8([-_]sig)?|u8)$/i.test(encoding)

// As browsers do, the library takes both of these for Windows-1252, which has more characters.
const ASCII = /^(us[-_])?ascii$/i
const LATIN_1 = /^(latin[-_]?1|l1|iso[-_]?8859[-_]1)$/i

/** The library for an encoding, and its own name for it. */
function codec(encoding: string): { iconv: typeof import('iconv-lite'); name: string } {
  const iconv = load('iconv-lite')
  const name = encoding.replace(/^mac_?roman$/i, 'macintosh').replace(LATIN_1, 'binary')
  if (!iconv.encodingExists(name)) throw new LookupError(`unknown encoding: ${encoding}`)
  return { iconv, name }
}

export type EncodingErrors = 'strict' | 'replace' | 'ignore'

export function* checkUtf8(file: StableFile): Task<void> {
  const STEP = 2 ** 20
  for (let start = 0; start < file.size; ) {
    const bytes = file.read(start, STEP + 3)
    let end = Math.min(STEP, bytes.length)
    while (end < bytes.length && (bytes[end] & 0xc0) === 0x80) end++
    if (!isUtf8(bytes.subarray(0, end))) throw undecodable(file.path, 'utf-8')
    start += end
    yield* pause()
  }
}

// Small enough to stay in the processor's cache, and to hold up the event loop for only a few milliseconds.
const PIECE_BYTES = 2 ** 16

/** The library would take plain 'utf-16' for low byte first, whatever the file's mark says. */
const withByteOrder = (encoding: string, file: StableFile): string =>
  encoding.replace(/^utf[-_]?(16|32)$/i, /^(0000)?feff/.test(file.read(0, 4).toString('hex')) ? 'utf-$1be' : 'utf-$1le')

/** The file as UTF-8. One that should be so already is left for its reader to check. */
function inUtf8(file: StableFile, encoding: string, errors: EncodingErrors): StableFile {
  if (isUtf8Name(encoding) && errors === 'strict') return file
  const { iconv, name } = codec(isUtf8Name(encoding) ? 'utf-8' : withByteOrder(encoding, file))
  const decoder = iconv.getDecoder(name, { fatal: errors === 'strict' })
  const decoded = (chunk?: Buffer): string => {
    try {
      const text = (chunk ? decoder.write(chunk) : decoder.end()) ?? ''
      if (!ASCII.test(encoding) || !chunk || isAscii(chunk)) return text
      if (errors !== 'strict') return text.replace(/\P{ASCII}/gu, '\ufffd')
    } catch (error) {
      if (!(error instanceof TypeError)) throw error
    }
    throw undecodable(file.path, encoding)
  }
  return scratchFile(file.path, (write) => {
    const add = (text: string) => write(errors === 'ignore' ? text.replaceAll('\ufffd', '') : text)
    for (const chunk of file.chunks(0, PIECE_BYTES)) add(decoded(chunk))
    add(decoded())
  })
}

// How files start that get taken for text, in hexadecimal, and what to do with each.
const NOT_TEXT: Readonly<Record<string, string>> = {
  '1f8b': "compressed. Pass { compression: 'gzip' }",
  '28b52ffd': "compressed. Pass { compression: 'zstd' }",
  '504b0304': "a workbook or a zip file. Use read_excel, or pass { compression: 'zip' }",
  d0cf11e0: 'a workbook. Use read_excel',
  '5041523115': 'Parquet. Use read_parquet',
}

/** A file of text, unpacked and as UTF-8. With no `encoding`, that is what it has unless its byte-order mark says UTF-16. */
export function asText(
  given: StableFile,
  compression: Compression,
  encoding: string | null | undefined,
  errors: EncodingErrors,
): StableFile {
  const file = decompressed(given, compression, !/16|32/.test(encoding ?? ''))
  const start = file.read(0, 8).toString('hex')
  if (!encoding && /^(fffe(?!0000)|feff)/.test(start))
    return inUtf8(given.size > MAX_WHOLE_BYTES ? decompressed(given, compression) : file, 'utf-16', errors)
  const [, kind] = Object.entries(NOT_TEXT).find(([signature]) => start.startsWith(signature)) ?? []
  if (kind) throw new UnicodeDecodeError(`${repr(file.path)} is not text: it is ${kind}.`)
  return inUtf8(file, encoding ?? 'utf-8', errors)
}

type Convert = (text: string, isFirst: boolean) => Uint8Array | string

/** Adds the text of `part` to `file`, passing it through `convert` piece by piece. */
export function convertOnto(part: string, file: string, convert: Convert): Task<void> {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
  let pieces = 0
  return appending(file, (write) =>
    eachOf(chunksOf(part, PIECE_BYTES), (chunk) =>
      write(convert(decoder.decode(chunk, { stream: true }), pieces++ === 0)),
    ),
  )
}

export function converting(fill: Fill, convert: Convert): Fill {
  return (file) => throughScratch(fill, (part) => convertOnto(part, file, convert))
}

/** Encodes what `fill` writes. Text that `continues` a file gets no byte-order mark. */
export function encodingAs(fill: Fill, encoding: string, errors: EncodingErrors, continues: boolean): Fill {
  const hasMark = /sig$|^utf[-_]?(16|32)$/i.test(encoding) && !continues
  if (isUtf8Name(encoding) && !hasMark) return fill
  const { iconv, name } = codec(isUtf8Name(encoding) ? 'utf-8' : encoding.replace(/^utf[-_]?(16|32)$/i, 'utf-$1le'))
  const beyond = ASCII.test(encoding) ? /\P{ASCII}/u : LATIN_1.test(encoding) ? /[\u0100-\uffff]/ : undefined
  const survives = (text: string) =>
    !beyond?.test(text) && iconv.decode(iconv.encode(text, name), name, { stripBOM: false }) === text
  return converting(fill, (text, isFirst) => {
    let kept = text
    if (!survives(text)) {
      const lost = new Set([...new Set(text)].filter((character) => !survives(character)))
      if (errors === 'strict')
        throw new UnicodeEncodeError(`'${encoding}' codec can't encode character ${repr([...lost][0])}`)
      const substitute = errors === 'replace' ? '?' : ''
      kept = Array.from(text, (character) => (lost.has(character) ? substitute : character)).join('')
    }
    return iconv.encode(kept, name, { addBOM: hasMark && isFirst })
  })
}
