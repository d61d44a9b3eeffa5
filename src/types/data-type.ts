/** Snowflake's data types, as the binder reasons about them and as users see them named. */

export interface NumberType {
  readonly kind: 'number';
  readonly precision: number;
  readonly scale: number;
}

export interface TextType {
  readonly kind: 'text';
  readonly length: number;
  /** A lower-case specification such as `en-ci`. */
  readonly collation?: string;
}

export type TimestampKind = 'timestamp_ntz' | 'timestamp_ltz' | 'timestamp_tz';

export interface TimestampType {
  readonly kind: TimestampKind;
  /** Digits of a second, 0 to 9. */
  readonly scale: number;
}

export type IntervalField = 'YEAR' | 'MONTH' | 'DAY' | 'HOUR' | 'MINUTE' | 'SECOND';

export interface IntervalType {
  readonly kind: 'interval';
  readonly leading: IntervalField;
  readonly trailing: IntervalField;
  /** Digits of the leading field, and of a second. */
  readonly precision: number;
  readonly scale: number;
}

export interface Field {
  readonly name: string;
  readonly type: DataType;
}

export type DataType =
  | NumberType
  | TextType
  | TimestampType
  | IntervalType
  | { readonly kind: 'float' }
  | { readonly kind: 'boolean' }
  | { readonly kind: 'binary'; readonly length: number }
  | { readonly kind: 'date' }
  | { readonly kind: 'time'; readonly scale: number }
  | { readonly kind: 'variant' }
  /** `element` and `fields` are present on structured types only. */
  | { readonly kind: 'array'; readonly element?: DataType }
  | { readonly kind: 'object'; readonly fields?: readonly Field[] }
  | { readonly kind: 'map'; readonly key: DataType; readonly value: DataType }
  | { readonly kind: 'vector'; readonly element: 'int' | 'float'; readonly dimension: number }
  /** The bare NULL literal, which takes whatever type its context asks for. */
  | { readonly kind: 'null' };

export type TypeKind = DataType['kind'];

export const MAX_PRECISION = 38;
export const DEFAULT_TEXT_LENGTH = 16_777_216;
export const MAX_TEXT_LENGTH = 134_217_728;
export const DEFAULT_BINARY_LENGTH = 8_388_608;
export const MAX_BINARY_LENGTH = 67_108_864;

export const numberType = (precision: number, scale = 0): NumberType => ({
  kind: 'number',
  precision: Math.min(precision, MAX_PRECISION),
  scale,
});

export const textType = (length: number, collation?: string): TextType => ({
  kind: 'text',
  length: Math.min(length, MAX_TEXT_LENGTH),
  ...(collation ? { collation } : {}),
});

export const binaryType = (length: number): DataType => ({
  kind: 'binary',
  length: Math.min(length, MAX_BINARY_LENGTH),
});

export const timestampType = (kind: TimestampKind, scale = 9): TimestampType => ({ kind, scale });

export const INTEGER = numberType(MAX_PRECISION);
export const FLOAT: DataType = { kind: 'float' };
export const BOOLEAN: DataType = { kind: 'boolean' };
export const VARCHAR = textType(DEFAULT_TEXT_LENGTH);
export const BINARY = binaryType(DEFAULT_BINARY_LENGTH);
export const DATE: DataType = { kind: 'date' };
export const TIME: DataType = { kind: 'time', scale: 9 };
export const TIMESTAMP_NTZ = timestampType('timestamp_ntz');
export const TIMESTAMP_LTZ = timestampType('timestamp_ltz');
export const TIMESTAMP_TZ = timestampType('timestamp_tz');
export const VARIANT: DataType = { kind: 'variant' };
export const ARRAY: DataType = { kind: 'array' };
export const OBJECT: DataType = { kind: 'object' };
export const NULL_TYPE: DataType = { kind: 'null' };

export const TIMESTAMP_KINDS: readonly TypeKind[] = ['timestamp_ntz', 'timestamp_ltz', 'timestamp_tz'];

export const isTimestamp = (type: DataType): type is TimestampType => TIMESTAMP_KINDS.includes(type.kind);

export const isNumeric = (type: DataType): boolean => type.kind === 'number' || type.kind === 'float';

/** Whether values of the type are stored as VARIANT documents. */
export const isSemiStructured = ({ kind }: DataType): boolean =>
  kind === 'variant' || kind === 'array' || kind === 'object' || kind === 'map';

export const isYearMonth = ({ leading }: Pick<IntervalType, 'leading'>): boolean =>
  leading === 'YEAR' || leading === 'MONTH';

function intervalName({ leading, trailing, precision, scale }: IntervalType): string {
  if (leading === 'SECOND') return `INTERVAL SECOND(${precision},${scale})`;
  const end = trailing === 'SECOND' ? ` TO SECOND(${scale})` : ` TO ${trailing}`;
  return `INTERVAL ${leading}(${precision})${trailing === leading ? '' : end}`;
}

/** The type as DESCRIBE and error messages write it, such as `NUMBER(38,0)`. */
export function typeName(type: DataType): string {
  switch (type.kind) {
    case 'number':
      return `NUMBER(${type.precision},${type.scale})`;
    case 'text':
      return `VARCHAR(${type.length})`;
    case 'binary':
      return `BINARY(${type.length})`;
    case 'time':
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return `${type.kind.toUpperCase()}(${type.scale})`;
    case 'interval':
      return intervalName(type);
    case 'array':
      return type.element ? `ARRAY(${typeName(type.element)})` : 'ARRAY';
    case 'object':
      return type.fields
        ? `OBJECT(${type.fields.map((field) => `${field.name} ${typeName(field.type)}`).join(', ')})`
        : 'OBJECT';
    case 'map':
      return `MAP(${typeName(type.key)}, ${typeName(type.value)})`;
    case 'vector':
      return `VECTOR(${type.element.toUpperCase()}, ${type.dimension})`;
    default:
      return type.kind.toUpperCase();
  }
}

/** As `typeName`, but a VARCHAR without a limit shows no length. */
export const shortTypeName = (type: DataType): string =>
  type.kind === 'text' && type.length === MAX_TEXT_LENGTH ? 'VARCHAR' : typeName(type);

/** The type without its length, precision or members, as signatures write it. */
export const baseTypeName = (type: DataType): string => (type.kind === 'text' ? 'VARCHAR' : type.kind.toUpperCase());

const LOGICAL_NAMES: Partial<Record<TypeKind, string>> = { number: 'FIXED', float: 'REAL' };

/** Snowflake's own name for the kind, as in the errors of VARIANT casts. */
export const logicalTypeName = ({ kind }: DataType): string => LOGICAL_NAMES[kind] ?? kind.toUpperCase();

const collationOf = (type: DataType): string | undefined => (type.kind === 'text' ? type.collation : undefined);

export const sameType = (a: DataType, b: DataType): boolean =>
  a === b || (a.kind === b.kind && typeName(a) === typeName(b) && collationOf(a) === collationOf(b));

export const isTemporal = (type: DataType): boolean =>
  type.kind === 'date' || type.kind === 'time' || isTimestamp(type);

export const isContainer = (type: DataType): boolean => isSemiStructured(type) || type.kind === 'vector';

/** The most bytes that text of this many characters can take. */
export const maxTextBytes = (characters: number): number => Math.min(characters * 4, MAX_TEXT_LENGTH);
