// The one comparison between pandas' result and ours.

// Sums on several threads add in another order than NumPy does.
const TOLERANCE = { double: 1e-10, single: 1e-6, nearZero: 1e-13 }

const show = (value) =>
  typeof value === 'string' && value.includes('\n') ? `\n${value}\n` : JSON.stringify(value)?.slice(0, 600)

class Comparison {
  differences = []
  /** A float that is close but not equal may print differently. */
  isExact = true

  differ(path, expected, actual) {
    this.differences.push(`${path}: pandas has ${show(expected)}, we have ${show(actual)}`)
  }

  numbers(path, expected, actual) {
    const ours = actual.float ?? actual.number
    const theirs = expected.float ?? Number(expected.int)
    if ('int' in expected) {
      if (!Number.isSafeInteger(ours) || ours !== theirs || 'float' in actual) this.differ(path, expected, actual)
    } else if (ours !== theirs) {
      const allowed = TOLERANCE.nearZero + Math.abs(theirs) * (expected.single ? TOLERANCE.single : TOLERANCE.double)
      if (Math.abs(ours - theirs) <= allowed) this.isExact = false
      else this.differ(path, expected, actual)
    }
  }

  /** A plain object has text keys, and JavaScript moves whole numbers among them to the front. */
  record(path, entries, actual) {
    const text = (key) =>
      Array.isArray(key) ? key.map(text).join() : String(key?.int ?? key?.float ?? key?.object ?? key)
    this.values(path, Object.entries(Object.fromEntries(entries.map(([key, value]) => [text(key), value]))), actual)
  }

  values(path, expected, actual) {
    if (expected === null || actual === null || typeof expected !== 'object' || typeof actual !== 'object') {
      if (expected !== actual) this.differ(path, expected, actual)
    } else if (Array.isArray(expected)) {
      // Where pandas gives a NumPy array from an Index, we give an Index, which stays lazy.
      const list = actual.kind === 'Index' && actual.index.length === 1 ? actual.index[0].values : actual
      if (!Array.isArray(list) || list.length !== expected.length) this.differ(path, expected, list)
      else for (const [i, item] of expected.entries()) this.values(`${path}[${i}]`, item, list[i])
    } else if (('float' in expected || 'int' in expected) && ('float' in actual || 'number' in actual))
      this.numbers(path, expected, actual)
    else if (expected.dict && actual.record) this.record(path, expected.dict, actual.record)
    else if ('float' in expected || expected.kind !== actual.kind)
      this.differ(path, expected.kind ?? expected, actual.kind ?? actual)
    else {
      const keys = new Set([...Object.keys(expected), ...Object.keys(actual)])
      keys.delete('printed')
      for (const key of keys) this.values(`${path}.${key}`, expected[key], actual[key])
      const comparesPrint = this.isExact && this.differences.length === 0 && actual.printed !== undefined
      if (comparesPrint) this.values(`${path}.printed`, expected.printed, actual.printed)
    }
  }
}

/** Every way in which our outcome differs from pandas': kind, labels, dtypes, values, order and print, or error class and text. */
export function differences(expected, actual) {
  if (expected.error || actual.error) {
    if (expected.error === actual.error && expected.message === actual.message) return []
    const tell = ({ error, message, value }) =>
      error ? `raises ${error}: ${message}` : `gives ${show(value?.printed ?? value)}`
    const trace = expected.error
      ? []
      : actual.stack
          .split('\n')
          .filter((line) => line.includes('/src/'))
          .slice(0, 3)
    return [`pandas ${tell(expected)}`, `ours ${tell(actual)}`, ...trace]
  }
  const comparison = new Comparison()
  comparison.values('result', expected.value, actual.value)
  return comparison.differences
}

/** Tells whether two outcomes that agree have a float that is close but not equal. */
export function differInLastDigits(expected, actual) {
  const comparison = new Comparison()
  if (!expected.error && !actual.error) comparison.values('result', expected.value, actual.value)
  return !comparison.isExact
}
