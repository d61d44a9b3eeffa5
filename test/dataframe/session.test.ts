import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { col, lit, PreciseDate, SqlError, Warehouse } from '../../src/index.js';
import { scratchFolder } from '../support/cli.js';
import { twice, valuesOf } from './sessions.js';
import { VALUES } from './values.js';

twice((context) => {
  const run = (text, values) => context.session.sql(text, values).collect();

  test.each(VALUES)('%s', async (expression, expected) => {
    const [{ V }] = await run(`select ${expression} as v`);
    expect(V).toEqual(expected);
    expect([V?.epochNanoseconds, V?.offsetMinutes]).toEqual([expected?.epochNanoseconds, expected?.offsetMinutes]);
  });

  test('any value comes back as it was sent, as a bind, a literal or a row', async () => {
    const scalar = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom("'; drop table t; --", '\\', '$$', '?', ':1', '\0'),
      fc.integer(),
      fc.double().filter((value) => !Object.is(value, -0)),
      fc.bigInt({ min: 2n ** 53n, max: 10n ** 37n }),
      fc.boolean(),
    );
    const property = fc.asyncProperty(
      fc.oneof(scalar, fc.uint8Array(), fc.array(fc.oneof(fc.integer(), fc.string()))),
      async (v) => {
        expect(await run('select ? as v', [v])).toEqual([{ V: v }]);
        expect(await valuesOf(context.session.createDataFrame([{ v }]).withColumn('w', lit(v)))).toEqual([[v, v]]);
      },
    );
    await fc.assert(property, { numRuns: 60, seed: 8 });
  });

  test('a Date means one instant to every kind of column', async () => {
    const moment = new Date('2024-03-10T02:30:00Z');
    await run('create table moments (n timestamp_ntz, l timestamp_ltz, z timestamp_tz)');
    await run('insert into moments values (:1, :1, :1)', [moment]);
    await context.session.insert('moments', ['n', 'l', 'z'], [[moment, moment, moment]]);
    const found = context.session
      .table('moments')
      .filter(col('n').eq(moment).and(col('l').eq(moment)).and(col('z').eq(moment)));
    expect((await valuesOf(found)).flat().map(Number)).toEqual(Array(6).fill(moment.getTime()));
  });

  test('columns of one name stay apart', async () => {
    expect(await run('select 1 a, 2 a, 3 a_2')).toEqual([{ A: 1, A_3: 2, A_2: 3 }]);
  });

  test('a failure is a SqlError with its code', async () => {
    const error = await run('select * from missing').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SqlError);
    expect(error).toMatchObject({ code: '002003', sqlState: '42S02', queryId: expect.any(String) });
  });

  test('insert converts to the columns, and takes all the rows or none', async () => {
    await run('create table bulk (i int, d number(30, 4), s varchar(200), v variant, t timestamp_tz)');
    const zoned = new PreciseDate(1_700_000_000_123_456_789n, 330);
    const rows = Array.from({ length: 6000 }, (_, i) => [
      i,
      '12345678901234567890.1234',
      'x'.repeat(200),
      { i: 2n ** 70n },
      zoned,
    ]);
    const insert = (given) => context.session.insert('bulk', ['i', 'd', 's', 'v', 't'], given);
    await expect(insert([...rows, [1, 1, 'x'.repeat(201), null, null]])).rejects.toThrow(/too long/);
    await expect(insert([[1]])).rejects.toThrow('Row 1 has 1 values for 5 columns');
    await insert(rows);
    expect(await context.session.table('bulk').count()).toBe(6000);
    const [[, ...first]] = await valuesOf(context.session.table('bulk').limit(1));
    expect(first).toEqual(rows[0].slice(1));
    expect([first[3].epochNanoseconds, first[3].offsetMinutes]).toEqual([zoned.epochNanoseconds, 330]);
  });

  test('a transaction commits, or rolls back when its function throws', async () => {
    const { session } = context;
    await run('create table ledger (n int)');
    expect(await session.transaction(() => run('insert into ledger values (1)').then(() => 'done'))).toBe('done');
    const failing = (then) => session.transaction(() => run('insert into ledger values (2)').then(then));
    await expect(failing(() => Promise.reject(new Error('stop')))).rejects.toThrow('stop');
    await expect(failing(() => session.transaction(() => 1))).rejects.toThrow('do not nest');
    await expect(failing(() => run('create table other (n int)'))).rejects.toThrow('would commit');
    await expect(failing(() => session.table('ledger').cacheResult())).rejects.toThrow('would commit');
    expect(await run('select n from ledger')).toEqual([{ N: 1 }]);
  });

  test('call passes values to a procedure', async () => {
    await run('create procedure twice(n int) returns int as $$ begin return n * 2; end $$');
    expect(await context.session.call('twice', 2n ** 60n)).toBe(2n ** 61n);
  });

  test('iteration sees every row in order, and may stop early', async () => {
    const { session } = context;
    let next = 0;
    for await (const { ID } of session.range(150_000)) if (ID === next) next++;
    expect(next).toBe(150_000);
    for await (const { ID } of session.range(300_000)) if (ID === 5) break;
    await expect(session.range(5000).collect({ maxRows: 4999 })).rejects.toThrow('Iterate instead');
    expect(await session.range(5000).collect({ maxRows: 5000 })).toHaveLength(5000);
  });

  test('a signal cancels a statement', async () => {
    const waiting = context.session.sql('select system$wait(30)').collect({ signal: AbortSignal.timeout(300) });
    await expect(waiting).rejects.toThrow(/cancel/i);
  });

  test('files go to a stage, are read as DataFrames, and come back', async () => {
    const { session } = context;
    const folder = scratchFolder();
    writeFileSync(join(folder, "o'clock.csv"), 'id;Name\n1;"a;b"\n2;\n');
    await run('create temporary stage files');
    await session.file.put(join(folder, "o'clock.csv"), '@files/in');
    const format = { fieldDelimiter: ';' };
    const people = session.read.csv('@files/in', { format });
    const expected = [
      { ID: 1, NAME: 'a;b' },
      { ID: 2, NAME: null },
    ];
    expect(await people.sort('id').collect()).toEqual(expected);
    expect(
      await session.read
        .csv('@files/in', { format, schema: { id: 'int', name: 'text' } })
        .sort('id')
        .collect(),
    ).toEqual(expected);
    for (const type of ['csv', 'json', 'parquet']) {
      await people.write[type](`@files/${type}/`);
      expect(await session.read[type](`@files/${type}/`).sort('id').collect(), type).toEqual(expected);
    }
    const out = scratchFolder();
    await session.file.get('@files/in', out);
    expect(readdirSync(out)).toEqual(["o'clock.csv.gz"]);
  });
});

test('a stream fails loudly when its query does, or when the warehouse closes under it', async () => {
  const warehouse = await Warehouse.open();
  const session = warehouse.session();
  const drain = async (batches) => {
    while (!(await batches.next()).done);
  };
  const late = session.sql('select 1 / (seq8() - 3000000) from table(generator(rowcount => 4000000))');
  await expect(drain(late.pages())).rejects.toThrow('Division by zero');
  await session.sql('select seq8() from table(generator(rowcount => 5))').first();
  await expect(session.sql('select * from table(result_scan(last_query_id()))').collect()).rejects.toThrow(SqlError);
  const open = session.range(1_000_000).pages();
  await open.next();
  await warehouse.close();
  await expect(drain(open)).rejects.toThrow('canceled');
});
