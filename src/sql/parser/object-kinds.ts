/** How the kinds of object are spelt, in the singular and the plural, and references to an object of a kind. */

import type { ObjectKind, ObjectReference } from '../ast/ddl.js';
import type { TypeName } from '../ast/expression.js';
import { objectName } from './names.js';
import { isName, type Parser } from './parser.js';
import { typeName } from './type-name.js';

/** Where one spelling begins another, the longer comes first. */
const KINDS: Readonly<Record<string, ObjectKind>> = {
  ACCOUNT: 'account',
  'DATABASE ROLE': 'databaseRole',
  DATABASE: 'database',
  SCHEMA: 'schema',
  TABLE: 'table',
  VIEW: 'view',
  'MATERIALIZED VIEW': 'materializedView',
  SEQUENCE: 'sequence',
  FUNCTION: 'function',
  PROCEDURE: 'procedure',
  WAREHOUSE: 'warehouse',
  USER: 'user',
  ROLE: 'role',
  'NETWORK RULE': 'networkRule',
  SECRET: 'secret',
  TAG: 'tag',
  'EXTERNAL ACCESS INTEGRATION': 'integration',
  INTEGRATION: 'integration',
  'MASKING POLICY': 'maskingPolicy',
  'ROW ACCESS POLICY': 'rowAccessPolicy',
  STAGE: 'stage',
  'FILE FORMAT': 'fileFormat',
  STREAM: 'stream',
  TASK: 'task',
  'DYNAMIC TABLE': 'dynamicTable',
  PIPE: 'pipe',
};

/** Snowflake's other kinds. */
const REFUSED_KINDS = `AGENT, AGGREGATION POLICY, ALERT, API INTEGRATION, APPLICATION PACKAGE, APPLICATION ROLE,
  APPLICATION, AUTHENTICATION POLICY, CATALOG INTEGRATION, COMPUTE POOL, CONNECTION, CONTACT, CORTEX SEARCH SERVICE,
  DATA METRIC FUNCTION, DATASET, DBT PROJECT, EVENT TABLE,
  EXTERNAL FUNCTION, EXTERNAL TABLE, EXTERNAL VOLUME, FAILOVER GROUP, GIT REPOSITORY, HYBRID TABLE, ICEBERG TABLE,
  IMAGE REPOSITORY, INDEX, INTERACTIVE TABLE, JOIN POLICY, LISTING, MANAGED ACCOUNT, MODEL, NETWORK POLICY,
  NOTEBOOK, NOTIFICATION INTEGRATION, PACKAGES POLICY, PASSWORD POLICY, PRIVACY POLICY,
  PROJECTION POLICY, REPLICATION GROUP, RESOURCE MONITOR, SECURITY INTEGRATION, SEMANTIC VIEW, SERVICE,
  SESSION POLICY, SHARE, SNAPSHOT, STORAGE INTEGRATION, STREAMLIT`.split(/,\s+/);

const plural = (spelling: string): string => `${spelling.replace(/Y$/, 'IE').replace(/X$/, 'XE')}S`;

export const PLURAL_KINDS: Readonly<Record<string, ObjectKind>> = Object.fromEntries(
  Object.entries(KINDS).map(([spelling, kind]) => [plural(spelling), kind]),
);

export const REFUSED_PLURALS = REFUSED_KINDS.map(plural);

/** The kind that comes next, if any. `verb` names the statement when the kind is refused. */
export function optionalKind(p: Parser, verb: string): ObjectKind | undefined {
  // A word that nothing follows is a name.
  if (p.peek().kind === 'end' || [';', '.'].includes(p.peek().key)) return p.choose({ ACCOUNT: 'account' });
  p.refuseAny(REFUSED_KINDS, `${verb} `);
  return p.choose(KINDS);
}

export function objectKind(p: Parser, verb: string): ObjectKind {
  p.refuseAny(REFUSED_KINDS, `${verb} `);
  return p.choose(KINDS) ?? p.fail();
}

export function pluralKind(p: Parser, verb: string): ObjectKind {
  p.refuseAny(REFUSED_PLURALS, `${verb} `);
  return p.choose(PLURAL_KINDS) ?? p.fail();
}

/** A signature may name its arguments. */
function signatureType(p: Parser): TypeName {
  const isNamed = isName(p.peek()) && !['PRECISION', 'VARYING', 'WITHOUT'].includes(p.peek().key);
  if (isNamed) p.name();
  return typeName(p);
}

export function objectReference(p: Parser, kind: ObjectKind): ObjectReference {
  const start = p.token;
  const name = objectName(p);
  const isRoutine = kind === 'function' || kind === 'procedure';
  const signature = isRoutine && p.is('(') ? p.enclosed('(', ')', signatureType) : undefined;
  return { objectKind: kind, name, signature, span: p.span(start) };
}
