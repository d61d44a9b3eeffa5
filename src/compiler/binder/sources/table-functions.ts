/** Binds a function in FROM. The scope holds the columns to its left. */

import { type Sql, sql } from '../../../engine/sql.js';
import { argumentNotConstant, invalidIdentifier } from '../../../errors/binding.js';
import { fail } from '../../../errors/sql-error.js';
import type { Call } from '../../../sql/ast/expression.js';
import { formatName } from '../../../sql/identifiers.js';
import { parseQuery } from '../../../sql/parse.js';
import { copyHistory, inferSchema, validate } from '../../files/table-functions.js';
import type { Param } from '../../functions/params.js';
import { fixed, integer, named, optional, text } from '../../functions/params.js';
import { nextValue } from '../../values/sequence.js';
import { type Typed, textConstant } from '../../values/typed.js';
import { derivedRelation } from '../bound.js';
import { builtinName } from '../calls/arguments.js';
import { callSite, entriesOfKind } from '../calls/calls.js';
import { chooseOverload } from '../calls/overloads.js';
import { bindUserTableFunction } from '../calls/routines.js';
import { constantOf, withArguments } from '../expressions/constants.js';
import { bindExpr } from '../expressions/expression.js';
import { describeExpr } from '../expressions/fingerprint.js';
import { nameParts } from '../names.js';
import { bindQuery } from '../queries/query.js';
import { columnValue, type Relation, relationOver } from '../relation.js';
import { Scope } from '../scope.js';
import { bindProcedureTable } from './procedure-tables.js';
import { storedRelation } from './tables.js';

function argumentsFor(
  signatures: readonly (readonly Param[])[],
  call: Call,
  scope: Scope,
): readonly (Typed | undefined)[] {
  const site = callSite(builtinName(call, scope), scope, call.span, call);
  const overloads = signatures.map((params) => ({ names: [site.name], params }));
  return withArguments(call, scope, (given) => chooseOverload(overloads, given, site)).args;
}

/** How many rows a time limit allows depends on the machine, so any count that ends in time is Snowflake's answer. */
const GENERATED_PER_SECOND = 1_000_000;

function bindGenerator(call: Call, scope: Scope): Relation {
  const params = ['ROWCOUNT', 'TIMELIMIT'].map((name) => optional(named(name, fixed(integer))));
  const [count, seconds] = argumentsFor([params], call, scope);
  const most = count ? Number(count.constant) : Number(seconds?.constant ?? 0) * GENERATED_PER_SECOND;
  const rowNumber = scope.compilation.column();
  const rows = sql`range(${most})`;
  return { ...relationOver(rows, [], [], scope.compilation, [rowNumber]), rowNumber };
}

function bindResultScan(call: Call, scope: Scope): Relation {
  const [given] = argumentsFor([[fixed(text)], [optional(fixed(integer))]], call, scope);
  const { session } = scope.env;
  const id =
    given?.type.kind === 'text' ? given : textConstant(session.queryId(Number(given?.constant ?? -1)) ?? 'NULL');
  return storedRelation(scope.env.storedResult(String(id.constant ?? 'NULL'), call.span), [], scope);
}

/** One value for each row to its left, which the select list can then read several times. */
function bindGetNextval({ args: [arg], span }: Call, scope: Scope): Relation {
  if (arg?.value.kind !== 'column') throw argumentNotConstant(1, 'GETNEXTVAL', span);
  const parts = nameParts(arg.value.name, scope.env);
  const value = nextValue(scope.env.resolver.sequence(parts) ?? fail(invalidIdentifier(formatName(parts), span)));
  const id = scope.compilation.column();
  return {
    from: sql`(SELECT ${value} AS ${id})`,
    columns: [{ name: 'NEXTVAL', qualifier: [], value: columnValue(id, value.type, false) }],
    extend: (left) => ({ ...left, from: sql`(SELECT *, ${value} AS ${id} FROM ${left.from})` }),
    partitioned: true,
  };
}

/** The rows of a query given as text. Each further argument is the value of the bind of its name. */
function bindToQuery(call: Call, scope: Scope): Relation {
  const values = new Map(
    call.args.map(({ name, value }, i) => {
      const known = constantOf(value, scope);
      if (!known) throw argumentNotConstant(i + 1, 'TO_QUERY', call.span).found(describeExpr(value, scope));
      return [name ?? 'SQL', { type: known.type, value: known.constant ?? null }];
    }),
  );
  const query = parseQuery(String(values.get('SQL')?.value ?? ''));
  const inside = Scope.root(scope.compilation, { ...scope.env, bind: (name) => values.get(name) });
  return derivedRelation(bindQuery(query, inside), scope.compilation);
}

const SPECIAL_FORMS = new Map([
  ['GENERATOR', bindGenerator],
  ['RESULT_SCAN', bindResultScan],
  ['GETNEXTVAL', bindGetNextval],
  ['INFER_SCHEMA', inferSchema],
  ['VALIDATE', validate],
  ['COPY_HISTORY', copyHistory],
  ['TO_QUERY', bindToQuery],
]);

/** Counting the rows to the left is costly, so it is done only when `numbersRows` says that the count may be read. */
export function bindTableFunction(call: Call, scope: Scope, numbersRows: boolean): Relation {
  const name = builtinName(call, scope);
  const special = SPECIAL_FORMS.get(name);
  const entries = entriesOfKind(name, 'table');
  if (!special && entries.length === 0) return bindProcedureTable(call, scope) ?? bindUserTableFunction(call, scope);
  // A built-in sees one row at a time, so its partitions cannot change a result.
  const { partitionBy = [], orderBy = [] } = call.over ?? {};
  for (const expr of [...partitionBy, ...orderBy.map((item) => item.expr)]) bindExpr(expr, scope);
  if (special) return special(call, scope);
  const { compilation } = scope;
  let leftRowNumber: Sql | undefined;
  const rowNumber = (): Sql => {
    if (!numbersRows || scope.fields.columns.length === 0) return sql`0`;
    leftRowNumber ??= compilation.column();
    return leftRowNumber;
  };
  const site = { ...callSite(name, scope, call.span, call), rowNumber };
  const { signature: entry, args } = withArguments(call, scope, (given) => chooseOverload(entries, given, site));
  const result = entry.bind(args, site);
  if ('sql' in result)
    return { ...relationOver(sql`LATERAL (${result})`, result.columns, [], compilation), leftRowNumber };
  const witness = compilation.column();
  const columns = result.columns(witness).map((column) => ({ ...column, qualifier: [], witness }));
  const items = sql`unnest(${result.list}) AS ${witness}`;
  const extend = (left: Relation): Relation => ({ ...left, from: sql`(SELECT *, ${items} FROM ${left.from})` });
  return { from: sql`LATERAL (SELECT ${items})`, columns, leftRowNumber, extend };
}
