/** Functions that write definitions or read the catalog. */

import { ACCOUNT, type CatalogObject } from '../../catalog/objects.js';
import { tagValue } from '../../catalog/tags.js';
import { sql } from '../../engine/sql.js';
import { invalidIdentifier } from '../../errors/binding.js';
import { invalidObjectName, invalidObjectType } from '../../errors/metadata.js';
import { SqlError } from '../../errors/sql-error.js';
import type { ObjectReference } from '../../sql/ast/ddl.js';
import { formatName, quoteIdentifier, wordSet } from '../../sql/identifiers.js';
import { parseObjectName, parseStatement } from '../../sql/parse.js';
import { VARCHAR } from '../../types/data-type.js';
import { decodeVariant, type Variant } from '../../types/variant/index.js';
import { definitionOf } from '../information-schema/definitions.js';
import { policyNamed, policyReferencesOf } from '../information-schema/policies.js';
import { requireObject } from '../object-reference.js';
import type { Typed } from '../values/typed.js';
import { computed, constant } from '../values/typed.js';
import { type CallSite, type Entry, scalar, tableFunction } from './entry.js';
import { array, boolean, fixed, named, optional, text } from './params.js';

const DEFINED = wordSet(
  'DATABASE SCHEMA TABLE VIEW SEQUENCE FUNCTION PROCEDURE WAREHOUSE FILE_FORMAT DYNAMIC_TABLE PIPE STREAM TASK TAG',
);

const TAGGED = wordSet(
  'DATABASE DATABASE_ROLE FUNCTION INTEGRATION PIPE PROCEDURE ROLE SCHEMA SECRET STAGE STREAM TABLE TASK USER WAREHOUSE',
);

/** The name is written as it would be after DESCRIBE, with a routine's argument types. */
function referenceTo(type: string, name: string, { span }: CallSite, types = DEFINED): ObjectReference {
  if (!types.has(type.toUpperCase())) throw invalidObjectType(type, span);
  try {
    const statement = parseStatement(`DESCRIBE ${type.replace('_', ' ')} ${name}`);
    if (statement.kind === 'describe' && !statement.properties.length) return { ...statement.object, span };
  } catch (error) {
    if (!(error instanceof SqlError) || error.sqlState === '0A000') throw error;
  }
  throw invalidObjectName(name, span);
}

const definedObject = (type: string, name: string, site: CallSite): CatalogObject =>
  type.toUpperCase() === 'POLICY'
    ? policyNamed(name, site.env, site.span)
    : requireObject(referenceTo(type, name, site), site.env, { action: 'GET_DDL', anyRelation: true });

const getDdl = scalar({
  names: ['GET_DDL'],
  params: [fixed(text), fixed(text), optional(fixed(boolean))],
  bind([type, name, qualified], site) {
    if (type.constant === null || name.constant === null) return constant(null, VARCHAR);
    const object = definedObject(type.constant as string, name.constant as string, site);
    return constant(definitionOf(object, { env: site.env, qualified: qualified?.constant === true }), VARCHAR);
  },
});

function taggedPlace(domain: string, name: string, site: CallSite): { object: CatalogObject; column?: string } {
  const { env, span } = site;
  if (domain === 'ACCOUNT') return { object: env.resolver.catalog.existing(ACCOUNT) };
  if (domain !== 'COLUMN') {
    const reference = referenceTo(domain.replace(' ', '_'), name, site, TAGGED);
    return { object: requireObject(reference, env, { action: 'DESCRIBE', anyRelation: true }) };
  }
  const parts = parseObjectName(name);
  const column = parts.at(-1) ?? '';
  const { object } = taggedPlace('TABLE', formatName(parts.slice(0, -1)), site);
  if ('columns' in object && object.columns.some((other) => other.name === column)) return { object, column };
  throw invalidIdentifier(formatName(parts), span);
}

const getTag = scalar({
  names: ['SYSTEM$GET_TAG'],
  params: [fixed(text), fixed(text), fixed(text)],
  bind([tagName, name, domain], site) {
    if ([tagName, name, domain].some((arg) => arg.constant === null)) return constant(null, VARCHAR);
    const { resolver } = site.env;
    const parts = parseObjectName(tagName.constant as string);
    const lookup = { action: 'DESCRIBE', span: site.span };
    // Reading a value takes no privilege on the tag, only on its schema.
    const schema = resolver.container('tag', parts, lookup);
    const tag = resolver.catalog.find(schema.id, 'tag', parts.at(-1) ?? '') ?? resolver.object('tag', parts, lookup);
    const { object, column } = taggedPlace((domain.constant as string).toUpperCase(), name.constant as string, site);
    return constant(tagValue(resolver.catalog, tag, object, column), VARCHAR);
  },
});

/** How each kind of object defines a column that INFER_SCHEMA has found. */
const COLUMN_FORMS: Readonly<Record<string, (name: string, type: string, expression: string) => string>> = {
  TABLE: (name, type) => `${name} ${type}`,
  EXTERNAL_TABLE: (name, type, expression) => `${name} ${type} AS (${expression})`,
  VIEW: (name, _type, expression) => `${name} ${expression === 'null' ? '' : `AS ${expression}`}`,
};

const generateColumnDescription = scalar({
  names: ['GENERATE_COLUMN_DESCRIPTION'],
  params: [array, fixed(text)],
  bind([columns, kind], site) {
    const form = COLUMN_FORMS[String(kind.constant).toUpperCase()];
    if (!form) throw invalidObjectType(String(kind.constant), site.span);
    const describe = (column: Variant): string => {
      const member = (key: string): string => String((column instanceof Map && column.get(key)) || null);
      return form(quoteIdentifier(member('COLUMN_NAME')), member('TYPE'), member('EXPRESSION'));
    };
    return computed(site, [columns], VARCHAR, (stored: string) =>
      (decodeVariant(stored) as Variant[]).map(describe).join(',\n'),
    );
  },
});

const policyReferences = tableFunction({
  names: ['POLICY_REFERENCES'],
  params: ['POLICY_NAME', 'REF_ENTITY_NAME', 'REF_ENTITY_DOMAIN'].map((name) => optional(named(name, fixed(text)))),
  bind(args: readonly (Typed | undefined)[], { env, span }) {
    const [policy, entity, domain] = args.map((arg) => arg?.constant?.toString());
    const result = policyReferencesOf({ policy, entity, domain }, env, span);
    return { columns: result.columns, sql: sql`SELECT * FROM ${env.relation(result)}` };
  },
});

export const metadataFunctions: readonly Entry[] = [getDdl, getTag, policyReferences, generateColumnDescription];
