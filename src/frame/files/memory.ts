import { setMemoryBudget } from '../../io/memory.ts'
import { exported } from '../core/surface.ts'

/** Makes sorts, groupings and joins spill to disk so as to stay within a size, such as '2GB'. Null lifts the limit. */
export const set_memory_limit = exported('set_memory_limit', (limit: number | string | null): void =>
  setMemoryBudget(limit),
)
