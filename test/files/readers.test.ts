/** DuckDB's readers are used only where they agree with the exact ones, and unloaded files give their values back. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eachRow } from '../../src/connection/rows.js';
import { CsvReader } from '../../src/files/csv-reader.js';
import { completeFormat } from '../../src/files/format.js';
import { encodeVariant, parseJson } from '../../src/types/variant/index.js';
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
  /** Asking for row numbers makes COPY read all values as text or documents, and convert them as a query would. */
  const loaded = async (format: string, exactly: boolean) => {
    const numbered = exactly ? 'INCLUDE_METADATA = (line = METADATA$FILE_ROW_NUMBER)' : '';
    const copy = `COPY INTO t FROM @~/file FILE_FORMAT = (${format}) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE ${numbered}`;
    await session.execute('TRUNCATE t');
    return [await lines(session, `${copy} ON_ERROR = CONTINUE`), await lines(session, 'SELECT * EXCLUDE line FROM t')];
  };
  await session.execute('CREATE TABLE t (n NUMBER(20,2), s VARCHAR, d TIMESTAMP_TZ, f FLOAT, v VARIANT, line INT)');
  const mostly = (usual, odd) => pick(below(12) === 0 ? odd : usual);
  const values = async (query: string) => [...eachRow((await session.execute(query)).rows)];
  const file = { path: join(dir, 'file'), start: 0, signal: new AbortController().signal };
  return { session, values, file, pick, below, mostly, stage, loaded };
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
  const { session, pick, below, mostly, stage, loaded } = await workshop(2);
  await session.execute('CREATE FILE FORMAT docs TYPE = JSON ALLOW_DUPLICATE = TRUE STRIP_OUTER_ARRAY = TRUE');
  for (let round = 0; round < 45; round++) {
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
    const space = pick([' ', ' ', '\r\n  ']);
    const documents = [row(), row(), row()].map((members) => `{${members.flat().join(`,${space}`)}}`);
    await stage(pick([documents.join('\n'), `\uFEFF${documents.join('\r\n')}`, `[${documents}]`]));
    expect(await loaded('FORMAT_NAME = docs', false), `round ${round}`).toEqual(
      await loaded('FORMAT_NAME = docs', true),
    );
    const whole = (filter) =>
      lines(session, `SELECT $1, TYPEOF($1:n), TYPEOF($1:f) FROM @~/file (FILE_FORMAT => docs) ${filter}`);
    expect(await whole(''), `round ${round}`).toEqual(await whole('WHERE METADATA$FILE_ROW_NUMBER > 0'));
  }
}, 120_000);

test('a query of a CSV file gives the fields that the exact reader finds', async () => {
  const { values, file, pick, below, mostly, stage } = await workshop(3);
  const literal = (value) =>
    Array.isArray(value) ? `(${value.map(literal)})` : typeof value === 'string' ? `$$${value}$$` : value;
  for (let round = 0; round < 150; round++) {
    const options = {
      FIELD_OPTIONALLY_ENCLOSED_BY: pick(['"', '"', '']),
      SKIP_BLANK_LINES: below(2) === 0,
      SKIP_HEADER: below(3),
      ...pick([
        {},
        {},
        { NULL_IF: ['', '\\N'] },
        { NULL_IF: [] },
        { TRIM_SPACE: true },
        { EMPTY_FIELD_AS_NULL: false },
      ]),
    };
    const [width, newLine] = [1 + below(3), pick(['\n', '\r\n'])];
    const odd = [
      'a\\,b',
      'd"e',
      '"g\nh"',
      '"\r\n"',
      'i\r',
      '\x01',
      '\0',
      '\\\\N',
      '"\\\\N"',
      '"\\N"',
      'j\\\nk',
      'l,m',
      '\uFEFFn',
    ];
    const field = () => (below(5) === 0 ? pick(odd) : pick(['a', 'é b', '', '\\N', '"q"', '""', ' c']));
    const row = () =>
      Array.from({ length: width }, field).join(',') + mostly([newLine], ['\n', '\r\n', newLine + newLine]);
    const text = `h${Array.from({ length: 6 }, row).join('')}`;
    await stage(pick([text, text.trimEnd()]));
    const [expected, faults] = [[], []];
    await new CsvReader(completeFormat(options)).read(file, ({ content, fault }) => {
      expected.push(Array.from({ length: width }, (_, i) => content[i] ?? null));
      if (fault) faults.push(fault);
    });
    const written = Object.entries(options).map(
      ([name, value]) => `${name} = ${value === '' ? 'NONE' : literal(value)}`,
    );
    await values(`CREATE OR REPLACE FILE FORMAT f ${written.join(' ')}`);
    const fields = ['$1', '$2', '$3'].slice(0, width);
    for (const filter of ['', 'WHERE METADATA$FILE_ROW_NUMBER > 0']) {
      const found = values(`SELECT ${fields} FROM @~/file (FILE_FORMAT => f) ${filter}`);
      if (faults.length > 0) await expect(found).rejects.toThrow(faults[0].error.message);
      else expect(await found, `round ${round}`).toEqual(expected);
    }
  }
}, 120_000);

test('documents are stored as the parser reads them, however they are laid out', async () => {
  const { values, pick, stage } = await workshop(4);
  await values('CREATE FILE FORMAT docs TYPE = JSON STRIP_OUTER_ARRAY = TRUE');
  const numbers = fc.oneof(
    fc.stringMatching(/^-?(0|[1-9]\d{0,22})(\.\d{1,22})?$/),
    fc.stringMatching(/^-?\d\.0{0,8}\d?0([eE]-?\d)?$/),
  );
  const scalars = fc.oneof(
    numbers,
    fc.json({ maxDepth: 2, stringUnit: 'binary-ascii' }),
    fc.json({ stringUnit: 'binary' }),
  );
  const keys = ['"\\u0000b":1,"\\u0000a":2', '"\\ud800":1', '"é":1,"🏔":2,"\uFFFD":3', '"k":1.0'];
  for (let seed = 0; seed < 12; seed++) {
    const space = pick(['', ' ', '\r\n\t']);
    const documents = fc
      .sample(fc.tuple(numbers, scalars), { seed, numRuns: 60 })
      .map(([a, b]) => `{${space}"z":${a},${space}"list"${space}:[${space}${b},${a}${space}],"o":{${pick(keys)}}}`);
    await stage(pick([documents.join('\n'), `[${documents.join(`,${space}`)}]`]));
    const expected = documents.map((text) => [encodeVariant(parseJson(text))]);
    expect(await values('SELECT $1 FROM @~/file (FILE_FORMAT => docs)'), `seed ${seed}`).toEqual(expected);
  }
}, 120_000);

test.each([
  ['CSV', '$1, $2::VARCHAR, $3, $4::NUMBER(9,1), $1', ['1.5,a,2031-03-09 02:30:00,7', '2,,,1.25', ',b,2031-01-05,']],
  [
    'JSON',
    '$1:n, $1:s::VARCHAR, $1:d, $1:f::NUMBER(9,1), $1:absent',
    ['{"n":1.5,"s":"a","d":"2031-03-09 02:30:00","f":7}', '{"n":null,"s":5,"f":1.25}', '{"N":2}'],
  ],
])('a transform of %s stores what the same query gives', async (type, items, records) => {
  const { session, values, stage } = await workshop(5);
  await stage(records.join('\n'));
  const select = `SELECT ${items} FROM @~/file (FILE_FORMAT => f)`;
  await runAll(
    session,
    `CREATE FILE FORMAT f TYPE = ${type}`,
    'CREATE TABLE copied (n NUMBER(20,2), s VARCHAR, d TIMESTAMP_TZ, f FLOAT, other VARCHAR)',
    'CREATE TABLE inserted LIKE copied',
    `COPY INTO copied FROM (${select})`,
    `INSERT INTO inserted ${select}`,
  );
  expect(await values('SELECT * FROM copied')).toEqual(await values('SELECT * FROM inserted'));
});

test('rows that many threads load keep their order, and each has its own id', async () => {
  const session = (await open()).connect();
  await runAll(session, 'CREATE TABLE t (n INT)', 'CREATE STREAM s ON TABLE t');
  const rows = '(SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 300000)))';
  for (const [type, value] of [
    ['CSV', '$1'],
    ['PARQUET', '$1:N'],
  ]) {
    await runAll(
      session,
      `COPY INTO @~/${type}/ FROM ${rows} FILE_FORMAT = (TYPE = ${type}) HEADER = ${type !== 'CSV'} MAX_FILE_SIZE = 300000`,
      `COPY INTO t FROM (SELECT ${value} FROM @~/${type}/) FILE_FORMAT = (TYPE = ${type})`,
    );
    expect((await lines(session, `LIST @~/${type}/`)).length).toBeGreaterThan(1);
  }
  expect(await lines(session, 'SELECT COUNT(DISTINCT METADATA$ROW_ID) FROM s')).toEqual(['600000']);
  expect(await lines(session, 'SELECT n FROM t LIMIT 2')).toEqual(['0', '1']);
}, 60_000);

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
