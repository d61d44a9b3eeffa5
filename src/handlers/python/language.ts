/** Works out which interpreter and packages a Python routine runs with. */

import { join } from 'node:path';
import { type Routine, textProperty } from '../../catalog/objects.js';
import { packagePath } from '../../common/package-files.js';
import { missingOptions } from '../../errors/ddl.js';
import { handlerUnavailable, invalidRuntimeVersion, pythonFailed } from '../../errors/handlers.js';
import { fail } from '../../errors/sql-error.js';
import { asBuffer } from '../../types/binary.js';
import { isSemiStructured, isTimestamp } from '../../types/data-type.js';
import { MARK } from '../../types/variant/encoding.js';
import { decodeVariant, jsonText, parseJson, type Variant } from '../../types/variant/index.js';
import { mapText } from '../columns.js';
import type { Language } from '../crew.js';
import type { HandlerOptions } from '../pool.js';
import { fromDatetimes, withDatetimes } from './datetimes.js';
import { findInterpreter, type Interpreter, MINOR_VERSIONS, nearestInterpreter } from './interpreters.js';
import { installPackages, requirementsOf } from './packages.js';
import { withOffsets } from './sizes.js';

/** Snowpark sends handlers as pickled bytecode, which only the version that made it can run. */
const isPickled = ({ body }: Routine): boolean => body.includes('pickle.loads(');

async function interpreterFor(routine: Routine, { exactPython, notice }: HandlerOptions): Promise<Interpreter> {
  const version = textProperty(routine, 'RUNTIME_VERSION') ?? fail(missingOptions(['RUNTIME_VERSION']));
  const minor = Number(/^3\.(\d+)$/.exec(version)?.[1]);
  if (!MINOR_VERSIONS.includes(minor)) throw invalidRuntimeVersion(version);
  const exact = await findInterpreter(minor);
  if (exact) return exact;
  const nearest = exactPython || isPickled(routine) ? undefined : await nearestInterpreter(minor);
  if (!nearest) {
    throw handlerUnavailable(
      `${routine.name} needs Python ${version}, which is not installed. Install it, for example with "uv python install ${version}".`,
    );
  }
  notice(`Python ${version} is not installed, so ${routine.name} runs on Python 3.${nearest.minor}.`);
  return nearest;
}

/** JSON has no `undefined`. */
function defined(variant: Variant): Variant {
  if (Array.isArray(variant)) return variant.map(defined);
  return variant instanceof Map ? new Map([...variant].map(([key, item]) => [key, defined(item)])) : (variant ?? null);
}

export const python: Language = {
  loadsAtCreation: true,
  check(routine) {
    if (!routine.properties.HANDLER) throw missingOptions(['HANDLER']);
  },
  async prepare(routine, host) {
    const { options } = host.pool;
    const imports = await host.imports();
    const requirements = requirementsOf(routine);
    const interpreter = await interpreterFor(routine, options);
    const packages = requirements.length ? await installPackages(interpreter, requirements, options.notice) : undefined;
    const home = packagePath('python');
    const hasGate = routine.kind === 'procedure' || 'EXTERNAL_ACCESS_INTEGRATIONS' in routine.properties;
    const installation = ['lib', 'lib64', 'share/zoneinfo', 'ssl'].map((folder) => join(interpreter.prefix, folder));
    return {
      command: interpreter.executable,
      // Without `site`, the packages installed beside the interpreter stay out of sight, as they would on Snowflake.
      args: ['-I', '-S', '-B', `${home}/start.py`, JSON.stringify({ packages, imports, hasGate })],
      reads: [interpreter.executable, ...installation, home, packages, imports].filter((path) => path !== undefined),
      hasGate,
    };
  },
  failure: (routine, { message }) => pythonFailed(message, routine.name, textProperty(routine, 'HANDLER') ?? ''),
  writeColumn(column, type, parameters) {
    if (type.kind === 'timestamp_ntz') return withDatetimes(column);
    if (!isSemiStructured(type) || !asBuffer(column.data).includes(MARK.charCodeAt(0))) return column;
    // The worker reads ordinary JSON, in which dates and the like are strings.
    return mapText(column, (stored) => jsonText(defined(decodeVariant(stored)), parameters));
  },
  readColumn(column, type) {
    if (type.kind === 'timestamp_ntz') return fromDatetimes(column, type);
    return isTimestamp(type) ? column : withOffsets(column);
  },
  readDocument: parseJson,
};
