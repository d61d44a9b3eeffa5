// An embedded warehouse that runs each statement it reads, as a line of JSON, and prints its rows and milliseconds.
import { createInterface } from 'node:readline';
import { Warehouse } from '../dist/index.js';

const warehouse = await Warehouse.open();
const session = warehouse.session();
for await (const line of createInterface({ input: process.stdin })) {
  const start = performance.now();
  const rows = await session.sql(JSON.parse(line)).collect();
  console.log(JSON.stringify({ milliseconds: performance.now() - start, rows: rows.map(Object.values) }));
}
await warehouse.close();
