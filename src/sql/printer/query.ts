/** Writes queries, a clause to a line, with subqueries in FROM and WITH indented. */

import { unreachable } from '../../errors/sql-error.js';
import type { Property } from '../ast/ddl.js';
import type { Expr, Identifier, Star } from '../ast/expression.js';
import type {
  Alias,
  GroupingElement,
  Join,
  Pivot,
  Query,
  QueryBody,
  Select,
  SelectExpression,
  SetOperation,
  TableExpr,
} from '../ast/query.js';
import { formatName } from '../identifiers.js';
import {
  list,
  printArgument,
  printDirection,
  printExpr,
  printIdentifier,
  printName,
  printOrderBy,
  words,
} from './expression.js';
import { printMatching } from './row-pattern.js';

/** What separates clauses: a space, or a line break with the current indentation. */
type Gap = string;

const MAX_INDENTATION = 40;

/** `indentation` starts every line but the first. */
export const printQuery = (query: Query, indentation = ''): string => layOut(query, `\n${indentation}`);

export const inlineQuery = (query: Query): string => layOut(query, ' ');

const clauses = (gap: Gap, ...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(gap);

function enclosed(body: QueryBody, gap: Gap): string {
  const inner = gap === ' ' || gap.length > MAX_INDENTATION ? gap : `${gap}  `;
  const text = body.kind === 'query' ? layOut(body, inner) : printBody(body, inner);
  return gap === ' ' ? `(${text})` : `(${inner}${text}${gap})`;
}

const columnNames = (columns: readonly Identifier[]): string | false =>
  columns.length > 0 && `(${list(columns, printIdentifier)})`;

const printRow = (row: readonly Expr[]): string => `(${list(row, printExpr)})`;

function layOut({ ctes, body, orderBy, orderByAll, limit, offset }: Query, gap: Gap): string {
  const definitions = list(ctes, (cte) =>
    words(printIdentifier(cte.name), columnNames(cte.columns), 'AS', enclosed(cte.query, gap)),
  );
  return clauses(
    gap,
    definitions && `WITH ${definitions}`,
    printBody(body, gap),
    orderByAll ? words('ORDER BY ALL', printDirection(orderByAll)) : printOrderBy(orderBy),
    (limit || offset) && words('LIMIT', limit ? printExpr(limit) : 'NULL', offset && `OFFSET ${printExpr(offset)}`),
  );
}

function printBody(body: QueryBody, gap: Gap): string {
  switch (body.kind) {
    case 'select':
      return printSelect(body, gap);
    case 'values':
      return `VALUES ${list(body.rows, printRow)}`;
    case 'setOperation':
      return printSetOperation(body, gap);
    case 'query':
      return enclosed(body, gap);
  }
}

/** Walks down the left side in a loop, since generated SQL chains thousands of UNIONs. */
function printSetOperation(operation: SetOperation, gap: Gap): string {
  const isTight = ({ operator }: SetOperation) => operator === 'intersect';
  const side = (body: QueryBody) =>
    body.kind === 'setOperation' && (isTight(operation) || !isTight(body)) ? enclosed(body, gap) : printBody(body, gap);
  const parts: string[] = [];
  let left: QueryBody = operation;
  for (; left.kind === 'setOperation' && isTight(left) === isTight(operation); left = left.left) {
    parts.push(side(left.right), words(left.operator.toUpperCase(), left.all && 'ALL', left.byName && 'BY NAME'));
  }
  return [side(left), ...parts.reverse()].join(gap);
}

const printItem = (item: SelectExpression | Star): string =>
  item.kind === 'star' ? printExpr(item) : words(printExpr(item.expr), printAlias(item.alias));

const printAlias = (alias: Alias | Identifier | undefined): string | undefined =>
  alias && words('AS', printIdentifier(alias), 'columns' in alias && columnNames(alias.columns));

function printGrouping(element: GroupingElement): string {
  if (element.kind === 'expr') return printExpr(element.expr);
  return `${element.kind === 'sets' ? 'GROUPING SETS' : element.kind.toUpperCase()} (${list(element.sets, printRow)})`;
}

function printSelect(select: Select, gap: Gap): string {
  const { distinct, items, into, from, where, hierarchy, groupBy, having, qualify } = select;
  const clause = (keyword: string, expr: Expr | undefined) => expr && `${keyword} ${printExpr(expr)}`;
  return clauses(
    gap,
    words('SELECT', distinct && 'DISTINCT', list(items, printItem)),
    into && `INTO ${list(into, (variable) => `:${printIdentifier(variable)}`)}`,
    from.length > 0 && `FROM ${list(from, (item) => printTable(item, gap))}`,
    clause('WHERE', where),
    clause('START WITH', hierarchy?.startWith),
    clause('CONNECT BY', hierarchy?.connectBy),
    groupBy && `GROUP BY ${groupBy === 'all' ? 'ALL' : list(groupBy, printGrouping)}`,
    clause('HAVING', having),
    clause('QUALIFY', qualify),
  );
}

/** An item that a join or a modifier applies to as a whole. */
const printFactor = (table: TableExpr, gap: Gap): string =>
  table.kind === 'join' ? `(${printTable(table, gap)})` : printTable(table, gap);

/** The options of staged files are names, strings or placeholders. */
function printOption({ name, value, span }: Property): string {
  if (value.kind === 'name') return `${name} => ${formatName(value.parts)}`;
  const literal = { type: 'string', value: 'value' in value ? String(value.value) : '' } as const;
  return `${name} => ${printExpr(value.kind === 'expr' ? value.expr : { kind: 'literal', literal, span })}`;
}

function printTable(table: TableExpr, gap: Gap): string {
  const alias = 'alias' in table ? printAlias(table.alias) : undefined;
  switch (table.kind) {
    case 'table': {
      const { name, at, changes } = table;
      return words(
        printName(name),
        changes && `CHANGES (INFORMATION => ${changes.appendOnly ? 'APPEND_ONLY' : 'DEFAULT'})`,
        at && `${at.before ? 'BEFORE' : 'AT'} (${printArgument(at.argument)})`,
        changes?.end && `END (${printArgument(changes.end.argument)})`,
        alias,
      );
    }
    case 'derived':
      return words(table.lateral && 'LATERAL', enclosed(table.query, gap), alias);
    case 'tableFunction':
      return words(`TABLE(${printExpr(table.call)})`, alias);
    case 'stagedFiles':
      return words(
        printExpr(table.location),
        table.options.length > 0 && `(${list(table.options, printOption)})`,
        alias,
      );
    case 'directory':
      return words(`DIRECTORY(${printExpr(table.location)})`, alias);
    case 'piped':
      return words(`$${table.position}`, alias);
    case 'join':
      return printJoin(table, gap);
    case 'pivot':
      return words(printFactor(table.source, gap), `PIVOT (${printPivot(table)})`, alias);
    case 'unpivot': {
      const columns = list(table.columns, (item) => words(printIdentifier(item.column), printAlias(item.alias)));
      const clause = `(${printIdentifier(table.valueColumn)} FOR ${printIdentifier(table.nameColumn)} IN (${columns}))`;
      return words(printFactor(table.source, gap), 'UNPIVOT', table.includeNulls && 'INCLUDE NULLS', clause, alias);
    }
    case 'matchRecognize':
      return words(printFactor(table.source, gap), `MATCH_RECOGNIZE (${printMatching(table)})`, alias);
    case 'sample':
      return words(
        printFactor(table.source, gap),
        `SAMPLE ${table.method.toUpperCase()} (${words(printExpr(table.size), table.unit === 'rows' && 'ROWS')})`,
        table.seed && `SEED (${printExpr(table.seed)})`,
      );
    default:
      return unreachable(table);
  }
}

function printJoin({ type, natural, left, right, matchCondition, on, using }: Join, gap: Gap): string {
  return clauses(
    gap,
    printTable(left, gap),
    words(
      natural && 'NATURAL',
      `${type.toUpperCase()} JOIN`,
      printFactor(right, gap),
      matchCondition && `MATCH_CONDITION (${printExpr(matchCondition)})`,
      on && `ON ${printExpr(on)}`,
      using && `USING ${columnNames(using)}`,
    ),
  );
}

function printPivot({ aggregate, aggregateAlias, column, values, defaultOnNull }: Pivot): string {
  let chosen: string;
  if (values.kind === 'query') chosen = inlineQuery(values);
  else chosen = values.kind === 'any' ? words('ANY', printOrderBy(values.orderBy)) : list(values.items, printItem);
  return words(
    printExpr(aggregate),
    printAlias(aggregateAlias),
    `FOR ${printIdentifier(column)} IN (${chosen})`,
    defaultOnNull && `DEFAULT ON NULL (${printExpr(defaultOnNull)})`,
  );
}
