// COPY TO STDOUT. Each row is a message of its own, and pg's parser would make two objects of each.
import { Readable } from 'node:stream'
import type pg from 'pg'

const HEADER_BYTES = 5
const [COPY_DATA, COPY_DONE, ERROR] = Buffer.from('dcE')
// The server sends 8 KB at a time.
const CHUNK_BYTES = 2 ** 19

const viewOf = ({ buffer, byteOffset, length }: Buffer): DataView => new DataView(buffer, byteOffset, length)

/** Takes the rows' text out of the messages, however the network cuts them. */
export class Unframer {
  /** What is still to come of the present message. */
  #left = 0
  #isRow = false
  /** Part of a header, or once `hasEnded`, all that follows the rows. */
  rest: Buffer = Buffer.alloc(0)
  hasEnded = false

  /** Moves the text to the front of `received`, and gives it. */
  textIn(received: Buffer): Buffer {
    const bytes = this.rest.length > 0 ? Buffer.concat([this.rest, received]) : received
    const view = viewOf(bytes)
    const size = bytes.length
    let at = 0
    let kept = 0
    while (at < size) {
      if (this.#left === 0) {
        const code = view.getUint8(at)
        this.hasEnded = code === COPY_DONE || code === ERROR
        if (this.hasEnded || at + HEADER_BYTES > size) break
        this.#isRow = code === COPY_DATA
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
    this.rest = bytes.subarray(at)
    return bytes.subarray(0, kept)
  }
}

/** The rows' text, in chunks of any size. Give it to `client.query`. It reads the socket itself until the rows end. */
export class CopyOut extends Readable implements pg.Submittable {
  readonly #parts: Buffer[] = []
  #size = 0
  #socket?: pg.Connection['stream']

  constructor(
    private readonly sql: string,
    private readonly moved: () => void,
  ) {
    super({ highWaterMark: 2 * CHUNK_BYTES })
  }

  submit(connection: pg.Connection): void {
    const socket = connection.stream
    const [parse] = socket.listeners('data') as ((bytes: Buffer) => void)[]
    const unframer = new Unframer()
    const take = (received: Buffer) => {
      const text = unframer.textIn(received)
      this.moved()
      this.#parts.push(text)
      this.#size += text.length
      if (unframer.hasEnded) {
        socket.off('data', take).on('data', parse)
        parse(unframer.rest)
      } else if (this.#size >= CHUNK_BYTES && !this.#flush()) socket.pause()
    }
    this.#socket = socket.off('data', parse).on('data', take)
    connection.query(this.sql)
  }

  /** Tells whether the reader wants more. */
  #flush(): boolean {
    this.#size = 0
    return this.push(Buffer.concat(this.#parts.splice(0)))
  }

  override _read(): void {
    this.#socket?.resume()
  }

  // The client calls these.

  handleError(error: Error): void {
    this.destroy(error)
  }

  handleCommandComplete(): void {
    this.#flush()
    this.push(null)
  }

  handleReadyForQuery(): void {}
}
