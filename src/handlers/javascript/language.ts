/** What a JavaScript routine may declare, and how its workers start. */

import { dirname, join } from 'node:path';
import { resultFields } from '../../catalog/objects.js';
import { packagePath } from '../../common/package-files.js';
import { invalidJavaScriptName, javaScriptFailed, typeNotInLanguage } from '../../errors/handlers.js';
import { typeName } from '../../types/data-type.js';
import { decodeVariant } from '../../types/variant/index.js';
import type { Language } from '../crew.js';
import { memoryLimit } from '../sandbox.js';

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const RESERVED = new Set(
  `break case catch class const continue debugger default delete do else enum export extends false finally for function
  if import in instanceof new null return super switch this throw true try typeof var void while with`.split(/\s+/),
);

const isIdentifier = (name: string): boolean => IDENTIFIER.test(name) && !RESERVED.has(name);

const PERMISSIONS = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';

export const javascript: Language = {
  loadsAtCreation: false,
  check(routine) {
    for (const { type } of [...routine.parameters, ...resultFields(routine)]) {
      if (['number', 'time', 'vector'].includes(type.kind)) throw typeNotInLanguage('JAVASCRIPT', typeName(type));
    }
    if (routine.kind === 'procedure' && routine.returns.kind === 'table')
      throw typeNotInLanguage('JAVASCRIPT', 'TABLE');
    if (!isIdentifier(routine.name)) throw invalidJavaScriptName('function name', routine.name);
    const invalid = routine.parameters.find(({ name }) => !isIdentifier(name));
    if (invalid) throw invalidJavaScriptName('argument name(s)', invalid.name);
  },
  async prepare() {
    const home = packagePath('dist', 'javascript');
    const limits = [`--max-old-space-size=${memoryLimit() >> 1}`, '--disallow-code-generation-from-strings'];
    return {
      command: process.execPath,
      args: [PERMISSIONS, `--allow-fs-read=${home}`, '--no-warnings', ...limits, join(home, 'worker.cjs')],
      reads: [process.execPath, join(dirname(process.execPath), '..', 'lib'), home],
    };
  },
  failure: (_, failure) => javaScriptFailed(failure),
  readDocument: decodeVariant,
};
