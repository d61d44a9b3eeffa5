import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { eachRow } from '../src/connection/rows.js';
import { fastPath } from '../src/scripting/fast-path.js';
import { parseExpression } from '../src/sql/parse.js';
import { BOOLEAN, INTEGER, numberType, textType, typeName, VARCHAR } from '../src/types/data-type.js';
import { Instance } from '../src/warehouse/instance.js';

const notices: string[] = [];
const instance = await Instance.open({ onNotice: (notice) => notices.push(notice) });
const session = instance.connect();
afterAll(() => instance.close());

const valueOfQuery = async (text, options?) => [...eachRow((await session.execute(text, options)).rows)][0][0];

const applied = (operand, ...operators) =>
  fc.tuple(operand, fc.constantFrom(...operators), operand).map((parts) => `(${parts.join(' ')})`);

const { number, text, truth } = fc.letrec((tie) => {
  const kind = (...choices) => fc.oneof({ maxDepth: 3, depthIdentifier: 'expression' }, ...choices);
  return {
    number: kind(
      fc.constantFrom('a', 'b', '0', '7', '007', '1.5', '9'.repeat(38)),
      applied(tie('number'), '+', '-', '*', '%'),
      applied(tie('number'), ',').map((pair) => `MOD${pair}`),
      tie('number').map((operand) => `(-${operand})`),
    ),
    text: kind(
      fc.constantFrom('s', "''", "'7'", "'é😀'"),
      applied(fc.oneof(tie('text'), tie('number'), tie('truth')), '||'),
    ),
    truth: kind(
      fc.constantFrom('TRUE', 'FALSE', 'NULL'),
      applied(tie('number'), '<', '<=', '>', '>=', '=', '<>'),
      applied(fc.oneof(tie('text'), tie('number')), '=', '<>', '<'),
      applied(tie('truth'), 'AND', 'OR', '='),
      tie('truth').map((operand) => `(NOT ${operand})`),
    ),
  };
});

test('whenever the fast path answers, the engine gives the same answer over columns', async () => {
  const integer = fc.oneof(fc.bigInt(-9n, 9n), fc.bigInt(1n - 10n ** 38n, 10n ** 38n - 1n));
  const typedExpression = fc.oneof(
    fc.tuple(number, fc.constantFrom(INTEGER, numberType(2), numberType(10, 2), VARCHAR)),
    fc.tuple(text, fc.constantFrom(VARCHAR, textType(3), INTEGER)),
    fc.tuple(truth, fc.constant(BOOLEAN)),
  );
  let answered = 0;
  await fc.assert(
    fc.asyncProperty(
      typedExpression,
      integer,
      integer,
      fc.constantFrom('', '7', ' a'),
      async ([source, type], a, b, s) => {
        const binds = {
          A: { type: INTEGER, value: a },
          B: { type: INTEGER, value: b },
          S: { type: VARCHAR, value: s },
        };
        const answer = fastPath(parseExpression(source), { bind: () => undefined, local: ([name]) => binds[name] })(
          type,
        );
        if (answer === undefined) return;
        answered++;
        await session.execute('CREATE OR REPLACE TABLE inputs AS SELECT :a AS a, :b AS b, :s AS s', { binds });
        expect(await valueOfQuery(`SELECT ${source}::${typeName(type)} FROM inputs`)).toBe(answer);
      },
    ),
    { seed: 7, numRuns: 1000 },
  );
  expect(answered).toBeGreaterThan(200);
});

test('an endless loop lets other sessions work, and can be cancelled', async () => {
  const controller = new AbortController();
  const endless = instance.connect().execute('BEGIN LOOP NULL; END LOOP; END', { signal: controller.signal });
  expect(await valueOfQuery('SELECT COUNT(*) FROM TABLE(GENERATOR(ROWCOUNT => 3))')).toBe(3n);
  controller.abort();
  await expect(endless).rejects.toMatchObject({ code: '000604' });
});

test('a block takes the binds of its statement, in order', async () => {
  const binds = { 1: { type: VARCHAR, value: 'a' }, 2: { type: VARCHAR, value: 'b' } };
  expect(await valueOfQuery('DECLARE s VARCHAR; BEGIN SELECT ? INTO :s; RETURN s || ?; END', { binds })).toBe('ab');
});

test('describing a call or a block runs nothing', async () => {
  await session.execute('CREATE PROCEDURE makes() RETURNS DATE AS BEGIN CREATE TABLE made (n INT); END');
  const { columns } = await session.execute('CALL makes()', { describeOnly: true });
  await session.execute('BEGIN CALL makes(); END', { describeOnly: true });
  await session.execute("EXECUTE IMMEDIATE 'CREATE TABLE made (n INT)'", { describeOnly: true });
  expect(columns).toMatchObject([{ name: 'MAKES', type: { kind: 'date' } }]);
  await expect(session.execute('SELECT * FROM made')).rejects.toMatchObject({ code: '002003' });
});

test('SYSTEM$LOG gives notice of the messages that reach LOG_LEVEL', async () => {
  const block = "BEGIN SYSTEM$LOG_INFO('quiet'); SYSTEM$LOG('error', 'loud ' || 1); END";
  await session.execute(block);
  await session.execute('ALTER SESSION SET LOG_LEVEL = WARN');
  await session.execute(block);
  expect(notices).toEqual(['ERROR: loud 1']);
});
