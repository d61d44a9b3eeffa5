import { expect, test } from 'vitest';
import { Warehouse } from '../../src/index.js';

const CONDITIONS = [
  "table_name = 'T1'",
  "'t1' = t.table_name",
  "UPPER(table_name) = UPPER('t1') AND LOWER(table_schema) = 'other'",
  "table_name IN ('T1', 'V', NULL)",
  "table_name NOT IN ('T1')",
  "NOT table_name = 'T1'",
  "table_name = 'T1' OR table_schema = CURRENT_SCHEMA()",
  "table_name = 'T1' OR LENGTH(table_name) = 1",
  "table_name ILIKE 't_'",
  "table_name LIKE ANY ('T%', '%_V')",
  "table_name LIKE 'A^_B' ESCAPE '^'",
  "table_name NOT LIKE 'T%'",
  "table_name = 'ete' COLLATE 'en-ai-ci'",
  "table_name = ' T1' COLLATE 'trim'",
  "UPPER(table_name) IN ('ÉTÉ', 'I')",
  "LOWER(table_name) = 'k'",
  `"name" ILIKE 'T1'`,
  `"place" = 'OTHER'`,
  "t.table_name = 'TABLES'",
];

test('a filter on INFORMATION_SCHEMA keeps the rows that it keeps of a copy', async () => {
  const warehouse = await Warehouse.open();
  const session = warehouse.session();
  const rows = async (text: string) => (await session.sql(text).collect()).map((row) => JSON.stringify(row)).sort();
  for (const name of ['t1', '"t1"', 't2', 'a_b', '"été"', '"ı"', '"\u212a"'])
    await rows(`CREATE TABLE ${name} (id INT PRIMARY KEY)`);
  await rows('CREATE VIEW v AS SELECT 1 AS n');
  await rows('CREATE SCHEMA other CLONE public');
  await rows('CREATE DATABASE copies');
  await rows('USE main.public');
  for (const view of ['tables', 'columns', 'views', 'table_constraints', 'table_privileges']) {
    await rows(`CREATE TABLE copies.public.${view} AS SELECT * FROM information_schema.${view}`);
    const queries = CONDITIONS.map(
      (condition) => `SELECT table_name AS "name", table_schema AS "place" FROM ? t WHERE ${condition}`,
    ).concat(
      "SELECT a.table_name AS x, b.table_name FROM ? a FULL JOIN ? b ON a.table_name < b.table_name WHERE b.table_name = 'T2'",
      "SELECT a.table_name FROM ? a, ? b WHERE a.table_name > b.table_name(+) AND b.table_name(+) = 'T1'",
      "SELECT table_name FROM ? WHERE EXISTS (SELECT 1 FROM ? WHERE table_name = 'T1')",
    );
    for (const query of queries) {
      const [narrowed, whole] = ['information_schema', 'copies.public'].map((schema) =>
        query.replaceAll('?', `${schema}.${view}`),
      );
      expect(await rows(narrowed), narrowed).toEqual(await rows(whole));
    }
  }
  await warehouse.close();
}, 30_000);
