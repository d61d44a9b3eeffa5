import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Instance } from '../../src/warehouse/instance.js';
import { attempt, SCALE, SEED } from './support.js';

const ROOT = join(import.meta.dirname, '../sql');
const AREAS = [
  'aggregate',
  'conditional',
  'conversion',
  'ddl',
  'dml',
  'metadata',
  'query',
  'semi-structured',
  'window',
];
const TOKEN = /'(?:[^'\\]|\\.)*'|"[^"]*"|[\w$]+(?:\.\d+)?|::|=>|->|<=|>=|<>|\|\||\S/g;

/** A mutation could make these endless. */
const UNBOUNDED = /RECURSIVE|CONNECT BY|GENERATOR|UNION ALL SELECT n|WAIT|LOOP|WHILE|@/i;

const VALUES = [
  'NULL',
  '0',
  '-1',
  '1.5',
  '1e30',
  "''",
  "'x'",
  'TRUE',
  '[]',
  '{}',
  '*',
  '(SELECT 1)',
  'COUNT(*)',
  'CURRENT_DATE',
  'RANDOM(1)',
  'RANK() OVER (ORDER BY 1)',
];
const EDITS = [
  (tokens, at) => tokens.toSpliced(at, 1),
  (tokens, at, other) => tokens.with(at, tokens[other % tokens.length]),
  (tokens, at, other) => tokens.toSpliced(at, 0, tokens[other % tokens.length]),
  (tokens, at, other) => tokens.with(at, VALUES[other % VALUES.length]),
  (tokens, at, other) => tokens.with(at, VALUES[other % VALUES.length]),
  (tokens, at) => tokens.with(at, `(SELECT ${tokens[at]})`),
  (tokens, at) => tokens.with(at, `${tokens[at]}::VARIANT`),
];

function mutations(statement: string, seed: number): string[] {
  const tokens = statement.match(TOKEN) ?? [];
  const operands = tokens.flatMap((token, i) => (/^[a-z\d']/.test(token) ? [i] : []));
  const place = fc.oneof(fc.nat(tokens.length - 1), { arbitrary: fc.constantFrom(0, ...operands), weight: 3 });
  const edits = fc.noBias(fc.tuple(fc.constantFrom(...EDITS), place, fc.nat()));
  return fc.sample(edits, { numRuns: 2 * SCALE, seed }).map(([edit, at, other]) => edit(tokens, at, other).join(' '));
}

test.each(AREAS)(
  'mutated statements of the %s scripts succeed or fail as Snowflake does',
  async (area) => {
    const faults: string[] = [];
    for (const name of readdirSync(join(ROOT, area))) {
      const instance = await Instance.open();
      const connection = instance.connect();
      const blocks = readFileSync(join(ROOT, area, name), 'utf8').match(/^> .*(?:\n {2}.*)*/gm) ?? [];
      for (const [i, block] of blocks.entries()) {
        const statement = block.slice(2);
        for (const text of [statement, ...(UNBOUNDED.test(statement) ? [] : mutations(statement, SEED * 1000 + i))]) {
          const { fault } = await attempt(connection, text);
          if (fault) faults.push(fault);
        }
      }
      await instance.close();
    }
    expect(faults.join('\n')).toBe('');
  },
  600_000,
);
