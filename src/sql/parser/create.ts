/** CREATE, for every kind of object. What is particular to functions and procedures is in `routine.ts`. */

import { incompatibleOptions } from '../../errors/syntax.js';
import type {
  CreateHead,
  CreateObject,
  CreatePolicy,
  CreateTable,
  CreateView,
  ObjectKind,
  Property,
} from '../ast/ddl.js';
import type { Statement } from '../ast/statement.js';
import type { ColumnDefinition, Constraint, RowAccessUse, TagSetting } from '../ast/table.js';
import type { Token } from '../lexer.js';
import { atConstraint, columnDefinition, constraint, rowAccessUse } from './columns.js';
import { expression } from './expression.js';
import { pointInTime } from './from.js';
import { ifNotExists, objectName } from './names.js';
import { objectKind } from './object-kinds.js';
import { identifier, type Parser } from './parser.js';
import { createDynamicTable, createPipe, createStream, createTask } from './pipelines.js';
import { addProperty, flag, property, refuseGovernance } from './properties.js';
import { query } from './query.js';
import { routineDefinition } from './routine.js';
import { allowedValuesProperty, tagClause } from './tags.js';
import { typeName } from './type-name.js';

const LIFETIMES = {
  TRANSIENT: 'transient',
  TEMPORARY: 'temporary',
  TEMP: 'temporary',
  VOLATILE: 'temporary',
} as const;

/** Gathers the parts of a CREATE that every kind shares, which may come before, between and after its own. */
export class Creation {
  copyGrants = false;
  rowAccess: RowAccessUse | undefined;
  readonly properties: Property[] = [];
  private tags: TagSetting[] | undefined;

  constructor(
    private readonly p: Parser,
    private readonly start: Token,
    private readonly fixed: Pick<CreateHead, 'name' | 'existing' | 'lifetime' | 'secure'>,
  ) {}

  readOptions(): void {
    const { p } = this;
    for (;;) {
      this.tags = tagClause(p) ?? this.tags;
      refuseGovernance(p);
      const start = p.token;
      const hasWith = p.accept('WITH');
      if (p.accept('COPY', 'GRANTS')) this.copyGrants = true;
      else if (p.accept('ROW', 'ACCESS', 'POLICY')) this.rowAccess = rowAccessUse(p);
      else if (p.accept('MANAGED', 'ACCESS')) addProperty(this.properties, flag(p, start, 'MANAGED_ACCESS'));
      else {
        const next = allowedValuesProperty(p) ?? property(p) ?? (hasWith ? p.fail() : undefined);
        if (!next) return;
        addProperty(this.properties, next);
        if (p.is(',') && p.peek(2).key === '=') p.advance();
      }
    }
  }

  /** Call it once the statement has been read. */
  head(): CreateHead {
    const { copyGrants, properties, tags } = this;
    return { ...this.fixed, copyGrants, properties, tags, span: this.p.span(this.start) };
  }
}

function modifiers(p: Parser) {
  const found = { lifetime: 'permanent' as CreateHead['lifetime'], secure: false, recursive: false, aggregate: false };
  for (;;) {
    // Snowflake takes FORCE for the sake of ported scripts, and gives it no effect.
    if (p.is('FORCE', 'VIEW')) p.advance();
    const isScoped = p.acceptPhrase(['LOCAL', 'GLOBAL', 'SCOPED', 'PROCEDURE SCOPED']);
    const lifetime = p.choose(LIFETIMES) ?? (isScoped ? p.fail() : undefined);
    const other = p.choose({ SECURE: 'secure', RECURSIVE: 'recursive', AGGREGATE: 'aggregate' });
    if (lifetime) found.lifetime = lifetime;
    if (other) found[other] = true;
    if (!lifetime && !other) return found;
  }
}

export function create(p: Parser): Statement {
  const start = p.advance();
  const replacing = p.accept('OR') ? p.expectAny('REPLACE', 'ALTER') : undefined;
  const { lifetime, secure, recursive, aggregate } = modifiers(p);
  p.refuseAny(['READ ONLY'], 'CREATE … ');
  const kindStart = p.token;
  const kind = objectKind(p, 'CREATE');
  const keepsFirst = ifNotExists(p);
  const name = objectName(p);
  // Snowpark writes the clause after the name.
  const keeps = keepsFirst || ifNotExists(p);
  if (keeps && replacing) throw incompatibleOptions('IF NOT EXISTS', `OR ${replacing}`, p.span(start));
  if ((recursive && kind !== 'view') || (aggregate && kind !== 'function')) p.fail(kindStart);
  const existing = replacing ? ({ REPLACE: 'replace', ALTER: 'alter' } as const)[replacing] : keeps ? 'keep' : 'fail';
  const creation = new Creation(p, start, { name, existing, lifetime, secure });
  if (p.is('CLONE')) return createObject(p, creation, kind);
  switch (kind) {
    case 'table':
      return createTable(p, creation);
    case 'view':
    case 'materializedView':
      return createView(p, creation, kind === 'materializedView', recursive);
    case 'maskingPolicy':
    case 'rowAccessPolicy':
      return createPolicy(p, creation, kind);
    case 'function':
    case 'procedure': {
      const { copyGrants, definition } = routineDefinition(p);
      return { ...creation.head(), ...definition, kind: 'createRoutine', objectKind: kind, aggregate, copyGrants };
    }
    case 'stream':
      return createStream(p, creation);
    case 'task':
      return createTask(p, creation);
    case 'dynamicTable':
      return createDynamicTable(p, creation);
    case 'pipe':
      return createPipe(p, creation);
    case 'account':
      return p.refuse(`CREATE ${kindStart.key}`, start);
    default:
      return createObject(p, creation, kind);
  }
}

function createObject(p: Parser, creation: Creation, kind: ObjectKind): CreateObject {
  const clone = p.after('CLONE', () => ({
    source: objectName(p),
    at: pointInTime(p),
    withStages: p.accept('INCLUDE', 'INTERNAL', 'STAGES'),
  }));
  p.refuseAny(['FROM SHARE', 'FROM LISTING', 'AS REPLICA', 'IGNORE TABLES', 'IGNORE HYBRID'], 'CREATE … ');
  creation.readOptions();
  return { kind: 'createObject', objectKind: kind, clone, ...creation.head() };
}

function createTable(p: Parser, creation: Creation): CreateTable | CreateObject {
  const columns: ColumnDefinition[] = [];
  const constraints: Constraint[] = [];
  creation.readOptions();
  if (p.is('CLONE')) return createObject(p, creation, 'table');
  if (p.accept('USING', 'TEMPLATE')) {
    const template = query(p);
    creation.readOptions();
    return { kind: 'createTable', columns, constraints, template, ...creation.head() };
  }
  const like = p.after('LIKE', objectName);
  if (!like && p.is('(') && !['SELECT', 'WITH', '('].includes(p.peek().key)) {
    p.tuple(() => (atConstraint(p) ? constraints.push(constraint(p)) : columns.push(columnDefinition(p, constraints))));
  }
  creation.readOptions();
  const hasQuery = !like && (p.accept('AS') || p.is('SELECT') || p.is('('));
  if (!like && !hasQuery && columns.length === 0) p.fail();
  const source = hasQuery ? query(p) : undefined;
  const { rowAccess } = creation;
  return { kind: 'createTable', columns, constraints, rowAccess, like, query: source, ...creation.head() };
}

function viewColumn(p: Parser): ColumnDefinition {
  const next = p.peek();
  const constraints: Constraint[] = [];
  const column = columnDefinition(p, constraints);
  return column.type || column.default || column.notNull || constraints.length > 0 ? p.fail(next) : column;
}

function createView(p: Parser, creation: Creation, materialized: boolean, recursive: boolean): CreateView {
  creation.readOptions();
  const columns = p.is('(') ? p.tuple(viewColumn) : [];
  creation.readOptions();
  p.expect('AS');
  const definition = p.sourced(query);
  const { rowAccess } = creation;
  return { kind: 'createView', materialized, recursive, columns, rowAccess, query: definition, ...creation.head() };
}

function createPolicy(p: Parser, creation: Creation, kind: CreatePolicy['objectKind']): CreatePolicy {
  p.expect('AS');
  const parameters = p.enclosed('(', ')', () => ({ name: identifier(p), type: typeName(p) }));
  p.expect('RETURNS');
  const returns = typeName(p);
  p.expect('->');
  const body = p.sourced(expression);
  creation.readOptions();
  return { kind: 'createPolicy', objectKind: kind, parameters, returns, body, ...creation.head() };
}
