/** Writes the CREATE statements that GET_DDL returns. */

import { secretAliases } from '../../catalog/external-access.js';
import { keywordOf } from '../../catalog/kinds.js';
import {
  type CatalogObject,
  type Database,
  isInformationSchema,
  type Routine,
  type Schema,
  type Table,
  textProperty,
  type View,
  type Warehouse,
} from '../../catalog/objects.js';
import { isDynamic } from '../../catalog/pipelines.js';
import { isPolicy, maskOn, rowAccessOn } from '../../catalog/policies.js';
import { allowedValues, type Tag, tagsOn } from '../../catalog/tags.js';
import { warehouseSettings } from '../../catalog/warehouses.js';
import { insufficientPrivileges } from '../../errors/catalog.js';
import { unsupported } from '../../errors/sql-error.js';
import { formatName, quoteIdentifier, quoteIfNeeded, quoteString } from '../../sql/identifiers.js';
import { shortTypeName, typeName } from '../../types/data-type.js';
import type { Environment } from '../environment.js';
import {
  type ColumnItem,
  columnItems,
  columnNameIn,
  commentOf,
  defaultOf,
  identityOf,
  identityText,
  type KeyItem,
  keyItems,
  languageOf,
  showsDefinition,
  typeWithCollation,
} from './facts.js';
import { dynamicTableText, pipeText, streamText, taskText } from './pipeline-facts.js';
import { policyClause, policyText } from './policies.js';

interface Writer {
  readonly env: Environment;
  /** Whether the objects being created get their full names. */
  readonly qualified: boolean;
}

/** The parts that are present, in order. */
const join = (parts: readonly (string | false | null | undefined)[], separator: string): string =>
  parts.filter(Boolean).join(separator);

const nameIn = (object: CatalogObject, { env, qualified }: Writer): string =>
  formatName(qualified ? env.resolver.path(object) : [object.name]);

function commentClause(object: CatalogObject): string {
  const comment = commentOf(object);
  return comment ? `COMMENT=${quoteString(comment)}` : '';
}

const columnComment = ({ comment }: { readonly comment?: string }) => comment && `COMMENT ${quoteString(comment)}`;

function tagClause(relation: Table | View, column: string | undefined, { resolver }: Environment): string {
  const settings = tagsOn(resolver.catalog, relation, column).map(({ tag, value }) =>
    resolver.sees(tag) ? `${formatName(resolver.path(tag))}=${quoteString(value)}` : "UNKNOWN_TAG='#UNKNOWN_VALUE'",
  );
  return settings.length > 0 ? `WITH TAG (${settings.join(', ')})` : '';
}

function tagText(tag: Tag, writer: Writer): string {
  const allowed = allowedValues(tag)?.map(quoteString).join(' , ');
  return `${join(['create or replace tag', nameIn(tag, writer), allowed && ` allowed_values  ${allowed}`, commentClause(tag)], ' ')} ;`;
}

function columnText(column: ColumnItem, env: Environment): string {
  const identity = identityOf(column, env);
  const given = defaultOf(column, env);
  const type = typeName(column.type);
  const collation = typeWithCollation(column.type).slice(type.length + 1);
  const generated = identity && `autoincrement ${identityText(identity).toLowerCase()}`;
  const parts = [type, !column.nullable && 'NOT NULL', collation, generated, given && `DEFAULT ${given}`];
  return join(
    [
      quoteIfNeeded(column.name),
      ...parts,
      policyClause(maskOn(column.relation, column.name), env),
      tagClause(column.relation, column.name, env),
      columnComment(column),
    ],
    ' ',
  );
}

const columnList = (table: Table, ids: readonly number[]): string =>
  `(${ids.map((id) => quoteIfNeeded(columnNameIn(table, id))).join(', ')})`;

function keyText({ name, type, table, columns, references, rely }: KeyItem, { resolver }: Environment): string {
  const target = resolver.catalog.get(references?.table, 'table');
  return join(
    [
      !name.startsWith('SYS_CONSTRAINT_') && `constraint ${quoteIfNeeded(name)}`,
      `${type.toLowerCase()} ${columnList(table, columns)}`,
      target &&
        references &&
        `references ${formatName(resolver.path(target))}${columnList(target, references.columns)}`,
      rely && 'rely',
    ],
    ' ',
  );
}

const indented = (lines: readonly string[]): string => `(\n${lines.map((line) => `\t${line}`).join(',\n')}\n)`;

function governanceText(relation: Table | View, env: Environment): string {
  const clauses = [policyClause(rowAccessOn(relation), env), tagClause(relation, undefined, env)];
  return clauses.map((clause) => (clause ? ` ${clause}\n` : '')).join('');
}

function tableText(table: Table, writer: Writer): string {
  const { env } = writer;
  const lifetime = table.session !== undefined ? 'TEMPORARY' : table.transient && 'TRANSIENT';
  const key = textProperty(table, 'CLUSTER_BY');
  const head = join(['create or replace', lifetime, 'TABLE', nameIn(table, writer), key && `cluster by (${key})`], ' ');
  const lines = [
    ...columnItems(table).map((column) => columnText(column, env)),
    ...keyItems(table, env.resolver.catalog).map((item) => keyText(item, env)),
  ];
  const comment = commentClause(table);
  return `${head}${key ? '' : ' '}${indented(lines)}${governanceText(table, env)}${comment && `${comment}\n`};`;
}

function viewText(view: View, writer: Writer): string {
  const head = join(
    ['create or replace', view.secure && 'secure', keywordOf(view).toLowerCase(), nameIn(view, writer)],
    ' ',
  );
  const columns = indented(
    view.columns.map((column) =>
      join(
        [
          quoteIfNeeded(column.name),
          policyClause(maskOn(view, column.name), writer.env),
          tagClause(view, column.name, writer.env),
          columnComment(column),
        ],
        ' ',
      ),
    ),
  );
  const comment = commentClause(view);
  // The query keeps the space that stood before it.
  const gap = /\s+$/.exec(view.text.slice(0, Math.max(view.text.lastIndexOf(view.query), 0)))?.[0] ?? ' ';
  return `${head}${columns}${governanceText(view, writer.env)}${comment && ` ${comment}\n`} as${gap}${view.query};`;
}

const RIGHTS = { owner: 'OWNER', caller: 'CALLER', restrictedCaller: 'RESTRICTED CALLER' };

export const executeAsText = (routine: Routine): string => RIGHTS[routine.executeAs];

function routineText(routine: Routine, writer: Writer): string {
  const { returns, properties } = routine;
  const path = writer.qualified ? writer.env.resolver.path(routine).slice(0, -1).map(quoteIfNeeded) : [];
  const name = [...path, quoteIdentifier(routine.name)].join('.');
  const parameters = routine.parameters.map((item) =>
    join(
      [quoteIdentifier(item.name), item.out && 'OUT', typeName(item.type), item.default && `DEFAULT ${item.default}`],
      ' ',
    ),
  );
  const result =
    returns.kind === 'table'
      ? `TABLE (${returns.columns.map((column) => `${quoteIdentifier(column.name)} ${shortTypeName(column.type)}`).join(', ')})`
      : join([shortTypeName(returns.type), !returns.nullable && 'NOT NULL'], ' ');
  const setting = (property: string): string | undefined => {
    const value = properties[property];
    if (Array.isArray(value)) return `${property} = (${value.map((item) => quoteString(String(item))).join(',')})`;
    return value === undefined ? undefined : `${property} = ${quoteString(String(value))}`;
  };
  const secrets = secretAliases(routine).map(([alias, secret]) => `${quoteString(alias)}=${secret}`);
  const modifiers = [routine.secure && 'SECURE', !!properties.AGGREGATE && 'AGGREGATE'];
  return join(
    [
      join(['CREATE OR REPLACE', ...modifiers, keywordOf(routine), `${name}(${parameters.join(', ')})`], ' '),
      `RETURNS ${result}`,
      `LANGUAGE ${languageOf(routine)}`,
      routine.strict && 'STRICT',
      properties.VOLATILITY === 'IMMUTABLE' && 'IMMUTABLE',
      !!properties.MEMOIZABLE && 'MEMOIZABLE',
      ...['RUNTIME_VERSION', 'PACKAGES', 'HANDLER', 'IMPORTS', 'ARTIFACT_REPOSITORY'].map(setting),
      setting('EXTERNAL_ACCESS_INTEGRATIONS'),
      secrets.length > 0 && `SECRETS = (${secrets.join(',')})`,
      commentClause(routine),
      routine.kind === 'procedure' && `EXECUTE AS ${executeAsText(routine)}`,
      `AS ${quoteString(routine.body)};`,
    ],
    '\n',
  );
}

function warehouseText(warehouse: Warehouse): string {
  const quoted = ['WAREHOUSE_TYPE', 'WAREHOUSE_SIZE'];
  const lines = Object.entries(warehouseSettings(warehouse)).map(
    ([name, value]) =>
      `    ${name.toLowerCase()}=${quoted.includes(name) ? `'${value}'` : String(value).toUpperCase()}`,
  );
  return `create or replace warehouse ${quoteIfNeeded(warehouse.name)}\nwith\n${lines.join('\n')}\n;`;
}

const IN_SCHEMA = [
  'tag',
  'maskingPolicy',
  'rowAccessPolicy',
  'sequence',
  'table',
  'view',
  'function',
  'procedure',
  'stream',
  'pipe',
  'task',
] as const;

function containerText(container: Database | Schema, writer: Writer): string {
  const { resolver } = writer.env;
  const managed = container.kind === 'schema' && container.managed && 'with managed access';
  const name = nameIn(container, writer);
  const head = join(
    ['create or replace', container.transient && 'transient', container.kind, name, managed, commentClause(container)],
    ' ',
  );
  const contents: CatalogObject[] =
    container.kind === 'database'
      ? resolver.list('schema', container)
      : IN_SCHEMA.flatMap((kind) => resolver.list(kind, container));
  const shown = contents.filter(
    (object) => !isInformationSchema(object) && object.session === undefined && isReadable(object, writer.env),
  );
  return [`${head};\n`, ...shown.map((object) => definitionOf(object, writer))].join('\n');
}

const isReadable = (object: CatalogObject, env: Environment): boolean =>
  isPolicy(object)
    ? env.resolver.rights.mayApply(object)
    : object.kind === 'task' || !('body' in object || 'query' in object) || showsDefinition(object, env);

export function definitionOf(object: CatalogObject, writer: Writer): string {
  if (!isReadable(object, writer.env)) throw insufficientPrivileges(keywordOf(object), object.name);
  switch (object.kind) {
    case 'table':
      return isDynamic(object) ? dynamicTableText(object, nameIn(object, writer)) : tableText(object, writer);
    case 'stream':
      return streamText(object, nameIn(object, writer), writer.env);
    case 'task':
      return taskText(object, nameIn(object, writer), writer.env);
    case 'pipe':
      return pipeText(object, nameIn(object, writer));
    case 'view':
      return viewText(object, writer);
    case 'sequence': {
      const steps = `start with ${object.start} increment by ${object.increment} ${object.ordered ? 'order' : 'noorder'}`;
      return `${join(['create or replace sequence', nameIn(object, writer), steps, commentClause(object)], ' ')};`;
    }
    case 'function':
    case 'procedure':
      return routineText(object, writer);
    case 'maskingPolicy':
    case 'rowAccessPolicy': {
      const exempt = !!object.properties.EXEMPT_OTHER_POLICIES && 'EXEMPT_OTHER_POLICIES=TRUE';
      return `${policyText(object, nameIn(object, writer))}${join([commentClause(object), exempt], ' ')};`;
    }
    case 'tag':
      return tagText(object, writer);
    case 'warehouse':
      return warehouseText(object);
    case 'database':
    case 'schema':
      return containerText(object, writer);
    default:
      throw unsupported(`GET_DDL of ${keywordOf(object)}`);
  }
}
