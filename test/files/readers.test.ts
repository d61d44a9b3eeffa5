/** DuckDB's readers are used only where they agree with the exact ones, and unloaded files give their values back. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { lines, open, runAll, seeded } from '../warehouse/support.js';

async function workshop(seed: number) {
  const session = (await open()).connect({ localFiles: true });
  const [dir, below] = [scratchFolder(), seeded(seed)];
  const pick = (choices) => choices[below(choices.length)];
  const stage = (content: string) => {
    writeFileSync(join(dir, 'file'), content);
    return session.execute(`PUT file://${dir}/file @~ OVERWRITE = TRUE AUTO_COMPRESS = FALSE`);
  };
  /** Asking for row numbers makes COPY read exactly. */
  const loaded = async (format: string, exactly: boolean) => {
    const numbered = exactly ? 'INCLUDE_METADATA = (line = METADATA$FILE_ROW_NUMBER)' : '';
    const copy = `COPY INTO t FROM @~/file FILE_FORMAT = (${format}) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE ${numbered}`;
    await session.execute('TRUNCATE t');
    return [await lines(session, `${copy} ON_ERROR = CONTINUE`), await lines(session, 'SELECT * EXCLUDE line FROM t')];
  };
  await session.execute('CREATE TABLE t (n NUMBER(20,2), s VARCHAR, d TIMESTAMP_TZ, f FLOAT, v VARIANT, line INT)');
  const mostly = (usual, odd) => pick(below(12) === 0 ? odd : usual);
  return { session, pick, below, mostly, stage, loaded };
}

test('a CSV file loads the same whichever reader takes it', async () => {
  const { pick, mostly, stage, loaded } = await workshop(1);
  for (let round = 0; round < 40; round++) {
    const newLine = pick(['\n', '\r\n']);
    const row = () =>
      [
        mostly(['1', '-2.50', '', '\\N'], ['"3"', '1.005', ' 4', '1e2', 'x', '""', '"\\N"']),
        mostly(
          ['a', 'é b', '', '\\\\N', '"q"', '"x,""y"""', '""'],
          ['a\\,b', ' "c"', 'd"e', '"f" ', '"g\nh"', 'NULL', '"NULL"', 'i\r'],
        ),
        mostly(
          ['2031-03-09 02:30:00', '2031-01-05T01:02:03.5', ''],
          ['2031-02-30 00:00:00', '2031-01-05', '2031-01-05 01:02:03 +05'],
        ),
        mostly(['0.1', '1e-3', ''], ['inf', '1_0', '1,']),
      ].join(',') + mostly([newLine], ['\n', newLine + newLine]);
    await stage(`${pick(['', '\uFEFF'])}n,S,d,f${newLine}${row()}${row()}${pick([row(), row().trimEnd()])}`);
    const options = pick([
      '',
      'TRIM_SPACE = TRUE',
      "NULL_IF = ('NULL', '')",
      'SKIP_BLANK_LINES = TRUE',
      "ESCAPE = '\\\\'",
    ]);
    const enclosure = pick(["'\"'", "'\"'", 'NONE']);
    const format = `PARSE_HEADER = TRUE ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE FIELD_OPTIONALLY_ENCLOSED_BY = ${enclosure} ${options}`;
    expect(await loaded(format, false), `round ${round}`).toEqual(await loaded(format, true));
  }
}, 120_000);

test('a JSON file loads the same whichever reader takes it', async () => {
  const { session, below, mostly, stage, loaded } = await workshop(2);
  await session.execute('CREATE FILE FORMAT docs TYPE = JSON ALLOW_DUPLICATE = TRUE');
  for (let round = 0; round < 30; round++) {
    const member = (key, usual, odd) => (below(6) === 0 ? [] : `"${key}": ${mostly(usual, odd)}`);
    const row = () => [
      member('n', ['1', '-2.50', 'null', '3.0'], ['12345678901234567.89', '"4"', '-0', '1e2', 'true']),
      member('s', ['"a"', '"é\\n\\u00e9\\ud83c\\udfd4"', 'null'], ['5.0', '"\\u007fn1"', '{"a":1}']),
      member('d', ['"2031-03-09 02:30:00"', 'null'], ['"2031-01-05"', '1900000000', '"x"']),
      member('f', ['0.30000000000000004', '1e-3', '7'], ['"1.5"', '-0.0']),
      member(
        'v',
        ['{"b":1.0,"a":[1,"x",null,{"c":0.50}]}', '"t"', 'null', '[]'],
        ['{"a":1,"a":2}', '0.0000001', '[1,]'],
      ),
    ];
    await stage([row(), row(), row()].map((members) => `{${members.flat().join(', ')}}`).join('\n'));
    expect(await loaded('FORMAT_NAME = docs', false), `round ${round}`).toEqual(
      await loaded('FORMAT_NAME = docs', true),
    );
    const whole = (filter) =>
      lines(session, `SELECT $1, TYPEOF($1:n), TYPEOF($1:f) FROM @~/file (FILE_FORMAT => docs) ${filter}`);
    expect(await whole(''), `round ${round}`).toEqual(await whole('WHERE METADATA$FILE_ROW_NUMBER > 0'));
  }
}, 120_000);

const EXACT_TIMES = "TIME_FORMAT = 'HH24:MI:SS.FF9' TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF9'";

test.each([
  [`TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '"' ${EXACT_TIMES}`, ''],
  [
    `TYPE = CSV FIELD_DELIMITER = '¢|' RECORD_DELIMITER = '^^' COMPRESSION = BROTLI FIELD_OPTIONALLY_ENCLOSED_BY = '''' ESCAPE = '#' ${EXACT_TIMES}`,
    '',
  ],
  [`TYPE = CSV EMPTY_FIELD_AS_NULL = FALSE COMPRESSION = DEFLATE ${EXACT_TIMES}`, ''],
  ['TYPE = PARQUET BINARY_AS_TEXT = FALSE', 'MATCH_BY_COLUMN_NAME = CASE_SENSITIVE'],
])('a round trip through %s keeps every value', async (format, matching) => {
  const session = (await open()).connect();
  await runAll(
    session,
    'CREATE TABLE t (n NUMBER(38,10), s VARCHAR, f FLOAT, b BOOLEAN, x BINARY, d DATE, c TIME, a TIMESTAMP, z TIMESTAMP, v VARIANT)',
    `INSERT INTO t SELECT $1, $2, $3::FLOAT, $4, $5::BINARY, $6, $7, $8, $9, PARSE_JSON($10) FROM VALUES
      (-${'9'.repeat(28)}.0000000001, 'a,"b"\\\\\\r\\n\\'#^^¢|🏔 ', '0.30000000000000004', TRUE, '00FF', '0001-01-01', '23:59:59.999999999',
        '1969-12-31 23:59:59.000000001', '9999-12-31 23:59:59.999999', '{"a":[1.5,null,"x,\\\\n"]}'),
      (0, '', 'NaN', FALSE, '', '9999-12-31', '00:00:00', '2031-01-05', '0001-01-01', '"text"'),
      (NULL, NULL, '-inf', NULL, NULL, NULL, NULL, NULL, NULL, NULL)`,
    `CREATE STAGE s FILE_FORMAT = (${format})`,
    `COPY INTO @s FROM t HEADER = ${matching !== ''}`,
    'CREATE TABLE back LIKE t',
    `COPY INTO back FROM @s ${matching}`,
  );
  expect(await lines(session, 'SELECT COUNT(*) FROM back')).toEqual(['3']);
  expect(await lines(session, 'SELECT * FROM t EXCEPT SELECT * FROM back')).toEqual([]);
});
