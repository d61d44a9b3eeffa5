/** Runs a suite twice: embedded, and through snowflake-sdk against `quinzee serve` or the account that is named. */

import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe } from 'vitest';
import { connect, Warehouse } from '../../src/index.js';
import { start } from '../support/cli.js';

const account = process.env.QUINZEE_TEST_CONNECTION;

export async function served(args = []) {
  const server = start(['serve', '--port', '0', '--password', 'secret', ...args]);
  const failure = text(server.stderr).then((message) => Promise.reject(new Error(`The server ended: ${message}`)));
  const [line] = await Promise.race([once(server.stdout, 'data'), failure]);
  const port = Number(/:(\d+) /.exec(String(line))[1]);
  const options = { account: 'local', user: 'admin', password: 'secret', host: '127.0.0.1', port, protocol: 'http' };
  return { options, close: () => server.kill() && once(server, 'exit') };
}

const KINDS = {
  async embedded() {
    const warehouse = await Warehouse.open();
    return { session: warehouse.session(), close: () => warehouse.close() };
  },
  async remote() {
    if (account) return { session: await connect({ connectionName: account }), close() {} };
    const { options, close } = await served();
    return { session: await connect(options), close };
  },
};

const SHOP = [
  'create table customers (id number(9) not null, name varchar, country varchar)',
  `insert into customers values (1, 'Ace', 'GB'), (2, 'Bay', 'SE'), (3, 'Cog', null)`,
  'create table orders (id number(9) not null, customer_id number(9), region varchar, total number(12, 2), placed date)',
  `insert into orders values (10, 1, 'north', 1500, '2024-01-05'), (11, 1, 'south', 20.5, '2024-02-01'),
     (12, 2, 'north', 300, '2024-01-20'), (13, 9, 'south', null, '2024-03-03')`,
];

/** `define` gets an object whose `session` works in a fresh schema with `customers` and `orders`. */
export function twice(define) {
  describe.each(Object.keys(KINDS))('%s', (kind) => {
    const context = { kind };
    const schema = `quinzee_test_${Math.random().toString(36).slice(2)}`;
    beforeAll(async () => {
      Object.assign(context, await KINDS[kind]());
      for (const statement of [`create schema ${schema}`, ...SHOP]) await context.session.sql(statement).collect();
    });
    afterAll(async () => {
      await context.session.sql(`drop schema ${schema}`).collect();
      await context.session.close();
      await context.close();
    });
    define(context);
  });
}

/** The rows as arrays. */
export const valuesOf = async (frame) => (await frame.collect()).map(Object.values);
