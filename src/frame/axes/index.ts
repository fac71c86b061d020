import './drop.ts'
import './labels.ts'
import './levels.ts'
import './rename.ts'

export { MultiIndex, RangeIndex } from './makers.ts'
