// COPY TO STDOUT. Each row is a message of its own, and pg's parser would make two objects of each.
import { Socket, type SocketConstructorOpts } from 'node:net'
import type pg from 'pg'

const HEADER_BYTES = 5
const [COPY_DATA, COPY_DONE, ERROR] = Buffer.from('dcE')
const BUFFER_BYTES = 2 ** 19
// The server sends 8 KB at a time, and waking for each costs both sides more than the bytes do.
const SHORT_READ_BYTES = 2 ** 15
const NAP_MS = 1

/** Takes the rows' text out of the messages, however the network cuts them. */
export class Unframer {
  /** What is still to come of the present message. */
  #left = 0
  #isRow = false
  readonly #header = Buffer.alloc(HEADER_BYTES)
  #headerBytes = 0
  /** All that follows the rows, once they have ended. */
  rest?: Buffer

  /** Moves the text to the front of `bytes`, and gives it. */
  textIn(bytes: Buffer): Buffer {
    const size = bytes.length
    const view = new DataView(bytes.buffer, bytes.byteOffset, size)
    let at = 0
    let kept = 0
    while (at < size) {
      if (this.#left === 0) {
        if (this.#headerBytes === 0) {
          const code = view.getUint8(at)
          if (code === COPY_DONE || code === ERROR) {
            this.rest = Buffer.from(bytes.subarray(at))
            break
          }
          this.#isRow = code === COPY_DATA
        }
        if (this.#headerBytes > 0 || at + HEADER_BYTES > size) {
          at += this.#takeCutHeader(bytes, at)
          continue
        }
        this.#left = view.getInt32(at + 1) - 4
        at += HEADER_BYTES
      }
      const end = Math.min(at + this.#left, size)
      this.#left -= end - at
      // For a short row, a call of copyWithin costs more than the copying.
      if (this.#isRow) {
        for (; at + 4 <= end; at += 4, kept += 4) view.setInt32(kept, view.getInt32(at, true), true)
        for (; at < end; at++, kept++) view.setUint8(kept, view.getUint8(at))
      }
      at = end
    }
    return bytes.subarray(0, kept)
  }

  #takeCutHeader(bytes: Buffer, at: number): number {
    const taken = bytes.copy(this.#header, this.#headerBytes, at)
    this.#headerBytes = (this.#headerBytes + taken) % HEADER_BYTES
    if (this.#headerBytes === 0) this.#left = this.#header.readInt32BE(1) - 4
    return taken
  }
}

const copying = new WeakSet<object>()

/** A socket that reads into one buffer, since fresh memory costs more than parsing. Only a COPY gets that buffer itself. */
export function thriftySocket(): Socket {
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES)
  function callback(length: number): boolean {
    const bytes = buffer.subarray(0, length)
    socket.emit('data', copying.has(socket) ? bytes : Buffer.from(bytes))
    return true
  }
  const socket = new Socket({ onread: { buffer, callback } } as SocketConstructorOpts)
  return socket
}

/** Gives `write` the rows' text, in chunks of any size that it must not keep. Reads the socket itself until the rows end. */
export function copyOut(client: pg.Client, sql: string, write: (text: Buffer) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    function submit(connection: pg.Connection): void {
      const socket = connection.stream
      const [parse] = socket.listeners('data') as ((bytes: Buffer) => void)[]
      const unframer = new Unframer()
      function take(bytes: Buffer): void {
        try {
          write(unframer.textIn(bytes))
        } catch (error) {
          reject(error)
          return void socket.destroy()
        }
        if (unframer.rest) {
          copying.delete(socket.off('data', take).on('data', parse))
          parse(unframer.rest)
        } else if (bytes.length < SHORT_READ_BYTES && !('encrypted' in socket)) {
          socket.pause()
          setTimeout(() => socket.resume(), NAP_MS)
        }
      }
      copying.add(socket.off('data', parse).on('data', take))
      ;(connection as unknown as { query(text: string): void }).query(sql)
    }
    const handlers = { handleError: reject, handleCommandComplete: () => resolve(), handleReadyForQuery() {} }
    client.query({ submit, ...handlers })
  })
}
