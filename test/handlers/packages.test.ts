/** Handlers that need packages or staged files: pandas, Snowpark and IMPORTS. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { DEVELOPER, eitherWay, INSTALLING, PYTHON, warehouse } from './support.js';

const PANDAS = `${PYTHON} PACKAGES = ('pandas') AS $$
import numpy, pandas
from _snowflake import vectorized`;

const procedure = (head: string, body: string, rights = 'OWNER') =>
  `CREATE OR REPLACE PROCEDURE ${head} ${PYTHON} PACKAGES = ('snowflake-snowpark-python') EXECUTE AS ${rights} AS $$${body}$$`;

test('a vectorized function gets batches no larger than it asks for', INSTALLING, async () => {
  const { run, one } = await warehouse();
  await run(
    `CREATE FUNCTION sized(x FLOAT) RETURNS INT ${PANDAS}
@vectorized(input=pandas.DataFrame, max_batch_size=100)
def f(df): return numpy.full(len(df), len(df) + df.index[0])$$`,
    `CREATE FUNCTION short(x FLOAT) RETURNS FLOAT ${PANDAS}
@vectorized(input=pandas.DataFrame)
def f(df): return df[0][1:]$$`,
    `CREATE FUNCTION lone() RETURNS INT ${PANDAS}
@vectorized(input=pandas.DataFrame)
def f(df): return pandas.Series([7])$$`,
  );
  expect(await one('SELECT SUM(lone()) FROM TABLE(GENERATOR(ROWCOUNT => 3))')).toBe('21');
  expect(
    await one('SELECT COUNT(n), MAX(n) FROM (SELECT sized(SEQ4()) n FROM TABLE(GENERATOR(ROWCOUNT => 5000)))'),
  ).toBe('5000|100');
  await expect(one('SELECT short(1)')).rejects.toThrow(
    'Expected 1 rows in the output given 1 rows in the input, but received 0',
  );
  expect(await one("SELECT COUNT(*) > 0 FROM snowflake.information_schema.packages WHERE package_name = 'numpy'")).toBe(
    'true',
  );
});

test('a table function may vectorize either of its methods', INSTALLING, async () => {
  const { run, rows } = await warehouse();
  await run(
    "CREATE TABLE t (k VARCHAR, x FLOAT) AS SELECT * FROM VALUES ('a', 3), ('b', 4), ('a', 1)",
    `CREATE FUNCTION summary(x FLOAT) RETURNS TABLE (first FLOAT, n INT) ${PANDAS}
class f:
    @vectorized(input=pandas.DataFrame)
    def end_partition(self, df): return pandas.DataFrame({'a': [df['X'][0]], 'b': [len(df)]})$$`,
    `CREATE FUNCTION running(x FLOAT) RETURNS TABLE (total FLOAT) ${PANDAS}
class f:
    @vectorized(input=pandas.DataFrame)
    def process(self, df): return df.cumsum()$$`,
  );
  const over = (name: string) =>
    rows(`SELECT * FROM t, TABLE(${name}(x) OVER (PARTITION BY k ORDER BY x)) ORDER BY k, x`);
  expect(await over('summary')).toEqual(['a|NULL|1|2', 'b|NULL|4|1']);
  expect(await over('running')).toEqual(['a|1|1', 'a|3|4', 'b|4|4']);
});

test('a package that cannot be had is named', INSTALLING, async () => {
  const { run } = await warehouse();
  const create = `CREATE FUNCTION f() RETURNS INT ${PYTHON} PACKAGES = ('pandas==0.0.0') AS 'def f(): pass'`;
  await expect(run(create)).rejects.toThrow(/Cannot install pandas==0.0.0.*No matching distribution/);
});

eitherWay(() => {
  test("a procedure's Session is its caller's, transaction and all", INSTALLING, async () => {
    const { run, one, rows } = await warehouse();
    const body = `
from snowflake.snowpark.functions import col, udf
def f(session, n):
    session.sql('INSERT INTO t VALUES (?)', params=[n]).collect()
    assert session.sql('SELECT $v').collect_nowait().result()[0][0] == 5
    assert len(session.range(200_000).collect()) == 200_000
    session.close()
    return session.table('t').select(col('n') * 2)`;
    await run('CREATE TABLE t (n INT)', procedure('p(n INT) RETURNS TABLE ()', body, 'CALLER'));
    await run('SET v = 5', 'BEGIN', 'INSERT INTO t VALUES (1)');
    expect((await rows('CALL p(2)')).sort()).toEqual(['2', '4']);
    await run('ROLLBACK');
    expect(await one('SELECT COUNT(*) FROM t')).toBe('0');
  });
});

test("a procedure has its owner's rights, fresh globals, and may call another", INSTALLING, async () => {
  const { run, connect } = await warehouse();
  const body = `
calls = []
def f(session, depth):
    calls.append(depth)
    inner = session.call('p', depth - 1) if depth else session.table('secret').collect_nowait().result()[0][0]
    return f'{session.get_current_role()} {calls} {inner}'`;
  await run(...DEVELOPER, 'CREATE TABLE secret AS SELECT 7 n', procedure('p(depth INT) RETURNS VARCHAR', body));
  await run('GRANT USAGE ON PROCEDURE p(INT) TO ROLE dev');
  const dev = connect({ user: 'DEV' });
  for (const _ of [1, 2]) expect(await dev.one('CALL p(1)')).toBe('"ACCOUNTADMIN" [1] "ACCOUNTADMIN" [0] 7');
});

test('connect() inside a procedure logs in to this warehouse, and the log says so', INSTALLING, async () => {
  const { instance, run, one } = await warehouse({ user: 'clerk', password: 'right' });
  const body = `
from snowflake.connector import connect
def f(password):
    return connect(account='acme', user='clerk', password=password).cursor().execute('SELECT %s', ['back']).fetchone()[0]`;
  await run(procedure('p(password VARCHAR) RETURNS VARCHAR', body));
  expect(await one("CALL p('right')")).toBe('back');
  expect(await one('SELECT message FROM TABLE(QUERY_LOG(LAST_QUERY_ID()))')).toContain(
    'acme came back to this warehouse',
  );
  expect(instance.services.sessions.size).toBe(1);
  await expect(one("CALL p('wrong')")).rejects.toThrow('Incorrect username or password');
});

test('Snowpark registers pickled handlers, staging their imports', INSTALLING, async () => {
  const { run, one } = await warehouse();
  const body = `
import sys
from snowflake.snowpark.types import IntegerType
def f(session):
    with open('/tmp/quinzee_sums.py', 'w') as module:
        module.write('def triple(n): return 3 * n')
    sys.path.append('/tmp')
    from quinzee_sums import triple
    udf = session.udf.register(triple, IntegerType(), [IntegerType()], imports=['/tmp/quinzee_sums.py'])
    return session.range(4, 5).select(udf('id')).first()[0]`;
  await run(procedure('p() RETURNS INT', body, 'CALLER'));
  expect(await one('CALL p()')).toBe('12');
});

test('a handler reads its imports, and staged files with its own rights', INSTALLING, async () => {
  const { connect } = await warehouse();
  const { run, one } = connect({ localFiles: true });
  const dir = scratchFolder();
  writeFileSync(join(dir, 'words.txt'), 'héllo');
  writeFileSync(
    join(dir, 'reader.py'),
    `import sys
from snowflake.snowpark.files import SnowflakeFile
def read(path):
    with SnowflakeFile.open(path, require_scoped_url=False) as file:
        return file.readall() + open(sys._xoptions['snowflake_import_directory'] + 'words.txt').read()`,
  );
  await run(
    ...DEVELOPER,
    'CREATE STAGE code',
    `PUT file://${dir}/* @code AUTO_COMPRESS = FALSE`,
    `CREATE FUNCTION f(path VARCHAR) RETURNS VARCHAR ${PYTHON.replace("'f'", "'reader.read'")}
     PACKAGES = ('snowflake-snowpark-python') IMPORTS = ('@code/reader.py', '@code/words.txt')`,
  );
  expect(await one("SELECT f('@code/words.txt')")).toBe('héllohéllo');
  await run('GRANT OWNERSHIP ON FUNCTION f(VARCHAR) TO ROLE dev', 'GRANT ROLE dev TO ROLE accountadmin');
  await expect(one("SELECT f('@code/words.txt')")).rejects.toThrow('does not exist or not authorized');

  // A scoped URL lends the caller's right to one file, to that caller's routines alone.
  await run(`CREATE FUNCTION scoped(url VARCHAR) RETURNS VARCHAR ${PYTHON} PACKAGES = ('snowflake-snowpark-python') AS $$
from snowflake.snowpark.files import SnowflakeFile
def f(url): return SnowflakeFile.open(url).read()$$`);
  await run('GRANT OWNERSHIP ON FUNCTION scoped(VARCHAR) TO ROLE dev');
  const url = await one("SELECT BUILD_SCOPED_FILE_URL(@code, 'words.txt')");
  const [words, reader] = [url, await one("SELECT BUILD_SCOPED_FILE_URL(@code, 'reader.py')")].map((text) =>
    text.split('/'),
  );
  const dev = connect({ user: 'DEV' });
  expect(await one(`SELECT scoped('${url}')`)).toBe('héllo');
  await expect(one("SELECT scoped('@code/words.txt')")).rejects.toThrow('not a scoped URL');
  await expect(one(`SELECT scoped('${reader.with(-1, words.at(-1)).join('/')}')`)).rejects.toThrow(
    'not made by this user',
  );
  await expect(dev.one(`SELECT scoped('${url}')`)).rejects.toThrow('not made by this user');
  await expect(dev.one("SELECT BUILD_SCOPED_FILE_URL(@code, 'words.txt')")).rejects.toThrow('not authorized');
});

test('PACKAGES has the versions in the index of a package that the query names', INSTALLING, async () => {
  const { rows } = await warehouse();
  const names = "'iniconfig', '--index-url=x', './iniconfig'";
  const query = `SELECT package_name FROM information_schema.packages WHERE package_name IN (${names}) AND version = '1.1.1'`;
  expect(await rows(query)).toEqual(['iniconfig']);
});
