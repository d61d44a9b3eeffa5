/** Functions that write definitions or read the catalog. */

import type { CatalogObject } from '../../catalog/objects.js';
import { sql } from '../../engine/sql.js';
import { invalidObjectType } from '../../errors/metadata.js';
import { quoteIdentifier, wordSet } from '../../sql/identifiers.js';
import { VARCHAR } from '../../types/data-type.js';
import { decodeVariant, type Variant } from '../../types/variant/index.js';
import { definitionOf } from '../information-schema/definitions.js';
import { policyNamed, policyReferencesOf } from '../information-schema/policies.js';
import { requireObject } from '../object-reference.js';
import type { Typed } from '../values/typed.js';
import { computed, constant } from '../values/typed.js';
import { type CallSite, type Entry, scalar, tableFunction } from './entry.js';
import { referenceTo } from './object-names.js';
import { array, boolean, fixed, named, optional, text } from './params.js';
import { tagFunctions } from './tags.js';

const DEFINED = wordSet(
  'DATABASE SCHEMA TABLE VIEW SEQUENCE FUNCTION PROCEDURE WAREHOUSE FILE_FORMAT DYNAMIC_TABLE PIPE STREAM TASK TAG',
);

const definedObject = (type: string, name: string, site: CallSite): CatalogObject =>
  type.toUpperCase() === 'POLICY'
    ? policyNamed(name, site.env, site.span)
    : requireObject(referenceTo(type, name, site, DEFINED), site.env, { action: 'GET_DDL', anyRelation: true });

const getDdl = scalar({
  names: ['GET_DDL'],
  params: [fixed(text), fixed(text), optional(fixed(boolean))],
  bind([type, name, qualified], site) {
    if (type.constant === null || name.constant === null) return constant(null, VARCHAR);
    const object = definedObject(type.constant as string, name.constant as string, site);
    return constant(definitionOf(object, { env: site.env, qualified: qualified?.constant === true }), VARCHAR);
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

export const metadataFunctions: readonly Entry[] = [
  getDdl,
  ...tagFunctions,
  policyReferences,
  generateColumnDescription,
];
