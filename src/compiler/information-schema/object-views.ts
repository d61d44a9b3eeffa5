/** The views of INFORMATION_SCHEMA about databases, schemas, sequences and routines. */

import { ACCOUNT, type CatalogObject, type Routine, textProperty } from '../../catalog/objects.js';
import {
  altered,
  commentOf,
  created,
  databaseOf,
  languageOf,
  listProperty,
  nameOf,
  ownerOf,
  retentionOf,
  returnsOf,
  roleType,
  schemaOf,
  showsDefinition,
  signatureOf,
  volatilityOf,
} from './facts.js';
import { type Layout, NO_NUMBER, nulls, through, whole, yesNo } from './layout.js';
import { nextValues } from './statistics.js';
import { TYPE_SIZES } from './table-views.js';
import { type Survey, type SystemView, systemView } from './view.js';

export const TIMES: Layout<CatalogObject> = { CREATED: created, LAST_ALTERED: altered };

const OWNER_TYPE: Layout<CatalogObject> = { OWNER_ROLE_TYPE: (object, env) => roleType(object.owner, env) };

export const place = (prefix: string): Layout<CatalogObject> => ({
  [`${prefix}_CATALOG`]: databaseOf,
  [`${prefix}_SCHEMA`]: schemaOf,
  [`${prefix}_NAME`]: nameOf,
  [`${prefix}_OWNER`]: ownerOf,
});

const DATABASES = systemView(
  'The databases that are accessible to the current role',
  ({ list, env }) => list('database', env.resolver.catalog.existing(ACCOUNT)),
  {
    DATABASE_NAME: nameOf,
    DATABASE_OWNER: ownerOf,
    IS_TRANSIENT: (database) => yesNo(database.transient),
    COMMENT: commentOf,
    ...TIMES,
    RETENTION_TIME: whole(retentionOf),
    TYPE: 'STANDARD',
    REPLICABLE_WITH_FAILOVER_GROUPS: 'UNSET',
    ...OWNER_TYPE,
  },
);

const SCHEMATA = systemView('The schemas defined in this database', ({ list }) => list('schema'), {
  CATALOG_NAME: databaseOf,
  SCHEMA_NAME: nameOf,
  SCHEMA_OWNER: ownerOf,
  IS_TRANSIENT: (schema) => yesNo(schema.transient),
  IS_MANAGED_ACCESS: (schema) => yesNo(schema.managed),
  RETENTION_TIME: whole(retentionOf),
  ...nulls('DEFAULT_CHARACTER_SET_CATALOG DEFAULT_CHARACTER_SET_SCHEMA DEFAULT_CHARACTER_SET_NAME SQL_PATH'),
  ...TIMES,
  COMMENT: commentOf,
  REPLICABLE_WITH_FAILOVER_GROUPS: 'UNSET',
  ...OWNER_TYPE,
});

function sequences({ list, env }: Survey) {
  const all = list('sequence');
  const next = nextValues(env, all);
  return all.map((sequence) => ({ ...sequence, next: next.get(sequence.id) }));
}

const SEQUENCES = systemView('The sequences defined in this database', sequences, {
  ...place('SEQUENCE'),
  DATA_TYPE: 'NUMBER',
  NUMERIC_PRECISION: whole(() => 38),
  NUMERIC_PRECISION_RADIX: whole(() => 10),
  NUMERIC_SCALE: whole(() => 0),
  START_VALUE: (sequence) => sequence.start,
  MINIMUM_VALUE: String(-(2n ** 63n)),
  MAXIMUM_VALUE: String(2n ** 63n - 1n),
  NEXT_VALUE: (sequence) => String(sequence.next),
  INCREMENT: (sequence) => sequence.increment,
  CYCLE_OPTION: 'NO',
  ...TIMES,
  ORDERED: (sequence) => yesNo(sequence.ordered),
  COMMENT: commentOf,
});

const routine = (prefix: string): Layout<Routine> => ({
  ...place(prefix),
  ARGUMENT_SIGNATURE: signatureOf,
  DATA_TYPE: (item) => returnsOf(item),
  ...through(TYPE_SIZES, ({ returns }: Routine) => (returns.kind === 'value' ? returns.type : undefined)),
  [`${prefix}_LANGUAGE`]: languageOf,
  [`${prefix}_DEFINITION`]: (item, env) => (showsDefinition(item, env) ? item.body : null),
});

const RUNTIME: Layout<Routine> = {
  RUNTIME_VERSION: (item) => textProperty(item, 'RUNTIME_VERSION'),
  PACKAGES: (item) => listProperty(item, 'PACKAGES', true),
  INSTALLED_PACKAGES: null,
};

const OUTSIDE_ACCESS: Layout<Routine> = {
  EXTERNAL_ACCESS_INTEGRATIONS: (item) => listProperty(item, 'EXTERNAL_ACCESS_INTEGRATIONS', false),
  SECRETS: null,
};

const FUNCTIONS = systemView<Routine>('The user-defined functions in this database', ({ list }) => list('function'), {
  ...routine('FUNCTION'),
  VOLATILITY: volatilityOf,
  IS_NULL_CALL: (item) => yesNo(!item.strict),
  IS_SECURE: (item) => yesNo(item.secure),
  ...TIMES,
  COMMENT: commentOf,
  IS_EXTERNAL: 'NO',
  ...nulls('API_INTEGRATION CONTEXT_HEADERS'),
  MAX_BATCH_ROWS: NO_NUMBER,
  ...nulls('REQUEST_TRANSLATOR RESPONSE_TRANSLATOR COMPRESSION'),
  IMPORTS: (item) => listProperty(item, 'IMPORTS', false),
  HANDLER: (item) => textProperty(item, 'HANDLER'),
  TARGET_PATH: null,
  ...RUNTIME,
  IS_MEMOIZABLE: (item) => yesNo(item.properties.MEMOIZABLE),
  ...OUTSIDE_ACCESS,
  IS_DATA_METRIC: 'NO',
  IS_AGGREGATE: (item) => yesNo(item.properties.AGGREGATE),
  ARTIFACT_REPOSITORY: (item) => textProperty(item, 'ARTIFACT_REPOSITORY'),
});

const PROCEDURES = systemView('The stored procedures defined in this database', ({ list }) => list('procedure'), {
  ...routine('PROCEDURE'),
  ...TIMES,
  COMMENT: commentOf,
  ...OUTSIDE_ACCESS,
  ...RUNTIME,
  ARTIFACT_REPOSITORY: (item) => textProperty(item, 'ARTIFACT_REPOSITORY'),
  ...OWNER_TYPE,
});

export const OBJECT_VIEWS: Readonly<Record<string, SystemView>> = {
  DATABASES,
  FUNCTIONS,
  INFORMATION_SCHEMA_CATALOG_NAME: systemView('The database that holds this schema', ({ database }) => [database], {
    CATALOG_NAME: nameOf,
  }),
  PACKAGES: systemView(
    'The Python packages that handlers can use',
    ({ env, sought }) => env.packages(sought('PACKAGE_NAME')),
    {
      PACKAGE_NAME: nameOf,
      VERSION: (item) => item.version,
      LANGUAGE: 'python',
      RUNTIME_VERSION: (item) => `3.${item.minor}`,
    },
  ),
  PROCEDURES,
  SCHEMATA,
  SEQUENCES,
};
