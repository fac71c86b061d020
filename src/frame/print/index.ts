import './repr.ts'
