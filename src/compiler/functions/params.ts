/** Parameters of built-in functions: which arguments each takes, and what it coerces them to. */

import {
  ARRAY,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  FLOAT,
  INTEGER,
  OBJECT,
  TIMESTAMP_KINDS,
  type TypeKind,
  VARCHAR,
  VARIANT,
} from '../../types/data-type.js';
import { cast, textAsNumber } from '../values/cast.js';
import type { Site, Typed } from '../values/typed.js';

export interface Param {
  /** The type as SHOW FUNCTIONS and the documentation write it. */
  readonly label: string;
  /** Kinds that match as they are. A bare NULL matches every parameter. */
  readonly exact: readonly TypeKind[] | 'any';
  /** Kinds that match by coercion. */
  readonly coerces: readonly TypeKind[];
  /** Applied to every argument that matched. */
  convert(arg: Typed, site: Site): Typed;
  readonly optional?: boolean;
  /** Lets the argument be given as `name => value`. */
  readonly name?: string;
  /** The argument must be known at compile time. */
  readonly constant?: boolean;
  /** A bare word, such as a date part, is taken as text and not as a column. */
  readonly keyword?: boolean;
}

/** A parameter that leaves `exact` kinds as they are and casts the others to `target`. */
export const param = (
  label: string,
  exact: readonly TypeKind[],
  coerces: readonly TypeKind[],
  target: DataType,
): Param => ({
  label,
  exact,
  coerces,
  convert: (arg, site) => (exact.includes(arg.type.kind) ? arg : cast(arg, target, site)),
});

export const optional = (base: Param): Param & { readonly optional: true } => ({ ...base, optional: true });
export const named = <P extends Param>(name: string, base: P): P => ({ ...base, name });
export const fixed = <P extends Param>(base: P): P => ({ ...base, constant: true });

/** Any argument, unchanged; a bare NULL keeps the null type. */
export const any: Param = { label: 'ANY', exact: 'any', coerces: [], convert: (arg) => arg };

export const text = param(
  'VARCHAR',
  ['text'],
  ['number', 'float', 'boolean', 'date', 'time', ...TIMESTAMP_KINDS, 'variant'],
  VARCHAR,
);
export const binary = param('BINARY', ['binary'], ['variant'], BINARY);
export const boolean = param('BOOLEAN', ['boolean'], ['number', 'float', 'text', 'variant'], BOOLEAN);
export const float = param('FLOAT', ['float'], ['number', 'text', 'variant'], FLOAT);
export const date = param('DATE', ['date'], ['text', 'variant', ...TIMESTAMP_KINDS], DATE);
export const array = param('ARRAY', ['array'], ['variant'], ARRAY);
export const object = param('OBJECT', ['object'], ['variant'], OBJECT);
export const variant = param('VARIANT', ['variant'], ['array', 'object', 'number', 'float', 'boolean'], VARIANT);

/** A NUMBER of scale 0; fractions are rounded. */
export const integer: Param = {
  label: 'NUMBER',
  exact: ['number'],
  coerces: ['float', 'text', 'variant'],
  convert: (arg, site) => (arg.type.kind === 'number' && arg.type.scale === 0 ? arg : cast(arg, INTEGER, site)),
};

/** A NUMBER or a FLOAT, whichever the argument is or coerces to. */
export const numeric: Param = {
  label: 'NUMBER',
  exact: ['number', 'float'],
  coerces: ['text', 'variant'],
  convert(arg, site) {
    if (arg.type.kind === 'text') return textAsNumber(arg, site);
    if (arg.type.kind === 'variant') return cast(arg, FLOAT, site);
    return arg.type.kind === 'null' ? cast(arg, INTEGER, site) : arg;
  },
};

/** A constant word, quoted or not. */
export const keyword: Param = { ...param('VARCHAR', ['text'], [], VARCHAR), constant: true, keyword: true };
