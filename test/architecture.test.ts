import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../src');

/** From the ground up. A folder imports only from earlier floors. */
const FLOORS = [
  ['common', 'errors'],
  ['sql', 'types'],
  ['connection'],
  ['engine'],
  ['catalog', 'dataframe'],
  ['files'],
  ['compiler', 'scripting', 'handlers', 'loader', 'singer'],
  ['warehouse', 'testing'],
  ['server', 'console'],
  ['index.ts'],
  ['cli'],
];
const CLIENT_WING = ['dataframe', 'loader', 'singer', 'console', 'testing'];
const WAREHOUSE_WING = ['engine', 'catalog', 'files', 'compiler', 'scripting', 'handlers', 'warehouse', 'server'];

const floorOf = (folder) => FLOORS.findIndex((floor) => floor.includes(folder));

const imports = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    [...readFileSync(join(root, file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, specifier]) => ({
      file,
      specifier,
      from: file.split(sep)[0],
      to: /^\..*\.js$/.test(specifier)
        ? relative(root, join(root, dirname(file), specifier.replace(/js$/, 'ts'))).split(sep)[0]
        : undefined,
    })),
  );

const offenders = (breaks) => imports.filter(breaks).map(({ file, specifier }) => `${file} imports ${specifier}`);

test('every folder has a floor', () => {
  expect(readdirSync(root).filter((folder) => floorOf(folder) < 0)).toEqual([]);
  expect(imports.filter(({ from, to }) => to && from !== to).length).toBeGreaterThan(100);
});

test('imports point down', () => {
  expect(offenders(({ from, to }) => to && from !== to && floorOf(to) >= floorOf(from))).toEqual([]);
});

test('the client wing knows nothing of the warehouse wing', () => {
  expect(offenders(({ from, to }) => CLIENT_WING.includes(from) && WAREHOUSE_WING.includes(to))).toEqual([]);
});

test('only the engine imports DuckDB', () => {
  expect(offenders(({ from, specifier }) => specifier.startsWith('@duckdb/') && from !== 'engine')).toEqual([]);
});
