/** How column names and types flow through a DataFrame's type. Nothing here exists at run time. */

import type { Column } from './column.js';
import type { Input } from './values/literals.js';
import type { Native, Numeric, Row } from './values/native.js';

type Characters<S extends string> = S extends `${infer First}${infer Rest}` ? First | Characters<Rest> : never;
type Letter = Characters<'ABCDEFGHIJKLMNOPQRSTUVWXYZ_'>;
type IsUnquoted<S extends string> =
  Characters<Uppercase<S>> extends Letter | Characters<'0123456789$'>
    ? Uppercase<S> extends `${Letter}${string}`
      ? true
      : false
    : false;

/** The column that a written name means, by the rule of `readName`. */
export type Name<S extends string> = string extends S
  ? string
  : S extends `"${infer Exact}"`
    ? Exact
    : IsUnquoted<S> extends true
      ? Uppercase<S>
      : S;

export type Key<R> = keyof R & string;

type SpellingOf<K extends string> = K extends unknown
  ? `"${K}"` | (Name<K> extends K ? K : never) | (Name<Lowercase<K>> extends K ? Lowercase<K> : never)
  : never;

/** The ways to write a column of R: in upper case, in lower case, or in double quotes. */
export type Spelling<R> = string extends Key<R> ? string : SpellingOf<Key<R>>;

/** The type of the column K of whichever DataFrame the expression is used on. */
export interface Ref<K extends string> {
  readonly typeOfColumn: K;
}

export type Resolved<T, R> = T extends Ref<infer K> ? (K extends keyof R ? R[K] : Native) : T;

export type AnyColumn = Column<unknown, string, string>;

/** An expression that reads only columns of R. A name that is not known until run time may be any of them. */
export type ColumnOf<R, T = unknown> = Column<T, Key<R>, string>;

export type Selectable<R> = Spelling<R> | ColumnOf<R>;

/** A column or a value. */
export type Operand = AnyColumn | Input;

type Widened<V> = V extends string
  ? string
  : V extends number
    ? number
    : V extends boolean
      ? boolean
      : V extends bigint
        ? number | bigint
        : V extends undefined
          ? null
          : V;

export type TypeOf<V> = V extends Column<infer T, string, string> ? T : Widened<V>;
export type NeedsOf<V> = V extends Column<unknown, infer Needs, string> ? Needs : never;

/** What a name demands of a DataFrame; nothing, if it is not known until run time. */
export type Need<S extends string> = string extends S ? never : Name<S>;

/** Where a string names a column. */
export type NamedType<V> = V extends string ? Ref<Name<V>> : TypeOf<V>;
export type NamedNeeds<V> = V extends string ? Need<V> : NeedsOf<V>;

/** What may be compared with a value of type T. */
export type Comparable<T> = [T] extends [string | null]
  ? string | null
  : [T] extends [boolean | null]
    ? boolean | null
    : [T] extends [number | bigint | null]
      ? number | bigint | null
      : [T] extends [Date | null]
        ? Date | string | null
        : Input;

export type Flat<R> = { [K in keyof R]: R[K] } & {};

type NameOf<V> = V extends string ? Name<V> : V extends Column<unknown, string, infer N> ? N : never;

/** The row that these columns make. One whose name is not known adds an index signature. */
export type Selected<R, Item> = Flat<
  {
    [V in Item as string extends NameOf<V> ? never : NameOf<V>]: Resolved<NamedType<V>, R>;
  } & (string extends NameOf<Item> ? Row : unknown)
>;

export type Without<R, K> = { [P in keyof R as string extends P ? P : P extends K ? never : P]: R[P] };
export type With<R, Added> = Flat<Without<R, string extends keyof Added ? never : keyof Added> & Added>;
export type Nullable<R> = { [K in keyof R]: R[K] | null };

/** The row that `{ name: value }` makes. */
export type Assigned<R, Values> = {
  -readonly [K in Key<Values> as Name<K>]: Resolved<TypeOf<Values[K]>, R>;
};

export type Renamed<R, Names> = Flat<
  Without<R, Name<Key<Names>>> & { [K in Key<Names> as Name<Names[K] & string>]: Resolved<Ref<Name<K>>, R> }
>;

export type United<R, O> = { [K in keyof R]: R[K] | O[K & keyof O] };
export type Filled<R, K> = { [P in keyof R]: P extends K ? NonNullable<R[P]> : R[P] };

export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'cross' | 'semi' | 'anti';

/** The right side's columns, with a suffix on each whose name the left side has too. */
export type Suffixed<L, R> = string extends Key<L> | Key<R>
  ? R
  : { [K in Key<R> as K extends keyof L ? `${K}_RIGHT` : K]: R[K] };

type SharedKeys<L, R, How, Keys> = {
  [K in Keys & keyof L & keyof R]: How extends 'right' ? R[K] : How extends 'full' ? L[K] | R[K] : L[K];
};

export type Joined<L, R, How extends JoinType, Keys = never> = How extends 'semi' | 'anti'
  ? L
  : Flat<
      SharedKeys<L, R, How, Keys> &
        (How extends 'right' | 'full' ? Nullable<Without<L, Keys>> : Without<L, Keys>) &
        (How extends 'left' | 'full' ? Nullable<Suffixed<L, Without<R, Keys>>> : Suffixed<L, Without<R, Keys>>)
    >;

/** The JavaScript type of a SQL type's values. */
export type NativeOf<Type extends string> =
  Uppercase<Type> extends `${'FLOAT' | 'DOUBLE' | 'REAL'}${string}`
    ? number
    : Uppercase<Type> extends `${'' | 'BIG' | 'SMALL' | 'TINY'}INT${'' | 'EGER'}` | 'NUMBER'
      ? number | bigint
      : Uppercase<Type> extends `${'NUMBER' | 'DECIMAL' | 'NUMERIC'}${string}`
        ? Numeric
        : Uppercase<Type> extends `${'TIMESTAMP' | 'DATE'}${string}`
          ? Date
          : Uppercase<Type> extends `${'VARCHAR' | 'CHAR' | 'STRING' | 'TEXT' | 'TIME'}${string}`
            ? string
            : Uppercase<Type> extends 'BOOLEAN'
              ? boolean
              : Uppercase<Type> extends `${'' | 'VAR'}BINARY${string}`
                ? Uint8Array
                : Uppercase<Type> extends 'ARRAY'
                  ? Native[]
                  : Uppercase<Type> extends 'OBJECT'
                    ? Row
                    : Native;

/** The row that `{ name: 'SQL type' }` describes. */
export type RowOf<Types> = { -readonly [K in Key<Types> as Name<K>]: NativeOf<Types[K] & string> | null };

/** The row that objects like O make. */
export type Inferred<O> = { -readonly [K in Key<O> as Name<K>]: Widened<O[K]> };
