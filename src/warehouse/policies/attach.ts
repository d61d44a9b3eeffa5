/** Attaches policies to tables and views, detaches them, and keeps them in step with the columns. */

import type { Change } from '../../catalog/change.js';
import { keywordOf } from '../../catalog/kinds.js';
import {
  APPLY_ANY,
  maskOn,
  type Policy,
  type PolicyKind,
  type PolicyUse,
  type Protected,
  rowAccessOn,
} from '../../catalog/policies.js';
import { nameParts } from '../../compiler/binder/names.js';
import { invalidOperation } from '../../errors/ddl.js';
import {
  alreadyMasked,
  columnReadByPolicy,
  maskedArgument,
  policyArgumentCount,
  policyNotAttached,
  policyTypeMismatch,
  secondRowAccess,
} from '../../errors/policies.js';
import { at, type Span } from '../../errors/sql-error.js';
import type { AlterAction, CreateTable } from '../../sql/ast/ddl.js';
import type { Identifier, ObjectName } from '../../sql/ast/expression.js';
import type { MaskingUse, RowAccessUse } from '../../sql/ast/table.js';
import { quoteIfNeeded } from '../../sql/identifiers.js';
import { type Field, typeName } from '../../types/data-type.js';
import { columnNamed } from '../ddl/columns.js';
import type { Run } from '../run.js';

const findPolicy = (run: Run, kind: PolicyKind, name: ObjectName): Policy =>
  run.resolver.object(kind, nameParts(name, run.env), { action: 'APPLY', span: name.span });

/** The arguments that a use reads without masking them. */
const readBy = ({ kind, columns }: PolicyUse): readonly string[] => columns.slice(kind === 'maskingPolicy' ? 1 : 0);

/** One policy may read a column that another masks only if that one has EXEMPT_OTHER_POLICIES. */
function checkArgumentsUnmasked({ catalog }: Run, relation: Protected, span: Span): void {
  for (const column of relation.policies?.flatMap(readBy) ?? []) {
    const mask = maskOn(relation, column);
    const isExempt = catalog.get(mask?.policy, 'maskingPolicy')?.properties.EXEMPT_OTHER_POLICIES;
    if (mask && !isExempt) throw maskedArgument(quoteIfNeeded(column), span);
  }
}

/** The policies of one table or view, as a statement changes them. */
export class Protection<R extends Protected> {
  constructor(
    private readonly change: Change,
    private readonly run: Run,
    private readonly target: R,
  ) {}

  private get relation(): R {
    return this.change.latest(this.target);
  }

  /** Attaches what a CREATE names. */
  declare({ columns, rowAccess }: Pick<CreateTable, 'columns' | 'rowAccess'>): R {
    for (const { name, masking } of columns) if (masking) this.mask(name, masking, false);
    if (rowAccess) this.addRowAccess(rowAccess);
    return this.relation;
  }

  /** Carries out an action for which `policyKindOf` gives a kind. */
  alter(action: AlterAction): R {
    if (action.kind === 'addRowAccess') this.addRowAccess(action.use);
    if (action.kind === 'dropRowAccess') this.dropRowAccess(action.policy);
    if (action.kind === 'alterColumn' && action.change.kind === 'masking') {
      const { masking, force } = action.change;
      if (masking) this.mask(action.column, masking, force);
      else this.detach(maskOn(this.relation, columnNamed<Field>(this.relation.columns, action.column).name));
    }
    return this.relation;
  }

  private mask(column: Identifier, { policy, using, span }: MaskingUse, force: boolean): void {
    const found = findPolicy(this.run, 'maskingPolicy', policy);
    const current = maskOn(this.relation, column.name);
    if (current && !force && current.policy !== found.id) throw alreadyMasked(span);
    if (using.length && at(using, 0).name !== column.name) {
      throw invalidOperation('The first column after USING must be the one that is masked.', span);
    }
    this.detach(current);
    this.attach(found, using.length ? using : [column], span);
  }

  private addRowAccess({ policy, on, span }: RowAccessUse): void {
    const found = findPolicy(this.run, 'rowAccessPolicy', policy);
    if (rowAccessOn(this.relation)) throw secondRowAccess(keywordOf(this.target), span);
    this.attach(found, on, span);
  }

  private dropRowAccess(name: ObjectName | undefined): void {
    const current = rowAccessOn(this.relation);
    const named = name && findPolicy(this.run, 'rowAccessPolicy', name);
    if (name && named && named.id !== current?.policy) {
      throw policyNotAttached(named.name, keywordOf(this.target), this.target.name, name.span);
    }
    this.detach(current);
  }

  private attach(policy: Policy, args: readonly Identifier[], span: Span): void {
    const { kind, parameters } = policy;
    const { columns, policies = [] } = this.relation;
    this.run.resolver.rights.requireApply(policy);
    if (args.length !== parameters.length) throw policyArgumentCount(policy.name, parameters.length, args.length, span);
    for (const [i, arg] of args.entries()) {
      const [given, wanted] = [columnNamed<Field>(columns, arg).type, at(parameters, i).type];
      if (given.kind !== wanted.kind) {
        throw policyTypeMismatch(kind === 'maskingPolicy', typeName(given), typeName(wanted), span);
      }
    }
    const use = { kind, policy: policy.id, columns: args.map(({ name }) => name) };
    checkArgumentsUnmasked(this.run, this.change.alter<Protected>(this.target, { policies: [...policies, use] }), span);
  }

  /** Owning the table is not enough, or whoever could clone it could unmask it. */
  private detach(use: PolicyUse | undefined): void {
    if (!use) return;
    const { catalog, rights } = this.run.resolver;
    const policy = catalog.get(use.policy, use.kind);
    if (policy) rights.requireApply(policy);
    else rights.requireGlobally(APPLY_ANY[use.kind]);
    this.change.alter<Protected>(this.target, { policies: this.relation.policies?.filter((other) => other !== use) });
  }
}

/** The kind of policy that an action of ALTER attaches or detaches, if it does. */
export function policyKindOf(action: AlterAction): PolicyKind | undefined {
  if (action.kind === 'addRowAccess' || action.kind === 'dropRowAccess') return 'rowAccessPolicy';
  return action.kind === 'alterColumn' && action.change.kind === 'masking' ? 'maskingPolicy' : undefined;
}

export const policiesAfterRename = ({ policies }: Protected, from: string, to: string): PolicyUse[] | undefined =>
  policies?.map((use) => ({ ...use, columns: use.columns.map((name) => (name === from ? to : name)) }));

/** A column takes its mask with it, but cannot go while another policy reads it. */
export function policiesAfterDrop(relation: Protected, column: string): PolicyUse[] | undefined {
  const kept = relation.policies?.filter((use) => use !== maskOn(relation, column));
  if (kept?.some(({ columns }) => columns.includes(column))) throw columnReadByPolicy(quoteIfNeeded(column));
  return kept;
}
