import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from '@uwdata/flechette';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { findCells } from '../../src/dataframe/remote/wire-cells.js';
import { connect, Session } from '../../src/index.js';
import { singer } from '../../src/loader/index.js';
import { datumOf, jsonOf } from '../../src/singer/datum.js';
import { discover } from '../../src/singer/discover.js';
import { compile } from '../../src/singer/maps/expression.js';
import { State } from '../../src/singer/state.js';
import { sync } from '../../src/singer/sync.js';
import { quinzee, ROOT, scratchFolder } from '../support/cli.js';
import { loading } from '../support/loader.js';
import { PASSWORD, serve, USER } from '../support/server.js';

const ORDERS = `CREATE TABLE orders (id INT PRIMARY KEY, total NUMBER(30, 4), at TIMESTAMP_NTZ, doc VARIANT) AS
  SELECT 1, 12345678901234567890.1234, '2024-01-01 00:00:00.000000001', {'a': {'b': 1.5}, 'c': [1]}`;

const parsed = (text) => text.split('\n').filter(Boolean).map(JSON.parse);
const ofType = (text, wanted) => parsed(text).filter(({ type }) => type === wanted);

/** Runs the tap on the session's one table. `change` edits its entry in the catalog. */
async function tap(session, { settings = {}, change = {}, state = undefined } = {}) {
  const [entry] = await discover(session, settings);
  entry.metadata.at(-1).metadata.selected = true;
  const statePath = state && join(scratchFolder(), 'state.json');
  if (state) writeFileSync(statePath, state);
  let text = '';
  const write = async (part) => {
    text += part;
  };
  await sync(session, {
    settings,
    catalog: [{ ...entry, ...change }],
    state: await State.read(statePath),
    write,
    log() {},
  });
  return text;
}

test('records and bookmarks keep every digit', async () => {
  const { session, rows } = await loading();
  await rows(ORDERS);
  await rows('INSERT INTO orders (id, total) VALUES (2, 12345678901234567890.1233), (3, NULL)');
  const change = { replication_key: 'total' };
  const first = await tap(session, { change });
  expect(first).toContain('"total":12345678901234567890.1234,"at":"2024-01-01T00:00:00.000000001+00:00"');
  expect(ofType(first, 'RECORD').map(({ record }) => record.id)).toEqual([3, 2, 1]);
  const second = await tap(session, { change, state: /"value":(.*)}\n$/.exec(first)[1] });
  expect(ofType(second, 'RECORD').map(({ record }) => record.id)).toEqual([1]);
});

test.each([
  [undefined, '2024-02-01', [2, 3]],
  ['2024-01-01', '2024-03-01', [3]],
  ['2024-03-01', '2024-01-01', [3]],
])('a stream starts at the later of its bookmark, %s, and the start date, %s', async (bookmark, start_date, ids) => {
  const { session, rows } = await loading();
  await rows(
    "CREATE TABLE t (id INT, at TIMESTAMP_NTZ) AS SELECT * FROM VALUES (1, '2024-01-01'), (2, '2024-02-01'), (3, '2024-03-01')",
  );
  const state = JSON.stringify({
    bookmarks: { 'public-t': { replication_key: 'at', replication_key_value: bookmark } },
  });
  const text = await tap(session, { settings: { start_date }, change: { replication_key: 'at' }, state });
  expect(ofType(text, 'RECORD').map(({ record }) => record.id)).toEqual(ids);
});

test.each(['records', 'jsonl', 'arrow'])('no bookmark runs ahead of its rows: %s', async (format) => {
  const { session, rows } = await loading();
  await rows(
    'CREATE TABLE t AS SELECT 25000 - ROW_NUMBER() OVER (ORDER BY SEQ4()) AS id FROM TABLE(GENERATOR(ROWCOUNT => 25000))',
  );
  const batch_config = {
    encoding: { format, compression: 'none' },
    storage: { root: `file://${scratchFolder()}` },
    batch_size: 10_000,
  };
  const text = await tap(session, {
    settings: format === 'records' ? {} : { batch_config },
    change: { replication_key: 'id' },
  });
  const read = (bytes) => (format === 'arrow' ? tableFromIPC(bytes).toArray() : parsed(String(bytes)));
  const [sent, marks] = [[], []];
  for (const { record, manifest = [], value } of parsed(text)) {
    sent.push(...(record ? [record] : manifest.flatMap((url) => read(readFileSync(new URL(url))))));
    if (value) marks.push([value.bookmarks['public-t'].replication_key_value, sent.length]);
  }
  expect(marks).toEqual([
    [9999, 10_000],
    [19_999, 20_000],
    [24_999, 25_000],
  ]);
  expect(sent.every(({ id }, i) => id === i)).toBe(true);
});

test('a document that the catalog declares is flattened, after the stream map', async () => {
  const { session, rows } = await loading();
  await rows(ORDERS);
  const doc = {
    type: 'object',
    properties: { a: { type: 'object', properties: { b: { type: 'number' } } }, c: { type: 'array' } },
  };
  const stream_maps = { 'public-*': { __alias__: 'sales', next: 'int(id + 1)', total: null } };
  const text = await tap(session, {
    settings: { flattening_enabled: true, flattening_max_depth: 2, stream_maps },
    change: { schema: { properties: { id: { type: 'number' }, total: { type: 'number' }, doc } } },
  });
  expect(ofType(text, 'RECORD').map(({ stream, record }) => [stream, record])).toEqual([
    ['sales', { id: 1, doc__a__b: 1.5, doc__c: '[1]', next: 2 }],
  ]);
});

test('a deselected member of a document is never sent, and an undeclared one is', async () => {
  const { session, rows } = await loading();
  await rows(ORDERS);
  const doc = { type: 'object', properties: { a: { type: 'object', properties: { b: { type: 'number' } } } } };
  const metadata = [
    { breadcrumb: [], metadata: { selected: true } },
    { breadcrumb: ['properties', 'doc', 'properties', 'a', 'properties', 'b'], metadata: { selected: false } },
  ];
  const run = (settings) => tap(session, { settings, change: { schema: { properties: { id: {}, doc } }, metadata } });
  const recordOf = async (settings) => ofType(await run(settings), 'RECORD')[0].record;
  expect(await recordOf({})).toEqual({ id: 1, doc: { a: {}, c: [1] } });
  expect(await recordOf({ flattening_enabled: true, flattening_max_depth: 2 })).toEqual({ id: 1, doc__c: '[1]' });
  await expect(run({ batch_config: { encoding: { format: 'arrow' } } })).rejects.toThrow('stripped of members');
  await expect(run({ stream_maps: { __esle__: null } })).rejects.toThrow('no option __esle__');
});

const NAMES = datumOf({ name: ' Tinned Leek ', n: -7, none: null, config: { salt: 's' } }).set('price', {
  unscaled: 1050n,
  scale: 2,
});
const evaluate = (text) => jsonOf(compile(text, 's.p', (name) => NAMES.has(name))((name) => NAMES.get(name)));

test.each([
  ["name.strip().split(' ')[-1][:2].upper() + config['salt']", '"LEs"'],
  ['[n // 2, n % 3, n / 2, -n - 1 - 1, 2 + 3 * 4]', '[-4,2,-3.5,5,14]'],
  [
    '[price * 2, price / 100, price / 9, int(price), float(price)]',
    '[21.00,0.105,1.166666666666666666666666667,10,10.5]',
  ],
  ["'a' if none is None and not -8 < n < -7 else 'b'", '"a"'],
  ["[none or 'x', n not in (1, 2), 'nn' in name, str(none), config.get('no', 1)]", '["x",true,true,"None",1]'],
  ["md5('')", '"d41d8cd98f00b204e9800998ecf8427e"'],
])('%s is %s', (text, json) => expect(evaluate(text)).toBe(json));

test.each([
  ['datetime.datetime.now()', "'datetime' is no property"],
  ['name.title()', 'title() is not supported'],
  ["f'{name}'", 'the string prefix f is not supported'],
  ['n ** 2', "'**' is not supported"],
  ["name.split(' ', 1)", 'split() with these arguments is not supported'],
  ['md5(none)', 'md5 does not take None'],
])('%s is refused', (text, message) => expect(() => evaluate(text)).toThrow(message));

test('it logs in to a server with a key from .env, and prints messages alone', async () => {
  const server = await serve();
  onTestFinished(server.close);
  const session = new Session(server.instance.connect());
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  await session.sql(ORDERS).collect();
  await session
    .sql(
      `ALTER USER tester SET RSA_PUBLIC_KEY = '${publicKey.export({ type: 'spki', format: 'der' }).toString('base64')}'`,
    )
    .collect();
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'open' });
  const settings = {
    account: 'local',
    user: 'tester',
    private_key: btoa(pem),
    private_key_passphrase: 'open',
    host: '127.0.0.1',
    protocol: 'http',
    tables: '["PUBLIC.orders"]',
  };
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, '.env'),
    Object.entries(settings)
      .map(([name, value]) => `TAP_SNOWFLAKE_${name.toUpperCase()}='${value}'`)
      .join('\n'),
  );
  const { stdout, stderr } = await quinzee(['tap', '--config=ENV'], { cwd, env: { TAP_SNOWFLAKE_PORT: server.port } });
  expect(
    parsed(stdout).map(({ type }) => type),
    stderr,
  ).toEqual(['SCHEMA', 'RECORD', 'STATE']);
  expect(await quinzee(['tap'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Set account and user'),
  });
  expect(
    JSON.parse((await quinzee(['tap', '--about', '--format=json'])).stdout).settings.properties.password.secret,
  ).toBe(true);
});

test('the loader runs a tap with the state that it kept, and takes nothing from one that fails', async () => {
  const cwd = scratchFolder();
  const [data, catalog] = [join(cwd, 'source'), join(cwd, 'catalog.json')];
  await quinzee(['sql', '--data', data, '-q', ORDERS]);
  const [entry] = JSON.parse((await quinzee(['tap', '--data', data, '--discover'])).stdout).streams;
  writeFileSync(catalog, JSON.stringify({ streams: [{ ...entry, metadata: [], replication_key: 'id' }] }));
  const { target, rows } = await loading();
  const run = (...args) => target.run(singer({ command: [process.execPath, ...args] }, { name: 'tap' }));
  const extract = () => run(join(ROOT, 'bin/quinzee-tap.cjs'), '--data', data, '--catalog', catalog);
  await extract();
  await quinzee(['sql', '--data', data, '-q', 'INSERT INTO orders (id) VALUES (0), (2)']);
  await extract();
  expect(await rows('SELECT id, total FROM public_orders ORDER BY 1')).toEqual([
    [1, '12345678901234567890.123400000000000000'],
    [2, null],
  ]);
  const before = await target.state();
  await expect(run('-e', `console.log('{"type":"STATE","value":{}}'); process.exitCode = 3`, '--')).rejects.toThrow(
    'ended with status 3',
  );
  expect(await target.state()).toEqual(before);
});

test('a new version of a stream replaces its table', async () => {
  const { target, rows } = await loading();
  const file = join(scratchFolder(), 'messages');
  const load = (version, id) => {
    const schema = { type: 'SCHEMA', schema: { properties: { id: { type: 'integer' } } } };
    const messages = [schema, { type: 'RECORD', record: { id } }, { type: 'ACTIVATE_VERSION', version }];
    writeFileSync(file, messages.map((message) => JSON.stringify({ ...message, stream: 't' })).join('\n'));
    return target.run(singer({ file }, { name: 'tap' }));
  };
  for (const [version, id] of [
    [1, 1],
    [2, 2],
    [2, 3],
  ])
    await load(version, id);
  expect(await rows('SELECT id FROM t ORDER BY 1')).toEqual([[2], [3]]);
});

test('records written from the bytes of a remote result are those that the values give', async () => {
  const server = await serve();
  onTestFinished(server.close);
  const embedded = new Session(server.instance.connect());
  const pick = (...choices) =>
    `DECODE(MOD(ABS(HASH(id, '${choices.length}')), ${choices.length + 1}), ${choices.map((choice, i) => `${i}, ${choice}`).join(', ')})`;
  const moment = `DATEADD(nanosecond, ${pick(0, 1, 1000, 999_999_999)}, DATEADD(second, (id - 3000) * 100003, '1970-01-01'::TIMESTAMP_NTZ))`;
  await embedded
    .sql(`CREATE TABLE t AS SELECT SEQ4() AS id, ${moment} AS ntz, ntz::TIMESTAMP_NTZ(3) AS coarse,
      ntz::TIMESTAMP_LTZ AS ltz, CONVERT_TIMEZONE(${pick("'Asia/Kolkata'", "'UTC'", "'America/Lima'")}, ltz) AS tz,
      ntz::DATE AS day, ntz::TIME AS clock, ${pick(0, -7, '9'.repeat(38))} AS whole,
      ${pick(0, -0.05, 0.5, -12.34, '12345678901234567890.1')}::NUMBER(30, 2) AS part,
      ${pick("'NaN'", "'-inf'", "'1e300'", "'0.1'", "'-0'", "'3'")}::FLOAT AS real, ${pick(true, false)} AS flag,
      ${pick("''", "'null'", String.raw`'a"],["\\'`, String.raw`'é😀\n\t'`, "REPEAT('x', 999)")} AS text,
      TO_BINARY(text, 'utf-8') AS bytes, {'text': text, 'n': part} AS doc FROM TABLE(GENERATOR(ROWCOUNT => 12000))`)
    .collect();
  await using remote = await connect({
    account: 'local',
    user: USER,
    password: PASSWORD,
    host: '127.0.0.1',
    port: server.port,
    protocol: 'http',
  });
  for await (const { batch } of remote.sql('SELECT * FROM t').pages()) expect(batch.wire).toBeDefined();
  const lines = async (session, settings) =>
    (await tap(session, { settings, change: { replication_key: 'id' } }))
      .replace(/"time_extracted":".*"/g, '')
      .split('\n');
  for (const settings of [{}, { use_singer_decimal: true }]) {
    const [sent, wanted] = [await lines(remote, settings), await lines(embedded, settings)];
    expect([sent.length, sent.find((line, i) => line !== wanted[i])]).toEqual([12_004, undefined]);
  }
});

test('the cells of a chunk are found however it is spaced, and no chunk that is cut short passes', () => {
  const rows = fc.array(fc.tuple(...Array(2).fill(fc.option(fc.string({ unit: fc.constantFrom(...'"\\],[ aé\n') })))), {
    minLength: 1,
  });
  const check = fc.property(rows, fc.constantFrom(0, 1), (given, indent) => {
    const chunk = JSON.stringify(given, null, indent).slice(1, -1);
    const { bytes, bounds } = findCells(chunk, given.length, 2);
    const cells = given.flat().map((_, i) => JSON.parse(bytes.toString('utf8', bounds[2 * i], bounds[2 * i + 1])));
    expect(cells).toEqual(given.flat());
    expect(findCells(chunk.trimEnd().slice(0, -1), given.length, 2)).toBeUndefined();
    expect(findCells(chunk, given.length - 1, 2)).toBeUndefined();
  });
  fc.assert(check, { seed: 3 });
});
