// An embedded warehouse that runs each statement it reads, as a line of JSON, and prints its rows and milliseconds.
import { createInterface } from 'node:readline';
import { Warehouse } from '../dist/index.js';

const warehouse = await Warehouse.open();
const session = warehouse.session();
for await (const line of createInterface({ input: process.stdin })) {
  const start = performance.now();
  const rows = await session.sql(JSON.parse(line)).collect();
  const answer = { milliseconds: performance.now() - start, rows: rows.map(Object.values) };
  console.log(JSON.stringify(answer, (_, value) => (typeof value === 'bigint' ? Number(value) : value)));
}
await warehouse.close();
