/** Random values of every storage type, with NULLs and the extremes. */

import fc from 'fast-check';
import * as types from '../../src/types/data-type.js';

const YEAR_1 = -62_135_596_800_000_000_000n;
const YEAR_10000 = 253_402_300_800_000_000_000n;

const number = (precision: number, scale: number) => {
  const max = 10n ** BigInt(precision) - 1n;
  return [types.numberType(precision, scale), fc.bigInt({ min: -max, max })];
};

const timestamp = (kind: types.TimestampKind, scale: number) => {
  const unit = 10n ** BigInt(9 - scale);
  const nanos = fc.bigInt({ min: YEAR_1, max: YEAR_10000 - 1n }).map((n) => n - (n % unit));
  const offset = kind === 'timestamp_tz' ? fc.integer({ min: -840, max: 840 }) : fc.constant(0);
  return [types.timestampType(kind, scale), fc.record({ nanos, offset }, { noNullPrototype: true })];
};

const vector = (element, value) => [
  { kind: 'vector', element, dimension: 3 },
  fc.array(value, { minLength: 3, maxLength: 3 }),
];

export const VALUES_BY_TYPE = [
  number(4, 1),
  number(9, 0),
  number(18, 4),
  number(38, 0),
  number(38, 37),
  [types.FLOAT, fc.double()],
  [types.BOOLEAN, fc.boolean()],
  [types.VARCHAR, fc.string({ unit: 'binary-ascii', maxLength: 80, size: 'max' })],
  [types.VARCHAR, fc.string({ unit: 'binary', maxLength: 20 })],
  [types.BINARY, fc.uint8Array({ maxLength: 30, size: 'max' }).map((bytes) => Buffer.from(bytes))],
  [types.DATE, fc.integer({ min: -719_162, max: 2_932_896 })],
  [types.TIME, fc.bigInt({ min: 0n, max: 86_399_999_999_999n })],
  timestamp('timestamp_ntz', 3),
  timestamp('timestamp_ltz', 9),
  timestamp('timestamp_tz', 9),
  vector('int', fc.integer()),
  vector('float', fc.float({ noNaN: true, noDefaultInfinity: true })),
].map(([type, value]) => ({ type, name: types.typeName(type), value: fc.option(value) }));
