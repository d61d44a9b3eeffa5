import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SqlError } from '../src/errors/sql-error.js';
import { formatName } from '../src/sql/identifiers.js';
import { MAX_CHAIN, MAX_NESTING, MAX_STATEMENT_LENGTH } from '../src/sql/limits.js';
import { parseExpression, parseObjectName, parseQuery, parseStatement } from '../src/sql/parse.js';
import { printExpr, printQuery } from '../src/sql/print.js';
import { isComplete, splitScript } from '../src/sql/split.js';
import { expression, query } from './support/arbitrary-sql.js';

const seeded = (numRuns: number) => ({ seed: 7, numRuns });

/** A tree without what depends on its layout. */
const shape = (tree: unknown) =>
  JSON.parse(
    JSON.stringify(tree, (key, value) => (['span', 'label'].includes(key) || value === false ? undefined : value)),
  );

describe('printed SQL parses back to the same tree', () => {
  test('expressions', () => {
    fc.assert(
      fc.property(expression, (text) => {
        const tree = parseExpression(text);
        expect(shape(parseExpression(printExpr(tree)))).toEqual(shape(tree));
      }),
      seeded(1000),
    );
  });

  test('queries', () => {
    fc.assert(
      fc.property(query, (text) => {
        const tree = parseQuery(text);
        expect(shape(parseQuery(printQuery(tree)))).toEqual(shape(tree));
      }),
      seeded(500),
    );
  });

  test('names', () => {
    const parts = fc.array(fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('A', 'TABLE')), {
      minLength: 1,
      maxLength: 3,
    });
    fc.assert(
      fc.property(parts, (name) => {
        expect(parseObjectName(formatName(name))).toEqual(name);
      }),
      seeded(300),
    );
  });
});

test('a query is printed a clause to a line', () => {
  expect(printQuery(parseQuery('select (a+1)*2 b from (select a from t where (x or y) and z) s order by 1 desc'))).toBe(
    [
      'SELECT (A + 1) * 2 AS B',
      'FROM (',
      '  SELECT A',
      '  FROM T',
      '  WHERE (X OR Y) AND Z',
      ') AS S',
      'ORDER BY 1 DESC',
    ].join('\n'),
  );
});

test('mutated SQL parses or fails with a SqlError', () => {
  const statements = readdirSync('test/sql', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.golden'))
    .sort()
    .flatMap((path) => readFileSync(`test/sql/${path}`, 'utf8').match(/(?<=^> ).*(?:\n {2}.*)*/gm) ?? [])
    .map((statement) => statement.match(/\w+\s*|\W/g) ?? []);
  const statement = fc.nat(statements.length - 1).map((index) => statements[index]);
  const splice = fc.tuple(fc.nat(), fc.nat(3), statement, fc.nat(), fc.nat(4));
  fc.assert(
    fc.property(statement, fc.array(splice, { minLength: 1, maxLength: 3 }), (original, splices) => {
      const tokens = [...original];
      for (const [at, removed, donor, from, added] of splices) {
        tokens.splice(at % (tokens.length + 1), removed, ...donor.slice(from % donor.length).slice(0, added));
      }
      const text = tokens.join('');
      splitScript(text);
      try {
        parseStatement(text);
      } catch (error) {
        expect(error).toBeInstanceOf(SqlError);
      }
    }),
    seeded(10_000),
  );
});

describe('limits', () => {
  const nested = (open: string, depth: number) => `SELECT ${open.repeat(depth)}1${')'.repeat(depth)}`;
  const chained = (item: string, operator: string, length: number) => Array(length).fill(item).join(` ${operator} `);

  test.each([
    ['subqueries', nested('* FROM (SELECT ', 450)],
    ['parenthesised unions', `${'('.repeat(450)}SELECT 1${') UNION (SELECT 1)'.repeat(450)}`],
    ['calls', nested('f(', 450)],
    ['ORs', `SELECT ${chained('a = 1', 'OR', MAX_CHAIN)}`],
    ['UNIONs', chained('SELECT 1', 'UNION ALL', MAX_CHAIN)],
    ['rows', `SELECT * FROM VALUES ${chained("(1, 'a')", ',', 200_000)}`],
  ])('generated SQL with many %s is read and printed', (_, text) => {
    const printed = printQuery(parseQuery(text));
    expect(printQuery(parseQuery(printed)) === printed).toBe(true);
  });

  test.each([
    ['parentheses', nested('(', MAX_NESTING)],
    ['subqueries', nested('* FROM (SELECT ', MAX_NESTING)],
    ['blocks', `${'BEGIN '.repeat(MAX_NESTING + 1)}NULL;${' END;'.repeat(MAX_NESTING + 1)}`],
    ['operators', `SELECT ${chained('1', '+', MAX_CHAIN + 2)}`],
    ['characters', 'SELECT 1'.padEnd(MAX_STATEMENT_LENGTH + 1)],
  ])('too many %s are refused', (_, text) => {
    expect(() => parseStatement(text)).toThrow('too large or complex');
  });
});

describe('splitScript', () => {
  const whole = [
    `SELECT ';' AS ";" /* ; */, $$;$$`,
    'BEGIN',
    'BEGIN TRANSACTION',
    'SELECT CASE WHEN a THEN begin END AS end FROM t',
    'BEGIN BEGIN TRANSACTION; BEGIN; SELECT end, t.case FROM t; COMMIT; END',
    'DECLARE n INT DEFAULT CASE WHEN TRUE THEN 1 END; BEGIN DECLARE m INT; BEGIN NULL; END; END',
    'BEGIN CASE WHEN a THEN BEGIN NULL; END; END; CASE WHEN a THEN NULL; END CASE; IF (a) THEN NULL; END IF; END',
    'BEGIN CASE WHEN a THEN REPEAT NULL; UNTIL (a) END REPEAT; END; FOR i IN 1 TO 2 LOOP NULL; END LOOP x; END',
    'CREATE PROCEDURE p() RETURNS INT AS BEGIN RETURN 1; EXCEPTION WHEN OTHER THEN RETURN 2; END',
    'WITH p AS PROCEDURE () RETURNS INT AS DECLARE n INT; BEGIN RETURN n; END CALL p()',
    'DECLARE p PROCEDURE () RETURNS INT AS BEGIN NULL; END; q PROCEDURE () RETURNS INT AS DECLARE n INT; BEGIN NULL; END; BEGIN CALL p(); END',
    'BEGIN ASYNC (BEGIN NULL; END); END',
    'CREATE VIEW v AS SELECT f(a) AS function, 1 AS begin FROM t',
  ];

  test.each(whole)('keeps %s whole', (text) => {
    expect(splitScript(`${text}; ${text};`).map((statement) => statement.text)).toEqual([text, text]);
    expect(() => parseStatement(text)).not.toThrow();
  });

  test('says where each statement starts, past a byte-order mark, comments and empty statements', () => {
    expect(splitScript('\uFEFF-- note\r\n;SELECT 1;\r\n\r\n  SELECT 2 -- last')).toEqual([
      { text: 'SELECT 1', start: 11, line: 2, column: 1 },
      { text: 'SELECT 2', start: 26, line: 4, column: 2 },
    ]);
  });

  test.each([
    ['SELECT 1; -- done', true],
    ['SELECT 1', false],
    ["SELECT ';", false],
    ['SELECT $$;', false],
    ['BEGIN SELECT 1;', false],
    ['DECLARE n INT;', false],
    ['BEGIN;', true],
  ])('isComplete(%s) is %s', (text, expected) => {
    expect(isComplete(text)).toBe(expected);
  });
});
