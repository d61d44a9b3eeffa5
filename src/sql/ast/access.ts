/** Syntax of GRANT, REVOKE and SHOW GRANTS. */

import type { ObjectKind, ObjectReference } from './ddl.js';
import type { Form, Node, ObjectName } from './expression.js';
import type { Query } from './query.js';

/** A bare name after TO or FROM is a role. */
export interface Principal extends Node {
  readonly objectKind: 'role' | 'databaseRole' | 'user';
  readonly name: ObjectName;
}

/** `ON ACCOUNT`, `ON TABLE t`, or `ON ALL|FUTURE TABLES IN SCHEMA|DATABASE x`. */
export type GrantTarget =
  | { readonly kind: 'account' }
  | { readonly kind: 'object'; readonly object: ObjectReference }
  | { readonly kind: 'all' | 'future'; readonly objectKind: ObjectKind; readonly container: ObjectReference };

interface PrivilegeChange {
  /** In upper case with single spaces, such as `CREATE TABLE`. */
  readonly privileges: 'all' | readonly string[];
  readonly target: GrantTarget;
  readonly grantee: Principal;
  /** WITH GRANT OPTION, or REVOKE's GRANT OPTION FOR. */
  readonly grantOption: boolean;
  /** `GRANT [ALL] CALLER …`, or `GRANT [ALL] INHERITED CALLER …`, whose target is `all`. */
  readonly caller?: 'direct' | 'inherited';
}

export type Grant = Form<'grant', PrivilegeChange>;

export type Revoke = Form<'revoke', PrivilegeChange & { cascade: boolean }>;

export type GrantOwnership = Form<
  'grantOwnership',
  { target: GrantTarget; grantee: Principal; currentGrants?: 'copy' | 'revoke' }
>;

export type GrantRole = Form<'grantRole', { roles: readonly Principal[]; grantee: Principal }>;

export type RevokeRole = Form<'revokeRole', { roles: readonly Principal[]; grantee: Principal }>;

export type GrantFilter =
  /** Plain SHOW GRANTS: the roles of the current user. */
  | { readonly kind: 'mine' }
  | { readonly kind: 'account' }
  /** `in` follows SHOW FUTURE GRANTS. */
  | { readonly kind: 'on' | 'in'; readonly object: ObjectReference }
  | { readonly kind: 'to' | 'of'; readonly principal: Principal };

export type ShowGrants = Form<'showGrants', { future: boolean; caller: boolean; filter: GrantFilter; limit?: number }>;

/** `EXECUTE USING POLICY_CONTEXT(name => 'value', name => ('value', …)) AS query`. */
export type PolicyContext = Form<
  'policyContext',
  { settings: readonly { readonly name: string; readonly values: readonly string[] }[]; query: Query }
>;

export type AccessStatement = PolicyContext | Grant | Revoke | GrantOwnership | GrantRole | RevokeRole | ShowGrants;
