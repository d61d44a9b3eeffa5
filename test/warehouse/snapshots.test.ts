import { expect, test } from 'vitest';
import { Warehouse } from '../../src/index.js';
import { scratchFolder } from '../support/cli.js';
import { lines, open, runAll, seeded } from './support.js';

const SNAPSHOT = 'call quinzee$snapshot()';
const RESTORE = 'call quinzee$restore()';

test('restore brings back objects, rows, history and sequences', async () => {
  const session = (await open()).connect();
  await runAll(session, 'create table t (id int autoincrement, v text)', "insert into t (v) values ('a'), ('b')");
  const { queryId } = await session.execute("update t set v = 'c' where id = 2");
  await runAll(session, 'create table gone as select 1 n', 'drop table gone', 'create role r', SNAPSHOT);
  for (let round = 0; round < 2; round++) {
    await runAll(session, "insert into t (v) values ('d')", 'delete from t where id = 1', 'undrop table gone');
    expect(await lines(session, 'select * from t order by 1')).toEqual(['2|c', '3|d']);
    await runAll(session, 'alter table t drop column v', 'drop role r', 'create table u (n int)', RESTORE);
    expect(await lines(session, 'select * from t')).toEqual(['1|a', '2|c']);
    expect(await lines(session, `select v from t before (statement => '${queryId}') order by id`)).toEqual(['a', 'b']);
    expect(
      await lines(session, "select table_name, row_count from information_schema.tables where table_schema = 'PUBLIC'"),
    ).toEqual(['T|2']);
  }
});

test('sessions stay open, lose their transactions and regain their context', async () => {
  const instance = await open();
  const [session, other] = [instance.connect(), instance.connect()];
  await runAll(session, 'create table t as select 1 n', 'create temp table mine as select 2 n', 'set x = 3', SNAPSHOT);
  await runAll(other, 'begin', 'update t set n = 9');
  const waiting = expect(instance.connect().execute('select system$wait(60)')).rejects.toThrow(/cancel/i);
  await runAll(session, 'drop table mine', 'set x = 4', 'create database d', 'use role public', RESTORE);
  await Promise.all([waiting, other.execute('commit')]);
  expect(await lines(session, 'select t.n, mine.n, $x, current_role() from t, mine')).toEqual(['1|2|3|ACCOUNTADMIN']);
  await session.close();
  await other.execute(RESTORE);
  expect([...instance.services.catalog.all()].map(({ name }) => name)).not.toContain('MINE');
});

test('restore brings back staged files, and what was loaded from them', async () => {
  const session = (await open()).connect();
  const unload = (n, path) => `copy into @s/${path} from (select ${n}) single = true overwrite = true`;
  await runAll(session, 'create stage s', 'create table t (n int)', unload(1, 'a'), 'copy into t from @s');
  await runAll(session, unload(2, 'b'), SNAPSHOT);
  for (const damage of ['remove @s/a', 'drop stage s', unload(3, 'b'), unload(4, 'c'), 'truncate t']) {
    await runAll(session, damage, RESTORE, 'copy into t from @s');
    expect(await lines(session, 'select $1 from @s order by 1')).toEqual(['1', '2']);
    expect(await lines(session, 'select n from t order by 1')).toEqual(['1', '2']);
  }
});

test('only an administrator may, and only from the top of a session', async () => {
  const instance = await open();
  const session = instance.connect();
  await expect(session.execute("call quinzee$restore('nope')")).rejects.toThrow("Snapshot 'nope' does not exist");
  await expect(session.execute('call quinzee$snapshot(null)')).rejects.toThrow('takes the name of a snapshot');
  await runAll(session, 'create user u', SNAPSHOT);
  await expect(instance.connect({ user: 'U' }).execute(RESTORE)).rejects.toThrow('holds ACCOUNTADMIN');
  await expect(session.execute(`begin ${RESTORE}; end`)).rejects.toThrow('cannot be called from a procedure');
});

test.each([1, 2, 3, 4])('any snapshot can be restored after any work (seed %i)', async (seed) => {
  const random = seeded(seed);
  const options = { dir: seed % 2 ? scratchFolder() : undefined };
  const instance = await open(options);
  const session = instance.connect();
  const dump = async (reader) => {
    const names = await lines(reader, "select table_name from information_schema.tables where table_schema = 'PUBLIC'");
    const tables = names.sort().map(async (name) => [name, await lines(reader, `select * from ${name} order by all`)]);
    return [await Promise.all(tables), await lines(reader, 'select next_value from information_schema.sequences')];
  };
  const table = () => `t${random(3)}`;
  const work = [
    () => `create or replace table ${table()} as select s.nextval n`,
    () => `insert into ${table()} (n) select s.nextval`,
    () => `update ${table()} set n = n * 2`,
    () => `delete from ${table()} where n % 3 = 0`,
    () => `alter table ${table()} add column c${random(9)} int default 7`,
    () => `alter table ${table()} swap with ${table()}`,
    () => `drop table ${table()}`,
    () => `undrop table ${table()}`,
  ];
  await runAll(session, 'create sequence s', ...[0, 1, 2].map((i) => `create table t${i} (n int)`));
  const states = [];
  let restored = 0;
  for (let step = 0; step < 25; step++) {
    for (let i = random(6); i > 0; i--) {
      await session.execute(work[random(work.length)]()).catch((error) => expect(error.sqlState).not.toBe('XX000'));
    }
    if (step % 3 === 0) {
      await session.execute(`call quinzee$snapshot('${states.length}')`);
      states.push(await dump(session));
    }
    restored = random(states.length);
    await session.execute(`call quinzee$restore('${restored}')`);
    expect(await dump(session)).toEqual(states[restored]);
  }
  if (!options.dir) return;
  await instance.close();
  expect(await dump((await open(options)).connect())).toEqual(states[restored]);
});

test('the library restores the latest snapshot, or a given one', async () => {
  await using warehouse = await Warehouse.open();
  await using stranger = await Warehouse.open();
  const session = warehouse.session();
  await expect(warehouse.restore()).rejects.toThrow('needs a snapshot');
  const empty = await warehouse.snapshot();
  await session.sql('create table t as select 1 n').collect();
  await warehouse.snapshot();
  await session.sql('truncate t').collect();
  await warehouse.restore();
  expect(await session.sql('select * from t').collect()).toEqual([{ N: 1 }]);
  await warehouse.restore(empty);
  await expect(session.sql('select * from t').collect()).rejects.toThrow('does not exist');
  await expect(stranger.restore(empty)).rejects.toThrow('of this warehouse');
  await empty.discard();
  await expect(warehouse.restore(empty)).rejects.toThrow('discarded');
});
