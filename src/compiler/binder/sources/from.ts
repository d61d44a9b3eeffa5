/** Binds a FROM clause, item by item. */

import { sql } from '../../../engine/sql.js';
import { unreachable } from '../../../errors/sql-error.js';
import type { Select, TableExpr } from '../../../sql/ast/query.js';
import { directoryTable } from '../../files/directory.js';
import { bindStagedFiles } from '../../files/staged-files.js';
import { derivedRelation } from '../bound.js';
import { bindMatchRecognize } from '../matching/index.js';
import { bindQuery } from '../queries/query.js';
import { aliased, type Column, ONE_ROW, type Relation } from '../relation.js';
import type { Scope } from '../scope.js';
import { findNode } from '../syntax-search.js';
import { bindJoin, crossJoin } from './joins.js';
import { bindPivot, bindUnpivot } from './pivot.js';
import { bindSample } from './sample.js';
import { bindTableFunction } from './table-functions.js';
import { bindTable, storedRelation } from './tables.js';

/** Whether a table function's SEQ column may be read, by its name or otherwise. */
const mayReadSeq = (select: Select | undefined): boolean =>
  !select ||
  findNode(select, (node) => {
    if (node.kind === 'column') return node.name.kind !== 'name' || node.name.parts.at(-1) === 'SEQ';
    if (node.kind === 'join') return node.natural || node.using !== undefined;
    return ['star', 'position', 'pivot', 'unpivot', 'matchRecognize'].includes(node.kind);
  });

/** `left` holds the columns that a lateral item may read. */
export function bindTableExpr(table: TableExpr, left: readonly Column[], scope: Scope): Relation {
  const substitute = scope.fields.substitute?.(table);
  if (substitute) return substitute;
  switch (table.kind) {
    case 'table':
      return bindTable(table, scope);
    case 'derived': {
      const query = bindQuery(table.query, table.lateral ? scope.over({ columns: left }) : scope);
      const relation = derivedRelation(query, scope.compilation);
      return aliased(table.lateral ? { ...relation, from: sql`LATERAL ${relation.from}` } : relation, table.alias);
    }
    case 'tableFunction': {
      const numbersRows = !!table.alias?.columns.length || mayReadSeq(scope.fields.reader);
      return aliased(bindTableFunction(table.call, scope.inFrom(left, 'from'), numbersRows), table.alias);
    }
    case 'stagedFiles':
      return aliased(bindStagedFiles(table, scope), table.alias);
    case 'directory':
      return aliased(storedRelation(directoryTable(table, scope.env), [], scope), table.alias);
    case 'piped':
      return aliased(storedRelation(scope.env.pipedResult(table.position, table.span), [], scope), table.alias);
    case 'join':
      return bindJoin(table, bindTableExpr(table.left, left, scope), left, scope);
    case 'pivot':
      return aliased(bindPivot(table, bindTableExpr(table.source, left, scope), scope), table.alias);
    case 'unpivot':
      return aliased(bindUnpivot(table, bindTableExpr(table.source, left, scope), scope), table.alias);
    case 'matchRecognize':
      return aliased(bindMatchRecognize(table, bindTableExpr(table.source, left, scope), scope), table.alias);
    case 'sample':
      return bindSample(table, bindTableExpr(table.source, left, scope), scope);
    default:
      return unreachable(table);
  }
}

/**
 * Adds what follows a comma. The ON clause in `a, b JOIN c` may read `a`, so such joins take everything before them
 * as their left side, wherever that gives the same rows.
 */
function addItem(before: Relation, item: TableExpr, scope: Scope): Relation {
  const extendsLeft = item.kind === 'join' && !item.natural && !item.using && !['right', 'full'].includes(item.type);
  if (extendsLeft) return bindJoin(item, addItem(before, item.left, scope), [], scope);
  return crossJoin(before, bindTableExpr(item, before.columns, scope), item.span);
}

export function bindFrom([first, ...rest]: readonly TableExpr[], scope: Scope): Relation {
  if (!first) return ONE_ROW;
  return rest.reduce((before, item) => addItem(before, item, scope), bindTableExpr(first, [], scope));
}
