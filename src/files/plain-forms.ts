/** Spellings of values that DuckDB's readers convert just as Snowflake does, or else reject. */

import { type DataType, timestampType } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import { inputFormat } from '../types/temporal/input.js';
import { isAuto } from '../types/temporal/model.js';

export interface PlainForm {
  readonly pattern: string;
  /** What DuckDB reads it as. */
  readonly type: DataType;
}

const DAY = String.raw`[1-9]\d{3}-\d\d-\d\d`;
const TIME_OF_DAY = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d`;
const MICROSECOND_DIGITS = 6;

const fraction = (digits: number): string => (digits > 0 ? String.raw`(?:\.\d{1,${digits}})?` : '');

/** The usual spelling of the values of a column. */
export function plainForm(type: DataType, parameters: SessionParameters): PlainForm | undefined {
  switch (type.kind) {
    case 'number': {
      const whole = type.precision - type.scale;
      return whole > 0 ? { type, pattern: String.raw`-?\d{1,${whole}}${fraction(type.scale)}` } : undefined;
    }
    case 'float':
      return { type, pattern: String.raw`-?\d{1,30}(?:\.\d{1,30})?(?:[eE][+-]?\d\d?)?` };
    case 'boolean':
      return { type, pattern: 'true|false|TRUE|FALSE|True|False' };
    case 'date':
      return isAuto(inputFormat(type, parameters)) ? { type, pattern: DAY } : undefined;
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz': {
      const pattern = `${DAY}[ T]${TIME_OF_DAY}${fraction(Math.min(type.scale, MICROSECOND_DIGITS))}`;
      const wallClock = timestampType('timestamp_ntz', MICROSECOND_DIGITS);
      return isAuto(inputFormat(type, parameters)) ? { type: wallClock, pattern } : undefined;
    }
    default:
      return undefined;
  }
}
