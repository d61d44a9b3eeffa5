/** Commits and alters without end in the folder that it is given, printing each step once it is acknowledged. */

import { writeSync } from 'node:fs';
import { Instance } from '../../src/warehouse/instance.js';

const [dir, first] = process.argv.slice(2);
const instance = await Instance.open({ dir });

async function repeat(kind: string, statements: (n: number) => string[]) {
  const session = instance.connect();
  for (let n = Number(first); ; n++) {
    for (const statement of statements(n)) await session.execute(statement);
    writeSync(1, `${kind} ${n}\n`);
  }
}

await Promise.all([
  repeat('transaction', (n) => [
    'BEGIN',
    `INSERT INTO debits VALUES (${n})`,
    `INSERT INTO credits VALUES (${n})`,
    'UPDATE counter SET n = n + 1',
    'COMMIT',
  ]),
  repeat('insert', (n) => [`INSERT INTO batches SELECT ${n} FROM TABLE(GENERATOR(ROWCOUNT => 500))`]),
  repeat('ddl', (n) => [
    `CREATE OR REPLACE TABLE latest AS SELECT ${n} AS n FROM TABLE(GENERATOR(ROWCOUNT => 100))`,
    'ALTER TABLE latest ADD COLUMN extra INT DEFAULT 1',
  ]),
]);
