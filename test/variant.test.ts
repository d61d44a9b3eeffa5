/** Documents survive storage exactly, and the SQL that runs over rows agrees with the JavaScript that folds constants. */

import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eachRow } from '../src/connection/rows.js';
import { SqlError } from '../src/errors/sql-error.js';
import { BINARY, DATE, numberType, TIME, TIMESTAMP_LTZ, TIMESTAMP_NTZ, TIMESTAMP_TZ } from '../src/types/data-type.js';
import { DEFAULT_PARAMETERS } from '../src/types/parameters.js';
import { decodeVariant, encodeVariant, formatVariant, parseJson } from '../src/types/variant/index.js';
import { equalityText, orderText } from '../src/types/variant/keys.js';
import { isStoredForm } from '../src/types/variant/stored-form.js';
import { compareText } from '../src/types/variant/tree.js';
import { Instance } from '../src/warehouse/instance.js';

const seed = 20270104;

const awkward = fc.constantFrom(...'ab0*$@"\\/~.,:[{é😀\uffff\x7f\0\x1f\n', '\x7fd1', '\x7fu');
const texts = fc.string({ unit: awkward, maxLength: 3 });
const digits = (most) => fc.string({ unit: fc.constantFrom(...'001259'), minLength: 1, maxLength: most });
const sign = fc.constantFrom('', '-');

const numberTexts = fc.oneof(
  fc.constantFrom(
    '0',
    '1',
    '1.0',
    '1e0',
    '2',
    '2.5',
    '-0.0',
    '0.00',
    '-120.00',
    '"1.0"',
    '0.000001',
    '0.0000001',
    '9007199254740993',
    'NaN',
  ),
  fc.tuple(sign, digits(40)).map((parts) => parts.join('')),
  fc.tuple(sign, digits(11), fc.constant('.'), digits(14)).map((parts) => parts.join('')),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value.toExponential()),
);

const quoted = texts.map((text) => JSON.stringify(text));
const keys = fc.oneof(fc.constantFrom('"a"', '"b"', '"\\u0061"'), quoted);

/** JSON text, with the holes, stray commas and repeated keys that the quick path must notice. */
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(numberTexts, quoted, fc.constantFrom('true', 'false', 'null', '"12"', '"2024-02-29"', '"\\u007Fu"')),
    fc
      .array(fc.oneof({ arbitrary: tie('json'), weight: 9 }, fc.constant('')), { maxLength: 4 })
      .map((items) => `[${items.join(', ')}]`),
    fc.array(fc.tuple(keys, tie('json')), { maxLength: 3 }).map((pairs) => `{${pairs.map((pair) => pair.join(':'))}}`),
  ),
}));

const nanos = fc.bigInt(-(10n ** 19n), 10n ** 20n);
const typedScalars = fc.oneof(
  fc.record({
    type: fc.integer({ min: 1, max: 37 }).map((scale) => numberType(38, scale)),
    value: fc.bigInt(-(10n ** 37n), 10n ** 37n),
  }),
  fc.record({ type: fc.constant(BINARY), value: fc.uint8Array({ maxLength: 4 }) }),
  fc.record({ type: fc.constant(DATE), value: fc.integer({ min: -99999, max: 99999 }) }),
  fc.record({ type: fc.constant(TIME), value: fc.bigInt(0n, 86_399_999_999_999n) }),
  fc.record({
    type: fc.constantFrom(TIMESTAMP_NTZ, TIMESTAMP_LTZ),
    value: fc.record({ nanos, offset: fc.constant(0) }),
  }),
  fc.record({
    type: fc.constant(TIMESTAMP_TZ),
    value: fc.record({ nanos, offset: fc.integer({ min: -720, max: 720 }) }),
  }),
);

const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      texts,
      fc.double(),
      fc.bigInt(-(10n ** 37n), 10n ** 37n),
      fc.constantFrom(true, false, null, 1n, 1),
      typedScalars,
    ),
    fc.array(fc.option(tie('tree'), { nil: undefined }), { maxLength: 3 }),
    fc.array(fc.tuple(texts, tie('tree')), { maxLength: 3 }).map((pairs) => new Map(pairs)),
  ),
}));

test('the stored format stays as it is', () => {
  const instant = { nanos: -1n, offset: 0 };
  const scalars = [
    [undefined, '"~u"'],
    ['\x7fu', '"~s~u"'],
    ['é"\x1f\n', '"é\\"\\u001F\\n"'],
    [10n ** 37n, `1${'0'.repeat(37)}`],
    [{ type: numberType(5, 2), value: -150n }, '-1.5'],
    [{ type: numberType(5, 2), value: 300n }, '"~n3"'],
    [{ type: numberType(9, 7), value: 1n }, '"~n0.0000001"'],
    [1e-7, '"~f1e-07"'],
    [2, '"~f2.0"'],
    [{ type: BINARY, value: Uint8Array.of(171) }, '"~bAB"'],
    [{ type: DATE, value: -1 }, '"~d-1"'],
    [{ type: TIME, value: 5n }, '"~t5"'],
    [{ type: TIMESTAMP_NTZ, value: instant }, '"~N-1"'],
    [{ type: TIMESTAMP_LTZ, value: instant }, '"~L-1"'],
    [{ type: TIMESTAMP_TZ, value: { ...instant, offset: -90 } }, '"~Z-1,-90"'],
    [parseJson('{"😀": 1, "\uffff": null, "a": true}'), '{"a":true,"\uffff":null,"😀":1}'],
  ];
  for (const [variant, stored] of scalars) expect(encodeVariant([variant]).replaceAll('\x7f', '~')).toBe(`[${stored}]`);
});

test('stored text is valid JSON that decodes to an equal value and encodes back to itself', () => {
  const property = fc.property(tree, (variant) => {
    const stored = encodeVariant(variant);
    expect(() => JSON.parse(stored)).not.toThrow();
    expect(encodeVariant(decodeVariant(stored))).toBe(stored);
    expect(orderText(decodeVariant(stored))).toBe(orderText(variant));
  });
  fc.assert(property, { seed, numRuns: 1000 });
});

test('two values have the same equality key exactly when they have the same order key', () => {
  const variants = fc.sample(tree, { seed, numRuns: 2000 });
  const pairs = new Set(variants.map((variant) => `${equalityText(variant)} ${orderText(variant)}`));
  expect(new Set(variants.map(equalityText)).size).toBe(pairs.size);
  expect(new Set(variants.map(orderText)).size).toBe(pairs.size);
});

test('exact numbers sort by value', () => {
  const unscaled = fc.oneof(fc.bigInt(-(10n ** 37n), 10n ** 37n), fc.bigInt(10n ** 30n, 10n ** 30n + 9n));
  const key = (value) => orderText({ type: numberType(38, 20), value });
  const property = fc.property(unscaled, unscaled, (a, b) => {
    expect(Math.sign(compareText(key(a), key(b)))).toBe(Math.sign(Number(a - b)));
  });
  fc.assert(property, { seed, numRuns: 1000 });
});

test('indented output is laid out as JSON.stringify lays it out', () => {
  const { plain } = fc.letrec((tie) => ({
    plain: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.integer(), fc.string()),
      fc.array(tie('plain'), { maxLength: 3 }),
      fc.record({ a: tie('plain'), 'b:,': tie('plain') }, { requiredKeys: [] }),
    ),
  }));
  const property = fc.property(plain, (value) => {
    const stored = encodeVariant(parseJson(JSON.stringify(value)));
    expect(formatVariant(stored, DEFAULT_PARAMETERS)).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(property, { seed });
});

let instance: Instance;
let connection: ReturnType<Instance['connect']>;

const literal = (text: string) => `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''").replaceAll('\0', '\\0')}'`;

async function column(statement: string) {
  const { rows } = await connection.execute(statement);
  return [...eachRow(rows)].map(([value]) => value);
}

const sources = fc.sample(fc.tuple(json, json, texts, fc.integer({ min: -4, max: 4 })), { seed, numRuns: 250 });
const inputs = sources.map(([j, other, s, i]) => ({
  j: literal(j),
  v: `TRY_PARSE_JSON(${literal(j)})`,
  w: `TRY_PARSE_JSON(${literal(other)})`,
  s: literal(s),
  i: `(${i})`,
}));

beforeAll(async () => {
  instance = await Instance.open();
  connection = instance.connect();
  await connection.execute('CREATE TABLE t (id INT, j VARCHAR, v VARIANT, w VARIANT, s VARCHAR, i INT)');
  const rows = inputs.map((input, id) => `(${id}, ${Object.values(input)})`);
  await connection.execute(`INSERT INTO t SELECT * FROM VALUES ${rows}`);
});

afterAll(() => instance.close());

test.each([
  'TRY_PARSE_JSON(#j)',
  'TO_JSON(#v)',
  '#v::VARCHAR',
  '#v:a::VARCHAR',
  '#v[1]::VARCHAR',
  '#v[0]:b',
  '#v[#s]',
  '#v[ABS(#i)]',
  'TYPEOF(#v)',
  'AS_DOUBLE(#v)',
  'AS_DECIMAL(IFF(ABS(AS_DOUBLE(#v)) < 1e20, #v, NULL), 38, 7)::VARIANT',
  'AS_DOUBLE(#v)::VARIANT',
  'AS_VARCHAR(#v)',
  'IS_INTEGER(#v)',
  '#v::ARRAY',
  '[#v, #s, #i]',
  "{'b': #v, 'a': #w, '\"': #s}",
  'OBJECT_KEYS(AS_OBJECT(#v))',
  'SPLIT(#j || #s || #s, #s)',
  'ARRAY_APPEND(#v, #w)',
  'ARRAY_PREPEND(#v, #w)',
  'ARRAY_CAT(#v::ARRAY, AS_ARRAY(#w)::VARIANT)',
  'ARRAY_DISTINCT(ARRAY_APPEND(#v, #v[0]))',
  "OBJECT_INSERT(AS_OBJECT(#v), 'b', #w, TRUE)",
  "OBJECT_INSERT(AS_OBJECT(#v), '\"new', #w)",
  "OBJECT_DELETE(AS_OBJECT(#v), 'a', '.')",
  "OBJECT_PICK(AS_OBJECT(#v), 'b', 'a')",
  'ARRAY_SLICE(#v, #i, 3)',
  'ARRAY_SLICE(#v, -3, #i)',
  'ARRAY_COMPACT(#v)',
  'ARRAY_REVERSE(#v)',
  'ARRAY_SIZE(#v)',
  'ARRAY_CONTAINS(#v[1], #v)',
  'ARRAY_POSITION(#w, ARRAY_APPEND(#v, #w))',
  'ARRAYS_OVERLAP(#v, #w)',
  'ARRAY_TO_STRING(ARRAY_COMPACT(#v), #s)',
  '#v < #w',
  '[#v] = [#w]',
])('%s is the same over rows as over constants', async (template) => {
  const overRows = await column(`SELECT ${template.replaceAll('#', '')} FROM t ORDER BY id`);
  const constants = inputs.map((input) => template.replace(/#(\w)/g, (_, name) => input[name]));
  const { rows } = await connection.execute(`SELECT ${constants}`);
  expect(overRows).toEqual([...eachRow(rows)][0]);
  expect(new Set(overRows).size).toBeGreaterThan(1);
});

test('rows sort as ARRAY_SORT sorts them', async () => {
  const [sorted] = await column('SELECT ARRAY_AGG(v) WITHIN GROUP (ORDER BY v) = ARRAY_SORT(ARRAY_AGG(v)) FROM t');
  expect(sorted).toBe(true);
});

test('a recursive FLATTEN starts with the rows of a plain one', async () => {
  const rows = (options: string, filter: string) =>
    column(`SELECT [id, key, path, index, value, this] FROM t, LATERAL FLATTEN(v${options}) ${filter} ORDER BY 1`);
  expect(await rows(', RECURSIVE => TRUE', 'WHERE this = v')).toEqual(await rows('', ''));
});

test('any text either parses or fails with a JSON error', () => {
  const fragments = fc.constantFrom(...'{}[],:"\'\\ \n-+.e1x', 'null', '\\u12');
  const property = fc.property(fc.string({ unit: fragments }), (text) => {
    try {
      encodeVariant(parseJson(text));
    } catch (error) {
      expect(error).toBeInstanceOf(SqlError);
    }
  });
  fc.assert(property, { seed, numRuns: 3000 });
});

test('text that is taken to be in the stored form is exactly what parsing it would store', () => {
  let recognised = 0;
  const edits = fc.tuple(fc.nat(), fc.constantFrom('', ...'"{}[],:.-01e é'), fc.nat(1));
  const property = fc.property(json, fc.option(edits, { freq: 2 }), (whole, edit) => {
    const compact = whole.replaceAll(', ', ',');
    const at = edit ? edit[0] % (compact.length + 1) : 0;
    const text = edit ? compact.slice(0, at) + edit[1] + compact.slice(at + edit[2]) : compact;
    // The neighbouring values must not count.
    const bytes = Buffer.from(`1${text}"]}`);
    if (!isStoredForm(bytes, 1, bytes.length - 3)) return;
    recognised++;
    const read = bytes.toString('utf8', 1, bytes.length - 3);
    expect([encodeVariant(parseJson(read)), encodeVariant(decodeVariant(read))]).toEqual([read, read]);
  });
  fc.assert(property, { seed, numRuns: 20_000 });
  expect(recognised).toBeGreaterThan(1000);
});
