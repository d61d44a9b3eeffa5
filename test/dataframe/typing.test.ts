import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const cwd = join(import.meta.dirname, 'typing');

test('types are inferred, and exactly the mistakes fail to compile', () => {
  const { stdout } = spawnSync('npx', ['tsc', '--project', cwd, '--pretty', 'false'], { cwd, encoding: 'utf8' });
  const failed = new Set(
    Array.from(stdout.matchAll(/([\w-]+\.ts)\((\d+),\d+\): error/g), ([, file, line]) => `${file}:${line}`),
  );
  const lines = readFileSync(join(cwd, 'mistakes.ts'), 'utf8').split('\n');
  const marked = lines.flatMap((line, i) => (line.includes('; // ') ? `mistakes.ts:${i + 1}` : []));
  expect([...failed], stdout).toEqual(marked);
});
