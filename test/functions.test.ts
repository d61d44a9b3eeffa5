import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FAMILIES, publicNames } from '../src/compiler/functions/registry.js';

function signature({ kind, params, rest }) {
  const labels = params.map(({ name, label, optional }) => {
    const text = name ? `${name} => ${label}` : label;
    return optional ? `[${text}]` : text;
  });
  return `(${[...labels, ...(rest ? [`${rest.label}...`] : []), ...(kind === 'higherOrder' ? ['lambda'] : [])].join(', ')})`;
}

function familySection([family, entries]) {
  const byName = new Map();
  for (const entry of entries) {
    for (const name of publicNames(entry)) byName.set(name, [...(byName.get(name) ?? []), entry]);
  }
  const rows = [...byName.keys()].sort().map((name) => {
    const overloads = byName.get(name);
    const signatures = [...new Set(overloads.map(signature))].map((text) => `\`${text.replaceAll('|', '\\|')}\``);
    const kind = { higherOrder: 'scalar' }[overloads[0].kind] ?? overloads[0].kind;
    return `| \`${name}\` | ${overloads[0].over === 'required' || overloads[0].over === 'ordered' ? 'window' : kind} | ${signatures.join('<br>')} |`;
  });
  return [`## ${family}`, '', '| Function | Kind | Arguments |', '|---|---|---|', ...rows].join('\n');
}

test('every built-in function is called by a golden script', () => {
  const root = join(import.meta.dirname, 'sql');
  const scripts = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.golden'));
  const statements = scripts.flatMap(
    (name) => readFileSync(join(root, name), 'utf8').match(/^> .*(?:\n {2}.*)*/gm) ?? [],
  );
  const called = new Set(statements.flatMap((text) => text.toUpperCase().match(/[A-Z][\w$]*(?= ?\()/g) ?? []));
  const names = new Set(Object.values(FAMILIES).flat().flatMap(publicNames));
  expect([...names].filter((name) => !called.has(name))).toEqual([]);
});

test('docs/functions.md lists every entry', async () => {
  const page = [
    '# Functions',
    'Generated from the function entries by `npm test -- -u`. Each behaves as Snowflake documents it, but for the\n[known differences](compatibility.md). Brackets mark optional arguments. `GENERATOR`, `RESULT_SCAN`, `GETNEXTVAL`,\n`TO_QUERY`, `GROUPING`, `GROUPING_ID` and `SYS_CONNECT_BY_PATH` are part of the query language and are not listed.',
    ...Object.entries(FAMILIES).map(familySection),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../docs/functions.md');
});
