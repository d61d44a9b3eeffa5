/** Context functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const allUserNames = /* @__PURE__ */ scalar('ALL_USER_NAMES', '', 'array');
export const currentAccount = /* @__PURE__ */ scalar('CURRENT_ACCOUNT', '', 'string');
export const currentAccountName = /* @__PURE__ */ scalar('CURRENT_ACCOUNT_NAME', '', 'string');
export const currentAvailableRoles = /* @__PURE__ */ scalar('CURRENT_AVAILABLE_ROLES', '', 'string');
export const currentClient = /* @__PURE__ */ scalar('CURRENT_CLIENT', '', 'string');
export const currentDatabase = /* @__PURE__ */ scalar('CURRENT_DATABASE', '', 'string');
export const currentIpAddress = /* @__PURE__ */ scalar('CURRENT_IP_ADDRESS', '', 'string');
export const currentOrganizationName = /* @__PURE__ */ scalar('CURRENT_ORGANIZATION_NAME', '', 'string');
export const currentOrganizationUser = /* @__PURE__ */ scalar('CURRENT_ORGANIZATION_USER', '', 'string');
export const currentRegion = /* @__PURE__ */ scalar('CURRENT_REGION', '', 'string');
export const currentRole = /* @__PURE__ */ scalar('CURRENT_ROLE', '', 'string');
export const currentRoleType = /* @__PURE__ */ scalar('CURRENT_ROLE_TYPE', '', 'string');
export const currentSchema = /* @__PURE__ */ scalar('CURRENT_SCHEMA', '', 'string');
export const currentSchemas = /* @__PURE__ */ scalar('CURRENT_SCHEMAS', '', 'string');
export const currentSecondaryRoles = /* @__PURE__ */ scalar('CURRENT_SECONDARY_ROLES', '', 'string');
export const currentSession = /* @__PURE__ */ scalar('CURRENT_SESSION', '', 'string');
export const currentStatement = /* @__PURE__ */ scalar('CURRENT_STATEMENT', '', 'string');
export const currentTransaction = /* @__PURE__ */ scalar('CURRENT_TRANSACTION', '', 'string');
export const currentUser = /* @__PURE__ */ scalar('CURRENT_USER', '', 'string');
export const currentVersion = /* @__PURE__ */ scalar('CURRENT_VERSION', '', 'string');
export const currentWarehouse = /* @__PURE__ */ scalar('CURRENT_WAREHOUSE', '', 'string');
export const getvariable = /* @__PURE__ */ scalar('GETVARIABLE', 'V', 'string');
export const invokerRole = /* @__PURE__ */ scalar('INVOKER_ROLE', '', 'string');
export const invokerShare = /* @__PURE__ */ scalar('INVOKER_SHARE', '', 'string');
export const isDatabaseRoleInSession = /* @__PURE__ */ scalar('IS_DATABASE_ROLE_IN_SESSION', 'C', 'boolean');
export const isGrantedToInvokerRole = /* @__PURE__ */ scalar('IS_GRANTED_TO_INVOKER_ROLE', 'C', 'boolean');
export const isRoleInSession = /* @__PURE__ */ scalar('IS_ROLE_IN_SESSION', 'C', 'boolean');
export const lastQueryId = /* @__PURE__ */ scalar('LAST_QUERY_ID', 'v', 'string');
export const lastTransaction = /* @__PURE__ */ scalar('LAST_TRANSACTION', '', 'string');
