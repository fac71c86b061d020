import { ClickframeError } from '../../errors.ts'

/** An expression names something that is neither a column nor a given variable. */
export class UndefinedVariableError extends ClickframeError {}
