/** SHOW of functions and procedures, the built-in ones among them. */

import type { Routine } from '../../catalog/objects.js';
import { byName } from '../../catalog/resolver.js';
import type { Entry } from '../../compiler/functions/entry.js';
import { FAMILIES, publicNames } from '../../compiler/functions/registry.js';
import {
  commentOf,
  databaseOf,
  languageOf,
  listProperty,
  nameOf,
  returnsOf,
  schemaOf,
} from '../../compiler/information-schema/facts.js';
import { instant, type Layout, whole, yn } from '../../compiler/information-schema/layout.js';
import { baseTypeName } from '../../types/data-type.js';
import { type Listing, listing, type Request } from './listing.js';

/** One overload of a routine or a built-in. */
interface Callable {
  readonly name: string;
  readonly routine?: Routine;
  readonly kind: Entry['kind'];
  readonly required: number;
  /** -1 when there is no limit. */
  readonly allowed: number;
  readonly signature: string;
  readonly description: string;
}

function fromRoutine(routine: Routine): Callable {
  const { name, parameters, returns, properties } = routine;
  const types = parameters.map((item) => `${item.default === undefined ? '' : 'DEFAULT '}${baseTypeName(item.type)}`);
  return {
    name,
    routine,
    kind: properties.AGGREGATE ? 'aggregate' : returns.kind === 'table' ? 'table' : 'scalar',
    required: parameters.filter((item) => item.default === undefined).length,
    allowed: parameters.length,
    signature: `${name}(${types.join(', ')}) RETURN ${returnsOf(routine, baseTypeName)}`,
    description: commentOf(routine) ?? `user-defined ${routine.kind}`,
  };
}

/** A built-in's result type depends on its arguments, so its signature states none. */
function fromEntry(entry: Entry, family: string): Callable[] {
  const { kind, params, rest } = entry;
  const types = params.map((param) => `${param.optional ? 'DEFAULT ' : ''}${param.label}`);
  const extra = [...(kind === 'higherOrder' ? ['FUNCTION'] : []), ...(rest ? [`${rest.label}, ...`] : [])];
  const lambda = Number(kind === 'higherOrder');
  return publicNames(entry).map((name) => ({
    name,
    kind,
    required: params.filter((param) => !param.optional).length + lambda,
    allowed: rest ? -1 : params.length + lambda,
    signature: `${name}(${[...types, ...extra].join(', ')})`,
    description: `${family} function`,
  }));
}

const builtins = (): Callable[] =>
  Object.entries(FAMILIES)
    .flatMap(([family, entries]) => entries.flatMap((entry) => fromEntry(entry, family)))
    .sort(byName);

const defined =
  (kind: Routine['kind']) =>
  ({ env, within }: Request): Callable[] =>
    env.resolver.list(kind, within).map(fromRoutine);

const PROCEDURE: Layout<Callable> = {
  created_on: instant(({ routine }) => routine?.createdAt),
  name: nameOf,
  schema_name: ({ routine }, env) => (routine ? schemaOf(routine, env) : ''),
  is_builtin: ({ routine }) => yn(!routine),
  is_aggregate: ({ kind }) => yn(kind === 'aggregate'),
  is_ansi: 'N',
  min_num_arguments: whole((item) => item.required),
  max_num_arguments: whole((item) => item.allowed),
  arguments: (item) => item.signature,
  description: (item) => item.description,
  catalog_name: ({ routine }, env) => (routine ? databaseOf(routine, env) : ''),
  is_table_function: ({ kind }) => yn(kind === 'table'),
  valid_for_clustering: 'N',
  is_secure: ({ routine }) => yn(routine?.secure),
  secrets: null,
  external_access_integrations: ({ routine }) =>
    routine && listProperty(routine, 'EXTERNAL_ACCESS_INTEGRATIONS', false),
};

const FUNCTION: Layout<Callable> = {
  ...PROCEDURE,
  is_external_function: 'N',
  language: ({ routine }) => (routine ? languageOf(routine) : 'SQL'),
  is_memoizable: ({ routine }) => yn(routine?.properties.MEMOIZABLE),
  is_data_metric: 'N',
};

const functions = (items: (request: Request) => Callable[]): Listing =>
  listing({ level: 'schema', items, layout: FUNCTION });

const procedures = listing({ level: 'schema', items: defined('procedure'), layout: PROCEDURE });

export const ROUTINE_LISTINGS: Readonly<Record<string, Listing>> = {
  functions: functions((request) => [...builtins(), ...defined('function')(request)]),
  'builtin functions': functions(builtins),
  'user functions': functions(defined('function')),
  procedures,
  'user procedures': procedures,
};
