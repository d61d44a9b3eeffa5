/** The same programs in Snowpark for Python and in TypeScript, on one server. */

import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../../src/index.js';
import { environment, INSTALL_TIMEOUT, runPython } from '../support/python.js';
import { served } from './sessions.js';
import { programs } from './snowpark/programs.js';

const file = (name) => join(import.meta.dirname, 'snowpark', name);

const server = await served(['--init', file('data.sql')]);
const session = await connect(server.options);
const ours = programs(session);
let theirs = {};

beforeAll(async () => {
  const python = join(await environment(file('requirements.txt')), 'python');
  theirs = JSON.parse(await runPython(['-B', file('programs.py'), JSON.stringify(server.options)], {}, python));
}, INSTALL_TIMEOUT);

afterAll(() => session.close().then(server.close));

const plain = (value) =>
  value instanceof Date ? value.toISOString().slice(0, 10) : Number.isNaN(value) ? 'NaN' : value;

test('both languages have the same programs', () => {
  expect(Object.keys(theirs)).toEqual(Object.keys(ours));
});

test.each(Object.keys(ours))('%s', async (name) => {
  const rows = await (await ours[name]()).collect();
  const arranged = (all) => (name.startsWith('sorted') ? all : all.map((row) => JSON.stringify(row)).sort());
  expect(Object.keys(rows[0])).toEqual(theirs[name].names);
  expect(arranged(rows.map((row) => Object.values(row).map(plain)))).toEqual(arranged(theirs[name].rows));
});
