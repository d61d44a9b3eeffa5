/** Runs the examples in the manual: each page's SQL blocks in order on one warehouse, and each whole program. */

import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { expect, test } from 'vitest';
import { quinzee, ROOT, scratchFolder } from './support/cli.js';

const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => ({ name, text: readFileSync(join(ROOT, name), 'utf8') }));

const blocks = (text, language) =>
  [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].filter((match) => match[1] === language).map((match) => match[2]);

const scripts = pages.map(({ name, text }) => [name, blocks(text, 'sql').join(';\n')]).filter(([, script]) => script);

const programs = pages.flatMap(({ name, text }) =>
  blocks(text, 'ts')
    .filter((code) => code.includes("from 'quinzee"))
    .map((code, i) => [name, i + 1, code]),
);

test.each(scripts)('the SQL in %s runs', { timeout: 300_000 }, async (_, input) => {
  const { status, stderr } = await quinzee(['sql'], { input, cwd: scratchFolder() });
  expect(status, stderr).toBe(0);
});

test.each(programs)('%s: program %i runs', async (_, __, code) => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/quinzee'));
  writeFileSync(join(cwd, 'example.mjs'), (await transform(code, { loader: 'ts', target: 'node20' })).code);
  await expect(promisify(execFile)(process.execPath, ['example.mjs'], { cwd })).resolves.toBeDefined();
});

test.each(pages)('the links in $name lead somewhere', ({ name, text }) => {
  for (const [, target] of text.matchAll(/\]\((?!https?:|#)([^)#]+)[^)]*\)/g)) {
    expect(() => readFileSync(join(ROOT, name, '..', target)), target).not.toThrow();
  }
});
