import './write-csv.ts'

export { FileExistsError, LookupError, UnicodeDecodeError, UnicodeEncodeError } from '../../io/errors.ts'
export { from_arrow, read_feather, read_file, read_orc, read_parquet } from './columnar.ts'
export { set_memory_limit } from './memory.ts'
export { read_csv, read_fwf, read_table } from './read-text.ts'
