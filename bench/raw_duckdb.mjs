// As embedded.mjs, on the same release of DuckDB with nothing in between.
import { createInterface } from 'node:readline';
import { DuckDBInstance } from '@duckdb/node-api';

const connection = await (await DuckDBInstance.create()).connect();
for await (const line of createInterface({ input: process.stdin })) {
  const start = performance.now();
  const rows = (await connection.runAndReadAll(JSON.parse(line))).getRowsJS();
  const milliseconds = performance.now() - start;
  console.log(
    JSON.stringify({ milliseconds, rows }, (_, value) => (typeof value === 'bigint' ? Number(value) : value)),
  );
}
