// Differences that we keep on purpose. Each has a name, its words on docs/differences.md, and a test on one line of the comparison.
import {
  alikeAfter,
  columnIn,
  columnSet,
  hasNoRows,
  isOfType,
  isWithin,
  labelDTypes,
  numbersIn,
  printsAlike,
  results,
  rowSet,
} from './outcomes.ts'

const REPEATED = 'cannot reindex on an axis with duplicate labels'
const REPEATED_TUPLES = 'cannot handle a non-unique multi-index!'
const NO_SHARED_NAMES = 'cannot join with no overlapping index names'
const hasNoColumns = (outcome) => results(outcome).at(-1)?.data?.length === 0

/**
 * `applies` gets one difference, and `{ expected, actual, py, step, source, earlier, afterNoRows, afterRounding }`: both outcomes,
 * the pandas code of the chain, of its last step and of its first frame, pandas' outcomes of the steps before,
 * whether one of those had no rows, and whether the last of them had a float whose last digits differ from ours.
 */
export const DELIBERATE = {
  'dtype of no rows': {
    page: 'A result with no rows has the dtypes and levels that it would have with rows',
    applies: (difference, { expected, afterNoRows }) =>
      (isOfType(difference) || /\.index(\[0\]\.name)?:/.test(difference)) && (afterNoRows || hasNoRows(expected)),
  },
  'errors on no rows': {
    page: 'pandas often picks others, or raises',
    applies: (_, { expected, actual, afterNoRows }) =>
      (afterNoRows || hasNoRows(actual)) && Boolean(expected.error) && actual.error !== 'EngineError',
  },
  'accidental column order': {
    page: '`unstack` always sorts its columns',
    applies: (_, { expected, actual, step, afterNoRows, earlier }) =>
      (step.includes('.unstack') || ((afterNoRows || earlier.some(hasNoColumns)) && step.includes('combine_first'))) &&
      !expected.error &&
      !actual.error &&
      results(expected).at(-1).columns[0].values.join() !== results(actual).at(-1).columns[0].values.join() &&
      columnSet(expected) === columnSet(actual),
  },
  'repeated labels side by side': {
    page: '`concat` along columns always refuses unequal labels that repeat',
    applies: (_, { expected, actual, step }) =>
      /concat.*axis=1/.test(step) && !expected.error && actual.error === 'InvalidIndexError',
  },
  'last digits in text': {
    page: 'their last digits can differ',
    applies: (difference, { step }) =>
      /to_csv|astype\('str'\)|: 'str'/.test(step) &&
      alikeAfter(difference, (text) =>
        text.replace(/\d+\.\d+/g, (number) => String(Number(Number(number).toPrecision(11)))),
      ),
  },
  'steps that tell last digits apart': {
    page: 'a step that compares, ranks or rounds them can then differ too',
    applies: (difference, { expected, actual, step, afterRounding }) =>
      afterRounding &&
      !expected.error &&
      !actual.error &&
      !difference.includes('.dtype:') &&
      / ([<>]=?|[=!]=|\/\/|%) |rank|unique|duplicate|value_counts|mode|sort_values|floor|ceil|round|idxm|argm|nlargest|nsmallest|monotonic/.test(
        step,
      ),
  },
  'errors in rows that are not used': {
    page: 'A value that no look needs is never computed',
    applies: (_, { expected, actual, step }) =>
      !actual.error &&
      ((/\.loc\[.*\] = .*astype/.test(step) && /^cannot convert/i.test(expected.message ?? '')) ||
        (/\.(count\(\)|hasnans|first_valid_index\(\))$/.test(step) &&
          /nonexistent time|infer dst time/.test(expected.message ?? ''))),
  },
  'assigning to no rows': {
    page: 'Assigning a Series to a frame that has columns but no rows adds no rows',
    applies: (_, { actual, step, afterNoRows }) => afterNoRows && /assign|\] = |insert/.test(step) && hasNoRows(actual),
  },
  'dtype of no values': {
    page: 'Text with every value missing stays text',
    applies: (difference, { expected, step }) =>
      (/\.dtype: pandas has "(float64|object)", we have "(object|str|string)"/.test(difference) &&
        (/\.str\.split|\.map\(|combine_first/.test(step) || difference.includes('.categories')) &&
        columnIn(expected, difference).values.every((value) => value === null)) ||
      (step.includes('combine_first') &&
        /\.dtype: pandas has "float64"/.test(difference) &&
        columnIn(expected, difference).values.every((value) => value === null)) ||
      (step.includes('.str.split') && /^Can only use .str accessor/.test(expected.message ?? '')),
  },
  'refusals from inside pandas': {
    page: 'Where pandas fails in its own internals',
    applies: (_, { expected, actual }) =>
      (/^assignment destination is read-only|^Length of new_levels|^Can only union MultiIndex/.test(
        expected.message ?? '',
      ) &&
        actual.error !== 'EngineError') ||
      (/^Index._join_level on non-unique|^'<' not supported between|^indices are out-of-bounds/.test(
        expected.message ?? '',
      ) &&
        actual.message === REPEATED),
  },
  'ties in groups': {
    page: "Ties in a groupby's `value_counts`",
    applies: (difference, { expected, actual, step }) =>
      /groupby.*value_counts/.test(step) &&
      /^\S*\.index\[1\]\.values/.test(difference) &&
      rowSet(expected) === rowSet(actual),
  },
  'narrow floats': {
    page: '`float32` values are added up as `float64`',
    applies: (difference, { expected, py, step, source }) =>
      JSON.stringify(expected).includes('"float16"')
        ? isOfType(difference) || isWithin(difference, 1e-3)
        : step.includes('np.sqrt') && source.includes('int8')
          ? isWithin(difference, 1e-3) || /pandas has "float32", we have "float64"/.test(difference)
          : `${source}${py}`.includes('float32') &&
            (isWithin(difference, 1e-6) ||
              alikeAfter(difference, (text) =>
                text.replace(/\d+\.\d{4,}/g, (number) => Number(number).toPrecision(5)),
              )),
  },
  'Arrow dtypes': {
    page: 'There are no `[pyarrow]` dtypes',
    applies: (difference, { expected, actual, step }) =>
      /\.dtype: pandas has "\w+\[pyarrow\]"/.test(difference) ||
      (/ ([<>]=?|[=!]=) '/.test(step) && expected.message === 'boolean value of NA is ambiguous' && !actual.error) ||
      / dtype '\w+\[pyarrow\]'/.test(expected.message ?? '') ||
      (/not 'NAType'$/.test(expected.message ?? '') && actual.message === 'cannot convert NA to integer') ||
      (step.includes('.map({') && /^r?mod not implemented/.test(expected.message ?? '')),
  },
  'nullable numbers side by side': {
    page: '`T`, `stack` and running values along rows give a nullable dtype',
    applies: (difference, { step }) =>
      /\.(T|stack)\b|axis=1\)/.test(step) &&
      (/\.dtype: pandas has "object", we have "(U?Int|Float)/.test(difference) || isWithin(difference, 0)),
  },
  'nullable labels in Parquet': {
    page: 'A nullable index keeps its dtype through Parquet',
    applies: (difference, { step, source }) =>
      step === '' &&
      source.includes('parquet') &&
      (/\.index\[\d\]\.dtype: .* we have "(Int|Float|boolean|string)/.test(difference) || isWithin(difference, 0)),
  },
  'indexes of unequal depth': {
    page: 'Indexes of unequal depth are lined up by level name, or refused',
    applies: (_, { expected, actual, step }) =>
      /concat|combine_first|join| \+ /.test(step) &&
      (actual.message === NO_SHARED_NAMES ||
        (expected.message === NO_SHARED_NAMES && actual.error === 'InvalidIndexError')),
  },
  'differences that wrap': {
    page: '`diff` and `quantile` of integers do not wrap',
    applies: (difference, { step, source }) => {
      if (/quantile|describe|median/.test(step) && /922337203685477580/.test(source))
        return numbersIn(difference).every((number) => Math.abs(number) > 2 ** 59)
      const [theirs, ours] = numbersIn(difference)
      const isWrapped = (bits) => Math.abs(Math.abs(theirs - ours) / 2 ** bits - 1) < 1e-9
      return step.includes('diff') && [8, 16, 32, 64].some(isWrapped)
    },
  },
  'spelling of missing objects': {
    page: 'An `object` column has one way to print a gap',
    applies: (difference, { expected }) =>
      JSON.stringify(expected).includes('"dtype":"object"') && printsAlike(difference, /None|NaN|<NA>|NaT/g),
  },
  'spelling of missing labels': {
    page: 'A missing label among several levels',
    applies: (difference, { expected }) =>
      (results(expected).some((result) => result?.index?.length > 1) && printsAlike(difference, /nan|NaN/g)) ||
      printsAlike(difference, /(?<=\(.*)(nan|NaT|<NA>)(?=.*\))/g),
  },
  'NumPy on nullable values': {
    page: '`np.where` and `np.select` keep nullable dtypes',
    applies: (difference, { expected, actual, step }) =>
      /np\.(where|select)/.test(step) &&
      (/\.dtype: .* we have "(U?Int|Float)/.test(difference) ||
        isWithin(difference, 0) ||
        (/in condlist|NA is ambiguous/.test(expected.message ?? '') && !actual.error)),
  },
  'filling text with a number': {
    page: 'A `fill_value` that a column of text cannot hold',
    applies: (_, { expected, actual, step }) =>
      /reindex.*fill_value/.test(step) &&
      /^Invalid value '0' for dtype 'str/.test(expected.message ?? '') &&
      [undefined, 'TypeError'].includes(actual.error),
  },
  'negative zero': {
    page: 'A zero may differ in its sign',
    applies: (difference) => printsAlike(difference, /-(?=0\.0+(?!\d))/g),
  },
  'tuples in cells': {
    page: 'A tuple in a cell is a list',
    applies: (difference, { py }) => py.includes('idxmax') && printsAlike(difference, /[()[\]]|nan|None|NaT|<NA>/g),
  },
  'assigning to a column named index': {
    page: 'For a column of that name use `assign`',
    applies: (_, { step }) => /(\bdf|\bd\d+)\["index"\] = |del \w+\["index"\]/.test(step),
  },
  RangeIndex: {
    page: 'prints as a `RangeIndex`',
    applies: (difference) => /^\S*\.printed:/.test(difference) && difference.includes('RangeIndex('),
  },
  'keys that are numbers': {
    page: 'gives each key its own values',
    applies: (difference, { step }) =>
      /groupby\(\[[^\]]*\b\d[^\]]*\].*(as_index|observed)=False/.test(step) &&
      (step.includes('observed=False') || /^\S*\.data\[[012]\]/.test(difference)) &&
      /(\[|, )[012](,|\])/.test(step),
  },
  'running extremes beside an infinity': {
    page: '`cummin` and `cummax` of nullable floats keep an infinity',
    applies: (difference, { step }) =>
      /cumm(in|ax)/.test(step) && Math.abs(numbersIn(difference)[0]) === Number.MAX_VALUE,
  },
  'name of joined ranges': {
    page: 'keeps the name of the left one',
    applies: (difference, { step, earlier }) => {
      const labels =
        results(earlier.at(-1) ?? {})
          .at(-1)
          ?.index?.[0].values.map((label) => Number(label?.int)) ?? []
      const isRange = labels.every((label, i) => label === labels[0] + i * ((labels[1] ?? 0) - labels[0]))
      return step.includes('.join(') && /\.index\[0\]\.name: pandas has null/.test(difference) && isRange
    },
  },
  'clocks of labels that are gone': {
    page: 'labels that are not shown never change the width',
    applies: (difference, { expected }) =>
      results(expected).some((result) => result?.index?.length > 1) &&
      printsAlike(difference, / 00:00:00(\.0+)?|(?<=:\d\d)\.0+/g),
  },
  'booleans beside numbers as labels': {
    page: 'pandas matches `True` with 1 in some steps and not in others',
    applies: (_, { expected, actual, earlier }) => {
      const isMixed = ({ values }) =>
        values.some((label) => typeof label === 'boolean') &&
        values.some((label) => (label?.int ?? label?.float) !== undefined)
      const levels = [...earlier, expected].flatMap(results).flatMap((result) => result?.index ?? [])
      return actual.error !== 'EngineError' && levels.some(isMixed)
    },
  },
  'line breaks in labels of no rows': {
    page: 'escapes line breaks in its labels',
    applies: (difference) => difference.includes('Empty DataFrame') && printsAlike(difference, /\\n|\n/g),
  },
  'remainders of huge floats': {
    page: 'are exact only while the quotient is below 2^53',
    applies: (difference, { step, source }) =>
      / % /.test(step) &&
      /e\+300|\d{16}/.test(source) &&
      numbersIn(difference).some(Number.isFinite) &&
      !/"int"/.test(difference),
  },
  'gaps among rising categories': {
    page: 'Values with a gap are never monotonic',
    applies: (_, { expected, step, py, source }) =>
      step.includes('is_monotonic') && /category|pd\.cut/.test(source + py) && results(expected).at(-2) === true,
  },
  'frequency of picked rows': {
    page: 'A time index loses its `freq`',
    applies: (difference) =>
      /pandas has .*(Freq: |freq=').*, we have /s.test(difference) && printsAlike(difference, /Freq: \S+|freq=[^)]*/g),
  },
  'spread of a constant or of huge values': {
    page: 'A correlation with a constant is always NaN',
    applies: (difference, { step, source }) => {
      const theirs = /pandas has \{"float":"?([^",]*).*, we have null$/.exec(difference)?.[1]
      if (theirs === undefined || !/\.(corr|cov)\(/.test(step)) return false
      return Math.abs(theirs) < 1e-15 || (theirs.endsWith('inf') && source.includes('e+300'))
    },
  },
  'equal repeated columns under each other': {
    page: '`concat` takes repeated column labels whenever all frames have the same',
    applies: (_, { expected, actual, step }) =>
      /concat.*join='inner'/.test(step) && expected.error === 'InvalidIndexError' && !actual.error,
  },
  'narrow labels in a range': {
    page: '`set_index` keeps a narrow integer dtype',
    applies: (difference, { step }) =>
      (step === '' || step.includes('set_index')) &&
      /\.index\[0\]\.dtype: pandas has "int64", we have "int(8|16|32)"/.test(difference),
  },
  'large integers in combine_first': {
    page: '`combine_first` does not round integers past 2^53',
    applies: (difference, { step }) =>
      step.includes('combine_first') &&
      Math.abs(/\.int: pandas has .*, we have "(-?\d+)"/.exec(difference)?.[1]) >= 2 ** 53,
  },
  'order of repeated missing labels': {
    page: 'a missing label sorts last',
    applies: (difference, { expected, actual, step }) => {
      const levels = results(expected).at(-1)?.index ?? []
      const labels = levels[0]?.values.map((_, row) => JSON.stringify(levels.map(({ values }) => values[row])))
      return (
        levels.length > 1 &&
        levels.some(({ values }) => values.includes(null)) &&
        new Set(labels).size < labels.length &&
        /combine_first|\.join\(| \+ /.test(step) &&
        /^\S*\.(index|data)\[\d+\]\.values/.test(difference) &&
        rowSet(expected) === rowSet(actual)
      )
    },
  },
  'combine_first on repeated labels': {
    page: '`combine_first` lines up repeated labels of rows as arithmetic does',
    applies: (_, { expected, actual, step }) =>
      step.includes('combine_first') &&
      [REPEATED, REPEATED_TUPLES].includes(expected.message) &&
      [undefined, 'InvalidIndexError'].includes(actual.error),
  },
  'combine_first on repeated columns': {
    page: 'Columns whose labels repeat get the dtypes that others would',
    applies: (difference, { expected, actual, step }) => {
      const labels =
        results(expected)
          .at(-1)
          ?.columns?.[0].values.map((label) => JSON.stringify(label)) ?? []
      return (
        step.includes('combine_first') &&
        new Set(labels).size < labels.length &&
        (isOfType(difference) || actual.message === REPEATED)
      )
    },
  },
  'labels of several types': {
    page: 'Where labels of several types are lined up',
    applies: (difference, { expected, actual, earlier }) => {
      const label = (cell) =>
        typeof cell === 'boolean'
          ? Number(cell)
          : (cell?.object ?? cell?.float ?? (cell?.int ? Number(cell.int) : cell))
      const levels = results(expected).at(-1)?.index ?? []
      const isMixed = levels.some(({ dtype }) => /object|bool/.test(dtype)) && new Set(labelDTypes(earlier)).size > 1
      return (
        isMixed &&
        /^\S*\.(index\[|data\[\d+\]\.values)/.test(difference) &&
        rowSet(expected, label) === rowSet(actual, label)
      )
    },
  },
  'float32 that pandas widens': {
    page: '`float32` stays `float32` when floor-divided by zero',
    applies: (difference, { step }) =>
      /\/\/|(groupby|pivot_table|resample).*mean/.test(step) &&
      /\.dtype: pandas has "float64", we have "float32"/.test(difference),
  },
  'booleans under numbers': {
    page: '`concat` of booleans and numbers always gives `object`',
    applies: (difference, { actual, step }) =>
      step.includes('concat') &&
      columnIn(actual, difference)?.dtype === 'object' &&
      columnIn(actual, difference).values.some((value) => typeof value === 'boolean') &&
      (/\.dtype: pandas has "(u?int|float)/.test(difference) ||
        /pandas has \{"(int|float)":"?[01]\b.*we have (true|false)$/.test(difference) ||
        isWithin(difference, 0)),
  },
  'sorting several types': {
    page: 'Values of several types can always be sorted',
    applies: (_, { expected, actual, step }) =>
      /sort_|groupby|merge|pivot_table|crosstab|combine_first|concat|join/.test(step) &&
      /^'<' not supported between/.test(expected.message ?? '') &&
      !actual.error,
  },
  'mask with repeated labels': {
    page: 'A mask whose labels repeat must have the labels of the frame',
    applies: (_, { expected, actual, step }) =>
      /^d\d+ = \w+\[[^[]/.test(step) &&
      !/\]\.to_frame/.test(step) &&
      [REPEATED, REPEATED_TUPLES].includes(actual.message) &&
      (!expected.error || expected.message.startsWith('Boolean index has wrong length')),
  },
  'transform with no groups': {
    page: '`transform` keeps the rows even when every key is missing',
    applies: (_, { step, earlier }) => {
      const key = /groupby\(("[^"]*"|\d+)\)\[[^\]]*\]\.transform\(lambda/.exec(step)?.[1]
      const isKey = (label) => JSON.stringify(label) === key || label?.int === key
      const hasNoKeys = ({ columns, data }) =>
        data?.[columns?.[0].values.findIndex(isKey)]?.values.every((value) => value === null)
      return key !== undefined && earlier.some((outcome) => hasNoKeys(results(outcome).at(-1)))
    },
  },
  'quantiles beside an infinity': {
    page: 'A quantile beside an infinity',
    applies: (difference, { step, actual, earlier }) =>
      /quantile|describe/.test(step) &&
      /: pandas has null, we have \{"(float|number)"/.test(difference) &&
      JSON.stringify([actual, earlier]).includes('inf"'),
  },
  'row with a missing label': {
    page: 'A row whose label is missing has no name',
    applies: (difference) =>
      printsAlike(difference, /Name: (NaT|nan|<NA>), /) ||
      (difference.includes('Name: (') && printsAlike(difference, /NaT|nan|None|NaN|<NA>/g)),
  },
  'interval ends beside a gap': {
    page: 'Intervals keep whole ends',
    applies: (difference) =>
      (/(\.object|values\[\d+\]): pandas has "[[(]/.test(difference) &&
        alikeAfter(difference, (text) => text.replaceAll('.0', ''))) ||
      printsAlike(difference, /(?<=[[(]-?\d+)\.0(?=, )|(?<=[[(]\S+, -?\d+)\.0(?=[\])])/g),
  },
}

/** Errors that depend on data are thrown by the look, so a later step can drop them or throw first. */
export const LATE_ERROR = 'errors at the look'

/** The name of the deliberate difference that explains all of `found`, if there is one. */
export function excuseFor(found, context) {
  const names = found.map((difference) =>
    Object.keys(DELIBERATE).find((name) => DELIBERATE[name].applies(difference, context)),
  )
  return names.every(Boolean) ? names[0] : undefined
}
