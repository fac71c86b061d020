// Differences that we keep on purpose. Each has a name, a reason, and a test on one line of the comparison.

const results = ({ value }) => (Array.isArray(value) ? value : [value])
export const hasNoRows = (outcome) => results(outcome).some((result) => result?.index?.[0].values.length === 0)

/** Whether two prints are equal but for spacing, once `pattern` is blanked in both. */
function printsAlike(difference, pattern) {
  const [, theirs, ours] = difference.match(/\.printed: pandas has (.*), we have (.*)/s) ?? []
  const blanked = (text) => text.replace(pattern, '').replace(/\s+/g, ' ')
  return theirs !== undefined && blanked(theirs) === blanked(ours)
}

/** The two numbers of a difference in one cell, whether they are integers or floats. */
function numbersIn(difference) {
  const cells = difference.match(/: pandas has (\{.*\}), we have (\{.*\})$/)?.slice(1) ?? []
  return cells.map((cell) => Number(/^\{"(?:int|float|number)":"?([^",}]*)/.exec(cell)?.[1]))
}

function isWithin(difference, tolerance) {
  const [theirs, ours] = numbersIn(difference)
  return Math.abs(theirs - ours) <= tolerance * Math.abs(theirs)
}

/** A difference in dtype, or in the type of a number whose value is the same. */
const isOfType = (difference) => /^\S*\.dtype:/.test(difference) || isWithin(difference, 0)

/** The rows of the last result as text, in an order of their own. */
function rowSet(outcome) {
  const { index = [], data = [] } = results(outcome).at(-1) ?? {}
  const rows = index[0]?.values.map((_, row) => JSON.stringify([...index, ...data].map(({ values }) => values[row])))
  return rows?.sort().join()
}

/** The columns of the last result as text, in an order of their own. */
function columnSet(outcome) {
  const { columns, data } = results(outcome).at(-1)
  const texts = data.map(({ values }, i) => [
    columns[0].values[i],
    values.map((cell) => cell?.int ?? cell?.float ?? cell),
  ])
  return texts
    .map((text) => JSON.stringify(text).replaceAll('"', ''))
    .sort()
    .join()
}

/**
 * `applies` gets one difference, and `{ expected, actual, py, step, source, afterNoRows }`: both outcomes, the pandas
 * code of the chain, of its last step and of its first frame, and whether an earlier step gave no rows.
 */
export const DELIBERATE = {
  'dtype of no rows': {
    reason: 'With no rows, pandas picks dtypes by which code happened to run. Ours follow from the schema.',
    applies: (difference, { expected, afterNoRows }) => isOfType(difference) && (afterNoRows || hasNoRows(expected)),
  },
  'errors on no rows': {
    reason: 'With no rows, pandas skips some checks and trips over others. Ours follow from the schema.',
    applies: (_, { expected, actual, afterNoRows }) =>
      (afterNoRows || hasNoRows(actual)) && Boolean(expected.error) && actual.error !== 'EngineError',
  },
  'accidental column order': {
    reason: 'unstack always sorts its columns, and combine_first orders them in one way, with rows or without.',
    applies: (_, { expected, actual, step, afterNoRows }) =>
      (step.includes('.unstack') || (afterNoRows && step.includes('combine_first'))) &&
      !expected.error &&
      !actual.error &&
      results(expected).at(-1).columns[0].values.join() !== results(actual).at(-1).columns[0].values.join() &&
      columnSet(expected) === columnSet(actual),
  },
  'repeated labels side by side': {
    reason: 'concat along columns refuses unequal labels that repeat. pandas lets some pass beside a RangeIndex.',
    applies: (_, { expected, actual, step }) =>
      /concat.*axis=1/.test(step) && !expected.error && actual.error === 'InvalidIndexError',
  },
  'last digits in text': {
    reason: 'Sums of floats add in another order, which to_csv shows in full.',
    applies: (difference, { step }) => {
      const [, theirs, ours] = difference.match(/: pandas has (.*), we have (.*)/s) ?? []
      const rounded = (text) => text.replace(/\d+\.\d{12,}/g, (number) => Number(number).toPrecision(11))
      return step.includes('to_csv') && theirs !== undefined && rounded(theirs) === rounded(ours)
    },
  },
  'errors in rows that are not used': {
    reason: 'A value that no look needs is never computed, and so cannot fail.',
    applies: (_, { expected, actual, step }) =>
      /\.loc\[.*\] = .*astype/.test(step) && /^cannot convert/i.test(expected.message ?? '') && !actual.error,
  },
  'assigning to no rows': {
    reason:
      'Assigning a Series never adds rows to a frame that has columns. pandas takes its labels if there are none.',
    applies: (_, { actual, step, afterNoRows }) => afterNoRows && /assign|\] = |insert/.test(step) && hasNoRows(actual),
  },
  'dtype of no values': {
    reason: 'Text with every value missing stays text. pandas makes it float64, and then refuses .str.',
    applies: (difference, { expected, step }) =>
      /categories\.dtype: pandas has "float64", we have "object"/.test(difference) ||
      (/\.str\.split/.test(step) &&
        (/\.dtype: pandas has "float64", we have "(object|str)"/.test(difference) ||
          /^Can only use .str accessor/.test(expected.message ?? ''))),
  },
  'refusals from inside pandas': {
    reason: 'Where pandas trips over repeated labels in its internals, we name them.',
    applies: (_, { expected, actual }) =>
      /^Index._join_level on non-unique|^'<' not supported between/.test(expected.message ?? '') &&
      actual.message === 'cannot reindex on an axis with duplicate labels',
  },
  'ties in groups': {
    reason: "pandas orders the ties of a groupby's value_counts with a sort that is not stable.",
    applies: (difference, { expected, actual, step }) =>
      /groupby.*value_counts/.test(step) &&
      /^\S*\.index\[1\]\.values/.test(difference) &&
      rowSet(expected) === rowSet(actual),
  },
  'narrow floats': {
    reason: 'There is no float16, and float32 values are added up as float64.',
    applies: (difference, { expected, py, source }) =>
      JSON.stringify(expected).includes('"float16"')
        ? isOfType(difference) || isWithin(difference, 1e-3)
        : `${source}${py}`.includes('float32') && isWithin(difference, 1e-6),
  },
  'Arrow dtypes': {
    reason: 'Where pandas lets an Arrow dtype out of its text storage, we give the nullable one.',
    applies: (difference) => /\.dtype: pandas has "\w+\[pyarrow\]"/.test(difference),
  },
  'nullable numbers side by side': {
    reason: 'T and stack keep a nullable dtype that holds all the numbers, where pandas falls back on object.',
    applies: (difference, { step }) =>
      /\.(T|stack)\b/.test(step) &&
      (/\.dtype: pandas has "object", we have "(U?Int|Float)/.test(difference) || isWithin(difference, 0)),
  },
  'nullable labels in Parquet': {
    reason: 'A nullable index keeps its dtype through a Parquet file.',
    applies: (difference, { step, source }) =>
      step === '' &&
      source.includes('parquet') &&
      (/\.index\[\d\]\.dtype: .* we have "(Int|Float|boolean|string)/.test(difference) || isWithin(difference, 0)),
  },
  'indexes of unequal depth': {
    reason:
      'Labels of unequal depth are lined up by level name, or refused. pandas mixes tuples with plain labels, or matches nothing.',
    applies: (_, { actual, step }) =>
      /concat|combine_first| \+ /.test(step) && actual.message === 'cannot join with no overlapping index names',
  },
  'unsigned differences': {
    reason: 'diff of unsigned integers does not wrap.',
    applies: (difference, { step, source }) => {
      const [theirs, ours] = numbersIn(difference)
      return step.includes('diff') && source.includes('uint') && (theirs > 2 ** 63 || (ours < 0 && theirs > 0))
    },
  },
  'spelling of missing objects': {
    reason: 'An object column has one way to print a gap.',
    applies: (difference, { expected }) =>
      JSON.stringify(expected).includes('"dtype":"object"') && printsAlike(difference, /None|NaN|<NA>|NaT/g),
  },
  'spelling of missing labels': {
    reason: 'pandas prints a missing label of a MultiIndex as nan or NaN, by how the index was built.',
    applies: (difference, { expected }) =>
      results(expected).some((result) => result?.index?.length > 1) && printsAlike(difference, /nan|NaN/g),
  },
  'whole floats from callbacks': {
    reason: 'JavaScript cannot tell 1.0 from 1.',
    applies: (difference, { py }) =>
      py.includes('lambda v') && /\.dtype: pandas has "float64", we have "int64"/.test(difference),
  },
  'negative zero': {
    reason: "The sign of a zero depends on pandas' inner float routines.",
    applies: (difference) => printsAlike(difference, /-(?=0\.0+(?!\d))/g),
  },
  'tuples in cells': {
    reason: 'A tuple is an array, and so prints as a list.',
    applies: (difference, { py }) => py.includes('idxmax') && printsAlike(difference, /[()[\]]/g),
  },
  'assigning to a column named index': {
    reason: "JavaScript cannot tell df['index'] = s from df.index = s.",
    applies: (_, { py }) => /(\bdf|\bd\d+)\["index"\] = |del \w+\["index"\]/.test(py),
  },
  RangeIndex: {
    reason: 'Whether evenly spaced labels are a RangeIndex depends on data, and changes only how the Index prints.',
    applies: (difference) => /^\S*\.printed:.*RangeIndex\(/s.test(difference),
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
