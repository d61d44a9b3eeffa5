/** What lasts for the compilation of one statement. Physical names are unique in it, so none needs a qualifier. */

import { raw, type Sql } from '../../engine/sql.js';
import { definitionCycle } from '../../errors/binding.js';
import type { Span } from '../../errors/sql-error.js';
import { tooComplex } from '../../errors/syntax.js';
import type { Environment } from '../environment.js';
import type { EagerCalls } from './calls/eager-calls.js';

/** Aliases that each name the one before them twice double the work at every step. */
const MAX_ALIAS_USES = 100_000;

export class Compilation {
  private aliasUses = 0;
  private names = 0;
  private readonly expanding = new Set<number>();

  /** The calls that may run ahead of the statement's query; see `calls/eager-calls.ts`. */
  eagerCalls: (() => EagerCalls) | undefined;
  /** Whether the statement may call Python or JavaScript. */
  callsHandlers = false;

  constructor(readonly env: Environment) {}

  column(): Sql {
    return raw(`v${++this.names}`);
  }

  alias(): Sql {
    return raw(`r${++this.names}`);
  }

  countAliasUse(span: Span): void {
    if (++this.aliasUses > MAX_ALIAS_USES) throw tooComplex('its column aliases expand too far', span);
  }

  /** Binds the body of a view or function, which must not lead back to itself. */
  expand<T>(object: { readonly id: number; readonly name: string }, span: Span, bind: () => T): T {
    if (this.expanding.has(object.id)) throw definitionCycle(object.name, span);
    this.expanding.add(object.id);
    try {
      return bind();
    } finally {
      this.expanding.delete(object.id);
    }
  }
}
