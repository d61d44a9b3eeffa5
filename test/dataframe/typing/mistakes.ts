/** Never run: each line that ends in a comment must fail to compile, and no other. */

import { col, type Session, sproc, sum, udf, upper, Window, when } from '../../../src/dataframe/index.js';

declare const session: Session;

const orders = session.table<{ ID: number; TOTAL: number; REGION: string }>('orders');
const people = session.table<{ ID: number; NAME: string }>('people');
const double = udf({ args: ['float'], returns: 'float' }, (x) => x * 2);
const load = sproc({ args: ['string'], returns: 'string' }, (_, name) => name);

orders.select('totl'); // no such column
orders.select(col('totl')); // no such column
orders.filter(col('id').gt(1).and(col('totl').gt(1))); // inside an expression
orders.filter(col('id').gt(col('totl'))); // on the right
orders.filter(sum('total')); // no condition
orders.withColumn('x', upper('name')); // as an argument
orders.withColumn('x', when(col('id').gt(1), col('totl'))); // in a branch
orders.withColumn('x', sum('total').over(Window.partitionBy('regoin'))); // in a window
orders.select('id').sort('total'); // no longer there
orders.drop('total').select('total'); // dropped
orders.rename({ totl: 'x' }); // no such column
orders.groupBy('region').agg(sum('total').as('s')).select('id'); // aggregated away
orders.join(people, 'region'); // not on both sides
orders.join(people, 'id', 'lefty'); // no such join
orders.col('total').eq('many'); // a number
orders.select(upper()); // too few arguments
orders.select(double('totl')); // as an argument of a function of ours
orders.select(double('id', 'total')); // too many arguments
orders.update({ totl: 0 }); // no such column
(await orders.select('id').collect())[0]?.TOTAL; // not selected
session.call(load, 1); // a string
udf({ args: ['string'], returns: 'float' }, (text) => text); // a number
