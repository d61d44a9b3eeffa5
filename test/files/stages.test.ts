/** Files as people save them, damaged files, mapped cloud storage, and what a restart keeps. */

import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { lines, open, runAll } from '../warehouse/support.js';

const TEXT = 'id,name\r\n1,café €\r\n2,b\r\n';
const ZSTD = Buffer.from('28b52ffd2004210000312c610a', 'hex');
const BZ2 = Buffer.from(
  '425a683931415926535957afd8c5000001590000100004200020002000219a68334d173c5dc914e142415ebf6314',
  'hex',
);

async function load(bytes: Buffer | string, options: string) {
  const session = (await open()).connect({ localFiles: true });
  const path = join(scratchFolder(), 'file');
  writeFileSync(path, bytes);
  await runAll(session, 'CREATE TABLE t (id INT, name VARCHAR)', `PUT file://${path} @%t`);
  const [report] = await lines(session, `COPY INTO t FILE_FORMAT = (${options}) ON_ERROR = CONTINUE`);
  return { report, rows: await lines(session, 'SELECT * FROM t') };
}

test.each([
  ['UTF8', `\uFEFF${TEXT}`],
  ['UTF16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['windows-1252', Buffer.from(TEXT.replace('€', '\x80'), 'latin1')],
])('a file saved on Windows as %s loads', async (encoding, bytes) => {
  expect((await load(bytes, `SKIP_HEADER = 1 ENCODING = '${encoding}'`)).rows).toEqual(['1|café €', '2|b']);
});

test.each([
  ['Zstandard', ZSTD],
  ['bzip2', BZ2],
])('%s is recognised', async (_, bytes) => {
  expect((await load(bytes, '')).rows).toEqual(['1|a']);
});

test.each([
  ['decompression', gzipSync('1,a\n'.repeat(1000)).subarray(0, -6)],
  ['decompression', ZSTD.subarray(0, -2)],
  ['decompression', BZ2.subarray(0, -8)],
  ["ENCODING = 'UTF16'", Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['RECORD_DELIMITER', TEXT.replaceAll('\n', '')],
  ['Excel workbook', 'PK\x03\x04\n1,a\n'],
  ["Invalid UTF8 detected in string 'caf0xE9'", Buffer.from('id\n1,café\n', 'latin1')],
])('a file that cannot be read loads nothing, and the report says %s', async (cause, bytes) => {
  const { report, rows } = await load(bytes, 'SKIP_HEADER = 1');
  expect(report).toContain('LOAD_FAILED');
  expect(report).toContain(cause);
  expect(rows).toEqual([]);
});

test('records that straddle blocks, or outgrow one, are read whole', async () => {
  const long = 'x\n'.repeat(1_500_000);
  for (const last of ['end', long]) {
    const { rows } = await load(`${'1,"é\r\n"\r\n'.repeat(150_000)}2,"${last}"`, `FIELD_OPTIONALLY_ENCLOSED_BY = '"'`);
    expect([rows.length, new Set(rows).size, rows.at(-1) === `2|${last}`]).toEqual([150_001, 2, true]);
  }
}, 60_000);

test('a large file whose quoted fields hold lines that look like records can be queried', async () => {
  const session = (await open()).connect({ localFiles: true });
  const path = join(scratchFolder(), 'file');
  writeFileSync(path, `1,"${'7,é\n'.repeat(200)}8,b"\n`.repeat(60_000));
  await runAll(
    session,
    `PUT file://${path} @~ AUTO_COMPRESS = FALSE`,
    `CREATE FILE FORMAT f FIELD_OPTIONALLY_ENCLOSED_BY = '"'`,
  );
  expect(await lines(session, 'SELECT SUM($1), COUNT(DISTINCT $2) FROM @~ (FILE_FORMAT => f)')).toEqual(['60000|1']);
});

test('a session that was not given local files cannot reach them', async () => {
  const session = (await open()).connect();
  await expect(session.execute(`GET @~ file://${scratchFolder()}`)).rejects.toThrow('GET without a client');
});

test('a mapped bucket is read and written, but no link leads out of it', async () => {
  const [bucket, outside] = [scratchFolder(), scratchFolder()];
  mkdirSync(join(bucket, 'in'));
  writeFileSync(join(bucket, 'in/a.csv'), '1\n');
  writeFileSync(join(outside, 'secret.csv'), '2\n');
  symlinkSync(outside, join(bucket, 'in/link'));
  const session = (await open({ externalStages: { 's3://bucket': bucket } })).connect();
  await runAll(session, "CREATE STAGE s URL = 's3://bucket/in'", 'CREATE TABLE t (n INT)');
  expect(await lines(session, 'COPY INTO t FROM @s ->> SELECT "file" FROM $1')).toEqual(['s3://bucket/in/a.csv']);
  await session.execute("COPY INTO 's3://bucket/out/t.csv' FROM t SINGLE = TRUE FILE_FORMAT = (COMPRESSION = NONE)");
  expect(readFileSync(join(bucket, 'out/t.csv'), 'utf8')).toBe('1\n');
  await expect(session.execute('COPY INTO @s/link/ FROM t')).rejects.toThrow('not valid in a stage');
  await expect(session.execute("LIST 's3://bucket-two/'")).rejects.toThrow('not mapped');
});

test('files and their load history survive a restart, and simultaneous loads take each file once', async () => {
  const dir = scratchFolder();
  const first = await open({ dir });
  const [one, two] = [first.connect(), first.connect()];
  await runAll(one, 'CREATE STAGE s', 'CREATE TEMP STAGE brief', 'CREATE TABLE t (n INT)');
  await runAll(one, 'COPY INTO @s/a FROM (SELECT 1)', 'COPY FILES INTO @brief FROM @s');
  await Promise.all([one, two].map((session) => session.execute('COPY INTO t FROM @s')));
  await runAll(one, 'COPY INTO @s/b FROM (SELECT 2)', 'BEGIN', 'COPY INTO t FROM @s');
  await first.close();
  const session = (await open({ dir })).connect();
  await session.execute('COPY INTO t FROM @s');
  expect(await lines(session, 'SELECT n FROM t ORDER BY n')).toEqual(['1', '2']);
  expect([readdirSync(join(dir, 'stages')).length, readdirSync(join(dir, 'scratch'))]).toEqual([1, []]);
});
