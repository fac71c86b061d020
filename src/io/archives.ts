// Zip files, and the check that the engine's zstd reader lacks.
import { statSync } from 'node:fs'
import zlib from 'node:zlib'
import type { StableFile } from '../engine/files.ts'
import { ValueError } from '../plan/errors.ts'
import { repr } from '../plan/scalars.ts'
import { appendTo, load, scratchFile } from './input.ts'
import { chunksOf } from './output.ts'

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
const MAX_DIRECTORY_BYTES = 2 ** 17

/** The library checks neither that an archive is whole nor its checksum. The directory at the end has both. */
export function checkDirectory(file: StableFile, checksum?: number): void {
  const tail = file.read(Math.max(file.size - MAX_DIRECTORY_BYTES, 0), MAX_DIRECTORY_BYTES)
  const end = tail.lastIndexOf(END_OF_ZIP)
  if (end < 0 || end + 22 > tail.length) throw new Error('it ends too early')
  if (checksum !== undefined && !tail.includes(Buffer.from(Uint32Array.of(checksum).buffer)))
    throw new Error('its checksum is wrong')
}

export function unzipped(file: StableFile): StableFile {
  const { Unzip, UnzipInflate } = load('fflate') as typeof import('fflate')
  const names: string[] = []
  let isWhole = false
  // Node has this from 20.15 on.
  let checksum = zlib.crc32?.('')
  const result = scratchFile(file.path, (write) => {
    const archive = new Unzip((entry) => {
      // macOS adds a shadow of each file.
      if (entry.name.endsWith('/') || entry.name.startsWith('__MACOSX/') || names.push(entry.name) > 1) return
      entry.ondata = (error, bytes, isLast) => {
        if (error) throw error
        write(bytes)
        if (bytes.length > 0) checksum = zlib.crc32?.(bytes, checksum)
        isWhole = isLast
      }
      entry.start()
    })
    archive.register(UnzipInflate)
    for (const chunk of file.chunks()) archive.push(chunk)
    archive.push(new Uint8Array(), true)
  })
  if (names.length > 1) throw new ValueError(`Multiple files found in ZIP file. Only one file per ZIP: ${repr(names)}`)
  if (!isWhole) throw new Error('it holds no whole file')
  checkDirectory(file, checksum)
  return result
}

export function zipInto(file: string, part: string, name: string, level?: number): void {
  const { Zip, ZipDeflate } = load('fflate') as typeof import('fflate')
  if (statSync(part).size >= 2 ** 32) throw new ValueError('A zip file can take up to 4 GB. Use gzip or zstd.')
  appendTo(file, (write) => {
    let failure: unknown
    const archive = new Zip((error, bytes) => {
      try {
        if (error) throw error
        write(bytes)
      } catch (thrown) {
        failure ??= thrown
      }
    })
    const entry = new ZipDeflate(name, { level: (level ?? 6) as 6 })
    archive.add(entry)
    for (const chunk of chunksOf(part)) entry.push(chunk)
    entry.push(new Uint8Array(), true)
    archive.end()
    if (failure) throw failure
  })
}
