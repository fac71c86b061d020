// Files as spreadsheets, R, banks and databases save them: the clean result, or an error that names the cause.
import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import pd from '../../../src/index.ts'
import { asSmallAndLarge, checkFile, fileWith, inPython, keywords, newPath } from './support.ts'

const HEADER = 'name,qty,price\n'
const ROWS = 'Ann,1,1.5\nBo,2,2.25\nCy,3,4\nDi,4,0.5\n'
const CLEAN = HEADER + ROWS
const MANY = ROWS.repeat(200)

const crlf = (text) => text.replaceAll('\n', '\r\n')
const tabbed = (text) => text.replaceAll(',', '\t')
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le')

function cleanly(name, content, clean = CLEAN, options = {}, reader = 'read_csv') {
  test(name, () =>
    asSmallAndLarge(() =>
      checkFile(fileWith(clean), 'pd.read_csv(path)', () => pd[reader](fileWith(content), options)),
    ),
  )
}

function asPandas(text, options = {}) {
  test(`${JSON.stringify(text).slice(-70)}${keywords(options)}`, () =>
    checkFile(fileWith(text), `pd.read_csv(path${keywords(options)})`, (path) => pd.read_csv(path, options)))
}

describe('the clean result', () => {
  cleanly("Excel's Unicode text", utf16(crlf(tabbed(CLEAN))))
  cleanly('UTF-16 with its high byte first', utf16(CLEAN).swap16())
  cleanly('the same, named', utf16(CLEAN).swap16(), CLEAN, { encoding: 'utf-16' })
  cleanly('a replacement character in UTF-16', utf16('a\n\ufffd\n'), 'a\n\ufffd\n')
  cleanly('compressed UTF-16', gzipSync(utf16(CLEAN)), CLEAN, { compression: 'gzip' })
  cleanly('JSON in UTF-16', utf16('[{"a":"é"}]'), 'a\né\n', {}, 'read_json')
  cleanly('fixed widths in UTF-16', utf16('a  b\né  1\n'), 'a,b\né,1\n', {}, 'read_fwf')
  cleanly('an empty row from a sheet', crlf(`${CLEAN},,\n`))
  cleanly('very many empty rows', `${HEADER}${MANY}${',,\n'.repeat(50_000)}`, HEADER + MANY)
  cleanly('sqlcmd', `${HEADER}----,---,-----\n${ROWS}\n(4 rows affected)\n`)
  cleanly('psql -A', `${HEADER}${MANY}(800 rows)\n`.replaceAll(',', '|'), HEADER + MANY)
  cleanly("DOS's end of file", `${crlf(CLEAN)}\x1a`)
  cleanly('a Markdown block', `\`\`\`csv\n${CLEAN}\`\`\`\n`)
  cleanly("R's write.table", '"a" "b"\n"r" 1.5 "x y"\n"s" 2 NA\n', 'a,b\nr,1.5,x y\ns,2,\n')
  cleanly('the same with tabs', '"a"\t"b"\n"r"\t1\t2\n"s"\t3\t4\n"t"\t5\t6\n', 'a,b\nr,1,2\ns,3,4\nt,5,6\n')
  cleanly('unbreakable spaces in whole numbers', 'a;b\n1,5;1\u00a0500\n', 'a,b\n1.5,1500\n')
  cleanly('a stray separator in the first row', `${HEADER}Al,1,1,234\n${ROWS}`, CLEAN, { on_bad_lines: 'skip' })
  cleanly('units, once skipped', `${HEADER},pcs,EUR\n${ROWS}`, CLEAN, { skiprows: [1] })
  cleanly('totals, skipped by number', `${CLEAN}Total,,8.25\n`, CLEAN, { skiprows: [5] })
  cleanly('totals, once skipped', `${CLEAN}Total,,8.25\n\n`, CLEAN, { skipfooter: 2 })
  for (const rule of ['--  ----', '--------'])
    cleanly(`the rule ${rule}`, `id  name\n${rule}\n 1  a\n 2  b\n`, 'id,name\n1,a\n2,b\n', {}, 'read_fwf')
  cleanly(
    'values that grow into the gaps between fixed columns',
    'a     b    c\nx     1    2\nx y 993  -12\n',
    'a,b,c\nx,1,2\nx y,993,-12\n',
    { infer_nrows: 2 },
    'read_fwf',
  )
})

describe('an error that names the cause', () => {
  for (const [content, advice, reader = 'read_csv', options = {}] of [
    [`${HEADER},pcs,EUR\n${ROWS}`, /units.*'pcs'.*skiprows: \[1\]/],
    [`${HEADER}text,pcs,EUR\n${ROWS}`, /units/],
    [`Item,Values,\n${CLEAN}`, /more names/],
    [`${CLEAN}Total,,8.25\n\n`, /totals.*skipfooter: 2/],
    [`id,qty\n${'1,2\n'.repeat(900)}"Grand Total",1800`, /totals.*skipfooter: 1/],
    ['price\n1,5\n7\n2,25\n', /'1,5'.*decimal: ','/],
    ['a;b\nx;12.500\ny;999\n', /'12.500'.*thousands: '\.'/],
    [`${HEADER}Al,1,1,234\n${ROWS}`, /Expected 3 fields in line 2, saw 4/],
    [`a,b\n${'1,2,\n'.repeat(600)}1,2,3\n`, /after its last named column/],
    [`Source,Survey,\n\nUpdated,today,\n\nName,Code,1960,1961,\n${'A,B,1,2,\n'.repeat(4)}`, /title.*skiprows: 4/],
    ['a\né\n', /'ascii' codec/, 'read_csv', { encoding: 'ascii' }],
    [utf16('a\n\ud800x\n'), /'utf-16' codec/],
    [`${HEADER},pcs,EUR\n${MANY}Total,,1\n`, /totals/, 'read_csv', { skiprows: [1] }],
    [gzipSync(CLEAN), /compression: 'gzip'/],
    [pd.DataFrame({ a: [1] }).to_parquet(), /read_parquet/],
    ['Sales report for March\n\nid  name  v\n1   a     2\n', /title.*skiprows: 2/, 'read_fwf'],
    ['a§b\n"x\ny"§1\n', /quoted field/, 'read_csv', { sep: '§' }],
    ['[\n{"a":1}\n]\n', /one array/, 'read_json', { lines: true }],
    ['<html><table></table>', /HTML/, 'read_excel'],
    [CLEAN, /read_csv/, 'read_excel'],
  ])
    test(`${reader}: ${advice}`, () => expect(() => pd[reader](fileWith(content), options).to_dict()).toThrow(advice))

  test('in a sheet', async () => {
    const sheet = async (text) => {
      const path = newPath('.xlsx')
      await inPython(`pd.read_csv('${fileWith(text)}').to_excel(path, index=False)`, path)
      return path
    }
    const [units, totals] = [await sheet(`${HEADER},pcs,EUR\n${ROWS}`), await sheet(`${CLEAN}Total,,8.25\n`)]
    expect(() => pd.read_excel(units)).toThrow(/units.*skiprows: \[1\]/)
    expect(() => pd.read_excel(totals)).toThrow(/totals.*skipfooter: 1/)
    expect(() => pd.read_csv(readFileSync(totals))).toThrow(/read_excel/)
    await checkFile(totals, 'pd.read_excel(path)', (path) => pd.read_excel(path, { skipfooter: 0 }))
  })
})

describe('what only looks like these is read as pandas reads it', () => {
  for (const text of [
    `${CLEAN},,\n`,
    crlf('a,b\nx,1.0\n,\n,\n'),
    `${CLEAN}Total,10,8.25\n`,
    `${HEADER}Total,1,1\n${ROWS}Total,,1\n`,
    `${HEADER}Al,unknown,unknown\n${ROWS}`,
    `${HEADER}---,,\n${ROWS}`,
    'a\n0,5\n1,7\n',
    'a,b\n1,2\n3,"\n(2 rows)\n"\n',
    'name,qty,,\nAnn,1,,\n',
    `a,b\n1,${';|\t'.repeat(30_000)}\n`,
  ])
    asPandas(text)
  asPandas(`${CLEAN}Total,,8.25\n`, { index_col: 0 })
  asPandas(`${CLEAN}Total,,8.25\n`, { dtype: 'str' })
  asPandas(`${CLEAN},,\n,,\n`, { skipfooter: 0 })
  asPandas(`${HEADER},pcs,EUR\n${ROWS}Total,,1\n`, { header: 0 })
  asPandas(`${HEADER},pcs,EUR\n${ROWS}`, { na_values: ['pcs', 'EUR'] })
})

test('read_json does not swap days and months', () => {
  const dates = (...texts) => pd.read_json(Buffer.from(JSON.stringify(texts.map((date) => ({ date }))))).date
  expect(dates('01/02/2024', '13/02/2024').dt.strftime('%F').tolist()).toEqual(['2024-02-01', '2024-02-13'])
  expect(dates('01.02.2024', '03.02.2024').tolist()).toEqual(['01.02.2024', '03.02.2024'])
})
