import { setMemoryBudget as setBytes } from '../engine/connection.ts'
import { ValueError } from '../plan/errors.ts'
import { repr } from '../plan/scalars.ts'

// The engine takes about half of this before it has read anything.
const LEAST_BYTES = 500e6

function bytesOf(size: number | string): number {
  if (typeof size === 'number') return size
  const [, count, unit, binary] = /^([\d.]+) ?([MGT])(i?)B$/i.exec(size) ?? []
  return count ? Number(count) * (binary ? 1024 : 1000) ** (2 + 'MGT'.indexOf(unit.toUpperCase())) : Number.NaN
}

export function setMemoryBudget(limit: number | string | null): void {
  const bytes = limit === null ? null : bytesOf(limit)
  if (bytes !== null && !(bytes >= LEAST_BYTES && Number.isFinite(bytes)))
    throw new ValueError(`The memory limit must be a size of at least '500MB', or null, not ${repr(limit)}`)
  setBytes(bytes)
}
