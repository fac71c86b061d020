// Tables from another copy of apache-arrow, as `require` gives beside `import`. The library's writers silently drop their rows.
import * as arrow from 'apache-arrow'

const CLASSES = arrow as unknown as Record<string, { prototype: object } | undefined>

const ownField = ({ name, type, nullable, metadata }: arrow.Field): arrow.Field =>
  new arrow.Field(name, ownType(type), nullable, metadata)

function ownType(type: arrow.DataType): arrow.DataType {
  const name = arrow.Type[type.typeId]
  const Class = CLASSES[`${name}_`] ?? CLASSES[name]
  if (!Class) throw new TypeError(`The Arrow type ${type} is not supported`)
  const parts = arrow.DataType.isDictionary(type)
    ? { dictionary: ownType(type.dictionary), indices: ownType(type.indices) }
    : { children: type.children?.map(ownField) ?? null }
  return Object.assign(Object.create(Class.prototype), type, { typeId: type.typeId }, parts)
}

/** The same buffers in the classes of our copy. */
export function inOwnClasses(table: arrow.Table): arrow.Table {
  if (table.schema.fields.every(({ type }) => type instanceof arrow.DataType)) return table
  // Batches that share a dictionary must go on sharing it.
  const dictionaries = new Map<arrow.Vector, arrow.Vector>()
  const ownDictionary = (vector: arrow.Vector, type: arrow.DataType): arrow.Vector => {
    if (!dictionaries.has(vector))
      dictionaries.set(vector, new arrow.Vector(vector.data.map((part) => ownData(part, type))))
    return dictionaries.get(vector) as arrow.Vector
  }
  const ownData = (data: arrow.Data, type: arrow.DataType): arrow.Data => {
    const children = data.children.map((child, i) => ownData(child, type.children[i].type))
    const dictionary = data.dictionary && ownDictionary(data.dictionary, (type as arrow.Dictionary).dictionary)
    const buffers = data.buffers as arrow.Data['buffers'] & ConstructorParameters<typeof arrow.Data>[4]
    return new arrow.Data(
      type,
      data.offset,
      data.length,
      data.nullCount,
      buffers,
      children,
      dictionary,
      data.variadicBuffers,
    )
  }
  const schema = new arrow.Schema(table.schema.fields.map(ownField), table.schema.metadata)
  const row = new arrow.Struct(schema.fields)
  const batches = table.batches.map(
    ({ data }) => new arrow.RecordBatch(schema, ownData(data, row) as arrow.Data<arrow.Struct>),
  )
  return new arrow.Table(schema, batches)
}
