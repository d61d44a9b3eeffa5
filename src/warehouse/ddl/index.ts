/** The handlers of statements that define objects or grant rights on them. */

import { grantOwnership } from '../access/ownership.js';
import { changePrivileges } from '../access/privileges.js';
import { changeRoles } from '../access/roles.js';
import { createPolicy } from '../policies/define.js';
import { ddl, type Handlers } from '../run.js';
import { alter, comment } from './alter.js';
import { createNamedObject } from './create-object.js';
import { createTable } from './create-table.js';
import { createView } from './create-view.js';
import { drop, undrop } from './drop.js';

export const ddlHandlers = {
  createObject: ddl(createNamedObject),
  createTable: ddl(createTable),
  createView: ddl(createView),
  createPolicy: ddl(createPolicy),
  alter: ddl(alter),
  comment: ddl(comment),
  drop: ddl(drop),
  undrop: ddl(undrop),
  grant: ddl(changePrivileges),
  revoke: ddl(changePrivileges),
  grantOwnership: ddl(grantOwnership),
  grantRole: ddl(changeRoles),
  revokeRole: ddl(changeRoles),
} satisfies Handlers;
