import './overlay.ts'

export { concat } from './concat.ts'
export { merge } from './merge.ts'
export { merge_asof, merge_ordered } from './ordered.ts'
export { testing } from './testing.ts'
