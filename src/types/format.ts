/** Any value as the text that a session shows for it. */

import { binaryFormat, encodeBinary } from './binary.js';
import type { DataType } from './data-type.js';
import { formatDecimal } from './decimal.js';
import { formatFloat } from './float.js';
import { formatInterval } from './interval.js';
import type { SessionParameters } from './parameters.js';
import { formatTemporal } from './temporal/index.js';
import type { Value } from './value.js';
import { formatVariant } from './variant/index.js';

/** A FLOAT is rounded as a cast to VARCHAR rounds it, so this is no way to carry one exactly. */
export function formatValue(value: Value, type: DataType, parameters: SessionParameters): string {
  if (value === null) return 'NULL';
  switch (type.kind) {
    case 'number':
      return formatDecimal(value as bigint, type.scale);
    case 'float':
      return formatFloat(value as number);
    case 'binary':
      return encodeBinary(value as Uint8Array, binaryFormat(parameters.BINARY_OUTPUT_FORMAT) ?? 'HEX') ?? '';
    case 'date':
    case 'time':
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return formatTemporal(value, type, parameters);
    case 'interval':
      return formatInterval(value as bigint, type);
    case 'variant':
    case 'array':
    case 'object':
    case 'map':
      return formatVariant(value as string, parameters, type);
    case 'vector': {
      const decimals = type.element === 'float' ? 6 : 0;
      return `[${(value as readonly number[]).map((element) => element.toFixed(decimals)).join(',')}]`;
    }
    case 'boolean':
    case 'text':
    case 'null':
      return String(value);
  }
}
