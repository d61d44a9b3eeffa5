/** Where plans start: a table, a statement, or a program's rows. */

import { quoteIfNeeded, quoteString } from '../../sql/identifiers.js';
import { printQuery } from '../../sql/print.js';
import { DataFrameError, duplicateColumn, here } from '../errors.js';
import { uniqueNames } from '../output/results.js';
import { statementTypeOf } from '../statement-kinds.js';
import type { Statements } from '../statements.js';
import { inlineValues, unterminated } from '../values/binds.js';
import type { Input } from '../values/literals.js';
import { type InputRows, jsonRows, jsonRowsQuery, pipedRows, valuesQuery } from '../values/row-source.js';
import type { Compilation } from './compilation.js';
import { type Layer, layerOver, queryNode, STAR, selectNode, tableNode } from './layer.js';
import { type Plan, planOf } from './plan.js';

const columnList = (names: readonly string[]): string => ` (${names.map(quoteIfNeeded).join(', ')})`;

export const tablePlan = (parts: readonly string[]): Plan =>
  planOf(async ({ statements }) => {
    const from = tableNode(parts);
    const columns = await statements.describe(printQuery(queryNode(selectNode([STAR], from))));
    return layerOver(
      from,
      columns.map(({ name }) => name),
    );
  });

async function queryLayer(query: string, compilation: Compilation): Promise<Layer> {
  const given = (await compilation.statements.describe(query)).map(({ name }) => name);
  const names = uniqueNames(given);
  return compilation.step(query, names, new Set(given).size < given.length ? columnList(names) : '');
}

export function statementPlan(statements: Statements, text: string, values: readonly Input[]): Plan {
  const isQuery = statementTypeOf(text) === 'select';
  return {
    origin: here(),
    direct: {
      isQuery,
      text: () => inlineValues(text, values),
      run: (options) => statements.run(text, values, options),
    },
    async compile(compilation) {
      if (isQuery) return queryLayer(unterminated(inlineValues(text, values)), compilation);
      // SHOW, CALL and the like cannot be subqueries, but their results can be read.
      const { queryId } = await statements.run(text, values);
      return queryLayer(`SELECT * FROM TABLE(RESULT_SCAN(${quoteString(queryId)}))`, compilation);
    },
  };
}

/** Up to this many values are written out, where people can read them. */
const MAX_WRITTEN_VALUES = 100;

export const rowsPlan = (rows: InputRows, names: readonly string[], types: readonly string[]): Plan =>
  planOf((compilation) => {
    const repeated = names.find((name, i) => names.indexOf(name) < i);
    if (repeated) throw duplicateColumn(repeated);
    const step = (query: string): Layer => compilation.step(query, names, columnList(names));
    if (rows.length > 0 && rows.length * names.length <= MAX_WRITTEN_VALUES) return step(valuesQuery(rows, types));
    if (!compilation.mayPipe || !compilation.statements.connection.takesRows)
      return step(jsonRowsQuery(quoteString(`[${jsonRows(rows, types).join(',')}]`), types));
    const { query, table } = pipedRows(rows, types, compilation.piped.length + 1);
    compilation.piped.push(table);
    return step(query);
  });

export function rangePlan(start: number, end: number, step: number): Plan {
  if (![start, end, step].every(Number.isSafeInteger) || step === 0) {
    throw new DataFrameError('A range takes whole numbers, and a step other than 0.');
  }
  const count = Math.max(0, Math.ceil((end - start) / step));
  // SEQ8 alone may leave gaps.
  const query = `SELECT (ROW_NUMBER() OVER (ORDER BY SEQ8()) - 1) * (${step}) + (${start}) AS ID
  FROM TABLE(GENERATOR(ROWCOUNT => ${count}))`;
  return planOf((compilation) => ({
    ...compilation.step(query, ['ID']),
    order: [{ name: 'ID', descending: step < 0 }],
  }));
}
