/** Creates each routine in a session once, when it is first needed. Inside a procedure, `runtime/registry.ts` stands in. */

import { formatName } from '../../sql/identifiers.js';
import { DataFrameError } from '../errors.js';
import type { Statements } from '../statements.js';
import { readParts } from '../syntax.js';
import type { Definition } from './definition.js';

interface Registry {
  readonly names: Map<Definition, Promise<string[]>>;
  /** The temporary routines made here, which alone may be replaced by other temporary ones. */
  readonly signatures: Map<string, Definition>;
}

const registries = new WeakMap<Statements, Registry>();

async function register(definition: Definition, statements: Statements, registry: Registry): Promise<string[]> {
  const { compileRoutine, deployedRow } = await import('./ddl.js');
  const { name, permanent } = definition.options;
  const written = name === undefined ? [] : readParts(name);
  const parts = written.length > 1 ? written : await statements.inCurrentSchema('ROUTINE', written[0]);
  const routine = await compileRoutine(definition, parts, (used) => registered(used, statements));
  const replaced = registry.signatures.get(routine.signature);
  if (name !== undefined && !replaced && (await deployedRow(routine, statements))) return parts;
  const mode = permanent ? 'permanent' : replaced ? 'temporaryAgain' : 'temporary';
  await statements.define(`Creating ${formatName(parts)}`, routine.statement(mode));
  if (replaced) registry.names.delete(replaced);
  if (!permanent) registry.signatures.set(routine.signature, definition);
  return parts;
}

/** The routine's name in this session. */
export function registered(definition: Definition, statements: Statements): Promise<string[]> {
  const registry = registries.get(statements) ?? { names: new Map(), signatures: new Map() };
  registries.set(statements, registry);
  const name =
    registry.names.get(definition) ??
    register(definition, statements, registry).catch((error: unknown) => {
      registry.names.delete(definition);
      throw error instanceof DataFrameError ? error.at(definition.origin) : error;
    });
  registry.names.set(definition, name);
  return name;
}
