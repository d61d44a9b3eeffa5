// Sets up the DataFrame job that is named, then runs it for each line read and prints its figure and its answer.
import { createInterface } from 'node:readline';
import { col, sum, Warehouse } from '../dist/index.js';

const warehouse = await Warehouse.open();
const session = warehouse.session();
const [job, size] = [process.argv[2], Number(process.argv[3])];

const orders = Array.from({ length: job.startsWith('join') ? size : 0 }, (_, id) => [id, id % 1000, id % 97]);
const customers = Array.from({ length: 1000 }, (_, id) => [id, `r${id % 10}`]);
await session.createDataFrame(orders, { id: 'int', customer: 'int', total: 'int' }).write.saveAsTable('orders');
await session.createDataFrame(customers, { customer: 'int', region: 'text' }).write.saveAsTable('customers');

const grandTotal = async (frame) => (await frame.collect()).reduce((all, { REVENUE }) => all + REVENUE, 0);

async function chain(step) {
  let frame = session.table('customers').filter(col('customer').eq(1)).withColumn('c0', col('customer'));
  for (let i = 1; i <= size; i++) frame = step(frame, i);
  return Object.values(await frame.first()).at(-1);
}

let peakBytes = 0;

const JOBS = {
  join: () =>
    grandTotal(
      session
        .table('orders')
        .join(session.table('customers'), 'customer')
        .groupBy('region')
        .agg(sum('total').as('revenue')),
    ),
  'join-sql': () =>
    grandTotal(
      session.sql('SELECT region, SUM(total) revenue FROM orders JOIN customers USING (customer) GROUP BY region'),
    ),
  independent: () => chain((frame, i) => frame.withColumn(`c${i}`, col('customer').add(i))),
  replacing: () => chain((frame) => frame.withColumn('c0', col('c0').add(1))),
  dependent: () => chain((frame, i) => frame.withColumn(`c${i}`, col(`c${i - 1}`).add(1))),
  async iterate() {
    let count = 0;
    for await (const _ of session.sql(
      `SELECT SEQ8() n, 'user' || SEQ8() name FROM TABLE(GENERATOR(ROWCOUNT => ${size}))`,
    )) {
      if (++count % 10_000 === 0) peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
    }
    return count;
  },
};

for await (const _ of createInterface({ input: process.stdin })) {
  const start = performance.now();
  const answer = await JOBS[job]();
  console.log(JSON.stringify([job === 'iterate' ? peakBytes / 1e6 : performance.now() - start, answer]));
}
await warehouse.close();
