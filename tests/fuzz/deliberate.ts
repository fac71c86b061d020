// Differences that we keep on purpose. Each has a name, a reason, and a test on one line of the comparison.

const results = ({ value }) => (Array.isArray(value) ? value : [value])
const hasNoRows = (outcome) => results(outcome).some((result) => result?.index?.[0].values.length === 0)

/** Whether two prints are equal but for spacing, once `pattern` is blanked in both. */
function printsAlike(difference, pattern) {
  const [, theirs, ours] = difference.match(/\.printed: pandas has (.*), we have (.*)/s) ?? []
  const blanked = (text) => text.replace(pattern, '').replace(/\s+/g, ' ')
  return theirs !== undefined && blanked(theirs) === blanked(ours)
}

/** `applies` gets one difference, and `{ expected, actual, py }`. */
export const DELIBERATE = {
  'dtype of no rows': {
    reason: 'With no rows, pandas picks dtypes by which code happened to run. Ours follow from the schema.',
    applies: (difference, { expected }) => /^\S*\.dtype:/.test(difference) && hasNoRows(expected),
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
