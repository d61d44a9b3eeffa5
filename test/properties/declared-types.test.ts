import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAMILIES, publicNames } from '../../src/compiler/functions/registry.js';
import { typeName } from '../../src/types/data-type.js';
import { decodeVariant } from '../../src/types/variant/index.js';
import { Instance } from '../../src/warehouse/instance.js';
import { attempt, SCALE, SEED } from './support.js';

/** For each kind of argument, a type with usual and extreme values. */
const SAMPLES = [
  ['number', 'NUMBER(2,0)', ['0', '1', '2', '-1', '3', '99']],
  ['number', 'NUMBER(5,2)', ['0.5', '-2.25', '999.99', '-999.99']],
  ['number', 'NUMBER(38,0)', ['7', '-4', '9223372036854775808', '9'.repeat(38)]],
  ['number', 'NUMBER(38,30)', ['0.1', '-1234.5']],
  ['float', 'FLOAT', ['0', '1.5', '-0.25', "'NaN'", "'inf'", '1e300']],
  ['text', 'VARCHAR(4)', ["''", "'a'", "'12'", "'ßİ😀'", "'a,b '", "'%('"]],
  ['text', 'VARCHAR(24)', ["'2024-02-29 23:59:59.5'", `'{"a":[1,null]}'`, "'UTC'", "'YYYY'", "'4142'"]],
  ['boolean', 'BOOLEAN', ['TRUE', 'FALSE']],
  ['binary', 'BINARY(3)', ["X''", "X'41'", "X'00FF80'"]],
  ['date', 'DATE', ["'2024-02-29'", "'0001-01-01'", "'9999-12-31'"]],
  ['time', 'TIME(3)', ["'00:00:00'", "'23:59:59.999'"]],
  ['timestamp_ntz', 'TIMESTAMP_NTZ(3)', ["'1969-12-31 23:59:59.999'", "'2024-03-10 02:30:00'"]],
  ['timestamp_ltz', 'TIMESTAMP_LTZ', ["'2024-11-03 01:30:00.123456789'"]],
  ['timestamp_tz', 'TIMESTAMP_TZ', ["'2024-12-31 23:00:00.5 +05:30'"]],
  ['variant', 'VARIANT', ['1', '2.50', "'x'", "PARSE_JSON('null')", '[1, 2]', "{'a': 1}", 'TRUE', '1e0::FLOAT']],
  ['array', 'ARRAY', ['[]', "[2, NULL, 'a', 2]", "[[1], {'a': 2}]"]],
  ['object', 'OBJECT', ['{}', "{'a': 1, 'b': [2]}"]],
  ['map', 'MAP(VARCHAR, NUMBER)', ["{'a': 1}"]],
  ['vector', 'VECTOR(FLOAT, 2)', ['[1, 2]', '[0, 0]']],
] as const;

const KEYWORDS = ["'day'", "'month'", "'week'", "'hour'", "'nanosecond'"];

/** These answer differently each time, or act on the warehouse. */
const IMPURE = /_HISTORY|^(SYSTEM\$|RANDOM|UUID_STRING|SEQ\d|CURRENT_|LOCALTIME|SYS|GETDATE|LAST_|ENCRYPT|COLLATION)/;

function argument(param) {
  if (param.keyword) return fc.constantFrom(...KEYWORDS).map((text) => ({ text, fixed: true }));
  const takes = (kinds) => SAMPLES.filter(([kind]) => kinds === 'any' || kinds.includes(kind));
  const pools = [takes(param.exact), takes(param.exact), takes(param.coerces)].filter((pool) => pool.length > 0);
  return fc
    .constantFrom(...(pools.length > 0 ? pools : [SAMPLES]))
    .chain((pool) => fc.constantFrom(...pool))
    .chain(([, type, values]) =>
      fc
        .constantFrom(...values, ...values, 'NULL')
        .map((value) => ({ text: `(${value})::${type}`, fixed: param.constant })),
    );
}

function argumentLists({ params, rest }, count: number, seed: number) {
  const all = [...params, ...(rest ? [rest, rest] : [])];
  const required = params.filter((param) => !param.optional).length;
  const lists = fc.integer({ min: required, max: all.length }).chain((n) => fc.tuple(...all.slice(0, n).map(argument)));
  return fc.sample(lists, { numRuns: count, seed });
}

function holds({ type, nullable }, value): boolean {
  if (value === null) return nullable;
  switch (type.kind) {
    case 'number':
      return typeof value === 'bigint' && (value < 0n ? -value : value) < 10n ** BigInt(type.precision);
    case 'text':
      return typeof value === 'string' && [...value].length <= type.length;
    case 'binary':
      return value instanceof Uint8Array && value.length <= type.length;
    case 'time':
      return value >= 0n && value < 86_400_000_000_000n && value % 10n ** BigInt(9 - type.scale) === 0n;
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return value.nanos % 10n ** BigInt(9 - type.scale) === 0n;
    case 'array':
      return Array.isArray(decodeVariant(value));
    case 'object':
    case 'map':
      return decodeVariant(value) instanceof Map;
    case 'variant':
      return typeof value === 'string' && decodeVariant(value) !== undefined;
    case 'vector':
      return value.length === type.dimension;
    default:
      return typeof value === (type.kind === 'boolean' ? 'boolean' : 'number');
  }
}

const shown = (value): string =>
  String(JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? `${item}` : item))).slice(0, 200);

/** The call with constants, which JavaScript folds, and with columns, which DuckDB computes. */
function statementsFor(name: string, { kind, over, modifiers }, args): string[] {
  const source = `(SELECT ${['1', ...args.map(({ text }, i) => `${text} AS c${i}`)]})`;
  const spell = (items): string => (/^\w+$/.test(name) ? `${name}(${items})` : items.join(` ${name} `));
  const [constants, columns] = [
    spell(args.map(({ text }) => text)),
    spell(args.map(({ text, fixed }, i) => (fixed ? text : `c${i}`))),
  ];
  if (kind === 'scalar') return [`SELECT ${constants}`, `SELECT ${columns} FROM ${source}`];
  if (kind === 'table') return [`SELECT * FROM TABLE(${constants})`, `SELECT f.* FROM ${source}, TABLE(${columns}) f`];
  const order = name.startsWith('PERCENTILE') && modifiers ? ' WITHIN GROUP (ORDER BY 1.5)' : '';
  const window = { ordered: ' OVER (ORDER BY 1)', required: ' OVER ()' }[over] ?? '';
  return [constants, columns].map((call) => `SELECT ${call}${order}${window} FROM ${source}, (VALUES (1), (2))`);
}

async function faultsOf(connection, statements: string[]): Promise<string[]> {
  const outcomes = [];
  for (const statement of statements) outcomes.push(await attempt(connection, statement));
  const faults = outcomes.flatMap(({ fault, columns, rows = [] }, i) => {
    const row = rows.find((values) => !values.every((value, n) => holds(columns[n], value)));
    return fault ?? (row ? `${statements[i]}\n  ${shown(row)} is no ${columns.map(({ type }) => typeName(type))}` : []);
  });
  const [folded, computed] = outcomes;
  const sameTypes = folded.rows && computed.rows && folded.columns[0].type.scale === computed.columns[0].type.scale;
  if (sameTypes && shown(folded.rows) !== shown(computed.rows)) {
    faults.push(`${statements[1]}\n  ${shown(computed.rows)} but, with constants, ${shown(folded.rows)}`);
  }
  return faults;
}

const OPERATORS = ['+', '-', '*', '/', '%', '||'];

test.each(Object.entries(FAMILIES))(
  '%s functions return values of their declared types, the same for constants as for columns',
  async (_, entries) => {
    const instance = await Instance.open();
    const connection = instance.connect();
    const faults: string[] = [];
    for (const [i, entry] of entries.entries()) {
      const name = entry.names.find((word) => OPERATORS.includes(word)) ?? publicNames(entry)[0];
      if (!name || IMPURE.test(name) || entry.kind === 'higherOrder') continue;
      for (const args of argumentLists(entry, entry.params.length > 0 ? 3 * SCALE : 1, SEED * 1000 + i)) {
        faults.push(...(await faultsOf(connection, statementsFor(name, entry, args))));
      }
    }
    await instance.close();
    expect(faults.join('\n')).toBe('');
  },
  600_000,
);
