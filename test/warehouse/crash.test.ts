import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { Instance } from '../../src/warehouse/instance.js';
import { lines, runAll, seeded, temporaryDir } from './support.js';

const KILLS = Number(process.env.QUINZEE_KILLS ?? 3);

/** Inside the project, so that the bundle finds its packages. */
const WRITER = join(import.meta.dirname, '../../node_modules/.cache/quinzee/crash-writer.mjs');

/** Kills a writer some time after its first commit, and returns the steps of each kind that it had reported. */
async function writeUntilKilled(dir: string, first: number, milliseconds: number) {
  const child = spawn(process.execPath, [WRITER, dir, String(first)], { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  await Promise.race([once(child.stdout, 'data'), closed]);
  await sleep(milliseconds);
  child.kill('SIGKILL');
  expect(await closed).toEqual([null, 'SIGKILL']);
  return (kind: string) => [...output.matchAll(new RegExp(`^${kind} (\\d+)\n`, 'gm'))].map(([, n]) => n);
}

async function inspect(dir: string, work: (session) => Promise<void>) {
  const instance = await Instance.open({ dir });
  await work(instance.connect()).finally(() => instance.close());
}

test(
  `killed ${KILLS} times during commits and DDL, the warehouse keeps every acknowledged commit and no partial one`,
  async () => {
    const entryPoints = [join(import.meta.dirname, 'crash-writer.ts')];
    await build({ entryPoints, outfile: WRITER, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
    const dir = temporaryDir();
    await inspect(dir, (session) =>
      runAll(
        session,
        ...['debits', 'credits', 'batches'].map((name) => `CREATE TABLE ${name} (n INT)`),
        'CREATE TABLE counter AS SELECT 0::INT AS n',
        'CREATE TABLE latest AS SELECT 0 AS n FROM TABLE(GENERATOR(ROWCOUNT => 100))',
      ),
    );
    const random = seeded(9);
    for (let round = 1; round <= KILLS; round++) {
      const acknowledged = await writeUntilKilled(dir, round * 100_000, 50 + random(300));
      await inspect(dir, async (session) => {
        const debits = await lines(session, 'SELECT n FROM debits ORDER BY n');
        expect(debits).toEqual(expect.arrayContaining(acknowledged('transaction')));
        expect(await lines(session, 'SELECT n FROM credits ORDER BY n')).toEqual(debits);
        expect(await lines(session, 'SELECT n FROM counter')).toEqual([String(debits.length)]);

        expect(await lines(session, 'SELECT DISTINCT n FROM batches')).toEqual(
          expect.arrayContaining(acknowledged('insert')),
        );
        expect(await lines(session, 'SELECT n FROM batches GROUP BY n HAVING COUNT(*) <> 500')).toEqual([]);

        const latest = await lines(session, 'SELECT * FROM latest');
        const last = acknowledged('ddl').at(-1);
        expect(latest).toEqual(Array(100).fill(latest[0]));
        if (last) expect([`${last}|1`, `${Number(last) + 1}`, `${Number(last) + 1}|1`]).toContain(latest[0]);
      });
    }
  },
  30_000 + KILLS * 10_000,
);
