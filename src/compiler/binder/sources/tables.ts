/** Binds a name in FROM: a CTE, table, view or stream. */

import type { Table } from '../../../catalog/objects.js';
import { type Sql, sql } from '../../../engine/sql.js';
import { argumentNotConstant, misplaced } from '../../../errors/binding.js';
import { at, unsupported } from '../../../errors/sql-error.js';
import type { Alias, PointInTime, TableReference } from '../../../sql/ast/query.js';
import { NULL_TYPE } from '../../../types/data-type.js';
import type { Moment, StoredResult } from '../../environment.js';
import { informationSchemaView } from '../../information-schema/index.js';
import { isConstant } from '../../values/typed.js';
import { bindExpr } from '../expressions/expression.js';
import { nameParts } from '../names.js';
import { aliased, type Column, type Relation, relationOver } from '../relation.js';
import type { Scope } from '../scope.js';
import { bindChanges, bindStream } from './changes.js';
import { withPolicies } from './policies.js';
import { soughtRelations } from './sought-relations.js';
import { viewRelation } from './views.js';

export interface TableRelation extends Relation {
  readonly rowId: Sql;
  /** The columns before any policy has masked them. */
  readonly stored: readonly Column[];
}

export const storedRelation = (result: StoredResult, qualifier: readonly string[], scope: Scope): Relation =>
  relationOver(scope.env.relation(result), result.columns, qualifier, scope.compilation);

export function tableRelation(
  table: Table,
  alias: Alias | undefined,
  scope: Scope,
  scan = scope.env.scan(table),
): TableRelation {
  const rowId = scope.compilation.column();
  const relation = relationOver(scan, table.columns, scope.env.resolver.path(table), scope.compilation, [rowId]);
  return aliased(withPolicies({ ...relation, rowId, stored: relation.columns }, table, scope), alias);
}

const MOMENT_KINDS = ['timestamp', 'offset', 'statement', 'stream'] as const;

export function bindMoment({ before, argument, span }: PointInTime, scope: Scope): Moment {
  const kind = MOMENT_KINDS.find((name) => name === argument.name?.toLowerCase());
  if (!kind || (kind === 'stream' && before)) throw misplaced(argument.name ?? 'AT', span);
  const point = bindExpr(argument.value, scope);
  if (!isConstant(point)) throw argumentNotConstant(1, before ? 'BEFORE' : 'AT', span);
  return { before, kind, value: { type: point.type, value: point.constant } };
}

function bindNamed(reference: TableReference, scope: Scope): Relation {
  const { name, at: point, changes, span } = reference;
  const { env, compilation } = scope;
  const parts = nameParts(name, env);
  const word = parts.length === 1 ? at(parts, 0) : '';
  const common = scope.fields.ctes.get(word);
  if (common) return relationOver(common.id, common.columns, parts, compilation);
  if (word === 'DUAL')
    return relationOver(sql`(SELECT NULL)`, [{ name: 'COLUMN1', type: NULL_TYPE }], parts, compilation);
  const metadata = informationSchemaView(parts, env, span, scope.fields.reader?.where, (columns) =>
    soughtRelations(reference, columns, scope),
  );
  if (metadata) return storedRelation(metadata, parts, scope);
  const object = env.resolver.relation(parts, span);
  if (object.kind === 'stream') {
    if (point) throw unsupported('Time Travel on a stream', point.span);
    return bindStream(object, true, scope, span);
  }
  if (changes && point) return bindChanges(object, changes, point, scope);
  if (object.kind === 'table')
    return tableRelation(object, undefined, scope, point && env.scanAt(object, bindMoment(point, scope), point.span));
  if (!point) return viewRelation(object, scope, span);
  // The view is as it is defined now, over its tables as they were.
  const moment = bindMoment(point, scope);
  const scan = (table: Table): Sql => env.scanAt(table, moment, point.span);
  return viewRelation(object, scope.with({ env: { ...env, scan } }), span);
}

export const bindTable = (reference: TableReference, scope: Scope): Relation =>
  aliased(bindNamed(reference, scope), reference.alias);
