/** What lasts for the compilation of one statement. Physical names are unique in it, so none needs a qualifier. */

import { raw, type Sql } from '../../engine/sql.js';
import { definitionCycle } from '../../errors/binding.js';
import type { Span } from '../../errors/sql-error.js';
import type { Environment } from '../environment.js';

export class Compilation {
  private names = 0;
  private readonly expanding = new Set<number>();

  constructor(readonly env: Environment) {}

  column(): Sql {
    return raw(`v${++this.names}`);
  }

  alias(): Sql {
    return raw(`r${++this.names}`);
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
