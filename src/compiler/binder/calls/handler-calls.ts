/** Lowers calls of Python and JavaScript table and aggregate functions, which take each group as one list of rows. */

import { type Routine, resultFields } from '../../../catalog/objects.js';
import { EMPTY, type Sql, type SqlPart, sql } from '../../../engine/sql.js';
import { at } from '../../../errors/sql-error.js';
import type { Call } from '../../../sql/ast/expression.js';
import { typeName } from '../../../types/data-type.js';
import { type AggregateEntry, aggregate } from '../../functions/entry.js';
import type { Param } from '../../functions/params.js';
import { cast } from '../../values/cast.js';
import { equalityKey } from '../../values/keys.js';
import { isConstant, type Typed, typed } from '../../values/typed.js';
import { bindExpr } from '../expressions/expression.js';
import { Layers } from '../layers.js';
import { sortItem, windowOrderSql } from '../queries/sorting.js';
import { type Column, columnValue, ONE_ROW, type Relation } from '../relation.js';
import type { Scope } from '../scope.js';
import type { RoutineCall } from './routines.js';

/** Without OVER, Snowflake cuts the input into partitions as it likes. */
const UNPARTITIONED_ROWS = 32_768;

const numberedRow = (number: Sql, args: readonly SqlPart[]): Sql =>
  sql`{${[number, ...args].map((field, i) => sql`c${i}: ${field}`)}}`;

/** An argument as a worker takes it; see `CallRequest`. */
export const workerArgument = ({ type, sql: value }: Typed): Sql =>
  type.kind === 'text' ? sql`(${value} || chr(0))` : value;

/** Converting text once it is in the list lays it end to end, where it is read far sooner than from all over. */
function workerRows(list: Sql, args: readonly Typed[]): Sql {
  if (!args.some(({ type }) => type.kind === 'text')) return list;
  const fields = args.map(({ type }, i) => workerArgument(typed(sql`listed.c${i + 1}`, type)));
  return sql`list_transform(${list}, lambda listed: ${numberedRow(sql`listed.c0`, fields)})`;
}

export function handlerAggregate(routine: Routine): AggregateEntry {
  const params = routine.parameters.map(
    ({ name, type }): Param => ({
      name,
      label: typeName(type),
      exact: [type.kind],
      coerces: [
        'number',
        'float',
        'text',
        'boolean',
        'variant',
        'array',
        'object',
        'date',
        'timestamp_ntz',
        'timestamp_ltz',
        'timestamp_tz',
      ],
      convert: (arg, site) => cast(arg, type, site),
    }),
  );
  return aggregate({
    names: [routine.name],
    params,
    over: 'never',
    bind(args, site) {
      const rows = site.run('list', [numberedRow(sql`0::BIGINT`, args)]);
      return typed(site.env.callHandler(routine, [workerRows(rows, args)]), at(resultFields(routine), 0).type);
    },
  });
}

export function bindTableHandler({ routine, args }: RoutineCall, { over, span }: Call, scope: Scope): Relation {
  const { compilation, env } = scope;
  const site = scope.site(span);
  const layers = new Layers(compilation);
  const partitionBy = (over?.partitionBy ?? []).map((expr) => bindExpr(expr, scope));
  const keyValues = partitionBy.filter((value) => !isConstant(value)).map((value) => layers.hold(value));
  const order = [
    ...keyValues.map((value) => sortItem(value, { descending: false }, env)),
    ...(over?.orderBy ?? []).map((item) => sortItem(layers.hold(bindExpr(item.expr, scope)), item, env)),
  ];
  const number = layers.define(sql`row_number() OVER (${windowOrderSql(order, site)})`);
  const held = args.map((arg) => layers.hold(arg));
  const keys = over ? keyValues.map((value) => equalityKey(value, site)) : [sql`${number} // ${UNPARTITIONED_ROWS}`];
  const [input, produced] = [compilation.alias(), compilation.column()];
  const call = env.callHandler(
    routine,
    [workerRows(sql`list(${numberedRow(number, held)})`, held)],
    args.map(isConstant),
  );
  const groupBy = keys.length ? sql` GROUP BY ${keys}` : EMPTY;
  const [rows, start, position] = [compilation.column(), compilation.column(), compilation.column()];
  // A strict function is not shown a row with a NULL argument, which gives one row of NULLs.
  const isSkipped =
    routine.strict && held.length > 0 ? sql`list_bool_or([${held.map((arg) => sql`${arg} IS NULL`)}])` : undefined;
  const shown = isSkipped ? sql`${input} WHERE NOT ${isSkipped}` : input;
  const nulls = numberedRow(
    number,
    resultFields(routine).map(() => sql`NULL`),
  );
  const skipped = isSkipped ? sql` UNION ALL SELECT ${nulls}, ${number} << 32 FROM ${input} WHERE ${isSkipped}` : EMPTY;
  const partitions = sql`SELECT ${call} AS ${rows}, min(${number}) << 32 AS ${start} FROM ${shown}${groupBy} HAVING count(*) > 0`;
  const positions = sql`unnest(range(${start}, ${start} + len(${rows}))) AS ${position}`;
  const outputs = sql`(SELECT unnest(${rows}) AS ${produced}, ${positions} FROM (${partitions})${skipped})`;
  // Rows come in the order in which they were produced, as they do in practice on Snowflake.
  const withInput = (left: Relation, query: Sql): Sql =>
    sql`(WITH ${input} AS MATERIALIZED (SELECT * FROM ${layers.over(left).from}) SELECT * FROM ${query} ORDER BY ${position})`;

  // A row produced at the end of a partition belongs to no input row, so it keeps only the partition's columns.
  const carried = (column: Column): Column => {
    const { value } = column;
    if (isConstant(value) || partitionBy.some((key) => key.sql === value.sql)) return column;
    return { ...column, value: typed(sql`(CASE WHEN ${produced}.c0 > 0 THEN ${value} END)`, value.type) };
  };
  const columns = resultFields(routine).map(({ name, type }, i) => {
    return { name, qualifier: [], value: columnValue(sql`${produced}.c${i + 1}`, type) };
  });
  return {
    from: withInput(ONE_ROW, outputs),
    columns,
    partitioned: true,
    extend: (left) => ({
      from: withInput(left, sql`${outputs} JOIN ${input} ON ${number} = abs(CAST(${produced}.c0 AS BIGINT))`),
      columns: left.columns.map(carried),
    }),
  };
}
