// `quinzee deploy` creates everything that this module exports.
import { sproc, sum, task, udf } from 'quinzee';

const LARGE = 1000;

export const tier = udf({ name: 'tier', args: ['float'], returns: 'string' }, (total) =>
  total >= LARGE ? 'large' : 'small',
);

export const summarise = sproc({ name: 'summarise', returns: 'integer' }, async (session) => {
  const revenue = session.table('orders').groupBy('region', tier('total').as('tier')).agg(sum('total').as('revenue'));
  await revenue.write.saveAsTable('revenue', { mode: 'truncate' });
  return session.table('revenue').count();
});

export const nightly = task({ name: 'nightly', schedule: 'USING CRON 0 6 * * * UTC' }, summarise);
