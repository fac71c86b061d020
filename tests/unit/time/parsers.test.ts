import fc from 'fast-check'
import { expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { toOffset } from '../../../src/plan/time/frequency.ts'

const RUNS = { seed: 3, numRuns: 2000 }
const QUERIES = { seed: 3, numRuns: 25 }

/** Text glued from likely pieces, and any text at all. */
const textOf = (pieces) =>
  fc.oneof(
    fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join('')),
    fc.string({ unit: 'binary' }),
  )

const NUMBERS = ['0', '1', '12', '13', '31', '60', '2024', '99999999999999999999', '1.5', '.', '-', '+', ' ']
const FREQUENCIES = textOf([...NUMBERS, ...'D h min ME MS W WOM SME QE B -JAN -MON -3FRI ns constructor'.split(' ')])
const DATES = textOf([...NUMBERS, ...'/ : , T Z Jan Mon pm UTC Q1 th 2024-01-02 % #'.split(' ')])
const LENGTHS = textOf([...NUMBERS, ...': , D days h min s ns P T H M'.split(' ')])
const FORMATS = textOf('% %Y %m %d %H %z %Z %f %j %G %b %% %c ( [ \\ * $1 -'.split(' '))

/** Gives the result, or `undefined` for a ValueError. Any other error fails the test. */
function attempt(run) {
  try {
    return run()
  } catch (error) {
    expect(error).toBeInstanceOf(pd.ValueError)
    return undefined
  }
}

test('any frequency is refused, or gives an offset that its own text gives again', () => {
  fc.assert(
    fc.property(FREQUENCIES, (text) => {
      const offset = attempt(() => toOffset(text))
      if (offset) expect(String(toOffset(offset.freqstr))).toBe(String(offset))
    }),
    RUNS,
  )
})

test.each([
  ['Timestamp', DATES],
  ['Timedelta', LENGTHS],
])('any text is refused, or gives a %s that its own text gives again', (name, texts) => {
  fc.assert(
    fc.property(texts, (text) => {
      const value = attempt(() => pd[name](text))
      if (value) expect(pd[name](String(value)).value).toBe(value.value)
    }),
    RUNS,
  )
})

test('any format reads a value or is refused', () => {
  fc.assert(
    fc.property(DATES, FORMATS, (text, format) => {
      const value = attempt(() => pd.to_datetime(text, { format, errors: 'coerce' }))
      expect(value === undefined || value === null || value instanceof pd.Timestamp).toBe(true)
    }),
    { ...RUNS, numRuns: 100 },
  )
})

test('very long text is refused', () => {
  const long = '1'.repeat(1_000_000)
  for (const read of [pd.Timestamp, pd.Timedelta, pd.Period, toOffset]) expect(() => read(long)).toThrow(pd.ValueError)
})

test('the engine reads the same lengths of time as JavaScript does', () => {
  fc.assert(
    fc.property(fc.array(LENGTHS, { minLength: 40, maxLength: 40 }), (texts) => {
      const read = (value) => value?.value ?? null
      const alone = texts.map((text) => pd.to_timedelta(text, { errors: 'coerce' })).map(read)
      const fits = (i) => alone[i] === null || Math.abs(Number(alone[i])) < 2 ** 62
      const column = pd.to_timedelta(
        texts.filter((_, i) => fits(i)),
        { errors: 'coerce' },
      )
      expect(column.tolist().map(read)).toEqual(alone.filter((_, i) => fits(i)))
    }),
    QUERIES,
  )
})

test('the engine prints and reads any time as JavaScript does', () => {
  const dates = fc.array(fc.date({ min: new Date('1000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }), {
    minLength: 30,
    maxLength: 30,
  })
  const format = '%a %d %b %Y %j %I:%M:%S.%f %p'
  fc.assert(
    fc.property(dates, (values) => {
      const texts = pd.Series(values).dt.strftime(format)
      expect(texts.tolist()).toEqual(values.map((value) => pd.Timestamp(value).strftime(format)))
      expect(
        pd
          .to_datetime(texts, { format })
          .tolist()
          .map((time) => time.to_pydatetime()),
      ).toEqual(values)
    }),
    QUERIES,
  )
})
