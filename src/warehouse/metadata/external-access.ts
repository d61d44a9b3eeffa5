/** SHOW and DESCRIBE of network rules, secrets and integrations. A secret's value is never shown. */

import { listOf } from '../../catalog/external-access.js';
import { type CatalogObject, textProperty } from '../../catalog/objects.js';
import type { Environment, StoredResult } from '../../compiler/environment.js';
import { type Layout, tabulate, trueFalse, whole } from '../../compiler/information-schema/layout.js';
import { common, type Listing, listing } from './listing.js';

const word = (name: string) => (object: CatalogObject) => textProperty(object, name)?.toUpperCase();

const RULE: Layout<CatalogObject> = {
  ...common('created_on name database_name schema_name owner comment'),
  type: word('TYPE'),
  mode: word('MODE'),
};

const SECRET: Layout<CatalogObject> = {
  ...common('created_on name schema_name database_name owner comment'),
  secret_type: word('TYPE'),
};

const integrations = listing<CatalogObject>({
  level: 'account',
  items: ({ env, within }) => env.resolver.list('integration', within),
  layout: {
    ...common('name'),
    type: 'EXTERNAL_ACCESS',
    category: 'SECURITY',
    enabled: ({ properties }) => trueFalse(properties.ENABLED),
    ...common('comment created_on'),
  },
});

export const EXTERNAL_ACCESS_LISTINGS: Readonly<Record<string, Listing>> = {
  integrations,
  'external access integrations': integrations,
  'network rules': listing<CatalogObject>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list('networkRule', within),
    layout: {
      ...RULE,
      entries_in_valuelist: whole((rule) => listOf(rule, 'VALUE_LIST').length),
      ...common('owner_role_type'),
    },
  }),
  secrets: listing<CatalogObject>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list('secret', within),
    layout: { ...SECRET, oauth_scopes: null, ...common('owner_role_type') },
  }),
};

type Setting = readonly [property: string, type: string, value: string | null, initial: string | null];

const SETTING: Layout<Setting> = {
  property: (setting) => setting[0],
  property_type: (setting) => setting[1],
  property_value: (setting) => setting[2],
  property_default: (setting) => setting[3],
};

export function describeExternalAccess(object: CatalogObject, env: Environment): StoredResult {
  if (object.kind === 'networkRule')
    return tabulate({ ...RULE, value_list: (rule) => listOf(rule, 'VALUE_LIST').join() }, [object], env);
  if (object.kind === 'secret')
    return tabulate({ ...SECRET, username: (secret) => textProperty(secret, 'USERNAME') }, [object], env);
  const list = (name: string): Setting => [name, 'List', `[${listOf(object, name).join(', ')}]`, '[]'];
  const settings: Setting[] = [
    ['ENABLED', 'Boolean', trueFalse(object.properties.ENABLED), 'false'],
    list('ALLOWED_NETWORK_RULES'),
    list('ALLOWED_AUTHENTICATION_SECRETS'),
    ['COMMENT', 'String', textProperty(object, 'COMMENT'), null],
  ];
  return tabulate(SETTING, settings, env);
}
