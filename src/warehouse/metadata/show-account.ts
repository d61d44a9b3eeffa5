/** SHOW of databases, schemas and warehouses. */

import { type Database, type Schema, textProperty, type Warehouse } from '../../catalog/objects.js';
import { warehouseSettings } from '../../catalog/warehouses.js';
import { altered, created } from '../../compiler/information-schema/facts.js';
import { NO_NUMBER, nulls, trueFalse, whole, yn } from '../../compiler/information-schema/layout.js';
import { allOf, common, type Listing, listing, terse, userSetting } from './listing.js';
import { RETENTION } from './show-relations.js';

const options = (container: Database | Schema): string =>
  [container.transient && 'TRANSIENT', container.kind === 'schema' && container.managed && 'MANAGED ACCESS']
    .filter(Boolean)
    .join(', ');

const databases = listing<Database>({
  level: 'account',
  items: allOf('database'),
  paged: true,
  terse: terse('STANDARD'),
  layout: {
    ...common('created_on name'),
    is_default: 'N',
    is_current: ({ id }, env) => yn(id === env.resolver.database?.id),
    origin: '',
    ...common('owner comment'),
    options,
    ...RETENTION,
    kind: 'STANDARD',
    ...common('owner_role_type'),
    ...nulls('object_visibility data_quality_monitoring_settings resharing_settings'),
  },
});

const schemas = listing<Schema>({
  level: 'database',
  items: allOf('schema'),
  paged: true,
  terse: terse(null),
  layout: {
    ...common('created_on name'),
    is_default: 'N',
    is_current: ({ id }, env) => yn(id === env.resolver.schema?.id),
    ...common('database_name owner comment'),
    options,
    ...RETENTION,
    ...common('owner_role_type'),
    ...nulls('classification_profile_database classification_profile_schema classification_profile object_visibility'),
    is_nested: 'false',
  },
});

const NONE = whole(() => 0);

const warehouses = listing<Warehouse>({
  level: 'account',
  items: allOf('warehouse'),
  layout: {
    ...common('name'),
    state: (item) => (item.suspended ? 'SUSPENDED' : 'STARTED'),
    type: (item) => warehouseSettings(item).WAREHOUSE_TYPE,
    size: (item) => warehouseSettings(item).WAREHOUSE_SIZE,
    min_cluster_count: whole((item) => warehouseSettings(item).MIN_CLUSTER_COUNT),
    max_cluster_count: whole((item) => warehouseSettings(item).MAX_CLUSTER_COUNT),
    started_clusters: whole((item) => Number(!item.suspended)),
    running: NONE,
    queued: NONE,
    is_default: ({ name }, env) => yn(name === userSetting(env, 'DEFAULT_WAREHOUSE')),
    is_current: ({ name }, env) => yn(name === env.session.warehouse),
    auto_suspend: whole((item) => warehouseSettings(item).AUTO_SUSPEND),
    auto_resume: (item) => trueFalse(warehouseSettings(item).AUTO_RESUME),
    available: '',
    provisioning: '',
    quiescing: '',
    other: '',
    created_on: created,
    resumed_on: altered,
    updated_on: altered,
    ...common('owner comment'),
    enable_query_acceleration: (item) => trueFalse(warehouseSettings(item).ENABLE_QUERY_ACCELERATION),
    query_acceleration_max_scale_factor: whole((item) => warehouseSettings(item).QUERY_ACCELERATION_MAX_SCALE_FACTOR),
    resource_monitor: 'null',
    actives: NONE,
    pendings: NONE,
    failed: NONE,
    suspended: NONE,
    uuid: (item) => String(item.id),
    scaling_policy: (item) => warehouseSettings(item).SCALING_POLICY,
    ...common('owner_role_type'),
    resource_constraint: (item) => textProperty(item, 'RESOURCE_CONSTRAINT') ?? 'STANDARD_GEN_2',
    generation: (item) => textProperty(item, 'GENERATION') ?? '2',
    query_throughput_multiplier: NO_NUMBER,
    ...nulls('max_query_performance_level disabled_reasons tables'),
  },
});

export const ACCOUNT_LISTINGS: Readonly<Record<string, Listing>> = {
  databases,
  schemas,
  warehouses,
};
