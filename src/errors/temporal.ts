/** Errors of dates, times and timestamps. */

import { compilationError, type Span, SqlError, unsupported } from './sql-error.js';

export type TemporalFamily = 'date' | 'time' | 'timestamp';

const FAMILIES = {
  date: { label: 'Date', unrecognized: '100040', mismatched: '100097' },
  time: { label: 'Time', unrecognized: '100108', mismatched: '100109' },
  timestamp: { label: 'Timestamp', unrecognized: '100035', mismatched: '100096' },
};

export const temporalNotRecognized = (family: TemporalFamily, text: string): SqlError =>
  new SqlError({
    code: FAMILIES[family].unrecognized,
    sqlState: '22007',
    message: `${FAMILIES[family].label} '${text}' is not recognized`,
  });

export const formatMismatch = (family: TemporalFamily, text: string, format: string): SqlError =>
  new SqlError({
    code: FAMILIES[family].mismatched,
    sqlState: '22007',
    message: `Can't parse '${text}' as ${family} with format '${format}'`,
  });

export const intervalNotRecognized = (text: string, type: string): SqlError =>
  new SqlError({ code: '100035', sqlState: '22007', message: `Interval '${text}' is invalid for type ${type}` });

export const intervalOutOfRange = (type: string): SqlError =>
  new SqlError({ code: '100046', sqlState: '22003', message: `Interval out of representable range, type: ${type}` });

export const numberAsInterval = (type: string, span: Span): SqlError =>
  compilationError('001007', '22023', `Numeric value cannot be cast to Interval type ${type}`, span);

export const invalidIntervalType = (name: string, span: Span): SqlError =>
  compilationError('002040', '42601', `Invalid specification for type INTERVAL: ${name}`, span);

export const intervalOutsideQuery = (span?: Span): SqlError =>
  unsupported('INTERVAL data type in a result, column or variable; cast the value to VARCHAR or NUMBER', span);

export const unknownTimeZone = (name: string): SqlError =>
  new SqlError({ code: '100098', sqlState: '22023', message: `Unknown timezone: '${name}'` });

export const unknownDayOfWeek = (name: string): SqlError =>
  new SqlError({ code: '100128', sqlState: '22007', message: `Day of week '${name}' is not recognized` });

export const temporalOutOfRange = (): SqlError =>
  new SqlError({ code: '100046', sqlState: '22003', message: 'Number out of representable range: date or timestamp' });

/** `part` comes quoted where Snowflake echoes it as written, and bare where it gives the canonical name. */
export const invalidDatePart = (part: string, functionName: string, span: Span, type?: string): SqlError =>
  new SqlError({
    code: '002151',
    sqlState: '22023',
    message: `SQL compilation error: [${part}] is not a valid date/time component for function ${functionName}${
      type ? ` and type ${type}` : ''
    }.`,
    span,
  });

export const invalidTemporalArgument = (value: string, parameter: string, span: Span): SqlError =>
  compilationError('001008', '22023', `invalid value [${value}] for parameter '${parameter}'`, span);

export const invalidConversionCall = (call: string, conversion: string, span: Span): SqlError =>
  compilationError('001007', '22023', `invalid type [${call}] for parameter '${conversion}'`, span);

export const unsupportedTemporalType = (functionName: string, type: string, span: Span): SqlError =>
  compilationError('002016', '22000', `Function ${functionName} does not support ${type} argument type`, span);

export const invalidInterval = (text: string, span: Span): SqlError => invalidTemporalArgument(text, 'INTERVAL', span);
