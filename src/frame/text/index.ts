import './edits.ts'
import './letters.ts'
import './search.ts'
import './split.ts'

export { re } from '../../plan/text/regex/parse.ts'
