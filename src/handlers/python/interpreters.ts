/** Finds the CPython interpreters that pyenv or uv has installed, or that are on PATH. */

import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Interpreter {
  readonly executable: string;
  readonly prefix: string;
  /** The 11 of 3.11. */
  readonly minor: number;
}

/** The versions that the worker runs on. */
export const MINOR_VERSIONS = [9, 10, 11, 12, 13, 14, 15];

const DESCRIBE = `import json, os, sys
print(json.dumps({"executable": os.path.realpath(sys._base_executable), "prefix": sys.base_prefix, "minor": sys.version_info[1]}))`;

async function probe(command: string): Promise<Interpreter | undefined> {
  try {
    return JSON.parse((await promisify(execFile)(command, ['-I', '-S', '-c', DESCRIBE], { timeout: 20_000 })).stdout);
  } catch {
    // It is missing, or is a shim for a version that is not active.
    return undefined;
  }
}

function managedInstalls(minor: number): string[] {
  const { PYENV_ROOT, UV_PYTHON_INSTALL_DIR, XDG_DATA_HOME } = process.env;
  const roots = [
    join(PYENV_ROOT || join(homedir(), '.pyenv'), 'versions'),
    UV_PYTHON_INSTALL_DIR || join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'uv', 'python'),
  ];
  const pattern = new RegExp(`^(cpython-)?3\\.${minor}\\.`);
  return roots.filter(existsSync).flatMap((root) =>
    readdirSync(root)
      .filter((name) => pattern.test(name))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(root, name, 'bin', 'python3')),
  );
}

const found = new Map<number, Interpreter>();

export async function findInterpreter(minor: number): Promise<Interpreter | undefined> {
  if (found.has(minor)) return found.get(minor);
  for (const command of [...managedInstalls(minor), `python3.${minor}`, 'python3']) {
    const interpreter = await probe(command);
    if (interpreter?.minor !== minor) continue;
    found.set(minor, interpreter);
    return interpreter;
  }
  return undefined;
}

/** Of two that are as near, the newer. */
export async function nearestInterpreter(minor: number): Promise<Interpreter | undefined> {
  for (const other of MINOR_VERSIONS.toSorted((a, b) => Math.abs(a - minor) - Math.abs(b - minor) || b - a)) {
    const interpreter = await findInterpreter(other);
    if (interpreter) return interpreter;
  }
  return undefined;
}
