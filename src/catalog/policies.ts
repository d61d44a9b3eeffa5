/** Masking and row access policies, and their uses on tables and views. */

import type { DataType, Field } from '../types/data-type.js';
import type { Catalog } from './catalog.js';
import type { CatalogObject, ObjectBase, Table, View } from './objects.js';

export type PolicyKind = 'maskingPolicy' | 'rowAccessPolicy';

export interface Policy extends ObjectBase {
  readonly kind: PolicyKind;
  readonly parameters: readonly Field[];
  readonly returns: DataType;
  /** An expression, as Snowflake SQL. */
  readonly body: string;
}

export interface PolicyUse {
  readonly kind: PolicyKind;
  /** The policy's id. */
  readonly policy: number;
  /** The names of the columns that are its arguments. A masking policy masks the first. */
  readonly columns: readonly string[];
}

export type Protected = Table | View;

/** The account's privilege that stands for APPLY on every policy of a kind. */
export const APPLY_ANY = { maskingPolicy: 'APPLY MASKING POLICY', rowAccessPolicy: 'APPLY ROW ACCESS POLICY' };

export const isPolicy = (object: CatalogObject): object is Policy => object.kind in APPLY_ANY;

export const maskOn = ({ policies }: Protected, column: string): PolicyUse | undefined =>
  policies?.find(({ kind, columns }) => kind === 'maskingPolicy' && columns[0] === column);

export const rowAccessOn = ({ policies }: Protected): PolicyUse | undefined =>
  policies?.find(({ kind }) => kind === 'rowAccessPolicy');

export interface PolicyReference {
  readonly relation: Protected;
  readonly use: PolicyUse;
  readonly policy: Policy;
}

/** Every use of an existing policy on an existing table or view. */
export const policyReferences = (catalog: Catalog): PolicyReference[] =>
  [...catalog.all()].flatMap((relation) => {
    if (!('policies' in relation) || !catalog.isLive(relation)) return [];
    return (relation.policies ?? []).flatMap((use) => {
      const policy = catalog.get(use.policy, use.kind);
      return policy ? [{ relation, use, policy }] : [];
    });
  });
