/** What the catalog records about each object. Records are immutable plain data, stored as JSON. */

import type { DataType, Field } from '../types/data-type.js';

export type PropertyValue = string | number | boolean | readonly PropertyValue[];

export interface ObjectBase {
  /** Unique for all time; physical names derive from it. */
  readonly id: number;
  /** The id of the schema, database or account that holds the object. */
  readonly parent: number;
  readonly name: string;
  /** The id of the owning role. */
  readonly owner: number;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  /** COMMENT and the other `NAME = value` options, by upper-case name. */
  readonly properties: Readonly<Record<string, PropertyValue>>;
}

export interface TableColumn {
  /** Unique within its table. */
  readonly id: number;
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
  /** The DEFAULT expression, as Snowflake SQL. */
  readonly default?: string;
  /** The id of the sequence behind AUTOINCREMENT or `DEFAULT s.NEXTVAL`. */
  readonly sequence?: number;
  readonly comment?: string;
}

/** Physically, a table is its hidden row id followed by these columns, in this order. */
export interface Table extends ObjectBase {
  readonly kind: 'table';
  readonly columns: readonly TableColumn[];
}

export interface View extends ObjectBase {
  readonly kind: 'view';
  /** The defining query, as Snowflake SQL. */
  readonly query: string;
  readonly columns: readonly (Field & { readonly comment?: string })[];
}

export interface Sequence extends ObjectBase {
  readonly kind: 'sequence';
}

export interface RoutineParameter extends Field {
  /** The DEFAULT expression, as Snowflake SQL. */
  readonly default?: string;
  readonly out?: boolean;
}

/** A function or procedure. HANDLER, RUNTIME_VERSION, PACKAGES and the like are among its properties. */
export interface Routine extends ObjectBase {
  readonly kind: 'function' | 'procedure';
  readonly parameters: readonly RoutineParameter[];
  readonly returns:
    | { readonly kind: 'value'; readonly type: DataType; readonly nullable: boolean }
    | { readonly kind: 'table'; readonly columns: readonly Field[] };
  /** `scripting` is LANGUAGE SQL with a block for a body; `sql` has an expression or a query. */
  readonly language: 'sql' | 'scripting' | 'python' | 'javascript';
  readonly body: string;
  /** RETURNS NULL ON NULL INPUT. */
  readonly strict: boolean;
  readonly executeAs: 'owner' | 'caller' | 'restrictedCaller';
}
