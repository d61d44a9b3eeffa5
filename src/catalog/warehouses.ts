/** The sizes and default settings of virtual warehouses, which are recorded and shown but compute nothing. */

import type { CatalogObject } from './objects.js';

export const WAREHOUSE_SIZES = [
  { shown: 'X-Small', written: ['XSMALL', 'X-SMALL'] },
  { shown: 'Small', written: ['SMALL'] },
  { shown: 'Medium', written: ['MEDIUM'] },
  { shown: 'Large', written: ['LARGE'] },
  { shown: 'X-Large', written: ['XLARGE', 'X-LARGE'] },
  { shown: '2X-Large', written: ['XXLARGE', 'X2LARGE', '2X-LARGE'] },
  { shown: '3X-Large', written: ['XXXLARGE', 'X3LARGE', '3X-LARGE'] },
  { shown: '4X-Large', written: ['X4LARGE', '4X-LARGE'] },
  { shown: '5X-Large', written: ['X5LARGE', '5X-LARGE'] },
  { shown: '6X-Large', written: ['X6LARGE', '6X-LARGE'] },
];

const WAREHOUSE_DEFAULTS = {
  WAREHOUSE_TYPE: 'STANDARD',
  WAREHOUSE_SIZE: 'XSMALL',
  MAX_CLUSTER_COUNT: 1,
  MIN_CLUSTER_COUNT: 1,
  SCALING_POLICY: 'STANDARD',
  AUTO_SUSPEND: 600,
  AUTO_RESUME: true,
  ENABLE_QUERY_ACCELERATION: false,
  QUERY_ACCELERATION_MAX_SCALE_FACTOR: 8,
  MAX_CONCURRENCY_LEVEL: 8,
  STATEMENT_QUEUED_TIMEOUT_IN_SECONDS: 0,
  STATEMENT_TIMEOUT_IN_SECONDS: 172_800,
};

/** A warehouse's settings, with defaults filled in and its size as Snowflake shows it. */
export function warehouseSettings({ properties }: CatalogObject): typeof WAREHOUSE_DEFAULTS {
  const entries = Object.entries(WAREHOUSE_DEFAULTS).map(([name, value]) => [name, properties[name] ?? value]);
  const settings: typeof WAREHOUSE_DEFAULTS = Object.fromEntries(entries);
  const size = WAREHOUSE_SIZES.find(({ written }) => written.includes(settings.WAREHOUSE_SIZE));
  return { ...settings, WAREHOUSE_SIZE: size?.shown ?? settings.WAREHOUSE_SIZE };
}
