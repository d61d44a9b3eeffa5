/** SHOW MASKING POLICIES, SHOW ROW ACCESS POLICIES and SHOW TAGS. */

import type { Policy, PolicyKind } from '../../catalog/policies.js';
import { allowedValues, type Tag } from '../../catalog/tags.js';
import { policyKindText } from '../../compiler/information-schema/policies.js';
import { common, type Listing, listing } from './listing.js';

const policies = (kind: PolicyKind): Listing =>
  listing<Policy>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list(kind, within),
    paged: true,
    layout: {
      ...common('created_on name database_name schema_name'),
      kind: policyKindText,
      ...common('owner comment owner_role_type'),
      options: ({ properties }) => (properties.EXEMPT_OTHER_POLICIES ? '{"EXEMPT_OTHER_POLICIES":"TRUE"}' : ''),
    },
  });

const tags = listing<Tag>({
  level: 'schema',
  items: ({ env, within }) => env.resolver.list('tag', within),
  layout: {
    ...common('created_on name database_name schema_name owner comment'),
    allowed_values: (tag) => JSON.stringify(allowedValues(tag)) ?? null,
    ...common('owner_role_type'),
  },
});

export const POLICY_LISTINGS: Readonly<Record<string, Listing>> = {
  'masking policies': policies('maskingPolicy'),
  'row access policies': policies('rowAccessPolicy'),
  tags,
};
