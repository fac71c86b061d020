// Iceberg and Delta tables, judged by the libraries that wrote them.
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { beforeAll, describe, expect, inject, test } from 'vitest'
import pd from '../../src/index.ts'
import { python } from '../harness/fixtures.ts'
import { check } from '../harness/mirror.ts'
import { askPandas } from '../harness/oracle.ts'
import { newPath } from '../mirror/files/support.ts'

const store = inject('services').s3
const SCRIPT = readFileSync(new URL('objects-lakes.py', import.meta.url), 'utf8')
const folder = newPath()

for (const [place, root, storage_options] of [
  ['on a disk', folder],
  ['in S3', `s3://${store.bucket}/lake`, { key: store.key, secret: store.secret, endpoint_url: store.endpoint }],
]) {
  describe(place, () => {
    // Other requests find the script's names here.
    const lake = "__import__('sys').modules['lake']"
    beforeAll(async () => {
      const setup = `import sys, types\nlake = sys.modules['lake'] = types.ModuleType('lake')\nlake.root, lake.store, lake.tmp = ${python(root)}, ${python(store)}, tmp`
      expect((await askPandas(`exec(${python(SCRIPT)}, vars(lake))`, { setup })).message).toBeUndefined()
    }, 120_000)
    const table = (name) => `${lake}.catalog.load_table('ice.${name}')`
    const iceberg = (name, options = {}) => pd.read_iceberg(`${root}/ice/${name}`, { storage_options, ...options })
    const delta = (name, options = {}) => pd.read_delta(`${root}/${name}`, { storage_options, ...options })

    for (const name of ['empty', 'types', 'evolved', 'imported', 'transformed'])
      test(`Iceberg: ${name}`, () => check(`${table(name)}.scan().to_pandas()`, () => iceberg(name)))

    test('Iceberg: deleted positions', () =>
      check(`${table('large')}.scan().to_pandas().query('id < 2 or id > 299_997')`, () =>
        iceberg('large').query('id < 2 or id > 299_997'),
      ))

    test('Iceberg: an earlier snapshot, some columns, a limit and a metadata file', async () => {
      const { value } = await askPandas(
        `t = ${table('evolved')}\nf'{t.snapshots()[0].snapshot_id} {t.metadata_location}'`,
      )
      const [id, location] = JSON.stringify(value).match(/\d{10,}(?= )|(file|s3):[^"]+/g)
      await check(
        `${table('evolved')}.scan(snapshot_id=${id}, selected_fields=('id', 'text'), limit=2).to_pandas()`,
        () => iceberg('evolved', { snapshot_id: BigInt(id), columns: ['id', 'text'], limit: 2 }),
      )
      expect(pd.read_iceberg(location, { storage_options }).length).toBe(4)
      expect(iceberg('money').price.tolist()).toEqual([1.25])
      expect(() => iceberg('types', { snapshot_id: 5 })).toThrow('Snapshot not found: 5')
      expect(() => iceberg('types', { snapshot_id: Number(id) })).toThrow(/lost digits/)
    })

    for (const [name, version] of [
      ['types'],
      ['partitioned'],
      ['emptied'],
      ['history'],
      ['history', 0],
      ['history', 1],
    ])
      test(`Delta: ${name} ${version ?? ''}`, () =>
        check(`${lake}.delta_rows('${name}', ${python(version ?? null)})`, () =>
          delta(name, { version }).sort_values('id', { ignore_index: true }),
        ))

    for (const version of [1, 2, 3])
      test(`Delta: deletion vectors and mapped columns, version ${version}`, () =>
        check(`${lake}.delta_rows('vectors', ${version}).query('id % 1001 < 2 or id > 299_997')`, () =>
          delta('vectors', { version }).query('id % 1001 < 2 or id > 299_997'),
        ))

    test.each([
      ['widened', {}, 'a,b,c,d,e,f\n-3,7.0,7.0,0.5,1960-01-02,1.25'],
      ['int96', {}, 't\n2024-01-02 03:04:05.000006+00:00\n1960-12-31 00:00:00+00:00'],
      ['cased', {}, 'id,key\n1,x'],
      ['headless', { columns: ['later', '_c0'] }, 'later,_c0\n,a'],
      ['odd', {}, 'a,a.b,_file,_path,_row_number,_row,_part,x y`\n10,11,12,13,14,15,16,17'],
      ['keys', {}, 'id,d,f,t,n,old,e\n1,1.5,,2024-01-02 03:04:05.000006+00:00,2024-01-02 03:04:05,0001-01-01,'],
    ])('Delta: %s', (name, options, text) => expect(delta(name, options).to_csv({ index: false })).toBe(`${text}\n`))

    test('an inner field that was dropped does not come back under a new one of its name', () => {
      for (const read of [iceberg, delta]) {
        expect(() => read('inner').record.tolist()).toThrow('has inner fields')
        expect(read('inner').id.head(1).tolist()).toEqual([1])
      }
    })

    test('what cannot be read is refused by name', () => {
      expect(() => iceberg('remade')).toThrow(/holds several tables/)
      expect(() => delta('future')).toThrow(/needs timeTravel2/)
      expect(() => delta('types', { version: 9 })).toThrow(/does not hold all of version 9/)
      expect(() => delta('types', { columns: ['absent'] })).toThrow(pd.KeyError)
      expect(() => delta('ice/types')).toThrow(/is not a Delta table/)
      expect(() => pd.read_iceberg(`${root}/types`, { storage_options })).toThrow(/is not an Iceberg table/)
    })

    test('a frame stays with its version', async () => {
      const df = delta('types')
      await askPandas(`${lake}.delta('types', ${lake}.TYPES.slice(2), mode='overwrite').version()`)
      expect([df.id.tolist(), delta('types').id.tolist()]).toEqual([[1, 2, 3], [3]])
    })
  })
}

test('a copy of an Iceberg table reads its own files', () => {
  const copy = newPath()
  cpSync(`${folder}/ice/types`, copy, { recursive: true })
  expect(pd.read_iceberg(copy).id.sum()).toBe(12)
})

test('a hint that is behind is followed on, and a lost snapshot is not an empty table', () => {
  const copy = newPath()
  cpSync(`${folder}/ice/types`, copy, { recursive: true })
  const names = readdirSync(`${copy}/metadata`).filter((name) => name.endsWith('.json'))
  for (const [i, name] of names.sort().entries())
    renameSync(`${copy}/metadata/${name}`, `${copy}/metadata/v${i + 1}.metadata.json`)
  writeFileSync(`${copy}/metadata/version-hint.text`, '1\n')
  expect(pd.read_iceberg(copy).id.sum()).toBe(12)
  const last = `${copy}/metadata/v${names.length}.metadata.json`
  writeFileSync(last, readFileSync(last, 'utf8').replace(/("current-snapshot-id": ?)\d+/, '$17'))
  expect(() => pd.read_iceberg(copy)).toThrow('Snapshot not found: 7')
})
