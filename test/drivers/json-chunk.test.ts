/** A chunk that is written from buffers holds exactly the rows that a reply would. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from '../../src/connection/rows.js';
import { jsonRows } from '../../src/server/results/json.js';
import { jsonChunk } from '../../src/server/results/json-chunk.js';
import { numberType, TIMESTAMP_NTZ } from '../../src/types/data-type.js';
import { DEFAULT_PARAMETERS } from '../../src/types/parameters.js';
import { VALUES_BY_TYPE } from '../support/arbitrary-values.js';

// Values near each power of ten, and on both sides of what a double holds.
const nearPowers = fc
  .tuple(fc.constantFrom(1n, -1n, 4n), fc.bigInt(0n, 16n), fc.bigInt(-2n, 2n))
  .map(([factor, exponent, step]) => factor * 10n ** exponent + step);
const exact = fc.oneof(nearPowers, fc.bigInt(-(2n ** 52n) - 2n, 2n ** 52n + 2n));
const CASES = [
  ...VALUES_BY_TYPE,
  ...[0, 2, 9, 10, 37].map((scale) => ({
    name: `small, of scale ${scale}`,
    type: numberType(38, scale),
    value: exact,
  })),
  { name: 'recent', type: TIMESTAMP_NTZ, value: fc.bigInt(0n, 2n ** 61n).map((nanos) => ({ nanos, offset: 0 })) },
];

test.each(CASES)('$name', ({ type, value }) => {
  const result = { columns: [{ type }, { type }], parameters: DEFAULT_PARAMETERS };
  const rows = fc.array(fc.tuple(value, fc.option(value)), { minLength: 1, maxLength: 3 });
  const property = fc.property(rows, rows, (...parts) => {
    const batches = parts.flatMap((part) => rowsOf(part, 2).batches);
    const wanted = batches.flatMap((batch) => jsonRows(result, batch));
    expect(`[${Buffer.concat(jsonChunk(result, batches))}]`).toBe(JSON.stringify(wanted));
  });
  fc.assert(property, { seed: 11, numRuns: 150 });
});
