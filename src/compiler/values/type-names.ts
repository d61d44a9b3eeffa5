/** Turns a type as written, under any of its synonyms, into a DataType. */

import { invalidTypeSize, unknownType } from '../../errors/conversion.js';
import type { Span } from '../../errors/sql-error.js';
import { fail, unsupported } from '../../errors/sql-error.js';
import { intervalOutsideQuery, invalidIntervalType } from '../../errors/temporal.js';
import type { TypeName } from '../../sql/ast/expression.js';
import {
  ARRAY,
  BOOLEAN,
  binaryType,
  DATE,
  type DataType,
  DEFAULT_BINARY_LENGTH,
  DEFAULT_TEXT_LENGTH,
  FLOAT,
  INTEGER,
  type IntervalField,
  type IntervalType,
  MAX_BINARY_LENGTH,
  MAX_PRECISION,
  MAX_TEXT_LENGTH,
  type NumberType,
  numberType,
  OBJECT,
  type TimestampKind,
  textType,
  timestampType,
  VARIANT,
} from '../../types/data-type.js';
import { FIELDS, fieldsOf, intervalType, MAX_DIGITS, widestLike } from '../../types/interval.js';
import type { Environment } from '../environment.js';

type Context = Pick<Environment, 'parameters'>;
type Resolve = (written: TypeName, env: Context) => DataType;

const MAX_VECTOR_DIMENSION = 4096;

const within = (size: number, what: string, low: number, high: number, span: Span): number =>
  size >= low && size <= high ? size : fail(invalidTypeSize(what, size, low, high, span));

export const checkedNumberType = (precision: number, scale: number, span: Span): NumberType =>
  numberType(
    within(precision, 'number precision', 1, MAX_PRECISION, span),
    within(scale, 'number scale', 0, Math.min(precision, MAX_PRECISION - 1), span),
  );

const unknown = ({ name, sizes, span }: TypeName): never =>
  fail(unknownType(sizes.length > 0 ? `${name}(${sizes.join(',')})` : name, span));

const unsized =
  (type: DataType): Resolve =>
  (written) =>
    written.sizes.length > 0 ? unknown(written) : type;

const text =
  (defaultLength: number): Resolve =>
  ({ sizes: [length = defaultLength], span }) =>
    textType(within(length, 'character length', 1, MAX_TEXT_LENGTH, span));

const secondScale = ({ sizes: [scale = 9], span }: TypeName): number => within(scale, 'timestamp scale', 0, 9, span);

const timestamp =
  (kind: TimestampKind): Resolve =>
  (written) =>
    timestampType(kind, secondScale(written));

const memberType = (written: TypeName, index: number, env: Context): DataType =>
  resolveType(written.members?.[index]?.type ?? unknown(written), env);

const object: Resolve = ({ members }, env) =>
  members
    ? { kind: 'object', fields: members.map(({ name = '', type }) => ({ name, type: resolveType(type, env) })) }
    : OBJECT;

const map: Resolve = (written, env) => {
  const key = memberType(written, 0, env);
  if (key.kind !== 'text' && !(key.kind === 'number' && key.scale === 0)) unknown(written);
  return { kind: 'map', key, value: memberType(written, 1, env) };
};

const vector: Resolve = (written, env) => {
  const { kind } = memberType(written, 0, env);
  if (kind !== 'number' && kind !== 'float') unknown(written);
  const dimension = within(written.sizes[0] ?? 0, 'vector dimension', 1, MAX_VECTOR_DIMENSION, written.span);
  return { kind: 'vector', element: kind === 'number' ? 'int' : 'float', dimension };
};

const VARYING_TEXT = [
  'VARCHAR',
  'STRING',
  'TEXT',
  'VARCHAR2',
  'NVARCHAR',
  'NVARCHAR2',
  'CHAR VARYING',
  'CHARACTER VARYING',
  'NCHAR VARYING',
];

const SYNONYMS: readonly (readonly [readonly string[], Resolve])[] = [
  [
    ['NUMBER', 'DECIMAL', 'DEC', 'NUMERIC'],
    ({ sizes: [precision = MAX_PRECISION, scale = 0], span }) => checkedNumberType(precision, scale, span),
  ],
  [['INT', 'INTEGER', 'BIGINT', 'SMALLINT', 'TINYINT', 'BYTEINT'], unsized(INTEGER)],
  [['FLOAT', 'FLOAT4', 'FLOAT8', 'DOUBLE', 'DOUBLE PRECISION', 'REAL'], () => FLOAT],
  [VARYING_TEXT, text(DEFAULT_TEXT_LENGTH)],
  [['CHAR', 'CHARACTER', 'NCHAR'], text(1)],
  [
    ['BINARY', 'VARBINARY'],
    ({ sizes: [length = DEFAULT_BINARY_LENGTH], span }) =>
      binaryType(within(length, 'binary length', 1, MAX_BINARY_LENGTH, span)),
  ],
  [['BOOLEAN'], unsized(BOOLEAN)],
  [['DATE'], unsized(DATE)],
  [['TIME'], (written) => ({ kind: 'time', scale: secondScale(written) })],
  [
    ['TIMESTAMP'],
    (written, env) => resolveType({ ...written, name: env.parameters.TIMESTAMP_TYPE_MAPPING.toUpperCase() }, env),
  ],
  [['TIMESTAMP_NTZ', 'TIMESTAMPNTZ', 'TIMESTAMP WITHOUT TIME ZONE', 'DATETIME'], timestamp('timestamp_ntz')],
  [['TIMESTAMP_LTZ', 'TIMESTAMPLTZ', 'TIMESTAMP WITH LOCAL TIME ZONE'], timestamp('timestamp_ltz')],
  [['TIMESTAMP_TZ', 'TIMESTAMPTZ', 'TIMESTAMP WITH TIME ZONE'], timestamp('timestamp_tz')],
  [['VARIANT'], unsized(VARIANT)],
  [['ARRAY'], (written, env) => (written.members ? { kind: 'array', element: memberType(written, 0, env) } : ARRAY)],
  [['OBJECT'], object],
  [['MAP'], map],
  [['VECTOR'], vector],
  [
    ['DECFLOAT', 'GEOGRAPHY', 'GEOMETRY', 'FILE', 'UUID', 'PERIOD', 'IPADDRESS'],
    ({ name, span }) => fail(unsupported(`${name} data type`, span)),
  ],
];

const RESOLVERS = new Map(SYNONYMS.flatMap(([names, resolve]) => names.map((name) => [name, resolve])));

export const isIntervalName = ({ name }: TypeName): boolean => name.startsWith('INTERVAL ');

/** Only a cast may name one. */
export function resolveInterval({ name, sizes: [precision = MAX_DIGITS, scale], span }: TypeName): IntervalType {
  const [leading, last] = name.slice('INTERVAL '.length).split(' TO ') as [IntervalField, IntervalField?];
  const type = intervalType(leading, last ?? leading, precision, scale);
  const hasFields =
    !last || (fieldsOf(widestLike(type)).includes(last) && FIELDS.indexOf(last) > FIELDS.indexOf(leading));
  const hasScale = scale === undefined || (type.trailing === 'SECOND' && scale <= MAX_DIGITS);
  return hasFields && hasScale && precision >= 1 && precision <= MAX_DIGITS
    ? type
    : fail(invalidIntervalType(name, span));
}

export function resolveType(written: TypeName, env: Context): DataType {
  if (written.members?.some((member) => member.notNull))
    throw unsupported('NOT NULL in a structured type', written.span);
  if (isIntervalName(written)) throw intervalOutsideQuery(written.span);
  return (RESOLVERS.get(written.name) ?? unknown)(written, env);
}

/** The target of a cast or a routine's result, where a VARCHAR without a length has no limit rather than a column's default. */
export const resolveCastType = (written: TypeName, env: Context): DataType =>
  VARYING_TEXT.includes(written.name) && written.sizes.length === 0
    ? textType(MAX_TEXT_LENGTH)
    : resolveType(written, env);
