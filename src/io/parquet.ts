import { readFileSync } from 'node:fs'
import { parquetMetadata } from 'hyparquet'
import { structure } from '../compiler/quote.ts'
import { PinnedFile } from '../engine/files.ts'
import { BOOL, FLOAT64, floatOf, INT64, intOf, STR } from '../plan/dtypes.ts'
import { fragment, normalised } from '../plan/expr.ts'
import { type Frame, frameOver } from '../plan/frame.ts'
import { allowGaps } from '../plan/functions/cast.ts'
import { inKeyOrder, scan, sourceColumn } from '../plan/relation.ts'
import { repr } from '../plan/scalars.ts'
import type { DType } from '../plan/value.ts'

const DTYPES: Record<string, DType> = {
  BOOLEAN: BOOL,
  INT32: intOf(32),
  INT64,
  FLOAT: floatOf(32),
  DOUBLE: FLOAT64,
  BYTE_ARRAY: STR,
}

export function readParquet(path: string): Frame {
  const file = new PinnedFile(path)
  const metadata = parquetMetadata(new Uint8Array(readFileSync(file.link)).buffer)
  const relation = scan({
    description: `read_parquet(${repr(path)})`,
    table: (fields) => fragment`file(${file.link}, Parquet, ${structure(fields) || 'auto'})`,
    rowNumber: '_row_number',
    rowCount: Number(metadata.num_rows),
    // Filtering while decoding is a third slower unless the filter drops nearly every row.
    settings: { optimize_move_to_prewhere: 0 },
    inOrder: { input_format_parquet_preserve_order: 1, parallelize_output_from_storages: 0 },
    acquire: () => file.acquire(),
  })
  const columns = metadata.schema.slice(1).map(({ name, type }, i) => {
    const dtype = DTYPES[type as string]
    const hasNulls = metadata.row_groups.some((group) => group.columns[i].meta_data?.statistics?.null_count !== 0n)
    const raw = sourceColumn(
      relation,
      { name, type: hasNulls ? `Nullable(${dtype.storage})` : dtype.storage },
      dtype,
      hasNulls,
    )
    return { label: name, expr: dtype.kind === 'float' ? normalised(raw) : allowGaps(raw, () => true) }
  })
  return frameOver(inKeyOrder(relation), columns)
}
