import './info.ts'
import './repr.ts'
import './writers.ts'

export { OptionError } from '../../display/options.ts'
export { get_option, option_context, options, reset_option, set_option } from './options.ts'
