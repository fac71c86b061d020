// Zip files, the members of archives, and the check that the engine's zstd reader lacks.
import { appendFileSync, statSync } from 'node:fs'
import { promisify } from 'node:util'
import zlib from 'node:zlib'
import type { StableFile } from '../engine/files.ts'
import { load } from '../packages.ts'
import { ValueError } from '../plan/errors.ts'
import { repr } from '../plan/scalars.ts'
import { errand, type Task } from '../plan/task.ts'
import { decoding } from './errors.ts'
import { scratchFile } from './input.ts'
import { appending, chunksOf } from './steps.ts'
import { type Copy, untarred } from './tar.ts'

const ZSTD_MAGIC = 0xfd2fb528
const REPEATED_BYTE_BLOCK = 1

/** Steps over each frame's blocks, because the engine takes a truncated file for a shorter one. */
export function checkZstdIsWhole(file: StableFile): void {
  const numberAt = (position: number, length: number): number => {
    if (position + length > file.size) throw new Error('it ends too early')
    return file.read(position, length).readUIntLE(0, length)
  }
  let at = 0
  while (at < file.size) {
    // Any other frame is one to skip, and states its length.
    if (numberAt(at, 4) !== ZSTD_MAGIC) {
      at += 8 + numberAt(at + 4, 4)
      continue
    }
    const flags = numberAt(at + 4, 1)
    const isOneSegment = (flags >> 5) & 1
    at += 6 - isOneSegment + [0, 1, 2, 4][flags & 3] + [isOneSegment, 2, 4, 8][flags >> 6]
    for (let block = 0; (block & 1) === 0; ) {
      block = numberAt(at, 3)
      at += 3 + (((block >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : block >> 3)
    }
    // The checksum, if there is one.
    at += flags & 4
  }
  if (at > file.size) throw new Error('it ends too early')
}

const END_OF_ZIP = 'PK\x05\x06'
const ZIP64_TAIL_BYTES = 76
const MAX_DIRECTORY_BYTES = 2 ** 24

/** The library checks neither that an archive is whole nor its checksum. The directory at the end has both. */
export function checkDirectory(file: StableFile, checksums: readonly number[] = []): void {
  const tail = file.read(Math.max(file.size - MAX_DIRECTORY_BYTES, 0), MAX_DIRECTORY_BYTES)
  const end = tail.lastIndexOf(END_OF_ZIP)
  if (end < 0 || end + 22 > tail.length) throw new Error('it ends too early')
  const directory = tail.subarray(Math.max(end - tail.readUInt32LE(end + 12) - ZIP64_TAIL_BYTES, 0))
  if (!checksums.every((checksum) => directory.includes(Buffer.from(Uint32Array.of(checksum).buffer))))
    throw new Error('its checksum is wrong')
}

function unzipped(file: StableFile, wants: (name: string) => boolean, copy: Copy): void {
  const { Unzip, UnzipInflate } = load('fflate') as typeof import('fflate')
  const checksums: number[] = []
  let open = 0
  const archive = new Unzip((entry) => {
    // The library holds the bytes of an entry that is not started, so those that are not wanted are read too.
    const write = !entry.name.endsWith('/') && wants(entry.name) ? copy(entry.name) : undefined
    // Node has this from 20.15 on.
    let checksum = zlib.crc32?.('')
    open++
    entry.ondata = (error, bytes, isLast) => {
      if (error) throw error
      write?.(bytes)
      if (write && bytes.length > 0) checksum = zlib.crc32?.(bytes, checksum)
      if (isLast) open--
      if (isLast && write && checksum !== undefined) checksums.push(checksum)
    }
    entry.start()
  })
  archive.register(UnzipInflate)
  for (const chunk of file.chunks()) archive.push(chunk)
  archive.push(new Uint8Array(), true)
  if (open > 0) throw new Error('it ends too early')
  checkDirectory(file, checksums)
}

export type Archive = 'zip' | 'tar'

// macOS adds a shadow of each file.
const isShadow = (name: string): boolean => /^__MACOSX\/|(^|\/)\._/.test(name)

/** Copies of the members whose names `wants` accepts, in order of name. */
export function membersOf(file: StableFile, kind: Archive, wants: (name: string) => boolean): Map<string, StableFile> {
  const members = new Map<string, StableFile>()
  const copy: Copy = (name) => {
    const member = scratchFile(`${file.path}/${name}`, () => {})
    members.set(name, member)
    return (bytes) => appendFileSync(member.link, bytes)
  }
  const extract = kind === 'zip' ? unzipped : untarred
  decoding(file.path, kind, () => extract(file, (name) => !isShadow(name) && wants(name), copy))
  return new Map([...members].sort(([a], [b]) => (a < b ? -1 : 1)))
}

/** The one file that an archive holds. */
export function onlyMember(file: StableFile, kind: Archive): StableFile {
  const names: string[] = []
  const [member] = membersOf(file, kind, (name) => names.push(name) === 1).values()
  const [title, whole] = kind === 'zip' ? ['ZIP file', 'ZIP'] : ['TAR archive', 'TAR archive']
  if (names.length > 1)
    throw new ValueError(`Multiple files found in ${title}. Only one file per ${whole}: ${repr(names)}`)
  if (!member) throw new ValueError(`Zero files found in ${title} ${file.path}`)
  return Object.assign(member, { path: file.path })
}

const DEFLATE = 8
const PIECE_BYTES = 2 ** 20

export function zipInto(file: string, part: string, name: string, level?: number): Task<void> {
  const { Zip, ZipPassThrough } = load('fflate') as typeof import('fflate')
  if (statSync(part).size >= 2 ** 32) throw new ValueError('A zip file can take up to 4 GB. Use gzip or zstd.')
  return appending(file, function* (write) {
    let failure: unknown
    const archive = new Zip((error, bytes) => {
      try {
        if (error) throw error
        write(bytes)
      } catch (thrown) {
        failure ??= thrown
      }
    })
    // Node packs faster than the library, and off the event loop. Pieces that end with a flush join into one stream.
    let packed: Uint8Array
    class Entry extends ZipPassThrough {
      override compression = DEFLATE
      protected override process(_: Uint8Array, isLast: boolean): void {
        super.process(packed as Uint8Array<ArrayBuffer>, isLast)
      }
    }
    const entry = new Entry(name)
    archive.add(entry)
    const options = { level, finishFlush: zlib.constants.Z_SYNC_FLUSH }
    for (const chunk of chunksOf(part, PIECE_BYTES)) {
      packed = yield* errand({
        now: () => zlib.deflateRawSync(chunk, options),
        later: () => promisify(zlib.deflateRaw)(chunk, options),
      })
      entry.push(chunk)
    }
    packed = zlib.deflateRawSync('')
    entry.push(new Uint8Array(), true)
    archive.end()
    if (failure) throw failure
  })
}
