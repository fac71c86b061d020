export { FileExistsError, LookupError, UnicodeDecodeError, UnicodeEncodeError } from '../../io/errors.ts'
export { from_arrow, read_feather, read_file, read_orc, read_parquet } from './columnar.ts'
