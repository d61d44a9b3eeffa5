/** Calls of table functions, for `session.tableFunction` and `frame.joinTableFunction`. */

import { buildAll, named } from './column.js';
import type { TableCall } from './plan/reshapes.js';
import type { Scope } from './plan/scope.js';
import { callNode, objectName, type QualifiedName, readName, readParts } from './syntax.js';
import type { AnyColumn, NamedNeeds, NeedsOf, Operand } from './typing.js';
import { literal } from './values/literals.js';
import type { Native, Row } from './values/native.js';
import type { WindowSpec } from './window.js';

/** Out is the row that it returns, and Needs the columns that it reads. */
export class TableFunctionCall<out Out = Row, out Needs extends string = never> {
  declare private readonly types: { row: Out; needs: Needs };

  constructor(readonly call: TableCall) {}

  /** Gives the function its rows by partition and in order. */
  over<W extends string>(window: WindowSpec<W>): TableFunctionCall<Out, Needs | NoInfer<W>> {
    const build = async (scope: Scope) => ({ ...(await this.call.build(scope)), over: await window.build(scope) });
    return new TableFunctionCall({ ...this.call, build });
  }
}

/** Calls any table function, with its arguments in order or by name. Strings are values. */
export function tableFunction<const Args extends readonly Operand[] | Readonly<Record<string, Operand>>>(
  name: QualifiedName,
  args?: Args,
): TableFunctionCall<Row, NeedsOf<Args[keyof Args]>> {
  const names = Array.isArray(args) ? [] : Object.keys(args ?? {}).map(readName);
  const parts = readParts(name);
  return new TableFunctionCall({
    async build(scope) {
      const values = await buildAll(Object.values(args ?? {}), scope, literal);
      return { ...callNode(''), name: objectName(parts), args: values.map((value, i) => ({ name: names[i], value })) };
    },
  });
}

export interface FlattenOptions {
  readonly path?: string;
  readonly outer?: boolean;
  readonly recursive?: boolean;
  readonly mode?: 'object' | 'array' | 'both';
}

export type Flattened = { SEQ: number; KEY: string | null; PATH: string | null; INDEX: number | null } & Record<
  'VALUE' | 'THIS',
  Native
>;

export const flatten = <const V extends string | AnyColumn>(
  input: V,
  options: FlattenOptions = {},
): TableFunctionCall<Flattened, NamedNeeds<V>> =>
  new TableFunctionCall(tableFunction('flatten', { input: named(input), ...options }).call);
