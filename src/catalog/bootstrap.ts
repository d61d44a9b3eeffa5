/** What a new account and a new database start with. */

import type { Change } from './change.js';
import { privilegesOf } from './kinds.js';
import { ACCOUNT, type Database, type Grant, INFORMATION_SCHEMA, type Schema, type User } from './objects.js';

/** The system roles have fixed ids. */
export const SYSTEM_ROLES = { ACCOUNTADMIN: 1, SECURITYADMIN: 2, USERADMIN: 3, SYSADMIN: 4, PUBLIC: 5, ORGADMIN: 6 };

const { ACCOUNTADMIN, SECURITYADMIN, USERADMIN, SYSADMIN } = SYSTEM_ROLES;

/** The first user's id; objects that users create come after it. */
export const FIRST_USER = 7;

const ROLE_COMMENTS: Record<keyof typeof SYSTEM_ROLES, string> = {
  ACCOUNTADMIN: 'Account administrator can manage all aspects of the account.',
  SECURITYADMIN: 'Security administrator can manage security aspects of the account.',
  USERADMIN: 'User administrator can create and manage users and roles',
  SYSADMIN: 'System administrator can create and manage databases and warehouses.',
  PUBLIC: 'Public role is automatically available to every user in the account.',
  ORGADMIN: 'Organization administrator can manage organizations and accounts in organizations',
};

const PARENT_ROLES: Readonly<Record<string, number>> = {
  SECURITYADMIN: ACCOUNTADMIN,
  SYSADMIN: ACCOUNTADMIN,
  USERADMIN: SECURITYADMIN,
};

/** ACCOUNTADMIN holds the account's other privileges itself. */
const DELEGATED: Readonly<Record<string, number>> = {
  'CREATE DATABASE': SYSADMIN,
  'CREATE ROLE': USERADMIN,
  'CREATE USER': USERADMIN,
  'CREATE WAREHOUSE': SYSADMIN,
  'MANAGE GRANTS': SECURITYADMIN,
};

const systemGrant = (privilege: string, grantee: number, createdAt: number, grantOption = false): Grant => ({
  privilege,
  grantee,
  grantor: ACCOUNT,
  grantOption,
  createdAt,
});

export const createInformationSchema = (change: Change, database: Database): Schema =>
  change.create(
    { kind: 'schema', properties: { COMMENT: 'Views describing the contents of schemas in this database' } },
    { parent: database.id, name: INFORMATION_SCHEMA, owner: ACCOUNT },
  );

export function createStandardSchemas(change: Change, database: Database): Schema {
  createInformationSchema(change, database);
  return change.create(
    { kind: 'schema', transient: database.transient },
    { parent: database.id, name: 'PUBLIC', owner: database.owner },
  );
}

export const PYPI_REPOSITORY = 'SNOWFLAKE.SNOWPARK.PYPI_SHARED_REPOSITORY';
export const PACKAGE_REPOSITORIES = [PYPI_REPOSITORY, 'SNOWFLAKE.SNOWPARK.ANACONDA_SHARED_REPOSITORY'];

/** Snowflake's own database, with the role that allows installing from PyPI. */
function createSystemDatabase(change: Change): void {
  const database = change.create({ kind: 'database' }, { parent: ACCOUNT, name: 'SNOWFLAKE', owner: ACCOUNT });
  createInformationSchema(change, database);
  const grants = [{ ...systemGrant('USAGE', SYSTEM_ROLES.PUBLIC, change.now), grantor: ACCOUNTADMIN }];
  change.create(
    { kind: 'databaseRole' },
    { parent: database.id, name: 'PYPI_REPOSITORY_USER', owner: ACCOUNT, grants },
  );
  change.update(database, { grants });
}

export function createAccount(change: Change): void {
  const grants = privilegesOf('account').map((privilege) =>
    systemGrant(privilege, DELEGATED[privilege] ?? ACCOUNTADMIN, change.now, true),
  );
  change.create({ kind: 'account' }, { id: ACCOUNT, parent: -1, name: 'QUINZEE', owner: ACCOUNT, grants });
  for (const [name, id] of Object.entries(SYSTEM_ROLES)) {
    const holder = PARENT_ROLES[name];
    change.create(
      { kind: 'role', properties: { COMMENT: ROLE_COMMENTS[name as keyof typeof SYSTEM_ROLES] } },
      { id, parent: ACCOUNT, name, owner: ACCOUNT, grants: holder ? [systemGrant('USAGE', holder, change.now)] : [] },
    );
  }
  change.create({ kind: 'warehouse' }, { parent: ACCOUNT, name: 'COMPUTE_WH', owner: SYSADMIN });
  const main = change.create({ kind: 'database' }, { parent: ACCOUNT, name: 'MAIN', owner: SYSADMIN });
  createStandardSchemas(change, main);
  createSystemDatabase(change);
}

export function createAdministrator(change: Change, name: string, id?: number): User {
  const properties = {
    DEFAULT_ROLE: 'ACCOUNTADMIN',
    DEFAULT_WAREHOUSE: 'COMPUTE_WH',
    DEFAULT_NAMESPACE: 'MAIN.PUBLIC',
  };
  const user = change.create({ kind: 'user', properties }, { id, parent: ACCOUNT, name, owner: ACCOUNTADMIN });
  const role = change.written.get(ACCOUNTADMIN) ?? change.catalog.existing(ACCOUNTADMIN);
  change.update(role, { grants: [...role.grants, systemGrant('USAGE', user.id, change.now)] });
  return user;
}
