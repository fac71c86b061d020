import { expect, test } from 'vitest'
import { Unframer } from '../../src/drivers/postgresql-copy.ts'

function message(code, text) {
  const bytes = Buffer.from(`${code}....${text}`)
  bytes.writeInt32BE(bytes.length - 1, 1)
  return bytes
}

test.each(['c', 'E'])('rows that end with %s are the same wherever the network cuts them', (end) => {
  const rows = ['1\tdcE\n', '\n', `${'é'.repeat(200)}\n`]
  const messages = [message('H', 'abc'), message('d', rows[0]), message('N', 'a notice')]
  const wire = Buffer.concat([...messages, message('d', rows[1]), message('d', rows[2]), message(end, '')])
  for (let size = 1; size <= wire.length; size++) {
    const [unframer, texts] = [new Unframer(), []]
    let at = 0
    for (; !unframer.rest; at += size) texts.push(unframer.textIn(Buffer.from(wire.subarray(at, at + size))))
    expect(Buffer.concat(texts).toString()).toBe(rows.join(''))
    expect(Buffer.concat([unframer.rest, wire.subarray(at)])).toEqual(message(end, ''))
  }
})
