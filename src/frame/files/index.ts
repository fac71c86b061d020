import { readParquet } from '../../io/parquet.ts'
import { wrapFrame } from '../core/handle.ts'
import type { AnyRow, DataFrame } from '../core/types.ts'

export const read_parquet = <Row = AnyRow>(path: string): DataFrame<Row> =>
  wrapFrame(readParquet(path)) as DataFrame<Row>
