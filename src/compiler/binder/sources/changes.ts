/** Binds what reads the changes to a table or view: CHANGES, and streams. */

import type { Table, View } from '../../../catalog/objects.js';
import { hasLapsed, hasLostSource, type Stream } from '../../../catalog/pipelines.js';
import { joinSql, raw, type Sql, sql } from '../../../engine/sql.js';
import { endBeforeStart, notTracked, sourceDropped, staleStream } from '../../../errors/pipelines.js';
import { type Span, unsupported } from '../../../errors/sql-error.js';
import type { Changes, PointInTime } from '../../../sql/ast/query.js';
import { formatName } from '../../../sql/identifiers.js';
import { BOOLEAN, textType } from '../../../types/data-type.js';
import type { Interval, Selection } from '../../pipelines.js';
import { type ColumnShape, type Relation, relationOver } from '../relation.js';
import type { Scope } from '../scope.js';
import { withPolicies } from './policies.js';
import { bindMoment } from './tables.js';
import { type KeyedRelation, survey, Tracker } from './tracking.js';

const METADATA: readonly ColumnShape[] = [
  { name: 'METADATA$ACTION', type: textType(6) },
  { name: 'METADATA$ISUPDATE', type: BOOLEAN },
  { name: 'METADATA$ROW_ID', type: textType(40) },
];

const hashed = (key: Sql): Sql => sql`sha1(CAST(${key} AS VARCHAR))`;

const valuesOf = ({ columns }: Relation): Sql[] => columns.map(({ value }) => value.sql);

/** The rows that differ between two states. One that has the same values in both has not changed. */
function difference(before: KeyedRelation, after: KeyedRelation, { compilation }: Scope): Sql {
  const [old, current] = [compilation.alias(), compilation.alias()];
  const names = after.columns.map((_, i) => raw(`c${i}`));
  const state = (name: Sql, rows: KeyedRelation): Sql =>
    sql`${name}(k, ${names}) AS MATERIALIZED (SELECT ${rows.rowId}, ${valuesOf(rows)} FROM ${rows.from})`;
  const differs = names.map((name) => sql`a.${name} IS DISTINCT FROM b.${name}`);
  const side = (own: Sql, other: Sql, action: Sql): Sql =>
    sql`SELECT a.* EXCLUDE (k), ${action}, b.k IS NOT NULL, ${hashed(sql`a.k`)}
      FROM ${own} a LEFT JOIN ${other} b ON a.k = b.k WHERE b.k IS NULL OR ${joinSql(differs, ' OR ')}`;
  return sql`WITH ${state(old, before)}, ${state(current, after)}
    ${side(current, old, sql`'INSERT'`)} UNION ALL ${side(old, current, sql`'DELETE'`)}`;
}

interface Reading {
  readonly source: Table | View;
  /** What a survey of the source found. */
  readonly found: Tracker;
  readonly interval: Interval;
  readonly appendOnly: boolean;
  readonly path: readonly string[];
  readonly span: Span;
}

export function checkTracked({ tables }: Tracker, span: Span): void {
  const untracked = tables.find(({ properties }) => !properties.CHANGE_TRACKING);
  if (untracked) throw notTracked(untracked.name, span);
}

export function checkAppendable({ joins }: Tracker, span: Span): void {
  if (joins) throw unsupported('append-only changes of a view with a join', span);
}

function changesRelation({ source, found, interval, appendOnly, path, span }: Reading, scope: Scope): Relation {
  checkTracked(found, span);
  if (appendOnly) checkAppendable(found, span);
  // A change counts even where a mask hides it, so the source's own policies apply to the result.
  const bare = { ...source, policies: undefined };
  const bind = (selection: Selection): KeyedRelation =>
    new Tracker(span, (table) => scope.env.pipelines.rows(table, selection, interval)).bind(bare, scope);
  const after = bind(appendOnly ? 'appended' : found.joins ? 'last' : 'written');
  const rows = appendOnly
    ? sql`SELECT ${valuesOf(after)}, 'INSERT', false, ${hashed(after.rowId)} FROM ${after.from}`
    : difference(bind(found.joins ? 'first' : 'replaced'), after, scope);
  const shapes = after.columns.map(({ name, value }) => ({ name, type: value.type }));
  return withPolicies(relationOver(sql`(${rows})`, [...shapes, ...METADATA], path, scope.compilation), source, scope);
}

export function bindChanges(source: Table | View, changes: Changes, start: PointInTime, scope: Scope): Relation {
  const { appendOnly, end, span } = changes;
  const { pipelines, resolver } = scope.env;
  const found = survey(source, scope, span);
  const commitAt = (point: PointInTime): number =>
    pipelines.commitAt(found.tables, bindMoment(point, scope), point.span);
  const from = commitAt(start);
  const to = end ? commitAt(end) : Math.max(from, pipelines.latestCommit(found.tables));
  if (to < from) throw endBeforeStart(span);
  const interval = { from, to };
  return changesRelation({ source, found, interval, appendOnly, path: resolver.path(source), span }, scope);
}

/** The table or view of a stream that can still be read. Another session's temporary table is as good as dropped. */
export function sourceOf(stream: Stream, { env }: Pick<Scope, 'env'>, span: Span): Table | View {
  const { catalog } = env.resolver;
  const name = formatName(catalog.path(stream));
  const source = catalog.get(stream.source, stream.sourceKind);
  const isForeign = source?.session !== undefined && source.session !== env.session.id;
  if (!source || isForeign || hasLostSource(catalog, stream)) throw sourceDropped(name, span);
  if (hasLapsed(catalog, stream, catalog.now())) throw staleStream(name, span);
  return source;
}

/** With `delivering`, a statement that commits rows consumes the stream. */
export function bindStream(stream: Stream, delivering: boolean, scope: Scope, span: Span): Relation {
  const { pipelines, resolver } = scope.env;
  const path = resolver.path(stream);
  const source = sourceOf(stream, scope, span);
  resolver.rights.require(source, 'SELECT', span);
  const found = survey(source, scope, span);
  // A name in the view may since have come to mean another table.
  if (found.tables.some(({ id }) => !stream.tables.includes(id))) throw sourceDropped(formatName(path), span);
  const appendOnly = !!stream.properties.APPEND_ONLY && !stream.initial;
  const interval = pipelines.unread(stream, delivering);
  return changesRelation({ source, found, interval, appendOnly, path, span }, scope);
}
