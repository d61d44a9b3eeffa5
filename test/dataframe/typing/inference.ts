/** Never run: the type checker is the test. */

import { expectTypeOf } from 'vitest';
import * as q from '../../../src/dataframe/index.js';

const { col, count, lit, max, sum, Window, when } = q;

declare const session: q.Session;
declare function rowOf<R>(frame: q.DataFrame<R>): R;

const orders = session.table<{ ID: number; CUSTOMER_ID: number; TOTAL: number | null; placed: Date }>('orders');
const customers = session.table<{ ID: number; NAME: string }>('customers');

expectTypeOf(await customers.collect()).toEqualTypeOf<{ ID: number; NAME: string }[]>();
expectTypeOf(rowOf(orders.select('id', '"placed"', col('total').as('amount'), lit('x').as('a b')))).toEqualTypeOf<{
  ID: number;
  placed: Date;
  AMOUNT: number | null;
  'a b': string;
}>();
expectTypeOf(rowOf(customers.withColumn('id', q.upper('name')).rename({ name: 'who' }))).toEqualTypeOf<{
  ID: string | null;
  WHO: string;
}>();
expectTypeOf(
  rowOf(customers.drop('name').withColumn('size', when(col('id').gt(1), 'big').otherwise('small'))),
).toEqualTypeOf<{
  ID: number;
  SIZE: string;
}>();
expectTypeOf(
  rowOf(orders.groupBy('customer_id').agg(sum('total').as('s'), count().as('n'), max('"placed"').as('last'))),
).toEqualTypeOf<{
  CUSTOMER_ID: number;
  S: q.Numeric | null;
  N: number;
  LAST: Date | null;
}>();
expectTypeOf(rowOf(customers.rollup('name').count())).toEqualTypeOf<{ NAME: string | null; COUNT: number }>();
expectTypeOf(
  rowOf(orders.select('id', 'customer_id').join(customers, orders.col('customer_id').eq(customers.col('id')), 'left')),
).toEqualTypeOf<{ ID: number; CUSTOMER_ID: number; ID_RIGHT: number | null; NAME: string | null }>();
expectTypeOf(rowOf(customers.join(orders.select('id', 'total'), 'id', 'right'))).toEqualTypeOf<{
  ID: number;
  NAME: string | null;
  TOTAL: number | null;
}>();
expectTypeOf(rowOf(customers.join(orders, 'id', 'anti'))).toEqualTypeOf<{ ID: number; NAME: string }>();
expectTypeOf(rowOf(orders.select('total').fillNull({ total: 0 }))).toEqualTypeOf<{ TOTAL: number }>();
expectTypeOf(
  rowOf(orders.select(q.rank().over(Window.orderBy('total')).as('r'), col('id').cast('text').as('t'))),
).toEqualTypeOf<{
  R: number;
  T: string | null;
}>();
expectTypeOf(rowOf(session.createDataFrame([{ id: 1, at: new Date() }]))).toEqualTypeOf<{ ID: number; AT: Date }>();
expectTypeOf(rowOf(session.createDataFrame([[1]], { n: 'float' }))).toEqualTypeOf<{ N: number | null }>();

const shout = q.udf({ args: ['string', 'integer?'], returns: 'string' }, (text, times) => {
  expectTypeOf([text, times] as const).toEqualTypeOf<readonly [string, number | null]>();
  return text.repeat(times ?? 1);
});
const words = q.udtf({ args: ['string'], returns: { word: 'string' } }, function* (text) {
  for (const word of text.split(' ')) yield { word };
});
const load = q.sproc({ args: ['date'], returns: 'integer' }, async (_, day) => day.getTime());

expectTypeOf(rowOf(customers.select(shout('name', 2).as('loud')))).toEqualTypeOf<{ LOUD: string | null }>();
expectTypeOf(rowOf(customers.joinTableFunction(words('name')).select('word'))).toEqualTypeOf<{ WORD: string | null }>();
expectTypeOf(await session.call(load, new Date())).toEqualTypeOf<number | null>();

// With no types given, or names that are known only at run time, everything is allowed.
declare const name: string;
const anything = session.table('anything');
expectTypeOf(rowOf(anything.filter(col('a').gt(1)).groupBy('b').agg(sum('c').as('d'))).B).toEqualTypeOf<q.Native>();
anything.join(customers, 'id').withColumn(name, col(name).add(1)).sort(name).drop('x').rename({ y: 'z' }).select('q');
anything
  .join(anything, anything.col('a').eq(col('b')), 'left')
  .flatten('v')
  .select('value', 'other');
customers.filter(col(name).isIn([1, 2])).filter(col('id').isIn(orders.select('id')));
await anything.update({ a: 1 }, col('b').eq(2));
await customers.merge(orders, 'id', [
  { when: col('total').gt(0), update: { name: 'x' } },
  { insert: { id: orders.col('id') } },
]);
q.sproc({ returns: 'string' }, (inside) => inside.table('t').toSql());
q.udf({ returns: 'float' }, () => 1);
expectTypeOf(rowOf(customers.select('*', lit(1).as('n')))).toEqualTypeOf<{ ID: number; NAME: string; N: number }>();
