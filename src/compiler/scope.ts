// The generated names of one statement, and the nesting of its SELECTs.
import { settle } from '../plan/expr.ts'
import type { Expr } from '../plan/nodes.ts'
import { Select, subquery } from './select.ts'

/** A finished subquery, and the alias of each output in it. */
export interface Table {
  readonly text: string
  readonly aliases: readonly string[]
}

export class Scope {
  #aliases = 0
  #shared = 0
  #tables = 0

  sharedAlias(): string {
    return `e${++this.#shared}`
  }

  select(from: string, bound?: Map<Expr, string>): Select {
    return new Select(() => this.sharedAlias(), from, bound)
  }

  alias(): string {
    return `c${++this.#aliases}`
  }

  tableAlias(): string {
    return `t${++this.#tables}`
  }

  finish(select: Select, texts: readonly string[]): Table {
    const aliases = new Map(texts.map((text) => [text, '']))
    for (const text of aliases.keys()) aliases.set(text, /^c\d+$/.test(text) ? text : this.alias())
    const text = `${subquery(select.write([...aliases]))} AS ${this.tableAlias()}`
    return { text, aliases: texts.map((output) => aliases.get(output) as string) }
  }

  /** Makes `select` the subquery of a new one that binds `keep`. */
  nest(select: Select, keep: readonly Expr[]): Select {
    const { text, aliases } = this.finish(
      select,
      keep.map((expr) => select.render(expr)),
    )
    return this.select(text, new Map(keep.map((expr, i) => [settle(expr), aliases[i]])))
  }
}
