/** EXPLAIN. The statement is compiled, with all of its checks; the plan shows only the tables that it reads. */

import { rowsOf } from '../connection/rows.js';
import type { Explain } from '../sql/ast/statement.js';
import { INTEGER, VARCHAR } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import type { Outcome } from './run.js';

interface Operator {
  readonly id: number;
  readonly parentOperators?: readonly number[];
  readonly operation: string;
  readonly objects?: readonly string[];
  readonly expressions?: readonly string[];
}

const STATISTICS = ['partitionsTotal', 'partitionsAssigned', 'bytesAssigned'];

const COLUMNS = [
  ...['step', 'id'].map((name) => ({ name, type: INTEGER })),
  ...['parentOperators', 'operation', 'objects', 'alias', 'expressions'].map((name) => ({ name, type: VARCHAR })),
  ...STATISTICS.map((name) => ({ name, type: INTEGER })),
].map((column) => ({ ...column, nullable: true }));

function asTable(operators: readonly Operator[]): Value[][] {
  const rows = operators.map(({ id, parentOperators, operation, objects, expressions }): Value[] => [
    1n,
    BigInt(id),
    parentOperators ? `[${parentOperators}]` : null,
    operation,
    objects?.join(', ') ?? null,
    null,
    expressions?.join(', ') ?? null,
  ]);
  return [[null, null, null, 'GlobalStats', null, null, null, ...STATISTICS.map(() => 0n)], ...rows];
}

function asText(operators: readonly Operator[]): string {
  const lines = operators.map(({ id, parentOperators, operation, objects, expressions }) => {
    const indent = parentOperators ? '     ' : '';
    return `1:${id}     ${indent}->${operation}  ${(objects ?? expressions)?.join(', ')}`;
  });
  return ['GlobalStats:', ...STATISTICS.map((name) => `    ${name}=0`), 'Operations:', ...lines, ''].join('\n');
}

const asJson = (operators: readonly Operator[]): string =>
  JSON.stringify({ GlobalStats: Object.fromEntries(STATISTICS.map((name) => [name, 0])), Operations: [operators] });

export function planOf(format: Explain['format'], outputs: readonly string[], tables: readonly string[]): Outcome {
  const operators: Operator[] = [
    { id: 0, operation: 'Result', expressions: outputs },
    ...tables.map((name, i) => ({ id: i + 1, parentOperators: [0], operation: 'TableScan', objects: [name] })),
  ];
  if (format === 'tabular') {
    return { statementType: 'select', columns: COLUMNS, rows: rowsOf(asTable(operators), COLUMNS.length) };
  }
  const content = format === 'json' ? asJson(operators) : asText(operators);
  const columns = [{ name: 'content', type: VARCHAR, nullable: true }];
  return { statementType: 'select', columns, rows: rowsOf([[content]], 1) };
}
