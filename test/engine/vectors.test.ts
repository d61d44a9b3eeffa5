/** Holds the raw vector code to DuckDB's own reading of the same values written as literals. */

import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { eachRow, rowsOf } from '../../src/connection/rows.js';
import { Engine } from '../../src/engine/engine.js';
import { literal } from '../../src/engine/literal.js';
import { sql, storageSql } from '../../src/engine/sql.js';
import { BOOLEAN, VARCHAR } from '../../src/types/data-type.js';
import { VALUES_BY_TYPE } from '../support/arbitrary-values.js';

const engine = await Engine.open();
afterAll(() => engine.close());

const plain = (value) => (value instanceof Uint8Array ? Buffer.from(value) : value);
const column = async (query, type) => [...eachRow(await engine.query(query, [type]))].map(([value]) => plain(value));

describe.each(VALUES_BY_TYPE)('$name', ({ type, value }) => {
  const check = (predicate, numRuns = 8) =>
    fc.assert(fc.asyncProperty(fc.array(value, { minLength: 1, maxLength: 70, size: 'max' }), predicate), {
      seed: 7,
      numRuns,
    });
  const literals = (values) => sql`(VALUES ${values.map((v, i) => sql`(${i}, ${literal(v, type)})`)}) AS l(i, v)`;
  const relation = (attachments, values) =>
    attachments.relation(
      [type],
      rowsOf(
        values.map((v) => [v]),
        1,
      ),
    );

  test('is read as DuckDB holds it', () =>
    check(async (values) => {
      expect(await column(sql`SELECT v FROM ${literals(values)} ORDER BY i`, type)).toEqual(values);
    }));

  test('is written as DuckDB would hold it', () =>
    check(async (values) => {
      const written = relation(engine.attach(), values);
      const query = sql`SELECT v IS NOT DISTINCT FROM c0 FROM ${literals(values)} POSITIONAL JOIN ${written}`;
      expect(await column(query, BOOLEAN)).toEqual(values.map(() => true));
    }));

  test('is appended as DuckDB would hold it', () =>
    check(async (values) => {
      await engine.run(sql`CREATE OR REPLACE TABLE appended (c0 ${storageSql(type)})`);
      expect(engine.appendIfIdle(sql`appended`, [{ type, values }])).toBe(true);
      const query = sql`SELECT v IS NOT DISTINCT FROM c0 FROM ${literals(values)} POSITIONAL JOIN appended`;
      expect(await column(query, BOOLEAN)).toEqual(values.map(() => true));
    }));

  test('comes back whole from the file of a large result', () =>
    check(async (values) => {
      const many = Array.from({ length: 4200 }, (_, i) => values[i % values.length]);
      const types = [type, VARCHAR];
      // The padding fills the part of a result that stays in memory.
      const query = sql`SELECT c0, CASE WHEN row_number() OVER () = 1 THEN repeat('x', 5000000) END
        FROM ${relation(engine.attach(), many)}`;
      const rows = await engine.query(query, types, undefined, { gather: engine.spool });
      expect(rows.batches.at(-1).constructor).not.toBe(rows.batches[0].constructor);
      expect([...eachRow(rows)].map(([v]) => plain(v))).toEqual(many);
      const again = engine.attach().relation(types, rows);
      expect(await column(sql`SELECT c0 FROM ${again}`, type)).toEqual(many);
    }, 2));

  test('survives many chunks, a filter and a callback', () =>
    check(async (values) => {
      const many = Array.from({ length: 4200 }, (_, i) => values[i % values.length]);
      const attachments = engine.attach();
      const copy = attachments.callback({ args: [{ sql: sql`c0`, type }], returns: type, run: ([v]) => v });
      const query = sql`
        SELECT ${copy} FROM (SELECT c0, row_number() OVER () AS n FROM ${relation(attachments, many)})
        WHERE n % 3 = 0 ORDER BY n`;
      expect(await column(query, type)).toEqual(many.filter((_, i) => i % 3 === 2));
    }));
});
