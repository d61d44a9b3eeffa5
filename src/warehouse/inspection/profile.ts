/** Retells DuckDB's profile in the names of Snowflake's operators, with none of DuckDB's own text. */

import type { Resolver } from '../../catalog/resolver.js';
import type { ProfileNode } from '../../connection/inspection.js';
import type { Operator } from '../../engine/profile.js';
import { formatName } from '../../sql/identifiers.js';

const NAMES: readonly (readonly [RegExp, string])[] = [
  [/RESULT_COLLECTOR/, 'Result'],
  [/CROSS_PRODUCT/, 'CartesianJoin'],
  [/JOIN/, 'Join'],
  [/GROUP_BY|AGGREGATE/, 'Aggregate'],
  [/TOP_N/, 'SortWithLimit'],
  [/ORDER_BY/, 'Sort'],
  [/WINDOW/, 'WindowFunction'],
  [/FILTER/, 'Filter'],
  [/LIMIT/, 'Limit'],
  [/UNNEST|INOUT/, 'Flatten'],
  [/UNION/, 'UnionAll'],
  [/SAMPLE/, 'Sample'],
  [/CTE_SCAN/, 'WithReference'],
  [/CTE/, 'WithClause'],
  [/TABLE_SCAN/, 'TableScan'],
  [/SCAN|EMPTY/, 'ValuesClause'],
];

function detailOf({ extra_info: info }: Operator, resolver: Resolver): string | undefined {
  if (typeof info['Join Type'] === 'string') return info['Join Type'].toLowerCase().replaceAll('_', ' ');
  const table = resolver.catalog.get(Number(/\.[th](\d+)$/.exec(String(info.Table))?.[1]), 'table');
  return table && resolver.sees(table) ? formatName(resolver.path(table)) : undefined;
}

export function profileOf(operator: Operator, resolver: Resolver): ProfileNode {
  const children = (operator.children ?? []).map((child) => profileOf(child, resolver));
  const name = NAMES.find(([pattern]) => pattern.test(operator.type))?.[1] ?? 'Projection';
  const milliseconds = operator.timing * 1000;
  const [only] = children;
  // Lowering stacks several projections where the user wrote one.
  if (name === 'Projection' && only?.operator === name)
    return { ...only, milliseconds: only.milliseconds + milliseconds };
  const rows = name === 'Result' ? (only?.rows ?? 0) : operator.intermediate_rows;
  return { operator: name, detail: detailOf(operator, resolver), rows, milliseconds, children };
}
