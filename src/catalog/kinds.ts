/** One description for each kind of object: where it lives, what may be granted on it, and its properties. */

import { LOG_LEVELS } from '../types/parameters.js';
import type { CatalogObject, ObjectKind } from './objects.js';
import { pipelineKinds, TASK_DEFAULTS } from './pipeline-kinds.js';
import { WAREHOUSE_SIZES } from './warehouses.js';

/** `name` takes an identifier, `count` no negative number, and `digits` an integer of any size; a list holds the words that are allowed. */
export type PropertyType = 'text' | 'name' | 'integer' | 'count' | 'digits' | 'boolean' | 'list' | readonly string[];

export interface KindDescription {
  /** As SQL spells it. */
  readonly keyword: string;
  readonly parent: 'account' | 'database' | 'schema';
  /** The kind with which it shares its names, if not itself. */
  readonly namespace?: ObjectKind;
  /** What ALL grants. A container also has `CREATE …` for each kind that it holds. */
  readonly privileges: readonly string[];
  /** Besides COMMENT. */
  readonly properties: Readonly<Record<string, PropertyType>>;
  /** The privilege that allows setting properties, if ownership is not needed. */
  readonly alteredWith?: string;
  /** Kept for its retention time when dropped. */
  readonly restorable?: boolean;
}

const LOGGING = {
  LOG_LEVEL: [...LOG_LEVELS, 'OFF'],
  METRIC_LEVEL: ['ALL', 'NONE'],
  TRACE_LEVEL: ['ALWAYS', 'ON_EVENT', 'OFF'],
} as const;

const STORAGE = {
  DATA_RETENTION_TIME_IN_DAYS: 'count',
  MAX_DATA_EXTENSION_TIME_IN_DAYS: 'count',
  DEFAULT_DDL_COLLATION: 'text',
} as const;

const PYTHON = { DEFAULT_PYTHON_ARTIFACT_REPOSITORY: 'name' } as const;

/** Types that have no entry of their own, and on which set-up scripts grant CREATE all the same. */
const ALSO_CREATED = `ALERT, EVENT TABLE, EXTERNAL TABLE, ICEBERG TABLE,
  MATERIALIZED VIEW, STREAMLIT`.split(/,\s+/);

const ROW_PRIVILEGES = ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'REFERENCES'];

const routine = (keyword: string): KindDescription => ({
  keyword,
  parent: 'schema',
  privileges: ['USAGE', 'MONITOR'],
  properties: { ...LOGGING, SECURE: 'boolean', EXTERNAL_ACCESS_INTEGRATIONS: 'list', SECRETS: 'list' },
});

/** A dynamic table is a table with a description of its own. */
export type DescribedKind = ObjectKind | 'dynamicTable';

export const KINDS: Readonly<Record<DescribedKind, KindDescription>> = {
  ...pipelineKinds(LOGGING, { ...STORAGE, CLUSTER_BY: 'text' }),
  account: {
    keyword: 'ACCOUNT',
    parent: 'account',
    privileges: [
      'APPLY MASKING POLICY',
      'APPLY ROW ACCESS POLICY',
      'APPLY TAG',
      'CREATE NETWORK POLICY',
      'CREATE SHARE',
      'EXECUTE ALERT',
      'EXECUTE MANAGED TASK',
      'EXECUTE TASK',
      'IMPORT SHARE',
      'MANAGE CALLER GRANTS',
      'MANAGE GRANTS',
      'MANAGE WAREHOUSES',
      'MONITOR EXECUTION',
      'MONITOR USAGE',
    ],
    properties: { ...STORAGE, ...LOGGING, ...PYTHON, ...TASK_DEFAULTS },
  },
  database: {
    keyword: 'DATABASE',
    parent: 'account',
    privileges: ['MODIFY', 'MONITOR', 'USAGE'],
    properties: { ...STORAGE, ...LOGGING, ...PYTHON, ...TASK_DEFAULTS },
    alteredWith: 'MODIFY',
    restorable: true,
  },
  schema: {
    keyword: 'SCHEMA',
    parent: 'database',
    privileges: [
      'ADD SEARCH OPTIMIZATION',
      'MODIFY',
      'MONITOR',
      'USAGE',
      ...ALSO_CREATED.map((type) => `CREATE ${type}`),
    ],
    properties: { ...STORAGE, ...LOGGING, ...PYTHON, ...TASK_DEFAULTS, MANAGED_ACCESS: 'boolean' },
    alteredWith: 'MODIFY',
    restorable: true,
  },
  warehouse: {
    keyword: 'WAREHOUSE',
    parent: 'account',
    privileges: ['APPLYBUDGET', 'MODIFY', 'MONITOR', 'OPERATE', 'USAGE'],
    properties: {
      AUTO_RESUME: 'boolean',
      AUTO_SUSPEND: 'integer',
      ENABLE_QUERY_ACCELERATION: 'boolean',
      GENERATION: 'text',
      INITIALLY_SUSPENDED: 'boolean',
      MAX_CLUSTER_COUNT: 'count',
      MAX_CONCURRENCY_LEVEL: 'integer',
      MIN_CLUSTER_COUNT: 'count',
      QUERY_ACCELERATION_MAX_SCALE_FACTOR: 'integer',
      RESOURCE_CONSTRAINT: 'text',
      SCALING_POLICY: ['STANDARD', 'ECONOMY'],
      STATEMENT_QUEUED_TIMEOUT_IN_SECONDS: 'integer',
      STATEMENT_TIMEOUT_IN_SECONDS: 'count',
      WAIT_FOR_COMPLETION: 'boolean',
      WAREHOUSE_SIZE: WAREHOUSE_SIZES.flatMap((size) => size.written),
      WAREHOUSE_TYPE: ['STANDARD', 'SNOWPARK-OPTIMIZED'],
    },
    alteredWith: 'MODIFY',
  },
  role: { keyword: 'ROLE', parent: 'account', privileges: [], properties: {} },
  databaseRole: { keyword: 'DATABASE ROLE', parent: 'database', privileges: [], properties: {} },
  user: {
    keyword: 'USER',
    parent: 'account',
    privileges: ['MODIFY PROGRAMMATIC AUTHENTICATION METHODS', 'MONITOR'],
    properties: {
      DEFAULT_NAMESPACE: 'name',
      DEFAULT_ROLE: 'name',
      DEFAULT_SECONDARY_ROLES: 'list',
      DEFAULT_WAREHOUSE: 'name',
      DISABLED: 'boolean',
      DISPLAY_NAME: 'text',
      EMAIL: 'text',
      FIRST_NAME: 'text',
      LAST_NAME: 'text',
      LOGIN_NAME: 'text',
      MIDDLE_NAME: 'text',
      MINS_TO_UNLOCK: ['0'],
      MUST_CHANGE_PASSWORD: 'boolean',
      PASSWORD: 'text',
      RSA_PUBLIC_KEY: 'text',
      RSA_PUBLIC_KEY_2: 'text',
      TYPE: ['PERSON', 'SERVICE', 'LEGACY_SERVICE'],
    },
  },
  table: {
    keyword: 'TABLE',
    parent: 'schema',
    privileges: [...ROW_PRIVILEGES, 'APPLYBUDGET', 'EVOLVE SCHEMA', 'REBUILD'],
    properties: { ...STORAGE, CHANGE_TRACKING: 'boolean', CLUSTER_BY: 'text', ENABLE_SCHEMA_EVOLUTION: 'boolean' },
    restorable: true,
  },
  view: {
    keyword: 'VIEW',
    parent: 'schema',
    namespace: 'table',
    privileges: ROW_PRIVILEGES,
    properties: { CHANGE_TRACKING: 'boolean', CLUSTER_BY: 'text', SECURE: 'boolean' },
  },
  sequence: {
    keyword: 'SEQUENCE',
    parent: 'schema',
    privileges: ['USAGE'],
    properties: { START: 'digits', INCREMENT: 'digits', ORDER: 'boolean' },
  },
  networkRule: {
    keyword: 'NETWORK RULE',
    parent: 'schema',
    privileges: ['USAGE'],
    properties: { MODE: 'name', TYPE: 'name', VALUE_LIST: 'list' },
  },
  secret: {
    keyword: 'SECRET',
    parent: 'schema',
    privileges: ['READ', 'USAGE'],
    properties: { PASSWORD: 'text', SECRET_STRING: 'text', TYPE: 'name', USERNAME: 'text' },
  },
  integration: {
    keyword: 'INTEGRATION',
    parent: 'account',
    privileges: ['USAGE'],
    properties: { ALLOWED_AUTHENTICATION_SECRETS: 'list', ALLOWED_NETWORK_RULES: 'list', ENABLED: 'boolean' },
  },
  tag: { keyword: 'TAG', parent: 'schema', privileges: ['APPLY', 'READ'], properties: { ALLOWED_VALUES: 'list' } },
  stage: { keyword: 'STAGE', parent: 'schema', privileges: ['READ', 'USAGE', 'WRITE'], properties: {} },
  fileFormat: { keyword: 'FILE FORMAT', parent: 'schema', privileges: ['USAGE'], properties: {} },
  function: routine('FUNCTION'),
  procedure: routine('PROCEDURE'),
  maskingPolicy: {
    keyword: 'MASKING POLICY',
    parent: 'schema',
    privileges: ['APPLY'],
    properties: { EXEMPT_OTHER_POLICIES: 'boolean' },
  },
  rowAccessPolicy: { keyword: 'ROW ACCESS POLICY', parent: 'schema', privileges: ['APPLY'], properties: {} },
};

export const namespaceOf = (kind: ObjectKind): ObjectKind => KINDS[kind].namespace ?? kind;

interface Variety {
  readonly kind: ObjectKind;
  readonly materialized?: boolean;
  readonly dynamic?: unknown;
}

export const describedKind = ({ kind, dynamic }: Variety): DescribedKind => (dynamic ? 'dynamicTable' : kind);

/** The type of an object as GRANT and CREATE spell it. */
export const keywordOf = (object: Variety): string =>
  object.materialized ? 'MATERIALIZED VIEW' : KINDS[describedKind(object)].keyword;

/** A keyword as it starts a sentence: `Database role`. */
export const titled = (keyword: string): string => keyword.charAt(0) + keyword.slice(1).toLowerCase();

export const titleOf = (object: CatalogObject): string => titled(keywordOf(object));

/** Every privilege that can be granted on the kind, ownership aside. */
export const privilegesOf = (kind: DescribedKind): string[] => [
  ...KINDS[kind].privileges,
  ...Object.values(KINDS)
    .filter(({ parent, keyword }) => parent === kind && keyword !== 'ACCOUNT')
    .map(({ keyword }) => `CREATE ${keyword}`),
];
