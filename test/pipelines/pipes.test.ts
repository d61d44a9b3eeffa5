import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { openAt } from './support.js';

async function openWithPipe() {
  const opened = await openAt('2027-01-04');
  const folder = scratchFolder();
  const put = (place, name, text) => {
    writeFileSync(join(folder, name), text);
    return opened.run(`PUT 'file://${join(folder, name)}' @landing/${place} AUTO_COMPRESS = FALSE OVERWRITE = TRUE`);
  };
  await opened.run('CREATE STAGE landing; CREATE TABLE t (n INT); CREATE PIPE feed AS COPY INTO t FROM @landing/in/');
  const refresh = async (options = '') => {
    const sent = await opened.run(`ALTER PIPE feed REFRESH ${options}`);
    await opened.clock.settle();
    return sent;
  };
  return { ...opened, put, refresh };
}

test('a pipe loads each path once, skips a bad file, and remembers past a TRUNCATE', async () => {
  const { run, put, refresh } = await openWithPipe();
  await put('in', 'a.csv', '1\n2\n');
  await put('in', 'bad.csv', '3\nthree\n');
  await put('out', 'other.csv', '4\n');
  expect(await refresh()).toEqual(['a.csv SENT', 'bad.csv SENT']);
  expect(await run('SELECT n FROM t ORDER BY n')).toEqual(['1', '2']);
  await run('TRUNCATE TABLE t');
  await put('in', 'a.csv', '5\n');
  expect(await refresh()).toEqual([]);
});

test('REFRESH chooses by prefix and time, and passes over files older than a week', async () => {
  const { clock, put, refresh } = await openWithPipe();
  await put('in', 'old.csv', '1\n');
  await clock.advance({ days: 8 });
  await put('in/east', 'b.csv', '2\n');
  await put('in/west', 'c.csv', '3\n');
  await clock.advance({ hours: 2 });
  await put('in/west', 'd.csv', '4\n');
  expect(await refresh(`PREFIX = 'west/' MODIFIED_AFTER = '2027-01-12T01:00:00Z'`)).toEqual(['west/d.csv SENT']);
  expect(await refresh()).toEqual(['east/b.csv SENT', 'west/c.csv SENT']);
});
