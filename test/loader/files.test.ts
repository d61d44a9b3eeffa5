import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJson } from '../../src/loader/files/json.js';
import { files } from '../../src/loader/index.js';
import { quinzee, scratchFolder } from '../support/cli.js';
import { loading } from '../support/loader.js';

function saved(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

async function loaded(name, content, options = {}) {
  const context = await loading();
  const { notes } = await context.target.run(files(saved(name, content), { name: 't', ...options }));
  return { ...context, notes };
}

const CLEAN = 'id,Full Name,joined,amount,zip\n1,"Café, Ltd",2024-01-15,1234.5,01234\n2,Box,2024-02-03,-7,\n';

test.each([
  ['clean', CLEAN, {}],
  ['BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, {}],
  ['CR', CLEAN.replaceAll('\n', '\r'), {}],
  ['a title and empty rows', `Members, 2024\n,,,,\n\n${CLEAN.replace('\n2', '\n,,,,\n2')}\n\n`, {}],
  ['German', 'sep=;\nID;Full Name;Joined;Amount;Zip;\n1;Café, Ltd;15.01.2024;1.234,50;01234;\n2;Box;3.2.2024;-7;;', {}],
  ['American', 'id\tfullName\tjoined\tamount\tzip\n1\tCafé, Ltd\t1/15/24\t1,234.50\t01234\n2\tBox\t2/3/24\t(7)\t', {}],
  [
    'typed',
    'id | full name | joined | amount | zip\n1 | Café, Ltd | 15 Jan 2024 | 1234.5 | 01234\n2 | Box | February 3, 2024 | -7 | ',
    {},
  ],
  ['Windows-1252', Buffer.from(CLEAN, 'latin1'), { encoding: 'windows-1252' }],
])('a CSV file: %s', async (_, content, options) => {
  const { rows, types } = await loaded('t.csv', content, options);
  expect(await types('t')).toEqual({
    id: 'NUMBER(19,0)',
    full_name: 'VARCHAR',
    joined: 'DATE',
    amount: 'FLOAT',
    zip: 'VARCHAR',
  });
  expect(await rows('SELECT id, full_name, joined::TEXT, amount, zip FROM t ORDER BY 1')).toEqual([
    [1, 'Café, Ltd', '2024-01-15', 1234.5, '01234'],
    [2, 'Box', '2024-02-03', -7, null],
  ]);
});

test.each([
  ['t.csv', 'a,b\nx,01/02/2024\n', "row 2: '01/02/2024' in b can be read in two ways"],
  ['t.csv', 'a;b\nx;1.234\n', "row 2: '1.234' in b can be read in two ways"],
  ['t.csv', 'a,b\n1,2\n3,4\n5,6,7\n', 'row 4: it has 3 cells, but the header in row 1 has 2'],
  ['t.csv', 'a,b\n1,2\n3,"4\n', 'row 3: a quoted cell is not closed'],
  ['t.csv', 'Total,total\n1,2\n', "the headers 'Total' and 'total' both become the column total"],
  ['t.csv', '1,Arc\n2,Box\n', 'row 1 looks like data, not a header'],
  ['t.csv', Buffer.from('a\né', 'latin1'), 'it is not utf-8 text'],
  ['t.csv', '', 't.csv is empty'],
  ['t.jsonl', '{"a":1}\n\n{"a":\n{"a":3}\n', 'line 3: the record that starts here is not valid JSON'],
  ['t.json', '[\n{"a":1},\n{"a":2}', 'the file ends inside its array'],
  ['t.json', '[\n{"a":1},\n{"A":1,"a":2}]', "line 3: the keys 'A' and 'a'"],
  ['t.parquet', 'not parquet at all', 't.parquet: parquet file invalid'],
  ['t.xlsx', 'PK', 'is not named as CSV, JSON or Parquet'],
])('%s holding %j names its fault', (name, content, message) => expect(loaded(name, content)).rejects.toThrow(message));

test('what a CSV file leaves open is taken from the options, and what was assumed is said', async () => {
  const content = 'day;n;size;code\n01/02/2024;1.234;1;007\n02/02/2024;N/A;2;8\n03/02/2024;2;big;9\n';
  const { rows, notes } = await loaded('t.csv', content, {
    dateOrder: 'dmy',
    decimalMark: ',',
    columns: { code: 'text' },
  });
  expect(await rows('SELECT MONTH(day), n, size, code FROM t ORDER BY day')).toEqual([
    [2, 1234, '1', '007'],
    [2, null, '2', '8'],
    [2, 2, 'big', '9'],
  ]);
  expect(notes.join()).toMatch(/in n, words such as N\/A.*size is text, because of 'big' in row 4/);
  expect(notes.join()).not.toContain('units');
});

test.each([',kg,-', ',-,'])('a row of units, %j, is pointed out', async (units) => {
  const { notes } = await loaded('t.csv', `id,weight,count\n${units}\n1,2.5,3\n2,4,5\n`);
  expect(notes.join()).toContain('the row under the header looks like units');
});

test('JSON numbers keep their digits and their points', async () => {
  const content = '{"data": [{"id": 9007199254740993, "price": 10.0, "exact": 0.12345678901234567890, "note": "1.0"}]}';
  const columns = { exact: { type: 'decimal', scale: 20 } };
  const { rows, types } = await loaded('t.json.gz', gzipSync(content), { records: 'data', columns });
  expect(await rows('SELECT id, exact, note FROM t')).toEqual([[9007199254740993n, '0.12345678901234567890', '1.0']]);
  expect((await types('t')).price).toBe('FLOAT');
});

test('JSON is read alike wherever its text is cut', async () => {
  const layouts = [(all) => JSON.stringify(all, null, 1), (all) => all.map((one) => JSON.stringify(one)).join('\r\n')];
  const document = fc.dictionary(
    fc.string(),
    fc.oneof(fc.string(), fc.array(fc.nat()), fc.dictionary(fc.string(), fc.string())),
  );
  const property = fc.asyncProperty(
    fc.array(document),
    fc.constantFrom(...layouts),
    fc.integer({ min: 1, max: 40 }),
    async (all, layout, size) => {
      const read = [];
      for await (const { records } of readJson('t', layout(all).match(new RegExp(`[^]{1,${size}}`, 'g')) ?? []))
        read.push(...records);
      expect(JSON.stringify(read)).toBe(JSON.stringify(all));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('Parquet keeps its types and digits', async () => {
  const { session, target, rows, types } = await loading();
  const folder = scratchFolder();
  await rows(`CREATE TABLE source AS SELECT -12345678901234567890.123456789::NUMBER(38, 9) AS big, 1.50::NUMBER(5, 2) AS small,
    2::FLOAT AS f, '2024-02-29'::DATE AS d, '2024-01-01 01:02:03.456'::TIMESTAMP_NTZ AS at, '10:00:01'::TIME AS clock, '007' AS code`);
  await rows('COPY INTO @~/t FROM source FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE');
  await session.sql(`GET @~/t 'file://${folder}'`).collect();
  await target.run(files(folder, { name: 't' }));
  expect(await types('t')).toMatchObject({
    big: 'NUMBER(38,9)',
    small: 'NUMBER(5,2)',
    f: 'FLOAT',
    d: 'DATE',
    clock: 'TIME',
  });
  expect(await rows('SELECT * EXCLUDE (_dlt_id, _dlt_load_id) FROM t')).toEqual(await rows('SELECT * FROM source'));
});

test('quinzee load appends a file once, and reads the standard input', async () => {
  const data = ['--data', join(scratchFolder(), 'w')];
  const path = saved('My Members.csv', CLEAN);
  expect((await quinzee(['load', path, ...data])).stdout).toContain('my_members  2 rows; new table');
  expect((await quinzee(['load', path, ...data])).stdout).toMatch(/^Nothing new to load\n.*skipped/);
  const piped = await quinzee(['load', '-', '--format', 'jsonl', '--table', 'my_members', '--json', ...data], {
    input: '{"id":3,"x":1}',
  });
  expect(JSON.parse(piped.stdout).tables).toMatchObject([{ name: 'my_members', rows: 1, newColumns: ['x'] }]);
  expect(await quinzee(['load', 'none.csv', ...data])).toMatchObject({
    status: 1,
    stderr: 'none: There is no file none.csv.\n',
  });
});
