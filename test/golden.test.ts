import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from './support/golden.js';

const root = join(import.meta.dirname, 'sql');
const scripts = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.golden'));

test.each(scripts)('%s', async (name) => {
  const path = join(root, name);
  await expect(await replay(readFileSync(path, 'utf8'))).toMatchFileSnapshot(path);
});
