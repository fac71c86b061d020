import { tmpdir } from 'node:os'
import { getSystemErrorMap } from 'node:util'
import { FileNotFoundError, IsADirectoryError, OSError, PermissionError, ValueError } from '../plan/errors.ts'
import { repr } from '../plan/scalars.ts'

export class FileExistsError extends OSError {}
export class LookupError extends ValueError {}
export class UnicodeDecodeError extends ValueError {}
export class UnicodeEncodeError extends ValueError {}

const KNOWN: Readonly<Record<string, readonly [errno: number, text: string, kind: typeof OSError]>> = {
  EPERM: [1, 'Operation not permitted', PermissionError],
  ENOENT: [2, 'No such file or directory', FileNotFoundError],
  EACCES: [13, 'Permission denied', PermissionError],
  EEXIST: [17, 'File exists', FileExistsError],
  EISDIR: [21, 'Is a directory', IsADirectoryError],
}

/** Python's error for a failed system call. */
export function systemError(code: string, path: string, cause?: NodeJS.ErrnoException): OSError {
  const errno = cause?.errno ?? 0
  const [number, text, kind] = KNOWN[code] ?? [-errno, getSystemErrorMap().get(errno)?.[1] ?? code, OSError]
  return new kind(`[Errno ${number}] ${text[0].toUpperCase()}${text.slice(1)}: ${repr(path)}`, { cause })
}

/** Names the user's file in the error of a system call. Other errors pass through. */
export function aboutFile(error: unknown, path: string): unknown {
  const failure = error as NodeJS.ErrnoException | undefined
  return failure?.syscall && failure.code ? systemError(failure.code, path, failure) : error
}

/** The same, for the copy of a file that a reader keeps. */
export function aboutCopy(error: unknown, path: string): unknown {
  const failure = aboutFile(error, tmpdir())
  if (failure === error || (error as NodeJS.ErrnoException).syscall !== 'write') return aboutFile(error, path)
  const advice = `Reading ${repr(path)} needs room in the temporary folder, which TMPDIR sets.`
  return new OSError(`${(failure as OSError).message}. ${advice}`, { cause: error })
}

export function onFile<T>(path: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw aboutFile(error, path)
  }
}

/** Runs a decoder that asks the engine for nothing in the background, and blames the file for whatever it throws. */
export function decoding<T>(path: string, format: string, work: () => T): T {
  try {
    return onFile(path, work)
  } catch (cause) {
    if (cause instanceof OSError || cause instanceof ValueError) throw cause
    const reason = (cause as Error).message
      .replace(/^Code: \d+\. DB::Exception: /, '')
      .split(/\n|: \(in file|: While /)[0]
    throw new ValueError(`${repr(path)} is not a ${format} file, or is truncated or corrupt: ${reason}`, { cause })
  }
}

export function undecodable(path: string, encoding: string): UnicodeDecodeError {
  const advice = "Pass the file's encoding, such as { encoding: 'cp1252' } or { encoding: 'utf-16' }."
  return new UnicodeDecodeError(`'${encoding}' codec can't decode ${repr(path)}. ${advice}`)
}
