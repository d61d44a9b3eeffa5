/** DESCRIBE of every kind of object. */

import { keywordOf, titled } from '../../catalog/kinds.js';
import {
  type CatalogObject,
  isInformationSchema,
  loginName,
  type Routine,
  textProperty,
  type User,
} from '../../catalog/objects.js';
import { maskOn } from '../../catalog/policies.js';
import { nameParts } from '../../compiler/binder/names.js';
import type { Environment, StoredResult } from '../../compiler/environment.js';
import { executeAsText } from '../../compiler/information-schema/definitions.js';
import {
  type ColumnItem,
  columnItems,
  defaultOf,
  identityOf,
  identityText,
  type KeyItem,
  languageOf,
  listProperty,
  nameOf,
  type Relation,
  returnsOf,
  showsDefinition,
  signatureOf,
  typeWithCollation,
  volatilityOf,
} from '../../compiler/information-schema/facts.js';
import { relationsIn, systemViewsOf } from '../../compiler/information-schema/index.js';
import { type Layout, nulls, tabulate, trueFalse, yn } from '../../compiler/information-schema/layout.js';
import { POLICY_FACTS, policyName } from '../../compiler/information-schema/policies.js';
import { requireObject, writtenKeyword } from '../../compiler/object-reference.js';
import type { ResultColumn } from '../../connection/connection.js';
import { doesNotExist } from '../../errors/catalog.js';
import { unsupported } from '../../errors/sql-error.js';
import type { ObjectReference, Property } from '../../sql/ast/ddl.js';
import type { Describe } from '../../sql/ast/statement.js';
import { formatName } from '../../sql/identifiers.js';
import { shortTypeName } from '../../types/data-type.js';
import { publicKey } from '../login.js';
import { describeExternalAccess } from './external-access.js';
import { describeFiles } from './files.js';
import { common } from './listing.js';
import { PIPE, STREAM, TASK } from './show-pipelines.js';
import { positioned, SEQUENCE } from './show-relations.js';
import { secondaryRolesText } from './show-users.js';

const SEARCH = { action: 'DESCRIBE', inspecting: true };

/** A table or view, whichever keyword names it. A missing one is reported as it was written. */
export function findRelation({ objectKind, name, span }: ObjectReference, env: Environment): Relation {
  const parts = nameParts(name, env);
  const last = parts.at(-1) ?? '';
  const schema = env.resolver.container('table', parts, { ...SEARCH, span });
  const [found] = isInformationSchema(schema)
    ? systemViewsOf(schema).filter((view) => view.name === last)
    : env.resolver.visible(schema.id, 'table', last);
  if (found && found.kind !== 'stream') return found as Relation;
  const shown = parts.length > 1 ? [...env.resolver.path(schema), last] : parts;
  throw doesNotExist(titled(writtenKeyword(objectKind)), formatName(shown), span);
}

const inKey =
  (type: KeyItem['type']) =>
  ({ relation, id }: ColumnItem): string =>
    yn(
      relation.kind === 'table' &&
        relation.constraints.some((key) => key.type === type && key.columns.includes(id ?? 0)),
    );

const RESULT_COLUMN: Layout<ResultColumn> = {
  name: nameOf,
  type: (column) => typeWithCollation(column.type),
  kind: 'COLUMN',
  'null?': (column) => yn(column.nullable),
  default: null,
  'primary key': 'N',
  'unique key': 'N',
  ...nulls('check expression comment'),
  'policy name': null,
  'privacy domain': null,
};

const COLUMN: Layout<ColumnItem> = {
  ...RESULT_COLUMN,
  default(column, env) {
    const identity = identityOf(column, env);
    return identity ? `IDENTITY ${identityText(identity)}` : defaultOf(column, env);
  },
  'primary key': inKey('PRIMARY KEY'),
  'unique key': inKey('UNIQUE'),
  comment: (column) => column.comment,
  'policy name'({ relation, name }, env) {
    const mask = maskOn(relation, name);
    return mask && policyName(mask, env);
  },
};

export const describeResult = ({ columns }: StoredResult, env: Environment): StoredResult =>
  tabulate(RESULT_COLUMN, columns, env);

/** A property and its value. One whose value is `undefined` does not apply, and is left out. */
type Fact = readonly [property: string, value: string | null | undefined];

const FACT: Layout<Fact> = { property: ([name]) => name, value: ([, value]) => value };

function routineFacts(routine: Routine, env: Environment): Fact[] {
  const { language, kind } = routine;
  const readable = showsDefinition(routine, env);
  const behaviour: Fact[] = [
    ['null handling', routine.strict ? 'RETURNS NULL ON NULL INPUT' : 'CALLED ON NULL INPUT'],
    ['volatility', volatilityOf(routine)],
  ];
  const python: Fact[] = [
    ['imports', listProperty(routine, 'IMPORTS', false) ?? '[]'],
    ['handler', textProperty(routine, 'HANDLER')],
    ['runtime_version', textProperty(routine, 'RUNTIME_VERSION')],
    ['packages', listProperty(routine, 'PACKAGES', true) ?? '[]'],
    ['is_aggregate', kind === 'function' ? trueFalse(routine.properties.AGGREGATE) : undefined],
  ];
  const facts: Fact[] = [
    ['signature', signatureOf(routine)],
    ['returns', returnsOf(routine, shortTypeName)],
    ['language', languageOf(routine)],
    ...(language === 'python' || language === 'javascript' ? behaviour : []),
    ['execute as', kind === 'procedure' ? executeAsText(routine) : undefined],
    ['body', readable ? routine.body : null],
    ...(language === 'python' && readable ? python : []),
  ];
  return facts.filter(([, value]) => value !== undefined);
}

const fingerprint = (key: string | null): string | null => (key ? publicKey(key).fingerprint : null);

const USER_DEFAULTS: Readonly<Record<string, string>> = {
  TYPE: 'PERSON',
  MUST_CHANGE_PASSWORD: 'false',
  DISABLED: 'false',
  DEFAULT_SECONDARY_ROLES: '["ALL"]',
};

function userFacts(user: User): Fact[] {
  const stored = (names: string): Fact[] => names.split(' ').map((name) => [name, textProperty(user, name)]);
  const key = (name: string): Fact[] => [...stored(name), [`${name}_FP`, fingerprint(textProperty(user, name))]];
  return [
    ['NAME', user.name],
    ...stored('COMMENT DISPLAY_NAME TYPE'),
    ['LOGIN_NAME', loginName(user)],
    ...stored('FIRST_NAME MIDDLE_NAME LAST_NAME EMAIL'),
    ['PASSWORD', user.passwordHash && '********'],
    ...stored('MUST_CHANGE_PASSWORD DISABLED DEFAULT_WAREHOUSE DEFAULT_NAMESPACE DEFAULT_ROLE'),
    ['DEFAULT_SECONDARY_ROLES', secondaryRolesText(user)],
    ...key('RSA_PUBLIC_KEY'),
    ...key('RSA_PUBLIC_KEY_2'),
  ];
}

const USER_FACT: Layout<Fact> = {
  ...FACT,
  value: ([name, value]) => value ?? USER_DEFAULTS[name] ?? 'null',
  default: ([name]) => USER_DEFAULTS[name] ?? 'null',
  description: '',
};

const CONTENT: Layout<CatalogObject> = { ...common('created_on name'), kind: keywordOf };

const asksForColumns = ({ name, value }: Property): boolean =>
  name === 'TYPE' && value.kind === 'name' && value.parts.join() === 'COLUMNS';

export function describe({ object: reference, properties, span }: Describe, env: Environment): StoredResult {
  const other = properties.find((property) => !asksForColumns(property));
  if (other) throw unsupported(`DESCRIBE … ${other.name}`, span);
  if (['table', 'dynamicTable', 'view', 'materializedView'].includes(reference.objectKind)) {
    return tabulate(COLUMN, columnItems(findRelation(reference, env)), env);
  }
  const object = requireObject(reference, env, SEARCH);
  const { resolver } = env;
  switch (object.kind) {
    case 'function':
    case 'procedure':
      return tabulate(FACT, routineFacts(object, env), env);
    case 'maskingPolicy':
    case 'rowAccessPolicy':
      resolver.rights.requireApply(object);
      return tabulate(POLICY_FACTS, [object], env);
    case 'stage':
    case 'fileFormat':
      return describeFiles(object, env);
    case 'sequence':
      return tabulate(SEQUENCE, positioned([object], env), env);
    case 'stream':
      return tabulate(STREAM, [object], env);
    case 'task':
      return tabulate(TASK, [object], env);
    case 'pipe':
      return tabulate(PIPE, [object], env);
    case 'database':
      return tabulate(CONTENT, resolver.list('schema', object), env);
    case 'schema':
      return tabulate(CONTENT, relationsIn(object, env), env);
    case 'networkRule':
    case 'secret':
    case 'integration':
      return describeExternalAccess(object, env);
    case 'warehouse':
      return tabulate(CONTENT, [object], env);
    case 'user':
      if (object.id !== resolver.viewpoint.user) resolver.rights.require(object);
      return tabulate(USER_FACT, userFacts(object), env);
    default:
      throw unsupported(`DESCRIBE ${keywordOf(object)}`, span);
  }
}
