/** SQL expressions, and the JavaScript value that every kind of session gives for each. */

import { PreciseDate } from '../../src/index.js';

export const VALUES = [
  ['9007199254740991', 9007199254740991],
  ['-9007199254740993', -9007199254740993n],
  ['1.50', 1.5],
  ['0.30000000000000004', 0.30000000000000004],
  ['12345678901234567890.123', '12345678901234567890.123'],
  ["'-inf'::float", Number.NEGATIVE_INFINITY],
  ["'nan'::float", Number.NaN],
  ['false', false],
  ["'é😀'", 'é😀'],
  ["X'00FF'", new Uint8Array([0, 255])],
  ["'1500-02-28'::date", new Date('1500-02-28Z')],
  ["'23:59:01'::time", '23:59:01'],
  ["'23:59:01.000000120'::time", '23:59:01.00000012'],
  ["'1969-12-31 23:59:59.999999999'::timestamp_ntz", new PreciseDate(-1n)],
  ["'1970-01-01 00:00:01 +0000'::timestamp_ltz", new PreciseDate(1_000_000_000n)],
  ["'1970-01-01 05:30:00.5 +0530'::timestamp_tz", new PreciseDate(500_000_000n, 330)],
  [`parse_json('{"a": [1, 2.5, 1e0, 12345678901234567890, null]}')`, { a: [1, 2.5, 1, 12345678901234567890n, null] }],
  ["[null, '2024-01-02'::date]", [null, '2024-01-02']],
  ["'x'::variant", 'x'],
  ['null', null],
];
