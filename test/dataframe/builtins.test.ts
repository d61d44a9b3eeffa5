/** Keeps src/dataframe/builtins current. Run `npm test -- -u` after adding a function. */

import { afterAll, expect, test } from 'vitest';
import { FAMILIES } from '../../src/compiler/functions/registry.js';
import { SqlError } from '../../src/errors/sql-error.js';
import { Instance } from '../../src/warehouse/instance.js';

const instance = await Instance.open();
afterAll(() => instance.close());
const connection = instance.connect();

const COLUMN_TYPES = {
  number: 'number(38, 10)',
  float: 'float',
  text: 'varchar',
  boolean: 'boolean',
  binary: 'binary',
  date: 'date',
  time: 'time',
  timestamp_ntz: 'timestamp_ntz',
  variant: 'variant',
  array: 'array',
  object: 'object',
};
const columns = Object.entries(COLUMN_TYPES).map(([kind, type]) => `c_${kind} ${type}`);
await connection.execute(`create table probe (${columns.join(', ')})`);

/** Where Snowpark takes values though the parameters' types do not show it. */
const SHAPES = {
  CONCAT_WS: 'VCc*',
  CONVERT_TIMEZONE: 'VVv',
  DECODE: 'CVVv*',
  IFF: 'CVV',
  LAG: 'Cvv',
  LEAD: 'Cvv',
  OBJECT_CONSTRUCT: 'v*',
  OBJECT_CONSTRUCT_KEEP_NULL: 'v*',
};

/** Where the result depends on more than probing shows. */
const RESULTS = { DATE_PART: 'numeric', DECODE: 'any', EXTRACT: 'numeric', NVL2: 'any' };

const wrapperName = (name) =>
  name === 'TYPEOF' ? 'typeOf' : name.toLowerCase().replace(/[_$]+(.)/g, (_, letter) => letter.toUpperCase());

/** A string names a column, except for a constant, a keyword, or a further argument that is text. */
function shapeOf(name, entries) {
  const isConversion = /^((TRY_)?TO_.*|DATE|TIME)$/.test(name);
  const isValue = (param, i) =>
    param.constant || param.keyword || (i > 0 && (isConversion || param.label.startsWith('VARCHAR')));
  const required = Math.min(...entries.map(({ params }) => params.filter(({ optional }) => !optional).length));
  const letters = Array.from({ length: Math.max(...entries.map(({ params }) => params.length)) }, (_, i) => {
    const letter = entries.some(({ params }) => params[i] && isValue(params[i], i)) ? 'V' : 'C';
    return i < required ? letter : letter.toLowerCase();
  });
  const rest = entries.find((entry) => entry.rest)?.rest;
  return SHAPES[name] ?? letters.join('') + (rest ? `${rest.constant ? 'v' : 'c'}*` : '');
}

function argument(param, preferred) {
  if (param.keyword) return "'day'";
  const kinds = param.exact === 'any' ? [preferred] : param.exact.filter((kind) => kind in COLUMN_TYPES);
  const kind = kinds.includes(preferred) ? preferred : kinds[0];
  if (param.constant) return { text: "'i'", boolean: 'true' }[kind] ?? '1';
  return kind ? `c_${kind}` : 'null';
}

function resultOf({ type, nullable }) {
  if (type.kind === 'number' && type.scale === 0 && type.precision <= 18) return nullable ? 'number' : 'count';
  if (type.kind === 'date' || type.kind.startsWith('timestamp')) return 'date';
  const results = {
    number: 'numeric',
    float: 'number',
    text: 'string',
    time: 'string',
    map: 'object',
    vector: 'array',
  };
  return results[type.kind] ?? (['boolean', 'binary', 'array', 'object'].includes(type.kind) ? type.kind : 'any');
}

async function described(expression) {
  try {
    return (await connection.execute(`select ${expression} from probe`, { describeOnly: true })).columns[0];
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}

/** What the compiler says that calls with columns of each type return. */
async function returnsOf(name, entries) {
  const seen = [];
  for (const { params, rest, over } of entries) {
    const given = [...params.filter(({ optional }) => !optional), ...(rest ? [rest] : [])];
    const window = over === 'required' || over === 'ordered' ? ' over (order by c_number)' : '';
    const calls = new Set(
      Object.keys(COLUMN_TYPES).map((kind) => given.map((param) => argument(param, kind)).join(', ')),
    );
    for (const call of calls) {
      const column = await described(`${name}(${call})${window}`);
      if (column) seen.push({ result: resultOf(column), isFirst: `${call},`.startsWith(`c_${column.type.kind},`) });
    }
  }
  const results = [...new Set(seen.map(({ result }) => result))];
  if (results.length === 1) return results[0];
  if (results.length > 0 && results.every((result) => ['numeric', 'number', 'count'].includes(result)))
    return 'numeric';
  return seen.length > 0 && seen.every(({ isFirst }) => isFirst) ? 'first' : 'any';
}

const wrapped = (entries) => entries.filter(({ kind }) => kind === 'scalar' || kind === 'aggregate');
const all = wrapped(Object.values(FAMILIES).flat());
const claimed = new Set();
const families = Object.entries(FAMILIES).flatMap(([family, entries]) => {
  const names = [...new Set(wrapped(entries).flatMap((entry) => entry.names))]
    .filter((name) => /^[A-Z][\w$]*$/.test(name) && !claimed.has(wrapperName(name)) && claimed.add(wrapperName(name)))
    .sort();
  return names.length > 0 ? [{ family, names, file: family.toLowerCase().replaceAll(' ', '-') }] : [];
});

const header = (what) => `/** ${what} Generated from the function entries by \`npm test -- -u\`. */`;

test.each(families)('the wrappers of $family functions are current', async ({ family, names, file }) => {
  const lines = [];
  for (const name of names) {
    const entries = all.filter((entry) => entry.names.includes(name));
    const args = `'${name}', '${shapeOf(name, entries)}', '${RESULTS[name] ?? (await returnsOf(name, entries))}'`;
    lines.push(`export const ${wrapperName(name)} = /* @__PURE__ */ ${entries[0].kind}(${args});`);
  }
  const factories = ['aggregate', 'scalar'].filter((kind) => lines.some((line) => line.includes(`/ ${kind}(`)));
  const text = [
    `${header(`${family} functions.`)}\n// biome-ignore-all format: one line for each function`,
    `import { ${factories.join(', ')} } from '../calls.js';`,
    lines.join('\n'),
  ];
  await expect(`${text.join('\n\n')}\n`).toMatchFileSnapshot(`../../src/dataframe/builtins/${file}.ts`);
});

test('the index exports every family', async () => {
  const lines = families.map(({ file }) => `export * from './${file}.js';`).sort();
  const text = `${header('The wrappers of built-in functions.')}\n\n${lines.join('\n')}\n`;
  await expect(text).toMatchFileSnapshot('../../src/dataframe/builtins/index.ts');
});
